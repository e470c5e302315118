//! A setter's files are right, balanced and within the limits.

use whowins::{Budget, Game, TestOptions};

#[test]
fn files_agree_with_the_judge_and_are_balanced() {
    for name in [
        "box",
        "wythoff",
        "nim",
        "odd-balls",
        "sweet",
        "rules:state n; move n - k for k in 1..9; limits n in 1..10**9; cases 1: n",
    ] {
        let game = Game::load(name).unwrap();
        let budget = Budget::default();
        let data = game.test_data(&TestOptions::default(), &budget).unwrap();
        assert_eq!((data.tests[0].group, &data.warnings[..]), ("sample", &[][..]), "{name}");
        for test in &data.tests {
            let judgement = game.judge(test.input.as_bytes(), &budget).unwrap();
            assert!(judgement.output == test.output && judgement.warnings.is_empty(), "{name}: {}", test.input);
        }
        let words: Vec<&str> = data.tests.iter().flat_map(|test| test.output.split_whitespace()).collect();
        let losses = words.iter().filter(|word| ["Bob", "-"].contains(word)).count();
        assert!((words.len() / 6..=words.len() * 2 / 3).contains(&losses), "{name}: {losses} of {}", words.len());
    }
}

#[test]
fn the_limits_are_reached_and_kept() {
    let data = Game::builtin("sweet").unwrap().test_data(&TestOptions::default(), &Budget::default()).unwrap();
    let numbers = |skip, take| {
        data.tests
            .iter()
            .flat_map(move |test| test.input.lines().skip(skip).take(take))
            .map(|line| line.parse::<u64>().unwrap())
    };
    assert_eq!(numbers(0, 1).max(), Some(100_000));
    assert_eq!((numbers(1, usize::MAX).min(), numbers(1, usize::MAX).max()), (Some(1), Some(1_000_000_000)));
}
