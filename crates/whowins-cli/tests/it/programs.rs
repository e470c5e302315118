//! Emitted programs compile without a warning, and print what `judge` prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use whowins::{Budget, EmitOptions, ErrorKind, Game, Language, TestOptions};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};

use crate::run::root;
use crate::toolchain::build;

fn problems() -> PathBuf {
    root().join("../shared/games")
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The program, or `None` where `emit` honestly has none.
fn emitted(game: &Game, language: Language) -> Option<String> {
    match game.emit(&EmitOptions::new(language), &Budget::default()) {
        Err(error) if error.kind() == ErrorKind::NoProgram => None,
        result => Some(result.unwrap_or_else(|error| panic!("{}\n{error}", game.source())).source),
    }
}

/// The program for a real problem must pass all its files.
fn assert_passes_files(problem: &Path, options: &EmitOptions) {
    let game = Game::open(problem.join("rules.game")).unwrap();
    let source = game.emit(options, &Budget::default()).unwrap_or_else(|error| panic!("{problem:?}\n{error}")).source;
    let program = build(options.language, &source, false);
    for answer in listed(problem).into_iter().filter(|path| path.extension().is_some_and(|end| end == "out")) {
        // An input that is too large to keep is printed by a script.
        let printed = |_| Command::new("python3").arg(answer.with_extension("py")).output().unwrap().stdout;
        let ran = program.run(&fs::read(answer.with_extension("in")).unwrap_or_else(printed));
        assert!(ran.code == 0 && ran.out == fs::read_to_string(&answer).unwrap(), "{source}\n{answer:?}: {}", ran.err);
    }
}

/// In how many of `languages` there is a program. Each must agree with `judge` on a setter's files.
fn agrees_with_judge(rules: &str, languages: &[Language]) -> usize {
    let game = Game::parse(rules).unwrap_or_else(|error| panic!("{error}"));
    let budget = Budget::default();
    // Random rules may fail everywhere.
    let Ok(data) = game.test_data(&TestOptions::default(), &budget) else { return 0 };
    let mut count = 0;
    for (language, source) in languages.iter().filter_map(|&language| Some((language, emitted(&game, language)?))) {
        let program = build(language, &source, true);
        for test in data.tests.iter().step_by(data.tests.len() / 10 + 1) {
            let ran = program.run(test.input.as_bytes());
            let expected = game.judge(test.input.as_bytes(), &budget).unwrap().output;
            assert!(
                ran.code == 0 && ran.out == expected,
                "{rules}\n{source}\n{}\nexpected {expected:?}, {ran:?}",
                test.input
            );
        }
        count += 1;
    }
    count
}

#[test]
#[ignore = "needs the four compilers and the real problems"]
fn four_real_problems_pass_in_every_language() {
    for problem in ["box", "odd-balls", "last-ball", "sweet", "wythoff"] {
        for &language in Language::all() {
            assert_passes_files(&problems().join(problem), &EmitOptions::new(language));
        }
    }
}

#[test]
#[ignore = "needs g++ and the real problems"]
fn all_real_problems_pass_in_cpp() {
    let all = [problems(), problems().with_file_name("numbers")].into_iter().flat_map(|folder| listed(&folder));
    for problem in all.filter(|path| path.is_dir()) {
        let mut options = EmitOptions::new(Language::Cpp);
        // `judge` too needs a conjecture for the first. The others state no limits, and have no theorem.
        match problem.file_name().unwrap().to_str().unwrap() {
            "coprime-takes" => options.allow_conjecture = true,
            "circle-to-black-hole" => options.to = Some(1000_u64.into()),
            "equal-takes-from-three" => options.to = Some(100_u64.into()),
            "subtract-square-three-heaps" => options.to = Some(100_000_u64.into()),
            _ => {}
        }
        assert_passes_files(&problem, &options);
    }
}

#[test]
#[ignore = "needs g++ and the real problems"]
fn most_real_problems_on_lists_pass_in_cpp() {
    // No pattern is found for the first three, and the search for the last would take too long.
    let without = [
        "eat-largest-or-one-from-all",
        "erase-two-equal-neighbours",
        "fill-blocks-of-own-length",
        "gem-bags-bonus-turn",
    ];
    let mut options = EmitOptions::new(Language::Cpp);
    options.allow_conjecture = true;
    let mut problems = listed(&problems().with_file_name("lists"));
    problems.retain(|problem| problem.is_dir() && !without.iter().any(|name| problem.ends_with(name)));
    assert_eq!(problems.len(), 30);
    for problem in problems {
        options.time_limit = problem.ends_with("own-steps-round-a-ring").then(|| Duration::from_secs(3));
        assert_passes_files(&problem, &options);
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn misere_sums_work_in_every_language() {
    let kayles = "split l, n - k - l for k in 1..2 for l in 0..n - k";
    let parts = "limits c in 1..4; cases until eof: c, n[c]";
    for rules in [
        format!("state n; move n - k for k in 1..n; limits n in 0..10**18; {parts}"),
        format!("state n; move n - k for k in {{2, 5, 7}}; limits n in 0..10**18; {parts}"),
        format!("state n; move n - k for k in squares upto n; limits n in 3..900; {parts}"),
        format!("state n; {kayles}; limits n in 0..10**18; {parts}"),
        format!("state n; {kayles}; start a, b, c -> a, b of c; limits a in 0..30, b in 0..10**18, c in 0..30"),
        "state n; move n - k for k in 1..3; start a, b, c -> a of b, c; limits a in 0..9, b in 0..9, c in 0..9"
            .to_owned(),
        "state a, b; move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..b; move (a - k, b - k) for k in 1..a
        limits c in 1..3, a in 1..20, b in 0..9; cases until eof: c, (a, b)[c]"
            .to_owned(),
    ] {
        assert_eq!(agrees_with_judge(&format!("{rules}; stuck win"), Language::all()), 4, "{rules}");
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn every_method_and_helper_works_in_every_language() {
    let games = [
        // Names and words that mean something to a compiler.
        r#"name "*/ \\u0041 coding: x ??/ 取石子\\"
        players 甲, 乙; param int = 1; param EOF = 2; param _ = 0; state class, 石子 in 0..3; let def = class - int; let None = EOF
        move (def, 石子); move (class - fn, 石子 - 1) for fn in 1..None; stuck draw if 石子 == 3
        limits int in 1..3, EOF in 1..3, class in 0..30, 石子 in 0..3; cases until 0: int, EOF, class, 石子
        say win "\"\\u0041\\n%d{}??/ 😀 {case}", lose "先手\\"; separator "'\n""#,
        "param q = 0; state n; limits q in 0..1, n in 0..300; read q; cases until 0: n[2]
        move n - p for p in primes upto n if p % 4 == 1; move d for d in divisors(n) if d < n if d in squares or d in fibonacci or d in primes
        move n - max(digits(n, 3)) if n > 0 if n in powers(3) or popcount(n) == 2; move gcd(n, 12) - 1 if n in {k * k + 1 for k in 1..n}
        split 3 of isqrt(n), n // 5 if n > 1; move n - f for f in fibonacci upto n if f > 30; move n - w for w in powers(q + 5) upto n if w > 1",
        // Growing heaps; a loop; play that ends only by the total; a sparse search; a list of all answers.
        "state a, b; start s -> (3, s); lose if a * b >= 500; move (a + 1, b); move (a, 2 * b); move (a, b + 2); limits s in 1..10**18",
        "param q = 0; state s; lose if s >= 40; move s + 1 if s % 7 != q; move 2 * s; move s - 3 if s % 5 == 0; limits q in 0..6; read q",
        "param q = 1; state x, y; move (x - 2 * i, y + i) for i in 1..q; move (x + 1, y - 3); limits q in 1..3, x in 0..40, y in 0..40; cases 3: x, q, y",
        "state n; move n // 2 if n > 0; move n // 3 if n > 0; move isqrt(n) if n > 1; limits n in 0..10**18",
        "state n; split n // 2, isqrt(n) if n > 1; move n // 7 if n > 0; limits k in 1..5, n in 0..10**15; cases until 0: k, n[k]",
        "state n, used; start s -> (s, 0); move (n - k, used | 1 << k) for k in 1..n if used >> k & 1 == 0; limits s in 1..32",
        // Stretches of targets: down a heap, up a bounded one, and along two.
        "param l = 1; param r = 2; state n; move n - k for k in l..r; move k for k in n // 3..n // 2 if n > 99; stuck win
        limits l in 1..90, r in l..10**9, n in 0..3000; cases until eof: n, l, r",
        "param m = 1; param top = 9; state n in 2..top; move n + k if n % 5 > 0 for k in 1..m; limits top in 2..400, m in 1..50, n in 2..top
        cases 9: top, m, n",
        "param q = 0; state a, b; lose if a == 7; move (k, b) if turn == Alice for k in q..a - 1; move (a // 2, b - k) for k in 2..a + q
        limits q in 0..3, a in 0..60, b in 5..60; read q",
        // A period, with a sum; an automaton on positions; a set from the input.
        "state n; split k, n - 2 - k for k in 0..n - 2; limits k in 0..4, n in 0..2**63 - 1; read k, n[k], _",
        "state a, b; start x -> (x, x * 8 // 5); move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..b; move (a - k, b - k) for k in 1..a
        limits x in 0..10**17",
        "param takes = {1}; state n; move n - k for k in takes; stuck win; limits top in 1..60, size in 1..4, takes in 1..top
        read top, size, takes[size]; cases n in 1..top; separator \"\"",
    ];
    for rules in games {
        assert_eq!(agrees_with_judge(rules, Language::all()), 4, "{rules}");
    }
}

fn arithmetic(rng: &mut Rng, depth: u8) -> String {
    let pick = |rng: &mut Rng, items: &[&str]| items[rng.usize(..items.len())].to_owned();
    if depth == 0 {
        return pick(rng, &["x", "y", "x", "y", "q", "q", "3", "100000", "(-7)", "2**31"]);
    }
    let a = arithmetic(rng, depth - 1);
    let b = arithmetic(rng, depth / 2);
    match rng.u8(..8) {
        0..5 => format!("({a} {} {b})", pick(rng, &["+", "-", "-", "*", "*", "//", "%", "&", "|", "xor"])),
        5 => format!("({a} {})", pick(rng, &["** 2", "<< 5", ">> abs(q)", "// -3", "% -4", "<< abs(q)", "** abs(q)"])),
        6 => pick(rng, &["min(@, $)", "max(@, $)", "gcd(@, $)", "isqrt(abs(@))", "popcount(abs(@))", "(-@)"])
            .replace('@', &a)
            .replace('$', &b),
        _ => format!("(if {a} < {b} then {} else {})", arithmetic(rng, 0), arithmetic(rng, 1)),
    }
}

/// Rules with a judge format. A param in the input keeps the prover out, so that dynamic programs are tried too.
fn random_problem(rng: &mut Rng, family: usize) -> String {
    let rules = match family {
        0 => {
            let start = format!("{} % 5", arithmetic(rng, 2));
            let bits = [20, 31, 40, 62][rng.usize(..4)];
            format!(
                "param q = 0; state n; start x, y -> {start}; move n - 1; limits q in -9..9, x in 0..2**{bits}, y in 0..2**{bits}\n"
            )
        }
        1 => wild_game(rng),
        2 => heap_game(rng),
        _ => split_game(rng),
    };
    let inputs = Game::parse(&rules).unwrap().inputs().to_vec();
    let param = ["q", "m", "q", "q"][family];
    let names = inputs.join(", ");
    if family == 0 {
        return format!("{rules}cases until eof: x, y, q");
    }
    let reads_param = rng.u8(..3) > 0;
    let top = if reads_param || family == 1 { "25" } else { "10**9" };
    let limits: String = inputs.iter().map(|name| format!(", {name} in {}..{top}", rng.u8(..2))).collect();
    let (header, own) = match (reads_param, rng.bool()) {
        (false, _) => (String::new(), String::new()),
        (true, true) => (format!("read {param}\n"), String::new()),
        (true, false) => (String::new(), format!("{param}, ")),
    };
    let cases = match rng.u8(..4) {
        0 if family == 3 => format!("read t; cases t: {own}k, n[k]; limits t in 1..50, k in 1..4"),
        0 | 1 => format!("read t; cases t: {own}{names}; say win \"{{case}}+\"; separator \" \""),
        2 => format!("cases until 0: {own}{names}"),
        _ => format!("cases until eof: {own}_, {names}"),
    };
    format!("{}{rules}limits {param} in 0..3{limits}\n{header}{cases}", if family == 1 { "" } else { "param q = 0\n" })
}

#[test]
#[ignore = "needs the four compilers"]
fn every_recurrence_works_in_every_language() {
    const HUGE: u64 = 10u64.pow(18);
    const LARGE: u64 = 10u64.pow(9);
    let pair = "state a, b; let low = min(a, b); let high = max(a, b)";
    let euclid = "move (low, high - k * low) if low > 0 for k in";
    // The rules; the numbers of a case, each with its limit; and how many parts it has.
    type Problem<'a> = (&'a str, &'a [(&'a str, u64)], usize);
    let problems: [Problem<'_>; 11] = [
        ("state n; move n - d for d in 1..n / 3", &[("n", HUGE)], 2),
        ("state n, k; move (n - d, k) for d in 1..n / k; stuck win", &[("n", LARGE), ("k", 9)], 2),
        ("state s, x; move (s, x + d) for d in 1..min(x / 3, s - x)", &[("s", 99_999), ("x", 99_999)], 2),
        ("param k = 2; state n, cap; move (n - d, k * d) for d in 1..cap", &[("k", 50), ("n", HUGE), ("cap", HUGE)], 1),
        ("state n, cap; move (n - d, 3 * d - 1) for d in 1..cap; stuck win", &[("n", LARGE), ("cap", 9)], 1),
        (&format!("{pair}; win if low == 0; {euclid} 1..high"), &[("a", HUGE), ("b", HUGE)], 1),
        (&format!("{pair}; {euclid} 1..high; stuck win"), &[("a", LARGE), ("b", LARGE)], 2),
        (&format!("{pair}; {euclid} 1..(high - 1) / low"), &[("a", HUGE), ("b", HUGE)], 2),
        (&format!("{pair}; {euclid} 1..3"), &[("a", HUGE), ("b", HUGE)], 1),
        (
            "param s = 1; param t = 1; state a, b; move (a - x, b - y) for x in 0..a for y in 0..b
             if x + y > 0 and (min(x, y) == 0 or max(x, y) < s * min(x, y) + t)",
            &[("s", 3), ("t", LARGE), ("a", LARGE), ("b", LARGE)],
            1,
        ),
        (
            "state a, b; move (k, a - 1 - k) for k in 0..a - 1; move (k, b - 1 - k) for k in 0..b - 1",
            &[("a", HUGE), ("b", HUGE)],
            2,
        ),
    ];
    let mut rng = Rng::with_seed(1);
    for (rules, numbers, parts) in problems {
        let names = numbers.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let limits: String = numbers.iter().map(|(name, top)| format!(", {name} in 1..{top}")).collect();
        let fields = match (parts, numbers.len()) {
            (1, _) => names,
            (_, 1) => format!("{names}[{parts}]"),
            _ => format!("({names})[{parts}]"),
        };
        let rules = format!("{rules}; read count; cases count: {fields}; limits count in 1..3{limits}");
        let game = Game::parse(&rules).unwrap();
        // Losses are rare among large numbers, so most cases have small ones. The limit on the count only bears on time.
        let mut input = "2000".to_owned();
        for size in (0..500).flat_map(|_| [3, 9, 30, HUGE]) {
            (0..parts).flat_map(|_| numbers).for_each(|(_, top)| input += &format!(" {}", rng.u64(1..=size.min(*top))));
        }
        let expected = game.judge(input.as_bytes(), &Budget::default()).unwrap().output;
        assert!(expected.contains("Alice") && expected.contains("Bob"), "{rules}");
        for &language in Language::all() {
            let program = game.emit(&EmitOptions::new(language), &Budget::default()).unwrap();
            assert!(program.source.contains("the shape of moves that this theorem is about"), "{}", program.source);
            let ran = build(language, &program.source, true).run(input.as_bytes());
            assert!(ran.code == 0 && ran.out == expected, "{rules}\n{}\n{}", program.source, ran.err);
        }
    }
}

/// `WHOWINS_GAMES=1000` runs more of them.
#[test]
#[ignore = "needs the four compilers"]
fn random_games_agree_with_judge() {
    let count = std::env::var("WHOWINS_GAMES").map_or(96, |count| count.parse().unwrap());
    let programs = (0..count).map(|seed: usize| {
        let rules = random_problem(&mut Rng::with_seed(seed as u64), seed % 4);
        agrees_with_judge(&rules, &[Language::all()[seed / 4 % 4]])
    });
    let written: usize = programs.sum();
    println!("{written} programs for {count} games");
    assert!(written >= count * 3 / 4);
}
