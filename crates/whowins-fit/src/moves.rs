//! Good moves from a rule, without listing all moves.

use whowins_budget::Budget;
use whowins_rules::{Bonus, Error, Instance, Sum};

use crate::Rule;

/// Moves that keep a win, a draw or the score, if the rule is right.
#[derive(Clone, Debug, Default)]
pub struct GoodMoves {
    /// The part that each is made in, what it leaves of that, and its bonus; sorted, and each once.
    pub moves: Vec<(usize, Sum, Bonus)>,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// Up to `limit` good moves from `sum`.
pub fn good_moves(
    _rule: &Rule,
    _instance: &Instance,
    _sum: &Sum,
    _limit: usize,
    _budget: &Budget,
) -> Result<GoodMoves, Error> {
    todo!()
}
