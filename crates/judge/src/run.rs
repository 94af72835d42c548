//! What a run consists of. The fields are those of the run file, which `docs/runs.md` describes.

#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::provenance::Provenance;

/// The most parts that a run may be split into.
const MAX_SHARDS: usize = 100_000;
/// What a run file calls our own executable, whose path differs from machine to machine.
pub(crate) const OWN_NAME: &str = "bivalent";
/// The stack of each process, unless the user gives another.
pub const STACK_MB: u64 = 1024;
/// The time for a problem's own programs, such as its checker, unless the user gives another.
pub const TOOL_SECONDS: f64 = 30.0;

/// A problem's name. All else about it is in its [descriptor](Problem::descriptor).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Knights,
    Trees,
    /// Any other, given by its generator or files and its checker.
    Custom,
}

/// What a solver may use. `None` is no limit, or for the stack the system's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock time, from before the process starts.
    pub seconds: Option<f64>,
    /// User and system time over all its processes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu_seconds: Option<f64>,
    /// Resident memory over all its processes.
    pub memory_mb: Option<u64>,
    /// The stack of each process.
    pub stack_mb: Option<u64>,
}

/// Which scores are better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Maximize,
    Minimize,
}

/// The one source of a custom problem's verdicts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// The output alone, against an answer file or the reference's answer.
    Answers,
    /// What the checker or the interactor says.
    Tool,
    /// The solver's word.
    OwnScore,
}

/// How a checker or an interactor gives its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Exit,
    Testlib,
    Kattis,
    Score,
}

/// How a Python source is started.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Solve,
    Script,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    BadFormat,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    /// The judge could not tell. No line of a run file has it, so resuming tries the case again.
    #[default]
    NoVerdict,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A seed, or the name of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CaseName {
    Seed(i64),
    File(String),
}

impl Default for CaseName {
    fn default() -> Self {
        Self::File(String::new())
    }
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
    /// Empty where each source's language gives its command.
    pub command: Vec<String>,
    /// The sources, or the files or values that take the place of `{}` in the command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub each: Vec<String>,
    /// `each` holds the values of a parameter, and not files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub each_is_value: bool,
    /// The SHA-1 of each file that a command names, and of the code that those include.
    pub files: BTreeMap<String, String>,
    /// Those of the files that the checker or the interactor includes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_includes: Vec<String>,
    pub limits: Limits,
    #[serde(flatten)]
    pub scoring: Scoring,
    #[serde(flatten)]
    pub launch: Launch,
}

/// What defines a problem, beside its name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scoring {
    /// None for a problem that is built in.
    #[serde(skip_serializing_if = "is_default")]
    pub check: Option<Way>,
    /// The form of the answer files' paths.
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub protocol: Option<Dialect>,
    #[serde(skip_serializing_if = "is_default")]
    pub generator: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub checker: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub interactor: Option<String>,
    /// The command that prints the right answer to an input.
    #[serde(skip_serializing_if = "is_default")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub score_pattern: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerance: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Direction,
    /// A score of 0 is a valid minimum, and not a tool's sign of an invalid answer.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_zero: bool,
    /// Tree friends without rocks, on sides of up to 100.
    #[serde(skip_serializing_if = "is_default")]
    pub b1: bool,
}

/// How solvers are built and started, beside their command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The user's command that runs once before the cases.
    #[serde(skip_serializing_if = "is_default")]
    pub prepare: Option<String>,
    /// The user's command to build a source, by its suffix.
    #[serde(skip_serializing_if = "is_default")]
    pub build: BTreeMap<String, String>,
    /// The user's command to run what was built, by the source's suffix.
    #[serde(skip_serializing_if = "is_default")]
    pub run: BTreeMap<String, String>,
    /// The names under which a solver finds its input.
    #[serde(skip_serializing_if = "is_default")]
    pub input_files: Vec<String>,
    /// The names under which it may leave its answer.
    #[serde(skip_serializing_if = "is_default")]
    pub output_files: Vec<String>,
    /// Builds and solvers run in a sandbox.
    #[serde(skip_serializing_if = "is_default")]
    pub isolate: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub show_answers: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<Entry>,
}

