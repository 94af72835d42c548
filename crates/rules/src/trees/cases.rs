//! Reading an input file: a line with T, then for each case a line `R C` and R rows.

use std::io::Read;

use super::lines::Lines;
use super::{CaseError, MAX_SIDE, Painting, Size};

/// The cases of an input file, one at a time.
pub struct Cases<R> {
    lines: Lines<R>,
    count: u64,
    begun: u64,
}

impl<R: Read> Cases<R> {
    /// Reads the first line. The stream needs no buffer of its own.
    pub fn new(input: R) -> Result<Self, CaseError> {
        let mut lines = Lines::new(input);
        lines.advance()?;
        match numbers(lines.text()) {
            Some([count]) => Ok(Self { lines, count, begun: 0 }),
            None => Err(lines.expected("the number of cases")),
        }
    }

    /// The number of cases that the first line announces.
    pub fn announced(&self) -> u64 {
        self.count
    }

    /// Whether reading on must wait for the stream.
    pub fn is_drained(&self) -> bool {
        self.lines.is_drained()
    }

    /// The next case. None once all are read and nothing follows them.
    pub fn next_case(&mut self) -> Result<Option<Painting>, CaseError> {
        self.next_size()?.map(|size| self.lines.painting(size)).transpose()
    }

    /// Begins the next case. The caller must then ask for each [`Self::row`] in turn.
    pub fn next_size(&mut self) -> Result<Option<Size>, CaseError> {
        let count = self.count;
        self.lines.case = (self.begun < count).then(|| self.begun + 1);
        let more = self.lines.advance()?;
        if self.begun == count {
            let end = format!("nothing more, as the number of cases is {count}");
            return if more { Err(self.lines.expected(end)) } else { Ok(None) };
        }
        self.begun += 1;
        let Some(sides) = numbers(self.lines.text()) else {
            return Err(self.lines.expected("the numbers of rows and columns"));
        };
        if sides.iter().any(|side| !(1..=MAX_SIDE as u64).contains(side)) {
            return Err(self.lines.expected(format_args!("sides from 1 to {MAX_SIDE}")));
        }
        let [height, width] = sides.map(|side| side as usize);
        Ok(Some(Size { height, width }))
    }

    /// Hands the text of row number `row` to `take`, which says whether it is all `.`, `^` and `#`.
    ///
    /// After a refusal `take` may be offered the row again, without the space around it.
    #[inline]
    pub fn row(
        &mut self,
        row: usize,
        size: Size,
        take: impl FnMut(&[u8]) -> bool,
    ) -> Result<(), CaseError> {
        self.lines.row(row, size, take)
    }
}

/// Reads a line of exactly `N` numbers.
fn numbers<const N: usize>(text: &[u8]) -> Option<[u64; N]> {
    let mut words = str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}
