//! What each [`Function`] means, and when it is an error.

mod choices;
mod graphs;
mod sequences;
mod texts;

use whowins_budget::Meter;
use whowins_words::{Words, words};

use super::arithmetic::guard;
use crate::{Collector, Datum, Diagnostic, Error, Function, Int, List, Member, Sequence, Span};

/// One call: what it spends, and what its errors point at.
pub(super) struct Work<'a> {
    pub meter: &'a mut Meter,
    pub span: Span,
}

/// The checker rules this out.
pub(super) fn mistyped() -> Error {
    Diagnostic::new(words!("an expression has a value of the wrong type", "表达式的值类型不对")).into()
}

/// The same code for the members of a text and for those of a list.
macro_rules! on_members {
    ($value:expr, |$members:ident| $work:expr) => {
        match $value {
            Datum::Text($members) => $work,
            Datum::List($members) | Datum::Tuple($members) => $work,
            _ => Err(mistyped()),
        }
    };
}

impl Work<'_> {
    pub fn apply(&mut self, function: Function, arguments: &[Datum]) -> Result<Datum, Error> {
        use Datum::{List, Number, Text, Truth};
        self.meter.tick(2)?;
        match (function, arguments) {
            (Function::List, members) => self.collect(members.iter().cloned()).map(List),
            (Function::Tuple, members) => self.collect(members.iter().cloned()).map(Datum::Tuple),
            (Function::Member(origin), [a, Number(place)]) => {
                on_members!(a, |a| Ok(Member::value(a, self.place(a, origin, place)?)))
            }
            (Function::Slice(first, last), [a, Number(from), Number(to), Number(step)]) => {
                on_members!(a, |a| self.slice(a, [(first, from), (last, to)], step))
            }
            (Function::Concat, [Text(a), Text(b)]) => self.joined(&[a, b]),
            (Function::Concat, [List(a), List(b)]) => self.joined(&[a, b]),
            (Function::Repeat, [a, Number(times)]) => on_members!(a, |a| self.repeated(a, times)),
            (Function::Compare(op), [a, b]) => {
                self.meter.tick(a.size().min(b.size()) / 4)?;
                Ok(Truth(op.holds(a, b)))
            }
            (Function::Contains, [a, x]) => Ok(Truth(self.occurrences(a, x, 1)?.count > 0)),
            (Function::Index, [a, x]) => Ok(self.occurrences(a, x, 1)?.first.into()),
            (Function::Count, [a, x]) => Ok(self.occurrences(a, x, usize::MAX)?.count.into()),
            (Function::Len, [a]) => self.len(a).map(Number),
            (Function::Members, [a]) => self.members(a).map(List),
            (Function::Sorted, [a]) => on_members!(a, |a| self.sorted(a).map(Member::whole)),
            (Function::Reversed, [a]) => on_members!(a, |a| self.collect(a.iter().rev().cloned()).map(Member::whole)),
            (Function::Distinct, [a]) => on_members!(a, |a| Ok(Truth(self.sorted(a)?.is_sorted_by(|x, y| x < y)))),
            (Function::Runs, [a]) => on_members!(a, |a| self.runs(a)),
            (Function::Put(origin), [Text(a), Number(place), x]) => {
                self.spliced(a, origin, place, &[self.character(x)?])
            }
            (Function::Put(origin), [List(a), Number(place), x]) => {
                self.spliced(a, origin, place, std::slice::from_ref(x))
            }
            (Function::Drop(origin), [a, Number(place)]) => on_members!(a, |a| self.spliced(a, origin, place, &[])),
            (Function::Ord, [character]) => Ok(Number(u32::from(self.character(character)?).into())),
            (Function::Chr, [Number(code)]) => self.with_code(code),
            (Function::Str, [Number(value)]) => self.in_digits(value),
            (Function::Int, [Text(text)]) => self.spelled_by(text).map(Number),
            (Function::Join, [List(texts)]) => self.join(texts),
            (Function::Letters, items) => self.letters(items),
            (Function::LetterRange, [first, last]) => self.letter_range(first, last),
            (Function::Step, [Number(step)]) => self.step(step).map(|_| Number(step.clone())),
            (Function::Defined, [Number(plies)]) if plies.is_negative() => Err(self.fault(words!(
                "these plies are undefined, as the move draws or the game is played for a score",
                "这里的步数没有定义，因为这步棋是平局，或者游戏是计分的"
            ))),
            (Function::Defined, [plies]) => Ok(plies.clone()),
            (Function::Subsets, [List(a)]) => self.subsets(a, 0..=a.len()),
            (Function::Subsets, [List(a), Number(kept)]) => match kept.to_usize().filter(|&kept| kept <= a.len()) {
                Some(kept) => self.subsets(a, kept..=kept),
                None => Ok(Datum::list([])),
            },
            (Function::Partitions, [Number(total)]) => self.partitions(total),
            (Function::Product, [List(choices)]) => self.product(choices),
            (Function::Reach, [List(edges), start]) => self.reach(edges, start),
            (Function::Both, [List(edges)]) => self.both(edges),
            (Function::Tree, [List(edges), Number(vertices)]) => self.is_tree(edges, vertices).map(Truth),
            (Function::Acyclic, [List(edges)]) => self.is_acyclic(edges).map(Truth),
            _ => Err(mistyped()),
        }
    }

    /// An error that a condition to its left could prevent.
    fn fault(&self, message: Words) -> Error {
        guard(self.span, message).into()
    }

    /// Ready for `count` members whose sizes add up to `size`.
    fn expecting<T: Member>(&mut self, count: u64, size: u64) -> Result<Collector<T>, Error> {
        Collector::expecting(count, size, self.span, self.meter)
    }

    fn collector<T: Member>(&mut self, members: impl Iterator<Item = T>) -> Result<Collector<T>, Error> {
        let mut collector = self.expecting(members.size_hint().0 as u64, 0)?;
        for member in members {
            collector.push(member, self.meter)?;
        }
        Ok(collector)
    }

    fn collect<T: Member>(&mut self, members: impl Iterator<Item = T>) -> Result<Sequence<T>, Error> {
        self.collector(members).map(Collector::finish)
    }

    fn len(&mut self, value: &Datum) -> Result<Int, Error> {
        if let Datum::Set(set) = value {
            self.meter.tick(set.runs().len() as u64)?;
            return Ok(set.count());
        }
        on_members!(value, |members| Ok(members.len().into()))
    }

    fn members(&mut self, value: &Datum) -> Result<List, Error> {
        match value {
            Datum::List(members) | Datum::Tuple(members) => Ok(members.clone()),
            Datum::Text(text) => self.collect(text.values()),
            Datum::Set(set) => {
                let count = saturated(&self.len(value)?);
                let mut members = self.expecting(count, count)?;
                set.iter().try_for_each(|member| members.push(member.into(), self.meter))?;
                Ok(members.finish())
            }
            _ => Err(mistyped()),
        }
    }
}

/// The nearest number that fits.
fn saturated(value: &Int) -> u64 {
    value.to_u64().unwrap_or(if value.is_negative() { 0 } else { u64::MAX })
}
