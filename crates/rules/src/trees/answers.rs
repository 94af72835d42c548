//! Reading an output file: for each case `Case #i: Impossible`, or `Case #i: Possible` and the rows.

use std::io::Read;

use super::lines::Lines;
use super::{CaseError, Painting, Size};

/// What an output file says of one case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// The painting with its new trees.
    Possible(Painting),
    /// The claim that no planting gives every tree two friends.
    Impossible,
}

/// The answers of an output file, one at a time.
pub struct Answers<R> {
    lines: Lines<R>,
    begun: u64,
}

impl<R: Read> Answers<R> {
    /// The stream needs no buffer of its own.
    pub fn new(output: R) -> Self {
        Self { lines: Lines::new(output), begun: 0 }
    }

    /// The next answer. The file does not state its `size`: that comes from the case.
    pub fn next_answer(&mut self, size: Size) -> Result<Answer, CaseError> {
        self.begun += 1;
        let case = self.begun;
        self.lines.case = Some(case);
        self.lines.advance()?;
        let heading = String::from_utf8_lossy(self.lines.text());
        let words: Vec<_> = heading.split_ascii_whitespace().collect();
        let label = format!("#{case}:");
        match words[..] {
            ["Case", number, "Impossible"] if number == label => Ok(Answer::Impossible),
            ["Case", number, "Possible"] if number == label => {
                self.lines.painting(size).map(Answer::Possible)
            }
            _ => Err(self.lines.expected(format_args!(
                "\"Case {label} Possible\" or \"Case {label} Impossible\""
            ))),
        }
    }

    /// Makes sure that nothing follows the answers read so far.
    pub fn finish(mut self) -> Result<(), CaseError> {
        self.lines.case = None;
        if self.lines.advance()? {
            let count = self.begun;
            return Err(self.lines.expected(format_args!("nothing more after case {count}")));
        }
        Ok(())
    }
}
