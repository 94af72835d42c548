//! What a run consists of. The fields are those of the run file, which `docs/judging.md` describes.

#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::process::Limits;

/// The most parts that a run may be split into.
const MAX_SHARDS: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Knights,
    Trees,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    BadFormat,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A knights seed, or the name of a trees file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CaseName {
    Seed(i64),
    File(String),
}

impl fmt::Display for CaseName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => seed.fmt(out),
            Self::File(name) => name.fmt(out),
        }
    }
}

/// Part `index` of `count`, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Deals the items round, so that the parts are alike, and takes this part's.
    pub fn take<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.index - 1).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse())) {
            Some((Ok(index @ 1..), Ok(count @ ..=MAX_SHARDS))) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(format!("expected I/N with 1 <= I <= N <= {MAX_SHARDS}, such as 2/8")),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(Shard { index, count }: Shard) -> Self {
        format!("{index}/{count}")
    }
}

/// What is judged, and how. Results may be put together only if this is the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub problem: Problem,
    pub command: Vec<String>,
    /// The files that take the place of `{}` in the command.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each: Vec<String>,
    /// The SHA-1 of each file that the command names.
    pub files: BTreeMap<String, String>,
    pub limits: Limits,
}

impl Setup {
    /// What makes this another setup than `earlier`, in words.
    pub fn change_from(&self, earlier: &Self) -> Option<String> {
        let mut names = self.files.keys().chain(earlier.files.keys());
        let changed_file = names.find(|&name| self.files.get(name) != earlier.files.get(name));
        if self.problem != earlier.problem {
            Some("the problem".to_owned())
        } else if self.limits != earlier.limits {
            Some("the limits".to_owned())
        } else if (&self.command, &self.each) != (&earlier.command, &earlier.each) {
            Some("the command".to_owned())
        } else {
            changed_file.map(|name| format!("the contents of {name}"))
        }
    }
}

/// The first line of a run file, but for its format and version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    #[serde(flatten)]
    pub setup: Setup,
    pub shard: Shard,
    /// How many cases each program was to run in this part.
    pub cases: usize,
    /// The version of Bivalent that began the file.
    pub bivalent: String,
}

/// How large a case is. A trees file has the sides of its largest grid, and the cells of all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
    pub size: u64,
    /// The generator's chance of a pawn, or the share of rocks.
    pub density: f64,
}

/// One program's result on one case: a line of a run file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub case: CaseName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    pub verdict: Verdict,
    pub score: i64,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_memory_mb: Option<f64>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_sha1: Option<String>,
}

impl Judged {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
