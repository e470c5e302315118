//! `whowins plot`

use std::path::PathBuf;

use serde_json::json;
use whowins::PlotOptions;

use crate::context::Context;
use crate::document::{self, Lang};
use crate::failure::{Done, Exit, Failure};
use crate::flags::GameArgs;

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
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// [default: by the file's name, or svg]
    #[arg(long)]
    format: Option<Format>,
    /// The language of the labels
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Lang,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let out = args.out.as_deref();
    let format = document::format(args.format, out, Format::Svg)?;
    if format == Format::Png && out.is_none() {
        return Err(Failure::input("a PNG needs a file", "add `--out picture.png`"));
    }
    let bounds =
        |flag, text: &Option<String>| text.as_ref().map_or(Ok(Vec::new()), |text| super::table::bounds(flag, text));
    let mut options = PlotOptions::default();
    options.from = bounds("--from", &args.from)?;
    options.to = bounds("--to", &args.to)?;
    options.grundy = args.grundy;
    options.fold = args.fold;
    options.locale = args.lang.into();
    context.catch_interrupt();
    let plot = game.plot(&options, &context.budget)?;
    if format == Format::Png && !plot.fits_png() {
        context.caution("PNG labels have Latin letters only, and others become `?`; SVG has them all, at any size");
    }
    let bytes = if format == Format::Png { plot.to_png() } else { plot.to_svg().into_bytes() };
    document::deliver(context, out, &bytes, json!({}))?;
    Ok(Exit::Answered)
}
