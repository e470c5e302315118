//! One line for each mistake that a user may make; the messages are kept as a snapshot.

use whowins_rules::{Evaluator, Instance, warnings};

fn report(rules: &str) -> String {
    let played = Instance::parse(rules, &whowins_testkit::budget()).and_then(|instance| {
        Evaluator::new(&instance, &whowins_testkit::budget()).moves(&vec![3.into(); instance.width()])?;
        Ok(warnings(&instance, &whowins_testkit::budget()).iter().map(|warning| warning.render(true, false)).collect())
    });
    played.unwrap_or_else(|error| error.to_string())
}

fn reports(cases: &[&str]) -> String {
    cases.iter().map(|rules| report(rules) + "\n\n").collect()
}

#[test]
fn errors() {
    insta::assert_snapshot!(reports(&[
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
        "state n in -1..5",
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
    ]));
}

#[test]
fn slips() {
    insta::assert_snapshot!(reports(&[
        "state n; move n - k for k in 0..2",
        "state n; move n - k for k in {2, 3}; lose if n <= 0",
        "state n; move n - k for k in 3..1",
        "state n",
    ]));
}

#[test]
fn sound_rules_get_no_warning() {
    for rules in [
        "state n; move n - 1000000",
        "state p, target; start n -> (1, n); lose if p >= target; move (p * k, target) for k in 2..9",
        "state n; move n if turn == Bob; move n - 1; lose if n == 0",
    ] {
        assert_eq!(report(rules), "");
    }
}
