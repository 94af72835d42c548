//! The checker of certificates. It is trusted, so it shares nothing with the solver, uses whole
//! numbers alone, and makes no choice.
//!
//! A valid placement puts each cluster in one of the states of its table. Add up what the
//! clusters earn in those states: every message cancels, and every knight earns a unit or more. So
//! the sum of what each cluster earns in its best state is a bound. Where a component has branches,
//! every placement is in one of them, and the same holds there with fewer states.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{CHOICE_STEPS, Certificate, Choice, MAX_STATES, Message, Share, Stored};
use crate::Cell;
use crate::knights::Board;
use crate::knights::check::attacked_cells;

/// The first step of a certificate that does not hold.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{step}")]
pub struct Refutation {
    step: String,
}

/// Checks a certificate against a board, and returns its bound: no valid placement has more knights.
pub fn verify(board: &Board, certificate: &Certificate) -> Result<usize, Refutation> {
    steps_of_components(board, certificate, &mut || false).map(|_| certificate.bound)
}

/// Checks a certificate as [`verify`] does, and returns the steps that each component took. It asks
/// `is_stopped` very often, and fails once that is true.
pub fn steps_of_components(
    board: &Board,
    certificate: &Certificate,
    is_stopped: &mut dyn FnMut() -> bool,
) -> Result<Vec<u64>, Refutation> {
    check_board(board, certificate, is_stopped).map_err(|step| Refutation { step })
}

fn check_board(
    board: &Board,
    certificate: &Certificate,
    is_stopped: &mut dyn FnMut() -> bool,
) -> Result<Vec<u64>, String> {
    let &Certificate { height, width, unit, ref store, bound } = certificate;
    if (height, width) != (board.height(), board.width()) {
        let own = format!("{} x {}", board.height(), board.width());
        return Err(format!("the certificate is for a board of {height} x {width}, not of {own}"));
    }
    let (reduced, is_claimed) = (Reduced::new(board), vec![false; height * width]);
    let allowed_steps = certificate.allowed_steps();
    let mut checker = Checker { reduced, unit, is_claimed, steps: 0, allowed_steps, is_stopped };
    let (mut total, mut steps) = (0usize, Vec::new());
    for (index, component) in store.components().enumerate() {
        let before = checker.steps;
        checker.component(&component).map_err(|cause| format!("component {index}: {cause}"))?;
        total = total.saturating_add(component.bound);
        steps.push(checker.steps - before);
    }
    // An open cell in no component may hold a knight.
    let cells = checker.reduced.needs.iter().zip(&checker.is_claimed);
    let unclaimed = cells.filter(|&(need, &is_claimed)| need.is_some() && !is_claimed).count();
    total = total.saturating_add(unclaimed);
    if total > bound {
        return Err(format!("the components and the other open cells allow {total}, not {bound}"));
    }
    Ok(steps)
}

/// A board, with the cells closed that no valid placement uses.
struct Reduced<'b> {
    board: &'b Board,
    /// For each open cell, how many knights a knight there must attack.
    needs: Vec<Option<usize>>,
}

impl<'b> Reduced<'b> {
    fn new(board: &'b Board) -> Self {
        let need = |cell| {
            let pawns =
                attacked_cells(board, cell).filter(|&target| board.has_pawn(target)).count();
            if board.has_pawn(cell) { None } else { 2usize.checked_sub(pawns) }
        };
        let mut reduced = Self { board, needs: board.grid().cells().map(need).collect() };
        let mut doubtful: Vec<usize> = (0..reduced.needs.len()).collect();
        while let Some(cell) = doubtful.pop() {
            if reduced.needs[cell].is_some_and(|need| reduced.partners(cell).count() < need) {
                reduced.needs[cell] = None;
                doubtful.extend(reduced.partners(cell));
            }
        }
        reduced
    }

    fn targets(&self, cell: usize) -> impl Iterator<Item = usize> + use<'b> {
        let width = self.board.width();
        attacked_cells(self.board, Cell { row: cell / width, column: cell % width })
            .map(move |target| target.row * width + target.column)
    }

    /// The targets of `cell` where a knight may stand that attacks a knight.
    fn partners(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.targets(cell).filter(|&target| self.needs[target] > Some(0))
    }
}

/// A cluster's states, each with what it earns. Bit `k` is the knight on the cluster's cell `k`.
type Table = Vec<(u64, i64)>;

struct Checker<'b> {
    reduced: Reduced<'b>,
    unit: i32,
    is_claimed: Vec<bool>,
    steps: u64,
    allowed_steps: u64,
    is_stopped: &'b mut dyn FnMut() -> bool,
}

