//! The forms of position that questions are asked about.

use whowins_logic::Dfa;
use whowins_rules::{Bounds, Cond, Datum, Instance, Int, Node, Num, Type};
use whowins_words::words;

use super::closure::{Counter, Drift};
use super::path::{FRAMED, Path, Run};
use super::stretch::{Cell, Stretch, within};
use super::term::{self, MEMBER};
use super::total::{Register, Total};
use super::value::{Kind, List, Piece, Step, Value, Walk};
use crate::error::{Error, Result};
use crate::translation::ints;

/// In a frame with a cursor: the stretch that it has passed, and the one ahead of it.
pub const PASSED: usize = 0;
pub const AHEAD: usize = 1;
/// Perhaps also the whole list, which is made of those two and the named members.
const WHOLE: usize = 2;

/// How many members have names at the head of a list, in a window that slides along it, and at its tail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Cursor {
    pub head: usize,
    pub window: usize,
    pub tail: usize,
}

/// Positions of one form, described by some unknowns.
pub struct Frame {
    /// The state variables, and `turn`.
    pub variables: Vec<Value>,
    pub stretches: Vec<Stretch>,
    pub totals: Vec<Total>,
    /// What the unknowns satisfy at every legal position.
    pub is_legal: Cond,
    /// A Grundy value that some move should leave.
    pub aim: Num,
    /// With a cursor: the members in its window.
    window: Vec<Num>,
    /// Every other unknown is kept free for a value after a step.
    unknowns: std::iter::StepBy<std::ops::Range<usize>>,
}

/// The legal members of a state variable; `None` for a number. Characters may be any natural numbers here.
pub fn member_bounds(instance: &Instance, variable: usize) -> Result<Option<Bounds>> {
    let bounds = &instance.bounds()[variable];
    match instance.game().state.get(variable).map(|variable| &variable.kind) {
        None | Some(Type::Number) => Ok(None),
        Some(Type::Text) => Ok(Some(Bounds { low: Int::ZERO, high: None })),
        Some(Type::List(member) | Type::Bag(member)) if matches!(**member, Type::Number | Type::Any) => {
            if bounds.low.is_negative() {
                Err(Error::Outside(words!("negative members", "负的元素")))
            } else {
                Ok(Some(bounds.clone()))
            }
        }
        _ => Err(Error::Outside(words!("members that are no numbers or characters", "不是数或字符的元素"))),
    }
}

fn along(stretch: usize) -> Piece {
    Piece { along: Some(Walk { stretch, step: Step::Member }), ..Piece::one(MEMBER) }
}

impl Frame {
    /// `pieces` makes each list or text in turn, given its legal members and whether it is a bag.
    fn new(
        instance: &Instance,
        mut pieces: impl FnMut(&mut Frame, &Bounds, bool) -> Result<Vec<Piece>>,
    ) -> Result<Frame> {
        let mut frame = Frame {
            variables: Vec::new(),
            stretches: Vec::new(),
            totals: Vec::new(),
            is_legal: Cond::Const(true),
            aim: 0.into(),
            window: Vec::new(),
            unknowns: FRAMED.step_by(2),
        };
        frame.aim = frame.unknown()?;
        for (index, bounds) in instance.bounds().iter().enumerate() {
            let kind = instance.game().state.get(index).map(|variable| &variable.kind);
            let value = match member_bounds(instance, index)? {
                None => Value::Number(frame.number(bounds)?),
                Some(bounds) => {
                    let pieces = pieces(&mut frame, &bounds, matches!(kind, Some(Type::Bag(_))))?;
                    let empty =
                        if kind == Some(&Type::Text) { List::text([]) } else { List::new(Kind::Number, Vec::new()) };
                    Value::List(empty.with(pieces))
                }
            };
            frame.variables.push(value);
        }
        Ok(frame)
    }

    fn unknown(&mut self) -> Result<Num> {
        self.unknowns
            .next()
            .map(Num::Var)
            .ok_or_else(|| Error::Outside(words!("so many members and folds", "这么多的元素和累计")))
    }

    fn promise(&mut self, fact: Cond) {
        self.is_legal = Cond::all([self.is_legal.clone(), fact]);
    }

    /// Any number within `bounds`.
    fn number(&mut self, bounds: &Bounds) -> Result<Num> {
        if bounds.low.to_i64().is_none() {
            return Err(Error::Outside(words!("a number with no lower bound", "没有下界的数")));
        }
        let value = term::plus(&self.unknown()?, bounds.low.clone().min(Int::ZERO));
        self.promise(within(&value, bounds));
        Ok(value)
    }

    fn numbers(&mut self, count: usize, bounds: &Bounds) -> Result<Vec<Num>> {
        (0..count).map(|_| self.number(bounds)).collect()
    }

    /// The positions whose lists and texts have these lengths, in turn.
    pub fn spelled(instance: &Instance, lengths: &[usize]) -> Result<Frame> {
        let mut lengths = lengths.iter().copied();
        Frame::new(instance, |frame, bounds, is_bag| {
            let members = frame.numbers(lengths.next().unwrap_or(0), bounds)?;
            for pair in members.windows(2).filter(|_| is_bag) {
                frame.promise(term::at_most(&pair[0], pair[1].clone()));
            }
            Ok(members.into_iter().map(Piece::one).collect())
        })
    }

    /// All positions of a game with one list. A bag may stand in any order, which only adds some.
    pub fn whole(instance: &Instance) -> Result<Frame> {
        Frame::new(instance, |frame, _, _| {
            let len = frame.unknown()?;
            frame.stretches = vec![Stretch { start: 0.into(), len, before: None, after: None, cells: None }];
            Ok(vec![along(0)])
        })
    }

