//! The judge format for lists, text, graphs and scores: what is read, what is printed, and how cases share the cores.

use whowins::{Budget, Error, ErrorKind, Game, Judgement};

const HEAP: &str = "state n; move n - k for k in 1..2; players W, L";
const ERASE: &str = "state s: text; move s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]; players W, L";

fn judged_within(rules: &str, input: &str, budget: &Budget) -> Result<Judgement, Error> {
    Game::parse(rules).unwrap_or_else(|error| panic!("{error}")).judge(input.as_bytes(), budget)
}

fn judged(rules: &str, input: &str) -> Result<Judgement, Error> {
    judged_within(rules, input, &Budget::default())
}

#[track_caller]
fn assert_outputs(shared: &str, examples: &[(&str, &str, &str)]) {
    for (rules, input, output) in examples {
        let judgement = judged(&format!("{shared}\n{rules}"), input).unwrap_or_else(|error| panic!("{rules}: {error}"));
        assert_eq!((&judgement.output[..], &judgement.warnings[..]), (*output, &[][..]), "{rules} on {input}");
    }
}

#[test]
fn every_field_reads_its_value() {
    assert_outputs(
        "state i; start -> 0",
        &[
            ("param a = [1]; read n, a[n]; print len(a), a", "3 5 -6 +7", "3 5 -6 7\n"),
            ("param a = [1]; read a[]; print a", "2 1 100000000000000000000", "1 100000000000000000000\n"),
            ("param a = [[1]]; read h, w, a[h][w]; print row for row in a", "2 2 1 2 3 4", "1 2\n3 4\n"),
            ("param a = [[1]]; read n, a[n][]; print len(row) for row in a", "3 1 7 0 2 8 9", "1\n0\n2\n"),
            ("param g = [\"a\"]; read h, w, g[h][w]; print g[1][0], len(g)", "2 2 .# 石子", "石 2\n"),
            ("param g = [\"a\"]; read h, w, g[h][w], k; print len(g), k", "2 0 5", "2 5\n"),
            ("param e = [(1, \"a\")]; read n, e[n - 1]; print c, v for (v, c) in e", "3 1 x 2 007", "x 1\n007 2\n"),
            ("param e = [(1, [1])]; read e[2][]; print v, len(a) for (v, a) in e", "7 1 1 8 0", "7 1\n8 0\n"),
            ("param p = (1, \"a\"); read p; print p[1], p[0]", "4 x", "x 4\n"),
            ("param a = [1]; param b = [\"a\"]; read n, (a, _, b)[n]; print a, b", "2 1 0 x 2 0 y", "1 2 x y\n"),
            ("param s = \"a\"; param a = [1]; read s, a[len(s)]; print a", "xy 4 5", "4 5\n"),
            ("param m = 1; param k = 2 * m; param a = [1]; read m, a[k]; print a", "2 1 2 3 4", "1 2 3 4\n"),
            ("param m = 1; param a = [1]; param z = a[m]; read m, a[m + 1]; print z", "2 1 2 3", "3\n"),
            ("param v = {\"a\"}; read v; print v, \"b\" in v", "uaeu", "a e u false\n"),
            ("param v = {\"a\"}; cases until eof: k, v[k]; print v", "2 b a 3 zxy", "a b\nx y z\n"),
            ("param s = \"a\"; cases 2: n, s; limits len(s) in n..n; print len(s)", "0\n\n2\nab", "0\n2\n"),
            ("read x; let twice = 2 * x; print twice", "-4", "-8\n"),
        ],
    );
}

#[test]
fn a_long_list_of_words_is_read_like_a_short_one() {
    let rules = "param words = [\"a\"]; state i; start -> 0; read n, words[n]; print words";
    let words = Vec::from_iter((0..3000).map(|index| format!("{index}{}", "石a".repeat(index % 150)))).join(" ");
    assert_eq!(judged(rules, &format!("3000 {words}")).unwrap().output, format!("{words}\n"));
    assert!(judged(rules, &format!("3001 {words}")).unwrap_err().message().ends_with("`words` (3001 of 3001)"));
}

