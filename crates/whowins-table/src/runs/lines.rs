//! The runs that are known, and what they say about the options of a window.
//!
//! A *place* is a value of the axis, negated where play raises it, so that moves lead to earlier places. A *line* is the
//! positions that agree in all other coordinates, and whose places leave the same residue.

use super::code::{Code, Options};
use super::course::{Course, Move};
use super::reader::{Halt, Reader, Reading};
use super::span::Span;
use super::walk::{Left, Mode, Visitor};

/// It lasts until the next begins.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: i128,
    pub code: Code,
}

pub(super) struct Lines {
    /// Whether play raises the axis.
    pub rises: bool,
    pub modulus: usize,
    /// The other coordinates of each group of lines, with anything for the axis. The fixed ones are the same in all.
    pub groups: Vec<Vec<Span>>,
    /// Line `group * modulus + residue`.
    pub runs: Vec<Vec<Run>>,
    /// All earlier places are known.
    pub frontier: i128,
}

impl Lines {
    /// Turns values of the axis into places, and back.
    #[inline]
    pub fn turned(&self, span: Span) -> Span {
        if self.rises { span.negated() } else { span }
    }

    /// The same for a residue.
    pub fn turned_residue(&self, residue: i128) -> i128 {
        if self.rises { (-residue).rem_euclid(self.modulus as i128) } else { residue }
    }

    /// The group that all of `position` lies in.
    #[inline]
    pub fn group(&self, course: &Course, position: &[Span]) -> Reading<usize> {
        let others = || (0..position.len()).filter(|&index| index != course.axis && !course.is_fixed[index]);
        if others().any(|index| position[index].only().is_none()) {
            return Err(Halt::Unsure);
        }
        let found = self.groups.iter().position(|group| others().all(|index| group[index] == position[index]));
        found.ok_or_else(|| Halt::NewLine(position.to_vec()))
    }

    /// The places of `line` among `places`.
    #[inline]
    pub fn on(&self, line: usize, places: Span) -> Span {
        if self.modulus == 1 { places } else { places.aligned((line % self.modulus) as i128, self.modulus as i128) }
    }

    /// The runs of `line` that hold any of `places` before the frontier.
    #[inline]
    pub fn within(&self, line: usize, places: Span) -> &[Run] {
        let places = self.on(line, Span { high: places.high.min(self.frontier - 1), ..places });
        if places.is_empty() {
            return &[];
        }
        let runs = &self.runs[line];
        let runs = &runs[runs.partition_point(|run| run.first <= places.low).saturating_sub(1)..];
        &runs[..runs.partition_point(|run| run.first <= places.high)]
    }
}

/// The places from the frontier on whose values are being worked out.
pub(super) struct Window {
    pub places: Span,
    /// Whether each line is supposed to go on with its last value. That is confirmed by induction, so it may only be
    /// used for a place before the one whose option it is.
    pub is_supposed: bool,
    /// The value in it of each line that is done.
    pub done: Vec<Option<Code>>,
}

/// Gathers the values of the options of one line in a window.
pub(super) struct Gatherer<'a> {
    pub course: &'a Course,
    pub lines: &'a Lines,
    pub window: &'a Window,
    pub options: &'a mut Options,
    /// Room to work in.
    pub codes: &'a mut Vec<Code>,
}

impl Gatherer<'_> {
    /// At most how much later a part's place is than that of the position which it is left of.
    fn advance(&self, reader: &mut Reader, by: &Move, part: usize) -> Reading<i128> {
        let mut least = if self.window.places.only().is_some() { 0 } else { i128::MAX };
        for bound in &(if self.lines.rises { &by.falls } else { &by.rises })[part] {
            match reader.num(bound) {
                Ok(span) => least = least.min(span.high),
                Err(Halt::Unsure) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(least)
    }

    /// Makes `self.codes` hold the value of each position in `target`, which is that part of the rule.
    fn look_up(&mut self, reader: &mut Reader, by: &Move, part: usize, target: &[Span]) -> Reading<()> {
        let Gatherer { course, lines, window, .. } = *self;
        let first_line = lines.group(course, target)? * lines.modulus;
        let mut places = lines.turned(target[course.axis]);
        let mut advance = 0;
        if places.high >= lines.frontier {
            advance = self.advance(reader, by, part)?;
            if advance > 0 || (window.places.only().is_some() && places.high > window.places.high && advance == 0) {
                return Err(Halt::Unsure);
            }
            places.high = places.high.min(window.places.high + advance.max(-1));
        }
        let residues = match reader.residue(&by.rule.parts[part].target[course.axis])? {
            Some(residue) => lines.turned_residue(residue) as usize..lines.turned_residue(residue) as usize + 1,
            None => 0..lines.modulus,
        };
        self.codes.clear();
        for line in residues.map(|residue| first_line + residue) {
            let runs = lines.within(line, places);
            reader.tick(2 + runs.len() as u64)?;
            self.codes.extend(runs.iter().map(|run| run.code));
            if !lines.on(line, places.meet(window.places)).is_empty() {
                let supposed = lines.runs[line].last().filter(|_| window.is_supposed && advance < 0);
                self.codes.push(supposed.map(|run| run.code).or(window.done[line]).ok_or(Halt::Waits)?);
            }
        }
        self.codes.dedup();
        Ok(())
    }

    /// Makes `self.codes` the one Grundy value of a sum.
    fn look_up_sum(&mut self, reader: &mut Reader, by: &Move, left: &Left) -> Reading<()> {
        let mut total = 0;
        for (part, target) in left.parts.iter().zip(left.spans.chunks(self.course.bounds.len())) {
            self.look_up(reader, by, part.index, target)?;
            match self.codes[..] {
                _ if self.codes.contains(&super::code::OPAQUE) => return Err(Halt::Unsure),
                _ if !part.copies_are_odd && !self.codes.is_empty() => {}
                [code] => total ^= code,
                _ => return Err(Halt::Unsure),
            }
        }
        self.codes.clear();
        self.codes.push(total);
        Ok(())
    }
}

impl Visitor for Gatherer<'_> {
    fn visit(&mut self, reader: &mut Reader, by: &Move, left: &Left, mode: Mode) -> Reading<bool> {
        match by.rule.single() {
            Some(_) => self.look_up(reader, by, 0, &left.spans)?,
            None => self.look_up_sum(reader, by, left)?,
        }
        if mode != Mode::Glance {
            let is_sure = mode == Mode::Must && self.codes.len() == 1;
            self.codes.iter().for_each(|&code| self.options.add(code, is_sure));
        }
        Ok(self.codes.iter().any(|&code| self.options.is_news(code)))
    }
}
