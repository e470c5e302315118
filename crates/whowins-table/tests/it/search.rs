use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Instance, Int, Outcome, Position, Sum};
use whowins_table::{Search, Value, Wanted, reference};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};

fn sum(heaps: &[i64]) -> Sum {
    let mut sum = Sum::default();
    heaps.iter().for_each(|&heap| sum.push(Position::new(&[heap.into()]), Int::ONE));
    sum
}

fn solve(rules: &str, heaps: &[i64], budget: &Budget) -> Result<Value, Error> {
    Search::new(&Instance::parse(rules, &whowins_testkit::budget()).unwrap(), budget).value(
        &sum(heaps),
        Wanted::ALL,
        budget,
    )
}

#[test]
fn random_games_agree_with_the_reference() {
    let mut rng = Rng::with_seed(1);
    let budget = whowins_testkit::budget();
    let mut compared = 0;
    for round in 0..600 {
        let rules = if round % 3 == 0 { heap_game(&mut rng) } else { wild_game(&mut rng) };
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let mut search = Search::new(&instance, &budget);
        for _ in 0..4 {
            let position: Vec<Int> = instance
                .bounds()
                .iter()
                .map(|b| rng.u64(1..=b.high.as_ref().map_or(9, |h| h.to_u64().unwrap())).into())
                .collect();
            let start = Sum::of(Position::new(&position));
            let expected = reference::values(&instance, std::slice::from_ref(&start), &budget).map(|values| values[0]);
            compared += usize::from(expected.is_ok());
            assert_eq!(search.value(&start, Wanted::ALL, &budget).ok(), expected.ok(), "{rules} at {position:?}");
        }
    }
    assert!(compared > 1500, "only {compared} positions had a value");
}

#[test]
fn random_sums_agree_with_the_reference() {
    let mut rng = Rng::with_seed(2);
    let budget = whowins_testkit::budget();
    for round in 0..120 {
        let rules = split_game(&mut rng) + if round % 2 == 0 { "stuck win" } else { "" };
        let heaps = [rng.i64(0..7), rng.i64(0..4)];
        let heaps = &heaps[..rng.usize(0..=2)];
        let expected =
            reference::values(&Instance::parse(&rules, &whowins_testkit::budget()).unwrap(), &[sum(heaps)], &budget)
                .unwrap()[0];
        assert_eq!(solve(&rules, heaps, &budget), Ok(expected), "{rules} at {heaps:?}");
    }
}

#[test]
fn long_play_needs_no_call_stack() {
    assert_eq!(solve("state n; move n - 1", &[300_001], &whowins_testkit::budget()).unwrap().plies, Some(300_001));
}

#[test]
fn a_near_win_is_found_where_play_has_no_bound() {
    let value = solve("state n; move 2 * n if n > 0; move 0 if n == 6", &[6], &whowins_testkit::budget());
    assert_eq!(value, Ok(Value { outcome: Outcome::Win, plies: Some(1), grundy: None, score: None }));
}

#[test]
fn endless_play_is_unknown_and_never_a_draw() {
    let budget = whowins_testkit::budget().with_memory(20 << 20);
    assert_eq!(solve("state n; move n + 1", &[0], &budget), Err(Stop::Memory.into()));
    assert_eq!(solve("state n; move n * n", &[2], &budget), Err(Stop::Memory.into()));
}

#[test]
fn sums_with_loops_or_endings_are_refused() {
    for (rules, reason) in
        [("state n; move n; move n - 1", "for ever"), ("state n; move n - 1; lose if n == 1", "an ending")]
    {
        let error = solve(rules, &[2, 3], &whowins_testkit::budget()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
