//! Reading a move of a game on numbers, as a person types it.

use whowins_budget::Budget;
use whowins_rules::{self as rules, Int, Position, Sum, parse_number, text};
use whowins_words::words;

use whowins_engine::Error;

/// Chinese for `take`, the longer words first.
const TAKE: [&str; 4] = ["取走", "拿走", "取", "拿"];

/// What a move is said to leave.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// `take 3`, in a game of one number.
    Less(Int),
    /// Positions without `turn`.
    Parts(Sum),
}

/// `[FROM ->] TO`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Typed {
    pub from: Option<Vec<Int>>,
    pub to: Target,
}

fn number(text: &str, budget: &Budget) -> Result<Int, Error> {
    Ok(parse_number("the move", text.trim(), budget)?)
}

/// The pieces of `text` between the `separator`s that stand outside all brackets and quotes.
pub(super) fn pieces<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, letter) in text.char_indices() {
        if depth == 0 && !is_quoted && at >= start && text[at..].starts_with(separator) {
            pieces.push(text[start..at].trim());
            start = at + separator.len();
        }
        match letter {
            '"' if !is_escaped => is_quoted = !is_quoted,
            '(' | '[' if !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
    }
    pieces.push(text[start..].trim());
    pieces
}

fn position(game: &rules::Game, text: &str, budget: &Budget) -> Result<Vec<Int>, Error> {
    if game.state.len() == 1 && !text.contains(',') {
        return Ok(vec![number(text, budget)?]);
    }
    let text = text.trim();
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let words = if inner.contains(',') { pieces(inner, ",") } else { inner.split_whitespace().collect() };
    let numbers = words.into_iter().map(|word| number(word, budget)).collect::<Result<Vec<_>, _>>()?;
    if numbers.len() != game.state.len() {
        let names = crate::notation::tuple(game.state.iter().map(|variable| &variable.name));
        return Err(Error::input(
            words!("`{text}` is not a position", "`{text}` 不是一个局面"),
            words!("a position is {names}", "局面的形式是 {names}"),
        ));
    }
    Ok(numbers)
}

/// A `+` separates positions. Only where there are no `sums`, it may be part of a number such as `10^18 + 1`.
pub(super) fn read(game: &rules::Game, typed: &str, sums: bool, budget: &Budget) -> Result<Typed, Error> {
    let plain = crate::notation::printable(typed).chars().filter_map(text::plain).collect::<String>();
    let plain = plain.replace('→', "->").replace("=>", "->");
    let plain = TAKE.iter().fold(plain, |plain, word| plain.replace(word, "take"));
    let (from, to) = match plain.split_once("->") {
        Some((from, to)) => (Some(position(game, from, budget)?), to.trim()),
        None => (None, plain.trim()),
    };
    if let Some(taken) = to.to_lowercase().strip_prefix("take").filter(|_| game.state.len() == 1) {
        let (taken, heap) = taken.split_once("from").map_or((taken, None), |(taken, heap)| (taken, Some(heap)));
        let from = heap.map(|heap| position(game, heap, budget)).transpose()?.or(from);
        return Ok(Typed { from, to: Target::Less(number(taken, budget)?) });
    }
    let mut sum = Sum::default();
    let adds = !sums && (game.state.len() > 1 || to.contains(['^', '*', 'e']));
    for part in (if adds { vec![to] } else { pieces(to, "+") }).into_iter().filter(|part| *part != "nothing") {
        let (copies, part) = part.split_once(" of ").unwrap_or(("1", part));
        sum.push(Position::new(&position(game, part, budget)?), number(copies, budget)?);
    }
    if !sums && sum.single().is_none() {
        return Err(Error::input(
            words!("`{to}` is not one position", "`{to}` 不是单个局面"),
            words!("no move of this game splits a position", "这个游戏的走法不会拆分局面"),
        ));
    }
    Ok(Typed { from, to: Target::Parts(sum) })
}
