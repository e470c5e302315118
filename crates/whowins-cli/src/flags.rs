//! The flags that commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use whowins::{Game, Integer, Method, Value};
use whowins_words::words;

use crate::context::Context;
use crate::document::shortened;
use crate::failure::Failure;
use crate::numbers::{bytes, looks_like_heaps, megabytes, seconds};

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
    /// A .game file, a built-in game, a code (0.77, 0.3F, 0.[3]), take:1,3,7,8 or rules:'state n; move n - 1'
    #[arg(value_name = "GAME")]
    pub game: String,
    /// A param's value: m=5, takes=1,4, a=4,5,1,3, s=abba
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
        let mut game = Game::load_within(&self.game, &context.budget)?;
        for setting in &self.set {
            let (name, value) = assignment("--set", setting, &["m=5", "takes=1,4"])?;
            game = game.with_param_within(name, value, &context.budget)?;
        }
        if self.misere {
            game = game.misere();
        }
        if let Some(player) = &self.first {
            game = game.with_first(player)?;
        }
        game.warnings_within(&context.budget).iter().for_each(|warning| context.warn(warning));
        Ok(game)
    }
}

/// Whether an answer may rest on a guess.
#[derive(Args)]
pub struct Trust {
    /// If a search is too slow, use a rule over lists that is not proved; a warning then says so
    #[arg(long)]
    allow_conjecture: bool,
}

impl Trust {
    pub fn grant(&self, game: Game) -> Game {
        if self.allow_conjecture { game.allowing_conjecture() } else { game }
    }

    /// Warns where a guess was used.
    pub fn disclose(method: Method, context: &Context) {
        if method == Method::Conjecture {
            context.caution(&words!(
                "this rests on a conjecture, and may be wrong; `whowins prove` shows how far it was checked",
                "这个结果依赖猜想，可能有错；`whowins prove` 可以显示它被检验到什么程度"
            ));
        }
    }
}

/// The two sides of a flag's `NAME=VALUE`.
pub fn assignment<'a>(flag: &str, text: &'a str, examples: &[&str]) -> Result<(&'a str, &'a str), Failure> {
    match text.split_once(['=', '＝']) {
        Some((name, value)) => Ok((name.trim(), value)),
        None => {
            let examples = words!(" or ", " 或 ").between(examples.iter().map(|example| format!("`{flag} {example}`")));
            Err(Failure::input(
                words!("`{flag} {text}` has no `=`", "`{flag} {text}` 中没有 `=`"),
                words!("write it like {examples}", "可以这样写：{examples}"),
            ))
        }
    }
}

/// A position, or a sum of them.
#[derive(Args)]
pub struct InputArgs {
    /// The game's inputs, such as 6, 1e9, 2^64-1, the list 3,3,5 or the text 0110; a + between spaces adds another heap
    #[arg(value_name = "INPUTS", allow_negative_numbers = true)]
    pub inputs: Vec<String>,
}

impl InputArgs {
    /// The inputs of each term of the sum.
    pub fn terms(&self, game: &Game, context: &Context) -> Result<Vec<Vec<Value>>, Failure> {
        let input = |(index, word): (usize, &String)| {
            let value = game.parse_input(index, word, &context.budget)?;
            if matches!(value, Value::Number(_)) && looks_like_heaps(word, &context.budget) {
                let read = shortened(&value.to_string());
                context.caution(&words!(
                    "`{word}` is read as the one number {read}; for a sum of heaps, give each `+` as its own argument",
                    "`{word}` 被读作一个数 {read}；要表示几堆之和，请在每个 `+` 的两边加上空格"
                ));
            }
            Ok(value)
        };
        let term = |words: &[String]| match words {
            [] if self.inputs.is_empty() && game.inputs().is_empty() => Ok(Vec::new()),
            [] if self.inputs.is_empty() => {
                Err(Failure::Missing(words!("its <INPUTS>: {}", "输入 <INPUTS>：{}", game.inputs().join(", "))))
            }
            [] => Err(Failure::input(
                words!("a `+` lacks numbers on one side", "`+` 的一边缺少数"),
                words!("write a sum like `3 + 4 + 5`", "游戏之和写成 `3 + 4 + 5`"),
            )),
            _ => words.iter().enumerate().map(input).collect(),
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
    pub fn bound(&self, context: &Context) -> Result<Option<Integer>, Failure> {
        Ok(self.to.as_deref().map(|text| Integer::parse_within(text, &context.budget)).transpose()?)
    }
}

/// What a judge gives one run of a program.
#[derive(Args)]
pub struct JudgeLimits {
    /// The judge's time limit, which the program must fit [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The judge's memory limit, such as 64M or 1G; a bare number is in MiB [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = megabytes)]
    pub memory_limit: Option<u64>,
}

/// Where a result goes. A shell's `>` may change the encoding, as PowerShell's does, and it empties the file first.
#[derive(Args)]
pub struct Out {
    /// The file to write, in place of standard output
    #[arg(id = "out", long = "out", short, value_name = "FILE")]
    pub file: Option<PathBuf>,
}
