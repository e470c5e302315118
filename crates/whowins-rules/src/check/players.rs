//! The players' names: how they are declared, and the three ways to write one: `Bob`, `Anne-Marie` and `"Player 1"`.

use whowins_words::words;

use super::{Checked, Checker, Meaning, Symbolic, Typed};
use crate::expr::written_player;
use crate::syntax::ast::{Expr, Kind, Line, Statement, Word};
use crate::text::plain;
use crate::{Data, Datum, Diagnostic, Num, Span, Type, did_you_mean};

fn player(index: usize) -> Typed {
    Typed::Symbol(Symbolic::Player, Num::from(index))
}

/// A name is printed as a judge's answer, so it must show, and keep to one line.
fn fit_to_print(name: &Word) -> Checked<()> {
    let shows = name.text.chars().filter_map(plain).any(|shown| !shown.is_whitespace());
    let breaks_line = name.text.chars().any(|typed| typed.is_control() || plain(typed) == Some('\n'));
    if shows && !breaks_line {
        return Ok(());
    }
    let hint = words!(
        "write it like `players \"Player 1\", Anne-Marie`; `say` sets the judge's words",
        "可以这样写：`players \"Player 1\", Anne-Marie`；评测时输出的词用 `say` 设置"
    );
    Err(Diagnostic::at(
        name.span,
        words!("a player's name is one line of text, and not empty", "玩家的名字只能占一行，而且不能为空"),
    )
    .hint(hint))
}

impl Checker<'_> {
    pub(super) fn players(&mut self, lines: &[Line]) -> Checked<[String; 2]> {
        let declared = lines.iter().find_map(|line| match &line.statement {
            Statement::Players(names) => Some(names),
            _ => None,
        });
        let names = declared.map_or(["Alice", "Bob"].map(String::from), |names| names.clone().map(|name| name.text));
        for (index, name) in names.iter().enumerate() {
            match declared {
                Some(words) => {
                    fit_to_print(&words[index])?;
                    self.declare(&words[index], Meaning::of(player(index)))?;
                }
                None => self.provide(name, player(index)),
            }
        }
        self.player_names = names.to_vec();
        Ok(names)
    }

    /// For an expression outside the rules.
    pub(crate) fn know_players(&mut self, names: &[String; 2]) {
        names.iter().enumerate().for_each(|(index, name)| self.provide(name, player(index)));
        self.player_names = names.to_vec();
    }

    /// The player whose name is what looks like a difference at `span`.
    pub(super) fn hyphenated_player(&self, span: Span) -> Option<Typed> {
        let written = || self.source.slice(span).chars().filter_map(plain);
        self.player_names.iter().position(|name| name.chars().eq(written())).map(player)
    }

    /// Whether a player's name has `word` between its hyphens.
    pub(super) fn is_piece_of_a_player(&self, word: &str) -> bool {
        self.player_names.iter().any(|name| name.contains('-') && name.split('-').any(|piece| piece == word))
    }

    /// The player whom a text names, where it is a string or a choice of strings.
    pub(super) fn named_player(&self, text: &Data) -> Option<Num> {
        match text.plain() {
            Data::Const(name) => self.player_names.iter().position(|known| Datum::text(known) == *name).map(Num::from),
            Data::If(test, yes, no) => {
                Some(Num::choice((**test).clone(), self.named_player(yes)?, self.named_player(no)?))
            }
            _ => None,
        }
    }

    pub(super) fn to_player(&self, typed: Typed, span: Span) -> Checked<Num> {
        let (message, near) = match typed {
            Typed::Symbol(Symbolic::Player, player) => return Ok(player),
            Typed::Data(Type::Text, text) if let Some(player) = self.named_player(&text) => return Ok(player),
            Typed::Data(Type::Text, text) => {
                let Some(Datum::Text(name)) = text.constant() else {
                    let hint = words!(
                        "to compare it with a player's name, write `str(turn) == …`",
                        "要与玩家的名字比较，请写 `str(turn) == …`"
                    );
                    return Err(Diagnostic::at(
                        span,
                        words!("a text that is worked out cannot name a player", "算出来的字符串不能表示玩家"),
                    )
                    .hint(hint));
                };
                let name = &String::from_iter(name.iter());
                let near = did_you_mean(name, self.player_names.iter().map(String::as_str));
                (words!("no player is called `{name}`", "没有叫 `{name}` 的玩家"), near)
            }
            other => {
                (words!("expected a player, and this is {}", "这里应该是玩家，而这是{}", other.kind().in_words()), None)
            }
        };
        let names: Vec<String> = self.player_names.iter().map(|name| written_player(name)).collect();
        Err(Diagnostic::at(span, message).hint(near.unwrap_or(words!(
            "the players are {}",
            "玩家是 {}",
            words!(" and ", " 和 ").between(&names)
        ))))
    }

    pub(super) fn player(&mut self, expr: &Expr) -> Checked<Num> {
        let is_unknown = |name: &str| !self.is_declared(name) && !self.player_names.iter().any(|known| known == name);
        let typed = match &expr.kind {
            Kind::Name(name) if is_unknown(name) => Typed::text(name),
            _ => self.typed(expr)?,
        };
        self.to_player(typed, expr.span)
    }
}
