//! What follows from a position being legal.

use whowins_rules::{CmpOp, Game, Num, PartRule};

use super::Facts;

/// `left OP right`.
#[allow(missing_docs)]
pub struct Comparison {
    pub left: Num,
    pub op: CmpOp,
    pub right: Num,
}

/// The comparisons that all hold exactly where `position` is legal.
pub fn legality(game: &Game, position: &[Num]) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for (axis, coordinate) in position.iter().enumerate() {
        let mut require = |op, right| comparisons.push(Comparison { left: coordinate.clone(), op, right });
        match game.state.get(axis).and_then(|variable| variable.range.clone()) {
            Some((low, high)) => {
                require(CmpOp::Ge, low);
                require(CmpOp::Ge, 0.into());
                require(CmpOp::Le, high);
            }
            None => require(CmpOp::Ge, 0.into()),
        }
    }
    comparisons
}

impl Facts {
    /// Learns that `position` is legal.
    pub(crate) fn assume_legal(&mut self, game: &Game, position: &[Num]) {
        for Comparison { left, op, right } in legality(game, position) {
            self.compare(&left, op, &right);
        }
    }

    /// These facts, where there is a copy of `part` and it is legal.
    #[must_use]
    pub fn with_part(&self, game: &Game, part: &PartRule) -> Facts {
        let mut facts = self.clone();
        if let Some(copies) = &part.copies {
            facts.compare(copies, CmpOp::Gt, &0.into());
        }
        facts.assume_legal(game, &part.target);
        facts
    }
}
