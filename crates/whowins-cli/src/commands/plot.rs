//! `whowins plot`

use whowins::PlotOptions;
use whowins_words::words;

use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, Out};
use crate::numbers::bounds;

const EXAMPLES: &str = "\
Examples:
  whowins plot last-ball --to 119 --out strip.svg
  whowins plot wythoff --to 1000 --out rays.png
  whowins plot box --to 63 --plies --out plies.png
  whowins plot kayles --to 200 --grundy --out values.svg";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
}

/// Draw the table: a strip folded at its period, a grid, Grundy values, or plies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The greatest input, or one for each: 40,9 [default: what can be read at a glance]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<String>,
    /// The least input, or one for each
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    from: Option<String>,
    /// Draw Grundy values in place of outcomes
    #[arg(long)]
    grundy: bool,
    /// Draw how soon each position is decided: win in 1, loss in 1, win in 2 …
    #[arg(long, conflicts_with = "grundy")]
    plies: bool,
    /// Fold the strip at this many cells [default: at its period]
    #[arg(long, value_name = "CELLS")]
    fold: Option<usize>,
    #[command(flatten)]
    out: Out,
    /// [default: by the file's name, or svg]
    #[arg(long)]
    format: Option<Format>,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let out = args.out.file.as_deref();
    let format = document::format(args.format, out, Format::Svg)?;
    if format == Format::Png {
        document::require_file_for_png(out)?;
    }
    let mut options = PlotOptions::default();
    options.from = bounds("--from", args.from.as_deref(), &game, &context.budget)?;
    options.to = bounds("--to", args.to.as_deref(), &game, &context.budget)?;
    options.grundy = args.grundy;
    options.plies = args.plies;
    options.fold = args.fold;
    options.locale = context.language.locale;
    let plot = game.plot(&options, &context.budget)?;
    if format == Format::Png && !plot.fits_png() {
        context.caution(&words!(
            "some letters of the labels become `?` in a PNG; SVG has them all",
            "标签中有些字符在 PNG 里会变成 `?`；SVG 没有这个问题"
        ));
    }
    let bytes = if format == Format::Png { plot.to_png() } else { plot.to_svg().into_bytes() };
    document::deliver(context, &args.out, &bytes, ())?;
    Ok(Exit::Answered)
}
