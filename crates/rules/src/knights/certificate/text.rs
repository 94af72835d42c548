//! A certificate's file. The reader checks its form alone, and keeps less than twice what it has read.

use std::collections::TryReserveError;
use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::str::{FromStr, SplitAsciiWhitespace};

use super::store::Store;
use super::{Certificate, Choice, MAGIC, MAX_BYTES, MAX_CELLS, MAX_LINE_BYTES, Message, Share};
use crate::error::{NOT_UTF8, bare_return};
use crate::mark::unmarked;
use crate::{FormatError, ReadError};

/// Version 1 has no branches.
const VERSION: u32 = 2;
/// The word that begins a branch.
const BRANCH: &str = "case";

impl fmt::Display for Certificate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { height, width, unit, store, bound } = self;
        writeln!(out, "{MAGIC} {VERSION}\nboard {height} {width}\nunit {unit}")?;
        for component in store.components() {
            writeln!(out, "component {}", component.bound)?;
            for cluster in component.clusters() {
                write!(out, "cluster")?;
                cluster
                    .iter()
                    .try_for_each(|share| write!(out, " {}:{}", share.cell, share.worth))?;
                writeln!(out)?;
            }
            component
                .common_messages()
                .try_for_each(|at| write_message(component.message(at), out))?;
            for (choices, mut messages) in component.branches() {
                write!(out, "{BRANCH}")?;
                choices
                    .iter()
                    .try_for_each(|&(cell, on)| write!(out, " {cell}:{}", u8::from(on)))?;
                writeln!(out)?;
                messages.try_for_each(|at| write_message(component.message(at), out))?;
            }
        }
        writeln!(out, "bound {bound}")
    }
}

fn write_message(message: Message, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Message { from, to, cells, amounts } = message;
    write!(out, "message {from} {to}")?;
    cells.iter().try_for_each(|cell| write!(out, " {cell}"))?;
    amounts.iter().try_for_each(|(state, amount)| write!(out, " {state}:{amount}"))?;
    writeln!(out)
}

impl Certificate {
    /// Reads a certificate's text, and the input to its end.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let mut parser = Parser::new();
        let (mut input, mut line) = (BufReader::new(input), Vec::new());
        while input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
            parser.push_line(&line)?;
            line.clear();
        }
        Ok(parser.finish()?)
    }
}

impl FromStr for Certificate {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let mut parser = Parser::new();
        text.split_inclusive('\n').try_for_each(|line| parser.push_line(line.as_bytes()))?;
        parser.finish()
    }
}

struct Parser {
    certificate: Certificate,
    version: u32,
    line: usize,
    /// Space that is longer than a line may be comes in several parts.
    has_line_ended: bool,
    bytes: usize,
    /// The words that may begin the next line.
    expected: &'static [&'static str],
}

impl Parser {
    fn new() -> Self {
        let certificate =
            Certificate { height: 0, width: 0, unit: 1, store: Store::default(), bound: 0 };
        Self {
            certificate,
            version: VERSION,
            line: 0,
            has_line_ended: true,
            bytes: 0,
            expected: &[MAGIC],
        }
    }

    fn push_line(&mut self, line: &[u8]) -> Result<(), FormatError> {
        self.line += usize::from(self.has_line_ended);
        (self.has_line_ended, self.bytes) = (line.ends_with(b"\n"), self.bytes + line.len());
        self.parse(line).map_err(|cause| FormatError::new(self.line, cause))
    }

    fn finish(mut self) -> Result<Certificate, FormatError> {
        let cause = match self.expected {
            [] => {
                self.certificate.store.close();
                return Ok(self.certificate);
            }
            [MAGIC] => "the certificate is empty",
            _ => "the certificate is cut short: its last line must be `bound`",
        };
        Err(FormatError::new(self.line.max(1), cause))
    }

