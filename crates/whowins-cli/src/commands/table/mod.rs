//! `whowins table`

mod picture;
mod rows;

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::{Map, Value};
use whowins::{Game, Integer, TableOptions, TableSummary};

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::GameArgs;
use crate::progress;
use rows::Printer;

const EXAMPLES: &str = "\
Examples:
  whowins table kayles --to 30 --columns grundy
  whowins table wythoff --to 40 --where 'outcome == lose and a <= b' --format csv
  whowins table squares --to 5e7 --summary
  whowins table 0.6 --to 1e9 --columns grundy --summary --checkpoint officers.values";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Column {
    Outcome,
    Plies,
    Grundy,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Aligned columns
    Text,
    /// A header, then a line for each row
    Csv,
    /// A JSON object for each row
    Jsonl,
    /// Index and value, as the OEIS takes them
    Bfile,
}

/// List the values of every input in a range
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The greatest value of every input, or of each: 1e6, or 40,9
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: String,
    /// The least value of every input, or of each
    #[arg(long, value_name = "M", default_value = "0", allow_hyphen_values = true)]
    from: String,
    /// Which values to compute [default: outcome]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    columns: Vec<Column>,
    /// Keep the rows where this holds: 'outcome == lose and plies == 4'
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    filter: Option<String>,
    /// How to write the rows [default: text; on a terminal, a small table is folded into a picture]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Count the rows in place of listing them
    #[arg(long)]
    summary: bool,
    /// With --summary: add this up over the kept rows
    #[arg(long, value_name = "EXPR", requires = "summary", allow_hyphen_values = true)]
    sum: Option<String>,
    /// For a game on one heap: save the work in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

pub(super) fn bounds(flag: &str, text: &str) -> Result<Vec<Integer>, Failure> {
    let words: Vec<&str> = text.split([',', '，']).map(str::trim).collect();
    // `1,000` would otherwise be read as the two bounds 1 and 0.
    let is_group =
        |word: &&str| word.len() == 3 && word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit());
    if words.contains(&"") || words[1..].iter().any(is_group) {
        let hint = "write one number like `1000000` or `1e6`, or one for each input like `40,9`";
        return Err(Failure::input(format!("`{flag} {text}` is not a list of bounds"), hint));
    }
    Ok(words.iter().map(|word| word.parse()).collect::<Result<_, _>>()?)
}

impl Args {
    fn options(&self) -> Result<TableOptions, Failure> {
        let mut options = TableOptions::default();
        options.from = bounds("--from", &self.from)?;
        options.to = bounds("--to", &self.to)?;
        options.plies = self.columns.contains(&Column::Plies);
        options.grundy = self.columns.contains(&Column::Grundy);
        options.filter = self.filter.clone();
        options.sum = self.sum.clone();
        options.checkpoint = self.checkpoint.clone();
        Ok(options)
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let options = args.options()?;
    context.catch_interrupt();
    progress::show();
    if args.summary {
        if args.format.is_some_and(|format| format != Format::Text) {
            return Err(Failure::input(
                "`--summary` has no rows for `--format` to write",
                "leave out one of them; `--json` suits a script",
            ));
        }
        let summary = game.table_summary(&options, &context.budget)?;
        progress::hide();
        print_summary(&summary, &options, context)?;
    } else if let Some(picture) = picture::for_terminal(&game, args, &options, context) {
        progress::hide();
        context.out.write_all(picture.as_bytes())?;
    } else {
        list(&game, args, &options, context)?;
    }
    Ok(Exit::Answered)
}

fn list(game: &Game, args: &Args, options: &TableOptions, context: &mut Context) -> Result<(), Failure> {
    let mut printer = Printer::new(game, args, options, context.json)?;
    let shares_screen = context.out.get_ref().is_terminal() && !context.json;
    let budget = context.budget.clone();
    let mut written = Ok(());
    let listed = game.table(options, &budget, |row| {
        if shares_screen {
            progress::clear();
        }
        written = printer.row(row, &mut context.out);
        if shares_screen && written.is_ok() {
            written = context.out.flush().map_err(Failure::from);
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    progress::hide();
    written?;
    listed?;
    Ok(printer.finish(&mut context.out)?)
}

fn print_summary(summary: &TableSummary, options: &TableOptions, context: &mut Context) -> std::io::Result<()> {
    let counts = [("rows", &summary.rows), ("win", &summary.win), ("lose", &summary.lose), ("draw", &summary.draw)];
    let grundy = [("grundy_max", summary.grundy_max.as_ref()), ("grundy_sum", summary.grundy_sum.as_ref())];
    let lines = counts
        .map(|(name, count)| (name, Some(count)))
        .into_iter()
        .chain(grundy.into_iter().filter(|_| options.grundy));
    let lines = lines
        .chain(summary.sum.as_ref().map(|sum| ("sum", Some(sum))))
        .map(|(name, value)| (name, value.map(Integer::to_string)));
    if context.json {
        return context.print_json(&Value::Object(
            lines.map(|(name, value)| (name.to_owned(), value.into())).collect::<Map<_, _>>(),
        ));
    }
    for (name, value) in lines {
        writeln!(context.out, "{:<10} {}", name.replace('_', " "), value.as_deref().unwrap_or("undefined"))?;
    }
    Ok(())
}
