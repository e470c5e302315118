//! Each kernel against its plain twin, at sizes that reach all its levels, with every set of vector instructions.

use whowins_rules::{Instance, Outcome, shorthand};
use whowins_table::{Listing, Simd, Wanted};
use whowins_testkit::Rng;

use crate::support::{list, mex, up_to};

/// Checks the rows and the summary against `expected`, which for outcomes need only be zero in the right places.
fn assert_table(rules: &str, tops: &[usize], wanted: Wanted, engine: &str, expected: &[usize]) {
    let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
    for (index, simd) in Simd::available().into_iter().enumerate() {
        let listing = Listing { wanted, simd, ..up_to(&instance, tops) };
        let budget = whowins_testkit::budget().with_threads(1 + index);
        let listed = list(&listing, true, &budget);
        assert!(listed.notes.starts_with(engine) && listed.searched == 0, "{rules}: {}", listed.notes);
        assert_eq!(listed.rows.len(), expected.len(), "{rules}");
        for ((inputs, value), &expected) in listed.rows.iter().zip(expected) {
            assert_eq!(value.outcome == Outcome::Lose, expected == 0, "{rules} at {inputs:?} with {simd:?}");
            assert!(!wanted.grundy || value.grundy == Some(expected as u64), "{rules} at {inputs:?} with {simd:?}");
        }
        assert_eq!(list(&listing, false, &budget).summary, listed.summary, "{rules}");
    }
}

fn octal_values(code: &str, unequal: bool, top: usize) -> Vec<usize> {
    let digits: Vec<u32> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
    let mut values: Vec<usize> = Vec::new();
    for n in 0..=top {
        let mut seen = [false; 2048];
        for (rest, digit) in (0..=n).rev().zip(&digits) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen[if rest == 0 { 0 } else { values[rest] }] = true;
            }
            if digit & 4 != 0 {
                (1..=rest.saturating_sub(usize::from(unequal)) / 2)
                    .for_each(|a| seen[values[a] ^ values[rest - a]] = true);
            }
        }
        values.push(seen.iter().take_while(|&&seen| seen).count());
    }
    values
}

#[test]
fn sparse_space() {
    let mut rng = Rng::with_seed(5);
    let random =
        (0..25).map(|_| (format!("{}.{}{}{}", 4 * (rng.u8(..4) / 3), rng.u8(..8), rng.u8(..8), rng.u8(4..8)), 2500));
    // These have a sparse space, two of them by parity, and new rare heaps after blocks have begun.
    let named = [("0.6", 11_000), ("0.161", 9000), ("0.106", 5000), ("0.127", 5000), ("0.354", 5000), ("0.376", 5000)];
    for (code, top) in random.chain(named.map(|(code, top)| (code.to_owned(), top))) {
        assert_table(
            &shorthand::octal(&code).unwrap(),
            &[top],
            Wanted::GRUNDY,
            "sparse-space",
            &octal_values(&code, false, top),
        );
    }
    let grundy = "state n; split k, n - k for k in 1..n - 1 if k != n - k";
    assert_table(grundy, &[11_000], Wanted::GRUNDY, "sparse-space", &octal_values("4", true, 11_000));
}

fn subtraction_values(takes: &[usize], top: usize) -> Vec<usize> {
    let mut values = Vec::new();
    (0..=top).for_each(|n| values.push(mex(takes.iter().filter(|&&take| take <= n).map(|take| values[n - take]))));
    values
}

/// 0 for each heap that loses, by a sieve from those heaps.
fn subtraction_outcomes(takes: &[usize], top: usize) -> Vec<usize> {
    let mut wins = vec![0; top + 1];
    for n in 0..=top {
        if wins[n] == 0 {
            takes.iter().filter(|&take| n + take <= top).for_each(|take| wins[n + take] = 1);
        }
    }
    wins
}

