//! From the parts in run files to runs: one for each program, its shards put together.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use bivalent_files::listed;
use serde::Serialize;

use crate::FiledPart;
use crate::stored::{
    CaseName, Goal, Header, Judged, Part, Verdict, repeat_command, withdraw_unscored,
};

/// One program's results.
pub struct Run {
    pub name: String,
    /// That of its first part.
    pub header: Arc<Header>,
    /// Its file, if it is one of many.
    pub program: Option<String>,
    pub results: BTreeMap<CaseName, Judged>,
    pub missing_shards: Vec<usize>,
    /// How many cases it was to run and never came to, those of missing shards among them.
    pub missing_cases: usize,
    /// How many run files of the report are newer than its own.
    pub age: usize,
    pub sources: Vec<KeptSource>,
    /// The folder of their copies, from the current folder.
    code: Option<String>,
}

/// A file of a run's code.
#[derive(PartialEq, Serialize)]
pub struct KeptSource {
    pub name: String,
    /// The path of its copy from the current folder, unless it is not there.
    pub copy: Option<String>,
}

impl Run {
    /// What two runs must share to be compared.
    pub fn goal(&self) -> Goal {
        Goal::of(&self.header)
    }

    /// The shell command that judges a result's case again, with this run's code.
    pub fn repeat(&self, executable: &str, result: &Judged) -> String {
        repeat_command(executable, &self.header, result, self.code.as_deref())
    }

    /// Whether it lacks cases for another cause than its own failure.
    pub fn is_unfinished(&self) -> bool {
        self.missing_cases > 0 && !self.was_stopped()
    }

    pub fn planned_cases(&self) -> usize {
        self.results.len().saturating_add(self.missing_cases)
    }

    /// The names and values of a sweep's point, which `--each` gave as `T=1 C=2` or `T=1,C=2`.
    pub fn parameters(&self) -> Vec<(&str, &str)> {
        let point = self.program.as_deref().filter(|_| self.header.setup.each_is_value);
        let words = point.unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty());
        let pairs = words.map(|word| word.split_once('=').filter(|(name, _)| !name.is_empty()));
        pairs.collect::<Option<_>>().unwrap_or_default()
    }

    pub fn did_not_build(&self) -> bool {
        self.results.values().any(|result| result.verdict == Verdict::CompileError)
    }

    /// Whether the judge left its other cases out on purpose, since it had failed.
    pub fn was_stopped(&self) -> bool {
        self.results.values().any(|result| match result.verdict {
            Verdict::Accepted => false,
            Verdict::CompileError => true,
            _ => self.header.fail_fast,
        })
    }
}

#[derive(Default)]
struct Group {
    /// When its newest part was made, and where that stands among all.
    newness: (Option<SystemTime>, usize),
    names: Vec<String>,
    shards: BTreeSet<usize>,
    parts: Vec<Part>,
}

impl Group {
    /// A shard that comes again begins a repeat of the run.
    fn takes(&self, Part { header, .. }: &Part) -> bool {
        let first = &self.parts[0].header;
        first.shard.count == header.shard.count
            && !self.shards.contains(&header.shard.index)
            && first.setup == header.setup
    }

    /// What the names of the parts' files begin with: `v2` for `v2-1` to `v2-12`.
    fn name(&self) -> String {
        let first = self.names[0].as_str();
        if self.names.iter().all(|name| name == first) {
            return first.to_owned();
        }
        let mut prefix = first;
        while !self.names.iter().all(|name| name.starts_with(prefix)) {
            prefix = &prefix[..prefix.char_indices().last().map_or(0, |(at, _)| at)];
        }
        let is_digit = |letter: char| letter.is_ascii_digit();
        // Digits that go on in some name are the start of a shard's number.
        if self.names.iter().any(|name| name[prefix.len()..].starts_with(is_digit)) {
            prefix = prefix.trim_end_matches(is_digit);
        }
        let stem = prefix.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        if stem.is_empty() { first } else { stem }.to_owned()
    }
}

