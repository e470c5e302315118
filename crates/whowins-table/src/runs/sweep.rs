//! Extends the runs of all lines together, by windows that grow while the values hold and are halved where they may not.

use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::Ending;

use super::code::{Code, OPAQUE, Options, ended};
use super::course::Course;
use super::lines::{Gatherer, Lines, Run, Window};
use super::pace::Pace;
use super::reader::{Halt, Reader, Reading};
use super::span::{ENDLESS, LARGEST, Span};
use super::stride::Stride;
use super::walk::{Left, Mode, walk};
use crate::kernel::Kind;

/// What a sweep takes beside its runs, for each line.
const LINE_BYTES: u64 = 256;
/// A pattern is looked for in so many places before the frontier.
const PATTERN_PLACES: i128 = 24;
const LONGEST_PATTERN: i128 = 8;
const GREATEST_MODULUS: i128 = 24;

/// The runs for one value of the fixed coordinates. These may be spans too; what differs within them is then opaque.
pub(super) struct Sweep {
    pub lines: Lines,
    pub pace: Pace,
    /// Whether the rules are an error at no position.
    is_total: bool,
    stride: Stride,
    window: Window,
    options: Options,
    left: Left,
    codes: Vec<Code>,
    memory: Reservation,
}

/// The result by the first of `lines` that holds.
fn first_result(lines: &[Ending], reader: &mut Reader) -> Reading<Option<Code>> {
    for line in lines {
        if reader.cond(&line.condition)?.ok_or(Halt::Unsure)? {
            return Ok(Some(ended(line.outcome)));
        }
    }
    Ok(None)
}

fn is_total(course: &Course, position: &[Span], reader: &mut Reader) -> Reading<bool> {
    let anywhere = |index: usize| if course.is_fixed[index] { position[index] } else { course.bounds[index] };
    reader.stand_at(&(0..position.len()).map(anywhere).collect::<Vec<_>>());
    let rules = course.instance.rules();
    let endings = rules.endings.iter().chain(&rules.stuck).try_for_each(|line| reader.cond(&line.condition).map(drop));
    match endings.and_then(|()| walk(course, reader, &mut (), &mut Left::default(), Mode::Blur)) {
        Err(Halt::Stop(stop)) => Err(Halt::Stop(stop)),
        walked => Ok(walked.is_ok()),
    }
}

impl Sweep {
    /// It begins at the far end if play is decided there, as when multiplying up to a target, and else at the least
    /// value of the axis.
    pub fn new(
        course: &Course,
        kind: Kind,
        groups: &[Vec<Span>],
        modulus: usize,
        reader: &mut Reader,
        budget: &Budget,
    ) -> Reading<Sweep> {
        let count = groups.len() * modulus;
        let bounds = course.bounds[course.axis];
        let runs = vec![Vec::new(); count];
        let mut sweep = Sweep {
            memory: budget.reserve(LINE_BYTES * (4 + count as u64)).map_err(Halt::Stop)?,
            lines: Lines { rises: true, modulus, groups: groups.to_vec(), runs, frontier: -bounds.high },
            pace: Pace::default(),
            is_total: kind == Kind::Outcome && is_total(course, &groups[0], reader)?,
            stride: Stride::default(),
            window: Window { places: Span::ALL, is_supposed: false, done: vec![None; count] },
            options: Options::new(kind),
            left: Left::default(),
            codes: Vec::new(),
        };
        let fixed = groups[0].iter().zip(&course.is_fixed).filter(|(_, is_fixed)| **is_fixed);
        let scale = fixed.map(|(span, _)| span.high).fold(course.scale.max(bounds.low), i128::max).min(LARGEST / 8);
        let far = [2 * scale + 2, (scale + 2).saturating_pow(3).min(LARGEST / 2), LARGEST / 2];
        for &from in if bounds.high == ENDLESS { &far[..] } else { std::slice::from_ref(&bounds.high) } {
            let places = Span { low: -bounds.high, high: -from };
            if sweep.work_out(course, places, false, reader)? && !sweep.window.done.contains(&Some(OPAQUE)) {
                sweep.commit().map_err(Halt::Stop)?;
                sweep.stride = Stride::starting(1 - from, from / 2);
                return Ok(sweep);
            }
        }
        sweep.lines.rises = false;
        sweep.lines.frontier = bounds.low;
        sweep.stride = Stride::starting(bounds.low, 1);
        Ok(sweep)
    }

    /// Tries one window, which ends no later than `goal`. Says whether it was a single place.
    pub fn step(&mut self, course: &Course, goal: i128, reader: &mut Reader) -> Reading<bool> {
        let first = self.lines.frontier;
        let has_values = self.lines.runs.iter().all(|runs| !runs.is_empty());
        let last = if has_values { goal.min(first + self.stride.len() - 1) } else { first };
        if !self.work_out(course, Span { low: first, high: last }, last > first, reader)? {
            self.stride.fail(last - first + 1);
            return Ok(false);
        }
        let is_new = self.commit().map_err(Halt::Stop)?;
        if is_new {
            self.stride.begin_run(first, 1, self.window.done.contains(&Some(OPAQUE)));
        } else if last < goal {
            self.stride.succeed();
        }
        Ok(last == first)
    }

