//! Tables whose heaps may be in any order: only the sorted positions are solved, and their values are spread.

use whowins_budget::{Meter, Stop};
use whowins_verify::Axis;

/// Puts `items` in the next of their orders, if there is one.
pub(crate) fn next_order<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = (1..items.len()).rfind(|&place| items[place - 1] < items[place]) else { return false };
    let above = (pivot..items.len()).rfind(|&place| items[pivot - 1] < items[place]).unwrap_or(pivot);
    items.swap(pivot - 1, above);
    items[pivot..].reverse();
    true
}

pub(super) fn cell(position: &[u64], axes: &[Axis]) -> usize {
    position.iter().zip(axes).map(|(value, axis)| (value - axis.low) * axis.stride).sum::<u64>() as usize
}

/// The cells of a table in order; or only those of the sorted positions.
pub(super) fn cells(axes: &[Axis], only_sorted: bool) -> impl Iterator<Item = u64> {
    let count: u64 = axes.iter().map(|axis| axis.count).product();
    std::iter::successors(Some(0).filter(|_| count > 0), move |&cell| {
        if !only_sorted {
            return Some(cell + 1).filter(|&next| next < count);
        }
        let raised = axes.iter().rposition(|axis| axis.at(cell) + 1 < axis.count)?;
        let size = |place: usize| axes[place.min(raised)].at(cell) + u64::from(place >= raised);
        Some(axes.iter().enumerate().map(|(place, axis)| size(place) * axis.stride).sum())
    })
}

/// Gives all other orders of the position in the cell `sorted` its value.
pub(super) fn spread(table: &mut [u32], sorted: u64, axes: &[Axis], meter: &mut Meter) -> Result<(), Stop> {
    let mut position = Vec::from_iter(axes.iter().map(|axis| axis.at(sorted)));
    while next_order(&mut position) {
        meter.tick(2)?;
        table[cell(&position, axes)] = table[sorted as usize];
    }
    Ok(())
}
