//! `whowins judge`

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use whowins::ErrorKind;
use whowins_json::reply;
use whowins_words::{Words, words};

use crate::context::{Context, tell};
use crate::document;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, Out, Trust};

/// Far above any contest's input, and an end to an endless one.
const MAX_INPUT_BYTES: u64 = 256 << 20;

/// Read a contest's input, and print the contest's output
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  echo 2 3 4 0 | whowins judge box\n  whowins judge my.game 1.in --out 1.out")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The contest's input [default: standard input]
    #[arg(value_name = "FILE")]
    input: Option<PathBuf>,
    /// Refuse input that breaks the limits, the promises or the layout
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    out: Out,
}

fn open(path: Option<&Path>) -> io::Result<Box<dyn Read>> {
    if let Some(path) = path {
        return Ok(Box::new(File::open(path)?));
    }
    if io::stdin().is_terminal() {
        tell(&format!("Type the input, and end it with {}.", if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" }));
    }
    Ok(Box::new(io::stdin()))
}

/// The whole input, unless it needs more than `memory` bytes. No path, or `-`, means standard input.
pub(super) fn read_input(path: Option<&Path>, memory: u64) -> Result<Vec<u8>, Failure> {
    let path = path.filter(|path| *path != "-");
    let mut bytes = Vec::new();
    let most = memory.min(MAX_INPUT_BYTES);
    open(path).and_then(|input| input.take(most + 1).read_to_end(&mut bytes)).map_err(|cause| {
        let name = path.map_or(words!("the input", "输入"), |path| Words::verbatim(path.display()));
        Failure::input(
            words!("cannot read {name}: {cause}", "无法读取 {name}：{cause}"),
            words!("give a text file, as in `whowins judge GAME FILE`", "请给出文本文件，如 `whowins judge GAME FILE`"),
        )
    })?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        let message =
            words!("the input is too large: it may have up to {} MiB", "输入太大：最多 {} MiB", MAX_INPUT_BYTES >> 20);
        return Err(Failure::input(message, words!("judge it in several pieces", "请分成几份评测")));
    }
    if bytes.len() as u64 > memory {
        let message =
            words!("out of memory: the input has more than {memory} bytes", "内存不够：输入超过了 {memory} 字节");
        let hint = words!(
            "judge it in several pieces, or allow more memory (`--max-memory`)",
            "请分成几份评测，或者给更多的内存（`--max-memory`）"
        );
        return Err(Failure::Own { kind: ErrorKind::Memory, message, hint });
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// The bytes that `--max-memory` and the system allow.
pub(super) fn allowed_memory(context: &Context) -> u64 {
    let default = whowins_budget::Budget::root();
    context.flags.max_memory.map_or(default.memory_left(), |bytes| default.with_memory(bytes).memory_left())
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.trust.grant(args.game.load(context)?);
    let memory = allowed_memory(context);
    let input = read_input(args.input.as_deref(), memory)?;
    context.catch_interrupt();
    crate::progress::show();
    let budget = context.budget.with_memory(memory - input.len() as u64);
    if args.strict {
        game.validate(&input, &budget)?;
    }
    let judgement = game.judge(&input, &budget)?;
    judgement.warnings.iter().for_each(|warning| context.warn(warning));
    Trust::disclose(judgement.method, context);
    let reply = reply::Judge { output: &judgement.output, method: judgement.method.name() };
    document::deliver_text(context, &args.out, &judgement.output, reply)?;
    Ok(Exit::Answered)
}
