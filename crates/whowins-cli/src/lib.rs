//! The `whowins` command: a thin door that reads flags, calls the library, and writes text or JSON.
//!
//! This crate is private to whowins and promises no Rust interface: use the `whowins` crate.

mod child;
mod commands;
mod context;
mod document;
mod failure;
mod files;
mod flags;
mod language;
mod numbers;
mod progress;
mod server;
mod solutions;
mod usage;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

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

/// The whole command line.
fn command() -> clap::Command {
    language::with_flag(Cli::command())
}

fn answer(arguments: &[OsString]) -> u8 {
    // These two also say how to tell that the arguments do not parse.
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    let json = own.iter().any(|argument| argument == "--json");
    let language = language::Choice::of(own, json);
    let named = [OsString::from("whowins")].into_iter().chain(arguments.iter().cloned());
    let cli = match command().try_get_matches_from(named).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => return Failure::Usage(usage).report(json, language.locale),
    };
    let json = cli.common.json;
    let mut context = Context::new(cli.common, language);
    let result = cli.command.run(&mut context);
    let flushed = context.finish();
    match result.and_then(|exit| flushed.map(|()| exit)) {
        Ok(exit) => exit as u8,
        Err(failure) => failure.report(json, language.locale),
    }
}

/// Runs the command with these arguments, and gives its exit code. It is for once in a process.
///
/// `again` is a program and its first arguments, by which another process gets here.
pub fn run(again: &[OsString], arguments: &[OsString]) -> u8 {
    #[cfg(unix)]
    if child::reaper::run_if_asked(again, arguments) {
        return 0;
    }
    #[cfg(not(unix))]
    let _ = again;
    // On a stack that is deep already, the library's calls need not each make one.
    whowins_budget::with_deep_stack(|| answer(arguments))
}
