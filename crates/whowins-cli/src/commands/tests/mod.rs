//! `whowins tests`

mod layout;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use layout::Style;
use whowins::TestOptions;
use whowins_json::reply;

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::files::save_in_folders;
use crate::flags::{GameArgs, Unlimited};
use crate::numbers::count;

const EXAMPLES: &str = "\
Examples:
  whowins tests box --out data
  whowins tests my.game --out test --style oj";

/// Write a problem setter's test files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The layout of the files
    #[arg(long, value_enum, default_value = "kattis")]
    style: Style,
    /// The same seed gives the same files
    #[arg(long, default_value_t = 0, value_name = "S", value_parser = count)]
    seed: u64,
    #[command(flatten)]
    unlimited: Unlimited,
    /// Overwrite files of the same names, and remove the other tests of an earlier run
    #[arg(long)]
    force: bool,
}

/// A judge would run a test that is left over, though its answer may be for other rules.
fn remove(stale: &Path) -> Result<(), Failure> {
    fs::remove_file(stale).map_err(|cause| {
        let message = format!("the tests are written, but {} of an earlier run is left: {cause}", stale.display());
        Failure::input(message, "remove it by hand")
    })
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let mut options = TestOptions::default();
    options.seed = args.seed;
    options.to = args.unlimited.bound(context)?;
    crate::progress::show();
    let data = game.test_data(&options, &context.budget)?;
    data.warnings.iter().for_each(|warning| context.warn(warning));
    let files = layout::files(&data.tests, args.style, &args.out);
    let paths: Vec<&PathBuf> = files.iter().map(|(path, _)| path).collect();
    if let Some(taken) = paths.iter().find(|path| !args.force && path.symlink_metadata().is_ok()) {
        let message = format!("{} exists already, so nothing was written", taken.display());
        return Err(Failure::input(message, "choose another folder, or overwrite with `--force`"));
    }
    let earlier = if args.force { layout::earlier_files(&args.out) } else { Vec::new() };
    save_in_folders(&files)?;
    earlier.iter().filter(|path| !paths.contains(path)).try_for_each(|stale| remove(stale))?;
    if context.flags.json {
        context.print_json(&reply::Tests {
            files: paths.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
        })?;
    } else {
        writeln!(context.out, "Wrote {} tests to {}.", data.tests.len(), args.out.display())?;
    }
    Ok(Exit::Answered)
}
