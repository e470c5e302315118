//! The whole of `prove` for games on lists and text: a rule is fitted or claimed, and put before the verifier.

use whowins_budget::Budget;
use whowins_fit::{Counterexample, Evidence, Fitted, Formula, Rule, Subject};
use whowins_rules::{Datum, Error, Instance};

use crate::{Obstacle, Proved};

/// Whether rules over lists and text are what `prove` looks for in this game.
pub fn has_list_inputs(instance: &Instance) -> bool {
    instance.game().input_types.iter().any(|kind| kind.member().is_some())
}

/// Why a rule holds for every length and every size of member, under one instance's params and the rule's premises.
#[derive(Clone, Debug)]
pub enum RuleProof {
    /// The members are independent parts, and this is the theorem about one part.
    Parts(Proved),
    /// By induction over play, and over the members.
    Induction {
        /// What every move lowers, in the rule language and in dictionary order.
        ranking: Vec<Descent>,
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

/// The search for a rule and its proof, which goes on from where it was stopped.
pub struct RuleSearch {}

impl RuleSearch {
    /// It has done no work yet.
    pub fn new(_subject: &Subject) -> RuleSearch {
        todo!()
    }

    /// The rule, as soon as one has survived its attack; `None` where the grammar is spent. No proof is tried.
    pub fn guess(&mut self, _budget: &Budget) -> Result<Option<Fitted>, Error> {
        todo!()
    }

    /// The rule and its standing under the subject's own params. A spent budget is no error.
    pub fn find(&mut self, _budget: &Budget) -> Result<RuleFinding, Error> {
        todo!()
    }
}

/// Tries to prove `rule` for every length, within a fixed number of steps. The rule that comes back has the same
/// formula, and the premises that the proof needs.
pub fn prove_rule(_instance: &Instance, _rule: &Rule, _budget: &Budget) -> Result<(Rule, RuleProof), Obstacle> {
    todo!()
}

/// Judges a user's formula, under the game's promises. A spent budget is no error.
pub fn judge_formula(_subject: &Subject, _formula: Formula, _budget: &Budget) -> Result<RuleFinding, Error> {
    todo!()
}
