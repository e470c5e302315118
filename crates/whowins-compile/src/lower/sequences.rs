//! Reads the members of a sequence wherever they are, and puts sequences on the heap.

use std::rc::Rc;

use whowins_machine::Binary;
use whowins_rules::Datum;

use super::{Lowered, Lowerer, MOST_ITEMS, Members, Sequence, Shape, Value};
use crate::Refusal;
use crate::builder::{ANY, Claim, NUMBERS, Range, Rounds, Word};
use crate::runtime::{FIELD_BITS, HEAP, Kind, MOST_ID, MOST_WORDS, Routine};
use crate::store::{Column, ColumnId};

/// The addresses of the heap, and the lengths of what is on it.
pub(super) const EXTENTS: Range = Range::words(0, MOST_WORDS);
/// Up to this length a sequence is made without a loop.
const FEW: usize = 8;

/// What is done with each member of a loop.
pub(super) type Visit<'v, 'a, T> = &'v mut dyn FnMut(&mut Lowerer<'a>, T) -> Lowered<()>;

impl<'a> Lowerer<'a> {
    /// Writes a loop.
    pub fn repeat(&mut self, rounds: Rounds, body: impl FnOnce(&mut Self, Word) -> Lowered<()>) -> Lowered<()> {
        let references = self.references;
        let counter = self.code.begin_loop(rounds);
        if self.code.is_reached() {
            body(self, counter)?;
        }
        self.code.end_loop(self.references > references);
        Ok(())
    }

    /// Writes a loop over `0..count`.
    pub(super) fn count_up(&mut self, count: Word, body: impl FnOnce(&mut Self, Word) -> Lowered<()>) -> Lowered<()> {
        let last = self.code.minus(count, 1);
        self.repeat(Rounds::between(0, last), body)
    }

    pub(super) fn column_member(&mut self, column: ColumnId, place: Word) -> Value {
        match self.shop.store.column(column).clone() {
            Column::Words(numbers) | Column::Truths(numbers) => {
                self.code.load(numbers.array, place, numbers.range).into()
            }
            Column::Tuples(parts) => {
                Sequence::of_items(Kind::Tuple, parts.iter().map(|&part| self.column_member(part, place)).collect())
                    .into()
            }
            Column::Runs { kind, inner, lengths, starts: None } => {
                let from = self.code.plus_times(0, lengths.low, place);
                Sequence::new(kind, lengths.low, Members::Run { column: inner, from }).into()
            }
            Column::Runs { kind, inner, lengths, starts: Some(starts) } => {
                let next = self.code.plus(place, 1);
                let [from, to] = [place, next].map(|place| self.code.load(starts.array, place, starts.range));
                let len = self.code.minus(to, from);
                self.code.assume_at_most(lengths.low, len);
                self.code.assume_at_most(len, lengths.high);
                self.rows.insert((inner, from, len), (starts, place));
                Sequence::new(kind, len, Members::Run { column: inner, from }).into()
            }
        }
    }

    /// The column that a sequence is a run of, and where it begins there.
    pub(super) fn as_run(&mut self, sequence: &Sequence) -> Lowered<Option<(ColumnId, Word)>> {
        Ok(match &sequence.members {
            Members::Run { column, from } => Some((*column, *from)),
            Members::Known(datum) if sequence.kind != Kind::Tuple => Some((self.shop.column_of(datum)?, 0.into())),
            _ => None,
        })
    }

    /// The member at an index that is within the sequence. That of a text is the code of a character.
    pub(super) fn element(&mut self, sequence: &Sequence, index: impl Into<Word>) -> Lowered<Value> {
        let index = index.into();
        let fixed = index.constant().map(|index| index as usize);
        Ok(match (&sequence.members, fixed) {
            _ if !self.code.is_reached() => Value::unreached(),
            (Members::Known(Datum::Text(text)), Some(index)) => {
                Word::from(i64::from(u32::from(*text.get(index).ok_or(Refusal::Unsure)?))).into()
            }
            (Members::Known(Datum::List(list) | Datum::Tuple(list)), Some(index)) => {
                Value::known(list.get(index).ok_or(Refusal::Unsure)?)?
            }
            (Members::Known(Datum::Set(set)), Some(index @ ..MOST_ITEMS)) => {
                Value::known(&set.iter().nth(index).ok_or(Refusal::Unsure)?.into())?
            }
            (Members::Known(datum), _) => {
                let column = self.shop.column_of(datum)?;
                self.column_member(column, index)
            }
            (Members::Items(items), _) => self.one_of(items, index)?,
            (&Members::Run { column, from }, _) => {
                let place = self.code.plus(from, index);
                self.column_member(column, place)
            }
            (Members::Sublist(sublist), _) => {
                let place = self.place_of_member(sublist, index)?;
                self.column_member(sublist.column, place)
            }
            (Members::Heap { address, member }, _) => {
                let address = self.code.plus(*address, index);
                self.heap_member(address, member)
            }
        })
    }

