//! The fields of `read` and `cases` lines: what each name stands for, and that nothing is read twice or too early.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Checked, Typed};
use crate::format::{Amount, Field, Slot};
use crate::syntax::ast::{self, Expr, Kind, Line, Statement, Word};
use crate::{Diagnostic, Num, Param, ParamDefault, did_you_mean};

/// What has been read so far.
pub(super) struct Reader<'a> {
    params: &'a [Param],
    pub inputs: &'a [String],
    /// Every name that is used as a count somewhere.
    counting: BTreeSet<String>,
    /// Those that have been read, in order.
    pub counts: Vec<String>,
    slots: HashMap<String, Slot>,
    read: HashSet<Slot>,
    /// The slots that hold one number each.
    pub numbers: HashSet<Slot>,
    /// How the parts of the sum are counted.
    parts: Option<Amount>,
}

/// The names in a range such as `1..top`.
fn names_in(expr: &Expr, found: &mut BTreeSet<String>) {
    found.extend(expr.free_names(&[]).into_iter().map(|(name, _)| name.to_owned()));
}

fn counting_names(lines: &[Line]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for line in lines {
        if let Statement::Cases(ast::Cases::Counted(expr) | ast::Cases::Each(_, expr), _) = &line.statement {
            names_in(expr, &mut names);
        }
        if let Statement::Read(fields) | Statement::Cases(_, fields) = &line.statement {
            fields.iter().filter_map(|field| field.amount.as_ref()).for_each(|amount| names_in(amount, &mut names));
        }
    }
    names
}

impl<'a> Reader<'a> {
    pub fn new(lines: &[Line], params: &'a [Param], inputs: &'a [String]) -> Reader<'a> {
        let input_slots = inputs.iter().enumerate().map(|(index, name)| (name.clone(), Slot::Input(index)));
        let param_slots = params.iter().enumerate().map(|(index, param)| (param.name.clone(), Slot::Param(index)));
        Reader {
            params,
            inputs,
            counting: counting_names(lines),
            counts: Vec::new(),
            slots: input_slots.chain(param_slots).collect(),
            read: HashSet::new(),
            numbers: HashSet::new(),
            parts: None,
        }
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.slots.get(name).copied()
    }

    pub fn unknown(&self, name: &Word, otherwise: &str) -> Diagnostic {
        let known =
            self.params.iter().map(|param| &param.name).chain(self.inputs).chain(&self.counting).map(String::as_str);
        let hint = did_you_mean(&name.text, known.filter(|known| *known != name.text));
        let hint = hint.unwrap_or_else(|| format!("the inputs are {}; {otherwise}", self.inputs.join(", ")));
        Diagnostic::at(name.span, format!("`{}` is not a param, an input or a count", name.text)).hint(hint)
    }

    fn is_set(&self, slot: Slot) -> bool {
        matches!(slot, Slot::Param(index) if matches!(self.params[index].default, ParamDefault::Set(_)))
    }

    pub fn fill(&mut self, name: &Word) -> Checked<Slot> {
        if self.find(&name.text).is_none() && self.counting.contains(&name.text) {
            self.slots.insert(name.text.clone(), Slot::Count(self.counts.len()));
            self.counts.push(name.text.clone());
        }
        let slot = self.find(&name.text).ok_or_else(|| self.unknown(name, "write `_` to skip a number"))?;
        if !self.read.insert(slot) {
            let hint = format!("for several heaps write `{}[3]`; to skip a number write `_`", name.text);
            return Err(Diagnostic::at(name.span, format!("`{}` is read twice", name.text)).hint(hint));
        }
        Ok(slot)
    }

    pub fn amount(&self, expr: &Expr) -> Checked<Amount> {
        match &expr.kind {
            Kind::Number(value) => Ok(Amount::Fixed(value.clone())),
            Kind::Name(name) => {
                self.find(name).filter(|slot| self.numbers.contains(slot)).map(Amount::Read).ok_or_else(|| {
                    let near = did_you_mean(name, self.counts.iter().map(String::as_str));
                    Diagnostic::at(expr.span, format!("the count `{name}` has not been read yet"))
                        .hint(near.unwrap_or_else(|| format!("read it first: `read {name}`")))
                })
            }
            _ => Err(Diagnostic::at(expr.span, "a count is a number, or a name already read")
                .hint("write it like `cases t: k, n[k]`")),
        }
    }

    fn field(&mut self, field: &ast::Field) -> Checked<Field> {
        let name = &field.names[0];
        let Some(written) = &field.amount else {
            if name.text == "_" {
                return Ok(Field::Skip);
            }
            let slot = self.fill(name)?;
            if self.is_set(slot) {
                return Err(Diagnostic::at(name.span, format!("`{}` is a set", name.text))
                    .hint(format!("say how many members to read: `{}[k]`", name.text)));
            }
            self.numbers.insert(slot);
            return Ok(Field::Number(slot));
        };
        let amount = self.amount(written)?;
        let mut inputs = Vec::new();
        for name in &field.names {
            match self.fill(name)? {
                Slot::Input(index) => inputs.push(index),
                slot @ Slot::Param(index) if self.is_set(slot) && field.names.len() == 1 => {
                    return Ok(Field::Members(index, amount));
                }
                _ => {
                    return Err(Diagnostic::at(name.span, format!("`{}` cannot be read this way", name.text))
                        .hint("`[k]` follows one set param, or inputs"));
                }
            }
        }
        if *self.parts.get_or_insert_with(|| amount.clone()) != amount {
            return Err(Diagnostic::at(written.span, "the parts of one sum are counted in two ways")
                .hint("use the same count for every input"));
        }
        Ok(Field::Parts(inputs, amount))
    }

    pub fn fields(&mut self, fields: &[ast::Field]) -> Checked<Vec<Field>> {
        fields.iter().map(|field| self.field(field)).collect()
    }

    pub fn unread(&self) -> Vec<usize> {
        (0..self.inputs.len()).filter(|&index| !self.read.contains(&Slot::Input(index))).collect()
    }

    pub fn variable(&self, slot: Slot) -> Option<(&str, Typed)> {
        match slot {
            Slot::Param(_) => None,
            Slot::Input(index) => Some((&self.inputs[index], Typed::Num(Num::Var(index)))),
            Slot::Count(index) => Some((&self.counts[index], Typed::Num(Num::Var(self.inputs.len() + index)))),
        }
    }
}
