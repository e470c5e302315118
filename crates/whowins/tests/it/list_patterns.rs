//! Patterns over lists: what `prove` and `explain` say, and answers that rest on them.

use std::time::Duration;

use whowins::{Budget, ExplainOptions, Game, Locale, Method, ProveOptions, Status};

const STAIRS: &str = "state p: list
move put(put(p, i, p[i] - k), i - 1, p[i - 1] + k) for i in 1..len(p) - 1 for k in 1..p[i]";

/// The parity of the sum decides, and no proof can follow `divisors`.
const ODD_DIVISORS: &str = "state a: list
move put(a, i, a[i] - d) for i in indices(a) if a[i] > 0 for d in divisors(a[i]) if d % 2 == 1
cases until eof: n, a[n]";

const NO_TWINS: &str = r#"state s: text
move drop(s, i) for i in 1..len(s) - 2 if s[i - 1] != s[i + 1]
limits len(s) in 3..10**5, s in "a".."z"
assume all(s[i] != s[i + 1] for i in 0..len(s) - 2)
read s"#;

/// So long that a slow machine finds the same.
fn budget() -> Budget {
    Budget::default().with_timeout(Duration::from_secs(600))
}

fn explain(rules: &str, locale: Locale) -> (Status, String) {
    let mut options = ExplainOptions::default();
    options.locale = locale;
    let editorial = Game::parse(rules).unwrap().explain(&options, &budget()).unwrap();
    (editorial.status(), editorial.to_markdown())
}

#[track_caller]
fn says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn a_theorem_lists_the_promises_that_it_needs() {
    let pattern = Game::parse(NO_TWINS).unwrap().prove(&ProveOptions::default(), &budget()).unwrap();
    assert_eq!(pattern.status, Status::Proved);
    assert!(pattern.given.iter().any(|premise| premise.contains("s[i] != s[i + 1]")), "{pattern:?}");
}

#[test]
fn independent_heaps_follow_from_the_theorem_about_one() {
    let game = Game::parse("state n; start a: list -> each a; move n - k for k in 1..3").unwrap();
    let pattern = game.prove(&ProveOptions::default().with_grundy(), &budget()).unwrap();
    assert_eq!((pattern.status, pattern.grundy.as_deref()), (Status::Proved, Some("nimsum(x % 4 for x in a)")));
}

#[test]
fn winning_moves_in_many_sums_are_those_of_bouton() {
    let rules = "state n; start a: list -> each a; move n - k for k in 1..n; cases until eof: a[5]; print len(best)";
    let heaps: Vec<u64> = (1..=500).map(|index: u64| index.pow(5) % 999_999_937 + 1).collect();
    let count = |case: &[u64]| {
        let total = case.iter().fold(0, |total, heap| total ^ heap);
        format!("{}\n", case.iter().filter(|&&heap| heap ^ total < heap).count())
    };
    let input: String = heaps.iter().map(|heap| format!("{heap} ")).collect();
    let judged = Game::parse(rules).unwrap().judge(input.as_bytes(), &budget()).unwrap();
    assert_eq!((judged.output, judged.method), (heaps.chunks(5).map(count).collect(), Method::Theorem));
}

#[test]
fn moves_come_from_the_rule_where_only_the_outcome_is_quick() {
    // The first move that is tried wins, and none of the billion others does.
    let rules = "state a: list; move put(a, i, x) for i in indices(a) for x in 0..a[i] - 1; read a[1]; print best";
    let judged = Game::parse(rules).unwrap().judge(b"1000000000", &budget()).unwrap();
    assert_eq!((&judged.output[..], judged.method), ("0 0\n", Method::Theorem));
}

#[test]
fn one_conjecture_serves_cases_with_different_params() {
    let rules = "param k = 2; state a: list
        move put(a, i, a[i] - k) for i in indices(a)
        limits k in 1..100, n in 1..100, a in 0..10**9
        cases until eof: k, n, a[n]";
    let lists = [[999_999_999, 123_456_789, 55_555], [1_000_000_000, 777_777_777, 31]];
    let cases = || (1..=9).flat_map(|k| lists.map(|list| (k, list)));
    let input: String = cases().map(|(k, [a, b, c])| format!("{k} 3 {a} {b} {c}\n")).collect();
    let winner =
        |(k, list): (u64, [u64; 3])| ["Bob\n", "Alice\n"][(list.iter().map(|x| x / k).sum::<u64>() % 2) as usize];
    let judged = Game::parse(rules).unwrap().allowing_conjecture().judge(input.as_bytes(), &budget()).unwrap();
    assert_eq!((judged.output, judged.method), (cases().map(winner).collect(), Method::Conjecture));
}

#[test]
fn a_conjecture_answers_only_where_it_is_allowed() {
    let (game, input) = (Game::parse(ODD_DIVISORS).unwrap(), format!("40000{}", " 1000003".repeat(40_000)));
    // Long positions soon fill this, which ends the search.
    let (input, small) = (input.as_bytes(), || budget().with_memory(100 << 20));
    says(game.judge(input, &small()).unwrap_err().message(), &["a conjecture exists"]);
    let judged = game.allowing_conjecture().judge(input, &small()).unwrap();
    assert_eq!((&judged.output[..], judged.method), ("Bob\n", Method::Conjecture));
}

#[test]
fn an_editorial_has_the_rule_its_proof_and_every_move_of_two_starts() {
    let (status, text) = explain(STAIRS, Locale::English);
    assert_eq!(status, Status::Proved);
    let advice = "make a move after which `nimsum(p[1::2]) == 0`";
    says(&text, &["> **Answer, proved below.**", "## Proof", advice, "| 0 | **win** |", "no move helps"]);
    assert!(text.lines().all(|line| line.ends_with("| 0 | **win** |") || !line.contains("**win**")), "{text}");
}

#[test]
fn small_cases_keep_the_promises() {
    let (_, text) = explain(NO_TWINS, Locale::Chinese);
    says(&text, &["> **结论（已证明）**", "前提是", "## 证明", "## 必胜策略"]);
    let starts: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("| `\"")?.split('"').next()).collect();
    assert!(starts.len() > 10, "{text}");
    assert!(starts.iter().all(|start| start.as_bytes().windows(2).all(|pair| pair[0] != pair[1])), "{starts:?}");
}

#[test]
fn the_editorial_of_a_conjecture_says_so_and_has_no_proof() {
    for (locale, top, proof) in [
        (Locale::English, "> **Conjecture, not proved.**", "## Proof"),
        (Locale::Chinese, "> **猜想（未证明）**", "## 证明"),
    ] {
        let (status, text) = explain(ODD_DIVISORS, locale);
        assert!(status == Status::Conjecture && text.contains(top) && !text.contains(proof), "{text}");
    }
}
