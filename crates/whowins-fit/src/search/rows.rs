//! The few hundred samples that a formula is fitted to, and sets of them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fastrand::Rng;
use whowins_rules::{Datum, Outcome};

use crate::Sample;

const WORDS: usize = 6;
/// The most samples that are fitted at once.
pub(super) const MOST_ROWS: usize = 64 * WORDS;
/// Sums of numbers up to this fit a machine word.
const LARGEST: i64 = 1 << 52;
/// Larger samples cost more than they tell, unless they have refuted a formula.
const USUAL_SIZE: usize = 16;
const GREATEST_SIZE: usize = 400;

/// A set of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Mask([u64; WORDS]);

impl Mask {
    #[inline]
    pub fn of<T>(rows: &[T], holds: impl Fn(&T) -> bool) -> Mask {
        let mut mask = Mask::default();
        for (row, value) in rows.iter().enumerate() {
            mask.0[row / 64] |= u64::from(holds(value)) << (row % 64);
        }
        mask
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn rows(self) -> impl Iterator<Item = usize> {
        (0..MOST_ROWS).filter(move |&row| self.has(row))
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Mask::default()
    }

    /// Whether it holds all of `other`, or none of it; `None` where it holds some.
    #[inline]
    pub fn side_of(&self, other: &Mask) -> Option<bool> {
        let (mut inside, mut outside) = (0, 0);
        for word in 0..WORDS {
            inside |= other.0[word] & self.0[word];
            outside |= other.0[word] & !self.0[word];
            if inside != 0 && outside != 0 {
                return None;
            }
        }
        Some(outside == 0)
    }

    /// Of itself and its complement within `care`, the one that is the same for both, and whether that is the complement.
    #[inline]
    pub fn canonical(self, care: Mask) -> (Mask, bool) {
        let (inside, outside) = (self & care, !self & care);
        if inside.0 <= outside.0 { (inside, false) } else { (outside, true) }
    }
}

macro_rules! by_words {
    ($name:ident, $method:ident) => {
        impl $name for Mask {
            type Output = Mask;

            #[inline]
            fn $method(mut self, other: Mask) -> Mask {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}

by_words!(BitAnd, bitand);
by_words!(BitOr, bitor);
by_words!(BitXor, bitxor);

impl Not for Mask {
    type Output = Mask;

    #[inline]
    fn not(self) -> Mask {
        self ^ Mask([u64::MAX; WORDS])
    }
}

/// How many numbers and letters it holds; `None` where a number is too large.
fn size(value: &Datum) -> Option<usize> {
    match value {
        Datum::Number(number) => number.to_i64().filter(|number| (-LARGEST..LARGEST).contains(number)).map(|_| 1),
        Datum::Text(text) => Some(text.len()),
        Datum::List(members) | Datum::Tuple(members) => members.iter().map(size).sum(),
        _ => Some(1),
    }
}

fn size_of(sample: &Sample) -> Option<usize> {
    sample.inputs.iter().map(size).sum::<Option<usize>>().filter(|&size| size <= GREATEST_SIZE)
}

/// The rows: the latest of the samples that have `refuted` a formula, and then others of `pool`, as evenly by outcome
/// and size as it allows. The choice among those is the same every time.
pub(super) fn choose<'a>(pool: &'a [Sample], refuted: &[usize]) -> Vec<&'a Sample> {
    let usable = refuted.iter().rev().filter(|&&index| size_of(&pool[index]).is_some());
    let mut chosen: Vec<usize> = usable.take(MOST_ROWS * 2 / 3).copied().collect();
    let mut strata: Vec<Vec<(u64, usize)>> = vec![Vec::new(); Outcome::ALL.len() * 8];
    for (index, sample) in pool.iter().enumerate().filter(|(index, _)| !chosen.contains(index)) {
        let Some(size) = size_of(sample) else { continue };
        let band = [2, 3, 4, 5, 6, 8, 11].iter().filter(|&&most| size > most).count();
        let rank = Rng::with_seed(index as u64).u64(..) >> 1 | u64::from(size > USUAL_SIZE) << 63;
        strata[band * Outcome::ALL.len() + sample.verdict.outcome as usize].push((rank, index));
    }
    strata.iter_mut().for_each(|stratum| stratum.sort_unstable());
    let in_turn = (0..MOST_ROWS).flat_map(|turn| strata.iter().filter_map(move |stratum| stratum.get(turn)));
    chosen.extend(in_turn.map(|&(_, index)| index).take(MOST_ROWS - chosen.len()));
    // A scan rejects most atoms by the first word of a mask, so that should be a fair sample.
    Rng::with_seed(0).shuffle(&mut chosen);
    chosen.into_iter().map(|index| &pool[index]).collect()
}
