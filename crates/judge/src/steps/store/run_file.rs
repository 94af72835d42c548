//! Run files: a header line, then one JSON line as each case ends.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use bivalent_files::decode;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::locked_file::LockedFile;
use super::resume::{amended, ensure_same};
use crate::process::MEGABYTE;
use crate::run::{Header, Judged, Problem};
use crate::steps::build::Program;

const FORMAT: &str = "bivalent-run";
const NEWEST_VERSION: u64 = 3;
/// Room for a header that names a hundred thousand programs.
const MAX_LINE_BYTES: u64 = 64 * MEGABYTE;

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    header: &'a Header,
}

/// A header and the results under it.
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
    /// The version of the last header, and where its line ends.
    header: (u64, u64),
}

/// Reads a run file in UTF-8, or several that were concatenated. A last line cut short is left out.
pub fn read(input: impl Read) -> anyhow::Result<Vec<Part>> {
    let parts = contents(input)?.parts;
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
                Ok(value) => {
                    let version = add(value, &mut contents.parts);
                    if let Some(version) = version.with_context(|| format!("line {number}"))? {
                        contents.header = (version, contents.whole_bytes + line.len() as u64);
                    }
                }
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

/// Returns the version, if the line is a header.
fn add(value: Value, parts: &mut Vec<Part>) -> anyhow::Result<Option<u64>> {
    if value["format"] == FORMAT {
        let version = &value["version"];
        ensure!(
            matches!(version.as_u64(), Some(1..=NEWEST_VERSION)),
            "format version {version}, but this Bivalent reads up to {NEWEST_VERSION}"
        );
        let version = version.as_u64();
        parts.push(Part { header: Header::deserialize(value)?, results: Vec::new() });
        return Ok(version);
    }
    let part = parts.last_mut().context("not a run file: it does not begin with its format")?;
    let result = Judged::deserialize(value)?;
    ensure!(!result.is_accepted() || result.score >= 0.0, "an accepted case has a score below 0");
    part.results.push(result);
    Ok(None)
}

/// A run file that is open for more results, and locked against other judges.
pub struct RunFile {
    file: LockedFile,
    path: PathBuf,
    /// We wrote the header and nothing else, so nothing is lost by removing it.
    is_bare: bool,
    /// A line to take the place of the first so many bytes.
    new_header: Option<(String, u64)>,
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
        };
        if run.file.get()?.metadata()?.is_file() {
            ensure!(
                !is_standard_stream(run.file.get()?)?,
                "the judge's own output goes there too, and would garble the run. Give --out a file of its own"
            );
            let Contents {
                mut parts,
                whole_bytes,
                lacks_newline,
                header: (stored_version, header_end),
            } = contents(decode(run.file.get()?))?;
            let earlier = parts.pop();
            ensure!(parts.is_empty(), "it holds several runs, so none is resumed");
            if let Some(Part { header: earlier, .. }) = &earlier {
                ensure_same(header, programs, earlier)?;
                if let Some(header) = &amended(earlier, header) {
                    let line =
                        line(&Versioned { format: FORMAT, version: stored_version, header })?;
                    run.new_header = Some((line, header_end));
                }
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
        run.write_line(&Versioned { format: FORMAT, version: NEWEST_VERSION, header })?;
        Ok((run, Vec::new()))
    }

    /// Turns a file that an editor has saved in another encoding into the UTF-8 that we append.
    fn make_plain(&mut self) -> anyhow::Result<()> {
        let saved = self.file.bytes()?;
        let mut plain = Vec::new();
        decode(&saved[..]).read_to_end(&mut plain)?;
        if plain == saved { Ok(()) } else { self.file.replace(&self.path, &plain) }
    }

    /// Adds new programs and a new note to the header of a resumed run. It is a step of its own, so
    /// that a run that is refused for another cause leaves the file as it is.
    pub fn amend_header(&mut self) -> anyhow::Result<()> {
        let Some((line, end)) = self.new_header.take() else { return Ok(()) };
        let old = self.file.bytes()?;
        let results = old.get(end as usize..).unwrap_or_default();
        self.file.replace(&self.path, &[line.as_bytes(), results].concat())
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

/// Claims the next numbered file in `folder`, and returns it with the latest one before it.
pub fn next_numbered(
    folder: &Path,
    problem: Problem,
) -> anyhow::Result<(PathBuf, Option<PathBuf>)> {
    let prefix = format!("{problem}-");
    let numbered = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number: u32 = name.strip_prefix(&prefix)?.strip_suffix(".jsonl")?.parse().ok()?;
        Some((u64::from(number), entry.path()))
    };
    let claim = || {
        fs::create_dir_all(folder)?;
        let latest = fs::read_dir(folder)?.flatten().filter_map(numbered).max();
        let (mut number, previous) = latest.map_or((0, None), |(last, path)| (last, Some(path)));
        loop {
            number += 1;
            let path = folder.join(format!("{prefix}{number:04}.jsonl"));
            match File::create_new(&path) {
                Ok(_) => return Ok((path, previous)),
                // Another judge was quicker.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                Err(error) => return Err(error),
            }
        }
    };
    claim().with_context(|| format!("cannot write in {}", folder.display()))
}
