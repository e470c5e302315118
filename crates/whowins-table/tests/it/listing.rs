use whowins_budget::Stop;
use whowins_rules::{Calculator, Evaluator, Instance, Int, Outcome, Position, QueryScope, Source};
use whowins_table::{Listing, Search, Simd, Value, Wanted, reference};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};

use crate::support::{list, only, up_to};

fn inputs(tops: &[usize]) -> Vec<Vec<Int>> {
    let extend = |rows: Vec<Vec<Int>>, &top: &usize| {
        rows.iter().flat_map(|row| (0..=top).map(|value| [&row[..], &[value.into()]].concat())).collect()
    };
    tops.iter().fold(vec![Vec::new()], extend)
}

/// Rules whose loops walk lines of cells, with ends that move.
fn segment_game(rng: &mut Rng) -> String {
    let mut rules = format!("state a, b{}\n", ["", " in 0..25", " in 2..40"][rng.usize(..3)]);
    for _ in 0..rng.usize(1..=2) {
        let mut pick = |items: &[&'static str]| items[rng.usize(..items.len())];
        let target = pick(&[
            "a - k, b",
            "a, b - k",
            "a - k, b - k",
            "a - 2 * k, b",
            "a - 1, b - k",
            "a - 1, k",
            "a - k, k",
            "a - 1, 21 - 2 * k",
            "a - 1, b",
        ]);
        let set = pick(&[
            "1..a",
            "1..9",
            "3..12",
            "1..b",
            "1..a // 2",
            "a // 3 + 1..a",
            "1..(a * b) % 11",
            "1..10**9 upto 20",
            "b % 3 + 1..b + 7",
        ]);
        let guard =
            pick(&["", "", "", "if 2 * k > a", "if k < b and a != 7", "if turn == Bob", "if 10 // (b - 3) < 9"]);
        rules += &format!("move ({target}) {} for k in {set} {guard}\n", pick(&["", "", "for j in 1..b % 4"]));
    }
    rules + ["", "", "stuck win", "draw if a == 5", "stuck draw if b == 2"][rng.usize(..5)]
}

#[test]
fn random_games_agree_with_the_reference() {
    let mut rng = Rng::with_seed(3);
    let budget = whowins_testkit::budget();
    let sets = Simd::available();
    let mut compared = 0;
    let mut searched = 0;
    for round in 0..900 {
        let (rules, top) = match round % 6 {
            0 => (heap_game(&mut rng), 9),
            1 => (split_game(&mut rng), 8),
            _ => (wild_game(&mut rng), 13),
        };
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let tops = vec![top; instance.game().inputs.len()];
        let mut evaluator = Evaluator::new(&instance, &budget);
        let starts: Vec<_> = inputs(&tops).iter().filter_map(|inputs| evaluator.try_start(inputs).unwrap()).collect();
        let wanted = [Wanted::OUTCOME, Wanted::GRUNDY, Wanted::ALL][rng.usize(..3)];
        let listing = Listing { wanted, simd: sets[rng.usize(..sets.len())], ..up_to(&instance, &tops) };
        let listed = list(&listing, true, &budget);
        let expected = reference::values(&instance, &starts, &budget);
        assert_eq!(listed.flow.is_ok(), expected.is_ok(), "{rules}");
        if let Ok(expected) = expected {
            let values: Vec<Value> = listed.rows.iter().map(|row| only(row.1, wanted)).collect();
            assert_eq!(values, expected.iter().map(|&value| only(value, wanted)).collect::<Vec<_>>(), "{rules}");
            assert_eq!(list(&listing, false, &budget).summary.outcomes, listed.summary.outcomes, "{rules}");
            compared += values.len();
            searched += listed.searched;
        }
    }
    assert!(compared - searched > 8000, "tables held only {} of {compared} rows", compared - searched);
}

#[test]
fn windows_agree_with_the_search() {
    let mut rng = Rng::with_seed(4);
    let budget = whowins_testkit::budget();
    let mut windowed = 0;
    for _ in 0..150 {
        let rules = segment_game(&mut rng);
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let wanted = [Wanted::OUTCOME, Wanted::ALL][rng.usize(..2)];
        let listed = list(&Listing { wanted, ..up_to(&instance, &[22, 22]) }, true, &budget);
        let mut search = Search::new(&instance, &budget);
        let mut evaluator = Evaluator::new(&instance, &budget);
        for (inputs, value) in &listed.rows {
            let expected = search.value(&evaluator.start(inputs).unwrap(), wanted, &budget).unwrap();
            assert_eq!(only(*value, wanted), only(expected, wanted), "{rules} at {inputs:?}");
        }
        windowed += usize::from(listed.notes.contains("windows") && listed.searched == 0);
    }
    assert!(windowed > 70, "only {windowed} games ran in windows");
}

/// Each expression decides whether a heap has a move, so the table shows the block evaluator's answer for it.
#[test]
fn the_block_evaluator_agrees_with_the_plain_one_on_awkward_expressions() {
    for test in [
        "(n - 40) // 7 + (n - 40) % 7 > 0",
        "(n * 10**15) // (n + 3) % 5 < 2",
        "(n * 10**13 - 10**14) % 999983 % 2 == 0",
        "n ** 20 % 7 == 1",
        "(1 << n) % 3 == 1",
        "(3 - n) ** 3 >> n % 70 < -1",
        "gcd(n - 30, 12) in {2, 3}",
        "n in powers(n % 3 + 2) or n in fibonacci or n + 1 in powers(3)",
        "n - 9 in squares or n - 9 in primes",
        "n % 9 - 2 in digits(n * n * n) and 7 not in digits(n, 100)",
        "max({d for d in divisors(n + 2) if d <= n}) > 3 or n < 2",
        "min({d for d in digits(n * 37 + 1) if d > n % 3 or d == 1}) == 1",
        "max(squares upto n + 1) + min(primes upto n + 2) > n",
        "n in {x + y for x in near for y in near if x != y}",
        "n < 10**30 and n % 2 == 0",
    ] {
        let rules = format!(
            "state n; let near = {{3 * i + j for i in 0..n % 12 for j in {{0, 2}}}}; move 0 if n > 1 and ({test})"
        );
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let budget = whowins_testkit::budget();
        let mut search = Search::new(&instance, &budget);
        for simd in Simd::available() {
            for (inputs, value) in list(&Listing { simd, ..up_to(&instance, &[300]) }, true, &budget).rows {
                assert_eq!(
                    value.outcome,
                    search.position(Position::new(&inputs), &budget).unwrap().outcome,
                    "{test} at {inputs:?}"
                );
            }
        }
    }
}

fn with_query<'a>(listing: Listing<'a>, filter: &str, sum: &str) -> Listing<'a> {
    let scope = QueryScope::new(listing.instance.game(), &Listing::COLUMNS);
    let filter = Source::new("filter", filter);
    let sum = Source::new("sum", sum);
    Listing {
        filter: Some((scope.cond(&filter).unwrap(), filter)),
        sum: Some((scope.num(&sum).unwrap(), sum)),
        ..listing
    }
}

