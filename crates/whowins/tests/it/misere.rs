//! Misère sums of any size, through each door.

use std::ops::ControlFlow;

use whowins::{
    Approach, Budget, Checker, EmitOptions, ExplainOptions, Game, Language, Locale, Method, Outcome, Pattern,
    ProveOptions, Row, Status, TableOptions,
};

const KAYLES: &str = "state n; split left, n - k - left for k in 1..2 for left in 0..n - k";
const NIM: &str = "state n; move n - k for k in 1..n";

fn budget() -> Budget {
    Budget::default().with_steps(300_000_000)
}

/// Each case is a sum of parts up to `top`.
fn contest(rules: &str, top: &str) -> Game {
    let format =
        r#"limits count in 1..9, n in 0..TOP; cases until eof: count, n[count]; say win "W", lose "L"; separator " ""#;
    Game::parse(&format!("{rules}; stuck win; {}", format.replace("TOP", top))).unwrap()
}

fn judged(game: &Game, input: &str) -> String {
    game.judge(input.as_bytes(), &budget()).unwrap().output
}

fn proved(game: &Game) -> Pattern {
    game.prove(&ProveOptions::default(), &budget()).unwrap()
}

#[test]
fn sums_are_judged_at_any_size() {
    let input = "4 100 200 300 400 2 1000000000000000000 1000000000000000000 3 1 1 1 2 1 1";
    assert_eq!(judged(&contest(NIM, "10**18"), input), "W L L W\n");
    // Sibert and Conway's exceptions: a row of 4, 9, 12 or 20 is lost, and so are two vast rows that are equal.
    assert_eq!(
        judged(&contest(KAYLES, "10**18"), "1 4 1 9 1 20 1 21 2 5 5 2 999999999999 999999999999"),
        "L L L W W L\n"
    );
}

#[test]
fn a_list_covers_parts_that_the_largest_does_not_reach() {
    // Only even numbers of tokens are taken, by a rule outside the logic; a heap of 0 or 1 has no move.
    let game = contest("state n; move n - 2 * k for k in squares upto n", "5000");
    assert_eq!(judged(&game, "6 2000 2000 1501 1501 777 777 5 2000 2000 1501 1501 2"), "L W\n");
}

#[test]
fn prove_shows_the_rule_or_the_quotient() {
    let pattern = proved(&contest(NIM, "9"));
    let sums = pattern.misere.unwrap();
    assert_eq!((pattern.status, pattern.lose.as_deref()), (Status::Proved, Some("n == 1")));
    assert_eq!((sums.order, sums.grundy.as_deref(), sums.fickle.as_deref()), (None, Some("n"), Some("n <= 1")));

    let pattern = proved(&Game::load("0.77").unwrap().misere());
    let sums = pattern.misere.unwrap();
    assert_eq!((pattern.status, pattern.lose.as_deref()), (Status::Proved, Some("n in {1, 4, 9, 12, 20}")));
    assert_eq!((sums.order, sums.period, sums.heaps.len(), sums.bounded), (Some(40), Some(12), 83, false));
}

#[test]
fn a_game_without_splits_has_its_quotient_beside_its_theorem() {
    let pattern = proved(&Game::load("0.123").unwrap().misere());
    assert_eq!((pattern.period, pattern.misere.unwrap().order), (Some(5.into()), Some(20)));
    assert_eq!(proved(&Game::load("last-ball").unwrap()).misere, None);
}

#[test]
fn a_run_of_questions_does_not_fall_back_on_exact_search() {
    let game = Game::load("0.77").unwrap().misere();
    let mut losing = Vec::new();
    let keep = |row: &Row| {
        losing.extend((row.outcome == Outcome::Lose).then(|| row.inputs[0].to_string()));
        ControlFlow::Continue(())
    };
    game.table(&TableOptions::new(300), &Budget::default().with_steps(50_000_000), keep).unwrap();
    assert_eq!(losing.join(" "), "1 4 9 12 20");
}

#[test]
fn a_list_is_no_theorem() {
    let method = |rules: &str| {
        let game = Game::parse(&format!("{rules}; start a -> 3 of a, a - 1, a - 2; stuck win")).unwrap();
        game.solve(&[900.into()], &budget()).unwrap().method
    };
    assert_eq!(method("state n; move n - k for k in squares upto n"), Method::Table);
    assert_eq!(method(NIM), Method::Theorem);
}

#[test]
fn params_may_change_from_case_to_case() {
    let rules = "param l = 1; param r = 2; state n; move n - k for k in l..r; stuck win
        limits l in 1..10**9, r in l..10**9, n in 0..10**18; cases until eof: l, r, n[2]; say win \"W\", lose \"L\"";
    // The Grundy value is n % (l + r) // l.
    let input = "100000000 900000000 5000000100000000 7  100000000 900000000 5000000100000000 100000000
        100000000 900000000 5000000200000000 200000007";
    assert_eq!(judged(&Game::parse(rules).unwrap(), input), "L\nW\nL\n");
}

#[test]
fn a_partial_quotient_is_no_proof() {
    let game = Game::load("0.07").unwrap().misere();
    let pattern = game.prove(&ProveOptions::default(), &Budget::default().with_steps(20_000_000)).unwrap();
    assert!(pattern.status != Status::Proved && pattern.misere.unwrap().bounded);
    assert!(pattern.statement[0].starts_with("For all sums of parts with no number above"), "{:?}", pattern.statement);
}

#[test]
fn programs_and_editorials_use_the_law() {
    let squares = "state n; move n - k for k in squares upto n";
    for (rules, top, approach, english, chinese) in [
        (NIM, "10**18", Approach::Formula, "four conditions", "四个条件"),
        (KAYLES, "10**18", Approach::Period, "monoid of order 40", "40 阶"),
    ] {
        let game = contest(rules, top);
        assert_eq!(game.emit(&EmitOptions::new(Language::Cpp), &budget()).unwrap().approach, approach);
        for (locale, words) in [(Locale::English, english), (Locale::Chinese, chinese)] {
            let mut options = ExplainOptions::default();
            options.locale = locale;
            let editorial = game.explain(&options, &budget()).unwrap();
            assert!(editorial.status() == Status::Proved && editorial.to_markdown().contains(words));
        }
    }
    let program = contest(squares, "1000").emit(&EmitOptions::new(Language::Cpp), &budget());
    assert_eq!(program.unwrap().approach, Approach::Stored);
}

#[test]
fn tameness_is_exported_and_a_quotient_is_refused() {
    let export = |rules| contest(rules, "9").export(&ProveOptions::default(), Checker::Mona, &budget());
    assert!(export(NIM).unwrap().contains("a position without a move is fickle"));
    assert!(export(KAYLES).unwrap_err().to_string().contains("a computation over all sums"));
}
