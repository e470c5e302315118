//! The tables behind the built-in sets.

use std::sync::Arc;

use whowins_budget::Reservation;
use whowins_rules::{Int, IntSet};

use super::{Built, Function, LIMIT, Unsupported};

/// The greatest number that is sieved, and the most members of a list.
const SIEVE: i64 = 1 << 28;
const MEMBERS: usize = 1 << 25;

/// The nearest number within ± [`LIMIT`].
pub(super) fn clamped(value: &Int) -> i64 {
    value.to_i64().unwrap_or(if value.is_negative() { -LIMIT } else { LIMIT }).clamp(-LIMIT, LIMIT)
}

pub(super) fn runs(set: &IntSet) -> Vec<(i64, i64)> {
    set.runs().iter().map(|(low, high)| (clamped(low), clamped(high))).collect()
}

/// The least prime factor of each composite number up to `top`, and 0 for the others.
pub(super) fn least_factors(top: i64, memory: &mut Reservation) -> Built<Vec<u16>> {
    let top = if top <= SIEVE { top.max(1) as usize } else { return Err(Unsupported) };
    let mut factors = memory.filled(0, top + 1).map_err(|_| Unsupported)?;
    let is_prime = |n: &usize| (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
    for prime in (2..=top.isqrt()).rev().filter(is_prime) {
        factors[prime * prime..].iter_mut().step_by(prime).for_each(|factor| *factor = prime as u16);
    }
    Ok(factors)
}

/// The members up to `top` of an ascending sequence.
pub(super) fn list(members: impl Iterator<Item = i64>, top: i64, memory: &mut Reservation) -> Built<Vec<i64>> {
    let mut list = Vec::new();
    for member in members.take_while(|&member| member <= top) {
        memory.push(&mut list, member).ok().filter(|()| list.len() <= MEMBERS && member > -LIMIT).ok_or(Unsupported)?;
    }
    Ok(list)
}

pub(super) fn fibonacci() -> impl Iterator<Item = i64> {
    std::iter::successors(Some((1i64, 2i64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|pair| pair.0)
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
            if (value - start) as usize >= table.len() {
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
