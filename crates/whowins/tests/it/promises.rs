//! Programs follow every format, and the inputs of checks and test files keep their promises.

use std::sync::Mutex;

use whowins::{Budget, CheckOptions, EmitOptions, Game, Run, TestOptions};

const HEAP: &str = "state n; move n - k for k in 1..2";

/// Every input that `tests` writes and that `check` tries on a solution which is wrong for some large numbers.
fn made_inputs(format: &str) -> Vec<Vec<i64>> {
    let game = Game::parse(&format!("{HEAP}\n{format}")).unwrap();
    let budget = Budget::default();
    let tests = game.test_data(&TestOptions::default(), &budget).unwrap().tests;
    let inputs = Mutex::new(Vec::from_iter(tests.into_iter().map(|test| test.input)));
    let solution = |input: &str| {
        inputs.lock().unwrap().push(input.to_owned());
        let is_wrong = input.split_whitespace().any(|word| word.len() > 5);
        Run::Printed(if is_wrong { Vec::new() } else { game.judge(input.as_bytes(), &budget).unwrap().output.into() })
    };
    game.check(&CheckOptions::default(), solution, &budget).unwrap();
    let numbers = |input: &String| input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    inputs.into_inner().unwrap().iter().map(numbers).collect()
}

#[test]
fn what_is_beyond_plain_numbers_gets_a_program() {
    let heap = |format: &str| format!("{HEAP}\n{format}");
    let games = [
        "state a: list; move a[1:] if a != []".to_owned(),
        "state n; move n - 1 gains 1".to_owned(),
        "state n; move n - 1 again".to_owned(),
        "state n in -5..5; move n - 1".to_owned(),
        "param m = 1; state n in m..9; move n - 1; read m; limits m in -1..3".to_owned(),
        "param m = 0; state n; read m; move n - [1, 2][m]".to_owned(),
        "param m = 0; read m; state n; move n - 1; first Bob if m == 1".to_owned(),
        heap("param a = [1]; read k, a[k]"),
        heap("print outcome"),
        heap("cases 2: q; cases q: n"),
        heap("read k, n[k - 1]"),
        heap("param m = 2; read n[m]"),
        heap("read n[]"),
        heap("read k, (n, _)[k]"),
        heap("cases until -1: n"),
        heap("cases n in 1..3: _"),
        heap("param t = {1}; read k, t[k]; limits len(t) in 1..3"),
        heap("limits n in 1..sum([1, 2])"),
    ];
    let mut options = EmitOptions::default();
    options.to = Some(50_u64.into());
    for rules in games {
        let program = Game::parse(&rules).unwrap().emit(&options, &Budget::default());
        assert!(program.as_ref().is_ok_and(|program| program.source.contains("int main()")), "{rules}: {program:?}");
    }
}

#[test]
fn a_range_that_the_limits_keep_natural_is_followed() {
    let rules = "param m = 1; state n in m - 1..9; move n - 1; read m; limits m in 1..3, n in 2..9";
    let game = Game::parse(rules).unwrap();
    game.emit(&EmitOptions::default(), &Budget::default()).unwrap();
    game.test_data(&TestOptions::default(), &Budget::default()).unwrap();
}

#[test]
fn assumptions_are_kept() {
    let inputs = made_inputs("param m = 3; limits n in 1..10**9; assume n % m != 1");
    assert!(inputs.iter().flatten().all(|n| n % 3 != 1) && inputs.iter().flatten().any(|&n| n > 900_000_000));
    for input in made_inputs("limits k in 1..9, n in 1..10**6; read k, n[k]; assume k % 2 == 1 and n != 2") {
        assert!(input[0] % 2 == 1 && !input[1..].contains(&2), "{input:?}");
    }
    for input in made_inputs("limits t in 1..9, n in 1..50; read t; cases t: n; assume n >= t") {
        assert!(input[1..].iter().all(|&n| n >= input[0]), "{input:?}");
    }
}

#[test]
fn totals_are_kept() {
    for (cases, least) in [("1..1000", 1), ("3..5", 30)] {
        let format = format!("limits t in {cases}, n in 1..10**9, total(n) in {least}..200000; read t; cases t: n");
        let totals: Vec<i64> = made_inputs(&format).iter().map(|input| input[1..].iter().sum()).collect();
        assert!(totals.iter().all(|total| (least..=200_000).contains(total)), "{totals:?}");
        assert!(totals.iter().any(|&total| total > 150_000), "{totals:?}");
    }
    for input in made_inputs("read t; cases t: n; limits t in 1..9, n in 1..9, total(n) in t + 1..2 * t") {
        assert!((input[0] + 1..=2 * input[0]).contains(&input[1..].iter().sum()), "{input:?}");
    }
}

#[test]
fn promises_that_cannot_be_kept_are_refused_but_need_no_program() {
    let budget = Budget::default();
    for (format, cause) in [
        ("limits n in 1..10**9; assume n * n == 123456", "no input was found that keeps the promises"),
        ("read n; limits n in 1..9, total(n) in 100..200", "no input was found that keeps the promises"),
    ] {
        let game = Game::parse(&format!("{HEAP}; {format}")).unwrap();
        let error = game.test_data(&TestOptions::default(), &budget).unwrap_err();
        assert!(error.message().contains(cause) && error.place().is_some(), "{error}");
        game.emit(&EmitOptions::default(), &budget).unwrap();
    }
    let game = Game::parse(&format!("{HEAP}; limits n in 1..10**9; assume n < 100 or n == 123456")).unwrap();
    assert!(game.test_data(&TestOptions::default(), &budget).unwrap().warnings[0].message().contains("fall short"));
}