impl Setup {
    /// What makes this another setup than `earlier`, in words.
    pub fn change_from(&self, earlier: &Self) -> Option<String> {
        let mut names = self.files.keys().chain(earlier.files.keys());
        let changed_file = names.find(|&name| self.files.get(name) != earlier.files.get(name));
        let isolation = |setup: &Self| (setup.launch.isolate, setup.launch.show_answers);
        if (self.problem, &self.scoring) != (earlier.problem, &earlier.scoring) {
            Some("the problem".to_owned())
        } else if self.limits != earlier.limits {
            Some("the limits".to_owned())
        } else if isolation(self) != isolation(earlier) {
            Some("the isolation".to_owned())
        } else if (&self.command, &self.each, &self.launch)
            != (&earlier.command, &earlier.each, &earlier.launch)
        {
            Some("the command".to_owned())
        } else {
            changed_file.map(|name| match earlier.files.contains_key(name) {
                true => format!("the contents of {name}"),
                false => {
                    format!("the contents of {name}, of which the run has no record, may have")
                }
            })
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
    /// How many in all parts together, where there are several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_cases: Option<usize>,
    /// The version of Bivalent that began the file.
    pub bivalent: String,
    /// The files and folders that the cases came from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub case_paths: Vec<String>,
    /// `--only` picked its cases from more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picked: bool,
    /// A program that failed started no more cases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fail_fast: bool,
    /// The time for each tool, if the user gave one. It decides no verdict, so it is no part of
    /// the setup, and a run may be resumed with more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_seconds: Option<f64>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// How large a case is. A trees file has the sides of its largest grid, and the cells of all.
/// An input of a custom problem has only a size, in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
    pub size: u64,
    /// The generator's chance of a pawn, or the share of pawns or rocks in a file.
    pub density: f64,
}

/// The value of a line `[DATA] name = value`.
#[derive(Debug, Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    /// Always finite.
    Number(#[serde(serialize_with = "whole_if_possible")] f64),
    Text(String),
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

/// One program's result on one case: a line of a run file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub case: CaseName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub program: Option<String>,
    pub verdict: Verdict,
    /// At least 0 if the case was accepted, and without meaning if not.
    #[serde(serialize_with = "whole_if_possible")]
    pub score: f64,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_memory_mb: Option<f64>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_sha1: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub answer_sha1: Option<String>,
    /// Whether a tool gave the score, where it has spoken of one or accepted without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scored: Option<bool>,
    /// What versions 1 to 3 of the run file noted of an accepted case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remark: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: BTreeMap<String, Datum>,
    /// The rows of the trees grid that was answered wrongly, if it is small.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grid: Vec<String>,
    /// The rows of a knights answer, if it was among the furthest from their records.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placement: Vec<String>,
}

impl Judged {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn has_verdict(&self) -> bool {
        self.verdict != Verdict::NoVerdict
    }

    /// What no two results of a run share.
    pub(crate) fn key(&self) -> (Option<String>, CaseName) {
        (self.program.clone(), self.case.clone())
    }

    pub(crate) fn withdraw(&mut self, reason: String) {
        (self.verdict, self.reason, self.scored) = (Verdict::NoVerdict, Some(reason), None);
    }
}

/// Where a tool has scored any case of a run, takes the verdict from those that it left without.
pub fn withdraw_unscored<'a>(results: impl Iterator<Item = &'a mut Judged>) {
    let told = results.filter(|result| result.scored.is_some());
    let (scored, unscored): (Vec<_>, Vec<_>) = told.partition(|it| it.scored == Some(true));
    for result in unscored.into_iter().filter(|_| !scored.is_empty()) {
        let (case, other) = (&result.case, &scored[0].case);
        result.withdraw(format!("the tool gave no score on case {case}, but one on case {other}"));
    }
}

/// Whether a program with these results has passed. That is open while a case has no verdict,
/// unless another has failed.
pub fn has_passed<'a>(results: impl Iterator<Item = &'a Judged>) -> Option<bool> {
    match results.filter(|result| !result.is_accepted()).map(Judged::has_verdict).max() {
        None => Some(true),
        Some(has_failed) => has_failed.then_some(false),
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes 15 and not 15.0, for readers that take a count for an integer.
pub fn whole_if_possible<S: Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    if is_whole { out.serialize_i64(*number as i64) } else { out.serialize_f64(*number) }
}
