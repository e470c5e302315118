//! Loops as people write them cost what their moves cost, and keep their meaning.

use whowins_rules::{Clause, Error, Evaluator, Instance, Int, Node, Position, Set};
use whowins_testkit::{Rng, budget};

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// The targets of a one-heap position, which must come within `steps` steps.
fn targets_within(rules: &str, position: &[i64], steps: u64) -> Vec<i64> {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let position: Vec<Int> = position.iter().map(|&value| value.into()).collect();
    let moves = Evaluator::new(&instance, &budget().with_steps(steps)).moves(Position::new(&position)).unwrap();
    moves.iter().map(|left| left.single().unwrap().numbers()[0].to_i64().unwrap()).collect()
}

/// The first move as it is bound.
fn bound(rules: &str) -> String {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let names = instance.game().state_names();
    let rule = &instance.rules().moves[0];
    names.num(&rule.parts[0].target[0]) + &names.clauses(&rule.clauses)
}

fn walks_powers(instance: &Instance) -> bool {
    instance.rules().nodes().flat_map(Node::walk).any(|node| matches!(node, Node::Set(Set::Powers(..))))
}

/// Compares the two evaluators at random positions, and says whether the quick one took far fewer steps at one of them.
fn agrees_with_the_literal_rules(rules: &str, rng: &mut Rng) -> bool {
    let instance = Instance::parse(rules, &budget()).unwrap_or_else(|error| panic!("{error}"));
    let mut quick = Evaluator::new(&instance, &budget());
    let mut literal = Evaluator::literal(&instance, &budget());
    let mut position = [Int::ZERO, Int::ZERO];
    let mut is_quicker = false;
    for round in 0..8 {
        // One coordinate stays, so that what is kept from the last position is put to the test.
        position[round % 2] = rng.u8(..if round < 4 { 9 } else { 90 }).into();
        let [(got, quick_steps), (expected, literal_steps)] = [&mut quick, &mut literal].map(|evaluator| {
            let counted = budget().with_steps(u64::MAX);
            evaluator.set_budget(&counted);
            let moves: Result<_, Error> = evaluator.moves(Position::new(&position));
            evaluator.set_budget(&budget());
            (moves, counted.steps_spent())
        });
        // A number that is too large need not be worked out where it leads to no move.
        if matches!(&expected, Err(Error::Input(cause)) if cause.message().contains("too large")) {
            continue;
        }
        assert_eq!(got, expected, "{rules} at {position:?}");
        is_quicker |= quick_steps * 2 < literal_steps;
    }
    is_quicker
}

#[test]
fn a_loop_ends_where_its_guard_or_its_target_can_hold_no_more() {
    for rule in [
        "move n - k**k for k in 1..n if k**k <= n",
        "move n - k**k for k in 1..n",
        "move n - t for t in {k**k for k in 1..n if k > 0 and not k**k > n}",
    ] {
        let expected = [53_344, 96_875, 99_744, 99_973, 99_996, 99_999];
        assert_eq!(targets_within(&format!("state n; {rule}"), &[100_000], 5000), expected, "{rule}");
    }
    let count = |rules| targets_within(rules, &[1_000_000], 200_000).len();
    assert_eq!(count("state n; move n - k * (k + 1) // 2 for k in 1..n"), 1413);
    assert_eq!(count("state n; move n // k for k in 2..n if n % k == 0 and k * k <= n"), 24);
    assert_eq!(count("state n in 0..2e6; move n + k * k for k in 1..10**30"), 1000);
    assert_eq!(count("state n; move n - i**3 - j**9 for i in 100..n for j in 0..n"), 1);
}

