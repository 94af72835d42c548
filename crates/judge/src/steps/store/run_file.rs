//! Run files: a header line, then one JSON line as each case ends.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use bivalent_files::decode;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::locked_file::LockedFile;
use super::migration::migrate;
use super::resume::{amended, ensure_same};
use crate::process::MEGABYTE;
use crate::run::{CaseName, Header, Judged, Shape, withdraw_unscored};
use crate::steps::build::Program;

const FORMAT: &str = "bivalent-run";
const NEWEST_VERSION: u64 = 4;
/// Room for a header that names a hundred thousand programs.
const MAX_LINE_BYTES: u64 = 64 * MEGABYTE;
/// As many as surely fit in that. Any more are only missing.
const MAX_UNJUDGED: usize = 20_000;

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    header: &'a Header,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unjudged: Vec<Unjudged>,
}

/// A case that was left without a verdict, as the header lists it.
#[derive(Serialize, Deserialize)]
pub struct Unjudged {
    case: CaseName,
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<String>,
    reason: Option<String>,
    #[serde(flatten)]
    shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_sha1: Option<String>,
}

impl From<&Judged> for Unjudged {
    fn from(result: &Judged) -> Self {
        let Judged { case, program, reason, shape, input_sha1, .. } = result.clone();
        Self { case, program, reason, shape, input_sha1 }
    }
}

impl From<Unjudged> for Judged {
    fn from(Unjudged { case, program, reason, shape, input_sha1 }: Unjudged) -> Self {
        Self { case, program, reason, shape, input_sha1, ..Self::default() }
    }
}

/// A header and its results, with the cases that have no verdict.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Part {
    pub header: Header,
    pub results: Vec<Judged>,
}

#[derive(Default)]
struct Contents {
    parts: Vec<Part>,
    /// The length without a last line that was cut short.
    whole_bytes: u64,
    lacks_newline: bool,
    /// Of each part: its version, and the cases that its header lists as unjudged.
    heads: Vec<(u64, Vec<Unjudged>)>,
}

impl Contents {
    /// The parts, as the newest version would have them.
    fn into_parts(mut self) -> Vec<Part> {
        for (Part { header, results }, (version, unjudged)) in self.parts.iter_mut().zip(self.heads)
        {
            if version < NEWEST_VERSION {
                migrate(header, results);
            }
            withdraw_unscored(results.iter_mut());
            if !unjudged.is_empty() {
                // A line under the header is newer.
                let judged: HashSet<_> = results.iter().map(Judged::key).collect();
                results.extend(
                    unjudged.into_iter().map(Judged::from).filter(|it| !judged.contains(&it.key())),
                );
            }
        }
        self.parts
    }
}

/// Reads a run file in UTF-8, or several that were concatenated. A last line cut short is left out.
pub fn read(input: impl Read) -> anyhow::Result<Vec<Part>> {
    let parts = contents(input)?.into_parts();
    ensure!(!parts.is_empty(), "it holds no run");
    Ok(parts)
}

fn contents(input: impl Read) -> anyhow::Result<Contents> {
    let mut input = BufReader::new(input);
    let mut contents = Contents::default();
    let mut line = Vec::new();
    let mut number = 0;
    loop {
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        ensure!(
            length < MAX_LINE_BYTES,
            "line {}: over {MAX_LINE_BYTES} bytes, the limit",
            number + 1
        );
        if length == 0 {
            return Ok(contents);
        }
        // JSON escapes a CR within a text, so a bare one can only end a line.
        for line in line.split_inclusive(|&byte| byte == b'\r') {
            number += usize::from(line != b"\n" || length == 1);
            let text = String::from_utf8_lossy(line);
            // Files that were joined keep their byte-order marks.
            let text = text.trim_start_matches('\u{feff}').trim();
            let lacks_newline = !matches!(line.last(), Some(b'\n' | b'\r'));
            match serde_json::from_str(text) {
                Ok(value) => add(value, &mut contents).with_context(|| format!("line {number}"))?,
                Err(_) if text.is_empty() => {}
                Err(error) if lacks_newline && error.is_eof() && is_ours(text, &contents.parts) => {
                    return Ok(contents);
                }
                Err(_) => {
                    bail!("line {number}: not a line of a run file, which is one JSON object")
                }
            }
            contents.whole_bytes += line.len() as u64;
            contents.lacks_newline = lacks_newline;
        }
    }
}

/// Whether a killed judge can have left this unfinished JSON. Anything else is somebody's.
fn is_ours(text: &str, parts: &[Part]) -> bool {
    let begins = |start: &str| text.starts_with(start) || start.starts_with(text);
    begins(&format!("{{\"format\":\"{FORMAT}\"")) || !parts.is_empty() && begins("{\"case\":")
}

fn add(mut value: Value, Contents { parts, heads, .. }: &mut Contents) -> anyhow::Result<()> {
    if value["format"] == FORMAT {
        let version = &value["version"];
        ensure!(
            matches!(version.as_u64(), Some(1..=NEWEST_VERSION)),
            "format version {version}, but this Bivalent reads up to {NEWEST_VERSION}"
        );
        let version = version.as_u64().unwrap_or_default();
        heads.push((version, Option::deserialize(value["unjudged"].take())?.unwrap_or_default()));
        parts.push(Part { header: Header::deserialize(value)?, results: Vec::new() });
        return Ok(());
    }
    let part = parts.last_mut().context("not a run file: it does not begin with its format")?;
    let result = Judged::deserialize(value)?;
    ensure!(!result.is_accepted() || result.score >= 0.0, "an accepted case has a score below 0");
    part.results.push(result);
    Ok(())
}

