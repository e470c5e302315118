//! Compiled rules against the reference solver, on random games; and on a few that are too large for it.

use std::collections::BTreeMap;

use whowins_budget::{Budget, Cancel, Stop};
use whowins_rules::{Error, Evaluator, Instance, Int, Outcome, Sum};
use whowins_table::{CompiledSolver, Mode, Search, Solver, Thresholds, Value, Wanted, reference};
use whowins_testkit::{Rng, budget, heap_game, list_game, split_game, wild_game};

use crate::support::observed;

/// The steps that the reference solver gets for one game.
const REFERENCE_STEPS: u64 = 3_000_000;

/// More seeds are tried where `SEEDS` says how many.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Some starts, and the positions on a random line of play from each.
fn questions(instance: &Instance, most_input: u8, rng: &mut Rng, budget: &Budget) -> Result<Vec<Sum>, Error> {
    let mut evaluator = Evaluator::new(instance, budget);
    let mut sums = Vec::new();
    for _ in 0..3 {
        let inputs: Vec<Int> = instance.game().inputs.iter().map(|_| rng.u8(..=most_input).into()).collect();
        let mut next = evaluator.try_start(&inputs)?;
        for _ in 0..5 {
            let Some(sum) = next.take() else { break };
            if let Some(position) = sum.single() {
                next = rng.choice(evaluator.moves(position)?);
            }
            sums.push(sum);
        }
    }
    Ok(sums)
}

/// What was wanted must be there, and all that is there must be right.
fn agrees(found: Value, expected: Value, wanted: Wanted) -> bool {
    fn part<T: PartialEq>(found: Option<T>, expected: Option<T>, is_wanted: bool) -> bool {
        found == expected || (found.is_none() && !is_wanted)
    }
    found.outcome == expected.outcome
        && part(found.plies, expected.plies, wanted.plies)
        && part(found.grundy, expected.grundy, wanted.grundy)
        && part(found.score, expected.score, wanted.score)
}

/// In how many games the notes had each phrase, and `answered` in how many every question was.
fn tried(
    game: impl Fn(&mut Rng) -> String,
    most_input: u8,
    count: u64,
    phrases: &[&'static str],
) -> BTreeMap<&'static str, u64> {
    let mut counts = BTreeMap::new();
    for seed in seeds(count) {
        let rng = &mut Rng::with_seed(seed);
        let rules = game(rng);
        let instance =
            Instance::parse(&rules, &budget()).unwrap_or_else(|error| panic!("seed {seed}: {error:?}\n{rules}"));
        let limited = budget().with_steps(REFERENCE_STEPS);
        let Ok(sums) = questions(&instance, most_input, rng, &limited) else { continue };
        let Ok(expected) = reference::values(&instance, &sums, &limited) else { continue };
        let mode = if seed % 8 == 0 { Mode::Compile } else { Mode::Interpret };
        let thresholds = if seed % 3 == 0 { Thresholds::USUAL } else { Thresholds::low(seed % 3 == 1) };
        let mut solver = CompiledSolver::new(&instance, mode, thresholds);
        let (budget, notes) = observed(&budget());
        let mut is_answered = true;
        for (sum, expected) in sums.iter().zip(expected) {
            let wanted = Wanted {
                plies: rng.u8(..6) == 0 && !instance.rules().has_splits(),
                grundy: rng.bool(),
                score: rng.bool(),
            };
            // Work that was cut short must leave nothing wrong behind.
            let _ = solver.value(sum, wanted, true, &budget.with_steps(rng.u64(..2000)));
            match solver.value(sum, wanted, true, &budget).unwrap() {
                Some(found) => assert!(
                    agrees(found, expected, wanted),
                    "seed {seed}: {found:?}, not {expected:?}, for {sum:?}\n{rules}{}",
                    notes()
                ),
                None => is_answered = false,
            }
        }
        let notes = notes();
        let met = phrases.iter().filter(|phrase| is_answered && notes.contains(*phrase));
        met.chain([if is_answered { &"answered" } else { &"left" }])
            .for_each(|phrase| *counts.entry(*phrase).or_default() += 1);
    }
    counts
}

fn assert_floors(counts: &BTreeMap<&str, u64>, phrases: &[&str], floor: u64) {
    let count = |phrase| counts.get(phrase).copied().unwrap_or(0);
    println!("{counts:?}");
    assert!(phrases.iter().all(|phrase| count(*phrase) >= floor), "{counts:?}");
    assert!(count("answered") >= 10 * count("left"), "{counts:?}");
}

const ENGINES: [&str; 6] = [
    "a sweep",
    "keeping",
    "search for a winning move",
    "search for Grundy values",
    "retrograde analysis",
    "alpha-beta",
];

#[test]
fn games_with_lists_agree_with_the_reference() {
    let forms = ["the ends of a slice", "a bit mask", "fixed cells", "packed bytes"];
    let shortcuts = ["an index", "strides", "prefix sums", "the plain calculator"];
    let phrases = [&ENGINES[..], &forms, &shortcuts].concat();
    assert_floors(&tried(list_game, 3, 600, &phrases), &phrases, 15);
}

