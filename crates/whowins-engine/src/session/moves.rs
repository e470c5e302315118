//! The moves that keep a win or a draw.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_prove::Goal;
use whowins_rules::{Outcome, Sum};
use whowins_table::{Solver, Wanted};

use super::{Decision, Session, optional};
use crate::Fallible;

/// What `sum` becomes when one copy of its part `index` is replaced by `left`.
pub fn after(sum: &Sum, index: usize, left: &Sum) -> Sum {
    let mut next = Sum::default();
    for (at, (position, copies)) in sum.parts().enumerate() {
        next.push(position, copies - i64::from(at == index));
        if at == index {
            next.extend(left);
        }
    }
    next
}

/// The first moves in the order of plies where known, then part, then target; one more than is wanted.
type Best = BTreeSet<(Option<u64>, usize, Sum)>;

fn nimber(solver: &mut Solver, sum: &Sum, budget: &Budget) -> Fallible<Option<u64>> {
    Ok(solver.value(sum, Wanted::GRUNDY, budget)?.grundy)
}

impl Session {
    /// Some move that keeps a win or a draw.
    pub fn good_move(&mut self, sum: &Sum) -> Fallible<Option<(usize, Sum)>> {
        let decision = self.decide(sum, Goal::Outcome)?;
        let (mut moves, _) = self.good_moves(sum, &decision, false, 1)?;
        Ok(moves.pop())
    }

    /// The first `limit` moves that keep the outcome, in the order of their `plies` if a table has those; and whether there
    /// are, or may be, more.
    pub(super) fn good_moves(
        &mut self,
        sum: &Sum,
        decision: &Decision,
        plies: bool,
        limit: usize,
    ) -> Fallible<(Vec<(usize, Sum)>, bool)> {
        let outcome = decision.outcome;
        let (mut moves, complete) = match &decision.theorem {
            _ if outcome == Outcome::Lose => (Vec::new(), true),
            Some(theorem) if !plies => {
                let found = optional(theorem.good_moves(sum, limit + 1, &self.budget))?.flatten();
                found.map_or((Vec::new(), false), |moves| (moves, true))
            }
            _ => {
                let mut best = Best::new();
                let complete = optional(self.try_every_move(sum, outcome, plies, limit + 1, &mut best))?.is_some();
                (best.into_iter().map(|(_, index, left)| (index, left)).collect(), complete)
            }
        };
        let more = !complete || moves.len() > limit;
        moves.truncate(limit);
        Ok((moves, more))
    }

    fn try_every_move(
        &mut self,
        sum: &Sum,
        outcome: Outcome,
        plies: bool,
        most: usize,
        best: &mut Best,
    ) -> Fallible<()> {
        let Session { evaluator, solver, budget, instance, .. } = self;
        // With Grundy values, a move can be judged without the other parts.
        let by_parts = !plies && sum.single().is_none() && instance.has_grundy_values();
        let total = if by_parts { nimber(solver, sum, budget)? } else { None };
        for (index, (position, _)) in sum.parts().enumerate() {
            if (!plies && best.len() == most) || evaluator.ending(position)?.is_some() {
                break;
            }
            let aim = match total {
                Some(total) => nimber(solver, &Sum::of(position), budget)?.map(|own| total ^ own),
                None => None,
            };
            evaluator.each_move(position, |left| {
                let rank = if aim.is_some() {
                    (nimber(solver, left, budget)? == aim).then_some(None)
                } else {
                    let value = solver.value(&after(sum, index, left), Wanted { plies, ..Wanted::OUTCOME }, budget)?;
                    (value.outcome == outcome.opposite()).then_some(value.plies.filter(|_| plies))
                };
                best.extend(rank.map(|rank| (rank, index, left.clone())));
                if best.len() > most {
                    best.pop_last();
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }
}
