//! The runs of a game's one input, which may be the heap or a target that play never changes.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Instance, Int, Position};

use super::code::{Code, OPAQUE, decoded};
use super::reader::{Halt, Reader, Reading};
use super::span::{LARGEST, Span};
use super::stride::Stride;
use super::{Runs, Verdict};
use crate::plan::kinds;
use crate::{Value, Wanted};

/// A run of inputs needs some windows for each of its bits. More than this many for each run are not tried.
const WINDOWS_A_RUN: usize = 400;
/// A sweep that has been slow so many times is given up.
const MOST_DELAYS: usize = 4;

/// Inputs that all have one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputRun {
    /// The least.
    pub first: Int,
    /// The greatest.
    pub last: Int,
    /// `None` where they are no legal inputs.
    pub value: Option<Value>,
}

/// The positions that `inputs` mean, or `None` where none is legal.
fn start(instance: &Instance, inputs: Span, reader: &mut Reader) -> Reading<Option<Vec<Span>>> {
    reader.stand_at(&[inputs]);
    let mut position = Vec::new();
    let (mut is_legal, mut is_illegal) = (true, false);
    for (coordinate, bounds) in instance.rules().start[0].target.iter().zip(instance.bounds()) {
        let span = reader.num(coordinate)?;
        let (low, high) = (Span::of(&bounds.low), bounds.high.as_ref().map_or(Span::at(LARGEST), Span::of));
        is_legal &= low.high <= span.low && span.high <= high.low.min(LARGEST / 4);
        is_illegal |= span.high < low.low || (bounds.high.is_some() && span.low > high.high);
        position.push(span);
    }
    if is_legal || is_illegal { Ok(is_legal.then_some(position)) } else { Err(Halt::Unsure) }
}

struct Survey<'a> {
    instance: &'a Instance,
    runs: Runs,
    reader: Reader,
    delays: usize,
    budget: &'a Budget,
}

impl Survey<'_> {
    /// The one value of `inputs`, or `None` where they are illegal.
    fn code(&mut self, inputs: Span) -> Reading<Option<Code>> {
        let position = match start(self.instance, inputs, &mut self.reader) {
            Ok(Some(position)) => position,
            Err(Halt::Unsure) => return Ok(Some(OPAQUE)),
            other => return other.map(|_| None),
        };
        let course = &self.runs.course;
        let is_open = |index: usize| index == course.axis || course.is_fixed[index] || position[index].only().is_some();
        if !(0..position.len()).all(is_open) {
            return Ok(Some(OPAQUE));
        }
        let has_wide_key = self.runs.key(&position).iter().any(|span| span.only().is_none());
        loop {
            match self.runs.code(&position, &mut self.reader, self.budget).map_err(Halt::Stop)? {
                Verdict::Known(code) => return Ok(Some(code)),
                _ if has_wide_key => return Ok(Some(OPAQUE)),
                Verdict::Slow if self.delays < MOST_DELAYS => self.delays += 1,
                _ => return Err(Halt::Unsure),
            }
        }
    }

    fn runs(&mut self, inputs: Span, most: usize) -> Reading<Vec<InputRun>> {
        let mut runs: Vec<InputRun> = Vec::new();
        let mut stride = Stride::starting(inputs.low, 1);
        let (mut first, mut windows) = (inputs.low, 0);
        while first <= inputs.high {
            windows += 1;
            if runs.len() > most || windows > WINDOWS_A_RUN * (runs.len() + 1) {
                return Err(Halt::Unsure);
            }
            let last = inputs.high.min(first + stride.len() - 1);
            let value = match self.code(Span::new(first, last))? {
                Some(OPAQUE) if first == last => return Err(Halt::Unsure),
                Some(OPAQUE) => {
                    stride.fail(last - first + 1);
                    continue;
                }
                code => code.and_then(|code| decoded(code, self.runs.kind)),
            };
            match runs.last_mut() {
                Some(run) if run.value == value => {
                    run.last = last.into();
                    stride.succeed();
                }
                _ => {
                    runs.push(InputRun { first: first.into(), last: last.into(), value });
                    stride.begin_run(first, last + 1 - first, false);
                }
            }
            first = last + 1;
        }
        if runs.len() > most { Err(Halt::Unsure) } else { Ok(runs) }
    }
}

/// The outcomes, or the Grundy values where those are `wanted`, of the inputs from `first` to `last`. It is `None` unless
/// the game has one input that means one position, and the values are found to form at most `most` runs.
pub fn runs_of_input(
    instance: &Instance,
    wanted: Wanted,
    (first, last): (&Int, &Int),
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<InputRun>>, Stop> {
    let inputs = Span::of(first).hull(Span::of(last));
    let suits = instance.is_on_numbers() && instance.game().inputs.len() == 1 && instance.rules().starts_single();
    let Some(&[kind]) = kinds(instance, true, wanted).filter(|_| suits && first <= last) else { return Ok(None) };
    if !inputs.is_within(Span::new(0, LARGEST / 4)) {
        return Ok(None);
    }
    let mut reader = Reader::new(budget);
    let largest = start(instance, Span::at(inputs.high), &mut reader).ok().flatten();
    let largest = largest.unwrap_or_else(|| vec![Span::at(0); instance.width()]);
    let largest: Vec<Int> = largest.iter().map(|span| span.low.into()).collect();
    let Some(runs) = Runs::of_kind(instance, kind, Position::new(&largest)) else { return Ok(None) };
    let mut found = match (Survey { instance, runs, reader, delays: 0, budget }).runs(inputs, most) {
        Err(Halt::Stop(stop)) => return Err(stop),
        found => found.ok(),
    };
    // Splits are solved through Grundy values, which may change within a run of outcomes.
    if let Some(runs) = found.as_mut().filter(|_| !wanted.grundy) {
        runs.iter_mut().for_each(|run| run.value = run.value.map(|value| Value::of_outcome(value.outcome)));
        runs.dedup_by(|next, run| (next.value == run.value).then(|| run.last = next.last.clone()).is_some());
    }
    Ok(found)
}