#[test]
fn games_on_numbers_agree_with_the_reference() {
    let any = |rng: &mut Rng| [wild_game, wild_game, heap_game, split_game][rng.usize(..4)](rng);
    assert_floors(&tried(any, 12, 400, &ENGINES), &ENGINES[..5], 5);
}

fn solved(rules: &str, input: i64, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
    let instance = Instance::parse(rules, budget)?;
    let start = Evaluator::new(&instance, budget).start(&[Int::from(input)])?;
    Solver::new(&instance, budget).value(&start, wanted, budget)
}

/// The mask decides the total but not the last card, and large scores do not fit beside the rest of a key.
#[test]
fn a_large_memo_agrees_with_the_plain_search() {
    let head = "state cards: list, total, last\nstart n -> (sorted(1..n), 0, 0)\n";
    for rules in [
        "move (drop(cards, i), total + cards[i] * 1000, 0) for i in indices(cards) if (total + i) % 7 != 0",
        "move (drop(cards, i), total + cards[i], cards[i] % 2 * len(cards) / 9) for i in indices(cards) if i != last",
        "move (drop(cards, i), total + cards[i] * 10**9, 0) gains (total + i) % 999983 * 10**6 for i in indices(cards)",
        "move (drop(cards, i), total + cards[i] * 999, 0) gains total % 3 again when i == 1 for i in indices(cards)",
    ] {
        let budget = budget();
        let instance = Instance::parse(&format!("{head}{rules}"), &budget).unwrap();
        let mut search = Search::new(&instance, &budget);
        let mut solver = CompiledSolver::new(&instance, Mode::CompileWhenHot, Thresholds::low(false));
        for cards in [11, 10, 9] {
            let start = Evaluator::new(&instance, &budget).start(&[Int::from(cards)]).unwrap();
            let expected = search.value(&start, Wanted::ALL, &budget).unwrap();
            for wanted in [Wanted::OUTCOME, Wanted::ALL] {
                let found = solver.value(&start, wanted, true, &budget).unwrap().unwrap();
                assert!(agrees(found, expected, wanted), "{found:?}, not {expected:?}: {rules}");
            }
        }
    }
}

#[test]
fn deep_play_needs_no_deep_stack() {
    let rules = "let next = [[u + 1] for u in 0..199999] + [[]]\nstate v\nmove w for w in next[v]";
    for wanted in [Wanted::OUTCOME, Wanted::GRUNDY, Wanted::PLIES] {
        let value = solved(rules, 0, wanted, &budget()).unwrap();
        assert!(agrees(
            value,
            Value { plies: Some(200_000), grundy: Some(0), ..Value::of_outcome(Outcome::Lose) },
            wanted
        ));
    }
}

#[test]
fn the_plain_search_has_the_last_word() {
    let message = |rules, input| format!("{:?}", solved(rules, input, Wanted::SCORE, &budget()).unwrap_err());
    assert!(message("let a = [1] * 5000\nstate i\nmove i + 1 gains a[i] if i <= 5000", 0).contains("out of range"));
    assert!(message("state i\nmove (i + 1) % 3000 gains 1", 0).contains("end"));
    let large = solved("state i\nmove i + 1 gains 10**15 * i again if i < 3000", 0, Wanted::SCORE, &budget());
    assert_eq!(large.unwrap().score, Some(10i128.pow(15) * 2999 * 1500));
}

#[test]
fn play_without_bound_is_decided_nearby() {
    let rules =
        "state x in integers\nmove x + 2\nmove x - 1 if x % 2 == 1 and x < 9000\nmove -7 if x == 8999\nlose if x == -7";
    assert_eq!(solved(rules, 8999, Wanted::OUTCOME, &budget()).unwrap().outcome, Outcome::Win);
}

#[test]
fn every_budget_stops_compiled_code() {
    let sweep = "state n\nmove n - k gains k % 7 for k in 1..n";
    let search =
        "state a: list\nstart n -> [n] * 9\nmove put(a, i, a[i] / 2) + [1] gains i for i in indices(a) if a[i] > 1";
    let cancel = Cancel::default();
    cancel.cancel();
    for rules in [sweep, search] {
        let stop = |budget: Budget| match solved(rules, 10_000_000, Wanted::SCORE, &budget) {
            Err(Error::Stop(stop)) => stop,
            other => panic!("{other:?}"),
        };
        assert_eq!(stop(budget().with_steps(2_000_000)), Stop::Steps);
        assert_eq!(stop(budget().with_memory(1 << 20)), Stop::Memory);
        assert_eq!(stop(budget().with_timeout(std::time::Duration::from_millis(50))), Stop::Time);
        assert_eq!(stop(budget().with_cancel(&cancel)), Stop::Cancelled);
    }
}
