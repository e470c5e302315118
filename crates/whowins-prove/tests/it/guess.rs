//! Formulas that are guessed for whole families: they agree with tables far beyond their samples.

use whowins_prove::Goal;
use whowins_prove::laws::{Formula, FormulaLaw, FormulaSearch, Law, Statement, Surmise, Valuation};
use whowins_rules::{Cond, Evaluator, Family, Game, Instance, Int, Position, QueryScope, Setup, Source, Sum};
use whowins_table::{Solver, Wanted};
use whowins_testkit::{Rng, budget, param_game};

/// All params are free.
fn family(rules: &str, given: &str) -> (Family, Vec<Cond>) {
    let setup = Setup::new(Game::parse("rules", rules).unwrap());
    let family = Family::new(&setup, &Vec::from_iter(0..setup.game.params.len()), &budget()).unwrap().unwrap();
    (family, vec![QueryScope::new(&setup.game, &[]).cond(&Source::new("given", given)).unwrap()])
}

fn search(rules: &str, given: &str, goal: Goal, steps: u64) -> (Option<FormulaLaw>, Option<Surmise>) {
    let (family, given) = family(rules, given);
    let mut search = FormulaSearch::new(&family, &given, goal);
    let law = search.advance(&budget().with_steps(steps)).ok().and_then(Result::ok);
    (law, search.surmise().cloned())
}

fn law(rules: &str, given: &str, goal: Goal) -> FormulaLaw {
    search(rules, given, goal, 150_000_000).0.unwrap_or_else(|| panic!("no law for {rules}"))
}

fn surmise(rules: &str, given: &str, goal: Goal) -> Surmise {
    search(rules, given, goal, 150_000_000).1.unwrap_or_else(|| panic!("no conjecture for {rules}"))
}

fn text(law: &FormulaLaw) -> String {
    let names = law.family().game().state_names();
    let Statement { formula, .. } = law.statement();
    match formula {
        Formula::Outcome { lose, .. } => names.cond(lose),
        Formula::Grundy { value, .. } => names.num(value),
    }
}

fn ints(words: &[i64]) -> Vec<Int> {
    words.iter().map(|&word| word.into()).collect()
}

/// Holds what is `said` of some sums against a table.
fn assert_agrees(instance: &Instance, sums: &[Sum], said: impl Fn(&Sum) -> Option<Valuation>) {
    let mut solver = Solver::new(instance, &budget());
    sums.iter().for_each(|sum| solver.expect(sum));
    for sum in sums {
        let said = said(sum).unwrap_or_else(|| panic!("nothing is said of {sum:?} in {instance:?}"));
        let wanted = if said.grundy.is_some() { Wanted::GRUNDY } else { Wanted::OUTCOME };
        let value = solver.value(sum, wanted, &budget()).unwrap();
        assert_eq!(said.outcome, value.outcome, "{sum:?} in {instance:?}");
        assert!(said.grundy.is_none_or(|grundy| grundy.to_u64() == value.grundy), "{sum:?} in {instance:?}");
    }
}

fn assert_starts_agree(surmise: &Surmise, params: &[i64], inputs: impl Iterator<Item = Vec<i64>>) {
    let instance = surmise.family().instance(&ints(params), &budget()).unwrap();
    let mut evaluator = Evaluator::new(&instance, &budget());
    let starts: Vec<Sum> = inputs.map(|inputs| evaluator.start(&ints(&inputs)).unwrap()).collect();
    assert_agrees(&instance, &starts, |sum| surmise.value(instance.params(), sum, &budget()).unwrap());
}

const TAKE: &str = "param m = 3; state n; move n - k for k in 1..m";
const PROPER: &str = "state n; move n - d for d in divisors(n) if 1 < d < n";
const COPRIME: &str = "state n; move n - k for k in 1..n if gcd(n, k) == 1";

