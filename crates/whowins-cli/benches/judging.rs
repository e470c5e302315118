//! Times `whowins judge` on every file of four contest problems, as they are written and with every name changed.
//!
//! It needs the real problems in ../shared/games, and fails if a file takes 50 ms or 32 MB. It also times tiny cases
//! that each have their own params, and fails if one takes 20 µs.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use whowins::{Budget, Game};

const MOST_TIME: Duration = Duration::from_millis(50);
const MOST_MEGABYTES: f64 = 32.0;
const REPEATS: usize = 9;
const TINY_CASES: u32 = 100_000;
const MOST_TINY_TIME: Duration = Duration::from_micros(20);

/// The same rules with no title, and with other names for the params, the state and the inputs.
fn renamed(rules: &str) -> Result<String, whowins::Error> {
    let game = Game::parse(rules)?;
    let params = game.params(&Budget::default())?;
    let mut names = game.state();
    names.extend(game.inputs().iter().map(String::as_str));
    names.extend(params.iter().map(|(name, _)| name.as_str()));
    let word = |piece: &str| {
        if names.contains(&piece.trim_end_matches(|c: char| !c.is_alphanumeric())) {
            format!("other_{piece}")
        } else {
            piece.to_owned()
        }
    };
    let lines = rules.split_inclusive('\n').filter(|line| !line.starts_with("name"));
    Ok(lines.flat_map(|line| line.split_inclusive(|c: char| !c.is_alphanumeric())).map(word).collect())
}

/// The median time of a whole run, from the start of the process.
fn time(rules: &Path, input: &Path) -> Result<Duration, Box<dyn Error>> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let start = Instant::now();
        let done =
            Command::new(env!("CARGO_BIN_EXE_whowins")).arg("judge").arg(rules).stdin(File::open(input)?).output()?;
        times.push(start.elapsed());
        if done.stdout != fs::read(input.with_extension("out"))? {
            return Err(format!("a wrong answer on {}", input.display()).into());
        }
    }
    times.sort();
    Ok(times[REPEATS / 2])
}

/// What one case costs on one thread, in a game with no formula, where no two cases have the same params.
fn time_of_a_tiny_case(scratch: &Path) -> Result<Duration, Box<dyn Error>> {
    let (rules, input) = (scratch.join("tiny.game"), scratch.join("tiny.in"));
    fs::write(
        &rules,
        "param a = 1; param b = 2; state n; move n - k for k in {1, a % 7 + 1, a xor b}; cases until eof: n, a, b",
    )?;
    fs::write(
        &input,
        (0..TINY_CASES).map(|case| format!("{} {case} {}\n", case % 21, case + 1 + case % 5)).collect::<String>(),
    )?;
    let start = Instant::now();
    let mut judge = Command::new(env!("CARGO_BIN_EXE_whowins"));
    let done = judge.args(["judge", "--threads", "1"]).arg(rules).stdin(File::open(input)?).output()?;
    if done.status.success() { Ok(start.elapsed() / TINY_CASES) } else { Err("the tiny cases failed".into()) }
}

/// The most memory that any run has held.
#[cfg(unix)]
fn peak_megabytes() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e6 / 1024.0 };
    Some(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss() as f64 / unit)
}

#[cfg(not(unix))]
fn peak_megabytes() -> Option<f64> {
    None
}

fn main() -> Result<(), Box<dyn Error>> {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/games");
    let scratch = tempfile::tempdir()?;
    let mut slowest = Duration::ZERO;
    println!("{:<12}{:>12}{:>12}", "slowest file", "as written", "renamed");
    for name in ["box", "odd-balls", "last-ball", "sweet"] {
        let written = games.join(name).join("rules.game");
        let other = scratch.path().join("other.game");
        fs::write(&other, renamed(&fs::read_to_string(&written)?)?)?;
        let mut worst = [Duration::ZERO; 2];
        for entry in fs::read_dir(games.join(name))? {
            let input = entry?.path();
            if input.extension().is_some_and(|end| end == "in") {
                worst = [worst[0].max(time(&written, &input)?), worst[1].max(time(&other, &input)?)];
            }
        }
        println!("{name:<12}{:>12.1?}{:>12.1?}", worst[0], worst[1]);
        slowest = slowest.max(worst[0]).max(worst[1]);
    }
    let peak = peak_megabytes();
    peak.iter().for_each(|peak| println!("peak memory: {peak:.1} MB"));
    let tiny = time_of_a_tiny_case(scratch.path())?;
    println!("a tiny case with its own params: {tiny:.1?}");
    if slowest >= MOST_TIME || tiny >= MOST_TINY_TIME || peak.is_some_and(|peak| peak >= MOST_MEGABYTES) {
        Err("over the target".into())
    } else {
        Ok(())
    }
}
