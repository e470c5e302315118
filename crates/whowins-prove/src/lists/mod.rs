//! The whole of `prove` for games on lists and text: a rule is fitted or claimed, and put before the verifier.
//!
//! | module | what it does |
//! | --- | --- |
//! | `search` | puts fitted rules on trial |
//! | `claim` | the same for a user's formula |
//! | `parts` | a rule from the theorem about one heap, where the members are heaps |
//! | `statement` | the ways to state a rule so that no move leaves its premises |
//! | `induction` | the rankings and tactics that the verifier is handed |

mod claim;
mod induction;
mod parts;
mod search;
mod statement;

pub use claim::judge_formula;
pub use search::{RuleSearch, prove_rule};
use whowins_fit::{Counterexample, Evidence, Rule};
use whowins_rules::{Datum, Instance};
use whowins_verify::lists::ListTheorem;

use crate::{Obstacle, Proved};

/// Whether rules over lists and text are what `prove` looks for in this game.
pub fn has_list_inputs(instance: &Instance) -> bool {
    instance.game().input_types.iter().any(|kind| kind.member().is_some())
}

/// Why a rule holds for every length and every size of member, under one instance's params and the rule's premises.
#[derive(Clone, Debug)]
pub enum RuleProof {
    /// The start makes the inputs into one or more positions on numbers, and this is the theorem about one position.
    Parts(Proved),
    /// By induction over play, and over the members.
    Induction {
        /// What every move lowers, in the rule language and in dictionary order.
        ranking: Vec<Descent>,
        /// What the verifier confirmed.
        theorem: Box<ListTheorem>,
    },
}

/// One step of a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Descent {
    /// A natural number, in the rule language.
    Number(String),
    /// The list or text of that name, in dictionary order among those of its length, from its start or from its end.
    #[allow(missing_docs)]
    Members { name: String, from_end: bool },
}

/// How far a rule can be trusted, under one instance's params.
#[derive(Clone, Debug)]
pub enum Standing {
    /// It is a theorem.
    Proved(RuleProof),
    /// It may be false.
    Conjecture {
        /// It is proved, whatever the members, for every length up to this.
        proved_up_to: Option<usize>,
        /// Why no more is proved.
        reason: Obstacle,
    },
}

/// What became of the search for a rule, or of a claim.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a request has one")]
pub enum RuleFinding {
    /// Nothing contradicts it.
    #[allow(missing_docs)]
    Found { rule: Rule, evidence: Evidence, standing: Standing },
    /// The claim is wrong at this start.
    Refuted(Counterexample),
    /// The claim contradicts the game's rules at these inputs, so it is wrong there or one move on. They are too large
    /// to solve.
    Inconsistent(Vec<Datum>),
    /// No rule was found, or the claim could not be tried.
    #[allow(missing_docs)]
    Unknown { evidence: Evidence, reason: Obstacle },
}
