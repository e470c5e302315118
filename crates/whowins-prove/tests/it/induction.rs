//! Formulas over params and divisors: true ones are proved, and changed ones are not.

use whowins_prove::Checker;
use whowins_prove::laws::{Formula, Judgement, Law, Statement, export, prove_statement};
use whowins_rules::{Evaluator, Family, Game, Int, Outcome, Position, QueryScope, Setup, Source, Sum, Variable};
use whowins_testkit::budget;

/// A claim is `LOSE`, `LOSE ; DRAW`, `= VALUE` or `= VALUE ; VAGUE`. All params are free, and `mover` is `turn`.
pub fn stated(rules: &str, given: &str, claim: &str) -> (Family, Statement) {
    let setup = Setup::new(Game::parse("rules", rules).unwrap());
    let family = Family::new(&setup, &Vec::from_iter(0..setup.game.params.len()), &budget()).unwrap().unwrap();
    let scope = QueryScope::new(&setup.game, &[("mover", Variable::Number)]);
    let cond = |text: &str| scope.cond(&Source::new("claim", text)).unwrap();
    let (first, second) = claim.split_once(';').unwrap_or((claim, "false"));
    let formula = match first.strip_prefix('=') {
        Some(value) => Formula::Grundy { value: scope.num(&Source::new("claim", value)).unwrap(), vague: cond(second) },
        None => Formula::Outcome { lose: cond(first), draw: cond(second) },
    };
    (family, Statement { given: vec![cond(given)], formula })
}

fn judged(rules: &str, given: &str, claim: &str) -> Judgement {
    let (family, statement) = stated(rules, given, claim);
    prove_statement(&family, &statement, &budget()).unwrap()
}

const TAKE: &str = "param m = 3; state n; move n - k for k in 1..m";
const BETWEEN: &str = "param l = 1; param r = 2; state n; move n - k for k in l..r";
const ONE_TWO_K: &str = "param k = 3; state n; move n - d for d in {1, 2, k}";
const PROPER: &str = "state n; move n - d for d in divisors(n) if 1 < d < n";
const PRIME_POWER: &str = "state n; move n - q for p in primes upto max(n, 2) for q in powers(p) upto n";
const ROWS: &str = "param m = 2; state n; split a, n - k - a for k in 1..m for a in 0..n - k";

pub const LAWS: [(&str, &str, &str); 22] = [
    (TAKE, "m >= 1", "n % (m + 1) == 0"),
    (TAKE, "m >= 0", "= n % (m + 1)"),
    ("param m = 3; state n; move n - k for k in 1..m; stuck win", "m >= 1", "n % (m + 1) == 1"),
    (BETWEEN, "1 <= l <= r", "n % (l + r) < l"),
    (BETWEEN, "1 <= l <= r", "= n % (l + r) / l"),
    (ONE_TWO_K, "k >= 3", "if k % 3 == 0 then n % (k + 1) % 3 == 0 and n % (k + 1) != k else n % 3 == 0"),
    (
        "param a = 3; param b = 3; state n; move n - k if turn == Alice for k in 1..a; move n - k if turn == Bob for k in 1..b",
        "a >= 1 and b >= 1",
        "if a == b then n % (a + 1) == 0 else n == 0 or mover == 0 and a < b and n > a or mover == 1 and b < a and n > b",
    ),
    ("param t = 9; param m = 2; state n in 0..t; move n + k for k in 1..m", "m >= 1", "(t - n) % (m + 1) == 0"),
    ("param k = 2; state x, y; move (x - k, y); move (x, y - k)", "k >= 1", "(x / k + y / k) % 2 == 0"),
    ("param m = 2; state n; move n - k for k in {2 * j + 1 for j in 0..m}", "m >= 0", "= n % 2"),
    (PROPER, "true", "n % 2 == 1 or 2 * n in powers(4) or n == 0"),
    (PRIME_POWER, "true", "n % 6 == 0"),
    ("state n; move n - 1; move n - p for p in divisors(n) if p in primes", "true", "n % 4 == 0"),
    ("state n; move n - d for d in divisors(n) if d < n", "true", "n % 2 == 1 or n == 0"),
    ("state n; move n - k for k in 1..n if gcd(n, k) == 1", "true", "n % 2 == 0"),
    (
        "state n; move n - 1 if n > 1; move n / d for d in divisors(n) if d > 1 and d % 2 == 1",
        "true",
        "n <= 1 or n > 2 and n in powers(2) or n % 4 == 2 and n / 2 in primes",
    ),
    (ROWS, "m >= 2", "n == 0"),
    (
        "param l = 1; param r = 2; state n, ring in 0..1; move (n - k, 0) if ring == 1 for k in l..min(r, n)
         split (a, 0), (n - k - a, 0) if ring == 0 for k in l..min(r, n) for a in 0..n - k",
        "1 <= l < r",
        "= if n < l + r then n / l else 0; ring == 0 and n >= l + r",
    ),
    (
        "state a, b; lose if a * b == 0; move (a - i, b) if turn == Alice for i in 0..1; move (a, b - i) if turn == Bob for i in 0..1",
        "true",
        "a == 0 or b == 0 or mover == 0 and a > b or mover == 1 and b > a",
    ),
    (
        "param d = 5; param k = 1; state x, y; move (x + k, y) if (x + k) * (x + k) + y * y <= d * d; stuck draw",
        "k >= 1 and d >= 0",
        "false; true",
    ),
    (
        "param n = 5; param m = 3; state x in 1..n, y in 1..m; move (x + 1, y); move (x, y - 1); move (x + 1, y - 1)",
        "true",
        "y % 2 == 1 and (n - x) % 2 == 0",
    ),
    ("param a = 2; state n; move n - k for k in {a, 3 * a, 4 * a}", "a >= 1", "n / a % 7 in {0, 2}"),
];

