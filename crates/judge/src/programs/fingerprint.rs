//! The files that make a program what it is. A run file holds their hashes, and a run stops if one
//! changes, so that no run mixes the results of two solvers.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use sha1::{Digest, Sha1};

use super::start::{self, CLASS_PATH_FLAGS};
use crate::agenda::locked;

/// Files that an interpreter runs.
const CODE_SUFFIXES: [&str; 14] = [
    "py", "js", "mjs", "ts", "sh", "bash", "rb", "pl", "php", "lua", "java", "jar", "class", "dll",
];

/// Hashes each file once, however many programs name it.
#[derive(Default)]
pub struct Registry {
    /// The hashes for the run file, by the name that the user gave.
    pub hashes: BTreeMap<String, String>,
    files: HashMap<PathBuf, Arc<Watched>>,
}

/// The files of one program.
#[derive(Clone, Default)]
pub struct Fingerprint(Vec<Arc<Watched>>);

struct Watched {
    path: PathBuf,
    sha1: String,
    state: Mutex<State>,
}

struct State {
    stat: Option<Stat>,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    /// Code, or data that a case has left alone.
    Part,
    /// An argument that may yet turn out to be where the solver writes.
    Undecided,
    /// The solver's own log: it changed during the first case.
    Log,
}

/// What the system changes along with a file's contents. It spares hashing after every case.
type Stat = (u64, Option<SystemTime>, Option<(u64, i64, i64)>);

fn stat(path: &Path) -> Option<Stat> {
    let file = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        Some((file.ino(), file.ctime(), file.ctime_nsec()))
    };
    #[cfg(not(unix))]
    let inode = None;
    Some((file.len(), file.modified().ok(), inode))
}

impl Registry {
    /// Adds a command's executable and file arguments. A missing executable is an error.
    pub fn add_command(&mut self, command: &[String], to: &mut Fingerprint) -> anyhow::Result<()> {
        let (executable, arguments) = command.split_first().context("the command is empty")?;
        self.add(Some(executable), start::find(executable)?, true, to)?;
        for path in named_files(arguments).into_iter().filter(|path| path.is_file()) {
            self.add(Some(&path.display().to_string()), path.clone(), is_code(&path), to)?;
        }
        // A script such as `ulimit -s unlimited; exec ./a.out` can only be guessed at. So what it
        // names is watched, but has no say in whether a run may be resumed.
        let is_separator = |letter: char| letter.is_whitespace() || ";&|()<>'\"".contains(letter);
        let words = arguments.iter().flat_map(|word| word.split(is_separator)).map(Path::new);
        for path in words.filter(|path| path.is_file() && is_code(path)) {
            self.add(None, path.to_owned(), true, to)?;
        }
        Ok(())
    }

    pub fn add(
        &mut self,
        name: Option<&str>,
        path: PathBuf,
        is_code: bool,
        to: &mut Fingerprint,
    ) -> anyhow::Result<()> {
        if !self.files.contains_key(&path) {
            let kind = if is_code { Kind::Part } else { Kind::Undecided };
            let state = Mutex::new(State { stat: stat(&path), kind });
            let watched = Watched { sha1: sha1_of(&path)?, path: path.clone(), state };
            self.files.insert(path.clone(), Arc::new(watched));
        }
        let watched = &self.files[&path];
        self.hashes.extend(name.map(|name| (name.to_owned(), watched.sha1.clone())));
        to.0.push(watched.clone());
        Ok(())
    }
}

impl Fingerprint {
    /// Refuses a result that a changed program may have given.
    pub fn ensure_unchanged(&self) -> anyhow::Result<()> {
        for Watched { path, sha1, state } in self.0.iter().map(|watched| &**watched) {
            let (mut state, now) = (locked(state), stat(path));
            if state.kind == Kind::Undecided {
                state.kind = if now == state.stat { Kind::Part } else { Kind::Log };
            }
            ensure!(
                state.kind == Kind::Log
                    || now == state.stat
                    || sha1_of(path).is_ok_and(|it| it == *sha1),
                "{} changed during the run. The run file has only the results from before that",
                path.display()
            );
            state.stat = now;
        }
        Ok(())
    }
}

fn is_code(path: &Path) -> bool {
    let mut start = [0; 4];
    let _ = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    start.starts_with(b"#!")
        || which::which(Path::new(".").join(path)).is_ok()
        || path.extension().is_some_and(|own| CODE_SUFFIXES.iter().any(|suffix| own == *suffix))
}

/// Paths that the arguments may stand for: `FILE`, `--flag=FILE`, and Java's `-cp FOLDER Main`.
fn named_files(arguments: &[String]) -> Vec<PathBuf> {
    let values = arguments.iter().filter_map(|word| Some(word.split_once('=')?.1));
    let class_path = arguments.windows(2).find(|pair| CLASS_PATH_FLAGS.contains(&&*pair[0]));
    let roots: Vec<_> = std::env::split_paths(class_path.map_or(".", |pair| &pair[1])).collect();
    let classes = arguments.iter().flat_map(|word| {
        let class = word.replace('.', "/") + ".class";
        roots.iter().map(move |root| root.join(&class))
    });
    let words = arguments.iter().map(String::as_str).chain(values).map(PathBuf::from);
    words.chain(classes).chain(roots.clone()).collect()
}

pub fn sha1_of(path: &Path) -> anyhow::Result<String> {
    let mut hash = Sha1::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hash))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{:x}", hash.finalize()))
}
