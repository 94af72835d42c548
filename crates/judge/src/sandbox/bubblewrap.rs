//! From a task to the command line that runs it in a sandbox.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::toolchain::{Toolchains, question};
use super::view::{Mount, View};
use crate::messages::Messages;
use crate::process::{Ending, MEGABYTE, Outcome, Task, Warden, start};
use crate::support::command::CLASS_PATH_FLAGS;

/// The working directory and the home of a program in a sandbox.
pub const WORK_FOLDER: &str = "/sandbox";
/// The folders that it may write in, all of them in memory.
const SCRATCH_FOLDERS: [&str; 3] = [WORK_FOLDER, "/tmp", "/dev/shm"];
/// The most that each of those holds.
const DISK_BYTES: u64 = 256 * MEGABYTE;
const THREADS: usize = 256;
/// Runtimes start a few threads for each core.
const THREADS_PER_CORE: usize = 4;
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// With a user namespace of its own making, a program could mount folders of any size.
const FLAGS: &str = "--unshare-all --unshare-user --disable-userns --cap-drop ALL --new-session \
                     --die-with-parent --proc /proc";
/// Every mount slows every case, and `--dev` makes eight.
const DEVICES: &str = "--dev-bind /dev/null /dev/null --dev-bind /dev/zero /dev/zero \
                       --dev-bind /dev/urandom /dev/urandom --symlink urandom /dev/random \
                       --symlink /proc/self/fd /dev/fd --symlink fd/0 /dev/stdin \
                       --symlink fd/1 /dev/stdout --symlink fd/2 /dev/stderr";

pub(super) fn executable() -> anyhow::Result<PathBuf> {
    ensure!(cfg!(target_os = "linux"), "it needs Linux");
    which::which("bwrap").ok().context("it needs bubblewrap 0.8 or later")
}

/// A way to isolate programs, which has been seen to work.
pub struct Sandbox {
    bwrap: PathBuf,
    /// Limits are set inside, where the kernel counts only the sandbox's processes.
    prlimit: PathBuf,
    max_threads: usize,
    system: View,
    toolchains: Toolchains,
}

