//! The files that make a program what it is. A run file holds their hashes, and a run stops if one
//! changes, so that no run mixes the results of two solvers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Context;

use super::includes::{is_code, reached};
use crate::process::start;
use crate::support::command::{CLASS_PATH_FLAGS, has_code_suffix, is_compiled, is_interpreter};
use crate::support::watched::Watched;

/// Hashes each file once, however many programs name it.
#[derive(Default)]
pub struct Registry {
    files: HashMap<PathBuf, Arc<Ingredient>>,
}

/// The files of one program, with the names that the user gave them.
#[derive(Clone, Default)]
pub struct Fingerprint {
    ingredients: Vec<(String, Arc<Ingredient>)>,
    /// How many of the first are the tools'.
    of_tools: usize,
}

struct Ingredient {
    file: Watched,
    is_code: bool,
    /// An argument that is no code may be where the solver writes, and a program that a script
    /// names may be one that it builds. The first case shows that.
    may_change: OnceLock<bool>,
}

/// A file of a solver's own code, by the path that leads to it.
pub type Code<'a> = (&'a Path, &'a Watched);

impl Registry {
    /// Adds a command's executable and file arguments. A missing executable is an error.
    pub fn add_command(&mut self, command: &[String], to: &mut Fingerprint) -> anyhow::Result<()> {
        let (executable, arguments) = command.split_first().context("the command is empty")?;
        self.add(executable, start::find(executable)?, true, to)?;
        for path in named_files(arguments).into_iter().filter(|path| path.is_file()) {
            self.add(&path.to_string_lossy(), path.clone(), is_code(&path), to)?;
        }
        Ok(())
    }

    pub fn add(
        &mut self,
        name: &str,
        path: PathBuf,
        is_code: bool,
        to: &mut Fingerprint,
    ) -> anyhow::Result<()> {
        let may_change = if is_code { OnceLock::from(false) } else { OnceLock::new() };
        self.insert(name, path, is_code, may_change, to)
    }

    /// Adds what the code so far includes, and what these words of its commands reach besides.
    /// Returns their names.
    pub fn add_includes(
        &mut self,
        words: &[String],
        to: &mut Fingerprint,
    ) -> anyhow::Result<Vec<String>> {
        self.add_reached(words, to, |path| match start::is_executable(path) {
            true => OnceLock::new(),
            false => false.into(),
        })
    }

    /// Adds what only the user's own build has read, which has no more say in the results.
    pub fn add_prepared(&mut self, line: &str, to: &mut Fingerprint) -> anyhow::Result<()> {
        self.add_reached(&[line.to_owned()], to, |_| true.into()).map(drop)
    }

    fn add_reached(
        &mut self,
        words: &[String],
        to: &mut Fingerprint,
        may_change: fn(&Path) -> OnceLock<bool>,
    ) -> anyhow::Result<Vec<String>> {
        let entries = Vec::from_iter(to.code().map(|(path, _)| path.to_owned()));
        let mut names = Vec::new();
        for path in reached(&entries, words) {
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            self.insert(&name, path.clone(), true, may_change(&path), to)?;
            names.push(name);
        }
        Ok(names)
    }

    fn insert(
        &mut self,
        name: &str,
        path: PathBuf,
        is_code: bool,
        may_change: OnceLock<bool>,
        to: &mut Fingerprint,
    ) -> anyhow::Result<()> {
        if !self.files.contains_key(&path) {
            let ingredient = Ingredient { file: Watched::new(&path)?, is_code, may_change };
            self.files.insert(path.clone(), Arc::new(ingredient));
        }
        to.ingredients.push((name.to_owned(), self.files[&path].clone()));
        Ok(())
    }
}

impl Fingerprint {
    /// The start of a solver's, where this is the tools'.
    pub fn for_solver(&self) -> Self {
        Self { ingredients: self.ingredients.clone(), of_tools: self.ingredients.len() }
    }

    /// Takes in the files of one more tool.
    pub fn extend(&mut self, other: Self) {
        self.ingredients.extend(other.ingredients);
    }

    /// The names and hashes for the run file.
    pub fn hashes(&self) -> impl Iterator<Item = (String, String)> {
        self.ingredients.iter().map(|(name, it)| (name.clone(), it.file.sha1.clone()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.ingredients.iter().map(|(_, ingredient)| &*ingredient.file.path)
    }

    /// The solver's own code, each file once. Neither an interpreter nor a program that was found
    /// on the PATH is any of it.
    pub fn code(&self) -> impl Iterator<Item = Code<'_>> {
        let own = self.ingredients[self.of_tools..].iter().filter(|(_, it)| it.is_code);
        let mut seen = HashSet::new();
        own.map(|(name, ingredient)| (Path::new(name), &ingredient.file)).filter(
            move |(path, file)| {
                let is_interpreter = is_interpreter(path) && !has_code_suffix(path);
                path.is_file() && !is_interpreter && seen.insert(file.path.canonicalize().ok())
            },
        )
    }

    /// Refuses a result that a changed program may have given. Only the files that `count` are
    /// heeded, given whether each is one of the solver's that only a compiler reads.
    pub fn ensure_unchanged(&self, counts: impl Fn(bool) -> bool) -> anyhow::Result<()> {
        for (at, (_, ingredient)) in self.ingredients.iter().enumerate() {
            let Ingredient { file, may_change, .. } = &**ingredient;
            if counts(at >= self.of_tools && is_compiled(&file.path))
                && !may_change.get_or_init(|| file.is_touched())
            {
                file.ensure_unchanged()?;
            }
        }
        Ok(())
    }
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
