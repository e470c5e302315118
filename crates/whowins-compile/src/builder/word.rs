//! Words as the builder sees them: short linear forms over registers.

use whowins_analysis::LIMIT;
use whowins_machine::Register;

/// The most registers in one form.
const TERMS: usize = 4;
/// The greatest constant in a form with registers. It leaves room to compare the rest of the form with it.
const MOST_OFFSET: i64 = LIMIT + LIMIT / 2;

/// A constant plus multiples of registers. Its true value always fits a machine word, though a part of it may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub(super) offset: i64,
    /// Sorted by register. Those that are not in use come last, and are zero.
    terms: [(Register, i64); TERMS],
}

impl From<i64> for Word {
    fn from(offset: i64) -> Word {
        Word { offset, terms: [(Register(0), 0); TERMS] }
    }
}

impl From<usize> for Word {
    fn from(count: usize) -> Word {
        Word::from(count as i64)
    }
}

impl From<i32> for Word {
    fn from(value: i32) -> Word {
        Word::from(i64::from(value))
    }
}

impl From<Register> for Word {
    fn from(register: Register) -> Word {
        let mut word = Word::from(0);
        word.terms[0] = (register, 1);
        word
    }
}

impl Word {
    pub fn constant(&self) -> Option<i64> {
        self.terms().is_empty().then_some(self.offset)
    }

    pub(super) fn terms(&self) -> &[(Register, i64)] {
        &self.terms[..self.terms.iter().position(|&(_, factor)| factor == 0).unwrap_or(TERMS)]
    }

    pub(super) fn factor_of(&self, register: Register) -> i64 {
        self.terms().iter().find(|term| term.0 == register).map_or(0, |term| term.1)
    }

    pub(super) fn without_offset(self) -> Word {
        Word { offset: 0, ..self }
    }

    /// Its last term, and the others. It must have a term.
    pub(super) fn split_last(mut self) -> (Word, (Register, i64)) {
        let last = std::mem::replace(&mut self.terms[self.terms().len() - 1], (Register(0), 0));
        (self, last)
    }

    /// `self + factor * other`, where that is a form.
    pub(super) fn combined(&self, factor: i64, other: &Word) -> Option<Word> {
        let mut sum = Word::from(other.offset.checked_mul(factor)?.checked_add(self.offset)?);
        let (mut left, mut right) = (self.terms(), other.terms());
        let mut count = 0;
        while let Some(register) = left.first().into_iter().chain(right.first()).map(|term| term.0).min() {
            let take = |terms: &mut &[(Register, i64)]| match terms.first() {
                Some(term) if term.0 == register => terms.split_off_first().map_or(0, |term| term.1),
                _ => 0,
            };
            let total = take(&mut right).checked_mul(factor)?.checked_add(take(&mut left))?;
            if total != 0 {
                *sum.terms.get_mut(count).filter(|_| total.unsigned_abs() <= LIMIT as u64)? = (register, total);
                count += 1;
            }
        }
        (count == 0 || sum.offset.unsigned_abs() <= MOST_OFFSET as u64).then_some(sum)
    }
}

/// What may be true of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    Natural(Word),
    Zero(Word),
    NonZero(Word),
}