impl Sandbox {
    /// One that never shows the files `secrets`. It is an error if none can be had.
    pub fn new<'a>(secrets: impl Iterator<Item = &'a Path>) -> anyhow::Result<Self> {
        Self::try_out(secrets).context("cannot --isolate")
    }

    fn try_out<'a>(secrets: impl Iterator<Item = &'a Path>) -> anyhow::Result<Self> {
        let bwrap = executable()?;
        let prlimit =
            SYSTEM_PATH.iter().map(|it| Path::new(it).join("prlimit")).find(|it| it.exists());
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let sandbox = Self {
            bwrap,
            prlimit: prlimit.context("it needs prlimit, of util-linux")?,
            max_threads: THREADS.max(THREADS_PER_CORE * cores),
            system: View::of_system(secrets)?,
            toolchains: Toolchains::default(),
        };
        let trial = Task { command: vec!["true".into()], ..Task::default() };
        let words = sandbox.wrap(trial, &sandbox.system)?.command;
        let tried = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).output()?;
        ensure!(
            tried.status.success(),
            "it needs bubblewrap 0.8 or later, and a system that allows user namespaces: {}",
            String::from_utf8_lossy(&tried.stderr).trim()
        );
        Ok(sandbox)
    }

    /// What every program sees.
    pub fn view(&self) -> View {
        self.system.clone()
    }

    /// Shows the files that a command names by their whole paths, and returns the command to use
    /// in the sandbox. Its first word may be a compiler or an interpreter unless it `is_solver`.
    pub fn admit(
        &self,
        command: &[OsString],
        is_solver: bool,
        view: &mut View,
    ) -> anyhow::Result<Vec<OsString>> {
        let found = std::path::absolute(start::find(&command[0].to_string_lossy())?)?;
        let executable = match is_solver {
            true => view.show(&found).unwrap_or(found),
            false => self.toolchains.show(&found, view)?,
        };
        if let Some(interpreter) = interpreter_of(&executable) {
            self.toolchains.show(&interpreter, view)?;
        }
        let mut words = vec![executable.into_os_string()];
        for pair in command.windows(2) {
            let word = &pair[1];
            let mut show = |path: &OsStr| {
                Some(Path::new(path)).filter(|it| it.is_absolute()).and_then(|it| view.show(it))
            };
            let shown = if CLASS_PATH_FLAGS.iter().any(|flag| pair[0] == *flag) {
                Some(env::join_paths(env::split_paths(word).map(|root| show_classes(root, view)))?)
            } else {
                show(word).map(Into::into).or_else(|| {
                    let (flag, value) = word.to_str()?.split_once('=')?;
                    let value = show(value.as_ref())?;
                    Some(OsString::from_iter([flag.as_ref(), "=".as_ref(), value.as_os_str()]))
                })
            };
            words.push(shown.unwrap_or_else(|| word.clone()));
        }
        Ok(words)
    }

    /// Runs a task that [`Self::admit`] has given its command.
    pub fn run(&self, task: Task, view: &View, warden: &mut Warden) -> anyhow::Result<Outcome> {
        let outcome = warden.run(&self.wrap(task, view)?)?;
        // Bubblewrap tells of a signal as a shell does.
        #[cfg(unix)]
        if let (Ending::Crashed(_), Some(status @ 129..=192)) = (&outcome.ending, outcome.status) {
            let ending = Ending::of(std::os::unix::process::ExitStatusExt::from_raw(status - 128));
            return Ok(Outcome { ending, status: None, ..outcome });
        }
        Ok(outcome)
    }

    /// Why the program never started, if it did not.
    pub fn fault<'a>(outcome: &Outcome, said: &'a Messages) -> Option<&'a str> {
        let is_ours = ["bwrap: ", "prlimit: "].iter().any(|it| said.last_words.starts_with(it));
        (is_ours && matches!(outcome.ending, Ending::Crashed(_))).then_some(&said.last_words)
    }

    fn wrap(&self, mut task: Task, view: &View) -> anyhow::Result<Task> {
        let mut words = vec![self.bwrap.clone().into_os_string()];
        let mut add = |flags: &str, paths: &[&Path]| {
            words.extend(flags.split_whitespace().map(Into::into));
            words.extend(paths.iter().map(Into::into));
        };
        add(FLAGS, &[]);
        add(DEVICES, &[]);
        for folder in SCRATCH_FOLDERS {
            add(&format!("--size {DISK_BYTES} --tmpfs {folder}"), &[]);
        }
        // A folder comes before what is in it.
        let mut mounts = Vec::from_iter(&view.mounts);
        mounts.sort_by_key(|(at, _)| at.as_os_str().len());
        for (at, mount) in &mounts {
            match mount {
                Mount::Read => add("--ro-bind", &[at, at]),
                Mount::Copy(from) => add("--ro-bind", &[from, at]),
                Mount::Write(from) => add("--bind", &[from, at]),
                Mount::Link(target) => add("--symlink", &[target, at]),
                Mount::Mask => add("--tmpfs", &[at]),
            }
        }
        // These are in memory too, and have no size.
        for (at, _) in mounts.iter().filter(|(_, mount)| matches!(mount, Mount::Mask)) {
            add("--remount-ro", &[at]);
        }
        add(&format!("--remount-ro / --chdir {WORK_FOLDER} --"), &[&self.prlimit]);
        let file_bytes = DISK_BYTES.max(task.max_output_bytes) + 1;
        add(&format!("--nproc={} --fsize={file_bytes} --", self.max_threads), &[]);
        words.append(&mut task.command);

        let path = view.search_path.iter().map(PathBuf::as_path).chain(SYSTEM_PATH.map(Path::new));
        task.environment.extend([
            ("PATH".into(), env::join_paths(path)?),
            ("HOME".into(), WORK_FOLDER.into()),
            ("LC_CTYPE".into(), "C.UTF-8".into()),
        ]);
        // Bubblewrap's own process is seen from inside, so it must not have our variables either.
        // The kernel does not hold root to `--nproc`, so the warden counts as well.
        let max_threads = Some(self.max_threads + 1);
        Ok(Task { command: words, clears_environment: true, max_threads, ..task })
    }
}

/// The interpreter on our `PATH` that a script's first line names. The line is a stranger's, so
/// only a known name counts, and never a path.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let line = start::first_line(script)?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    let name = words.find(|word| !word.ends_with("/env") && !word.starts_with('-'))?;
    question(Path::new(name).file_name()?.as_ref())?;
    which::which(Path::new(name).file_name()?).ok()
}

/// Shows a root of Java's class path. Of one that holds cases, only the classes at its top.
fn show_classes(root: PathBuf, view: &mut View) -> PathBuf {
    view.show(&root).unwrap_or_else(|| {
        let files = fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path());
        for class in files.filter(|file| file.extension().is_some_and(|it| it == "class")) {
            view.show(&class);
        }
        root.canonicalize().unwrap_or(root)
    })
}
