//! `whowins plot`

use whowins::PlotOptions;

use crate::context::Context;
use crate::document::{self, Lang};
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, Out};
use crate::numbers::bounds;

const EXAMPLES: &str = "\
Examples:
  whowins plot last-ball --to 119 --out strip.svg
  whowins plot wythoff --to 1000 --out rays.png
  whowins plot kayles --to 200 --grundy --out values.svg";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
}

/// Draw the table: a strip folded at its period, a grid, or Grundy values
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
    /// Fold the strip at this many cells [default: at its period]
    #[arg(long, value_name = "CELLS")]
    fold: Option<usize>,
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
    let out = args.out.file.as_deref();
    let format = document::format(args.format, out, Format::Svg)?;
    if format == Format::Png && out.is_none() {
        return Err(Failure::input("a PNG needs a file", "add `--out picture.png`"));
    }
    let mut options = PlotOptions::default();
    options.from = bounds("--from", args.from.as_deref(), &game, &context.budget)?;
    options.to = bounds("--to", args.to.as_deref(), &game, &context.budget)?;
    options.grundy = args.grundy;
    options.fold = args.fold;
    options.locale = args.lang.into();
    let plot = game.plot(&options, &context.budget)?;
    if format == Format::Png && !plot.fits_png() {
        context.caution("PNG labels have Latin letters only, and others become `?`; SVG has them all, at any size");
    }
    let bytes = if format == Format::Png { plot.to_png() } else { plot.to_svg().into_bytes() };
    document::deliver(context, &args.out, &bytes, ())?;
    Ok(Exit::Answered)
}
