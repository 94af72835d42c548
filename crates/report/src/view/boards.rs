//! A knights run's worst boards, each beside its record.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bivalent_pictures::knights::compare;
use bivalent_pictures::{Format, Style};
use bivalent_rules::knights::{Placement, generate};

use super::html::escaped;
use super::numbers::raw_score;
use super::presentation::Presentation;
use crate::stored::{CaseName, Judged, Records, WORST_BOARDS, share_of_record};

/// The most that a picture should measure, in pixels across and down.
const ROOM: [usize; 2] = [1200, 600];
/// Smaller cells would lose the marks of the differences.
const CELL_PIXELS: std::ops::RangeInclusive<usize> = 6..=24;
const KEY: &str = "The run's placement is on the left, and the record on the right. A knight that only \
                   one side has is framed, and its cell in the other is ringed. A knight that breaks the rule is red.";

/// The title and the content of their section, for the best of the newest full runs.
pub fn worst_boards(presentation: &Presentation) -> Option<(String, String)> {
    let rank = |&index: &usize| presentation.places[index].map(|place| place.rank);
    let index = presentation.newest_full().into_iter().min_by_key(rank)?;
    let records = presentation.report.records;
    let stored = presentation.report.runs[index].run.results.values();
    let stored = stored.filter(|result| !result.placement.is_empty());
    let mut boards =
        Vec::from_iter(stored.filter_map(|it| Some((share_of_record(it, records)?, it))));
    boards.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let figures = boards.iter().filter_map(|(_, result)| figure(result, records));
    let figures: String = figures.take(WORST_BOARDS).collect();
    let title = format!("Worst boards of {}", presentation.called(index));
    (!figures.is_empty())
        .then(|| (title, format!("<p class=note>{KEY}</p>\n<div class=boards>\n{figures}</div>\n")))
}

fn figure(result: &Judged, records: &Records) -> Option<String> {
    let CaseName::Seed(seed) = result.case else { return None };
    let (board, record) = (generate(seed).ok()?.board, records.placement(seed)?);
    let own = Placement::from_rows(&result.placement).ok()?;
    let (columns, rows) = (2 * board.width() + 1, board.height());
    let cell =
        (ROOM[0] / columns).min(ROOM[1] / rows).clamp(*CELL_PIXELS.start(), *CELL_PIXELS.end());
    let style = Style { cell: Some(cell), plain: true, ..Style::default() };
    let png = compare(&board, [&own, &record], style).ok()?.encode(Format::Png).ok()?;

    let fate = match &result.reason {
        Some(reason) => format!("{}: {reason}", result.verdict),
        None => format!("{} knights", raw_score(result.score)),
    };
    let best = raw_score(record.knight_count() as f64);
    let caption = escaped(&format!("Seed {seed}: {fate}; the record has {best}"));
    Some(format!(
        "<figure><figcaption>{caption}</figcaption>\n<img width={} height={} \
         alt=\"The placement beside the record\" src=\"data:image/png;base64,{}\"></figure>\n",
        columns * cell,
        rows * cell,
        STANDARD.encode(png)
    ))
}
