//! Tables are claims: a true one gives a theorem, and one that is wrong anywhere gives none.

use whowins_rules::{Num, Outcome, Position, Sum};
use whowins_testkit::budget;
use whowins_verify::{
    ClaimedTable, Goal, Layout, OctalCode, Period, Ranking, Theorem, Verifier, exhaustion, guy_smith,
};
use whowins_words::Words;

use crate::instance;

const KERNEL: Words = Words::fixed("a kernel", "测试");

/// `W`, `L` and `D` as outcomes, and digits as Grundy values.
fn values(text: &str) -> Vec<u32> {
    text.chars().map(|letter| letter.to_digit(10).or("WLD".find(letter).map(|index| index as u32)).unwrap()).collect()
}

fn exhausted(rules: &str, goal: Goal, values: &[u32]) -> Option<Theorem> {
    let instance = instance(rules);
    let layout = Layout::new(&instance, 1 << 20);
    exhaustion(&instance, ClaimedTable { layout: &layout, goal, values, kernel: &KERNEL }, &budget()).unwrap()
}

fn window(rules: &str, values: &[u32], period: usize) -> Option<Theorem> {
    let instance = instance(rules);
    let layout = Layout::new(&instance, 0);
    let mut verifier = Verifier::new(&instance, &budget()).unwrap();
    assert_eq!(verifier.accept_ranking(&Ranking(vec![Num::Var(0)]), &budget()), Ok(true));
    let table = ClaimedTable { layout: &layout, goal: Goal::Outcome, values, kernel: &KERNEL };
    verifier.window(table, Period { preperiod: 0, period }, &budget()).unwrap()?.conclude(&budget()).unwrap()
}

fn octal(rules: &str, code: &[u8], values: &[u16], period: usize) -> Option<Theorem> {
    let period = Period { preperiod: 0, period };
    guy_smith(&instance(rules), OctalCode(code.to_vec()), values, KERNEL, period, &budget()).unwrap()
}

#[test]
fn exhaustion_accepts_only_the_true_table() {
    // 3 and 4 lead only to each other, and 5 can join them or give the game away.
    let rules = "state n in 0..5; move n - 1 if n < 3 or n == 5; move 7 - n if n in {3, 4}; move 1 if n == 5";
    let tables = (0..3u32.pow(6)).map(|code| Vec::from_iter((0..6).map(|place| code / 3u32.pow(place) % 3)));
    let accepted = Vec::from_iter(tables.filter(|table| exhausted(rules, Goal::Outcome, table).is_some()));
    assert_eq!(accepted, [values("LWLDDD")]);
}

#[test]
fn grundy_values_that_rest_on_each_other_are_refused() {
    assert!(exhausted("state n in 0..1; move 1 - n", Goal::Grundy, &values("01")).is_none());
    let theorem = exhausted("state n in 0..3; move n - k for k in 1..2", Goal::Grundy, &values("0120")).unwrap();
    assert_eq!(theorem.trusted_kernel(), None);
    assert!(exhausted("state n in 0..3; move n - k for k in 1..2", Goal::Grundy, &values("0121")).is_none());
    assert!(exhausted("state n in 0..3; move n - k for k in 1..2", Goal::Grundy, &values("012")).is_none());
}

#[test]
fn a_window_needs_true_values_and_rules_that_repeat() {
    let rules = "state n; move n - k for k in 1..2";
    let theorem = window(rules, &values("LWWLWWLWW"), 3).unwrap();
    assert_eq!(theorem.outcome(&Sum::of(Position::new(&[3_000_000.into()])), &budget()), Ok(Some(Outcome::Lose)));
    assert_eq!(theorem.trusted_kernel(), None);
    // These repeat, but are not the game's.
    assert!(window(rules, &values("WLWWLWWLW"), 3).is_none());
    assert!(window(rules, &values("LWLWLWLW"), 2).is_none());
    // These are the game's, but the rules change later.
    assert!(window("state n; move n - k for k in 1..2 if n != 10**9", &values("LWWLWWLWW"), 3).is_none());
}

#[test]
fn an_octal_code_and_its_values_are_both_checked() {
    let rules = "state n; split k, n - 1 - k for k in 0..n - 1";
    let parities = [0, 1].repeat(5);
    assert_eq!(octal(rules, &[0, 7], &parities, 2).unwrap().trusted_kernel(), None);
    // 0.3 has the same values, and other moves.
    assert!(octal(rules, &[0, 3], &parities, 2).is_none());
    assert!(octal(&format!("{rules} if n != 10**12"), &[0, 7], &parities, 2).is_none());
    assert!(octal(rules, &[0, 7], &[0, 2].repeat(5), 2).is_none());
    // The criterion needs seven values.
    assert!(octal(rules, &[0, 7], &parities[..6], 2).is_none());
}

#[test]
fn a_table_that_is_too_large_to_check_names_its_kernel() {
    let long_period = [0, 1].repeat(100_000);
    let theorem = octal("state n; split k, n - 1 - k for k in 0..n - 1", &[0, 7], &long_period, 50_000).unwrap();
    assert_eq!(theorem.trusted_kernel(), Some(&KERNEL));

    let nim = Vec::from_iter((0..=100_000).map(|heap| if heap == 0 { Outcome::Lose } else { Outcome::Win } as u32));
    let theorem = exhausted("state n in 0..100000; move n - k for k in 1..n", Goal::Outcome, &nim).unwrap();
    assert_eq!(theorem.trusted_kernel(), Some(&KERNEL));
}