#[test]
fn inputs_are_read_by_their_types() {
    assert_outputs(
        "players W, L",
        &[
            ("state a: list; move a[1:] if len(a) > 0", "1 5  2 5 5  0", "W\nL\nL\n"),
            ("state a: bag; read n, a[n]; print a", "3 3 1 2", "3 1 2\n"),
            ("state i; start a: bag -> 0; read n, a[n]; print a", "3 3 1 2", "1 2 3\n"),
            ("state s: text; move s[1:] if s != \"\"; cases until eof: k, s[k]", "2 a b  2 a bc  0", "L\nW\nL\n"),
            ("state x in -9..9; move x + 1 if x < 0", "-1 -2", "W\nL\n"),
            ("param low = 0; state x in low..9; move x - 1; cases until eof: low, x", "-3 -2  0 2", "W\nL\n"),
            ("state n; move n - 1; first L if n > 2", "1 2 3 4", "W\nL\nL\nW\n"),
            ("state n; move n - 1; print [outcome(k) for k in 0..2]", "", "lose win lose\n"),
            ("state n; start -> 3; move n - 1", "", "W\n"),
        ],
    );
}

#[test]
fn cases_end_and_nest() {
    assert_outputs(
        HEAP,
        &[
            ("cases until -1: n", "0 1 -1", "L\nW\n"),
            ("cases until -1: n, _", "1 -1 -1 -1", "W\n"),
            ("cases until -1: n, _, _", "1 0 0\n-1 0 0\n", "W\n"),
            ("cases until -1: _; cases until -1: n, _", "0 1 0 -1 0 3 0\n-1 -1\n-1\n", "W\nL\n"),
            ("read t; cases 2 * t: n", "1 1 3", "W\nL\n"),
            ("read t; cases t: q; cases q: n; separator \"\"", "3 2 1 3 0 1 2", "WL\nW\n"),
            ("cases 2; cases until 0: n; separator \" \", \"|\"", "1 3 0 2 0", "W L|W\n"),
            ("cases until 0: top; cases n in 1..top; say win \"{case}\"; separator \",\"", "4 2 0", "1,2,L,4\n1,2\n"),
            ("cases n in 1..2: q; cases q: x; print n, case, x", "1 7 2 8 9", "1 1 7\n2 1 8\n2 2 9\n"),
            ("param e = [(1, 1)]; cases until 0: n, _, e[n - 1]", "2 0 1 2  0 0", "W\n"),
            ("param s = \"a\"; cases until 0: n, _, s", "1 0 0  0 0", "W\n"),
        ],
    );
    assert_outputs(ERASE, &[("cases until 0: s", "01 00 0", "W\nL\n"), ("cases until 0: s", "01 00", "W\nL\n")]);
}

#[test]
fn print_writes_every_type() {
    assert_outputs(
        HEAP,
        &[
            ("print n, outcome, plies, grundy, n > 3, {1..3}, W, (L, [win])", "4", "4 win 3 1 true 1 2 3 W L win\n"),
            ("print \"moves:\", best", "3 4", "moves:\nmoves: 0 3\n"),
            ("print target, result for (target, result, _) in options", "4", "2 win\n3 lose\n"),
            ("print n if outcome == win; separator \", \"", "3 1 6 2 9", "1, 2\n"),
            ("print n if n > 9", "1 2", ""),
            ("print \"\"; print case, n", "5 5", "\n1 5\n\n2 5\n"),
        ],
    );
}

#[test]
fn misshapen_input_is_refused_with_its_line() {
    let grid = "param g = [\"a\"]; state i; start -> 0; read h, w, g[h][w]";
    let lists = "state a: list of list; cases until eof: n, a[n][]";
    let edges = "param e = [(1, 1)]; state i; start -> 0; cases until 0: n, e[n - 1], _";
    let faults = [
        (grid, "2 3\n...\n..\n", "`g` (2 of 2) is `..`, whose length is 2 and not 3", 3),
        (grid, "1 2\n. #\n", "whose length is 1 and not 2", 2),
        (grid, "2 2\n..\n", "the input ends here, before `g` (2 of 2)", 2),
        (grid, "99999999999999 2\n..\n", "the count `h` is 99999999999999, but only 1 items are left", 1),
        (grid, "1 2\n.\u{fffd}\n", "bytes that are no character", 2),
        (lists, "2\n1 5\n2 6 x", "expected `a` (2 of 2, then 2 of 2) of case 1, but `x` is not", 3),
        (lists, "1\n-1 5", "the length of `a` (1 of 1) of case 1 is -1, which is negative", 2),
        (lists, "1\n99999999999999999999999 5", "but only 1 numbers are left", 2),
        (edges, "0\n5", "the count `n - 1` is -1, which is negative", 1),
        ("state n; cases 2: q; cases q: n", "1 5\n2 6", "before `n` of case 2 within case 2", 2),
        ("param v = {\"a\"}; state n; read k, v[k]", "2\nabc", "has 3 characters here, and not 2", 2),
        ("param low = 0; state x in low..9; cases until eof: low, x", "-3 -2\n0 -2", "`x` of case 2 is negative", 2),
    ];
    for (rules, input, cause, line) in faults {
        let error = judged(rules, input).unwrap_err();
        assert!(error.message().contains(cause) && error.hint().is_some(), "{error}");
        assert_eq!((error.kind(), error.place().map(|place| place.line)), (ErrorKind::Input, Some(line)), "{error}");
    }
}

