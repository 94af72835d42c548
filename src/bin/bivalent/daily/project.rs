//! The file `bivalent.toml`, which `docs/daily.md` describes.

use std::collections::HashSet;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use bivalent_files::open_text;
use bivalent_judge::run::Problem;
use bivalent_judge::settings::Settings;
use clap::{Arg, ArgAction};
use serde_json::json;
use toml_edit::{Document, Item, Value};

use crate::judge::flags::{self, Typed, definitions};

pub const FILE: &str = "bivalent.toml";
const VERSION: i64 = 1;
/// The keys that are no flags.
const OWN_KEYS: [&str; 2] = ["version", "problem"];
/// Room for a hundred thousand sources.
const MAX_BYTES: u64 = 16 << 20;
/// A longer list has a line for each value.
const LINE_WIDTH: usize = 100;

/// A problem, and the flags to judge it with.
pub struct Project {
    pub problem: Problem,
    pub keys: Vec<Typed>,
}

/// A key of the file, in lower case and with hyphens.
struct Entry<'a> {
    key: String,
    item: &'a Item,
    line: usize,
}

impl Project {
    /// The project in the current folder, if there is one.
    pub fn here() -> anyhow::Result<Option<Self>> {
        if Path::new(FILE).symlink_metadata().is_err() {
            return Ok(None);
        }
        Self::read(open_text(FILE.as_ref())?).context(FILE).map(Some)
    }

    /// What its keys ask of the judge.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        settings_of(&self.keys)
    }

    fn read(input: impl Read) -> anyhow::Result<Self> {
        let mut bytes = Vec::new();
        let length = input.take(MAX_BYTES).read_to_end(&mut bytes)? as u64;
        ensure!(length < MAX_BYTES, "over {MAX_BYTES} bytes, the limit");
        let breaks = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at] == b'\n'));
        let line_at = |offset: usize| breaks.partition_point(|&at| at < offset) + 1;
        let line_of = |span: Option<Range<usize>>| line_at(span.map_or(0, |span| span.start));
        let text = str::from_utf8(&bytes)
            .map_err(|error| anyhow!("line {}: not UTF-8", line_at(error.valid_up_to())))?;
        let document = Document::parse(text).map_err(|error| {
            let line = line_of(error.span());
            let shown: String =
                text.lines().nth(line - 1).unwrap_or("").chars().take(LINE_WIDTH).collect();
            anyhow!("line {line}: {}, in: {}", error.message().trim(), shown.trim())
        })?;
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for (name, item) in document.iter() {
            let line = line_of(document.key(name).and_then(|key| key.span()));
            let key = name.trim_start_matches('-').to_lowercase().replace('_', "-");
            ensure!(seen.insert(key.clone()), "line {line}: `{key}` is set twice");
            entries.push(Entry { key, item, line });
        }

        // A later version may have other keys, so it is read first.
        let version = required(&entries, "version", &VERSION.to_string())?;
        match (version.item.as_integer(), version.line) {
            (Some(VERSION), _) => {}
            (Some(other), line) => {
                bail!("line {line}: format version {other}, but this Bivalent reads {VERSION}")
            }
            (None, line) => bail!("line {line}: the version is a whole number, without quotes"),
        }
        let problem = problem(required(&entries, "problem", "\"custom\"")?)?;
        let mut project = Self { problem, keys: Vec::new() };
        for entry in entries.iter().filter(|entry| !OWN_KEYS.contains(&&*entry.key)) {
            project.add(entry, text).with_context(|| format!("line {}", entry.line))?;
        }
        Ok(project)
    }

    fn add(&mut self, Entry { key, item, .. }: &Entry, text: &str) -> anyhow::Result<()> {
        let flag = flag_of(key).ok_or_else(|| self.unknown(key))?;
        ensure!(self.problem.heeds(key), "`{key}` does not apply to the problem {}", self.problem);
        let Some(values) = values(&flag, item, text)? else { return Ok(()) };
        let new = Typed { flag, values };
        settings_of([&new]).with_context(|| format!("`{key}`"))?;
        if let Some(other) = self.keys.iter().find(|other| conflict(&new, other)) {
            bail!("`{key}` cannot be used with `{}`", other.key());
        }
        self.keys.push(new);
        Ok(())
    }

    fn unknown(&self, key: &str) -> anyhow::Error {
        let all = definitions();
        let keys = all.get_arguments().map(flags::key).filter(|key| self.problem.heeds(key));
        anyhow!("there is no key `{key}`. The nearest is `{}`", nearest(key, keys.chain(OWN_KEYS)))
    }

    /// The file's text, with each flag's help above it.
    pub fn to_toml(&self) -> String {
        let name = self.problem;
        let mut text = format!(
            "# What `bivalent run` judges. Each flag in `bivalent judge {name} --help` can be a key.\n\
             version = {VERSION}\nproblem = \"{name}\"\n"
        );
        for Typed { flag, values } in &self.keys {
            let key = flags::key(flag);
            let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
            let help: String = help.lines().map(|line| format!("# {line}\n")).collect();
            let literals = Vec::from_iter(values.iter().map(|value| literal(value)));
            let value = match &literals[..] {
                [] => "true".to_owned(),
                [only] if !is_list(flag) => only.clone(),
                all if all.join(", ").len() + key.len() < LINE_WIDTH => {
                    format!("[{}]", all.join(", "))
                }
                all => format!("[\n    {},\n]", all.join(",\n    ")),
            };
            text += &format!("\n{help}{key} = {value}\n");
        }
        text
    }
}

