//! Characters to tokens, with line continuation.

use crate::limits::MAX_BITS;
use crate::text::plain;
use crate::{Diagnostic, Int, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(Int),
    Word(String),
    Text(String),
    /// A reserved word or a symbol, in its plain spelling.
    Sign(&'static str),
    /// A line break or `;`.
    Break,
    End,
}

/// On the command line `^` can only mean a power.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rules,
    Number,
}

const RESERVED: [&str; 13] =
    ["if", "then", "else", "for", "in", "not", "and", "or", "xor", "upto", "true", "false", "turn"];
const CONTINUING: [&str; 6] = ["for", "if", "then", "else", "and", "or"];
/// Longest first.
const SYMBOLS: [&str; 28] = [
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "->", "..", "+", "-", "*", "/", "%", "&", "|", "<", ">", "=", "(",
    ")", "{", "}", "[", "]", ",", ":",
];
const SPELLINGS: [(&str, &str); 13] = [
    ("&&", "and"),
    ("||", "or"),
    ("!=", "!="),
    ("!", "not"),
    ("≤", "<="),
    ("⩽", "<="),
    ("≦", "<="),
    ("≥", ">="),
    ("⩾", ">="),
    ("≧", ">="),
    ("≠", "!="),
    ("→", "->"),
    ("…", ".."),
];
const QUOTES: [char; 5] = ['"', '“', '”', '„', '＂'];

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    tokens: Vec<(Token, Span)>,
    open: Vec<(&'static str, Span)>,
}

/// The tokens of `text`; the last is [`Token::End`].
pub fn tokens(text: &str, dialect: Dialect) -> Result<Vec<(Token, Span)>, Diagnostic> {
    let mut lexer = Lexer { text, at: 0, dialect, tokens: Vec::new(), open: Vec::new() };
    while let Some(typed) = text[lexer.at..].chars().next() {
        lexer.token(typed)?;
    }
    if let Some((bracket, span)) = lexer.open.pop() {
        let hint = format!("add the missing `{}`", closer(bracket));
        return Err(Diagnostic::at(span, format!("this `{bracket}` is never closed")).hint(hint));
    }
    let end = lexer.tokens.last().map_or(0, |last| last.1.end);
    lexer.tokens.push((Token::End, Span { start: end, end }));
    Ok(lexer.tokens)
}

fn closer(bracket: &str) -> &'static str {
    match bracket {
        "(" => ")",
        "{" => "}",
        _ => "]",
    }
}

