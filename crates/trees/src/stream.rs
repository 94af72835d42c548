//! Solving a whole file. While one large case is written, the next is read and solved.

use std::io::{self, Read, Write};
use std::{panic, thread};

use bivalent_rules::trees::{CaseError, Cases, MAX_SIDE};

use crate::Impossible;
use crate::backend::{Backend, WORD};
use crate::bitboards::Bitboards;

/// The bytes in one write. A file system takes whole, aligned chunks fastest.
const CHUNK: usize = 1 << 18;
/// The fewest cells whose writing repays the start of a thread.
const LARGE: usize = 1 << 20;

/// Why a file was not solved to its end.
///
/// ```
/// # mod bivalent { pub use bivalent_rules::Cell; pub mod trees {
/// #     pub use {bivalent_rules::trees::*, bivalent_trees::*}; } }
/// use bivalent::trees::{SolveFileError, solve_file};
///
/// let solved = solve_file(&b"1\n2 2\n.."[..], std::io::sink(), |_, _| ());
/// assert!(matches!(solved, Err(SolveFileError::Input(_))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveFileError {
    /// A case could not be read. The answers before it have been written.
    #[error(transparent)]
    Input(#[from] CaseError),
    /// The output failed.
    #[error("cannot write the answers")]
    Output(#[from] io::Error),
}

/// Answers an input file in the contest's format, case by case. Neither stream needs a buffer.
///
/// `explain` hears of each impossible case, with its number counted from 1.
///
/// ```
/// # mod bivalent { pub use bivalent_rules::Cell; pub mod trees {
/// #     pub use {bivalent_rules::trees::*, bivalent_trees::*}; } }
/// let mut output = Vec::new();
/// bivalent::trees::solve_file(&b"1\n1 1\n^"[..], &mut output, |_, _| ())?;
/// assert_eq!(output, b"Case #1: Impossible\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_file(
    mut input: impl Read,
    mut output: impl Write + Send,
    mut explain: impl FnMut(u64, Impossible),
) -> Result<(), SolveFileError> {
    solve_streams(&mut input, &mut output, &mut explain)
}

/// It is not generic, so that it is compiled once, and optimised as this crate is.
fn solve_streams(
    input: &mut dyn Read,
    output: &mut (dyn Write + Send),
    explain: &mut dyn FnMut(u64, Impossible),
) -> Result<(), SolveFileError> {
    let mut cases = Cases::new(input)?;
    let mut printer = Printer::new(output);
    let [mut bits, mut next_bits] = [Backend::fastest(); 2].map(Bitboards::new);
    let mut next = solve_next(&mut cases, &mut bits);
    let mut case = 0;
    while let Ok(Some(outcome)) = next {
        case += 1;
        if let Err(reason) = outcome {
            explain(case, reason);
        }
        let answer = outcome.is_ok().then_some(&bits);
        // Whoever feeds a pipe may wait for this answer before sending more.
        let may_wait = cases.is_drained();
        let mut print = || {
            printer.answer(case, answer)?;
            if may_wait { printer.flush() } else { Ok(()) }
        };
        let mut solve = || solve_next(&mut cases, &mut next_bits);
        next = if answer.is_some_and(|bits| bits.size().height * bits.size().width >= LARGE) {
            thread::scope(|scope| {
                let printing = thread::Builder::new().spawn_scoped(scope, print)?;
                let next = solve();
                printing.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).map(|()| next)
            })?
        } else {
            print()?;
            solve()
        };
        std::mem::swap(&mut bits, &mut next_bits);
    }
    printer.flush()?;
    next?;
    Ok(())
}

/// None after the last case.
fn solve_next(
    cases: &mut Cases<impl Read>,
    bits: &mut Bitboards,
) -> Result<Option<Result<(), Impossible>>, CaseError> {
    let Some(size) = cases.next_size()? else { return Ok(None) };
    bits.reset(size);
    for row in 0..size.height {
        cases.row(row, size, |text| bits.set_row(row, text))?;
    }
    Ok(Some(bits.plant()))
}

/// A buffer that rows are unpacked straight into.
struct Printer<W> {
    output: W,
    /// A chunk, and room for the line that overruns it.
    text: Vec<u8>,
    filled: usize,
}

impl<W: Write> Printer<W> {
    fn new(output: W) -> Self {
        Self { output, text: vec![0; CHUNK + MAX_SIDE + WORD], filled: 0 }
    }

    fn answer(&mut self, case: u64, bits: Option<&Bitboards>) -> io::Result<()> {
        let verdict = if bits.is_some() { "Possible" } else { "Impossible" };
        let mut heading = io::Cursor::new(&mut self.text[self.filled..]);
        writeln!(heading, "Case #{case}: {verdict}")?;
        let length = heading.position() as usize;
        self.advance(length)?;
        let Some(bits) = bits else { return Ok(()) };
        (0..bits.size().height).try_for_each(|row| {
            bits.write_row(row, &mut self.text[self.filled..]);
            self.advance(bits.size().width + 1)
        })
    }

    fn advance(&mut self, length: usize) -> io::Result<()> {
        self.filled += length;
        if self.filled >= CHUNK {
            self.output.write_all(&self.text[..CHUNK])?;
            self.text.copy_within(CHUNK..self.filled, 0);
            self.filled -= CHUNK;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.write_all(&self.text[..self.filled])?;
        self.filled = 0;
        self.output.flush()
    }
}
