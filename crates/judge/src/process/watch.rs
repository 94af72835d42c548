//! The warden's own side: it starts each task, and waits for the first reason to end it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::streams::{self, Copied};
use super::system::{self, ProcessTree};
use super::{Ending, Input, MEGABYTE, Outcome, Role, Task, Whole};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// Sampling rests this many times as long as it took, so that it never rivals the solver.
const SAMPLE_REST: u32 = 20;
/// How long a pipe may stay open once the solver is dead: a process outside the job may hold it.
const DRAIN_TIME: Duration = Duration::from_secs(2);
/// How long a solver may go on after its answer, to finish what it writes to standard error.
const GRACE_TIME: Duration = Duration::from_millis(300);

/// What wakes the warden.
enum Event {
    Task(Task),
    JudgeGone,
    /// `began` tells a task's event from an earlier one's.
    Solver {
        sign: Sign,
        began: Instant,
        at: Instant,
    },
}

/// What a solver is seen to do.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Exited { is_success: bool },
    Output(Copied),
    ErrorsClosed,
}

/// What a whole tree of processes used.
pub(super) struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
}

/// Serves as a warden until standard input ends.
pub fn serve() -> anyhow::Result<()> {
    let folder = system::become_warden()
        .context("cannot watch processes")
        .and_then(|()| tempfile::tempdir().context("cannot make a temporary folder"));
    reply(folder.as_ref().map(|folder| folder.path()))?;
    let Ok(folder) = folder else { return Ok(()) };

    let (sender, events) = mpsc::channel();
    let tasks = sender.clone();
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(Result::ok);
        for task in lines.map_while(|line| serde_json::from_str(&line).ok()) {
            let _ = tasks.send(Event::Task(task));
        }
        let _ = tasks.send(Event::JudgeGone);
    });
    loop {
        match events.recv()? {
            Event::Task(task) => match run(task, folder.path(), &sender, &events).transpose() {
                Some(outcome) => reply(outcome.as_ref())?,
                None => return Ok(()),
            },
            Event::JudgeGone => return Ok(()),
            Event::Solver { .. } => {}
        }
    }
}

