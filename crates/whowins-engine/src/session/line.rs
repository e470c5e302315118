//! The moves from one position with their values, and the line of play that the best of them make.

use whowins_budget::Budget;
use whowins_rules::{Outcome, Position, Sum};
use whowins_table::{Value, Wanted};

use super::Session;
use super::moves::{Move, Worth};
use crate::Fallible;

/// A move, and how the game then stands for the other player.
pub struct Prospect {
    pub left: Sum,
    pub outcome: Outcome,
    pub plies: Option<u64>,
}

impl Session {
    /// Every move from `position`, by target.
    pub(crate) fn prospects(&mut self, position: Position<'_>) -> Fallible<Vec<Prospect>> {
        let mut prospects = Vec::new();
        for (left, bonus) in self.evaluator.options(position)? {
            let value = self.solver.value(&left, Wanted { plies: true, ..Wanted::SCORE }, &self.budget)?;
            prospects.push(Prospect { left, outcome: Worth::of(&bonus, value).outcome.opposite(), plies: value.plies });
        }
        Ok(prospects)
    }

    /// Adds up to `limit` moves of best play from `start` to `line`, and says whether play is then over. Each keeps the
    /// score, or else the outcome and the plies; of several such moves it is the one with the least target.
    pub(super) fn follow(
        &mut self,
        start: &Sum,
        limit: usize,
        line: &mut Vec<Move>,
        budget: &Budget,
    ) -> Fallible<bool> {
        let wanted = Wanted { plies: true, ..Wanted::SCORE };
        let mut room = budget.reservation();
        let mut now: Value = self.solver.value(start, wanted, budget)?;
        'plies: while let Some(position) = line.last().map_or(start, |last| &last.left).single() {
            let options = self.evaluator.options(position)?;
            budget.spend(options.iter().map(|(left, _)| left.bytes() / 16).sum())?;
            if options.is_empty() || line.len() == limit {
                return Ok(options.is_empty());
            }
            for (left, bonus) in options {
                let value = self.solver.value(&left, wanted, budget)?;
                if Worth::of(&bonus, value).keeps(now.outcome, now.score)
                    && value.plies.map(|plies| plies + 1) == now.plies
                {
                    room.grow(left.bytes())?;
                    line.push(Move { part: 0, left, bonus });
                    now = value;
                    continue 'plies;
                }
            }
            break;
        }
        Ok(false)
    }
}
