//! The warden's own side: it takes each task, starts it, and tells how it ended.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::dialogue::Dialogue;
use super::signs::{Event, Sign, Signs};
use super::start;
use super::streams::{self, Copied, DRAIN_TIME, fresh_file};
use super::system::{self, ProcessTree};
use super::task::{Ending, Input, Outcome, Role, Task, Whole};
use super::watch::{Observed, Watch, answer_file};

/// Serves as a warden until standard input ends.
pub fn serve() -> anyhow::Result<()> {
    let folder = system::become_warden()
        .context("cannot watch processes")
        .and_then(|()| scratch_folder().context("cannot make a temporary folder"));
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
            Event::Task(task) => {
                let mut signs = Signs::new(&sender, &events);
                // A partner may have started though the solver could not.
                let outcome = run(&task, folder.path(), &mut signs)
                    .inspect_err(|_| system::end_descendants());
                if signs.is_judge_gone {
                    return Ok(());
                }
                reply(outcome.as_ref())?;
            }
            Event::JudgeGone => return Ok(()),
            Event::Sign { .. } => {}
        }
    }
}

/// It is for its owner alone. Its path has no link in it, so that it is the same inside a sandbox.
fn scratch_folder() -> io::Result<tempfile::TempDir> {
    let folder = std::env::temp_dir();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir_in(if cfg!(unix) { folder.canonicalize()? } else { folder })
}

fn reply(result: Result<impl Serialize, &anyhow::Error>) -> anyhow::Result<()> {
    let line = serde_json::to_string(&result.map_err(|error| format!("{error:#}")))?;
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn command_of(task: &Task) -> anyhow::Result<Command> {
    let mut command = start::command(&task.command)?;
    if task.clears_environment {
        command.env_clear();
    }
    command.envs(task.environment.iter().cloned());
    if let Some(folder) = &task.folder {
        command.current_dir(folder);
    }
    #[cfg(target_os = "linux")]
    super::namespace::enter(&mut command, task).context("cannot hide the answers")?;
    Ok(command)
}

fn run(task: &Task, folder: &Path, signs: &mut Signs) -> anyhow::Result<Outcome> {
    let output = fresh_file(&task.role.output(folder))?;
    let errors = fresh_file(&task.role.errors(folder))?;
    let mut command = command_of(task)?;
    let ((mut stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    command.stdout(to_stdout);
    if task.role == Role::Checker {
        command.stdout(to_stderr.try_clone()?);
    }
    command.stderr(to_stderr);
    signs.began = Instant::now();
    let (mut _open_input, mut dialogue) = (None, None);
    let &Task { whole, max_output_bytes, shows_errors, .. } = task;
    match &task.input {
        Input::Nothing => _ = command.stdin(Stdio::null()),
        Input::File(path) => _ = command.stdin(File::open(path).context("cannot open the input")?),
        Input::OpenText(text) => {
            let (from, to) = streams::feed(text.clone())?;
            command.stdin(from);
            _open_input = Some(to);
        }
        Input::Partner(partner) => {
            dialogue = Some(Dialogue::start(partner, &mut command, folder, signs)?)
        }
    }

    let (tell_exit, tell_output, tell_end) = (signs.teller(), signs.teller(), signs.teller());
    let partner = dialogue.as_ref().map(|dialogue| &dialogue.tree);
    let on_exit = move |status| tell_exit(Sign::Exited(status));
    let tree = ProcessTree::start(command, task.limits.stack_mb, partner, on_exit)
        .with_context(|| format!("cannot start {}", task.command[0].display()))?;
    let (draining, drained) = mpsc::channel::<()>();
    let still_draining = draining.clone();
    let copier = thread::spawn(move || {
        let _draining = still_draining;
        let answer = streams::copy_answer(&mut stdout, output, whole, max_output_bytes);
        tell_output(Sign::Output(*answer.as_ref().unwrap_or(&Copied::TooLong)));
        // A pipe closed now would have the solver complain of it before it is killed.
        let _ = io::copy(&mut stdout, &mut io::sink());
        answer
    });
    let error_copier = thread::spawn(move || {
        let _draining = draining;
        let copied = streams::copy_errors(stderr, errors, shows_errors);
        tell_end(Sign::ErrorsClosed);
        copied
    });

    let mut watch = Watch::new(task, tree, signs);
    match &mut dialogue {
        Some(dialogue) => dialogue.follow(&mut watch),
        None => watch.until_over(),
    }
    let Observed { usage, time, credit, passed_limit } = watch.end()?;
    let drained = drained.recv_timeout(DRAIN_TIME) == Err(mpsc::RecvTimeoutError::Disconnected);
    let printed =
        joined(copier, drained).transpose().context("cannot store the solver's output")?;
    let is_cut_short = dialogue.as_ref().is_some_and(|dialogue| dialogue.is_cut_short)
        || whole == Whole::AfterRowsOrJunk && !signs.has_exited();
    let ending = match (passed_limit, take_answer_file(task, folder)?.or(printed)) {
        (Some(limit), _) => limit,
        (_, Some(Copied::TooLong)) => Ending::OutputLimit,
        (_, Some(Copied::Whole)) => Ending::Answered,
        _ if is_cut_short => Ending::Answered,
        _ => Ending::of(usage.status),
    };
    let has_lost_errors =
        joined(error_copier, drained).transpose().context("cannot store a program's messages")?;
    let outcome = Outcome::new(ending, usage, time, has_lost_errors == Some(true));
    let partner = dialogue.map(|dialogue| dialogue.end(&outcome, credit, signs)).transpose()?;
    Ok(Outcome { partner: partner.map(Box::new), ..outcome })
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

fn joined<T>(thread: JoinHandle<T>, drained: bool) -> Option<T> {
    if drained || thread.is_finished() { thread.join().ok() } else { None }
}
