use whowins_rules::{Instance, Int, Outcome, Position, Sum};
use whowins_table::{Search, Solver, Wanted, WordSearch};
use whowins_testkit::{Rng, budget, heap_game, split_game, wild_game};

fn sum(numbers: &[u64]) -> Sum {
    Sum::of(Position::new(&numbers.iter().map(|&number| Int::from(number)).collect::<Vec<_>>()))
}

/// Asks both searches, and counts the answers of the one in words.
fn answers(rules: &str, mut number: impl FnMut(usize) -> u64) -> usize {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let has_splits = instance.rules().has_splits();
    if has_splits && !instance.has_grundy_values() {
        return 0;
    }
    let mut words = WordSearch::new(&instance, &budget());
    let mut search = Search::new(&instance, &budget());
    let mut agrees = |start: Sum| {
        // A search that is cut short must leave nothing half done.
        let _ = words.value(&start, &budget().with_steps(0));
        let Ok(Some(got)) = words.value(&start, &budget().with_steps(200_000)) else { return false };
        let wanted = if has_splits { Wanted::GRUNDY } else { Wanted::ALL };
        let expected = search.value(&start, wanted, &budget()).expect(rules);
        assert_eq!((got.outcome, got.grundy), (expected.outcome, expected.grundy), "{rules} at {start:?}");
        assert!(has_splits || got.plies == expected.plies, "{rules} at {start:?}");
        true
    };
    let starts = (0..6).map(|_| sum(&(0..instance.width()).map(&mut number).collect::<Vec<_>>()));
    starts.filter(|start| instance.is_legal(start.single().unwrap()) && agrees(start.clone())).count()
}

#[test]
fn the_search_in_words_agrees_with_the_plain_one() {
    let mut rng = Rng::with_seed(21);
    let mut answered = 0;
    for round in 0..450 {
        let rules = [heap_game, split_game, wild_game][round % 3](&mut rng);
        answered += answers(&rules, |axis| rng.u64(..[40, 8, 2][axis.min(2)]));
    }
    assert!(answered > 1000, "{answered}");
}

#[test]
fn every_kind_of_set_has_the_same_members_in_words() {
    let mut rng = Rng::with_seed(22);
    let sets =
        ["divisors(n)", "digits(n, 7)", "primes upto n", "squares upto n", "fibonacci upto n", "powers(3) upto n", "s"];
    for set in sets {
        for clauses in [
            "for k in @ if k > 0",
            "for k in @ if k in primes",
            "for k in 1..9 if k + 1 in @",
            "for k in 1..n if n % k == 0 and k not in @",
            "for j in s for k in @ upto j if k > 0",
            "if n > 2 for k in {max(@), min(@) + 1} if k > 0",
        ] {
            let lets = "let s = {i * j for i in 1..2 for j in {n % 5, 3..4}}";
            let rules = format!("state n; {lets}; move n - k {}", clauses.replace('@', set));
            assert!(answers(&rules, |_| rng.u64(..150)) > 0, "{rules}");
        }
    }
}

#[test]
fn only_play_that_cannot_hit_the_target_is_passed_over() {
    let mut rng = Rng::with_seed(23);
    let mut pick = |items: &[&'static str]| items[rng.usize(..items.len())];
    let mut numbers = Rng::with_seed(24);
    let mut answered = 0;
    for _ in 0..400 {
        let hit = pick(&["lose if m == t", "win if t == m", "lose if m == t + 6", "lose if m == t; win if m == 35"]);
        let past = pick(&["draw if m > 300", "draw if m > t", "win if m > 300", "draw if m > t or m / (m - 49) > 99"]);
        let target = pick(&["m * k, t", "m * k, t", "k * m, t", "m * k + 1, t", "m * k, t - 1", "m * (k + m % 2), t"]);
        let set =
            pick(&["2..5", "{2, 7}", "divisors(t) if k in primes", "2..5 if m * k <= t", "2..3 if turn == Alice"]);
        let (range, stuck) = (pick(&["", "", " in 0..200"]), pick(&["", "stuck draw", "stuck draw if m < 50"]));
        let rules = format!("state m{range}, t; {hit}; {past}; move ({target}) for k in {set}; {stuck}");
        answered += answers(&rules, |axis| [numbers.u64(1..5), numbers.u64(1..6) * 36, 0][axis]);
    }
    assert!(answered > 1500, "{answered}");
}

#[test]
fn games_on_the_divisors_of_a_large_number_are_quick() {
    let outcome = |rules: &str, numbers: &[u64]| {
        let budget = budget().with_steps(20_000_000);
        let mut solver = Solver::new(&Instance::parse(rules, &budget).unwrap(), &budget);
        solver.value(&sum(numbers), Wanted::OUTCOME, &budget).expect(rules).outcome
    };
    // Nim on the exponents, which are 18 and 18, or 17 and 18.
    let nim = "state n; move n / q for p in 2..n if n % p == 0 and p in primes for q in powers(p) upto n if q > 1 and n % q == 0";
    assert_eq!([1, 2].map(|by| outcome(nim, &[10_u64.pow(18) / by])), [Outcome::Lose, Outcome::Win]);
    // With three primes or more, the player who would lose can always go past the target.
    let product = "state m, t; lose if m == t; draw if m > t; move (m * p, t) for p in divisors(t) if p in primes";
    assert_eq!(outcome(product, &[1, 614_889_782_588_491_410 / (47 * 43 * 41)]), Outcome::Draw);
}

#[test]
fn a_split_into_each_member_of_a_set_leaves_them_all() {
    let parts = |left: &str| format!("state n; split {left} if 1 < n < 40; move n - k for k in 1..n - 39 if k < 2");
    for n in [3, 10, 40, 5000] {
        let [by_each, written_out] = ["each {n - 1, n - 2}", "n - 1, n - 2"].map(|left| {
            let instance = Instance::parse(&parts(left), &budget()).unwrap();
            Solver::new(&instance, &budget()).value(&sum(&[n]), Wanted::GRUNDY, &budget()).unwrap().grundy
        });
        assert!(by_each.is_some() && by_each == written_out, "{n}");
    }
}
