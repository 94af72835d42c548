//! The warden's own side: it starts each task, and waits for the first reason to end it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::family::{self, Family};
use super::streams::{self, Answer};
use super::{ERRORS_FILE, Ending, Input, MEGABYTE, OUTPUT_FILE, Outcome, Task};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// Sampling rests this many times as long as it took, so that it never rivals the solver.
const SAMPLE_REST: u32 = 20;
/// How long a pipe may stay open once the solver is dead: a process outside the job may hold it.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// What wakes the warden.
enum Event {
    Task(Task),
    JudgeGone,
    /// The solver has answered or exited. `began` tells a task's event from an earlier one's.
    Over {
        began: Instant,
        at: Instant,
    },
}

/// What a whole family of processes used.
pub(super) struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
}

/// Serves as a warden until standard input ends.
pub fn serve() -> anyhow::Result<()> {
    let folder = family::become_warden()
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
            Event::Over { .. } => {}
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
    let output = fresh_file(&folder.join(OUTPUT_FILE))?;
    let errors = fresh_file(&folder.join(ERRORS_FILE))?;
    let mut command = command(&task)?;

    let began = Instant::now();
    let sender = sender.clone();
    let over = move || drop(sender.send(Event::Over { began, at: Instant::now() }));
    let mut family = Family::start(&mut command, task.limits.stack_mb, over.clone())
        .with_context(|| format!("cannot start {}", task.command[0]))?;
    let (stdin, mut stdout, stderr) = family.streams();
    let (draining, drained) = mpsc::channel::<()>();
    let still_draining = draining.clone();
    let copier = thread::spawn(move || {
        let _draining = still_draining;
        let answer = streams::copy_answer(&mut stdout, output, task.whole, task.max_output_bytes);
        if !matches!(answer, Ok(Answer::Closed)) {
            over();
            // A pipe closed now would have the solver complain of it before it is killed.
            let _ = io::copy(&mut stdout, &mut io::sink());
        }
        answer
    });
    let listener = thread::spawn(move || {
        let _draining = draining;
        stderr.map(|stderr| streams::copy_errors(stderr, errors)).unwrap_or_default()
    });
    let _open_input = streams::feed(stdin, task.input);

    let deadline = task
        .limits
        .seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .unwrap_or(Duration::MAX);
    let max_bytes = task.limits.memory_mb.map_or(u64::MAX, |mb| mb.saturating_mul(MEGABYTE));
    let Some(time) = wait(&mut family, events, began, deadline, max_bytes) else {
        family.end()?;
        return Ok(None);
    };
    let Usage { status, cpu_time, peak_bytes } = family.end()?;
    let drained = drained.recv_timeout(DRAIN_TIME) == Err(mpsc::RecvTimeoutError::Disconnected);
    let answer = joined(copier, drained).transpose().context("cannot store the solver's output")?;

    let ending = match answer {
        _ if peak_bytes > Some(max_bytes) => Ending::MemoryLimit,
        _ if time >= deadline => Ending::TimeLimit,
        Some(Answer::TooLong) => Ending::OutputLimit,
        Some(Answer::Whole) => Ending::Answered,
        _ if status.success() => Ending::Answered,
        _ => Ending::Crashed(status.to_string().replacen(':', "", 1)),
    };
    let last_words = joined(listener, drained).unwrap_or_default();
    Ok(Some(Outcome { ending, time, cpu_time, peak_bytes, last_words }))
}

fn command(task: &Task) -> anyhow::Result<Command> {
    let (program, arguments) = task.command.split_first().context("the command is empty")?;
    let stdin = match &task.input {
        Input::File(path) => {
            File::open(path).with_context(|| format!("cannot open {}", path.display()))?.into()
        }
        Input::Text(_) | Input::OpenText(_) => Stdio::piped(),
    };
    let stderr = if task.shows_errors { Stdio::inherit() } else { Stdio::piped() };
    let mut command = Command::new(program);
    command.args(arguments).stdin(stdin).stdout(Stdio::piped()).stderr(stderr);
    Ok(command)
}

/// The solver's time, once it is over or past a limit; `None` if the judge went first.
fn wait(
    family: &mut Family,
    events: &Receiver<Event>,
    began: Instant,
    deadline: Duration,
    max_bytes: u64,
) -> Option<Duration> {
    let mut rest = SAMPLE_PERIOD;
    loop {
        match events.recv_timeout(rest.min(deadline.saturating_sub(began.elapsed()))) {
            Ok(Event::Over { began: task, at }) if task == began => return Some(at - began),
            Ok(Event::JudgeGone) => return None,
            Ok(_) => {}
            Err(_) => {
                let time = began.elapsed();
                if time >= deadline || family.sample_peak_bytes() > max_bytes {
                    return Some(time);
                }
                rest = ((began.elapsed() - time) * SAMPLE_REST)
                    .clamp(SAMPLE_PERIOD, SAMPLE_PERIOD * SAMPLE_REST);
            }
        }
    }
}

/// A new file, which no copier left over from an earlier task can write to.
fn fresh_file(path: &Path) -> anyhow::Result<File> {
    let _ = fs::remove_file(path);
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

fn joined<T>(thread: JoinHandle<T>, drained: bool) -> Option<T> {
    (drained || thread.is_finished()).then(|| thread.join().ok())?
}
