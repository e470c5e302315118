//! Laws and conjectures about numbers, at each door.

use serde_json::json;

use crate::run::{whowins, whowins_with};

const TAKE: &str = "rules:param m = 3; state n; move n - k for k in 1..m; players W, L
    limits n in 0..10**18, m in 1..10**18; cases until eof: n, m";
const RANGE: &str = "rules:param low = 1; param high = 2; state n; move n - k for k in low..high; players W, L
    limits low in 1..10**9, high in low..10**9, count in 1..9, n in 0..10**9; cases until eof: low, high, count, n[count]";
const DIVISORS: &str = "rules:state n; move n - d for d in divisors(n) if d < n";
/// Take 1..m, but under one value of `m` a player may take one more.
const TRAP: &str = "rules:param m = 3; state n; move n - k for k in 1..m; move n - m - 1 if m == 10**7; players W, L
    limits n in 0..10**18, m in 1..10**9; cases until eof: n, m";

fn judged(rules: &str, input: &str) -> serde_json::Value {
    whowins_with(&["judge", rules, "--json"], input.as_bytes()).json()
}

#[test]
fn solve_gives_the_one_winning_move_among_a_billion() {
    let solved = whowins(&["solve", TAKE, "--set", "m=10^9", "10^18", "--json"]).json();
    assert_eq!((&solved["outcome"], &solved["method"]), (&json!("win"), &json!("theorem")));
    assert_eq!(solved["best_moves"], json!([{"component": 0, "to": [["999999999999999999"]]}]));
    assert_eq!(solved["more_moves"], false);
}

#[test]
fn best_lists_every_winning_move_of_a_sum() {
    let rules = "rules:param m = 3; state n; start heaps: list -> each heaps; move n - k for k in 1..m
        cases 1: m, heaps[3]; print i, left for (i, left) in best";
    // The values are 10^9, 10^9 and 5, and 10^9 has neither of the bits of 5.
    let output = whowins_with(&["judge", rules], b"2000000000  1000000000 3000000001 5").ok();
    assert_eq!(output, "1 1000000005\n2 0\n");
}

#[test]
fn judge_shares_one_law_among_cases_with_their_own_params() {
    let cases = (1..3000u64).map(|case| ((case + 1) * (10u64.pow(9) + case) + case % 3, 10u64.pow(9) + case - 1));
    let input: String = cases.clone().map(|(n, m)| format!("{n} {m}\n")).collect();
    let expected: String = cases.map(|(n, m)| if n % (m + 1) == 0 { "L\n" } else { "W\n" }).collect();
    assert_eq!(judged(TAKE, &input), json!({"output": expected, "method": "theorem"}));
    let printing = format!("{TAKE}; print case, outcome, outcome(n + 1)");
    assert_eq!(judged(&printing, "2000000001 1000000000  8 3")["output"], "1 win lose\n2 lose win\n");
}

#[test]
fn a_law_answers_sums_as_tables_do() {
    let small =
        (1..6).flat_map(|low| (low..9).map(move |high| format!("{low} {high} 3 {} 17 {}\n", low * 7, high * 5)));
    let small: String = small.collect();
    let by_tables = judged(RANGE, &small);
    let by_law = judged(RANGE, &format!("100000000 300000000 2 900000000 100000000\n{small}"));
    assert_eq!((&by_tables["method"], &by_law["method"]), (&json!("table"), &json!("theorem")));
    assert_eq!(by_law["output"], format!("L\n{}", by_tables["output"].as_str().unwrap()));
}

#[test]
fn cases_that_a_law_leaves_open_are_answered_or_refused_as_ever() {
    let first = "3000000000 999999999\n";
    assert_eq!(judged(TAKE, &format!("{first}5 0\n7 -2"))["output"], "L\nL\nL\n");
    let bounded = TAKE.replace("state n;", "state n in 0..4 * m;");
    for (rules, case, fault) in [(TAKE, "-4 3", "is negative"), (&bounded, "13 3", "n = 13 is not a legal start")] {
        let refused = whowins_with(&["judge", rules], format!("{first}{case}").as_bytes());
        assert!(refused.code == 2 && refused.err.contains(fault), "{refused:?}");
    }
}

#[test]
fn prove_states_a_law_for_every_param_that_is_read_and_not_set() {
    let found = whowins(&["prove", TAKE, "--json"]).json();
    assert_eq!((&found["status"], &found["lose"]), (&json!("proved"), &json!("n % (m + 1) == 0")));
    assert_eq!(
        (&found["given"], &found["free_params"], &found["params"]),
        (&json!(["m >= 1"]), &json!(["m"]), &json!({}))
    );
    let set = whowins(&["prove", TAKE, "--set", "m=4", "--json"]).json();
    assert_eq!(
        (&set["lose"], &set["free_params"], &set["params"]),
        (&json!("n % 5 == 0"), &json!([]), &json!({"m": "4"}))
    );
}

