//! What a theorem or a pattern can expose is exposed, by `check` and by the files of `tests`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use whowins::{Budget, CheckOptions, Counterexample, Game, Report, Run, TestOptions, Verdict};

const SUMS: &str = "limits t in 1..100, k in 1..100, n in 1..10**18; read t; cases t: k, n[k]";
const LISTS: &str = "limits t in 1..100, k in 1..2000, a in 1..10**9, total(k) in 1..2000; read t; cases t: k, a[k]";
const FIRST_HEAP: &str =
    "state a: list; move put(a, 0, a[0] - k) if len(a) > 0 for k in 1..a[0] - 1; move a[1:] if len(a) > 0";

/// A solution that reads lists, each led by its length, and says whether each is won.
fn on_lists(is_won: impl Fn(&[u64]) -> bool + Sync) -> impl Fn(&str) -> Run + Sync {
    move |input| {
        let list = |line: &str| Vec::from_iter(line.split(' ').map(|word| word.parse().unwrap()));
        let names = input.lines().skip(2).step_by(2).map(|line| if is_won(&list(line)) { "Alice\n" } else { "Bob\n" });
        Run::Printed(String::from_iter(names).into())
    }
}

fn by_xor(grundy: impl Fn(u64) -> u64 + Sync) -> impl Fn(&str) -> Run + Sync {
    on_lists(move |heaps| heaps.iter().fold(0, |all, &heap| all ^ grundy(heap)) != 0)
}

fn report(rules: &str, runs: usize, solution: impl Fn(&str) -> Run + Sync) -> Report {
    let mut options = CheckOptions::default();
    options.runs = runs;
    Game::parse(rules).unwrap().check(&options, solution, &Budget::default()).unwrap()
}

fn caught(rules: &str, solution: impl Fn(&str) -> Run + Sync) -> Counterexample {
    report(rules, 0, solution).counterexample.expect("the solution is wrong")
}

/// The groups of the tests that kill each solution.
fn killers(rules: &str, wrong: &[&(dyn Fn(&str) -> Run + Sync)]) -> Vec<Vec<&'static str>> {
    let data =
        Game::parse(rules).unwrap().test_data_against(&TestOptions::default(), wrong, &Budget::default()).unwrap();
    data.kills.iter().map(|kills| kills.iter().map(|kill| data.tests[kill.test].group).collect()).collect()
}

#[test]
fn zeros_that_are_counted_in_32_bits_are_exposed() {
    let rules = format!("state n; move n - k for k in {{2, 3}}; move n / 2 if n % 2 == 0 and n > 0; {SUMS}");
    let with = |zeros: fn(u64) -> u32| by_xor(move |n| if n % 5 == 0 && zeros(n) % 2 == 1 { 2 } else { n % 5 / 2 });
    let narrow = with(|n| (n as u32).trailing_zeros());
    assert_eq!(report(&rules, 10, with(u64::trailing_zeros)).counterexample, None);
    assert_eq!(caught(&rules, &narrow).input, format!("1\n1\n{}\n", 5_u64 << 33));
    assert!(killers(&rules, &[&narrow])[0].contains(&"hard"));
}

#[test]
fn a_family_that_is_handled_only_below_a_billion_is_exposed() {
    /// The plain recurrence. From 5 up, an odd heap is lost, and an even one is 2 where its half is 1.
    fn grundy(n: u64) -> u64 {
        match n {
            0..5 => [0, 1, 0, 1, 2][n as usize],
            _ if n % 2 == 1 => 0,
            _ => 1 + u64::from(grundy(n / 2) == 1),
        }
    }
    let rules = format!("state n; move n - 1; move n / 2 if n % 2 == 0 and n > 0; {SUMS}");
    let is_missed = |n: u64| n > 1_000_000_000 && n >> n.trailing_zeros() == 3;
    let bounded = by_xor(|n| if is_missed(n) { 3 - grundy(n) } else { grundy(n) });
    assert_eq!(report(&rules, 10, by_xor(grundy)).counterexample, None);
    let found = caught(&rules, &bounded);
    assert!(found.input.starts_with("1\n2\n") && found.input.contains("1610612736"), "{found:?}");
    assert!(killers(&rules, &[&bounded])[0].contains(&"hard"));
}

#[test]
fn a_corner_where_two_borders_of_a_law_meet_is_exposed() {
    let rules = "param k = 3; state n; move n - d for d in 1..k; limits t in 1..999, n in 1..10**9, k in 1..10**9; read t; cases t: n, k";
    let found = caught(rules, |input| {
        let name = |line: &str| {
            let [n, k] = [0, 1].map(|word| line.split(' ').nth(word).unwrap().parse::<u64>().unwrap());
            if n % (k + 1) != 0 || (k > 100_000 && n > k + 1) { "Alice\n" } else { "Bob\n" }
        };
        Run::Printed(String::from_iter(input.lines().skip(1).map(name)).into())
    });
    assert_eq!(found.expected, "Bob\n");
}

