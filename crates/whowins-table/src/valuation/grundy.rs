//! Grundy values: the least natural number that is no option's value. They mean something only under normal play.

use whowins_rules::Outcome;

use super::Valuation;
use crate::Value;

/// A code is the value itself, unless it has one of the two top bits.
pub(crate) struct Grundy {
    /// For each value, the last position that had it as an option. It covers a power of two above every value, and so
    /// every xor of them; one spare entry at the end takes the codes that are no value.
    last_seen: Vec<u32>,
    /// Counts the positions, so that nothing need be cleared between them.
    position: u32,
}

impl Grundy {
    /// Changes nothing as an option, and is no position's value.
    pub const NO_OPTION: u32 = 1 << 30;
    const FLAGS: u32 = Grundy::NO_OPTION | Grundy::UNKNOWN;

    /// The least value from `from` on that no option of the present position has.
    #[inline(always)]
    pub fn absent_from(&self, from: usize) -> usize {
        let values = &self.last_seen[from..self.last_seen.len() - 1];
        from + values.iter().take_while(|&&last| last == self.position).count()
    }

    /// The code of a mex.
    #[inline(always)]
    pub fn code(value: usize) -> u32 {
        if value < Grundy::NO_OPTION as usize { value as u32 } else { Grundy::UNKNOWN }
    }
}

impl Default for Grundy {
    fn default() -> Grundy {
        Grundy { last_seen: vec![0; 2], position: 0 }
    }
}

impl Valuation for Grundy {
    type Code = u32;
    /// The OR of their codes.
    type Options = u32;

    const UNKNOWN: u32 = 1 << 31;

    #[inline(always)]
    fn ended(_: Outcome) -> u32 {
        0
    }

    #[inline(always)]
    fn no_options(&mut self) -> u32 {
        self.position += 1;
        0
    }

    #[inline(always)]
    fn with_option(&mut self, all: u32, option: u32) -> u32 {
        let spare = self.last_seen.len() - 1;
        self.last_seen[spare.min(option as usize)] = self.position;
        all | option
    }

    #[inline(always)]
    fn value(&mut self, all: u32) -> Option<u32> {
        Some(if all >= Grundy::UNKNOWN { Grundy::UNKNOWN } else { Grundy::code(self.absent_from(0)) })
    }

    #[inline(always)]
    fn sum(a: u32, b: u32) -> u32 {
        (a ^ b) | (a & b & Grundy::FLAGS)
    }

    #[inline(always)]
    fn admit(&mut self, code: u32) {
        if code < Grundy::NO_OPTION && code as usize + 1 >= self.last_seen.len() {
            self.last_seen = vec![0; (code as usize + 1).next_power_of_two() + 1];
        }
    }

    fn encode(value: Value) -> u32 {
        value.grundy.map_or(Grundy::UNKNOWN, |grundy| Grundy::code(grundy as usize))
    }

    #[inline(always)]
    fn decode(code: u32) -> Option<Value> {
        (code & Grundy::FLAGS == 0).then(|| Value::of_grundy(code.into()))
    }
}
