//! `whowins prove`

use std::io::Write;
use std::path::{Path, PathBuf};

use whowins::{Automaton, Checker, Export, Game, Integer, Pattern, ProveOptions, Status};
use whowins_json::reply;

use super::solve::tuple;
use crate::context::{Context, Paint};
use crate::document;
use crate::failure::{Done, Exit, Failure};
use crate::files::save_in_folders;
use crate::flags::{GameArgs, Out, assignment};

const EXAMPLES: &str = "\
Examples:
  whowins prove box
  whowins prove 0.77 --grundy
  whowins prove take:1,2 --claim 'n % 3 == 0'
  whowins prove greedy-nim
  whowins prove bash --vary m=1..30
  whowins prove last-ball --export smtlib | z3 -in
  whowins prove wythoff --export walnut --out Walnut";

/// Find the pattern, and prove it for all legal inputs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Find the Grundy value, not only who wins
    #[arg(long)]
    grundy: bool,
    /// Prove or refute your own condition for when the first player loses, or a recurrence
    #[arg(long, value_name = "COND", allow_hyphen_values = true, group = "claims")]
    claim: Option<String>,
    /// Prove or refute your own formula for the Grundy value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, group = "claims")]
    claim_grundy: Option<String>,
    /// Prove or refute your own formula for the first player's final lead
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, group = "claims", conflicts_with = "grundy")]
    claim_score: Option<String>,
    /// Find one formula over the inputs and this param: m=1..30
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    /// Print the proof's obligations for an outside checker, in place of the result
    #[arg(long, value_name = "FORMAT")]
    export: Option<Format>,
    /// With --export: the file to write, in place of standard output; for Walnut, its folder
    #[arg(long, short, value_name = "FILE", requires = "export")]
    out: Option<PathBuf>,
    /// Save the search for an octal game's period here, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["claims", "vary", "export"])]
    checkpoint: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// z3 must answer unsat to each check
    Smtlib,
    /// MONA must say "Formula is valid"
    Mona,
    /// Walnut must print TRUE for each check
    Walnut,
}

impl Args {
    fn wants_grundy(&self) -> bool {
        self.grundy || self.claim_grundy.is_some()
    }

    fn has_claim(&self) -> bool {
        self.claim.is_some() || self.claim_grundy.is_some() || self.claim_score.is_some()
    }

    fn varied(&self) -> Result<Vec<(&str, &str)>, Failure> {
        self.vary.iter().map(|text| assignment("--vary", text, "`--vary m=1..30`")).collect()
    }

    fn options(&self) -> Result<ProveOptions, Failure> {
        let mut options = ProveOptions::default();
        if self.grundy {
            options = options.with_grundy();
        }
        if let Some(claim) = &self.claim {
            options = options.with_claim(claim);
        }
        if let Some(claim) = &self.claim_grundy {
            options = options.with_grundy_claim(claim);
        }
        if let Some(claim) = &self.claim_score {
            options = options.with_score_claim(claim);
        }
        if let Some(path) = &self.checkpoint {
            options = options.with_checkpoint(path);
        }
        for (name, values) in self.varied()? {
            options = options.varying(name, values);
        }
        Ok(options)
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let options = args.options()?;
    crate::progress::show();
    if let Some(format) = args.export {
        export(&game, &options, format, args.out.as_deref(), context)?;
        return Ok(Exit::Answered);
    }
    let pattern = game.prove(&options, &context.budget)?;
    if context.flags.json {
        let varied: Vec<&str> = args.varied()?.into_iter().map(|(name, _)| name).collect();
        context.print_json(&reply::Prove::of(&pattern, &varied))?;
    } else {
        for line in (Telling { game: &game, pattern: &pattern, args, context }).lines() {
            writeln!(context.out, "{line}")?;
        }
    }
    Ok(if pattern.status == Status::Proved { Exit::Answered } else { Exit::Negative })
}

/// Writes the obligations to standard output, or to `out`. For Walnut that is a folder.
fn export(
    game: &Game,
    options: &ProveOptions,
    format: Format,
    out: Option<&Path>,
    context: &mut Context,
) -> Result<(), Failure> {
    let checker = match format {
        Format::Smtlib => Checker::SmtLib,
        Format::Mona => Checker::Mona,
        Format::Walnut => Checker::Walnut,
    };
    let Export { text, files, .. } = &game.export_files(options, checker, &context.budget)?;
    let paths = (checker == Checker::Walnut).then(|| files.iter().map(|(path, _)| path.as_str()).collect());
    let reply = reply::Export { export: text, files: paths };
    let Some(folder) = out.filter(|_| checker == Checker::Walnut) else {
        return document::deliver_text(context, &Out { file: out.map(Path::to_owned) }, text, reply);
    };
    save_in_folders(&Vec::from_iter(files.iter().map(|(path, text)| (folder.join(path), text.as_bytes()))))?;
    if context.flags.json {
        context.print_json(&reply::Saved { reply, file: Some(folder.to_string_lossy()) })?;
    }
    Ok(())
}

/// An automaton as a sentence and a table.
fn automaton_lines(automaton: &Automaton) -> Vec<String> {
    let Automaton { tells, reads, member, classes, next, values, .. } = automaton;
    let value = match *tells {
        "grundy" => "Grundy value",
        "outcome" => "outcome for the player who starts",
        other => other,
    };
    let header = ["state".to_owned()].into_iter().chain(classes.iter().cloned()).chain(["at the end".to_owned()]);
    let row = |(state, (targets, value)): (usize, (&Vec<usize>, &Option<String>))| {
        let numbers = [&state].into_iter().chain(targets).map(usize::to_string);
        numbers.chain([value.clone().unwrap_or_else(|| "-".to_owned())]).collect()
    };
    let rows: Vec<Vec<String>> =
        [header.collect()].into_iter().chain(next.iter().zip(values).enumerate().map(row)).collect();
    let lead = format!("This automaton gives the {value}. It starts in state 0, and reads each {member} in {reads}:");
    [lead].into_iter().chain(aligned(&rows)).collect()
}

/// Rows of equally many cells, as lines with the columns under one another.
fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}"));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// A pattern in words.
struct Telling<'a> {
    game: &'a Game,
    pattern: &'a Pattern,
    args: &'a Args,
    context: &'a Context,
}

