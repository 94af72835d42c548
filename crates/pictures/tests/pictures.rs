//! Reads the pictures back, pixel by pixel.

use std::io::Cursor;

use bivalent_pictures::knights::{Mark, is_safe, marks};
use bivalent_pictures::{DrawError, Format, Picture, Style, Theme, knights, trees};
use bivalent_rules::knights::{Board, Fault, Placement, Recipe, Rejection, check, generate};
use bivalent_rules::trees::Painting;
use bivalent_rules::{Cell, Grid};
use proptest::prelude::*;

type Pixels = Grid<[u8; 3]>;

fn pixels(picture: Result<Picture<'_>, DrawError>) -> Pixels {
    let file = picture.unwrap().encode(Format::Png).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    Grid::from_values(frame.width as usize, bytes.as_chunks().0.to_vec())
}

fn style(cell: usize) -> Style {
    Style { cell: Some(cell), ..Style::default() }
}

fn at(row: usize, column: usize) -> Cell {
    Cell { row, column }
}

fn knights_pixels(board: &str, placement: &str, style: Style) -> Pixels {
    pixels(knights::draw(&board.parse().unwrap(), Some(&placement.parse().unwrap()), style))
}

fn trees_pixels(case: &str, answer: Option<&str>, style: Style) -> Pixels {
    let answer: Option<Painting> = answer.map(|rows| rows.parse().unwrap());
    pixels(trees::draw(&case.parse().unwrap(), answer.as_ref(), style))
}

#[test]
fn a_broken_knight_differs_in_shape() {
    let board = "...\n..P\n.P.";
    for (plain, theme) in [(false, Theme::Light), (true, Theme::Light), (false, Theme::Dark)] {
        let style = Style { cell: Some(40), plain, theme };
        let ink = |board| {
            let picture = knights_pixels(board, "K..\n...\n...", style);
            let ground = picture[at(0, 0)];
            let is_ink = |cell| picture[cell].iter().zip(ground).any(|(a, b)| a.abs_diff(b) > 90);
            Grid::from_fn(40, 40, is_ink)
        };
        let (sound, broken) = (ink(board), ink("...\n...\n.P."));
        let differing = sound.cells().filter(|&cell| sound[cell] != broken[cell]).count();
        assert!(differing > 200, "only {differing} pixels differ with plain = {plain}");
    }
}

#[test]
fn a_line_joins_a_knight_to_each_piece_that_it_attacks_and_to_no_other() {
    let lone = ".....\n.....\n..K..\n.....\n.....";
    let moves = [(0, 1), (0, 3), (1, 0), (1, 4), (3, 0), (3, 4), (4, 1), (4, 3)];
    let empty = lone.replace('K', ".");
    let ground = knights_pixels(&empty, &empty, style(40));
    for (row, column) in moves {
        let with = |text: &str, letter| {
            let mut text = text.to_owned();
            text.replace_range(row * 6 + column..=row * 6 + column, letter);
            text
        };
        for (board, placement) in
            [(with(&empty, "P"), lone.into()), (empty.clone(), with(lone, "K"))]
        {
            let picture = knights_pixels(&board, &placement, style(40));
            for other in moves {
                let halfway = at(60 + other.0 * 20, 60 + other.1 * 20);
                assert_eq!(picture[halfway] != ground[halfway], other == (row, column));
            }
        }
    }
}

