//! `whowins check`

use std::ffi::OsString;
use std::io::{self, Write};

use std::time::Duration;

use whowins::{CheckOptions, Counterexample, Outcome, Report, Verdict};
use whowins_json::reply;
use whowins_words::{Words, words};

use super::solve::describe;

use crate::context::{Context, Paint};
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, Unlimited};
use crate::numbers::count;
use crate::solutions::{Judging, Launcher};

/// How much of an input or an output the text shows.
const SHOWN_LINES: usize = 20;
const SHOWN_COLUMNS: usize = 400;

const EXAMPLES: &str = "\
Examples:
  whowins check box -- ./a.out
  whowins check my.game --seed 7 -- python3 solution.py";

/// Run a solution against the truth, and find the least input that breaks it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The same seed gives the same cases
    #[arg(long, default_value_t = 0, value_name = "S", value_parser = count)]
    seed: u64,
    #[command(flatten)]
    judging: Judging,
    /// How often to run the solution; more runs bring more cases [default: 1600, or fewer where an input holds many cases]
    #[arg(long, value_name = "N", value_parser = runs)]
    runs: Option<usize>,
    #[command(flatten)]
    unlimited: Unlimited,
    /// The solution and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn runs(text: &str) -> Result<usize, Words> {
    usize::try_from(count(text)?)
        .ok()
        .filter(|&runs| runs > 0)
        .ok_or_else(|| words!("ask for at least one run", "至少要运行一次"))
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let mut options = CheckOptions::default();
    options.seed = args.seed;
    options.runs = args.runs.unwrap_or(options.runs);
    options.to = args.unlimited.bound(context)?;
    options.comparison = args.judging.comparison();
    crate::progress::show();
    let launcher = Launcher::new(&context.budget, args.judging.case_timeout);
    let report = game.check(&options, |input| launcher.run(&args.command, input), &launcher.budget);
    launcher.require_started(words!(
        "give a program after `--`, as in `-- ./a.out` or `-- python3 solution.py`",
        "请在 `--` 后面给出程序，如 `-- ./a.out` 或 `-- python3 solution.py`"
    ))?;
    let report = report?;
    match &report.counterexample {
        _ if context.flags.json => context.print_json(&reply::Check::of(&report))?,
        Some(found) => print_failure(found, args.judging.case_timeout, context)?,
        None => print_success(&report, context)?,
    }
    Ok(if report.counterexample.is_some() { Exit::Negative } else { Exit::Answered })
}

/// Indented and cut short, with nothing that a terminal would obey.
fn quoted(text: &str) -> String {
    let line = |line: &str| {
        let shown = line
            .chars()
            .take(SHOWN_COLUMNS)
            .map(|c| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() });
        format!("  {}{}", shown.collect::<String>(), if line.chars().count() > SHOWN_COLUMNS { " ..." } else { "" })
    };
    let mut lines: Vec<String> = text.lines().take(SHOWN_LINES).map(line).collect();
    lines.extend(text.lines().nth(SHOWN_LINES).map(|_| "  ... (--json has it all)".to_owned()));
    if lines.is_empty() { "  (nothing)".to_owned() } else { lines.join("\n") }
}

fn print_failure(found: &Counterexample, limit: Duration, context: &mut Context) -> io::Result<()> {
    let (headline, label) = match found.verdict {
        Verdict::Timeout => (format!("No answer within {} s.", limit.as_secs_f64()), None),
        Verdict::Crash => ("The solution crashed.".to_owned(), Some("It ended with")),
        _ if !found.is_confirmed => ("Probably a wrong answer.".to_owned(), Some("Got")),
        _ => ("Wrong answer.".to_owned(), Some("Got")),
    };
    let headline = context.paint(Paint::Red, &headline);
    let out = &mut context.out;
    writeln!(out, "{headline}\nInput:\n{}\nExpected:\n{}", quoted(&found.input), quoted(&found.expected))?;
    label.map_or(Ok(()), |label| writeln!(out, "{label}:\n{}", quoted(&found.got)))?;
    if !found.is_confirmed {
        writeln!(
            out,
            "The expected output is not confirmed: it rests on a conjecture, and no search reaches this input."
        )?;
    }
    let Some(solution) = &found.solution else { return Ok(()) };
    match (solution.outcome, solution.best_moves.first().map(|best| describe(&solution.start, best))) {
        (_, Some(best)) if let Some(score) = &solution.score => {
            writeln!(out, "The first player leads by {score} after {best}.")
        }
        (Outcome::Win, Some(best)) => writeln!(out, "The first player wins by {best}."),
        (Outcome::Draw, Some(best)) => writeln!(out, "The first player draws by {best}."),
        (Outcome::Lose, _) => writeln!(out, "The first player has no move that avoids a loss."),
        _ => Ok(()),
    }
}

/// How large a case is: `numbers up to 9 and a length of 5`, for the words `up to`.
fn extent(words: &str, height: &impl std::fmt::Display, length: usize) -> String {
    let numbers = format!("numbers {words} {height}");
    match length {
        0 => numbers,
        _ if height.to_string() == "0" => format!("lengths {words} {length}"),
        _ => format!("{numbers} and lengths {words} {length}"),
    }
}

fn print_success(report: &Report, context: &mut Context) -> io::Result<()> {
    let Report { cases, runs, wins, losses, draws, small_cases, conjectured, .. } = report;
    let headline = context.paint(Paint::Green, "Passed");
    let out = &mut context.out;
    write!(out, "{headline} {cases} cases in {runs} runs")?;
    if wins + losses + draws > 0 {
        write!(out, ": {wins} won by the first player, {losses} lost, {draws} drawn")?;
    }
    writeln!(out, ".")?;
    if report.exhaustive {
        return writeln!(out, "They are all the cases that the limits allow.");
    }
    let reach = extent("up to", &report.largest, report.longest);
    writeln!(out, "They are the {small_cases} smallest, and chosen ones at every scale, with {reach}.")?;
    if *conjectured > 0 {
        writeln!(out, "The answers to {conjectured} of them rest on a conjecture.")?;
    }
    report.unreached.iter().try_for_each(|height| {
        let from = extent("from", height, report.unreached_length);
        writeln!(
            out,
            "The truth did not reach the limits: some cases with {from} could not be answered, and were left out."
        )
    })
}