#[test]
fn laws_read_as_a_person_would_write_them() {
    let between = "param l = 1; param r = 2; state n; move n - k for k in l..r";
    let upwards = "param m = 2; param top = 9; state n in 0..top; move n + k for k in 1..m";
    let board = "param k = 2; state x, y; move (x - k, y); move (x, y - k)";
    for (rules, given, goal, formula) in [
        (TAKE, "m >= 1", Goal::Outcome, "n % (m + 1) == 0"),
        ("state n, m; move (n - k, m) for k in 1..m", "true", Goal::Grundy, "n % (m + 1)"),
        (between, "1 <= l <= r", Goal::Grundy, "n % (l + r) // l"),
        (upwards, "m >= 1 and top >= 0", Goal::Outcome, "(top - n) % (m + 1) == 0"),
        (board, "k >= 1", Goal::Outcome, "(x // k + y // k) % 2 == 0"),
        (PROPER, "true", Goal::Outcome, "n == 0 or n % 2 == 1 or 2 * n in powers(4)"),
    ] {
        assert_eq!(text(&law(rules, given, goal)), formula, "{rules}");
    }
}

#[test]
fn a_param_without_premises_is_taken_to_be_positive() {
    let law = law(TAKE, "true", Goal::Outcome);
    assert_eq!(law.family().game().state_names().cond(&Cond::all(law.statement().given.clone())), "m >= 1");
}

#[test]
fn short_turns_give_the_same_law() {
    let rules = "param k = 3; state n; move n - d for d in {1, 2, k}";
    let (family, given) = family(rules, "k >= 3");
    let mut search = FormulaSearch::new(&family, &given, Goal::Outcome);
    let mut turns = (10..30).map(|bits| search.advance(&budget().with_steps(1 << bits)));
    assert!(turns.next().unwrap().is_err());
    let found = turns.find_map(Result::ok).unwrap().unwrap();
    assert_eq!(text(&found), text(&law(rules, "k >= 3", Goal::Outcome)));
}

#[test]
fn random_games_agree_with_tables_beyond_the_samples() {
    let mut laws = 0;
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let rules = param_game(rng);
        let (law, surmise) = search(&rules, "a >= 1 and b >= 1", Goal::Outcome, 8_000_000);
        let law = law.map(Law::Formula);
        laws += usize::from(law.is_some());
        let Some(family) = law.as_ref().map(Law::family).or(surmise.as_ref().map(Surmise::family)) else { continue };
        let (most, side) = if family.game().state.len() == 1 { (3000, 30_000) } else { (60, 250) };
        let a = rng.i64(most / 4..most);
        for params in [[a, a], [a, rng.i64(1..most)], [1, a]] {
            let instance = family.instance(&ints(&params), &budget()).unwrap();
            let coordinate = |rng: &mut Rng, axis| rng.i64(0..if axis < family.game().state.len() { side } else { 2 });
            let mut draw = || Vec::from_iter((0..family.width()).map(|axis| coordinate(rng, axis)));
            let sums: Vec<Sum> = (0..400).map(|_| Sum::of(Position::new(&ints(&draw())))).collect();
            assert_agrees(&instance, &sums, |sum| match (&law, &surmise) {
                (Some(law), _) => law.value(instance.params(), sum, &budget()).unwrap(),
                (_, surmise) => surmise.as_ref()?.value(instance.params(), sum, &budget()).unwrap(),
            });
        }
    }
    assert!(laws >= 8, "only {laws} laws were found");
}

#[test]
fn a_game_that_changes_far_away_gets_no_plain_pattern() {
    for rules in [
        format!("{TAKE}; move n - m - 1 if m == 10**7"),
        format!("{TAKE}; move 0 if n == 10**9"),
        format!("{PROPER}; move 1 if n == 10**9 + 7"),
        format!("{COPRIME}; move n - 2 if n == 10**6"),
    ] {
        let (law, surmise) = search(&rules, "true", Goal::Outcome, 60_000_000);
        assert!(law.is_none() && surmise.is_none(), "{rules}");
    }
}

