//! The techniques that only large limits call for agree with `judge`, on seeded random games and in every language.

use std::time::Duration;

use whowins::{Budget, EmitOptions, Game, Language};
use whowins_testkit::Rng;

use crate::toolchain::build;

fn pick<'t>(rng: &mut Rng, items: &[&'t str]) -> &'t str {
    items[rng.usize(..items.len())]
}

/// `WHOWINS_GAMES=100` runs more of them.
fn seeds() -> impl Iterator<Item = (Rng, Language)> {
    let count = std::env::var("WHOWINS_GAMES").map_or(8, |count| count.parse().unwrap());
    (0..count).map(|seed: usize| (Rng::with_seed(seed as u64), Language::all()[seed % 4]))
}

fn emitted(rules: &str, language: Language, seconds: f64) -> Result<String, whowins::Error> {
    let mut options = EmitOptions::new(language);
    options.time_limit = Some(Duration::from_secs_f64(seconds));
    let game = Game::parse(rules).unwrap_or_else(|error| panic!("{error}"));
    game.emit(&options, &Budget::default()).map(|program| program.source)
}

fn assert_prints(source: &str, language: Language, input: &str, expected: &str) {
    let ran = build(language, source, true).run(input.as_bytes());
    let wrong = ran.out.lines().zip(expected.lines()).position(|(got, right)| got != right);
    assert!(ran.code == 0 && ran.out == expected, "{source}\n{input}\nline {wrong:?} differs; {}", ran.err);
}

fn assert_agrees(rules: &str, source: &str, language: Language, input: &str) {
    let expected = Game::parse(rules).unwrap().judge(input.as_bytes(), &Budget::default()).unwrap().output;
    assert_prints(source, language, input, &expected);
}

/// The program must have that `sign` of its technique.
fn assert_technique(rules: &str, language: Language, sign: &str, input: &str) {
    let source = emitted(rules, language, 100.0).unwrap_or_else(|error| panic!("{rules}\n{error}"));
    assert!(source.contains(sign), "{rules}\n{source}");
    assert_agrees(rules, &source, language, input);
}

/// So many cases, one a line.
fn lines(count: usize, case: impl FnMut(usize) -> String) -> String {
    (0..count).map(case).map(|line| line + "\n").collect()
}

#[test]
#[ignore = "needs the four compilers"]
fn losses_mark_what_can_move_to_them() {
    let mut sieves = 0;
    for (mut rng, language) in seeds() {
        let rng = &mut rng;
        let extra = pick(
            rng,
            &[
                "move (a - k, b - 2 * k) for k in 1..a if (a + k) % 3 > 0",
                "move (a - k, b + 1) if b < 40 for k in primes upto a",
                "move (a - k, b - s) for s in steps for k in s..a // 2",
                "move (a - s, b - s * s) for s in steps if turn == Bob",
            ],
        );
        let ending =
            pick(rng, &["stuck lose", "stuck win", "lose if a == 2 * b + 3", "win if a + b == 9; stuck win if a > 0"]);
        let rules = format!(
            "param steps = {{1}}; param low = 0; state a, b in low..50; {ending}; {extra}
            move (a - k, b) for k in 1..a if k != 2; move (a, b - k) for k in squares upto b
            limits steps in 1..4, low in 0..2, a in 0..300, b in low..50; cases until eof: steps[2], low, a, b"
        );
        // As the time shrinks, the plain table gives way.
        let mut sources = (0..).map_while(|step| emitted(&rules, language, 1000.0 / 3_f64.powi(step)).ok());
        let Some(source) = sources.find(|source| source.contains("marks those")) else { continue };
        let case = |_| format!("{} 4 {} {} {}", rng.u8(1..4), rng.u8(..3), rng.u8(..25), rng.u8(2..20));
        assert_agrees(&rules, &source, language, &lines(300, case));
        sieves += 2;
    }
    assert!(sieves >= seeds().count(), "{sieves}");
}

