//! Games on several heaps from the literature: rays, further numerations, periods and linear cases.

use std::time::Duration;

use whowins_prove::{Argument, Diagnosis, Expression, Finding, Goal, Proved, Ruling};
use whowins_prove::{find_theorem, judge_claim, prove};
use whowins_rules::{Instance, Int, QueryScope, Source};
use whowins_testkit::Rng;

use crate::random::hold_against_table;

/// In place of the default deadline, so that steps alone decide.
const PATIENCE: Duration = Duration::from_secs(3600);
const NIM: &str = "state x, y\nmove (x - k, y) for k in 1..x\nmove (x, y - k) for k in 1..y\n";
const RALEIGH: &str = "state x, y, z
let a = min(x, y, z)
let c = max(x, y, z)
let b = x + y + z - a - c
move (a - i, b - j, c) for i in 0..a for j in 0..b if i + j > 0
move (a - i, b, c - j) for i in 0..a for j in 0..c if i + j > 0
move (a, b - i, c - j) for i in 0..b for j in 0..c if i + j > 0
move (0, 0, 0) if c > 0 and (a == b or b == c)
move (a - i, b - t, c - t) if 0 < a < b < c for i in 1..a for t in 1..b if not (t == 3 and b - t < a - i)";

fn instance(rules: &str) -> Instance {
    Instance::parse(rules, &whowins_testkit::budget()).unwrap()
}

/// The theorem, once it has been held against a table of the heaps up to `reach`.
fn theorem(rules: &str, reach: u64) -> Proved {
    let budget = whowins_testkit::budget().with_steps(400_000_000);
    let theorem = find_theorem(&instance(rules), Goal::Outcome, &budget).unwrap();
    hold_against_table(&theorem, reach, &mut Rng::with_seed(1));
    theorem
}

fn formula(theorem: &Proved) -> String {
    theorem.instance().game().input_names().cond(&theorem.formulas(&whowins_testkit::budget()).lose.unwrap())
}

/// Nim on two heaps, where one may also take `k` and `l` from both.
fn wythoff(condition: &str) -> String {
    format!("{NIM}move (x - k, y - l) for k in 1..x for l in 1..y if {condition}")
}

#[test]
fn lost_pairs_on_rays_get_a_formula() {
    for (condition, expected) in [
        ("k == l", "min(x, y) == (abs(x - y) + isqrt(5 * (x - y) ** 2)) // 2"),
        ("abs(k - l) < 2", "abs(x - y) % 2 == 0 and min(x, y) == isqrt(2 * (abs(x - y) // 2) ** 2)"),
        ("abs(k - l) < 2\nstuck win", "abs(x - y) % 2 == 1 and min(x, y) == isqrt(2 * (x - y) ** 2) // 2"),
        (
            "abs(k - l) < (if (y - x) % 3 == 0 then 2 else 1)",
            "x + y == 0 or (max(x, y) % 3 == 2 and min(x, y) == (max(x, y) + 1) // 2)",
        ),
    ] {
        assert_eq!(formula(&theorem(&wythoff(condition), 30)), expected);
    }
}

#[test]
fn raleighs_triples_are_a_ray() {
    let theorem = theorem(RALEIGH, 17);
    let rays = theorem.rays(&whowins_testkit::budget()).unwrap();
    let [ray] = &rays.rays[..] else { panic!("{rays:?}") };
    assert_eq!([1, 2, 3, 4].map(|n| ray.at(n)), [[1, 2, 3], [4, 5, 8], [6, 7, 11], [9, 10, 16]]);
}

#[test]
fn a_claim_may_have_a_root_and_a_near_miss_is_refuted() {
    let budget = whowins_testkit::budget().with_timeout(PATIENCE);
    let instance = instance(&wythoff("k == l"));
    let judged = |claim: &str| {
        let claim = QueryScope::new(instance.game(), &[]).cond(&Source::new("claim", claim)).unwrap();
        judge_claim(&instance, &Expression::Cond(claim), &budget).unwrap()
    };
    let golden = "min(x, y) == (abs(x - y) + isqrt(5 * (x - y) * (x - y))) // 2";
    assert!(matches!(judged(golden), Ruling::Proved(_)));
    let Ruling::Refuted { inputs, .. } = judged(&format!("{golden} and y - x != 10**9")) else { panic!() };
    assert_eq!(inputs, [1_618_033_988_i64, 2_618_033_988].map(Int::from));
}

#[test]
fn a_numeration_is_found_from_the_lost_positions() {
    let theorem = theorem(&wythoff("max(k, l) <= 2 * min(k, l)"), 30);
    let Argument::Induction { numeration, .. } = theorem.argument() else { panic!("{theorem:?}") };
    assert_eq!(numeration.recurrence(), [2, 2]);
}

#[test]
fn periods_in_several_heaps_and_linear_cases_are_proved() {
    theorem(&format!("{NIM}move (x - k, y - k) for k in 1..9"), 150);
    theorem(
        "state a, b, c\nmove (a - k, b, c) for k in 1..12\nmove (a, b - k, c) for k in 1..12\nmove (a, b, c - k) for k in 1..12",
        30,
    );
    theorem(
        "state a, b, c, d\nmove (a - i, b - j, c - k, d - l) for i in 0..1 for j in 0..1 for k in 0..1 for l in 0..1 if i + j + k + l == 2",
        26,
    );
}

#[test]
fn a_move_in_phases_is_proved_from_its_starts() {
    // The second phase only keeps a copy of the heaps, which the opponent must hand back.
    let rules = "state x, y, u, v, phase in 0..2
start x, y -> (x, y, 0, 0, 0)
move (0, 0, x - k, y, 1) if phase == 0 for k in 1..x
move (0, 0, x, y - k, 1) if phase == 0 for k in 1..y
move (0, 0, x - k, y - k, 1) if phase == 0 for k in 1..min(x, y)
move (u, v, 0, 0, 2) if phase == 1
move (x, y, 0, 0, 0) if phase == 2";
    assert_eq!(formula(&theorem(rules, 30)), "min(x, y) == (abs(x - y) + isqrt(5 * (x - y) ** 2)) // 2");
}

#[test]
fn a_failure_says_what_was_seen() {
    let diagnosis = |rules: &str| {
        let finding = prove(
            &instance(rules),
            Goal::Outcome,
            &whowins_testkit::budget().with_steps(60_000_000).with_timeout(PATIENCE),
        );
        let Ok(Finding::Unknown(unproved)) = finding else { panic!("{rules}") };
        unproved.diagnosis.unwrap()
    };
    assert!(matches!(
        diagnosis(&format!("{NIM}move (x - 3 * k, y - 3 * k) for k in 1..x")),
        Diagnosis::Irregular { .. }
    ));
    let monotonic = whowins_testkit::families().into_iter().rfind(|member| member.family == "monotonic Nim").unwrap();
    assert!(matches!(diagnosis(&monotonic.rules), Diagnosis::Narrow { heaps: 5, .. }));
}
