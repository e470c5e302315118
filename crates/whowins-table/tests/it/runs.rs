use whowins_budget::Budget;
use whowins_rules::{Error, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_table::{Runs, Search, Solver, Value, Verdict, Wanted, runs_of_input};
use whowins_testkit::{Rng, budget, heap_game, wild_game};

use crate::support::{observed, only};

fn sum(numbers: &[u128]) -> Sum {
    Sum::of(Position::new(&numbers.iter().map(|&number| Int::from(number)).collect::<Vec<_>>()))
}

fn pick(rng: &mut Rng, items: &[&str]) -> String {
    let mut text = items[rng.usize(..items.len())].to_owned();
    for (name, range) in [("$a", 2..5), ("$b", 3..12), ("$c", 0..40)] {
        text = text.replace(name, &rng.u32(range).to_string());
    }
    text
}

/// A game on `n`, a target `top` and a flag. It says whether `n` rises.
fn scaling_game(rng: &mut Rng) -> (String, bool) {
    let rises = rng.bool();
    let rising = [
        "n * k # for k in 2..$b",
        "$a * n + k # for k in 0..$a",
        "n * n + $a #",
        "n + 1 #",
        "n + $a #",
        "n + k # for k in 1..n",
        "y # for y in n + 1..$a * n",
        "n << k # for k in 1..$a",
        "n * k # for k in {2, 3, 7}",
        "(3 * n + 2) / 2 #",
    ];
    let falling = [
        "n / k # for k in 2..$b",
        "(n + r * (k - 1)) / k # if n > 1 for k in 2..$a for r in 0..1",
        "y # if n > 1 for k in 2..$a for y in n / k..(n + k - 1) / k",
        "y # for y in n / 3..n / 2",
        "y # for y in 0..isqrt(n) if y < n and y ** $a >= n",
        "n - k # for k in 1..n / $a",
        "n - k # for k in $a..$c if $a * k <= n",
        "n - k # for k in (n + 1) / 2..n",
        "n - $a #",
        "n - (n + 1) / k # for k in 2..$a",
        "n - n / k # if n > $a for k in 2..$a",
        "isqrt(n) #",
        "y # for y in {n >> k for k in 1..$a}",
        "n / k # for k in powers(2) upto n if k > 1",
        "(if n % 2 == 0 then n / 2 else n / 3) #",
        "n * $a / $b - 1 #",
        "n / (n - $c) #",
        "min(n - 1, top / $a) #",
    ];
    let guards =
        ["", "", "", "", "if n > $c", "if turn == Alice", "if n % $a == 0", "if n in 50..$c * 9", "if flag == 1"];
    let mut text = "state n, top, flag in 0..2\n".to_owned();
    let ends =
        ["lose if n >= top", "win if n > top", "lose if n == top; draw if n > top", "lose if n * n > 9 * top", ""];
    let low_ends = ["lose if n < $a", "win if n <= $c", "draw if n < $a; lose if n < $b", "", "", "", "stuck win"];
    let end = pick(rng, if rises { &ends } else { &low_ends });
    let fence = match (rises, end.is_empty() || end == "stuck win") {
        (_, false) => "",
        (true, _) => "if n < top",
        (false, _) => "if n > 0",
    };
    for _ in 0..rng.usize(1..4) {
        let flag = pick(rng, &["flag", "flag", "flag", "flag", "flag - 1", "2 - flag"]);
        let rule = pick(rng, if rises { &rising } else { &falling });
        let (target, clauses) = rule.split_once('#').unwrap();
        text += &format!("move ({target}, top, {flag}) {fence} {} {clauses}\n", pick(rng, &guards));
    }
    if rng.u8(..8) == 0 {
        text += "move (n, top, flag - 1)\n";
    }
    if !rises && end.is_empty() && !text.contains("turn") && rng.u8(..3) == 0 {
        text += &pick(
            rng,
            &["split (n / 2, top, flag), (n / $b, top, 0) if n > 0\n", "split $a of (n / $a, top, flag) if n > 0\n"],
        );
    }
    (text + &end, rises)
}

/// What the runs say in the end, however short they are.
fn by_runs(runs: &mut Runs, start: &Sum) -> Result<Option<Value>, Error> {
    loop {
        match runs.value(start, &budget())? {
            Verdict::Known(value) => return Ok(Some(value)),
            Verdict::Slow => {}
            Verdict::Unfit => return Ok(None),
        }
    }
}

/// Compares values, errors and good moves. Says whether the runs gave a value.
fn agrees(rules: &str, runs: &mut Runs, search: &mut Search, instance: &Instance, start: &Sum, wanted: Wanted) -> bool {
    let brief: Budget = budget().with_steps(3_000_000);
    let got = by_runs(runs, start);
    if matches!(got, Ok(None)) {
        return false;
    }
    let (got, expected) = match (got, search.value(start, wanted, &brief)) {
        (_, Err(Error::Stop(_))) | (Err(Error::Input(_)), Err(_)) => return false,
        (Ok(Some(got)), Ok(expected)) => (got, expected),
        differing => panic!("{rules} at {start:?}: {differing:?}"),
    };
    assert_eq!(only(got, wanted), only(expected, wanted), "{rules} at {start:?}");
    let position = start.single().unwrap();
    let is_lost = |value: Value| value.outcome == Outcome::Lose;
    let mut evaluator = Evaluator::new(instance, &budget());
    if evaluator.ending(position).unwrap().is_none()
        && let Some(found) = runs.options(position, &is_lost, 5, &budget()).unwrap()
    {
        let valued = |left: Sum| (only(search.value(&left, wanted, &budget()).unwrap(), wanted), left);
        let mut listed: Vec<_> = evaluator.moves(position).unwrap().into_iter().map(valued).collect();
        listed.retain(|(value, _)| is_lost(*value));
        listed.sort_by_key(|(value, _)| value.plies);
        listed.truncate(5);
        assert_eq!(found, listed, "{rules} at {start:?}");
    }
    true
}

fn games() -> usize {
    std::env::var("WHOWINS_GAMES").map_or(100, |count| count.parse().unwrap())
}

#[test]
fn runs_of_random_games_agree_with_the_search() {
    let mut rng = Rng::with_seed(13);
    let mut answered = 0;
    for _ in 0..games() {
        let (rules, rises) = scaling_game(&mut rng);
        let instance = Instance::parse(&rules, &budget()).unwrap();
        let wanted = [Wanted::OUTCOME, Wanted::GRUNDY, Wanted::PLIES][rng.usize(..3)];
        let mut search = Search::new(&instance, &budget());
        let top = rng.u128(1..400);
        let typical = sum(&[300, top, 0, 0][..instance.width()]);
        let Some(mut runs) = Runs::new(&instance, wanted, typical.single().unwrap()) else { continue };
        for _ in 0..12 {
            let n = if rises { rng.u128(1..top + 9) >> rng.u8(..6) } else { rng.u128(..400) };
            let start = sum(&[n.max(rises.into()), top, rng.u128(..3), rng.u128(..2)][..instance.width()]);
            answered += usize::from(agrees(&rules, &mut runs, &mut search, &instance, &start, wanted));
        }
    }
    assert!(answered > games() * 8, "{answered}");
}

#[test]
fn games_without_runs_get_no_wrong_value() {
    let mut rng = Rng::with_seed(14);
    let mut answered = 0;
    for round in 0..games() {
        let rules = if round % 2 == 0 { heap_game(&mut rng) } else { wild_game(&mut rng) };
        let instance = Instance::parse(&rules, &budget()).unwrap();
        let wanted = [Wanted::OUTCOME, Wanted::GRUNDY, Wanted::PLIES][rng.usize(..3)];
        let mut search = Search::new(&instance, &budget());
        let top = |axis: usize| {
            instance.bounds()[axis]
                .high
                .as_ref()
                .map_or(if axis == 0 { 150 } else { 4 }, |high| high.to_u64().unwrap_or(0))
        };
        let start = sum(&(0..instance.width()).map(|axis| rng.u64(..=top(axis)).into()).collect::<Vec<_>>());
        let position = start.single().unwrap();
        if let Some(mut runs) = Runs::new(&instance, wanted, position).filter(|_| instance.is_legal(position)) {
            answered += usize::from(agrees(&rules, &mut runs, &mut search, &instance, &start, wanted));
        }
    }
    assert!(answered > games() / 4, "{answered}");
}

#[test]
fn runs_of_the_input_agree_with_the_search() {
    let mut rng = Rng::with_seed(15);
    let mut found = 0;
    for _ in 0..games() / 4 {
        let (rules, rises) = scaling_game(&mut rng);
        let rules = rules + if rises { "\nstart m -> (1, m - 2, 1)" } else { "\nstart m -> (m, 99, 1)" };
        let instance = Instance::parse(&rules, &budget()).unwrap();
        let inputs = (&Int::ZERO, &Int::from(120));
        let Some(runs) = runs_of_input(&instance, Wanted::OUTCOME, inputs, 30, &budget()).unwrap() else { continue };
        found += 1;
        let mut search = Search::new(&instance, &budget());
        for input in (0..=120).map(Int::from) {
            let start = Evaluator::new(&instance, &budget()).try_start(std::slice::from_ref(&input)).unwrap();
            let expected = start.map(|start| search.value(&start, Wanted::OUTCOME, &budget()).unwrap().outcome);
            let run = runs.iter().find(|run| run.first <= input && input <= run.last).unwrap();
            assert_eq!(run.value.map(|value| value.outcome), expected, "{rules} at {input}");
        }
    }
    assert!(found > games() / 10, "{found}");
}

/// The solver's answer within a few milliseconds' steps.
fn quickly(rules: &str, numbers: &[u128], wanted: Wanted) -> Result<Value, Error> {
    let (budget, notes) = observed(&budget().with_steps(2_000_000));
    let value = Solver::new(&Instance::parse(rules, &budget).unwrap(), &budget).value(&sum(numbers), wanted, &budget);
    assert!(value.is_err() || notes().contains("table of runs"), "{rules}");
    value
}

#[test]
fn vast_games_change_where_their_formulas_say() {
    let wins =
        |rules: &str, numbers: &[u128]| quickly(rules, numbers, Wanted::OUTCOME).expect(rules).outcome == Outcome::Win;
    // The second player wins from (2m)^i / 2 + 1 to (2m)^i.
    for (m, power) in [(9_u128, 25), (1000, 5), (1_000_000_000, 2)] {
        let rules = format!("state p, top; lose if p >= top; move (p * k, top) for k in 2..{m}");
        let last = (2 * m).pow(power);
        let outcomes = [last / 2, last / 2 + 1, last, last + 1].map(|top| wins(&rules, &[1, top]));
        assert_eq!(outcomes, [true, false, false, true], "{m}");
    }
    let half = "state n; move n - k for k in 1..n / 2";
    assert_eq!([2, 1, 0].map(|less| wins(half, &[(1 << 60) - less])), [true, false, true]);
    // Below an odd target the even heaps win, as doubling keeps them even.
    let one_or_double = "state n, top; win if n > top; move (n + 1, top); move (2 * n, top)";
    assert_eq!([6, 7].map(|n| wins(one_or_double, &[n, 999_999_999_999_999_999])), [true, false]);
    // The values 0, 1, 2, 0, 3, 1 and 2 begin at 0, 4, 16, 82, 6724, 50626 and 2562991876.
    let roots = "state x; move y for y in 0..isqrt(x) if y < x and y ** 4 >= x";
    let grundy = |x| quickly(roots, &[x], Wanted::GRUNDY).unwrap().grundy;
    assert_eq!([2_562_991_875, 2_562_991_876].map(grundy), [Some(1), Some(2)]);
}

#[test]
fn an_error_far_down_is_reported_and_one_out_of_reach_is_not() {
    let rules = |at: u64| format!("state n; move y for y in n / 3..n / 2 if n > 0 and 1 / abs(n - {at}) >= 0");
    let Err(Error::Input(cause)) = quickly(&rules(1_000_000_007), &[1 << 50], Wanted::OUTCOME) else { panic!() };
    assert_eq!(cause.message(), "division by zero, at n = 1000000007");
    assert!(quickly(&rules((1 << 50) - 9), &[1 << 50], Wanted::OUTCOME).is_ok());
}

#[test]
fn short_runs_are_noticed_at_once() {
    let instance = Instance::parse("state n; move n - k * k for k in 1..isqrt(n)", &budget()).unwrap();
    let start = sum(&[1 << 40]);
    let mut runs = Runs::new(&instance, Wanted::OUTCOME, start.single().unwrap()).unwrap();
    assert_eq!(runs.value(&start, &budget().with_steps(20_000)).unwrap(), Verdict::Slow);
}

#[test]
fn the_runs_of_a_target_are_found_up_to_its_limit() {
    let rules = "state x, top; start n -> (1, n); win if x > top; move (2 * x + bit, top) for bit in 0..1";
    let ends = (&Int::ONE, &Int::from(10_u64.pow(18)));
    let instance = Instance::parse(rules, &budget()).unwrap();
    let runs =
        runs_of_input(&instance, Wanted::OUTCOME, ends, 100, &budget().with_steps(150_000_000)).unwrap().unwrap();
    // Their lengths are 1, 4, 4, 16, 16, 64 and so on.
    assert_eq!(runs.len(), 60);
    for (index, run) in runs[..59].iter().enumerate() {
        assert_eq!(&(&run.last - &run.first) + 1, Int::from(4_u64.pow(index.div_ceil(2) as u32)));
        assert_eq!(run.value.unwrap().outcome == Outcome::Win, index % 2 == 1);
    }
}