    fn parse(&mut self, line: &[u8]) -> Result<(), String> {
        const IN_BRANCH: &[&str] = &["message", BRANCH, "component", "bound"];
        let in_component: &[&str] = match self.version {
            1 => &["cluster", "message", "component", "bound"],
            _ => &["cluster", "message", BRANCH, "component", "bound"],
        };
        if self.bytes > MAX_BYTES {
            return Err(format!("more than {MAX_BYTES} bytes, the limit"));
        }
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        if let Some(flaw) = bare_return(line) {
            return Err(flaw.into());
        }
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("more than {MAX_LINE_BYTES} bytes, the limit for a line"));
        }
        let line = str::from_utf8(line).map_err(|_| NOT_UTF8)?;
        let words = &mut unmarked(line).split_ascii_whitespace();
        let Some(first) = words.next() else { return Ok(()) };
        let Some(&keyword) = self.expected.iter().find(|word| word.eq_ignore_ascii_case(first))
        else {
            return Err(match self.expected {
                [] => "nothing may follow the line `bound`".into(),
                words => format!("expected `{}`, not {}", words.join("` or `"), quoted(first)),
            });
        };
        let Certificate { height, width, unit, store, bound } = &mut self.certificate;
        let no_room = |_: TryReserveError| "there is not enough memory for so large a certificate";
        self.expected = match keyword {
            MAGIC => {
                self.version = next(words)?;
                if !(1..=VERSION).contains(&self.version) {
                    return Err(format!("version {}, but only 1 and 2 are known", self.version));
                }
                &["board"]
            }
            "board" => {
                (*height, *width) = (next(words)?, next(words)?);
                &["unit"]
            }
            "unit" => {
                *unit = Some(next(words)?).filter(|&unit| unit > 0).ok_or("a unit is above 0")?;
                &["component", "bound"]
            }
            "cluster" => {
                store.add_cluster(&cluster(words)?).map(|()| in_component).map_err(no_room)?
            }
            "message" => {
                store.add_message(&message(words)?).map(|()| self.expected).map_err(no_room)?
            }
            BRANCH => store.add_branch(&choices(words)?).map(|()| IN_BRANCH).map_err(no_room)?,
            "component" => {
                store.add_component(next(words)?).map(|()| &["cluster"]).map_err(no_room)?
            }
            _ => {
                *bound = next(words)?;
                &[]
            }
        };
        words.next().map_or(Ok(()), |word| Err(format!("{} is one word too many", quoted(word))))
    }
}

fn cluster(words: &mut SplitAsciiWhitespace<'_>) -> Result<Vec<Share>, String> {
    let shares = words.map(|word| pair(word).map(|(cell, worth)| Share { cell, worth }));
    let shares: Vec<Share> = shares.take(MAX_CELLS + 1).collect::<Result<_, _>>()?;
    check_cells(&Vec::from_iter(shares.iter().map(|share| share.cell)))?;
    Ok(shares)
}

fn choices(words: &mut SplitAsciiWhitespace<'_>) -> Result<Vec<Choice>, String> {
    let choices = words.map(|word| match pair(word)? {
        (cell, knights @ (0 | 1)) => Ok((cell, knights == 1)),
        _ => Err(format!("a choice is 0 or 1, not {}", quoted(word))),
    });
    let choices: Vec<_> = choices.take(MAX_CELLS + 1).collect::<Result<_, String>>()?;
    check_cells(&Vec::from_iter(choices.iter().map(|choice| choice.0)))?;
    Ok(choices)
}

fn message(words: &mut SplitAsciiWhitespace<'_>) -> Result<Message, String> {
    let (from, to) = (next(words)?, next(words)?);
    let (mut cells, mut amounts) = (Vec::new(), Vec::<(u64, i32)>::new());
    for word in words {
        if amounts.is_empty() && !word.contains(':') && cells.len() <= MAX_CELLS {
            cells.push(number(word)?);
        } else {
            amounts.push(pair(word)?);
        }
    }
    check_cells(&cells)?;
    if !amounts.is_sorted_by(|earlier, later| earlier.0 < later.0) {
        return Err("the states of a message must rise".into());
    }
    if amounts.last().is_some_and(|&(state, _)| u128::from(state) >> cells.len() != 0) {
        return Err("a state has more bits than the message has cells".into());
    }
    Ok(Message { from, to, cells, amounts })
}

fn check_cells(cells: &[u32]) -> Result<(), String> {
    if !(1..=MAX_CELLS).contains(&cells.len()) {
        return Err(format!("expected from 1 to {MAX_CELLS} cells"));
    }
    match (0..cells.len()).find(|&at| cells[..at].contains(&cells[at])) {
        Some(at) => Err(format!("cell {} is listed twice", cells[at])),
        None => Ok(()),
    }
}

fn next<T: FromStr>(words: &mut SplitAsciiWhitespace<'_>) -> Result<T, String> {
    number(words.next().ok_or("a number is missing")?)
}

fn pair<T: FromStr>(word: &str) -> Result<(T, i32), String> {
    let expected = || format!("expected two numbers with a colon between, not {}", quoted(word));
    let (first, second) = word.split_once(':').ok_or_else(expected)?;
    Ok((number(first)?, number(second)?))
}

fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("{} is not a whole number within range", quoted(word)))
}

fn quoted(word: &str) -> String {
    format!("{:?}", String::from_iter(word.chars().take(30)))
}
