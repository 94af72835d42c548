//! A folder that keeps the best placement and the best certificate of a board, from solve to solve.
//!
//! Invariant: nothing in it is believed unchecked, and no file is replaced by a worse one.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use bivalent_files::{Guard, Kind, OutputFile, open_text, remove_abandoned_drafts, stoppable};
use bivalent_rules::knights::certificate::Certificate;
use bivalent_rules::knights::{Board, Placement, check};

use super::{Options, Prover, Solution, SolveError, solve_with};
use crate::budget::StopRule;
use crate::certify::Verified;

const HEADER: &str = "bivalent-checkpoint";
const VERSION: &str = "1";
const BOARD_FILE: &str = "board.txt";
const LOCK_FILE: &str = "lock";
const FILES: [&str; 4] = ["checkpoint.txt", BOARD_FILE, "placement.txt", "certificate.txt"];
/// Between two writes of a file. With a stage of the bound, it stays under a minute.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// Opening the folder has read and checked each file that is replaced.
const CHECKED: Kind = Kind { name: "a checkpoint's file", begins: |_| true };

struct Checkpoint {
    /// The solves that began here before this one.
    solves: u64,
    placement: Option<Placement>,
    certificate: Option<Verified>,
    /// What went amiss while it was opened.
    notes: Vec<String>,
    placement_file: Kept,
    certificate_file: Kept,
    _lock: File,
}

/// A file, and when to write it next.
pub(super) struct Kept {
    path: PathBuf,
    /// The knights of its placement, or the bound of its certificate.
    pub knights: Option<usize>,
    began: Instant,
    due: Duration,
    /// Why the latest write failed.
    failure: Option<String>,
}

/// Keeps a command's inputs and its other outputs apart from what a checkpoint writes.
pub fn reserve_checkpoint(guard: &mut Guard, folder: &Path) -> anyhow::Result<()> {
    // A board that is there is never written again, so it may be the command's input.
    let is_written = |path: &PathBuf| !(path.ends_with(BOARD_FILE) && path.exists());
    let files = FILES.into_iter().chain([LOCK_FILE]).map(|name| folder.join(name));
    let mut paths = files.filter(is_written).chain([folder.to_owned()]);
    paths.try_for_each(|path| guard.reserve(&path)).with_context(|| name_of(folder))
}

fn name_of(folder: &Path) -> String {
    format!("the checkpoint {}", folder.display())
}

/// Solves on from the folder, and keeps there what it finds.
pub(super) fn solve_in(
    folder: &Path,
    board: &Board,
    mut options: Options<'_>,
) -> Result<Solution, SolveError> {
    let Options { prove, certify, rng, .. } = options;
    let mut stop = Stop { rule: options.stop.take(), asked: Instant::now(), is_set: false };
    let checkpoint = Checkpoint::open(folder, board, &mut stop)
        .map_err(|error| SolveError::Checkpoint(format!("{}: {error:#}", name_of(folder))))?;
    let Checkpoint { mut notes, mut placement_file, mut certificate_file, .. } = checkpoint;
    let mut listener = options.listener.take();
    // The same random numbers would find the same placements again.
    let fresh = rng.wrapping_add(checkpoint.solves.wrapping_mul(0x2545_f491_4f6c_dd1d));
    let mut options = options.certify(prove).rng(fresh);
    options.stop = if stop.is_set { Some(Box::new(|| true)) } else { stop.rule };
    let given = options.start.as_ref().map(|start| check(board, start).unwrap_or(0));
    if given < placement_file.knights {
        let note = "The start is passed over: the checkpoint's placement is better.";
        notes.extend(given.map(|_| note.into()));
        options.start = checkpoint.placement;
    }
    let options = options.on_progress(|progress| {
        if Some(progress.knights) > placement_file.knights && placement_file.is_due() {
            placement_file.write(progress.knights, &progress.placement());
        }
        listener.iter_mut().for_each(|listener| listener(progress));
    });
    let earlier = checkpoint.certificate.as_ref();
    let prover = Prover { earlier, file: Some(&mut certificate_file), ..Prover::default() };
    let mut solution = solve_with(board, options, prover);
    if Some(solution.knights) > placement_file.knights {
        placement_file.write(solution.knights, &solution.placement);
    }

    notes.extend([placement_file, certificate_file].into_iter().flat_map(|own| own.failure));
    // A certificate that another program wrote may prove more than the solve could take over.
    if let Some(Verified { certificate, .. }) = checkpoint.certificate {
        solution.bound = solution.bound.min(certificate.bound());
        if solution.certificate.as_ref().is_none_or(|new| certificate.bound() < new.bound()) {
            solution.certificate = Some(certificate);
        }
    }
    solution.certificate = solution.certificate.filter(|_| certify);
    solution.notes.append(&mut notes);
    Ok(Solution { rng, ..solution })
}