#[test]
fn an_svg_defines_what_it_uses_and_needs_no_font() {
    let (board, placement) = ("...\n.P.\n...".parse().unwrap(), "KKK\nK.K\nKK.".parse().unwrap());
    let picture = knights::draw(&board, Some(&placement), style(10)).unwrap();
    let svg = String::from_utf8(picture.encode(Format::Svg).unwrap()).unwrap();
    let used: Vec<_> = svg.split("href=\"#").skip(1).map(|rest| rest.split('"').next()).collect();
    // Eight pieces, and the six lines of a chain of seven.
    assert_eq!(used.len(), 14);
    assert!(used.iter().all(|name| svg.contains(&format!("id=\"{}\"", name.unwrap()))));
    assert!(svg.contains(r#"width="30" height="30""#) && svg.contains("Knights: 7. Broken: 2."));
    assert!(!svg.contains("<text"));
}

#[test]
fn each_kind_of_plot_has_its_own_colour() {
    let case = "^.#.#.^#.\n..#.###..";
    let answer = "^^#^..^#.\n^^#.###..";
    // A given tree, a planted one, a rock, a lonely tree, a removed rock, barren ground.
    let cells = [at(0, 0), at(1, 1), at(0, 2), at(0, 3), at(0, 4), at(1, 3)];
    for plain in [false, true] {
        let picture = trees_pixels(case, Some(answer), Style { plain, ..style(20) });
        let centre = |cell: &Cell| picture[at(cell.row * 20 + 10, cell.column * 20 + 9)];
        let colours: std::collections::HashSet<_> = cells.iter().map(centre).collect();
        assert_eq!(colours.len(), cells.len());
    }
}

#[test]
fn the_tree_that_makes_a_case_impossible_is_red_and_ringed() {
    let is_red = |[red, green, _]: [u8; 3]| red > 200 && green < 80;
    let mut rows = vec![".".repeat(400); 400];
    rows[200].replace_range(199..202, "#^#");
    let possible = trees_pixels(&rows.join("\n"), None, style(1));
    assert!(!possible.values().iter().copied().any(is_red));

    rows[199].replace_range(200..201, "#");
    let impossible = trees_pixels(&rows.join("\n"), None, style(1));
    for cell in [at(200, 200), at(190, 200), at(210, 200), at(200, 190), at(200, 210)] {
        assert!(is_red(impossible[cell]), "{cell}");
    }
    assert!(!is_red(impossible[at(205, 200)]));
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let board = |height, width| Board::from_rows(&vec![".".repeat(width); height]).unwrap();
    let refusal = |board, cell, format| {
        knights::draw(&board, None, style(cell)).and_then(|picture| picture.encode(format)).err()
    };
    assert_eq!(refusal(board(1, 1), 0, Format::Png), Some(DrawError::Cell));
    assert_eq!(refusal(board(1, 1), 257, Format::Svg), Some(DrawError::Cell));
    assert_eq!(refusal(board(1, 256), 256, Format::Png), Some(DrawError::Pixels(256, 65536)));
    assert_eq!(refusal(board(101, 100), 200, Format::Png), Some(DrawError::Pixels(20200, 20000)));
    assert_eq!(refusal(board(1001, 1000), 1, Format::Svg), Some(DrawError::SvgCells(1_001_000)));
    let misfit = knights::draw(&board(2, 2), Some(&"K".parse().unwrap()), style(9));
    assert!(matches!(misfit, Err(DrawError::Placement(_))));
    let misfit = trees::draw(&"..".parse().unwrap(), Some(&"^".parse().unwrap()), style(9));
    assert!(matches!(misfit, Err(DrawError::Answer(_))));
}

fn positions() -> impl Strategy<Value = (Board, Placement)> {
    let knights = prop::collection::vec(prop::bool::weighted(0.15), 64);
    (1..1000_i64, 1..=8_usize, 1..=8_usize, knights).prop_map(|(seed, height, width, knights)| {
        let board = generate(Recipe::new(seed).size(height, width).density(0.2)).unwrap().board;
        (board, Placement::from_grid(Grid::from_values(width, knights[..height * width].to_vec())))
    })
}

fn faults(board: &Board, placement: &Placement) -> Vec<Fault> {
    match check(board, placement) {
        Err(Rejection::Faults(faults)) => faults,
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cell_is_safe_when_the_checker_finds_no_new_harm((board, placement) in positions()) {
        let marks = marks(&board, Some(&placement)).unwrap();
        let before = faults(&board, &placement);
        // A knight on a pawn is at fault whatever it attacks.
        prop_assume!(!before.iter().any(|fault| matches!(fault, Fault::OnPawn { .. })));
        for cell in marks.cells() {
            prop_assert_eq!(marks[cell] == Mark::Broken, before.iter().any(|fault| fault.cell() == cell));
            let mut more = placement.grid().clone();
            more[cell] = true;
            let harmless = faults(&board, &Placement::from_grid(more)).iter().all(|fault| {
                let is_short = matches!(fault, Fault::Attacks { pieces: 0 | 1, .. });
                before.contains(fault) || is_short && fault.cell() != cell
            });
            prop_assert_eq!(is_safe(&marks, cell), harmless && !placement.has_knight(cell));
        }
    }

    #[test]
    fn a_png_has_the_size_asked_for((board, placement) in positions(), cell in 1..10_usize, plain: bool) {
        let picture = pixels(knights::draw(&board, Some(&placement), Style { plain, ..style(cell) }));
        prop_assert_eq!((picture.height(), picture.width()), (board.height() * cell, board.width() * cell));
    }
}

#[test]
fn every_piece_has_a_contrast_of_three_with_both_grounds() {
    // WCAG 2.1's relative luminance, plus its allowance for flare.
    let brightness = |pixel: [u8; 3]| {
        let linear = pixel.map(|byte| ((f64::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    };
    // Twenty rings of knights, each about a pawn, then a broken knight.
    let board = [".....", ".P...", "....."].map(|row| row.repeat(21)).join("\n");
    let placement = ["KKK..", "K.K..", "KKK.."].map(|row| row.repeat(20) + "..K..").join("\n");
    for theme in [Theme::Light, Theme::Dark] {
        let grounds = knights_pixels("..", "..", Style { theme, ..style(10) });
        let grounds = [grounds[at(5, 5)], grounds[at(5, 15)]];
        let flat = knights_pixels(&board, &placement, Style { theme, ..style(1) });
        let pieces: std::collections::HashSet<_> =
            flat.values().iter().filter(|&&pixel| pixel != grounds[0]).collect();
        assert_eq!(pieces.len(), 8, "six hues, a broken knight and a pawn");
        for (&piece, ground) in pieces.into_iter().flat_map(|piece| grounds.map(|g| (piece, g))) {
            let ratio = brightness(piece) / brightness(ground);
            assert!(ratio.max(1.0 / ratio) >= 3.0, "{piece:02x?} on {ground:02x?}");
        }
    }
}

#[test]
fn a_comparison_marks_the_cells_that_differ_and_no_other() {
    // An odd width, so that the right side's chequers are those of a board alone.
    let (board, sides) = ("...\n.P.", ["KK.\n..K", "K.K\n..K"]);
    let placements = sides.map(|side| side.parse::<Placement>().unwrap());
    for cell in [1, 20] {
        let both =
            pixels(knights::compare(&board.parse().unwrap(), placements.each_ref(), style(cell)));
        assert_eq!((both.height(), both.width()), (2 * cell, 7 * cell));
        for (side, placement) in sides.into_iter().enumerate() {
            let alone = knights_pixels(board, placement, style(cell));
            let shifted = |pixel: Cell| both[at(pixel.row, pixel.column + 4 * cell * side)];
            let changed =
                alone.cells().filter(|&pixel| alone[pixel][0].abs_diff(shifted(pixel)[0]) > 20);
            let marked: std::collections::BTreeSet<_> =
                changed.map(|pixel| (pixel.row / cell, pixel.column / cell)).collect();
            assert_eq!(Vec::from_iter(marked), [(0, 1), (0, 2)]);
        }
    }
    let small = "K".parse().unwrap();
    assert!(knights::compare(&board.parse().unwrap(), [&placements[0], &small], style(9)).is_err());
}
