//! Reads one field: its values, by their types and the lengths in its brackets.

use whowins_engine::Fallible;
use whowins_rules::format::{Field, Length, Slot};
use whowins_rules::{Collector, Datum, Diagnostic, Int, IntSet, Member, Span, Type};

use super::counts::Count;
use super::{Fault, Reader};
use crate::judge::input::{Negative, case_name};
use crate::judge::words::quoted;

/// How many characters go to a collector at once.
const CHUNK: usize = 64;

/// What is being read, for messages.
#[derive(Default)]
pub(super) struct Subject {
    /// `None` for `_`.
    slot: Option<Slot>,
    /// Its index in each list round it, and the length of that list.
    items: Vec<(usize, usize)>,
    /// Whether the outermost of those holds parts.
    is_parts: bool,
    /// Its field in the rules.
    span: Span,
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

impl Reader<'_> {
    /// ` of case 2` for the preposition `of`; nothing at the top of the input.
    pub(super) fn of_case(&self, preposition: &str) -> String {
        let name = match self.numbers[..] {
            [outer, inner] if inner > 0 => case_name(inner, Some(outer)),
            [number, ..] if number > 0 => case_name(number, None),
            _ => return String::new(),
        };
        format!("{preposition} {name}")
    }

    /// What is being read, after `prefix`: `n` (3 of 5) of case 2.
    pub(super) fn wanted(&self, prefix: &str) -> String {
        let Subject { slot, items, .. } = &self.subject;
        let name = slot.map_or("a number".to_owned(), |slot| format!("`{}`", self.game.slot_name(slot)));
        let items: Vec<String> = items.iter().map(|(index, count)| format!("{} of {count}", index + 1)).collect();
        let items = if items.is_empty() { String::new() } else { format!(" ({})", items.join(", then ")) };
        format!("{prefix}{name}{items}{}", self.of_case(" of"))
    }

    /// Reads a number of either sign. `prefix` says what it is of the subject.
    #[inline]
    pub(super) fn any_number(&mut self, prefix: &str) -> Fallible<Int> {
        if self.input.words.advance().is_none() {
            return Err(self.input.words.cut_short(&self.wanted(prefix)).into());
        }
        let value = self.input.words.last_number(|| self.wanted(prefix))?;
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
        let value = self.any_number("")?;
        if value.is_negative() {
            self.note_negative()?;
        }
        Ok(value)
    }

