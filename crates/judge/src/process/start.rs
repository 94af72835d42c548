//! Finding a command's executable, and why one cannot start.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, anyhow};

/// As much of a `#!` line as Linux reads.
const SHEBANG_BYTES: u64 = 256;

/// The executable that a command's first word stands for.
pub fn find(executable: &str) -> anyhow::Result<PathBuf> {
    locate(executable.as_ref()).ok_or_else(|| cannot_start(executable))
}

/// As `cmd` does, Windows looks in the current folder before the PATH.
fn locate(executable: &OsStr) -> Option<PathBuf> {
    let here = cfg!(windows).then(|| Path::new(".").join(executable));
    let names = here.iter().map(|path| path.as_os_str()).chain([executable]);
    names.flat_map(which::which_all).flatten().find(|path| !cfg!(windows) || windows_starts(path))
}

/// Whether a file can be the first word of a command.
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && locate(Path::new(".").join(path).as_os_str()).is_some()
}

/// `which` takes any file with a suffix for a program there, even `log.txt`.
fn windows_starts(path: &Path) -> bool {
    let suffix = path.extension().unwrap_or_default().to_ascii_lowercase();
    suffix == "bat"
        || suffix == "cmd"
        // The alias of a Store app, such as Python, cannot be read.
        || suffix == "exe"
        || first_line(path).is_some_and(|line| line.starts_with("MZ"))
}

/// The command of these words. Windows has a search of its own, which could start another file than
/// the one that [`find`] gives, so there it is given that one.
pub(super) fn command(words: &[OsString]) -> anyhow::Result<Command> {
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let found = if cfg!(windows) { locate(program) } else { None };
    let mut command = Command::new(found.as_deref().map_or(&**program, Path::as_os_str));
    command.args(arguments);
    Ok(command)
}

fn cannot_start(executable: &str) -> anyhow::Error {
    let cause = if !Path::new(executable).is_file() {
        "there is no such program".to_owned()
    } else if cfg!(windows) || executable.contains(std::path::is_separator) {
        "it is not executable".to_owned()
    } else {
        format!("it is not on the PATH; write ./{executable}")
    };
    anyhow!("cannot start {executable}: {cause}")
}

/// As much of a file's first line as the system looks at.
pub fn first_line(path: &Path) -> Option<String> {
    let mut line = Vec::new();
    BufReader::new(File::open(path).ok()?.take(SHEBANG_BYTES)).read_until(b'\n', &mut line).ok()?;
    Some(String::from_utf8_lossy(&line).into())
}

/// What in a script's first line makes the system say "No such file", or not see the line at all.
pub fn shebang_flaw(executable: &OsStr) -> Option<String> {
    let line = first_line(&which::which(executable).ok()?)?;
    if line.starts_with("\u{feff}#!") {
        return Some("a byte-order mark hides its #! line; save it without one".to_owned());
    }
    let interpreter = line.strip_prefix("#!")?.split_whitespace().next()?;
    if line.contains('\r') {
        return Some("its #! line ends in CRLF; save it with LF line ends".to_owned());
    }
    (!Path::new(interpreter).exists())
        .then(|| format!("its #! line names {interpreter}, which is missing"))
}
