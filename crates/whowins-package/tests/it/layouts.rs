//! Every kind of field, `cases` line and limit, on right inputs and on slips in them.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::{assert_agreement, setup};

/// Rules, and inputs that keep them.
const FORMATS: &[(&str, &[&str])] = &[
    ("state n", &["1\n0\n20\n"]),
    ("state n; cases n in 1..3", &[""]),
    ("state n; read top; limits n in 1..4; cases n in {1, top}: _", &["3\n1\n2\n"]),
    ("state n; limits t in 1..3, n in 2..t * 5; read t; cases t: n", &["2\n10\n2\n"]),
    ("state a, b; cases until 0: a, b", &["1 2\n0 3\n0 0\n"]),
    ("state n; cases until 0: n[3]", &["1 2 0\n0 0 0\n"]),
    ("state n; cases until 0: n[]", &["2 1 0\n1 0\n0\n"]),
    ("state s: text; cases until 0: s", &["ab\n00\n0\n"]),
    ("param k = 1; state n, s: text; cases until 0: n, k, s", &["1 0\nab\n0 0 0\n"]),
    ("state s: text; limits len(s) in n..n; cases until eof: n, s", &["2\nab\n0\n\n1\nc\n", "0\n\n"]),
    ("param g = [\"a\"]; state n; start -> 0; limits g in \".#\"; cases until 0: h, w, g[h][w]", &["2 2\n.#\n..\n1 0\n\n0 0\n"]),
    ("param e = [(1, 2)]; state v; assume tree(e, n); cases until 0: n, v, e[n - 1]", &["3 1\n1 2\n3 2\n1 1\n0 0\n"]),
    ("param a = [1]; state x, y; cases until -1: x, y, a[2]", &["1 2\n-1 3\n-1 -1\n"]),
    ("state a: list; cases until 2: a[]", &["1 5\n0\n2\n"]),
    (
        "param takes = {1}; state n; limits takes in 1..5, len(takes) in 1..2, n in 0..max(takes), total(takes) in 3..9
         cases until 0: k, takes[k], m; cases m: heaps, n[heaps]",
        &["3\n2 1 2\n2\n1\n2\n0\n\n1\n3\n0\n0\n"],
    ),
    (
        "param next = [[1]]; state v; limits next in 0..n - 1, v in 0..n - 1, len(each next) in 0..2
         assume acyclic([(u, w) for u in indices(next) for w in next[u]])
         cases until eof: n, next[n][]; cases until 0: m, v[m]",
        &["3\n2 1 2\n1 2\n0\n2\n0 1\n0\n1\n0\n0\n"],
    ),
    (
        "state x, k; let twice = 2 * x; limits x in 1..9, k in 1..x, total(x) in 2..m * 5; read m, (x, _, k)[m]
         assume twice % k == 0; assume m < 3",
        &["2\n3 0 3\n4 -1 2\n"],
    ),
    ("state a, b; limits a in 0..3, b in a..9; read k, a[k]; cases until eof: b[k]", &["2\n1 2\n1 2\n3 4\n"]),
    ("state s: text; limits len(s) in 1..2, s in \"a\"..\"c\", total(len(s)) in 3..4; read s[]", &["2\nab\nc\n"]),
    ("state z; start a: bag -> 0; assume a[0] < 2; cases until eof: a[]", &["3 3 1 2\n2 0 0\n"]),
    ("state z; start a: bag of list -> 0; assume a[0] == [1]; read a[][]", &["2\n2 1 1\n1 1\n"]),
    (
        "param a = [1]; param b = [\"x\"]; param m = [[[1]]]; state i; start -> 0; limits m in 0..2, total(len(each m)) in 0..4
         read n; read (a, b)[n], m[n][2][], _[n]; assume distinct(b)",
        &["2\n1 x\n2 y\n1 2 0\n0 2 1 1\n0 0\n"],
    ),
    (
        "param arcs = [(1, \"a\", (2, 3))]; param p = (1, \"a\"); state i; limits arcs in (1..n, \"ab\", (0..1, 2..3)), p in 1..2
         limits p in \"xy\", total(arcs) in 0..10; read n, p, i, arcs[2]",
        &["2 1 xy 0\n1 a 0 2\n2 ba 1 3\n"],
    ),
    (
        "param v = {\"a\"}; param w = {\"a\"}; state i; limits v in \"abc\", len(w) in 0..2; cases until 0: i, k, v[k], w",
        &["1 2\nab\naab\n1 0\n\nc\n0 0 0\n"],
    ),
    (
        "param n = 1; param m = n + 1; param fixed = [1, 2]; state 石子; limits 石子 in fixed[0]..m; cases until eof: n, 石子
         print c; read c",
        &["-1\n2 3\n1 2\n"],
    ),
    (
        "state source, lambda: text; limits lambda in \"\\\"\\\\'#石😀\", source in -2..2; assume lambda != \"\\\"\\\"\\\"\"",
        &["1\n\"\\石😀\n2\n\"\"\n"],
    ),
];