/// One of the file's own keys. If it is missing, a key that is nearly it is named.
fn required<'e, 'a>(
    entries: &'e [Entry<'a>],
    key: &str,
    example: &str,
) -> anyhow::Result<&'e Entry<'a>> {
    let is_near = |entry: &&Entry| strsim::damerau_levenshtein(&entry.key, key) <= 2;
    match entries.iter().find(|entry| entry.key == key).ok_or_else(|| entries.iter().find(is_near))
    {
        Ok(entry) => Ok(entry),
        Err(Some(Entry { key: near, line, .. })) => {
            bail!("line {line}: there is no key `{near}`. The nearest is `{key}`")
        }
        Err(None) => bail!("it needs a line such as `{key} = {example}`, outside any [table]"),
    }
}

fn problem(Entry { item, line, .. }: &Entry) -> anyhow::Result<Problem> {
    let name = item.as_str().unwrap_or_default().trim().to_lowercase();
    serde_json::from_value(json!(name)).with_context(|| format!("line {line}: `problem`"))
}

fn settings_of<'a>(keys: impl IntoIterator<Item = &'a Typed>) -> anyhow::Result<Settings> {
    let value = |Typed { flag, values }: &Typed| match &values[..] {
        [] => json!(true),
        [only] if flag.is_ignore_case_set() => json!(only.to_lowercase()),
        [only] if !is_list(flag) => json!(only),
        list => json!(list),
    };
    Ok(serde_json::from_value(keys.into_iter().map(|it| (it.key(), value(it))).collect())?)
}

pub fn flag_of(key: &str) -> Option<Arg> {
    definitions().get_arguments().find(|flag| flags::key(flag) == key).cloned()
}

/// Whether the judge refuses two flags together.
pub fn conflict(one: &Typed, other: &Typed) -> bool {
    let all = definitions();
    let bars = |a: &Typed, b: &Typed| all.get_arg_conflicts_with(&a.flag).contains(&&b.flag);
    bars(one, other) || bars(other, one)
}

/// A key's value is text, so a flag that stands in for a key must be too.
pub fn ensure_utf_8() -> anyhow::Result<()> {
    match std::env::args_os().skip(1).find(|word| word.to_str().is_none()) {
        Some(word) => bail!("{} is not UTF-8", word.display()),
        None => Ok(()),
    }
}

fn nearest<'a>(wrong: &str, keys: impl Iterator<Item = &'a str>) -> &'a str {
    let likeness = |key: &str| strsim::jaro_winkler(wrong, key);
    keys.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

fn is_list(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append)
}

/// What the flag would be given on a command line, or `None` if it would be left out.
fn values(flag: &Arg, item: &Item, text: &str) -> anyhow::Result<Option<Vec<String>>> {
    let key = flags::key(flag);
    if !flag.get_action().takes_values() {
        let is_on =
            item.as_bool().with_context(|| format!("`{key}` is true or false, without quotes"))?;
        return Ok(is_on.then(Vec::new));
    }
    let word = |value: &Value| match value {
        Value::String(word) => Some(word.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        // As it was typed: 0.10 may be the name of a run.
        Value::Float(_) => Some(text[value.span()?].replace('_', "")),
        _ => None,
    };
    let words: Option<Vec<_>> = match item.as_value() {
        Some(Value::Array(list)) if is_list(flag) => list.iter().map(word).collect(),
        Some(Value::String(line)) if flag.is_positional() && line.value().contains(' ') => {
            bail!(
                "no shell reads `{key}`, so it is a list of words, such as [\"python3\", \"solve.py\"]"
            )
        }
        other => other.and_then(word).map(|word| vec![word]),
    };
    let kind = if is_list(flag) { "a list of texts or numbers" } else { "one text or number" };
    let words = words.with_context(|| format!("`{key}` takes {kind}"))?;
    Ok((!words.is_empty()).then_some(words))
}

/// A number bare, if it is read back as it was typed, and anything else in quotes.
fn literal(value: &str) -> String {
    match value.parse() {
        Ok(Value::Integer(number)) if number.value().to_string() == value => value.to_owned(),
        Ok(Value::Float(_)) if !value.contains('_') => value.to_owned(),
        _ => Value::from(value).to_string(),
    }
}
