//! Reads the start of play as it is typed on the page.
//!
//! A `+` outside all brackets puts games side by side, however it is spaced and whatever stands around it. Within
//! brackets it adds numbers.

use whowins::{Budget, Error, Game, Value};

use super::Request;

/// A space beside one of these lies within a number.
const OPERATORS: [char; 8] = ['-', '−', '*', '×', '^', '/', '%', '+'];

/// Whether the game has inputs, and all are numbers.
pub(super) fn takes_numbers(game: &Game) -> bool {
    !game.inputs().is_empty() && game.input_types().iter().all(|kind| kind == "number")
}

/// Each character, with its offset and whether it stands outside all brackets.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    text.char_indices().scan(0, |depth, (at, letter)| {
        *depth += i32::from(letter == '(');
        let is_outside = *depth <= 0;
        *depth -= i32::from(letter == ')');
        Some((at, letter, is_outside))
    })
}

/// The pieces between the characters outside brackets that `parts`, given what stands before and after each.
fn pieces(text: &str, parts: impl Fn(&str, char, &str) -> bool) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, letter, is_outside) in depths(text) {
        let next = at + letter.len_utf8();
        if is_outside && parts(&text[start..at], letter, &text[next..]) {
            pieces.push(text[start..at].trim());
            start = next;
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

/// Without the one pair of brackets round all of it.
fn unbracketed(term: &str) -> &str {
    let inner = term.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.filter(|inner| pieces(inner, |_, letter, _| letter == ')').len() == 1).map_or(term, str::trim)
}

/// The numbers of one term. A comma between digits groups thousands, unless the term then has too few numbers.
fn numbers(term: &str, wanted: usize) -> Vec<&str> {
    let is_gap = |before: &str, letter: char, after: &str| match letter {
        ',' => after.starts_with(' ') || before.ends_with(' '),
        ' ' => {
            !before.is_empty()
                && !before.ends_with(OPERATORS)
                && !after.starts_with(OPERATORS)
                && !after.starts_with(',')
        }
        _ => false,
    };
    let term = unbracketed(term);
    let spaced = pieces(term, is_gap);
    // Nobody writes a number like `000`.
    let is_group = |after: &str| after.starts_with('0') && after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if spaced.len() >= wanted {
        return spaced;
    }
    pieces(term, |before, letter, after| is_gap(before, letter, after) || letter == ',' && !is_group(after))
}

/// The inputs of each term of the sum.
pub(super) fn terms(game: &Game, request: &Request, budget: &Budget) -> Result<Vec<Vec<Value>>, Error> {
    let term = |words: Vec<&str>| -> Result<Vec<Value>, Error> {
        words.iter().enumerate().map(|(index, word)| game.parse_input(index, word, budget)).collect()
    };
    if !takes_numbers(game) {
        return Ok(vec![term(request.values.iter().flatten().map(String::as_str).collect())?]);
    }
    let typed = Vec::from_iter(request.inputs.split_whitespace()).join(" ");
    let typed: String = typed.chars().filter_map(whowins_rules::text::plain).collect();
    let sides = pieces(&typed, |_, letter, _| letter == '+');
    sides.into_iter().map(|side| term(numbers(side, game.inputs().len()))).collect()
}

/// How a term was understood: `n = 16`, or `a = 3, b = 5`.
pub(super) fn reading(game: &Game, term: &[Value]) -> String {
    let named = game.inputs().iter().zip(term).map(|(name, value)| format!("{name} = {value}"));
    Vec::from_iter(named).join(", ")
}
