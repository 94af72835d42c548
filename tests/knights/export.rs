//! The MPS and WCNF models, read as a solver would and compared with the checker.

use std::collections::HashMap;

use bivalent::knights::{Board, Placement, check};

use super::{assert_refuses, knights, output};

/// The knights that a model counts on a set of cells, if it allows them. Bit `k` is the k-th cell.
type Model = Box<dyn Fn(u64) -> Option<usize>>;

fn export(format: &str, board: &Board) -> String {
    output(knights(&format!("export --format {format}")).write_stdin(board.to_string()))
}

fn read_mps(text: &str, board: &Board) -> Model {
    let number = |word: &str| word.parse::<i32>().unwrap();
    let bit = |name: &str| {
        let (row, column) = name.strip_prefix("k_").unwrap().split_once('_').unwrap();
        1u64 << ((number(row) - 1) * board.width() as i32 + number(column) - 1)
    };
    // By name: the sense, the terms and the limit.
    let mut rows = HashMap::<String, (String, Vec<(u64, i32)>, i32)>::new();
    let (mut section, mut bounded) = ("", 0);
    for line in text.lines().filter(|line| !line.starts_with('*')) {
        match (section, &line.split_whitespace().collect::<Vec<_>>()[..]) {
            (_, [heading, ..]) if !line.starts_with(' ') => section = heading,
            ("OBJSENSE", ["MAX"]) | ("COLUMNS", [_, "'MARKER'", _]) => {}
            ("ROWS", [sense, row]) => {
                _ = rows.insert(row.to_string(), (sense.to_string(), vec![], 0))
            }
            ("COLUMNS", [column, entries @ ..]) => entries.chunks(2).for_each(|entry| {
                rows.get_mut(entry[0]).unwrap().1.push((bit(column), number(entry[1])));
            }),
            ("RHS", [_, row, limit]) => rows.get_mut(*row).unwrap().2 = number(limit),
            ("BOUNDS", ["UP", _, column, "1"]) => bounded |= bit(column),
            _ => panic!("{line}"),
        }
    }
    assert_eq!(bounded.count_ones() as usize, board.height() * board.width());
    Box::new(move |knights| {
        let mut objective = None;
        for (sense, terms, limit) in rows.values() {
            let sum: i32 = terms.iter().filter(|term| knights & term.0 != 0).map(|it| it.1).sum();
            match (sense.as_str(), sum - limit) {
                ("N", _) => objective = Some(sum as usize),
                ("E", 0) | ("G", 0..) | ("L", ..=0) => {}
                _ => return None,
            }
        }
        objective
    })
}

fn read_wcnf(text: &str, board: &Board) -> Model {
    // Each is its weight unless it is hard, and its plain and its negated variables.
    let mut clauses = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('c')) {
        let (weight, literals) = line.strip_suffix(" 0").unwrap().split_once(' ').unwrap();
        let mut sides = [0u64; 2];
        for literal in literals.split(' ').map(|word| word.parse::<i32>().unwrap()) {
            sides[usize::from(literal < 0)] |= 1 << (literal.abs() - 1);
        }
        clauses.push(((weight != "h").then(|| weight.parse::<usize>().unwrap()), sides));
    }
    let cells = board.height() * board.width();
    Box::new(move |knights| {
        let unmet = clauses.iter().filter(|(_, [on, off])| on & knights | off & !knights == 0);
        Some(cells - unmet.map(|clause| clause.0).sum::<Option<usize>>()?)
    })
}

/// Compares both models with the checker on each set of cells, and counts the valid sets.
fn compare(board: &str, sets: impl Iterator<Item = u64>) -> usize {
    let board: Board = board.replace(' ', "\n").parse().unwrap();
    let mps = read_mps(&export("mps", &board), &board);
    let wcnf = read_wcnf(&export("WCNF", &board), &board);
    let (height, width) = (board.height(), board.width());
    let is_valid = |&knights: &u64| {
        let letter = |cell: usize| if knights >> cell & 1 == 1 { 'K' } else { '.' };
        let row = |row: usize| String::from_iter((row * width..(row + 1) * width).map(letter));
        let placement = Placement::from_rows(&Vec::from_iter((0..height).map(row))).unwrap();
        let score = check(&board, &placement).ok();
        assert_eq!((mps(knights), wcnf(knights)), (score, score), "{board}{placement}");
        score.is_some()
    };
    sets.filter(is_valid).count()
}

#[test]
fn the_models_score_every_placement_as_the_checker_does() {
    for board in [".... .... ....", "..P. ...P ...P", "P.. ..P P.P .P.", "PP PP", ".", "......"] {
        compare(board, 0..1 << board.replace(' ', "").len());
    }
}

/// Each of the centre's targets attacks one pawn, and so needs the centre, which takes any two.
#[test]
fn the_models_hold_a_knight_with_eight_targets_to_its_rule() {
    let star = [1, 3, 5, 9, 12, 15, 19, 21, 23];
    let sets = || (0..1 << 9).map(|set: u64| (0..9).map(|at| (set >> at & 1) << star[at]).sum());
    assert_eq!(compare("..P.. ..... P...P ..... ..P..", sets()), 1 + 28);
}

#[test]
fn each_format_keeps_its_version_1() {
    let board = "..P\nP..\n...".parse().unwrap();
    for (format, sample) in [
        ("lp", include_str!("../samples/model-1.lp")),
        ("mps", include_str!("../samples/model-1.mps")),
        ("wcnf", include_str!("../samples/model-1.wcnf")),
    ] {
        assert!(export(format, &board).lines().eq(sample.lines()), "{format}");
    }
    assert_refuses(&mut knights("export --seed 1 --format cnf"), "lp, mps, wcnf");
}
