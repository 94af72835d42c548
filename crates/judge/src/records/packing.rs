//! A record's placement as short text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement};

/// A bit for each cell without a pawn, row by row and from a byte's highest bit, in Base64.
pub(super) fn pack(board: &Board, placement: &Placement) -> String {
    let cells = board.grid().cells().filter(|&cell| !board.has_pawn(cell));
    let bits = Vec::from_iter(cells.map(|cell| u8::from(placement.has_knight(cell))));
    let byte = |bits: &[u8]| bits.iter().zip((0..8).rev()).map(|(bit, at)| bit << at).sum::<u8>();
    STANDARD_NO_PAD.encode(Vec::from_iter(bits.chunks(8).map(byte)))
}

pub(super) fn unpack(board: &Board, text: &str) -> Option<Placement> {
    let (bytes, pawns) = (STANDARD_NO_PAD.decode(text).ok()?, board.grid().values());
    let mut bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |at| byte >> at & 1 == 1));
    let knights = pawns.iter().map(|&is_pawn| !is_pawn && bits.next() == Some(true));
    (bytes.len() == (pawns.len() - board.pawn_count()).div_ceil(8))
        .then(|| Placement::from_grid(Grid::from_values(board.width(), knights.collect())))
}

/// Version 1 has a bit for every cell, four to a digit and from its highest bit.
pub(super) fn from_hexadecimal(board: &Board, text: &str) -> Option<Placement> {
    let cells = board.height() * board.width();
    let digits: Vec<_> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bits = digits.iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0));
    (digits.len() == cells.div_ceil(4))
        .then(|| Placement::from_grid(Grid::from_values(board.width(), bits.take(cells).collect())))
}