impl Checker<'_> {
    /// Checks that the cells of the clusters hold no more knights than the component claims.
    fn component(&mut self, component: &Stored<'_>) -> Result<(), String> {
        self.claim_cells(component.clusters().flatten())?;
        check_tree(leaves(component).map(|(choices, _)| choices))?;
        let mut chosen = component.branches().flat_map(|(choices, _)| choices);
        chosen.try_for_each(|(cell, _)| self.check_open(cell as usize))?;
        let clusters = component.clusters();
        if let Some(cluster) = component.last_party().filter(|&at| at as usize >= clusters.len()) {
            return Err(format!("there is no cluster {cluster}"));
        }

        // A file has fewer than 2^28 numbers, each below 2^31 and added at most twice: no overflow.
        let mut totals = vec![Some(0); component.branches().len().max(1)];
        for (index, cluster) in (0..).zip(clusters) {
            let added = self.add_best_earnings(component, index, &cluster, &mut totals);
            added.map_err(|cause| format!("cluster {index}: {cause}"))?;
        }
        for (index, total) in totals.iter().enumerate() {
            let (allowed, bound) = (total.unwrap_or(0) / i64::from(self.unit), component.bound);
            if i128::from(allowed) > bound as i128 {
                let branch =
                    if totals.len() > 1 { format!("branch {index}: ") } else { String::new() };
                return Err(format!("{branch}its clusters allow {allowed} knights, not {bound}"));
            }
        }
        Ok(())
    }

    /// Checks that each cell is open, is in no earlier component, and has its whole worth shared out.
    fn claim_cells(&mut self, shares: impl Iterator<Item = Share>) -> Result<(), String> {
        let mut worths = BTreeMap::new();
        for Share { cell, worth } in shares {
            self.check_open(cell as usize)?;
            *worths.entry(cell as usize).or_insert(0) += i64::from(worth);
        }
        for (cell, worth) in worths {
            if std::mem::replace(&mut self.is_claimed[cell], true) {
                return Err(format!("cell {cell} is in an earlier component"));
            }
            if worth < i64::from(self.unit) {
                return Err(format!("the shares of cell {cell} add up to less than a unit"));
            }
        }
        Ok(())
    }

    fn check_open(&self, cell: usize) -> Result<(), String> {
        match self.reduced.needs.get(cell) {
            Some(Some(_)) => Ok(()),
            _ => Err(format!("cell {cell} is not open on this board")),
        }
    }

    /// Adds to each branch's total the most that a cluster earns there in any state. A branch that leaves
    /// it no state has no valid placement, and no total.
    fn add_best_earnings(
        &mut self,
        component: &Stored<'_>,
        index: u32,
        cluster: &[Share],
        totals: &mut [Option<i64>],
    ) -> Result<(), String> {
        let cells: Vec<usize> = cluster.iter().map(|share| share.cell as usize).collect();
        let mut common = self.states(cluster, &cells)?;
        self.pay(&mut common, &cells, component.account(index, component.common_messages()))?;
        for ((choices, messages), total) in leaves(component).zip(totals) {
            self.count_steps((common.len() as u64 + CHOICE_STEPS) * choices.len() as u64)?;
            let mut table = common.clone();
            for &(chosen, is_on) in &choices {
                let own = bit(&cells, chosen as usize);
                table.retain(|(state, _)| state & own == if is_on { own } else { 0 });
                self.keep_rules_near(chosen as usize, &cells, &choices, &mut table);
            }
            self.pay(&mut table, &cells, component.account(index, messages))?;
            let best = table.into_iter().map(|(_, earned)| earned).max();
            *total = total.zip(best).map(|(total, best)| total + best);
        }
        Ok(())
    }

    fn pay(
        &mut self,
        table: &mut Table,
        cells: &[usize],
        account: impl ExactSizeIterator<Item = (Message, i64)>,
    ) -> Result<(), String> {
        self.count_steps(table.len() as u64 * account.len() as u64)?;
        for (message, sign) in account {
            self.go_on()?;
            let bits = Vec::from_iter(message.cells.iter().map(|&cell| bit(cells, cell as usize)));
            if let Some(at) = bits.iter().position(|&bit| bit == 0) {
                return Err(format!("it lacks cell {} of a message", message.cells[at]));
            }
            let as_own = |state: u64| ones(state).map(|at| bits[at]).sum::<u64>();
            let amounts = message.amounts.iter().map(|&(state, amount)| (as_own(state), amount));
            let (mut amounts, seen) = (Vec::from_iter(amounts), bits.iter().sum::<u64>());
            amounts.sort_unstable();
            for (state, earned) in table.iter_mut() {
                let found = amounts.binary_search_by_key(&(*state & seen), |own| own.0);
                *earned += sign * found.map_or(0, |at| amounts[at].1.into());
            }
        }
        Ok(())
    }

    /// Every way to put knights on a cluster's cells that breaks no rule, with its knights' shares.
    fn states(&mut self, cluster: &[Share], cells: &[usize]) -> Result<Table, String> {
        let mut table = vec![(0, 0)];
        for (last, share) in cluster.iter().enumerate() {
            let with_knight =
                |(state, earned)| (state | 1 << last, earned + i64::from(share.worth));
            table = table.iter().flat_map(|&old| [old, with_knight(old)]).collect();
            self.count_steps(table.len() as u64)?;
            // Only the new cell and its targets can have gone wrong.
            self.keep_rules_near(cells[last], &cells[..=last], &[], &mut table);
            if table.len() > MAX_STATES {
                return Err(format!("it has more than {MAX_STATES} states, the limit"));
            }
        }
        Ok(table)
    }

    /// Keeps the states in which each knight on `middle` or a target of it, listed or chosen, has at
    /// most the partners that it needs, and could find the rest on cells that are neither.
    fn keep_rules_near(
        &self,
        middle: usize,
        listed: &[usize],
        choices: &[Choice],
        table: &mut Table,
    ) {
        let bit = |cell| bit(listed, cell);
        let choice = |cell| choices.iter().find(|own| own.0 as usize == cell).map(|own| own.1);
        let is_sure = |&cell: &usize| bit(cell) == 0 && choice(cell) == Some(true);
        let is_free = |&cell: &usize| bit(cell) == 0 && choice(cell).is_none();
        let near = self.reduced.targets(middle).chain([middle]);
        for cell in near.filter(|cell| bit(*cell) != 0 || is_sure(cell)) {
            let need = self.reduced.needs[cell].expect("listed and chosen cells are open");
            let (own, targets) = (bit(cell), self.reduced.targets(cell).map(bit).sum::<u64>());
            let sure = self.reduced.targets(cell).filter(is_sure).count();
            let elsewhere = self.reduced.partners(cell).filter(is_free).count();
            table.retain(|(state, _)| {
                let partners = sure + (state & targets).count_ones() as usize;
                state & own != own || (partners <= need && need <= partners + elsewhere)
            });
        }
    }

    fn count_steps(&mut self, steps: u64) -> Result<(), String> {
        self.steps += steps;
        let limit = self.allowed_steps;
        if self.steps > limit {
            return Err(format!("the check takes more than {limit} steps, the limit for its size"));
        }
        self.go_on()
    }

    fn go_on(&mut self) -> Result<(), String> {
        if (self.is_stopped)() { Err("the check was stopped".into()) } else { Ok(()) }
    }
}