/// A run file that is open for more results, and locked against other judges.
pub struct RunFile {
    file: LockedFile,
    path: PathBuf,
    /// We wrote the header and nothing else, so nothing is lost by removing it.
    is_bare: bool,
    /// What is to take the place of the stored header.
    new_header: Option<Header>,
    /// Some case was without a verdict when the file was opened.
    had_unjudged: bool,
}

impl RunFile {
    /// Begins a run, or resumes the same run and returns its results so far.
    pub fn open(
        path: &Path,
        header: &Header,
        programs: &[Program],
    ) -> anyhow::Result<(Self, Vec<Judged>)> {
        Self::resume(path, header, programs).with_context(|| path.display().to_string())
    }

    fn resume(
        path: &Path,
        header: &Header,
        programs: &[Program],
    ) -> anyhow::Result<(Self, Vec<Judged>)> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut run = Self {
            file: LockedFile::open(path)?,
            path: path.to_owned(),
            is_bare: false,
            new_header: None,
            had_unjudged: false,
        };
        if run.file.get()?.metadata()?.is_file() {
            ensure!(
                !is_standard_stream(run.file.get()?)?,
                "the judge's own output goes there too, and would garble the run. Give --out a file of its own"
            );
            let contents = contents(decode(run.file.get()?))?;
            let Contents { whole_bytes, lacks_newline, .. } = contents;
            let mut parts = contents.into_parts();
            let earlier = parts.pop();
            ensure!(parts.is_empty(), "it holds several runs, so none is resumed");
            if let Some(Part { header: earlier, results }) = &earlier {
                ensure_same(header, programs, earlier)?;
                run.new_header = amended(earlier, header);
                run.had_unjudged = !results.iter().all(Judged::has_verdict);
            }
            run.make_plain()?;
            let mut file = run.file.get()?;
            file.set_len(whole_bytes)?;
            file.seek(io::SeekFrom::End(0))?;
            if lacks_newline {
                file.write_all(b"\n")?;
            }
            match earlier {
                Some(earlier) => return Ok((run, earlier.results)),
                None => run.is_bare = true,
            }
        }
        run.write_line(&Versioned {
            format: FORMAT,
            version: NEWEST_VERSION,
            header,
            unjudged: Vec::new(),
        })?;
        Ok((run, Vec::new()))
    }

    /// Turns a file that an editor has saved in another encoding into the UTF-8 that we append.
    fn make_plain(&mut self) -> anyhow::Result<()> {
        let saved = self.file.bytes()?;
        let mut plain = Vec::new();
        decode(&saved[..]).read_to_end(&mut plain)?;
        if plain == saved { Ok(()) } else { self.file.replace(&self.path, &plain) }
    }

    /// Adds new programs and a new note to the header of a resumed run, and removes the lines of
    /// cases that are to be judged again. It is a step of its own, so that a run that is refused for
    /// another cause leaves the file as it is.
    pub fn amend(&mut self) -> anyhow::Result<()> {
        match self.new_header.take() {
            Some(header) => self.revise(|part| part.header = header),
            None if self.had_unjudged => self.revise(|_| {}),
            None => Ok(()),
        }
    }

    /// Has the header list those of a run's `results` that have no verdict.
    pub fn conclude(&mut self, results: &[Judged]) -> anyhow::Result<()> {
        let unjudged = Vec::from_iter(results.iter().filter(|it| !it.has_verdict()).cloned());
        let is_file = self.file.get()?.metadata()?.is_file();
        if unjudged.is_empty() && !self.had_unjudged || self.is_bare || !is_file {
            return Ok(());
        }
        let keys: HashSet<_> = unjudged.iter().map(Judged::key).collect();
        self.revise(|part| {
            part.results.retain(|result| !keys.contains(&result.key()));
            part.results.extend(unjudged);
        })
    }

    /// Writes the whole file anew, in the newest version.
    fn revise(&mut self, change: impl FnOnce(&mut Part)) -> anyhow::Result<()> {
        let mut part = read(&self.file.bytes()?[..])?.remove(0);
        change(&mut part);
        let (judged, unjudged): (Vec<_>, Vec<_>) =
            part.results.iter().partition(|it| it.has_verdict());
        let unjudged = unjudged.into_iter().take(MAX_UNJUDGED).map(Unjudged::from).collect();
        let mut text = line(&Versioned {
            format: FORMAT,
            version: NEWEST_VERSION,
            header: &part.header,
            unjudged,
        })?;
        for result in judged {
            text += &line(result)?;
        }
        self.file.replace(&self.path, text.as_bytes())
    }

    /// Stores a result.
    pub fn append(&mut self, result: &Judged) -> anyhow::Result<()> {
        self.is_bare = false;
        self.write_line(result).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write_line(&mut self, value: &impl Serialize) -> anyhow::Result<()> {
        Ok(self.file.get()?.write_all(line(value)?.as_bytes())?)
    }

    /// Ends a run that failed. If it never began, no file is left to stand in the next one's way.
    /// Returns whether it was removed.
    pub fn abandon(self) -> bool {
        self.is_bare && fs::remove_file(&self.path).is_ok()
    }
}

fn line(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

fn is_standard_stream(file: &File) -> io::Result<bool> {
    let own = Handle::from_file(file.try_clone()?).ok();
    Ok([Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|it| Some(it) == own))
}
