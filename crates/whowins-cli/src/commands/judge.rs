//! `whowins judge`

use std::io::{self, IsTerminal, Read, Write};

use serde_json::json;

use crate::context::{Context, tell};
use crate::failure::{Done, Exit, Failure};
use crate::flags::GameArgs;

/// Far above any contest's input, and an end to an endless one.
const MAX_INPUT_BYTES: u64 = 256 << 20;

/// Read a contest's input on standard input, and print the contest's output
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  echo 2 3 4 0 | whowins judge box\n  whowins judge my.game < 1.in > 1.out")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
}

fn read_input() -> Result<Vec<u8>, Failure> {
    if io::stdin().is_terminal() {
        tell(&format!("Type the input, and end it with {}.", if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" }));
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| {
        Failure::input(format!("cannot read the input: {cause}"), "give a text file, as in `whowins judge GAME < FILE`")
    })?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        let message = format!("the input is too large: it may have up to {} MiB", MAX_INPUT_BYTES >> 20);
        return Err(Failure::input(message, "judge it in several pieces"));
    }
    Ok(bytes)
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let input = read_input()?;
    context.catch_interrupt();
    crate::progress::show();
    let judgement = game.judge(&input, &context.budget)?;
    judgement.warnings.iter().for_each(|warning| context.warn(warning));
    if context.json {
        context.print_json(&json!({"output": judgement.output}))?;
    } else {
        context.out.write_all(judgement.output.as_bytes())?;
    }
    Ok(Exit::Answered)
}
