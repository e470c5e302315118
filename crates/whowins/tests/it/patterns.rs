//! What `prove` says, where its status alone does not say all.

use whowins::{Budget, Checker, Game, Pattern, ProveOptions, Setting, Status, TableOptions};

fn proved(game: &str, options: &ProveOptions, steps: u64) -> Pattern {
    Game::load(game).unwrap().prove(options, &Budget::default().with_steps(steps)).unwrap()
}

fn says(pattern: &Pattern, words: &str) -> bool {
    pattern.evidence.iter().any(|sentence| sentence.contains(words))
}

#[test]
fn outcomes_are_shown_where_only_they_are_proved() {
    let pattern = proved("wythoff", &ProveOptions::default().with_grundy(), 60_000_000);
    assert_eq!((pattern.status, pattern.outcomes_proved, &pattern.grundy), (Status::Unknown, true, &None));
    assert!(says(&pattern, "The outcomes are proved"), "{pattern:?}");
    assert!(!proved("squares", &ProveOptions::default().with_grundy(), 1_000_000).outcomes_proved);
}

#[test]
fn a_search_that_is_stopped_says_so() {
    let pattern = proved("squares", &ProveOptions::default(), 1_000_000);
    assert!(says(&pattern, "`squares`") && says(&pattern, "conjecture ran out of time"), "{pattern:?}");
    let pattern = proved(
        "rules:param s = {k for k in 1..10**12}; state n; move n - k for k in s",
        &ProveOptions::default(),
        9999,
    );
    assert!(
        pattern.status == Status::Unknown && says(&pattern, "working out the params ran out of time"),
        "{pattern:?}"
    );
}

#[test]
fn a_conjecture_is_ready_when_the_budget_ends_early() {
    let pattern = proved(
        "rules:state n; move n - d for d in divisors(n) if d < n and max(digits(n)) > 0",
        &ProveOptions::default(),
        5_000_000,
    );
    assert_eq!((pattern.status, pattern.lose.as_deref()), (Status::Conjecture, Some("n == 0 or n % 2 == 1")));
}

#[test]
fn a_square_is_named_as_a_product() {
    let pattern = proved("rules:state n; move n - x**2 for x in 1..n", &ProveOptions::default(), 1_000_000);
    assert!(says(&pattern, "a variable times itself"), "{pattern:?}");
}

#[test]
fn only_a_table_too_large_to_check_is_trusted() {
    assert!(!says(&proved("kayles", &ProveOptions::default(), u64::MAX), "trusts"));
    assert!(!says(&proved("take:1..500", &ProveOptions::default(), u64::MAX), "trusts"));
    assert!(says(&proved("0.127", &ProveOptions::default(), u64::MAX), "this trusts the sparse-space kernel"));
}

#[test]
fn smtlib_fits_the_logic_that_it_declares() {
    let text = Game::builtin("last-ball")
        .unwrap()
        .export(&ProveOptions::default(), Checker::SmtLib, &Budget::default())
        .unwrap();
    assert!(text.contains("(mod ") && !text.contains("set-option"));
    for script in text.split_inclusive("(reset)\n") {
        assert_eq!(script.matches("(check-sat)").count(), 1);
        assert!(
            script.contains(if script.contains("(mod ") { "(set-logic ALL)" } else { "(set-logic LIA)" }),
            "{script}"
        );
    }
}

#[test]
fn a_table_takes_its_bounds_from_the_limits() {
    let rows = |limits: &str| {
        let game = Game::parse(&format!("param m = 4; state a, b; move (a - 1, b); {limits}")).unwrap();
        game.table_summary(&TableOptions::default(), &Budget::default()).map(|summary| summary.rows.to_u64().unwrap())
    };
    assert_eq!(rows("limits a in 1..10**1, b in 2..m"), Ok(30));
    assert_eq!(rows("limits a in 1..5, b in 1..6 - a"), Ok(25));
    let error = rows("limits a in 1..5").unwrap_err();
    assert_eq!((error.message(), error.setting()), ("the table has no end, as `b` has no limit", Some(Setting::To)));
}

#[test]
fn errors_name_a_setting_and_no_flag() {
    let game = Game::builtin("squares").unwrap();
    let errors = [
        (Setting::Time, game.solve(&[10u64.pow(12).into()], &Budget::default().with_steps(9999)).unwrap_err()),
        (Setting::To, game.table_summary(&TableOptions::new(-1), &Budget::default()).unwrap_err()),
        (
            Setting::Grundy,
            game.clone().misere().prove(&ProveOptions::default().with_grundy(), &Budget::default()).unwrap_err(),
        ),
        (
            Setting::JudgeInput,
            Game::parse("state n; move n - 1; read n").unwrap().judge(b"", &Budget::default()).unwrap_err(),
        ),
        (Setting::Game, Game::builtin("no-such-game").unwrap_err()),
    ];
    for (setting, error) in errors {
        assert!(error.setting() == Some(setting) && !error.to_string().contains("`--"), "{error}");
    }
}
