//! `whowins solve`

use std::io::{self, Write};

use whowins::{Game, Integer, Method, Move, Outcome, Part, Solution};
use whowins_json::reply;

use crate::context::{Context, Paint};
use crate::document::shortened;
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, InputArgs};

/// How many moves the text shows after the best.
const SHOWN_MOVES: usize = 5;

const EXAMPLES: &str = "\
Examples:
  whowins solve box 2^300
  whowins solve wythoff 3 5
  whowins solve kayles 3 + 4 + 5
  whowins solve bash 100 --set m=7 --misere";

/// Say who wins, and how
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let terms = args.inputs.terms(context)?;
    crate::progress::show();
    let solution = game.solve_sum(&terms, &context.budget)?;
    if context.flags.json {
        context.print_json(&reply::Solve::of(&solution))?;
    } else {
        let heading = heading(&game, &terms, &game.params(&context.budget)?, args.game.misere);
        print(&game, &heading, &solution, context)?;
    }
    Ok(Exit::Answered)
}

pub fn tuple(numbers: &[impl ToString]) -> String {
    let listed = numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { listed } else { format!("({listed})") }
}

fn sum(parts: &[Part]) -> String {
    let part = |part: &Part| match part.copies.to_u64() {
        Some(1) => tuple(&part.position),
        _ => format!("{} of {}", part.copies, tuple(&part.position)),
    };
    if parts.is_empty() { "nothing".to_owned() } else { parts.iter().map(part).collect::<Vec<_>>().join(" + ") }
}

/// The question as it was understood.
fn heading(game: &Game, terms: &[Vec<Integer>], params: &[(String, String)], misere: bool) -> String {
    let inputs = terms.iter().map(|term| tuple(term)).collect::<Vec<_>>().join(" + ");
    let asked = format!("{} = {inputs}", tuple(game.inputs()));
    let params = params.iter().map(|(name, value)| format!("{name} = {}", shortened(value)));
    let about = game.title().map(str::to_owned).into_iter().chain(misere.then(|| "misère".to_owned()));
    about.chain(params).chain([asked]).collect::<Vec<_>>().join(", ")
}

/// A move in words.
pub fn describe(start: &[Part], best: &Move) -> String {
    format!("{} -> {}", tuple(&start[best.component].position), sum(&best.to))
}

fn print(game: &Game, heading: &str, solution: &Solution, context: &mut Context) -> io::Result<()> {
    let [first, second] = game.players();
    let length = solution.plies.as_ref().map(|plies| match plies.to_u64() {
        Some(0) => " at once".to_owned(),
        Some(1) => " in 1 ply".to_owned(),
        _ => format!(" in {plies} plies"),
    });
    let verdict = match solution.outcome {
        Outcome::Win => context.paint(Paint::Green, &format!("{first} moves first and wins")),
        Outcome::Lose => context.paint(Paint::Red, &format!("{first} moves first and loses: {second} wins")),
        Outcome::Draw => context.paint(Paint::Yellow, &format!("{first} moves first, and it is a draw")),
    };
    let missing =
        if context.is_out_of_time() { "before the time ran out; `--timeout` allows more" } else { "within the budget" };
    let out = &mut context.out;
    writeln!(out, "{heading}\n{verdict}{}.", length.unwrap_or_default())?;
    if let Some((best, others)) = solution.best_moves.split_first() {
        let kind = if solution.outcome == Outcome::Win { "Winning" } else { "Drawing" };
        writeln!(out, "{kind} move: {}", describe(&solution.start, best))?;
        let mut shown: Vec<String> =
            others.iter().take(SHOWN_MOVES).map(|other| describe(&solution.start, other)).collect();
        shown.extend((others.len() > SHOWN_MOVES || solution.more_moves).then(|| "...".to_owned()));
        if !others.is_empty() {
            writeln!(out, "Also: {}", shown.join("; "))?;
        }
    } else if solution.more_moves {
        writeln!(out, "The move itself was not found {missing}.")?;
    }
    if let Some(grundy) = &solution.grundy {
        writeln!(out, "Grundy value: {grundy}")?;
    }
    let evidence = match solution.method {
        Method::Theorem => "a theorem about all positions, found and proved from the rules",
        _ => "a table of the positions that play can reach",
    };
    writeln!(out, "Evidence: {evidence}.")
}
