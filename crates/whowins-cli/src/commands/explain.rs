//! `whowins explain`

use whowins::ExplainOptions;
use whowins_json::reply;

use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit};
use crate::files;
use crate::flags::{GameArgs, JudgeLimits, Out};

const EXAMPLES: &str = "\
Examples:
  whowins explain last-ball
  whowins explain my.game --lang zh --program python --out editorial.md

With `--out`, the pictures are saved as SVG beside the file. Without it, they are drawn as text.";

/// Write an editorial: small cases, the pattern, its proof, the strategy and the program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The language of the program: cpp, java, python or rust
    #[arg(long, value_name = "LANGUAGE", default_value = "cpp")]
    program: String,
    #[command(flatten)]
    limits: JudgeLimits,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let mut options = ExplainOptions::default();
    options.locale = context.language.locale;
    options.language = args.program.parse()?;
    options.time_limit = args.limits.time_limit;
    options.memory_limit = args.limits.memory_limit;
    let editorial = game.explain(&options, &context.budget)?;
    let (markdown, figures) = match &args.out.file {
        Some(path) => editorial.to_markdown_with_figures(&path.file_stem().unwrap_or_default().to_string_lossy()),
        None => (editorial.to_markdown(), Vec::new()),
    };
    if let Some(path) = &args.out.file {
        let mut all: Vec<_> = figures.iter().map(|(name, svg)| (path.with_file_name(name), svg.as_bytes())).collect();
        all.push((path.clone(), markdown.as_bytes()));
        files::save_all(&all)?;
    }
    let names = figures.iter().map(|(name, _)| name.as_str()).collect();
    let about = reply::Explain { status: editorial.status().name(), figures: names };
    document::announce(context, &args.out, markdown.as_bytes(), about)?;
    Ok(Exit::Answered)
}
