//! No call gets past its budget, or needs more of its caller's stack than a small thread has.
//!
//! The rules here would take years or terabytes, so a loop that is not metered shows as a test that never ends.

use std::ops::ControlFlow;

use whowins::{
    Budget, CheckOptions, Checker, EmitOptions, Error, ErrorKind, ExplainOptions, Game, Integer, PackageOptions,
    PlotOptions, ProveOptions, Run, Status, TableOptions, TestOptions, TreeOptions,
};

/// One command, on the input `n`.
type Command = fn(&Game, &Integer, &Budget) -> Result<(), Error>;

const COMMANDS: [(&str, Command); 18] = [
    ("params", |game, _, budget| game.params(budget).map(drop)),
    ("warnings", |game, _, budget| {
        game.warnings_within(budget);
        Ok(())
    }),
    ("solve", |game, n, budget| game.solve(std::slice::from_ref(n), budget).map(drop)),
    ("table", |game, n, budget| {
        game.table(&TableOptions::new(n.clone()), budget, |_| ControlFlow::Continue(())).map(drop)
    }),
    ("summary", |game, n, budget| game.table_summary(&TableOptions::new(n.clone()), budget).map(drop)),
    ("judge", |game, n, budget| game.judge(n.to_string().as_bytes(), budget).map(drop)),
    ("prove", |game, _, budget| game.prove(&ProveOptions::default(), budget).map(drop)),
    ("claim", |game, _, budget| game.prove(&ProveOptions::default().with_claim("n % 2 == 0"), budget).map(drop)),
    ("export", |game, _, budget| game.export(&ProveOptions::default(), Checker::Mona, budget).map(drop)),
    ("emit", |game, _, budget| game.emit(&EmitOptions::default(), budget).map(drop)),
    ("check", |game, _, budget| game.check(&CheckOptions::default(), |_| Run::Printed(Vec::new()), budget).map(drop)),
    ("tests", |game, _, budget| game.test_data(&TestOptions::default(), budget).map(drop)),
    ("validate", |game, n, budget| game.validate(format!("{n}\n").as_bytes(), budget).or_else(unless_refused)),
    ("package", |game, _, budget| game.package(&PackageOptions::default(), budget).map(drop)),
    ("explain", |game, _, budget| game.explain(&ExplainOptions::default(), budget).map(drop)),
    ("plot", |game, _, budget| game.plot(&PlotOptions::default(), budget).map(drop)),
    ("tree", |game, n, budget| game.tree(&[[n.clone()]], &TreeOptions::default(), budget).map(drop)),
    ("play", |game, n, budget| game.play(&[[n.clone()]], budget)?.best_move(budget).map(drop)),
];

/// An input may well be outside the limits.
fn unless_refused(error: Error) -> Result<(), Error> {
    if error.kind() == ErrorKind::Input { Ok(()) } else { Err(error) }
}

fn small_budget() -> Budget {
    Budget::default().with_steps(300_000).with_memory(32 << 20)
}

#[test]
fn every_command_ends_within_a_small_budget_on_costly_rules() {
    let nested_powers = (0..40).fold("n".to_owned(), |inner, _| format!("({inner} ** 4 % 7)"));
    let costly = [
        "param s = {k * k for k in 1..10**15}; state n; move n - k for k in s".to_owned(),
        "param s = primes upto 10**15; state n; move n - k for k in s; limits n in 1..10**3".to_owned(),
        "param top = max({k % 7 for k in 1..10**15}); state n; move n - isqrt(n); limits n in 1..top".to_owned(),
        "state n; move n - 1 if n + 1 in {isqrt(k) % (n + 1) for k in 1..10**15}".to_owned(),
        "state n; move n - isqrt(k) % 3 - 1 for k in 1..10**15".to_owned(),
        "state n; move n - k for k in squares upto n; move n + 1 if n in primes".to_owned(),
        "state n; start n -> n ** 3 of n; move n - k for k in squares upto n; stuck win".to_owned(),
        format!("state n; move n - 1 - {nested_powers}; limits n in 1..1000"),
    ];
    let n = Integer::from(10u64.pow(15));
    for rules in &costly {
        let game = Game::parse(rules).unwrap();
        for (name, command) in COMMANDS {
            let Err(error) = command(&game, &n, &small_budget()) else { continue };
            let is_honest =
                matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory | ErrorKind::NoProof | ErrorKind::NoProgram);
            assert!(is_honest, "{name} on {rules}: {error}");
        }
    }
}

