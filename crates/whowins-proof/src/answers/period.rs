//! The least period of a theorem about one input, or the proof that there is none.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula};

use super::{Chart, bounded, remembered};
use crate::failure::Attempt;
use crate::guess::periodic::period_of;
use crate::logic::{ints, naturals};
use crate::values::{Goal, Values, outcome_of};
use crate::verify::{Knowledge, Theorem};
use whowins_rules::{Bounds, Int};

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
            Knowledge::Periodic(table)
                if self.starts_at_inputs()
                    && self.instance().bounds()[0] == (Bounds { low: Int::ZERO, high: None }) =>
            {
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
    let numeration = chart.legal.numeration();
    let n = Form::track(0);
    let later = Form::track(1);
    let period = Form::track(2);
    let start = Form::track(3);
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
    let window = |from: &Int, count: usize| -> Attempt<Vec<u32>> {
        budget.spend(count as u64 * (8 + from.bits() / 4))?;
        let value = |n: usize| Ok(dfa.output(&naturals(&[from + &n.into()]), budget)?);
        (0..count).map(|n| value(n).map(|value| value + u32::from(value == Periodic::ILLEGAL - 1))).collect()
    };
    let from = |preperiod: Int, period: Int| -> Attempt<Periodicity> {
        let small = |value: &Int| value.to_usize().filter(|&value| value <= 1 << 20);
        Ok(match (small(&preperiod), small(&period)) {
            (Some(preperiod), Some(period)) => {
                Periodicity::Periodic(Periodic::least(window(&Int::ZERO, preperiod + period)?, preperiod, period))
            }
            (None, Some(period)) => Periodicity::Late {
                period: Periodic::least(window(&preperiod, period)?, 0, period).period.into(),
                preperiod,
            },
            (_, None) => Periodicity::Late { preperiod, period },
        })
    };
    // A period is nearly always about as long as the automaton is large, and checking one is cheap. The second window
    // lies past the largest constant that rules within the logic can have.
    for far in [Int::ZERO, Int::ONE.shifted_left(110)] {
        let Some((_, guess)) = period_of(&window(&far, 8 * dfa.outputs().len() + 64)?) else { continue };
        // Pairs outside the shift are dropped first, so the product stays near the diagonal.
        let shifted = compiler.compile(&Formula::equal(&later, &(&n + &Form::of(guess))), budget)?;
        let pairs = shifted.zip(&dfa.on(&[0]), |paired, value| if paired != 0 { value + 1 } else { 0 }, budget)?;
        let differing = pairs
            .zip(&dfa.on(&[1]), |own, other| u32::from(own != 0 && own != other + 1), budget)?
            .project(&[1], budget)?;
        let settled = !Formula::exists(&[0], Formula::all([Formula::Accepts(differing), Formula::at_most(&start, &n)]));
        if let Some(least) = compiler.compile(&settled, budget)?.over(&[3], budget)?.least(budget)? {
            return from(ints(least).remove(0), guess.into());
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
    match repeats.over(&[2, 3], budget)?.least(budget)?.map(ints) {
        Some(least) => from(least[1].clone(), least[0].clone()),
        None => Ok(Periodicity::Never),
    }
}
