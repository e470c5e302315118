//! Emitted programs stay within what stacks, compilers and headers allow.

use std::collections::BTreeSet;
use std::process::Command;

use whowins::{Approach, Budget, EmitOptions, Game, Language};

use crate::run::feed;
use crate::toolchain::build;

/// Checks the program against `judge` on each input, and says how it answers.
fn assert_agrees(rules: &str, language: Language, inputs: &[&str]) -> Approach {
    let game = Game::parse(rules).unwrap_or_else(|error| panic!("{error}"));
    let budget = Budget::default();
    let program = game.emit(&EmitOptions::new(language), &budget).unwrap_or_else(|error| panic!("{rules}\n{error}"));
    let built = build(language, &program.source, false);
    for input in inputs {
        let ran = built.run(input.as_bytes());
        let expected = game.judge(input.as_bytes(), &budget).unwrap().output;
        assert!(ran.code == 0 && ran.out == expected, "{}\n{input}: expected {expected:?}, {ran:?}", program.source);
    }
    program.approach
}

#[test]
#[ignore = "needs the four compilers"]
fn long_play_that_no_sample_meets_needs_no_call_stack() {
    let long = "state n; move n // 2 if n > 0; move n - 1 if isqrt(n // 1000) in 1732..1733; limits n in 1..10**18";
    let wide = "state a, b, c, d, e, f, g, h, i, j, k, l, m; start n -> (n, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
        move (isqrt(a), b, c, d, e, f, g, h, i, j, k, l, m) if a > 1; draw if a == 3; limits n in 1..10**18";
    for &language in Language::all() {
        assert_eq!(assert_agrees(long, language, &["2999999999", "3000000000"]), Approach::DynamicProgram);
        assert_eq!(assert_agrees(wide, language, &["9", "256", "65536"]), Approach::DynamicProgram);
    }
}

#[test]
#[ignore = "needs the four compilers"]
fn deep_and_long_rules_compile() {
    let loops = |count: usize| {
        let inner: String = (1..count).map(|level| format!(" for k{level} in {{k{} // 1}}", level - 1)).collect();
        format!("n - 1 - isqrt(k{}) % 2 for k0 in n..n{inner}", count - 1)
    };
    let nested = |wrapper: &str, levels| (0..levels).fold("n".to_owned(), |inner, _| wrapper.replace('@', &inner));
    let alternatives = |count| (0..count).map(|index| format!("isqrt(n) * n == {}", 3 * index)).collect::<Vec<_>>();
    let runs: Vec<String> = (0..2000).map(|index| format!("{}..{}", 7 * index, 7 * index + 2)).collect();
    for moves in [
        loops(20),
        loops(21),
        loops(99),
        format!("n - 1 - {}", nested("(@ ** 4 % 7)", 9)),
        format!("n - 1 - {} % 3", nested("(@ xor n | 1)", 33)),
        format!("n - 1 - {} % 3", nested("(@ xor n | 1)", 110)),
        format!("n - 1; move n - 2 if {}", alternatives(450).join(" or ")),
        format!("n - 1; move n - 2 if n * n in {{{}}}", runs.join(", ")),
    ] {
        for &language in Language::all() {
            assert_agrees(&format!("state n; move {moves}; limits n in 1..100"), language, &["5 77 78 100"]);
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn no_macro_of_the_headers_stays_a_name() {
    let headers = ["algorithm", "array", "bitset", "cmath", "cstdlib", "iostream", "map", "vector"];
    let includes = headers.map(|header| format!("#include <{header}>\n")).concat();
    let mut macros = BTreeSet::new();
    for standard in ["-std=gnu++11", "-std=gnu++20"] {
        let defined = feed(Command::new("g++").args([standard, "-dM", "-E", "-x", "c++", "-"]), includes.as_bytes());
        let names = defined.out.lines().filter_map(|line| line.split([' ', '(']).nth(1));
        macros.extend(names.filter(|name| !name.starts_with('_')).map(str::to_owned));
    }
    assert!(macros.contains("errno"));
    for names in macros.into_iter().collect::<Vec<_>>().chunks(50) {
        let loops: String = names.iter().map(|name| format!("; move n - {name} for {name} in 1..isqrt(n)")).collect();
        let rules = format!("state n{loops}; move abs(n - 9) if popcount(n) == 4; limits n in 1..30");
        assert_eq!(assert_agrees(&rules, Language::Cpp, &["5 15 30"]), Approach::DynamicProgram);
    }
}