#[test]
fn true_formulas_are_proved() {
    for (rules, given, claim) in LAWS {
        let judgement = judged(rules, given, claim);
        assert!(matches!(judgement, Judgement::Proved(_)), "{rules}: {claim}: {judgement:?}");
    }
}

#[test]
fn changed_formulas_and_changed_games_are_not() {
    let rare = "param m = 3; state n; move n - k for k in 1..m; move n - m - 1 if m == 10**7";
    let far = "param m = 3; state n; move n - k for k in 1..m if n != 10**15 or k != 77";
    for (rules, given, claim) in [
        (rare, "m >= 1", "n % (m + 1) == 0"),
        (far, "m >= 1", "n % (m + 1) == 0"),
        (TAKE, "m >= 1", "n % (m + 1) == 0 and n != 123456789012"),
        (TAKE, "m >= 1", "= if m == 10**7 then n % m else n % (m + 1)"),
        (BETWEEN, "1 <= l <= r", "n % (l + r) <= l"),
        (BETWEEN, "1 <= l and 1 <= r", "= n % (l + r) / l"),
        (ONE_TWO_K, "k >= 3", "n % 3 == 0"),
        (PROPER, "true", "n % 2 == 1 or n == 2 or n == 8 or n == 0"),
        (PROPER, "true", "n % 2 == 1 or 2 * n in powers(4) and n < 10**12 or n == 0"),
        (PRIME_POWER, "true", "n % 4 == 0"),
        (ROWS, "m >= 1", "n == 0"),
        ("state n; move n + 1", "true", "n % 2 == 0"),
        ("param m = 3; state n; move n - 1; move n - 1 + 0 * (1 / (n - m))", "m >= 1", "n % 2 == 0"),
    ] {
        assert!(!matches!(judged(rules, given, claim), Judgement::Proved(_)), "{rules}: {claim}");
    }
    let Judgement::Refuted { params, .. } = judged(rare, "m >= 1", "n % (m + 1) == 0") else { panic!("not refuted") };
    assert_eq!(params, [Int::from(10_000_000)]);
}

#[test]
fn good_moves_are_legal_and_leave_a_loss() {
    for (rules, given, claim) in [LAWS[0], LAWS[4], LAWS[10], LAWS[16]] {
        let (family, statement) = stated(rules, given, claim);
        let Ok(Judgement::Proved(law)) = prove_statement(&family, &statement, &budget()) else { panic!("{claim}") };
        let law = Law::Formula(law);
        let instance = family.instance(&[3.into(), 7.into()], &budget()).unwrap();
        for n in 0..60 {
            let heap = [Int::from(n)];
            let sum = Sum::of(Position::new(&heap));
            let outcome = |sum: &Sum| law.value(instance.params(), sum, &budget()).unwrap().map(|value| value.outcome);
            let moves = law.good_moves(&instance, &sum, &budget()).unwrap();
            assert_eq!(moves.is_empty(), outcome(&sum) == Some(Outcome::Lose), "{claim} at {n}");
            let legal = Evaluator::new(&instance, &budget()).moves(Position::new(&heap)).unwrap();
            for (_, left) in moves {
                assert!(legal.contains(&left), "{claim} at {n}");
                assert!(left.single().is_none() || outcome(&left) == Some(Outcome::Lose), "{claim} at {n}");
            }
        }
    }
}

#[test]
fn a_premise_that_is_broken_gives_no_value() {
    let (family, statement) = stated(TAKE, "m >= 2", "n % (m + 1) == 0");

    let Ok(Judgement::Proved(law)) = prove_statement(&family, &statement, &budget()) else { panic!("not proved") };
    let value = |m: i64| {
        let instance = family.instance(&[m.into()], &budget()).unwrap();
        Law::Formula(law.clone()).value(instance.params(), &Sum::of(Position::new(&[6.into()])), &budget()).unwrap()
    };
    assert_eq!(value(1), None);
    assert_eq!(value(2).map(|value| value.outcome), Some(Outcome::Lose));
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn outside_checkers_accept_the_exports() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let answers = |checker: &str, flag: &str, text: &str| {
        let mut child = Command::new(checker).arg(flag).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    for (index, (rules, given, claim)) in LAWS.into_iter().enumerate() {
        let Judgement::Proved(law) = judged(rules, given, claim) else { panic!("{claim}") };
        let text = export(&Law::Formula(law), Checker::SmtLib, &budget()).unwrap().text();
        let expected = "unsat\n".repeat(text.matches("(check-sat)").count());
        assert_eq!(answers("z3", "-in", &text), expected, "{claim}");
        // It stalls on nested remainders, which come next.
        if index < 5 {
            assert_eq!(answers("cvc5", "--lang=smt2", &text), expected, "{claim}");
        }
        let bare: String = text.split_inclusive('\n').filter(|line| !line.ends_with("; hypothesis\n")).collect();
        assert!(!answers("z3", "-in", &bare).contains("unsat"), "the facts contradict each other: {claim}");
    }
}
