//! Ways in which a false statement was once accepted, or could be.

use whowins_logic::{Dfa, Numeration};
use whowins_prove::{
    Argument, Expression, Finding, Goal, Obstacle, Period, Periodicity, Ranking, Ruling, judge_claim, prove,
};
use whowins_rules::{BinOp, Instance, Int, Num, Outcome, Position, QueryScope, Source, Sum};
use whowins_verify::{Values, Verdict, Verifier};

use crate::{budget, theorem};

/// The guess that a heap loses when `machine`, run over its bits from state 0, ends in a `losing` state.
fn guess(machine: fn(u32, u8) -> u32, losing: fn(u32) -> bool) -> Values {
    let output = |&state: &u32| if losing(state) { Outcome::Lose } else { Outcome::Win } as u32;
    Values::Outcomes(
        Dfa::from_machine(Numeration::Base(2), &[0], 0, |_, &state, digit| machine(state, digit), output, &budget())
            .unwrap(),
    )
}

fn verifier(rules: &str) -> Verifier {
    Verifier::new(&Instance::parse(rules, &whowins_testkit::budget()).unwrap(), &budget()).unwrap()
}

fn counterexample(rules: &str, claim: &str) -> Option<Vec<String>> {
    let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
    let claim = QueryScope::new(instance.game(), &[]).cond(&Source::new("claim", claim)).unwrap();
    match judge_claim(&instance, &Expression::Cond(claim), &budget().with_timeout(std::time::Duration::from_secs(600)))
        .unwrap()
    {
        Ruling::Refuted { inputs, .. } => Some(inputs.iter().map(Int::to_string).collect()),
        Ruling::Proved(_) => None,
        open => panic!("{open:?}"),
    }
}

fn outcome(rules: &str, heap: u64) -> Option<Outcome> {
    theorem(rules, Goal::Outcome).unwrap().outcome(&Sum::of(Position::new(&[heap.into()])), &budget()).unwrap()
}

#[test]
fn without_termination_neither_parity_is_proved() {
    let mut verifier = verifier("state n; move n + 1");
    let n = Num::Var(0);
    let rankings =
        [n.clone(), Num::from(1000).op(BinOp::Sub, n.clone()), n.op(BinOp::Mod, 2)].map(|num| Ranking(vec![num]));
    for ranking in &rankings {
        assert_eq!(verifier.accept_ranking(ranking, &budget()), Ok(false));
    }
    for losing in [(|last| last == 0) as fn(u32) -> bool, |last| last == 1] {
        let verdict = verifier.induction(&guess(|_, digit| digit.into(), losing), &rankings, &budget());
        assert!(matches!(verdict, Ok(Verdict::Unfounded)), "{verdict:?}");
    }
}

#[test]
fn a_loop_is_a_draw_and_never_a_win() {
    let rules = "state n; move n if n == 4; move n - 1";
    assert_eq!(
        [3, 4, 5, 1 << 40].map(|heap| outcome(rules, heap)),
        [Outcome::Win, Outcome::Draw, Outcome::Draw, Outcome::Draw].map(Some)
    );
}

#[test]
fn a_rare_step_up_still_ends() {
    assert_eq!(outcome("state n; move n - 3; move n + 1 if n % 5 == 0", 1_000_001), Some(Outcome::Lose));
}

#[test]
fn a_move_to_a_longer_number_is_seen() {
    // The only move from 1 has more digits than 1 has, which a projection loses without leading zeros.
    let rules = "state n; move 64 if n == 1";
    assert_eq!(counterexample(rules, "true").unwrap(), ["1"]);
    assert_eq!(counterexample(rules, "n != 1"), None);
}

#[test]
fn a_negative_difference_keeps_its_meaning() {
    for guard in ["n - 5 < 0", "(n - 5) // 5 == -1", "(n - 5) xor 0 < 0", "min(n - 5, 0) != 0", "abs(n - 5) > n - 5"] {
        assert_eq!(counterexample(&format!("state n; move n - 1 if {guard}"), "n not in {1, 3}"), None, "{guard}");
    }
}

#[test]
fn the_counterexample_is_the_misjudged_position_and_not_its_predecessor() {
    // The induction first fails at 6, whose only move goes to the misjudged 7.
    assert_eq!(counterexample("state n; lose if n >= 9; move n + 1", "n >= 9 or n in {1, 3, 5}").unwrap(), ["7"]);
}

