//! The final lead of the player to move, when each wants the largest.

use whowins_rules::{Bonus, End, Outcome};

use super::Valuation;
use crate::Value;

/// The best option leaves the other player the least lead. A lead that does not fit is unknown, which is less still.
#[derive(Default)]
pub(crate) struct Scores;

impl Valuation for Scores {
    type Code = i128;
    /// The best so far.
    type Options = Option<i128>;

    const UNKNOWN: i128 = i128::MIN;

    fn ended(_: Outcome) -> i128 {
        0
    }

    fn ended_by(end: &End) -> i128 {
        end.payoff.to_i128().unwrap_or(Scores::UNKNOWN)
    }

    fn with_bonus(target: i128, bonus: &Bonus) -> i128 {
        let others_lead = || {
            let movers_lead = target.checked_neg().map(|negated| if bonus.again { target } else { negated })?;
            movers_lead.checked_add(bonus.gain.to_i128()?)?.checked_neg()
        };
        others_lead().unwrap_or(Scores::UNKNOWN)
    }

    fn no_options(&mut self) -> Option<i128> {
        None
    }

    fn with_option(&mut self, best: Option<i128>, option: i128) -> Option<i128> {
        Some(best.map_or(option, |best| best.min(option)))
    }

    fn value(&mut self, best: Option<i128>) -> Option<i128> {
        best.map(|least| least.checked_neg().unwrap_or(Scores::UNKNOWN))
    }

    fn encode(value: Value) -> i128 {
        value.score.unwrap_or(Scores::UNKNOWN)
    }

    fn decode(code: i128) -> Option<Value> {
        (code != Scores::UNKNOWN).then(|| Value::of_score(code))
    }
}
