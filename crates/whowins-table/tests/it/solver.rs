use whowins_rules::{Instance, Int, Outcome, Position, Sum};
use whowins_table::{Search, Solver, Wanted};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};

use crate::support::observed;

#[test]
fn random_questions_agree_with_the_search() {
    let mut rng = Rng::with_seed(8);
    let mut with_tables = 0;
    for round in 0..90 {
        let rules = if round % 3 == 0 { split_game(&mut rng) } else { heap_game(&mut rng) };
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let (budget, notes) = observed(&whowins_testkit::budget());
        let mut solver = Solver::new(&instance, &budget);
        let mut search = Search::new(&instance, &budget);
        let has_splits = instance.rules().has_splits();
        let heaps = instance.game().state.len();
        let top = if has_splits {
            150
        } else if heaps == 1 {
            5000
        } else {
            70
        };
        for _ in 0..12 {
            let mut sum = Sum::default();
            let is_sum = instance.has_grundy_values() && rng.bool();
            for _ in 0..1 + usize::from(is_sum) {
                let position: Vec<Int> =
                    (0..instance.width()).map(|axis| rng.u64(..if axis < heaps { top } else { 2 }).into()).collect();
                sum.push(Position::new(&position), if is_sum { rng.u64(1..4) } else { 1 }.into());
            }
            let wanted = Wanted { plies: !is_sum && !has_splits && rng.bool(), grundy: rng.bool(), score: false };
            let got = solver.value(&sum, wanted, &budget).unwrap();
            let expected = search.value(&sum, wanted, &budget).unwrap();
            assert_eq!(got.outcome, expected.outcome, "{rules} at {sum:?}");
            assert!(
                (!wanted.plies || got.plies == expected.plies) && (!wanted.grundy || got.grundy == expected.grundy),
                "{rules} at {sum:?}"
            );
        }
        with_tables += usize::from(notes().contains("positions:"));
    }
    assert!(with_tables > 40, "only {with_tables} games got a table");
}

/// Larger copies of the wild games, and games in circles with few or many moves.
#[test]
fn the_breadth_first_search_agrees_with_the_plain_one() {
    let mut rng = Rng::with_seed(9);
    let mut explored = 0;
    for round in 0..240 {
        let ending = ["lose if n == 1", "draw if n == 7; win if n == 2", "move (0, 0) if n == 5", ""][rng.usize(..4)];
        let jump = rng.u8(1..9);
        let most = [2, 3, 60][rng.usize(..3)];
        let rules = match round % 4 {
            0 => format!(
                "state n in 0..400, m in 0..1; move ((n + k * k * {jump}) % 401, 1 - m) for k in 1..{most} if n > m; {ending}"
            ),
            1 => format!(
                "state n in 0..99, m in 0..99; move (m, n - k * {jump}) for k in 1..{most}; move (n, n) if m == 77; {ending}"
            ),
            _ => wild_game(&mut rng).replacen("..", "..9", 1),
        };
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let (budget, notes) = observed(&whowins_testkit::budget());
        let mut solver = Solver::new(&instance, &budget);
        let mut search = Search::new(&instance, &budget);
        for _ in 0..30 {
            let pick = |bounds: &whowins_rules::Bounds| {
                rng.u64(bounds.low.to_u64().unwrap()..=bounds.high.as_ref().unwrap().to_u64().unwrap().min(400))
            };
            let sum = Sum::of(Position::new(&instance.bounds().iter().map(pick).map(Int::from).collect::<Vec<_>>()));
            // A question that was cut short must leave no trace.
            if rng.u8(..4) == 0 {
                let _ = solver.value(&sum, Wanted::ALL, &budget.with_steps(5000));
            } else {
                assert_eq!(
                    solver.value(&sum, Wanted::ALL, &budget).ok(),
                    search.value(&sum, Wanted::ALL, &budget).ok(),
                    "{rules} at {sum:?}"
                );
            }
        }
        explored += usize::from(notes().contains("breadth-first"));
    }
    assert!(explored > 80, "only {explored} games were explored");
}

#[test]
fn few_reachable_positions_get_no_table() {
    let instance =
        Instance::parse("state n; move d for d in divisors(n) if d < n", &whowins_testkit::budget()).unwrap();
    let (budget, notes) = observed(&whowins_testkit::budget());
    let value = Solver::new(&instance, &budget)
        .value(&Sum::of(Position::new(&[720_720.into()])), Wanted::GRUNDY, &budget)
        .unwrap();
    assert_eq!((value.grundy, notes().contains("positions:")), (Some(10), false));
}

#[test]
fn a_position_that_play_cannot_reach_causes_no_error() {
    let instance = Instance::parse("state n; move n - 2 if 1 // (n % 2) == 1", &whowins_testkit::budget()).unwrap();
    let budget = whowins_testkit::budget();
    let mut solver = Solver::new(&instance, &budget);
    assert_eq!(
        solver.value(&Sum::of(Position::new(&[100_003.into()])), Wanted::OUTCOME, &budget).unwrap().outcome,
        Outcome::Win
    );
    assert!(
        solver
            .value(&Sum::of(Position::new(&[100_000.into()])), Wanted::OUTCOME, &budget)
            .unwrap_err()
            .to_string()
            .contains("division by zero")
    );
}

#[test]
fn an_octal_game_inside_a_wider_one_uses_its_period() {
    let rules = "state n, ring in 0..1; move (n - k, 0) for k in 1..2 if ring == 1
        split (a, 0), (n - k - a, 0) if ring == 0 for k in 1..2 for a in 0..n - k";
    let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
    let budget = whowins_testkit::budget().with_steps(10_000_000);
    let mut solver = Solver::new(&instance, &budget);
    let mut grundy = |n: u64, ring: u64| {
        solver.value(&Sum::of(Position::new(&[n.into(), ring.into()])), Wanted::GRUNDY, &budget).unwrap().grundy
    };
    assert_eq!([grundy(1_200_000_003, 0), grundy(1_200_000_003, 1), grundy(2, 1)], [Some(8), Some(0), Some(2)]);
}

#[test]
fn the_estimate_grows_with_the_batch_and_gives_up_beyond_memory() {
    let instance = Instance::parse("state n; move n - k for k in squares upto n", &whowins_testkit::budget()).unwrap();
    let budget = whowins_testkit::budget();
    let mut solver = Solver::new(&instance, &budget);
    let [small, large, huge] = [1_000u64, 10_000_000, 1 << 55].map(|heap| {
        solver.expect(&Sum::of(Position::new(&[heap.into()])));
        solver.estimate(Wanted::OUTCOME, &budget)
    });
    assert!(small.unwrap() * 100 < large.unwrap() && huge.is_none());
}
