//! Sorting that a budget can stop: quicksort on the exact median, until the pieces are short.

use whowins_budget::{Meter, Stop};

/// The standard sort takes a few milliseconds for this many items.
const SHORT: usize = 1 << 16;

pub(crate) fn sort<T: Ord>(items: &mut [T], meter: &mut Meter) -> Result<(), Stop> {
    let count = items.len();
    meter.tick(count as u64)?;
    if items.is_sorted() {
        return Ok(());
    }
    if count <= SHORT {
        meter.tick(count as u64 * u64::from(count.ilog2()) / 2)?;
        items.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = items.select_nth_unstable(count / 2);
    sort(lower, meter)?;
    sort(upper, meter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_like_the_standard_sort_and_stops_with_its_budget() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [0, 1, 9, SHORT + 1, 5 * SHORT] {
            let mut items: Vec<u16> = (0..count).map(|_| rng.u16(..)).collect();
            let mut expected = items.clone();
            expected.sort();
            assert_eq!(sort(&mut items, &mut whowins_testkit::budget().meter()), Ok(()));
            assert_eq!(items, expected);
        }
        let mut falling: Vec<usize> = (0..5 * SHORT).rev().collect();
        let brief = whowins_testkit::budget().with_steps(6 * SHORT as u64);
        assert_eq!(sort(&mut falling, &mut brief.meter()), Err(Stop::Steps));
    }
}
