//! Pairs of heaps of which only the difference matters, as the samples show.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};
use whowins_rules::Num;

use super::samples::Samples;
use crate::synthesis::Frame;

/// How many samples must have the value of their shifted twin.
const LEAST_TWINS: usize = 100;

/// `frame` with each such pair replaced by its difference, if there is one. It may leave out too much.
pub(super) fn narrowed(frame: &Frame, samples: &Samples, budget: &Budget) -> Result<Option<Frame>, Stop> {
    let index = |heap: &Num| if let Num::Var(index) = heap { Some(*index) } else { None };
    let mut heaps: Vec<usize> = frame.heaps.iter().filter_map(index).collect();

    let mut meter = budget.meter();
    let _room = budget.reserve(64 * samples.rows.len() as u64)?;
    meter.tick(4 * samples.rows.len() as u64)?;
    let values: FxHashMap<&[i64], i64> = samples.rows.iter().map(|row| (&row.point[..], row.value)).collect();
    let mut can_shift = |first: usize, second: usize| -> Result<bool, Stop> {
        let mut twins = 0;
        let mut twin = Vec::new();
        for row in &samples.rows {
            meter.tick(3)?;
            twin.clone_from(&row.point);
            twin[first] += 1;
            twin[second] += 1;
            match values.get(&twin[..]) {
                Some(&value) if value != row.value => return Ok(false),
                found => twins += usize::from(found.is_some()),
            }
        }
        Ok(twins >= LEAST_TWINS)
    };
    let mut narrowed: Option<Frame> = None;
    while let Some(second) = heaps.pop() {
        for (place, &first) in heaps.iter().enumerate() {
            if can_shift(first, second)? {
                let pair = [first, second].map(Num::Var);
                narrowed.get_or_insert_with(|| frame.clone()).keep_only_difference(pair, &samples.space.family);
                heaps.remove(place);
                break;
            }
        }
    }
    Ok(narrowed)
}
