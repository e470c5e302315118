//! Rules for lists and texts of any length: true ones are proved, and changed ones never are.

use whowins_prove::fit::{Formula, Quantity, Rule, Subject, Written};
use whowins_prove::{Obstacle, RuleFinding, Standing, judge_formula, prove_rule};
use whowins_rules::{Datum, Evaluator, Instance, Int};
use whowins_table::{Solver, Wanted};
use whowins_testkit::budget;

const NIM: &str = "state a: bag\nmove put(a, i, v) for i in indices(a) for v in 0..a[i] - 1";
const STAIRS: &str =
    "state a: list\nmove put(put(a, i, a[i] - k), i - 1, a[i - 1] + k) for i in 1..len(a) - 1 for k in 1..a[i]";
const NIMBLE: &str =
    "state a: list\nmove put(put(a, i, a[i] - 1), j, a[j] + 1) for i in indices(a) if a[i] > 0 for j in 0..i - 1";
const FIRST_HEAP: &str =
    "state a: list\nmove put(a, 0, a[0] - k) if len(a) > 0 for k in 1..a[0] - 1\nmove a[1:] if len(a) > 0";
const ERASE: &str = "state a: bag\nmove drop(a, i) for i in indices(a)\nwin if nimsum(a) == 0";
const NO_TWINS: &str = "state s: text\nmove drop(s, i) for i in 1..len(s) - 2 if s[i - 1] != s[i + 1]";
const CHOSEN: &str = "state a: bag
move [if i in chosen then a[i] - 1 else a[i] for i in indices(a)]
  for chosen in subsets([j for j in indices(a) if a[j] > 0]) if len(chosen) > 0";
const SWAP: &str = "state a: list\nmove put(put(a, 0, a[i]), i, a[0] - 1) if a[0] > 0 for i in 1..len(a) - 1";

/// A game, a claim such as `lose C`, `grundy E` or `score E`, and its premises.
type Claim = (&'static str, &'static str, &'static [&'static str]);

const DISTINCT_NEIGHBOURS: &str = "all(s[i] != s[i + 1] for i in 0..len(s) - 2)";

const TRUE: [Claim; 22] = [
    (NIM, "lose nimsum(a) == 0", &[]),
    (NIM, "grundy nimsum(a)", &[]),
    (STAIRS, "lose nimsum(a[1::2]) == 0", &[]),
    (STAIRS, "grundy nimsum(a[i] for i in indices(a) if i % 2 == 1)", &[]),
    (NIMBLE, "lose nimsum(i for i in indices(a) if a[i] % 2 == 1) == 0", &[]),
    (FIRST_HEAP, "lose index([x > 1 for x in a[:-1]], true) % 2 == 1", &["len(a) >= 1"]),
    (ERASE, "lose nimsum(a) != 0 and len(a) % 2 == 1", &[]),
    (NO_TWINS, "lose (s[0] == s[-1]) == (len(s) % 2 == 1)", &["len(s) >= 3", DISTINCT_NEIGHBOURS]),
    (CHOSEN, "lose all(x % 2 == 0 for x in a)", &[]),
    (CHOSEN, "lose count(x % 2 == 1 for x in a) == 0", &["all(x >= 1 for x in a)"]),
    (
        "state a: bag\nmove put(a, i, v) for i in indices(a) for v in 0..a[i] - 1\nstuck win",
        "lose nimsum(a) == (if max(a) <= 1 then 1 else 0)",
        &["len(a) >= 1"],
    ),
    (
        "state a: bag\nmove put(a, i, a[i] - k) for i in indices(a) for k in 1..3",
        "grundy nimsum(x % 4 for x in a)",
        &[],
    ),
    (
        "state a: bag\nmove put(a, i, a[i] - k) for i in indices(a) for k in {2, 3}",
        "grundy nimsum([0, 0, 1, 1, 2][x % 5] for x in a)",
        &[],
    ),
    ("state a: list\nmove put(a, i, a[i] - 1) for i in indices(a)", "lose sum(a) % 2 == 0", &[]),
    ("state a: list\nmove [x - 1 for x in a] if len(a) > 0", "lose min(a) % 2 == 0", &["len(a) >= 1"]),
    ("state a: list\nmove a[1:] gains a[0] if len(a) > 0", "score sum(a[::2]) - sum(a[1::2])", &[]),
    ("state a: list\nmove a[:-1] gains a[-1] again if len(a) > 0", "score sum(a)", &[]),
    ("state s: text\nmove put(s, i, \"0\") for i in indices(s) if s[i] == \"1\"", "lose count(s, \"1\") % 2 == 0", &[]),
    (SWAP, "lose a[0] == min(a)", &["len(a) >= 2"]),
    (
        "state a: bag\nmove drop(a, i) + [k, a[i] - k] for i in indices(a) for k in 1..a[i] - 1",
        "lose (sum(a) - len(a)) % 2 == 0",
        &["all(x >= 1 for x in a)"],
    ),
    (
        "state a: list\nmove put(put(a, i, a[i] - k), i + 1, a[i + 1] + k) for i in 0..len(a) - 2 for k in 1..a[i]",
        "lose nimsum(a[i] for i in indices(a) if (len(a) - i) % 2 == 0) == 0",
        &[],
    ),
    (
        "state a: list, n\nmove (put(a, i, v), n) for i in indices(a) for v in 0..a[i] - 1\nmove (a, n - 1)",
        "lose nimsum(a) == n % 2",
        &[],
    ),
];

