//! The `whowins` command: a thin door that reads flags, calls the library, and writes text or JSON.

mod child;
mod commands;
mod context;
mod document;
mod failure;
mod files;
mod flags;
mod numbers;
mod progress;
mod server;
mod solutions;

use std::process::ExitCode;

use clap::Parser;

use context::Context;
use failure::Failure;

const EXAMPLES: &str = "\
Examples:
  whowins solve box 1e9
  whowins solve kayles 3 + 4 + 5
  whowins solve rules:'state n; move n - k for k in {1, 3, 4}' 100
  whowins judge my.game input.txt

`whowins games` lists the built-in games, and `whowins games box` shows how rules are written.";

/// Says who wins a two-player game, from its rules alone.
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
    let json = cli.common.json;
    let mut context = Context::new(cli.common);
    let result = cli.command.run(&mut context);
    let flushed = context.finish();
    match result.and_then(|exit| flushed.map(|()| exit)) {
        Ok(exit) => exit as u8,
        Err(failure) => failure.report(json),
    }
}

fn main() -> ExitCode {
    #[cfg(unix)]
    if child::reaper::run_if_asked() {
        return ExitCode::SUCCESS;
    }
    // On a stack that is deep already, the library's calls need not each make one.
    ExitCode::from(whowins_budget::with_deep_stack(run))
}