#[test]
fn doubtful_words_get_a_warning() {
    let warning = |format: &str, input: &[u8]| {
        let judgement = Game::parse(&format!("{ERASE}; {format}")).unwrap().judge(input, &Budget::default()).unwrap();
        judgement.warnings.iter().map(|warning| warning.message()).collect::<String>()
    };
    assert!(warning("read n, s; limits len(s) in n..n", b"3 01").contains("whose length is 2 and not 3"));
    assert!(warning("read s", "0１".as_bytes()).contains("holds `１`, which is another character than `1`"));
    assert!(warning("read s", b"\xc4\xc0").contains("is not in UTF-8"));
    assert_eq!(warning("read s; limits s in \"0１\"", "0１".as_bytes()), "");
    assert_eq!(warning("read _, s", "\u{feff}２\u{3000}石\u{200b}子\r\n".as_bytes()), "");
}

#[test]
fn what_reads_or_prints_without_end_runs_out_of_budget() {
    for (format, input) in [
        ("param a = [[1]]; read n, a[n][0]", "60000000"),
        ("read n; print k for k in 1..n", "100000000000000"),
        ("read n; print 1..n", "100000000000000"),
        ("read t, q; cases t; cases q: n", "100000000000000 0"),
    ] {
        let error = judged_within(&format!("{HEAP}; {format}"), input, &Budget::default().with_memory(1 << 20));
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Memory, "{format}");
    }
}

#[test]
fn any_number_of_threads_gives_one_output_and_one_error() {
    let words: Vec<String> = (1..3000_u32).map(|case| format!("{:b}", case * 7919 % 4096)).collect();
    let pairs = |word: &str| word.matches('0').count().min(word.matches('1').count());
    let expected: String = words.iter().map(|word| if pairs(word) % 2 == 1 { "W\n" } else { "L\n" }).collect();
    let failing = format!("{ERASE}; print outcome, 1 / (len(s) - 5)");
    let first_failing = words.iter().position(|word| word.len() == 5).unwrap() + 1;
    for threads in [1, 2, 5] {
        let budget = Budget::default().with_threads(threads);
        assert_eq!(judged_within(ERASE, &words.join("\n"), &budget).unwrap().output, expected);
        let error = judged_within(&failing, &words.join("\n"), &budget).unwrap_err();
        assert!(error.message().contains(&format!("(case {first_failing}, on line {first_failing} ")), "{error}");
    }
}

#[test]
fn a_failing_case_stops_an_endless_one_after_it() {
    let rules = "param m = 1; state i; start -> 0; cases until eof: m; print sum(1 / m for k in 1..10**18)";
    let error = judged_within(rules, "0 1 2", &Budget::default().with_threads(3)).unwrap_err();
    assert!(error.message().contains("case 1,"), "{error}");
}

#[test]
fn cases_that_do_not_fit_side_by_side_are_answered_in_turn() {
    let rules = "state s: text; print len([k for k in 1..200000 if s != \"\"])";
    let output = |threads, bytes| {
        let budget = Budget::default().with_threads(threads).with_memory(bytes);
        judged_within(rules, &"a ".repeat(12), &budget).map(|judgement| judgement.output)
    };
    let least = (1..64).map(|megabytes| megabytes << 20).find(|&bytes| output(1, bytes).is_ok()).unwrap();
    assert_eq!(output(4, least).unwrap(), "200000\n".repeat(12));
    assert_eq!(output(4, least / 2).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn inner_cases_pay_nothing_for_a_large_param() {
    let rules = format!("{HEAP}; param a = [1]; param m = 1; cases 1: k, a[k], q; cases q: m, n");
    let input = format!("50000 {} 50000 {}", "7 ".repeat(50_000), "1 4 2 3 ".repeat(25_000));
    let judgement = judged_within(&rules, &input, &Budget::default().with_steps(20_000_000)).unwrap();
    assert_eq!(judgement.output, "W\nL\n".repeat(25_000));
}
