//! The lines of the judge format.

use super::{Checked, Checker, Typed};
use crate::format::{Amount, Cases, Field, Format, Limit, Slot};
use crate::syntax::ast::{self, Expr, Kind, Line, Statement, Word};
use crate::{Diagnostic, Int, Num, Param, ParamDefault, Span, did_you_mean};

/// What has been read so far.
struct Reader<'a> {
    params: &'a [Param],
    inputs: &'a [String],
    /// Every name that is used as a count somewhere.
    counting: Vec<String>,
    counts: Vec<String>,
    read: Vec<Slot>,
    /// The slots that hold one number each.
    numbers: Vec<Slot>,
    parts: Option<Amount>,
}

/// The names in a range such as `1..top`.
fn names_in(expr: &Expr, found: &mut Vec<String>) {
    match &expr.kind {
        Kind::Name(name) => found.push(name.clone()),
        Kind::Negate(a) => names_in(a, found),
        Kind::Binary(_, a, b) | Kind::Range(a, b) | Kind::Upto(a, b) => {
            [a, b].into_iter().for_each(|side| names_in(side, found))
        }
        Kind::Call(_, items) | Kind::List(items) => items.iter().for_each(|item| names_in(item, found)),
        _ => {}
    }
}

fn counting_names(lines: &[Line]) -> Vec<String> {
    let mut names = Vec::new();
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

impl Reader<'_> {
    fn find(&self, name: &str) -> Option<Slot> {
        let among = |names: &[String]| names.iter().position(|known| known == name);
        let param = self.params.iter().position(|param| param.name == name).map(Slot::Param);
        param.or(among(self.inputs).map(Slot::Input)).or(among(&self.counts).map(Slot::Count))
    }

    fn unknown(&self, name: &Word, otherwise: &str) -> Diagnostic {
        let known =
            self.params.iter().map(|param| &param.name).chain(self.inputs).chain(&self.counting).map(String::as_str);
        let hint = did_you_mean(&name.text, known.filter(|known| *known != name.text));
        let hint = hint.unwrap_or_else(|| format!("the inputs are {}; {otherwise}", self.inputs.join(", ")));
        Diagnostic::at(name.span, format!("`{}` is not a param, an input or a count", name.text)).hint(hint)
    }

    fn is_set(&self, slot: Slot) -> bool {
        matches!(slot, Slot::Param(index) if matches!(self.params[index].default, ParamDefault::Set(_)))
    }

    fn fill(&mut self, name: &Word) -> Checked<Slot> {
        if self.find(&name.text).is_none() && self.counting.contains(&name.text) {
            self.counts.push(name.text.clone());
        }
        let slot = self.find(&name.text).ok_or_else(|| self.unknown(name, "write `_` to skip a number"))?;
        if self.read.contains(&slot) {
            let hint = format!("for several heaps write `{}[3]`; to skip a number write `_`", name.text);
            return Err(Diagnostic::at(name.span, format!("`{}` is read twice", name.text)).hint(hint));
        }
        self.read.push(slot);
        Ok(slot)
    }

    fn amount(&self, expr: &Expr) -> Checked<Amount> {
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
            self.numbers.push(slot);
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

    fn fields(&mut self, fields: &[ast::Field]) -> Checked<Vec<Field>> {
        fields.iter().map(|field| self.field(field)).collect()
    }

    fn unread(&self) -> Vec<usize> {
        (0..self.inputs.len()).filter(|&index| !self.read.contains(&Slot::Input(index))).collect()
    }

    fn variable(&self, slot: Slot) -> Option<(&str, Typed)> {
        match slot {
            Slot::Param(_) => None,
            Slot::Input(index) => Some((&self.inputs[index], Typed::Num(Num::Var(index)))),
            Slot::Count(index) => Some((&self.counts[index], Typed::Num(Num::Var(self.inputs.len() + index)))),
        }
    }
}

impl Checker<'_> {
    pub(super) fn format(&mut self, lines: &[Line], params: &[Param], inputs: &[String]) -> Checked<Format> {
        let counts = Vec::new();
        let read = Vec::new();
        let numbers = Vec::new();
        let mut reader = Reader { params, inputs, counting: counting_names(lines), counts, read, numbers, parts: None };
        let mut header = Vec::new();
        let mut written = None;
        let mut words = [None, None, None];
        let mut separator = "\n".to_owned();
        for line in lines {
            match &line.statement {
                Statement::Read(fields) => header.extend(reader.fields(fields)?),
                Statement::Cases(cases, fields) => written = Some((cases, fields, line.span)),
                Statement::Say(said) => {
                    said.iter().for_each(|(outcome, word)| words[*outcome as usize] = Some(word.clone()))
                }
                Statement::Separator(text) => separator.clone_from(text),
                _ => {}
            }
        }
        let (cases, fields) = match written {
            Some((cases, fields, span)) => self.cases(&mut reader, cases, fields, span)?,
            None if reader.unread().is_empty() => (Cases::Counted(Amount::Fixed(Int::ONE)), Vec::new()),
            None => {
                (Cases::UntilEof, reader.unread().into_iter().map(|index| Field::Number(Slot::Input(index))).collect())
            }
        };
        let limits = self.limits(&reader, lines)?;
        Ok(Format { counts: reader.counts, limits, header, cases, fields, words, separator })
    }

    fn only_later(&mut self, reader: &Reader<'_>, reason: &'static str) {
        self.forget_state();
        self.elsewhere.extend(reader.inputs.iter().chain(&reader.counts).map(|name| (name.clone(), reason)));
    }

    fn cases(
        &mut self,
        reader: &mut Reader<'_>,
        cases: &ast::Cases,
        fields: &[ast::Field],
        span: Span,
    ) -> Checked<(Cases, Vec<Field>)> {
        let cases = match cases {
            ast::Cases::Counted(count) => Cases::Counted(reader.amount(count)?),
            ast::Cases::UntilZero => Cases::UntilZero,
            ast::Cases::UntilEof => Cases::UntilEof,
            ast::Cases::Each(name, range) => {
                self.only_later(reader, "this range may use params and the numbers that `read` lines give");
                reader
                    .numbers
                    .iter()
                    .filter_map(|&slot| reader.variable(slot))
                    .for_each(|(name, value)| self.assume(name, value));
                let set = self.set(range)?;
                let Slot::Input(index) = reader.fill(name)? else {
                    return Err(Diagnostic::at(name.span, format!("`{}` is not an input", name.text))
                        .hint(format!("the inputs are {}", reader.inputs.join(", "))));
                };
                Cases::Each(index, self.finite(set, range.span)?)
            }
        };
        let fields = reader.fields(fields)?;
        match reader.unread().first().map(|&index| &reader.inputs[index]) {
            Some(name) => Err(Diagnostic::at(span, format!("the input `{name}` is never read"))
                .hint(format!("add it to the fields, as in `cases 1: {name}`"))),
            None => Ok((cases, fields)),
        }
    }

    fn limits(&mut self, reader: &Reader<'_>, lines: &[Line]) -> Checked<Vec<Limit>> {
        self.only_later(reader, "the end of a limit may use only params and the names to its left");
        let mut limits: Vec<Limit> = Vec::new();
        for line in lines {
            let Statement::Limits(bounds) = &line.statement else { continue };
            for (name, range) in bounds {
                let slot = reader
                    .find(&name.text)
                    .ok_or_else(|| reader.unknown(name, "a count needs a `read` or `cases` line that reads it"))?;
                if limits.iter().any(|limit| limit.slot == slot) {
                    return Err(Diagnostic::at(name.span, format!("`{}` has two limits", name.text)).hint("keep one"));
                }
                let (low, high) = self.range(range)?;
                limits.push(Limit { slot, low, high, span: name.span.to(range.span) });
                reader.variable(slot).into_iter().for_each(|(name, value)| self.assume(name, value));
            }
        }
        Ok(limits)
    }
}