/// Joins parts. What is odd about them is added to `notes`. Files that the user named count as
/// oldest first.
pub fn join(parts: Vec<impl Into<FiledPart>>, notes: &mut Vec<String>) -> Vec<Run> {
    let parts: Vec<FiledPart> = parts.into_iter().map(Into::into).collect();
    let are_dated = parts.iter().all(|part| part.date.is_some());
    let mut groups: Vec<Group> = Vec::new();
    for (position, FiledPart { name, part, date }) in parts.into_iter().enumerate() {
        let at = groups.iter().position(|group| group.takes(&part)).unwrap_or_else(|| {
            groups.push(Group::default());
            groups.len() - 1
        });
        groups[at].newness = groups[at].newness.max((date.filter(|_| are_dated), position));
        groups[at].names.push(name);
        groups[at].shards.insert(part.header.shard.index);
        groups[at].parts.push(part);
    }
    for (index, group) in groups.iter().enumerate() {
        notes.extend(groups[..index].iter().find_map(|earlier| why_apart(earlier, group)));
    }
    let is_alone = groups.len() == 1;
    let newnesses = BTreeSet::from_iter(groups.iter().map(|group| group.newness));
    let ages: HashMap<_, _> = newnesses.into_iter().rev().zip(0..).collect();
    groups
        .into_iter()
        .flat_map(|group| runs(ages[&group.newness], group, is_alone, notes))
        .collect()
}

/// Why two groups that look like parts of one run are not.
fn why_apart(earlier: &Group, group: &Group) -> Option<String> {
    let (a, b) = (&earlier.parts[0].header, &group.parts[0].header);
    let looks_alike = a.shard.count == b.shard.count && earlier.shards.is_disjoint(&group.shards);
    if !looks_alike {
        return None;
    }
    let change = b.setup.change_from(&a.setup)?;
    Some(format!("{} is not joined to {}: {change} changed.", group.names[0], earlier.names[0]))
}

fn runs(age: usize, mut group: Group, is_alone: bool, notes: &mut Vec<String>) -> Vec<Run> {
    let (name, first) = (group.name(), Arc::new(group.parts[0].header.clone()));
    let count = first.shard.count;
    let missing_shards: Vec<_> =
        (1..=count).filter(|index| !group.shards.contains(index)).collect();
    if !missing_shards.is_empty() {
        let shards = listed(missing_shards.iter().map(|index| format!("{index}/{count}")));
        notes.push(format!("{name} is missing shards: {shards}."));
    }
    // An older file has only its own share, from which another differs by at most one.
    let shares = || group.parts.iter().map(|part| part.header.cases);
    let guessed = missing_shards.iter().filter_map(|_| shares().min());
    let planned = first.all_cases.unwrap_or(shares().chain(guessed).fold(0, usize::saturating_add));
    withdraw_unscored(group.parts.iter_mut().flat_map(|part| &mut part.results));
    let mut by_program: HashMap<_, Vec<_>> = HashMap::new();
    for result in group.parts.into_iter().flat_map(|part| part.results) {
        by_program.entry(result.program.clone()).or_default().push(result);
    }
    let mut repeated = BTreeSet::new();
    for results in by_program.values() {
        let mut seen = HashSet::new();
        repeated.extend(results.iter().map(|it| &it.case).filter(|&case| !seen.insert(case)));
    }
    if !repeated.is_empty() {
        notes.push(format!("{name} has cases twice, and the last counts: {}.", listed(repeated)));
    }

    let beside = |copy: &String| Path::new(&group.names[0]).with_file_name(copy);
    let mut sources: HashMap<_, Vec<_>> = HashMap::new();
    for source in &first.provenance.sources {
        let copy = beside(&source.copy);
        let copy = copy.is_file().then(|| copy.display().to_string());
        let kept = KeptSource { name: source.name.clone(), copy };
        sources.entry(source.program.clone()).or_default().push(kept);
    }

    let mut programs: Vec<_> = first.setup.each.iter().cloned().map(Some).collect();
    if programs.is_empty() {
        programs.push(None);
    }
    let run = |program: Option<String>| {
        // A map that is built at once has full nodes, and takes half the memory.
        let results = by_program.remove(&program).unwrap_or_default().into_iter();
        let results: BTreeMap<_, _> = results.map(|result| (result.case.clone(), result)).collect();
        let name = match &program {
            None => name.clone(),
            Some(program) if is_alone => program.clone(),
            Some(program) => format!("{name}: {program}"),
        };
        let (missing_shards, missing_cases) =
            (missing_shards.clone(), planned.saturating_sub(results.len()));
        let (header, sources) = (first.clone(), sources.remove(&program).unwrap_or_default());
        let code = first.provenance.code.get(program.as_deref().unwrap_or_default());
        let code = code.map(|folder| beside(folder).display().to_string());
        Run { name, header, program, results, missing_shards, missing_cases, age, sources, code }
    };
    programs.into_iter().map(run).collect()
}
