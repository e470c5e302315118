//! The one-move test, which needs no solving: the value of a start must follow from those of its options.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{CmpOp, Error, Int, Outcome, Sum};

use crate::moves::{Goal, Quest, Referee, after_move};
use crate::samples::Size;
use crate::{Quantity, Verdict};

/// The steps of one search for a move, and how many more it gets for each byte of the position.
const EFFORT: u64 = 25_000;
const EFFORT_A_BYTE: u64 = 12;
/// A constant of the rules is tried as a length up to this.
const LONGEST: i128 = 2_000;
const SPREADS: [i128; 10] = [1, 2, 3, 6, 25, 100, 5_000, 1_000_000_000, 1_000_000_000_000, 1_000_000_000_000_000_000];

/// What the test says of one start.
pub(super) enum Tested {
    /// Its value agrees with the options that were looked at. Play may go on to this one, which bears it out.
    Passed(Option<Sum>),
    Failed,
    /// No option was found that tells anything.
    Open,
}

/// Tests the claim that `start`, where play is not over, has that value.
pub(super) fn test(
    referee: Referee<'_>,
    start: &Sum,
    claimed: &Verdict,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Tested, Error> {
    let worth = claimed.worth();
    // No move may meet the first goal, and some move must meet the second.
    let (forbidden, needed) = match referee.rule.quantity() {
        Quantity::Grundy => (Some(Goal(CmpOp::Eq, worth.clone())), lesser(&worth, rng).map(|to| Goal(CmpOp::Eq, to))),
        Quantity::Outcome if claimed.outcome == Outcome::Win => (None, Some(Goal(CmpOp::Eq, worth))),
        Quantity::Outcome if claimed.outcome == Outcome::Lose => (Some(Goal(CmpOp::Gt, worth)), None),
        Quantity::Outcome | Quantity::Score => (Some(Goal(CmpOp::Gt, worth.clone())), Some(Goal(CmpOp::Eq, worth))),
    };
    let effort = EFFORT + EFFORT_A_BYTE * start.bytes();
    let seek = |goal| Quest { referee, sum: start, goal, limit: 1, effort }.seek(budget);
    let mut tested = Tested::Open;
    if let Some(found) = forbidden.map(seek).transpose()? {
        if !found.moves.is_empty() {
            return Ok(Tested::Failed);
        }
        if found.has_judged {
            tested = Tested::Passed(None);
        }
    }
    if let Some(found) = needed.map(seek).transpose()? {
        match found.moves.first() {
            Some((part, left, _)) => tested = Tested::Passed(Some(after_move(start, *part, left))),
            None if found.is_complete && found.has_judged => tested = Tested::Failed,
            None => {}
        }
    }
    Ok(tested)
}

/// A Grundy value below this one.
fn lesser(grundy: &Int, rng: &mut Rng) -> Option<Int> {
    let below = grundy.to_u64().unwrap_or(u64::MAX).checked_sub(1).filter(|_| !grundy.is_negative())?;
    Some([0, below, rng.u64(..=below)][rng.usize(..3)].into())
}

/// The size of the test of that number. The first ones go through the constants, as lengths and as members.
pub(super) fn size(number: usize, constants: &[i128], rng: &mut Rng) -> Size {
    let spread = SPREADS[rng.usize(..SPREADS.len())];
    let constant = constants.get(number / 4 % constants.len().max(1)).copied();
    let near = |constant: i128, rng: &mut Rng| (constant + [-1, 0, 0, 0, 1, 1, 2][rng.usize(..7)]) as usize;
    match (number % 4, constant) {
        (0, Some(constant)) if (6..=LONGEST).contains(&constant) => {
            Size { length: near(constant, rng), spread, landmark: None }
        }
        (0 | 1, Some(constant)) if constant > 6 => {
            let spread = [3, 6, spread, constant][rng.usize(..4)];
            Size { length: rng.usize(1..=6), spread, landmark: Some(constant) }
        }
        _ if spread >= 100 && rng.u8(..4) > 0 => Size { length: rng.usize(1..=12), spread, landmark: None },
        _ => {
            let length = if rng.u8(..8) == 0 { rng.usize(100..=160) } else { rng.usize(10..=50) };
            Size { length, spread, landmark: None }
        }
    }
}
