//! Facts about the digits of a number that the rule language can say, and that automata can verify.

use whowins_rules::BinOp::{Div, Mod, Mul, Pow, Shr, Zeros};
use whowins_rules::{At, Int, Num, Set};

use super::Term;
use super::functions::count;
use super::term::WORD;

#[derive(Clone, Copy, Debug)]
pub(super) enum DigitFact {
    /// How many zeros end it.
    TrailingZeros,
    /// The greatest power of the base that divides it.
    LowestPlace,
    /// What it would be if this stood before the zeros that end it.
    Stem(i64),
    /// Its last digit that is not 0; in binary, where that is always 1, with the digit before it.
    LastDigit,
    Length,
}

impl DigitFact {
    /// The fact about `term`, which is raised to 0 wherever it is negative.
    pub fn of(self, term: &Term, base: i64) -> Option<Term> {
        let term = if matches!(self, DigitFact::Length) { term.clone() } else { term.at_least(0)? };
        let zeros = || term.num.clone().op(Zeros, base);
        let place = || Num::from(base).op(Pow, zeros());
        let (num, cost) = match self {
            DigitFact::TrailingZeros => (zeros(), 2 * WORD),
            DigitFact::LowestPlace => (place(), 4 * WORD),
            DigitFact::Stem(stem) => (Num::from(stem).op(Mul, place()), 6 * WORD),
            DigitFact::LastDigit if base == 2 => (term.num.clone().op(Shr, zeros()).op(Mod, 4), term.cost + 6 * WORD),
            DigitFact::LastDigit => (term.num.clone().op(Div, place()).op(Mod, base), term.cost + 6 * WORD),
            DigitFact::Length => {
                (count(Set::Upto(Box::new(Set::Powers(base.into(), At::default())), term.num.clone())), 3 * WORD)
            }
        };
        let values = term.values.iter().map(|&value| self.at(value, base)).collect();
        // `2 ** zeros(n) >= n` is a riddle, so that term is kept from its own variable.
        let variables = if matches!(self, DigitFact::LowestPlace) { term.variables } else { 0 };
        Some(Term { num, cost: term.cost + cost + base.ilog2(), values, variables })
    }

    fn at(self, value: i64, base: i64) -> i64 {
        let zeros = || Int::from(value).zeros(&base.into()) as u32;
        match self {
            DigitFact::TrailingZeros => zeros().into(),
            DigitFact::LowestPlace => base.pow(zeros()),
            DigitFact::Stem(stem) => base.pow(zeros()).saturating_mul(stem),
            DigitFact::LastDigit => value / base.pow(zeros()) % if base == 2 { 4 } else { base },
            DigitFact::Length => value.checked_ilog(base).map_or(0, |below| i64::from(below) + 1),
        }
    }
}

/// Whether a natural number is written with `digit`.
pub(super) fn has_digit(value: i64, digit: i64, base: i64) -> bool {
    std::iter::successors(Some(value), |rest| (*rest >= base).then(|| rest / base)).any(|rest| rest % base == digit)
}
