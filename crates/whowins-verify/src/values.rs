//! The values of all positions, or of all inputs, as an automaton. Nothing here says that they are right.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Prefix, Track};
use whowins_rules::{Instance, Int, Outcome};

use crate::error::Result;
use crate::translation::{ints, naturals, value_track};

/// What is asked about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Who wins.
    Outcome,
    /// The Grundy value.
    Grundy,
}

impl Goal {
    /// Whether positions of `instance` can be valued by this alone: a split is judged by its parts' Grundy values.
    pub(crate) fn decides(self, instance: &Instance) -> bool {
        match self {
            Goal::Outcome => !instance.rules().has_splits(),
            Goal::Grundy => instance.has_grundy_values(),
        }
    }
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
    /// The values that are the outputs of `dfa`.
    pub fn of_outputs(goal: Goal, dfa: Dfa) -> Values {
        match goal {
            Goal::Outcome => Values::Outcomes(dfa),
            Goal::Grundy => Values::Nimbers(dfa),
        }
    }

    /// Outcomes from the losing and the drawn tuples.
    pub fn of_sets(lose: &Dfa, draw: &Dfa, budget: &Budget) -> Result<Values> {
        let outcome = |loses, draws| match (loses, draws) {
            (0, 0) => Outcome::Win,
            (0, _) => Outcome::Draw,
            _ => Outcome::Lose,
        };
        Ok(Values::Outcomes(lose.zip(draw, |loses, draws| outcome(loses, draws) as u32, budget)?))
    }

    /// The outcomes that Grundy values give.
    pub(crate) fn to_outcomes(&self, budget: &Budget) -> Result<Values> {
        let no_draws = Dfa::constant(self.dfa().numeration(), 0);
        Values::of_sets(&self.with_outcome(Outcome::Lose, budget)?, &no_draws, budget)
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
    pub fn tracks(&self) -> &[Track] {
        let tracks = self.dfa().tracks();
        &tracks[..tracks.len() - usize::from(matches!(self, Values::Graph(_)))]
    }

    /// The outcome as a number, or the Grundy value, of one tuple.
    pub fn at(&self, tuple: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let Values::Graph(graph) = self else { return Ok(Some(self.dfa().output(&naturals(tuple), budget)?.into())) };
        let given: Vec<_> = self.tracks().iter().copied().zip(naturals(tuple)).collect();
        Ok(graph.solutions(&given, 1, budget)?.pop().and_then(|found| ints(found).pop()))
    }

    /// The tuples with this outcome.
    pub fn with_outcome(&self, outcome: Outcome, budget: &Budget) -> Result<Dfa> {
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
    pub fn graph(&self, budget: &Budget) -> Result<Dfa> {
        if let Values::Graph(graph) = self {
            return Ok(graph.clone());
        }
        let dfa = self.dfa();
        let numeration = dfa.numeration();
        let most = u64::from(dfa.outputs().iter().copied().max().unwrap_or(0));
        // This reads the value's track, and gives the number there, or one that is no output.
        let step = |_, prefix: &Prefix, digit| {
            let longer = numeration.push(*prefix, digit);
            if longer.value <= most { longer } else { Prefix::BEYOND }
        };
        let output = |prefix: &Prefix| prefix.value.min(most + 1) as u32;
        let value = Dfa::from_machine(numeration, &[value_track(0)], Prefix::default(), step, output, budget)?;
        Ok(dfa.zip(&value, |output, value| u32::from(output == value), budget)?)
    }
}

/// The outcome under normal play, from whether the Grundy value is 0.
pub fn outcome_of(is_zero: bool) -> Outcome {
    if is_zero { Outcome::Lose } else { Outcome::Win }
}
