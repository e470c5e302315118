//! The statement grammar.

use super::Token;
use super::ast::{Cases, Expr, Field, Line, Part, Statement, Word};
use super::number::Commas;
use super::parser::{Parsed, Parser, like};
use crate::text::plainly;
use crate::{Diagnostic, Outcome, did_you_mean};

/// Each statement's keyword, an example for hints, and whether it may repeat.
const STATEMENTS: [(&str, &str, bool); 17] = [
    ("name", "name \"Box game\"", false),
    ("players", "players Alice, Bob", false),
    ("param", "param m = 3", true),
    ("state", "state a, b in 0..1", false),
    ("start", "start n -> (n, 1)", false),
    ("let", "let big = max(a, b)", true),
    ("move", "move n - k for k in 1..3", true),
    ("split", "split k, n - k for k in 1..n - 1", true),
    ("win", "win if n == 0", true),
    ("lose", "lose if n == 0", true),
    ("draw", "draw if n == 0", true),
    ("stuck", "stuck win", true),
    ("limits", "limits n in 1..10**9", true),
    ("read", "read t", true),
    ("cases", "cases t: n", false),
    ("say", "say win \"Yes\", lose \"No\"", false),
    ("separator", "separator \" \"", false),
];

impl Parser<'_> {
    pub fn lines(&mut self) -> Parsed<Vec<Line>> {
        let mut lines = Vec::new();
        let mut seen = Vec::new();
        loop {
            let start = self.span();
            match self.peek(0) {
                Token::End => return Ok(lines),
                Token::Break => self.advance(),
                _ => {
                    let known = STATEMENTS.into_iter().find(|(keyword, ..)| self.eat_word(keyword));
                    let Some((keyword, example, repeats)) = known else {
                        return Err(self.unknown_statement());
                    };
                    if seen.contains(&keyword) {
                        let hint = format!("keep one `{keyword}` line, like `{example}`");
                        return Err(Diagnostic::at(start, format!("`{keyword}` may appear only once")).hint(hint));
                    }
                    seen.extend((!repeats).then_some(keyword));
                    let statement = self.statement(keyword, example)?;
                    self.end_of_line(example)?;
                    lines.push(Line { statement, span: self.since(start) });
                }
            }
        }
    }

    fn unknown_statement(&self) -> Diagnostic {
        let general = "a line starts with a word such as `state`, `move`, `split` or `lose`; a comment starts with `#`";
        match self.peek(0) {
            Token::Word(word) => {
                let named = (*self.peek(1) == Token::Sign("="))
                    .then(|| format!("write `let {word} = …` or `param {word} = …`"));
                let hint = named.or_else(|| did_you_mean(word, STATEMENTS.map(|(keyword, ..)| keyword)));
                Diagnostic::at(self.span(), format!("unknown statement `{word}`"))
                    .hint(hint.as_deref().unwrap_or(general))
            }
            _ => self.expected("a statement", general),
        }
    }

    fn statement(&mut self, keyword: &str, example: &str) -> Parsed<Statement> {
        Ok(match keyword {
            "name" => Statement::Name(self.string(example)?.text),
            "separator" => Statement::Separator(self.string(example)?.text),
            "players" => {
                let first = self.player(example)?;
                self.expect(",", example)?;
                Statement::Players([first, self.player(example)?])
            }
            "param" | "let" => {
                let name = self.name(example)?;
                self.expect("=", example)?;
                let value = self.expression()?;
                if keyword == "let" { Statement::Let(name, value) } else { Statement::Param(name, value) }
            }
            "state" => Statement::State(self.separated(|p| Ok((p.name(example)?, p.expression_after("in")?)))?),
            "start" => {
                let inputs = self.separated(|p| p.name(example))?;
                if !self.eat("->") {
                    return Err(self.expected("`->`", like(example)));
                }
                Statement::Start(inputs, self.parts(Commas::Separate)?)
            }
            "move" => {
                Statement::Move { split: false, parts: self.parts(Commas::GroupBeforeZero)?, clauses: self.clauses()? }
            }
            "split" => Statement::Move { split: true, parts: self.parts(Commas::Separate)?, clauses: self.clauses()? },
            "stuck" => Statement::Ending {
                stuck: true,
                outcome: self.outcome(example)?,
                condition: self.expression_after("if")?,
            },
            "limits" => Statement::Limits(self.separated(|p| {
                let name = p.name(example)?;
                if p.eat("in") { Ok((name, p.expression()?)) } else { Err(p.expected("`in`", like(example))) }
            })?),
            "read" => Statement::Read(self.separated(Parser::field)?),
            "cases" => self.cases()?,
            "say" => self.say(example)?,
            ending => {
                let outcome =
                    Outcome::ALL.into_iter().find(|outcome| outcome.word() == ending).unwrap_or(Outcome::Lose);
                if !self.eat("if") {
                    return Err(self.expected("`if`", like(example)));
                }
                Statement::Ending { stuck: false, outcome, condition: Some(self.expression()?) }
            }
        })
    }

    fn expression_after(&mut self, sign: &str) -> Parsed<Option<Expr>> {
        if self.eat(sign) { self.expression().map(Some) } else { Ok(None) }
    }

    fn string(&mut self, example: &str) -> Parsed<Word> {
        let Token::Text(text) = self.peek(0).clone() else { return Err(self.expected("a string", like(example))) };
        let span = self.span();
        self.advance();
        Ok(Word { text, span })
    }

    /// `Alice`, `Anne-Marie`, `Player-1` or `"Player 1"`.
    fn player(&mut self, example: &str) -> Parsed<Word> {
        if let Token::Text(_) = self.peek(0) {
            return self.string(example);
        }
        let mut span = self.name(example)?.span;
        let is_piece = |token: &Token| matches!(token, Token::Word(_) | Token::Number(_));
        while self.sees("-") && self.span().start == span.end && self.touches_next(0) && is_piece(self.peek(1)) {
            self.advance();
            self.advance();
            span = self.since(span);
        }
        if is_piece(self.peek(0)) || self.sees("-") {
            let hint = "a name with spaces goes in quotes, as in `players \"Player 1\", Bob`";
            return Err(self.expected("`,` or the end of the line", hint));
        }
        Ok(Word { text: plainly(self.written(span)), span })
    }

    fn outcome(&mut self, example: &str) -> Parsed<Outcome> {
        Outcome::ALL.into_iter().find(|outcome| self.eat_word(outcome.word())).ok_or_else(|| {
            let near = if let Token::Word(word) = self.peek(0) {
                did_you_mean(word, Outcome::ALL.map(Outcome::word))
            } else {
                None
            };
            self.expected("`win`, `lose` or `draw`", near.unwrap_or_else(|| like(example)))
        })
    }

    fn parts(&mut self, commas: Commas) -> Parsed<Vec<Part>> {
        self.with_commas(commas, |this| this.separated(Parser::part))
    }

    fn part(&mut self) -> Parsed<Part> {
        let first = self.expression()?;
        Ok(if self.eat_word("of") {
            Part { copies: Some(first), target: self.expression()? }
        } else {
            Part { copies: None, target: first }
        })
    }

    fn field(&mut self) -> Parsed<Field> {
        const EXAMPLE: &str = "count, (a, b)[count]";
        let grouped = self.eat("(");
        let names = if grouped { self.separated(|p| p.name(EXAMPLE))? } else { vec![self.name(EXAMPLE)?] };
        if grouped {
            self.expect(")", EXAMPLE)?;
        } else if !self.sees("[") {
            return Ok(Field { names, amount: None });
        }
        self.expect("[", EXAMPLE)?;
        let amount = Some(self.expression()?);
        self.expect("]", EXAMPLE)?;
        Ok(Field { names, amount })
    }

    fn cases(&mut self) -> Parsed<Statement> {
        if *self.peek(1) == Token::Sign("in") {
            let input = self.name("cases n in 1..top")?;
            self.advance();
            return Ok(Statement::Cases(Cases::Each(input, self.expression()?), Vec::new()));
        }
        let cases =
            if matches!(self.peek(1), Token::Word(_) | Token::Number(_) | Token::Sign("-")) && self.eat_word("until") {
                if self.eat_word("eof") {
                    Cases::UntilEof
                } else if matches!(self.peek(0), Token::Number(value) if value.is_zero()) {
                    self.advance();
                    Cases::UntilZero
                } else {
                    return Err(self.expected("`0` or `eof`", "write `cases until 0: n` or `cases until eof: n`"));
                }
            } else {
                Cases::Counted(self.expression()?)
            };
        if matches!(cases, Cases::Counted(_)) && matches!(self.peek(0), Token::Break | Token::End) {
            return Ok(Statement::Cases(cases, Vec::new()));
        }
        if !self.eat(":") {
            return Err(self.expected("`:`", "write it like `cases t: n` or `cases until 0: n`"));
        }
        Ok(Statement::Cases(cases, self.separated(Parser::field)?))
    }

    fn say(&mut self, example: &str) -> Parsed<Statement> {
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
}
