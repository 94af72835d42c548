//! Writing to the user. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a result to standard output, as it is.
pub fn print(result: impl Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(result.to_string().as_bytes())?;
    out.flush()
}

/// Writes one line to standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Prints clap's help or error. An error quotes the user's arguments, so it may need escaping.
pub fn usage(error: &clap::Error) {
    let is_plain = |word: std::ffi::OsString| !word.to_string_lossy().contains(steers_text);
    if error.use_stderr() && !std::env::args_os().all(is_plain) {
        error.to_string().lines().for_each(note);
    } else {
        let _ = error.print();
    }
}

/// Escapes what would let a user's text steer a terminal, or reorder the text around it.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        if steers_text(letter) {
            shown.extend(letter.escape_debug());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// The control characters, Unicode's `Bidi_Control` set, its separators of lines and paragraphs,
/// and its deprecated format controls. Joiners are not among them: scripts and emoji need those.
fn steers_text(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
