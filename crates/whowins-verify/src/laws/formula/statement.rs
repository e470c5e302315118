//! What a formula says of a family. Nothing here says that it is right.

use whowins_rules::{Calculator, Cond, Error, Int, Node, Num, Outcome, Sum};

use crate::laws::Valuation;
use crate::{Goal, outcome_of};

/// The value of a position, over its coordinates and the free params. It has no `let`s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Where it is a loss, and where else it is a draw. All other positions are wins.
    #[allow(missing_docs)]
    Outcome { lose: Cond, draw: Cond },
    /// The Grundy value. Where `vague` holds, it says only that the value is not 0.
    #[allow(missing_docs)]
    Grundy { value: Num, vague: Cond },
}

/// A formula, and the members of a family that it speaks of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Its premises, over the free params alone.
    pub given: Vec<Cond>,
    /// What it says of every legal position.
    pub formula: Formula,
}

impl Formula {
    /// Whether it is about Grundy values, or only outcomes.
    pub fn goal(&self) -> Goal {
        match self {
            Formula::Outcome { .. } => Goal::Outcome,
            Formula::Grundy { .. } => Goal::Grundy,
        }
    }

    /// Its two expressions.
    pub fn nodes(&self) -> [Node<'_>; 2] {
        match self {
            Formula::Outcome { lose, draw } => [Node::Cond(lose), Node::Cond(draw)],
            Formula::Grundy { value, vague } => [Node::Num(value), Node::Cond(vague)],
        }
    }
}

impl Statement {
    /// The same without `let`s.
    pub(super) fn written_out(&self) -> Statement {
        let plain = |cond: &Cond| cond.substitute(&|_| None);
        let formula = match &self.formula {
            Formula::Outcome { lose, draw } => Formula::Outcome { lose: plain(lose), draw: plain(draw) },
            Formula::Grundy { value, vague } => {
                Formula::Grundy { value: value.substitute(&|_| None), vague: plain(vague) }
            }
        };
        Statement { given: self.given.iter().map(plain).collect(), formula }
    }

    /// What it says of a sum under the params of `calculator`. `None` where they break a premise, or it does not decide
    /// such a sum.
    pub fn value(&self, sum: &Sum, calculator: &mut Calculator) -> Result<Option<Valuation>, Error> {
        for premise in &self.given {
            if !calculator.cond(premise)? {
                return Ok(None);
            }
        }
        match &self.formula {
            Formula::Outcome { lose, draw } => {
                let Some(position) = sum.single() else { return Ok(None) };
                let outcome = match calculator.at(position.numbers()).cond(lose)? {
                    true => Outcome::Lose,
                    false if calculator.cond(draw)? => Outcome::Draw,
                    false => Outcome::Win,
                };
                Ok(Some(Valuation { outcome, grundy: None }))
            }
            Formula::Grundy { value, vague } => {
                let mut total = Int::ZERO;
                // Equal parts cancel, whatever their value.
                let mut unpaired = Vec::new();
                for (position, _) in sum.parts().filter(|(_, copies)| copies.is_odd()) {
                    if !calculator.at(position.numbers()).cond(vague)? {
                        total = &total ^ &calculator.num(value)?;
                    } else if let Some(twin) = unpaired.iter().position(|&other| other == position) {
                        unpaired.swap_remove(twin);
                    } else if unpaired.len() < MOST_UNPAIRED {
                        unpaired.push(position);
                    } else {
                        return Ok(None);
                    }
                }
                Ok(match unpaired.len() {
                    0 => Some(Valuation { outcome: outcome_of(total.is_zero()), grundy: Some(total) }),
                    1 if total.is_zero() => Some(Valuation { outcome: Outcome::Win, grundy: None }),
                    _ => None,
                })
            }
        }
    }
}

/// How many parts of unknown value may wait for their twins.
const MOST_UNPAIRED: usize = 16;
