//! Every format that `judge` takes gets checks and tests: each input passes the strict reading, and has the judge's answer.

use std::collections::BTreeSet;
use std::sync::Mutex;

use whowins::{Budget, CheckOptions, Comparison, Game, Report, Run, Test, TestOptions};

const HEAP: &str = "state n; move n - k for k in 1..2";
const ROW: &str = "param a = [1]; state i; start -> 0; move i + 1 gains a[i] if i < len(a); print score";
const WORD: &str = "state s: text; move s[1:] if len(s) > 0";
const EDGES: &str = "param edges = [(1, 2)]; state v; move w for (u, w) in edges if u == v";
const NEXT: &str = "param next = [[1], [0]]; state v; move w for w in next[v]";
const GRID: &str = r#"param g = ["."]; state r; start -> 0; move r + 1 if r + 1 < len(g) and g[r][0] != "x""#;

fn judged(game: &Game, input: &str) -> String {
    let budget = Budget::default().with_threads(1);
    game.validate(input.as_bytes(), &budget).unwrap_or_else(|error| panic!("{error}\n{input}"));
    game.judge(input.as_bytes(), &budget).unwrap().output
}

/// The report on the judge itself, which must pass, and the inputs that it got.
fn checked(game: &Game, runs: usize) -> (Report, Vec<String>) {
    let mut options = CheckOptions::default();
    (options.runs, options.comparison) = (runs, Comparison::Exact);
    let inputs = Mutex::new(Vec::new());
    let solution = |input: &str| {
        inputs.lock().unwrap().push(input.to_owned());
        Run::Printed(judged(game, input).into())
    };
    let report = game.check(&options, solution, &Budget::default().with_threads(1)).unwrap();
    assert_eq!(report.counterexample, None);
    (report, inputs.into_inner().unwrap())
}

fn tests(rules: &str) -> Vec<Test> {
    let game = Game::parse(rules).unwrap_or_else(|error| panic!("{rules}: {error}"));
    let data =
        game.test_data(&TestOptions::default(), &Budget::default()).unwrap_or_else(|error| panic!("{rules}: {error}"));
    assert_eq!(data.warnings, [], "{rules}");
    data.tests.iter().for_each(|test| assert_eq!(judged(&game, &test.input), test.output, "{rules}\n{}", test.input));
    data.tests
}

#[test]
fn a_check_that_says_it_tried_all_cases_did() {
    let heap = |format: &str| format!("{HEAP}\n{format}");
    let spaces = [
        (heap("read k, n[k - 1]; limits k in 2..3, n in 0..2"), 3 + 9),
        (heap("read n[2]; limits n in 1..4; assume n != 2"), 9),
        (heap("read k, (n, _)[k]; limits k in 1..2, n in 1..3"), 3 + 9),
        (heap("cases until -1: n; limits n in 0..9"), 10),
        (heap("cases until 4: _, n; limits n in 0..9"), 10),
        (heap("cases until 4: n; limits n in 0..9"), 9),
        (heap("cases until 0: n[2]; limits n in 0..2"), 8),
        (heap("read top; cases n in 1..top: _; limits top in 1..5; print case, outcome"), 5),
        (heap("read t; cases t: q; cases q: n; limits t in 1..3, q in 2..3, n in 1..7; say win \"{case}\""), 7),
        (heap("param m = 1; cases until 0: m; cases until -1: n; limits m in 1..3, n in m..4; print case, grundy"), 9),
        (
            heap("param m = 1; cases m in 1..2; cases 2: n; limits n in 1..5")
                .replace("param m = 1; ", "start m, n -> m + n; "),
            5,
        ),
        (heap("param t = {1}; read k, t[k], n; limits k in 0..3, t in 1..4, n in 1..1"), 1 + 4 + 6 + 4),
        ("state n in -3..3; move n - 1; read n".to_owned(), 7),
        (format!("{ROW}; read a[]; limits len(a) in 0..2, a in -1..2"), 1 + 4 + 16),
        (format!("{ROW}; read n, a[n]; limits n in 1..4, a in 1..n; assume distinct(a)"), 1 + 2 + 6 + 24),
        (format!("{ROW}; read n, a[n]; limits a in 1..2, n in 1..3; assume sum(a) % 2 == 0"), 1 + 2 + 4),
        (format!("{WORD}; cases until 0: n, s; limits n in 1..3, len(s) in n..n, s in \"01\""), 2 + 4 + 8),
        (format!("{WORD}; read k, s[k]; limits k in 1..2, len(s) in 1..2, s in \"ab\""), 6 + 36),
        (format!("{GRID}; read h, w, g[h][w]; limits h in 1..2, w in 1..2, g in \".x\""), 2 + 4 + 4 + 16),
        (
            format!(
                "param n = 2; {EDGES}; read n, edges[n - 1], v; limits n in 2..3, edges in 1..n, v in 1..1; assume tree(edges, n)"
            ),
            2 + 24,
        ),
    ];
    for (rules, count) in spaces {
        let (report, _) = checked(&Game::parse(&rules).unwrap_or_else(|error| panic!("{rules}: {error}")), 0);
        assert_eq!((report.cases, report.exhaustive), (count, true), "{rules}");
    }
}

