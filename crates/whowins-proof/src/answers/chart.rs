//! A theorem as automata over the positions, or over the inputs.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Track};
use whowins_rules::{Int, Outcome};

use super::{Periodic, Periodicity, remembered};
use crate::failure::{Attempt, Failure};
use crate::logic::{Model, big, ints, tracks, value_track};
use crate::values::{Goal, Values, outcome_of};
use crate::verify::obligations::{leaves_value, relation};
use crate::verify::{Knowledge, Theorem};

/// Proved values of the goal that was asked, and the tuples for which they count.
#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub legal: Dfa,
    pub values: Values,
}

/// A table that gives the value of any legal inputs from their digits.
///
/// Write the inputs with equally many digits, and read a column at a time from the most significant. A column's letter
/// is its digits as a number in base `numeration.radix()`, the first input's digit highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// How the inputs are written.
    pub numeration: Numeration,
    /// How many inputs it reads.
    pub tracks: usize,
    /// `next[state][letter]`, or `None` for a column that the numeration forbids there. State 0 starts.
    pub next: Vec<Vec<Option<u32>>>,
    /// By state: `Outcome as u32`, or the Grundy value, as the theorem's goal says.
    pub output: Vec<u32>,
}

impl Chart {
    pub fn tracks(&self) -> &[Track] {
        self.values.tracks()
    }

    pub fn compile(&self, formula: &Formula, budget: &Budget) -> Attempt<Dfa> {
        Ok(Compiler::new(self.legal.numeration()).compile(formula, budget)?.over(self.tracks(), budget)?)
    }

    /// The legal tuples with this outcome.
    pub fn set(&self, outcome: Outcome, budget: &Budget) -> Attempt<Dfa> {
        Ok(self.values.with_outcome(outcome, budget)?.and(&self.legal, budget)?)
    }
}

/// Grundy values as outputs where they are few, and else as their graph.
fn nimbers(graph: Dfa, budget: &Budget) -> Attempt<Values> {
    let value = value_track(0);
    let mut compiler = Compiler::new(graph.numeration());
    let tuple = &graph.tracks()[..graph.tracks().len() - 1];
    let taken = graph.project(tuple, budget)?.solutions(&[], 257, budget)?;
    let many = Formula::all([Formula::Accepts(graph.clone()), Formula::less(&Form::of(255), &Form::track(value))]);
    if !compiler.compile(&many, budget)?.is_empty() {
        return Ok(Values::Graph(graph));
    }
    let mut dfa = Dfa::constant(graph.numeration(), 0).over(tuple, budget)?;
    for nimber in taken.iter().filter_map(|found| u32::try_from(&found[0]).ok()) {
        let has =
            Formula::all([Formula::Accepts(graph.clone()), Formula::equal(&Form::track(value), &Form::of(nimber))]);
        dfa = dfa.zip(
            &compiler.compile(&Formula::exists(&[value], has), budget)?,
            |old, has| if has != 0 { nimber } else { old },
            budget,
        )?;
    }
    Ok(Values::Nimbers(dfa))
}

impl Theorem {
    /// Whether the inputs are the position itself.
    pub(crate) fn starts_at_inputs(&self) -> bool {
        self.instance().rules().starts_at_inputs(self.instance().game().inputs.len())
    }

    fn natural_values(&self, preferred: Option<Numeration>, budget: &Budget) -> Attempt<Values> {
        self.values(preferred.or(self.known_model().and_then(|model| model.numeration)), budget)
    }

    fn chart_of_positions(&self, values: Values, budget: &Budget) -> Attempt<Chart> {
        let legal = Model::legal_at(self.instance(), values.tracks());
        let legal = Compiler::new(values.dfa().numeration()).compile(&legal, budget)?.over(values.tracks(), budget)?;
        let values = match (self.asked, values) {
            (Goal::Outcome, values) if values.goal() == Goal::Grundy => Values::of_sets(
                &values.with_outcome(Outcome::Lose, budget)?,
                &Dfa::constant(legal.numeration(), 0),
                budget,
            )?,
            (_, values) => values,
        };
        Ok(Chart { legal, values })
    }

    pub(crate) fn positions(&self, budget: &Budget) -> Attempt<&Chart> {
        remembered(&self.memo.positions, || self.chart_of_positions(self.natural_values(None, budget)?, budget))
    }

    pub(crate) fn inputs(&self, budget: &Budget) -> Attempt<&Chart> {
        if self.starts_at_inputs() {
            self.positions(budget)
        } else {
            remembered(&self.memo.inputs, || self.inputs_in(None, budget))
        }
    }

    /// Like [`Theorem::inputs`], in the `preferred` numeration where the theorem can be written in it.
    pub(crate) fn inputs_in(&self, preferred: Option<Numeration>, budget: &Budget) -> Attempt<Chart> {
        let values = self.natural_values(preferred, budget)?;
        if self.starts_at_inputs() {
            return self.chart_of_positions(values, budget);
        }
        // Inputs at which the start is an error are no more legal than those that it puts out of range.
        let (pieces, fault) = Model::start(self.instance(), budget)?;
        let inputs = tracks(self.instance().game().inputs.len());
        let mut compiler = Compiler::new(values.dfa().numeration());
        let mut starts = |test: &dyn Fn(&_) -> Formula, tracks: &[Track]| -> Attempt<Dfa> {
            let formula =
                Formula::all([Formula::any(pieces.iter().map(|piece| piece.some(test(piece)))), !fault.clone()]);
            Ok(compiler.compile(&formula, budget)?.over(tracks, budget)?)
        };
        let legal = starts(&|_| Formula::Const(true), &inputs)?;
        let values = if self.asked == Goal::Outcome && self.instance().rules().starts_single() {
            let [lose, draw] = [Outcome::Lose, Outcome::Draw].map(|outcome| {
                let set = relation(values.with_outcome(outcome, budget)?);
                starts(&|piece| set(&piece.parts[0].tracks), &inputs)
            });
            Values::of_sets(&lose?, &draw?, budget)?
        } else if values.goal() == Goal::Grundy {
            let graph = relation(values.graph(budget)?);
            let graph = starts(&|piece| leaves_value(piece, &graph), &[&inputs[..], &[value_track(0)]].concat())?;
            match self.asked {
                Goal::Grundy => nimbers(graph, budget)?,
                Goal::Outcome => Values::of_sets(
                    &Values::Graph(graph).with_outcome(Outcome::Lose, budget)?,
                    &Dfa::constant(legal.numeration(), 0),
                    budget,
                )?,
            }
        } else {
            return Err(Failure::MisereSums);
        };
        Ok(Chart { legal, values })
    }

