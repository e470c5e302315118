use std::collections::HashSet;

use whowins_rules::{Calculator, Cond, Int, Outcome};
use whowins_table::{Search, Wanted};
use whowins_testkit::budget;

use super::*;
use crate::fixtures::{PROBLEMS, problem, start, subject};
use crate::{Written, premises};

fn samples(subject: &Subject) -> Vec<Sample> {
    let budget = budget();
    let mut sampler = Sampler::new(subject, &premises(subject), 1, &budget).unwrap();
    let mut samples = sampler.smallest(150_000, &budget).unwrap();
    samples.extend(sampler.random(1_200_000, &budget).unwrap());
    samples
}

/// That `condition`, which is written by hand, holds of every sample.
fn assert_all(subject: &Subject, samples: &[Sample], condition: &str) {
    let condition: Cond = Written::cond(subject.instance.game(), "a promise", condition).unwrap().tree;
    for sample in samples {
        let mut calculator = Calculator::new(sample.instance.params(), &budget());
        assert!(calculator.at_values(sample.inputs.clone()).cond(&condition).unwrap(), "{:?}", sample.inputs);
    }
}

/// That the samples are many, different, on both sides, and not all short.
fn assert_varied(name: &str, samples: &[Sample]) {
    let different: HashSet<_> =
        samples.iter().map(|own| (format!("{:?}", own.instance.params()), &own.inputs)).collect();
    assert_eq!(different.len(), samples.len(), "{name}");
    let wins = samples.iter().filter(|sample| sample.verdict.outcome == Outcome::Win).count();
    assert!(wins >= 8 && samples.len() - wins >= 8, "{name}: {wins} of {}", samples.len());
    assert!(samples.iter().any(|sample| sample.inputs.iter().any(|input| length(input) >= 4)), "{name}");
}

#[test]
fn contest_problems_give_varied_samples_with_true_values() {
    for (name, game) in PROBLEMS {
        let subject = subject(game, Quantity::Outcome);
        let samples = samples(&subject);
        assert_varied(name, &samples);
        let mut checked = 0;
        for sample in samples.iter().step_by(5) {
            let own = Subject { instance: sample.instance.clone(), ..subject.clone() };
            let brief = budget().with_steps(50_000);
            if let Ok(value) =
                Search::new(&own.instance, &brief).value(&start(&own, &sample.inputs), Wanted::OUTCOME, &brief)
            {
                assert_eq!(value.outcome, sample.verdict.outcome, "{name} at {:?}", sample.inputs);
                checked += 1;
            }
        }
        assert!(checked >= 5, "{name}: {checked}");
    }
}

#[test]
fn samples_keep_limits_and_assumptions() {
    for (name, promise) in [
        ("claim-items-with-two-values", "len(a) == len(b) and len(a) >= 1 and min(a + b) >= 1"),
        ("drop-inner-letter-no-twins", "len(s) >= 3 and len(runs(s)) == len(s)"),
        ("fill-blocks-of-own-length", "1 <= b < a and count(s, \".\") + count(s, \"X\") == len(s)"),
        ("fill-digits-to-balance-halves", "len(s) >= 2 and len(s) % 2 == 0 and count(s, \"?\") % 2 == 0"),
        ("lower-largest-keep-distinct", "len(numbers) >= 2 and distinct(numbers) and numbers == sorted(numbers)"),
        ("take-from-up-to-k-heaps", "1 <= k <= len(a) and min(a) >= 1"),
    ] {
        let subject = subject(problem(name), Quantity::Outcome);
        assert_all(&subject, &samples(&subject), promise);
    }
}

#[test]
fn free_params_vary() {
    let samples = samples(&subject(problem("fill-blocks-of-own-length"), Quantity::Outcome));
    let settings: HashSet<_> = samples.iter().map(|sample| format!("{:?}", sample.instance.params())).collect();
    assert!(settings.len() >= 6, "{settings:?}");
}

#[test]
fn grids_pairs_and_several_inputs_are_sampled() {
    let pairs = "state a: list of (number, number)
        move put(a, i, (a[i][0] - k, a[i][1])) for i in indices(a) for k in 1..min(a[i][0], a[i][1])
        limits n in 1..100, a in 1..100
        assume all(most <= size for (size, most) in a)
        read n, a[n]";
    let several = "state a: list, s: text, left
        move (drop(a, i), s[1:], left - a[i]) for i in indices(a) if s[0] == \"x\" or a[i] % 2 == 0
        limits n in 1..100, a in 1..100, len(s) in n..n, s in \"xy\", left in 2..1000
        read n, a[n], s, left";
    let grid = "state g: list of list
        move put(g, r, put(g[r], c, g[r][c] - 1)) for r in indices(g) for c in indices(g[r])
        limits h in 1..100, w in 2..100
        read h, w, g[h][w]";
    for (game, promise) in [
        (grid, "len(g[0]) >= 2 and all(len(row) == len(g[0]) for row in g)"),
        (pairs, "a != [] and all(1 <= most <= size for (size, most) in a)"),
        (several, "len(a) == len(s) and min(a) >= 1 and left >= 2 and all(c in \"xy\" for c in s)"),
    ] {
        let subject = subject(game, Quantity::Outcome);
        let samples = samples(&subject);
        assert_varied(game, &samples);
        assert_all(&subject, &samples, promise);
    }
}

#[test]
fn grundy_values_and_scores_are_sampled() {
    let numbers = |sample: &Sample| members(&sample.inputs[0]).iter().map(|x| x.as_number().unwrap().clone()).collect();
    let xor = |all: Vec<Int>| all.iter().fold(Int::ZERO, |total, member| &total ^ member);
    let alternating = |all: Vec<Int>| all.iter().fold(Int::ZERO, |rest, member| member - &rest);
    let greedy = "state a: bag\nmove drop(a, i) gains a[i] for i in indices(a)";
    for (game, quantity, value) in [
        (problem("nim-count-winning-moves"), Quantity::Grundy, xor as fn(Vec<Int>) -> Int),
        (greedy, Quantity::Score, alternating),
    ] {
        let samples = samples(&subject(game, quantity));
        assert!(samples.len() > 100);
        for sample in samples {
            assert_eq!(sample.verdict.number, Some(value(numbers(&sample))), "{:?}", sample.inputs);
        }
    }
}

#[test]
fn impossible_premises_give_no_samples() {
    let game = "state a: list\nmove a[1:] if a != []\nassume sum(a) < 0\nread n, a[n]";
    assert!(samples(&subject(game, Quantity::Outcome)).is_empty());
}
