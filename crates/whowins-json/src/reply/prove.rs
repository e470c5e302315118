//! The pattern, and how far it can be trusted.

use serde::Serialize;
use whowins::{Integer, Pattern};

use crate::{Decimal, Named, Typed};

#[derive(Serialize)]
pub struct Prove<'a> {
    pub status: &'static str,
    pub lose: Option<&'a str>,
    pub draw: Option<&'a str>,
    pub grundy: Option<&'a str>,
    pub params: Named<'a, &'a str>,
    pub period: Option<Decimal<'a>>,
    pub preperiod: Option<Decimal<'a>>,
    pub aperiodic: bool,
    pub arithmetic_period: Option<ArithmeticPeriod<'a>>,
    pub recurrences: &'a [String],
    pub checked: Option<Decimal<'a>>,
    pub proved_for: Vec<Named<'a, Decimal<'a>>>,
    pub counterexample: Option<Vec<Typed<'a>>>,
    pub least: Option<bool>,
    pub first_losing: Vec<Vec<Decimal<'a>>>,
    pub true_value: Option<&'a str>,
    pub score: Option<&'a str>,
    pub given: &'a [String],
    pub automaton: Option<Automaton<'a>>,
    pub proved_up_to_length: Option<usize>,
    pub trials: Option<Trials<'a>>,
    pub free_params: &'a [String],
    pub statement: &'a [String],
    pub misere: Option<MisereSums<'a>>,
    pub rows: Vec<Row<'a>>,
    pub evidence: String,
    pub outcomes_proved: bool,
}

#[derive(Serialize)]
pub struct ArithmeticPeriod<'a> {
    pub period: Decimal<'a>,
    pub saltus: Decimal<'a>,
    pub preperiod: Decimal<'a>,
}

/// The pattern under one combination of the varied params.
#[derive(Serialize)]
pub struct Row<'a> {
    pub params: Named<'a, Decimal<'a>>,
    pub status: &'static str,
    pub period: Option<Decimal<'a>>,
    pub preperiod: Option<Decimal<'a>>,
    pub lose: Option<&'a str>,
    pub draw: Option<&'a str>,
    pub grundy: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Automaton<'a> {
    pub tells: &'static str,
    pub reads: &'a str,
    pub member: &'a str,
    pub classes: &'a [String],
    pub next: &'a [Vec<usize>],
    pub values: &'a [Option<String>],
    pub start: usize,
    pub numeration: Option<Numeration<'a>>,
    pub tracks: &'a [String],
}

#[derive(Serialize)]
pub struct Numeration<'a> {
    pub name: &'a str,
    pub radix: usize,
    pub weights: &'a [u64],
    pub recurrence: &'a [i64],
}

#[derive(Serialize)]
pub struct Trials<'a> {
    pub solved: u64,
    pub longest_solved: usize,
    pub largest_solved: Decimal<'a>,
    pub one_move_tests: u64,
    pub longest_tested: usize,
    pub largest_tested: Decimal<'a>,
}

#[derive(Serialize)]
pub struct MisereSums<'a> {
    pub order: Option<usize>,
    pub generators: &'a [String],
    pub relations: &'a [(String, String)],
    pub losing: &'a [String],
    pub grundy: Option<&'a str>,
    pub fickle: Option<&'a str>,
    pub least_heap: usize,
    pub heaps: &'a [String],
    pub period: Option<usize>,
    pub bounded: bool,
}

impl<'a> MisereSums<'a> {
    fn of(sums: &'a whowins::MisereSums) -> MisereSums<'a> {
        MisereSums {
            order: sums.order,
            generators: &sums.generators,
            relations: &sums.relations,
            losing: &sums.losing,
            grundy: sums.grundy.as_deref(),
            fickle: sums.fickle.as_deref(),
            least_heap: sums.least_heap,
            heaps: &sums.heaps,
            period: sums.period,
            bounded: sums.bounded,
        }
    }
}

impl<'a> Automaton<'a> {
    fn of(automaton: &'a whowins::Automaton) -> Automaton<'a> {
        let whowins::Automaton { tells, reads, member, classes, next, values, numeration, tracks, .. } = automaton;
        let numeration = numeration.as_ref().map(|whowins::Numeration { name, radix, weights, recurrence, .. }| {
            Numeration { name, radix: *radix, weights, recurrence }
        });
        Automaton { tells, reads, member, classes, next, values, start: 0, numeration, tracks }
    }
}

impl<'a> Trials<'a> {
    fn of(trials: &'a whowins::Trials) -> Trials<'a> {
        Trials {
            solved: trials.solved,
            longest_solved: trials.longest_solved,
            largest_solved: Decimal(&trials.largest_solved),
            one_move_tests: trials.one_move_tests,
            longest_tested: trials.longest_tested,
            largest_tested: Decimal(&trials.largest_tested),
        }
    }
}

#[derive(Serialize)]
pub struct Export<'a> {
    pub export: &'a str,
    /// For a checker that reads a folder: the paths within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<&'a str>>,
}

impl<'a> Prove<'a> {
    /// `varied` names the params that were varied, in their order.
    pub fn of(pattern: &'a Pattern, varied: &[&'a str]) -> Prove<'a> {
        let named = |values: &'a Vec<Integer>| Named(varied.iter().copied().zip(Decimal::each(values)).collect());
        let row = |(values, row): &'a (Vec<Integer>, Pattern)| Row {
            params: named(values),
            status: row.status.name(),
            period: Decimal::maybe(&row.period),
            preperiod: Decimal::maybe(&row.preperiod),
            lose: row.lose.as_deref(),
            draw: row.draw.as_deref(),
            grundy: row.grundy.as_deref(),
        };
        Prove {
            status: pattern.status.name(),
            lose: pattern.lose.as_deref(),
            draw: pattern.draw.as_deref(),
            grundy: pattern.grundy.as_deref(),
            params: Named(pattern.params.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()),
            period: Decimal::maybe(&pattern.period),
            preperiod: Decimal::maybe(&pattern.preperiod),
            aperiodic: pattern.aperiodic,
            arithmetic_period: pattern.arithmetic_period.as_ref().map(|found| ArithmeticPeriod {
                period: Decimal(&found.period),
                saltus: Decimal(&found.saltus),
                preperiod: Decimal(&found.preperiod),
            }),
            recurrences: &pattern.recurrences,
            checked: Decimal::maybe(&pattern.checked),
            proved_for: pattern.proved_for.iter().map(named).collect(),
            counterexample: pattern.counterexample_values.as_deref().map(Typed::each),
            least: pattern.counterexample_values.is_some().then_some(pattern.least),
            first_losing: pattern.first_losing.iter().map(|inputs| Decimal::each(inputs)).collect(),
            true_value: pattern.true_value.as_deref(),
            score: pattern.score.as_deref(),
            given: &pattern.given,
            automaton: pattern.automaton.as_ref().map(Automaton::of),
            proved_up_to_length: pattern.proved_up_to_length,
            trials: pattern.trials.as_ref().map(Trials::of),
            free_params: &pattern.free_params,
            statement: &pattern.statement,
            misere: pattern.misere.as_ref().map(MisereSums::of),
            rows: pattern.rows.iter().map(row).collect(),
            evidence: pattern.evidence.join(" "),
            outcomes_proved: pattern.outcomes_proved,
        }
    }
}
