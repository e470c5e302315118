//! Automata for the atomic formulas about a linear form.
//!
//! A prefix of a number stands for the words before it, counted by the phase in which they end. One more digit
//! multiplies those *counts* by a matrix and adds itself to phase 0, and their sum is the prefix's value. All that is
//! linear, so the counts of `Σ coefficient · track` follow from the digits in the same way.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use whowins_budget::Budget;

use crate::numeration::MOST_PHASES;
use crate::{Dfa, Error, Form, Numeration};

/// By phase. Those that a numeration lacks stay 0.
type Counts<const N: usize> = [i128; N];

/// By the phases after and before a digit: how many digits lead that way.
struct Ways<const N: usize>([[u8; N]; N]);

impl<const N: usize> Ways<N> {
    fn new(numeration: Numeration) -> Ways<N> {
        let ways = |from: usize, to| if from < numeration.phases() { numeration.ways(from, to) } else { 0 };
        Ways(std::array::from_fn(|to| std::array::from_fn(|from| ways(from, to))))
    }

    /// The counts after one more column of zeros, unless they come near an overflow.
    fn shifted(&self, counts: Counts<N>) -> Option<Counts<N>> {
        let reached = |ways: [u8; N]| ways.iter().zip(counts).map(|(&ways, count)| i128::from(ways) * count).sum();
        counts.iter().all(|count| count.unsigned_abs() < 1 << 112).then(|| self.0.map(reached))
    }

    /// The counts after a digit of track number `layer` that is worth `amount`.
    fn added(&self, layer: usize, counts: Counts<N>, amount: i128) -> Result<Counts<N>, Error> {
        Ok(plus(if layer == 0 { self.shifted(counts).ok_or(Error::TooLarge)? } else { counts }, amount))
    }
}

fn plus<const N: usize>(mut counts: Counts<N>, amount: i128) -> Counts<N> {
    counts[0] += amount;
    counts
}

fn value(counts: &[i128]) -> i128 {
    counts.iter().sum()
}

/// What is known of `Σ coefficient · track` from the digits so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Total<const N: usize> {
    Exact(Counts<N>),
    /// Bit r tells whether the comparison holds after r more columns, whatever they are. This keeps the states for a
    /// constant c near log c, where exact values would need c.
    Decided(i128),
}

/// `Σ coefficient · track` against a bound.
struct Comparison<const N: usize> {
    ways: Ways<N>,
    equality: bool,
    bound: i128,
    /// The sums of the negative and of the positive coefficients.
    spread: [i128; 2],
}

impl<const N: usize> Comparison<N> {
    /// The r columns to come give each track less than the weight of place r. So the total will lie between
    /// `low - spread[0]` and `high - spread[1]`, where both are shifted r times. Counts of one sign keep it, and their
    /// value only moves away from 0.
    fn classify(&self, counts: Counts<N>) -> Option<Total<N>> {
        let mut low = plus(counts, self.spread[0]);
        let mut high = plus(counts, self.spread[1]);
        let mut holds = 0i128;
        for columns in 0..127 {
            let is_above = value(&low) - self.spread[0] > self.bound;
            let is_below = value(&high) - self.spread[1] < self.bound;
            if !is_above && !is_below {
                return Some(Total::Exact(counts));
            }
            holds |= i128::from(is_below) << columns;
            let stays_above = is_above && low.iter().all(|&count| count >= 0);
            let stays_below = is_below && high.iter().all(|&count| count <= 0);
            if stays_above || stays_below {
                let holds = if stays_below { holds | -1 << columns } else { holds };
                return Some(Total::Decided(if self.equality { 0 } else { holds }));
            }
            low = self.ways.shifted(low)?;
            high = self.ways.shifted(high)?;
        }
        None
    }
}

fn word(value: &BigInt, bits: u64) -> Result<i128, Error> {
    value.to_i128().filter(|_| value.bits() <= bits).ok_or(Error::TooLarge)
}

