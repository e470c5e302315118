//! Who wins, in two bits.

use whowins_rules::Outcome;

use super::Valuation;
use crate::Value;

/// The codes are in the order in which a player prefers them as options, after the unknown, which overrules them all.
#[derive(Default)]
pub(crate) struct Outcomes;

impl Outcomes {
    pub const LOSE: u32 = 1;
    pub const DRAW: u32 = 2;
    pub const WIN: u32 = 3;
    /// Worse than any option.
    pub const NO_OPTION: u32 = 4;

    #[inline(always)]
    pub fn outcome(code: u32) -> Option<Outcome> {
        match code {
            Outcomes::LOSE => Some(Outcome::Lose),
            Outcomes::DRAW => Some(Outcome::Draw),
            Outcomes::WIN => Some(Outcome::Win),
            _ => None,
        }
    }
}

impl Valuation for Outcomes {
    type Code = u32;
    /// The best so far.
    type Options = u32;

    const UNKNOWN: u32 = 0;

    #[inline(always)]
    fn ended(outcome: Outcome) -> u32 {
        match outcome {
            Outcome::Lose => Outcomes::LOSE,
            Outcome::Draw => Outcomes::DRAW,
            Outcome::Win => Outcomes::WIN,
        }
    }

    #[inline(always)]
    fn no_options(&mut self) -> u32 {
        Outcomes::NO_OPTION
    }

    #[inline(always)]
    fn with_option(&mut self, best: u32, option: u32) -> u32 {
        best.min(option)
    }

    #[inline(always)]
    fn value(&mut self, best: u32) -> Option<u32> {
        // Negation modulo 4 swaps a win and a loss, and keeps the other two codes.
        (best != Outcomes::NO_OPTION).then_some(best.wrapping_neg() % 4)
    }

    fn encode(value: Value) -> u32 {
        Outcomes::ended(value.outcome)
    }

    #[inline(always)]
    fn decode(code: u32) -> Option<Value> {
        Outcomes::outcome(code).map(Value::of_outcome)
    }
}
