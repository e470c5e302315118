//! The functions that lists and texts share.

use whowins_words::words;

use super::{Work, mistyped, saturated};
use crate::{Collector, Datum, Diagnostic, Error, Int, Member, Origin, Sequence};

/// Where something stands in a list or a text.
pub(super) struct Occurrences {
    pub count: usize,
    /// The first place, or the length where there is none.
    pub first: usize,
}

impl Work<'_> {
    /// The place of a member that must exist.
    pub(super) fn place<T: Member>(
        &self,
        members: &Sequence<T>,
        origin: Origin,
        written: &Int,
    ) -> Result<usize, Error> {
        let place = match origin {
            Origin::Start => written.to_usize(),
            Origin::End => written.to_usize().and_then(|back| members.len().checked_sub(back)),
        };
        place.filter(|&place| place < members.len()).ok_or_else(|| self.out_of_range(members, origin, written))
    }

    #[cold]
    fn out_of_range<T: Member>(&self, members: &Sequence<T>, origin: Origin, written: &Int) -> Error {
        let index = if origin == Origin::End { -written } else { written.clone() };
        let message = words!(
            "the index {} is out of range for {}",
            "下标 {} 超出了 {} 的范围",
            index.brief(),
            T::whole(members.clone()).brief()
        );
        let hint = match members.len() {
            0 => words!(
                "it is empty: guard it with a condition to its left, such as `if len(a) > 0`",
                "它是空的：请在左边加上条件，如 `if len(a) > 0`"
            ),
            _ if written.is_negative() => {
                words!(
                    "only a literal index such as `a[-1]` counts from the end: guard it, or write `a[len(a) - k]`",
                    "只有 `a[-1]` 这样直接写出的负下标才从末尾数起：请加上条件，或者写 `a[len(a) - k]`"
                )
            }
            len => words!(
                "its members count from 0 to {}: guard it with a condition to its left",
                "它的下标从 0 到 {}：请在左边加上条件",
                len - 1
            ),
        };
        Diagnostic::at(self.span, message).hint(hint).into()
    }

    pub(super) fn step(&self, step: &Int) -> Result<usize, Error> {
        if *step > Int::ZERO {
            return Ok(step.to_usize().unwrap_or(usize::MAX));
        }
        let hint =
            words!("a step is 1 or more; to go backwards, use `reversed`", "步长至少是 1；要倒序，请用 `reversed`");
        Err(Diagnostic::at(self.span, words!("the step {} is not positive", "步长 {} 不是正数", step.brief()))
            .hint(hint)
            .into())
    }

    /// One end of a slice, cut to the length.
    fn end(&self, len: usize, (origin, written): (Origin, &Int)) -> Result<usize, Error> {
        if written.is_negative() {
            let hint = words!(
                "only a literal end such as `a[:-1]` counts from the end: write `max(k, 0)`, or `len(a) - k`",
                "只有 `a[:-1]` 这样直接写出的负端点才从末尾数起：请写 `max(k, 0)` 或 `len(a) - k`"
            );
            let message = words!("this slice has the negative end {}", "这个切片的端点 {} 是负数", written.brief());
            return Err(Diagnostic::at(self.span, message).hint(hint).into());
        }
        let distance = written.to_usize().unwrap_or(len).min(len);
        Ok(if origin == Origin::End { len - distance } else { distance })
    }

    pub(super) fn slice<T: Member>(
        &mut self,
        members: &Sequence<T>,
        [from, to]: [(Origin, &Int); 2],
        step: &Int,
    ) -> Result<Datum, Error> {
        let from = self.end(members.len(), from)?;
        let to = self.end(members.len(), to)?.max(from);
        match self.step(step)? {
            1 => Ok(T::whole(members.slice(from..to))),
            step => self.collect(members[from..to].iter().step_by(step).cloned()).map(T::whole),
        }
    }

    pub(super) fn joined<T: Member>(&mut self, pieces: &[&[T]]) -> Result<Datum, Error> {
        let count = pieces.iter().map(|piece| piece.len() as u64).sum();
        let mut all = self.expecting(count, 0)?;
        pieces.iter().try_for_each(|piece| all.extend(piece, self.meter))?;
        Ok(T::whole(all.finish()))
    }

    /// With `replacement` in place of one member.
    pub(super) fn spliced<T: Member>(
        &mut self,
        members: &Sequence<T>,
        origin: Origin,
        place: &Int,
        replacement: &[T],
    ) -> Result<Datum, Error> {
        let place = self.place(members, origin, place)?;
        self.joined(&[&members[..place], replacement, &members[place + 1..]])
    }

    pub(super) fn repeated<T: Member>(&mut self, members: &Sequence<T>, times: &Int) -> Result<Datum, Error> {
        let times = if members.is_empty() { 0 } else { saturated(times) };
        let count = times.saturating_mul(members.len() as u64);
        let mut all = self.expecting(count, times.saturating_mul(members.size()))?;
        (0..times).try_for_each(|_| all.extend(members, self.meter))?;
        Ok(T::whole(all.finish()))
    }

    /// Where `wanted` stands in `within`, until it is found `most` times. In a text it may be longer, and overlaps count.
    pub(super) fn occurrences(&mut self, within: &Datum, wanted: &Datum, most: usize) -> Result<Occurrences, Error> {
        match (within, wanted) {
            (Datum::Text(text), Datum::Text(piece)) => self.find(text, piece, most),
            (Datum::List(members), _) => self.find(members, std::slice::from_ref(wanted), most),
            _ => Err(mistyped()),
        }
    }

    fn find<T: Member>(&mut self, members: &[T], piece: &[T], most: usize) -> Result<Occurrences, Error> {
        let cost = 1 + piece.iter().map(Member::size).sum::<u64>() / 16;
        let mut found = Occurrences { count: 0, first: members.len() };
        for place in 0..(members.len() + 1).saturating_sub(piece.len()) {
            self.meter.tick(cost)?;
            if members[place..].starts_with(piece) {
                found.first = found.first.min(place);
                found.count += 1;
            }
            if found.count == most {
                break;
            }
        }
        Ok(found)
    }

    pub(super) fn sorted<T: Member>(&mut self, members: &[T]) -> Result<Sequence<T>, Error> {
        let mut sorted = self.collector(members.iter().cloned())?;
        sorted.sort(self.meter)?;
        Ok(sorted.finish())
    }

    pub(super) fn runs<T: Member>(&mut self, members: &Sequence<T>) -> Result<Datum, Error> {
        self.meter.tick(members.size())?;
        let mut runs = Collector::new(self.span);
        let mut place = 0;
        for run in members.chunk_by(|a, b| a == b) {
            runs.push(Datum::tuple([T::value(members, place), run.len().into()]), self.meter)?;
            place += run.len();
        }
        Ok(Datum::List(runs.finish()))
    }
}
