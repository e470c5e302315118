//! Guesses for one heap: values that repeat, or that repeat and grow.

use whowins_logic::{Form, Formula};
use whowins_verify::Period;
use whowins_verify::translation::{track, value_track};

/// Each value up to the end of an arithmetic period becomes a case of one formula, so there may be only so many.
const MOST_CASES: usize = 400;

/// The preperiod and the period, least in sum, with which `rows` end: the period must show twice, and the repetition
/// must fill two fifths of them. It takes linear time, by the Z-algorithm on the reversed rows.
pub fn period_of<T: PartialEq>(rows: &[T]) -> Option<Period> {
    let length = rows.len();
    let from_end = |index: usize| &rows[length - 1 - index];
    // By period: how many of the last rows equal the one that far before them.
    let mut matched = vec![0; length / 2 + 1];
    // The match that reaches farthest, within which earlier counts can be reused.
    let mut farthest = 0..0;
    for period in 1..=length / 2 {
        let mut count = 0;
        if period < farthest.end {
            count = matched[period - farthest.start].min(farthest.end - period);
        }
        while period + count < length && from_end(count) == from_end(period + count) {
            count += 1;
        }
        matched[period] = count;
        if period + count > farthest.end {
            farthest = period..period + count;
        }
    }
    let plausible = (1..=length / 2).filter(|&period| matched[period] >= period.max(length * 2 / 5));
    plausible
        .map(|period| Period { preperiod: length - period - matched[period], period })
        .min_by_key(|found| found.end())
}

/// For values of one heap whose differences repeat: their graph, continued for ever.
pub(crate) fn arithmetic(values: &[u32]) -> Option<Formula> {
    let differences: Vec<i64> = values.windows(2).map(|pair| i64::from(pair[1]) - i64::from(pair[0])).collect();
    let found = period_of(&differences).filter(|found| found.end() <= MOST_CASES)?;
    let saltus: i64 = differences[found.preperiod..found.end()].iter().sum();
    let period = found.period.into();
    let case = |n: usize| {
        let past = &Form::track(track(0, 0)) - &Form::of(n);
        let above = &Form::track(value_track(0)) - &Form::of(values[n]);
        let on_line = Formula::equal(&(&above * &period), &(&past * &saltus.into()));
        if n < found.preperiod {
            Formula::all([Formula::equal(&past, &Form::default()), on_line])
        } else {
            Formula::all([Formula::at_most(&Form::default(), &past), Formula::multiple(past, &period), on_line])
        }
    };
    (saltus > 0).then(|| Formula::any((0..found.end()).map(case)))
}

#[cfg(test)]
mod tests {
    use super::period_of;

    #[test]
    fn the_period_is_that_of_a_plain_search() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let start: usize = rng.usize(..9);
            let cycle: Vec<bool> = (0..rng.usize(1..6)).map(|_| rng.bool()).collect();
            let rows: Vec<bool> =
                (0..rng.usize(..30)).map(|n| if n < start { rng.bool() } else { cycle[n % cycle.len()] }).collect();
            let pairs = (0..=rows.len()).flat_map(|sum| (1..=sum).map(move |period| (sum - period, period)));
            let mut fitting = pairs.filter(|&(n, p)| {
                rows.len() - n - p >= p.max(rows.len() * 2 / 5) && rows[n..rows.len() - p] == rows[n + p..]
            });
            assert_eq!(period_of(&rows).map(|found| (found.preperiod, found.period)), fitting.next(), "{rows:?}");
        }
    }
}
