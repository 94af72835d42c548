//! A solver's three streams. Each has a thread of its own, so none can block another.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ChildStdin;
use std::sync::Arc;
use std::thread;

use super::{Input, MEGABYTE, Whole};
use crate::protocol;

const CHUNK_BYTES: usize = 1 << 16;
const KEPT_ERROR_BYTES: u64 = MEGABYTE;
const TAIL_BYTES: usize = 1 << 13;
const LAST_WORDS_LETTERS: usize = 200;

/// Writes a text to the solver. The pipe stays open as long as the result is kept.
pub(super) fn feed(pipe: Option<ChildStdin>, input: Input) -> Option<Arc<ChildStdin>> {
    let pipe = Arc::new(pipe?);
    let kept = matches!(input, Input::OpenText(_)).then(|| pipe.clone());
    if let Input::Text(text) | Input::OpenText(text) = input {
        // A solver need not read its input.
        thread::spawn(move || drop((&*pipe).write_all(text.as_bytes())));
    }
    kept
}

/// Why the copying of an answer stopped.
#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    Whole,
    Closed,
    TooLong,
}

/// Copies an answer, and nothing that follows a whole one.
pub(super) fn copy_answer(
    pipe: impl Read,
    mut file: impl Write,
    whole: Whole,
    max_bytes: u64,
) -> io::Result<Answer> {
    let mut pipe = BufReader::with_capacity(CHUNK_BYTES, pipe.take(max_bytes + 1));
    if whole != Whole::AtExit {
        let mut text = Vec::new();
        let is_whole = read_counted_rows(&mut pipe, &mut text, whole)?;
        file.write_all(&text)?;
        if is_whole {
            return Ok(Answer::Whole);
        }
    }
    io::copy(&mut pipe, &mut file)?;
    Ok(if pipe.get_ref().limit() == 0 { Answer::TooLong } else { Answer::Closed })
}

fn read_counted_rows(
    pipe: &mut impl BufRead,
    text: &mut Vec<u8>,
    whole: Whole,
) -> io::Result<bool> {
    let mut read_line = |text: &mut Vec<u8>| {
        io::Result::Ok(pipe.read_until(b'\n', text)? > 0 && text.ends_with(b"\n"))
    };
    if !read_line(text)? {
        return Ok(false);
    }
    let Some(rows) = String::from_utf8_lossy(text).lines().next().and_then(protocol::count) else {
        return Ok(whole == Whole::AfterRowsOrJunk);
    };
    for _ in 0..rows {
        if !read_line(text)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads standard error to its end, keeps the start of it, and returns its last words.
pub(super) fn copy_errors(mut pipe: impl Read, mut file: impl Write) -> String {
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut tail = Vec::new();
    let mut total = 0;
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        let room = KEPT_ERROR_BYTES.saturating_sub(total) as usize;
        // A full disk shows when the answer is stored.
        let _ = file.write_all(&chunk[..length.min(room)]);
        total += length as u64;
        tail.extend_from_slice(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
    if total > KEPT_ERROR_BYTES {
        let _ = writeln!(file, "\n[truncated: {} bytes more]", total - KEPT_ERROR_BYTES);
    }
    // The frames of a stack trace are indented; its message is not.
    let tail = String::from_utf8_lossy(&tail);
    let message = tail.lines().rfind(|line| line.starts_with(|first: char| !first.is_whitespace()));
    message.unwrap_or_default().chars().take(LAST_WORDS_LETTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copied(text: &str, whole: Whole) -> (Answer, String) {
        let mut file = Vec::new();
        let answer = copy_answer(text.as_bytes(), &mut file, whole, 12).unwrap();
        (answer, String::from_utf8(file).unwrap())
    }

    #[test]
    fn an_answer_ends_with_its_counted_rows() {
        for (text, whole, answer, kept) in [
            ("2\r\n.\r\nK\r\nmore and more", Whole::AfterRows, Answer::Whole, "2\r\n.\r\nK\r\n"),
            ("2\n.\nK", Whole::AfterRows, Answer::Closed, "2\n.\nK"),
            ("2\n.\n", Whole::AfterRows, Answer::Closed, "2\n.\n"),
            ("x\n.\n", Whole::AfterRows, Answer::Closed, "x\n.\n"),
            ("x\n.\n", Whole::AfterRowsOrJunk, Answer::Whole, "x\n"),
            ("1\n.\n12345678", Whole::AtExit, Answer::Closed, "1\n.\n12345678"),
            ("1\n.\n1234567890", Whole::AtExit, Answer::TooLong, "1\n.\n123456789"),
        ] {
            assert_eq!(copied(text, whole), (answer, kept.to_owned()), "{text:?}");
        }
    }

    #[test]
    fn last_words_skip_a_stack_trace() {
        let java = "noise\nException in thread \"main\" Oops\n\tat Main.main(Main.java:3)\n\n";
        assert_eq!(copy_errors(java.as_bytes(), io::sink()), "Exception in thread \"main\" Oops");
    }
}
