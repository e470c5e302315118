//! Who wins, and after how many moves when the winner hurries and the loser delays.

use whowins_rules::Outcome;

use super::Valuation;
use crate::Value;

/// The best option has the least code: the unknown, then losses from the quickest, the draw, and wins from the slowest.
#[derive(Default)]
pub(crate) struct Plies;

const LOST_AT_ONCE: u32 = 1;
const DRAWN: u32 = 1 << 31;
const WON_AT_ONCE: u32 = u32::MAX - 1;

impl Plies {
    /// Worse than any option.
    pub const NO_OPTION: u32 = u32::MAX;
    /// With no more positions than this, no play is long enough to reach the draw's code.
    pub const MOST_POSITIONS: usize = (1 << 31) - 16;
}

impl Valuation for Plies {
    type Code = u32;
    /// The best so far.
    type Options = u32;

    const UNKNOWN: u32 = 0;

    #[inline(always)]
    fn ended(outcome: Outcome) -> u32 {
        match outcome {
            Outcome::Lose => LOST_AT_ONCE,
            Outcome::Draw => DRAWN,
            Outcome::Win => WON_AT_ONCE,
        }
    }

    #[inline(always)]
    fn no_options(&mut self) -> u32 {
        Plies::NO_OPTION
    }

    #[inline(always)]
    fn with_option(&mut self, best: u32, option: u32) -> u32 {
        best.min(option)
    }

    #[inline(always)]
    fn value(&mut self, best: u32) -> Option<u32> {
        match best {
            Plies::NO_OPTION => None,
            Plies::UNKNOWN | DRAWN => Some(best),
            lost @ ..DRAWN => Some(WON_AT_ONCE - (lost - LOST_AT_ONCE + 1)),
            won => Some(LOST_AT_ONCE + (WON_AT_ONCE - won + 1)),
        }
    }

    fn encode(value: Value) -> u32 {
        match (value.outcome, value.plies) {
            (Outcome::Draw, _) => DRAWN,
            (_, None) => Plies::UNKNOWN,
            (Outcome::Lose, Some(plies)) => LOST_AT_ONCE + plies as u32,
            (Outcome::Win, Some(plies)) => WON_AT_ONCE - plies as u32,
        }
    }

    #[inline]
    fn decode(code: u32) -> Option<Value> {
        let after = |outcome, plies: u32| Value { plies: Some(plies.into()), ..Value::of_outcome(outcome) };
        match code {
            Plies::UNKNOWN | Plies::NO_OPTION => None,
            DRAWN => Some(Value::of_outcome(Outcome::Draw)),
            ..DRAWN => Some(after(Outcome::Lose, code - LOST_AT_ONCE)),
            _ => Some(after(Outcome::Win, WON_AT_ONCE - code)),
        }
    }
}
