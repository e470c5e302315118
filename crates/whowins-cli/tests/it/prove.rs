//! `whowins prove`

use std::process::Command;

use serde_json::{Value, json};
use whowins_testkit::classics;

use crate::run::{feed, whowins};

/// The exit code and the result. The time limit only keeps a busy machine from changing the result.
fn prove(arguments: &[&str]) -> (i32, Value) {
    let ran = whowins(&[&["prove", "--json", "--timeout", "600"], arguments].concat());
    (ran.code, ran.json())
}

#[test]
fn the_classics_are_proved_with_the_formulas_that_a_person_would_write() {
    for classic in classics() {
        let (code, result) = prove(&[&classic.game, "--grundy"][..1 + usize::from(classic.grundy)]);
        assert_eq!((code, &result["status"]), (0, &json!("proved")), "{}", classic.name);
        let formula = &result[if classic.grundy { "grundy" } else { "lose" }];
        assert!(classic.formula.is_none_or(|expected| formula == expected), "{}: {formula}", classic.name);
    }
}

#[test]
fn octal_games_get_their_least_period_and_preperiod() {
    for (code, period, preperiod) in [
        ("0.77", 12, 71),
        ("0.07", 34, 53),
        ("0.137", 34, 52),
        ("0.15", 10, 1),
        ("0.45", 20, 498),
        ("0.156", 349, 3479),
        ("0.356", 142, 7315),
        ("4.005", 79, 31),
        ("0.127", 4, 46578),
        ("0.16", 149_459, 105_351),
    ] {
        let (_, result) = prove(&[code, "--grundy"]);
        assert_eq!(
            [&result["status"], &result["period"], &result["preperiod"]],
            ["proved", &period.to_string(), &preperiod.to_string()],
            "{code}"
        );
    }
}

#[test]
fn a_missing_period_is_told_from_one_that_cannot_exist() {
    assert_eq!(prove(&["box"]).1["aperiodic"], true);
    let (code, result) = prove(&["squares"]);
    assert_eq!((code, &result["status"], &result["aperiodic"]), (1, &json!("unknown"), &json!(false)));
    assert!(result["evidence"].as_str().unwrap().contains("`squares`") && result["first_losing"][2] == json!(["5"]));
}

#[test]
fn rules_outside_the_logic_get_a_conjecture() {
    let (code, result) = prove(&["rules:state n; move n - d for d in divisors(n) if d < n and max(digits(n)) > 0"]);
    assert_eq!((code, &result["status"], &result["lose"]), (1, &json!("conjecture"), &json!("n % 2 == 1 or n == 0")));
    assert!(result["checked"].as_str().unwrap().parse::<u64>().unwrap() > 100);
}

#[test]
fn a_spent_budget_is_a_negative_finding() {
    for game in ["0.6", "box", "rules:state n; move n + 1"] {
        let ran = whowins(&["prove", game, "--grundy", "--json", "--timeout", "0"]);
        assert_eq!((ran.code, &ran.json()["status"]), (1, &json!("unknown")), "{game}");
    }
}

#[test]
fn claims_are_proved_or_refuted_by_the_least_inputs() {
    for (game, claim, status, counterexample) in [
        ("box", "n & (n + 1) == 0", "proved", json!(null)),
        ("box", "n % 2 == 1 or n == 0", "refuted", json!(["5"])),
        ("box", "n + 1 in powers(2) and n != 2**70 - 1", "refuted", json!(["1180591620717411303423"])),
        ("odd-balls", "x % 8 == 5", "proved", json!(null)),
        ("wythoff", "min(a, b) == abs(a - b) * 1618 // 1000", "refuted", json!(["376", "609"])),
        ("take:1,2", "n % 3 == 0 or (n in powers(3) and n > 1)", "proved", json!(null)),
        ("squares", "n not in squares", "refuted", json!(["3"])),
        ("take:1", "n * n % 2 == 0", "proved", json!(null)),
        ("take:1", "n % 2 == 0 and (n < 9 or n * n + n not in fibonacci)", "conjecture", json!(null)),
    ] {
        let (code, result) = prove(&[game, "--claim", claim]);
        assert_eq!(
            (code, &result["status"], &result["counterexample"]),
            (i32::from(status != "proved"), &json!(status), &counterexample),
            "{claim}"
        );
    }
}

#[test]
fn varied_params_give_one_formula_that_is_proved_for_all() {
    let range = "rules:param low = 1; param high = 2; state n; move n - k for k in low..high";
    for (arguments, key, formula) in [
        (&["bash", "--vary", "m=1..30"][..], "lose", "n % (m + 1) == 0"),
        (&["rules:param k = 2; state n; move n - k", "--vary", "k=1..12"], "lose", "n // k % 2 == 0"),
        (&[range, "--vary", "low=1..5", "--vary", "high=low..8", "--grundy"], "grundy", "n % (low + high) // low"),
        (
            &["rules:param k = 3; state n; move n - d for d in {1, 2, k}", "--vary", "k=3..24"],
            "lose",
            "if k % 3 == 0 then (n + 1) % (k + 1) % 3 == 1 else n % 3 == 0",
        ),
    ] {
        let (code, result) = prove(arguments);
        assert_eq!((code, &result["status"], &result[key]), (0, &json!("proved"), &json!(formula)));
        assert!(result["proved_for"].as_array().unwrap().len() >= 12);
    }
}

