//! Retrograde analysis: outcomes and plies where play may loop.
//!
//! Results spread backwards along the moves, the quickest first. A position is won once an option is lost, and lost once
//! all its options are won. What this never reaches is a draw.

mod rows;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use whowins_budget::{Budget, Stop};
use whowins_rules::Outcome;

use crate::Value;
pub(crate) use rows::Rows;

/// The bytes that the analysis needs for each position, beside the moves.
const BYTES_EACH: u64 = 48;

/// An outcome, and unless it is a draw, the plies until it.
#[derive(Clone, Copy)]
pub(crate) struct Timed {
    pub outcome: Outcome,
    pub plies: u32,
}

impl Timed {
    pub fn at_once(outcome: Outcome) -> Timed {
        Timed { outcome, plies: 0 }
    }

    pub fn value(self) -> Value {
        let plies = (self.outcome != Outcome::Draw).then_some(self.plies.into());
        Value { plies, ..Value::of_outcome(self.outcome) }
    }
}

/// The moves from the positions that are numbered from `first` on; position `first + i` has row i.
pub(crate) struct Subgraph<'a> {
    pub first: usize,
    pub moves: &'a Rows,
    /// For each row, the rows that have a move to it.
    pub parents: Rows,
    /// For each row, if there are any such: whether it is a pass. A move that is made `again` leads to a pass, whose one
    /// move, to the real target, is no ply.
    pub passes: &'a [bool],
}

/// A result that is waiting for all quicker ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    plies: u32,
    row: u32,
    outcome: Outcome,
}

/// The candidates, quickest first. Most are as quick as the last that was taken, or one ply slower, and need no heap.
#[derive(Default)]
struct Queue {
    plies: u32,
    soon: VecDeque<Candidate>,
    later: BinaryHeap<Reverse<Candidate>>,
}

impl Queue {
    fn push(&mut self, candidate: Candidate) {
        match candidate.plies - self.plies {
            0 => self.soon.push_front(candidate),
            1 => self.soon.push_back(candidate),
            _ => self.later.push(Reverse(candidate)),
        }
    }

    fn pop(&mut self) -> Option<Candidate> {
        let is_later = |next: &Candidate| self.soon.front().is_none_or(|soon| next.plies < soon.plies);
        let next = match self.later.peek() {
            Some(Reverse(next)) if is_later(next) => self.later.pop()?.0,
            _ => self.soon.pop_front()?,
        };
        self.plies = next.plies;
        Some(next)
    }
}

impl<'a> Subgraph<'a> {
    pub fn new(first: usize, moves: &'a Rows, budget: &Budget) -> Result<Subgraph<'a>, Stop> {
        Ok(Subgraph { first, moves, parents: moves.reversed(first, budget)?, passes: &[] })
    }

    /// The result of each row. `given` has that of each row without moves, and `earlier` that of each position before
    /// `first`. A position past the last row counts as a draw, so the wins and losses hold whatever it really is.
    pub fn solve(
        &self,
        given: &[Option<Timed>],
        earlier: impl Fn(usize) -> Timed,
        budget: &Budget,
    ) -> Result<Vec<Timed>, Stop> {
        let _memory = budget.reserve(BYTES_EACH * given.len() as u64)?;
        let mut meter = budget.meter();
        // Until a row is decided it counts as drawn, and its plies are those of its slowest loss so far.
        let mut results = vec![Timed::at_once(Outcome::Draw); given.len()];
        // How many options of each row are not known to be won; 0 once it needs no more news.
        let mut open: Vec<u32> = (0..given.len()).map(|row| self.moves.count(row)).collect();
        let mut queue = Queue::default();
        let candidate = |outcome, plies, row: usize| Candidate { plies, row: row as u32, outcome };
        let later = |plies: u32, row: usize| plies + u32::from(self.passes.get(row) != Some(&true));

        for (row, &given) in given.iter().enumerate() {
            let mut quickest_win: Option<u32> = None;
            if self.first > 0 {
                meter.tick(1 + u64::from(self.moves.count(row) / 4))?;
                self.moves.each(row, |option| match (option < self.first).then(|| earlier(option)) {
                    Some(Timed { outcome: Outcome::Lose, plies }) => {
                        quickest_win = Some(quickest_win.unwrap_or(u32::MAX).min(later(plies, row)));
                    }
                    Some(Timed { outcome: Outcome::Win, plies }) => {
                        open[row] -= 1;
                        results[row].plies = results[row].plies.max(later(plies, row));
                    }
                    _ => {}
                });
            }
            match (given, quickest_win) {
                (Some(Timed { outcome: Outcome::Draw, .. }), _) => {}
                (Some(Timed { outcome, plies }), _) => queue.push(candidate(outcome, plies, row)),
                (None, Some(plies)) => queue.push(candidate(Outcome::Win, plies, row)),
                (None, None) if open[row] == 0 => queue.push(candidate(Outcome::Lose, results[row].plies, row)),
                (None, None) => {}
            }
        }

        while let Some(Candidate { plies, row, outcome }) = queue.pop() {
            let row = row as usize;
            if results[row].outcome != Outcome::Draw {
                continue;
            }
            meter.tick(8 + u64::from(self.parents.count(row) / 4))?;
            results[row] = Timed { outcome, plies };
            open[row] = 0;
            self.parents.each(row, |parent| match open[parent] {
                0 => {}
                _ if outcome == Outcome::Lose => {
                    open[parent] = 0;
                    queue.push(candidate(Outcome::Win, later(plies, parent), parent));
                }
                1 => {
                    open[parent] = 0;
                    queue.push(candidate(Outcome::Lose, results[parent].plies.max(later(plies, parent)), parent));
                }
                _ => open[parent] -= 1,
            });
        }
        Ok(results)
    }
}
