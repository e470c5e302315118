//! The grammar of the judge format: fields, `cases`, `limits`, `say` and `separator`.

use super::Token;
use super::ast::{Cases, Clause, Field, Limit, Statement};
use super::parser::{Parsed, Parser, like};
use crate::Diagnostic;
use crate::limits::MAX_TYPE_SIZE;

const SUBJECTS: &str = "a limit is on a name, or on `len(s)`, `len(each words)`, `total(n)` or `total(len(s))`";
const CHOICE: &str = "each binding gives one right line, as in `print one of i + 1, left for (i, left) in best`";

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Parsed<Field> {
        const EXAMPLE: &str = "count, (a, b)[count]";
        let start = self.span();
        let grouped = self.eat("(");
        let names = if grouped { self.separated(|p| p.name(EXAMPLE))? } else { vec![self.name(EXAMPLE)?] };
        if grouped {
            self.expect(")", EXAMPLE)?;
            if !self.sees("[") {
                return Err(self.expected("`[`", like(EXAMPLE)));
            }
        }
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push(if self.sees("]") { None } else { Some(self.expression()?) });
            if self.sees(",") {
                return Err(self.expected("`]`", "give each count its own brackets: `grid[h][w]`"));
            }
            self.expect("]", EXAMPLE)?;
        }
        if self.sees(":") {
            let hint = "a field has the type that `state`, `start` or `param` gives its name; `cases` takes one `:`";
            return Err(self.expected("`,` or the end of the line", hint));
        }
        Ok(Field { names, lengths, span: self.since(start) })
    }

    pub(super) fn cases(&mut self) -> Parsed<Statement> {
        if *self.peek(1) == Token::Sign("in") {
            let input = self.name("cases n in 1..top")?;
            self.advance();
            let range = self.expression()?;
            let fields = if self.eat(":") { self.separated(Parser::field)? } else { Vec::new() };
            return Ok(Statement::Cases(Cases::Each(input, range), fields));
        }
        let has_end = matches!(self.peek(1), Token::Word(_) | Token::Number(_) | Token::Text(_) | Token::Sign("-"));
        let cases =
            if has_end && self.eat_word("until") { self.end_of_cases()? } else { Cases::Counted(self.expression()?) };
        if matches!(cases, Cases::Counted(_)) && matches!(self.peek(0), Token::Break | Token::End) {
            return Ok(Statement::Cases(cases, Vec::new()));
        }
        if !self.eat(":") {
            return Err(self.expected("`:`", "write it like `cases t: n` or `cases until 0: n`"));
        }
        Ok(Statement::Cases(cases, self.separated(Parser::field)?))
    }

    /// What follows `until`.
    fn end_of_cases(&mut self) -> Parsed<Cases> {
        if self.eat_word("eof") {
            return Ok(Cases::UntilEof);
        }
        let is_negative = self.eat("-");
        let Token::Number(mark) = self.peek(0).clone() else {
            let hint = "write `cases until 0: n`, `cases until -1: n` or `cases until eof: n`";
            return Err(self.expected("a number or `eof`", hint));
        };
        self.advance();
        Ok(Cases::Until(if is_negative { -&mark } else { mark }))
    }

    /// Takes `function(`. Without the bracket the word is a name.
    fn eat_call(&mut self, function: &str) -> bool {
        *self.peek(1) == Token::Sign("(") && self.eat_word(function) && self.eat("(")
    }

    pub(super) fn limit(&mut self, example: &str) -> Parsed<Limit> {
        let start = self.span();
        let is_total = self.eat_call("total");
        let is_length = self.eat_call("len");
        let mut depth = 0;
        while is_length && depth < MAX_TYPE_SIZE && self.eat_each() {
            depth += 1;
        }
        let name = self.name(example)?;
        if self.sees("(") || self.sees("[") || name.text == "each" && matches!(self.peek(0), Token::Word(_)) {
            let hint = format!("{SUBJECTS}; `a in 1..9` bounds every number in `a`, and `assume` can promise more");
            return Err(Diagnostic::at(name.span.to(self.span()), "this cannot have a limit").hint(hint));
        }
        for _ in 0..usize::from(is_total) + usize::from(is_length) {
            if !self.eat(")") {
                return Err(self.expected("`)`", SUBJECTS));
            }
        }
        if !self.eat("in") {
            return Err(self.expected("`in`", like(example)));
        }
        let allowed = self.expression()?;
        Ok(Limit { name, length_depth: is_length.then_some(depth), is_total, allowed, span: self.since(start) })
    }

    pub(super) fn print(&mut self) -> Parsed<Statement> {
        let start = self.span();
        // Two names in a row are no expression, so `one` stays free as a name.
        let is_of = |token: &Token| matches!(token, Token::Word(word) if word == "of");
        let is_choice = is_of(self.peek(1)) && self.eat_word("one") && self.eat_word("of");
        let items = self.items()?;
        if is_of(self.peek(0)) {
            let message = "a choice is written `one of`, once, and straight after `print`";
            return Err(Diagnostic::at(self.span(), message).hint(CHOICE));
        }
        let clauses = self.clauses()?;
        if is_choice && !clauses.iter().any(|clause| matches!(clause, Clause::For(..))) {
            let message = "`print one of` has no `for` clause, so there is nothing to choose from";
            return Err(Diagnostic::at(self.since(start), message).hint(CHOICE));
        }
        Ok(Statement::Print { is_choice, items, clauses })
    }

    pub(super) fn say(&mut self, example: &str) -> Parsed<Statement> {
        let mut said = Vec::new();
        self.separated(|p| {
            let span = p.span();
            let outcome = p.outcome(example)?;
            if said.iter().any(|(earlier, _)| *earlier == outcome) {
                return Err(Diagnostic::at(span, format!("`{}` has two words", outcome.word())).hint(like(example)));
            }
            said.push((outcome, p.string(example)?));
            Ok(())
        })?;
        Ok(Statement::Say(said))
    }

    pub(super) fn separators(&mut self, example: &str) -> Parsed<Statement> {
        let inner = self.string(example)?;
        let outer = if self.eat(",") { Some(self.string(r#"separator " ", "\n""#)?) } else { None };
        Ok(Statement::Separator(inner, outer))
    }
}
