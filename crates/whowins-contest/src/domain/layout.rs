//! The judge formats that cases can be made for and programs can read: numbers, set params and sums, with a word for
//! each answer. Any other format is refused here, with the feature and its place.

use whowins_rules::format::{self, Length, Measure, Repeat, Slot};
use whowins_rules::{Diagnostic, Game, Int, Node, Set, Span, Type};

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

/// What no layout has, and where it is written.
pub(super) struct Unfit {
    pub(super) feature: &'static str,
    pub(super) span: Span,
}

impl Unfit {
    /// `work` says what cannot be done: "writing a program".
    pub(super) fn refusal(self, work: &str, game: &Game) -> Diagnostic {
        let message = format!("{work} needs a simpler judge format, and this one has {}", self.feature);
        let hint =
            "it follows numbers, set params and sums, under one `cases` line and `say`; any format can be judged";
        Diagnostic::at(self.span, message).hint(hint).within(&game.source)
    }
}

fn amount(game: &Game, written: &format::Amount) -> Result<Amount, Unfit> {
    let is_read = |slot: &Slot| !matches!(slot, Slot::Param(own) if game.format.read_params().all(|read| read != *own));
    let read = Slot::of(Node::Num(&written.value), game.inputs.len()).filter(is_read).map(Amount::Read);
    let fixed = written.value.constant().filter(|count| !count.is_negative()).cloned().map(Amount::Fixed);
    read.or(fixed).ok_or(Unfit { feature: "a count that is an expression", span: written.span })
}

fn field(game: &Game, written: &format::Field) -> Result<Field, Unfit> {
    let unfit = |feature| Err(Unfit { feature, span: written.span });
    if written.slots().any(|slot| !matches!(game.slot_type(slot), Type::Number | Type::Set)) {
        return unfit("lists or text");
    }
    let input = |slot: &Option<Slot>| if let Some(Slot::Input(index)) = slot { Some(*index) } else { None };
    match (&written.columns[..], &written.lengths[..]) {
        ([None], []) => Ok(Field::Skip),
        ([Some(slot)], []) => Ok(Field::Number(*slot)),
        ([Some(Slot::Param(index))], [Length::Given(count)]) => Ok(Field::Members(*index, amount(game, count)?)),
        (columns, [Length::Given(count)]) => match columns.iter().map(input).collect() {
            Some(inputs) => Ok(Field::Parts(inputs, amount(game, count)?)),
            None => unfit("rows with sets or skipped numbers"),
        },
        _ => unfit("a list that is led by its own length"),
    }
}

/// That all which is said about a case, and every limit, is of a kind that can be followed.
fn require_plain_lines(game: &Game) -> Result<(), Unfit> {
    let format = &game.format;
    let print = format.prints.iter().map(|print| ("a `print` line", print.span));
    let nested = format.inner_cases.iter().map(|cases| ("nested cases", cases.span));
    let further = format.further_limits.iter().filter_map(|limit| match limit.measure {
        Measure::Length(_) => Some(("a limit on a length", limit.span)),
        Measure::Contents if limit.is_total => None,
        Measure::Contents => Some(("a limit on characters or columns", limit.span)),
    });
    let uses_data = |limit: &&format::Limit| [&limit.low, &limit.high].map(Node::Num).into_iter().any(Node::uses_data);
    let on_data = format.limits.iter().filter(uses_data).map(|limit| ("a limit that uses lists or text", limit.span));
    let first = print.chain(nested).chain(further).chain(on_data).next();
    first.map_or(Ok(()), |(feature, span)| Err(Unfit { feature, span }))
}

impl Layout {
    pub(super) fn of(game: &Game) -> Result<Layout, Unfit> {
        let format = &game.format;
        let fields = |written: &[format::Field]| written.iter().map(|own| field(game, own)).collect::<Result<_, _>>();
        let header = fields(&format.header)?;
        let unfit = |feature| Err(Unfit { feature, span: format.cases.span });
        let cases = match &format.cases.repeat {
            Repeat::Counted(count) => Cases::Counted(amount(game, count)?),
            Repeat::UntilZero => Cases::UntilZero,
            Repeat::Until(_) => return unfit("cases that end at another number than 0"),
            Repeat::UntilEof => Cases::UntilEof,
            Repeat::Each(_, set) if Node::Set(set).uses_data() => return unfit("a range that uses lists or text"),
            Repeat::Each(..) if !format.cases.fields.is_empty() => return unfit("fields after a range of cases"),
            Repeat::Each(index, set) => Cases::Each(*index, set.clone()),
        };
        let fields = fields(&format.cases.fields)?;
        require_plain_lines(game)?;
        Ok(Layout { header, cases, fields })
    }
}
