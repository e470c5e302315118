//! The judge format as it is stored, and one line for each mistake in it; the messages are kept as a snapshot.

use whowins_rules::Game;
use whowins_rules::format::{Allowed, Measure, Slot};

fn reports(cases: &[&str]) -> String {
    cases.iter().map(|rules| format!("{}\n\n", Game::parse("rules", rules).expect_err(rules))).collect()
}

#[test]
fn errors_in_fields() {
    insta::assert_snapshot!(reports(&[
        "state a: list; read a",
        "state a: list of list; read n, a[n]",
        "state a: list; read h, w, a[h][w]",
        "state a: list of list; read h, w, a[h, w]",
        "state a: list; read n, a: list",
        "state a: list; read a[n], n",
        "state a: list; cases 1: a[n - 1], n",
        "param n = 3; state a: list; read a[n + 1], n",
        "param n = 3; param m = n - 1; state a: list; read a[m], n",
        "state a: list, s: text; read s, a[s]",
        "param s = \"ab\"; state i; read n, s[n]",
        "param a = 3; state i; read n, a[n]",
        "param takes = {1}; state n; read takes",
        "state n; read h, w, n[h][w]",
        "param a = [1]; state n; read k, (a, n)[k]",
        "param a = [1]; state n; read k, n[k], a[n]",
        "state a, b; read k, a[k], b[k + 1]",
        "state n; read k, n[k]; print n",
        "state n; read k, n[k]; first Bob if n > 3",
        "state n; start -> 5; read n",
        "state a: list; cases 1: _",
        "state n; cases 1: _; print n, outcome(3)",
    ]));
}

#[test]
fn errors_in_cases() {
    insta::assert_snapshot!(reports(&[
        "state n; cases -1: n",
        "state n; cases until \"END\": n",
        "state a, b, c; cases 2: a; cases 2: b; cases 2: c",
        "state n; cases m: _; cases 2: m, n",
        "param m = 3; state n; cases n in 1..m; cases 1: m",
        "state s: text; cases s in 1..3",
        "state n; separator \" \", \"\\n\"",
    ]));
}

#[test]
fn errors_in_limits() {
    insta::assert_snapshot!(reports(&[
        "state s: text; limits s in 1..100",
        "state a: list; limits a in \"01\"",
        "state a: list; limits a[i] in 1..9",
        "state a: list; limits each a in 1..9",
        "state a: list; limits sum(a) in 1..9",
        "state a: list; limits a in (1..9, 1..9)",
        "state a: list; limits a in {1, 2}",
        "state a: list of (number, text); limits a in (\"ab\", 1..9)",
        "state n; limits len(n) in 1..9",
        "state a: list; limits len(each a) in 1..9",
        "state s: text; limits total(s) in 1..9",
        "state s: text; limits len(s) in 1..9, len(s) in 1..8",
        "state s: text; read n, s; limits len(s) in n..n, n in 1..9",
    ]));
}

#[test]
fn a_choice_needs_its_place_and_a_loop() {
    let refusal = |print: &str| Game::parse("rules", &format!("state n; {print}")).unwrap_err().message().to_owned();
    for print in ["print one of best", "print one of 1, 2", "print one of n if n > 0"] {
        assert!(refusal(print).contains("nothing to choose from"), "{print}");
    }
    for print in ["print 1, one of x for x in best", "print any of best", "print one of one of x for x in best"] {
        assert!(refusal(print).contains("straight after `print`"), "{print}");
    }
}

#[test]
fn every_kind_of_limit_is_kept() {
    let rules = r#"param arcs = [(1, "a")]; param words = ["ab"]; state s: text
        limits n in 1..9, arcs in (1..n, "a".."z"), len(each words) in 3..8, s in "01", total(len(s)) in 1..50
        cases until eof: n, arcs[n], words[n], s"#;
    let format = Game::parse("rules", rules).unwrap().format;
    assert_eq!(Vec::from_iter(format.limits.iter().map(|limit| limit.slot)), [Slot::Count(0)]);
    let kept = format.further_limits.iter().map(|limit| (limit.slot, limit.measure, limit.is_total));
    let written = [
        (Slot::Param(0), Measure::Contents, false),
        (Slot::Param(1), Measure::Length(1), false),
        (Slot::Input(0), Measure::Contents, false),
        (Slot::Input(0), Measure::Length(0), true),
    ];
    assert_eq!(Vec::from_iter(kept), written);
    let Allowed::Columns(columns) = &format.further_limits[0].allowed else { panic!("no columns") };
    assert!(matches!(columns[..], [Allowed::Numbers(..), Allowed::Characters(_)]));
}

#[test]
fn the_new_words_are_still_names() {
    for rules in [
        "state total, len, each; limits total in 1..9, len in 1..total, each in 1..len",
        "state n; read until; cases until: n",
        "state n; read count, n[count]; limits count in 1..9",
        "let k = 3; state n; read k, n[k]; limits n in 1..k",
        "state _; read k, _[k]",
    ] {
        Game::parse("rules", rules).unwrap();
    }
}