#[test]
fn nothing_is_said_that_is_not_so() {
    let kayles = "split a, n - k - a for k in 1..2 for a in 0..n - k";
    let erring = format!("rules:state n; {kayles}; stuck lose if 1 / n > 0");
    let finite = format!("rules:state n in 0..5; {kayles}");
    for (arguments, key, value) in [
        (&["rules:param powers = 2; state n; move n - k for k in 1..n // 2"][..], "lose", json!(null)),
        (
            &["rules:param m = 3; param k = m + 1; state n; move n - j for j in 1..k", "--vary", "m=1..8"],
            "params",
            json!({}),
        ),
        (&[&finite, "--grundy"], "period", json!(null)),
        (&[&erring], "status", json!(null)),
        (&["take:1", "--claim", "n % 2 == 0 and n * n >= 0 and n < 10**6"], "least", json!(false)),
        (
            &["take:1", "--claim", "n in {2 * k for k in 0..n} and n != 10**18"],
            "counterexample",
            json!(["1000000000000000000"]),
        ),
    ] {
        assert_eq!(prove(arguments).1[key], value, "{arguments:?}");
    }
    assert_eq!(whowins(&["solve", "rules:state n; move n - 1; stuck lose if 1 / n > 0", "1e6"]).code, 2);
}

#[test]
fn bad_requests_name_their_cause() {
    for (arguments, cause) in [
        (&["box", "--claim", "m == 0"][..], "unknown name `m`"),
        (&["box", "--claim", "5 // n == 9"], "division by zero, at n = 0"),
        (&["rules:state n in 3..2"], "no position is legal"),
        (&["last-ball", "--grundy"], "no Grundy values"),
        (&["bash", "--vary", "k=1..3"], "no param `k`"),
        (&["bash", "--vary", "m=1..n"], "has no value yet"),
        (&["bash", "--vary", "m=3..1"], "no value to try"),
        (&["bash", "--vary", "m=1..1e18"], "up to 2000"),
        (&["bash", "--vary", "m=1..3", "--set", "m=2"], "given twice"),
    ] {
        let (code, result) = prove(arguments);
        assert!(code == 2 && result["error"]["message"].as_str().unwrap().contains(cause), "{result}");
    }
}

#[test]
fn a_format_that_cannot_state_the_proof_says_so() {
    for (game, format) in [("box", "smtlib"), ("wythoff", "mona"), ("squares", "mona")] {
        let (code, result) = prove(&[game, "--export", format]);
        assert_eq!((code, &result["error"]["kind"]), (1, &json!("no_proof")), "{game}");
    }
}

/// Whether the outside checker accepts the export.
fn accepted(arguments: &[&str], format: &str) -> bool {
    let export = whowins(&[&["prove", "--timeout", "600", "--export", format], arguments].concat()).ok();
    if format == "smtlib" {
        // z3 reads much that is not standard.
        feed(Command::new("cvc5").args(["--lang=smt2", "--strict-parsing", "--parse-only"]), export.as_bytes()).ok();
        let answers = feed(Command::new("z3").args(["-in", "-T:300"]), export.as_bytes()).ok();
        assert!(
            answers.lines().count() == export.matches("(check-sat)").count()
                && answers.lines().all(|line| line.ends_with("sat")),
            "{answers}"
        );
        return answers.lines().all(|line| line == "unsat");
    }
    // MONA exits with 0 on a false formula too.
    let said = feed(Command::new("mona").args(["-q", "/dev/stdin"]), export.as_bytes()).ok();
    assert!(said.contains("Formula is"), "{said}");
    said.contains("Formula is valid")
}

#[test]
#[ignore = "needs z3, cvc5 and mona"]
fn outside_checkers_accept_proofs_and_reject_false_claims() {
    let far = "rules:state n; move n - 1; move n - 2 if n == 10**12";
    let looping = "rules:state n; move n if n == 4; move n - 1";
    for format in ["smtlib", "mona"] {
        for arguments in [
            &["odd-balls"][..],
            &["last-ball"],
            &["sweet"],
            &["bash", "--grundy"],
            &["nim", "--grundy"],
            &[far],
            &[looping],
        ] {
            assert!(accepted(arguments, format), "{arguments:?} in {format}");
        }
        assert!(accepted(&["take:1,2", "--claim", "n % 3 == 0"], format));
        assert!(accepted(&["rules:state n; start a, b -> a, b; move n - k for k in 1..3; stuck win"], format));
        for (game, claim) in [
            ("last-ball", "n % 15 in {1, 3, 5}"),
            ("sweet", "n % 2 == 1"),
            ("odd-balls", "x % 4 == 1"),
            (far, "n % 2 == 0"),
        ] {
            assert!(!accepted(&[game, "--claim", claim], format), "{claim} in {format}");
        }
    }
    assert!(accepted(&["box"], "mona") && accepted(&["rules:state n; move n - 1; move n // 2 if n > 0"], "mona"));
    assert!(accepted(&["0.[7]", "--misere"], "mona"));
    assert!(!accepted(&["box", "--claim", "n + 1 in powers(2) and n != 2**29 - 1"], "mona"));
}

#[test]
fn a_conditional_formula_stands_on_a_line_of_its_own() {
    let rules = "rules:state a, b; move (a - k, b) for k in 1..2 if b == 0; move (a - k, b) for k in 1..4 if b > 0";
    let said = whowins(&["prove", rules]).ok();
    assert!(said.contains("loses exactly when this is true:\n  if b == 0 then a % 3 == 0 else a % 5 == 0\n"), "{said}");
}
