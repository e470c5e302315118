//! A cursor over tokens, shared by the statement and the expression grammar.

use whowins_words::{Words, words};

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

    pub(super) fn expected(&self, what: Words, hint: Words) -> Diagnostic {
        if what.english() != "`then`" && self.sees_trailing_choice() {
            let hint = words!(
                "in place of `X if C else Y`, write `if C then X else Y`",
                "请把 `X if C else Y` 改写成 `if C then X else Y`"
            );
            return Diagnostic::at(self.span(), words!("a choice starts with its condition", "条件表达式要先写条件"))
                .hint(hint);
        }
        let found = match self.peek(0) {
            Token::Number(_) => words!("a number", "数"),
            Token::Word(word) => code(word),
            Token::Text(_) => words!("a string", "字符串"),
            Token::Sign(sign) => code(sign),
            Token::Break | Token::End => words!("the end of the line", "行尾"),
        };
        // Code is spaced off from Chinese characters, but not from punctuation.
        let chinese = format_args!("这里应该是{}，却遇到了{}", what.chinese().trim_end(), found.chinese().trim_end());
        Diagnostic::at(self.span(), Words::written(format_args!("expected {what}, found {found}"), chinese)).hint(hint)
    }

    pub(super) fn expect(&mut self, sign: &str, example: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.expected(code(sign), self.slip().unwrap_or_else(|| like(example))))
        }
    }

    pub(super) fn name(&mut self, example: &str) -> Parsed<Word> {
        match self.peek(0).clone() {
            Token::Word(text) => {
                let span = self.span();
                self.advance();
                Ok(Word { text, span })
            }
            Token::Sign(sign) if sign.starts_with(char::is_alphabetic) => Err(self.expected(
                words!("a name", "名字"),
                words!("`{sign}` is reserved: choose another name", "`{sign}` 是保留字，请换一个名字"),
            )),
            _ => Err(self.expected(words!("a name", "名字"), like(example))),
        }
    }

    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Refuses a name that follows the name `last` of a list with only a space between them.
    pub(super) fn require_comma_after(&self, last: &Word) -> Parsed<()> {
        let Token::Word(next) = self.peek(0) else { return Ok(()) };
        let last = &last.text;
        let hint = match next.as_str() {
            "number" | "text" | "list" | "bag" => {
                words!("a type follows a colon: `{last}: {next}`", "类型写在冒号后面：`{last}: {next}`")
            }
            _ => words!("put a comma between the names: `{last}, {next}`", "名字之间要加逗号：`{last}, {next}`"),
        };
        Err(self.expected(code(","), hint))
    }

    /// A hint for the usual reasons that a token follows a complete expression.
    pub(super) fn slip(&self) -> Option<Words> {
        let hint = match self.peek(0) {
            Token::Sign("=") => words!("to compare, write `==`", "比较相等要写 `==`"),
            Token::Sign("(") | Token::Number(_) => words!(
                "an operator or a comma is missing here; to multiply, write `*`",
                "这里缺少运算符或逗号；乘法要写 `*`"
            ),
            Token::Sign(",") if matches!(self.peek(1), Token::Number(_)) && self.touches_next(0) => {
                words!(
                    "write one number like `1,000,000` or `1e6`, and a set in braces: `{{1, 2}}`",
                    "一个数写成 `1,000,000` 或 `1e6`；集合要加花括号：`{{1, 2}}`"
                )
            }

            Token::Word(word) => match word.to_lowercase().as_str() {
                "when" | "where" | "while" => words!("did you mean `if`?", "是不是想写 `if`？"),
                "gains" | "again" => words!(
                    "`gains` and `again` follow the target, before any `for` or `if`",
                    "`gains` 和 `again` 紧跟在走到的局面之后，写在 `for` 和 `if` 之前"
                ),
                "step" => words!("a range with a step is written `1..9 by 2`", "带步长的范围写成 `1..9 by 2`"),
                "mod" => words!("a remainder is written `%`", "取余写成 `%`"),
                "to" => words!("a range is written `1..5`", "范围写成 `1..5`"),
                "is" => words!("to compare, write `==`", "比较相等要写 `==`"),
                _ => {
                    return crate::did_you_mean(
                        word,
                        ["for", "if", "and", "or", "xor", "upto", "in", "then", "else", "of"],
                    );
                }
            },
            _ => return None,
        };
        Some(hint)
    }

    /// Succeeds at the end of a statement.
    pub(super) fn end_of_line(&self, example: &str) -> Parsed<()> {
        match self.peek(0) {
            Token::Break | Token::End => Ok(()),
            _ => {
                Err(self.expected(words!("the end of the line", "行尾"), self.slip().unwrap_or_else(|| like(example))))
            }
        }
    }

    /// Succeeds when nothing but line breaks is left.
    pub fn finish(&mut self) -> Parsed<()> {
        while *self.peek(0) == Token::Break {
            self.advance();
        }
        match self.peek(0) {
            Token::End => Ok(()),
            _ => Err(self.expected(
                words!("nothing more", "结尾"),
                self.slip().unwrap_or_else(|| words!("give one expression", "只写一个表达式")),
            )),
        }
    }
}

pub(super) fn like(example: &str) -> Words {
    words!("write it like `{example}`", "可以这样写：`{example}`")
}

/// A piece of the rule language within a message.
pub(super) fn code(piece: &str) -> Words {
    words!("`{piece}`", " `{piece}` ")
}
