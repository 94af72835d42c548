//! The best known knights scores: tab-separated tables with the columns `seed` and `record`, and
//! optionally `bound`. Bivalent's own table also holds each placement.

mod packing;

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;

use anyhow::{Context, bail, ensure};
use bivalent_rules::knights::{Placement, check, generate};
use csv::{ReaderBuilder, StringRecord};

use self::packing::{from_hexadecimal, pack, unpack};
use crate::process::MEGABYTE;

const BUILT_IN: &str = include_str!("../../records.tsv");
const FORMAT: &str = "# bivalent-records ";
/// Version 1 has each placement in hexadecimal, in a column `placement`.
const VERSIONS: [&str; 2] = ["1", "2"];
const MAX_BYTES: u64 = 256 * MEGABYTE;

/// What is known of one seed.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// The most knights that anyone has placed.
    pub knights: u32,
    /// No placement has more.
    pub bound: Option<u32>,
    packed: Option<String>,
}

/// Records by seed. It displays as Bivalent's own table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Records(BTreeMap<i64, Record>);

impl Records {
    /// Bivalent's own best results.
    pub fn built_in() -> Self {
        let mut records = Self::default();
        records.read(BUILT_IN.as_bytes()).expect("a test reads the built-in table");
        records
    }

    /// The record of a seed.
    pub fn get(&self, seed: i64) -> Option<&Record> {
        self.0.get(&seed)
    }

    /// Adds a table in plain UTF-8. A seed keeps its highest record and its lowest bound.
    pub fn read(&mut self, input: impl Read) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        let length = input.take(MAX_BYTES).read_to_end(&mut bytes)? as u64;
        ensure!(length < MAX_BYTES, "over {MAX_BYTES} bytes, the limit");
        // `csv` counts only lines that end in LF.
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
        let mut table = ReaderBuilder::new();
        table.delimiter(b'\t').has_headers(false).flexible(true);
        let mut columns = None;
        for row in table.from_reader(text.as_bytes()).records() {
            let row = row?;
            self.read_row(&row, &mut columns)
                .with_context(|| format!("line {}", line_of(&row, &text)))?;
        }
        ensure!(columns.is_some(), "it holds no table");
        Ok(())
    }

    fn read_row(
        &mut self,
        row: &StringRecord,
        columns: &mut Option<Vec<String>>,
    ) -> anyhow::Result<()> {
        // It would take the rows below into its cell.
        ensure!(!row.as_slice().contains('\n'), "a quote is left open");
        // Quotes that follow a space are still there.
        let fields = Vec::from_iter(row.iter().map(|field| field.trim().trim_matches('"').trim()));
        if let Some(version) = fields[0].strip_prefix(FORMAT).map(str::trim) {
            ensure!(
                VERSIONS.contains(&version),
                "format version {version}, but this Bivalent reads 1 and 2"
            );
        }
        let is_comment = fields[0].starts_with('#') && !(columns.is_some() && is_row(&fields));
        if is_comment || fields.iter().all(|field| field.is_empty()) {
            return Ok(());
        }
        let Some(columns) = columns else {
            let names: Vec<_> = fields.iter().map(|name| name.to_lowercase()).collect();
            let once = |wanted| names.iter().filter(|&name| name == wanted).count() == 1;
            ensure!(
                once("seed") && once("record"),
                "expected column names between tabs, with one `seed` and one `record`"
            );
            *columns = Some(names);
            return Ok(());
        };
        let field = |wanted: &str| {
            let column = columns.iter().position(|name| name == wanted)?;
            fields.get(column).copied().filter(|field| !field.is_empty())
        };
        let seed = number(field("seed"), "seed")?;
        let knights = number(field("record"), "record")?;
        let bound = field("bound").map(|bound| number(Some(bound), "bound")).transpose()?;
        let repacked = || {
            let (digits, board) = (field("placement")?, generate(seed).ok()?.board);
            Some(pack(&board, &from_hexadecimal(&board, digits)?))
        };
        let packed = field("packed").map(str::to_owned).or_else(repacked);
        self.merge(seed, Record { knights, bound, packed })
    }

    fn merge(&mut self, seed: i64, new: Record) -> anyhow::Result<()> {
        let old = self.0.get(&seed).unwrap_or(&new);
        let bound = old.bound.into_iter().chain(new.bound).min();
        let best = if new.knights > old.knights { &new } else { old };
        if let Some(bound) = bound.filter(|&bound| bound < best.knights) {
            bail!("seed {seed} has a record of {} but a bound of {bound}", best.knights);
        }
        let merged = Record { bound, ..best.clone() };
        self.0.insert(seed, merged);
        Ok(())
    }

    /// Checks a placement, and keeps it and the bound where they are better.
    pub fn offer(
        &mut self,
        seed: i64,
        placement: &Placement,
        bound: Option<u32>,
    ) -> anyhow::Result<()> {
        let board = generate(seed)?.board;
        let knights = check(&board, placement)? as u32;
        self.merge(seed, Record { knights, bound, packed: Some(pack(&board, placement)) })
    }

    /// The stored placement of a seed, unchecked.
    pub fn placement(&self, seed: i64) -> Option<Placement> {
        unpack(&generate(seed).ok()?.board, self.get(seed)?.packed.as_ref()?)
    }
}

/// The line that a row begins on. Its position is that of the blank lines before it.
fn line_of(row: &StringRecord, text: &str) -> u64 {
    let position = row.position().expect("a reader gives it");
    let rest = &text.as_bytes()[position.byte() as usize..];
    position.line() + rest.iter().take_while(|&&byte| byte == b'\n').count() as u64
}

