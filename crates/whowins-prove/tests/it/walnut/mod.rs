//! The export for Walnut, read back from its text and decided.

mod automata;
mod reader;

use reader::verdicts;
use whowins_prove::{Checker, Export, Goal, export};
use whowins_rules::{Instance, QueryScope, Source};
use whowins_testkit::{Rng, budget, heap_game};

const MARK: &str = "state n; move n - 1; move n // 2 if n > 0";
const FAR: &str = "state n; move n - 1; move n - 2 if n == 10**12";
const WYTHOFF: &str = "state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y
    move (x - k, y - k) for k in 1..x";
const PELL: &str = "state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y
    move (x - k, y - l) for k in 1..x for l in max(1, k - 1)..min(y, k + 1)";

fn exported(rules: &str, goal: Goal, claim: Option<&str>) -> Export {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let claim = claim.map(|claim| QueryScope::new(instance.game(), &[]).cond(&Source::new("claim", claim)).unwrap());
    let budget = budget().with_timeout(std::time::Duration::from_secs(3600));
    export(&instance, goal, claim.as_ref(), Checker::Walnut, &budget).unwrap_or_else(|why| panic!("{rules}: {why}"))
}

fn holds(export: &Export) -> bool {
    let verdicts = verdicts(export);
    assert!(export.files[0].1.contains(&format!("TRUE {} times", verdicts.len())) && verdicts.len() > 2);
    !verdicts.contains(&false)
}

/// The same, with the output of the last state in one file turned round.
fn changed(export: &Export, ending: &str) -> Export {
    let mut export = export.clone();
    let (_, text) = export.files.iter_mut().find(|(path, _)| path.contains(ending)).unwrap();
    let state = text.rfind("\n\n").unwrap() + 2;
    let output = state + text[state..].find('\n').unwrap() - 1;
    text.replace_range(output..=output, if text[output..].starts_with('0') { "1" } else { "0" });
    export
}

#[test]
fn theorems_hold_in_each_numeration_and_changed_automata_do_not() {
    for (rules, goal, system) in [
        (MARK, Goal::Outcome, "msd_2"),
        (MARK, Goal::Grundy, "msd_2"),
        ("state n; move n - k for k in 1..n", Goal::Grundy, "msd_2"),
        ("state n; start a, b -> a, b + 1; move n - k for k in 1..3", Goal::Outcome, "msd_2"),
        ("state n; move n if n == 4; move n - 1", Goal::Outcome, "msd_2"),
        ("state n; move n - 1; move n // 3 if n > 0", Goal::Outcome, "msd_3"),
        (WYTHOFF, Goal::Outcome, "msd_fib"),
    ] {
        let export = exported(rules, goal, None);
        assert!(export.files[1].1.contains(&format!("\"?{system} ")), "{}", export.text());
        assert!(holds(&export), "{}", export.text());
        assert!(!holds(&changed(&export, "automaton1")), "{}", export.text());
    }
}

#[test]
fn a_numeration_that_walnut_lacks_comes_with_an_adder_that_is_checked() {
    let export = exported(PELL, Goal::Outcome, None);
    assert!(export.files[1].1.contains("\"?msd_whowins_2_1 ") && holds(&export), "{}", export.text());
    assert!(!holds(&changed(&export, "automaton1")));
    assert!(verdicts(&changed(&export, "_addition"))[..3].contains(&false));
}

#[test]
fn only_true_claims_hold() {
    for (rules, claim, is_true) in [
        ("state n; move n - k for k in 1..2", "n % 3 == 0", true),
        ("state n; move n - k for k in 1..2", "(7 - 2 * n) % 3 == 1", true),
        ("state n; move n - k for k in 1..2", "n % 3 == 0 and n - 5 != 1", false),
        ("state n; move n - 1", "n % 2 == 0 and 8 in powers(2) or n - 3 in {k for k in -9..-4}", true),
        (FAR, "n % 2 == if n < 10**12 then 0 else 1", true),
        (FAR, "n % 2 == if n < 10**12 + 1 then 0 else 1", false),
        (MARK, "n == 0 or 2 * (n & (n xor max(n - 1, 0))) in powers(4)", true),
        (MARK, "n == 0 or n % 4 == 2", false),
        (WYTHOFF, "x + y == 0 or x in fibonacci and y == 2 * x", false),
        ("state n; move n - 1; stuck win", "true", false),
    ] {
        let export = exported(rules, Goal::Outcome, Some(claim));
        assert_eq!(holds(&export), is_true, "{}", export.text());
    }
}

#[test]
fn the_theorems_of_random_games_hold() {
    let mut checked = 0;
    for seed in 0..30 {
        let instance = Instance::parse(&heap_game(&mut Rng::with_seed(seed)), &budget()).unwrap();
        let Ok(export) = export(&instance, Goal::Outcome, None, Checker::Walnut, &budget().with_steps(1_000_000))
        else {
            continue;
        };
        assert!(!verdicts(&export).contains(&false), "{}", export.text());
        checked += 1;
    }
    assert!(checked >= 15, "{checked}");
}
