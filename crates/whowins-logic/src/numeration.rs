//! Ways of writing natural numbers as digits.
//!
//! Each is given by its *greatest word* t₀t₁t₂…, which ends in a cycle: 999… in base ten, and 101010… in Zeckendorf's
//! form. A reader is in *phase* j while the last j digits agree with that word, and a lower digit sends it back to
//! phase 0; a higher one is forbidden. The *weight* of place r is the number of allowed words of r digits. So the
//! weighted sum of a word counts the words before it, and every number has exactly one word (Parry; Dumont and Thomas).

use std::collections::VecDeque;
use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use whowins_budget::{Budget, Stop};

/// The most phases of a numeration.
pub(crate) const MOST_PHASES: usize = 4;
/// No quadratic numeration has a larger digit.
const TOP_DIGIT: u8 = 16;

/// A positional system in which addition is recognisable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// A base of at least 2.
    Base(u8),
    /// The weights follow a longer recurrence. Automata for sums are finite where its root is a Pisot number.
    Pisot(GreatestWord),
}

/// The first `phases` digits, and then those from `cycle` on, again and again. No end of it is above the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GreatestWord {
    digits: [u8; MOST_PHASES],
    phases: u8,
    cycle: u8,
}

/// The digits read so far, as a number. It saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Prefix {
    /// Their value.
    pub value: u64,
    /// How many of the words before them end in each phase.
    earlier: [u64; MOST_PHASES],
}

impl Prefix {
    /// A prefix that is too large to tell from others.
    pub const BEYOND: Prefix = Prefix { value: u64::MAX, earlier: [u64::MAX; MOST_PHASES] };
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::FIBONACCI => f.write_str("Fibonacci"),
            Numeration::Pisot(_) => {
                f.write_str("the numeration ")?;
                (0..self.phases() + 3).try_for_each(|place| write!(f, "{}, ", self.count(place)))?;
                f.write_str("…")
            }
        }
    }
}

impl Numeration {
    /// Zeckendorf's: the weights are 1, 2, 3, 5, 8, …, and no two neighbouring digits are both 1.
    pub const FIBONACCI: Numeration = Numeration::Pisot(GreatestWord { digits: [1, 0, 0, 0], phases: 2, cycle: 0 });

    /// The numeration in which each weight is `factors[0]` times the last, plus `factors[1]` times the one before, and
    /// so on. There is one for `[a, -1]` from a = 3 on, and for up to four natural factors that exceed all their ends.
    pub fn with_recurrence(factors: &[i64]) -> Option<Numeration> {
        let digit = |factor: i64| u8::try_from(factor).ok().filter(|&digit| digit <= TOP_DIGIT);
        if let [first @ (3..), -1] = *factors {
            let digits = [digit(first - 1)?, digit(first - 2)?, 0, 0];
            return Some(Numeration::Pisot(GreatestWord { digits, phases: 2, cycle: 1 }));
        }
        let phases = factors.len();
        if !(2..=MOST_PHASES).contains(&phases) || (1..phases).any(|from| factors[from..] > *factors) {
            return None;
        }
        let mut digits = [0; MOST_PHASES];
        for (own, &factor) in digits.iter_mut().zip(factors) {
            *own = digit(factor)?;
        }
        digits[phases - 1] = digits[phases - 1].checked_sub(1)?;
        Some(Numeration::Pisot(GreatestWord { digits, phases: phases as u8, cycle: 0 }))
    }

    /// The first numeration with a recurrence `[a, 1]` or `[a, -1]` whose root is a rational combination of 1 and
    /// √`radicand`. There is none for a square.
    pub fn of_root(radicand: u64) -> Option<Numeration> {
        let is_square = |number: u128| number.isqrt().pow(2) == number;
        let suits = |&[a, last]: &[i64; 2]| {
            a * a + 4 * last > 0 && is_square((a * a + 4 * last) as u128 * u128::from(radicand))
        };
        let recurrences = (1..=i64::from(TOP_DIGIT)).flat_map(|a| [[a, 1], [a, -1]]);
        recurrences.filter(suits).find_map(|factors| Numeration::with_recurrence(&factors)).filter(|_| radicand > 0)
    }

    /// The factors of the recurrence of its weights, as [`Numeration::with_recurrence`] takes them; a base has one.
    pub fn recurrence(self) -> Vec<i64> {
        let GreatestWord { digits, cycle, .. } = self.greatest_word();
        if cycle > 0 {
            return vec![i64::from(digits[0]) + 1, -1];
        }
        let is_last = |phase| phase + 1 == self.phases();
        (0..self.phases()).map(|phase| i64::from(digits[phase]) + i64::from(is_last(phase))).collect()
    }

    #[inline]
    fn greatest_word(self) -> GreatestWord {
        match self {
            Numeration::Base(base) => GreatestWord { digits: [base - 1, 0, 0, 0], phases: 1, cycle: 0 },
            Numeration::Pisot(word) => word,
        }
    }

    /// How many digits there are.
    #[inline]
    pub fn radix(self) -> usize {
        usize::from(self.greatest_word().digits[0]) + 1
    }

    /// How many phases there are.
    #[inline]
    pub fn phases(self) -> usize {
        self.greatest_word().phases.into()
    }

    /// The phase after `digit`, unless it is forbidden in this one. A number begins in phase 0.
    #[inline]
    pub fn phase_after(self, phase: usize, digit: u8) -> Option<usize> {
        let GreatestWord { digits, cycle, .. } = self.greatest_word();
        let onward = if phase + 1 == self.phases() { cycle.into() } else { phase + 1 };
        (digit <= digits[phase]).then_some(if digit < digits[phase] { 0 } else { onward })
    }

