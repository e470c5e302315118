//! One line for each mistake that a user may make; the messages are kept as a snapshot.

use whowins_rules::{Diagnostic, Error, Evaluator, Game, Position, Setup, warnings};
use whowins_testkit::budget;
use whowins_words::Words;

fn warned(rules: &str) -> Result<Vec<Diagnostic>, Error> {
    let setup = Setup::new(Game::parse("rules", rules)?);
    let instance = setup.instance(&budget())?;
    Evaluator::new(&instance, &budget()).moves(Position::new(&vec![3.into(); instance.width()]))?;
    Ok(warnings(&setup, &budget()))
}

fn report(rules: &str, language: fn(&Words) -> &str) -> String {
    match warned(rules) {
        Ok(warnings) => warnings.iter().map(|warning| warning.render(true, false, language)).collect(),
        Err(Error::Input(cause)) => cause.render(false, false, language),
        Err(stop) => stop.to_string(),
    }
}

fn reports(cases: &[&str], language: fn(&Words) -> &str) -> String {
    cases.iter().map(|rules| report(rules, language) + "\n\n").collect()
}

const ERRORS: &[&str] = &[
    "",
    "state n; mvoe n - 1",
    "state stones; move stnoes - 1",
    "state 石子; move 石子 - k",
    "state n; move n - 1 if n % 2",
    "state n; move n - 1 if n = 2",
    "state n; move n - 2 ^ 3",
    "state n; move n - 2k for k in 1..3",
    "state n; move n - 1.5",
    "state n; move n - k for k in squares",
    "state n; move n - k for k in n",
    "state n; move n - n for n in 1..3",
    "state n; move n - 1, n - 2",
    "state a, b; move a - 1",
    "state n; move (n - 1\nstuck win",
    "state n; move n - turn",
    "state n; move n - 1 when n > 2",
    "state n; state m",
    "state n, in",
    "param a = b; param b = 1; state n",
    "state n; start x -> n",
    "state n; stuck wins",
    "name \"open\nstate n",
    "state n; read t; cases 1: n",
    "state a, b; cases 1: a",
    "state n; cases t: n",
    "state a, b; limits a in 1..b, b in 1..9",
    "state n; move n - 9**9**9**9",
    "state n; move 6 // (n - 3)",
    "state n; move 2 ** (2 - n)",
    "state n; move min({d for d in digits(n) if d > 5})",
    "state n; split 1 - n of 0",
    "players Player 1, Player 2; state n",
    "players \" \", Bob; state n",
    "players Anne-Marie, Bob; state n; move n - 1 if turn == Anne - Marie",
    "players \"Player 1\", Bob; state n; move n - 1 if turn == \"Player1\"",
    "param m = 1,00,000; state n",
    "state a b",
    "state a list",
    "state n, m; cases 1: n m",
    "state a: list b: list",
    "state n; move n - 1 or n - 2",
    "state n; move n - 1 or 2 if n > 3",
    "state n; split 1, n - 1 or 2, n - 2",
    "state a, b; move (a - 1, b) or (a, b - 1)",
    "state n; move n - k for k in 1..3 if k == 1 or 2",
];

#[test]
fn errors() {
    let reports = reports(ERRORS, Words::english);
    insta::assert_snapshot!(reports);
}

const SLIPS: &[&str] = &[
    "state n; move n - k for k in 0..2",
    "state n; move n - k for k in {2, 3}; lose if n <= 0",
    "state n; move n - k for k in 3..1",
    "state n",
    "state n; move n - 1; move n // 2",
    "state n, mode; move (n - k, mode) for k in 0..3 if mode == 0",
    "state n; move n - 3; lose if n < 0",
    "state n in 0..20; move n + 3; lose if n >= 20",
    "state n; move n - 1; say win \"{case}: take {move}\"",
    "state n; move n - 1 if n < max(1,000, 5)",
    "state n; move n - 1 | n - 2",
];

#[test]
fn slips() {
    let reports = reports(SLIPS, Words::english);
    insta::assert_snapshot!(reports);
}

#[test]
fn in_chinese() {
    let reports = reports(&[ERRORS, SLIPS].concat(), Words::chinese);
    insta::assert_snapshot!(reports);
}

#[test]
fn sound_rules_get_no_warning() {
    for rules in [
        "state n; move n - 1000000",
        "state p, target; start n -> (1, n); lose if p >= target; move (p * k, target) for k in 2..9",
        "state n; move n if turn == Bob; move n - 1; lose if n == 0",
        "state n; move n - 1; say win \"{} {case} {1, 2}\"",
        // Play never reaches the empty heap.
        "state n; split s of n / s for s in {2, 3} if n % s == 0; limits n in 1..10**18",
        "state s; lose if s >= 129; move s + 1; move 2 * s",
        // These targets are dropped on purpose, or to no effect.
        "state a, b; lose if a + b == 0; move (a - 1, b); move (a, b - 1)",
        "state a, b; lose if a + b <= 10; move (a - 1, b); move (a, b - 1)",
        "state a, b; lose if b == 0; move (a - 1, b - 1)",
        "state n; lose if n <= 0; move n - k for k in 1..3",
    ] {
        assert_eq!(report(rules, Words::english), "");
    }
}
