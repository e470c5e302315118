//! Retrograde analysis of the positions that were just listed, given those that are settled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use whowins_budget::{Budget, Meter, Stop};
use whowins_rules::Outcome;

use super::rows::Rows;
use crate::Value;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Settled {
    outcome: Outcome,
    plies: u32,
    /// [`NONE`] where play may not end, or Grundy values are not wanted.
    grundy: u32,
}

impl Settled {
    pub fn value(self) -> Value {
        let plies = (self.outcome != Outcome::Draw).then_some(self.plies.into());
        Value { outcome: self.outcome, plies, grundy: (self.grundy != NONE).then_some(self.grundy.into()) }
    }
}

/// Row i of `moves`, and `over[i]`, belong to position `old.len() + i`.
pub(super) fn settle(
    old: &[Settled],
    moves: &Rows,
    over: &[Option<Outcome>],
    with_grundy: bool,
    budget: &Budget,
) -> Result<Vec<Settled>, Stop> {
    let _memory = budget.reserve(48 * over.len() as u64)?;
    let mut meter = budget.meter();
    let parents = moves.reversed(old.len(), &mut meter)?;
    // Until a position is decided it counts as drawn, and its plies are those of its slowest loss so far.
    let mut new = vec![Settled { outcome: Outcome::Draw, plies: 0, grundy: NONE }; over.len()];
    // How many options of each are not known to be won; 0 once it is queued by a new position.
    let mut open: Vec<u32> = (0..over.len()).map(|row| moves.count(row)).collect();
    let mut queue = BinaryHeap::new();
    for (row, own) in new.iter_mut().enumerate() {
        let mut quickest = NONE;
        if !old.is_empty() {
            moves.each(row, |option| match old.get(option) {
                Some(Settled { outcome: Outcome::Lose, plies, .. }) => quickest = quickest.min(plies + 1),
                Some(Settled { outcome: Outcome::Win, plies, .. }) => {
                    (open[row], own.plies) = (open[row] - 1, own.plies.max(plies + 1))
                }
                _ => {}
            });
        }
        match over[row] {
            Some(Outcome::Draw) => {}
            Some(outcome) => queue.push(Reverse((0, row as u32, outcome == Outcome::Win))),
            None if quickest != NONE => queue.push(Reverse((quickest, row as u32, true))),
            None if open[row] == 0 => queue.push(Reverse((own.plies, row as u32, false))),
            None => {}
        }
    }
    while let Some(Reverse((plies, row, won))) = queue.pop() {
        let row = row as usize;
        if new[row].outcome != Outcome::Draw {
            continue;
        }
        meter.tick(8 + u64::from(parents.count(row) / 4))?;
        new[row].outcome = if won { Outcome::Win } else { Outcome::Lose };
        new[row].plies = plies;
        open[row] = 0;
        parents.each(row, |parent| {
            let left = open[parent];
            if left == 1 || left > 0 && !won {
                let slowest = if won { new[parent].plies } else { 0 };
                queue.push(Reverse((slowest.max(plies + 1), parent as u32, !won)));
            }
            open[parent] = if won { left.saturating_sub(1) } else { 0 };
        });
    }
    if with_grundy {
        number(old, moves, &parents, &mut new, &mut meter)?;
    }
    Ok(new)
}

/// Gives each position its Grundy value once all its options have one.
fn number(old: &[Settled], moves: &Rows, parents: &Rows, new: &mut [Settled], meter: &mut Meter) -> Result<(), Stop> {
    let mut waiting: Vec<u32> = (0..new.len()).map(|row| moves.count(row)).collect();
    for row in (0..new.len()).filter(|_| !old.is_empty()) {
        moves.each(row, |option| waiting[row] -= u32::from(old.get(option).is_some_and(|old| old.grundy != NONE)));
    }
    let mut ready: Vec<usize> = (0..new.len()).filter(|&row| waiting[row] == 0).collect();
    let mut seen: Vec<bool> = Vec::new();
    while let Some(row) = ready.pop() {
        meter.tick(4 + u64::from(moves.count(row) / 2))?;
        seen.clear();
        seen.resize(moves.count(row) as usize, false);
        moves.each(row, |option| {
            let grundy = old.get(option).unwrap_or_else(|| &new[option - old.len()]).grundy;
            seen.get_mut(grundy as usize).into_iter().for_each(|seen| *seen = true);
        });
        new[row].grundy = seen.iter().take_while(|&&seen| seen).count() as u32;
        parents.each(row, |parent| {
            waiting[parent] -= 1;
            ready.extend((waiting[parent] == 0).then_some(parent));
        });
    }
    Ok(())
}
