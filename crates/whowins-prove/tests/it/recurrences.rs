//! Recurrences, from rules in many wordings to values and winning moves.

use whowins_prove::Goal;
use whowins_prove::laws::recurrence::{Shape, find};
use whowins_prove::laws::{Law, Subject};
use whowins_rules::{Calculator, Evaluator, Family, Game, Instance, Int, Outcome, Position, Setup, Sum};
use whowins_table::reference;
use whowins_testkit::{Rng, budget};
use whowins_verify::Series;
use whowins_verify::laws::recurrence::ClosedForm;

/// With every param free.
fn subject(rules: &str, goal: Goal) -> Subject {
    let setup = Setup::new(Game::parse("rules", rules).unwrap());
    let free: Vec<usize> = (0..setup.game.params.len()).collect();
    Subject::new(Family::new(&setup, &free, &budget()).unwrap().unwrap(), goal, false, &budget())
}

fn law(rules: &str) -> Option<Law> {
    let budget = budget().with_steps(1_000_000_000);
    let found = |goal| find(&subject(rules, goal), &budget).unwrap();
    let law = found(Goal::Outcome).or_else(|| found(Goal::Grundy)).map(Law::Recurrence);
    println!("{:>10} steps, {}: {rules}", budget.steps_spent(), law.is_some());
    law
}

fn sum(parts: &[&[i64]]) -> Sum {
    let mut sum = Sum::default();
    for part in parts {
        sum.push(Position::new(&part.iter().copied().map(Int::from).collect::<Vec<_>>()), Int::ONE);
    }
    sum
}

/// A good move must be legal, and leave a loss; a win where play goes on must have one.
fn check_moves(law: &Law, instance: &Instance, start: &Sum, outcome: Outcome) {
    let evaluator = &mut Evaluator::new(instance, &budget());
    let good = law.good_moves(instance, start, &budget()).unwrap();
    let can_move = start.parts().any(|(part, _)| !evaluator.moves(part).unwrap().is_empty());
    assert_eq!(!good.is_empty(), outcome == Outcome::Win && can_move, "{start:?}");
    for (index, left) in good {
        let mut after = left.clone();
        for (place, (part, copies)) in start.parts().enumerate() {
            assert!(place != index || evaluator.moves(part).unwrap().contains(&left), "{start:?} to {left:?}");
            after.push(part, copies - i64::from(place == index));
        }
        let value = law.value(instance.params(), &after, &budget()).unwrap().unwrap();
        assert_eq!(value.outcome, Outcome::Lose, "{start:?} to {left:?}");
    }
}

fn closed_form(law: &Law) -> Option<ClosedForm> {
    let Law::Recurrence(law) = law else { return None };
    law.closed_form(&budget()).unwrap()
}

/// Holds the law, and its closed form, against the reference solver on random members, at positions up to `size` and at small sums.
fn check(rules: &str, law: &Law, size: i64) {
    let mut rng = Rng::with_seed(1);
    let mut decided = 0;
    let closed = closed_form(law);
    for _ in 0..if law.family().free().is_empty() { 1 } else { 4 } {
        let params: Vec<Int> = law.family().free().iter().map(|_| rng.i64(1..9).into()).collect();
        let instance = law.family().instance(&params, &budget()).unwrap();
        let mut draw =
            |size| (0..instance.width()).map(|_| rng.i64(0..size) % rng.i64(2..4 * size)).collect::<Vec<_>>();
        let mut starts: Vec<Sum> = (0..150).map(|_| sum(&[&draw(size)])).collect();
        starts.extend((0..40).map(|_| sum(&[&draw(3)])));
        starts.extend((0..30).map(|_| sum(&[&draw(7), &draw(5), &draw(4)])));
        starts.retain(|start| start.parts().all(|(part, _)| instance.is_legal(part)));
        let value = |start: &Sum| law.value(instance.params(), start, &budget()).unwrap();
        starts.retain(|start| value(start).is_some());
        for (start, truth) in starts.iter().zip(reference::values(&instance, &starts, &budget()).unwrap()) {
            let said = value(start).unwrap();
            assert_eq!(said.outcome, truth.outcome, "{rules}: {params:?}, {start:?}");
            assert_eq!(said.grundy.is_some(), law.knows() == Goal::Grundy);
            if said.grundy.is_some() && start.single().is_some() {
                assert_eq!(said.grundy, truth.grundy.map(Int::from), "{rules}: {params:?}, {start:?}");
            }
            if let (Some(form), Some(position)) = (&closed, start.single()) {
                let mut calculator = Calculator::new(instance.params(), &budget());
                let is_lost = calculator.at(position.numbers()).cond(&form.lose).unwrap();
                assert_eq!(is_lost, truth.outcome == Outcome::Lose, "{rules}: {params:?}, {start:?}");
                let grundy = form.grundy.as_ref().map(|grundy| calculator.num(grundy).unwrap());
                assert!(grundy.is_none() || grundy == said.grundy, "{rules}: {params:?}, {start:?}");
            }
            check_moves(law, &instance, start, truth.outcome);
            decided += 1;
        }
    }
    assert!(decided > 30, "{rules}: only {decided} were decided");
}

