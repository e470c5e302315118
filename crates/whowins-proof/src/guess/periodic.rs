//! Guesses for one heap: values that repeat, or that repeat and grow.

use whowins_logic::{Form, Formula};

use crate::logic::{track, value_track};

/// The preperiod and the period, least in sum, with which `rows` end: the period must show twice, and the repetition
/// must fill two fifths of them. It is linear, by the Z-algorithm on the reversed rows.
pub(crate) fn period_of<T: PartialEq>(rows: &[T]) -> Option<(usize, usize)> {
    let length = rows.len();
    let back = |index: usize| &rows[rows.len() - 1 - index];
    let mut matched = vec![0; length / 2 + 1];
    let mut window = 0..0;
    for period in 1..=length / 2 {
        let mut count = if period < window.end { matched[period - window.start].min(window.end - period) } else { 0 };
        while period + count < length && back(count) == back(period + count) {
            count += 1;
        }
        matched[period] = count;
        if period + count > window.end {
            window = period..period + count;
        }
    }
    let plausible = (1..=length / 2).filter(|&period| matched[period] >= period.max(length * 2 / 5));
    plausible.min_by_key(|&period| length - matched[period]).map(|period| (length - period - matched[period], period))
}

/// For values of one heap whose differences repeat: their graph, continued for ever.
pub(crate) fn arithmetic(values: &[u32]) -> Option<Formula> {
    let differences: Vec<i64> = values.windows(2).map(|pair| i64::from(pair[1]) - i64::from(pair[0])).collect();
    let (preperiod, period) = period_of(&differences).filter(|(preperiod, period)| preperiod + period <= 400)?;
    let saltus: i64 = differences[preperiod..][..period].iter().sum();
    let heap = Form::track(track(0, 0));
    let value = Form::track(value_track(0));
    let case = |n: usize| {
        let past = &heap - &Form::of(n);
        let above = &value - &Form::of(values[n]);
        let on_line = Formula::equal(&(&above * &period.into()), &(&past * &saltus.into()));
        let reach = if n < preperiod {
            vec![Formula::equal(&past, &Form::default())]
        } else {
            vec![Formula::at_most(&Form::default(), &past), Formula::multiple(past, &period.into())]
        };
        Formula::all(reach.into_iter().chain([on_line]))
    };
    (saltus > 0).then(|| Formula::any((0..preperiod + period).map(case)))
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
            assert_eq!(period_of(&rows), fitting.next(), "{rows:?}");
        }
    }
}
