//! Each engine's time and peak memory at two sizes, the second with ten times the positions, and its gain from two threads.

use crate::measure::{best, summary, whowins};
use crate::{DIGITS, GRUNDY, THREE_HEAPS};

const RANGE: &str = "rules:state n; move n - k for k in 3..n // 3";
const DIVISORS: &str = "rules:state n; move n - d for d in divisors(n) if 1 < d < n";
const CIRCLE: &str = "rules:state n in 0..999999; move n * k % 999983 for k in 2..9; lose if n % 100 == 1";
const SMALL_CIRCLE: &str = "rules:state n in 0..99999; move n * k % 99991 for k in 2..9; lose if n % 100 == 1";

pub fn report(word: &str) {
    println!("\n| case | to | time | memory | to | time | memory | two threads |\n|{}", " --- |".repeat(8));
    for (name, games, tops, flags) in [
        ("bit-parallel: squares, outcomes", ["squares"; 2], ["2e7", "2e8"], &[][..]),
        ("bit-parallel: squares, Grundy values", ["squares"; 2], ["1e6", "1e7"], GRUNDY),
        ("per line: three heaps, outcomes", [THREE_HEAPS; 2], ["1000", "2154"], &[]),
        ("per line: Wythoff, Grundy values", ["wythoff"; 2], ["2000", "6325"], GRUNDY),
        ("sparse space: 0.6", ["0.6"; 2], ["1e6", "1e7"], GRUNDY),
        ("sparse space: Grundy's game", ["grundy"; 2], ["1e6", "1e7"], GRUNDY),
        ("sliding window: take 3 to a third, Grundy values", [RANGE; 2], ["3e6", "3e7"], GRUNDY),
        ("block evaluator: extreme digit", [DIGITS; 2], ["2e7", "2e8"], &[]),
        ("block evaluator: subtract a divisor", [DIVISORS; 2], ["1e6", "1e7"], &[]),
        ("breadth first: a circle with 8 moves", [SMALL_CIRCLE, CIRCLE], ["1e5", "1e6"], &[]),
    ] {
        if format!("scaling: {name}").contains(word) {
            let run = |size: usize, threads| {
                best(|run| run.wall, || whowins(&summary(games[size], tops[size], flags), threads))
            };
            let small = run(0, "1");
            let large = run(1, "1");
            let shared = run(1, "2");
            assert_eq!(large.output, shared.output, "{name}");
            print!("| {name} | {} | {:.2} s | {:.0} MB ", tops[0], small.cpu, small.megabytes);
            println!(
                "| {} | {:.2} s | {:.0} MB | {:.1}× |",
                tops[1],
                large.cpu,
                large.megabytes,
                large.wall / shared.wall
            );
        }
    }
}