    /// Refuses a negative count, and notes a negative input of a game that may be on numbers.
    fn note_negative(&mut self) -> Result<(), Diagnostic> {
        let negative = || Negative { span: self.input.words.last, name: self.wanted("") };
        match self.subject.slot {
            Some(Slot::Count(index)) if self.is_size[index] => return Err(self.input.refusal(&negative())),
            Some(Slot::Input(index)) if self.negatives[index].is_none() && self.game.has_numeric_inputs() => {
                self.negatives[index] = Some(negative());
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes one word. The zeros that end the cases need none.
    fn next_word(&mut self) -> Fallible<Span> {
        let Some(span) = self.input.words.advance() else {
            if self.open_zeros().is_some() {
                return Ok(Span::default());
            }
            let short = self.input.words.cut_short(&self.wanted(""));
            let hint = "a count after a text reads that many words as parts of a sum; one word needs no count";
            return Err(if self.subject.is_parts { short.hint(hint) } else { short }.into());
        };
        let word = self.input.words.word(span);
        if let Some(zeros) = &mut self.zeros {
            zeros.has_other_word |= word != "0";
        }
        if !word.is_ascii() {
            self.check_encoding(span)?;
        }
        Ok(span)
    }

    /// Refuses a word that could not be decoded, and warns once of a guess.
    #[cold]
    fn check_encoding(&mut self, span: Span) -> Result<(), Diagnostic> {
        const HINT: &str = "save the input in UTF-8";
        let words = &self.input.words;
        if words.word(span).contains(char::REPLACEMENT_CHARACTER) {
            return Err(words.blame(span, format!("{} holds bytes that are no character", self.wanted(""))).hint(HINT));
        }
        if let Some(assumed) = self.input.words.assumed.take() {
            let message = format!("the input is not in UTF-8, and {assumed} was assumed");
            let warning = self.input.words.blame(span, message).hint(format!("if these letters are wrong, {HINT}"));
            self.input.warnings.push(warning);
        }
        Ok(())
    }

    /// Reads one word as a text.
    fn word(&mut self) -> Fallible<Datum> {
        let span = self.next_word()?;
        let word = self.input.words.word(span);
        let length = word.chars().count() as u64;
        let mut text = Collector::expecting(length, length, self.subject.span, &mut self.meter)?;
        let mut characters = word.chars();
        let mut chunk = ['\0'; CHUNK];
        loop {
            let filled = chunk.iter_mut().zip(&mut characters).map(|(place, character)| *place = character).count();
            text.extend(&chunk[..filled], &mut self.meter)?;
            if filled < CHUNK {
                return Ok(Datum::Text(text.finish()));
            }
        }
    }

    /// Where the word that was read last has another length than `length`, the complaint.
    fn misfit(&self, text: &Datum, length: &Int) -> Option<Fault> {
        let own = text.as_text()?.len();
        (Int::from(own) != *length).then(|| {
            let span = self.input.words.last;
            let word = quoted(self.input.words.word(span));
            Fault {
                span,
                message: format!("{} is {word}, whose length is {own} and not {}", self.wanted(""), length.brief()),
            }
        })
    }

    /// Reads a word of that length. An empty one leaves no trace in the input.
    fn word_of_length(&mut self, length: usize) -> Fallible<Datum> {
        let text = if length == 0 { Datum::text("") } else { self.word()? };
        match self.misfit(&text, &length.into()) {
            Some(fault) if self.open_zeros().is_none() => {
                let hint = "each row is one word, without spaces; for characters with spaces between, use `list of list of text`";
                Err(self.placed(fault).hint(hint).into())
            }
            _ => Ok(text),
        }
    }

    /// Reads a word whose length a limit ties to the number in `slot`. Limits never stop play, so another gets a warning.
    fn word_of_stated_length(&mut self, slot: Slot) -> Fallible<Datum> {
        let length = self.given_number(slot).cloned().unwrap_or_default();
        let text = if length.is_zero() { Datum::text("") } else { self.word()? };
        if self.input.warnings.is_empty()
            && let Some(fault) = self.misfit(&text, &length)
        {
            self.input.warnings.push(self.placed(fault));
        }
        Ok(text)
    }

    /// Reads a set of characters: one word, or as many words as hold `count` characters.
    fn letters(&mut self, count: Option<usize>) -> Fallible<Datum> {
        let mut letters = Collector::new(self.subject.span);
        let mut taken = 0;
        while taken < count.unwrap_or(1) {
            let Some(word) = self.word()?.as_text().filter(|word| !word.is_empty()).cloned() else { break };
            word.values().try_for_each(|letter| letters.push(letter, &mut self.meter))?;
            taken += word.len();
        }
        if let Some(count) = count.filter(|&count| taken > count) {
            let message = format!("{} has {taken} characters here, and not {count}", self.wanted(""));
            return Err(self.placed(Fault { span: self.input.words.last, message }).into());
        }
        letters.sort(&mut self.meter)?;
        letters.dedup();
        Ok(Datum::List(letters.finish()))
    }

    /// The count for one pair of brackets, which it reads if it leads its list.
    fn length<'a>(&mut self, length: &Option<Count<'a>>) -> Fallible<Count<'a>> {
        length.clone().map_or_else(|| self.leading_count(), Ok)
    }

    #[inline]
    fn value(&mut self, kind: &Type, lengths: &Lengths<'_>) -> Fallible<Datum> {
        if *kind == Type::Number { self.number().map(Datum::Number) } else { self.data(kind, lengths) }
    }

    fn data(&mut self, kind: &Type, lengths: &Lengths<'_>) -> Fallible<Datum> {
        match (kind, lengths.first()) {
            (Type::Text, None) => self.word(),
            (Type::Text, Some(length)) => self.length(length).and_then(|count| self.word_of_length(count.value)),
            (Type::Letters, None) => self.letters(None),
            (Type::Letters, Some(length)) => self.length(length).and_then(|count| self.letters(Some(count.value))),
            (Type::Tuple(types), _) => {
                let member = |own: &Type| self.value(own, if *own == Type::Text { &[] } else { lengths });
                types.iter().map(member).collect::<Fallible<_>>().map(Datum::Tuple)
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
        let inner = &lengths[1..];
        let may_be_empty = matches!(inner.first(), Some(Some(count)) if count.value == 0);
        self.require_words(&count, if may_be_empty { 0 } else { wholes.len() })?;
        let expected = if may_be_empty { count.value } else { count.value.min(self.input.words.most_left()) } as u64;
        let mut columns = Vec::with_capacity(wholes.len());
        for &(slot, kind) in wholes {
            let members = Collector::expecting(expected, expected, self.subject.span, &mut self.meter)?;
            columns.push(Column { slot, member: member_type(kind, is_parts), members });
        }
        let depth = self.subject.items.len();
        self.subject.items.push((0, count.value));
        for row in 0..count.value {
            self.subject.items[depth].0 = row;
            for column in &mut columns {
                self.subject.slot = column.slot;
                let member = self.value(column.member, inner)?;
                column.members.push(member, &mut self.meter)?;
            }
        }
        self.subject.items.pop();
        let whole = |(column, (_, kind)): (Column<'_>, &(_, &Type))| self.whole(column.members, kind);
        columns.into_iter().zip(wholes).map(whole).collect()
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
        self.subject.span = field.span;
        for slot in field.slots() {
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
        fields.iter().try_for_each(|field| self.field(field))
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
