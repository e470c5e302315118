//! Good moves from a rule, without listing all moves.

mod block;
mod domain;
mod hints;
mod referee;
mod seek;
mod sieve;

use whowins_budget::Budget;
use whowins_rules::{Bonus, CmpOp, Error, Instance, Int, Outcome, Sum};

pub(crate) use referee::{Goal, Referee, after_move};
pub(crate) use seek::{Found, Quest};

use crate::{Prepared, Quantity, Rule};

/// The steps of a first search.
const BRIEF_EFFORT: u64 = 1_000_000;
/// The steps that the second may take whatever the position's size.
const LEAST_EFFORT: u64 = 15_000_000;
/// Beyond those, it may take as many as it needs to value the position so many times, and some more for each move.
const VALUATIONS: u64 = 50;
const VALUATIONS_A_MOVE: u64 = 4;
const MOST_MOVES_PAID_FOR: u64 = 1_000;
/// The effort for a sum lasts for so many parts whose moves cannot all be judged.
const PARTS_IN_DOUBT: u64 = 4;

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
    let valuation = counted.steps_spent().max(sum.bytes() / 4);
    let valuations = VALUATIONS + VALUATIONS_A_MOVE * MOST_MOVES_PAID_FOR.min(limit as u64);
    let values = part_values(referee, sum, budget)?;
    let seek = |limit, effort| {
        let quest = Quest { referee, sum, goal: Goal(CmpOp::Eq, worth.clone()), limit, effort };
        values.as_ref().map_or_else(|| quest.seek(budget), |values| part_by_part(&quest, values, budget))
    };
    // Only the search for one more can tell that there are just `limit`, and that is not worth much time.
    let mut found = seek(limit.saturating_add(1), BRIEF_EFFORT)?;
    if !found.is_complete && found.moves.len() < limit {
        found = seek(limit, LEAST_EFFORT.saturating_add(valuations.saturating_mul(valuation)))?;
    }
    Ok(GoodMoves { moves: found.moves.into_iter().take(limit).collect(), is_complete: found.is_complete })
}

/// The Grundy value of each part of a sum, where the rule tells them all.
fn part_values(referee: Referee<'_>, sum: &Sum, budget: &Budget) -> Result<Option<Vec<Int>>, Error> {
    if referee.rule.quantity() != Quantity::Grundy || sum.single().is_some() {
        return Ok(None);
    }
    sum.parts().map(|(part, _)| Ok(referee.value(&Sum::of(part), budget)?.map(|verdict| verdict.worth()))).collect()
}

/// Under Sprague and Grundy's theorem each part has a goal of its own: the xor of all the others.
fn part_by_part(quest: &Quest<'_>, values: &[Int], budget: &Budget) -> Result<Found, Error> {
    let counted = &budget.with_steps(u64::MAX);
    let odd = quest.sum.parts().zip(values).filter(|((_, copies), _)| copies.is_odd());
    let total = odd.fold(Int::ZERO, |total, (_, value)| &total ^ value);
    let mut parts: Vec<_> = quest.sum.parts().map(|(part, _)| part).enumerate().collect();
    // A part is sure to have a move to any lesser value.
    parts.sort_by_key(|&(index, _)| &values[index] ^ &total > values[index]);
    let mut all = Found { is_complete: true, ..Found::default() };
    for (index, part) in parts {
        if all.moves.len() >= quest.limit || counted.steps_spent() >= quest.effort {
            return Ok(Found { is_complete: false, ..all });
        }
        let goal = Goal(CmpOp::Eq, &values[index] ^ &total);
        let (limit, effort) = (quest.limit - all.moves.len(), quest.effort / PARTS_IN_DOUBT);
        let found = Quest { referee: quest.referee, sum: &Sum::of(part), goal, limit, effort }.seek(counted)?;
        all.moves.extend(found.moves.into_iter().map(|(_, left, bonus)| (index, left, bonus)));
        all.is_complete &= found.is_complete;
    }
    Ok(all)
}