#[test]
fn a_loop_whose_square_must_fit_a_heap_is_cut_at_the_root() {
    for (written, cut) in [
        ("n // k for k in 2..n if n % k == 1 and k * k <= n", "2..n upto isqrt(n)"),
        ("n - k**k for k in 1..n", "1..n upto isqrt(n)"),
        ("n - 1 - 2 * k**3 for k in 1..n", "1..n upto isqrt(n)"),
        ("n - k * k for k in 1..isqrt(n)", "1..isqrt(n)"),
        ("n + 1 - k * k for k in 1..n", "1..n"),
        ("n // (k - 9) for k in 1..n if k * k <= n", "1..n"),
    ] {
        let instance = Instance::parse(&format!("state n; move {written}"), &budget()).unwrap();
        let [Clause::For(_, set), ..] = &instance.tightened_moves()[0].clauses[..] else { panic!("{written}") };
        assert_eq!(instance.game().state_names().set(set), cut);
    }
}

#[test]
fn a_loop_goes_on_to_an_error_that_lies_ahead() {
    let instance = Instance::parse("state n; move n - k for k in 1..99 if k != 1 // (70 - k) if k < 3", &budget());
    let error = Evaluator::new(&instance.unwrap(), &budget()).moves(Position::new(&[5.into()])).unwrap_err();
    assert!(error.to_string().contains("division by zero"), "{error}");
}

#[test]
fn a_loop_over_exponents_becomes_a_walk_over_powers() {
    for (written, walked) in [
        ("n - 2**k for k in 0..n", "n - k for k in powers(2) upto n"),
        ("n - (1 << k) for k in 0..n - 1 if 1 << k <= n", "n - k for k in powers(2) upto n"),
        ("n - 3**(k - 1) for k in 1..n if n >= 3**(k - 1)", "n - k for k in powers(3) upto n"),
        ("n - 2**k for k in 1..n", "n - 2 * k for k in powers(2) upto n"),
        ("n - 4**k for k in 0..n if 4**k < n", "n - k for k in powers(4) upto n - 1"),
        ("n - t for t in {2**k for k in 0..n}", "n - t for t in powers(2) upto n"),
        ("n - t for t in {2**k for k in 0..n if 2**k <= n}", "n - t for t in powers(2) upto n"),
        ("n - t for t in takes; let takes = {2**k for k in 0..n}", "n - t for t in powers(2) upto n"),
        ("m for m in 0..n if n - m in {2**k for k in 0..n}", "m for m in 0..n if n - m in powers(2) upto n - m"),
        // The end of the range matters here, and the exponent itself there.
        ("n - 2**k for k in 0..n - 2", "n - 2 ** k for k in 0..n - 2"),
        ("n - 2**k - k for k in 0..n", "n - 2 ** k - k for k in 0..n"),
    ] {
        assert_eq!(bound(&format!("state n; move {written}")), walked);
    }
}

#[test]
fn a_set_that_does_not_change_is_built_once() {
    let rules = "state m, target; move (m * p, target) for p in divisors(target) if p in primes";
    let instance = Instance::parse(rules, &budget()).unwrap();
    // This target has 1,344 divisors, of which seven are prime.
    let mut evaluator = Evaluator::new(&instance, &budget().with_steps(200_000));
    for m in 1..1000 {
        assert_eq!(evaluator.moves(Position::new(&[m.into(), 735_134_400.into()])).unwrap().len(), 7);
    }
    let in_a_guard = "state n; move n - k for k in 1..n if k in {d * d + 1 for d in 1..n}";
    assert_eq!(targets_within(in_a_guard, &[2000], 50_000).len(), 44);
}

fn power(rng: &mut Rng, base: &str) -> String {
    match rng.u8(..12) {
        0 => format!("{base}**(k - 1)"),
        1 => format!("{base}**(k + 1)"),
        2 => format!("({} << k)", pick(rng, &["1", "1", "3", "-1", "0"])),
        3 => format!("2 * {base}**k"),
        _ => format!("{base}**k"),
    }
}

