//! Eight contest problems with lists: beside their C++, without the JIT, and at ten times the size.
//!
//! It needs python3, and the real problems in ../shared/lists.

use std::fmt::Display;
use std::fs;
use std::process::Command;

use whowins_testkit::Rng;

use crate::measure::{Measured, best, measure};
use crate::peers::{FOLDER, build};

const PROBLEMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/lists");

/// Each problem, the script of its large input, and what writes an input that is ten times as large.
type Problem = (&'static str, &'static str, fn(&mut Rng) -> String);

fn line<T: Display>(count: usize, mut item: impl FnMut() -> T) -> String {
    (0..count).map(|_| format!("{} ", item())).collect::<String>() + "\n"
}

/// A line that is led by its length.
fn counted<T: Display>(count: usize, item: impl FnMut() -> T) -> String {
    format!("{count} {}", line(count, item))
}

fn word(len: usize, letters: &[u8], rng: &mut Rng) -> String {
    (0..len).map(|_| char::from(letters[rng.usize(..letters.len())])).collect()
}

fn ring(rng: &mut Rng) -> String {
    let places = 22_136;
    let mut steps = || {
        let mut steps: Vec<usize> = (9..places - 4).chain([rng.usize(1..9)]).collect();
        rng.shuffle(&mut steps);
        counted(steps.len(), || steps.pop().unwrap_or(1))
    };
    format!("{places}\n{}{}", steps(), steps())
}

fn gem_bags(rng: &mut Rng) -> String {
    let bag = |rng: &mut Rng| counted(rng.usize(5..=10), || rng.u8(1..=8));
    line(25, || format!("8 24 {}\n{}", rng.u8(4..=19), line(24, || bag(rng)))) + "0 0 0\n"
}

fn listed_takes(rng: &mut Rng) -> String {
    let mut largest = [150, 500, 2000, 10_000].into_iter().cycle();
    let case = || {
        let most = largest.next().unwrap_or(1);
        counted(100, || rng.u32(1..=most)) + &counted(100, || counted(100, || rng.u32(..=10_000)))
    };
    line(200, case) + "0\n"
}

fn word_chain(rng: &mut Rng) -> String {
    let letters: Vec<u8> = (b'a'..=b'z').chain(b'A'..=b'Z').collect();
    counted(2_000_000, || word(8, &letters, rng))
}

const ALL: [Problem; 8] = [
    ("take-from-either-end", "large.py", |rng| counted(15_811, || rng.i32(-1_000_000_000..=1_000_000_000))),
    ("grid-walk-plus-minus", "large-1.py", |rng| format!("6325 {}", counted(6325, || word(6325, b"+-", rng)))),
    ("own-steps-round-a-ring", "large.py", ring),
    ("gem-bags-bonus-turn", "large.py", gem_bags),
    ("two-rows-take-any-end", "large.py", |rng| counted(100, || format!("37 {}", line(74, || rng.u32(1..=10_000))))),
    ("listed-takes-many-sets", "large.py", listed_takes),
    ("reach-total-without-repeats", "large.py", |_| "23 202\n23 230\n23 248\n23 252\n".to_owned()),
    ("word-chain-three-letters", "large.py", word_chain),
];

/// Runs a command with a file as its input. A short run is repeated, since GNU time counts hundredths of a second.
fn fed(input: &str, command: &[&str]) -> Measured {
    let run = |times: u32| {
        let script = format!("for _ in $(seq {times}); do \"$@\" < \"$0\" || exit; done");
        let all = best(|run| run.cpu, || measure("sh", &[&["-c", &script, input], command].concat()));
        Measured { cpu: all.cpu / f64::from(times), ..all }
    };
    let once = run(1);
    if once.cpu > 0.3 { once } else { Measured { cpu: run(10).cpu, ..once } }
}

pub fn report(word: &str) {
    println!(
        "\n| problem | C++ | whowins | ratio | memory | interpreted | ten times | memory |\n|{}",
        " --- |".repeat(8)
    );
    for (name, script, tenfold) in ALL.into_iter().filter(|(name, ..)| format!("contest: {name}").contains(word)) {
        let [peer, input] = ["", ".in"].map(|ending| format!("{FOLDER}/{name}{ending}"));
        let [rules, solution, script] =
            ["rules.game", "solution.cpp", script].map(|file| format!("{PROBLEMS}/{name}/{file}"));
        build(Command::new("g++").args(["-O2", "-o", &peer, &solution]));
        build(Command::new("python3").arg(script).stdout(fs::File::create(&input).expect("the folder is there")));
        let judge = [env!("CARGO_BIN_EXE_whowins"), "judge", &rules, "--threads", "1"];
        let (theirs, ours) = (fed(&input, &[&peer]), fed(&input, &judge));
        let interpreted = fed(&input, &[&["env", "WHOWINS_JIT=off"], &judge[..]].concat());
        assert!(theirs.output == ours.output && ours.output == interpreted.output, "{name}: the answers differ");
        fs::write(&input, tenfold(&mut Rng::with_seed(1))).expect("the folder is there");
        let larger = fed(&input, &judge);
        print!("| {name} | {:.3} s | {:.3} s | {:.2}× ", theirs.cpu, ours.cpu, theirs.cpu / ours.cpu);
        println!(
            "| {:.0} MB | {:.2} s | {:.2} s | {:.0} MB |",
            ours.megabytes, interpreted.cpu, larger.cpu, larger.megabytes
        );
    }
}
