//! The checker for a whole output file.

use std::io::Read;

use super::{Answer, Answers, CaseError, Cases, Fault, Painting, check};
use crate::ReadError;

/// What the checker makes of an output file.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::trees::{Verdict, check_file};
///
/// let verdict = check_file(&b"1\n1 1\n."[..], &b"Case #1: Impossible"[..], None);
/// assert!(matches!(verdict, Verdict::WrongAnswer { case: 1, .. }));
/// ```
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub enum Verdict {
    /// Every answer is right.
    Accepted {
        /// The number of cases.
        cases: u64,
    },
    /// An answer is well formed, but wrong.
    WrongAnswer {
        /// The first wrong case, counted from 1.
        case: u64,
        /// Its first fault.
        fault: Fault,
    },
    /// The output misses a row or a case, has one too many, or holds a stray character.
    WrongFormat(CaseError),
    /// The check could not run: the input is malformed, a stream failed, or the jury is wrong.
    Failed(String),
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Accepted { cases: 1 } => out.write_str("1 case"),
            Self::Accepted { cases } => write!(out, "{cases} cases"),
            Self::WrongAnswer { case, fault } => write!(out, "case {case}, {fault}"),
            Self::WrongFormat(error) => error.fmt(out),
            Self::Failed(reason) => out.write_str(reason),
        }
    }
}

/// Checks an output file against its input, holding one case at a time.
///
/// The `jury`'s answers are never needed. If given they are checked too, and to the end, like the
/// input: a fault in either fails the check, whatever the output says.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::trees::{Verdict, check_file};
///
/// let verdict = check_file(&b"1\n1 1\n^"[..], &b"Case #1: Impossible"[..], None);
/// assert!(matches!(verdict, Verdict::Accepted { cases: 1 }));
/// ```
pub fn check_file(input: impl Read, output: impl Read, jury: Option<&mut dyn Read>) -> Verdict {
    compare(input, output, jury).unwrap_or_else(Verdict::Failed)
}

fn compare(
    input: impl Read,
    output: impl Read,
    jury: Option<&mut dyn Read>,
) -> Result<Verdict, String> {
    let bad_input = |error| format!("the input: {error}");
    let bad_jury = |verdict| format!("the jury's answer: {verdict}");
    let mut cases = Cases::new(input).map_err(bad_input)?;
    let mut output = Answers::new(output);
    let mut jury = jury.map(Answers::new);
    let mut outcome = Ok(());
    let mut case = 0;
    while let Some(painting) = cases.next_case().map_err(bad_input)? {
        case += 1;
        let mut is_impossible = false;
        outcome =
            outcome.and_then(|()| check_next(&mut output, case, &painting, &mut is_impossible));
        if let Some(jury) = &mut jury {
            check_next(jury, case, &painting, &mut is_impossible).map_err(bad_jury)?;
        }
    }
    if let Some(jury) = jury {
        jury.finish().map_err(unreadable).map_err(bad_jury)?;
    }
    match outcome.and_then(|()| output.finish().map_err(unreadable)) {
        Ok(()) => Ok(Verdict::Accepted { cases: case }),
        Err(Verdict::Failed(reason)) => Err(format!("the output: {reason}")),
        Err(rejection) => Ok(rejection),
    }
}

/// `is_impossible` spares proving the same verdict for both the output and the jury.
fn check_next(
    answers: &mut Answers<impl Read>,
    case: u64,
    painting: &Painting,
    is_impossible: &mut bool,
) -> Result<(), Verdict> {
    let checked = match answers.next_answer(painting.size()).map_err(unreadable)? {
        Answer::Possible(planted) => check(painting, Some(&planted)),
        Answer::Impossible if *is_impossible => Ok(()),
        Answer::Impossible => check(painting, None).inspect(|()| *is_impossible = true),
    };
    checked.map_err(|fault| Verdict::WrongAnswer { case, fault })
}

fn unreadable(error: CaseError) -> Verdict {
    match error.cause {
        ReadError::Format(_) => Verdict::WrongFormat(error),
        ReadError::Io(_) => Verdict::Failed(error.to_string()),
    }
}
