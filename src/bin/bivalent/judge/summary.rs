//! What the judge prints when a run ends.

use std::path::Path;

use bivalent_judge::program::Program;
use bivalent_judge::records::Records;
use bivalent_judge::report::{Against, Report, Run, join};
use bivalent_judge::run::Judged;
use bivalent_judge::run_file::Part;

use super::flags::{Command, STACK_MB};
use crate::console::printable;
use crate::report::tables::{self, aligned, words};
use crate::report::{read_parts, run_name};

const FAILURES_SHOWN: usize = 10;

pub fn text(
    command: &Command,
    programs: &[Program],
    part: Part,
    path: &Path,
    previous: Option<&Path>,
) -> anyhow::Result<String> {
    // That the other shards are missing is no news here.
    let runs = join(vec![(run_name(path), part)], &mut Vec::new());
    let records = Records::built_in();
    let report = Report::new(&Vec::from_iter(&runs), &records, Against::Best, &[])?;
    let is_many = !command.flags().each.is_empty();

    let mut rows = Vec::new();
    for (run, summary) in runs.iter().zip(&report.runs) {
        let name = words(if is_many { "program" } else { "run" }, &run.name);
        let mut row = tables::row(vec![name], &summary.tally, report.problem);
        if is_many {
            row.push(words(
                "smallest failure",
                failures(run).first().map(describe).unwrap_or_default(),
            ));
        }
        rows.push(row);
    }
    let mut text = aligned(&rows);
    if is_many {
        let passed = runs.iter().filter(|run| failures(run).is_empty()).count();
        let (count, rate) = (runs.len(), 100.0 * passed as f64 / runs.len() as f64);
        text += &format!("\nPass rate: {passed} of {count} programs ({rate:.1}%)\n");
    } else {
        let failures = failures(&runs[0]);
        let more = failures.len().saturating_sub(FAILURES_SHOWN);
        let more = (more > 0).then(|| format!("and {more} more"));
        text += &paragraph(failures.iter().take(FAILURES_SHOWN).map(describe).chain(more));
    }
    if let Some(previous) = previous {
        text += &comparison(&runs, previous, &records).unwrap_or_else(|error| {
            paragraph([format!("No comparison with the run before: {error:#}")])
        });
    }
    text +=
        &paragraph(report.notes.iter().cloned().chain([format!("Saved in {}", path.display())]));
    let mut failed = runs.iter().zip(programs);
    if let Some((failure, program)) =
        failed.find_map(|(run, program)| Some((*failures(run).first()?, program)))
    {
        let line = reproduction(command, program, failure)?;
        text += &paragraph(["To reproduce a failure:".to_owned(), format!("  {line}")]);
    }
    Ok(text)
}

fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text: String = lines.into_iter().map(|line| printable(&line) + "\n").collect();
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// Smallest first, as the smallest is the easiest to study.
fn failures(run: &Run) -> Vec<&Judged> {
    let mut failures: Vec<_> =
        run.results.values().filter(|result| !result.is_accepted()).collect();
    failures.sort_by_key(|result| result.shape.size);
    failures
}

fn describe(Judged { case, verdict, reason, .. }: &&Judged) -> String {
    format!("case {case}: {verdict}: {}", reason.as_deref().unwrap_or_default())
}

/// Each program against itself in the run before.
fn comparison(runs: &[Run], previous: &Path, records: &Records) -> anyhow::Result<String> {
    let earlier = join(read_parts(previous)?, &mut Vec::new());
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for run in runs {
        if let Some(before) = earlier.iter().find(|before| before.program == run.program) {
            let report = Report::new(&[before, run], records, Against::Best, &[])?;
            let mut comparison = report.comparisons.into_iter().next().expect("there are two runs");
            rows.push(tables::comparison_row(&comparison));
            if run.program.is_some() {
                comparison.baseline = "the run before";
            }
            notes.extend(tables::left_out(&comparison));
        }
    }
    anyhow::ensure!(!rows.is_empty(), "{} judged other programs", previous.display());
    Ok(paragraph([format!("Against {}", run_name(previous))]) + &aligned(&rows) + &paragraph(notes))
}

/// A shell command that judges one case again, and keeps its files.
fn reproduction(command: &Command, program: &Program, failure: &Judged) -> anyhow::Result<String> {
    let own_name = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
    let mut words = vec![own_name, "judge".to_owned(), command.problem().to_string()];
    let mut flag = |name: &str, value: &dyn ToString| match value.to_string() {
        value if value.starts_with('-') => words.push(format!("{name}={value}")),
        value => words.extend([name.to_owned(), value]),
    };
    match command {
        Command::Knights { .. } => flag("--seeds", &failure.case),
        Command::Trees { cases, .. } => {
            cases.iter().for_each(|path| flag("--cases", &path.display()));
            flag("--only", &failure.case);
        }
    }
    let flags = command.flags();
    if let Some(seconds) = flags.time_limit.and(command.limits().seconds) {
        flag("--time-limit", &seconds);
    }
    if let Some(megabytes) = flags.memory_limit {
        flag("--memory-limit", &megabytes);
    }
    if flags.stack_limit != STACK_MB {
        flag("--stack-limit", &flags.stack_limit);
    }
    flag("--keep", &"failure");
    if !flags.command.is_empty() {
        words.push("--".to_owned());
        words.extend(program.command.iter().cloned());
    }
    Ok(words.iter().map(|word| quoted(word)).collect::<Result<Vec<_>, _>>()?.join(" "))
}

/// A word for the shell. Control characters take the form `$'\n'`, which is safe to show.
fn quoted(word: &str) -> Result<String, shlex::QuoteError> {
    if !word.contains(char::is_control) {
        return shlex::try_quote(word).map(String::from);
    }
    let escape = |byte: u8| match byte {
        b'\\' | b'\'' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    };
    Ok(format!("$'{}'", word.bytes().map(escape).collect::<String>()))
}