impl Lexer<'_> {
    /// The plain characters ahead, each with the offset after it.
    fn ahead(&self) -> impl Iterator<Item = (char, usize)> + '_ {
        self.text[self.at..].char_indices().filter_map(|(i, c)| Some((plain(c)?, self.at + i + c.len_utf8())))
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let taken: Vec<_> = self.ahead().take_while(|next| wanted(next.0)).collect();
        self.at = taken.last().map_or(self.at, |last| last.1);
        taken.into_iter().map(|next| next.0).collect()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let length = symbol.chars().count();
        let matches = self.ahead().take(length).map(|next| next.0).eq(symbol.chars());
        let end = self.ahead().nth(length - 1).filter(|_| matches);
        self.at = end.map_or(self.at, |last| last.1);
        matches
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    fn token(&mut self, typed: char) -> Result<(), Diagnostic> {
        let start = self.at;
        let token = match plain(typed) {
            None | Some(' ') => {
                self.at += typed.len_utf8();
                return Ok(());
            }
            Some('#') => {
                self.take_while(|c| c != '\n');
                return Ok(());
            }
            Some(end @ ('\n' | ';')) => {
                self.at += typed.len_utf8();
                if self.open.is_empty() || end == ';' {
                    let last = self.tokens.last().map_or(start, |last| last.1.end);
                    self.tokens.push((Token::Break, Span { start: last, end: last }));
                }
                return Ok(());
            }
            _ if QUOTES.contains(&typed) => self.string(typed)?,
            Some(first) if first.is_ascii_digit() => self.number()?,
            Some(first) if first == '_' || unicode_ident::is_xid_start(first) => self.word(),
            Some(_) => self.symbol(typed)?,
        };
        if matches!(token, Token::Sign(sign) if CONTINUING.contains(&sign)) {
            while self.tokens.last().is_some_and(|last| last.0 == Token::Break) {
                self.tokens.pop();
            }
        }
        self.tokens.push((token, self.since(start)));
        Ok(())
    }

    fn word(&mut self) -> Token {
        let word = self.take_while(unicode_ident::is_xid_continue);
        // Editors capitalise the first word of a line, and no statement starts with one of these.
        let first = self.tokens.last().is_some_and(|last| last.0 == Token::Break);
        let continuing = CONTINUING.iter().find(|sign| first && sign.eq_ignore_ascii_case(&word));
        continuing.or(RESERVED.iter().find(|&&sign| sign == word)).map_or(Token::Word(word), |sign| Token::Sign(sign))
    }

    fn number(&mut self) -> Result<Token, Diagnostic> {
        let start = self.at;
        let typed = self.take_while(unicode_ident::is_xid_continue);
        let next: Vec<char> = self.ahead().take(2).map(|next| next.0).collect();
        if matches!(next[..], ['.', digit] if digit.is_ascii_digit()) {
            self.eat(".");
            self.take_while(unicode_ident::is_xid_continue);
            let hint = "write a whole number such as `15e8`, or a range with two dots such as `1..5`";
            return Err(
                Diagnostic::at(self.since(start), "there are no fractions: numbers are exact integers").hint(hint)
            );
        }
        let (digits, exponent) = typed.split_once(['e', 'E']).unwrap_or((&typed, "0"));
        let decimal =
            |text: &str| text.split('_').all(|group| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit()));
        if !decimal(digits) || !decimal(exponent) {
            let (factor, rest) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
            let hint = if rest.chars().all(char::is_alphabetic) && rest != "e" {
                format!("to multiply, write `{factor} * {rest}`")
            } else {
                "write it like `1000000`, `1_000_000` or `1e6`".to_owned()
            };
            return Err(Diagnostic::at(self.since(start), "this is not a number").hint(hint));
        }
        let digits = digits.replace('_', "");
        // A decimal digit holds more than three bits, so nothing longer can be within the limit.
        let short = |zeros: &u32| (digits.len() as u64 + u64::from(*zeros)) * 3 <= MAX_BITS;
        let zeros = exponent.replace('_', "").parse::<u32>().ok().filter(short);
        let value = zeros.and_then(|zeros| Some(&digits.parse::<Int>().ok()? * &Int::from(10).pow(zeros)));
        value
            .filter(|value| value.bits() <= MAX_BITS)
            .map(Token::Number)
            .ok_or_else(|| crate::eval::too_large(self.since(start)))
    }

    fn string(&mut self, opener: char) -> Result<Token, Diagnostic> {
        let start = self.at;
        self.at += opener.len_utf8();
        let line = self.text[self.at..].split('\n').next().unwrap_or_default();
        // Between straight quotes, curly ones are part of the text.
        let straight = opener == '"' && line.contains('"');
        let mut text = String::new();
        let mut chars = line.char_indices();
        while let Some((i, c)) = chars.next() {
            if c == '"' || (!straight && QUOTES.contains(&c)) {
                self.at += i + c.len_utf8();
                return Ok(Token::Text(text));
            }
            text.push(match (c, (c == '\\').then(|| chars.next()).flatten()) {
                (_, None) => c,
                (_, Some((_, 'n'))) => '\n',
                (_, Some((_, '\\'))) => '\\',
                (_, Some((_, quote))) if QUOTES.contains(&quote) => {
                    if straight {
                        quote
                    } else {
                        '"'
                    }
                }
                (_, Some((j, other))) => {
                    let span = Span { start: self.at + i, end: self.at + j + other.len_utf8() };
                    let hint = r#"a string accepts `\n`, `\"` and `\\`; write `\\` for a backslash"#;
                    return Err(Diagnostic::at(span, format!("unknown escape `\\{other}`")).hint(hint));
                }
            });
        }
        Err(Diagnostic::at(Span { start, end: self.at + line.len() }, "this string is never closed")
            .hint("end it with `\"` on the same line"))
    }

    fn symbol(&mut self, typed: char) -> Result<Token, Diagnostic> {
        let start = self.at;
        if self.dialect == Dialect::Number && self.eat("^") {
            return Ok(Token::Sign("**"));
        }
        let Some((_, sign)) = SPELLINGS.into_iter().chain(SYMBOLS.map(|s| (s, s))).find(|known| self.eat(known.0))
        else {
            self.at += typed.len_utf8();
            return Err(stray(typed, self.since(start)));
        };
        let span = self.since(start);
        match sign {
            "(" | "{" | "[" => self.open.push((sign, span)),
            ")" | "}" | "]" => match self.open.pop() {
                Some((bracket, _)) if closer(bracket) == sign => {}
                Some((bracket, _)) => {
                    let hint = format!("write `{}` here, or close the `{bracket}` earlier", closer(bracket));
                    return Err(
                        Diagnostic::at(span, format!("this `{sign}` does not match the open `{bracket}`")).hint(hint)
                    );
                }
                None => {
                    return Err(Diagnostic::at(span, format!("this `{sign}` closes nothing"))
                        .hint("remove it, or open a bracket before it"));
                }
            },
            _ => {}
        }
        Ok(Token::Sign(sign))
    }
}

fn stray(typed: char, span: Span) -> Diagnostic {
    let hint = match plain(typed) {
        Some('^') => {
            return Diagnostic::at(span, "`^` could mean two things")
                .hint("write `**` for a power, or `xor` for exclusive or");
        }
        Some('\'' | '‘' | '’' | '`') => "text goes between double quotes: `\"…\"`",
        Some('.' | '~') => "a range is written with two dots: `1..5`",
        Some('?') => "a choice is written `if C then X else Y`",
        Some('∈') => "write `in`",
        Some('²' | '³') => "a power is written `n ** 2`",
        _ => "remove it, or start a comment with `#`",
    };
    Diagnostic::at(span, format!("unexpected character `{}`", typed.escape_debug().to_string().replace("\\'", "'")))
        .hint(hint)
}
