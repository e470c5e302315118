//! The statement grammar.

use whowins_words::{Words, words};

use super::Token;
use super::ast::{Declaration, Definition, Expr, Kind, Line, Move, Part, Statement, Verdict, Word};
use super::number::Commas;
use super::parser::{Parsed, Parser, code, like};
use crate::limits::MAX_TYPE_SIZE;
use crate::text::plainly;
use crate::{Diagnostic, Outcome, Type, did_you_mean};

/// Each statement's keyword, an example for hints, and whether it may repeat.
const STATEMENTS: [(&str, &str, bool); 22] = [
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
    ("winner", "winner Bob if n == 0", true),
    ("payoff", "payoff n if n < 3", true),
    ("stuck", "stuck win", true),
    ("first", "first Bob if n > 9", true),
    ("assume", "assume distinct(a)", true),
    ("print", "print score", true),
    ("limits", "limits n in 1..10**9", true),
    ("read", "read t", true),
    ("cases", "cases t: n", true),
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
                        let hint = words!(
                            "keep one `{keyword}` line, like `{example}`",
                            "只保留一行 `{keyword}`，如 `{example}`"
                        );
                        return Err(Diagnostic::at(
                            start,
                            words!("`{keyword}` may appear only once", "`{keyword}` 只能出现一次"),
                        )
                        .hint(hint));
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
        let general = words!(
            "a line starts with a word such as `state`, `move`, `split` or `lose`; a comment starts with `#`",
            "每行以 `state`、`move`、`split`、`lose` 这样的关键字开头；注释以 `#` 开头"
        );
        match self.peek(0) {
            Token::Word(word) => {
                let named = (*self.peek(1) == Token::Sign("=")).then(|| {
                    words!(
                        "write `let {word} = …` or `param {word} = …`",
                        "请写 `let {word} = …` 或 `param {word} = …`"
                    )
                });
                let hint = named.or_else(|| did_you_mean(word, STATEMENTS.map(|(keyword, ..)| keyword)));
                Diagnostic::at(self.span(), words!("unknown statement `{word}`", "未知的语句 `{word}`"))
                    .hint(hint.unwrap_or(general))
            }
            _ => self.expected(words!("a statement", "语句"), general),
        }
    }

    fn statement(&mut self, keyword: &str, example: &str) -> Parsed<Statement> {
        Ok(match keyword {
            "name" => Statement::Name(self.string(example)?.text),
            "separator" => self.separators(example)?,
            "players" => {
                let first = self.player(example)?;
                self.expect(",", example)?;
                Statement::Players([first, self.player(example)?])
            }
            "param" => {
                let name = self.name(example)?;
                if self.sees(":") {
                    return Err(self.expected(
                        code("="),
                        words!(
                            "a param takes its type from its default: `param a = [1, 2]`",
                            "参数的类型由默认值决定：`param a = [1, 2]`"
                        ),
                    ));
                }
                self.expect("=", example)?;
                Statement::Param(name, self.expression()?)
            }
            "let" => Statement::Let(self.definition(example)?),
            "state" => Statement::State(self.separated(|p| p.declaration(example))?),
            "start" => {
                let inputs = if self.sees("->") { Vec::new() } else { self.separated(|p| p.declaration(example))? };
                if !self.eat("->") {
                    return Err(self.expected(code("->"), like(example)));
                }
                Statement::Start(inputs, self.parts(Commas::Separate)?)
            }
            "move" | "split" => Statement::Move(self.move_line(keyword == "split")?),
            "stuck" => {
                let named = ["winner", "payoff"].into_iter().find(|keyword| self.eat_word(keyword));
                let verdict = self.verdict(named, example)?;
                Statement::Ending { stuck: true, verdict, condition: self.expression_after("if")? }
            }
            "first" => Statement::First { player: self.expression()?, condition: self.expression_after("if")? },
            "assume" => Statement::Assume(self.expression()?),
            "print" => self.print()?,
            "limits" => Statement::Limits(self.separated(|p| p.limit(example))?),
            "read" => Statement::Read(self.separated(Parser::field)?),
            "cases" => self.cases()?,
            "say" => self.say(example)?,
            ending => {
                let verdict = self.verdict(Some(ending), example)?;
                if !self.eat("if") {
                    return Err(self.expected(code("if"), like(example)));
                }
                Statement::Ending { stuck: false, verdict, condition: Some(self.expression()?) }
            }
        })
    }

    /// What an ending gives. `keyword` is its first word, where that is taken already.
    fn verdict(&mut self, keyword: Option<&str>, example: &str) -> Parsed<Verdict> {
        Ok(match (keyword, Outcome::ALL.into_iter().find(|outcome| Some(outcome.word()) == keyword)) {
            (_, Some(outcome)) => Verdict::Outcome(outcome),
            (Some("winner"), _) => Verdict::Winner(self.expression()?),
            (Some(_), _) => Verdict::Payoff { amount: self.expression()?, to: self.expression_after_word("to")? },
            (None, _) => Verdict::Outcome(self.outcome(example)?),
        })
    }

    fn definition(&mut self, example: &str) -> Parsed<Definition> {
        const WITH_ARGUMENTS: &str = "let gap(x, y) = abs(x - y)";
        let name = self.name(example)?;
        let mut parameters = Vec::new();
        if self.eat("(") {
            parameters = self.separated(|p| p.name(WITH_ARGUMENTS))?;
            self.expect(")", WITH_ARGUMENTS)?;
        }
        self.expect("=", example)?;
        Ok(Definition { name, parameters, body: self.expression()? })
    }

    fn declaration(&mut self, example: &str) -> Parsed<Declaration> {
        let name = self.name(example)?;
        let mut room = MAX_TYPE_SIZE;
        let kind = if self.eat(":") { Some(self.declared_type(&mut room)?) } else { None };
        self.require_comma_after(&name)?;
        Ok(Declaration { name, kind, range: self.expression_after("in")? })
    }

    /// `room` is how many more types it may be made of.
    fn declared_type(&mut self, room: &mut usize) -> Parsed<Type> {
        const TYPES: Words = Words::fixed(
            "the types are `number`, `text`, `list` and `bag`, as in `list of (number, text)`",
            "类型有 `number`、`text`、`list` 和 `bag`，如 `list of (number, text)`",
        );
        *room = room.checked_sub(1).ok_or_else(|| crate::check::type_too_large(self.span()))?;
        if self.eat("(") {
            let members = self.separated(|p| p.declared_type(room))?;
            return self.expect(")", "list of (number, text)").map(|()| Type::together(members));
        }
        Ok(match ["number", "text", "list", "bag"].into_iter().find(|name| self.eat_word(name)) {
            Some("number") => Type::Number,
            Some("text") => Type::Text,
            Some(name) => {
                let member = Box::new(if self.eat_word("of") { self.declared_type(room)? } else { Type::Number });
                if name == "bag" { Type::Bag(member) } else { Type::List(member) }
            }
            None => return Err(self.expected(words!("a type", "类型"), TYPES)),
        })
    }

    fn move_line(&mut self, split: bool) -> Parsed<Move> {
        let parts = self.parts(if split { Commas::Separate } else { Commas::GroupBeforeZero })?;
        let gains = self.expression_after_word("gains")?;
        let start = self.span();
        let again = match self.eat_word("again") {
            true if self.eat_word("when") => Some(self.expression()?),
            true => Some(self.node(Kind::Truth(true), start)?),
            false => None,
        };
        let gains = if gains.is_some() { gains } else { self.expression_after_word("gains")? };
        Ok(Move { split, parts, gains, again, clauses: self.clauses()? })
    }

    fn expression_after_word(&mut self, keyword: &str) -> Parsed<Option<Expr>> {
        if self.eat_word(keyword) { self.expression().map(Some) } else { Ok(None) }
    }

    fn expression_after(&mut self, sign: &str) -> Parsed<Option<Expr>> {
        if self.eat(sign) { self.expression().map(Some) } else { Ok(None) }
    }

    pub(super) fn string(&mut self, example: &str) -> Parsed<Word> {
        let Token::Text(text) = self.peek(0).clone() else {
            return Err(self.expected(words!("a string", "字符串"), like(example)));
        };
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
            let hint = words!(
                "a name with spaces goes in quotes, as in `players \"Player 1\", Bob`",
                "带空格的名字要加引号，如 `players \"Player 1\", Bob`"
            );
            return Err(self.expected(words!("`,` or the end of the line", " `,` 或行尾"), hint));
        }
        Ok(Word { text: plainly(self.written(span)), span })
    }

    pub(super) fn outcome(&mut self, example: &str) -> Parsed<Outcome> {
        Outcome::ALL.into_iter().find(|outcome| self.eat_word(outcome.word())).ok_or_else(|| {
            let near = if let Token::Word(word) = self.peek(0) {
                did_you_mean(word, Outcome::ALL.map(Outcome::word))
            } else {
                None
            };
            self.expected(
                words!("`win`, `lose` or `draw`", " `win`、`lose` 或 `draw`"),
                near.unwrap_or_else(|| like(example)),
            )
        })
    }

    fn parts(&mut self, commas: Commas) -> Parsed<Vec<Part>> {
        self.with_commas(commas, |this| this.separated(Parser::part))
    }

    /// Takes `each` where a value follows it. Anywhere else it is a name.
    pub(super) fn eat_each(&mut self) -> bool {
        let value_follows = match self.peek(1) {
            Token::Word(word) => !["of", "gains", "again"].contains(&word.to_lowercase().as_str()),
            Token::Number(_) | Token::Text(_) | Token::Sign("{") => true,
            Token::Sign("[" | "(") => !self.touches_next(0),
            _ => false,
        };
        value_follows && self.eat_word("each")
    }

    fn part(&mut self) -> Parsed<Part> {
        let each = self.eat_each();
        let first = self.expression()?;
        Ok(if !each && self.eat_word("of") {
            Part { copies: Some(first), each, target: self.expression()? }
        } else {
            Part { copies: None, each, target: first }
        })
    }
}
