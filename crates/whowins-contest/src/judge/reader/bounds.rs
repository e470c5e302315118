//! Finds what in a value lies outside a limit.

use rustc_hash::FxHashSet;
use whowins_budget::{Meter, Stop};
use whowins_engine::Fallible;
use whowins_rules::format::{Allowed, Measure};
use whowins_rules::{Calculator, Datum, Int};
use whowins_words::{Words, words};

/// An [`Allowed`] with its expressions worked out.
pub(super) enum Bounds {
    Numbers(Int, Int),
    Natural,
    Characters(FxHashSet<char>),
    Columns(Vec<Bounds>),
}

/// What is outside a limit.
pub(super) struct Breach {
    /// Whether a length is at fault, and not a number or a character.
    is_length: bool,
    /// Whether the fault lies within the value.
    is_inner: bool,
    /// Such as `12, outside 1..9`.
    found: Words,
    /// How the member at fault is written, where it is one word.
    pub(super) word: Option<String>,
    /// How many words of the value come before it.
    pub(super) words_before: usize,
}

impl Breach {
    /// It follows the name of the value: `is 12, outside 1..9`.
    pub(super) fn cause(&self) -> Words {
        let found = &self.found;
        match (self.is_length, self.is_inner) {
            (false, false) => words!("is {found}", "是 {found}"),
            (false, true) => words!("holds {found}", "含有 {found}"),
            (true, false) => words!("has the length {found}", "的长度是 {found}"),
            (true, true) => words!("has a member of length {found}", "有一个元素的长度是 {found}"),
        }
    }
}

fn characters(value: &Datum) -> impl Iterator<Item = char> {
    let texts = value.as_list().map_or(std::slice::from_ref(value), |letters| letters);
    texts.iter().filter_map(Datum::as_text).flat_map(|text| text.iter().copied())
}

impl Bounds {
    pub(super) fn of(allowed: &Allowed, calculator: &mut Calculator) -> Fallible<Bounds> {
        Ok(match allowed {
            Allowed::Numbers(low, high) => Bounds::Numbers(calculator.num(low)?, calculator.num(high)?),
            Allowed::Characters(data) => Bounds::Characters(characters(&calculator.data(data)?).collect()),
            Allowed::Columns(columns) => {
                Bounds::Columns(columns.iter().map(|column| Bounds::of(column, calculator)).collect::<Fallible<_>>()?)
            }
        })
    }

    /// Why `number` is not allowed, if it is not.
    fn refusal(&self, number: &Int) -> Option<Words> {
        match self {
            Bounds::Numbers(low, high) if number < low || number > high => {
                Some(words!("{}, outside {}..{}", "{}，不在 {}..{} 之内", number.brief(), low.brief(), high.brief()))
            }
            Bounds::Natural if number.is_negative() => {
                Some(words!("{}, which is negative", "{}，是负数", number.brief()))
            }
            _ => None,
        }
    }
}

fn length(value: &Datum) -> Int {
    match value {
        Datum::Set(set) => set.count(),
        Datum::Text(text) => text.len().into(),
        other => other.as_list().map_or(0, |members| members.len()).into(),
    }
}

fn members(value: &Datum) -> &[Datum] {
    value.as_list().map_or(&[], |members| members)
}

/// How many words a value is written with, leading lengths apart.
fn words(value: &Datum) -> usize {
    match value {
        Datum::List(members) | Datum::Tuple(members) => members.iter().map(words).sum(),
        Datum::Text(text) => usize::from(!text.is_empty()),
        _ => 1,
    }
}

/// The first fault in `value` that `bounds` can see.
pub(super) fn first_breach(
    value: &Datum,
    measure: Measure,
    bounds: &Bounds,
    meter: &mut Meter,
) -> Result<Option<Breach>, Stop> {
    meter.tick(value.as_text().map_or(0, |text| text.len() as u64) + 2)?;
    let breach =
        |found: Words, word: Option<String>| Breach { is_length: false, is_inner: false, found, word, words_before: 0 };
    let within = |breach: Breach| Breach { is_inner: true, ..breach };
    let in_number = |number: &Int| Some(breach(bounds.refusal(number)?, Some(number.to_string())));
    let as_word = || value.as_text().map(|text| text.iter().collect());
    let inner = match (measure, value, bounds) {
        (Measure::Length(0), ..) => {
            return Ok(bounds.refusal(&length(value)).map(|why| Breach { is_length: true, ..breach(why, as_word()) }));
        }
        (Measure::Length(depth), ..) => Measure::Length(depth - 1),
        (_, Datum::Number(number), _) => return Ok(in_number(number)),
        (_, Datum::Set(set), _) => {
            return Ok(set.min().into_iter().chain(set.max()).find_map(in_number).map(within));
        }
        (_, Datum::Text(text), Bounds::Characters(allowed)) => {
            let stray = text.iter().find(|character| !allowed.contains(character));
            return Ok(stray.map(|stray| {
                within(breach(
                    words!("the character `{stray}`, which is not allowed", "不允许的字符 `{stray}`"),
                    as_word(),
                ))
            }));
        }
        _ => measure,
    };
    let members = members(value);
    for (index, member) in members.iter().enumerate() {
        let own =
            if let (Datum::Tuple(_), Bounds::Columns(columns)) = (value, bounds) { &columns[index] } else { bounds };
        if let Some(mut breach) = first_breach(member, inner, own, meter)? {
            breach.words_before += members[..index].iter().map(words).sum::<usize>();
            return Ok(Some(within(breach)));
        }
    }
    Ok(None)
}

/// What a value adds to a total.
pub(super) fn measured(value: &Datum, measure: Measure, meter: &mut Meter) -> Result<Int, Stop> {
    meter.tick(2)?;
    let inner = match (measure, value) {
        (Measure::Length(0), _) => return Ok(length(value)),
        (Measure::Length(depth), _) => Measure::Length(depth - 1),
        (_, Datum::Number(number)) => return Ok(number.clone()),
        // A set that was read has no more members than the input has words.
        (_, Datum::Set(set)) => return Ok(set.iter().fold(Int::ZERO, |sum, member| &sum + &member)),
        _ => measure,
    };
    members(value).iter().try_fold(Int::ZERO, |sum, member| Ok(&sum + &measured(member, inner, meter)?))
}
