//! A list of known values inside a program, in whichever form is shortest.

use whowins_rules::{Int, Outcome};

use super::code::{Block, Expr, Op, Term, Type, choice};
use super::contest::Answer;
use super::lower::Writer;
use super::{Fit, Unfit};

/// Up to this many values are simply listed.
const PLAIN: usize = 400;
/// Java's limit on a method's size allows about twice as many constants.
const MOST_CONSTANTS: usize = 4000;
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

/// The entry of `values` at `index`.
pub(super) fn entry(
    writer: &mut Writer<'_>,
    values: &[u64],
    meaning: Meaning,
    index: Expr,
    block: &mut Block,
) -> Fit<Expr> {
    let about = meaning.about(values);
    let name = if meaning == Meaning::Grundy { "GRUNDY" } else { "RESULT" };
    let starts: Vec<usize> = (1..values.len()).filter(|&at| values[at] != values[at - 1]).collect();
    let losses: Vec<usize> = (0..values.len()).filter(|&at| values[at] == 1).take(MOST_CONSTANTS + 1).collect();
    let bits = (64 - values.iter().max().unwrap_or(&0).leading_zeros()).max(1) as usize;
    let digits = values.len().to_string().len() + 2;
    let letters = values.len().div_ceil((LETTER_BITS / bits).max(1));
    let shorter = |constants: usize| {
        constants <= MOST_CONSTANTS && (bits > LETTER_BITS || constants * digits < letters.max(2000))
    };
    if starts.is_empty() {
        Ok(values.first().copied().unwrap_or(0).into())
    } else if values.len() <= PLAIN || (bits > LETTER_BITS && values.len() <= MOST_CONSTANTS) {
        Ok(writer.code.global(name, data(values.iter().copied()), about).at(index))
    } else if bits == 1 && losses.len() <= starts.len() && shorter(losses.len()) {
        let list = writer.code.global("ONES", data(losses), &format!("The places of the 1s. {about}"));
        Ok(choice(writer.is_listed(list).call([index]), 1, 0))
    } else if shorter(2 * starts.len()) {
        let runs = writer.code.global(name, data([0].iter().chain(&starts).map(|&at| values[at])), about);
        let list = writer.code.global("CHANGES", data(starts), "Where the value changes.");
        Ok(runs.at(writer.rank(list).call([index])))
    } else if bits <= LETTER_BITS && letters < super::attempts::MOST_BYTES {
        let each = LETTER_BITS / bits;
        let letter = |group: &[u64]| {
            char::from(FIRST_LETTER + group.iter().rev().fold(0, |code, &value| code << bits | value as u8))
        };
        let about = format!("{about} Each character holds {each} of them.");
        let text = writer.code.global(name, Type::Letters(values.chunks(each).map(letter).collect()), &about);
        let index = writer.named("index", index, block);
        let code = text.at(index.clone() / each) - u64::from(FIRST_LETTER);
        Ok(if each == 1 { code } else { code.op(Op::Shr, index % each * bits) & ((1u64 << bits) - 1) })
    } else {
        Err(Unfit::Because(format!("{} values do not fit in 64 KB", values.len())))
    }
}
