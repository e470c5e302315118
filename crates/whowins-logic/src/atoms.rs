//! Automata for atomic formulas.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use whowins_budget::Budget;

use crate::{Dfa, Error, Form, Numeration, Pattern, Track};

/// What is known of `Σ coefficient · track` from the digits so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Total {
    /// Its value, and in Fibonacci its value with each weight one place lower.
    Exact(i128, i128),
    /// Bit r tells whether the comparison holds after r more columns, whatever they are. This keeps the states for a
    /// constant c near log c, where exact values would need c.
    Decided(i128),
}

/// `Σ coefficient · track` against a bound.
struct Comparison {
    numeration: Numeration,
    equality: bool,
    bound: i128,
    /// The sums of the negative and of the positive coefficients.
    spread: [i128; 2],
}

impl Comparison {
    /// With r columns to come, the total lies between `ends[i] - spread[i]` for i = 0 and 1, where both `ends` follow
    /// the numeration's recurrence in r. Once they are on one side of the bound and moving away, they stay there.
    fn classify(&self, value: i128, lower: i128) -> Option<Total> {
        let first = |spread: i128| match self.numeration {
            Numeration::Base(base) => Some((value + spread, (value + spread).checked_mul(base.into())?)),
            Numeration::Fibonacci => Some((value + spread, value + lower + 2 * spread)),
        };
        let next = |(now, then): (i128, i128)| match self.numeration {
            Numeration::Base(base) => Some((then, then.checked_mul(base.into())?)),
            Numeration::Fibonacci => Some((then, now.checked_add(then)?)),
        };
        let above = |end: i128| end - self.spread[0] > self.bound;
        let below = |end: i128| end - self.spread[1] < self.bound;
        let mut low = first(self.spread[0])?;
        let mut high = first(self.spread[1])?;
        let mut holds = 0i128;
        for columns in 0..127 {
            if !above(low.0) && !below(high.0) {
                return Some(Total::Exact(value, lower));
            }
            holds |= i128::from(below(high.0)) << columns;
            let stays_above = low.0 >= 0 && low.1 >= 0 && above(low.0) && above(low.1);
            let stays_below = high.0 <= 0 && high.1 <= 0 && below(high.0) && below(high.1);
            if stays_above || stays_below {
                let holds = if stays_below { holds | -1 << columns } else { holds };
                return Some(Total::Decided(if self.equality { 0 } else { holds }));
            }
            low = next(low)?;
            high = next(high)?;
        }
        None
    }
}

fn word(value: &BigInt, bits: u64) -> Result<i128, Error> {
    value.to_i128().filter(|_| value.bits() <= bits).ok_or(Error::TooLarge)
}

/// The totals after one more column of zeros.
fn shifted(numeration: Numeration, value: i128, lower: i128) -> (i128, i128) {
    match numeration {
        Numeration::Base(base) => (value * i128::from(base), 0),
        Numeration::Fibonacci => (value + lower, value),
    }
}

/// The totals after one digit whose track has this coefficient. The limits on constants keep them below 2¹¹⁰.
fn added(numeration: Numeration, layer: usize, (value, lower): (i128, i128), amount: i128) -> (i128, i128) {
    let (value, lower) = if layer == 0 { shifted(numeration, value, lower) } else { (value, lower) };
    (value + amount, if numeration == Numeration::Fibonacci { lower + amount } else { 0 })
}

/// `form == 0`, or `form <= 0`.
pub(crate) fn linear(numeration: Numeration, form: &Form, equality: bool, budget: &Budget) -> Result<Dfa, Error> {
    let divisor = form.terms.values().fold(BigInt::ZERO, |divisor, coefficient| divisor.gcd(coefficient)).max(1.into());
    let (bound, rest) = (-&form.constant).div_mod_floor(&divisor);
    if equality && rest != BigInt::ZERO {
        return Ok(Dfa::constant(numeration, 0));
    }
    let coefficients =
        form.terms.values().map(|coefficient| word(&(coefficient / &divisor), 32)).collect::<Result<Vec<_>, _>>()?;
    let spread = [coefficients.iter().filter(|&&c| c < 0).sum(), coefficients.iter().filter(|&&c| c > 0).sum()];
    let comparison = Comparison { numeration, equality, bound: word(&bound, 100)?, spread };
    let tracks = Vec::from_iter(form.terms.keys().copied());
    let mut classes = FxHashMap::default();
    let step = |layer: usize, &(total, ()): &(Total, ()), digit: u8| {
        let last = layer + 1 == tracks.len();
        let total = match total {
            Total::Decided(holds) => Total::Decided(holds >> u8::from(last)),
            Total::Exact(value, lower) => {
                match added(numeration, layer, (value, lower), coefficients[layer] * i128::from(digit)) {
                    (value, lower) if last => classes
                        .entry((value, lower))
                        .or_insert_with(|| comparison.classify(value, lower))
                        .ok_or(Error::TooLarge)?,
                    (value, lower) => Total::Exact(value, lower),
                }
            }
        };
        Ok((total, ()))
    };
    let output = |(total, ()): &(Total, ())| match *total {
        Total::Decided(holds) => u32::from(holds & 1 == 1),
        Total::Exact(value, _) => u32::from(value == comparison.bound || (!equality && value < comparison.bound)),
    };
    Dfa::explore(numeration, &tracks, (Total::Exact(0, 0), ()), step, output, budget)
}

