//! Counting from a theorem, held against the rows one by one.

use whowins_prove::{Census, Counted, Totals, find_theorem};
use whowins_rules::{Calculator, Error, Evaluator, Instance, Int, QueryScope, Source};
use whowins_table::{Listing, Search, Summary, Wanted};
use whowins_testkit::{Rng, budget, heap_game, split_game, wild_game};

/// The filters and the sums to choose from. X and Y stand for inputs, and K for a small number.
type Expressions = [&'static [&'static str]; 2];

/// Every numeration can read these, and they need no Grundy values.
const ARITHMETIC: Expressions = [
    &[
        "true",
        "outcome == lose",
        "outcome != win and X <= Y",
        "(X + 2 * Y) % 3 != K % 3",
        "X % (if Y == K then 0 else 2) == 0",
    ],
    &[
        "X + Y",
        "(X - K) * (Y + 1) ** 2 - X",
        "min(X, Y) - K",
        "(K - X) // 3 * abs(Y - K)",
        "if outcome == lose then -X else Y % 4",
        "X // (if X == K then 0 else -2)",
    ],
];
const OTHERS: Expressions = [
    &["grundy > 1 or X == K", "grundy != X", "X & Y > K", "X in powers(3) or outcome == draw", "Y in fibonacci"],
    &["1", "grundy * X", "grundy - Y", "100 * X // 7"],
];
const STARTS: [&str; 6] = [
    "start p -> 2 * p + 1",
    "start p, q -> p - q",
    "start p, q -> p, 2 * q",
    "start p -> p, 3 of p // 2",
    "start p, q, r -> max(p, q) + r",
    "start p -> p // (if p == 17 then 0 else 1)",
];
const WYTHOFF: &str = "state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y";

fn expression(choices: &[&str], instance: &Instance, rng: &mut Rng) -> String {
    let inputs = &instance.game().inputs;
    let [x, y] = [0; 2].map(|_| &inputs[rng.usize(..inputs.len())]);
    choices[rng.usize(..choices.len())].replace('X', x).replace('Y', y).replace('K', &rng.u8(..20).to_string())
}

fn question<'a>(instance: &'a Instance, reach: u64, kinds: &[Expressions], rng: &mut Rng) -> Listing<'a> {
    let mut range = |_| {
        let high = rng.u64(..=reach);
        (Int::from(rng.u64(..=high) * rng.u64(..2)), Int::from(high))
    };
    let mut listing = Listing::new(instance, instance.game().inputs.iter().map(&mut range).collect());
    let scope = QueryScope::new(instance.game(), &Listing::COLUMNS);
    let [filter, sum] =
        [0, 1].map(|role| Source::new("test", expression(kinds[rng.usize(..kinds.len())][role], instance, rng)));
    listing.wanted.grundy = kinds.len() > 1 && rng.bool();
    listing.filter = Some((scope.cond(&filter).unwrap(), filter));
    listing.sum = Some((scope.num(&sum).unwrap(), sum));
    listing
}

/// The definition: the evaluator and the general search, on one row after another.
fn row_by_row(listing: &Listing) -> Counted {
    let budget = budget();
    let mut search = Search::new(listing.instance, &budget);
    let mut evaluator = Evaluator::new(listing.instance, &budget);
    let mut calculator = Calculator::new(&[], &budget);
    let mut rows = vec![Vec::new()];
    for (low, high) in &listing.ranges {
        let numbers = low.to_u64().unwrap()..=high.to_u64().unwrap();
        rows = rows.iter().flat_map(|row| numbers.clone().map(|n| [&row[..], &[Int::from(n)]].concat())).collect();
    }
    let mut summary = Summary::default();
    for row in rows {
        let mut add = || {
            let Some(start) = evaluator.try_start(&row)? else { return Ok(()) };
            let mut value = search.value(&start, Wanted { plies: false, ..listing.needs() }, &budget)?;
            value.grundy = value.grundy.filter(|_| listing.needs().grundy);
            if listing.admits(&mut calculator, &row, value, &mut summary)? {
                summary.count(value);
            }
            Ok::<_, Error>(())
        };
        if add().is_err() {
            return Counted::Fault(row);
        }
    }
    Counted::Totals(Totals::from(summary))
}

/// How many questions about these rules were counted, and how many of those found a fault.
fn hold_against_rows(rules: &str, questions: usize, reach: u64, kinds: &[Expressions], rng: &mut Rng) -> [usize; 2] {
    let Ok(instance) = Instance::parse(rules, &budget()) else { return [0, 0] };
    let steps = || budget().with_steps(if kinds.len() == 1 { 100_000_000 } else { 600_000 });
    let mut theorems = [None, None];
    let mut done = [0, 0];
    for _ in 0..questions {
        let listing = question(&instance, reach, kinds, rng);
        let census = Census(&listing);
        let theorem =
            theorems[census.goal() as usize].get_or_insert_with(|| find_theorem(&instance, census.goal(), &steps()));
        let Some(counted) = theorem.as_ref().ok().and_then(|theorem| census.by_theorem(theorem, &steps()).ok()) else {
            continue;
        };
        let texts = [&listing.filter.as_ref().unwrap().1.text, &listing.sum.as_ref().unwrap().1.text];
        assert_eq!(counted, row_by_row(&listing), "{rules}\n{texts:?} in {:?}", listing.ranges);
        done = [done[0] + 1, done[1] + usize::from(matches!(counted, Counted::Fault(_)))];
    }
    done
}

#[test]
fn random_games_count_as_their_rows_do() {
    let mut done = [0, 0];
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut rules = [heap_game, heap_game, split_game, wild_game][seed as usize % 4](rng);
        if rules.starts_with("state n\n") && rng.bool() {
            rules += STARTS[rng.usize(..STARTS.len())];
        }
        let [counted, faulty] = hold_against_rows(&rules, 5, 24, &[ARITHMETIC, OTHERS], rng);
        done = [done[0] + counted, done[1] + faulty];
    }
    assert!(done[0] > 250 && done[1] > 20 && done[1] < done[0] / 2, "{done:?}");
}

#[test]
fn other_numerations_count_as_their_rows_do() {
    for (rules, reach) in [
        (format!("{WYTHOFF}; move (x - k, y - k) for k in 1..x"), 60),
        (format!("{WYTHOFF}; move (x - k, y - l) for k in 1..x for l in max(1, k - 1)..k + 1"), 45),
        ("state n; move n - 1; move n // 3 if n > 0".to_owned(), 800),
    ] {
        let [counted, _] = hold_against_rows(&rules, 12, reach, &[ARITHMETIC], &mut Rng::with_seed(1));
        assert_eq!(counted, 12, "{rules}");
    }
}