    /// An element as the rules see it: a character is a text.
    pub(super) fn as_member(sequence: &Sequence, element: Value) -> Value {
        if sequence.kind == Kind::Text { Sequence::of_items(Kind::Text, vec![element]).into() } else { element }
    }

    /// Each element, where the length is known and at most `most`.
    pub(super) fn elements(&mut self, sequence: &Sequence, most: usize) -> Lowered<Option<Vec<Value>>> {
        let all = |len| (0..len).map(|index: usize| self.element(sequence, index)).collect();
        sequence.len_up_to(most).map(all).transpose()
    }

    /// The same where they cost no code.
    pub(super) fn free_elements(&mut self, sequence: &Sequence) -> Lowered<Option<Vec<Value>>> {
        match &sequence.members {
            Members::Items(items) => Ok(Some(items.clone())),
            Members::Known(_) => self.elements(sequence, MOST_ITEMS),
            _ => Ok(None),
        }
    }

    /// Visits each element in order, with a loop unless they have a value each.
    pub(super) fn each_element(&mut self, sequence: &Sequence, visit: Visit<'_, 'a, Value>) -> Lowered<()> {
        match &sequence.members {
            Members::Items(items) => items.iter().try_for_each(|item| visit(self, item.clone())),
            Members::Sublist(sublist) => self.each_place(sublist, sequence.len, &mut |this, (_, place)| {
                let element = this.column_member(sublist.column, place);
                visit(this, element)
            }),
            _ => self.count_up(sequence.len, |this, index| {
                let element = this.element(sequence, index)?;
                visit(this, element)
            }),
        }
    }

    fn heap_member(&mut self, address: Word, shape: &Shape) -> Value {
        let word = self.code.load(HEAP, address, if let Shape::Word(range) = shape { *range } else { ANY });
        self.value_of_word(word, shape)
    }

    pub(super) fn address_of(&mut self, reference: Word) -> Word {
        let shifted = self.code.binary(Binary::ShiftRight, reference, FIELD_BITS, ANY);
        self.len_of(shifted)
    }

    pub(super) fn len_of(&mut self, reference: Word) -> Word {
        self.code.binary(Binary::And, reference, MOST_WORDS, EXTENTS)
    }

    /// The value that a word of the heap stands for.
    pub fn value_of_word(&mut self, word: Word, shape: &Shape) -> Value {
        match shape {
            Shape::Nothing => {
                self.code.fail();
                Value::unreached()
            }
            Shape::Word(_) => word.into(),
            Shape::Sequence(kind, member) => {
                let len = if **member == Shape::Nothing { 0.into() } else { self.len_of(word) };
                let address = self.address_of(word);
                Sequence::new(*kind, len, Members::Heap { address, member: Shape::clone(member) }).into()
            }
            Shape::Tuple(parts) => {
                let address = self.address_of(word);
                let part = |(index, part): (usize, &Shape)| {
                    let address = self.code.plus(address, index);
                    self.heap_member(address, part)
                };
                Sequence::of_items(Kind::Tuple, parts.iter().enumerate().map(part).collect()).into()
            }
        }
    }

    /// A value as a word of the heap, and what that stands for.
    pub(super) fn word_for(&mut self, value: &Value) -> Lowered<(Word, Shape)> {
        let sequence = match value {
            _ if !self.code.is_reached() => return Ok((0.into(), Shape::Nothing)),
            Value::Word(word) => return Ok((*word, Shape::Word(self.code.range(*word).meet(&NUMBERS)))),
            Value::Sequence(sequence) => sequence,
        };
        let (address, shape) = if sequence.kind == Kind::Tuple {
            let parts = self.elements(sequence, usize::MAX)?.ok_or(Refusal::Unsure)?;
            let (address, shapes) = self.store_items(&parts)?;
            (address, Shape::Tuple(shapes.into()))
        } else {
            let (address, member) = self.on_heap(sequence)?;
            (address, Shape::Sequence(sequence.kind, Rc::new(member)))
        };
        Ok((self.reference(sequence.kind, address, sequence.len), shape))
    }

    pub(super) fn reference(&mut self, kind: Kind, address: Word, len: Word) -> Word {
        let fields = self.code.plus_times(len, 1 << FIELD_BITS, address);
        self.code.binary(Binary::Or, fields, kind.tag(), ANY)
    }

