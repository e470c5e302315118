//! The plain judge formats: numbers, set params and sums, with a word for each answer.

use whowins_rules::format::{self, Length, Measure, Repeat, Slot};
use whowins_rules::{Game, Int, Node, Set, Type};

/// How many cases, members or parts there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    /// A number in the rules.
    Fixed(Int),
    /// A number that was read earlier.
    Read(Slot),
}

/// One item of a `read` or `cases` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// `_`: one number, unused.
    Skip,
    /// One number.
    Number(Slot),
    /// `takes[k]`: the members of the set param of that index.
    Members(usize, Amount),
    /// `(a, b)[k]`: these inputs for each part of a sum. Other inputs are the same in every part. Where a format has
    /// several such fields they have the same amount, and part i takes entry i of each.
    Parts(Vec<usize>, Amount),
}

/// How the cases follow one another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cases {
    /// That many.
    Counted(Amount),
    /// Until a case of zeros, a final lone 0, or the end of input.
    UntilZero,
    /// Until the end of input.
    UntilEof,
    /// One for each member of the set, as the value of the input of that index.
    Each(usize, Set),
}

/// Where the numbers of an input stand. Every input gets a value exactly once for each case.
pub struct Layout {
    /// What is read once, at the top.
    pub header: Vec<Field>,
    /// How the cases follow.
    pub cases: Cases,
    /// What each case reads.
    pub fields: Vec<Field>,
}

fn amount(game: &Game, written: &format::Amount) -> Option<Amount> {
    let is_read = |slot: &Slot| !matches!(slot, Slot::Param(own) if game.format.read_params().all(|read| read != *own));
    let read = Slot::of(Node::Num(&written.value), game.inputs.len()).filter(is_read).map(Amount::Read);
    read.or(written.value.constant().filter(|count| !count.is_negative()).cloned().map(Amount::Fixed))
}

fn field(game: &Game, written: &format::Field) -> Option<Field> {
    if written.slots().any(|slot| !matches!(game.slot_type(slot), Type::Number | Type::Set)) {
        return None;
    }
    let input = |slot: &Option<Slot>| if let Some(Slot::Input(index)) = slot { Some(*index) } else { None };
    Some(match (&written.columns[..], &written.lengths[..]) {
        ([None], []) => Field::Skip,
        ([Some(slot)], []) => Field::Number(*slot),
        ([Some(Slot::Param(index))], [Length::Given(count)]) => Field::Members(*index, amount(game, count)?),
        (columns, [Length::Given(count)]) => {
            Field::Parts(columns.iter().map(input).collect::<Option<_>>()?, amount(game, count)?)
        }
        _ => return None,
    })
}

/// Whether each case gets one word, and every limit is on numbers or their total.
fn has_plain_lines(format: &format::Format) -> bool {
    let uses_data = |limit: &format::Limit| [&limit.low, &limit.high].map(Node::Num).into_iter().any(Node::uses_data);
    format.prints.is_empty()
        && format.inner_cases.is_none()
        && format.further_limits.iter().all(|limit| limit.is_total && limit.measure == Measure::Contents)
        && !format.limits.iter().any(uses_data)
}

impl Layout {
    pub(super) fn of(game: &Game) -> Option<Layout> {
        let format = Some(&game.format).filter(|format| has_plain_lines(format))?;
        let fields = |written: &[format::Field]| written.iter().map(|own| field(game, own)).collect::<Option<_>>();
        let cases = match &format.cases.repeat {
            Repeat::Counted(count) => Cases::Counted(amount(game, count)?),
            Repeat::UntilZero => Cases::UntilZero,
            Repeat::UntilEof => Cases::UntilEof,
            Repeat::Each(index, set) if !Node::Set(set).uses_data() && format.cases.fields.is_empty() => {
                Cases::Each(*index, set.clone())
            }
            Repeat::Each(..) | Repeat::Until(_) => return None,
        };
        Some(Layout { header: fields(&format.header)?, cases, fields: fields(&format.cases.fields)? })
    }
}
