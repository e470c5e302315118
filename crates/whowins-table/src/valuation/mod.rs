//! What is computed for each position, and how it follows from the position's options.
//!
//! The general engines decide in what order positions are visited, and leave the rest to a [`Valuation`]. A new kind of
//! value is one more implementation.

mod both;
mod grundy;
mod outcomes;
mod plies;
mod scores;

use whowins_rules::{Bonus, End, Outcome};

use crate::Value;
pub(crate) use both::Both;
pub(crate) use grundy::Grundy;
pub(crate) use outcomes::Outcomes;
pub(crate) use plies::Plies;
pub(crate) use scores::Scores;

/// A rule for the value of a position from which all play ends. Checkpoints hold the codes, so those must never change.
pub(crate) trait Valuation: Default + Send {
    /// A value as an engine stores it.
    type Code: Copy + PartialEq;
    /// What the options seen so far add up to.
    type Options: Copy;

    /// A value that is not known. A position with such an option gets it too.
    const UNKNOWN: Self::Code;

    /// The value of a position where play is over.
    fn ended(outcome: Outcome) -> Self::Code;
    /// The same, where there may be a payoff.
    fn ended_by(end: &End) -> Self::Code {
        Self::ended(end.outcome)
    }
    /// What a move with `bonus` to a position of value `target` is worth, as the value of a plain move's target.
    fn with_bonus(target: Self::Code, bonus: &Bonus) -> Self::Code {
        let turned = |value: Value| Value { outcome: value.outcome.opposite(), grundy: None, ..value };
        if bonus.again {
            Self::decode(target).map_or(Self::UNKNOWN, |value| Self::encode(turned(value)))
        } else {
            target
        }
    }

    /// Begins a position. Only one is under way at a time.
    fn no_options(&mut self) -> Self::Options;
    fn with_option(&mut self, options: Self::Options, option: Self::Code) -> Self::Options;
    /// The position's value, or `None` to leave one without options to the rules for a stuck player.
    fn value(&mut self, options: Self::Options) -> Option<Self::Code>;

    /// The value of two positions side by side, where their own values decide that.
    fn sum(_a: Self::Code, _b: Self::Code) -> Self::Code {
        Self::UNKNOWN
    }

    /// An engine calls this for each value that it stores, before that is any position's option.
    fn admit(&mut self, _code: Self::Code) {}

    /// Its share of `value`, which is unknown where that lacks it.
    fn encode(value: Value) -> Self::Code;
    fn decode(code: Self::Code) -> Option<Value>;
}