    fn store_items(&mut self, items: &[Value]) -> Lowered<(Word, Vec<Shape>)> {
        let words = items.iter().map(|item| self.word_for(item)).collect::<Lowered<Vec<_>>>()?;
        let address = self.code.call(Routine::Allocate, &[items.len().into()], EXTENTS);
        for (index, (word, _)) in words.iter().enumerate() {
            let place = self.code.plus(address, index);
            self.code.store(HEAP, place, *word);
        }
        Ok((address, words.into_iter().map(|(_, shape)| shape).collect()))
    }

    /// The address of a sequence's members on the heap, and their shape.
    pub(super) fn on_heap(&mut self, sequence: &Sequence) -> Lowered<(Word, Shape)> {
        let most = if let Members::Items(_) = sequence.members { usize::MAX } else { FEW };
        if let Members::Heap { address, member } = &sequence.members {
            return Ok((*address, member.clone()));
        }
        if let Some(items) = self.elements(sequence, most)? {
            let (address, shapes) = self.store_items(&items)?;
            return Ok((address, shapes.iter().fold(Shape::Nothing, |all, shape| all.joined(shape))));
        }
        self.fill(sequence.len, &mut |this, index| this.element(sequence, index))
    }

    fn fill(
        &mut self,
        len: Word,
        element: &mut dyn FnMut(&mut Self, Word) -> Lowered<Value>,
    ) -> Lowered<(Word, Shape)> {
        let references = self.references;
        let address = self.code.call(Routine::Allocate, &[len], EXTENTS);
        let mut member = Shape::Nothing;
        self.count_up(len, |this, index| {
            let value = element(this, index)?;
            let word;
            (word, member) = this.word_for(&value)?;
            this.references += usize::from(matches!(value, Value::Sequence(_)));
            let place = this.code.plus(address, index);
            this.code.store(HEAP, place, word);
            Ok(())
        })?;
        self.references = references;
        Ok((address, member))
    }

    /// The sequence whose elements a function of the index gives.
    pub(super) fn tabulate(
        &mut self,
        kind: Kind,
        len: Word,
        mut element: impl FnMut(&mut Self, Word) -> Lowered<Value>,
    ) -> Lowered<Rc<Sequence>> {
        if let Some(len @ 0..) = len.constant().filter(|&len| len <= self.most_unrolled() as i64) {
            let items = (0..len).map(|index| element(self, index.into())).collect::<Lowered<_>>()?;
            return Ok(Sequence::of_items(kind, items));
        }
        self.code.check_at_most(len, MOST_WORDS);
        let (address, member) = self.fill(len, &mut element)?;
        Ok(Sequence::new(kind, len, Members::Heap { address, member }))
    }

    /// The sequence of all that `produce` shows to its visitor.
    pub(super) fn collect(
        &mut self,
        kind: Kind,
        produce: impl FnOnce(&mut Self, Visit<'_, 'a, Value>) -> Lowered<()>,
    ) -> Lowered<Rc<Sequence>> {
        let references = self.references;
        let pending = self.code.call(Routine::Pending, &[], ANY);
        let mut member = Shape::Nothing;
        produce(self, &mut |this, value| {
            let (word, shape) = this.word_for(&value)?;
            this.references += usize::from(matches!(value, Value::Sequence(_)));
            this.code.call(Routine::Push, &[word], ANY);
            member = member.joined(&shape);
            Ok(())
        })?;
        self.references = references;
        let whole = self.code.call(Routine::Collect, &[pending, (kind as i64).into()], ANY);
        let whole = self.value_of_word(whole, &Shape::Sequence(kind, Rc::new(member)));
        self.as_sequence(&whole)
    }

    /// A word that is the same for two values of one type exactly where they are equal.
    pub(super) fn key(&mut self, value: &Value) -> Lowered<Word> {
        match value {
            Value::Word(word) => Ok(*word),
            Value::Sequence(sequence) if let Some(id) = sequence.id => Ok(id),
            Value::Sequence(sequence) if let Some(datum) = sequence.datum() => {
                Ok(self.shop.runtime.intern(datum)?.into())
            }
            Value::Sequence(_) => {
                let (word, _) = self.word_for(value)?;
                Ok(self.code.call(Routine::Intern, &[word], Range::words(0, MOST_ID)))
            }
        }
    }

    /// Fails unless the sequence has one element, and gives that.
    pub(super) fn only_element(&mut self, sequence: &Sequence) -> Lowered<Word> {
        let excess = self.code.minus(sequence.len, 1);
        self.code.check(Claim::Zero(excess));
        let element = self.element(sequence, 0)?;
        self.as_word(&element)
    }
}