#[test]
fn a_game_that_changes_at_one_param_gets_an_exception() {
    let law = Law::Formula(law(&format!("{TAKE}; move n - m - 1 if m == 97"), "m >= 1", Goal::Outcome));
    let instance = law.family().instance(&[97.into()], &budget()).unwrap();
    let sums: Vec<Sum> = (0..1000).map(|n| Sum::of(Position::new(&[n.into()]))).collect();
    assert_agrees(&instance, &sums, |sum| law.value(instance.params(), sum, &budget()).unwrap());
}

#[test]
fn conjectures_count_primes_and_factors() {
    let coprime = surmise(COPRIME, "true", Goal::Grundy);
    assert_starts_agree(&coprime, &[], (0..1200).map(|n| vec![n]));
    // The largest prime below 10**7 is the 664,579th.
    let far = coprime.value(&[], &Sum::of(Position::new(&[9_999_991.into()])), &budget()).unwrap();
    assert_eq!(far.unwrap().grundy, Some(664_579.into()));

    let towers = surmise("state n; move d for d in divisors(n) if d < n", "true", Goal::Grundy);
    assert_starts_agree(&towers, &[], (1_000_000..1_000_300).map(|n| vec![n]));
}

#[test]
fn a_conjecture_over_the_inputs_speaks_only_of_starts() {
    let rules = "state n, cap; start s -> (s + 1, s); move (n - t, 2 * t) for t in 1..min(n, cap)";
    let surmise = surmise(rules, "true", Goal::Outcome);
    assert!(surmise.is_over_inputs());
    assert_starts_agree(&surmise, &[], (0..240).map(|s| vec![s]));
    assert_eq!(surmise.value(&[], &Sum::of(Position::new(&ints(&[8, 3]))), &budget()).unwrap(), None);
}

#[test]
fn a_chase_is_written_in_the_gap_between_the_chips() {
    let chase = "param h = 6; param w = 5; state xa in 1..h, ya in 1..w, xb in 1..h, yb in 1..w
        lose if xa == xb and ya == yb
        move (xa + 1, ya + d, xb, yb) for d in -1..1 if turn == Alice
        move (xa, ya, xb - 1, yb + d) for d in -1..1 if turn == Bob
        stuck draw";
    let law = Law::Formula(law(chase, "h >= 1 and w >= 1", Goal::Outcome));
    let instance = law.family().instance(&ints(&[40, 14]), &budget()).unwrap();
    let rng = &mut Rng::with_seed(0);
    let mut draw = || [rng.i64(1..=40), rng.i64(1..=14), rng.i64(1..=40), rng.i64(1..=14), rng.i64(0..2)];
    let sums: Vec<Sum> = (0..2000).map(|_| Sum::of(Position::new(&ints(&draw())))).collect();
    assert_agrees(&instance, &sums, |sum| law.value(instance.params(), sum, &budget()).unwrap());
}

#[test]
fn sums_of_starts_need_only_some_grundy_values() {
    let rings = "param l = 1; param r = 2; state n, ring in 0..1; start size -> (size, 1)
        move (n - k, 0) if ring == 1 for k in l..r
        split (a, 0), (n - k - a, 0) if ring == 0 for k in l..r for a in 0..n - k";
    // The values of rows have no pattern, but equal rows cancel.
    let rows = "param m = 2; state n; start count, size -> count of size
        split a, n - k - a for k in 1..m for a in 0..n - k";
    for (rules, given, params, inputs) in [(rings, "1 <= l < r", &[17, 40][..], 1), (rows, "m >= 1", &[5][..], 2)] {
        let law = Law::Formula(law(rules, given, Goal::Grundy));
        let instance = law.family().instance(&ints(params), &budget()).unwrap();
        let mut evaluator = Evaluator::new(&instance, &budget());
        let starts =
            Vec::from_iter((0..120).map(|size| evaluator.start(&ints(&[size % 7, size][2 - inputs..])).unwrap()));
        assert_agrees(&instance, &starts, |sum| law.value(instance.params(), sum, &budget()).unwrap());
    }
}
