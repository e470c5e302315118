//! From a theorem about normal play to the rule of misère Nim: guesses the fickle positions.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula};
use whowins_rules::Family;
use whowins_verify::laws::misere::{Genus, GenusFormulas, MisereLaw, Reach};
use whowins_verify::translation::value_track;
use whowins_verify::{Goal, Layout};

use super::survey::Survey;
use crate::guess::learner::{Lesson, learn};
use crate::obstacle::{Attempt, Obstacle, bounded};
use crate::prover::MAX_COLOURS;
use crate::synthesis::{self, Vocabulary};
use crate::{Proved, Prover};

/// What the search for the fickle positions' formula may spend.
const FORMULA_STEPS: u64 = 10_000_000;

/// How far the search has come.
pub(super) enum Taming {
    /// The Grundy values are sought.
    Normal(Box<Prover>),
    /// The fickle positions are learned from the numbers with this many digits; with none, all of value 0 or 1 are tried.
    Fickle(Proved, usize),
    /// The law is put into the rule language.
    Formulas(Proved, MisereLaw),
}

impl Taming {
    pub fn new(family: &Family, budget: &Budget) -> Taming {
        Taming::Normal(Box::new(Prover::new(&family.first().swapped().with_state_as_inputs(), Goal::Grundy, budget)))
    }

    pub fn advance(
        &mut self,
        family: &Family,
        layout: &Layout,
        survey: &mut Survey,
        budget: &Budget,
    ) -> Attempt<MisereLaw> {
        loop {
            *self = match self {
                _ if !survey.roster.is_tame() => return Err(Obstacle::NoPattern),
                Taming::Normal(prover) => Taming::Fickle(prover.run(budget)?, 0),
                Taming::Fickle(normal, digits) => {
                    let guesses = match *digits {
                        0 => vec![below_two(normal, budget)?],
                        _ if layout.heaps.is_empty() => return Err(Obstacle::NoPattern),
                        digits => learned(normal, digits, layout, survey, budget)?,
                    };
                    let mut laws = guesses.iter().map(|fickle| MisereLaw::tame(family, normal, fickle, budget));
                    match laws.find_map(Result::transpose).transpose()? {
                        Some(law) => Taming::Formulas(normal.clone(), law),
                        None => Taming::Fickle(normal.clone(), (*digits + 1).max(2)),
                    }
                }
                Taming::Formulas(normal, law) => {
                    let restated = with_formulas(normal, law, budget)?;
                    budget.check()?;
                    return Ok(restated.unwrap_or_else(|| law.clone()));
                }
            };
        }
    }
}

/// The Grundy values under normal play, and the law of misère Nim by automata alone.
pub(crate) fn tame_by_automata(family: &Family, budget: &Budget) -> Attempt<(Proved, MisereLaw)> {
    let mut survey = Survey::new(family, budget).ok_or(Obstacle::NoPattern)?;
    let mut taming = Taming::new(family, budget);
    let law = taming.advance(family, &Layout::new(family.first(), MAX_COLOURS), &mut survey, budget)?;
    let Taming::Formulas(normal, _) = taming else { return Err(Obstacle::NoPattern) };
    Ok((normal, law))
}

/// The positions of value 0 or 1. They are the fickle ones in Nim, and in every subtraction game.
fn below_two(normal: &Proved, budget: &Budget) -> Attempt<Dfa> {
    let known = normal.positions(budget)?;
    let is_small = Formula::less(&Form::track(value_track(0)), &Form::of(2));
    let has_small_value = Formula::all([Formula::Accepts(known.values.graph(budget)?), is_small]);
    Ok(known.compile(&Formula::exists(&[value_track(0)], has_small_value), budget)?)
}

fn learned(normal: &Proved, digits: usize, layout: &Layout, survey: &mut Survey, budget: &Budget) -> Attempt<Vec<Dfa>> {
    let numeration = normal.positions(budget)?.legal.numeration();
    let places = survey.fill(layout, numeration.count(digits), budget)?;
    let is_fickle = |place: u32| Some(Genus::of_code(*survey.roster.codes().get(place as usize)?).is_fickle);
    let table = Vec::from_iter(places.iter().map(|place| u32::from(place.and_then(is_fickle) == Some(true))));
    let lesson = Lesson { layout, goal: Goal::Grundy, numeration, digits, table: &table, as_graph: false };
    Ok(learn(&lesson, budget)?.iter().map(|values| values.dfa().clone()).collect())
}

fn with_formulas(normal: &Proved, law: &MisereLaw, budget: &Budget) -> Attempt<Option<MisereLaw>> {
    let Reach::Automatic(automatic) = law.reach() else { return Ok(None) };
    let Some(nimber) = normal.position_formulas(budget).grundy else { return Ok(None) };
    let with = |fickle| law.with_formulas(GenusFormulas { nimber: nimber.clone(), fickle }, budget);
    if let Some(law) = with(GenusFormulas::below_two(&nimber).fickle)? {
        return Ok(Some(law));
    }
    let vocabulary = Vocabulary::of_positions(normal.instance(), Some(automatic.fickle.numeration()));
    let fit = |budget: &Budget| synthesis::condition(&vocabulary, &automatic.kinds(budget)?, budget);
    Ok(bounded(FORMULA_STEPS, budget, fit)?.map(with).transpose()?.flatten())
}
