//! Patterns over lists, through `prove`, `solve` and `judge`.

use serde_json::{Value, json};

use crate::run::{Ran, whowins, whowins_with};

const STAIRS: &str = "rules:state p: list
move put(put(p, i, p[i] - k), i - 1, p[i - 1] + k) for i in 1..len(p) - 1 for k in 1..p[i]
limits n in 1..2e5, p in 0..10**9
cases until eof: n, p[n]";

/// The parity of the sum decides, and no proof can follow `divisors`.
const ODD_DIVISORS: &str = "rules:state a: list
move put(a, i, a[i] - d) for i in indices(a) if a[i] > 0 for d in divisors(a[i]) if d % 2 == 1
limits n in 1..2e5, a in 0..10**9
cases until eof: n, a[n]";

/// The time limit only keeps a busy machine from changing the result.
fn prove(arguments: &[&str]) -> (i32, Value) {
    let ran = whowins(&[&["prove", "--json", "--timeout", "600"], arguments].concat());
    (ran.code, ran.json())
}

/// Little memory soon ends a search among long lists.
fn answer(arguments: &[&str], input: &str) -> Ran {
    whowins_with(&[arguments, &["--json", "--max-memory", "100M", "--timeout", "600"]].concat(), input.as_bytes())
}

fn long_list(member: &str, length: usize) -> String {
    vec![member; length].join(",")
}

fn cases(lists: &[&str]) -> String {
    lists.iter().map(|list| format!("{} {}\n", list.split(',').count(), list.replace(',', " "))).collect()
}

#[test]
fn a_theorem_has_its_formula_and_no_bound_on_the_length() {
    let (code, found) = prove(&[STAIRS]);
    assert_eq!((code, &found["status"], &found["lose"]), (0, &json!("proved"), &json!("nimsum(p[1::2]) == 0")));
    assert_eq!((&found["given"], &found["proved_up_to_length"]), (&json!([]), &Value::Null));
}

#[test]
fn a_conjecture_says_what_was_checked() {
    let (code, found) = prove(&[ODD_DIVISORS]);
    assert_eq!((code, &found["status"], &found["outcomes_proved"]), (1, &json!("conjecture"), &json!(false)));
    assert!(found["trials"]["solved"].as_u64().unwrap() > 100, "{found}");
    assert!(found["evidence"].as_str().unwrap().contains("There is no proof for every length"), "{found}");
}

#[test]
fn claims_are_proved_or_refuted_by_the_shortest_least_list() {
    assert_eq!(prove(&[STAIRS, "--claim-grundy", "nimsum(p[1::2])"]).0, 0);
    let row = "rules:state a: list; move a[1:] gains a[0] if a != []";
    for (game, flag, claim, list, truth) in [
        (STAIRS, "--claim", "sum(p[1::2]) % 2 == 0", json!(["0", "2"]), "win"),
        (STAIRS, "--claim-grundy", "sum(p[1::2])", json!(["0", "1", "0", "1"]), "0"),
        (row, "--claim-score", "sum(a)", json!(["0", "1"]), "-1"),
    ] {
        let (code, found) = prove(&[game, flag, claim]);
        assert_eq!((code, &found["status"]), (1, &json!("refuted")), "{found}");
        assert_eq!((&found["counterexample"], &found["true_value"]), (&json!([list]), &json!(truth)));
    }
}

#[test]
fn a_claim_that_does_not_suit_the_game_is_bad_input() {
    let scoring = "rules:state a: list; move a[1:] gains a[0] if a != []";
    for (arguments, words) in [
        (&[STAIRS, "--claim-score", "sum(p)"][..], "no `gains` or `payoff`"),
        (&[scoring, "--claim-grundy", "sum(a)"], "no Grundy values"),
        (&[STAIRS, "--claim-grundy", "sum(q)"], "--claim-grundy:1:5"),
        (&[STAIRS, "--claim", "p[5] == 0"], "at p = [0]"),
        (&[STAIRS, "--claim", "true", "--claim-grundy", "0"], "cannot be used with"),
    ] {
        let ran = whowins(&[&["prove"], arguments].concat());
        assert!(ran.code == 2 && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn a_grundy_claim_is_judged_on_numbers_too() {
    assert_eq!(prove(&["take:1,2", "--claim-grundy", "n % 3"]).0, 0);
    let (_, found) = prove(&["take:1,2", "--claim-grundy", "n % 4"]);
    assert_eq!((&found["counterexample"], &found["true_value"]), (&json!(["3"]), &json!("0")));
}

#[test]
fn a_theorem_answers_by_itself_and_gives_the_winning_moves() {
    let ran = answer(&["solve", STAIRS, "7,1000000000,5,999999999,3"], "");
    let found = ran.json();
    assert_eq!((&ran.err[..], &found["method"], &found["outcome"]), ("", &json!("theorem"), &json!("win")));
    let levelled = json!([[["8", "999999999", "5", "999999999", "3"]]]);
    assert!(found["best_moves"].as_array().unwrap().iter().any(|good| good["to"] == levelled), "{found}");

    let judged = answer(
        &["judge", STAIRS],
        &cases(&["0,1", "1,999999999,123456789,5,987654321", "7,1000000000,5,1000000000,3"]),
    )
    .json();
    assert_eq!(judged, json!({"output": "Alice\nAlice\nBob\n", "method": "theorem"}));
}

#[test]
fn a_conjecture_answers_only_when_allowed_and_then_warns() {
    let input = cases(&[&long_list("1000003", 40_000), &long_list("1000003", 40_001)]);
    let refused = answer(&["judge", ODD_DIVISORS], &input);
    assert_eq!(refused.code, 3);
    assert!(refused.err.contains("a conjecture exists") && refused.err.contains("--allow-conjecture"), "{refused:?}");

    let judged = answer(&["judge", ODD_DIVISORS, "--allow-conjecture"], &input);
    assert_eq!(judged.json(), json!({"output": "Bob\nAlice\n", "method": "conjecture"}));
    assert!(judged.err.contains("rests on a conjecture"), "{judged:?}");

    let small = answer(&["solve", ODD_DIVISORS, "3,4", "--allow-conjecture"], "");
    assert_eq!((&small.err[..], &small.json()["method"]), ("", &json!("table")));
}

#[test]
fn a_solved_case_that_contradicts_a_conjecture_ends_it() {
    // No sample meets the one exception, at [1234, 5678].
    let rules = format!("{ODD_DIVISORS}\nwin if len(a) == 2 and a[0] ** 3 + a[1] ** 2 == 1911320588");
    let ran = answer(&["judge", &rules, "--allow-conjecture"], &cases(&[&long_list("1000003", 40_000), "1234,5678"]));
    assert!(ran.code == 3 && ran.err.contains("a small case refutes it"), "{ran:?}");
}

#[test]
fn a_start_outside_the_premises_is_not_answered_by_the_pattern() {
    let rules = "rules:state a: list; move put(a, 0, a[0] - k) if a != [] for k in 1..a[0] - 1; move a[1:] if a != []
        assume all(x >= 2 for x in a); limits n in 1..2e5; cases until eof: n, a[n]";
    let inside = long_list("1000000000", 40_000);
    assert_eq!(
        answer(&["judge", rules, "--allow-conjecture"], &cases(&[&inside, "1,5"])).json()["output"],
        "Alice\nBob\n"
    );
    let outside = answer(&["judge", rules, "--allow-conjecture"], &cases(&[&format!("1,{inside}")]));
    assert!(outside.code == 3 && outside.err.contains("the rule that was found needs"), "{outside:?}");
}
