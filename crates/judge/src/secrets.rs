//! The values of variables that a command sets, and that nothing stored or shared may hold.
//!
//! In a command, a value gives way to a *mark* such as `<API_TOKEN#3fa1>`. Its digits show that the
//! value has changed, and are too few to tell what it is.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::run::{Datum, Judged, Launch, Scoring};
use crate::support::shell::{quoted, split};
use crate::support::watched::sha1_of_bytes;

/// A piece this long gives a value away.
const TELLING_BYTES: usize = 8;
/// Anything shorter would be found in any text.
const LEAST_SOUGHT_BYTES: usize = 4;
const MARK_DIGITS: usize = 4;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)TOKEN(_|$)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|KEY$|(^|_)(PASS|PWD|PIN|AUTH)(_|$)",
    )
});
/// A search path, a locale, numbers, a short plain word, or a value with one of our placeholders.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(\w*PATH|LANG|LC_\w+)=|^\w+=(([-+.,e\d]*|[a-z]{1,7}|[A-Z]{1,7}|.{1,3})$|.*\{(seed|input|output|program|source)?\})",
    )
});
static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(\w+)#[0-9a-f]{4}>"));

/// Names and values.
#[derive(Default)]
pub struct Secrets(Vec<(String, String)>);

impl Secrets {
    /// Those in the solver's command, the values of `--each`, and every other command of a run.
    pub fn of(command: &[String], each: &[String], scoring: &Scoring, launch: &Launch) -> Self {
        let Scoring { generator, reference, checker, interactor, .. } = scoring;
        let tools = [generator, reference, checker, interactor].into_iter().flatten();
        let mut secrets = Self::default();
        secrets.find(command, None);
        let builds = launch.build.values().chain(launch.run.values()).chain(&launch.prepare);
        for line in tools.chain(builds).chain(each) {
            secrets.find(&words_of(line), Some(line));
        }
        secrets.0.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        secrets
    }

    /// Searches the words of a command, which may have been split from a `line`.
    fn find(&mut self, words: &[String], line: Option<&str>) {
        let mut follows_env = false;
        for (at, word) in words.iter().enumerate() {
            let is_name =
                |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            let before = at.checked_sub(1).map_or("", |before| &words[before]);
            let is_script = before.starts_with('-') && before.ends_with(['S', 'c']);
            match word.split_once('=').filter(|(name, _)| is_name(name)) {
                Some((name, value)) if !is_script => {
                    if SECRET_NAME.is_match(name) || follows_env && !SETTING.is_match(word) {
                        self.add(name, value, line);
                    }
                    continue;
                }
                // It is a command within the command.
                pair if pair.is_some() || word.contains(' ') && word.contains('=') => {
                    let env = follows_env.then(|| "env".to_owned());
                    let inner = env.into_iter().chain(words_of(word));
                    self.find(&Vec::from_iter(inner), line.or(Some(word)));
                }
                _ => {}
            }
            follows_env =
                Path::new(word).file_stem().is_some_and(|it| it == "env" || it == "export")
                    || follows_env && (word.starts_with('-') || ["-u", "-C"].contains(&before));
        }
    }

    fn add(&mut self, name: &str, value: &str, line: Option<&str>) {
        let value = if line.is_some() { value.trim_end_matches(';') } else { value };
        if value.is_empty() || value == "{}" || line.is_some() && value.starts_with('$') {
            return;
        }
        // Where escapes spell it otherwise, all the rest of the line must go.
        let escaped = line.filter(|line| !line.contains(value));
        let rest = escaped.and_then(|line| Some(line.split_once(&format!("{name}="))?.1));
        self.0.extend([value].into_iter().chain(rest).map(|it| (name.to_owned(), it.to_owned())));
    }

    /// The name of one of them.
    pub fn any_name(&self) -> Option<&str> {
        self.0.first().map(|(name, _)| &**name)
    }

    /// The same data, with a mark for each value in its texts.
    pub(crate) fn marked<T: Serialize + DeserializeOwned>(&self, data: T) -> T {
        if self.0.is_empty() {
            return data;
        }
        let marked = serde_json::to_value(data).map(|value| self.marked_value(value));
        marked.and_then(serde_json::from_value).expect("only free texts have changed")
    }

    fn marked_value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.marked_text(text).into(),
            Value::Array(items) => items.into_iter().map(|it| self.marked_value(it)).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, it)| (self.marked_text(key), self.marked_value(it)))
                .collect(),
            other => other,
        }
    }

    fn marked_text(&self, mut text: String) -> String {
        for (name, value) in &self.0 {
            let mark =
                format!("<{name}#{}>", &sha1_of_bytes(format!("{name}={value}"))[..MARK_DIGITS]);
            let starts = ["=", "='", "=\""].map(|sign| format!("{name}{sign}"));
            for start in starts.into_iter().chain((value.len() >= TELLING_BYTES).then(String::new))
            {
                text = text.replace(&format!("{start}{value}"), &format!("{start}{mark}"));
            }
        }
        text
    }

    /// What a program has printed, with stars over every telling piece of a value: a reason may
    /// quote only a part of a line.
    pub(crate) fn starred(&self, mut text: Vec<u8>) -> Vec<u8> {
        for (_, value) in self.0.iter().filter(|(_, value)| value.len() >= LEAST_SOUGHT_BYTES) {
            let length = value.len().min(TELLING_BYTES);
            let pieces: HashSet<_> = value.as_bytes().windows(length).collect();
            let found = text.windows(length).enumerate().filter(|(_, it)| pieces.contains(it));
            for at in Vec::from_iter(found.map(|(at, _)| at)) {
                text[at..at + length].fill(b'*');
            }
        }
        text
    }

    /// Takes them out of a result.
    pub(crate) fn clear(&self, result: &mut Judged) {
        let data = result.data.values_mut().filter_map(|datum| match datum {
            Datum::Text(text) => Some(text),
            Datum::Number(_) => None,
        });
        for text in result.reason.iter_mut().chain(data) {
            *text = String::from_utf8_lossy(&self.starred(std::mem::take(text).into())).into();
        }
        result.program = self.marked(result.program.take());
    }
}

/// A script may leave a quote open, as in a comment.
fn words_of(line: &str) -> Vec<String> {
    split(line).unwrap_or_else(|_| line.split_whitespace().map(String::from).collect())
}

/// A word for this system's shell, which takes the value of each mark from its own environment.
pub(crate) fn quoted_with_variables(word: &str) -> String {
    if !word.contains('#') {
        return quoted(word);
    }
    let mut variables = MARK.captures_iter(word).map(|mark| match cfg!(windows) {
        true => format!("%{}%", &mark[1]),
        false => format!("\"${{{}:?}}\"", &mark[1]),
    });
    let text = |part: &str| if part.is_empty() { String::new() } else { quoted(part) };
    MARK.split(word).map(|part| text(part) + &variables.next().unwrap_or_default()).collect()
}
