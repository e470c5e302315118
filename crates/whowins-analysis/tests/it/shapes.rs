use whowins_analysis::shape;
use whowins_budget::Stop;
use whowins_rules::{Instance, shorthand};
use whowins_testkit::Rng;

fn code(rules: &str) -> Option<String> {
    let budget = whowins_testkit::budget();
    let game = shape::take_and_break(&Instance::parse(rules, &budget).unwrap(), &budget).unwrap();
    game.map(|game| game.to_string())
}

#[test]
fn octal_codes_are_read_back_from_their_rules() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let digits: String = (0..rng.usize(0..12)).map(|_| rng.digit(8)).collect();
        let written = format!("{}.{digits}{}", 4 * rng.u8(..2), rng.u8(1..8));
        assert_eq!(code(&shorthand::octal(&written).unwrap()), Some(written));
    }
}

#[test]
fn wording_does_not_matter() {
    for (moves, expected) in [
        ("split left, n - k - left for k in 1..2 for left in 0..n - k", "0.77"),
        ("split k, n - 1 - k for k in 0..(n - 1) // 2; split k, n - 2 - k for k in 0..n // 2 - 1", "0.77"),
        ("split a, b for a in 0..n for b in 0..n if n - a - b in {1, 2}", "0.77"),
        ("split i, n - k - i for i in 0..n for k in 1..min(2, n - i)", "0.77"),
        ("split i - 1, n - j for i in 1..n for j in i..i + 1 if j <= n", "0.77"),
        ("let rest = n - 2; split a, rest - a for a in 0..rest", "0.07"),
        ("split a, b for a in 0..n for b in 0..n if a + b == n - 1 if a > 0 and b > 0; move n - 1 if n > 1", "0.6"),
        ("move 0 if n in {1, 2}; move n - 2; split a, n - 3 - a for a in 0..n - 3", "0.137"),
        ("move 0 if n == 2; move n - 2 if not n <= 2; split a, n - 2 - a for a in 1..n - 3", "0.07"),
        ("split k, n - k for k in 1..n - 1 if k != n - k", "4.0 with unequal parts"),
        ("split k, n - k for k in 1..(n - 1) // 2", "4.0 with unequal parts"),
        ("split k, n - k for k in 1..n if abs(n - 2 * k) > 0 and k < n", "4.0 with unequal parts"),
        ("move n - k for k in {1, 3}", "0.303"),
    ] {
        assert_eq!(code(&format!("state n; {moves}")).as_deref(), Some(expected), "{moves}");
    }
}

#[test]
fn a_difference_anywhere_is_noticed() {
    let kayles = "state n; split a, n - k - a for k in 1..2 for a in 0..n - k";
    for change in [
        " if n != 10**12",
        " if a != 10**12 and n - k - a != 10**12",
        " if abs(n - k - 2 * a) != 37",
        " if n != 300",
        " if n % 1000003 != 7",
        " if 1 // (n - 10**12) < 5",
        " if a <= 2 * (n - k - a) and n - k - a <= 2 * a",
        " if 2 * a != n - 1",
        "; move 0 if n == 10**12",
        "; move n - 10**12",
        "; move n - k for k in 1..n",
        "; move n",
        "; move n + 1 if n > 10**12",
        "; split 1, 1, n - 3",
        "; split 2 of n // 2",
        "; stuck win",
    ] {
        assert_eq!(code(&format!("{kayles}{change}")), None, "{change}");
    }
    assert_eq!(code("state n; split a, n - 1 - a for a in 0..10**9"), None);
    assert_eq!(code("state n in 1..10**9; split a, n - 1 - a for a in 0..n"), None);
}

#[test]
fn a_long_search_for_a_shape_stops_with_its_budget() {
    let budget = whowins_testkit::budget();
    let instance = Instance::parse("state n; split a, n - k - a for k in 1..1000 for a in 0..n - k", &budget).unwrap();
    assert_eq!(shape::take_and_break(&instance, &budget).unwrap().unwrap().digits.len(), 1001);
    assert_eq!(shape::take_and_break(&instance, &budget.with_steps(10_000)), Err(Stop::Steps));
}
