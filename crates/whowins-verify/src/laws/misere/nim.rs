//! The rule of misère Nim, and the games that follow it.
//!
//! Each position is *fickle* or *firm*, and a sum is fickle when all its parts are. The rule: a fickle sum is lost
//! exactly when its Grundy value under normal play is 1, and a firm one exactly when that is 0. It holds for all sums
//! if play ends and the game is *tame*:
//!
//! 1. a position without a move is fickle, and a fickle one has the value 0 or 1;
//! 2. a move from 0 to 1, or from 1 to 0, keeps the kind;
//! 3. a fickle 0 that has a move has one to a 1;
//! 4. a larger value has moves to a 0 and a 1 of the same kind.
//!
//! A move between two losses would change both the kind and the value, with all other parts fickle, against 2. A fickle
//! win with a move goes to a fickle 1, by 2 and 3. A firm win makes the move of normal play. Should that leave a fickle
//! sum, it was made from a larger value, by 2, and then 4 offers a fickle 1 or a firm 0.

use whowins_rules::{Int, Outcome};

use crate::outcome_of;

/// What the rule needs to know of a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    /// Its Grundy value under normal play.
    pub nimber: Int,
    /// Whether all its parts are fickle.
    pub is_fickle: bool,
}

impl Genus {
    /// The genus that a table holds as `code`.
    pub fn of_code(code: u32) -> Genus {
        Genus { nimber: (code >> 1).into(), is_fickle: code & FIRM == 0 }
    }

    /// Who wins by the rule.
    pub fn outcome(&self) -> Outcome {
        outcome_of(self.nimber == Int::from(u8::from(self.is_fickle)))
    }
}

/// In a table a genus is twice the Grundy value, and this more where it is firm.
const FIRM: u32 = 1;
const FICKLE: u32 = 0;

/// The code of a sum, from those of two parts.
pub(super) fn plus(a: u32, b: u32) -> u32 {
    (a ^ b) | (a & b & FIRM)
}

/// The one code that keeps the four conditions, given the ascending codes that the moves leave; `None` where none does.
pub(super) fn code(options: &[u32]) -> Option<u32> {
    let has = |nimber: u32, kind: u32| options.binary_search(&(2 * nimber + kind)).is_ok();
    let nimber = options.iter().fold(0, |least, option| least + u32::from(option >> 1 == least));
    let kind = match nimber {
        _ if options.is_empty() => FICKLE,
        0 | 1 if !has(1 - nimber, FICKLE) => FIRM,
        0 | 1 if !has(1 - nimber, FIRM) => FICKLE,
        2.. if [FICKLE, FIRM].iter().any(|&kind| has(0, kind) && has(1, kind)) => FIRM,
        _ => return None,
    };
    nimber.checked_mul(2).map(|twice| twice + kind)
}
