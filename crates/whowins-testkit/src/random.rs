//! Three families of random rules, from ordinary to unruly.

use fastrand::Rng;

pub(crate) fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

fn takes(rng: &mut Rng, most: u32) -> String {
    let takes: Vec<String> = (0..rng.usize(1..=3)).map(|_| rng.u32(1..=most).to_string()).collect();
    if rng.u8(..4) == 0 { format!("1..{}", rng.u32(1..=most)) } else { format!("{{{}}}", takes.join(", ")) }
}

fn guard(rng: &mut Rng, names: &[&str]) -> String {
    let name = pick(rng, names);
    let modulus = rng.u32(2..=4);
    match rng.u8(..5) {
        0 | 1 => format!("{name} % {modulus} {} {}", pick(rng, &["==", "!="]), rng.u32(..modulus)),
        2 if names.len() > 1 => format!("{} {} {}", names[0], pick(rng, &["<", "<=", ">", "!="]), names[1]),
        _ => format!("{name} {} {}", pick(rng, &["<", ">", ">=", "!="]), rng.u32(..12)),
    }
}

/// One or two heaps that only shrink, with small takes, guards, `turn`, endings, misère play and draws.
pub fn heap_game(rng: &mut Rng) -> String {
    let names: &[&str] = if rng.bool() { &["n"] } else { &["a", "b"] };
    let mut rules = format!("state {}\n", names.join(", "));
    let partisan = rng.u8(..4) == 0;
    for _ in 0..rng.usize(1..=3) {
        rules += &match (names.len(), rng.u8(..8)) {
            (1, 0) => "move n // 2 if n > 0".to_owned(),
            (1, _) => format!("move n - k for k in {}", takes(rng, 7)),
            (_, 0..3) => format!("move (a - k, b) for k in {}", takes(rng, 3)),
            (_, 3..6) => format!("move (a, b - k) for k in {}", takes(rng, 3)),
            (_, 6) => format!("move (a - {}, b - {})", rng.u8(1..=2), rng.u8(1..=2)),
            _ => format!("move (a - {}, b + 1)", rng.u8(2..=3)),
        };
        if rng.u8(..3) == 0 {
            rules += &format!(" if {}", guard(rng, names));
        }
        if partisan && rng.bool() {
            rules += &format!(" if turn == {}", pick(rng, &["Alice", "Bob"]));
        }
        rules += "\n";
    }
    rules
        + &match rng.u8(..10) {
            0 | 1 => "stuck win\n".to_owned(),
            2 => format!("stuck draw if {}\n", guard(rng, names)),
            3 => format!("{} if {} == {}\n", pick(rng, &["win", "lose", "draw"]), pick(rng, names), rng.u8(..8)),
            _ => String::new(),
        }
}

/// One heap `n` with takes and splits into smaller heaps, under normal play.
pub fn split_game(rng: &mut Rng) -> String {
    let mut rules = "state n\n".to_owned();
    for _ in 0..rng.usize(1..=3) {
        let take = rng.u8(1..=3);
        rules += &match rng.u8(..8) {
            0 | 1 => format!("move n - k for k in {}\n", takes(rng, 4)),
            2 => format!("move 0 if n == {take}\n"),
            3 => format!("split k, n - {take} - k for k in {}..n - {take}\n", rng.u8(..2)),
            4 => format!("split k, n - k for k in 1..n - 1 if {}\n", pick(rng, &["true", "k != n - k", "k % 2 == 1"])),
            5 => format!("split {} of n // 2 if n > 0 if {}\n", rng.u8(..4), guard(rng, &["n"])),
            6 => format!("split {take}, n - {} if {}\n", take + 1, guard(rng, &["n"])),
            _ => "move n - k for k in 1..n\n".to_owned(),
        };
    }
    rules
}

