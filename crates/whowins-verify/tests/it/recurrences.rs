//! The rule of proof for recurrences must reject a claim that is a little wrong, and rules that are.

use whowins_rules::{Cond, Family, Game, Num, Setup};
use whowins_testkit::budget;
use whowins_verify::laws::recurrence::terms::Terms;
use whowins_verify::laws::recurrence::{Claim, Dwindling, Euclid, Halving, LastTake, Lines, Shape, Share, Wythoff};
use whowins_verify::laws::{Choice, Play, RecurrenceLaw};

const K: Num = Num::Param(0);

fn var(index: usize) -> Num {
    Num::Var(index)
}

fn choice(rule: usize, terms: &[Num]) -> Choice {
    Choice { rule, terms: terms.to_vec() }
}

fn claim(shape: Shape) -> Claim {
    Claim { given: vec![K.ge(1)], within: Vec::new(), is_misere: false, shape }
}

/// The rules get the free param `k`.
fn is_proved(rules: &str, claim: &Claim, choices: &[Vec<Choice>]) -> bool {
    let setup = Setup::new(Game::parse("rules", &format!("param k = 2; {rules}")).unwrap());
    let play = Play::new(&Family::new(&setup, &[0], &budget()).unwrap().unwrap());
    RecurrenceLaw::prove(&play, claim, choices, &budget()).unwrap().is_ok()
}

/// The claim is proved of `rules`, but not with any of the `edits` made, and none of the `others` is.
fn only(rules: &str, shape: Shape, choices: &[Vec<Choice>], edits: &[(&str, &str)], others: &[Shape]) {
    let right = claim(shape);
    assert!(is_proved(rules, &right, choices));
    assert!(!is_proved(rules, &Claim { is_misere: true, ..right.clone() }, choices));
    assert!(!is_proved(rules, &Claim { given: vec![var(0).is(0)], ..right.clone() }, choices));
    assert!(!is_proved(rules, &Claim { within: vec![var(0).ge(7)], ..right.clone() }, choices));
    assert!(!is_proved(rules, &right, &vec![Vec::new(); choices.len()]));
    for line in [
        "stuck win",
        "stuck draw if k == 10**7",
        "draw if a == 10**7",
        "lose if a == 10**7",
        "lose if a / (a - 10**7) < -10**9",
    ] {
        // Where an ending always comes first, nobody is stuck.
        let is_idle = line.starts_with("stuck") && rules.contains("lose if");
        assert!(is_idle || !is_proved(&format!("{rules}; {line}"), &right, choices), "{line}");
    }
    for (old, new) in edits {
        assert!(rules.contains(old) && !is_proved(&rules.replacen(old, new, 1), &right, choices), "{new}");
    }
    for other in others {
        assert!(!is_proved(rules, &claim(other.clone()), choices), "{other:?}");
    }
}

#[test]
fn a_share() {
    let share = |most| Shape::Share(Share { heap: var(0), most });
    let rules = "state a; move a - d for d in 1..a / k";
    let choices = [vec![choice(0, &[var(2)])]];
    let edits = [("a / k", "a / k if a != 10**7"), ("a / k", "a / k + (if k == 10**7 then 1 else 0)"), ("1..", "0..")];
    only(rules, share(var(1).over(K)), &choices, &edits, &[share(var(1).over(2)), share(var(0).over(K))]);
    assert!(!is_proved(rules, &Claim { given: vec![K.ge(0)], ..claim(share(var(1).over(K))) }, &choices));
    // The moves are those of the shape, but the greatest take jumps, or what it depends on moves.
    assert!(!is_proved(
        "state a; move a - d for d in 1..2 * (a / 4)",
        &claim(share(var(1).over(4).times(2))),
        &choices
    ));
    let by_b = claim(share(var(2).over(var(1).plus(1))));
    let with = |b: &str| format!("state a, b; move (a - d, {b}) for d in 1..a / (b + 1)");
    assert!(is_proved(&with("b"), &by_b, &[vec![choice(0, &[var(4)])]]));
    assert!(!is_proved(&with("b + 1"), &by_b, &[vec![choice(0, &[var(4)])]]));
}

#[test]
fn dwindling_takes() {
    let shape = |most| Shape::Dwindling(Dwindling { heap: var(0), most });
    let choices = [vec![choice(0, &[var(2)])]];
    let edits = [("k - a", "k - a if a != 10**7"), ("k - a", "min(k - a, 10**7)"), ("1..", "2..")];
    only("state a; move a - d for d in 1..k - a", shape(K.minus(var(1))), &choices, &edits, &[shape(K)]);
    assert!(!is_proved("state a; move a - d for d in 1..a / 2", &claim(shape(var(1).over(2))), &choices));
}

