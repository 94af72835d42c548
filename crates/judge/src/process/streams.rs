//! A solver's three streams. Each has a thread of its own, so none can block another.

use std::fs::{self, File};
use std::io::{self, BufReader, PipeReader, PipeWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use bivalent_rules::knights::protocol::{Arrival, take_answer};

use super::task::{MAX_BYTES, MEGABYTE, Whole};

const CHUNK_BYTES: usize = 1 << 16;

/// How long a pipe may stay open once its writer is dead: a process outside the job may hold it.
pub(super) const DRAIN_TIME: Duration = Duration::from_secs(2);

/// A new file, which no copier left over from an earlier task can write to.
pub(super) fn fresh_file(path: &Path) -> anyhow::Result<File> {
    let _ = fs::remove_file(path);
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

/// A pipe that gives a text. It stays open as long as its writing end is kept.
pub(super) fn feed(text: String) -> io::Result<(PipeReader, Arc<PipeWriter>)> {
    let (reader, writer) = io::pipe()?;
    let writer = Arc::new(writer);
    let kept = writer.clone();
    // A solver need not read its input.
    thread::spawn(move || drop((&*writer).write_all(text.as_bytes())));
    Ok((reader, kept))
}

/// Why the copying of an answer stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Copied {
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
) -> io::Result<Copied> {
    let mut pipe = BufReader::with_capacity(CHUNK_BYTES, pipe.take(max_bytes + 1));
    if whole != Whole::AtExit {
        let mut text = Vec::new();
        let arrival = take_answer(&mut pipe, &mut text)?;
        file.write_all(&text)?;
        if arrival == Arrival::Whole
            || (arrival, whole) == (Arrival::NoCount, Whole::AfterRowsOrJunk)
        {
            return Ok(Copied::Whole);
        }
    }
    io::copy(&mut pipe, &mut file)?;
    Ok(if pipe.get_ref().limit() == 0 { Copied::TooLong } else { Copied::Closed })
}

/// Stores standard error. Each time that it grows too long, all but its start makes way for what
/// follows. Returns whether that happened.
pub(super) fn copy_errors(mut pipe: impl Read, mut file: File, is_shown: bool) -> io::Result<bool> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let (mut size, mut has_lost, mut stored) = (0, false, Ok(()));
    // Reading goes on after a failure, so that the program does not block.
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        if size > MAX_BYTES {
            (size, has_lost) = (MEGABYTE, true);
            stored = stored.and(file.set_len(size)).and(file.seek(SeekFrom::End(0)).map(drop));
        }
        stored = stored.and_then(|()| file.write_all(&chunk[..length]));
        size += length as u64;
        if is_shown {
            let _ = io::stderr().write_all(&chunk[..length]);
        }
    }
    stored.map(|()| has_lost)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copied(text: &str, whole: Whole) -> (Copied, String) {
        let mut file = Vec::new();
        let answer = copy_answer(text.as_bytes(), &mut file, whole, 12).unwrap();
        (answer, String::from_utf8(file).unwrap())
    }

    #[test]
    fn an_answer_ends_with_its_counted_rows() {
        for (text, whole, answer, kept) in [
            ("2\r\n.\r\nK\r\nmore and more", Whole::AfterRows, Copied::Whole, "2\r\n.\r\nK\r\n"),
            ("2\n.\nK", Whole::AfterRows, Copied::Closed, "2\n.\nK"),
            ("2\n.\n", Whole::AfterRows, Copied::Closed, "2\n.\n"),
            ("x\n.\n", Whole::AfterRows, Copied::Closed, "x\n.\n"),
            ("x\n.\n", Whole::AfterRowsOrJunk, Copied::Whole, "x\n"),
            ("1\n.\n12345678", Whole::AtExit, Copied::Closed, "1\n.\n12345678"),
            ("1\n.\n1234567890", Whole::AtExit, Copied::TooLong, "1\n.\n123456789"),
        ] {
            assert_eq!(copied(text, whole), (answer, kept.to_owned()), "{text:?}");
        }
    }
}
