//! Characters to tokens, with line continuation. Every character is read as [`plain`] gives it, except in strings.

use whowins_words::words;

use super::number;
use crate::limits::MAX_WRITTEN_BITS;
use crate::text::{plain, starts_word};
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

pub const RESERVED: [&str; 13] =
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

/// A token and where it is written.
pub struct Placed {
    pub token: Token,
    pub span: Span,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    tokens: Vec<Placed>,
    /// The brackets that are not closed yet.
    open: Vec<(&'static str, Span)>,
    written_bits: u64,
}

/// The tokens of `text`; the last is [`Token::End`].
pub fn tokens(text: &str, dialect: Dialect) -> Result<Vec<Placed>, Diagnostic> {
    let mut lexer = Lexer { text, at: 0, dialect, tokens: Vec::new(), open: Vec::new(), written_bits: 0 };
    while let Some(typed) = text[lexer.at..].chars().next() {
        lexer.token(typed)?;
    }
    if let Some((bracket, span)) = lexer.open.pop() {
        let hint = words!("add the missing `{}`", "补上缺少的 `{}`", closer(bracket));
        return Err(
            Diagnostic::at(span, words!("this `{bracket}` is never closed", "这个 `{bracket}` 没有闭合")).hint(hint)
        );
    }
    lexer.push_after_last(Token::End, 0);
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
        let mut taken = String::new();
        let mut end = self.at;
        for (next, after) in self.ahead().take_while(|&(next, _)| wanted(next)) {
            taken.push(next);
            end = after;
        }
        self.at = end;
        taken
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let end = {
            let mut ahead = self.ahead();
            let step = |_, wanted| ahead.next().filter(|&(next, _)| next == wanted).map(|(_, after)| after);
            symbol.chars().try_fold(self.at, step)
        };
        self.at = end.unwrap_or(self.at);
        end.is_some()
    }

    /// Adds a token that takes no room, so that a message about it points just after the last one.
    fn push_after_last(&mut self, token: Token, otherwise: usize) {
        let end = self.tokens.last().map_or(otherwise, |last| last.span.end);
        self.tokens.push(Placed { token, span: Span { start: end, end } });
    }

