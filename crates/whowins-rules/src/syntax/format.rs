//! The grammar of the judge format: fields, `cases`, `limits`, `say` and `separator`.

use whowins_words::{Words, words};

use super::Token;
use super::ast::{Cases, Clause, Field, Limit, Statement};
use super::parser::{Parsed, Parser, code, like};
use crate::Diagnostic;
use crate::limits::MAX_TYPE_SIZE;

const SUBJECTS: Words = Words::fixed(
    "a limit is on a name, or on `len(s)`, `len(each words)`, `total(n)` or `total(len(s))`",
    "数据范围可以加在名字上，也可以加在 `len(s)`、`len(each words)`、`total(n)` 或 `total(len(s))` 上",
);
const CHOICE: Words = Words::fixed(
    "each binding gives one right line, as in `print one of i + 1, left for (i, left) in best`",
    "每组取值给出一行正确答案，如 `print one of i + 1, left for (i, left) in best`",
);

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Parsed<Field> {
        const EXAMPLE: &str = "count, (a, b)[count]";
        let start = self.span();
        let grouped = self.eat("(");
        let names = if grouped { self.separated(|p| p.name(EXAMPLE))? } else { vec![self.name(EXAMPLE)?] };
        if let [only] = &names[..]
            && !grouped
        {
            self.require_comma_after(only)?;
        }
        if grouped {
            self.expect(")", EXAMPLE)?;
            if !self.sees("[") {
                return Err(self.expected(code("["), like(EXAMPLE)));
            }
        }
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push(if self.sees("]") { None } else { Some(self.expression()?) });
            if self.sees(",") {
                return Err(self.expected(
                    code("]"),
                    words!("give each count its own brackets: `grid[h][w]`", "每个数量各用一对方括号：`grid[h][w]`"),
                ));
            }
            self.expect("]", EXAMPLE)?;
        }
        if self.sees(":") {
            let hint = words!(
                "a field has the type that `state`, `start` or `param` gives its name; `cases` takes one `:`",
                "字段的类型由 `state`、`start` 或 `param` 决定；`cases` 只带一个 `:`"
            );
            return Err(self.expected(words!("`,` or the end of the line", " `,` 或行尾"), hint));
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
            return Err(self.expected(
                code(":"),
                words!(
                    "write it like `cases t: n` or `cases until 0: n`",
                    "可以这样写：`cases t: n` 或 `cases until 0: n`"
                ),
            ));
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
            let hint = words!(
                "write `cases until 0: n`, `cases until -1: n` or `cases until eof: n`",
                "请写 `cases until 0: n`、`cases until -1: n` 或 `cases until eof: n`"
            );
            return Err(self.expected(words!("a number or `eof`", "数或 `eof`"), hint));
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
            let hint = words!(
                "{SUBJECTS}; `a in 1..9` bounds every number in `a`, and `assume` can promise more",
                "{SUBJECTS}；`a in 1..9` 限制 `a` 中的每个数，更多的保证可以写在 `assume` 里"
            );
            return Err(Diagnostic::at(
                name.span.to(self.span()),
                words!("this cannot have a limit", "不能给它加数据范围"),
            )
            .hint(hint));
        }
        for _ in 0..usize::from(is_total) + usize::from(is_length) {
            if !self.eat(")") {
                return Err(self.expected(code(")"), SUBJECTS));
            }
        }
        if !self.eat("in") {
            return Err(self.expected(code("in"), like(example)));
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
            let message = words!(
                "a choice is written `one of`, once, and straight after `print`",
                "`one of` 只写一次，并且紧跟在 `print` 后面"
            );
            return Err(Diagnostic::at(self.span(), message).hint(CHOICE));
        }
        let clauses = self.clauses()?;
        if is_choice && !clauses.iter().any(|clause| matches!(clause, Clause::For(..))) {
            let message = words!(
                "`print one of` has no `for` clause, so there is nothing to choose from",
                "`print one of` 没有 `for` 子句，因此无从选择"
            );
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
                return Err(Diagnostic::at(span, words!("`{}` has two words", "`{}` 有两种输出", outcome.word()))
                    .hint(like(example)));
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
