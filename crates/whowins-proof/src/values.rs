//! The values of all positions, or of all inputs, as an automaton. Nothing here says that they are right.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Track};
use whowins_rules::{Int, Outcome};

use crate::failure::Attempt;
use crate::logic::{ints, naturals, value_track};

/// What is asked about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Who wins.
    Outcome,
    /// The Grundy value.
    Grundy,
}

/// A value for every tuple; those for illegal ones mean nothing. The automaton reads every coordinate.
#[derive(Clone, Debug)]
pub enum Values {
    /// The output is `Outcome as u32`.
    Outcomes(Dfa),
    /// The output is the Grundy value.
    Nimbers(Dfa),
    /// For Grundy values without bound: the set of tuples followed by their value.
    Graph(Dfa),
}

impl Values {
    /// Outcomes from the losing and the drawn tuples.
    pub(crate) fn of_sets(lose: &Dfa, draw: &Dfa, budget: &Budget) -> Attempt<Values> {
        let code = |loses, draws| if loses != 0 { Outcome::Lose } else if draws != 0 { Outcome::Draw } else { Outcome::Win } as u32;
        Ok(Values::Outcomes(lose.zip(draw, code, budget)?))
    }

    /// The automaton.
    pub fn dfa(&self) -> &Dfa {
        let (Values::Outcomes(dfa) | Values::Nimbers(dfa) | Values::Graph(dfa)) = self;
        dfa
    }

    /// What it gives.
    pub fn goal(&self) -> Goal {
        if matches!(self, Values::Outcomes(_)) { Goal::Outcome } else { Goal::Grundy }
    }

    /// The tracks of the coordinates.
    pub(crate) fn tracks(&self) -> &[Track] {
        let tracks = self.dfa().tracks();
        &tracks[..tracks.len() - usize::from(matches!(self, Values::Graph(_)))]
    }

    /// The outcome as a number, or the Grundy value, of one tuple.
    pub(crate) fn at(&self, tuple: &[Int], budget: &Budget) -> Attempt<Option<Int>> {
        let Values::Graph(graph) = self else { return Ok(Some(self.dfa().output(&naturals(tuple), budget)?.into())) };
        let given: Vec<_> = self.tracks().iter().copied().zip(naturals(tuple)).collect();
        Ok(graph.solutions(&given, 1, budget)?.pop().and_then(|found| ints(found).pop()))
    }

    /// The tuples with this outcome.
    pub(crate) fn with_outcome(&self, outcome: Outcome, budget: &Budget) -> Attempt<Dfa> {
        Ok(match self {
            Values::Outcomes(dfa) => dfa.select(|output| output == outcome as u32, budget)?,
            Values::Nimbers(dfa) => dfa.select(|nimber| outcome_of(nimber == 0) == outcome, budget)?,
            Values::Graph(graph) => {
                let zero = Formula::equal(&Form::track(value_track(0)), &Form::default());
                let formula = Formula::exists(&[value_track(0)], Formula::all([Formula::Accepts(graph.clone()), zero]));
                let losing =
                    Compiler::new(graph.numeration()).compile(&formula, budget)?.over(self.tracks(), budget)?;
                losing.select(|loses| outcome_of(loses != 0) == outcome, budget)?
            }
        })
    }

    /// The set of tuples followed by their value.
    pub(crate) fn graph(&self, budget: &Budget) -> Attempt<Dfa> {
        if let Values::Graph(graph) = self {
            return Ok(graph.clone());
        }
        let (dfa, numeration) = (self.dfa(), self.dfa().numeration());
        let most = u64::from(dfa.outputs().iter().copied().max().unwrap_or(0));
        let step = |_, prefix: &_, digit| {
            Some(numeration.push(*prefix, digit))
                .filter(|next| next.value <= most)
                .unwrap_or(whowins_logic::Prefix::BEYOND)
        };
        let value = Dfa::from_machine(
            numeration,
            &[value_track(0)],
            Default::default(),
            step,
            |prefix| prefix.value.min(most + 1) as u32,
            budget,
        )?;
        Ok(dfa.zip(&value, |output, value| u32::from(output == value), budget)?)
    }
}

/// The outcome under normal play, from whether the Grundy value is 0.
pub(crate) fn outcome_of(is_zero: bool) -> Outcome {
    if is_zero { Outcome::Lose } else { Outcome::Win }
}
