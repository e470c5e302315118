//! The least period of a theorem about one input, or the proof that there is none.
//!
//! "From some n₀ on, value(n + p) = value(n)" is itself a formula, so automata decide it. With p free that can cost
//! exponentially much, so a guess at p is checked first.

use whowins_budget::{Budget, Stop};
use whowins_logic::{Compiler, Dfa, Form, Formula, Track};
use whowins_rules::{Bounds, Int};

use crate::error::{Error, Result};
use crate::theorem::Knowledge;
use crate::translation::{ints, naturals};
use crate::{Goal, LegalValues, Period, Theorem, Values, outcome_of};

/// What deciding whether any period exists may cost.
const DECISION_STEPS: u64 = 10_000_000;
/// The values before a later preperiod, or in a longer period, are not listed.
const LONGEST_LISTED: usize = 1 << 20;
/// Rules within the logic have no constant of this many bits.
const BITS_PAST_CONSTANTS: u64 = 110;

/// The tracks of the formulas here.
const N: Track = 0;
const LATER: Track = 1;
const PERIOD: Track = 2;
const START: Track = 3;

/// Values of one input that repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Periodic {
    /// The least n₀ with value(n + period) = value(n) for all n ≥ n₀.
    pub preperiod: usize,
    /// The least such period.
    pub period: usize,
    /// For each input below `preperiod + period`: `Outcome as u32` or the Grundy value, as the theorem's goal says, or
    /// [`Periodic::ILLEGAL`].
    pub values: Vec<u32>,
}

/// Whether the values of one input repeat in the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Periodicity {
    /// They do.
    Periodic(Periodic),
    /// They do, but the values up to there are too many to list.
    #[allow(missing_docs)]
    Late { preperiod: Int, period: Int },
    /// It is proved that no period exists.
    Never,
    /// No period is known, or the game has several inputs or finitely many.
    Unknown,
}

impl Periodic {
    /// The value of an input that is not legal.
    pub const ILLEGAL: u32 = u32::MAX;

    /// Makes a true period and preperiod least. Every period is a multiple of the least.
    fn least(mut values: Vec<u32>, known: Period) -> Periodic {
        let period = least_period(&values[known.preperiod..known.end()]);
        let last_exception = (0..known.preperiod).rfind(|&n| values[n] != values[n + period]);
        let preperiod = last_exception.map_or(0, |n| n + 1);
        values.truncate(preperiod + period);
        Periodic { preperiod, period, values }
    }
}

/// The least period of the sequence that repeats `cycle` for ever.
pub fn least_period<T: PartialEq>(cycle: &[T]) -> usize {
    let length = cycle.len();
    (1..length).find(|&part| length.is_multiple_of(part) && cycle[part..] == cycle[..length - part]).unwrap_or(length)
}

impl Theorem {
    /// Whether there is a period, for a game with one input. `guess` may propose one from a stretch of values.
    pub fn decide_periodicity(&self, guess: impl Fn(&[u32]) -> Option<usize>, budget: &Budget) -> Result<Periodicity> {
        if self.instance().game().inputs.len() != 1 {
            return Ok(Periodicity::Unknown);
        }
        let takes_every_heap =
            self.starts_at_inputs() && self.instance().bounds()[0] == Bounds { low: Int::ZERO, high: None };
        let (Knowledge::Periodic(table), true) = (self.knowledge(), takes_every_heap) else {
            return of_automaton(self.inputs(budget)?, guess, budget);
        };
        let _room = budget.reserve(size_of_val(&table.values[..]) as u64)?;
        let mut values = table.values.clone();
        if table.goal == Goal::Grundy && self.goal() == Goal::Outcome {
            values.iter_mut().for_each(|value| *value = outcome_of(*value == 0) as u32);
        }
        Ok(Periodicity::Periodic(Periodic::least(values, table.period)))
    }
}

fn from_start_on(track: Track) -> Formula {
    Formula::at_most(&Form::track(START), &Form::track(track))
}

fn of_automaton(known: &LegalValues, guess: impl Fn(&[u32]) -> Option<usize>, budget: &Budget) -> Result<Periodicity> {
    let mut compiler = Compiler::new(known.legal.numeration());
    let mut is_unbounded = |set: Formula, track| -> Result<bool> {
        let has_later_member = Formula::exists(&[track], Formula::all([set, from_start_on(track)]));
        Ok(compiler.compile(&!has_later_member, budget)?.is_empty())
    };
    if !is_unbounded(Formula::Accepts(known.legal.on(&[N])), N)? {
        return Ok(Periodicity::Unknown);
    }
    if let Values::Graph(graph) = &known.values {
        let value = LATER;
        let is_taken = Formula::exists(&[N], Formula::Accepts(graph.and(&known.legal, budget)?.on(&[N, value])));
        return Ok(if is_unbounded(is_taken, value)? { Periodicity::Never } else { Periodicity::Unknown });
    }

    let mut sequence = Sequence::new(known, compiler, budget)?;
    // A period is nearly always about as long as the automaton is large.
    let length = 8 * sequence.dfa.outputs().len() + 64;
    for first in [Int::ZERO, Int::ONE.shifted_left(BITS_PAST_CONSTANTS)] {
        if let Some(period) = guess(&sequence.stretch(&first, length)?).filter(|&period| period > 0)
            && let Some(preperiod) = sequence.least_preperiod(period)?
        {
            return sequence.listed(preperiod, period.into());
        }
    }
    sequence.decide()
}

