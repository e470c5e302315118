//! `whowins prove`

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use whowins::{Checker, Game, Integer, Pattern, ProveOptions, Status};

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::GameArgs;

const EXAMPLES: &str = "\
Examples:
  whowins prove box
  whowins prove 0.77 --grundy
  whowins prove take:1,2 --claim 'n % 3 == 0'
  whowins prove bash --vary m=1..30
  whowins prove last-ball --export smtlib | z3 -in";

/// Find the pattern, and prove it for all legal inputs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Find the Grundy value, not only who wins
    #[arg(long)]
    grundy: bool,
    /// Prove or refute your own condition for when the first player loses
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Find one formula over the inputs and this param: m=1..30
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    /// Print the proof's obligations for an outside checker, in place of the result
    #[arg(long, value_name = "FORMAT")]
    export: Option<Format>,
    /// Save the search for an octal game's period here, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["claim", "vary", "export"])]
    checkpoint: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// z3 must answer unsat to each check
    Smtlib,
    /// MONA must say "Formula is valid"
    Mona,
}

impl Args {
    fn varied(&self) -> Result<Vec<(&str, &str)>, Failure> {
        let split = |setting| {
            let refusal = || Failure::input(format!("`--vary {setting}` has no `=`"), "write it like `--vary m=1..30`");
            str::split_once(setting, ['=', '＝']).map(|(name, values)| (name.trim(), values)).ok_or_else(refusal)
        };
        self.vary.iter().map(String::as_str).map(split).collect()
    }

    fn options(&self) -> Result<ProveOptions, Failure> {
        let mut options = if self.grundy { ProveOptions::default().with_grundy() } else { ProveOptions::default() };
        options = self.claim.iter().fold(options, |options, claim| options.with_claim(claim));
        options = self.checkpoint.iter().fold(options, ProveOptions::with_checkpoint);
        Ok(self.varied()?.into_iter().fold(options, |options, (name, values)| options.varying(name, values)))
    }
}

fn strings(values: &[Integer]) -> Vec<String> {
    values.iter().map(Integer::to_string).collect()
}

fn object(pattern: &Pattern, varied: &[(&str, &str)]) -> Value {
    let text = |value: &Option<Integer>| value.as_ref().map(Integer::to_string);
    let named = |values: &Vec<Integer>| {
        Map::from_iter(varied.iter().zip(strings(values)).map(|(param, value)| (param.0.to_owned(), value.into())))
    };
    json!({
        "status": pattern.status.name(),
        "lose": pattern.lose,
        "draw": pattern.draw,
        "grundy": pattern.grundy,
        "params": Map::from_iter(pattern.params.iter().map(|(name, value)| (name.clone(), value.as_str().into()))),
        "period": text(&pattern.period),
        "preperiod": text(&pattern.preperiod),
        "aperiodic": pattern.aperiodic,
        "checked": text(&pattern.checked),
        "proved_for": Vec::from_iter(pattern.proved_for.iter().map(named)),
        "counterexample": pattern.counterexample.as_deref().map(strings),
        "least": pattern.counterexample.as_ref().map(|_| pattern.least),
        "first_losing": Vec::from_iter(pattern.first_losing.iter().map(|inputs| strings(inputs))),
        "evidence": pattern.evidence.join(" "),
    })
}

fn describe(game: &Game, pattern: &Pattern, args: &Args, context: &mut Context) -> io::Result<()> {
    let (style, verdict) = match pattern.status {
        Status::Proved => ("1;32", "Proved"),
        Status::Conjecture => ("1;33", "Conjecture, not proved"),
        Status::Refuted => ("1;31", "Refuted"),
        _ => ("1;33", "Unknown"),
    };
    let params = Vec::from_iter(pattern.params.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ");
    let scope = if pattern.status == Status::Proved { " for all legal inputs" } else { "" };
    let under = if params.is_empty() { "" } else { ", with " };
    let mut lines = vec![format!("{}{scope}{under}{params}.", context.paint(style, verdict))];
    let first = game.players()[0];
    let strong = |formula: &String| context.paint("1", formula);
    lines.extend(pattern.grundy.iter().map(|grundy| format!("The Grundy value is {}", strong(grundy))));
    lines.extend(pattern.lose.iter().map(|lose| match lose.as_str() {
        "false" => format!("{first}, who starts, never loses."),
        "true" => format!("{first}, who starts, always loses."),
        _ => format!("{first}, who starts, loses exactly when {}", strong(lose)),
    }));
    lines.extend(
        pattern
            .draw
            .iter()
            .filter(|draw| *draw != "false")
            .map(|draw| format!("It is a draw exactly when {}", strong(draw))),
    );
    if pattern.lose.is_some() && pattern.draw.is_none() && args.claim.is_none() {
        lines.push("Some of the other inputs are draws; no short formula was found for those.".to_owned());
    }
    if !pattern.first_losing.is_empty() {
        let tuple = |inputs: &Vec<Integer>| {
            if inputs.len() == 1 { inputs[0].to_string() } else { format!("({})", strings(inputs).join(", ")) }
        };
        lines.push(format!(
            "The first losing inputs are {}.",
            Vec::from_iter(pattern.first_losing.iter().map(tuple)).join(", ")
        ));
    }
    let values = if args.grundy { "Grundy values" } else { "outcomes" };
    match (&pattern.period, &pattern.preperiod) {
        (Some(period), Some(preperiod)) => {
            lines.push(format!("The {values} have period {period} and preperiod {preperiod}."))
        }
        _ if pattern.aperiodic => lines.push(format!("No period of the {values} can exist.")),
        _ if game.inputs().len() == 1
            && args.vary.is_empty()
            && args.claim.is_none()
            && pattern.status != Status::Proved =>
        {
            lines.push("No period has been found yet.".to_owned())
        }
        _ => {}
    }
    lines.extend(pattern.checked.iter().map(|checked| format!("Every input up to {checked} was computed.")));
    lines.iter().chain(&pattern.evidence).try_for_each(|line| writeln!(context.out, "{line}"))
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let options = args.options()?;
    context.catch_interrupt();
    crate::progress::show();
    if let Some(format) = args.export {
        let checker = if matches!(format, Format::Smtlib) { Checker::SmtLib } else { Checker::Mona };
        let text = game.export(&options, checker, &context.budget)?;
        if context.json {
            context.print_json(&json!({"export": text}))?
        } else {
            context.out.write_all(text.as_bytes())?
        }
        return Ok(Exit::Answered);
    }
    let pattern = game.prove(&options, &context.budget)?;
    if context.json {
        context.print_json(&object(&pattern, &args.varied()?))?
    } else {
        describe(&game, &pattern, args, context)?
    }
    Ok(if pattern.status == Status::Proved { Exit::Answered } else { Exit::Negative })
}
