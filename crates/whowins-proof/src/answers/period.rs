//! The least period of a theorem about one input, or the proof that there is none.

use whowins_automata::{Compiler, Dfa, Form, Formula};
use whowins_budget::Budget;

use super::{Chart, bounded, remembered};
use crate::failure::Attempt;
use crate::guess::periodic::period_of;
use crate::logic::ints;
use crate::values::{Goal, Values, outcome_of};
use crate::verify::{Knowledge, Theorem};
use whowins_rules::Int;

/// What deciding whether any period exists may cost; it can be exponential in the states.
const DECISION_STEPS: u64 = 10_000_000;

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
    fn least(mut values: Vec<u32>, preperiod: usize, period: usize) -> Periodic {
        let cycle = &values[preperiod..preperiod + period];
        let period = (1..period)
            .find(|&part| period.is_multiple_of(part) && cycle[part..] == cycle[..period - part])
            .unwrap_or(period);
        let preperiod = (0..preperiod).rfind(|&n| values[n] != values[n + period]).map_or(0, |n| n + 1);
        values.truncate(preperiod + period);
        Periodic { preperiod, period, values }
    }
}

impl Theorem {
    /// The period, for a game with one input.
    pub fn period(&self, budget: &Budget) -> Option<Periodic> {
        if let Periodicity::Periodic(periodic) = self.periodicity(budget) { Some(periodic.clone()) } else { None }
    }

    /// Whether there is a period, for a game with one input.
    pub fn periodicity(&self, budget: &Budget) -> &Periodicity {
        let decide = || match self.knowledge() {
            _ if self.instance().game().inputs.len() != 1 => Ok(Periodicity::Unknown),
            Knowledge::Periodic(table) if self.starts_at_inputs() && self.instance().bounds()[0].low.is_zero() => {
                let asked = |&value: &u32| if table.goal == self.asked { value } else { outcome_of(value == 0) as u32 };
                let _room = budget.reserve(4 * table.values.len() as u64)?;
                Ok(Periodicity::Periodic(Periodic::least(
                    table.values.iter().map(asked).collect(),
                    table.preperiod,
                    table.period,
                )))
            }
            _ => of_chart(self.inputs(budget)?, self.asked, budget),
        };
        remembered(&self.memo.periodicity, decide).unwrap_or(&Periodicity::Unknown)
    }
}

/// The tuples `(n, n + p)`, on tracks `n` and `n + 1`, whose values differ.
fn differences(dfa: &Dfa, budget: &Budget) -> Attempt<Formula> {
    Ok(Formula::Accepts(dfa.on(&[0]).zip(&dfa.on(&[1]), |a, b| u32::from(a != b), budget)?))
}

fn of_chart(chart: &Chart, goal: Goal, budget: &Budget) -> Attempt<Periodicity> {
    let (numeration, (n, later, period, start)) =
        (chart.legal.numeration(), (Form::track(0), Form::track(1), Form::track(2), Form::track(3)));
    let mut compiler = Compiler::new(numeration);
    let mut for_ever = |set: Formula, track| -> Attempt<bool> {
        let beyond = Formula::exists(&[track], Formula::all([set, Formula::at_most(&start, &Form::track(track))]));
        Ok(compiler.compile(&!beyond, budget)?.is_empty())
    };
    if !for_ever(Formula::Accepts(chart.legal.on(&[0])), 0)? {
        return Ok(Periodicity::Unknown);
    }
    if let Values::Graph(graph) = &chart.values {
        let unbounded =
            for_ever(Formula::exists(&[0], Formula::Accepts(graph.and(&chart.legal, budget)?.on(&[0, 1]))), 1)?;
        return Ok(if unbounded && goal == Goal::Grundy { Periodicity::Never } else { Periodicity::Unknown });
    }
    let dfa = chart.values.dfa().zip(
        &chart.legal,
        |value, legal| if legal != 0 { value } else { Periodic::ILLEGAL - 1 },
        budget,
    )?;
    let first = |count: usize| -> Attempt<Vec<u32>> {
        budget.spend(8 * count as u64)?;
        Ok((0..count as u64)
            .map(|n| dfa.run(&[numeration.word_digits(n)]))
            .map(|value| value + u32::from(value == Periodic::ILLEGAL - 1))
            .collect())
    };
    // A period is nearly always about as long as the automaton is large, and checking one is cheap.
    let values = first(8 * dfa.outputs().len() + 64)?;
    if let Some((preperiod, period)) = period_of(&values) {
        let shifted = compiler.compile(
            &Formula::all([
                Formula::equal(&later, &(&n + &Form::of(period))),
                Formula::at_most(&Form::of(preperiod), &n),
            ]),
            budget,
        )?;
        // Pairs outside the shift are dropped first, so the product stays near the diagonal.
        let pairs = shifted.zip(&dfa.on(&[0]), |paired, value| if paired != 0 { value + 1 } else { 0 }, budget)?;
        if pairs.zip(&dfa.on(&[1]), |own, other| u32::from(own != 0 && own != other + 1), budget)?.is_empty() {
            return Ok(Periodicity::Periodic(Periodic::least(values, preperiod, period)));
        }
    }
    let apart = Formula::all([
        Formula::equal(&later, &(&n + &period)),
        differences(&dfa, budget)?,
        Formula::at_most(&start, &n),
    ]);
    let repeats = Formula::all([Formula::less(&Form::default(), &period), !Formula::exists(&[0, 1], apart)]);
    let Some(repeats) = bounded(DECISION_STEPS, budget, |budget| Ok(Some(compiler.compile(&repeats, budget)?)))? else {
        return Ok(Periodicity::Unknown);
    };
    let Some(least) = repeats.over(&[2, 3], budget)?.least(budget)? else { return Ok(Periodicity::Never) };
    let least = ints(least);
    let small = |value: &Int| value.to_usize().filter(|&value| value <= 1 << 20);
    let Some((period, preperiod)) = small(&least[0]).zip(small(&least[1])) else {
        return Ok(Periodicity::Late { period: least[0].clone(), preperiod: least[1].clone() });
    };
    Ok(Periodicity::Periodic(Periodic::least(first(preperiod + period)?, preperiod, period)))
}
