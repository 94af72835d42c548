//! `bivalent trees draw`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use bivalent::trees::check;
use bivalent_pictures::trees::draw;
use bivalent_rules::trees::{Answer, Answers, Cases};

use crate::arguments::{input_name, open};
use crate::console;
use crate::drawing::Drawing;

/// Draw one case, and an answer to it, as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent trees draw input.txt output.txt --case 3 -o picture.png
  bivalent trees solve input.txt | bivalent trees draw input.txt - -o picture.svg")]
pub struct Arguments {
    /// The cases, or - for standard input
    input: PathBuf,
    /// The answers, right or wrong, or - for standard input
    output: Option<PathBuf>,
    /// The case to draw, counted from 1
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZeroU64,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(
    Arguments { input, output, case: number, drawing }: Arguments,
) -> anyhow::Result<ExitCode> {
    let out = drawing.file([&input].into_iter().chain(&output))?;
    let is_piped = |path: &Path| path == Path::new("-");
    ensure!(
        !(is_piped(&input) && output.as_deref().is_some_and(is_piped)),
        "only one file can be standard input"
    );
    let mut cases = Cases::new(open(&input)?).with_context(|| input_name(&input))?;
    let mut answers = output.as_deref().map(open).transpose()?.map(Answers::new).zip(output);
    let count = cases.announced();
    ensure!(number.get() <= count, "there is no case {number}: {} has {count}", input_name(&input));

    // An answer does not state its size, so the cases before it must be read too.
    let mut next = || -> anyhow::Result<_> {
        let case =
            cases.next_case().with_context(|| input_name(&input))?.context("no case is left")?;
        let answer = answers.as_mut().map(|(answers, path)| {
            answers.next_answer(case.size()).with_context(|| input_name(path))
        });
        Ok((answer.transpose()?, case))
    };
    (1..number.get()).try_for_each(|_| next().map(drop))?;
    let (answer, case) = next()?;

    let rows = if let Some(Answer::Possible(rows)) = &answer { Some(rows) } else { None };
    out.write(&draw(&case, rows, drawing.style())?)?;
    // A picture cannot show a wrong Impossible, and holds no words.
    if let Some(Err(fault)) = answer.is_some().then(|| check(&case, rows)) {
        console::note(format_args!("The answer is wrong: {fault}"));
    }
    Ok(ExitCode::SUCCESS)
}
