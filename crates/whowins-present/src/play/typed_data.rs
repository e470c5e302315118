//! Reading a move of a game with lists, text, scores or extra turns, as a person types it.

use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::{Bonus, Datum, Game, Int, Position, Sum, Type, parse_number, parse_value, text};
use whowins_words::words;

use super::typed::pieces;
use crate::notation;

const ORIGIN: &str = "the move";

/// `[FROM ->] TO [gains G] [again]`.
pub(super) struct Written {
    pub from: Option<Vec<Datum>>,
    /// What the move leaves, or the whole sum after it. Its `turn` means nothing.
    pub to: Sum,
    gain: Option<Int>,
    again: bool,
}

impl Written {
    /// Whether a move may have that bonus. What is left out may be anything.
    pub fn allows(&self, bonus: &Bonus) -> bool {
        self.gain.as_ref().is_none_or(|gain| *gain == bonus.gain) && (bonus.again || !self.again)
    }
}

fn has_text(game: &Game) -> bool {
    game.state.iter().any(|variable| variable.kind.holds(&|part| *part == Type::Text))
}

fn words(text: &str) -> Vec<&str> {
    pieces(text, " ").into_iter().filter(|word| !word.is_empty()).collect()
}

/// The items of a tuple or a list, between commas or else between spaces.
fn items(text: &str) -> Vec<&str> {
    let between_commas = pieces(text, ",");
    if between_commas.len() > 1 { between_commas } else { words(text) }
}

fn value(text: &str, kind: &Type, budget: &Budget) -> Result<Datum, Error> {
    let is_row_of_numbers = |text: &str| text.split_whitespace().all(|word| word.parse::<i128>().is_ok());
    let read = match kind {
        Type::List(_) | Type::Bag(_) if is_row_of_numbers(text) => words(text).join(", "),
        _ => text.to_owned(),
    };
    Ok(kind.arranged(parse_value(ORIGIN, &read, &kind.settled(), budget)?))
}

fn position(game: &Game, text: &str, budget: &Budget) -> Result<Vec<Datum>, Error> {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let items = if game.state.len() == 1 { vec![text] } else { items(inner) };
    if items.len() != game.state.len() {
        let names = notation::tuple(game.state.iter().map(|variable| &variable.name));
        return Err(Error::input(
            words!("`{text}` is not a position", "`{text}` 不是一个局面"),
            words!("a position is {names}", "局面的形式是 {names}"),
        ));
    }
    items.into_iter().zip(&game.state).map(|(item, variable)| value(item, &variable.kind, budget)).collect()
}

/// A `+` between spaces separates positions. Without them it may be a character of a text.
fn sum(game: &Game, text: &str, budget: &Budget) -> Result<Sum, Error> {
    let mut sum = Sum::default();
    for part in pieces(text, if has_text(game) { " + " } else { "+" }).into_iter().filter(|part| *part != "nothing") {
        let (copies, part) = match pieces(part, " of ")[..] {
            [copies, part] => (parse_number(ORIGIN, copies, budget)?, part),
            _ => (Int::ONE, part),
        };
        sum.push(Position::new(&game.flattened(&position(game, part, budget)?, 0)), copies);
    }
    Ok(sum)
}

pub(super) fn read(game: &Game, typed: &str, budget: &Budget) -> Result<Written, Error> {
    // In a text, a full-width character is itself.
    let typed = if has_text(game) { typed.to_owned() } else { typed.chars().filter_map(text::plain).collect() };
    let typed = pieces(&typed, "→").join("->");
    let (typed, again) = match typed.strip_suffix(" again").filter(|_| game.rules.has_again()) {
        Some(rest) => (rest.trim_end_matches([',', ' ']), true),
        None => (typed.as_str(), false),
    };
    let (typed, gain) = match pieces(typed, " gains ")[..] {
        [rest, gain] => (rest.trim_end_matches(','), Some(parse_number(ORIGIN, gain, budget)?)),
        _ => (typed, None),
    };
    let (from, to) = match pieces(typed, "->")[..] {
        [from, to] => (Some(position(game, from, budget)?), to),
        _ => (None, typed),
    };
    Ok(Written { from, to: sum(game, to, budget)?, gain, again })
}