    /// Fills the window, unless what `is_supposed` is not confirmed.
    fn work_out(&mut self, course: &Course, places: Span, is_supposed: bool, reader: &mut Reader) -> Reading<bool> {
        self.window.places = places;
        self.window.is_supposed = is_supposed;
        self.window.done.fill(None);
        let mut may_wait = true;
        loop {
            let (mut has_waited, mut has_gained) = (false, false);
            for line in 0..self.lines.runs.len() {
                let mut own = self.lines.on(line, places);
                if own.is_empty() || self.window.done[line].is_some() {
                    continue;
                }
                let supposed = self.lines.runs[line].last().map(|run| run.code).filter(|_| is_supposed);
                // To call positions opaque is always right. It is only a pity, so the last of them is looked at.
                if supposed == Some(OPAQUE) {
                    own.low = own.high;
                }
                let code = match self.value(course, line, own, reader) {
                    Err(Halt::Waits) if may_wait => {
                        has_waited = true;
                        continue;
                    }
                    Err(Halt::Waits | Halt::Unsure) => OPAQUE,
                    code => code?,
                };
                if supposed.is_some_and(|supposed| supposed != code) {
                    return Ok(false);
                }
                self.window.done[line] = Some(code);
                has_gained = true;
            }
            if !has_waited {
                return Ok(true);
            }
            may_wait = has_gained;
        }
    }

    /// The one value that `line` has at `places`.
    fn value(&mut self, course: &Course, line: usize, places: Span, reader: &mut Reader) -> Reading<Code> {
        let Sweep { lines, window, options, left, codes, .. } = self;
        reader.stand_at(&lines.groups[line / lines.modulus]);
        reader.variables[course.axis] = lines.turned(places);
        if lines.modulus > 1 {
            let residue = lines.turned_residue((line % lines.modulus) as i128);
            reader.class = Some((course.axis, residue, lines.modulus as i128));
        }
        reader.tick(6)?;
        let rules = course.instance.rules();
        if let Some(code) = first_result(&rules.endings, reader)? {
            return Ok(code);
        }
        options.clear();
        walk(course, reader, &mut Gatherer { course, lines, window, options, codes }, left, Mode::Must)?;
        let stuck = if options.may_be_none() { first_result(&rules.stuck, reader)? } else { None };
        options.value(stuck, self.is_total).ok_or(Halt::Unsure)
    }

    /// Moves the frontier past the window. Says whether a run has begun.
    fn commit(&mut self) -> Result<bool, Stop> {
        let Sweep { lines, window, memory, .. } = self;
        lines.runs.iter_mut().try_for_each(|runs| memory.make_room(runs, 1))?;
        let mut is_new = false;
        for (line, code) in window.done.iter().enumerate() {
            if let Some(code) = code.filter(|&code| lines.runs[line].last().is_none_or(|run| run.code != code)) {
                let first = lines.on(line, window.places).low;
                lines.runs[line].push(Run { first, code });
                is_new = true;
            }
        }
        lines.frontier = window.places.high + 1;
        Ok(is_new)
    }

    /// The one value of `group` at `places`, which are before the frontier.
    pub fn code(&self, group: usize, places: Span) -> Code {
        let lines = group * self.lines.modulus..(group + 1) * self.lines.modulus;
        let mut codes = lines.flat_map(|line| self.lines.within(line, places)).map(|run| run.code);
        codes.next().filter(|&first| codes.all(|code| code == first)).unwrap_or(OPAQUE)
    }

    /// A greater modulus under which the runs may be long: by a pattern in the last values, or by the rules' remainders.
    pub fn finer_modulus(&self, course: &Course) -> Option<usize> {
        let Lines { frontier, groups, modulus, .. } = &self.lines;
        let repeats = |&period: &i128| {
            let is_repeated =
                |group, place| self.code(group, Span::at(place)) == self.code(group, Span::at(place - period));
            let mut places = frontier - PATTERN_PLACES + period..*frontier;
            places.all(|place| (0..groups.len()).all(|group| is_repeated(group, place)))
        };
        let period = (1..=LONGEST_PATTERN).find(repeats)?;
        let periods = || course.moduli.iter().chain([&period]);
        let mut multiples = (*modulus as i128..=GREATEST_MODULUS).step_by(*modulus);
        let least = multiples.find(|multiple| periods().all(|period| multiple % period == 0))?;
        Some(least as usize).filter(|least| least > modulus)
    }
}