impl Telling<'_> {
    fn lines(&self) -> Vec<String> {
        let pattern = self.pattern;
        let mut lines = vec![self.verdict()];
        lines.extend(pattern.given.iter().map(|premise| format!("Given: {premise}")));
        // One on digits is for programs.
        lines.extend(pattern.automaton.iter().filter(|it| it.numeration.is_none()).flat_map(automaton_lines));
        lines.extend(pattern.score.iter().map(|score| self.stating("The score is", "given by", score)));
        lines.extend(pattern.grundy.iter().map(|grundy| self.stating("The Grundy value is", "given by", grundy)));
        if self.has_only_outcomes() {
            lines.push(self.context.paint(Paint::Green, "Who wins is proved."));
        }
        lines.extend(self.losses());
        lines.extend(self.draws());
        lines.extend(pattern.statement.iter().cloned());
        if !pattern.first_losing.is_empty() {
            let listed: Vec<String> = pattern.first_losing.iter().map(|inputs| tuple(inputs)).collect();
            lines.push(format!("The first losing inputs are {}.", listed.join(", ")));
        }
        lines.extend(self.period());
        lines.extend(pattern.checked.iter().map(|checked| format!("Every input up to {checked} was computed.")));
        lines.extend(pattern.evidence.iter().cloned());
        lines.extend(self.rows());
        lines
    }

    /// A table with a row for each combination of the varied params.
    fn rows(&self) -> Vec<String> {
        let names = self.args.varied().unwrap_or_default().into_iter().map(|(name, _)| name);
        let formula = if self.args.wants_grundy() { "Grundy value" } else { "loses when" };
        let header = names.chain(["status", "period", "from", formula]).map(str::to_owned).collect();
        let row = |(values, row): &(Vec<Integer>, Pattern)| {
            let formula = if self.args.wants_grundy() { &row.grundy } else { &row.lose };
            let period = row.period.as_ref().map(Integer::to_string).or(row.aperiodic.then(|| "none".to_owned()));
            let known = [period, row.preperiod.as_ref().map(Integer::to_string), formula.clone()];
            let cells = values.iter().map(Integer::to_string).chain([row.status.name().to_owned()]);
            cells.chain(known.map(|cell| cell.unwrap_or_else(|| "-".to_owned()))).collect()
        };
        let rows: Vec<Vec<String>> = [header].into_iter().chain(self.pattern.rows.iter().map(row)).collect();
        if self.pattern.rows.is_empty() { Vec::new() } else { aligned(&rows) }
    }

    /// Whether the outcomes are proved, and the Grundy values that were asked for are not.
    fn has_only_outcomes(&self) -> bool {
        self.pattern.outcomes_proved && self.args.wants_grundy() && self.pattern.status != Status::Proved
    }

    fn verdict(&self) -> String {
        let (paint, verdict, scope) = match self.pattern.status {
            Status::Proved if self.game.input_types().iter().any(|kind| kind != "number") => {
                (Paint::Green, "Proved", " for every length, whatever the members")
            }
            Status::Proved => (Paint::Green, "Proved", " for all legal inputs"),
            Status::Conjecture => (Paint::Yellow, "Conjecture, not proved", ""),
            Status::Refuted => (Paint::Red, "Refuted", ""),
            _ => (Paint::Yellow, "Unknown", ""),
        };
        let scope = if self.has_only_outcomes() { ", as to the Grundy values" } else { scope };
        let param = |(name, value): &(String, String)| format!("{name} = {}", document::shortened(value));
        let params = self.pattern.params.iter().map(param).collect::<Vec<_>>().join(", ");
        let with = if params.is_empty() { "" } else { ", with " };
        let free = match &self.pattern.free_params[..] {
            [] => String::new(),
            free => format!("{} every {}", if scope.is_empty() { ", for" } else { " and" }, free.join(", ")),
        };
        format!("{}{scope}{free}{with}{params}.", self.context.paint(paint, verdict))
    }

    /// A sentence that ends in a formula. One that starts with `if` cannot go on a sentence, so `bridge` leads to it.
    fn stating(&self, lead: &str, bridge: &str, formula: &str) -> String {
        let strong = self.context.paint(Paint::Bold, formula);
        if formula.starts_with("if ") { format!("{lead} {bridge}:\n  {strong}") } else { format!("{lead} {strong}") }
    }

    fn losses(&self) -> Option<String> {
        let [first, _] = self.game.players();
        Some(match self.pattern.lose.as_deref()? {
            "false" => format!("{first}, who starts, never loses."),
            "true" => format!("{first}, who starts, always loses."),
            lose => self.stating(&format!("{first}, who starts, loses exactly when"), "this is true", lose),
        })
    }

    fn draws(&self) -> Option<String> {
        match self.pattern.draw.as_deref() {
            Some("false") => None,
            Some(draw) => Some(self.stating("It is a draw exactly when", "this is true", draw)),
            None if self.pattern.lose.is_none() || self.args.has_claim() => None,
            None => Some("Some of the other inputs are draws; no short formula was found for those.".to_owned()),
        }
    }

    fn period(&self) -> Option<String> {
        let pattern = self.pattern;
        let values = if self.args.wants_grundy() { "Grundy values" } else { "outcomes" };
        let was_sought = self.game.input_types() == ["number"] && self.args.vary.is_empty() && !self.args.has_claim();
        match (&pattern.period, &pattern.preperiod) {
            (Some(period), Some(preperiod)) => {
                Some(format!("The {values} have period {period} and preperiod {preperiod}."))
            }
            _ if pattern.aperiodic && pattern.arithmetic_period.is_none() => {
                Some(format!("No period of the {values} can exist."))
            }
            _ if was_sought && pattern.free_params.is_empty() && pattern.status != Status::Proved => {
                Some("No period has been found yet.".to_owned())
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use clap::Parser;

    use super::*;
    use crate::commands::Command;

    /// The binary has no flag for steps, and a limit on time would make this depend on the machine.
    #[test]
    fn proved_outcomes_are_shown_where_the_grundy_values_are_unknown() {
        let cli = crate::Cli::parse_from(["whowins", "prove", "wythoff", "--grundy"]);
        let Command::Prove(args) = &cli.command else { panic!("another command") };
        let context = &Context::new(cli.common);
        let budget = context.budget.with_timeout(Duration::from_secs(3600)).with_steps(100_000_000);
        let game = &Game::builtin("wythoff").unwrap();
        let pattern = &game.prove(&ProveOptions::default().with_grundy(), &budget).unwrap();
        let lines = Telling { game, pattern, args, context }.lines();
        assert!(
            lines[0].ends_with(", as to the Grundy values.") && lines[1].contains("Who wins is proved."),
            "{lines:?}"
        );
        let json = whowins_json::to_text(&reply::Prove::of(pattern, &[]));
        assert!(json.starts_with(r#"{"status":"unknown""#) && json.ends_with(r#""outcomes_proved":true}"#), "{json}");
    }
}
