//! Good moves from a rule, without listing all moves.

mod domain;
mod hints;
mod referee;
mod seek;

use whowins_budget::Budget;
use whowins_rules::{Bonus, CmpOp, Error, Instance, Int, Outcome, Sum};

pub(crate) use referee::{Goal, Referee, after_move};
pub(crate) use seek::{Found, Quest};

use crate::{Prepared, Quantity, Rule};

/// The steps that a search may take whatever the position's size.
const LEAST_EFFORT: u64 = 30_000_000;
/// Beyond those, it may take as many as it needs to value the position so many times, and some more for each move.
const VALUATIONS: u64 = 100;
const VALUATIONS_A_MOVE: u64 = 4;
const MOST_MOVES_PAID_FOR: u64 = 1_000;

/// Moves that keep a win, a draw or the score, if the rule is right.
#[derive(Clone, Debug, Default)]
pub struct GoodMoves {
    /// The part that each is made in, what it leaves of that, and its bonus; sorted, and each once.
    pub moves: Vec<(usize, Sum, Bonus)>,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// Up to `limit` good moves from `sum`. A lost position has none, unless it is played for a score.
pub fn good_moves(
    rule: &Rule,
    instance: &Instance,
    sum: &Sum,
    limit: usize,
    budget: &Budget,
) -> Result<GoodMoves, Error> {
    let referee = Referee { rule: &Prepared::new(rule), instance };
    let counted = budget.with_steps(u64::MAX);
    let Some(verdict) = referee.value(sum, &counted)?.filter(|_| referee.can_judge_moves()) else {
        return Ok(GoodMoves::default());
    };
    let worth = match rule.quantity() {
        Quantity::Outcome | Quantity::Grundy if verdict.outcome == Outcome::Lose => {
            return Ok(GoodMoves { moves: Vec::new(), is_complete: true });
        }
        Quantity::Grundy => Int::ZERO,
        Quantity::Outcome | Quantity::Score => verdict.worth(),
    };
    let valuations = VALUATIONS + VALUATIONS_A_MOVE * MOST_MOVES_PAID_FOR.min(limit as u64);
    let effort = LEAST_EFFORT.saturating_add(valuations.saturating_mul(counted.steps_spent()));
    // Only the search for one more can tell that there are just `limit`.
    let quest = Quest { referee, sum, goal: Goal(CmpOp::Eq, worth), limit: limit.saturating_add(1), effort };
    let Found { moves, is_complete, .. } = quest.seek(budget)?;
    Ok(GoodMoves { moves: moves.into_iter().take(limit).collect(), is_complete })
}