fn reply(result: Result<impl Serialize, &anyhow::Error>) -> anyhow::Result<()> {
    let line = serde_json::to_string(&result.map_err(|error| format!("{error:#}")))?;
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The outcome of a task, or `None` if the judge went meanwhile.
fn run(
    task: Task,
    folder: &Path,
    sender: &Sender<Event>,
    events: &Receiver<Event>,
) -> anyhow::Result<Option<Outcome>> {
    let output = fresh_file(&task.role.output(folder))?;
    let errors = fresh_file(&task.role.errors(folder))?;
    let (program, arguments) = task.command.split_first().context("the command is empty")?;
    let mut command = Command::new(program);
    let ((mut stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    let to_stdout = Some(to_stdout).filter(|_| task.role != Role::Checker);
    command.args(arguments).stdout(to_stdout.map_or_else(|| to_stderr.try_clone(), Ok)?);
    let (stdin, _open_input) = match &task.input {
        Input::Nothing => (Stdio::null(), None),
        Input::File(path) => (File::open(path).context("cannot open the input")?.into(), None),
        Input::OpenText(text) => {
            streams::feed(text.clone()).map(|(from, to)| (from.into(), Some(to)))?
        }
    };
    command.stdin(stdin).stderr(to_stderr);
    if let Some(folder) = &task.folder {
        command.current_dir(folder);
    }

    let began = Instant::now();
    let sender = sender.clone();
    let tell = move |sign| drop(sender.send(Event::Solver { sign, began, at: Instant::now() }));
    let (tell_exit, tell_output) = (tell.clone(), tell.clone());
    let on_exit = move |is_success| tell_exit(Sign::Exited { is_success });
    let tree = ProcessTree::start(command, task.limits.stack_mb, on_exit)
        .with_context(|| format!("cannot start {}", program.display()))?;
    let (draining, drained) = mpsc::channel::<()>();
    let still_draining = draining.clone();
    let copier = thread::spawn(move || {
        let _draining = still_draining;
        let answer = streams::copy_answer(&mut stdout, output, task.whole, task.max_output_bytes);
        tell_output(Sign::Output(*answer.as_ref().unwrap_or(&Copied::TooLong)));
        // A pipe closed now would have the solver complain of it before it is killed.
        let _ = io::copy(&mut stdout, &mut io::sink());
        answer
    });
    let scanner = thread::spawn(move || {
        let _draining = draining;
        let scanned = streams::copy_errors(stderr, errors, task.shows_errors);
        tell(Sign::ErrorsClosed);
        scanned
    });

    let seconds = task.limits.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let deadline = seconds.unwrap_or(Duration::MAX);
    let max_bytes = task.limits.memory_mb.map_or(u64::MAX, |mb| mb.saturating_mul(MEGABYTE));
    let mut watch = Watch { task: &task, tree, events, began, max_bytes, signs: Vec::new() };
    let time = watch.until_over(deadline);
    let has_exited = watch.has_exited();
    let Usage { status, cpu_time, peak_bytes } = watch.tree.end()?;
    let Some(time) = time else { return Ok(None) };
    let drained = drained.recv_timeout(DRAIN_TIME) == Err(mpsc::RecvTimeoutError::Disconnected);
    let printed =
        joined(copier, drained).transpose().context("cannot store the solver's output")?;
    let answer = take_answer_file(&task, folder)?.or(printed);

    let ending = match answer {
        _ if peak_bytes > Some(max_bytes) => Ending::MemoryLimit,
        _ if time >= deadline => Ending::TimeLimit,
        Some(Copied::TooLong) => Ending::OutputLimit,
        Some(Copied::Whole) => Ending::Answered,
        _ if status.success() || task.whole == Whole::AfterRowsOrJunk && !has_exited => {
            Ending::Answered
        }
        _ => Ending::Crashed(status.to_string().replacen(':', "", 1)),
    };
    let (last_words, messages) = joined(scanner, drained).unwrap_or_default();
    Ok(Some(Outcome {
        ending,
        status: status.code(),
        time,
        cpu_time,
        peak_bytes,
        last_words,
        messages,
    }))
}

/// A task that has started.
struct Watch<'a> {
    task: &'a Task,
    tree: ProcessTree,
    events: &'a Receiver<Event>,
    began: Instant,
    max_bytes: u64,
    signs: Vec<Sign>,
}

impl Watch<'_> {
    /// The solver's time, once it is over or past a limit; `None` if the judge went first.
    fn until_over(&mut self, deadline: Duration) -> Option<Duration> {
        let time = self.until(Self::is_over, deadline)?;
        if self.has_answered() {
            let is_silent = |watch: &Self| watch.has_exited() && watch.saw(Sign::ErrorsClosed);
            self.until(is_silent, self.began.elapsed() + GRACE_TIME)?;
        }
        Some(time)
    }

    fn saw(&self, sign: Sign) -> bool {
        self.signs.contains(&sign)
    }

    fn has_exited(&self) -> bool {
        self.signs.iter().any(|sign| matches!(sign, Sign::Exited { .. }))
    }

    /// Whether the output alone says that no more is to be waited for.
    fn has_answered(&self) -> bool {
        self.saw(Sign::Output(Copied::Whole))
            || self.task.whole == Whole::AfterRowsOrJunk && self.saw(Sign::Output(Copied::Closed))
    }

    fn is_over(&self) -> bool {
        let is_closed = self.saw(Sign::Output(Copied::Closed));
        let is_gone = match self.task.whole {
            Whole::AtExit => self.has_exited(),
            Whole::AfterRows => {
                self.saw(Sign::Exited { is_success: false }) || self.has_exited() && is_closed
            }
            Whole::AfterRowsOrJunk => false,
        };
        // A solver that may answer in a file may print what it likes.
        let floods = self.saw(Sign::Output(Copied::TooLong)) && self.task.answer_files.is_empty();
        is_gone || floods || self.has_answered()
    }

    /// The time at which `is_done` came to hold, or at which a limit was passed.
    fn until(&mut self, is_done: impl Fn(&Self) -> bool, deadline: Duration) -> Option<Duration> {
        let (mut rest, mut time) = (SAMPLE_PERIOD, Duration::ZERO);
        while !is_done(self) {
            match self.events.recv_timeout(rest.min(deadline.saturating_sub(self.began.elapsed())))
            {
                Ok(Event::Solver { sign, began, at }) if began == self.began => {
                    self.signs.push(sign);
                    time = at - began;
                }
                Ok(Event::JudgeGone) => return None,
                Ok(_) => {}
                Err(_) => {
                    time = self.began.elapsed();
                    let written = answer_file(self.task).map_or(0, |(_, bytes)| bytes);
                    if time >= deadline
                        || self.tree.sample_peak_bytes() > self.max_bytes
                        || written > self.task.max_output_bytes
                    {
                        break;
                    }
                    rest = ((self.began.elapsed() - time) * SAMPLE_REST)
                        .clamp(SAMPLE_PERIOD, SAMPLE_PERIOD * SAMPLE_REST);
                }
            }
        }
        Some(time)
    }
}

/// The file that the solver has answered in, and its length.
fn answer_file(task: &Task) -> Option<(PathBuf, u64)> {
    task.answer_files.iter().find_map(|path| {
        let file = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() > 0)?;
        Some((path.into(), file.len()))
    })
}

/// Puts an answer that is in a file where a printed one would be.
fn take_answer_file(task: &Task, folder: &Path) -> anyhow::Result<Option<Copied>> {
    let Some((path, bytes)) = answer_file(task) else { return Ok(None) };
    let mut output = fresh_file(&task.role.output(folder))?;
    File::open(path)
        .and_then(|file| io::copy(&mut file.take(task.max_output_bytes), &mut output))
        .context("cannot store the solver's output")?;
    Ok(Some(if bytes > task.max_output_bytes { Copied::TooLong } else { Copied::Closed }))
}

/// A new file, which no copier left over from an earlier task can write to.
fn fresh_file(path: &Path) -> anyhow::Result<File> {
    let _ = fs::remove_file(path);
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

fn joined<T>(thread: JoinHandle<T>, drained: bool) -> Option<T> {
    (drained || thread.is_finished()).then(|| thread.join().ok())?
}
