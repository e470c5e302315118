//! Reads one field: its values, by their types and the lengths in its brackets.

use whowins_engine::Fallible;
use whowins_rules::format::{Field, Length, Slot};
use whowins_rules::{Collector, Datum, Diagnostic, Int, IntSet, Member, Span, Type};
use whowins_words::{Words, words};

use super::Reader;
use super::counts::Count;
use crate::judge::input::{Negative, case_name};
use crate::judge::layout::{self, Shape};

/// A list of this many words holds them in one text, which is then long enough to pay for itself.
const MANY_WORDS: usize = 1000;

/// What is being read, for messages.
#[derive(Default)]
pub(super) struct Subject {
    /// `None` for `_`.
    pub(super) slot: Option<Slot>,
    /// Its index in each list round it, and the length of that list.
    items: Vec<(usize, usize)>,
    /// Whether the outermost of those holds parts.
    pub(super) is_parts: bool,
    /// Its field in the rules.
    pub(super) span: Span,
}

impl Subject {
    /// How many lists are round it.
    pub(super) fn depth(&self) -> usize {
        self.items.len()
    }

    /// Moves to that member of the innermost list.
    pub(super) fn at_row(&mut self, row: usize) {
        if let Some((index, _)) = self.items.last_mut() {
            *index = row;
        }
    }
}

/// The lengths in a field's brackets; `None` for one that leads its list.
type Lengths<'a> = [Option<Count<'a>>];

/// A list, or the parts of a sum, on its way.
struct Column<'a> {
    slot: Option<Slot>,
    member: &'a Type,
    members: Collector<Datum>,
}

/// The type of the members of what rows fill.
fn member_type(whole: &Type, is_parts: bool) -> &Type {
    match whole {
        Type::List(member) | Type::Bag(member) if !is_parts => member,
        Type::Set => &Type::Number,
        part => part,
    }
}

/// What a number of the input is of the subject.
#[derive(Clone, Copy)]
pub(super) enum Aspect {
    Value,
    Length,
}