#[test]
fn every_command_ends_within_a_small_budget_on_costly_lists() {
    let costly = [
        "param a = [k * k for k in 1..10**15]; state n; move n - k for k in a",
        "state n; move n - 1 if count(x for x in 1..n if isqrt(x) == 7) > 0",
        "state n; move n - len(p) for p in subsets(1..22)",
        "state n; move n - 1 if \"a\" * 9000 + \"b\" not in \"a\" * (n % 7 + 10**6)",
        "state a: list; start n -> [n]; move a + a",
        "state a: bag; start n -> [n]; move a + [k] for k in 1..a[0]",
        "state s: text; start n -> str(n) * 9; move drop(s, i) + \"x\" gains i for i in indices(s) if s[i] != \"x\"",
        "state x in integers; move x - k gains isqrt(k) again for k in 1..10**15",
        "state n; start n -> each 1..n; move n - 1",
        "state n; move n - isqrt(n); print outcome(k) for k in 1..n",
    ];
    let n = Integer::from(10u64.pow(15));
    for rules in costly {
        let game = Game::parse(rules).unwrap();
        for (name, command) in COMMANDS {
            let Err(error) = command(&game, &n, &small_budget()) else { continue };
            let is_refusal =
                !["solve", "judge"].contains(&name) && (error.hint().is_some() || error.kind() == ErrorKind::NoProof);
            let ran_out = matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory);
            assert!(ran_out || is_refusal, "{name} on {rules}: {error}");
        }
    }
}

#[test]
fn typed_values_are_worked_out_within_the_budget() {
    let huge = "{k * k for k in 1..10**15}";
    let game = Game::parse("param m = 1; param s = {1}; state n; move n - m").unwrap();
    let kind = |error: Error| error.kind();
    assert_eq!(
        game.clone().with_param_within("s", huge, &small_budget()).map(drop).map_err(kind),
        Err(ErrorKind::Time)
    );
    assert_eq!(Integer::parse_within(&format!("max({huge})"), &small_budget()).map_err(kind), Err(ErrorKind::Time));
    assert_eq!(
        Game::load_within("take:max({k%7 for k in squares upto 1e30})", &small_budget()).map(drop).map_err(kind),
        Err(ErrorKind::Time)
    );
    for values in [huge, "1..2000"] {
        let pattern = game.prove(&ProveOptions::default().varying("m", values), &small_budget()).unwrap();
        assert!(pattern.status != Status::Proved && pattern.proved_for.len() < 2000, "{pattern:?}");
        assert!(
            pattern.evidence.iter().any(|said| said.contains("out of time") || said.contains("did not reach")),
            "{pattern:?}"
        );
    }
}

#[test]
fn params_that_no_case_changes_are_worked_out_once() {
    // The primes cost about 300,000 steps, and there are 1,000 cases. All else costs about 70 million, however many those are.
    let game =
        Game::parse("param s = primes upto 10**5; state n; move n - k for k in s; limits n in 1..10**3").unwrap();
    let data = game.test_data(&TestOptions::default(), &Budget::default().with_steps(100_000_000)).unwrap();
    assert!(data.tests.iter().any(|test| test.input.lines().any(|line| line == "1000")));
}

#[test]
fn the_deepest_rules_need_no_large_stack() {
    let nest = |wrap: &dyn Fn(String) -> String| (0..390).fold("1".to_owned(), |inner, _| wrap(inner));
    let takes = [
        nest(&|inner| format!("if n == 7 then 2 else {inner}")),
        nest(&|inner| format!("abs({inner})")),
        nest(&|inner| format!("{inner} * 1")).replacen('1', "(n % 2 + 1)", 1),
    ];
    let run = move || {
        for take in takes {
            let game = Game::parse(&format!("state n; let take = {take}; move n - take; limits n in 1..20")).unwrap();
            let budget = || Budget::default().with_steps(5_000_000);
            assert_eq!(game.clone().misere().solve(&[0.into()], &budget()).unwrap().outcome, whowins::Outcome::Win);
            for (name, command) in COMMANDS {
                let kind = command(&game, &Integer::from(9), &budget()).err().map(|error| error.kind());
                assert_ne!(kind, Some(ErrorKind::Input), "{name}");
            }
        }
    };
    #[expect(clippy::disallowed_methods, reason = "the size of the caller's stack is what is tested")]
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}
