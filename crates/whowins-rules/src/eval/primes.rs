//! Primality and divisors. Both are certain: below 2⁶⁴ by deterministic tests, and beyond that only where small factors
//! settle it, since a probable answer is not good enough.

use std::collections::BTreeMap;

use whowins_words::words;

use num_prime::nt_funcs::{factorize64, is_prime64};

use super::Calculator;
use crate::{Diagnostic, Error, Int, IntSet, Span};

/// Past 2⁶⁴, the factors that are tried to show that a number is no prime, and to take one apart.
const TRIED_FOR_PRIMALITY: u64 = 1000;
const TRIED_FOR_DIVISORS: u64 = 1 << 16;

fn beyond_words(span: Span, value: &Int) -> Error {
    let message =
        words!("{} is too large to test for primality or to factor", "{} 太大，无法判断素性或分解", value.brief());
    let hint = words!(
        "`primes` and `divisors` work below 2**64, and beyond that only for numbers with small factors",
        "`primes` 和 `divisors` 适用于 2**64 以下的数；更大的数必须只含小因子"
    );
    Diagnostic::at(span, message).hint(hint).into()
}

/// Whether a machine word is prime.
pub fn is_prime_word(word: u64) -> bool {
    is_prime64(word)
}

/// How often each prime divides a word above 1.
pub fn prime_factors(word: u64) -> BTreeMap<u64, usize> {
    factorize64(word)
}

impl Calculator {
    pub(super) fn is_prime(&mut self, value: &Int, span: Span) -> Result<bool, Error> {
        if let Some(word) = value.to_u64() {
            self.meter.tick(value.bits() / 2)?;
            return Ok(is_prime64(word));
        }
        if value.is_negative() {
            return Ok(false);
        }
        for factor in 2..TRIED_FOR_PRIMALITY {
            if self.divided(value, factor)?.is_some() {
                return Ok(false);
            }
        }
        Err(beyond_words(span, value))
    }

    /// The quotient, where nothing is left over.
    fn divided(&mut self, value: &Int, factor: u64) -> Result<Option<Int>, Error> {
        self.meter.tick(8 + value.bits() / 64)?;
        Ok(value.div_mod(&factor.into()).filter(|(_, left)| left.is_zero()).map(|(quotient, _)| quotient))
    }

    /// How often each prime divides a positive number.
    fn factors(&mut self, value: &Int, span: Span) -> Result<BTreeMap<u64, usize>, Error> {
        let mut factors = BTreeMap::new();
        let mut rest = value.clone();
        let mut small = 2;
        let word = loop {
            if let Some(word) = rest.to_u64() {
                break word;
            }
            match self.divided(&rest, small)? {
                Some(quotient) => {
                    rest = quotient;
                    *factors.entry(small).or_insert(0) += 1;
                }
                None if small < TRIED_FOR_DIVISORS => small += 1,
                None => return Err(beyond_words(span, value)),
            }
        };
        if word > 1 {
            // Pollard's method takes about the fourth root.
            self.meter.tick(1 << (rest.bits() / 4))?;
            for (prime, times) in factorize64(word) {
                *factors.entry(prime).or_insert(0) += times;
            }
        }
        Ok(factors)
    }

    pub(super) fn divisors(&mut self, value: &Int, span: Span) -> Result<IntSet, Error> {
        if *value < Int::ONE {
            return Ok(IntSet::default());
        }
        let factors = self.factors(value, span)?;
        let count = factors.values().fold(1_u64, |count, &times| count.saturating_mul(times as u64 + 1));
        let each = size_of::<(Int, Int)>() as u64 + value.heap_bytes();
        let room = self.meter.budget().reserve(count.saturating_mul(each))?;
        self.meter.tick(20)?;
        let mut runs = Vec::with_capacity(count as usize);
        runs.push((Int::ONE, Int::ONE));
        for (prime, times) in factors {
            for index in 0..runs.len() * times {
                let (earlier, _) = &runs[index];
                let divisor = earlier * &Int::from(prime);
                self.meter.tick(2 + divisor.bits() / 64)?;
                runs.push((divisor.clone(), divisor));
            }
        }
        Ok(IntSet::paid_for(runs, room, &mut self.meter)?)
    }
}
