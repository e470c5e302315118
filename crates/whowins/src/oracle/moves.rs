//! Good moves, found by trying every move.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use whowins_rules::{Outcome, Sum};
use whowins_table::Wanted;

use super::Oracle;
use crate::error::Inner;

/// What `sum` becomes when one copy of its part `index` is replaced by `left`.
pub(crate) fn after(sum: &Sum, index: usize, left: &Sum) -> Sum {
    let mut next = Sum::default();
    for (at, (position, copies)) in sum.parts().enumerate() {
        next.push(position, copies - i64::from(at == index));
        if at == index {
            next.extend(left);
        }
    }
    next
}

impl Oracle {
    /// The first `limit` moves that keep `outcome`, and whether there are more.
    pub(super) fn table_moves(
        &mut self,
        sum: &Sum,
        outcome: Outcome,
        plies: bool,
        limit: usize,
    ) -> Inner<(Vec<(usize, Sum)>, bool)> {
        let (mut best, mut more) = (BTreeSet::new(), false);
        let Oracle { evaluator, solver, budget, .. } = self;
        for (index, (position, _)) in sum.parts().enumerate() {
            if outcome == Outcome::Lose || evaluator.ending(position)?.is_some() {
                break;
            }
            evaluator.each_move(position, |left| {
                let value = solver.value(&after(sum, index, left), Wanted { plies, grundy: false }, budget)?;
                if value.outcome == outcome.opposite() {
                    best.insert((value.plies.filter(|_| plies), index, left.clone()));
                    more |= best.len() > limit && best.pop_last().is_some();
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok((best.into_iter().map(|(_, index, left)| (index, left)).collect(), more))
    }
}
