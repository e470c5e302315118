//! The replies of `judge`, `emit`, `check` and `tests`.

use serde::Serialize;
use whowins::{Language, Program, Report};

use super::BestMove;
use crate::Decimal;

#[derive(Serialize)]
pub struct Judge<'a> {
    pub output: &'a str,
    pub method: &'static str,
}

#[derive(Serialize)]
pub struct Emit<'a> {
    pub language: &'static str,
    pub method: &'static str,
    pub source: &'a str,
}

#[derive(Serialize)]
pub struct Check<'a> {
    pub verdict: &'static str,
    pub input: Option<&'a str>,
    pub expected: Option<&'a str>,
    pub got: Option<&'a str>,
    pub best_move: Option<BestMove<'a>>,
    pub cases: usize,
    pub exhaustive: bool,
    pub largest: Decimal<'a>,
    pub unreached: Option<Decimal<'a>>,
}

#[derive(Serialize)]
pub struct Tests {
    pub files: Vec<String>,
}

impl<'a> Emit<'a> {
    pub fn of(program: &'a Program, language: Language) -> Emit<'a> {
        Emit { language: language.name(), method: program.approach.name(), source: &program.source }
    }
}

impl<'a> Check<'a> {
    pub fn of(report: &'a Report) -> Check<'a> {
        let found = report.counterexample.as_ref();
        let solution = found.and_then(|found| found.solution.as_ref());
        Check {
            verdict: found.map_or("ok", |found| found.verdict.name()),
            input: found.map(|found| found.input.as_str()),
            expected: found.map(|found| found.expected.as_str()),
            got: found.map(|found| found.got.as_str()),
            best_move: solution.and_then(|solution| solution.best_moves.first()).map(BestMove::of),
            cases: report.cases,
            exhaustive: report.exhaustive,
            largest: Decimal(&report.largest),
            unreached: Decimal::maybe(&report.unreached),
        }
    }
}
