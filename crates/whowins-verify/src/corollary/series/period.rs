//! Grundy values that repeat, each time higher by the same amount.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::Int;

use super::{Mistake, constant, holds, set_of};
use crate::LegalValues;
use crate::error::Result;
use crate::translation::ints;

const N: Track = 0;
const START: Track = 1;
const VALUE: Track = 2;

/// G(n + `period`) = G(n) + `saltus` for all n from `preperiod` on, where both inputs are legal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ArithmeticPeriod {
    pub period: Int,
    pub saltus: Int,
    pub preperiod: Int,
}

/// The inputs n at which G(n + `period`) is not G(n) + `saltus`.
fn exceptions(known: &LegalValues, period: &Int, saltus: &Int, budget: &Budget) -> Result<Dfa> {
    let graph = known.values.graph(budget)?;
    let (n, value) = (Form::track(N), Form::track(VALUE));
    let later = &n + &constant(period);
    let steps = [Formula::Accepts(graph.on(&[N, VALUE])), holds(&graph, &[&later, &(&value + &constant(saltus))])];
    let fails = !Formula::exists(&[VALUE], Formula::all(steps));
    set_of(known, &[N], Formula::all([holds(&known.legal, &[&n]), holds(&known.legal, &[&later]), fails]), budget)
}

impl ArithmeticPeriod {
    /// The least period of the Grundy values of one input, with its least preperiod, if they have this one.
    pub fn least(known: &LegalValues, period: u32, saltus: u32, budget: &Budget) -> Result<Option<ArithmeticPeriod>> {
        let Some(mut least) = ArithmeticPeriod::settling(known, period, saltus, budget)? else { return Ok(None) };
        // The differences of the values repeat, so their least period divides this one.
        let mut parts = 1;
        for factor in (2..=period).filter(|&factor| period.is_multiple_of(factor)) {
            while [period, saltus].iter().all(|whole| (whole / parts).is_multiple_of(factor))
                && let Some(shorter) =
                    ArithmeticPeriod::settling(known, period / parts / factor, saltus / parts / factor, budget)?
            {
                (least, parts) = (shorter, parts * factor);
            }
        }
        Ok(Some(least))
    }

    fn settling(known: &LegalValues, period: u32, saltus: u32, budget: &Budget) -> Result<Option<ArithmeticPeriod>> {
        let (period, saltus) = (period.into(), saltus.into());
        let is_late = Formula::at_most(&Form::track(START), &Form::track(N));
        let late_exception = Formula::all([Formula::Accepts(exceptions(known, &period, &saltus, budget)?), is_late]);
        let start = set_of(known, &[START], !Formula::exists(&[N], late_exception), budget)?.least(budget)?;
        Ok(start.map(|start| ArithmeticPeriod { period, saltus, preperiod: ints(start).remove(0) }))
    }

    pub(super) fn mistake(&self, known: &LegalValues, budget: &Budget) -> Result<Option<Mistake>> {
        let is_claimed = Formula::at_most(&constant(&self.preperiod), &Form::track(N));
        let is_exception = Formula::Accepts(exceptions(known, &self.period, &self.saltus, budget)?);
        let least = set_of(known, &[N], Formula::all([is_exception, is_claimed]), budget)?.least(budget)?;
        Ok(least.map(|least| Mistake { inputs: ints(least), is_least: true }))
    }
}
