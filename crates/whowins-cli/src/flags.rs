//! The flags that commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;
use whowins::{Game, Integer};

use crate::context::Context;
use crate::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Print one JSON object, errors included
    #[arg(long, global = true)]
    pub json: bool,
    /// The memory to use at most, such as 512M or 2G [default: what is safe here]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub max_memory: Option<u64>,
    /// Give up after this many seconds [default: only open-ended searches do]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Say on standard error which method runs, and why
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

/// GAME and the flags that change it.
#[derive(Args)]
pub struct GameArgs {
    /// A .game file, a built-in game, an octal code (0.77), take:1,3,7,8 or rules:'state n; move n - 1'
    #[arg(value_name = "GAME")]
    pub game: String,
    /// A param's value: m=5, takes=1,4
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Swap win and lose in every ending
    #[arg(long)]
    pub misere: bool,
    /// The player who starts
    #[arg(long, value_name = "NAME")]
    pub first: Option<String>,
}

impl GameArgs {
    /// Loads the game, and prints its warnings.
    pub fn load(&self, context: &Context) -> Result<Game, Failure> {
        let mut game = Game::load(&self.game)?;
        for setting in &self.set {
            let (name, value) = setting.split_once(['=', '＝']).ok_or_else(|| {
                Failure::input(
                    format!("`--set {setting}` has no `=`"),
                    "write it like `--set m=5` or `--set takes=1,4`",
                )
            })?;
            game = game.with_param(name.trim(), value)?;
        }
        if self.misere {
            game = game.misere();
        }
        if let Some(player) = &self.first {
            game = game.with_first(player)?;
        }
        game.warnings().iter().for_each(|warning| context.warn(warning));
        Ok(game)
    }
}

/// A position, or a sum of them.
#[derive(Args)]
pub struct InputArgs {
    /// The game's numbers, such as 6, 1e9 or 2^64-1; a + between spaces adds another heap
    #[arg(value_name = "INPUTS", required = true, allow_negative_numbers = true)]
    pub inputs: Vec<String>,
}

impl InputArgs {
    /// The inputs of each term of the sum.
    pub fn terms(&self, context: &Context) -> Result<Vec<Vec<Integer>>, Failure> {
        let term = |words: &[String]| {
            if words.is_empty() {
                return Err(Failure::input("a `+` lacks numbers on one side", "write a sum like `3 + 4 + 5`"));
            }
            let number = |word: &String| {
                let value: Integer = word.parse()?;
                if word.contains('+') && word.split('+').all(|side| side.trim().parse::<u64>().is_ok()) {
                    context.caution(&format!("`{word}` is read as the one number {value}; for a sum of heaps, give each `+` as its own argument"));
                }
                Ok(value)
            };
            words.iter().map(number).collect()
        };
        self.inputs.split(|word| matches!(word.as_str(), "+" | "＋")).map(term).collect()
    }
}

/// The bound for what `limits` leaves open.
#[derive(Args)]
pub struct Unlimited {
    /// How large a number may be that is read and has no limit [default: 10^18]
    #[arg(long, value_name = "N")]
    to: Option<String>,
}

impl Unlimited {
    pub fn bound(&self) -> Result<Option<Integer>, Failure> {
        Ok(self.to.as_deref().map(str::parse).transpose()?)
    }
}

/// A size such as `2G`, `512MB`, `1.5GiB` or `1000000`. Units are powers of 1024.
fn bytes(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let body = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let unit =
        ['k', 'm', 'g', 't'].into_iter().zip(1..).find_map(|(unit, power)| Some((body.strip_suffix(unit)?, power)));
    let (amount, power) = unit.unwrap_or((body, 0));
    let size = amount.trim().parse::<f64>().ok().map(|amount| amount * 1024_f64.powi(power));
    size.filter(|size| size.is_finite() && *size >= 1.0)
        .map(|size| size as u64)
        .ok_or_else(|| "write a size like 512M or 2G".to_owned())
}

/// A time such as `30`, `0.5` or `30s`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let count = text.strip_suffix('s').unwrap_or(text).trim().parse::<f64>().ok().filter(|count| *count >= 0.0);
    // No run lasts a century, and the clock can add that much.
    count
        .map(|count| Duration::from_secs_f64(count.min(3e9)))
        .ok_or_else(|| "write a number of seconds, like 30 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_read_as_people_write_them() {
        assert_eq!(["2G", "2048mb", "2 GiB", "2147483648"].map(bytes), [const { Ok(2 << 30) }; 4]);
        assert!(["", "G", "-1M", "0", "nan", "inf", "2X"].iter().all(|text| bytes(text).is_err()));
        assert_eq!(seconds("0.5s"), Ok(Duration::from_millis(500)));
        assert!(["", "-1", "nan", "5m"].iter().all(|text| seconds(text).is_err()));
    }
}
