//! Take-and-break games inside a wider one, such as the rows that are left once a ring of coins is broken.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};
use whowins_rules::{Instance, Int, Position};

use super::OPEN_ENDED;
use crate::breaking::Heaps;
use crate::kernel::Kernel;
use crate::{Simd, Value, shape};

/// Smaller heaps are searched like any other position.
const SMALLEST: usize = 48;
/// After this many slices that are no such game, none is tried any more.
const MISSES: usize = 64;

#[derive(Default)]
pub(super) struct Slices {
    /// By the axis that varies, and the position with 0 for it.
    known: FxHashMap<(usize, Vec<Int>), Option<Heaps>>,
    misses: usize,
}

impl Slices {
    /// The value of a position whose play stays in such a game.
    pub fn value(
        &mut self,
        instance: &Instance,
        position: Position<'_>,
        budget: &Budget,
    ) -> Result<Option<Value>, Stop> {
        let may_apply = position.numbers().len() > 1 && instance.plays_on_numbers() && instance.rules().has_splits();
        if self.misses >= MISSES || !may_apply {
            return Ok(None);
        }
        for axis in 0..position.numbers().len() {
            let Some(heap) = position.numbers()[axis].to_usize().filter(|heap| (SMALLEST..usize::MAX).contains(heap))
            else {
                continue;
            };
            let mut others = position.numbers().to_vec();
            others[axis] = Int::ZERO;
            let slice = match self.known.entry((axis, others)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let game = shape::take_and_break_along(instance, position, axis, budget)?;
                    self.misses += usize::from(game.is_none());
                    entry.insert(game.map(|game| Heaps::new(&game, Simd::best(), budget)))
                }
            };
            if let Some(heaps) = slice {
                let needs_period = heap as u64 > budget.memory_left() / 3;
                let budget = if needs_period { budget.or_timeout(OPEN_ENDED) } else { budget.clone() };
                heaps.extend(heap + 1, &budget)?;
                return Ok(heaps.view().get(heap));
            }
        }
        Ok(None)
    }
}