#[test]
fn one_odd_value_of_a_param_is_never_covered_by_the_plain_law() {
    let plain = "n % (m + 1) == 0";
    let varied = whowins(&["prove", TRAP, "--vary", "m=1..4", "--claim", plain, "--json"]).json();
    assert_eq!(varied["status"], "conjecture");
    let found = whowins(&["prove", TRAP, "--json", "--timeout", "4"]).json();
    assert!(found["status"] != "proved" || found["lose"] != plain, "{found}");
}

#[test]
fn vary_gives_a_row_for_each_value() {
    let found = whowins(&["prove", TAKE, "--vary", "m=2..3", "--json"]).json();
    assert_eq!((&found["status"], &found["given"]), (&json!("proved"), &json!(["m >= 1"])));
    let row = json!({"params": {"m": "3"}, "status": "proved", "period": "4", "preperiod": "0", "lose": "n % 4 == 0",
        "draw": "false", "grundy": null});
    assert_eq!(found["rows"][1], row);
    // The judge format's premise leaves out 0, and the formula is right there too.
    let from_zero = whowins(&["prove", TAKE, "--vary", "m=0..3", "--claim", "n % (m + 1) == 0", "--json"]).json();
    assert_eq!((&from_zero["status"], &from_zero["given"]), (&json!("proved"), &json!(["m >= 0"])));
}

#[test]
fn claims_about_divisors_are_proved_or_refuted() {
    assert_eq!(whowins(&["prove", DIVISORS, "--claim", "n % 2 == 1 or n == 0", "--json"]).json()["status"], "proved");
    let wrong = whowins(&["prove", DIVISORS, "--claim", "n % 2 == 1 or n == 0 or n == 10**9", "--json"]).json();
    assert_eq!((&wrong["status"], &wrong["counterexample"]), (&json!("refuted"), &json!(["1000000000"])));
}

#[test]
fn the_editorial_and_the_program_rest_on_the_law() {
    let english = whowins(&["explain", TAKE]).ok();
    assert!(english.contains("This is for every `m` with `m >= 1`.") && english.contains("## Proof"), "{english}");
    assert!(!english.contains("onjecture") && english.contains("bool loses = n % (m + 1) == 0;"), "{english}");
    assert!(whowins(&["explain", TAKE, "--lang", "zh"]).ok().contains("这里 `m` 可以取满足 `m >= 1` 的任意值。"));
    assert_eq!(whowins(&["emit", RANGE, "--json"]).json()["method"], "formula");
}

#[test]
fn a_law_is_exported() {
    for varied in [&[][..], &["--vary", "m=1..3"]] {
        let script = whowins(&[&["prove", TAKE, "--export", "smtlib"], varied].concat()).ok();
        assert!(script.contains("(check-sat)") && script.contains("some move is as good"), "{script}");
    }
}

/// Take 1..m, with a guard that always holds, though arithmetic cannot show it.
const OPAQUE: &str = "rules:param m = 3; state n; move n - k for k in 1..m if max(digits(k)) > 0; players W, L
    limits n in 0..10**18, m in 1..10**18; cases until eof: n, m";

#[test]
fn a_conjecture_over_params_answers_only_where_it_is_allowed() {
    let input = b"8 3  123456789000000 123456788  123456789000001 123456788";
    let allowed = whowins_with(&["judge", OPAQUE, "--allow-conjecture", "--timeout", "600", "--json"], input);
    assert_eq!(allowed.json(), json!({"output": "L\nL\nW\n", "method": "conjecture"}));
    assert!(allowed.err.contains("warning"), "{allowed:?}");
    let refused = whowins_with(&["judge", OPAQUE, "--max-memory", "64M"], input);
    assert!(refused.code == 3 && refused.out.is_empty() && refused.err.contains("--allow-conjecture"), "{refused:?}");
}

#[test]
fn a_param_that_is_set_to_its_default_follows_no_other() {
    let rules = "rules:param m = 1; param k = m + 1; state n; move n - t for t in 1..k
        limits n in 1..10**18, m in 1..10**9; cases until eof: n, m";
    for varied in [&[][..], &["--vary", "m=1..5"]] {
        let found = whowins(&[&["prove", rules, "--set", "k=2", "--json"], varied].concat()).json();
        assert_eq!((&found["lose"], &found["params"]), (&json!("n % 3 == 0"), &json!({"k": "2"})));
    }
    let claim = ["prove", rules, "--set", "k=2", "--vary", "m=1..5", "--claim", "n % (m + 2) == 0", "--json"];
    assert_eq!(whowins(&claim).json()["status"], "refuted");
    assert!(whowins(&["emit", rules, "--set", "k=2"]).ok().contains("n % 3 == 0"));
    assert!(whowins(&["emit", rules]).ok().contains("n % (m + 2) == 0"));
}