    /// The automaton over the inputs. There is none for Grundy values without bound, or for a start outside the logic,
    /// and none is given whose table would have millions of entries.
    pub fn automaton(&self, budget: &Budget) -> Option<Automaton> {
        table(self.inputs(budget).ok()?)
    }

    /// Like [`Theorem::automaton`], over the coordinates of one position.
    pub fn position_automaton(&self, budget: &Budget) -> Option<Automaton> {
        table(self.positions(budget).ok()?)
    }

    /// The states of the automaton over the inputs, and how it writes them.
    pub fn states(&self, budget: &Budget) -> Option<(usize, Numeration)> {
        let dfa = self.inputs(budget).ok()?.values.dfa();
        Some((dfa.outputs().len(), dfa.numeration()))
    }

    /// The first `count` legal inputs with this outcome, the short ones first.
    pub fn first_inputs(&self, outcome: Outcome, count: usize, budget: &Budget) -> Vec<Vec<Int>> {
        // A long period makes a huge automaton, and its table has the answer.
        if matches!(self.knowledge(), Knowledge::Periodic(_))
            && self.starts_at_inputs()
            && let Periodicity::Periodic(Periodic { preperiod, period, values }) = self.periodicity(budget)
        {
            let has_outcome = |value: u32| match self.goal() {
                Goal::Grundy => value != Periodic::ILLEGAL && outcome_of(value == 0) == outcome,
                Goal::Outcome => value == outcome as u32,
            };
            let repeated = values.iter().chain(values[*preperiod..].iter().cycle().take(count.saturating_mul(*period)));
            let found = repeated.enumerate().filter(|&(_, &value)| has_outcome(value)).map(|(n, _)| Int::from(n));
            return found.filter(|n| self.instance().bounds()[0].contains(n)).take(count).map(|n| vec![n]).collect();
        }
        let first = || -> Attempt<Vec<Vec<Int>>> {
            let set = self.inputs(budget)?.set(outcome, budget)?;
            let mut found: Vec<Vec<Int>> =
                set.paths(&[], 64, budget)?.first(20 * count).into_iter().map(ints).collect();
            found.sort_by_cached_key(|inputs| (inputs.iter().max().cloned(), inputs.clone()));
            found.truncate(count);
            Ok(found)
        };
        first().unwrap_or_default()
    }

    /// Up to `count` different legal inputs with this outcome, each within its range: the first and the last, then
    /// random ones of every length. The same seed gives the same ones.
    pub fn sample(
        &self,
        outcome: Outcome,
        ranges: &[(Int, Int)],
        seed: u64,
        count: usize,
        budget: &Budget,
    ) -> Vec<Vec<Int>> {
        let sample = || -> Attempt<Vec<Vec<Int>>> {
            let chart = self.inputs(budget)?;
            let mut set = chart.set(outcome, budget)?;
            let mut length = 0;
            for (&track, (low, high)) in chart.tracks().iter().zip(ranges) {
                let within = [
                    Formula::at_most(&Form::of(big(low)), &Form::track(track)),
                    Formula::at_most(&Form::track(track), &Form::of(big(high))),
                ];
                set = set.and(&chart.compile(&Formula::all(within), budget)?, budget)?;
                length = length.max(set.numeration().digits(high.to_big().magnitude(), budget)?.len());
            }
            let paths = set.paths(&[], length, budget)?;
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut seen = rustc_hash::FxHashSet::default();
            let random = (0..count.saturating_mul(4)).filter_map(|round| paths.random(round % length.max(1), &mut rng));
            let all = paths.first(1).into_iter().chain(paths.last()).chain(random).chain(paths.first(count));
            Ok(all.map(ints).filter(|inputs| seen.insert(inputs.clone())).take(count).collect())
        };
        sample().unwrap_or_default()
    }
}

fn table(chart: &Chart) -> Option<Automaton> {
    let (Values::Outcomes(dfa) | Values::Nimbers(dfa)) = &chart.values else { return None };
    let tracks = dfa.tracks().len();
    let radix = dfa.numeration().radix();
    let states = dfa.outputs().len();
    let letters = radix.checked_pow(tracks as u32).filter(|letters| letters.saturating_mul(states) <= 1 << 21)?;
    let column = |letter: usize| (0..tracks).rev().map(move |place| (letter / radix.pow(place as u32) % radix) as u8);
    let next =
        (0..states as u32).map(|state| (0..letters).map(|letter| dfa.next(state, column(letter))).collect()).collect();
    Some(Automaton { numeration: dfa.numeration(), tracks, next, output: dfa.outputs().to_vec() })
}
