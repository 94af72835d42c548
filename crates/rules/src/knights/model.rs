//! The rules as an integer program, for other people's solvers. It shares nothing with ours.

use std::fmt;
use std::io::{self, Write};

use super::Board;
use super::check::attacked_cells;
use crate::Cell;

/// Some readers take lines of only 255 characters.
const TERMS_A_LINE: usize = 8;

/// A cell in a name, counting from 1.
struct Place(Cell);

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}_{}", self.0.row + 1, self.0.column + 1)
    }
}

/// Writes the unreduced model of `board` in the CPLEX LP format.
pub fn write_model(board: &Board, mut out: impl Write) -> io::Result<()> {
    let (height, width) = (board.height(), board.width());
    writeln!(out, "\\ Bivalent knights model, version 1: {height} x {width}.")?;
    writeln!(out, "\\ k_ROW_COLUMN is 1 where a knight stands. Rows and columns count from 1.")?;
    write!(out, "Maximize\n knights:")?;
    write_variables(board, " + ", &mut out)?;

    writeln!(out, "Subject To")?;
    for cell in board.grid().cells() {
        let place = Place(cell);
        if board.has_pawn(cell) {
            writeln!(out, " pawn_{place}: + k_{place} = 0")?;
            continue;
        }
        let (pawns, free): (Vec<Cell>, Vec<Cell>) =
            attacked_cells(board, cell).partition(|&target| board.has_pawn(target));
        let sum: String = free.iter().map(|&target| format!(" + k_{}", Place(target))).collect();
        let (need, most) = (2 - pawns.len() as i32, free.len() as i32);
        // With a knight here, the two say that the sum is `need`. Without one, they say nothing.
        for (name, factor, sense, limit) in
            [("least", -need, ">=", 0), ("most", most - need, "<=", most)]
        {
            let (sign, size) = (if factor < 0 { '-' } else { '+' }, factor.abs());
            writeln!(out, " {name}_{place}:{sum} {sign} {size} k_{place} {sense} {limit}")?;
        }
    }

    write!(out, "Binary")?;
    write_variables(board, " ", &mut out)?;
    writeln!(out, "End")?;
    out.flush()
}

fn write_variables(board: &Board, before_each: &str, out: &mut impl Write) -> io::Result<()> {
    for (index, cell) in board.grid().cells().enumerate() {
        let line_break = if index.is_multiple_of(TERMS_A_LINE) { "\n" } else { "" };
        write!(out, "{line_break}{before_each}k_{}", Place(cell))?;
    }
    writeln!(out)
}
