//! What a theorem says, as a recurrence. No automaton counts terms, so each recurrence is checked as a relation between
//! a term and the true ones before it. The first term to break that relation is then truly a counterexample.

mod linear;
mod mex;
mod period;

pub use linear::LinearSeries;
pub use mex::MexPairs;
pub use period::ArithmeticPeriod;
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Track};
use whowins_rules::Int;
use whowins_words::words;

use crate::error::{Error, Result};
use crate::translation::big;
use crate::{Goal, LegalValues};

/// The tracks of the formulas here are below this.
const FIRST_ARGUMENT: Track = 1 << 10;

/// A statement about the values of a game with one input, or two. Nothing here says that it is right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Series {
    Period(ArithmeticPeriod),
    Linear(LinearSeries),
    Mex(MexPairs),
}

/// Legal inputs at which a statement is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Mistake {
    pub inputs: Vec<Int>,
    /// Whether they are known to be the first in the order of a table.
    pub is_least: bool,
}

impl Series {
    /// What it is about.
    pub fn goal(&self) -> Goal {
        if matches!(self, Series::Period(_)) { Goal::Grundy } else { Goal::Outcome }
    }

    /// How many inputs it speaks of.
    pub fn inputs(&self) -> usize {
        if matches!(self, Series::Mex(_)) { 2 } else { 1 }
    }

    /// `None` where it says exactly what is `known`.
    pub fn mistake(&self, known: &LegalValues, budget: &Budget) -> Result<Option<Mistake>> {
        if known.tracks().len() != self.inputs() || (self.goal() == Goal::Grundy && known.values.goal() != Goal::Grundy)
        {
            return Err(Error::Outside(words!(
                "a recurrence for other values than the theorem's",
                "与定理不是同一种值的递推式"
            )));
        }
        match self {
            Series::Period(period) => period.mistake(known, budget),
            Series::Linear(series) => series.mistake(known, budget),
            Series::Mex(pairs) => pairs.mistake(known, budget),
        }
    }
}

fn constant(value: &Int) -> Form {
    Form::of(big(value))
}

/// `set` holds the tuple of `arguments`, which are therefore natural.
fn holds(set: &Dfa, arguments: &[&Form]) -> Formula {
    let tracks = Vec::from_iter((FIRST_ARGUMENT..).take(arguments.len()));
    let equations =
        tracks.iter().zip(arguments).map(|(&track, argument)| Formula::equal(&Form::track(track), argument));
    Formula::exists(&tracks, Formula::all(equations.chain([Formula::Accepts(set.on(&tracks))])))
}

/// The tuples on `tracks` that satisfy `formula`.
fn set_of(known: &LegalValues, tracks: &[Track], formula: Formula, budget: &Budget) -> Result<Dfa> {
    Ok(Compiler::new(known.legal.numeration()).compile(&formula, budget)?.over(tracks, budget)?)
}

fn illegal_terms() -> Error {
    Error::Outside(words!("terms that are no legal inputs", "不是合法输入的项"))
}
