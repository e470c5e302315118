//! `whowins explain`

use std::path::PathBuf;

use serde_json::json;
use whowins::ExplainOptions;

use crate::context::Context;
use crate::document::{self, Lang};
use crate::failure::{Done, Exit};
use crate::flags::GameArgs;

const EXAMPLES: &str = "\
Examples:
  whowins explain last-ball
  whowins explain my.game --lang zh --program python --out editorial.md";

/// Write an editorial: small cases, the pattern, its proof, the strategy and the program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The language of the text
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Lang,
    /// The language of the program: cpp, java, python or rust
    #[arg(long, value_name = "LANGUAGE", default_value = "cpp")]
    program: String,
    /// The file to write, with its pictures as SVG beside it [default: standard output, with pictures as text]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let mut options = ExplainOptions::default();
    options.locale = args.lang.into();
    options.language = args.program.parse()?;
    context.catch_interrupt();
    let editorial = game.explain(&options, &context.budget)?;
    let mut files = Vec::new();
    let mut markdown = editorial.to_markdown();
    if let Some(out) = &args.out {
        let figures;
        (markdown, figures) =
            editorial.to_markdown_with_figures(&out.file_stem().unwrap_or_default().to_string_lossy());
        for (name, svg) in figures {
            document::save(&out.with_file_name(&name), svg.as_bytes())?;
            files.push(name);
        }
    }
    let about = json!({"status": editorial.status().name(), "figures": files});
    document::deliver(context, args.out.as_deref(), markdown.as_bytes(), about)?;
    Ok(Exit::Answered)
}
