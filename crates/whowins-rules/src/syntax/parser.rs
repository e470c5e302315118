//! A cursor over tokens, shared by the statement and the expression grammar.

use super::Token;
use super::ast::Word;
use crate::{Diagnostic, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Parser {
    /// Ends with `Token::End`.
    tokens: Vec<(Token, Span)>,
    at: usize,
    pub(super) nesting: usize,
}

impl Parser {
    pub fn new(tokens: Vec<(Token, Span)>) -> Parser {
        Parser { tokens, at: 0, nesting: 0 }
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token {
        self.tokens.get(self.at + ahead).map_or(&Token::End, |next| &next.0)
    }

    pub(super) fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From `start` to the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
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

    pub(super) fn expected(&self, what: &str, hint: impl Into<String>) -> Diagnostic {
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

    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Parser) -> Parsed<T>) -> Parsed<Vec<T>> {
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
            Token::Sign("else") => "a choice is written `if C then X else Y`",
            Token::Word(word) => match word.to_lowercase().as_str() {
                "when" | "where" | "while" => "did you mean `if`?",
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