fn game_with_exponents(rng: &mut Rng) -> String {
    let base = pick(rng, &["2", "2", "2", "3", "4", "1", "m"]);
    let low = pick(rng, &["0", "0", "0", "1", "1", "2", "-1"]);
    let highs = ["a", "a", "a", "a - 1", "a - 2", "a - 4", "b", "a + b", "a - b", "max(a, b)", "min(a, b)", "a // b"];
    let [take, other, tested] = [(); 3].map(|()| power(rng, base));
    let limit = pick(rng, &["a", "a", "b", "a - 1", "a + 3", "a // 2", "a // b"]);
    let guard = match rng.u8(..8) {
        0..3 => format!(" if {tested} {} {limit}", pick(rng, &["<=", "<=", "<", "==", ">", "!="])),
        3 => format!(" if {}", pick(rng, &["k != 1", "a % b == 0", "a > 3", "b > 0 and a // b > 1"])),
        _ => String::new(),
    };
    let clauses = format!("for k in {low}..{}{guard}", pick(rng, &highs));
    let line = match rng.u8(..10) {
        0 => format!("move (a - {take}, b - {other}) {clauses}"),
        1 => format!("move (a - {take} - j, b) {clauses} for j in {}..1", pick(rng, &["0", "-2"])),
        2 => format!("move (a - {take}, b - 2**j) for j in 0..b {clauses}"),
        3 => format!("move (a - t, b) for t in {{{take} {clauses}}}"),
        4 => format!("let s = {{{take} {clauses}}}; move (a - t, b) for t in s; move (a, b - t) for t in s"),
        5 => format!("move (t, b) for t in {{{take} {clauses}}} upto {limit}"),
        6 => format!("move (j, b) for j in {}..a if a - j in {{{take} {clauses}}}", pick(rng, &["0", "-3"])),
        7 => format!("move (a - 1, b); lose if {limit} in {{{take} {clauses}}}"),
        _ => format!("move (a - {take}, b) {clauses}"),
    };
    format!("param m = 5; state a, b; {line}")
}

#[test]
fn walks_over_powers_keep_every_move_and_error() {
    let mut rng = Rng::with_seed(6);
    let mut rewritten = 0;
    for _ in 0..2500 {
        let rules = game_with_exponents(&mut rng);
        agrees_with_the_literal_rules(&rules, &mut rng);
        rewritten += usize::from(walks_powers(&Instance::parse(&rules, &budget()).unwrap()));
    }
    assert!(rewritten > 600, "{rewritten}");
}

fn term(rng: &mut Rng, names: &[&str], depth: u8) -> String {
    if depth > 0 && names.contains(&"k") && rng.u8(..8) == 0 {
        return pick(rng, &["(k * k)", "(k**2)", "(k**1)", "(k**k)", "(k * k * k)", "(k * k - 1)", "(a // k)"])
            .to_owned();
    }
    if depth == 0 {
        return pick(rng, &[names, &["1", "2", "3", "20", "40", "-2"]].concat()).to_owned();
    }
    let a = term(rng, names, depth - 1);
    let below = rng.u8(..depth);
    let b = term(rng, names, below);
    match rng.u8(..14) {
        0..8 => format!("({a} {} {b})", pick(rng, &["+", "-", "-", "*", "*", "//", "%", "&"])),
        8..11 => format!("(({a}) {} {})", pick(rng, &["**", "<<", ">>"]), term(rng, names, 0)),
        11 => format!("{}({a}, {b})", pick(rng, &["min", "max"])),
        12 => format!("{}({a})", pick(rng, &["abs", "-", "isqrt", "popcount"])),
        _ => format!("(if {a} < 30 then {a} else {b})"),
    }
}

fn guard(rng: &mut Rng, names: &[&str]) -> String {
    let a = term(rng, names, 2);
    let b = term(rng, names, 1);
    match rng.u8(..9) {
        0 => format!("({} {} {})", guard(rng, names), pick(rng, &["and", "or"]), guard(rng, names)),
        1 => format!("{a} in {}", pick(rng, &["0..a", "{3, 20, 33}", "squares upto b", "digits(a - 5)"])),
        _ => format!("{a} {} {b}", pick(rng, &["<", "<=", "==", "!=", ">", ">="])),
    }
}

