//! A table of runs: exact values for games in which they stay the same over long stretches of one coordinate.
//!
//! The rules are read on a whole window of that coordinate, in interval arithmetic. That gives the values which every
//! position of the window *must* have among its options, and those which some *may* have. Where both lead to the value
//! of the run before, the run goes on through the window; elsewhere the window is halved, down to one position, at which
//! the reading is exact. Nothing is guessed, and whatever the reading cannot settle is left to the other engines.
//!
//! | module | job |
//! | --- | --- |
//! | `span`, `reader` | expressions on intervals |
//! | `course`, `walk` | the moves, with long loops halved |
//! | `code`, `lines`, `sweep` | the values, and the induction that extends them |
//! | `stride`, `pace`, `race` | what is worth trying |
//! | `targets`, `inputs` | good moves, errors, and runs of a game's one input |

mod code;
mod course;
mod inputs;
mod lines;
mod pace;
mod race;
mod reader;
mod span;
mod stride;
mod sweep;
mod targets;
mod walk;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Instance, Int, Position, Sum};

use crate::Value;
use crate::kernel::Kind;
use crate::value::NimSum;
use code::{Code, decoded};
use course::Course;
pub use inputs::{InputRun, runs_of_input};
pub(crate) use race::{Race, Runner};
use reader::{Halt, Reader, Reading};
use span::{LARGEST, Span};
use sweep::Sweep;
use targets::{Targets, trace_error};

/// The most values that the coordinates of small range may have together.
const MOST_GROUPS: usize = 256;
/// Sweeps for more values of the fixed coordinates than this are forgotten.
const MOST_SWEEPS: usize = 1 << 15;

/// What a table of runs has to say.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict<T> {
    /// The exact answer.
    Known(T),
    /// The runs have been short of late. It goes on if it is asked again.
    Slow,
    /// It will not find out.
    Unfit,
}

/// The values of one kind. It stays usable after an error.
pub struct Runs {
    course: Course,
    kind: Kind,
    /// Runs lie within the classes of residues by this.
    modulus: usize,
    /// By the fixed coordinates.
    sweeps: FxHashMap<Vec<Span>, Sweep>,
    /// The last judgement of a sweep's pace, if there was one.
    is_slow: Option<bool>,
    /// The effort of the sweeps when they were judged slow, added up.
    vain_effort: u64,
}

fn spans(position: Position<'_>) -> Option<Vec<Span>> {
    position.numbers().iter().map(|value| Some(Span::of(value)).filter(|span| span.high <= LARGEST / 4)).collect()
}

impl Runs {
    /// A table of the plies, or else of the Grundy values, or else of outcomes, for play from positions like `start`.
    pub fn new(instance: &Instance, wanted: crate::Wanted, start: Position<'_>) -> Option<Runs> {
        Runs::of_kind(instance, *crate::plan::kinds(instance, true, wanted)?.first()?, start)
    }

    fn of_kind(instance: &Instance, kind: Kind, start: Position<'_>) -> Option<Runs> {
        let course = Course::new(instance, start)?;
        Some(Runs { course, kind, modulus: 1, sweeps: FxHashMap::default(), is_slow: None, vain_effort: 0 })
    }

    fn key(&self, position: &[Span]) -> Vec<Span> {
        position.iter().zip(&self.course.is_fixed).filter(|(_, is_fixed)| **is_fixed).map(|(&span, _)| span).collect()
    }

    /// The value of a legal position, or with Grundy values of a sum.
    pub fn value(&mut self, sum: &Sum, budget: &Budget) -> Result<Verdict<Value>, Error> {
        let reader = &mut Reader::new(budget);
        let mut total = NimSum::default();
        for (position, copies) in sum.parts() {
            let Some(spans) = spans(position) else { return Ok(Verdict::Unfit) };
            let code = match self.code(&spans, reader, budget)? {
                Verdict::Known(code) => code,
                Verdict::Slow => return Ok(Verdict::Slow),
                Verdict::Unfit => return Ok(Verdict::Unfit),
            };
            match decoded(code, self.kind) {
                Some(value) if sum.single().is_some() => return Ok(Verdict::Known(value)),
                Some(Value { grundy: Some(grundy), .. }) => total.add(grundy, copies.is_odd()),
                _ => {
                    return match trace_error(&self.course, &self.sweeps[&self.key(&spans)].lines, position, budget) {
                        Err(Error::Input(cause)) => Err(cause.into()),
                        _ => Ok(budget.check().map(|()| Verdict::Unfit)?),
                    };
                }
            }
        }
        Ok(Verdict::Known(total.value()))
    }

