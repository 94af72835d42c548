//! What a program has said: its score, its `[DATA]` lines, and why it crashed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use crate::process::{Ending, Outcome};
use crate::run::Datum;

/// A longer line is no score and no datum.
const MAX_LINE_BYTES: usize = 1 << 10;
const MAX_DATA: usize = 256;
/// Room for the thousand frames that Java prints under a stack overflow.
const TAIL_BYTES: u64 = 1 << 18;
const LAST_WORDS_LETTERS: usize = 200;

/// What is read of one stream.
#[derive(Default)]
pub struct Messages {
    /// The N of the last line `Score = N`, as it was written.
    pub score: Option<String>,
    /// The last value of each name in a line `[DATA] name = value`.
    pub data: BTreeMap<String, Datum>,
    /// The line that most likely says why the program ended.
    pub last_words: String,
    /// A language's runtime has reported a fatal error. Its exit status may be 1, like a verdict's.
    pub is_fatal: bool,
}

impl Messages {
    /// Those in a file that a warden has stored.
    pub fn read(path: &Path) -> std::io::Result<Self> {
        Self::of(File::open(path)?)
    }

    fn of(stream: impl Read + Seek) -> std::io::Result<Self> {
        let (mut stream, mut messages) = (BufReader::new(stream), Self::default());
        let mut line = Vec::new();
        loop {
            // Most of a long log is passed over a buffer at a time.
            let buffer = stream.fill_buf()?;
            let last_end = || buffer.iter().rposition(|&byte| byte == b'\n');
            let passed = if buffer.contains(&b'=') { 0 } else { last_end().unwrap_or(0) };
            stream.consume(passed);
            if stream.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let parts = line.split(|&byte| byte == b'\r');
            for part in parts.filter(|it| it.len() <= MAX_LINE_BYTES && it.contains(&b'=')) {
                messages.take(&String::from_utf8_lossy(part));
            }
            line.clear();
        }
        let length = stream.stream_position()?;
        stream.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
        stream.read_to_end(&mut line)?;
        let tail = String::from_utf8_lossy(&line);
        let lines: Vec<_> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
        let fatal = (0..lines.len()).rev().find_map(|at| fatal_error(&lines, at));
        messages.is_fatal = fatal.is_some();
        let words = fatal.or_else(|| last_message(&lines).map(str::to_owned)).unwrap_or_default();
        messages.last_words = words.trim().chars().take(LAST_WORDS_LETTERS).collect();
        Ok(messages)
    }

    fn take(&mut self, line: &str) {
        if let Some(score) = score(line) {
            self.score = Some(score.to_owned());
        } else if let Some((name, value)) = datum(line)
            && (self.data.len() < MAX_DATA || self.data.contains_key(name))
        {
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            self.data.insert(name.into(), number.map_or(Datum::Text(value.into()), Datum::Number));
        }
    }

    /// The exit status and the last words of the program, if it crashed.
    pub fn crash(&self, outcome: &Outcome) -> Option<String> {
        match (&outcome.ending, &*self.last_words) {
            (Ending::Crashed(status), "") => Some(status.clone()),
            (Ending::Crashed(status), words) => Some(format!("{status}: {words}")),
            _ => None,
        }
    }
}

/// Also takes testlib's `ok Score = 5`, and Topcoder's `Score = 5.0, RunTime = 3 ms`.
fn score(line: &str) -> Option<&str> {
    let line = line.trim();
    let value = line.strip_prefix("ok ").unwrap_or(line).strip_prefix("Score")?;
    let word = value.trim_start().strip_prefix('=')?.split_whitespace().next()?;
    Some(word.trim_end_matches(','))
}

/// The form that psytester reads: a name that begins with a letter, and a value of one word.
fn datum(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim().strip_prefix("[DATA]")?.strip_prefix(char::is_whitespace)?;
    let (name, value) = rest.split_once('=').map(|(name, value)| (name.trim(), value.trim()))?;
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    (is_name && !value.is_empty() && !value.contains(char::is_whitespace)).then_some((name, value))
}

/// The frames of a stack trace are indented; its message is not.
fn is_message(line: &str) -> bool {
    !line.starts_with(char::is_whitespace) && score(line).is_none() && datum(line).is_none()
}

fn last_message<'a>(lines: &[&'a str]) -> Option<&'a str> {
    lines.iter().copied().rfind(|line| is_message(line))
}

/// The cause, if line `at` is one by which a runtime's report of a fatal error is known. A checker
/// may begin a line of its own with the same words, so the report must have its whole shape.
fn fatal_error(lines: &[&str], at: usize) -> Option<String> {
    let (line, before, after) = (lines[at], &lines[..at], &lines[at + 1..]);
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let with_next = || format!("{line} {}", after.first().unwrap_or(&"").trim());
    let is_followed_by = |start: &str| after.iter().any(|line| line.starts_with(start));
    if starts(&["thread '"]) && line.contains(" panicked at ") {
        // Rust.
        line.find("panicked at ").map(|start| with_next()[start..].to_owned())
    } else if starts(&["terminate called after throwing", "terminate called without an active"]) {
        // C++.
        Some(with_next().replace("terminate called after throwing an instance of", "uncaught"))
    } else if line.contains("Sanitizer: ") && starts(&["SUMMARY: ", "=="]) {
        Some(line.trim_start_matches("SUMMARY: ").to_owned())
    } else if starts(&["  File \""]) && line.contains("\", line ") {
        // Python's last frame.
        after.iter().find(|line| is_message(line)).map(|&line| line.to_owned())
    } else if starts(&["Node.js v"]) {
        Some(node_error(before).unwrap_or(line).to_owned())
    } else {
        let java = ["Error: Could not find or load main", "Error: Unable to access jarfile"];
        let is_java = starts(&java)
            || starts(&["Exception in thread \""])
            || starts(&["Caused by: "]) && before.last().is_some_and(|it| is_java_frame(it, &java));
        let is_go = starts(&["panic: ", "fatal error: "]) && is_followed_by("goroutine ");
        let is_rust = starts(&["fatal runtime error: "])
            || starts(&["memory allocation of "]) && line.ends_with(" bytes failed");
        let is_v8 = line.starts_with("FATAL ERROR: ") && line.ends_with("out of memory");
        let lacks_script = line.contains(": can't open file '")
            || starts(&["Can't open perl script "])
            || line.ends_with("(LoadError)");
        (is_java || is_go || is_rust || is_v8 || lacks_script || is_shell_error(line))
            .then(|| line.to_owned())
    }
}

