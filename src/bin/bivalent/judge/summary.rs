//! What the judge prints when a run ends.

use std::path::Path;

use bivalent_judge::judging::Shrunk;
use bivalent_judge::keep;
use bivalent_judge::run::{CaseName, Judged, Scoring, Way, has_passed};
use bivalent_report::{Against, Field, Report, Run, against_earlier, aligned, words};

use super::standing::{Standing, failures, repeat, unjudged};
use crate::console::printable;
use crate::report::records_of;

const FAILURES_SHOWN: usize = 10;

pub fn text(standing: &Standing) -> anyhow::Result<String> {
    let Standing { header, runs, reused, path, earlier, notes, shrunk, .. } = standing;
    let records = records_of(header.setup.problem);
    let report = Report::new(&Vec::from_iter(runs), &records, Against::Best, &[])?;
    let is_many = runs.len() > 1;

    let mut rows = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let mut row = report.row(index, name(run));
        if is_many {
            row.push(words(
                "smallest failure",
                failures(run).first().map(describe).unwrap_or_default(),
            ));
        }
        rows.push(row);
    }
    let mut text =
        String::from_iter(way(&header.setup.scoring).map(|line| printable(&line) + "\n"));
    text += &aligned(&rows);
    if !is_many {
        // A compiler's error is the same for every case.
        let most = if runs[0].did_not_build() { 1 } else { usize::MAX };
        text += &paragraph(first_few(failures(&runs[0]).iter().take(most).map(describe)));
    } else if !header.setup.each_is_value {
        text += &paragraph([pass_rate(runs)]);
    }
    text += &paragraph(first_few(runs.iter().flat_map(unjudged).map(no_verdict)));
    text += &paragraph(runs.iter().flat_map(failures).find_map(failed_grid).unwrap_or_default());
    text.extend(shrunk.iter().map(|shrunk| paragraph(shrunk_input(shrunk))));
    text += &paragraph(first_few(notes.iter().cloned()));
    if let Some(path) = path {
        text += &against_earlier(runs, earlier, &records).unwrap_or_else(|error| {
            paragraph([format!("No comparison with the run before: {error:#}")])
        });
        text += &against_best(standing);
        let all: usize = runs.iter().map(|run| run.results.len()).sum();
        let reused =
            (*reused > 0).then(|| format!("Reused {reused} of {all} results from before."));
        let saved = reused.into_iter().chain([format!("Saved in {}", path.display())]);
        text += &paragraph(report.notes.iter().cloned().chain(saved).chain(outputs(standing)));
    }
    if let Some(line) = runs.iter().find_map(repeat) {
        text += &paragraph(["To reproduce a failure:".to_owned(), format!("  {line}")]);
    }
    Ok(text)
}

/// What the verdicts of a custom problem rest on.
fn way(scoring: &Scoring) -> Option<String> {
    let tools = [("interactor", &scoring.interactor), ("checker", &scoring.checker)];
    let tools =
        tools.iter().filter_map(|(name, it)| Some(format!("the {name}, `{}`", it.as_ref()?)));
    Some(match (scoring.check?, &scoring.reference) {
        (Way::Answers, None) => "Checked against the answer files.".to_owned(),
        (Way::Answers, Some(it)) => {
            format!("Checked against the answers of the reference, `{it}`.")
        }
        (Way::Tool, _) => format!("Checked by {}.", Vec::from_iter(tools).join(" and ")),
        (Way::OwnScore, _) => {
            "Nothing checked the answers: each score is the solver's own word.".to_owned()
        }
    })
}

fn name(run: &Run) -> Field {
    words(if run.program.is_some() { "program" } else { "run" }, &run.name)
}

fn against_best(Standing { runs, relatives, folder, .. }: &Standing) -> String {
    let known = runs.iter().zip(relatives).filter(|(_, relative)| relative.cases > 0);
    let rows = Vec::from_iter(known.map(|(run, relative)| relative.row(name(run))));
    let folder =
        if *folder == Path::new(".") { "this folder".into() } else { folder.to_string_lossy() };
    let title = (!rows.is_empty()).then(|| format!("Against the best of each case in {folder}"));
    paragraph(title) + &aligned(&rows)
}

/// The form of a kept output's path.
fn outputs(Standing { runs, keep: folder, .. }: &Standing) -> Option<String> {
    let program = if runs.len() > 1 { Some("PROGRAM") } else { runs[0].program.as_deref() };
    let path = keep::path(folder.as_ref()?, program, &CaseName::File("CASE".into()), "out");
    Some(format!("Outputs in {}", path.display()))
}

fn pass_rate(runs: &[Run]) -> String {
    let count =
        |passed| runs.iter().filter(|run| has_passed(run.results.values()) == passed).count();
    let (passed, all) = (count(Some(true)), runs.len());
    let open = match count(None) {
        0 => String::new(),
        open => format!(", and {open} undecided"),
    };
    let rate = 100.0 * passed as f64 / all as f64;
    format!("Pass rate: {passed} of {all} programs ({rate:.1}%){open}")
}

fn no_verdict(Judged { program, reason, .. }: &Judged) -> String {
    let whose = program.as_ref().map_or(String::new(), |program| format!(" for {program}"));
    format!("No verdict{whose}: {}", reason.as_deref().unwrap_or_default())
}

fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text: String = lines.into_iter().map(|line| printable(&line) + "\n").collect();
    if text.is_empty() { text } else { format!("\n{text}") }
}

fn first_few(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown = Vec::from_iter(lines.by_ref().take(FAILURES_SHOWN));
    shown.extend(
        Some(lines.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")),
    );
    shown
}

fn case(name: &CaseName) -> String {
    match name {
        CaseName::Seed(seed) => format!("case {seed}"),
        CaseName::File(name) => format!("file {name}"),
    }
}

/// The case, and the program if it is one of many.
fn whose(result: &Judged) -> String {
    result.program.iter().cloned().chain([case(&result.case)]).collect::<Vec<_>>().join(", ")
}

fn describe(result: &&Judged) -> String {
    format!("{}: {}", case(&result.case), verdict(result))
}

fn verdict(Judged { verdict, reason, .. }: &Judged) -> String {
    format!("{verdict}: {}", reason.as_deref().unwrap_or_default())
}

fn failed_grid(result: &Judged) -> Option<Vec<String>> {
    let (height, width) = (result.grid.len(), result.grid.first()?.len());
    let heading = format!("The {height} x {width} grid that failed in {}:", whose(result));
    Some([heading].into_iter().chain(result.grid.iter().map(|row| format!("  {row}"))).collect())
}

fn shrunk_input(Shrunk { result, path, input, cells }: &Shrunk) -> Vec<String> {
    let heading = format!("Shrunk to {cells} cells, in {}: {}", path.display(), verdict(result));
    let lines = input.iter().flat_map(|input| input.lines()).map(|line| format!("  {line}"));
    [heading].into_iter().chain(lines).collect()
}