#[test]
fn letters_without_a_limit_are_never_all_tried() {
    let game = Game::parse(&format!("{WORD}; read s; limits len(s) in 1..1")).unwrap();
    assert!(!checked(&game, 0).0.exhaustive);
}

#[test]
fn promises_are_kept_at_full_length() {
    let row = |promise: &str| format!("{ROW}; read n, a[n]; limits n in 1..60, a in 1..1000; assume {promise}");
    let word = |promise: &str| format!("{WORD}; read s; limits len(s) in 1..60, s in \"()x\"; assume {promise}");
    let edges = |promise: &str| {
        format!(
            "param n = 2; {EDGES}; read n, m, edges[m], v; limits n in 2..60, m in n - 1..60, edges in 1..n, v in 1..n; assume {promise}"
        )
    };
    let next = |promise: &str| {
        format!("{NEXT}; read n, next[n][], v; limits n in 2..60, next in 0..n - 1, v in 0..1; assume {promise}")
    };
    let promised = [
        row("distinct(a)"),
        row("a[0] == 1 and all(a[i - 1] < a[i] for i in 1..n - 1)"),
        row("sorted(a) == sorted(1..n)"),
        row("all(x % 2 == 1 for x in a) and a == reversed(sorted(a))"),
        row("n % 2 == 0 and sum(a) % 2 == 1 and sum(a) <= 2000"),
        row("all(a[i] <= i + 1 for i in indices(a))"),
        word("s == reversed(s)"),
        word("len(runs(s)) == len(s)"),
        word("count(s, \"x\") == 1"),
        edges("m == n - 1 and tree(edges, n)"),
        edges("acyclic(edges) and distinct(edges)"),
        edges("distinct(both(edges)) and len(reach(both(edges), 1)) == n"),
        next("acyclic([(u, w) for u in indices(next) for w in next[u]])"),
        next(
            "all(distinct(row) for row in next) and all(u != w and u in next[w] for u in indices(next) for w in next[u])",
        ),
        format!(
            "{GRID}; read h, g[h]; limits h in 1..60, len(each g) in 1..9, g in \".x\"; assume all(len(row) == len(g[0]) for row in g)"
        ),
    ];
    for rules in promised {
        let (report, inputs) = checked(&Game::parse(&rules).unwrap_or_else(|error| panic!("{rules}: {error}")), 60);
        let long = inputs.iter().filter(|input| input.len() >= 60);
        assert!(report.longest >= 59 && BTreeSet::from_iter(long).len() > 5, "{rules}: {report:?}");
    }
}

#[test]
fn a_list_is_given_no_more_order_than_was_promised() {
    let tests = tests(&format!("{ROW}; read n, a[n]; limits n in 1..40, a in 1..n; assume distinct(a)"));
    let is_shuffled = |test: &&Test| {
        let a: Vec<u32> = test.input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
        a.len() == 40 && !a.is_sorted() && !a.iter().rev().is_sorted()
    };
    assert!(tests.iter().filter(is_shuffled).count() >= 3);
}

#[test]
fn full_files_are_full_and_their_cases_distinct() {
    let sums = tests(&format!("{HEAP}; limits t in 1..300, k in 1..40, n in 1..10**18; read t; cases t: k, n[k]"));
    let full = sums.iter().find(|test| test.group == "full").unwrap();
    let heaps = BTreeSet::from_iter(full.input.lines().skip(2).step_by(2));
    assert_eq!(heaps.len(), 300);
    assert!(heaps.iter().all(|line| line.split(' ').count() >= 38) && full.input.len() > 300 * 40 * 10);
    assert!((100..200).contains(&full.output.matches("Bob").count()));

    let words = tests(&format!(
        "{WORD}; limits t in 1..50, len(s) in 1..400, s in \"ab\", total(len(s)) in 1..400; read t; cases t: s"
    ));
    let sizes = |test: &Test| (test.input.lines().count() - 1, test.input.matches(['a', 'b']).count());
    assert_eq!(Vec::from_iter(words.iter().filter(|test| test.group == "full").map(sizes))[..2], [(50, 400), (1, 400)]);
}

#[test]
fn any_line_of_a_choice_is_accepted_and_case_is_ignored_unless_it_must_be_exact() {
    let game = |print: &str| {
        Game::parse(&format!("state n; move n - k for k in {{1, 3}}; limits n in 1..50; read n; {print}")).unwrap()
    };
    let first = game("print one of left for (_, left) in best");
    let last = game("print max(left for (_, left) in best) if outcome == win");
    let fails = |game: &Game, comparison, solution: &(dyn Fn(&str) -> String + Sync)| {
        let mut options = CheckOptions::default();
        options.comparison = comparison;
        let report = game.check(&options, |input| Run::Printed(solution(input).into()), &Budget::default()).unwrap();
        report.counterexample.map(|found| found.input)
    };
    assert_ne!(judged(&first, "3\n"), judged(&last, "3\n"));
    assert_eq!(fails(&first, Comparison::Words, &|input| judged(&last, input)), None);
    assert_eq!(fails(&first, Comparison::Words, &|input| judged(&last, input).replace('4', "0")).unwrap(), "5\n");
    let names = game("");
    let shouting = |input: &str| judged(&names, input).to_uppercase();
    assert_eq!(
        (fails(&names, Comparison::Words, &shouting), fails(&names, Comparison::Exact, &shouting).unwrap()),
        (None, "1\n".into())
    );
}
