//! Times one run of a program.

use std::process::Command;

pub struct Measured {
    /// Seconds on the clock and on the processor, and the peak of resident memory.
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
    pub output: String,
}

pub fn measure(program: &str, arguments: &[&str]) -> Measured {
    let done = Command::new("time")
        .args(["-f", "%e %U %S %M", program])
        .args(arguments)
        .output()
        .expect("GNU time is installed");
    let errors = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success(), "{program} {arguments:?} failed: {errors}");
    let figures: Vec<f64> =
        errors.lines().last().unwrap_or("").split(' ').filter_map(|word| word.parse().ok()).collect();
    let [wall, user, system, kilobytes] = figures[..] else { panic!("GNU time printed {errors}") };
    Measured {
        wall,
        cpu: (user + system).max(0.01),
        megabytes: kilobytes / 1024.0,
        output: String::from_utf8_lossy(&done.stdout).into_owned(),
    }
}

/// The run with the least `time` among `ROUNDS` of them, since other work on the machine only ever adds to it.
pub fn best(time: fn(&Measured) -> f64, run: impl Fn() -> Measured) -> Measured {
    let rounds = std::env::var("ROUNDS").map_or(3, |rounds| rounds.parse().expect("ROUNDS is a number"));
    (0..rounds).map(|_| run()).min_by(|a, b| time(a).total_cmp(&time(b))).expect("there is a round")
}

pub fn whowins(arguments: &[&str], threads: &str) -> Measured {
    measure(env!("CARGO_BIN_EXE_whowins"), &[arguments, &["--json", "--threads", threads]].concat())
}

/// The arguments that count a table.
pub fn summary<'a>(game: &'a str, top: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["table", game, "--to", top, "--summary"], flags].concat()
}
