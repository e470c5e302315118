//! The forms in which `prove` states a theorem. Each is accepted as a claim, and a changed one is refuted.

use std::collections::BTreeSet;
use std::time::Duration;

use whowins::{Budget, EmitOptions, Error, Game, Pattern, ProveOptions, Status};
use whowins_testkit::Rng;

const MARK: &str = "state n; move n - 1; move n // 2 if n > 0";
const ALL_BUT: &str = "state n; move n - k for k in 1..n if k not in {2, 3, 5}";
const MAXIMUM_NIM: &str = "state n; move n - k for k in 1..(n - 1) // 2";
const WYTHOFF: &str = "state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y; \
                       move (x - k, y - k) for k in 1..min(x, y)";
const EUCLID: &str = "state a, b; move (a - k * b, b) if b > 0 for k in 1..(a - 1) // b; \
                      move (a, b - k * a) if a > 0 for k in 1..(b - 1) // a";

/// Take anything but all, and then at most `factor` times the last take.
fn last_take(factor: u32) -> String {
    format!("state n, cap; start s -> (s, max(s - 1, 0)); move (n - k, {factor} * k) for k in 1..min(n, cap)")
}

fn budget() -> Budget {
    Budget::default().with_timeout(Duration::from_secs(3600)).with_steps(1_000_000_000)
}

fn prove(rules: &str, options: &ProveOptions) -> Result<Pattern, Error> {
    Game::load(&format!("rules:{rules}")).unwrap().prove(options, &budget())
}

fn claim(rules: &str, text: &str) -> Pattern {
    prove(rules, &ProveOptions::default().with_claim(text)).unwrap()
}

/// The least counterexample, or `None` for a proof.
fn mistake(rules: &str, text: &str) -> Option<Vec<u64>> {
    let pattern = claim(rules, text);
    assert!(pattern.status == Status::Proved || pattern.least, "{text}: {pattern:?}");
    Some(pattern.counterexample?.iter().map(|input| input.to_string().parse().unwrap()).collect())
}

#[test]
fn outcomes_are_stated_plainly() {
    let knight = "state x, y; move (x - 2, y + 1); move (x - 2, y - 1); move (x + 1, y - 2); move (x - 1, y - 2)";
    for (rules, lose) in [
        (MARK, "n == 0 or zeros(n) % 2 == 1"),
        ("state n; move n - k for k in 1..2; move n // 3 if n > 0", "n == 0 or zeros(n, 3) % 2 == 1"),
        ("state n; move n - k for k in 1..3; move n // 4 if n > 0", "n == 0 or zeros(n, 4) % 2 == 1"),
        (
            "state n; move n - 1; move n // 2 if n > 0; stuck win",
            "n in powers(4) or (n not in powers(2) and zeros(n) % 2 == 1)",
        ),
        ("state n; move n - 1; move n // 2 if n > 0 and n % 2 == 0", "n in {0, 2} or (n >= 5 and n % 2 == 1)"),
        ("state n; move n // 2 if n > 0", "len(powers(2) upto n) % 2 == 0"),
        ("state n; move n - 2 ** zeros(n) if n > 0", "popcount(n) % 2 == 0"),
        ("state n, cap; move (n - k, k) for k in 1..min(n, cap)", "n == 0 or 2 ** zeros(n) > cap"),
        (MAXIMUM_NIM, "n in powers(2) or n == 0"),
        (knight, "x % 4 < 2 and y % 4 < 2"),
        (EUCLID, "a == 0 or b == 0 or abs(a * a - b * b) < a * b"),
    ] {
        assert_eq!(prove(rules, &ProveOptions::default()).unwrap().lose.as_deref(), Some(lose));
        assert_eq!(claim(rules, lose).status, Status::Proved, "{lose}");
    }
    assert_eq!(mistake(MARK, "n == 0 or zeros(n) in {1, 3, 5, 7}"), Some(vec![512]));
}

