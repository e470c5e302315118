//! `whowins table`

mod picture;
mod rows;

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use whowins::{Budget, Game, TableOptions, TableSummary};
use whowins_json::reply::{self, Column};
use whowins_json::{Decimal, Named};
use whowins_words::words;

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, Out};
use crate::numbers::bounds;
use crate::{document, files, progress};
use rows::Printer;

const EXAMPLES: &str = "\
Examples:
  whowins table kayles --to 30 --columns grundy
  whowins table wythoff --to 40 --where 'outcome == lose and a <= b' --format csv
  whowins table squares --to 5e7 --summary
  whowins table greedy-nim --to 3 --length 3 --where 'outcome == lose'
  whowins table 0.6 --to 1e9 --columns grundy --summary --checkpoint officers.values";

fn column_parser() -> impl TypedValueParser<Value = Column> {
    let named = |name: String| Column::ALL.into_iter().find(|column| column.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Column::ALL.map(Column::name)).try_map(move |name| named(name).ok_or("no such column"))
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
    /// The greatest value of every input, or of each: 1e6, or 40,9 [default: by the game's limits]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<String>,
    /// The least value of every input, or of each [default: 0, or without --to by the limits]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    from: Option<String>,
    /// For lists and texts: the most members of each. --from and --to bound the numbers in them
    #[arg(long, value_name = "L")]
    length: Option<usize>,
    /// Which values to compute [default: outcome, and in a scoring game score]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = column_parser())]
    columns: Vec<Column>,
    /// Keep the rows where this holds: 'outcome == lose and plies == 4'
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    filter: Option<String>,
    /// How to write the rows [default: by the file's name, or text; on a terminal, a small table is folded into a picture]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    out: Out,
    /// Count the rows in place of listing them
    #[arg(long, conflicts_with = "out")]
    summary: bool,
    /// With --summary: add this up over the kept rows
    #[arg(long, value_name = "EXPR", requires = "summary", allow_hyphen_values = true)]
    sum: Option<String>,
    /// For a game on one heap: save the work in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl Args {
    /// Those that are asked for; none stands for the outcome.
    fn columns(&self, game: &Game) -> Vec<Column> {
        match (&self.columns[..], self.format) {
            ([], Some(Format::Bfile)) => Vec::new(),
            ([], _) if game.is_scoring() => vec![Column::Outcome, Column::Score],
            (asked, _) => asked.to_vec(),
        }
    }

    fn options(&self, game: &Game, context: &Context) -> Result<TableOptions, Failure> {
        let mut options = TableOptions::default();
        options.from = bounds("--from", self.from.as_deref(), game, &context.budget)?;
        options.to = bounds("--to", self.to.as_deref(), game, &context.budget)?;
        options.length = self.length;
        options.score = self.columns(game).contains(&Column::Score);
        options.plies = self.columns.contains(&Column::Plies);
        options.grundy = self.columns.contains(&Column::Grundy);
        options.filter = self.filter.clone();
        options.sum = self.sum.clone();
        options.checkpoint = self.checkpoint.clone();
        Ok(options)
    }

    /// `None` stands for one JSON object.
    fn format_on_standard_output(&self, context: &Context) -> Result<Option<Format>, Failure> {
        match (context.flags.json, self.format) {
            (true, Some(_)) => Err(Failure::input(
                words!(
                    "`--json` and `--format` each say how to write the rows",
                    "`--json` 和 `--format` 都在指定各行的格式"
                ),
                words!(
                    "leave out one of them; `--format jsonl` streams JSON",
                    "请去掉其中一个；`--format jsonl` 可以逐行输出 JSON"
                ),
            )),
            (true, None) => Ok(None),
            (false, format) => Ok(Some(format.unwrap_or(Format::Text))),
        }
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let options = args.options(&game, context)?;
    progress::show();
    if args.summary {
        if args.format.is_some_and(|format| format != Format::Text) {
            return Err(Failure::input(
                words!("`--summary` has no rows for `--format` to write", "`--summary` 没有可供 `--format` 输出的行"),
                words!("leave out one of them; `--json` suits a script", "请去掉其中一个；脚本可以用 `--json`"),
            ));
        }
        let summary = game.table_summary(&options, &context.budget)?;
        progress::hide();
        print_summary(&summary, &options, context)?;
    } else if let Some(path) = &args.out.file {
        let format = args.format.or(document::named_by(path)).unwrap_or(Format::Text);
        let printer = Printer::new(&game, &args.columns(&game), &options, Some(format))?;
        files::stream(path, |file| list(&game, &options, &context.budget, printer, file, false))?;
        document::announce(context, &args.out, &[], ())?;
    } else if let Some(picture) = picture::for_terminal(&game, args, &options, context) {
        progress::hide();
        context.out.write_all(picture.as_bytes())?;
    } else {
        let printer = Printer::new(&game, &args.columns(&game), &options, args.format_on_standard_output(context)?)?;
        let shares_screen = context.out.get_ref().is_terminal() && !context.flags.json;
        list(&game, &options, &context.budget, printer, &mut context.out, shares_screen)?;
    }
    Ok(Exit::Answered)
}

/// Writes the rows as they come. Where `out` shares the screen with the progress bar, each is shown at once.
fn list(
    game: &Game,
    options: &TableOptions,
    budget: &Budget,
    mut printer: Printer<'_>,
    out: &mut (impl Write + ?Sized),
    shares_screen: bool,
) -> Result<(), Failure> {
    let mut written = Ok(());
    let listed = game.table(options, budget, |row| {
        if shares_screen {
            progress::clear();
        }
        written = printer.row(row, out);
        if shares_screen && written.is_ok() {
            written = out.flush().map_err(Failure::from);
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    progress::hide();
    written?;
    listed?;
    printer.finish(out)
}

fn print_summary(summary: &TableSummary, options: &TableOptions, context: &mut Context) -> std::io::Result<()> {
    let totals = reply::summary(summary, options.grundy);
    if context.flags.json {
        return context.print_json(&totals);
    }
    let Named(totals) = totals;
    for (name, total) in totals {
        let total = total.map_or("undefined".to_owned(), |Decimal(total)| total.to_string());
        writeln!(context.out, "{:<10} {total}", name.replace('_', " "))?;
    }
    Ok(())
}
