//! One line for each mistake that a user may make with lists, text and scores; the messages are kept as a snapshot.

use whowins_rules::{Datum, Error, Evaluator, Instance, Type};
use whowins_testkit::budget;

fn sample(kind: &Type) -> Datum {
    match kind {
        Type::Text => Datum::text("ab"),
        Type::List(member) => Datum::list([sample(member), sample(member)]),
        Type::Tuple(members) => Datum::tuple(members.iter().map(sample)),
        _ => 3.into(),
    }
}

fn first_moves(rules: &str) -> Result<(), Error> {
    let instance = Instance::parse(rules, &budget())?;
    let mut evaluator = Evaluator::new(&instance, &budget());
    let start = evaluator.start(&instance.game().input_types.iter().map(sample).collect::<Vec<_>>())?;
    start.parts().try_for_each(|(position, _)| evaluator.moves(position).map(drop))
}

fn reports(cases: &[&str]) -> String {
    cases.iter().map(|rules| format!("{}\n\n", first_moves(rules).expect_err(rules))).collect()
}

#[test]
fn errors_in_expressions() {
    let reports = reports(&[
        "state a: list; move drop(a, i) for i in 0..len(a)",
        "state a: list; move a[1:] if a[i - 1] > 0 for i in indices(a)",
        "state a: list; move a[1:] for i in indices(a) if a[i - 1] > 0",
        "state a: list; move a if a[2:][-1] > 0",
        "state s: text; move s[:i - 1] for i in indices(s)",
        "state s: text; move s[::-1]",
        "state a: list; move a[0..1]",
        "state g: list of list; move g if g[0, 1] > 0",
        "state n; move n - 1 if n > 0 else n",
        "state n; let k = 1 if n > 0 else 2",
        "state a: list; move [x - 1 if x > 0 else x for x in a]",
        "state n; move n - k for k in range(n)",
        "state a: list; move drop(a, i) for (i, x) in enumerate(a)",
        "state a: list; move a - 1",
        "state a: list; move a + 1",
        "state a: list; move a[1:] if a",
        "state a: list; move a[1:] if a > 0",
        "state a: list; move a[0]",
        "state a: list; move (a[0], a[1])",
        "state a; move a[1:]",
        "state n; move [n - 1]",
        "state a: list; move [1..3]",
        "state a: list; move 1..3",
        "state a: list; move [1, \"a\"]",
        "state a: list; move a.sort()",
        "state s: text; move s[1:] if s[0] == 1",
        "state s: text; move s + 1",
        "state s: text; move put(s, 0, \"xy\")",
        "state s: text; move s if int(s) > 0",
        "state s: text; move s if sum(s) > 0",
        "state a: list; move a if sum(x > 0 for x in a) > 0",
        "state a: list; move a if any(a)",
        "state a: list; move a if min(a[2:]) > 0",
        "state a: list; move a for (u, v) in a",
        "state a: list of list; move a for (u, v, w) in a",
        "state p: (number, text); move p if p[2] > 0",
        "state a: list; move put(a, 0)",
        "state a: list; move [0] * 10**9",
        "state n; move n - k for k in 1..n by n - 3",
        "state n; move v for v in reach([1, 2], n)",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn errors_in_statements() {
    let reports = reports(&[
        "state a: array",
        "state s: text in 0..1",
        "param a: list = [1]; state n",
        "state n; start a: list in 1..9 -> n",
        "state a: list; start n -> [-n]",
        "state n; let f(x) = f(x - 1)",
        "state n; let f(x) = x + y",
        "state n; let f(x) = x; move f(1, 2)",
        "state n; let f(x) = x; move f",
        "state n; let f(x) = x + n; start m -> f(m)",
        "state n; move n - 1 if n > 0 gains 1",
        "state n; move n - 1 gains 1; lose if n == 0",
        "state n; split 1, n - 1 gains 1",
        "state n; payoff 1",
        "state n; winner Carol if n == 0",
        "state n; winner 1 if n == 0",
        "state n; move n - 1 if score > 0",
        "state n; let good = outcome == win; move n - 1 if good; print good",
        "state n; print score",
        "state n; move n - 1 gains 1; print plies",
        "state n; print outcome == \"win\"",
        "state n; let q = len([1]); let len(x) = 7; print q",
        "state n; let a = b; let b = 1; print a",
        "state n; start a: list -> each(a)",
        "state s: text; move s[1:] if turn == s[0]",
        "param edges = []; state n; move v for (u, v) in edges",
        "state n; print outcome(1, 2)",
        "state n; print 1; say win \"Yes\"",
        "state n; assume outcome == win",
    ]);
    insta::assert_snapshot!(reports);
}

#[test]
fn rules_that_would_blow_up_are_refused() {
    let chain = |first: &str, next: fn(usize) -> String| first.to_owned() + &(1..60).map(next).collect::<String>();
    let doubling = chain("state n; let f0(x) = x + x", |k| format!("; let f{k}(x) = f{}(f{}(x))", k - 1, k - 1));
    let tuples = chain("state n; move 0 for x0 in [n]", |k| format!(" for x{k} in [(x{}, x{})]", k - 1, k - 1));
    let deep = chain("state n; let f0(x) = x", |k| format!("; let f{k}(x) = {}f{}(x)", "-".repeat(300), k - 1));
    let nested = format!("state a: {}list", "list of ".repeat(5000));
    for (rules, cause) in [
        (doubling + "; move f59(n)", "too"),
        (tuples, "too large"),
        (deep + "; move f59(n)", "too deeply"),
        (nested, "too large"),
    ] {
        let refusal = whowins_budget::with_deep_stack(|| first_moves(&rules)).unwrap_err().to_string();
        assert!(refusal.lines().next().unwrap().contains(cause), "{}", &refusal[..100]);
    }
}