#[test]
fn grundy_values_are_stated_in_one_line() {
    let divide = "state x, y; move (a, x - 1 - a) for a in 0..x - 1; move (a, y - 1 - a) for a in 0..y - 1";
    for (rules, grundy) in [
        (MARK, "if n == 0 or zeros(n) % 2 == 1 then 0 else 2 - popcount(n) % 2"),
        (ALL_BUT, "6 * (n // 18) + [0, 1, 0, 1, 2, 0, 1, 2, 3, 2, 3, 4, 5, 3, 4, 5, 4, 5][n % 18]"),
        (MAXIMUM_NIM, "n >> (zeros(n) + 1)"),
        (EUCLID, "if a == 0 or b == 0 then 0 else abs(a * a - b * b) // (a * b)"),
        (divide, "zeros((x | y) + 1)"),
    ] {
        assert_eq!(prove(rules, &ProveOptions::default().with_grundy()).unwrap().grundy.as_deref(), Some(grundy));
        let status = |text: &str| prove(rules, &ProveOptions::default().with_grundy_claim(text)).unwrap().status;
        assert_eq!(status(grundy), Status::Proved, "{grundy}");
    }
    let status = |text| prove(MAXIMUM_NIM, &ProveOptions::default().with_grundy_claim(text)).unwrap().status;
    assert_eq!(status("n // 2 ** zeros(n) // 2"), Status::Proved);
    assert_ne!(status("if n == 10**7 then 0 else n >> zeros(n) + 1"), Status::Proved);
}

#[test]
fn an_arithmetic_period_is_least() {
    let lasker = "state n; move n - k for k in 1..n; split a, n - a for a in 1..n - 1";
    for (rules, numbers, text) in [
        (ALL_BUT, ["18", "6", "0"], "G(n + 18) = G(n) + 6"),
        (lasker, ["4", "4", "1"], "G(n + 4) = G(n) + 4 for n >= 1"),
    ] {
        let pattern = prove(rules, &ProveOptions::default().with_grundy()).unwrap();
        let found = pattern.arithmetic_period.unwrap();
        assert_eq!([found.period, found.saltus, found.preperiod].map(|number| number.to_string()), numbers);
        assert_eq!((pattern.recurrences, pattern.period), (vec![text.to_owned()], None));
        assert_eq!(mistake(rules, text), None);
    }
    assert_eq!(mistake(ALL_BUT, "G(n + 36) == G(n) + 12 for n >= 7"), None);
    assert_eq!(mistake(ALL_BUT, "G(n + 9) = G(n) + 3 for n >= 100"), Some(vec![100]));
    assert_eq!(mistake(lasker, "G(n + 4) = G(n) + 4"), Some(vec![0]));
    assert_eq!(mistake("state n; move n - 1; move n - 2", "G(n + 3) = G(n)"), None);
}

#[test]
fn a_list_of_values_becomes_a_program() {
    let game =
        Game::load(&format!("rules:{ALL_BUT}; limits count in 1..9, n in 0..10**18; cases until eof: count, n[count]"))
            .unwrap();
    assert!(game.emit(&EmitOptions::default(), &budget()).unwrap().source.contains("n % 18"));
}

#[test]
fn losses_are_stated_as_recurrences() {
    let fraenkel = WYTHOFF.replace(
        "(x - k, y - k) for k in 1..min(x, y)",
        "(x - k, y - l) for k in 1..x for l in 1..y if max(k, l) < 2 * min(k, l) + 2",
    );
    for (rules, text) in [
        ("state n; move n - k for k in 1..n // 2", "0, then a(k) = 2 * a(k - 1) + 1"),
        (&last_take(2), "0, 1, 2, then a(k) = a(k - 1) + a(k - 2)"),
        (&last_take(3), "0, 1, 2, 3, 4, 6, then a(k) = a(k - 1) + a(k - 4)"),
        (WYTHOFF, "a(k) = mex, b(k) = a(k) + k"),
        (&format!("{WYTHOFF}; stuck win"), "(0, 1), (2, 2), then a(k) = mex, b(k) = a(k) + k"),
        (&fraenkel, "a(k) = mex, b(k) = 2 * a(k) + 2 * k"),
    ] {
        assert_eq!(prove(rules, &ProveOptions::default()).unwrap().recurrences, [text]);
        assert_eq!(mistake(rules, text), None, "{text}");
    }
    assert!(prove(MARK, &ProveOptions::default()).unwrap().recurrences.is_empty());
    assert_eq!(mistake(&last_take(3), "0, 1, 2, 3, 4, then H(n) = H(n - 1) + H(n - 4)"), Some(vec![5]));
}

#[test]
fn without_a_theorem_a_recurrence_is_held_against_a_table() {
    let squares = "state n; move n - k for k in squares upto n";
    assert_eq!(mistake(squares, "0, 2, 5, then a(k) = a(k - 2) + 5"), Some(vec![25]));
    let far = "state n; move n - k for k in 1..n // 2 if n != 10**7 or k in squares";
    assert_eq!(claim(far, "0, then a(k) = 2 * a(k - 1) + 1").status, Status::Conjecture);
}