fn all_have(is_shape: fn(&Shape) -> bool, size: i64, games: &[&str]) {
    let mut missed = Vec::new();
    for rules in games {
        match law(rules) {
            Some(ref law @ Law::Recurrence(ref proved)) if is_shape(&proved.claim().shape) => check(rules, law, size),
            _ => missed.push(rules),
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn takes_of_at_most_a_share() {
    all_have(
        |shape| matches!(shape, Shape::Share(_)),
        90,
        &[
            "state n; move n - k for k in 1..n / 2",
            "state n; move n - k for k in 1..n / 2; stuck win",
            "state n; move n - k for k in 1..n if 2 * k < n",
            "state n; move left for left in (n + 1) / 2..n - 1",
            "state n; lose if n <= 1; move m for m in 0..n - 1 if 2 * m >= n",
            "state n; move n - k for k in 1..isqrt(n)",
            "state n; move n - k for k in 1..n if k * k <= n",
            "state n; move n - k for k in 1..2 * n / 5",
            "state n; move n - k for k in 1..n / 1000",
            "state n; move n - k for k in 1..max(1, n / 3)",
            "state n; move n - 1; move n - k for k in 2..n >> 1",
            "state n; move n - k for k in {d for d in 1..n if 3 * d <= n}",
            "param k = 2; state n; move n - d for d in 1..n / k",
            "param k = 2; state n; move n - d for d in 1..n if d * k <= n",
            "param k = 2; state n; move n - d for d in 1..(n + k - 1) / k",
            "param m = 2; state n; move n - d for d in 1..min(m, n / 2)",
            "param p = 1; param q = 2; state n; move n - d for d in 1..n if d * q <= p * n; limits p in 1..9, q in p..99; read p, q",
            "state x, k; move (x - d, k) if k > 0 for d in 1..x / k",
            "state x, k; move (x - d, k) for d in 1..x / k",
            "state x, top; move (x + d, top) for d in 1..(top - x) / 3",
        ],
    );
}

#[test]
fn takes_that_dwindle() {
    all_have(
        |shape| matches!(shape, Shape::Dwindling(_)),
        70,
        &[
            "state s, c; move (s, c + k) for k in 1..c * c if c + k <= s",
            "state s, c; move (s, to) for to in c + 1..min(s, 2 * c)",
            "state s, c; lose if c >= s; move (s, c + k) for k in 1..c / 3 + 1",
            "param k = 2; state s, c; move (s, c + d) for d in 1..min(c / k, s - c)",
            "state n; move n - k for k in 1..(50 - n) / 7",
        ],
    );
}

#[test]
fn takes_that_are_bounded_by_the_last() {
    all_have(
        |shape| matches!(shape, Shape::LastTake(_)),
        30,
        &[
            "param k = 2; state n, cap; move (n - take, k * take) for take in 1..min(n, cap)",
            "param k = 2; state n, cap; move (n - take, k * take) for take in 1..cap; stuck win",
            "param k = 2; param c = 1; state n, last; move (n - t, t) for t in 1..k * last + c",
            "state n, last; let cap = if last == 0 then n - 1 else 3 * last; move (n - t, t) for t in 1..cap",
            "state n, last, first in 0..1; move (n - t, t, 0) if first == 1 for t in 1..n - 1
             move (n - t, t, 0) if first == 0 for t in 1..2 * last",
            "state n, cap; move (left, min(left, 2 * (n - left) - 1)) for left in max(0, n - cap)..n - 1",
            "state n, last; move (n - t, t) for t in 1..n if (last == 0 and t < n) or t <= 3 * last",
            "state n, cap; win if 1 <= n <= cap; move (n - t, 3 * t / 2) for t in 1..cap",
            "state n, cap; lose if n == 0; move (n - t, t * t) for t in 1..cap",
            "state n, cap; move (n - t, t - 1) for t in 1..cap",
            "state n, cap; move (n - t, min(2 * t, 9)) for t in 1..cap",
            "state n, last, k; move (n - t, t, k) for t in 1..n if t <= k * last",
            "state x, last, top; lose if x >= top; move (x + t, t, top) for t in 1..2 * last if x + t <= top",
        ],
    );
}

#[test]
fn euclid() {
    let pair = "state a, b; let low = min(a, b); let high = max(a, b)";
    all_have(
        |shape| matches!(shape, Shape::Euclid(_)),
        60,
        &[
            &format!("{pair}; lose if low == 0; move (low, high - k * low) for k in 1..high / low"),
            &format!("{pair}; win if low == 0; move (low, high - k * low) for k in 1..high / low"),
            &format!("{pair}; move (low, high - t) if low > 0 for t in {{low * k for k in 1..high}}"),
            &format!(
                "{pair}; move (min(low, r), max(low, r)) if low > 0 for r in 0..high - 1 if (high - r) % low == 0"
            ),
            &format!("{pair}; move (high - k * low, low) if low > 0 for k in 1..high; stuck win"),
            &format!("{pair}; lose if low == 0; win if high % low == 0; move (low, high - k * low) for k in 1..high"),
            "state a, b; move (a - k * b, b) for k in 1..(a - 1) / b; move (a, b - k * a) for k in 1..(b - 1) / a",
            "state a, b; move (a - k * b, b) for k in 1..(a - 1) / b; move (a, b - k * a) for k in 1..(b - 1) / a; stuck win",
            "state big, small; lose if small == 0
             move (max(big - k * small, small), min(big - k * small, small)) for k in 1..big / small",
            "state a in 1..999, b in 1..999; move (a - k * b, b) for k in 1..a; move (a, b - k * a) for k in 1..b",
            "state a, b; lose if a == 0 or b == 0; move (a - k * b, b) for k in 1..a / b; move (a, b - k * a) for k in 1..b / a",
        ],
    );
}

#[test]
fn euclid_with_some_multiples() {
    let pair = "state a, b; let low = min(a, b); let high = max(a, b); lose if low == 0";
    all_have(
        |shape| matches!(shape, Shape::Lines(_)),
        90,
        &[
            &format!("{pair}; move (low, high - low)"),
            &format!("{pair}; move (low, high - low); move (low, high % low)"),
            &format!("{pair}; move (low, high - k * low) for k in 1..3"),
            &format!("param m = 2; {pair}; move (low, high - k * low) for k in 1..m"),
            &format!("{pair}; move (low, high - low ** k) for k in 1..60; move (low, high % low)"),
        ],
    );
}

#[test]
fn wythoff() {
    let rooks = "state a, b; move (a - x, b) for x in 1..a; move (a, b - y) for y in 1..b";
    all_have(
        |shape| matches!(shape, Shape::Wythoff(_)),
        16,
        &[
            &format!("{rooks}; move (a - x, b - x) for x in 1..min(a, b)"),
            &format!("param k = 0; {rooks}; move (a - x, b - y) for x in 1..a for y in 1..b if abs(x - y) <= k"),
            &format!("param k = 1; {rooks}; move (a - x, b - x - d) for x in 1..a for d in 1 - k..k - 1 if x + d > 0"),
            &format!("{rooks}; move (x, y) for x in 0..a - 1 for y in 0..b - 1 if abs(a - x - b + y) < 3"),
            &format!(
                "param s = 2; param t = 2; {rooks}
                 move (a - x, b - y) for x in 1..a for y in 1..b if max(x, y) < s * min(x, y) + t"
            ),
            "state a, b; move (min(a - x, b - y), max(a - x, b - y)) for x in 0..a for y in 0..b
             if x + y > 0 and (x == 0 or y == 0 or abs(x - y) <= 1)",
            "state a in 1..30, b in 1..30; move (a + x, b) for x in 1..30; move (a, b + x) for x in 1..30
             move (a + x, b + x) for x in 1..30",
        ],
    );
}

#[test]
fn halving() {
    all_have(
        |shape| matches!(shape, Shape::Halving(_)),
        25,
        &[
            "state a, b; move (k, a - k) for k in 1..a - 1; move (k, b - k) for k in 1..b - 1",
            "state a, b; move (k, a - 1 - k) for k in 0..a - 1; move (k, b - 1 - k) for k in 0..b - 1",
            "state a, b; move (k, kept - k) for kept in {a, b} for k in 1..kept - 1",
        ],
    );
}

#[test]
fn closed_forms_are_given_only_where_they_hold() {
    let share = |most: &str| format!("state n; move n - k for k in 1..{most}");
    let divide = |kept: &str| format!("state a, b; move (k, {kept} - k) for h in {{a, b}} for k in 1..h - 1");
    for (rules, has_form) in [
        (share("(n - 1) // 2"), true),
        (share("n // 2"), true),
        (share("(n + 1) // 2"), true),
        (share("(2 * n - 1) // 3"), true),
        (share("(3 * n + 2) // 4"), true),
        (share("(n + 2) // 2"), false),
        (share("2 * n // 3"), false),
        (share("min(n // 2, 10**7)"), false),
        (share("n // 2; stuck win"), false),
        (divide("h"), true),
    ] {
        let law = law(&rules).unwrap();
        assert_eq!(closed_form(&law).is_some(), has_form, "{rules}");
        check(&rules, &law, 60);
    }
}

#[test]
fn the_recurrence_of_the_bases_gives_the_losing_heaps() {
    let series = |first: &str, cap: &str| {
        let law = law(&format!("state n, cap; start s -> (s, {first}); move (n - t, {cap}) for t in 1..cap")).unwrap();
        let Law::Recurrence(recurrence) = &law else { panic!("another law") };
        (recurrence.series(&[], &budget()).unwrap(), law.clone())
    };
    for cap in ["t", "2 * t - 1", "3 * t", "3 * t + 5", "5 * t // 2", "t // 2 + 3 * t", "max(0, 7 * t)"] {
        let (Some(Series::Linear(series)), law) = series("s - 1", cap) else { panic!("no recurrence for {cap}") };
        let terms = Vec::from_iter(series.terms().take(400));
        for heap in terms.iter().flat_map(|term| [term.clone(), term + 1]).filter(|heap| *heap <= terms[399]) {
            let start = Sum::of(Position::new(&[heap.clone(), &heap - 1]));
            let outcome = law.value(&[], &start, &budget()).unwrap().unwrap().outcome;
            assert_eq!(outcome == Outcome::Lose, terms.contains(&heap), "{cap} at {heap}");
        }
    }
    for (first, cap) in [("s // 2", "3 * t"), ("min(s - 1, 10**7)", "3 * t"), ("s - 1", "min(3 * t, 10**7)")] {
        assert_eq!(series(first, cap).0, None, "{first}, {cap}");
    }
}

#[test]
fn large_positions_are_quick() {
    let value = |rules: &str, params: &[i64], position: &[i64]| {
        let law = law(rules).unwrap();
        let params: Vec<Int> = params.iter().copied().map(Int::from).collect();
        let instance = law.family().instance(&params, &budget()).unwrap();
        let (start, budget) = (sum(&[position]), budget().with_steps(20_000_000));
        let value = law.value(instance.params(), &start, &budget).unwrap().unwrap();
        let good = law.good_moves(&instance, &start, &budget).unwrap();
        for (_, left) in &good {
            assert_eq!(law.value(instance.params(), left, &budget).unwrap().unwrap().outcome, Outcome::Lose);
        }
        (value.outcome, good.into_iter().next().map(|(_, left)| left))
    };
    let share = "param k = 2; state n; move n - d for d in 1..n / k";
    assert_eq!(value(share, &[2], &[(1 << 60) - 1]), (Outcome::Lose, None));
    assert_eq!(value(share, &[2], &[(1 << 60) + 9]), (Outcome::Win, Some(sum(&[&[(1 << 60) - 1]]))));
    // Up to 2k, only 1 may be taken.
    assert_eq!(value(share, &[600_000_000], &[999_999_999]), (Outcome::Lose, None));
    assert!(value(share, &[20_000], &[1_000_000_000]).1.is_some());
    // 102,334,155 is a Fibonacci number, and 12 is 8 + 3 + 1.
    let last = "param k = 2; state n, cap; move (n - take, k * take) for take in 1..cap";
    assert_eq!(value(last, &[2], &[102_334_155, 102_334_154]), (Outcome::Lose, None));
    assert_eq!(value(last, &[2], &[102_334_167, 99]), (Outcome::Win, Some(sum(&[&[102_334_166, 2]]))));
    assert!(value(last, &[100_000], &[100_000_000, 99_999_999]).1.is_some());
}

#[test]
fn near_misses_have_no_law() {
    let pair = "state a, b; let low = min(a, b); let high = max(a, b); lose if low == 0";
    let rooks = "state a, b; move (a - x, b) for x in 1..a; move (a, b - y) for y in 1..b";
    for rules in [
        "state n; move n - k for k in 1..n / 2 if n != 10**7",
        "state n; move n - k for k in 2..n / 2",
        "state n; move n - k for k in 1..2 * (n / 4)",
        "state n; draw if n == 10**7; move n - k for k in 1..n / 2",
        "param k = 2; state n; move n - d for d in 1..n / k if d != 5 or k != 10**7",
        "param k = 2; state n, cap; move (n - t, k * t % 10**7) for t in 1..cap",
        &format!("{pair}; move (low, high - k * low) for k in 1..high / low if k != 10**7"),
        &format!("{rooks}; move (a - x, b - x) for x in 1..min(a, b, 10**7)"),
        &format!("{rooks}; move (a - x, b - x) for x in 1..min(a, b); stuck win"),
        "state a, b; move (k, a - k) for k in 1..a - 1; move (k, b - k) for k in 1..min(b - 1, 10**7)",
    ] {
        assert!(law(rules).is_none(), "{rules}");
    }
}

#[test]
fn other_games_are_turned_down_in_few_steps() {
    for rules in [
        "state n; move n - k for k in 1..n",
        "param m = 3; state n; move n - k for k in 1..m",
        "param k = 3; state n; move n - d for d in {1, 2, k}",
        "state n; move n - k for k in squares upto n",
        "state a, b; move (a - x, b) for x in 1..a; move (a, b - y) for y in 1..b",
        "state a, b, c; move (a - x, b + x, c) for x in 1..a; move (a, b - x, c + x) for x in 1..b",
        "state p, target; lose if p >= target; move (p * k, target) for k in 2..9",
    ] {
        assert!(find(&subject(rules, Goal::Outcome), &budget().with_steps(100_000)).unwrap().is_none(), "{rules}");
    }
}