impl Checkpoint {
    /// It changes no file before the last refusal.
    fn open(folder: &Path, board: &Board, stop: &mut Stop<'_>) -> anyhow::Result<Self> {
        fs::create_dir_all(folder).context("cannot make the folder")?;
        let paths = FILES.map(|name| folder.join(name));
        let [header, board_file, placement_file, certificate_file] = &paths;
        if !header.exists()
            && let Some(other) = paths.iter().find(|path| path.exists())
        {
            bail!("it has no {}, and {} would be lost", FILES[0], other.display());
        }
        // Windows locks no file that is open only for appending.
        let lock =
            File::options().read(true).append(true).create(true).open(folder.join(LOCK_FILE));
        let lock = lock.context("cannot write in the folder")?;
        // Some clusters' file systems have no locks.
        ensure!(
            !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)),
            "another solve is using it"
        );

        let solves = read(header, |text| read_header(text))?;
        let stored = read(board_file, |text| Ok(Board::read(text)?))?;
        ensure!(stored.as_ref().is_none_or(|stored| stored == board), "it is of another board");
        let placement = read(placement_file, |text| {
            let placement = Placement::read(text)?;
            Ok((check(board, &placement)?, placement))
        })?;
        let certificate = read(certificate_file, |text| {
            let certificate = Certificate::read(stoppable(text, || stop.is_set()))?;
            Ok(Verified::new(board, certificate, &mut || stop.is_set())?)
        });
        let mut notes = Vec::new();
        let (bound, certificate) = match certificate {
            Err(_) if stop.is_set => {
                notes.push(
                    "The solve ended before the checkpoint's certificate was checked.".into(),
                );
                // It may prove anything, so none replaces it.
                (Some(0), None)
            }
            read => read.map(|own| (own.as_ref().map(|own| own.certificate.bound()), own))?,
        };
        let placement_file = Kept::new(placement_file, placement.as_ref().map(|own| own.0))?;
        let certificate_file = Kept::new(certificate_file, bound)?;

        remove_abandoned_drafts(folder);
        let begun = solves.unwrap_or(0).saturating_add(1);
        match write(header, &format_args!("{HEADER} {VERSION}\nsolves {begun}\n")) {
            Err(error) if solves.is_some() => notes.push(behind(&error)),
            written => written?,
        }
        if stored.is_none() {
            write(board_file, board)?;
        }
        let (solves, placement) = (solves.unwrap_or(0), placement.map(|own| own.1));
        Ok(Self {
            solves,
            placement,
            certificate,
            notes,
            placement_file,
            certificate_file,
            _lock: lock,
        })
    }
}

impl Kept {
    /// Refuses a file that cannot be written. A full disk may have room again by the time of a write.
    fn new(path: &Path, knights: Option<usize>) -> anyhow::Result<Self> {
        let is_full = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
        };
        if let Err(error) = grant(path)
            && !error.downcast_ref().is_some_and(is_full)
        {
            return Err(error);
        }
        let (path, began) = (path.to_owned(), Instant::now());
        Ok(Self { path, knights, began, due: Duration::ZERO, failure: None })
    }

    pub fn is_due(&self) -> bool {
        self.began.elapsed() >= self.due
    }

    /// Writes a solve's last certificate. With an equal bound, it has the better clusters.
    pub fn keep_last(&mut self, certificate: &Certificate) {
        if self.knights.is_none_or(|old| certificate.bound() <= old) {
            self.write(certificate.bound(), certificate);
        }
    }

    pub fn write(&mut self, knights: usize, text: &dyn std::fmt::Display) {
        let written = write(&self.path, text);
        self.knights = if written.is_ok() { Some(knights) } else { self.knights };
        self.failure = written.as_ref().err().map(behind);
        // A young solve gains fast, and its files are small.
        let age = self.began.elapsed();
        self.due = age + (2 * age).min(LONGEST_PAUSE);
    }
}

/// The caller's rule to stop, while the folder is opened. Checking a certificate can take a minute.
struct Stop<'a> {
    rule: Option<StopRule<'a>>,
    asked: Instant,
    is_set: bool,
}

impl Stop<'_> {
    fn is_set(&mut self) -> bool {
        if !self.is_set && self.asked.elapsed() >= Duration::from_millis(2) {
            self.is_set = self.rule.as_mut().is_some_and(|rule| rule());
            self.asked = Instant::now();
        }
        self.is_set
    }
}

fn grant(path: &Path) -> anyhow::Result<OutputFile> {
    Guard::default().named(path, CHECKED)
}

fn write(path: &Path, text: &dyn std::fmt::Display) -> anyhow::Result<()> {
    grant(path)?.write_with(|file| {
        let mut out = BufWriter::new(file);
        write!(out, "{text}")?;
        Ok(out.flush()?)
    })
}

fn behind(error: &anyhow::Error) -> String {
    format!("The checkpoint is behind: {error:#}.")
}

/// What `parse` makes of a file, if it is there.
fn read<T>(
    path: &Path,
    parse: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
) -> anyhow::Result<Option<T>> {
    let read = || path.try_exists()?.then(|| parse(&mut open_text(path)?)).transpose();
    read().with_context(|| path.file_name().unwrap_or_default().display().to_string())
}

/// The number of solves.
fn read_header(text: &mut dyn Read) -> anyhow::Result<u64> {
    let text = io::read_to_string(text.take(1000))?.to_ascii_lowercase();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [HEADER, VERSION, "solves", solves] => solves.parse().context("`solves`"),
        [HEADER, version, ..] if version != VERSION => {
            bail!("it is of version {}, and this release reads {VERSION}", version.escape_debug())
        }
        _ => bail!("expected the lines `{HEADER} {VERSION}` and `solves N`"),
    }
}
