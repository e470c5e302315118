//! The players' names: how they are declared, and the three ways to write one: `Bob`, `Anne-Marie` and `"Player 1"`.

use super::{Checked, Checker, Meaning, Symbolic, Typed};
use crate::expr::written_player;
use crate::syntax::ast::{Line, Statement, Word};
use crate::text::plain;
use crate::{Diagnostic, Num, Span, did_you_mean};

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
    let hint = "write it like `players \"Player 1\", Anne-Marie`; `say` sets the judge's words";
    Err(Diagnostic::at(name.span, "a player's name is one line of text, and not empty").hint(hint))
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

    /// The player whose name is what looks like a difference at `span`.
    pub(super) fn hyphenated_player(&self, span: Span) -> Option<Typed> {
        let written = || self.source.slice(span).chars().filter_map(plain);
        self.player_names.iter().position(|name| name.chars().eq(written())).map(player)
    }

    /// The player whom a string names.
    pub(super) fn quoted_player(&self, name: &str, span: Span) -> Checked<Typed> {
        if let Some(index) = self.player_names.iter().position(|known| known == name) {
            return Ok(player(index));
        }
        let [first, second] = &self.player_names[..] else {
            return Err(Diagnostic::at(span, "expected an expression, found a string").hint("leave out the quotes"));
        };
        let near = did_you_mean(name, [first.as_str(), second]);
        let both = format!("the players are {} and {}", written_player(first), written_player(second));
        Err(Diagnostic::at(span, "a string here must be a player's name").hint(near.unwrap_or(both)))
    }
}
