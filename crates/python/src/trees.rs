//! The functions behind `bivalent.trees`.

use std::io::Read;

use bivalent::trees::{self, Fault, Painting, check, check_file, solve, solve_file};
use bivalent_pictures::trees::draw;
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::values::{Text, Verdict, notebook_png, value_error};

/// The scores of a right and of a wrong answer, as the judge gives them.
const RIGHT: usize = 1;
const WRONG: isize = 0;

fn read_case(text: &Text) -> PyResult<Painting> {
    text.parse(Painting::from_rows).map_err(|error| value_error(format!("the case: {error}")))
}

/// The fields of `bivalent.trees.Solution`.
#[derive(IntoPyObject)]
pub struct Solution {
    case: Vec<String>,
    answer: Option<Vec<String>>,
    possible: bool,
    doomed_tree: Option<(usize, usize)>,
}

#[pyfunction]
pub fn trees_solve(py: Python<'_>, case: Text) -> PyResult<Solution> {
    py.detach(|| {
        let case = read_case(&case)?;
        let solved = solve(&case);
        Ok(Solution {
            case: case.rows(),
            answer: solved.as_ref().ok().map(Painting::rows),
            possible: solved.is_ok(),
            doomed_tree: solved.err().map(|reason| (reason.tree.row, reason.tree.column)),
        })
    })
}

#[pyfunction]
pub fn trees_check(py: Python<'_>, case: Text, answer: Option<Text>) -> PyResult<Verdict> {
    py.detach(|| {
        let case = read_case(&case)?;
        let answer = answer.map(|answer| answer.parse(Painting::from_rows)).transpose();
        Ok(match answer.map(|answer| check(&case, answer.as_ref())) {
            Ok(Ok(())) => Verdict::accepted(RIGHT),
            Ok(Err(size @ Fault::WrongSize { .. })) => Verdict::bad_format(WRONG, size),
            Ok(Err(fault)) => Verdict::wrong_answer(WRONG, fault),
            Err(error) => Verdict::bad_format(WRONG, error),
        })
    })
}

#[pyfunction]
pub fn trees_solve_text(py: Python<'_>, input: &[u8]) -> PyResult<String> {
    interruptibly(py, |stop| {
        let mut output = Vec::new();
        solve_file(stop.reader(input), &mut output, |_, _| ()).map_err(value_error)?;
        Ok(String::from_utf8(output).expect("the answers are ASCII"))
    })?
}

#[pyfunction]
pub fn trees_check_text(
    py: Python<'_>,
    input: &[u8],
    output: &[u8],
    mut jury: Option<&[u8]>,
) -> PyResult<Verdict> {
    let verdict = interruptibly(py, |stop| {
        check_file(stop.reader(input), output, jury.as_mut().map(|jury| jury as &mut dyn Read))
    })?;
    match verdict {
        trees::Verdict::Accepted { .. } => Ok(Verdict::accepted(RIGHT)),
        trees::Verdict::WrongAnswer { .. } => Ok(Verdict::wrong_answer(WRONG, verdict)),
        trees::Verdict::WrongFormat(_) => Ok(Verdict::bad_format(WRONG, verdict)),
        _ => Err(value_error(verdict)),
    }
}

#[pyfunction]
pub fn trees_draw(py: Python<'_>, case: Text, answer: Option<Text>) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let case = read_case(&case)?;
        let answer = answer.map(|answer| answer.parse(Painting::from_rows)).transpose();
        let answer = answer.map_err(value_error)?;
        notebook_png(case.height().max(case.width()), |style| draw(&case, answer.as_ref(), style))
    })
}