#[test]
fn random_recurrences_are_judged_as_their_terms_are() {
    let mut rng = Rng::with_seed(1);
    let mut proved = 0;
    let truth: Vec<i64> = (0..40).map(|place| (1 << place) - 1).collect();
    for _ in 0..60 {
        let ([a, b, c], listed) = ([rng.i64(1..4), rng.i64(-2..1), rng.i64(0..3)], rng.usize(2..5));
        let first = String::from_iter(truth[..listed].iter().map(|term| format!("{term}, ")));
        let text = format!("{first}then a(k) = {a} a(k - 1) - {} * a(k - 2) + {c}", -b);
        let said = |k: usize| Some(a * truth[k - 1] + b * truth[k - 2] + c).filter(|&next| next > truth[k - 1]);
        let wrong =
            (listed..40).find(|&k| said(k) != Some(truth[k])).map(|k| said(k).unwrap_or(truth[k]).min(truth[k]));
        proved += usize::from(wrong.is_none());
        assert_eq!(mistake("state n; move n - k for k in 1..n // 2", &text), wrong.map(|n| vec![n as u64]), "{text}");
    }

    let pairs = |first: &[[u64; 2]], [factor, gap, constant]: [u64; 3]| {
        let mut pairs = first.to_vec();
        while pairs.len() < 60 {
            let a = (0..).find(|a| !pairs.as_flattened().contains(a)).unwrap();
            pairs.push([a, factor * a + gap * pairs.len() as u64 + constant]);
        }
        BTreeSet::from_iter(pairs.into_iter().flat_map(|[a, b]| [vec![a, b], vec![b, a]]).filter(|pair| pair[0] < 50))
    };
    let truth = pairs(&[], [1, 1, 0]);
    for _ in 0..30 {
        let line @ [factor, gap, constant] = [rng.u64(1..3), rng.u64(..3), rng.u64(..4) / 3];
        let first = &[[0, 0], [1, 2], [5, 3], [rng.u64(3..6), 7]][..rng.usize(..5)];
        let listed = String::from_iter(first.iter().map(|[a, b]| format!("({a}, {b}), ")));
        let text = format!("{listed}then a(k) = mex, b(k) = {factor} * a(k) + {gap}k + {constant}");
        let wrong = truth.symmetric_difference(&pairs(first, line)).next().cloned();
        proved += usize::from(wrong.is_none());
        assert_eq!(mistake(WYTHOFF, &text), wrong, "{text}");
    }
    assert!(proved >= 5, "only {proved} claims were true");
}

#[test]
fn a_malformed_recurrence_is_told_why() {
    for (rules, text, cause) in [
        (MARK, "a(k) = a(k - 1) + 1", "reaches back beyond"),
        (MARK, "2, 1, then a(k) = a(k - 1) + 1", "and rise"),
        (MARK, "1, then a(k) = a(k - 1) + k", "only on earlier ones"),
        (MARK, "1, then a(k) = a(k) + 1", "only on earlier ones"),
        (MARK, "1, 2, then a(k) = a(k - 1) * a(k - 2)", "not linear"),
        (MARK, "1, then a(k) = b(k - 1)", "expected `a`"),
        (MARK, "1, then a(k) = a(k - 1) +", "expected a number"),
        (MARK, "1, then a(k) = a(k - 99999999999999999999)", "too far away"),
        (MARK, "G(n + 2) = 2 * G(n)", "no arithmetic period"),
        (MARK, "G(n + 2) = G(n) for n ≥ 3", "expected `>=`"),
        (MARK, "G(n + 2) = G(n) or true", "the end of the claim"),
        (MARK, "a(k) = mex, b(k) = a(k) + k", "two inputs"),
        (WYTHOFF, "a(k) = mex, b(k) = a(k) - k", "below the first"),
        (WYTHOFF, "a(k) = mex, b(k) = a(k - 1) + k", "only on the first"),
    ] {
        let error = prove(rules, &ProveOptions::default().with_claim(text)).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_law_proves_no_claim_about_starts_that_it_does_not_cover() {
    // The law of these rules is about sorted pairs, and (10**7, 1) has no move.
    let sorted = "state a, b; move (min(a, b - k * a), max(a, b - k * a)) for k in 1..b if a > 0 and k * a <= b";
    let lose = "a == 0 or (a > b and a != 10**7) or (a != b and abs(a * a - b * b) < a * b)";
    assert_ne!(claim(sorted, lose).status, Status::Proved);
}
