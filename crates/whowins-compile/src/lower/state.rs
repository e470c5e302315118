//! State variables in their forms: from coordinates to values, and from the values of a target back.

use std::rc::Rc;

use whowins_analysis::clamped;
use whowins_machine::Label;
use whowins_rules::{Datum, Type};

use super::{Lowered, Lowerer, Members, Sequence, Shape, Value};
use crate::Refusal;
use crate::builder::{ANY, NUMBERS, Range, Word};
use crate::forms::{Form, legal_numbers};
use crate::runtime::{Kind, Routine};
use crate::store::len_of;
use crate::workshop::Complaint;

fn of_cells(template: &Datum, cells: &mut impl Iterator<Item = Word>) -> Value {
    let items = match template {
        Datum::Text(text) => cells.take(text.len()).map(Value::Word).collect(),
        Datum::List(members) | Datum::Tuple(members) => members.iter().map(|member| of_cells(member, cells)).collect(),
        _ => return cells.next().unwrap_or(0.into()).into(),
    };
    Sequence::of_items(Kind::of(template), items).into()
}

impl Lowerer<'_> {
    /// The state variables at some coordinates.
    pub fn decode(&mut self, coordinates: &[Word]) -> Lowered<Vec<Value>> {
        let (forms, instance) = (self.shop.forms.clone(), self.shop.instance.clone());
        let coordinates = &mut coordinates.iter().copied();
        let mut values = Vec::new();
        for (variable, form) in forms.iter().enumerate() {
            let mut next = || coordinates.next().ok_or(Refusal::Unsure);
            values.push(match form {
                Form::Number => next()?.into(),
                Form::Cells(template) => of_cells(template, coordinates),
                Form::Slice(whole) => {
                    let (from, to) = (next()?, next()?);
                    Sequence::new(whole.kind, self.code.minus(to, from), Members::Run { column: whole.column, from })
                        .into()
                }
                Form::Sublist(whole, places) => {
                    let sublist = self.of_mask(whole.kind, whole.column, whole.len, next()?);
                    self.with_listed_places(&sublist, *places)?.into()
                }
                Form::Interned => {
                    let id = next()?;
                    let shape =
                        Shape::of(&instance.game().state[variable].kind, legal_numbers(&instance.bounds()[variable]));
                    let word = self.code.call(Routine::Unpack, &[id], ANY);
                    let value = self.value_of_word(word, &shape);
                    Rc::new(Sequence { id: Some(id), ..Sequence::clone(&*self.as_sequence(&value)?) }).into()
                }
            });
        }
        Ok(values)
    }

    /// A value as a state variable holds it, with its bags sorted. It jumps where a number in it is out of range.
    pub(super) fn admitted(&mut self, variable: usize, value: Value, illegal: Label) -> Lowered<Value> {
        let instance = self.shop.instance.clone();
        if !self.code.is_reached() || self.is_part_of_own(variable, &value) {
            return Ok(value);
        }
        let bounds = &instance.bounds()[variable];
        // An end beyond all words is moved to just beyond them.
        let end = |end| clamped(end) + i64::from(*end > NUMBERS.high.into()) - i64::from(*end < NUMBERS.low.into());
        let legal = Range::words(end(&bounds.low), bounds.high.as_ref().map_or(NUMBERS.high, end));
        self.jump_unless_within(&value, legal, illegal)?;
        match instance.game().state.get(variable) {
            Some(declared) => self.arranged(&declared.kind, value),
            None => Ok(value),
        }
    }

    /// Whether it is what the variable holds now, or a part of that, which is legal and in order as well.
    fn is_part_of_own(&self, variable: usize, value: &Value) -> bool {
        let Value::Sequence(sequence) = value else { return false };
        match (&self.shop.forms[variable], &sequence.members) {
            (Form::Slice(whole), Members::Run { column, .. }) => whole.column == *column,
            (Form::Sublist(whole, _), Members::Sublist(sublist)) => whole.column == sublist.column,
            _ => matches!(self.scope.variables.get(variable), Some(Value::Sequence(own)) if Rc::ptr_eq(own, sequence)),
        }
    }

    fn jump_unless_within(&mut self, value: &Value, legal: Range, illegal: Label) -> Lowered<()> {
        match value {
            Value::Word(number) => {
                if legal.low > NUMBERS.low {
                    let is_high_enough = self.code.at_most(legal.low, *number);
                    self.code.jump_unless(is_high_enough, illegal);
                }
                if legal.high < NUMBERS.high {
                    let is_low_enough = self.code.at_most(*number, legal.high);
                    self.code.jump_unless(is_low_enough, illegal);
                }
                Ok(())
            }
            Value::Sequence(sequence) => match &sequence.members {
                _ if sequence.kind == Kind::Text => Ok(()),
                Members::Heap { member, .. } if member.lies_in(legal) => Ok(()),
                _ if let Some(items) = self.free_elements(sequence)? => {
                    items.iter().try_for_each(|item| self.jump_unless_within(item, legal, illegal))
                }
                _ => self.each_element(sequence, &mut |this, member| this.jump_unless_within(&member, legal, illegal)),
            },
        }
    }

    fn arranged(&mut self, kind: &Type, value: Value) -> Lowered<Value> {
        if !kind.has_bags() || !self.code.is_reached() {
            return Ok(value);
        }
        let mut whole = self.as_sequence(&value)?;
        if let Type::Tuple(kinds) = kind {
            let part = |(index, kind): (usize, &Type)| {
                let part = self.element(&whole, index)?;
                self.arranged(kind, part)
            };
            return Ok(
                Sequence::of_items(Kind::Tuple, kinds.iter().enumerate().map(part).collect::<Lowered<_>>()?).into()
            );
        }
        if let [member] = kind.parts()
            && member.has_bags()
        {
            whole = self.tabulate(Kind::List, whole.len, |this, index| {
                let element = this.element(&whole, index)?;
                this.arranged(member, element)
            })?;
        }
        Ok(if let Type::Bag(_) = kind { self.sorted(&whole)? } else { whole }.into())
    }

    /// The coordinates for the values of all state variables, unless no run comes here.
    pub(super) fn coordinates(&mut self, values: &[Value]) -> Lowered<Option<Vec<Word>>> {
        let forms = self.shop.forms.clone();
        let mut coordinates = Vec::new();
        for (variable, (form, value)) in forms.iter().zip(values).enumerate() {
            if !self.encode(form, value, &mut coordinates)? && self.code.is_reached() {
                self.shop.complaint = Some(Complaint::Misfit(variable));
                return Err(Refusal::Unsure);
            }
        }
        Ok(self.code.is_reached().then_some(coordinates))
    }

    /// Appends the coordinates of a value, and says whether it has the form.
    fn encode(&mut self, form: &Form, value: &Value, coordinates: &mut Vec<Word>) -> Lowered<bool> {
        let Value::Sequence(sequence) = value else {
            coordinates.push(self.as_word(value)?);
            return Ok(matches!(form, Form::Number));
        };
        match (form, &sequence.members) {
            (Form::Slice(whole), &Members::Run { column, from }) if column == whole.column => {
                coordinates.extend([from, self.code.plus(from, sequence.len)]);
            }
            (Form::Sublist(whole, _), Members::Sublist(sublist)) if sublist.column == whole.column => {
                coordinates.push(sublist.mask);
            }
            (Form::Slice(_), _) if sequence.len == 0.into() => coordinates.extend([Word::from(0); 2]),
            (Form::Sublist(..), _) if sequence.len == 0.into() => coordinates.push(0.into()),
            (Form::Cells(template), _) => return self.encode_cells(template, value, coordinates),
            (Form::Interned, _) => coordinates.push(self.key(value)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn encode_cells(&mut self, template: &Datum, value: &Value, cells: &mut Vec<Word>) -> Lowered<bool> {
        let sequence = match value {
            Value::Word(word) => {
                cells.push(*word);
                return Ok(true);
            }
            Value::Sequence(sequence) => sequence,
        };
        let len = len_of(template)?;
        if self.code.range(sequence.len) != Range::words(len as i64, len as i64) {
            return Ok(false);
        }
        for index in 0..len {
            let element = self.element(sequence, index)?;
            if !self.encode_cells(template.as_list().map_or(template, |members| &members[index]), &element, cells)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
