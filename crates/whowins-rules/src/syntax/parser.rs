//! A cursor over tokens, shared by the statement and the expression grammar.

use super::ast::Word;
use super::lexer::{Dialect, Placed, Token, tokens};
use super::number::Commas;
use crate::{Diagnostic, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Parser<'a> {
    text: &'a str,
    /// Ends with `Token::End`.
    tokens: Vec<Placed>,
    at: usize,
    /// How many expressions are open, and how many of those are only brackets.
    pub(super) open_expressions: usize,
    pub(super) open_brackets: usize,
    pub(super) commas: Commas,
    /// What is legal but looks like a slip.
    pub slips: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Parsed<Parser<'a>> {
        Ok(Parser {
            text,
            tokens: tokens(text, dialect)?,
            at: 0,
            open_expressions: 0,
            open_brackets: 0,
            commas: Commas::Group,
            slips: Vec::new(),
        })
    }

    /// Whether `turn` stands anywhere in the text.
    pub fn mentions_turn(&self) -> bool {
        self.tokens.iter().any(|placed| placed.token == Token::Sign("turn"))
    }

    /// The first name or string that is not ASCII.
    pub fn first_foreign_word(&self) -> Option<Span> {
        let is_foreign = |token: &Token| matches!(token, Token::Word(text) | Token::Text(text) if !text.is_ascii());
        self.tokens.iter().find(|placed| is_foreign(&placed.token)).map(|placed| placed.span)
    }

    fn ahead(&self, count: usize) -> &Placed {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token {
        &self.ahead(ahead).token
    }

    pub(super) fn span(&self) -> Span {
        self.span_ahead(0)
    }

    pub(super) fn span_ahead(&self, ahead: usize) -> Span {
        self.ahead(ahead).span
    }

    /// Whether no space stands between that token and the next.
    pub(super) fn touches_next(&self, ahead: usize) -> bool {
        self.span_ahead(ahead).end == self.span_ahead(ahead + 1).start
    }

    pub(super) fn written(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    /// From `start` to the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// Parses a stretch in which commas between digits mean that.
    pub(super) fn with_commas<T>(&mut self, commas: Commas, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.commas, commas);
        let parsed = parse(self);
        self.commas = outer;
        parsed
    }

    pub(super) fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    pub(super) fn sees(&self, sign: &str) -> bool {
        matches!(self.peek(0), Token::Sign(next) if *next == sign)
    }

    pub(super) fn eat(&mut self, sign: &str) -> bool {
        let seen = self.sees(sign);
        if seen {
            self.advance();
        }
        seen
    }

    /// Takes a keyword that counts only in this place.
    pub(super) fn eat_word(&mut self, keyword: &str) -> bool {
        let seen = matches!(self.peek(0), Token::Word(word) if word.eq_ignore_ascii_case(keyword));
        if seen {
            self.advance();
        }
        seen
    }

    /// Whether an `else` comes next, or an `if` that has an `else` before any `then`: a choice in Python's order.
    fn sees_trailing_choice(&self) -> bool {
        let rest = self.tokens[self.at..].iter().map(|placed| &placed.token);
        let mut marks = rest.filter(|token| matches!(token, Token::Sign("then" | "else") | Token::Break));
        (self.sees("if") || self.sees("else")) && marks.next() == Some(&Token::Sign("else"))
    }

    pub(super) fn expected(&self, what: &str, hint: impl Into<String>) -> Diagnostic {
        if what != "`then`" && self.sees_trailing_choice() {
            let hint = "in place of `X if C else Y`, write `if C then X else Y`";
            return Diagnostic::at(self.span(), "a choice starts with its condition").hint(hint);
        }
        let found = match self.peek(0) {
            Token::Number(_) => "a number".to_owned(),
            Token::Word(word) => format!("`{word}`"),
            Token::Text(_) => "a string".to_owned(),
            Token::Sign(sign) => format!("`{sign}`"),
            Token::Break | Token::End => "the end of the line".to_owned(),
        };
        Diagnostic::at(self.span(), format!("expected {what}, found {found}")).hint(hint)
    }

    pub(super) fn expect(&mut self, sign: &str, example: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{sign}`"), self.slip().unwrap_or_else(|| like(example))))
        }
    }

    pub(super) fn name(&mut self, example: &str) -> Parsed<Word> {
        match self.peek(0).clone() {
            Token::Word(text) => {
                let span = self.span();
                self.advance();
                Ok(Word { text, span })
            }
            Token::Sign(sign) if sign.starts_with(char::is_alphabetic) => {
                Err(self.expected("a name", format!("`{sign}` is reserved: choose another name")))
            }
            _ => Err(self.expected("a name", like(example))),
        }
    }

    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A hint for the usual reasons that a token follows a complete expression.
    pub(super) fn slip(&self) -> Option<String> {
        let hint = match self.peek(0) {
            Token::Sign("=") => "to compare, write `==`",
            Token::Sign("(") | Token::Number(_) => "an operator or a comma is missing here; to multiply, write `*`",
            Token::Sign(",") if matches!(self.peek(1), Token::Number(_)) && self.touches_next(0) => {
                "write one number like `1,000,000` or `1e6`, and a set in braces: `{1, 2}`"
            }

            Token::Word(word) => match word.to_lowercase().as_str() {
                "when" | "where" | "while" => "did you mean `if`?",
                "gains" | "again" => "`gains` and `again` follow the target, before any `for` or `if`",
                "step" => "a range with a step is written `1..9 by 2`",
                "mod" => "a remainder is written `%`",
                "to" => "a range is written `1..5`",
                "is" => "to compare, write `==`",
                _ => {
                    return crate::did_you_mean(
                        word,
                        ["for", "if", "and", "or", "xor", "upto", "in", "then", "else", "of"],
                    );
                }
            },
            _ => return None,
        };
        Some(hint.to_owned())
    }

    /// Succeeds at the end of a statement.
    pub(super) fn end_of_line(&self, example: &str) -> Parsed<()> {
        match self.peek(0) {
            Token::Break | Token::End => Ok(()),
            _ => Err(self.expected("the end of the line", self.slip().unwrap_or_else(|| like(example)))),
        }
    }

    /// Succeeds when nothing but line breaks is left.
    pub fn finish(&mut self) -> Parsed<()> {
        while *self.peek(0) == Token::Break {
            self.advance();
        }
        match self.peek(0) {
            Token::End => Ok(()),
            _ => Err(self.expected("nothing more", self.slip().unwrap_or_else(|| "give one expression".to_owned()))),
        }
    }
}

pub(super) fn like(example: &str) -> String {
    format!("write it like `{example}`")
}