fn prove(rules: &str, claim: &str, given: &[&str]) -> Result<Rule, Obstacle> {
    prove_within(u64::MAX, rules, claim, given)
}

fn prove_within(steps: u64, rules: &str, claim: &str, given: &[&str]) -> Result<Rule, Obstacle> {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let game = instance.game();
    let cond = |text: &str| Written::cond(game, "the claim", text).unwrap();
    let formula = match claim.split_once(' ').unwrap() {
        ("lose", text) => Formula::Outcome { lose: cond(text), draw: None },
        ("grundy", text) => Formula::Grundy(Written::num(game, "the claim", text).unwrap()),
        (_, text) => Formula::Score(Written::num(game, "the claim", text).unwrap()),
    };
    let rule = Rule { formula, given: given.iter().map(|text| cond(text)).collect() };
    prove_rule(&instance, &rule, &budget().with_steps(steps)).map(|(rule, _)| rule)
}

#[test]
fn true_rules_are_proved_for_every_length() {
    for (rules, claim, given) in TRUE {
        prove(rules, claim, given).unwrap_or_else(|why| panic!("{claim}: {why}"));
    }
}

#[test]
fn only_the_premises_that_the_proof_needs_are_kept() {
    let given = |rules, claim, given| {
        Vec::from_iter(prove(rules, claim, given).unwrap().given.into_iter().map(|premise| premise.text))
    };
    assert!(given(NIM, "lose nimsum(a) == 0", &["len(a) >= 1", "all(x >= 1 for x in a)"]).is_empty());
    let (rules, claim, premises) = TRUE[7];
    assert_eq!(given(rules, claim, premises), ["len(s) >= 1", DISTINCT_NEIGHBOURS]);
}

#[test]
fn a_pattern_that_breaks_far_out_is_never_proved() {
    for (rules, change, claim) in [
        (NIM, " if len(a) != 40", "lose nimsum(a) == 0"),
        (NIM, " if a[i] != 10 ** 12", "lose nimsum(a) == 0"),
        (NIM, "\nwin if len(a) == 40", "grundy nimsum(a)"),
        (STAIRS, " if i != 39", "lose nimsum(a[1::2]) == 0"),
        (CHOSEN, "\nwin if 10 ** 12 in a", "lose all(x % 2 == 0 for x in a)"),
        (ERASE, "\nlose if len(a) == 40", "lose nimsum(a) != 0 and len(a) % 2 == 1"),
    ] {
        let found = prove_within(20_000_000, &format!("{rules}{change}"), claim, &[]);
        assert!(found.is_err(), "{change}");
    }
}