/// The values of one input, where an input that is not legal has a value of its own.
struct Sequence<'a> {
    dfa: Dfa,
    compiler: Compiler,
    budget: &'a Budget,
}

impl<'a> Sequence<'a> {
    /// The output for an input that is not legal. It leaves room to add one.
    const ILLEGAL: u32 = Periodic::ILLEGAL - 1;

    fn new(known: &LegalValues, compiler: Compiler, budget: &'a Budget) -> Result<Sequence<'a>> {
        let output = |value, legal| if legal != 0 { value } else { Sequence::ILLEGAL };
        Ok(Sequence { dfa: known.values.dfa().zip(&known.legal, output, budget)?, compiler, budget })
    }

    /// The values of `count` inputs from `first` on.
    fn stretch(&self, first: &Int, count: usize) -> Result<Vec<u32>> {
        self.budget.spend(count as u64 * (8 + first.bits() / 4))?;
        let value = |offset: usize| match self.dfa.output(&naturals(&[first + &offset.into()]), self.budget)? {
            Sequence::ILLEGAL => Ok(Periodic::ILLEGAL),
            value => Ok(value),
        };
        (0..count).map(value).collect()
    }

    /// The least input from which the values repeat with `period`, if they ever do.
    fn least_preperiod(&mut self, period: usize) -> Result<Option<Int>> {
        let budget = self.budget;
        // Pairs that are not a period apart get 0 first, so that the product stays near the diagonal.
        let apart = Formula::equal(&Form::track(LATER), &(&Form::track(N) + &Form::of(period)));
        let apart = self.compiler.compile(&apart, budget)?;
        let first = apart.zip(&self.dfa.on(&[N]), |apart, value| if apart != 0 { value + 1 } else { 0 }, budget)?;
        let differing =
            first.zip(&self.dfa.on(&[LATER]), |first, later| u32::from(first != 0 && first != later + 1), budget)?;
        let is_exception = Formula::Accepts(differing.project(&[LATER], budget)?);
        let settled = !Formula::exists(&[N], Formula::all([is_exception, from_start_on(N)]));
        let least = self.compiler.compile(&settled, budget)?.over(&[START], budget)?.least(budget)?;
        Ok(least.map(|least| ints(least).remove(0)))
    }

    /// Decides whether there is any period, if that is affordable.
    fn decide(&mut self) -> Result<Periodicity> {
        let budget = self.budget;
        let period = Form::track(PERIOD);
        let differing = self.dfa.on(&[N]).zip(&self.dfa.on(&[LATER]), |a, b| u32::from(a != b), budget)?;
        let apart = Formula::equal(&Form::track(LATER), &(&Form::track(N) + &period));
        let exception = Formula::all([apart, Formula::Accepts(differing), from_start_on(N)]);
        let repeats =
            Formula::all([Formula::less(&Form::default(), &period), !Formula::exists(&[N, LATER], exception)]);
        let repeats = match self.compiler.compile(&repeats, &budget.with_steps(DECISION_STEPS)).map_err(Error::from) {
            Err(Error::Stop(Stop::Steps | Stop::Memory) | Error::Outside(_)) => {
                budget.check()?;
                return Ok(Periodicity::Unknown);
            }
            other => other?,
        };
        match repeats.over(&[PERIOD, START], budget)?.least(budget)?.map(ints).as_deref() {
            Some([period, preperiod]) => self.listed(preperiod.clone(), period.clone()),
            _ => Ok(Periodicity::Never),
        }
    }

    /// A true period with its least preperiod, made least itself and listed where it is short enough.
    fn listed(&self, preperiod: Int, period: Int) -> Result<Periodicity> {
        let short = |length: &Int| length.to_usize().filter(|&length| length <= LONGEST_LISTED);
        Ok(match (short(&preperiod), short(&period)) {
            (Some(preperiod), Some(period)) => {
                let known = Period { preperiod, period };
                Periodicity::Periodic(Periodic::least(self.stretch(&Int::ZERO, known.end())?, known))
            }
            (None, Some(period)) => {
                Periodicity::Late { period: least_period(&self.stretch(&preperiod, period)?).into(), preperiod }
            }
            (_, None) => Periodicity::Late { preperiod, period },
        })
    }
}