#[test]
fn lists_texts_and_graphs_shrink() {
    let leading_ones = |a: &[u64]| a.iter().take(a.len() - 1).take_while(|&&heap| heap == 1).count();
    let found = caught(&format!("{FIRST_HEAP}; {LISTS}"), on_lists(|a| leading_ones(a).min(300) % 2 == 0));
    assert_eq!(found.input, format!("1\n302\n{}1\n", "1 ".repeat(301)));
    assert!(found.is_confirmed);

    let crashes = |is_fatal: fn(&str) -> bool, rules: &str| {
        let game = Game::parse(rules).unwrap();
        let judged =
            |input: &str| Run::Printed(game.judge(input.as_bytes(), &Budget::default()).unwrap().output.into());
        let found =
            report(rules, 100, |input| if is_fatal(input) { Run::Crashed(String::new()) } else { judged(input) });
        found.counterexample.filter(|found| found.verdict == Verdict::Crash).unwrap().input
    };
    let word = "state s: text; move s[1:] if len(s) > 0; limits len(s) in 1..500, s in \"abc\"; read s";
    assert_eq!(crashes(|input| input.matches('c').count() >= 30, word), "c".repeat(30) + "\n");
    let tree = "param n = 2; param edges = [(1, 2)]; state v; start -> 1; move w for (u, w) in edges if u == v
        limits n in 2..50, edges in 1..n; read n, edges[n - 1]; assume tree(edges, n)";
    let has_hub = |input: &str| input.split_whitespace().skip(1).filter(|&end| end == "1").count() >= 6;
    assert!(crashes(has_hub, tree).starts_with("7\n"));
}

#[test]
#[ignore = "fits a pattern four times, which takes half a minute"]
fn a_conjecture_finds_failures_and_says_which_are_confirmed() {
    let rules = r#"state s: text; move drop(s, i) for i in indices(s); win if sum(count(s, c) % 2 for c in "abcdefgh") <= 1
        limits len(s) in 1..300, s in "abcdefgh"; read s"#;
    let wrong_from = |each: usize| {
        move |input: &str| {
            let word = input.trim();
            let odd = ('a'..='h').filter(|&letter| word.matches(letter).count() % 2 == 1).count();
            Run::Printed(
                if odd <= 1 || word.len() % 2 == 1 || ('a'..='h').all(|letter| word.matches(letter).count() >= each) {
                    "Alice"
                } else {
                    "Bob"
                }
                .into(),
            )
        }
    };
    let [short, long] = [1, 15].map(|each| report(rules, 200, wrong_from(each)).counterexample.unwrap());
    assert_eq!((short.is_confirmed, short.input.len(), long.is_confirmed), (true, 9, false));
    assert!(long.input.len() < 160, "{long:?}");

    let (game, options, budget) = (Game::parse(rules).unwrap(), TestOptions::default(), Budget::default());
    let exact = game.test_data(&options, &budget).unwrap();
    assert!(
        exact.tests.iter().all(|test| !test.is_conjecture) && exact.warnings[0].hint().unwrap().contains("conjecture")
    );
    let guessed = game.allowing_conjecture().test_data(&options, &budget).unwrap();
    assert!(
        guessed.tests.iter().any(|test| test.is_conjecture && test.input.len() == 301)
            && !guessed.tests[0].is_conjecture
    );
    assert!(guessed.warnings[0].message().contains("rest on a conjecture"));
}

#[test]
fn runs_count() {
    let rules = "state n; move n - k for k in 1..3; limits t in 1..20, n in 1..10**9; read t; cases t: n";
    let [few, many] = [7, 2000].map(|runs| {
        let made = AtomicUsize::new(0);
        let solution = |input: &str| {
            made.fetch_add(1, Relaxed);
            let name = |line: &str| if line.parse::<u64>().unwrap() % 4 == 0 { "Bob\n" } else { "Alice\n" };
            Run::Printed(String::from_iter(input.lines().skip(1).map(name)).into())
        };
        let report = report(rules, runs, solution);
        assert_eq!((made.into_inner(), report.runs, report.largest), (runs, runs, 1_000_000_000.into()));
        report.cases
    });
    assert!(many > 200 * few, "{few} {many}");
}

#[test]
fn a_small_failure_is_found_before_large_cases_are_worked_out() {
    let game = Game::parse(
        "state n; move n - k for k in squares upto n; limits t in 1..999, n in 1..10**9; read t; cases t: n",
    )
    .unwrap();
    let solution = |input: &str| match input.lines().skip(1).any(|line| line == "163") {
        true => Run::TimedOut,
        false => Run::Printed(game.judge(input.as_bytes(), &Budget::default()).unwrap().output.into()),
    };
    let report = game.check(&CheckOptions::default(), solution, &Budget::default().with_memory(16 << 20)).unwrap();
    assert!(report.counterexample.unwrap().input.contains("163") && report.cases < 1000);
}

#[test]
fn tests_are_added_until_each_wrong_solution_dies() {
    let rules = "state n; move n - k for k in 1..3; limits n in 1..700; read n";
    let unless = |odd: u64| {
        move |input: &str| {
            let n: u64 = input.trim().parse().unwrap();
            Run::Printed(if n.is_multiple_of(4) != (n == odd) { "Bob" } else { "Alice" }.into())
        }
    };
    let found = killers(rules, &[&unless(437), &unless(0), &|_| Run::TimedOut, &unless(437)]);
    assert_eq!([&found[0], &found[1], &found[3]], [&["kill"][..], &[], &["kill"]]);
    assert!(found[2].len() > 15 && found[2].ends_with(&["kill"]));
}
