//! Rankings: why play ends.

use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Track};
use whowins_rules::Num;

use crate::error::Result;
use crate::translation::{Scope, Translator};

/// Numbers over a position, compared from the left. A move *lowers* the ranking when it lowers one that is not
/// negative and raises none before it. That cannot happen for ever: the leftmost number to be lowered without end
/// would at last only fall, and yet stay natural.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking(pub Vec<Num>);

/// One of the players, in a position that is not a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Winner,
    Loser,
}

impl Ranking {
    /// Going from the position on `from` to that on `to` lowers it or, unless `strictly`, raises none of its numbers.
    pub fn lowered(&self, from: &[Track], to: &[Track], strictly: bool, budget: &Budget) -> Result<Formula> {
        let mut translator = Translator::new(budget);
        let from = Scope::of(from);
        let to = Scope::of(to);
        let mut lowered = Formula::Const(!strictly);
        for num in self.0.iter().rev() {
            let mut compare = |test: fn(&Form, &Form) -> Formula| {
                translator.with(num, &from, |this, old| this.with(num, &to, |_, new| Ok(test(new, old))))
            };
            let falls =
                compare(|new, old| Formula::all([Formula::less(new, old), Formula::at_most(&Form::default(), old)]))?;
            let stays = Formula::all([compare(Formula::at_most)?, lowered]);
            lowered = Formula::any([falls, stays]);
        }
        Ok(lowered)
    }
}