#[test]
fn filters_and_sums_agree_with_the_rows() {
    let budget = whowins_testkit::budget();
    let wythoff =
        "state a, b; move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..b; move (a - k, b - k) for k in 1..a";
    let sums = "state n; start a, b -> a, b of b - 2; move n - k for k in squares upto n";
    for rules in [wythoff, sums, "state a, b; move (a - 2, b + 1); move (a, b - 3); stuck draw if b == 1"] {
        let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
        for filter in [
            "outcome == lose and a <= b",
            "outcome != win",
            "grundy == 0 and a > 2",
            "grundy > 1 or a == b",
            "a * 10**18 > b",
        ] {
            for (sum, low) in [("a - 2 * b", 0), ("(a + b) ** 15", 3)] {
                let all = Listing {
                    wanted: Wanted::GRUNDY,
                    ..Listing::new(&instance, vec![(low.into(), 40.into()), (0.into(), 30.into())])
                };
                let rows = list(&all, true, &budget).rows;
                let asked = with_query(Listing { wanted: Wanted::OUTCOME, ..all }, filter, sum);
                let mut calculator = Calculator::new(&[], &budget);
                let mut kept = Vec::new();
                let mut total = Int::ZERO;
                for (inputs, value) in rows {
                    let columns =
                        [(value.outcome as usize).into(), (-1).into(), value.grundy.map_or((-1).into(), Int::from)];
                    if calculator.at(&[&inputs[..], &columns].concat()).cond(&asked.filter.as_ref().unwrap().0).unwrap()
                    {
                        total = &total + &calculator.num(&asked.sum.as_ref().unwrap().0).unwrap();
                        kept.push(inputs);
                    }
                }
                let listed = list(&asked, true, &budget);
                assert_eq!(listed.rows.into_iter().map(|row| row.0).collect::<Vec<_>>(), kept, "{rules}: {filter}");
                assert_eq!(
                    (listed.summary.rows(), listed.summary.sum),
                    (kept.len() as u64, total),
                    "{rules}: {filter}"
                );
            }
        }
    }
}

#[test]
fn a_sum_over_an_undefined_column_is_refused() {
    let instance = Instance::parse("state n; move n - 1; draw if n == 3", &whowins_testkit::budget()).unwrap();
    let flow = list(&with_query(up_to(&instance, &[9]), "true", "plies"), false, &whowins_testkit::budget()).flow;
    assert!(flow.unwrap_err().to_string().contains("undefined, for n = 3"));
}

#[test]
fn a_stop_reports_exactly_the_rows_that_were_reached() {
    for rules in ["state n; move n - k for k in {1, 2}", "state n; move n - 1; move n - 2 if n % 7 < 7 + n % 2"] {
        let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
        let listed = list(&up_to(&instance, &[1_000_000_000]), false, &whowins_testkit::budget().with_steps(300_000));
        assert_eq!(listed.flow, Err(Stop::Steps.into()));
        let last = listed.reached.unwrap()[0].to_u64().unwrap();
        assert_eq!((listed.summary.rows(), listed.summary.outcomes[Outcome::Lose as usize]), (last + 1, last / 3 + 1));
    }
}

#[test]
fn a_period_stands_in_for_computing() {
    let instance =
        Instance::parse("state n; split a, n - k - a for k in 1..2 for a in 0..n - k", &whowins_testkit::budget())
            .unwrap();
    let total = |top| {
        list(&Listing { wanted: Wanted::GRUNDY, ..up_to(&instance, &[top]) }, false, &whowins_testkit::budget())
            .summary
            .grundy_sum
    };
    // From heap 71 on, the values of Kayles are 4 1 2 8 1 4 7 2 1 8 2 7 over and over.
    assert_eq!(total(100 + 12 * 100_000_000), total(100) + 47 * 100_000_000);
}

#[test]
fn a_long_sieve_for_the_program_stops_with_its_budget() {
    let budget = whowins_testkit::budget();
    let instance = Instance::parse("state n; move n - 1 if n + 2 * 10**8 in primes", &budget).unwrap();
    assert_eq!(list(&up_to(&instance, &[100]), false, &budget.with_steps(2_000_000)).flow, Err(Stop::Steps.into()));
}