impl Reader<'_> {
    /// The case that is being read; `None` at the top of the input.
    pub(super) fn present_case(&self) -> Option<Words> {
        match self.numbers[..] {
            [outer, inner] if inner > 0 => Some(case_name(inner, Some(outer))),
            [number, ..] if number > 0 => Some(case_name(number, None)),
            _ => None,
        }
    }

    /// `what`, of the case that is being read.
    pub(super) fn of_case(&self, what: Words) -> Words {
        match self.present_case() {
            Some(case) => words!("{what} of {case}", "{case}的{what}"),
            None => what,
        }
    }

    /// What is being read: `n` (3 of 5) of case 2.
    pub(super) fn wanted(&self, aspect: Aspect) -> Words {
        let Subject { slot, items, .. } = &self.subject;
        let mut name =
            slot.map_or(words!("a number", "一个数"), |slot| words!("`{}`", " `{}` ", self.game.slot_name(slot)));
        if !items.is_empty() {
            let places =
                items.iter().map(|(index, count)| words!("{} of {count}", "第 {} 个，共 {count} 个", index + 1));
            name.push(&words!(" ({})", "（{}）", words!(", then ", "；其中").between(places.clone())));
        }
        let name = self.of_case(name);
        match aspect {
            Aspect::Value => name,
            Aspect::Length => words!("the length of {name}", "{name}的长度"),
        }
    }

    /// Reads a number of either sign. `aspect` says what it is of the subject.
    #[inline]
    pub(super) fn any_number(&mut self, aspect: Aspect) -> Fallible<Int> {
        if self.input.words.advance().is_none() {
            return Err(self.input.words.cut_short(&self.wanted(aspect)).into());
        }
        self.require_place(aspect)?;
        let value = self.input.words.last_number(|| self.wanted(aspect))?;
        self.require_plain_number(aspect)?;
        // Reading a long number takes quadratic time.
        let words = value.bits() / 64;
        self.meter.tick(2 + words * words / 16)?;
        if let Some(zeros) = &mut self.zeros {
            *if value.is_zero() { &mut zeros.has_zero_number } else { &mut zeros.has_other_number } = true;
        }
        Ok(value)
    }

    #[inline]
    fn number(&mut self) -> Fallible<Int> {
        let value = self.any_number(Aspect::Value)?;
        if value.is_negative() {
            self.note_negative()?;
        }
        Ok(value)
    }

    /// Refuses a negative count unless `print` may use it, and notes a negative input of a game that may be on numbers.
    fn note_negative(&mut self) -> Result<(), Diagnostic> {
        let negative = || Negative { span: self.input.words.last, name: self.wanted(Aspect::Value) };
        match self.subject.slot {
            Some(Slot::Count(_)) if self.game.format.prints.is_empty() => return Err(self.input.refusal(&negative())),
            Some(Slot::Input(index)) if self.negatives[index].is_none() && self.game.has_numeric_inputs() => {
                self.negatives[index] = Some(negative());
            }
            _ => {}
        }
        Ok(())
    }

    /// The count for one pair of brackets, which it reads if it leads its list.
    fn length<'a>(&mut self, length: &Option<Count<'a>>) -> Fallible<Count<'a>> {
        length.clone().map_or_else(|| self.leading_count(), Ok)
    }

    #[inline]
    fn value(&mut self, kind: &Type, lengths: &Lengths<'_>) -> Fallible<Datum> {
        if let Type::Number = kind { self.number().map(Datum::Number) } else { self.data(kind, lengths) }
    }

    fn data(&mut self, kind: &Type, lengths: &Lengths<'_>) -> Fallible<Datum> {
        match (kind, lengths.first()) {
            (Type::Text, None) => self.word(),
            (Type::Text, Some(length)) => self.length(length).and_then(|count| self.word_of_length(count.value)),
            (Type::Letters, None) => self.letters(None),
            (Type::Letters, Some(length)) => self.length(length).and_then(|count| self.letters(Some(count.value))),
            (Type::Tuple(types), _) => {
                let mut members = Vec::with_capacity(types.len());
                for own in types {
                    members.push(self.value(own, if matches!(own, Type::Text) { &[] } else { lengths })?);
                }
                Ok(Datum::tuple(members))
            }
            (Type::List(_) | Type::Bag(_) | Type::Set, Some(_)) => {
                Ok(self.rows(&[(self.subject.slot, kind)], lengths, false)?.swap_remove(0))
            }
            _ => self.number().map(Datum::Number),
        }
    }

    /// Reads rows with one member for each of `wholes`, and gives those. The first length counts the rows.
    fn rows(
        &mut self,
        wholes: &[(Option<Slot>, &Type)],
        lengths: &Lengths<'_>,
        is_parts: bool,
    ) -> Fallible<Vec<Datum>> {
        let count = self.length(&lengths[0])?;
        if lengths[0].is_none() {
            self.end_row(self.subject.depth() + 1);
        }
        let inner = &lengths[1..];
        let may_be_empty = matches!(inner.first(), Some(Some(count)) if count.value == 0);
        self.require_words(&count, if may_be_empty { 0 } else { wholes.len() })?;
        let expected = if may_be_empty { count.value } else { count.value.min(self.input.words.most_left()) } as u64;
        let mut columns = Vec::with_capacity(wholes.len());
        for &(slot, kind) in wholes {
            let members = Collector::expecting(expected, expected, self.subject.span, &mut self.meter)?;
            columns.push(Column { slot, member: member_type(kind, is_parts), members });
        }
        self.subject.items.push((0, count.value));
        match &mut columns[..] {
            [Column { member: Type::Text, members, .. }] if inner.is_empty() && count.value >= MANY_WORDS => {
                self.many_words(count.value, members)?;
            }
            columns => (0..count.value).try_for_each(|row| self.row(row, columns, inner))?,
        }
        self.subject.items.pop();
        let whole = |(column, (_, kind)): (Column<'_>, &(_, &Type))| self.whole(column.members, kind);
        columns.into_iter().zip(wholes).map(whole).collect()
    }

    #[inline]
    fn row(&mut self, row: usize, columns: &mut [Column<'_>], lengths: &Lengths<'_>) -> Fallible<()> {
        self.subject.at_row(row);
        for column in columns {
            self.subject.slot = column.slot;
            let member = self.value(column.member, lengths)?;
            column.members.push(member, &mut self.meter)?;
        }
        self.end_row(self.subject.depth());
        Ok(())
    }

    /// The value of that type with these members.
    fn whole(&mut self, mut members: Collector<Datum>, kind: &Type) -> Fallible<Datum> {
        if let Type::Bag(_) = kind {
            members.sort(&mut self.meter)?;
        }
        let members = members.finish();
        if *kind != Type::Set {
            return Ok(Datum::List(members));
        }
        let mut room = self.meter.budget().reservation();
        let mut runs = Vec::new();
        room.make_room(&mut runs, members.len())?;
        runs.extend(members.iter().filter_map(Datum::as_number).map(|member| (member.clone(), member.clone())));
        self.input.room.grow(members.iter().map(Member::unpaid_bytes).sum())?;
        Ok(Datum::Set(IntSet::paid_for(runs, room, &mut self.meter)?))
    }

    /// As it is declared, so that a bag is one.
    fn declared_type(&self, slot: Option<Slot>) -> Type {
        match slot {
            Some(Slot::Input(index)) => self.game.input_types[index].clone(),
            Some(slot) => self.game.slot_type(slot),
            None => Type::Number,
        }
    }

    fn field(&mut self, field: &Field) -> Fallible<()> {
        self.subject.slot = field.columns[0];
        self.subject.is_parts = field.is_parts;
        self.subject.items.clear();
        self.subject.span = field.span;
        for slot in field.slots() {
            self.audit.iter_mut().for_each(|audit| audit.begin(slot));
            if let Slot::Input(index) = slot {
                self.negatives[index] = None;
            }
        }
        let mut lengths = Vec::with_capacity(field.lengths.len());
        for length in &field.lengths {
            lengths.push(if let Length::Given(amount) = length { Some(self.count(amount)?) } else { None });
        }
        if let &[slot] = &field.columns[..]
            && !field.is_parts
            && (slot.is_some() || lengths.is_empty())
        {
            let value = match field.stated_length {
                Some(count) => self.word_of_stated_length(count)?,
                None => self.value(&self.declared_type(slot), &lengths)?,
            };
            return self.store(slot, value);
        }
        let types: Vec<Type> = field.columns.iter().map(|&slot| self.declared_type(slot)).collect();
        let wholes: Vec<_> = field.columns.iter().copied().zip(&types).collect();
        let values = self.rows(&wholes, &lengths, field.is_parts)?;
        field.columns.iter().zip(values).try_for_each(|(&slot, value)| self.store(slot, value))
    }

    pub(super) fn fields(&mut self, fields: &[Field]) -> Fallible<()> {
        if self.spacing.is_none() {
            return fields.iter().try_for_each(|field| self.field(field));
        }
        for line in layout::lines(self.game, fields) {
            let has_rows = layout::shape(self.game, &line[0]) == Shape::Rows;
            self.spacing.iter_mut().for_each(|spacing| spacing.has_rows = has_rows);
            line.iter().try_for_each(|field| self.field(field))?;
            if !has_rows {
                self.end_line();
            }
        }
        Ok(())
    }

    fn store(&mut self, slot: Option<Slot>, value: Datum) -> Fallible<()> {
        let Some(slot) = slot else { return Ok(()) };
        let room = &mut self.input.room;
        if value.unpaid_bytes() > 0 {
            room.grow(value.unpaid_bytes())?;
        }
        if value.as_number().is_some() {
            self.places.insert(slot, self.input.words.last);
        }
        match slot {
            Slot::Param(index) if self.numbers.is_empty() => self.params.fix(index, value.into()),
            Slot::Param(index) => self.params.change(index, value.into(), room)?,
            Slot::Input(index) => self.variables[index] = value,
            Slot::Count(index) => self.variables[self.game.inputs.len() + index] = value,
        }
        Ok(())
    }
}
