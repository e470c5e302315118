//! `whowins emit`

use whowins::{EmitOptions, Language};
use whowins_json::reply;

use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, JudgeLimits, Out, Unlimited};

const EXAMPLES: &str = "\
Examples:
  whowins emit box --out box.cpp
  whowins emit odd-balls --out Main.java
  whowins emit take:1,3,4 --lang python --to 1e6";

/// Write a contest program that is correct for all that the limits allow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The program's language [default: by the file's name, or cpp]
    #[arg(long, value_name = "cpp|java|python|rust")]
    lang: Option<String>,
    #[command(flatten)]
    unlimited: Unlimited,
    /// If nothing proved fits, use a pattern that is not proved; the first line then says so
    #[arg(long)]
    allow_conjecture: bool,
    #[command(flatten)]
    limits: JudgeLimits,
    #[command(flatten)]
    out: Out,
}

impl Args {
    fn language(&self) -> Result<Language, whowins::Error> {
        let by_ending = || self.out.file.as_ref()?.extension()?.to_str()?.parse().ok();
        match &self.lang {
            Some(name) => name.parse(),
            None => Ok(by_ending().unwrap_or(Language::Cpp)),
        }
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let mut options = EmitOptions::new(args.language()?);
    options.to = args.unlimited.bound(context)?;
    options.allow_conjecture = args.allow_conjecture;
    options.time_limit = args.limits.time_limit;
    options.memory_limit = args.limits.memory_limit;
    let game = args.game.load(context)?;
    crate::progress::show();
    let program = game.emit(&options, &context.budget)?;
    document::deliver_text(context, &args.out, &program.source, reply::Emit::of(&program, options.language))?;
    Ok(Exit::Answered)
}