fn game_with_long_loops(rng: &mut Rng) -> String {
    let sets = ["1..70", "0..a", "-20..50", "b..80", "divisors(720 * b)", "{d * b - 9 for d in 1..40}"];
    let mut names = vec!["a", "b", "w", "k", "k", "k", "k"];
    let mut clauses = format!(" for k in {}", pick(rng, &sets));
    for _ in 0..rng.u8(..3) {
        if rng.u8(..4) == 0 && !names.contains(&"j") {
            clauses += &format!(" for j in {}", pick(rng, &["k..20", "0..2", "1..min(3, 25 - k)", "divisors(a)"]));
            names.extend(["j", "j"]);
        } else {
            clauses += &format!(" if {}", guard(rng, &names));
        }
    }
    let target = format!("(a - {}, {})", term(rng, &names, 2), term(rng, &names, 1));
    format!("state a, b in 0..99; let w = {}; move {target}{clauses}", term(rng, &["a", "b"], 1))
}

#[test]
fn ending_early_and_keeping_sets_keep_every_move_and_error() {
    let mut rng = Rng::with_seed(7);
    let quicker =
        (0..4000).filter(|_| agrees_with_the_literal_rules(&game_with_long_loops(&mut rng), &mut rng)).count();
    assert!(quicker > 600, "{quicker}");
}

#[test]
fn a_guard_still_protects_a_number_that_would_be_too_large() {
    for (rule, targets) in [
        ("n - k - 2**j for j in {1, 10**7} for k in 1..n if j < 5", &[0, 1, 2][..]),
        ("n - k - (1 << j) for j in {1, 10**7} for k in 1..n if j < 5", &[0, 1, 2]),
        ("n - 2**k - n**1000000 for k in 0..n if n < 2 and 2**k <= n", &[]),
        ("n - 2**k for k in 0..n if n < 2 and 2**k <= n**1000000 and 2**k <= n", &[]),
        ("n - k - n**1000000 for k in 1..n if n < 2", &[]),
        ("n - k - (if 2**89 - 6 + n in primes then 1 else 0) for k in 1..n if n > 100", &[]),
    ] {
        let mut found = targets_within(&format!("state n; move {rule}"), &[5], 1_000_000);
        found.sort_unstable();
        assert_eq!(found, targets, "{rule}");
    }
}

#[test]
fn a_loop_that_looks_for_divisors_goes_through_them_alone() {
    for (rule, count) in [
        ("n - k for k in 1..n if n % k == 0", 169),
        ("n / k for k in 2..10**15 if k > 2 and 0 == n % k", 167),
        ("k for k in 1..n - 1 if n / k * k == n", 168),
        ("n / p for p in primes upto n if p in divisors(n)", 2),
        ("n / k for k in squares upto n if n % k == 0", 49),
    ] {
        assert_eq!(targets_within(&format!("state n; move {rule}"), &[10_i64.pow(12)], 50_000).len(), count, "{rule}");
    }
}

#[test]
fn walks_over_divisors_keep_every_move_and_error() {
    let mut rng = Rng::with_seed(9);
    let mut quicker = 0;
    for _ in 0..1500 {
        let sets =
            ["1..a", "2..a + b", "0..a", "-3..a", "1..isqrt(a - 4)", "3..90 / b", "primes upto a", "squares upto b"];
        let multiple = pick(&mut rng, &["a", "a", "b", "(a - b)", "(a * b)", "(a / b)", "(a + k)", "60"]);
        let test =
            pick(&mut rng, &["@ % k == 0", "@ / k * k == @", "k in divisors(@)", "@ % k == 1", "@ / k * k == b"]);
        let before = pick(&mut rng, &["", "", "k > 2 and", "a / (k - 7) > 0 and", "k == 5 or", "k < b if"]);
        let (set, test) = (pick(&mut rng, &sets), test.replace('@', multiple));
        let target = pick(&mut rng, &["a - k", "a / k", "k", "a / (k - 4)"]);
        let rules = format!("state a, b; move ({target}, b) for k in {set} if {before} {test}");
        quicker += usize::from(agrees_with_the_literal_rules(&rules, &mut rng));
    }
    assert!(quicker > 60, "{quicker}");
}
