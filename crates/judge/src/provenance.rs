//! When a run was made, and from what code. None of it has a say in resuming or joining runs.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// The fields are those of a run file's header. An older file has none of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Provenance {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The git commit of the current folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Files that git tracks differed from the commit, or it lacks a source.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dirty: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// Where the current folder is among the copies, by program. A lone program's name is empty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
}

/// One file of a solver's code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Whose it is, in a run of many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// As the user named it.
    pub name: String,
    /// The path of its copy, from the run file's folder.
    pub copy: String,
}

/// A moment, which is written in UTC as RFC 3339 has it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Date(pub SystemTime);

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = humantime::parse_rfc3339(&text).map(Self);
        time.map_err(|_| format!("the date {text:?} is not of the form 2026-01-31T09:30:00Z"))
    }
}

impl From<Date> for String {
    fn from(Date(time): Date) -> Self {
        humantime::format_rfc3339_millis(time).to_string()
    }
}

/// To the minute, for people.
impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from(*self);
        write!(out, "{} {}", &text[..10], &text[11..16])
    }
}