/// Whether a line is one that Java prints before a cause.
fn is_java_frame(line: &str, headings: &[&str]) -> bool {
    ["\tat ", "\t... "].iter().chain(headings).any(|start| line.starts_with(start))
}

/// A shell that cannot read its script says `NAME: 3: Syntax error`, and exits with status 2.
fn is_shell_error(line: &str) -> bool {
    let mut parts = line
        .split(": ")
        .skip_while(|part| part.strip_prefix("line ").unwrap_or(part).parse::<u32>().is_err());
    let causes =
        ["Syntax error", "syntax error", "unexpected EOF while", "cannot open ", "Can't open "];
    let is_named = line.split_once(": ").is_some_and(|(name, _)| !name.contains(' '));
    is_named && parts.nth(1).is_some_and(|cause| causes.iter().any(|it| cause.starts_with(it)))
}

/// Node shows the source line, a caret under it, and then what was thrown.
fn node_error<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let caret = lines.iter().rposition(|line| line.trim().bytes().all(|byte| byte == b'^'));
    caret.and_then(|at| lines.get(at + 1).copied()).or_else(|| last_message(lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanned(text: &str) -> (String, Messages) {
        let messages = Messages::of(std::io::Cursor::new(text)).unwrap();
        (messages.last_words.clone(), messages)
    }

    #[test]
    fn last_words_name_the_cause() {
        for (text, cause) in [
            (
                "noise\nException in thread \"main\" Oops\n\tat A.main(A.java:3)\n\n",
                "Exception in thread \"main\" Oops",
            ),
            (
                "\nthread 'main' (7) panicked at a.rs:1:2:\nboom\nnote: run with\n",
                "panicked at a.rs:1:2: boom",
            ),
            (
                "a.js:1\nf()\n^^\n\nTypeError: no\n    at a.js {\n  code: 1\n}\n\nNode.js v20.1.0\n",
                "TypeError: no",
            ),
            (
                "==1==ERROR: AddressSanitizer: SEGV\nSUMMARY: AddressSanitizer: SEGV a.c:2\nShadow\n==1==ABORTING\n",
                "AddressSanitizer: SEGV a.c:2",
            ),
            (
                "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n\ta.go:3\n",
                "panic: index out of range",
            ),
            (
                "terminate called after throwing an instance of 'E'\n  what():  at\n",
                "uncaught 'E' what():  at",
            ),
            (
                "Traceback:\n  File \"a.py\", line 1\n    f()\nKeyError: two\nlines\n",
                "KeyError: two",
            ),
        ] {
            let (words, messages) = scanned(text);
            assert_eq!((&*words, messages.is_fatal), (cause, true));
        }
        let (words, messages) = scanned("first\nOops\n  detail\nScore = 0\n[DATA] n = 1\n");
        assert_eq!((&*words, messages.is_fatal), ("Oops", false));
    }

    #[test]
    fn only_a_whole_report_is_a_crash() {
        for (text, is_fatal) in [
            ("Caused by: a cycle", false),
            ("panic: two trains on one track", false),
            ("fatal error: the path is not simple", false),
            ("line 3: syntax error in the move", false),
            ("x\n\tat A.main(A.java:3)\nCaused by: java.lang.Error", true),
            ("check.sh: 2: Syntax error: \"(\" unexpected", true),
            ("check.sh: line 2: syntax error near unexpected token", true),
            ("sh: 0: cannot open lost.sh: No such file", true),
        ] {
            assert_eq!(scanned(text).1.is_fatal, is_fatal, "{text}");
        }
    }

    #[test]
    fn the_last_score_and_the_last_of_each_datum_count() {
        for (text, score) in [
            ("Score = 1\r\n Score=2.5", Some("2.5")),
            ("ok Score = 3\nBest Score = 4\nScores = 5\n", Some("3")),
            ("Score = 6.0, RunTime = 3 ms\n", Some("6.0")),
            ("Score = 1,234\n", Some("1,234")),
            ("Score: 7\n", None),
        ] {
            assert_eq!(scanned(text).1.score.as_deref(), score, "{text}");
        }
        let text = "[DATA] n = 1\n [DATA]  n=2\r\n[DATA] k = inf\n[DATA] 1a = 1\n[DATA] b = 1 2\n[DATA]c = 1";
        let expected = [("k".into(), Datum::Text("inf".into())), ("n".into(), Datum::Number(2.0))];
        assert_eq!(scanned(text).1.data, expected.into());
    }
}
