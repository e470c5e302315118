//! Sequences that are made of others: by slicing, joining, replacing, dropping and sorting.

use std::rc::Rc;

use whowins_rules::{BinOp, Origin};

use super::{Lowered, Lowerer, MOST_ITEMS, Members, Sequence, Shape, Value};
use crate::builder::{ANY, Claim, Word};
use crate::runtime::{HEAP, Kind, Routine};

/// Up to so many numbers are sorted by a network of comparisons.
const SORTED_INLINE: usize = 12;

impl Lowerer<'_> {
    /// The index of a member that must exist.
    pub(super) fn place_in(&mut self, sequence: &Sequence, origin: Origin, written: Word) -> Word {
        let index = if origin == Origin::End { self.code.minus(sequence.len, written) } else { written };
        let is_inside = self.code.less(index, sequence.len);
        self.code.check(Claim::Natural(index));
        self.code.check(is_inside);
        index
    }

    /// The index of one end of a slice.
    fn end_in(&mut self, sequence: &Sequence, origin: Origin, written: Word) -> Word {
        self.code.check(Claim::Natural(written));
        let distance = self.code.min(written, sequence.len);
        if origin == Origin::End { self.code.minus(sequence.len, distance) } else { distance }
    }

    pub(super) fn slice(&mut self, whole: &Sequence, ends: [(Origin, Word); 2], step: Word) -> Lowered<Rc<Sequence>> {
        let [from, to] = ends.map(|(origin, written)| self.end_in(whole, origin, written));
        let to = self.code.max(to, from);
        self.code.check_at_most(1, step);
        let part = self.between(whole, from, to)?;
        if step == 1.into() {
            return Ok(part);
        }
        let last = self.code.minus(part.len, 1);
        let steps = self.code.apply(BinOp::Div, last, step);
        let len = self.code.plus(steps, 1);
        self.tabulate(whole.kind, len, |this, index| {
            let index = this.code.multiply(index, step);
            this.element(&part, index)
        })
    }

    /// The members from one index up to another, both within the sequence and in order.
    pub(super) fn between(&mut self, whole: &Sequence, from: Word, to: Word) -> Lowered<Rc<Sequence>> {
        let len = self.code.minus(to, from);
        let members = match &whole.members {
            Members::Sublist(sublist) => return self.slice_of_sublist(whole, sublist, from, to),
            Members::Items(_) if let Some(len @ 0..) = len.constant() => {
                let item = |offset: i64| {
                    let index = self.code.plus(from, offset);
                    self.element(whole, index)
                };
                Members::Items((0..len).map(item).collect::<Lowered<_>>()?)
            }
            _ if let Some((column, start)) = self.as_run(whole)? => {
                Members::Run { column, from: self.code.plus(start, from) }
            }
            _ => {
                let (address, member) = self.on_heap(whole)?;
                Members::Heap { address: self.code.plus(address, from), member }
            }
        };
        Ok(Sequence::new(whole.kind, len, members))
    }

    /// The elements, where the length is known and small, and they are not better left in a mask.
    fn few_elements(&mut self, sequence: &Sequence) -> Lowered<Option<Vec<Value>>> {
        match sequence.members {
            Members::Items(_) => self.free_elements(sequence),
            _ => self.elements(sequence, self.most_unrolled()),
        }
    }

    /// A new sequence on the heap.
    fn copied(&mut self, a: &Sequence, b: &Sequence) -> Lowered<(Word, Shape)> {
        let ((first, left), (second, right)) = (self.on_heap(a)?, self.on_heap(b)?);
        let references = [self.reference(a.kind, first, a.len), self.reference(a.kind, second, b.len)];
        let whole = self.code.call(Routine::Concat, &references, ANY);
        Ok((self.address_of(whole), left.joined(&right)))
    }

    pub(super) fn concat(&mut self, a: &Rc<Sequence>, b: &Rc<Sequence>) -> Lowered<Rc<Sequence>> {
        if a.len == 0.into() || b.len == 0.into() {
            return Ok(Rc::clone(if a.len == 0.into() { b } else { a }));
        }
        if let Some(sublist) = self.joined_sublists(a, b) {
            return Ok(sublist);
        }
        let len = self.code.plus(a.len, b.len);
        if len.constant().is_some_and(|len| len <= MOST_ITEMS as i64)
            && let Some(left) = self.few_elements(a)?
            && let Some(right) = self.few_elements(b)?
        {
            return Ok(Sequence::of_items(a.kind, [left, right].concat()));
        }
        let (address, member) = self.copied(a, b)?;
        Ok(Sequence::new(a.kind, len, Members::Heap { address, member }))
    }

    /// With another element at an index that is within it.
    pub(super) fn put(&mut self, whole: &Sequence, index: Word, element: &Value) -> Lowered<Rc<Sequence>> {
        if let Some(items) = self.few_elements(whole)? {
            let item = |(place, old): (usize, &Value)| {
                let is_it = self.code.equal(index, place);
                self.select(is_it, element, old)
            };
            return Ok(Sequence::of_items(whole.kind, items.iter().enumerate().map(item).collect::<Lowered<_>>()?));
        }
        let nothing = Sequence::new(whole.kind, 0, Members::Heap { address: 0.into(), member: Shape::Nothing });
        let (word, shape) = self.word_for(element)?;
        let (address, member) = self.copied(whole, &nothing)?;
        let place = self.code.plus(address, index);
        self.code.store(HEAP, place, word);
        Ok(Sequence::new(whole.kind, whole.len, Members::Heap { address, member: member.joined(&shape) }))
    }

    /// Without the member at an index that is within it.
    pub(super) fn drop(&mut self, whole: &Sequence, index: Word) -> Lowered<Rc<Sequence>> {
        if let Members::Sublist(sublist) = &whole.members {
            return self.drop_from_sublist(whole, sublist, index);
        }
        let next = self.code.plus(index, 1);
        if let Members::Items(items) = &whole.members {
            let item = |(place, pair): (usize, &[Value])| {
                let is_before = self.code.less(place, index);
                self.select(is_before, &pair[0], &pair[1])
            };
            return Ok(Sequence::of_items(whole.kind, items.windows(2).enumerate().map(item).collect::<Lowered<_>>()?));
        }
        let (before, after) = (self.between(whole, 0.into(), index)?, self.between(whole, next, whole.len)?);
        self.concat(&before, &after)
    }

    pub(super) fn sorted(&mut self, whole: &Sequence) -> Lowered<Rc<Sequence>> {
        let items = self.elements(whole, SORTED_INLINE.min(self.most_unrolled()))?;
        let as_word = |item: &Value| if let Value::Word(word) = item { Some(*word) } else { None };
        let Some(mut words) = items.and_then(|items| items.iter().map(as_word).collect::<Option<Vec<Word>>>()) else {
            return self.sorted_on_heap(whole, true);
        };
        for inserted in 1..words.len() {
            for place in (0..inserted).rev() {
                let (a, b) = (words[place], words[place + 1]);
                (words[place], words[place + 1]) = (self.code.min(a, b), self.code.max(a, b));
            }
        }
        Ok(Sequence::of_items(whole.kind, words.into_iter().map(Value::Word).collect()))
    }

    pub(super) fn sorted_on_heap(&mut self, whole: &Sequence, keeps_repeats: bool) -> Lowered<Rc<Sequence>> {
        let (address, member) = self.on_heap(whole)?;
        member.refuse_sets()?;
        let reference = self.reference(Kind::List, address, whole.len);
        let sorted = self.code.call(Routine::Sort, &[reference, i64::from(keeps_repeats).into()], ANY);
        let len = if keeps_repeats { whole.len } else { self.len_of(sorted) };
        Ok(Sequence::new(whole.kind, len, Members::Heap { address: self.address_of(sorted), member }))
    }
}