fn taking(takes: &[usize]) -> String {
    format!("state n; move n - k for k in {{{}}}", takes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

#[test]
fn bit_parallel() {
    let mut rng = Rng::with_seed(6);
    for (count, bits, top) in [(3, 4, 3000), (9, 7, 3000), (20, 12, 20_000), (40, 20, 600_000), (12, 16, 220_000)] {
        let takes: Vec<usize> = (0..count)
            .map(|_| 1 << rng.u32(1..bits))
            .collect::<Vec<_>>()
            .iter()
            .map(|&most| rng.usize(1..=most))
            .collect();
        assert_table(&taking(&takes), &[top], Wanted::OUTCOME, "bit-parallel", &subtraction_outcomes(&takes, top));
        assert_table(
            &taking(&takes),
            &[top.min(150_000)],
            Wanted::GRUNDY,
            "bit-parallel",
            &subtraction_values(&takes, top.min(150_000)),
        );
    }
    // So many takes that the losers shift them instead, and values on several pages.
    let dense: Vec<usize> = (1..30_000).filter(|_| rng.u8(..4) > 0).collect();
    assert_table(&taking(&dense), &[70_000], Wanted::OUTCOME, "bit-parallel", &subtraction_outcomes(&dense, 70_000));
    let most: Vec<usize> = (1..2200).filter(|take| take % 1000 != 0).collect();
    assert_table(&taking(&most), &[2500], Wanted::GRUNDY, "bit-parallel", &subtraction_values(&most, 2500));
    let all: Vec<usize> = (1..2000).filter(|&take| take != 1900).collect();
    assert_table(&taking(&all), &[2500], Wanted::GRUNDY, "bit-parallel", &subtraction_values(&all, 2500));
}

#[test]
fn subtraction_in_any_words() {
    let squares: Vec<usize> = (1..200).map(|root| root * root).collect();
    let expected = subtraction_outcomes(&squares, 30_000);
    for moves in [
        "move n - k for k in squares upto n",
        "move n - k * k for k in 1..isqrt(n)",
        "move n - k ** 2 for k in 1..1000 if n >= k * k",
        "move n - k for k in 1..n if k in squares",
        "move m for m in 0..n - 1 if n - m in squares",
        "move n - k for k in squares upto n if n > 0; lose if n <= 0",
    ] {
        assert_table(&format!("state n; {moves}"), &[30_000], Wanted::OUTCOME, "bit-parallel", &expected);
    }
    // Misère play only moves the game along by a heap.
    assert_table(
        "state n; move n - k for k in squares upto n; stuck win",
        &[30_001],
        Wanted::OUTCOME,
        "bit-parallel",
        &[&[1], &expected[..]].concat(),
    );
}

#[test]
fn takes_that_depend_on_the_heap_are_not_mistaken() {
    for (guard, allows) in [
        ("n > 20", (|n| n > 20) as fn(usize) -> bool),
        ("n > 9000", |n| n > 9000),
        ("n < 9000", |n| n < 9000),
        ("n != 9000", |n| n != 9000),
    ] {
        let mut values: Vec<usize> = Vec::new();
        for n in 0..=12_000usize {
            let takes = [1, 4, 9, 16, 25, 36].into_iter().chain(allows(n).then_some(2));
            values.push(mex(takes.filter(|&take| take <= n).map(|take| values[n - take])));
        }
        assert_table(
            &format!("state n; move n - k for k in squares upto 36; move n - 2 if {guard}"),
            &[12_000],
            Wanted::GRUNDY,
            "",
            &values,
        );
    }
}

fn line_values(directions: &[Vec<usize>], tops: &[usize]) -> Vec<usize> {
    let strides: Vec<usize> =
        (0..tops.len()).map(|axis| tops[axis + 1..].iter().map(|top| top + 1).product()).collect();
    let mut values = Vec::new();
    for cell in 0..strides[0] * (tops[0] + 1) {
        let options = directions.iter().flat_map(|direction| {
            let steps = (0..tops.len())
                .filter_map(|axis| (cell / strides[axis] % (tops[axis] + 1)).checked_div(direction[axis]))
                .min()
                .unwrap();
            let stride: usize = direction.iter().zip(&strides).map(|(step, stride)| step * stride).sum();
            (1..=steps).map(move |times| cell - times * stride)
        });
        values.push(mex(options.map(|option| values[option])));
    }
    values
}

#[test]
fn per_line() {
    let mut rng = Rng::with_seed(7);
    for round in 0..40 {
        let tops = [vec![30, 70], vec![3, 600], vec![9, 8, 11], vec![0, 5, 2]][round % 4].clone();
        let mut directions: Vec<Vec<usize>> =
            (0..rng.usize(1..6)).map(|_| tops.iter().map(|_| rng.usize(..7).saturating_sub(1) / 2).collect()).collect();
        directions
            .iter_mut()
            .filter(|direction| direction.iter().all(|&step| step == 0))
            .for_each(|direction| direction[tops.len() - 1] = 1);
        let names = &["x", "y", "z"][..tops.len()];
        let mut rules = format!("state {}", names.join(", "));
        for direction in &directions {
            let target: Vec<String> =
                names.iter().zip(direction).map(|(name, step)| format!("{name} - {step} * k")).collect();
            rules += &format!("; move ({}) for k in 1..max({})", target.join(", "), names.join(", "));
        }
        let expected = line_values(&directions, &tops);
        assert_table(&rules, &tops, Wanted::OUTCOME, "per-line", &expected);
        assert_table(&rules, &tops, Wanted::GRUNDY, "per-line", &expected);
    }
    let expected = line_values(&[vec![0, 1], vec![1, 0], vec![1, 1]], &[20, 20]);
    let wythoff = "state a, b; move (c, b) for c in 0..a - 1; move (a, c) for c in 0..b if c != b; move (a - k, b - k) for k in 1..";
    assert_table(&format!("{wythoff}min(a, b)"), &[20, 20], Wanted::GRUNDY, "per-line", &expected);
    assert_table(&format!("{wythoff}min(a, b, 25)"), &[20, 20], Wanted::GRUNDY, "block evaluator", &expected);
}

#[test]
fn the_sweep_on_several_threads() {
    let mut values: Vec<usize> = Vec::new();
    (0..=60_000usize)
        .for_each(|n| values.push(mex((1..=n % 40).map(|k| n - k * k % 37 % n - 1).map(|option| values[option]))));
    let rules = "state n; move n - k * k % 37 % n - 1 for k in 1..n % 40";
    assert_table(rules, &[60_000], Wanted::GRUNDY, "block evaluator", &values);
    assert_table(rules, &[60_000], Wanted::OUTCOME, "block evaluator", &values);
}
