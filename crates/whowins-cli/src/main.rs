//! The `whowins` command.

mod child;
mod commands;
mod context;
mod document;
mod failure;
mod flags;
mod progress;
mod server;

use std::process::ExitCode;

use clap::Parser;

use context::Context;
use failure::Failure;

/// Deeply nested rules are checked and evaluated by recursion.
const STACK_BYTES: usize = 32 << 20;

const EXAMPLES: &str = "\
Examples:
  whowins solve box 1e9
  whowins solve kayles 3 + 4 + 5
  whowins solve rules:'state n; move n - k for k in {1, 3, 4}' 100
  whowins judge my.game < input.txt

`whowins games` lists the built-in games, and `whowins games box` shows how rules are written.";

/// Says who wins a take-away game, from its rules alone.
#[derive(Parser)]
#[command(name = "whowins", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    common: flags::Common,
}

/// Whether `--json` stands among our own arguments, even if they do not parse.
fn wants_json() -> bool {
    std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json")
}

fn run() -> u8 {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => return Failure::Usage(usage).report(wants_json()),
    };
    let mut context = Context::new(&cli.common);
    let result = cli.command.run(&mut context);
    let flushed = context.finish();
    match result.and_then(|exit| flushed.map(|()| exit)) {
        Ok(exit) => exit as u8,
        Err(failure) => failure.report(cli.common.json),
    }
}

fn main() -> ExitCode {
    ExitCode::from(match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => run(),
    })
}
