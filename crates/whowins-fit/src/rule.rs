//! What a rule says, and its value at some inputs.

use whowins_budget::Budget;
use whowins_rules::{
    Cond, Datum, Diagnostic, Error, Game, Instance, Int, Num, Outcome, ParamValue, QueryScope, Source, Sum,
};

use crate::MemberAutomaton;

/// What a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Quantity {
    Outcome,
    Grundy,
    Score,
}

/// An expression over a game's inputs and params. The tree is what the text means, so what is shown is what is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written<T> {
    /// In the rule language.
    pub text: String,
    /// The same, checked.
    pub tree: T,
}

/// The value of a start, for the player who starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Where it is a loss, and where else it is a draw, if it ever is. All other starts are wins.
    #[allow(missing_docs)]
    Outcome { lose: Written<Cond>, draw: Option<Written<Cond>> },
    /// The Grundy value.
    Grundy(Written<Num>),
    /// The score.
    Score(Written<Num>),
    /// An automaton that reads the members of one input.
    Automaton(MemberAutomaton),
}

/// A formula, and the inputs that it speaks of. It may be false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// What it says.
    pub formula: Formula,
    /// Its premises: those of the game's `assume` lines and `limits` that it needs. It says nothing where one fails.
    pub given: Vec<Written<Cond>>,
}

/// The value of one start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// For the player who starts.
    pub outcome: Outcome,
    /// The Grundy value or the score, where that is the quantity.
    pub number: Option<Int>,
}

impl Written<Cond> {
    /// Checks a condition. `origin` names it in messages.
    pub fn cond(game: &Game, origin: &str, text: &str) -> Result<Written<Cond>, Diagnostic> {
        Ok(Written { text: text.to_owned(), tree: QueryScope::new(game, &[]).cond(&Source::new(origin, text))? })
    }
}

impl Written<Num> {
    /// Checks a number. `origin` names it in messages.
    pub fn num(game: &Game, origin: &str, text: &str) -> Result<Written<Num>, Diagnostic> {
        Ok(Written { text: text.to_owned(), tree: QueryScope::new(game, &[]).num(&Source::new(origin, text))? })
    }
}

impl Rule {
    /// What it is about.
    pub fn quantity(&self) -> Quantity {
        todo!()
    }

    /// What it says of these inputs, in n log n time; `None` where a premise fails or the formula is an error.
    pub fn at(&self, _instance: &Instance, _inputs: &[Datum], _budget: &Budget) -> Result<Option<Verdict>, Error> {
        let _: Option<ParamValue> = None;
        todo!()
    }

    /// The same for the inputs that `sum` is the start of; `None` too where none can be told from it.
    pub fn at_sum(&self, _instance: &Instance, _sum: &Sum, _budget: &Budget) -> Result<Option<Verdict>, Error> {
        todo!()
    }
}