#[test]
fn an_exception_beyond_every_table_counts() {
    let rules = "state n; move n - 1; move n - 2 if n == 10**12";
    assert_eq!(counterexample(rules, "n % 2 == 0").unwrap(), ["1000000000000"]);
    let period = 2.into();
    let preperiod = 10u64.pow(12).into();
    assert_eq!(theorem(rules, Goal::Outcome).unwrap().periodicity(&budget()), &Periodicity::Late { preperiod, period });
    // A repeated window and the Guy–Smith theorem would each be quick, if they overlooked it.
    for (rules, heap, truth) in [
        ("state n; move n - 101; move n - 102 if n == 202 * 10**9", 202_000_000_000u64, Outcome::Win),
        ("state n; split l, n - k - l for k in 1..2 for l in 0..n - k if n != 10**12", 10u64.pow(12), Outcome::Lose),
    ] {
        let said = theorem(rules, Goal::Outcome)
            .map(|theorem| theorem.outcome(&Sum::of(Position::new(&[heap.into()])), &budget()));
        assert!(said.is_err() || said == Ok(Ok(Some(truth))), "{rules}");
    }
}

#[test]
fn guards_that_double_are_refused_before_they_fill_memory() {
    let lets: String = (0..30).map(|i| format!("let a{} = if a{i} > {i} then n else n + {}\n", i + 1, i + 2)).collect();
    let failure = theorem(&format!("state n; let a0 = n\n{lets}move n - 1 if a30 > 0"), Goal::Outcome).unwrap_err();
    assert!(matches!(&failure, Obstacle::Outside(what) if what.english() == "too many separate cases"), "{failure}");
}

#[test]
fn a_small_range_far_out_is_exhausted() {
    assert_eq!(outcome("state n in 10**18..10**18 + 5; move n - 1", 10u64.pow(18) + 3), Some(Outcome::Win));
}

#[test]
fn an_octal_move_is_given_as_the_rules_write_it() {
    let huge = Int::from(10).pow(18);
    let mut left = Sum::default();
    [Int::ZERO, huge.clone()].into_iter().for_each(|heap| left.push(Position::new(&[heap]), Int::ONE));
    let theorem = theorem("state n; split a, n - 1 - a for a in 0..n - 1 if a < 1", Goal::Grundy).unwrap();
    assert_eq!(theorem.good_moves(&Sum::of(Position::new(&[&huge + 1])), 9, &budget()), Ok(Some(vec![(0, left)])));
}

#[test]
fn a_guess_that_is_known_to_fail_is_no_conjecture() {
    let instance =
        Instance::parse("state a, b; move (a - 1, b); move (a - 2, b) if b == 10**12", &whowins_testkit::budget())
            .unwrap();
    let finding =
        prove(&instance, Goal::Outcome, &whowins_testkit::budget().with_timeout(std::time::Duration::from_secs(2)));
    assert!(!matches!(finding, Ok(Finding::Conjecture(_))), "{finding:?}");
}

#[test]
fn rules_that_fail_somewhere_have_no_theorem() {
    let failure = theorem("state n; move n - 1 if 1 // (if n == 10**9 then 0 else 1) == 1", Goal::Outcome).unwrap_err();
    assert!(
        matches!(&failure, Obstacle::Rules(cause) if cause.message() == "division by zero, at n = 1000000000"),
        "{failure:?}"
    );
}

#[test]
fn misere_sums_are_never_solved_by_xor() {
    assert_eq!(
        theorem("state n; split k, n - k for k in 1..n - 1; stuck win", Goal::Outcome).unwrap_err(),
        Obstacle::MisereSums
    );
    let nim = theorem("state n; move n - k for k in 1..n; stuck win", Goal::Outcome).unwrap();
    let mut two = Sum::default();
    two.push(Position::new(&[Int::ONE]), 2.into());
    assert_eq!(nim.outcome(&two, &budget()), Ok(None));
}

#[test]
fn each_trusted_rule_is_reached() {
    let argument = |rules| theorem(rules, Goal::Outcome).unwrap().argument().clone();
    assert!(matches!(
        argument("state n; move n - k for k in 1..500"),
        Argument::Window { period: Period { period: 501, .. }, .. }
    ));
    assert!(matches!(
        argument("state n; split k, n - 1 - k for k in 0..n - 1"),
        Argument::GuySmith { period: Period { period: 2, .. }, .. }
    ));
    assert!(matches!(argument("state n in 0..30; move n * n % 31"), Argument::Exhaustion { positions: 31 }));
}
