//! Goes through the moves from many positions at once, and through a long loop by halving it.
//!
//! A stretch of a loop is first glanced at as a whole. It is taken apart only if its targets could tell the visitor
//! something new, so a loop of 10⁹ rounds costs a few dozen looks.

use whowins_rules::Clause;

use super::course::{Course, Move};
use super::reader::{Halt, Holds, Reader, Reading};
use super::span::Span;

/// How a visitor is to take some targets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// It only says whether they could be news, as they will be shown again if so.
    Glance,
    /// They may be options, and no loop is taken apart for them.
    Blur,
    /// They may be options.
    May,
    /// Each position has one of them as an option.
    Must,
}

/// One part of what a move leaves.
pub(super) struct Part {
    /// Its place in the rule.
    pub index: usize,
    pub copies_are_odd: bool,
}

/// What a move leaves, at all the positions and bindings in question.
#[derive(Default)]
pub(super) struct Left {
    pub parts: Vec<Part>,
    /// The coordinates of each part in turn, cut to what is legal.
    pub spans: Vec<Span>,
}

pub(super) trait Visitor {
    /// Says whether a closer look at these targets could tell it more.
    fn visit(&mut self, reader: &mut Reader, by: &Move, left: &Left, mode: Mode) -> Reading<bool>;
}

/// It has no interest in targets, so a walk with it only looks for errors.
impl Visitor for () {
    fn visit(&mut self, _: &mut Reader, _: &Move, _: &Left, _: Mode) -> Reading<bool> {
        Ok(false)
    }
}

struct Walk<'a, V> {
    course: &'a Course,
    by: &'a Move,
    reader: &'a mut Reader,
    visitor: &'a mut V,
    left: &'a mut Left,
}

/// Shows `visitor` every option of the reader's positions, but those that it has no use for. Where this succeeds, no
/// move is an error at any of the positions. `left` is only room to work in.
pub(super) fn walk(
    course: &Course,
    reader: &mut Reader,
    visitor: &mut impl Visitor,
    left: &mut Left,
    mode: Mode,
) -> Reading<()> {
    for by in &course.moves {
        Walk { course, by, reader, visitor, left }.clauses(&by.rule.clauses, mode)?;
    }
    Ok(())
}

impl Mode {
    fn unless_sure(self, is_sure: bool) -> Mode {
        if self == Mode::Must && !is_sure { Mode::May } else { self }
    }

    fn blurred(self) -> Mode {
        if self == Mode::Glance { self } else { Mode::Blur }
    }
}

/// Each function says whether a closer look could tell more.
impl<V: Visitor> Walk<'_, V> {
    fn clauses(&mut self, clauses: &[Clause], mode: Mode) -> Reading<bool> {
        match clauses.split_first() {
            None => self.targets(mode),
            Some((Clause::If(test), inner)) => match self.reader.cond(test)? {
                Some(false) => Ok(false),
                holds => self.clauses(inner, mode.unless_sure(holds.is_some())),
            },
            Some((Clause::For(slot, set), inner)) => {
                let mut is_open = false;
                for (span, holds) in self.reader.members(set)? {
                    is_open |= match holds {
                        Holds::All if mode != mode.blurred() => self.rounds(*slot, span, inner, mode)?,
                        Holds::All | Holds::One => self.round(*slot, span, inner, mode)?,
                        Holds::Maybe => self.round(*slot, span, inner, mode.blurred())?,
                    };
                }
                Ok(is_open)
            }
            Some((Clause::Each(..), _)) => Err(Halt::Unsure),
        }
    }

    fn round(&mut self, slot: usize, member: Span, inner: &[Clause], mode: Mode) -> Reading<bool> {
        self.reader.bind(slot, member);
        self.clauses(inner, mode)
    }

    fn could_be_news(&mut self, slot: usize, members: Span, inner: &[Clause]) -> Reading<bool> {
        match self.round(slot, members, inner, Mode::Glance) {
            Err(Halt::Stop(stop)) => Err(Halt::Stop(stop)),
            Err(_) if self.reader.is_weary() => Err(Halt::Unsure),
            is_open => Ok(is_open.unwrap_or(true)),
        }
    }

    /// The rounds for all of `members`. The first and the last mostly show all that there is.
    fn rounds(&mut self, slot: usize, members: Span, inner: &[Clause], mode: Mode) -> Reading<bool> {
        let first_is_open = self.round(slot, Span::at(members.low), inner, mode)?;
        if members.low == members.high {
            return Ok(first_is_open);
        }
        let last_is_open = self.round(slot, Span::at(members.high), inner, mode)?;
        let mut is_open = first_is_open || last_is_open;
        let between = Span { low: members.low + 1, high: members.high - 1 };
        if between.is_empty() || !self.could_be_news(slot, between, inner)? {
            return Ok(is_open);
        }
        if between.low == between.high {
            return Ok(self.round(slot, between, inner, mode)? || is_open);
        }
        // Where single rounds are undecided, the doubt comes from the positions, and halving the loop is no cure.
        if first_is_open && last_is_open {
            return self.round(slot, between, inner, Mode::Blur).map(|_| true);
        }
        for half in between.halves() {
            if self.could_be_news(slot, half, inner)? {
                is_open |= self.rounds(slot, half, inner, mode)?;
            }
        }
        Ok(is_open)
    }

    fn targets(&mut self, mode: Mode) -> Reading<bool> {
        let Walk { course, by, reader, visitor, left } = self;
        reader.tick(6)?;
        left.parts.clear();
        left.spans.clear();
        let (mut may_be_legal, mut is_legal) = (true, true);
        for (index, part) in by.rule.parts.iter().enumerate() {
            let copies = part.copies.as_ref().map_or(Ok(Span::at(1)), |copies| reader.num(copies))?;
            let copies = copies.only().filter(|&copies| copies >= 0).ok_or(Halt::Unsure)?;
            if copies == 0 {
                continue;
            }
            left.parts.push(Part { index, copies_are_odd: copies & 1 == 1 });
            for (coordinate, &bounds) in part.target.iter().zip(&course.bounds) {
                let span = reader.num(coordinate)?;
                may_be_legal &= !span.meet(bounds).is_empty();
                is_legal &= span.is_within(bounds);
                left.spans.push(span.meet(bounds));
            }
        }
        if may_be_legal { visitor.visit(reader, by, left, mode.unless_sure(is_legal)) } else { Ok(false) }
    }
}
