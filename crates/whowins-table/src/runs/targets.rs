//! Finds the moves from one position that lead to wanted values, without listing the others.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Evaluator, Int, Position};

use super::code::{Code, OPAQUE};
use super::course::{Course, Move};
use super::lines::Lines;
use super::reader::{Halt, Reader, Reading};
use super::span::{LARGEST, Span};
use super::walk::{Left, Mode, Visitor, walk};

/// An error is looked for so many moves on, and with so many steps at the position that seems to have it.
const LONGEST_TRAIL: usize = 1000;
const PLAIN_STEPS: u64 = 10_000_000;

/// Asks whether some move leads into a box.
struct Seeker<'a> {
    wanted: &'a [Span],
    is_found: bool,
}

impl Visitor for Seeker<'_> {
    fn visit(&mut self, _: &mut Reader, _: &Move, left: &Left, mode: Mode) -> Reading<bool> {
        let mut pairs = left.spans.iter().zip(self.wanted);
        if self.is_found || pairs.clone().any(|(span, &wanted)| span.meet(wanted).is_empty()) {
            return Ok(false);
        }
        if mode == Mode::Glance {
            return Ok(true);
        }
        self.is_found = mode == Mode::Must && pairs.all(|(span, _)| span.only().is_some());
        if self.is_found { Ok(false) } else { Err(Halt::Unsure) }
    }
}

/// The moves from one position, in a game without splits.
pub(super) struct Targets<'a> {
    pub course: &'a Course,
    pub lines: &'a Lines,
    pub from: &'a [Span],
    pub reader: &'a mut Reader,
}

impl Targets<'_> {
    /// Adds the least targets that `line` has among the `values` of the axis, until `found` has `most`.
    fn add_least(&mut self, line: usize, values: Span, most: usize, found: &mut Vec<Vec<Span>>) -> Reading<()> {
        let values = self.lines.turned(self.lines.on(line, self.lines.turned(values)));
        if found.len() >= most || values.is_empty() {
            return Ok(());
        }
        let mut wanted = self.lines.groups[line / self.lines.modulus].clone();
        wanted[self.course.axis] = values;
        let mut seeker = Seeker { wanted: &wanted, is_found: false };
        self.reader.stand_at(self.from);
        walk(self.course, self.reader, &mut seeker, &mut Left::default(), Mode::Must)?;
        if !seeker.is_found {
            return Ok(());
        }
        if values.only().is_some() {
            found.push(wanted);
            return Ok(());
        }

        // Every option of one position is one number, or else the walk would have been unsure.
        let values = Span { high: values.high.min(LARGEST), ..values };
        values.halves().into_iter().try_for_each(|half| self.add_least(line, half, most, found))
    }

    /// For each run whose value `is_wanted`, shows `visit` its `most` least targets.
    pub fn each(
        &mut self,
        most: usize,
        is_wanted: impl Fn(Code) -> bool,
        mut visit: impl FnMut(Vec<Int>, Code) -> Result<(), Stop>,
    ) -> Reading<()> {
        let lines = self.lines;
        for (line, runs) in lines.runs.iter().enumerate() {
            for (index, run) in runs.iter().enumerate().filter(|(_, run)| is_wanted(run.code)) {
                let end = runs.get(index + 1).map_or(lines.frontier, |next| next.first);
                let values = lines.turned(Span { low: run.first, high: end - 1 });
                let mut found = Vec::new();
                self.add_least(line, values, most, &mut found)?;
                for target in found {
                    visit(target.iter().map(|span| span.low.into()).collect(), run.code).map_err(Halt::Stop)?;
                }
            }
        }
        Ok(())
    }
}

/// Follows opaque options from `start`, and reports the error that makes them so, if the plain evaluator has one.
pub(super) fn trace_error(course: &Course, lines: &Lines, start: Position<'_>, budget: &Budget) -> Result<(), Error> {
    let mut position = start.numbers().to_vec();
    let reader = &mut Reader::new(budget);
    for _ in 0..LONGEST_TRAIL {
        let mut plain = Evaluator::new(&course.instance, &budget.with_steps(PLAIN_STEPS));
        let here = Position::new(&position);
        if plain.ending(here)?.is_some() || course.instance.rules().has_splits() {
            break;
        }
        let from: Vec<Span> = position.iter().map(Span::of).collect();
        let mut next = None;
        let keep = |target, _| {
            next = Some(target);
            Ok(())
        };
        match (Targets { course, lines, from: &from, reader }).each(1, |code| code == OPAQUE, keep) {
            Err(Halt::Stop(stop)) => return Err(stop.into()),
            Ok(()) if let Some(next) = next.filter(|next| *next != position) => position = next,
            _ => {
                let mut is_stuck = true;
                plain.each_move(here, |_| {
                    is_stuck = false;
                    Ok(ControlFlow::Continue(()))
                })?;
                return if is_stuck { plain.stuck(here).map(drop) } else { Ok(()) };
            }
        }
    }
    Ok(())
}