fn number(rng: &mut Rng, names: &[&str], depth: u8) -> String {
    if depth == 0 {
        return if rng.u8(..3) == 0 { rng.u8(..6).to_string() } else { pick(rng, names).to_owned() };
    }
    let below = rng.u8(..depth);
    let small = rng.u8(1..5);
    let a = number(rng, names, depth - 1);
    let b = number(rng, names, below);
    match rng.u8(..16) {
        0..5 => format!("({a} {} {b})", pick(rng, &["+", "-", "-"])),
        5 => format!("({a} {} {b})", pick(rng, &["*", "//", "%", "&", "|", "xor"])),
        6..9 => format!("({a} {} {small})", pick(rng, &["*", "//", "%", ">>", "<<", "&", "// -", "% -"])),
        9 | 10 => format!("{}({a}, {b})", pick(rng, &["min", "max", "min", "max", "gcd", "zeros"])),
        11 => format!("{}({a})", pick(rng, &["abs", "abs", "-", "isqrt", "popcount", "zeros"])),
        12 => format!("(if {} then {a} else {b})", condition(rng, names, depth - 1)),
        13 => format!("{}({})", pick(rng, &["min", "max"]), set(rng, names, depth - 1)),
        _ => a,
    }
}

fn set(rng: &mut Rng, names: &[&str], depth: u8) -> String {
    let a = number(rng, names, depth);
    let b = number(rng, names, 0);
    match rng.u8(..12) {
        0..3 => format!("{}..{a}", rng.u8(..3)),
        3 => format!("{b}..{}", rng.u8(9..20)),
        4 | 5 => takes(rng, 12),
        6 => format!("{{{a}, {b}, 2..3}}"),
        7 => format!("{}({a})", pick(rng, &["digits", "divisors"])),
        8 => format!("digits({a}, {})", rng.u8(2..4)),
        9 => format!("{{2 * d + 1 for d in 0..{b} if d != {}}}", rng.u8(..3)),
        _ => format!(
            "{} upto {a}",
            pick(rng, &["squares", "primes", "fibonacci", "powers(2)", "powers(2)", "powers(3)"])
        ),
    }
}

fn condition(rng: &mut Rng, names: &[&str], depth: u8) -> String {
    let a = number(rng, names, depth);
    match rng.u8(..8) {
        0 | 1 if depth > 0 => format!(
            "({} {} {})",
            condition(rng, names, depth - 1),
            pick(rng, &["and", "or", "and not"]),
            condition(rng, names, depth - 1)
        ),
        2 => format!("{a} {} {}", pick(rng, &["in", "not in"]), set(rng, names, 0)),
        _ => format!("{a} {} {}", pick(rng, &["==", "!=", "<", "<=", ">", ">="]), number(rng, names, 0)),
    }
}

/// Any of the language's expressions over one or two bounded variables. Play may loop, and rules may fail.
pub fn wild_game(rng: &mut Rng) -> String {
    let state: &[&str] = if rng.bool() { &["n"] } else { &["a", "b"] };
    let ranges: Vec<String> =
        state.iter().map(|name| format!("{name} in {}..{}", rng.u8(..8) / 7, rng.u8(4..14))).collect();
    let mut rules =
        format!("param m = {}\nstate {}\nlet w = {}\n", rng.u8(..4), ranges.join(", "), number(rng, state, 1));
    let names = [state, state, &["m", "w"]].concat();
    for _ in 0..rng.usize(1..=3) {
        let looped = rng.bool();
        let inner = [&names[..], &["k", "k"]].concat();
        let known = if looped { &inner } else { &names };
        let mut coordinate = |name: &&str| match rng.u8(..5) {
            0 => number(rng, known, 2),
            1 if state.len() > 1 => (*name).to_owned(),
            _ => format!("{name} - {}", if looped { "k".to_owned() } else { number(rng, known, 1) }),
        };
        rules += &format!("move ({})", state.iter().map(&mut coordinate).collect::<Vec<_>>().join(", "));
        if looped {
            rules += &format!(" for k in {}", set(rng, &names, 1));
        }
        rules += &match rng.u8(..8) {
            0..3 => format!(" if {}\n", condition(rng, known, 1)),
            3 => " if turn == Bob\n".to_owned(),
            _ => "\n".to_owned(),
        };
    }
    if rng.bool() {
        rules += &format!(
            "{} if {}\n",
            pick(rng, &["win", "lose", "draw", "stuck win", "stuck draw"]),
            condition(rng, &names, 1)
        );
    }
    rules
}
