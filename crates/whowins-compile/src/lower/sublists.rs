//! A list that keeps some members of a known one is a bit mask, and so is what a move drops, slices or filters out of it.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use whowins_machine::{Binary, Unary};
use whowins_rules::{Clause, Data, Function, Node, Num, Origin, Pattern, Set};

use super::sequences::Visit;
use super::{Lowered, Lowerer, Members, Places, Sequence, Sublist};
use crate::builder::{Array, Range, Word};
use crate::runtime::Kind;
use crate::store::Column;
use crate::workshop::Workshop;

/// Numbers that lie within such a span are found in a sublist by a table.
const WIDEST_SPAN: i64 = 1 << 12;

impl Sublist {
    fn masks(&self) -> Range {
        Range::words(0, (1 << self.whole) - 1)
    }

    fn changed(&self, kind: Kind, len: Word, mask: Word, places: Places) -> Rc<Sequence> {
        Sequence::new(kind, len, Members::Sublist(Sublist { mask, places, ..*self }))
    }
}

impl<'a> Lowerer<'a> {
    fn without_lowest_bit(&mut self, mask: Word, masks: Range) -> Word {
        let less = self.code.minus(mask, 1);
        self.code.binary(Binary::And, mask, less, masks)
    }

    /// Visits the index and the place of each member.
    pub(super) fn each_place(
        &mut self,
        sublist: &Sublist,
        len: Word,
        visit: Visit<'_, 'a, (Word, Word)>,
    ) -> Lowered<()> {
        let rest = self.code.variable_from(sublist.mask);
        self.count_up(len, |this, index| {
            let mask = this.code.read(rest, sublist.masks());
            let others = this.without_lowest_bit(mask, sublist.masks());
            this.code.assign(rest, others);
            let place = this.code.unary(Unary::TrailingZeros, mask, Range::words(0, sublist.whole - 1));
            visit(this, (index, place))
        })
    }

    /// The same sublist, with its places written into `array`.
    pub fn with_listed_places(&mut self, sequence: &Sequence, array: Array) -> Lowered<Rc<Sequence>> {
        let Members::Sublist(sublist) = &sequence.members else { return Ok(Rc::new(sequence.clone())) };
        self.each_place(sublist, sequence.len, &mut |this, (index, place)| {
            this.code.store(array, index, place);
            Ok(())
        })?;
        self.code.store(array, sequence.len, sublist.whole);
        Ok(sublist.changed(sequence.kind, sequence.len, sublist.mask, Places::Listed(array)))
    }

    /// The place for an index that is at most the length. It lies in `places`.
    fn place(&mut self, sublist: &Sublist, index: Word, places: Range) -> Lowered<Word> {
        match &sublist.places {
            Places::Listed(array) => Ok(self.code.load(*array, index, places)),
            Places::Within(outer, from) => {
                let index = self.code.plus(*from, index);
                self.place(outer, index, places)
            }
            Places::Without(outer, dropped) => {
                let (is_before, next) = (self.code.less(index, *dropped), self.code.plus(index, 1));
                let index = self.code.select(is_before, index, next);
                self.place(outer, index, places)
            }
            Places::Unlisted => {
                let rest = self.code.variable_from(sublist.mask);
                self.count_up(index, |this, _| {
                    let mask = this.code.read(rest, sublist.masks());
                    let others = this.without_lowest_bit(mask, sublist.masks());
                    this.code.assign(rest, others);
                    Ok(())
                })?;
                let rest = self.code.read(rest, sublist.masks());
                let with_end = self.code.plus(rest, 1i64 << sublist.whole);
                Ok(self.code.unary(Unary::TrailingZeros, with_end, places))
            }
        }
    }

    pub(super) fn place_of_member(&mut self, sublist: &Sublist, index: Word) -> Lowered<Word> {
        self.place(sublist, index, Range::words(0, (sublist.whole - 1).max(0)))
    }

    /// The bits of the members that equal a number, where the column's numbers lie close together.
    pub(super) fn bits_of_equals(&mut self, sublist: &Sublist, wanted: Word) -> Lowered<Option<Word>> {
        let Workshop { store, masks, .. } = &mut *self.shop;
        let Column::Words(numbers) = *store.column(sublist.column) else { return Ok(None) };
        // One more number at each end stands for all that lie beyond.
        let (low, span) = (numbers.range.low - 1, numbers.range.count() + 1);
        if span > WIDEST_SPAN {
            return Ok(None);
        }
        if let Entry::Vacant(entry) = masks.entry(sublist.column) {
            let mut all = vec![0; span as usize + 1];
            (0..numbers.len).for_each(|place| all[(store.get(&numbers, place) - low) as usize] |= 1 << place);
            entry.insert(store.numbers(&all)?);
        }
        let masks = masks[&sublist.column];
        let offset = self.code.minus(wanted, low);
        let offset = self.code.max(offset, 0);
        let offset = self.code.min(offset, span);
        let equals = self.code.load(masks.array, offset, masks.range);
        Ok(Some(self.code.binary(Binary::And, sublist.mask, equals, sublist.masks())))
    }

