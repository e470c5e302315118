//! A list of known values inside a program, in whichever form is shortest: as it is, as the places of its ones,
//! as its runs, or packed into the letters of a string.

use whowins_engine::Session;
use whowins_rules::{Int, Outcome, Sum};
use whowins_words::words;

use super::code::{Block, Expr, Op, Term, Type, choice};
use super::lower::Writer;
use super::plan::Answer;
use super::program::MOST_BYTES;
use super::{Fit, Unfit};

/// Up to this many values are simply listed.
const PLAIN: usize = 400;
/// Java's limit on a method's size allows about twice as many constants.
pub(super) const MOST_CONSTANTS: usize = 4000;
/// A list of places this short is clearer than letters, even where it is longer.
const SHORT_BYTES: usize = 2000;
/// Characters from `#` to `Z` need no escape in any language; `?` is escaped where it must be.
const FIRST_LETTER: u8 = b'#';
const LETTER_BITS: usize = 5;

/// What the numbers in a list mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Grundy,
    /// `Outcome as u64`.
    Outcome,
}

impl Meaning {
    pub(super) fn about(self, values: &[u64]) -> &'static str {
        match self {
            Meaning::Grundy => "Grundy values.",
            Meaning::Outcome if values.contains(&(Outcome::Draw as u64)) => {
                "0 is a win for the player to move, 1 a loss, 2 a draw."
            }
            Meaning::Outcome => "1 where the player to move loses.",
        }
    }

    /// The number that stands for the value of `sum`.
    pub(super) fn of(self, session: &mut Session, sum: &Sum) -> Fit<u64> {
        if self == Meaning::Outcome {
            return Ok(session.outcome(sum)? as u64);
        }
        let grundy = session.grundy(sum)?.ok_or_else(|| {
            Unfit::because(words!("play from some heaps may never end", "从某些堆出发，对局可能永不结束"))
        })?;
        grundy.to_u64().ok_or_else(|| Unfit::too_large(words!("a Grundy value is too large", "SG 值太大")))
    }

    /// The answer that `value`, one of `values`, stands for.
    pub(super) fn answer(self, writer: &mut Writer<'_>, values: &[u64], value: Expr, block: &mut Block) -> Answer {
        let is = |value: &Expr, outcome: Outcome| value.clone().equals(outcome as u64);
        match self {
            Meaning::Grundy => Answer::Grundy(value),
            Meaning::Outcome if values.contains(&(Outcome::Draw as u64)) => {
                let value = writer.named("result", value, block);
                Answer::Tests { lose: is(&value, Outcome::Lose), draw: is(&value, Outcome::Draw) }
            }
            Meaning::Outcome => Answer::Tests { lose: is(&value, Outcome::Lose), draw: false.into() },
        }
    }
}

pub(super) fn data(values: impl IntoIterator<Item = impl Into<Int>>) -> Type {
    Type::Data(values.into_iter().map(Into::into).collect())
}

/// The values, with each gap filled by a neighbour so that runs stay long. `None` if all are gaps.
pub(super) fn without_gaps(values: &[Option<u64>]) -> Option<Vec<u64>> {
    let mut last = values.iter().copied().flatten().next()?;
    let filled = |value: &Option<u64>| {
        last = value.unwrap_or(last);
        last
    };
    Some(values.iter().map(filled).collect())
}

/// The entry of `values` at `index`.
pub(super) fn entry(
    writer: &mut Writer<'_>,
    values: &[u64],
    meaning: Meaning,
    index: Expr,
    block: &mut Block,
) -> Fit<Expr> {
    let name = if meaning == Meaning::Grundy { "GRUNDY" } else { "RESULT" };
    named_entry(writer, values, name, meaning.about(values), index, block)
}

/// The same for a list with that `name`, and that comment `about` it.
pub(super) fn named_entry(
    writer: &mut Writer<'_>,
    values: &[u64],
    name: &str,
    about: &str,
    index: Expr,
    block: &mut Block,
) -> Fit<Expr> {
    let places = |holds: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..values.len()).filter(|&place| holds(place)).take(MOST_CONSTANTS + 1).collect()
    };
    let changes = places(&|place| place > 0 && values[place] != values[place - 1]);
    let ones = places(&|place| values[place] == 1);
    let bits = values.iter().max().map_or(1, |greatest| greatest.max(&1).ilog2() as usize + 1);
    let fits_letters = bits <= LETTER_BITS;
    let letters = values.len().div_ceil((LETTER_BITS / bits).max(1));
    let bytes_a_place = values.len().to_string().len() + 2;
    let beats_letters = |constants: usize| {
        constants <= MOST_CONSTANTS && (!fits_letters || constants * bytes_a_place < letters.max(SHORT_BYTES))
    };
    if changes.is_empty() {
        Ok(values.first().copied().unwrap_or(0).into())
    } else if values.len() <= PLAIN || (!fits_letters && values.len() <= MOST_CONSTANTS) {
        Ok(writer.code.global(name, data(values.iter().copied()), about).at(index))
    } else if bits == 1 && ones.len() <= changes.len() && beats_letters(ones.len()) {
        let list = writer.code.global("ONES", data(ones), &format!("The places of the 1s. {about}"));
        Ok(choice(writer.is_listed(list).call([index]), 1, 0))
    } else if beats_letters(2 * changes.len()) {
        let runs = writer.code.global(name, data([0].iter().chain(&changes).map(|&place| values[place])), about);
        let list = writer.code.global("CHANGES", data(changes), "Where the value changes.");
        Ok(runs.at(writer.rank(list).call([index])))
    } else if fits_letters && letters < MOST_BYTES {
        let each = LETTER_BITS / bits;
        let about = format!("{about} Each character holds {each} of them.");
        let text = writer.code.global(name, Type::Letters(as_letters(values, bits)), &about);
        let index = writer.named("index", index, block);
        let code = text.at(index.clone() / each) - u64::from(FIRST_LETTER);
        Ok(if each == 1 { code } else { code.op(Op::Shr, index % each * bits) & ((1u64 << bits) - 1) })
    } else if let each = bits.div_ceil(LETTER_BITS)
        && values.len() * each < MOST_BYTES
    {
        let digit = |value: u64, place: usize| value >> (place * LETTER_BITS) & ((1 << LETTER_BITS) - 1);
        let digits = Vec::from_iter(values.iter().flat_map(|&value| (0..each).map(move |place| digit(value, place))));
        let about = format!("{about} Each takes {each} characters, the lowest bits first.");
        let text = writer.code.global(name, Type::Letters(as_letters(&digits, LETTER_BITS)), &about);
        let first = writer.named("first", index * each, block);
        let part =
            |place: usize| (text.at(first.clone() + place) - u64::from(FIRST_LETTER)).op(Op::Shl, place * LETTER_BITS);
        Ok((0..each).map(part).fold(0.into(), |value: Expr, part| value + part))
    } else {
        Err(Unfit::too_large(words!("{} values do not fit in 64 KB", "{} 个值放不进 64 KB", values.len())))
    }
}

/// As many values of that many bits in each character as fit, the first in its lowest bits.
fn as_letters(values: &[u64], bits: usize) -> String {
    let letter = |group: &[u64]| FIRST_LETTER + group.iter().rev().fold(0, |code, &value| code << bits | value as u8);
    values.chunks(LETTER_BITS / bits).map(letter).map(char::from).collect()
}