    /// How many digits lead from one phase to another.
    #[inline]
    pub(crate) fn ways(self, from: usize, to: usize) -> u8 {
        let top = self.greatest_word().digits[from];
        u8::from(self.phase_after(from, top) == Some(to)) + if to == 0 { top } else { 0 }
    }

    /// `prefix` followed by `digit`.
    pub fn push(self, prefix: Prefix, digit: u8) -> Prefix {
        let mut earlier = [0; MOST_PHASES];
        earlier[0] = u64::from(digit);
        for (to, count) in earlier.iter_mut().enumerate().take(self.phases()) {
            for from in 0..self.phases() {
                *count = count.saturating_add(prefix.earlier[from].saturating_mul(self.ways(from, to).into()));
            }
        }
        Prefix { value: earlier.into_iter().fold(0, u64::saturating_add), earlier }
    }

    /// How many numbers have at most `length` digits: the weight of that place. It saturates.
    pub fn count(self, length: usize) -> u64 {
        (0..length).fold(self.push(Prefix::default(), 1), |prefix, _| self.push(prefix, 0)).value
    }

    /// The weights of all places, from the lowest up.
    pub fn weights(self) -> impl Iterator<Item = BigInt> {
        let mut weights = Weights::new(self);
        std::iter::repeat_with(move || {
            let lowest = weights.lowest().clone();
            weights.rise();
            lowest
        })
    }

    /// The digits of a machine word, most significant first; 0 has none.
    pub fn word_digits(self, value: u64) -> Vec<u8> {
        let mut digits = Vec::with_capacity(96);
        let mut rest = value;
        if let Numeration::Base(base) = self {
            while rest > 0 {
                digits.push((rest % u64::from(base)) as u8);
                rest /= u64::from(base);
            }
            digits.reverse();
            return digits;
        }
        let factors = self.recurrence();
        let mut weights = Vec::with_capacity(160);
        weights.extend((0..factors.len()).map(|place| i128::from(self.count(place))));
        while weights[weights.len() - 1] <= i128::from(value) {
            weights.push(
                factors.iter().zip(weights.iter().rev()).map(|(&factor, weight)| i128::from(factor) * weight).sum(),
            );
        }
        for weight in
            weights.into_iter().rev().filter_map(|weight| u64::try_from(weight).ok().filter(|&weight| weight <= value))
        {
            digits.push((rest / weight) as u8);
            rest %= weight;
        }
        digits
    }

    /// The digits of a number, most significant first; 0 has none.
    pub fn digits(self, value: &BigUint, budget: &Budget) -> Result<Vec<u8>, Stop> {
        if let Some(word) = value.to_u64() {
            return Ok(self.word_digits(word));
        }
        if let Numeration::Base(base) = self {
            return Ok(value.to_radix_be(base.into()));
        }
        let mut meter = budget.meter();
        let cost = 4 + value.bits() / 256;
        let mut rest = BigInt::from(value.clone());
        let mut weights = Weights::new(self);
        let mut length = 0;
        while *weights.lowest() <= rest {
            meter.tick(cost)?;
            weights.rise();
            length += 1;
        }
        let mut digits = vec![0; length];
        for digit in &mut digits {
            meter.tick(cost)?;
            weights.fall();
            while *weights.lowest() <= rest {
                rest -= weights.lowest();
                *digit += 1;
            }
        }
        Ok(digits)
    }

    /// The number with these digits, most significant first.
    pub fn value(self, digits: &[u8]) -> BigUint {
        if let Numeration::Base(base) = self {
            return BigUint::from_radix_be(digits, base.into()).unwrap_or_default();
        }
        let mut value = BigInt::ZERO;
        let mut weights = Weights::new(self);
        for &digit in digits.iter().rev() {
            add_times(&mut value, digit.into(), weights.lowest());
            weights.rise();
        }
        value.into_parts().1
    }
}

/// As many neighbouring weights as fix the others. All those of a vast number would not fit in memory.
struct Weights {
    factors: Vec<i64>,
    /// The highest first.
    window: VecDeque<BigInt>,
}

fn add_times(total: &mut BigInt, factor: i64, number: &BigInt) {
    match factor {
        0 => {}
        1 => *total += number,
        -1 => *total -= number,
        _ => *total += number * factor,
    }
}

impl Weights {
    fn new(numeration: Numeration) -> Weights {
        let window = (0..numeration.phases()).rev().map(|place| numeration.count(place).into()).collect();
        Weights { factors: numeration.recurrence(), window }
    }

    fn lowest(&self) -> &BigInt {
        &self.window[self.window.len() - 1]
    }

    fn last_factor(&self) -> i64 {
        self.factors[self.factors.len() - 1]
    }

    fn rise(&mut self) {
        let mut next = self.window.pop_back().unwrap_or_default() * self.last_factor();
        self.factors.iter().zip(&self.window).for_each(|(&factor, weight)| add_times(&mut next, factor, weight));
        self.window.push_front(next);
    }

    fn fall(&mut self) {
        let mut rest = self.window.pop_front().unwrap_or_default();
        self.factors.iter().zip(&self.window).for_each(|(&factor, weight)| add_times(&mut rest, -factor, weight));
        self.window.push_back(if self.last_factor() == 1 { rest } else { rest / self.last_factor() });
    }
}
