//! Recurrences, found or claimed.

use whowins_budget::Budget;
use whowins_engine::study::assignments;
use whowins_prove::series::{SeriesRuling, written};
use whowins_prove::{ArithmeticPeriod, Goal, Ruling, Series};
use whowins_rules::{Datum, Instance, Int};
use whowins_words::{Words, words};

use super::{Pattern, SHOWN, Status, evidence, grundy_at, worded};
use crate::Locale;
use crate::laws::wording;

impl Pattern {
    /// Adds `series` as a claim and as a sentence.
    pub(super) fn recur(&mut self, instance: &Instance, series: &Series) {
        let input = &instance.game().inputs[0];
        let text = written(series, input);
        self.statement.push(match series {
            Series::Period(_) => words!("The Grundy values have an arithmetic period: `{text}`.", "SG 值有算术周期：`{text}`。"),
            Series::Linear(_) => words!("The losing values of `{input}` are `{text}`.", "必败的 `{input}` 是 `{text}`。"),
            Series::Mex(_) => words!("The losing pairs, in either order, are `{text}`. Here `k` counts the earlier pairs, and `mex` is the least \
                 natural number in none of them.", "必败的数对（不计顺序）是 `{text}`。其中 `k` 是前面数对的个数，`mex` 是没有在它们中出现过的最小自然数。"
            ),
        });
        self.recurrences.push(text);
    }

    /// The same for one that was found, and so is the least of its kind.
    pub(super) fn add_series(&mut self, instance: &Instance, series: &Series) {
        self.recur(instance, series);
        if let Series::Period(period) = series {
            self.arithmetic_period = Some(period.clone());
        }
    }
}

/// The first inputs that `series` calls lost.
pub(super) fn first_losses(series: &Series) -> Vec<Vec<Int>> {
    match series {
        Series::Period(_) => Vec::new(),
        Series::Linear(series) => series.terms().take(SHOWN).map(|term| vec![term]).collect(),
        Series::Mex(pairs) => {
            let sorted = pairs.first().iter().cloned().chain(pairs.later()).take(SHOWN);
            let mut both = Vec::from_iter(sorted.flat_map(|[a, b]| [vec![a.clone(), b.clone()], vec![b, a]]));
            both.dedup();
            both.truncate(SHOWN);
            both
        }
    }
}

pub(super) fn of_claim(
    instance: &Instance,
    series: &Series,
    ruling: &SeriesRuling,
    locale: Locale,
    budget: &Budget,
) -> Pattern {
    let proved = |evidence| Pattern { evidence, ..Pattern::new(Status::Proved) };
    let mut pattern = match ruling {
        SeriesRuling::Lawful(law) => proved(worded(wording(law, Goal::Outcome, locale, budget).argument)),
        SeriesRuling::Other(Ruling::Proved(theorem)) => proved(vec![evidence::argument(theorem)]),
        SeriesRuling::Other(Ruling::Open(open)) if says_something(series, open.table.checked()) => {
            Pattern::new(Status::Conjecture).without_proof(instance, open, budget)
        }
        SeriesRuling::Other(Ruling::Open(open)) => {
            return Pattern::new(Status::Unknown).without_proof(instance, open, budget);
        }
        SeriesRuling::Other(Ruling::Refuted { inputs, least, claimed }) => {
            let place = assignments(&instance.game().inputs, inputs);
            let mut evidence = evidence::refutation(&place, *claimed, None, *least);
            evidence.extend(unequal_values(instance, series, &inputs[0], budget));
            let counterexample = Some(inputs.iter().cloned().map(Datum::Number).collect());
            return Pattern { counterexample, least: *least, evidence, ..Pattern::new(Status::Refuted) };
        }
    };
    pattern.recur(instance, series);
    pattern
}

/// Whether a table up to `checked` has put `series` to any test.
fn says_something(series: &Series, checked: Option<u64>) -> bool {
    checked.is_some_and(|checked| match series {
        Series::Period(ArithmeticPeriod { period, preperiod, .. }) => preperiod + period <= checked.into(),
        _ => true,
    })
}

/// The two values that break a claimed period at `n`.
fn unequal_values(instance: &Instance, series: &Series, n: &Int, budget: &Budget) -> Option<Words> {
    let Series::Period(ArithmeticPeriod { period, .. }) = series else { return None };
    let told =
        |n: &Int| Some(format!("G({}) = {}", n.brief(), grundy_at(instance, std::slice::from_ref(n), budget)?.brief()));
    Some(words!("There {}, and {}.", "此时 {}，而 {}。", told(n)?, told(&(n + period))?))
}
