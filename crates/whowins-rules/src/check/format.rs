//! The lines of the judge format, with their defaults filled in.

use std::collections::HashSet;

use super::fields::Reader;
use super::{Checked, Checker};
use crate::format::{Amount, Cases, Field, Format, Limit, Slot};
use crate::syntax::ast::{self, Line, Statement, Word};
use crate::text::is_word;
use crate::{Diagnostic, Int, Param, Span};

/// A warning where a `say` word seems to expect something to be filled in that never is.
fn unknown_placeholder(word: &Word) -> Option<Diagnostic> {
    let mut names = word.text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(name, _)| name);
    let name = names.find(|name| *name != "case" && is_word(name.trim()))?;
    let message = format!("`{{{name}}}` stands for nothing, so it is printed as it is");
    Some(Diagnostic::at(word.span, message).hint("only `{case}` is filled in, with the number of the case"))
}

impl Checker<'_> {
    pub(super) fn format(&mut self, lines: &[Line], params: &[Param], inputs: &[String]) -> Checked<Format> {
        let mut reader = Reader::new(lines, params, inputs);
        let mut header = Vec::new();
        let mut written = None;
        let mut words = [None, None, None];
        let mut separator = "\n".to_owned();
        for line in lines {
            match &line.statement {
                Statement::Read(fields) => header.extend(reader.fields(fields)?),
                Statement::Cases(cases, fields) => written = Some((cases, fields, line.span)),
                Statement::Say(said) => {
                    for (outcome, word) in said {
                        words[*outcome as usize] = Some(word.text.clone());
                        self.slips.extend(unknown_placeholder(word));
                    }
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
        Ok(Format {
            counts: reader.counts,
            limits,
            header,
            cases,
            fields,
            words,
            separator,
            assumptions: Vec::new(),
            prints: Vec::new(),
        })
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
                for (name, value) in reader.numbers.iter().filter_map(|&slot| reader.variable(slot)) {
                    self.assume(name, value);
                }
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
        let mut limits = Vec::new();
        let mut limited = HashSet::new();
        for line in lines {
            let Statement::Limits(bounds) = &line.statement else { continue };
            for (name, range) in bounds {
                let slot = reader
                    .find(&name.text)
                    .ok_or_else(|| reader.unknown(name, "a count needs a `read` or `cases` line that reads it"))?;
                if !limited.insert(slot) {
                    return Err(Diagnostic::at(name.span, format!("`{}` has two limits", name.text)).hint("keep one"));
                }
                let (low, high) = self.range(range)?;
                limits.push(Limit { slot, low, high, span: name.span.to(range.span) });
                if let Some((name, value)) = reader.variable(slot) {
                    self.assume(name, value);
                }
            }
        }
        Ok(limits)
    }
}