/// Whether a line that begins with `#` is a row, with a spreadsheet's error in its first cell.
fn is_row(fields: &[&str]) -> bool {
    let is_value = |field: &&str| field.parse::<f64>().is_ok() || is_spreadsheet_error(field);
    is_spreadsheet_error(fields[0]) && fields[1..].iter().any(is_value)
}

/// Such as `#DIV/0!`, `#NAME?`, `#N/A` and their translations, or the `####` of a narrow column.
fn is_spreadsheet_error(field: &str) -> bool {
    let Some(name) = field.strip_prefix('#') else { return false };
    let is_shouted = name.contains(char::is_uppercase)
        && !name.contains(|letter: char| letter.is_lowercase() || letter.is_whitespace());
    is_shouted && (name.ends_with(['!', '?']) || name.contains('/') || name == "NV")
        || name.len() >= 2 && name.bytes().all(|byte| byte == b'#')
}

fn number<T: std::str::FromStr>(field: Option<&str>, column: &str) -> anyhow::Result<T> {
    let field = field.with_context(|| format!("the {column} is missing"))?;
    // Tools that hold scores as floats write 15.0. But 1.000 may be a thousand.
    let number = field.strip_suffix(".0").unwrap_or(field).parse().ok();
    number.with_context(|| format!("the {column} is {field:?}, not a whole number"))
}

impl fmt::Display for Records {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{FORMAT}2\nseed\trecord\tbound\tpacked")?;
        self.0.iter().try_for_each(|(seed, Record { knights, bound, packed })| {
            let bound = bound.map(|bound| bound.to_string()).unwrap_or_default();
            writeln!(out, "{seed}\t{knights}\t{bound}\t{}", packed.as_deref().unwrap_or(""))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> anyhow::Result<Records> {
        let mut records = Records::default();
        records.read(bivalent_files::decode(text.as_bytes())).map(|()| records)
    }

    #[test]
    fn every_built_in_record_passes_the_checker() {
        let records = Records::built_in();
        for seed in 1..=2000 {
            let Record { knights, bound, .. } = records.get(seed).unwrap();
            assert!(bound.is_some(), "seed {seed}");
            let placement = records.placement(seed).unwrap();
            assert_eq!(check(&generate(seed).unwrap().board, &placement), Ok(*knights as usize));
        }
    }

    #[test]
    fn a_table_of_each_version_is_read_and_the_last_is_written() {
        const SAMPLE: &str =
            "# bivalent-records 2\nseed\trecord\tbound\tpacked\n1\t15\t15\tVTrBiKA\n";
        const FIRST: &str =
            "# bivalent-records 1\nseed\trecord\tbound\tplacement\n1\t15\t15\t5518ac03080a0\n";
        let stored = read(FIRST).unwrap();
        assert_eq!(stored, read(SAMPLE).unwrap());
        let mut records = Records::default();
        let empty = Placement::from_rows(&[".........."; 5]).unwrap();
        records.offer(1, &empty, Some(15)).unwrap();
        records.offer(1, &stored.placement(1).unwrap(), Some(20)).unwrap();
        records.offer(1, &empty, None).unwrap();
        assert_eq!(records.to_string(), SAMPLE);
        assert!(
            records.offer(1, &Placement::from_rows(&["KKKKKKKKKK"; 5]).unwrap(), None).is_err()
        );
        assert!(records.offer(1, &empty, Some(14)).is_err());
    }

    #[test]
    fn a_table_may_be_saved_as_people_save_it() {
        let saved =
            "\u{feff}# notes\r\n\r\nRecord \tp\t\"SEED\"\tbound\r\n7.0\t.1\t4\r\t\t\r\n 6\t\t4\t9";
        assert_eq!(read(saved).unwrap(), read("seed\trecord\tbound\n4\t7\t9\n").unwrap());
    }

    #[test]
    fn a_quoted_cell_may_hold_a_tab() {
        let noted = read("note\tseed\trecord\n\"run\t3\"\t4\t7\n").unwrap();
        assert_eq!(noted, read("seed\trecord\n4\t7\n").unwrap());
    }

    #[test]
    fn a_spreadsheets_error_is_no_comment() {
        for value in ["#DIV/0!", "#N/A", "#NAME?", "#VALUE!", "#NV", "#ЗНАЧ!", "#####"] {
            for (columns, first) in [("record\tseed", "record"), ("seed\trecord", "seed")] {
                for second in ["4", value] {
                    let error = read(&format!("{columns}\n{value}\t{second}\n")).unwrap_err();
                    let column = if second == value { "seed" } else { first };
                    let cause = format!("line 2: the {column} is {value:?}, not a whole number");
                    assert_eq!(format!("{error:#}"), cause);
                }
            }
            let ignored = read(&format!("ratio\tseed\trecord\n{value}\t4\t7\n")).unwrap();
            assert_eq!(ignored.get(4).unwrap().knights, 7);
        }
        for comment in ["#5\t4", "# N/A\t4", "#TODO!", "#TODO\t4", "####", "###\tpart", "#\t4"] {
            assert_eq!(read(&format!("record\tseed\n{comment}\n")).unwrap(), Records::default());
        }
    }

    #[test]
    fn a_bad_table_is_refused_with_its_line() {
        for (text, message) in [
            ("", "it holds no table"),
            ("seed,record\n", "line 1: expected column names"),
            ("seed\trecord\n1\t1.000\n", "line 2: the record is \"1.000\""),
            ("seed\trecord\n1\n", "line 2: the record is missing"),
            ("\r\nseed\trecord\r\r\n\n1\n", "line 5: the record is missing"),
            ("seed\trecord\n1\t5\t\"note\n2\t6\n", "line 2: a quote is left open"),
            ("seed\trecord\tbound\n1\t5\t4\n", "line 2: seed 1 has a record of 5"),
            ("# bivalent-records 3\n", "line 1: format version 3"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }
}
