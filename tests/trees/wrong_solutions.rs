//! The mistakes that contestants make. Each solution turns rows into its answer, or Impossible.

pub type Rows = Vec<Vec<u8>>;
type Place = (usize, usize);

fn places(rows: &Rows) -> impl Iterator<Item = Place> + use<> {
    let width = rows[0].len();
    (0..rows.len()).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

fn friends(rows: &Rows, (row, column): Place) -> Vec<Place> {
    let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
    let near = [(up, column), (row + 1, column), (row, left), (row, column + 1)].into_iter();
    near.filter(|&(row, column)| rows.get(row).and_then(|it| it.get(column)) == Some(&b'^'))
        .collect()
}

fn is_lonely(rows: &Rows, place: Place) -> bool {
    rows[place.0][place.1] == b'^' && friends(rows, place).len() < 2
}

fn filled(case: &Rows) -> Rows {
    let fill = |&letter: &u8| if letter == b'#' { b'#' } else { b'^' };
    case.iter().map(|row| row.iter().map(fill).collect()).collect()
}

fn given_trees(case: &Rows) -> impl Iterator<Item = Place> {
    places(case).filter(|&(row, column)| case[row][column] == b'^')
}

fn unless_felled(case: &Rows, answer: Rows) -> Option<Rows> {
    given_trees(case).all(|(row, column)| answer[row][column] == b'^').then_some(answer)
}

/// Right for B1, where there are no rocks.
pub fn fill_everything(case: &Rows) -> Option<Rows> {
    let is_line = case.len() == 1 || case[0].len() == 1;
    if is_line {
        given_trees(case).next().is_none().then(|| case.clone())
    } else {
        Some(filled(case))
    }
}

pub fn peel_in_passes(case: &Rows, passes: usize) -> Option<Rows> {
    let mut answer = filled(case);
    for _ in 0..passes {
        let before = answer.clone();
        for place in places(case) {
            if is_lonely(&answer, place) {
                answer[place.0][place.1] = b'.';
            }
        }
        if answer == before {
            break;
        }
    }
    unless_felled(case, answer)
}

pub fn reject_trees_beside_dead_ends(case: &Rows) -> Option<Rows> {
    let open = filled(case);
    let mut beside_trees = given_trees(case).flat_map(|tree| friends(&open, tree));
    if beside_trees.any(|place| is_lonely(&open, place)) { None } else { peel_by_recursion(case) }
}

pub fn keep_only_cycles(case: &Rows) -> Option<Rows> {
    let open = filled(case);
    // A cell is on a cycle if a flood from one neighbour reaches another without it.
    let is_on_cycle = |place: Place| {
        let mut dry = open.clone();
        dry[place.0][place.1] = b'.';
        friends(&open, place).into_iter().any(|start| {
            let was_reached = dry[start.0][start.1] == b'.';
            let mut flood = vec![start];
            while let Some(wet) = flood.pop() {
                dry[wet.0][wet.1] = b'.';
                flood.extend(friends(&dry, wet));
            }
            was_reached
        })
    };
    let mut answer = open.clone();
    for (row, column) in given_trees(&open).filter(|&place| !is_on_cycle(place)) {
        answer[row][column] = b'.';
    }
    unless_felled(case, answer)
}

/// Right, given stack enough.
pub fn peel_by_recursion(case: &Rows) -> Option<Rows> {
    fn peel(answer: &mut Rows, place: Place) {
        if is_lonely(answer, place) {
            answer[place.0][place.1] = b'.';
            friends(answer, place).into_iter().for_each(|friend| peel(answer, friend));
        }
    }
    let mut answer = filled(case);
    places(case).for_each(|place| peel(&mut answer, place));
    unless_felled(case, answer)
}
