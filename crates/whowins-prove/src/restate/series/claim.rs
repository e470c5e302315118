//! The user's own recurrence: proved, or refuted by a counterexample.
//!
//! In turn, it is compared with a quickly found theorem, with a law, with a table, and with a theorem that may take all
//! the time that is left.

use std::collections::{BTreeMap, BTreeSet};

use whowins_budget::Budget;
use whowins_rules::{Error, Instance, Int, Outcome};
use whowins_verify::laws::Law;
use whowins_verify::translation::naturals;
use whowins_verify::{ArithmeticPeriod, Goal, MexPairs, Mistake, Series};

use crate::conjecture::TABLE_STEPS;
use crate::input_table::Tabulator;
use crate::obstacle::{Attempt, Obstacle};
use crate::{InputTable, Proved, Prover, Ruling, Unproved, check_goal};

/// What each quick try may spend.
const QUICK_STEPS: u64 = 30_000_000;
/// Two recurrences of pairs are compared where the smaller number is below this.
const COMPARED: u64 = 1 << 12;

/// What became of a claim that is a recurrence.
#[derive(Clone, Debug)]
pub enum SeriesRuling {
    /// This law says the same.
    Lawful(Law),
    /// Anything else.
    Other(Ruling),
}

/// Judges `series`. It asks for a `law` about the outcomes only where no theorem comes quickly.
pub fn judge_series(
    instance: &Instance,
    series: &Series,
    law: impl FnOnce() -> Option<Law>,
    budget: &Budget,
) -> Result<SeriesRuling, Error> {
    check_goal(instance, series.goal())?;
    let quick = || budget.with_steps(QUICK_STEPS);
    let mut prover = Prover::new(instance, series.goal(), budget);
    let theorem = prover.run(&quick());
    let mut reason = match theorem.clone().and_then(|theorem| by_theorem(series, theorem, &quick())) {
        Ok(ruling) => return Ok(SeriesRuling::Other(ruling)),
        Err(reason) => reason,
    };
    if !matches!(series, Series::Period(_))
        && let Some(ruling) = law().and_then(|law| by_law(instance, series, law, budget))
    {
        return Ok(ruling);
    }

    let mut tabulator = Tabulator::new(instance, series.goal(), TABLE_STEPS, budget);
    tabulator.grow(&budget.sparing_a_quarter(), |_| Ok(()))?;
    if let Some(ruling) = by_table(series, &tabulator.table) {
        return Ok(SeriesRuling::Other(ruling));
    }
    let cut_short = budget.check().err();
    if matches!(reason, Obstacle::Stop(_)) {
        match theorem.or_else(|_| prover.run(budget)).and_then(|theorem| by_theorem(series, theorem, budget)) {
            Ok(ruling) => return Ok(SeriesRuling::Other(ruling)),
            Err(last_reason) => reason = last_reason,
        }
    }
    Ok(SeriesRuling::Other(Ruling::Open(Unproved {
        diagnosis: None,
        table: tabulator.table,
        reason,
        cut_short,
        outcomes: None,
    })))
}

/// The claim is wrong at the inputs of `mistake`, which are lost or not, where that matters.
fn refuted(Mistake { inputs, is_least }: Mistake, is_lost: Option<bool>) -> Ruling {
    Ruling::Refuted { inputs, least: is_least, claimed: is_lost.map(|is_lost| !is_lost) }
}

fn by_theorem(series: &Series, theorem: Proved, budget: &Budget) -> Attempt<Ruling> {
    let known = theorem.inputs(budget)?;
    let mistake = series.mistake(known, budget).map_err(|error| match error {
        whowins_verify::Error::Outside(what) => Obstacle::Claim(what),
        other => other.into(),
    })?;
    let Some(mistake) = mistake else { return Ok(Ruling::Proved(theorem)) };
    let is_lost = known.set(Outcome::Lose, budget)?.output(&naturals(&mistake.inputs), budget)? != 0;
    Ok(refuted(mistake, (series.goal() == Goal::Outcome).then_some(is_lost)))
}

fn by_law(instance: &Instance, series: &Series, law: Law, budget: &Budget) -> Option<SeriesRuling> {
    let Law::Recurrence(recurrence) = &law else { return None };
    let known = recurrence.series(instance.params(), budget).ok()??;
    let mistake = match (&known, series) {
        (Series::Linear(known), Series::Linear(claimed)) => {
            let wrong = known.difference(claimed, budget).ok()?;
            // 0 is left out only where it is no legal input.
            if wrong.as_ref().is_some_and(|wrong| *wrong < known.first()[0]) {
                return None;
            }
            wrong.map(|wrong| vec![wrong])
        }
        (Series::Mex(pairs), Series::Mex(claimed)) if continues(pairs, claimed) => None,
        (Series::Mex(_), Series::Mex(_)) => {
            let [known, claimed] = [&known, series].map(|series| losses_below(series, &COMPARED.into()));
            Some(known.symmetric_difference(&claimed).next()?.clone())
        }
        _ => return None,
    };
    let Some(inputs) = mistake else { return Some(SeriesRuling::Lawful(law)) };
    let is_lost = losses_below(&known, &(&inputs[0] + 1)).contains(&inputs);
    Some(SeriesRuling::Other(refuted(Mistake { inputs, is_least: true }, Some(is_lost))))
}

/// Whether `claimed` lists the first of `pairs`, which lists none, and goes on as that does.
fn continues(pairs: &MexPairs, claimed: &MexPairs) -> bool {
    let is_start = pairs.later().zip(claimed.first()).all(|(own, listed)| own == *listed);
    pairs.first().is_empty() && is_start && pairs.line() == claimed.line()
}

/// The inputs that `series` calls lost, whose least number is below `bound`. They are counted off one by one.
fn losses_below(series: &Series, bound: &Int) -> BTreeSet<Vec<Int>> {
    match series {
        Series::Period(_) => BTreeSet::new(),
        Series::Linear(series) => series.terms().take_while(|term| term < bound).map(|term| vec![term]).collect(),
        Series::Mex(pairs) => {
            let listed = pairs.first().iter().filter(|pair| pair.iter().any(|number| number < bound)).cloned();
            let all = listed.chain(pairs.later().take_while(|[a, _]| a < bound));
            all.flat_map(|[a, b]| [vec![a.clone(), b.clone()], vec![b, a]]).collect()
        }
    }
}

/// The first mistake that `table` shows.
fn by_table(series: &Series, table: &InputTable) -> Option<Ruling> {
    let (inputs, is_lost) = match series {
        Series::Period(ArithmeticPeriod { period, saltus, preperiod }) => {
            let values = BTreeMap::from_iter(table.rows.iter().map(|row| (Int::from(row.point[0]), row.value)));
            let is_wrong =
                |n: &Int| values.get(&(n + period)).is_some_and(|later| Int::from(later - values[n]) != *saltus);
            (vec![values.keys().find(|n| *n >= preperiod && is_wrong(n))?.clone()], None)
        }
        _ => {
            let claimed = losses_below(series, &(table.checked()? + 1).into());
            let rows = table.rows.iter().map(|row| (row.numbers(), row.value == Outcome::Lose as i64));
            let (inputs, is_lost) = rows.filter(|(inputs, is_lost)| claimed.contains(inputs) != *is_lost).min()?;
            (inputs, Some(is_lost))
        }
    };
    Some(refuted(Mistake { is_least: inputs.len() == 1, inputs }, is_lost))
}
