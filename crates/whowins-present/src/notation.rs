//! Positions, sums and titles as people write them.

use whowins_rules::{self as rules, Bonus, Datum, Instance, Int, Names, Num, Position, Sum};

use crate::Locale;

/// A grid of more rows, or of wider ones, is not drawn.
const LARGEST_GRID: usize = 80;

/// `5`, or `(3, 5)`.
pub(crate) fn tuple(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}

/// A position without its `turn`.
pub(crate) fn position(game: &rules::Game, position: Position<'_>) -> String {
    tuple(game.values(position))
}

/// `3 + 4 + 2 of 5`.
pub(crate) fn sum(game: &rules::Game, sum: &Sum) -> String {
    let part = |(at, copies): (Position<'_>, &Int)| match copies.to_usize() {
        Some(few @ ..=3) => vec![position(game, at); few].join(" + "),
        _ => format!("{copies} of {}", position(game, at)),
    };
    if sum.parts().len() == 0 { "nothing".to_owned() } else { sum.parts().map(part).collect::<Vec<_>>().join(" + ") }
}

/// The same sum with equal parts merged and all in order, so that equal sums compare equal.
pub(crate) fn sorted(sum: &Sum) -> Sum {
    let mut parts: Vec<_> = sum.parts().collect();
    parts.sort_unstable();
    let mut merged = Sum::default();
    for run in parts.chunk_by(|a, b| a.0 == b.0) {
        merged.push(run[0].0, run.iter().fold(Int::ZERO, |total, part| &total + part.1));
    }
    merged
}

/// The player whose turn it is, in a game with `turn`.
pub(crate) fn mover<'a>(game: &'a rules::Game, sum: &Sum) -> Option<&'a str> {
    Some(&game.players[game.turn(sum.single()?)?])
}

/// What follows a move's target: `, gains 4, again`.
pub(crate) fn bonus(Bonus { gain, again }: &Bonus) -> String {
    let gain = if gain.is_zero() { String::new() } else { format!(", gains {gain}") };
    gain + if *again { ", again" } else { "" }
}

/// A user's text on one line, with nothing left that a terminal or an XML reader would act on or refuse.
pub(crate) fn printable(text: &str) -> String {
    let hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}');
    text.chars().map(|c| if hidden(c) { ' ' } else { c }).collect()
}

/// At most `most` characters of `text`, from both its ends.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= most {
        return text.to_owned();
    }
    letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2 + 1..]).collect()
}

/// The game's name, or a word for a game that has none.
pub fn title(game: &rules::Game, locale: Locale) -> String {
    let name =
        game.title.as_ref().map(|title| printable(crate::said(title, locale))).filter(|name| !name.trim().is_empty());
    let name = name.unwrap_or_else(|| locale.pick("Who wins?", "谁会赢？").to_owned());
    if game.swapped { name + locale.pick(" (misère)", "（胜负互换）") } else { name }
}

/// Each param as `m = 3`.
pub(crate) fn params(instance: &Instance) -> Vec<String> {
    let pairs = instance.game().params.iter().zip(instance.params());
    pairs.map(|(param, value)| format!("{} = {value}", param.name)).collect()
}

/// The rows of a grid, which is a list of two or more texts of one length, or of as many lists of numbers or texts.
pub fn grid(value: &Datum) -> Option<Vec<String>> {
    let Datum::List(rows) = value else { return None };
    let len = |row: &Datum| match row {
        Datum::Text(text) => Some(text.len()),
        Datum::List(cells) if cells.iter().all(|cell| cell.as_list().is_none()) => Some(cells.len()),
        _ => None,
    };
    let columns = len(rows.first()?).filter(|&columns| columns > 0)?;
    if rows.len() < 2 || rows.iter().any(|row| len(row) != Some(columns)) {
        return None;
    }
    let bare = |cell: &Datum| {
        cell.as_text().map_or_else(|| cell.to_string(), |text| printable(&String::from_iter(text.iter())))
    };
    let cells = |row: &Datum| row.as_list().map_or_else(|| vec![bare(row)], |cells| cells.iter().map(bare).collect());
    let rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
    let width = rows.iter().flatten().map(|cell| cell.chars().count()).max()?;
    Some(
        rows.iter().map(|row| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ")).collect(),
    )
}

/// The rows of a grid that fits on a screen.
pub(crate) fn small_grid(value: &Datum) -> Option<Vec<String>> {
    let rows = value.as_list().filter(|rows| rows.len() <= LARGEST_GRID).and_then(|_| grid(value))?;
    rows.iter().all(|row| row.chars().count() <= LARGEST_GRID).then_some(rows)
}

/// The same, where a grid of characters has the number of each row before it, and of each column above it.
pub(crate) fn numbered_grid(value: &Datum) -> Option<Vec<String>> {
    let plain = small_grid(value)?;
    let Some(rows) = value.as_list()?.iter().map(Datum::as_text).collect::<Option<Vec<_>>>() else {
        return Some(plain);
    };
    let number = |index: usize| Datum::text(&index.to_string());
    let header = Datum::list([Datum::text("")].into_iter().chain((0..rows[0].len()).map(number)));
    let rows = rows.iter().enumerate().map(|(index, row)| Datum::list([number(index)].into_iter().chain(row.values())));
    grid(&Datum::list([header].into_iter().chain(rows)))
}

/// One position as lines, where `grid` draws one of its variables. Each of the others has a line of its own.
pub(crate) fn drawn(game: &rules::Game, sum: &Sum, grid: fn(&Datum) -> Option<Vec<String>>) -> Option<Vec<String>> {
    let values = game.values(sum.single()?);
    let grids: Vec<_> = values.iter().map(grid).collect();
    let count = grids.iter().flatten().count();
    let mut lines = Vec::new();
    for ((variable, value), rows) in game.state.iter().zip(&values).zip(grids) {
        match rows {
            Some(rows) => lines.extend((count > 1).then(|| format!("{}:", variable.name)).into_iter().chain(rows)),
            None => lines.push(printable(&format!("{} = {}", variable.name, value.brief()))),
        }
    }
    (count > 0).then_some(lines)
}

/// `num`, fit to stand on one side of a comparison.
pub(crate) fn comparable(names: &Names, num: &Num) -> String {
    if let Num::If(..) = num { format!("({})", names.num(num)) } else { names.num(num) }
}
