//! `whowins completions`

use std::io::Write;

use clap::CommandFactory;
use serde_json::json;

use crate::context::Context;
use crate::failure::{Done, Exit};

/// Print a shell's script for tab completion
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(whowins completions bash)")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "whowins", &mut script);
    if context.json {
        context.print_json(&json!({"script": String::from_utf8_lossy(&script)}))?;
    } else {
        context.out.write_all(&script)?;
    }
    Ok(Exit::Answered)
}
