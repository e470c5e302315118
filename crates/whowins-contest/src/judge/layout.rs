//! The strict layout of an input: which fields share a line. Scanner on a line have one space between them, and every
//! line ends with a line break.

use whowins_rules::format::Field;
use whowins_rules::{Game, Type};

/// How a field lies on the lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A number or a tuple, which shares its line with its like.
    Single,
    /// A text or a list of numbers: a line of its own, even where it is empty.
    Line,
    /// Any other list: a line for each member, after one for its length where that leads it.
    Rows,
}

/// The shape of a field.
pub fn shape(game: &Game, field: &Field) -> Shape {
    let &[slot] = &field.columns[..] else { return Shape::Rows };
    match slot.map_or(Type::Number, |slot| game.slot_type(slot)) {
        Type::Number | Type::Tuple(_) if field.lengths.is_empty() => Shape::Single,
        Type::Number => Shape::Line,
        _ if field.is_parts => Shape::Rows,
        Type::List(member) if *member != Type::Number => Shape::Rows,
        _ => Shape::Line,
    }
}

/// The fields in runs: the single ones that share a line, and any other by itself.
pub fn lines<'a>(game: &'a Game, fields: &'a [Field]) -> impl Iterator<Item = &'a [Field]> {
    fields.chunk_by(|a, b| !b.starts_line && shape(game, a) == Shape::Single && shape(game, b) == Shape::Single)
}

/// Whether a field is one number or one text.
fn is_one(game: &Game, field: &Field, kind: &Type) -> bool {
    field.lengths.is_empty() && field.columns[0].map_or(Type::Number, |slot| game.slot_type(slot)) == *kind
}

/// How often the mark of `cases until -1` stands on its line: once for each number that a case starts with.
pub fn marks(game: &Game, fields: &[Field]) -> usize {
    fields.iter().take_while(|field| is_one(game, field, &Type::Number)).count().max(1)
}

/// Whether an outermost `cases until 0` with these fields ends with a lone 0, as a case's first line is one word. Any
/// other ends with a whole case of zeros on one line.
pub fn ends_with_lone_zero(game: &Game, fields: &[Field]) -> bool {
    let is_word = |field| is_one(game, field, &Type::Number) || is_one(game, field, &Type::Text);
    matches!(lines(game, fields).next(), Some([only]) if is_word(only))
}
