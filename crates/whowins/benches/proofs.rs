//! How long `prove` takes, formula included: `cargo bench -p whowins --bench proofs [-- classics|families]`.

#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use whowins::{Budget, Game, ProveOptions, Status};
use whowins_testkit::{classics, families};

/// The time to a proof, if there is one within `limit`.
fn time(game: &str, grundy: bool, limit: Duration) -> Option<Duration> {
    let start = Instant::now();
    let options = if grundy { ProveOptions::default().with_grundy() } else { ProveOptions::default() };
    let pattern = Game::load(game)
        .and_then(|game| game.prove(&options, &Budget::default().with_timeout(limit)))
        .expect("the rules are sound");
    Some(start.elapsed()).filter(|spent| pattern.status == Status::Proved && *spent < limit)
}

/// All but one must be proved in 100 ms, by the median of five runs. Odd balls first seeks a law for its params.
fn run_classics() -> bool {
    let within = |classic: &whowins_testkit::Classic| {
        let mut times =
            [(); 5].map(|()| time(&classic.game, classic.grundy, Duration::from_secs(5)).unwrap_or(Duration::MAX));
        times.sort();
        println!("{:8.1} ms  {}", times[2].as_secs_f64() * 1e3, classic.name);
        times[2] < Duration::from_millis(100)
    };
    classics().iter().filter(|classic| !within(classic)).count() <= 1
}

/// At least 89% must be proved in a second each, which is just under the share that is.
fn run_families() -> bool {
    let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for member in families() {
        let proved = time(&format!("rules:{}", member.rules), false, Duration::from_secs(1)).is_some();
        if !proved {
            println!("not proved, {}: {}", member.family, member.rules.trim().replace('\n', "; "));
        }
        let count = counts.entry(member.family).or_default();
        *count = (count.0 + usize::from(proved), count.1 + 1);
    }
    counts.iter().for_each(|(family, (proved, all))| println!("{proved:3} of {all:3}  {family}"));
    let (proved, all) = counts.values().fold((0, 0), |total, count| (total.0 + count.0, total.1 + count.1));
    println!("{proved:3} of {all:3}  in all");
    100 * proved >= 89 * all
}

fn main() -> ExitCode {
    let skipped = |other: &str| std::env::args().any(|argument| argument == other);
    let passed = [skipped("families") || run_classics(), skipped("classics") || run_families()];
    if passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
