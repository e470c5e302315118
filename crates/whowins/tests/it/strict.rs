//! Strict reading: each fault is refused, at its place.

use whowins::{Budget, Game};

/// Each refusal is given as `line:column message`, of which the start must match.
#[track_caller]
fn assert_verdicts(rules: &str, right: &[&str], wrong: &[(&str, &str)]) {
    let game = Game::parse(rules).unwrap_or_else(|error| panic!("{error}"));
    for input in right {
        game.validate(input.as_bytes(), &Budget::default()).unwrap_or_else(|error| panic!("{input:?}: {error}"));
    }
    for (input, expected) in wrong {
        let error = game.validate(input.as_bytes(), &Budget::default()).expect_err(input);
        let place = error.place().map_or(String::new(), |place| format!("{}:{} ", place.line, place.column));
        let found = place + error.message();
        assert!(found.starts_with(expected) && error.hint().is_some(), "{input:?}: {error}");
    }
}

#[test]
fn every_space_and_line_break_has_its_place() {
    assert_verdicts(
        "param k = 1; state a: list; read t; cases t: n, k, a[n]",
        &["2\n2 5\n1 2\n0 1\n\n", "0\n"],
        &[
            ("1 2 5\n1 2\n", "1:3 `n` of case 1 should start a new line"),
            ("1\n2\n5\n1 2\n", "3:1 `k` of case 1 should be on the line before"),
            ("1\n2 5\n1\n2\n", "4:1 `a` (2 of 2) of case 1 should be on the line before"),
            ("1\n2  5\n1 2\n", "2:3 this space is one too many"),
            ("1 \n2 5\n1 2\n", "1:2 this space"),
            (" 0\n", "1:1 this space"),
            ("\n0\n", "2:1 there is an empty line before `t`"),
            ("0\n\n", "3:1 there is an empty line before the end"),
            ("1\n0 1\n", "3:1 an empty line is missing"),
            ("0", "1:2 the last line has no line break"),
            ("0\n7\n", "2:1 the last case is over"),
            ("0\r\n", "1:2 the input has a carriage return"),
            ("\u{feff}0\n", "1:1 the input has a byte order mark"),
            ("1\n1\u{a0}1\n1\n", "2:2 the input has the character U+00A0"),
            ("00\n", "1:1 `t` is written `00`"),
            ("-0\n", "1:1 `t` is written `-0`"),
            ("1\n1 +1\n1\n", "2:3 `k` of case 1 is written `+1`"),
        ],
    );
}

#[test]
fn rows_and_texts_have_lines_of_their_own() {
    assert_verdicts(
        "param next = [[1]]; param edges = [(1, 2)]; state s: text; read n; read m, s, next[n][], edges[]; print m",
        &["2\n1\nab\n0\n2 1 1\n1\n1 2\n", "0\n1\nab\n0\n"],
        &[
            ("0 1\nab\n0\n", "1:3 `m` should start a new line"),
            ("0\n1 ab\n0\n", "2:3 `s` should start a new line"),
            ("1\n1\nab\n1\n1\n0\n", "5:1 `next` (1 of 1, then 1 of 1) should be on the line before"),
            ("0\n1\nab\n1 1 2\n", "4:3 `edges` (1 of 1) should start a new line"),
        ],
    );
}

#[test]
fn the_cases_must_end_with_their_mark() {
    let wrong_end = |place| format!("{place} the cases should end with the line");
    assert_verdicts(
        "state a, b; cases until 0: a, b",
        &["0 1\n0 0\n", "0 0\n"],
        &[("1 2\n", &wrong_end("1:3")), ("1 2\n0\n", "2:1 the input ends here"), ("0 0\n1 2\n", "2:1 the last case")],
    );
    assert_verdicts(
        "param a = [1]; state n; cases until 0: k, a[k], m; cases m: n",
        &["0\n\n1\n5\n0\n"],
        &[("0\n\n0\n", &wrong_end("1:1"))],
    );
    assert_verdicts("state a, b; cases until -1: a, b", &["1 2\n-1 -1\n"], &[("1 2\n-1\n", &wrong_end("2:1"))]);
    assert_verdicts("state n", &["0\n"], &[("", "the input is empty"), ("-1\n", "1:1 `n` of case 1 is -1")]);
}

#[test]
fn every_kind_of_limit_is_kept() {
    assert_verdicts(
        r#"param arcs = [(1, "a")]; param words = ["ab"]; state s: text
        limits t in 1..2, n in 1..3, arcs in (1..n, "a".."c"), len(each words) in 2..3, len(s) in n..n, s in "01"
        limits total(n) in 2..3, total(len(each words)) in 1..5
        read t; cases t: n, arcs[1], words[2], s"#,
        &["1\n2\n2 c\nab\nabc\n01\n"],
        &[
            ("0\n", "1:1 `t` is 0, outside 1..2"),
            ("1\n2\n3 c\nab\nabc\n01\n", "3:1 `arcs` of case 1 holds 3, outside 1..2"),
            ("1\n2\n2 d\nab\nabc\n01\n", "3:3 `arcs` of case 1 holds the character `d`"),
            ("1\n2\n2 c\nab\na\n01\n", "5:1 `words` of case 1 has a member of length 1, outside 2..3"),
            ("1\n2\n2 c\nab\nab\n011\n", "6:1 `s` of case 1 has the length 3, outside 2..2"),
            ("1\n1\n1 c\nab\nab\n0\n", "2:1 the total of `n` is 1, outside 2..3"),
            ("1\n2\n2 c\nabc\nabc\n01\n", "4:1 the total length of `words` is 6, outside 1..5"),
        ],
    );
}

#[test]
fn promises_speak_of_each_part_and_of_cases_that_hold_no_other() {
    assert_verdicts(
        "state x, k; limits x in 1..9, k in 1..x; read m, (x, k)[m]; assume 12 % (x - 1) == 0",
        &["2\n3 3\n7 5\n"],
        &[
            ("2\n7 5\n3 5\n", "3:3 `k` is 5, outside 1..3"),
            ("2\n3 3\n6 5\n", "3:1 part 2 breaks a promise"),
            ("1\n1 1\n", "2:1 part 1 breaks a promise: division by zero"),
        ],
    );
    assert_verdicts(
        "param edges = [(1, 2)]; state v; limits v in 1..n; assume tree(edges, n)
        cases until eof: n, edges[n - 1], q; cases q: v",
        &["2\n2 1\n0\n1\n1\n1\n"],
        &[("2\n1 1\n0\n", "1:1 case 1 breaks a promise"), ("1\n1\n2\n", "3:1 `v` of case 1 within case 1 is 2")],
    );
}
