//! The totals of a fold over any run of its rounds, in log n steps.

use std::ops::Range;

use whowins_rules::{BinOp, Fold};

use super::Span;

/// How a fold of numbers or conditions joins two totals, and its total of nothing.
#[derive(Clone, Copy)]
pub(super) struct Monoid {
    pub op: BinOp,
    pub unit: i128,
}

impl Monoid {
    pub fn of(fold: Fold) -> Option<Monoid> {
        let (op, unit) = match fold {
            Fold::Sum | Fold::Count => (BinOp::Add, 0),
            Fold::Nimsum => (BinOp::Xor, 0),
            Fold::Min => (BinOp::Min, i128::MAX),
            Fold::Max => (BinOp::Max, i128::MIN),
            Fold::Any => (BinOp::Max, 0),
            Fold::All => (BinOp::Min, 1),
            Fold::List | Fold::Mex => return None,
        };
        Some(Monoid { op, unit })
    }

    fn join(self, a: i128, b: i128) -> Option<i128> {
        if self.op == BinOp::Xor { Some(a ^ b) } else { Span::from(a).op(self.op, b.into())?.exact() }
    }
}

/// A segment tree: the rounds' totals are its second half, and each entry before is the total of two later ones.
pub(super) struct Tally {
    monoid: Monoid,
    totals: Vec<i128>,
}

impl Tally {
    pub const BYTES_A_ROUND: u64 = 3 * size_of::<i128>() as u64;

    pub fn new(monoid: Monoid, rounds: &[i128]) -> Option<Tally> {
        let mut totals = [rounds, rounds].concat();
        for entry in (1..rounds.len()).rev() {
            totals[entry] = monoid.join(totals[2 * entry], totals[2 * entry + 1])?;
        }
        Some(Tally { monoid, totals })
    }

    pub fn total(&self, rounds: Range<usize>) -> Option<i128> {
        let (mut from, mut to) = (rounds.start + self.totals.len() / 2, rounds.end + self.totals.len() / 2);
        let mut total = self.monoid.unit;
        while from < to {
            if from % 2 == 1 {
                total = self.monoid.join(total, self.totals[from])?;
            }
            if to % 2 == 1 {
                total = self.monoid.join(total, self.totals[to - 1])?;
            }
            (from, to) = (from.div_ceil(2), to / 2);
        }
        Some(total)
    }
}
