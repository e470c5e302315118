//! The general engine: it visits only what play reaches, and applies to every game.
//!
//! A depth-first search values the positions from which all play ends, and leaves the others to retrograde analysis.
//! A sum under normal play is the xor of its parts. Its plies, and misère play, need a second search over whole sums.

mod depth_first;
mod graph;
mod loops;
mod packing;
mod slices;
mod store;

use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Convention, Diagnostic, Error, Instance, Position, Sum};
use whowins_words::words;

use crate::valuation::{Both, Grundy, Plies, Scores};
use crate::value::NimSum;
use crate::{Value, Wanted};
use depth_first::Solved;
use graph::{Graph, Over};

/// The time that work without a known end gets, unless the budget has a deadline.
pub(crate) const OPEN_ENDED: Duration = Duration::from_secs(10);

/// A sparse search with exact integers, loops, growing heaps, splits, misère sums and scores.
pub struct Search {
    instance: Instance,
    positions: Graph<Both<Plies, Grundy>>,
    sums: Graph<Plies>,
    /// In a scoring game it takes the place of the other two.
    scores: Option<Box<Graph<Scores>>>,
}

impl Search {
    /// A search that has computed nothing, and takes its memory from `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Search {
        Search {
            instance: instance.clone(),
            positions: Graph::new(instance, Over::Positions, budget),
            sums: Graph::new(instance, Over::Sums, budget),
            scores: instance.rules().is_scoring().then(|| Box::new(Graph::new(instance, Over::Positions, budget))),
        }
    }

    /// How many positions and sums it has met.
    pub fn reached(&self) -> usize {
        self.positions.store.len() + self.sums.store.len() + self.scores.as_ref().map_or(0, |scores| scores.store.len())
    }

    /// The value of a sum of legal positions.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if let (Some(scores), Some(position)) = (&mut self.scores, sum.single()) {
            let too_large = || {
                Diagnostic::new(words!("a score is too large", "分数太大"))
                    .hint(words!("a score may have up to 127 bits", "分数最多有 127 个二进制位"))
                    .into()
            };
            return scores.solve(position.numbers(), budget)?.value.ok_or_else(too_large);
        }
        if let Some(position) = sum.single()
            && let Solved { value: Some(value), splits: false, .. } =
                self.positions.solve(position.numbers(), budget)?
        {
            return Ok(Value { grundy: value.grundy.filter(|_| self.instance.has_grundy_values()), ..value });
        }
        let is_normal = self.instance.sum_convention()? == Convention::Normal;
        // This also shows that all play ends, which the search over whole sums needs.
        let by_parts = self.nim_sum(sum, budget)?;
        if is_normal && !wanted.plies {
            return Ok(by_parts);
        }
        let key = self.sums.key_of_sum(sum, budget)?;
        let whole = self.sums.solve(&key, budget)?.value.ok_or(Stop::Memory)?;
        Ok(if is_normal { whole.filled_from(by_parts) } else { whole })
    }

    /// The value of one legal position, without plies where it splits.
    pub fn position(&mut self, position: Position<'_>, budget: &Budget) -> Result<Value, Error> {
        self.value(&Sum::of(position), Wanted::GRUNDY, budget)
    }

    /// The value that the sum would have under normal play.
    fn nim_sum(&mut self, sum: &Sum, budget: &Budget) -> Result<Value, Error> {
        let mut total = NimSum::default();
        for (position, copies) in sum.parts() {
            let solved = self.positions.solve(position.numbers(), budget)?;
            if !solved.ends {
                return Err(graph::endless(&self.instance, position));
            }
            // Only a value that is too large for its code is missing.
            let grundy = solved.value.and_then(|value| value.grundy).ok_or(Stop::Memory)?;
            total.add(grundy, copies.is_odd());
        }
        Ok(total.value())
    }
}
