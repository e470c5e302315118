//! `whowins solve`

use std::io::{self, Write};

use whowins::{Game, Method, Move, Outcome, Part, Solution, Value};
use whowins_json::reply;

use crate::context::{Context, Paint};
use crate::document::shortened;
use crate::failure::{Done, Exit};
use crate::flags::{GameArgs, InputArgs, Trust};

/// How many moves the text shows after the best.
const SHOWN_MOVES: usize = 5;

/// How many moves of the best line it shows.
const SHOWN_PLIES: usize = 24;
/// A grid of more rows, or of wider ones, is not drawn.
const LARGEST_GRID: usize = 80;

const EXAMPLES: &str = "\
Examples:
  whowins solve box 2^300
  whowins solve wythoff 3 5
  whowins solve kayles 3 + 4 + 5
  whowins solve bash 100 --set m=7 --misere
  whowins solve greedy-nim 3,3,5
  whowins solve ends --set a=4,5,1,3";

/// Say who wins, and how
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    trust: Trust,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.trust.grant(args.game.load(context)?);
    let terms = args.inputs.terms(&game, context)?;
    crate::progress::show();
    let solution = game.solve_values(&terms, &context.budget)?;
    Trust::disclose(solution.method, context);
    if context.flags.json {
        context.print_json(&reply::Solve::of(&solution))?;
        return Ok(Exit::Answered);
    }
    // The answer stands even where the params are too large to show within the budget.
    let heading = heading(&game, &terms, &game.params(&context.budget).unwrap_or_default(), args.game.misere);
    let mut grids = game.param_grids(&context.budget).unwrap_or_default();
    grids.extend(state_grids(&game, &solution.start));
    if !heading.is_empty() {
        writeln!(context.out, "{heading}")?;
    }
    draw(&grids, &mut context.out)?;
    print(&game, &solution, context)?;
    Ok(Exit::Answered)
}

pub fn tuple(values: &[impl ToString]) -> String {
    let listed = values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { listed } else { format!("({listed})") }
}

/// Numbers in full, and long lists and texts by their ends.
fn position(values: &[Value]) -> String {
    let brief = |value: &Value| {
        if let Value::Number(number) = value { number.to_string() } else { shortened(&value.to_string()) }
    };
    tuple(&values.iter().map(brief).collect::<Vec<_>>())
}

fn sum(parts: &[Part]) -> String {
    let part = |part: &Part| match part.copies.to_u64() {
        Some(1) => position(&part.values),
        _ => format!("{} of {}", part.copies, position(&part.values)),
    };
    if parts.is_empty() { "nothing".to_owned() } else { parts.iter().map(part).collect::<Vec<_>>().join(" + ") }
}

/// The question as it was understood.
fn heading(game: &Game, terms: &[Vec<Value>], params: &[(String, String)], misere: bool) -> String {
    let inputs = terms.iter().map(|term| position(term)).collect::<Vec<_>>().join(" + ");
    let asked = (!game.inputs().is_empty()).then(|| format!("{} = {inputs}", tuple(game.inputs())));
    let params = params.iter().map(|(name, value)| format!("{name} = {}", shortened(value)));
    let about = game.title().map(str::to_owned).into_iter().chain(misere.then(|| "misère".to_owned()));
    about.chain(params).chain(asked).collect::<Vec<_>>().join(", ")
}

/// The name and the rows of each state variable that is a grid, where `parts` are one position.
fn state_grids(game: &Game, parts: &[Part]) -> Vec<(String, Vec<String>)> {
    let [only] = parts else { return Vec::new() };
    game.state()
        .into_iter()
        .zip(&only.values)
        .filter_map(|(name, value)| Some((name.to_owned(), value.grid()?)))
        .collect()
}

/// Each grid that fits on a screen, under its name.
pub fn draw(grids: &[(String, Vec<String>)], out: &mut impl Write) -> io::Result<()> {
    for (name, rows) in grids {
        if rows.len() <= LARGEST_GRID && rows.iter().all(|row| row.chars().count() <= LARGEST_GRID) {
            writeln!(out, "{name}:\n  {}", rows.join("\n  "))?;
        }
    }
    Ok(())
}

/// What a move leaves, and what else it does.
fn result(played: &Move) -> String {
    let gain = played.gain.iter().filter(|gain| gain.to_i64() != Some(0)).map(|gain| format!(", gains {gain}"));
    sum(&played.to) + &gain.collect::<String>() + if played.again { ", again" } else { "" }
}

/// A move in words.
pub fn describe(start: &[Part], best: &Move) -> String {
    format!("{} -> {}", position(&start[best.component].values), result(best))
}

/// The player who starts, then the other.
fn players<'a>(game: &'a Game, solution: &Solution) -> [&'a str; 2] {
    let [first, second] = game.players();
    if first == solution.starter { [first, second] } else { [second, first] }
}

fn print(game: &Game, solution: &Solution, context: &mut Context) -> io::Result<()> {
    let [first, second] = players(game, solution);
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
    writeln!(out, "{verdict}{}.", length.unwrap_or_default())?;
    if let Some(score) = &solution.score {
        writeln!(out, "Score: {score}, which is {first}'s points less {second}'s")?;
    }
    if solution.best_moves.is_empty() && solution.more_moves {
        writeln!(out, "The move itself was not found {missing}.")?;
    }
    print_moves(game, solution, out)?;
    print_line([first, second], solution, out)?;
    if let Some(grundy) = &solution.grundy {
        writeln!(out, "Grundy value: {grundy}")?;
    }
    let evidence = match solution.method {
        Method::Theorem => "a theorem about all positions, found and proved from the rules",
        Method::Conjecture => "a conjecture, which fits all that was tried but is not proved",
        _ => "a table of the positions that play can reach",
    };
    writeln!(out, "Evidence: {evidence}.")
}

fn print_moves(game: &Game, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
    let Some((best, others)) = solution.best_moves.split_first() else { return Ok(()) };
    let kind = match solution.outcome {
        _ if solution.score.is_some() => "Best",
        Outcome::Win => "Winning",
        _ => "Drawing",
    };
    writeln!(out, "{kind} move: {}", describe(&solution.start, best))?;
    draw(&state_grids(game, &best.to), out)?;
    let mut shown: Vec<String> =
        others.iter().take(SHOWN_MOVES).map(|other| describe(&solution.start, other)).collect();
    shown.extend((others.len() > SHOWN_MOVES || solution.more_moves).then(|| "...".to_owned()));
    if others.is_empty() { Ok(()) } else { writeln!(out, "Also: {}", shown.join("; ")) }
}

fn print_line(mut players: [&str; 2], solution: &Solution, out: &mut impl Write) -> io::Result<()> {
    if solution.line.is_empty() {
        return Ok(());
    }
    writeln!(out, "Best line:")?;
    for (ply, played) in (1..).zip(solution.line.iter().take(SHOWN_PLIES)) {
        writeln!(out, "{ply:>3}. {}: {}", players[0], result(played))?;
        if !played.again {
            players.reverse();
        }
    }
    if solution.is_line_complete && solution.line.len() <= SHOWN_PLIES { Ok(()) } else { writeln!(out, "     ...") }
}