    /// `mask` without some bits that it has.
    fn without_bits(&mut self, sublist: &Sublist, mask: Word, bits: Word) -> Word {
        let rest = self.code.minus(mask, bits);
        self.code.assume_at_most(0, rest);
        self.code.assume_at_most(rest, sublist.masks().high);
        rest
    }

    /// The bits of the members before an index.
    fn bits_before(&mut self, sublist: &Sublist, len: Word, index: Word) -> Lowered<Word> {
        if index == len || index == 0.into() {
            return Ok(if index == len { sublist.mask } else { index });
        }
        let place = self.place(sublist, index, Range::words(0, sublist.whole))?;
        let bit = self.code.bit(place);
        let lower = self.code.minus(bit, 1);
        Ok(self.code.bitwise(Binary::And, sublist.mask, lower))
    }

    pub(super) fn drop_from_sublist(
        &mut self,
        whole: &Sequence,
        sublist: &Sublist,
        index: Word,
    ) -> Lowered<Rc<Sequence>> {
        let place = self.place_of_member(sublist, index)?;
        let bit = self.code.bit(place);
        let mask = self.without_bits(sublist, sublist.mask, bit);
        let len = self.code.minus(whole.len, 1);
        Ok(sublist.changed(whole.kind, len, mask, Places::Without(Rc::new(sublist.clone()), index)))
    }

    pub(super) fn slice_of_sublist(
        &mut self,
        whole: &Sequence,
        sublist: &Sublist,
        from: Word,
        to: Word,
    ) -> Lowered<Rc<Sequence>> {
        let (all, before) = (self.bits_before(sublist, whole.len, to)?, self.bits_before(sublist, whole.len, from)?);
        let mask = self.without_bits(sublist, all, before);
        let len = self.code.minus(to, from);
        Ok(sublist.changed(whole.kind, len, mask, Places::Within(Rc::new(sublist.clone()), from)))
    }

    /// Two slices of one sublist, where the first is seen to end before the second begins.
    pub(super) fn joined_sublists(&mut self, a: &Sequence, b: &Sequence) -> Option<Rc<Sequence>> {
        let (Members::Sublist(first), Members::Sublist(second)) = (&a.members, &b.members) else { return None };
        let (Places::Within(outer, from), Places::Within(other, next)) = (&first.places, &second.places) else {
            return None;
        };
        let end = self.code.plus(*from, a.len);
        let is_in_order = self.code.at_most(end, *next);
        (outer == other && self.code.decide(is_in_order) == Some(true)).then(|| {
            let (mask, len) = (self.code.plus(first.mask, second.mask), self.code.plus(a.len, b.len));
            let mask = self.code.within(mask, first.masks());
            self.code.assume_at_most(mask, outer.mask);
            first.changed(a.kind, len, mask, Places::Unlisted)
        })
    }

    /// `[x for x in a if …]` or `[a[i] for i in low..high if …]`, where `a` is a sublist that is a state variable.
    pub(super) fn filtered_sublist(&mut self, item: Node<'_>, clauses: &[Clause]) -> Lowered<Option<Rc<Sequence>>> {
        let Some((first, guards)) = clauses.split_first() else { return Ok(None) };
        let item = if let Node::Data(Data::Num(Num::Of(inner))) = item { Node::Data(inner) } else { item };
        let is_slot = |node: Node<'_>, slot: usize| {
            node.local() == Some(slot) || matches!(node, Node::Data(Data::Num(Num::Local(own))) if *own == slot)
        };
        let (source, slot, is_by_index) = match (first, item) {
            (Clause::Each(Pattern::Slot(slot), source), _) if is_slot(item, *slot) => (source, *slot, false),
            (Clause::For(slot, Set::Range(..)), Node::Data(Data::Call(call)))
                if let (Function::Member(Origin::Start), [source, index]) = (call.function, &call.arguments[..])
                    && is_slot(Node::Data(index), *slot) =>
            {
                (source, *slot, true)
            }
            _ => return Ok(None),
        };
        if !matches!(source, Data::Var(_)) || guards.iter().any(|clause| !matches!(clause, Clause::If(_))) {
            return Ok(None);
        }
        let whole = self.sequence(source)?;
        let (Members::Sublist(sublist), Kind::List) = (&whole.members, whole.kind) else { return Ok(None) };
        let kept = self.code.variable_from(0);
        let keep = |this: &mut Self, place: Word| {
            let (so_far, bit) = (this.code.read(kept, sublist.masks()), this.code.bit(place));
            let more = this.code.plus(so_far, bit);
            this.code.assign(kept, more);
            Ok(())
        };
        match is_by_index {
            false => self.each_place(sublist, whole.len, &mut |this, (_, place)| {
                let member = this.column_member(sublist.column, place);
                this.bind_slot(slot, member);
                this.each_binding(guards, true, &mut |this, ()| keep(this, place))
            })?,
            true => self.each_binding(clauses, true, &mut |this, ()| {
                let index = this.as_word(&this.local(slot)?)?;
                let index = this.place_in(&whole, Origin::Start, index);
                let place = this.place_of_member(sublist, index)?;
                keep(this, place)
            })?,
        }
        let mask = self.code.read(kept, sublist.masks());
        self.code.assume_at_most(mask, sublist.mask);
        Ok(Some(self.of_mask(Kind::List, sublist.column, sublist.whole, mask)))
    }
}