/// `form` is a multiple of `modulus`.
pub(crate) fn multiple(numeration: Numeration, form: &Form, modulus: &BigInt, budget: &Budget) -> Result<Dfa, Error> {
    let reduced = |value: &BigInt| word(&value.mod_floor(modulus), 32);
    let coefficients = form.terms.values().map(reduced).collect::<Result<Vec<_>, _>>()?;
    let wanted = reduced(&-&form.constant)?;
    let modulus = word(modulus, 30)? as u64;
    let tracks = Vec::from_iter(form.terms.keys().copied());
    let step = |layer: usize, &(value, lower): &(u32, u32), digit: u8| {
        let (value, lower) =
            added(numeration, layer, (value.into(), lower.into()), coefficients[layer] * i128::from(digit));
        Ok(((value as u64 % modulus) as u32, (lower as u64 % modulus) as u32))
    };
    Dfa::explore(numeration, &tracks, (0, 0), step, |&(value, _)| u32::from(i128::from(value) == wanted), budget)
}

pub(crate) fn pattern(numeration: Numeration, track: Track, pattern: Pattern, budget: &Budget) -> Result<Dfa, Error> {
    const FAILED: u32 = u32::MAX;
    if pattern.numeration() != Some(numeration) {
        return Err(Error::Numeration);
    }
    // State 0 is the start, which only the number 0 ends in.
    let build = |step: &dyn Fn(u32, u8) -> u32, accepts: &dyn Fn(u32) -> bool| {
        let step = |_, &state: &u32, digit| if state == FAILED { FAILED } else { step(state, digit) };
        Dfa::from_machine(numeration, &[track], 0, step, |&state| u32::from(state != FAILED && accepts(state)), budget)
    };
    let one_then_zeros = |period: u32| {
        build(&|state, digit| if digit == u8::from(state == 0) { state % period + 1 } else { FAILED }, &|state| {
            state == 1
        })
    };
    match pattern {
        Pattern::Power(base) => one_then_zeros(base.ilog(numeration.radix() as u64)),
        Pattern::Fibonacci => one_then_zeros(1),
        Pattern::HasDigit { digit: wanted, .. } => {
            build(&|state, digit| if state == 2 || digit == wanted { 2 } else { 1 }, &|state| {
                state == 2 || (state == 0 && wanted == 0)
            })
        }
        Pattern::Ones { count, modulus } => {
            let step = |ones: u32, digit: u8| {
                modulus.map_or((ones + u32::from(digit)).min(count + 1), |modulus| (ones + u32::from(digit)) % modulus)
            };
            build(&step, &|ones| ones == count)
        }
    }
}

pub(crate) fn bitwise(
    numeration: Numeration,
    table: [bool; 4],
    roles: [Track; 3],
    budget: &Budget,
) -> Result<Dfa, Error> {
    const FAILED: u32 = 8;
    if numeration != Numeration::Base(2) {
        return Err(Error::Numeration);
    }
    let mut tracks = roles;
    tracks.sort_unstable();
    // A node holds the bits of this column so far: x, y, z from high to low.
    let step = |layer: usize, &bits: &u32, digit: u8| {
        let bits = bits | u32::from(digit) << roles.iter().rev().position(|&role| role == tracks[layer]).unwrap_or(0);
        match layer {
            _ if bits >= FAILED => FAILED,
            2 if table[bits as usize >> 1] == (bits & 1 == 1) => 0,
            2 => FAILED,
            _ => bits,
        }
    };
    Dfa::from_machine(numeration, &tracks, 0, step, |&bits| u32::from(bits == 0), budget)
}