/// The choices and the messages of each branch. A component without any is one branch, of no choices.
fn leaves(component: &Stored<'_>) -> impl Iterator<Item = (Vec<Choice>, Range<u32>)> {
    let whole = (component.branches().len() == 0).then(Default::default);
    component.branches().chain(whole)
}

/// Checks that the branches are the leaves of a binary tree from left to right, and so leave out no
/// placement.
fn check_tree(branches: impl Iterator<Item = Vec<Choice>>) -> Result<(), String> {
    // The choices that lead to the next subtree, until none is left.
    let mut next = Some(Vec::new());
    for (index, choices) in branches.enumerate() {
        let below = next.and_then(|path| choices.strip_prefix(&path[..]));
        if below.is_none_or(|below| below.iter().any(|&(_, is_on)| is_on)) {
            return Err(format!("branch {index} is not the next leaf of the tree"));
        }
        let turn = choices.iter().rposition(|&(_, is_on)| !is_on);
        next = turn.map(|at| [&choices[..at], &[(choices[at].0, true)]].concat());
    }
    next.map_or(Ok(()), |_| Err("its branches leave out some placements".into()))
}

/// The bit of `cell` in a state of `cells`, or 0.
fn bit(cells: &[usize], cell: usize) -> u64 {
    cells.iter().position(|&own| own == cell).map_or(0, |at| 1 << at)
}

/// The places of the bits that are set.
fn ones(bits: u64) -> impl Iterator<Item = usize> {
    (0..64 - bits.leading_zeros() as usize).filter(move |at| bits >> at & 1 == 1)
}