    fn follows_break(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.token == Token::Break)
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
                    self.push_after_last(Token::Break, start);
                }
                return Ok(());
            }
            _ if QUOTES.contains(&typed) => self.string(typed)?,
            Some(first) if first.is_ascii_digit() => self.number()?,
            Some(first) if starts_word(first) => self.word(),
            Some(_) => self.symbol(typed)?,
        };
        if matches!(token, Token::Sign(sign) if CONTINUING.contains(&sign)) {
            while self.follows_break() {
                self.tokens.pop();
            }
        }
        self.tokens.push(Placed { token, span: self.since(start) });
        Ok(())
    }

    fn word(&mut self) -> Token {
        let word = self.take_while(unicode_ident::is_xid_continue);
        // Editors capitalise the first word of a line, and no statement starts with one of these.
        let continuing = CONTINUING.into_iter().find(|sign| self.follows_break() && sign.eq_ignore_ascii_case(&word));
        let reserved = RESERVED.into_iter().find(|&sign| sign == word);
        continuing.or(reserved).map_or(Token::Word(word), Token::Sign)
    }

    fn number(&mut self) -> Result<Token, Diagnostic> {
        let start = self.at;
        let typed = self.take_while(unicode_ident::is_xid_continue);
        let next: Vec<char> = self.ahead().take(2).map(|(next, _)| next).collect();
        if matches!(next[..], ['.', digit] if digit.is_ascii_digit()) {
            self.eat(".");
            self.take_while(unicode_ident::is_xid_continue);
            let hint = words!(
                "write a whole number such as `15e8`, or a range with two dots such as `1..5`",
                "请写整数，如 `15e8`；范围要用两个点，如 `1..5`"
            );
            return Err(Diagnostic::at(
                self.since(start),
                words!("there are no fractions: numbers are exact integers", "不能用小数：所有的数都是精确的整数"),
            )
            .hint(hint));
        }
        let value = number::value(&typed, self.since(start))?;
        self.written_bits += value.bits();
        if self.written_bits > MAX_WRITTEN_BITS {
            let message = words!(
                "too many huge numbers: together they may have {MAX_WRITTEN_BITS} bits",
                "超大的数太多了：合计最多 {MAX_WRITTEN_BITS} 个二进制位"
            );
            return Err(Diagnostic::at(self.since(start), message)
                .hint(words!("name one with `param`, and use the name", "用 `param` 给它起个名字，再使用这个名字")));
        }
        Ok(Token::Number(value))
    }

    fn string(&mut self, opener: char) -> Result<Token, Diagnostic> {
        let start = self.at;
        self.at += opener.len_utf8();
        let rest = &self.text[self.at..];
        // Between straight quotes, curly ones are part of the text.
        let straight = opener == '"' && rest.chars().find(|next| matches!(next, '"' | '\n')) == Some('"');
        let mut text = String::new();
        while let Some(typed) = self.next_in_line() {
            match typed {
                '"' => return Ok(Token::Text(text)),
                _ if !straight && QUOTES.contains(&typed) => return Ok(Token::Text(text)),
                '\\' => text.push(self.escaped(straight)?),
                _ => text.push(typed),
            }
        }
        Err(Diagnostic::at(self.since(start), words!("this string is never closed", "这个字符串没有闭合"))
            .hint(words!("end it with `\"` on the same line", "在同一行用 `\"` 结束它")))
    }

    /// Takes one character as it is typed.
    fn next_in_line(&mut self) -> Option<char> {
        let typed = self.text[self.at..].chars().next().filter(|&typed| typed != '\n')?;
        self.at += typed.len_utf8();
        Some(typed)
    }

    /// What the backslash that was just taken stands for, with the character after it.
    fn escaped(&mut self, straight: bool) -> Result<char, Diagnostic> {
        let start = self.at - 1;
        match self.next_in_line() {
            Some('n') => Ok('\n'),
            Some('\\') | None => Ok('\\'),
            Some(quote) if QUOTES.contains(&quote) => Ok(if straight { quote } else { '"' }),
            Some(other) => {
                let hint = words!(
                    r#"a string accepts `\n`, `\"` and `\\`; write `\\` for a backslash"#,
                    "字符串中可以用 `\\n`、`\\\"` 和 `\\\\`；反斜杠本身要写成 `\\\\`"
                );
                Err(Diagnostic::at(self.since(start), words!("unknown escape `\\{other}`", "未知的转义 `\\{other}`"))
                    .hint(hint))
            }
        }
    }

    fn symbol(&mut self, typed: char) -> Result<Token, Diagnostic> {
        let start = self.at;
        if self.dialect == Dialect::Number && self.eat("^") {
            return Ok(Token::Sign("**"));
        }
        let mut spellings = SPELLINGS.into_iter().chain(SYMBOLS.map(|sign| (sign, sign)));
        let Some((_, sign)) = spellings.find(|(spelling, _)| self.eat(spelling)) else {
            self.at += typed.len_utf8();
            return Err(stray(typed, self.since(start)));
        };
        let span = self.since(start);
        match sign {
            "(" | "{" | "[" => self.open.push((sign, span)),
            ")" | "}" | "]" => match self.open.pop() {
                Some((bracket, _)) if closer(bracket) == sign => {}
                Some((bracket, _)) => {
                    let hint = words!(
                        "write `{}` here, or close the `{bracket}` earlier",
                        "在这里写 `{}`，或者在前面先闭合 `{bracket}`",
                        closer(bracket)
                    );
                    return Err(Diagnostic::at(
                        span,
                        words!(
                            "this `{sign}` does not match the open `{bracket}`",
                            "这个 `{sign}` 与前面的 `{bracket}` 不配对"
                        ),
                    )
                    .hint(hint));
                }
                None => {
                    return Err(Diagnostic::at(
                        span,
                        words!("this `{sign}` closes nothing", "这个 `{sign}` 没有对应的左括号"),
                    )
                    .hint(words!("remove it, or open a bracket before it", "删掉它，或者在前面补上左括号")));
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
            return Diagnostic::at(span, words!("`^` could mean two things", "`^` 有两种可能的含义"))
                .hint(words!("write `**` for a power, or `xor` for exclusive or", "乘方写成 `**`，异或写成 `xor`"));
        }
        Some('\'' | '‘' | '’' | '`') => {
            words!("text goes between double quotes: `\"…\"`", "字符串要放在双引号里：`\"…\"`")
        }
        Some('.' | '~') => words!(
            "a range is written with two dots: `1..5`; a function stands before its list: `count(a, x)`",
            "范围用两个点：`1..5`；函数名写在列表前面：`count(a, x)`"
        ),
        Some('?') => words!("a choice is written `if C then X else Y`", "条件表达式写成 `if C then X else Y`"),
        Some('∈') => words!("write `in`", "请写 `in`"),
        Some('²' | '³') => words!("a power is written `n ** 2`", "乘方写成 `n ** 2`"),
        _ => words!("remove it, or start a comment with `#`", "删掉它；注释要以 `#` 开头"),
    };
    Diagnostic::at(
        span,
        words!("unexpected character `{}`", "意外的字符 `{}`", typed.escape_debug().to_string().replace("\\'", "'")),
    )
    .hint(hint)
}
