//! whowins beside C++ written for one game, and beside ogsolve, on one core each. The answers must agree.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::measure::{best, measure, summary, whowins};
use crate::{DIGITS, GRUNDY, THREE_HEAPS};

pub const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

pub fn build(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}

fn baseline(name: &str) -> String {
    let source = format!("{}/benches/speed/baselines/{name}.cpp", env!("CARGO_MANIFEST_DIR"));
    let program = format!("{FOLDER}/{name}");
    build(Command::new("g++").args(["-O2", "-o", &program, &source]));
    program
}

fn ogsolve() -> String {
    let program = format!("{FOLDER}/bin/ogsolve");
    if !Path::new(&program).exists() {
        let install = ["install", "-q", "ogsolve", "--version", "0.0.7", "--root", FOLDER];
        build(Command::new(env!("CARGO")).args(install).env("RUSTFLAGS", "-C target-cpu=native"));
    }
    program
}

fn compare(name: &str, peer: &str, theirs: &[&str], ours: &[&str], agree: impl Fn(&str, &Value) -> bool) {
    let theirs = best(|run| run.cpu, || measure(peer, theirs));
    let ours = best(|run| run.cpu, || whowins(ours, "1"));
    assert!(agree(&theirs.output, &serde_json::from_str(&ours.output).expect("JSON")), "{name}: the answers differ");
    println!("| {name} | {:.2} s | {:.2} s | {:.1}× |", theirs.cpu, ours.cpu, theirs.cpu / ours.cpu);
}

fn text<'a>(result: &'a Value, key: &str) -> &'a str {
    result[key].as_str().expect("a decimal string")
}

pub fn report(word: &str) {
    println!("| case | peer | whowins | ratio |\n| --- | --- | --- | --- |");
    let euler = ["--where", "outcome == lose and x <= y <= z", "--sum", "x + y + z"];
    for (program, game, top, flags, key) in [
        ("squares", "squares", "50000000", &[][..], "lose"),
        ("squares_grundy", "squares", "2000000", GRUNDY, "grundy_sum"),
        ("wythoff_grundy", "wythoff", "1999", GRUNDY, "grundy_sum"),
        ("extreme_digit", DIGITS, "100000000", &[], "lose"),
        ("three_heaps", THREE_HEAPS, "1000", &euler, "sum"),
    ] {
        let name = format!("peer: {program}.cpp to {top}");
        if name.contains(word) {
            compare(&name, &baseline(program), &[top], &summary(game, top, flags), |theirs, ours| {
                theirs.trim() == text(ours, key)
            });
        }
    }
    for (code, top, method) in
        [("0.6", "2000000", "rc"), ("0.161", "2000000", "rc"), ("0.007", "200000", "rc"), ("0.106", "20000000", "rc2s")]
    {
        let name = format!("peer: ogsolve on {code} to {top}");
        // Its checksum ends with the sum of the values.
        let agree = |theirs: &str, ours: &Value| {
            let checksum = theirs
                .split_once("checksum: ")
                .and_then(|(_, rest)| u64::from_str_radix(rest.split_whitespace().next()?, 16).ok());
            checksum.is_some_and(|checksum| {
                text(ours, "grundy_sum").parse().is_ok_and(|sum: u64| sum % 65536 == checksum % 65536)
            })
        };
        if name.contains(word) {
            compare(&name, &ogsolve(), &[code, "-n", top, "-m", method], &summary(code, top, GRUNDY), agree);
        }
    }
    let name = "peer: ogsolve on the period of 0.354";
    let agree = |theirs: &str, ours: &Value| {
        theirs.contains(&format!("length {} and pre-period {}", text(ours, "period"), text(ours, "preperiod")))
    };
    if name.contains(word) {
        compare(
            name,
            &ogsolve(),
            &["0.354", "-n", "20200000", "-m", "rc"],
            &["prove", "0.354", "--grundy", "--timeout", "300"],
            agree,
        );
    }
}
