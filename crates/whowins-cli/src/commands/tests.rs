//! `whowins tests`

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use whowins::{Test, TestOptions};

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, Unlimited};

const EXAMPLES: &str = "\
Examples:
  whowins tests box --out data
  whowins tests my.game --out test --style oj";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Style {
    /// sample/ and secret/, with .in and .ans
    Kattis,
    /// One folder, with .in and .out
    Oj,
}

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
    #[arg(long, default_value_t = 0, value_name = "S")]
    seed: u64,
    #[command(flatten)]
    unlimited: Unlimited,
    /// Overwrite files of the same names
    #[arg(long)]
    force: bool,
}

/// Each file's path and text. Secret tests are numbered, since judges run them in the order of their names.
fn files<'a>(tests: &'a [Test], args: &Args) -> Vec<(PathBuf, &'a str)> {
    let mut counts = BTreeMap::new();
    let mut files = Vec::new();
    for test in tests {
        let sample = test.group == "sample";
        let number = *counts.entry(sample).and_modify(|count| *count += 1).or_insert(1);
        let stem = match (args.style, sample) {
            (Style::Kattis, true) => args.out.join("sample").join(number.to_string()),
            (Style::Kattis, false) => args.out.join("secret").join(format!("{number:02}-{}", test.group)),
            (Style::Oj, true) => args.out.join(format!("sample-{number}")),
            (Style::Oj, false) => args.out.join(format!("secret-{number:02}-{}", test.group)),
        };
        files.push((stem.with_extension("in"), &test.input[..]));
        files.push((stem.with_extension(if args.style == Style::Oj { "out" } else { "ans" }), &test.output[..]));
    }
    files
}

fn write(path: &Path, text: &str, force: bool) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if force { File::create(path) } else { File::create_new(path) }?.write_all(text.as_bytes())
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let mut options = TestOptions::default();
    options.seed = args.seed;
    options.to = args.unlimited.bound()?;
    context.catch_interrupt();
    crate::progress::show();
    let data = game.test_data(&options, &context.budget)?;
    data.warnings.iter().for_each(|warning| context.warn(warning));
    let files = files(&data.tests, args);
    if let Some((taken, _)) = files.iter().find(|file| !args.force && file.0.symlink_metadata().is_ok()) {
        let message = format!("{} exists already, so nothing was written", taken.display());
        return Err(Failure::input(message, "choose another folder, or overwrite with `--force`"));
    }
    for (path, text) in &files {
        write(path, text, args.force).map_err(|cause| {
            Failure::input(
                format!("cannot write {}: {cause}", path.display()),
                "give `--out` a folder that you may write to",
            )
        })?;
    }
    if context.json {
        context.print_json(&json!({"files": files.iter().map(|file| file.0.to_string_lossy()).collect::<Vec<_>>()}))?;
    } else {
        writeln!(context.out, "Wrote {} tests to {}.", data.tests.len(), args.out.display())?;
    }
    Ok(Exit::Answered)
}
