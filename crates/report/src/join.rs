//! From the parts in run files to runs: one for each program, its shards put together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use bivalent_files::listed;
use serde::Serialize;

use crate::FiledPart;
use crate::stored::{
    CaseName, Goal, Header, Judged, Part, Setup, Verdict, filled_command, repeat_command,
    withdraw_unscored,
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
    /// What is odd about its parts.
    pub notes: Vec<String>,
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

    /// The solver's command, with its own file or value. It is empty for a source alone.
    pub fn command(&self) -> Vec<String> {
        match (&self.header.setup.command, &self.program) {
            (command, Some(name)) if !command.is_empty() => filled_command(command, name, false),
            (command, _) => command.clone(),
        }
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
    /// Where its first part stands among all.
    position: usize,
    /// When its newest part was made, and where that stands among all.
    newness: (Option<SystemTime>, usize),
    names: Vec<String>,
    shards: BTreeSet<usize>,
    parts: Vec<Part>,
}

impl Group {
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

/// Joins parts. Files that the user named count as oldest first.
pub fn join(parts: Vec<impl Into<FiledPart>>) -> Vec<Run> {
    let parts: Vec<FiledPart> = parts.into_iter().map(Into::into).collect();
    let are_dated = parts.iter().all(|part| part.date.is_some());
    let mut parts = Vec::from_iter(parts.into_iter().enumerate());
    // A shard that was begun anew is joined, and not what it left unfinished.
    parts.sort_by_key(|(_, FiledPart { part, .. })| is_cut_short(part));
    let (mut repeats, mut groups) = (HashMap::new(), HashMap::<_, Group>::new());
    for (position, FiledPart { name, part, date }) in parts {
        let Header { setup, shard, .. } = &part.header;
        let kind = (serde_json::to_string(setup).expect("it is plain data"), shard.count);
        // A shard that comes again begins a repeat of the run.
        let repeat: &mut usize = repeats.entry((kind.clone(), shard.index)).or_default();
        *repeat += 1;
        let group = groups.entry((kind, *repeat)).or_insert(Group { position, ..Group::default() });
        group.newness = group.newness.max((date.filter(|_| are_dated), position));
        group.names.push(name);
        group.shards.insert(shard.index);
        group.parts.push(part);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| Reverse(group.newness));
    let mut groups = Vec::from_iter(groups.into_iter().enumerate());
    groups.sort_by_key(|(_, group)| group.position);
    let (is_alone, mut lacking, mut all) = (groups.len() == 1, HashMap::new(), Vec::new());
    for (age, group) in groups {
        let Header { setup, shard, .. } = &group.parts[0].header;
        let mut notes = Vec::new();
        if group.shards.len() < shard.count {
            let own = (group.names[0].clone(), setup.clone(), group.shards.clone());
            notes.extend(lacking.insert(shard.count, own).and_then(|it| why_apart(it, &group)));
        }
        all.extend(runs(age, group, is_alone, notes));
    }
    all
}

fn is_cut_short(Part { header, results }: &Part) -> bool {
    let is_stopped = header.fail_fast && !results.iter().all(Judged::is_accepted);
    results.len() < header.cases.saturating_mul(header.setup.each.len().max(1)) && !is_stopped
}

/// Why a group is not joined to an earlier one that has the shards which it lacks.
fn why_apart(
    (name, setup, shards): (String, Setup, BTreeSet<usize>),
    group: &Group,
) -> Option<String> {
    let change = group.parts[0].header.setup.change_from(&setup)?;
    let note = format!("{} is not joined to {name}: {change} changed.", group.names[0]);
    shards.is_disjoint(&group.shards).then_some(note)
}

/// The first of a group's runs gets the `notes`, with what else is odd about it.
fn runs(age: usize, mut group: Group, is_alone: bool, mut notes: Vec<String>) -> Vec<Run> {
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
        let notes = std::mem::take(&mut notes);
        Run {
            name,
            header,
            program,
            results,
            missing_shards,
            missing_cases,
            age,
            sources,
            notes,
            code,
        }
    };
    programs.into_iter().map(run).collect()
}
