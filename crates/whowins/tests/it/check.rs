//! Wrong solutions are caught and shrunk; right ones pass.

use std::sync::Mutex;

use whowins::{Budget, CheckOptions, Counterexample, Game, Report, Run, Verdict};

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn checked(game: &str, solution: impl Fn(&[i64]) -> Run + Sync) -> Report {
    Game::load(game)
        .unwrap()
        .check(&CheckOptions::default(), |input| solution(&numbers(input)), &Budget::default())
        .unwrap()
}

fn caught(game: &str, solution: impl Fn(&[i64]) -> Run + Sync) -> Counterexample {
    checked(game, solution).counterexample.expect("the solution is wrong")
}

fn names(wins: impl Iterator<Item = bool>) -> Run {
    Run::Printed(wins.flat_map(|wins| if wins { "Alice\r\n" } else { "Bob\r\n" }.bytes()).collect())
}

fn box_game(numbers: &[i64], twist: impl Fn(i64) -> bool) -> Run {
    names(numbers.iter().take_while(|&&n| n != 0).map(|&n| (n & (n + 1) != 0) != twist(n)))
}

fn wythoff(numbers: &[i64], times_ratio: impl Fn(i64) -> i64) -> Run {
    names(numbers.chunks(2).map(|pair| pair[0].min(pair[1]) != times_ratio((pair[0] - pair[1]).abs())))
}

#[test]
fn right_solutions_pass() {
    let report = checked("box", |numbers| box_game(numbers, |_| false));
    assert_eq!(
        (report.counterexample, report.losses, report.largest, report.unreached),
        (None, 28, 1_000_000_000.into(), None)
    );
    assert_eq!(checked("wythoff", |numbers| wythoff(numbers, |k| (k + (5 * k * k).isqrt()) / 2)).counterexample, None);
}

#[test]
fn one_wrong_answer_among_a_billion_is_caught() {
    let found = caught("box", |numbers| box_game(numbers, |n| n == (1 << 29) - 1));
    assert_eq!((&found.input[..], &found.expected[..], &found.got[..]), ("536870911\n0\n", "Bob\n", "Alice\n"));
}

#[test]
fn a_planted_answer_is_caught_even_at_one_case_a_run() {
    for limit in ["1000", "10**9"] {
        let rules = format!("rules:state n; move n - k for k in 1..3; limits n in 1..{limit}; cases 1: n");
        let found = caught(&rules, |numbers| names([(numbers[0] % 4 != 0) != (numbers[0] == 937)].into_iter()));
        assert_eq!(found.input, "937\n");
        assert_eq!(found.solution.unwrap().best_moves[0].to[0].position, [936.into()]);
    }
}

#[test]
fn inexact_golden_ratios_are_caught() {
    assert_eq!(caught("wythoff", |numbers| wythoff(numbers, |k| (k as f64 * 1.618) as i64)).input, "376 609\n");
    let double = caught("wythoff", |numbers| wythoff(numbers, |k| (k as f64 * ((1.0 + 5f64.sqrt()) / 2.0)) as i64));
    assert_eq!(double.input, "165580140 267914295\n");
}

#[test]
fn only_squares_win_is_caught_at_three() {
    assert_eq!(caught("squares", |numbers| names(numbers.iter().map(|n| n.isqrt().pow(2) == *n))).input, "3\n");
}

#[test]
fn a_threshold_is_found_exactly_and_lists_shrink() {
    let found = caught("box", |numbers| {
        if numbers.iter().any(|&n| n >= 123_456_789) {
            Run::Crashed("overflow".into())
        } else {
            box_game(numbers, |_| false)
        }
    });
    assert_eq!((found.verdict, &found.input[..]), (Verdict::Crash, "123456789\n0\n"));
    let short_xor = |numbers: &[i64]| {
        let mut rest = numbers[1..].iter();
        names(std::iter::from_fn(|| {
            rest.next().map(|&heaps| rest.by_ref().take(heaps as usize).fold(0, |all, n| all ^ n) as u16 != 0)
        }))
    };
    assert_eq!(caught("nim", short_xor).input, "1\n1\n65536\n");
}

#[test]
fn a_fault_that_needs_two_cases_keeps_both() {
    let found = caught("box", |numbers| box_game(numbers, |n| n != numbers[0]));
    assert_eq!(found.input, "2\n3\n0\n");
}

#[test]
fn a_seed_fixes_the_inputs_and_they_keep_the_limits() {
    let rules = "param takes = {1}; state n; move n - k for k in takes
        limits t in 2..9, size in 1..4, top in 5..300, takes in 2..top, n in top..10**4; read size, top, takes[size], t; cases t: n";
    let game = Game::parse(&format!("param top = 5; {rules}")).unwrap();
    let inputs = |seed| {
        let mut options = CheckOptions::default();
        let seen = Mutex::new(Vec::new());
        options.seed = seed;
        options.runs = 200;
        let solution = |input: &str| {
            seen.lock().unwrap().push(numbers(input));
            Run::Printed(game.judge(input.as_bytes(), &Budget::default()).unwrap().output.into())
        };
        assert_eq!(game.check(&options, solution, &Budget::default().with_threads(1)).unwrap().counterexample, None);
        seen.into_inner().unwrap()
    };
    let first = inputs(1);
    assert!(first == inputs(1) && first != inputs(2));
    for input in first {
        let (takes, rest) = input[2..].split_at(input[0] as usize);
        assert!(
            takes.is_sorted_by(|a, b| a < b) && takes.iter().all(|take| (2..=input[1]).contains(take)),
            "{input:?}"
        );
        assert!((2..=9).contains(&rest[0]) && rest.len() as i64 == rest[0] + 1, "{input:?}");
        assert!(rest[1..].iter().all(|n| (input[1]..=10_000).contains(n)), "{input:?}");
    }
}