    /// The one value of all of `position`, which is opaque where they differ.
    fn code(&mut self, position: &[Span], reader: &mut Reader, budget: &Budget) -> Result<Verdict<Code>, Stop> {
        let key = self.key(position);
        let mut groups = Vec::new();
        loop {
            match self.reach(&key, position, &mut groups, reader, budget) {
                Ok(Some(verdict)) => return Ok(verdict),
                Ok(None) => {}
                Err(Halt::NewLine(group)) => {
                    groups = self.sweeps.remove(&key).map_or(groups, |sweep| sweep.lines.groups);
                    groups.push(group);
                    if groups.len() > MOST_GROUPS {
                        return Ok(Verdict::Unfit);
                    }
                }
                Err(Halt::Stop(stop)) if stop != Stop::Memory => return Err(stop),
                Err(_) => return Ok(Verdict::Unfit),
            }
        }
    }

    /// Sweeps as far as `position`; `None` where the sweep must begin again. A new sweep has the lines of `groups`.
    fn reach(
        &mut self,
        key: &[Span],
        position: &[Span],
        groups: &mut Vec<Vec<Span>>,
        reader: &mut Reader,
        budget: &Budget,
    ) -> Reading<Option<Verdict<Code>>> {
        let Runs { course, sweeps, .. } = self;
        let Some(sweep) = sweeps.get_mut(key) else {
            if groups.is_empty() {
                groups.push(position.to_vec());
            }
            if sweeps.len() >= MOST_SWEEPS {
                sweeps.clear();
            }
            sweeps.insert(key.to_vec(), Sweep::new(course, self.kind, groups, self.modulus, reader, budget)?);
            return Ok(None);
        };
        let group = sweep.lines.group(course, position)?;
        let places = sweep.lines.turned(position[course.axis]);
        while sweep.lines.frontier <= places.high {
            let (steps, frontier) = (reader.steps, sweep.lines.frontier);
            let is_single = sweep.step(course, places.high, reader)?;
            let (passed, left) = (sweep.lines.frontier - frontier, places.high + 1 - sweep.lines.frontier);
            if !sweep.pace.count(reader.steps - steps, is_single, passed, left) {
                continue;
            }
            if sweep.pace.is_slow
                && let Some(modulus) = sweep.finer_modulus(course)
            {
                self.modulus = modulus;
                groups.clone_from(&sweep.lines.groups);
                sweeps.remove(key);
                return Ok(None);
            }
            self.is_slow = Some(sweep.pace.is_slow);
            if sweep.pace.is_slow {
                self.vain_effort += sweep.pace.effort / 2;
                return Ok(Some(Verdict::Slow));
            }
        }
        self.is_slow = Some(sweep.pace.is_slow);
        reader.stand_at(position);
        reader.tick(10)?;
        Ok(Some(Verdict::Known(sweep.code(group, places))))
    }

    /// The first `most` options of `position` whose values are wanted, by plies and then by target. It is `None` unless
    /// the table has been asked for the position's value. Endings are not tested.
    pub fn options(
        &self,
        position: Position<'_>,
        is_wanted: &dyn Fn(Value) -> bool,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<(Value, Sum)>>, Stop> {
        let Runs { course, kind, .. } = self;
        let Some(from) = spans(position).filter(|_| !course.instance.rules().has_splits()) else { return Ok(None) };
        let Some(sweep) = self.sweeps.get(&self.key(&from)) else { return Ok(None) };
        let lines = &sweep.lines;
        if lines.group(course, &from).is_err() || lines.turned(from[course.axis]).high >= lines.frontier {
            return Ok(None);
        }
        // An opaque option may be a wanted one.
        let is_wanted = |code| decoded(code, *kind).is_none_or(is_wanted);
        let mut found: Vec<(Option<Value>, Sum)> = Vec::new();
        let mut room = budget.reservation();
        let keep = |target: Vec<Int>, code| {
            let left = Sum::of(Position::new(&target));
            room.grow(2 * left.bytes())?;
            room.push(&mut found, (decoded(code, *kind), left))
        };
        match (Targets { course, lines, from: &from, reader: &mut Reader::new(budget) }).each(most, is_wanted, keep) {
            Err(Halt::Stop(stop)) => return Err(stop),
            Err(_) => return Ok(None),
            Ok(()) => {}
        }
        let found: Option<Vec<_>> = found.into_iter().map(|(value, left)| Some((value?, left))).collect();
        Ok(found.map(|mut found| {
            found.sort_by(|(a, left), (b, right)| (a.plies, left).cmp(&(b.plies, right)));
            found.truncate(most);
            found
        }))
    }

    /// What `--verbose` says.
    fn describe(&self) -> String {
        let name = self.course.instance.game().state.get(self.course.axis).map_or("turn", |variable| &variable.name);

        let classes =
            if self.modulus > 1 { format!(", by its residue modulo {}", self.modulus) } else { String::new() };
        format!(
            "table of runs for the {}: they stay the same over long stretches of `{name}`{classes}",
            self.kind.name()
        )
    }
}