const PIECES: &[&str] = &[
    "", " ", "\n", "0", "1", "2", "3", "9", "-", "-1", "+", "a", "b", "#", "\"", "0\n", "0 ", "\r", "\t", "\u{3000}",
    "\u{200b}", "\u{feff}", "\u{85}", "１", "石", "_", "\u{1a}",
];

fn slip(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = input.split_inclusive(|&byte| byte == b'\n').collect();
    let mut bytes = input.to_vec();
    let at = rng.usize(..=bytes.len());
    match rng.usize(..6) {
        0 if !lines.is_empty() => {
            let line = lines.remove(rng.usize(..lines.len()));
            (0..rng.usize(..3)).for_each(|_| lines.insert(rng.usize(..=lines.len()), line));
            return lines.concat();
        }
        1..4 if bytes.get(at).is_some_and(u8::is_ascii_digit) => bytes[at] = rng.u8(b'0'..b'6'),
        _ => drop(bytes.splice(at..bytes.len().min(at + rng.usize(..2)), rng.choice(PIECES).unwrap().bytes())),
    }
    bytes
}

#[test]
#[ignore = "needs python3"]
fn the_validator_accepts_what_strict_reading_accepts() {
    let mut rng = Rng::with_seed(1);
    for (rules, right) in FORMATS {
        let setup = setup(rules);
        let right: Vec<Vec<u8>> = right.iter().map(|input| input.as_bytes().to_vec()).collect();
        assert_eq!(assert_agreement(&setup, &right), right.len(), "{rules}");
        let mut slips = Vec::new();
        for _ in 0..250 {
            let start = rng.choice(&right).unwrap().clone();
            slips.push((0..rng.usize(1..3)).fold(start, |input, _| slip(&input, &mut rng)));
        }
        assert!(assert_agreement(&setup, &slips) < slips.len(), "{rules}");
    }
}

#[test]
#[ignore = "needs python3, and the real problems in ../shared"]
#[allow(clippy::disallowed_methods)]
fn the_real_problems_are_laid_out_strictly_as_far_as_a_format_can_tell() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let listed = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut passed = 0;
    for folder in ["games", "numbers", "lists"].into_iter().flat_map(|kind| listed(shared.join(kind))) {
        let Ok(rules) = fs::read_to_string(folder.join("rules.game")) else { continue };
        let files = listed(folder.clone()).filter(|path| path.extension().is_some_and(|ending| ending == "in"));
        let inputs = Vec::from_iter(files.map(|path| fs::read(path).unwrap()).filter(|input| input.len() < 20_000));
        if assert_agreement(&setup(&rules), &inputs) == inputs.len() {
            passed += 1;
        } else {
            println!("{} has another layout", folder.display());
        }
    }
    assert!(passed >= 90, "{passed}");
}
