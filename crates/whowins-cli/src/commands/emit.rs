//! `whowins emit`

use std::io::Write;

use serde_json::json;
use whowins::{EmitOptions, Language};

use crate::context::Context;
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, Unlimited};

const EXAMPLES: &str = "\
Examples:
  whowins emit box > box.cpp
  whowins emit odd-balls --lang java > Main.java
  whowins emit take:1,3,4 --lang python --to 1e6";

/// Write a contest program that is correct for all that the limits allow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The program's language
    #[arg(long, default_value = "cpp", value_name = "cpp|java|python|rust")]
    lang: String,
    #[command(flatten)]
    unlimited: Unlimited,
    /// If nothing proved fits, use a pattern that is not proved; the first line then says so
    #[arg(long)]
    allow_conjecture: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let mut options = EmitOptions::new(args.lang.parse::<Language>()?);
    options.to = args.unlimited.bound()?;
    options.allow_conjecture = args.allow_conjecture;
    let game = args.game.load(context)?;
    context.catch_interrupt();
    crate::progress::show();
    let program = game.emit(&options, &context.budget)?;
    if context.json {
        let language = options.language.name();
        context
            .print_json(&json!({"language": language, "method": program.approach.name(), "source": program.source}))?;
    } else {
        context.out.write_all(program.source.as_bytes())?;
    }
    Ok(Exit::Answered)
}