/// `form == 0`, or `form <= 0`.
pub(crate) fn linear(numeration: Numeration, form: &Form, equality: bool, budget: &Budget) -> Result<Dfa, Error> {
    match numeration.phases() {
        1 => linear_within::<1>(numeration, form, equality, budget),
        2 => linear_within::<2>(numeration, form, equality, budget),
        _ => linear_within::<MOST_PHASES>(numeration, form, equality, budget),
    }
}

/// The same for a numeration of at most `N` phases.
fn linear_within<const N: usize>(
    numeration: Numeration,
    form: &Form,
    equality: bool,
    budget: &Budget,
) -> Result<Dfa, Error> {
    let divisor = form.terms.values().fold(BigInt::ZERO, |divisor, coefficient| divisor.gcd(coefficient)).max(1.into());
    let (bound, rest) = (-&form.constant).div_mod_floor(&divisor);
    if equality && rest != BigInt::ZERO {
        return Ok(Dfa::constant(numeration, 0));
    }
    let coefficients =
        form.terms.values().map(|coefficient| word(&(coefficient / &divisor), 32)).collect::<Result<Vec<_>, _>>()?;
    let spread = [coefficients.iter().filter(|&&c| c < 0).sum(), coefficients.iter().filter(|&&c| c > 0).sum()];
    let comparison = Comparison::<N> { ways: Ways::new(numeration), equality, bound: word(&bound, 100)?, spread };
    let tracks = Vec::from_iter(form.terms.keys().copied());
    let mut classes = FxHashMap::default();
    let step = |layer: usize, &(total, ()): &(Total<N>, ()), digit: u8| {
        let last = layer + 1 == tracks.len();
        let total = match total {
            Total::Decided(holds) => Total::Decided(holds >> u8::from(last)),
            Total::Exact(counts) => {
                match comparison.ways.added(layer, counts, coefficients[layer] * i128::from(digit))? {
                    counts if last => {
                        classes.entry(counts).or_insert_with(|| comparison.classify(counts)).ok_or(Error::TooLarge)?
                    }
                    counts => Total::Exact(counts),
                }
            }
        };
        Ok((total, ()))
    };
    let output = |(total, ()): &(Total<N>, ())| match total {
        Total::Decided(holds) => u32::from(holds & 1 == 1),
        Total::Exact(counts) if equality => u32::from(value(counts) == comparison.bound),
        Total::Exact(counts) => u32::from(value(counts) <= comparison.bound),
    };
    Dfa::explore(numeration, &tracks, (Total::Exact([0; N]), ()), step, output, budget)
}

/// `form` is a multiple of `modulus`.
pub(crate) fn multiple(numeration: Numeration, form: &Form, modulus: &BigInt, budget: &Budget) -> Result<Dfa, Error> {
    match numeration.phases() {
        1 => multiple_within::<1>(numeration, form, modulus, budget),
        2 => multiple_within::<2>(numeration, form, modulus, budget),
        _ => multiple_within::<MOST_PHASES>(numeration, form, modulus, budget),
    }
}

/// The same for a numeration of at most `N` phases.
fn multiple_within<const N: usize>(
    numeration: Numeration,
    form: &Form,
    modulus: &BigInt,
    budget: &Budget,
) -> Result<Dfa, Error> {
    let reduced = |value: &BigInt| word(&value.mod_floor(modulus), 32);
    let coefficients = form.terms.values().map(reduced).collect::<Result<Vec<_>, _>>()?;
    let wanted = reduced(&-&form.constant)? as u64;
    let modulus = word(modulus, 30)? as u64;
    let tracks = Vec::from_iter(form.terms.keys().copied());
    let ways = Ways::<N>::new(numeration);
    let step = |layer: usize, &(rests, ()): &([u32; N], ()), digit: u8| {
        let counts = ways.added(layer, rests.map(i128::from), coefficients[layer] * i128::from(digit))?;
        Ok((counts.map(|count| (count as u64 % modulus) as u32), ()))
    };
    let output = |(rests, ()): &([u32; N], ())| u32::from(value(&rests.map(i128::from)) as u64 % modulus == wanted);
    Dfa::explore(numeration, &tracks, ([0; N], ()), step, output, budget)
}