    /// Those that are long enough for `cursor`, with its window at any place. Both stretches have a total for each of
    /// `registers` that they can have.
    pub fn with_cursor(instance: &Instance, cursor: Cursor, registers: &[Register]) -> Result<Frame> {
        Frame::new(instance, |frame, bounds, _| {
            let head = frame.numbers(cursor.head, bounds)?;
            let tail = frame.numbers(cursor.tail, bounds)?;
            let window = frame.numbers(cursor.window, bounds)?;
            let passed = frame.unknown()?;
            let stretch = |start, len, before: &[Num], after: &[Num]| Stretch {
                start,
                len,
                before: before.last().cloned(),
                after: after.first().cloned(),
                cells: None,
            };
            frame.stretches = vec![
                stretch(head.len().into(), passed.clone(), &head, &window),
                stretch(term::plus(&passed, head.len() + window.len()), frame.unknown()?, &window, &tail),
            ];
            let has_pairs = !head.is_empty() && !tail.is_empty();
            for register in registers.iter().filter(|register| has_pairs || register.step == Step::Member) {
                for stretch in [PASSED, AHEAD] {
                    let value = frame.unknown()?;
                    frame.totals.push(Total { register: register.clone(), stretch, value });
                }
            }
            frame.window.clone_from(&window);
            let named = |members: Vec<Num>| members.into_iter().map(Piece::one);
            Ok(named(head)
                .chain([along(PASSED)])
                .chain(named(window))
                .chain([along(AHEAD)])
                .chain(named(tail))
                .collect())
        })
    }

    /// Gives the whole list a total of its own for each fold over members, in a frame with a cursor. Those stay as they
    /// are while the window slides, so an induction cannot lose sight of them.
    pub fn fix_totals(&mut self) -> Result<()> {
        let list = self.variables.iter().find_map(|value| value.clone().list().ok());
        let cell = |piece: Piece| match piece.along {
            Some(walk) => Cell::Stretch(walk.stretch),
            None => Cell::Named { value: piece.value, mark: term::MARK },
        };
        let cells = Vec::from_iter(list.into_iter().flat_map(|list| list.pieces).map(cell));
        let len =
            term::plus(&term::plus(&self.stretches[PASSED].len, self.stretches[AHEAD].len.clone()), cells.len() - 2);
        self.stretches.push(Stretch { start: 0.into(), len, before: None, after: None, cells: Some(cells) });
        for Total { register, stretch, .. } in self.totals.clone() {
            if stretch == PASSED && register.step == Step::Member {
                let value = self.unknown()?;
                self.totals.push(Total { register, stretch: WHOLE, value });
            }
        }
        Ok(())
    }

    fn sliding_totals(&self) -> impl Iterator<Item = &Total> {
        self.totals.iter().filter(|total| total.stretch != WHOLE)
    }

    /// What changes when the window slides: its members, the two lengths, and the totals.
    pub fn counters(&self) -> Vec<Counter> {
        let members = self.window.iter().map(|member| (member, Drift::Never));
        let lengths = [PASSED, AHEAD].map(|stretch| (&self.stretches[stretch].len, Drift::Always));
        let totals = self.sliding_totals().map(|total| (&total.value, total.register.monoid.drift()));
        let counter = |(value, drift): (&Num, Drift)| Some(Counter { unknown: Node::Num(value).variable()?, drift });
        members.chain(lengths).chain(totals).filter_map(counter).collect()
    }

    /// The window slides on by one member, which gives the counters their next values.
    pub fn slides(&self, path: &mut Path<'_>) -> Run<Cond> {
        if path.is_empty(AHEAD)? {
            return Ok(Cond::Const(false));
        }
        let mut next = self.window.clone();
        next.push(path.split(AHEAD, 0.into())?);
        // The split leaves one stretch, after the member that it names.
        let ahead = path.stretches.len() - 1;
        let left_behind = Cell::Named { value: next.remove(0), mark: term::MARK };
        let passed = path.add_stretch(Stretch {
            len: term::plus(&self.stretches[PASSED].len, 1),
            after: next.first().cloned(),
            cells: Some(vec![Cell::Stretch(PASSED), left_behind]),
            ..self.stretches[PASSED].clone()
        });
        next.extend([passed, ahead].map(|stretch| path.stretches[stretch].len.clone()));
        for Total { register, stretch, .. } in self.sliding_totals() {
            next.push(path.total(register, if *stretch == PASSED { passed } else { ahead })?);
        }
        Ok(Cond::all(self.counters().into_iter().zip(next).map(|(counter, value)| term::equal(&counter.next(), value))))
    }

    /// The state variables and `turn` at a small point of `set`, in a frame without stretches.
    pub fn example(&self, set: &Dfa) -> Option<Vec<Datum>> {
        let found = ints(set.shortest()?);
        let on_track =
            |unknown: usize| set.tracks().binary_search(&(unknown as u32)).map_or(Int::ZERO, |at| found[at].clone());
        let number = |num: &Num| {
            let value = num.substitute(&|leaf| Node::Num(leaf).variable().map(|unknown| on_track(unknown).into()));
            value.constant().cloned()
        };
        let character = |code: &Num| char::from_u32(number(code)?.to_u64()?.try_into().ok()?);
        let datum = |value: &Value| match value {
            Value::List(text) if text.is_text => {
                Some(Datum::text(&text.spelled()?.iter().map(character).collect::<Option<String>>()?))
            }
            Value::List(list) => list
                .spelled()?
                .iter()
                .map(|member| number(member).map(Datum::Number))
                .collect::<Option<Vec<_>>>()
                .map(Datum::list),
            Value::Number(num) => number(num).map(Datum::Number),
            Value::Truth(_) => None,
        };
        self.variables.iter().map(datum).collect()
    }
}
