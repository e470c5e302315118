//! `whowins tree`

use whowins::TreeOptions;
use whowins_json::reply;
use whowins_words::{Words, words};

use crate::context::{Context, tell};
use crate::document;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, InputArgs, Out};

const EXAMPLES: &str = "\
Examples:
  whowins tree box 6 --out play.svg
  whowins tree kayles 3 + 4 --strategy --out strategy.svg
  whowins tree take:1,2 5 --depth 3 --unmerged --out exam.png
  whowins tree wythoff 2 3 --format dot
  whowins tree ends --set a=8,15,3,7 --out play.svg";

/// Whoever gives a depth wants all positions down to it.
const NODES_WITH_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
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
    /// Draw only so many moves deep
    #[arg(long, value_name = "MOVES")]
    depth: Option<usize>,
    /// Draw a position again for each way to it, with whose turn it is: a tree, as exams ask for
    #[arg(long)]
    unmerged: bool,
    /// Leave the moves off the arrows
    #[arg(long)]
    no_labels: bool,
    /// Cut the graph at this many positions, up to 200 [default: 30, or with --depth 200]
    #[arg(long, value_name = "N")]
    nodes: Option<usize>,
    #[command(flatten)]
    out: Out,
    /// [default: by the file's name, or svg]
    #[arg(long)]
    format: Option<Format>,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let terms = args.inputs.terms(&game, context)?;
    let out = args.out.file.as_deref();
    let format = document::format(args.format, out, Format::Svg)?;
    if format == Format::Png {
        document::require_file_for_png(out)?;
    }
    let mut options = TreeOptions::default();
    options.strategy = args.strategy;
    options.nodes = args.nodes.unwrap_or(if args.depth.is_some() { NODES_WITH_DEPTH } else { options.nodes });
    options.depth = args.depth;
    options.unmerged = args.unmerged;
    options.labels = !args.no_labels;
    options.locale = context.language.locale;
    let tree = game.tree_values(&terms, &options, &context.budget)?;
    if tree.is_cut() {
        let other = if args.strategy {
            Words::default()
        } else {
            words!(", and `--strategy` needs fewer", "，`--strategy` 需要的局面较少")
        };
        tell(&context.said(&words!(
            "note: the graph is cut to stay readable; `--nodes` allows more positions{other}",
            "注意: 图太大，已截断；`--nodes` 可以允许更多的局面{other}"
        )));
    }
    let too_large = || {
        Failure::input(
            words!("the graph is too large for a PNG", "图太大，无法存为 PNG"),
            words!(
                "write SVG, or draw less with `--nodes` or `--depth`",
                "请改用 SVG，或者用 `--nodes` 或 `--depth` 少画一些"
            ),
        )
    };
    let bytes = match format {
        Format::Svg => tree.to_svg().into_bytes(),
        Format::Png => tree.to_png().ok_or_else(too_large)?,
        Format::Dot => tree.to_dot().into_bytes(),
    };
    document::deliver(context, &args.out, &bytes, reply::Tree { cut: tree.is_cut() })?;
    Ok(Exit::Answered)
}
