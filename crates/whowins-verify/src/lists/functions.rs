//! The functions of lists and texts.

use whowins_rules::{BinOp, CmpOp, Cond, Function, Node, Num, Origin};
use whowins_words::words;

use super::path::{Halt, MOST_PIECES, NODE_STEPS, Path, Run, lacking};
use super::term::{self, PLACE};
use super::total::Monoid;
use super::value::{Kind, List, Order, Piece, Value};

impl Path<'_> {
    pub fn apply(&mut self, function: Function, arguments: &[Value]) -> Run<Value> {
        use Value::{List as Of, Number, Truth};
        let pieces = arguments.iter().map(|value| if let Of(list) = value { list.pieces.len() } else { 0 });
        self.explorer.budget.spend(NODE_STEPS * pieces.sum::<usize>() as u64)?;
        Ok(match (function, arguments) {
            (Function::List, members) => Of(List::of_values(members)?),
            (Function::Len, [Of(list)]) => Number(self.len(list)?),
            (Function::Members, [Of(list)]) => Of(List { is_text: false, ..list.clone() }),
            (Function::Sorted, [Of(list)]) => Of(List { order: Order::Sorted, ..list.clone() }),
            (Function::Member(origin), [Of(list), Number(place)]) => list.kind.value(self.member(list, origin, place)?),
            (Function::Put(origin), [Of(list), Number(place), value]) => {
                Of(self.spliced(list, origin, place, Some(value.held()?.1))?)
            }
            (Function::Drop(origin), [Of(list), Number(place)]) => Of(self.spliced(list, origin, place, None)?),
            (Function::Slice(first, last), [Of(list), Number(from), Number(to), Number(step)]) => {
                let list = self.indexed(list)?;
                let from = self.place(&list, first, from)?;
                let to = self.place(&list, last, to)?;
                Of(list.with(self.every(step, &list.pieces, &from, &to)?))
            }
            (Function::Concat, [Of(a), Of(b)]) => Of(self.concatenated(a, b)?),
            (Function::Repeat, [Of(list), Number(times)]) => Of(self.repeated(list, times)?),
            (Function::Reversed, [Of(list)]) => {
                let members = self.spell(list)?;
                Of(List { order: Order::Same, ..list.with(members.into_iter().rev().map(Piece::one).collect()) })
            }
            (Function::Distinct, [Of(list)]) => {
                let members = self.spell(list)?;
                let repeats = |index: usize| members[..index].iter().map(move |earlier| (earlier, index));
                let pairs = (0..members.len()).flat_map(repeats);
                Truth(Cond::any(pairs.map(|(earlier, index)| term::equal(earlier, members[index].clone()))).negated())
            }
            (Function::Compare(op), [Of(a), Of(b)]) => Truth(self.compare(op, a, b)?),
            (Function::Compare(op), [a, b]) => Truth(term::compare(op, &a.held()?.1, b.held()?.1)),
            (Function::Contains, [Of(list), Number(place)])
                if term::has_blanks(Node::Num(place))
                    && let Some(mask) = self.mask(list) =>
            {
                Kind::Truth.value(self.member(&mask, Origin::Start, place)?)
            }
            (Function::Contains, [Of(list), wanted]) => {
                let matches = self.matches(list, wanted)?;
                Truth(self.any(&matches.pieces, term::is_positive)?)
            }
            (Function::Count, [Of(list), wanted]) => {
                let matches = self.matches(list, wanted)?;
                Number(self.fold(Monoid::Sum, &matches.pieces, Num::clone)?)
            }
            (Function::Index, [Of(list), wanted]) => {
                let list =
                    if list.order == Order::Same && !list.is_filtered() { list.clone() } else { self.indexed(list)? };
                let matches = self.matches(&list, wanted)?;
                let first = self.fold(Monoid::First, &matches.pieces, Num::clone)?;
                Number(term::choice(term::is_positive(&first), term::minus(&first, 1), self.len(&list)?))
            }
            (Function::Ord, [character]) => Number(character.held()?.1),
            (Function::Step, [Number(step)]) => {
                self.require(&term::is_positive(step))?;
                Number(step.clone())
            }
            _ => {
                return Err(lacking(words!(
                    "tuples, `runs`, `product`, `str`, `int` or graphs",
                    "元组、`runs`、`product`、`str`、`int` 或图"
                )));
            }
        })
    }

    pub fn len(&mut self, list: &List) -> Run<Num> {
        if list.is_filtered() {
            return self.fold(Monoid::Sum, &list.pieces, |_| 1.into());
        }
        Ok(self.offsets(&list.pieces).swap_remove(list.pieces.len()))
    }

    /// A place as it is counted from the start.
    fn place(&mut self, list: &List, origin: Origin, written: &Num) -> Run<Num> {
        self.require(&term::less(written, 0).negated())?;
        Ok(if origin == Origin::End { term::minus(&self.len(list)?, written.clone()) } else { written.clone() })
    }

    /// The list in pieces, one of which is the member at a place that must exist.
    fn around(&mut self, list: &List, origin: Origin, written: &Num) -> Run<(List, usize)> {
        let list = self.indexed(list)?;
        let place = self.place(&list, origin, written)?;
        let (pieces, index) = self.locate(&list.pieces, &place)?.ok_or(Halt::Fault)?;
        Ok((list.with(pieces), index))
    }

    fn member(&mut self, list: &List, origin: Origin, place: &Num) -> Run<Num> {
        if let (Origin::Start, Some(table), Num::Binary(BinOp::Mod, _, period, _)) = (origin, list.spelled(), place)
            && let Some((last, others)) = table.split_last()
            && **period == Num::from(table.len())
        {
            // A remainder is always within a table as long as the period, so no branch is needed.
            let entry =
                |later, (index, value): (usize, &Num)| term::choice(term::equal(place, index), value.clone(), later);
            return Ok(others.iter().enumerate().rfold(last.clone(), entry));
        }
        if origin == Origin::Start && term::has_blanks(Node::Num(place)) {
            return self.read_in_loop(list, place);
        }
        let (list, index) = self.around(list, origin, place)?;
        Ok(list.pieces[index].value.clone())
    }

    fn spliced(&mut self, list: &List, origin: Origin, place: &Num, replacement: Option<Num>) -> Run<List> {
        let (mut list, index) = self.around(list, origin, place)?;
        list.pieces.splice(index..=index, replacement.map(Piece::one));
        Ok(list)
    }

    /// Some pieces of an indexed list. Ends outside it are cut.
    pub fn slice(&mut self, pieces: &[Piece], from: &Num, to: &Num) -> Run<Vec<Piece>> {
        let (before, _) = self.cut(pieces, to)?;
        Ok(self.cut(&before, from)?.1)
    }

    /// The index in the list of each member of each piece.
    pub fn places(&self, pieces: &[Piece]) -> Vec<Num> {
        let place = |(piece, offset): (&Piece, Num)| match piece.along {
            Some(walk) => term::plus(&PLACE, term::minus(&offset, self.start(walk))),
            None => offset,
        };
        pieces.iter().zip(self.offsets(pieces)).map(place).collect()
    }

    /// The first member of a slice, and every `step`-th from there.
    fn every(&mut self, step: &Num, pieces: &[Piece], from: &Num, to: &Num) -> Run<Vec<Piece>> {
        self.require(&term::is_positive(step))?;
        let stride = step.constant().ok_or(lacking(words!("a slice whose step is a variable", "步长是变量的切片")))?;
        // A start within the first step is a remainder, and splits no stretch.
        let is_remainder = from.constant().is_some_and(|from| !from.is_negative() && from < stride);
        let (from, remainder) = if is_remainder { (0.into(), from.clone()) } else { (from.clone(), 0.into()) };
        let mut pieces = self.slice(pieces, &from, to)?;
        for (place, piece) in self.places(&pieces).into_iter().zip(&mut pieces) {
            piece.is_kept = term::equal(&term::binary(BinOp::Mod, place, step.clone()), remainder.clone());
        }
        pieces.retain(|piece| piece.is_kept != Cond::Const(false));
        Ok(pieces)
    }

    /// The same list in its true order, as far as that can be known.
    pub fn settled(&mut self, list: &List) -> Run<List> {
        match list.order {
            Order::Same => Ok(list.clone()),
            Order::Sorted if !list.has_stretches() => self.arranged(list),
            _ => Ok(List { order: Order::Lost, ..list.clone() }),
        }
    }

    fn concatenated(&mut self, a: &List, b: &List) -> Run<List> {
        let a = self.settled(a)?;
        let b = self.settled(b)?;
        let order = if a.order == b.order { a.order } else { Order::Lost };
        // An empty list has no kind of its own.
        let kind = if a.pieces.is_empty() { b.kind } else { a.kind };
        Ok(List { kind, order, is_text: a.is_text, pieces: [a.pieces, b.pieces].concat() })
    }

    fn repeated(&mut self, list: &List, times: &Num) -> Run<List> {
        let list = self.settled(list)?;
        let mut pieces = Vec::new();
        for done in 0..MOST_PIECES / list.pieces.len().max(1) {
            if times.constant().is_some_and(|times| *times <= done.into()) {
                return Ok(list.with(pieces));
            }
            pieces.extend_from_slice(&list.pieces);
        }
        Err(lacking(words!("a list that is repeated so often", "重复这么多次的列表")))
    }

    /// The members in order, where all have names.
    fn spell(&mut self, list: &List) -> Run<Vec<Num>> {
        self.indexed(list)?.spelled().ok_or(lacking(words!(
            "`reversed`, `distinct` or a comparison of whole lists",
            " `reversed`、`distinct` 或整个列表的比较"
        )))
    }

    fn compare(&mut self, op: CmpOp, a: &List, b: &List) -> Run<Cond> {
        if let (CmpOp::Eq | CmpOp::Ne, true, false) = (op, a.has_stretches(), b.has_stretches()) {
            let wanted = self.spell(b)?;
            let len = self.len(a)?;
            let mut equal = vec![Cond::Const(false)];
            if self.branch(&term::equal(&len, wanted.len()))? {
                let agrees =
                    |(place, own): (usize, &Num)| Ok(term::equal(own, self.member(a, Origin::Start, &place.into())?));
                equal = wanted.iter().enumerate().map(agrees).collect::<Run<_>>()?;
            }
            return Ok(if op == CmpOp::Eq { Cond::all(equal) } else { Cond::all(equal).negated() });
        }
        let a = self.spell(a)?;
        let b = self.spell(b)?;
        if let ([a], [b]) = (&a[..], &b[..]) {
            return Ok(term::compare(op, a, b.clone()));
        }
        let by_length = Cond::Const(op.holds(&a.len(), &b.len()));
        Ok(a.iter()
            .zip(b)
            .rfold(by_length, |later, (a, b)| term::either(term::equal(a, b.clone()), later, term::compare(op, a, b))))
    }

    /// For each place, whether `wanted` stands there.
    fn matches(&mut self, list: &List, wanted: &Value) -> Run<List> {
        let word = match wanted {
            Value::List(word) if list.is_text => self.spell(word)?,
            member => vec![member.held()?.1],
        };
        let is_word = |members: &[Num]| {
            term::indicator(Cond::all(members.iter().zip(&word).map(|(own, wanted)| term::equal(own, wanted.clone()))))
        };
        if word.len() == 1 {
            return Ok(list.mapped(Kind::Truth, |member| is_word(std::slice::from_ref(member))));
        }
        let list = self.indexed(list)?;
        let pieces = match (list.spelled(), word.len()) {
            (Some(members), 2..) => members.windows(word.len()).map(|members| Piece::one(is_word(members))).collect(),
            (None, 2) => {
                let [first, second] = self.neighbours(&list.pieces)?;
                let both = first.into_iter().zip(second);
                both.map(|(first, second)| Piece { value: is_word(&[first.value, second.value.clone()]), ..second })
                    .collect()
            }
            _ => return Err(lacking(words!("a search for a word of this length", "对这么长的子串的查找"))),
        };
        Ok(List::new(Kind::Truth, pieces))
    }

    /// Where `list` is 0, 1, 2, … with some left out: for each of those, whether it is kept.
    fn mask(&self, list: &List) -> Option<List> {
        let pieces = self.refined(&list.pieces);
        let counts_up =
            pieces.iter().zip(self.places(&pieces)).all(|(piece, place)| term::is_same(&piece.value, &place));
        let is_kept =
            |piece: &Piece| Piece { along: piece.along, ..Piece::one(term::indicator(piece.is_kept.clone())) };
        (counts_up && list.has_stretches()).then(|| List::new(Kind::Truth, pieces.iter().map(is_kept).collect()))
    }
}