#[test]
#[ignore = "needs the four compilers"]
fn a_table_ends_where_its_values_repeat() {
    for (mut rng, language) in seeds() {
        let rng = &mut rng;
        let (play, parts) = [
            ("state n; move n - k for k in takes; move n - 1 if n % 3 == 1", 2),
            ("state n; move n - k for k in takes upto n if n < 40 or k > 2; stuck win", 1),
            ("state n; move n - k for k in takes if turn == Alice; move n - k for k in 2..min(n, 4) if turn == Bob", 1),
            ("state n; lose if n == 17; draw if n < 5; move n - k for k in takes", 1),
            (
                "state odd in 0..1, n; start n -> (0, n); move ((odd + n + 1) % 2, n - k) for k in takes; stuck win if odd == 1",
                1,
            ),
        ][rng.usize(..5)];
        let heaps = if parts == 1 { "n" } else { "n[2]" };
        let rules = format!(
            "param takes = {{1}}; {play}; limits takes in 1..9, n in 0..10**18; cases until eof: takes[3], {heaps}"
        );
        let case = |_| {
            let heaps: String = (0..parts).map(|_| format!(" {}", rng.u32(..3000) >> rng.u8(..6))).collect();
            format!("{} {} {}{heaps}", rng.u8(1..4), rng.u8(4..7), rng.u8(7..10))
        };
        assert_technique(&rules, language, "until its values repeat", &lines(300, case));
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn many_cases_share_the_work_for_their_params() {
    let many = "limits t in 1..10**5; read t; cases t";
    let wild = "move n - 1 - popcount(n * k) % 4";
    let games = [
        (format!("state n; {wild}; move n - d for d in k..k + 40; limits n in 0..999; {many}: k, n"), "losing_n[k"),
        (format!("state n; {wild}; move n - k; limits n in 0..999; {many}: k, n"), "for these params"),
        (
            format!("state n; lose if n > 999; move n + isqrt(n + k); limits n in 0..999; {many}: k, n"),
            "for these params",
        ),
        (format!("state n; move n - d for d in {{1, 4, k}}; limits n in 0..10**18; {many}: k, n"), "period"),
    ];
    for ((rules, sign), &language) in games.iter().zip(Language::all()) {
        let rules = format!("param k = 1; limits k in 1..90; {rules}");
        let mut rng = Rng::with_seed(0);
        let input = lines(2000, |_| format!("{} {}", rng.u8(1..=90), rng.u32(..1000)));
        assert_technique(&rules, language, sign, &format!("2000 {input}"));
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn params_fall_into_classes() {
    let rules = "param k = 1; state n; move n - 1; split k of n // 2 if n > 0 and n % 2 == 0; move n - 3 if k < 3
        limits k in 0..10**9, n in 0..10**18; cases until eof: k, n[2]";
    let mut rng = Rng::with_seed(0);
    let input = lines(500, |case| format!("{} {} {}", case % 7, rng.u32(..500), rng.u64(..9) << rng.u8(..12)));
    for &language in Language::all() {
        assert_technique(rules, language, "a few classes", &input);
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn games_on_divisors_are_searched_by_their_exponents() {
    let games = [
        (
            "state n; move n // p ** e for p in divisors(n) if p in primes for e in 1..zeros(n, p); cases until eof: n[2]",
            "exponents",
        ),
        (
            "state n; split d, n // d for d in 2..n - 1 if n % d == 0 and gcd(d, n // d) == 1; cases until eof: n[2]",
            "exponents",
        ),
        (
            "state m, top; start n -> (1, n); lose if m == top; draw if m > top
            move (m * p, top) for p in primes upto top if top % p == 0; cases until eof: n",
            "exponents",
        ),
        ("state n; move n // d for d in divisors(n) if d % 4 > 1 and d < 100; stuck win; cases until eof: n", "solve"),
    ];
    let mut rng = Rng::with_seed(0);
    let input = lines(200, |_| (0..rng.u8(1..5)).map(|_| rng.u64(2..16)).product::<u64>().to_string());
    for (turn, (rules, sign)) in games.iter().enumerate() {
        for language in [turn, turn + 1].map(|index| Language::all()[index % 4]) {
            assert_technique(&format!("{rules}; limits n in 2..10**9"), language, sign, &input);
        }
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn hard_numbers_are_taken_apart() {
    // The heap is lost where it has an even number of prime factors.
    let rules = "state n; move n // p for p in divisors(n) if p in primes; limits n in 1..2**63 - 1";
    let primes: Vec<u64> = (47..400).filter(|n| (2..20).all(|d| n % d > 0)).chain([46_337, 1_000_003]).collect();
    let mut counted: Vec<(u64, u32)> = primes.iter().flat_map(|p| primes.iter().map(move |q| (p * q, 2))).collect();
    counted.extend(primes.iter().flat_map(|&p| [(p, 1), (p * p * p, 3), (12 * p * 53, 5)]));
    // Strong pseudoprimes to the first four and nine bases, and the ends of a word.
    counted.extend([(3_215_031_751, 3), (3_825_123_056_546_413_051, 3), (3_037_000_493 * 3_037_000_493, 2)]);
    counted.extend([(1, 0), ((1 << 63) - 25, 1), ((1 << 63) - 1, 7), (1 << 62, 62)]);
    let input = lines(counted.len(), |index| counted[index].0.to_string());
    let expected = lines(counted.len(), |index| ["Bob", "Alice"][counted[index].1 as usize % 2].to_owned());
    for &language in Language::all() {
        assert_prints(&emitted(rules, language, 100.0).unwrap(), language, &input, &expected);
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn formulas_with_sizes_lists_and_wide_roots_are_exact() {
    let mut rng = Rng::with_seed(0);
    let heaps = lines(400, |_| (rng.u64(..10_u64.pow(18)) >> rng.u8(..60)).to_string());
    // Neighbouring Fibonacci numbers are lost and won by turns.
    let fibonacci = std::iter::successors(Some((1_u64, 2)), |&(a, b)| Some((b, a + b))).take(85);
    let pairs: String = fibonacci.map(|(a, b)| format!("{a} {b}\n{} {}\n", a - 1, b - 1)).collect();
    let wythoff =
        "state a, b; move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..b; move (a - k, b - k) for k in 1..a";
    for &language in Language::all() {
        assert_technique("state n; move n // 2 if n > 0; move (n + 1) // 2 if n > 1", language, "len(powers", &heaps);
        assert_technique(wythoff, language, "isqrt(5", &pairs);
        let all_but = "state n; move n - k for k in 1..n if k not in {2, 3, 5}; cases until eof: n[2]";
        assert_technique(all_but, language, "[n % 18]", &lines(1600, |case| format!("{} {}", case / 40, case % 40)));
    }
}
