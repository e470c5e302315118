//! Laws: theorems about a whole [`Family`], and those that need more than automata.
//!
//! | module | what it does |
//! | --- | --- |
//! | `arithmetic` | decides whether one condition of the rule language follows from others |
//! | `play` | writes the rules of a family as conditions |
//! | `formula` | proves a formula by induction |
//! | [`misere`] | misère sums, by the rule of misère Nim or by a quotient |
//! | [`recurrence`] | shows that the rules have a shape of moves whose values are known |
//! | [`factors`] | the terms of number theory that `arithmetic` knows |

mod arithmetic;
pub mod factors;
mod formula;
mod play;
pub mod recurrence;

pub use arithmetic::{DEFINITION, Decided, Entailment, HYPOTHESIS, Obligation, Point, defined, defined_under, entails};
pub use formula::{Aim, Formula, FormulaLaw, Induction, Ledger, Statement, Strategy};
pub use play::{Choice, Move, Part, Play};
pub mod misere;

pub use misere::MisereLaw;
pub use recurrence::RecurrenceLaw;
use whowins_budget::Budget;
use whowins_rules::{Cond, Error, Family, Instance, Int, Outcome, ParamValue, Sum};

use crate::Goal;

/// The value of a sum, for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Valuation {
    /// Who wins.
    pub outcome: Outcome,
    /// Its Grundy value, where the law knows it.
    pub grundy: Option<Int>,
}

/// The value of every legal position of each member of a family whose params keep some premises. What it holds can be
/// made only by a rule of proof. Cloning is cheap.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Law {
    Formula(FormulaLaw),
    Misere(MisereLaw),
    Recurrence(RecurrenceLaw),
}

impl Law {
    /// The games that it is about.
    pub fn family(&self) -> &Family {
        match self {
            Law::Formula(law) => law.family(),
            Law::Misere(law) => law.family(),
            Law::Recurrence(law) => law.family(),
        }
    }

    /// Its premises, over the free params.
    pub fn given(&self) -> &[Cond] {
        match self {
            Law::Formula(law) => &law.statement().given,
            Law::Misere(law) => law.given(),
            Law::Recurrence(law) => &law.claim().given,
        }
    }

    /// The implications of arithmetic that it rests on.
    pub fn obligations(&self) -> &[Obligation] {
        match self {
            Law::Formula(law) => law.obligations(),
            Law::Misere(law) => law.obligations(),
            Law::Recurrence(law) => law.obligations(),
        }
    }

    /// Whether it knows Grundy values, or only outcomes.
    pub fn knows(&self) -> Goal {
        match self {
            Law::Formula(law) => law.knows(),
            Law::Misere(_) => Goal::Outcome,
            Law::Recurrence(law) => law.knows(),
        }
    }

    /// The value of a sum of legal positions under these values of all params. `None` where the params are no member's,
    /// break a premise, or the law does not decide such a sum.
    pub fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Valuation>, Error> {
        match self {
            Law::Formula(law) => law.value(params, sum, budget),
            Law::Misere(law) => {
                Ok(law.outcome(params, sum, budget)?.map(|outcome| Valuation { outcome, grundy: None }))
            }
            Law::Recurrence(law) => law.value(params, sum, budget),
        }
    }

    /// Some moves from `sum` that keep a win or a draw, found without listing all: the index of the part, and what replaces
    /// one copy of it. There is one at least, wherever [`Law::value`] decides the sum and it has such a move.
    pub fn good_moves(&self, instance: &Instance, sum: &Sum, budget: &Budget) -> Result<Vec<(usize, Sum)>, Error> {
        match self {
            Law::Formula(law) => law.good_moves(instance, sum, budget),
            Law::Misere(law) => law.good_moves(instance, sum, budget),
            Law::Recurrence(law) => law.good_moves(instance.params(), sum, budget),
        }
    }
}
