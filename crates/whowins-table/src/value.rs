//! What is known about a position.

use whowins_rules::Outcome;

/// Which values to compute besides the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// The length of play. For sums and splits it needs a search over whole sums, which is exponential.
    pub plies: bool,
    /// The Grundy value.
    pub grundy: bool,
    /// The score. The outcome of a scoring game alone may take less work.
    pub score: bool,
}

impl Wanted {
    /// The outcome alone.
    pub const OUTCOME: Wanted = Wanted { plies: false, grundy: false, score: false };
    /// The outcome and the Grundy value.
    pub const GRUNDY: Wanted = Wanted { grundy: true, ..Wanted::OUTCOME };
    /// The outcome and the plies.
    pub const PLIES: Wanted = Wanted { plies: true, ..Wanted::OUTCOME };
    /// The outcome and the score.
    pub const SCORE: Wanted = Wanted { score: true, ..Wanted::OUTCOME };
    /// Everything.
    pub const ALL: Wanted = Wanted { plies: true, grundy: true, score: true };
}

/// The value of a position or a sum, for the player to move. What was not wanted may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Who wins.
    pub outcome: Outcome,
    /// The moves to the end when the winner hurries and the loser delays; a draw has none, nor has a scoring game.
    pub plies: Option<u64>,
    /// The Grundy value, where the position has one.
    pub grundy: Option<u64>,
    /// In a scoring game, the final lead of the player to move.
    pub score: Option<i128>,
}

impl Value {
    /// With nothing else known.
    #[inline]
    pub fn of_outcome(outcome: Outcome) -> Value {
        Value { outcome, plies: None, grundy: None, score: None }
    }

    pub(crate) fn of_score(score: i128) -> Value {
        Value { score: Some(score), ..Value::of_outcome(Outcome::of_lead(score.cmp(&0))) }
    }

    /// Under normal play.
    #[inline]
    pub(crate) fn of_grundy(grundy: u64) -> Value {
        let outcome = if grundy == 0 { Outcome::Lose } else { Outcome::Win };
        Value { grundy: Some(grundy), ..Value::of_outcome(outcome) }
    }

    /// With what it lacks taken from `other`, which is of the same position.
    #[inline]
    pub(crate) fn filled_from(self, other: Value) -> Value {
        Value { plies: self.plies.or(other.plies), grundy: self.grundy.or(other.grundy), ..self }
    }
}

/// The value of a sum under normal play, by the Sprague–Grundy theorem.
#[derive(Clone, Copy, Default)]
pub(crate) struct NimSum(u64);

impl NimSum {
    /// Adds some copies of a part. An even number of them cancel.
    #[inline]
    pub fn add(&mut self, grundy: u64, copies_are_odd: bool) {
        self.0 ^= if copies_are_odd { grundy } else { 0 };
    }

    #[inline]
    pub fn value(self) -> Value {
        Value::of_grundy(self.0)
    }
}
