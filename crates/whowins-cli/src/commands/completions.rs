//! `whowins completions`

use whowins_json::reply;

use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit};
use crate::flags::Out;

/// Print a shell's script for tab completion
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(whowins completions bash)")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::command(), "whowins", &mut script);
    let script = &String::from_utf8_lossy(&script);
    document::deliver_text(context, &args.out, script, reply::Completions { script })?;
    Ok(Exit::Answered)
}
