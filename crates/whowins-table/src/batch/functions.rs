//! The tables behind the built-in sets.

use std::sync::Arc;

use whowins_analysis::{Interval, clamped};
use whowins_budget::{Budget, Meter, Reservation};
use whowins_rules::IntSet;

use super::{Built, Function, LIMIT, Unsupported};

/// The greatest number that is sieved, and the most members of a list.
const SIEVE: i64 = 1 << 28;
const MEMBERS: usize = 1 << 25;
/// How many entries are written between two payments.
const STRETCH: usize = 1 << 20;

/// Makes tables, and pays for them.
pub(super) struct Tables {
    pub memory: Reservation,
    pub meter: Meter,
    pub most_bytes: u64,
}

impl Tables {
    pub fn new(budget: &Budget) -> Tables {
        Tables { memory: budget.reservation(), meter: budget.meter(), most_bytes: u64::MAX }
    }

    fn make_room<T>(&mut self, list: &mut Vec<T>, more: usize) -> Built<()> {
        self.memory.make_room(list, more)?;
        if self.memory.bytes() <= self.most_bytes { Ok(()) } else { Err(Unsupported) }
    }

    /// The least prime factor of each composite number up to `top`, and 0 for the others.
    pub fn least_factors(&mut self, top: i64) -> Built<Vec<u16>> {
        let top = if top <= SIEVE { top.max(1) as usize } else { return Err(Unsupported) };
        let is_prime = |n: &usize| (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
        let primes: Vec<usize> = (2..=top.isqrt()).filter(is_prime).collect();
        let mut factors = Vec::new();
        self.make_room(&mut factors, top + 1)?;
        while factors.len() <= top {
            let start = factors.len();
            factors.resize((start + STRETCH).min(top + 1), 0);
            // The least prime comes last, and so stays.
            for &prime in primes.iter().rev() {
                let first = start.next_multiple_of(prime).max(prime * prime);
                factors.iter_mut().skip(first).step_by(prime).for_each(|factor| *factor = prime as u16);
            }
            self.meter.tick((factors.len() - start) as u64 / 4)?;
        }
        Ok(factors)
    }

    /// The members up to `top` of an ascending sequence.
    pub fn list(&mut self, members: impl Iterator<Item = i64>, top: i64) -> Built<Vec<i64>> {
        let mut list = Vec::new();
        for member in members.take_while(|&member| member <= top) {
            if list.len() == MEMBERS || member <= -LIMIT {
                return Err(Unsupported);
            }
            self.meter.tick(1)?;
            self.make_room(&mut list, 1)?;
            list.push(member);
        }
        Ok(list)
    }

    pub fn runs(&mut self, set: &IntSet) -> Built<Vec<Interval<i64>>> {
        let mut runs = Vec::new();
        self.meter.tick(set.runs().len() as u64)?;
        self.make_room(&mut runs, set.runs().len())?;
        runs.extend(set.runs().iter().map(|(low, high)| Interval::words(clamped(low), clamped(high))));
        Ok(runs)
    }
}

pub(crate) fn fibonacci() -> impl Iterator<Item = i64> {
    std::iter::successors(Some((1i64, 2i64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|(number, _)| number)
}

/// `base` is at least 2.
pub(super) fn powers(base: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(1i64), move |power| power.checked_mul(base))
}

/// The test whose answer for each number is `holds`.
pub(super) fn test(holds: impl Fn(i64) -> bool + Send + Sync + 'static) -> Function {
    Arc::new(move |values, out| out.iter_mut().zip(values).for_each(|(out, &value)| *out = i64::from(holds(value))))
}

/// The digits of a natural number as a bit set, for a base of 2 to 60, a few digits a look-up.
pub(super) fn digit_set(base: i64) -> Function {
    let width = 1024i64.ilog(base);
    let chunk = base.pow(width);
    let digits =
        |value: i64, count: u32| (0..count).fold(0i64, |set, place| set | 1 << (value / base.pow(place) % base));
    let padded: Vec<i64> = (0..chunk).map(|value| digits(value, width)).collect();
    let leading: Vec<i64> = (0..chunk).map(|value| digits(value, value.max(1).ilog(base) + 1)).collect();
    Arc::new(move |values, out| {
        // Neighbouring lanes mostly differ only in their last chunk.
        let mut start = 0;
        let mut upper = 0;
        let mut table = &leading[..];
        for (out, &value) in out.iter_mut().zip(values) {
            if (value - start) as u64 >= table.len() as u64 {
                let mut rest = value / chunk;
                start = rest * chunk;
                upper = 0;
                table = if rest == 0 { &leading } else { &padded };
                while rest > 0 {
                    upper |= if rest < chunk { leading[rest as usize] } else { padded[(rest % chunk) as usize] };
                    rest /= chunk;
                }
            }
            *out = upper | table[(value - start) as usize];
        }
    })
}

/// Puts the divisors of `value` into `out`, in no order. `factors` reaches `value`.
pub(super) fn divisors(value: i64, factors: &[u16], out: &mut Vec<i64>) {
    if value < 1 {
        return;
    }
    out.push(1);
    let mut rest = value as u32;
    let mut last = 0;
    let mut from = 0;
    while rest > 1 {
        let prime = if factors[rest as usize] == 0 { rest } else { u32::from(factors[rest as usize]) };
        // A repeated prime multiplies only what its last power added.
        let new = if prime == last { from } else { 0 }..out.len();
        rest /= prime;
        last = prime;
        from = out.len();
        new.for_each(|index| out.push(out[index] * i64::from(prime)));
    }
}