#[test]
fn a_rule_that_fails_at_a_huge_member_is_refuted() {
    let found = prove(&format!("{NIM} if a[i] != 10 ** 12"), "lose nimsum(a) == 0", &[]);
    assert!(matches!(found, Err(Obstacle::Inconsistent)), "{found:?}");
}

#[test]
fn a_position_that_is_no_start_refutes_nothing() {
    let found = prove("state a: list\nstart b: bag -> b\nmove a[1:] if len(a) > 1 and a[0] > a[1]", "lose true", &[]);
    assert!(!matches!(found, Err(Obstacle::Inconsistent)), "{found:?}");
}

/// Every claim is tried on every game that it can be said of, and what is proved is held against the solver.
#[test]
fn whatever_is_proved_agrees_with_the_solver() {
    let mut proved = 0;
    for (rules, ..) in
        TRUE.iter().filter(|(rules, ..)| rules.starts_with("state a: list\n") || rules.starts_with("state a: bag"))
    {
        let instance = Instance::parse(rules, &budget()).unwrap();
        let mut solver = Solver::new(&instance, &budget());
        for (_, claim, given) in
            TRUE.iter().filter(|(rules, ..)| rules.starts_with("state a") && !rules.contains(", n"))
        {
            let Ok(rule) = prove_within(20_000_000, rules, claim, given) else { continue };
            proved += 1;
            for code in 0..4u32.pow(5) {
                let members = (0..code % 5).map(|place| Datum::Number((((code / 5) >> (2 * place)) & 3).into()));
                let inputs = [Datum::list(members)];
                let Some(said) = rule.at(&instance, &inputs, &budget()).unwrap() else { continue };
                let start = Evaluator::new(&instance, &budget()).start(&inputs).unwrap();
                let value = solver.value(&start, Wanted { grundy: true, ..Wanted::SCORE }, &budget()).unwrap();
                let number = value.score.or(value.grundy.map(i128::from)).map(Int::from);
                assert_eq!(said.outcome, value.outcome, "{rules}\n{claim} at {inputs:?}");
                assert!(said.number.is_none() || said.number == number, "{rules}\n{claim} at {inputs:?}");
            }
        }
    }
    assert!(proved >= 20, "{proved}");
}

fn judge(rules: &str, lose: &str) -> RuleFinding {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let formula = Formula::Outcome { lose: Written::cond(instance.game(), "the claim", lose).unwrap(), draw: None };
    let subject = Subject { instance, quantity: Quantity::Outcome, free_params: Vec::new() };
    judge_formula(&subject, formula, &budget()).unwrap()
}

#[test]
fn the_verifier_shows_that_no_shorter_list_refutes_a_claim() {
    let RuleFinding::Refuted(found) = judge(STAIRS, "sum(a[1::2]) % 2 == 0") else { panic!() };
    assert_eq!((found.sample.inputs[0].to_string().as_str(), found.is_least), ("[0, 2]", true));
}

#[test]
fn a_claim_that_fails_at_a_huge_member_is_refuted_by_a_short_list() {
    let RuleFinding::Inconsistent(inputs) = judge(NIM, "nimsum(a) == 0 or 10 ** 12 in a") else { panic!() };
    assert_eq!(inputs[0].to_string(), "[1000000000000]");
}

#[test]
fn a_claim_about_heaps_is_proved_in_other_words_and_only_where_it_is_the_same() {
    let is_proved = |lose| {
        let finding = judge("state n\nstart a: list -> each a\nmove n - k for k in 1..3", lose);
        matches!(finding, RuleFinding::Found { standing: Standing::Proved(_), .. })
    };
    assert!(is_proved("nimsum(x % 4 for x in a) == 0"));
    assert!(is_proved("nimsum(a) % 4 < 1"));
    assert!(!is_proved("nimsum(a) % 4 < 1 or len(a) * len(a) == 1600"));
}
