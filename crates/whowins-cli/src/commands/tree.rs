//! `whowins tree`

use whowins::TreeOptions;
use whowins_json::reply;

use crate::context::{Context, tell};
use crate::document::{self, Lang};
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, InputArgs, Out};

const EXAMPLES: &str = "\
Examples:
  whowins tree box 6 --out play.svg
  whowins tree kayles 3 + 4 --strategy --out strategy.svg
  whowins tree wythoff 2 3 --format dot
  whowins tree ends --set a=8,15,3,7 --out play.svg";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "gv")]
    Dot,
}

/// Draw the graph of play from a position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
    /// Keep only the winner's reply to every defence
    #[arg(long)]
    strategy: bool,
    /// Cut the graph at this many positions, up to 200
    #[arg(long, value_name = "N", default_value_t = TreeOptions::default().nodes)]
    nodes: usize,
    #[command(flatten)]
    out: Out,
    /// [default: by the file's name, or svg]
    #[arg(long)]
    format: Option<Format>,
    /// The language of the labels
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Lang,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let terms = args.inputs.terms(&game, context)?;
    let out = args.out.file.as_deref();
    let format = document::format(args.format, out, Format::Svg)?;
    let mut options = TreeOptions::default();
    options.strategy = args.strategy;
    options.nodes = args.nodes;
    options.locale = args.lang.into();
    let tree = game.tree_values(&terms, &options, &context.budget)?;
    if tree.is_cut() {
        let other = if args.strategy { "" } else { ", and `--strategy` needs fewer" };
        tell(&format!("note: the graph is cut to stay readable; `--nodes` allows more positions{other}"));
    }
    let text = if format == Format::Dot { tree.to_dot() } else { tree.to_svg() };
    document::deliver(context, &args.out, text.as_bytes(), reply::Tree { cut: tree.is_cut() })?;
    Ok(Exit::Answered)
}
