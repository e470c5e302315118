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
    pub confirmed: Option<bool>,
    pub best_move: Option<BestMove<'a>>,
    pub cases: usize,
    pub runs: usize,
    pub conjectured: usize,
    pub exhaustive: bool,
    pub largest: Decimal<'a>,
    pub longest: usize,
    pub unreached: Option<Decimal<'a>>,
    pub unreached_length: Option<usize>,
}

#[derive(Serialize)]
pub struct Tests {
    pub files: Vec<String>,
    pub conjectured: Vec<String>,
    pub wrong: Vec<WrongSolution>,
}

#[derive(Serialize)]
pub struct WrongSolution {
    pub command: String,
    pub kills: Vec<Kill>,
}

#[derive(Serialize)]
pub struct Kill {
    pub file: String,
    pub verdict: &'static str,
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
            confirmed: found.map(|found| found.is_confirmed),
            cases: report.cases,
            runs: report.runs,
            conjectured: report.conjectured,
            exhaustive: report.exhaustive,
            largest: Decimal(&report.largest),
            longest: report.longest,
            unreached: Decimal::maybe(&report.unreached),
            unreached_length: report.unreached.as_ref().map(|_| report.unreached_length),
        }
    }
}