#[test]
fn the_last_take() {
    let shape = |next_cap| Shape::LastTake(LastTake { heap: var(0), cap: var(1), next_cap });
    let choices = [vec![choice(0, &[var(4)])]];
    let edits = [("k * t", "min(k * t, 10**7)"), ("1..cap", "1..cap + 1"), ("1..cap", "1..cap if t != 10**7")];
    let rules = "state a, cap; move (a - t, k * t) for t in 1..cap";
    only(rules, shape(K.times(var(2))), &choices, &edits, &[shape(var(2).times(2))]);
    let falls = claim(shape(var(2).modulo(10_000_000)));
    assert!(!is_proved("state a, cap; move (a - t, t % 10**7) for t in 1..cap", &falls, &choices));
    let stalls = Claim { is_misere: true, ..claim(shape(var(2).minus(1))) };
    assert!(!is_proved("state a, cap; move (a - t, t - 1) for t in 1..cap; stuck win", &stalls, &choices));
}

const PAIR: &str = "state a, b; let low = min(a, b); let high = max(a, b); lose if low == 0";

#[test]
fn euclid() {
    let shape = |stays_positive| Shape::Euclid(Euclid { pair: [var(0), var(1)], stays_positive });
    let edits =
        [("1..high", "1..min(high, 10**7)"), ("1..high", "0..high"), ("(low,", "(min(low, 10**7),"), ("lose", "win")];
    let rules = format!("{PAIR}; move (low, high - j * low) for j in 1..high");
    only(&rules, shape(false), &[vec![choice(0, &[var(4)])]], &edits, &[shape(true)]);
}

#[test]
fn lines() {
    let lines = |may_take, lost| Lines { pair: [var(0), var(1)], may_take, lost, winning: [1.into(), 1.into()] };
    let shape = |lost| Shape::Lines(lines(var(4).is(1), lost));
    let (odd, even) = (var(3).modulo(2).is(1), var(3).modulo(2).is(0));
    let rules = format!("{PAIR}; move (low, high - low)");
    let edits = [("- low)", "- low) if a != 10**7"), ("- low)", "- low); move (low, high - 10**7 * low)")];
    let others = [
        shape([odd.clone(), Cond::Const(false)]),
        shape([even.clone(), odd.clone()]),
        Shape::Lines(lines(var(4).le(2), [odd.clone(), even.clone()])),
    ];
    only(&rules, shape([odd, even]), &[vec![choice(0, &[])], vec![choice(0, &[])]], &edits, &others);
}

#[test]
fn wythoff() {
    let shape = |factor: i64, gap| Shape::Wythoff(Wythoff { pair: [var(0), var(1)], factor: factor.into(), gap });
    let rules = "state a, b; move (a - x, b - y) for x in 0..a for y in 0..b if x + y > 0
                 if x == 0 or y == 0 or abs(x - y) < k";
    let edits = [("< k", "<= k"), ("< k", "< min(k, 10**7)"), ("x == 0 or", ""), ("0..b", "0..min(b, 10**7)")];
    only(rules, shape(1, K), &[vec![choice(0, &[var(4), var(5)])]], &edits, &[shape(2, K), shape(1, K.plus(1))]);
}

#[test]
fn halving() {
    let lost = Cond::all([var(0).modulo(2).is(0), var(1).modulo(2).is(0)]);
    let shape = |half: &[Num]| Shape::Halving(Halving { lost: lost.clone(), half: half.to_vec() });
    let rules = "state a, b; move (j, a - 1 - j) for j in 0..a - 1; move (j, b - 1 - j) for j in 0..b - 1";
    let to_lost = vec![choice(0, &[0.into()]), choice(1, &[0.into()])];
    let up = |rule| vec![choice(rule, &[var(4).times(2).plus(1)])];
    let down = |rule| vec![choice(rule, &[var(4).over(2)])];
    let edits = [("0..b - 1", "0..min(b - 1, 10**7)"), ("0..a - 1", "0..a - 1 if a != 10**7")];
    let others = [shape(&[var(0).over(2)]), shape(&[var(0), var(1)]), shape(&[var(0).over(2), var(1).over(4)])];
    only(rules, shape(&[var(0).over(2), var(1).over(2)]), &[to_lost, up(0), up(1), down(0), down(1)], &edits, &others);
}
