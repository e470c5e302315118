//! The library's results as dicts. Their keys are the fields of the package's classes.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use whowins::{Counterexample, Integer, Move, Part, Pattern, Report, Solution, TableSummary, Value};
use whowins_json::{reply, to_text};

use crate::values::{int, maybe_int, position};

pub type Fields<'py> = PyResult<Bound<'py, PyDict>>;

macro_rules! fields {
    ($py:expr, $($key:ident: $value:expr),* $(,)?) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(stringify!($key), $value)?;)*
        Ok(fields)
    }};
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> PyResult<U>) -> PyResult<Vec<U>> {
    items.iter().map(convert).collect()
}

fn numbers<'py>(py: Python<'py>, numbers: &[Integer]) -> PyResult<Bound<'py, PyAny>> {
    position(py, &Vec::from_iter(numbers.iter().cloned().map(Value::Number)))
}

fn part<'py>(py: Python<'py>, part: &Part) -> Fields<'py> {
    fields!(py, position: position(py, &part.values)?, copies: int(py, &part.copies)?)
}

fn made<'py>(py: Python<'py>, made: &Move) -> Fields<'py> {
    fields!(py,
        component: made.component,
        to: each(&made.to, |left| part(py, left))?,
        gain: maybe_int(py, &made.gain)?,
        again: made.again,
    )
}

pub fn solution<'py>(py: Python<'py>, solution: &Solution) -> Fields<'py> {
    fields!(py,
        outcome: solution.outcome.name(),
        winner: &solution.winner,
        starter: &solution.starter,
        grundy: maybe_int(py, &solution.grundy)?,
        plies: maybe_int(py, &solution.plies)?,
        score: maybe_int(py, &solution.score)?,
        method: solution.method.name(),
        start: each(&solution.start, |own| part(py, own))?,
        best_moves: each(&solution.best_moves, |best| made(py, best))?,
        more_moves: solution.more_moves,
        line: each(&solution.line, |played| made(py, played))?,
    )
}

pub fn pattern<'py>(py: Python<'py>, found: &Pattern) -> Fields<'py> {
    let promised = reply::Prove::of(found, &[]);
    let loads = py.import("json")?.getattr("loads")?;
    fields!(py,
        status: found.status.name(),
        lose: &found.lose,
        draw: &found.draw,
        grundy: &found.grundy,
        score: &found.score,
        outcomes_proved: found.outcomes_proved,
        given: &found.given,
        params: &found.params,
        free_params: &found.free_params,
        period: maybe_int(py, &found.period)?,
        preperiod: maybe_int(py, &found.preperiod)?,
        aperiodic: found.aperiodic,
        recurrences: &found.recurrences,
        statement: &found.statement,
        first_losing: each(&found.first_losing, |inputs| numbers(py, inputs))?,
        checked: maybe_int(py, &found.checked)?,
        proved_up_to_length: found.proved_up_to_length,
        counterexample: found.counterexample_values.as_ref().map(|inputs| position(py, inputs)).transpose()?,
        evidence: &found.evidence,
        automaton: loads.call1((to_text(&promised.automaton),))?,
        misere: loads.call1((to_text(&promised.misere),))?,
        rows: each(&found.rows, |(values, row)| Ok((numbers(py, values)?, pattern(py, row)?)))?,
    )
}

pub fn summary<'py>(py: Python<'py>, summary: &TableSummary) -> Fields<'py> {
    fields!(py,
        rows: int(py, &summary.rows)?,
        win: int(py, &summary.win)?,
        lose: int(py, &summary.lose)?,
        draw: int(py, &summary.draw)?,
        sum: maybe_int(py, &summary.sum)?,
    )
}

fn counterexample<'py>(py: Python<'py>, found: &Counterexample) -> Fields<'py> {
    fields!(py,
        verdict: found.verdict.name(),
        input: &found.input,
        expected: &found.expected,
        got: &found.got,
        confirmed: found.is_confirmed,
    )
}

pub fn report<'py>(py: Python<'py>, report: &Report) -> Fields<'py> {
    fields!(py,
        counterexample: report.counterexample.as_ref().map(|found| counterexample(py, found)).transpose()?,
        cases: report.cases,
        exhaustive: report.exhaustive,
        conjectured: report.conjectured,
        largest: int(py, &report.largest)?,
        unreached: maybe_int(py, &report.unreached)?,
    )
}
