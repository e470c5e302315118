//! `whowins solve`

use std::io::{self, Write};

use whowins::{Game, Method, Move, Outcome, Part, Solution, Value};
use whowins_json::reply;
use whowins_words::{Words, words};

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
    let heading = heading(
        game.title_in(context.language.locale),
        &game,
        &terms,
        &game.params(&context.budget).unwrap_or_default(),
        args.game.misere,
    );
    let mut grids = game.param_grids(&context.budget).unwrap_or_default();
    grids.extend(state_grids(&game, &solution.start));
    if heading != Words::default() {
        context.say(&heading)?;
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

fn sum(parts: &[Part]) -> Words {
    let part = |part: &Part| match part.copies.to_u64() {
        Some(1) => Words::verbatim(position(&part.values)),
        _ => words!("{} of {}", "{} 个 {}", part.copies, position(&part.values)),
    };
    if parts.is_empty() { words!("nothing", "空") } else { Words::verbatim(" + ").between(parts.iter().map(part)) }
}

/// The question as it was understood.
fn heading(title: Option<&str>, game: &Game, terms: &[Vec<Value>], params: &[(String, String)], misere: bool) -> Words {
    let inputs = terms.iter().map(|term| position(term)).collect::<Vec<_>>().join(" + ");
    let asked = (!game.inputs().is_empty()).then(|| format!("{} = {inputs}", tuple(game.inputs())));
    let params = params.iter().map(|(name, value)| format!("{name} = {}", shortened(value)));
    let about = title.map(Words::verbatim).into_iter().chain(misere.then(|| words!("misère", "胜负互换")));
    words!(", ", "，").between(about.chain(params.chain(asked).map(Words::verbatim)))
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
fn result(played: &Move) -> Words {
    let mut result = sum(&played.to);
    if let Some(gain) = played.gain.as_ref().filter(|gain| gain.to_i64() != Some(0)) {
        result.push(&words!(", gains {gain}", "，得 {gain} 分"));
    }
    if played.again {
        result.push(&words!(", again", "，再走一步"));
    }
    result
}

/// A move in words.
pub fn describe(start: &[Part], best: &Move) -> Words {
    words!("{} -> {}", "{} -> {}", position(&start[best.component].values), result(best))
}

/// The player who starts, then the other.
fn players<'a>(game: &'a Game, solution: &Solution) -> [&'a str; 2] {
    let [first, second] = game.players();
    if first == solution.starter { [first, second] } else { [second, first] }
}

fn print(game: &Game, solution: &Solution, context: &mut Context) -> io::Result<()> {
    let [first, second] = players(game, solution);
    let length = solution.plies.as_ref().map(|plies| match plies.to_u64() {
        Some(0) => words!(" at once", "，游戏已经结束"),
        Some(1) => words!(" in 1 ply", "，共 1 步"),
        _ => words!(" in {plies} plies", "，双方共走 {plies} 步"),
    });
    let verdict = match solution.outcome {
        Outcome::Win => context.paint(Paint::Green, words!("{first} moves first and wins", "先手 {first} 必胜")),
        Outcome::Lose => context.paint(
            Paint::Red,
            words!("{first} moves first and loses: {second} wins", "先手 {first} 必败：{second} 获胜"),
        ),
        Outcome::Draw => {
            context.paint(Paint::Yellow, words!("{first} moves first, and it is a draw", "{first} 先手，结果是平局"))
        }
    };
    let length = length.unwrap_or_default();
    context.say(&words!("{verdict}{length}.", "{verdict}{length}。"))?;
    if let Some(score) = &solution.score {
        context.say(&words!(
            "Score: {score}, which is {first}'s points less {second}'s",
            "分差：{score}，即 {first} 的得分减去 {second} 的得分"
        ))?;
    }
    if solution.best_moves.is_empty() && solution.more_moves {
        context.say(&if context.is_out_of_time() {
            words!(
                "The move itself was not found before the time ran out; `--timeout` allows more.",
                "时间用完时还没有找到具体的走法；`--timeout` 可以给更多的时间。"
            )
        } else {
            words!("The move itself was not found within the budget.", "在限定的时间和内存内没有找到具体的走法。")
        })?;
    }
    print_moves(game, solution, context)?;
    print_line([first, second], solution, context)?;
    if let Some(grundy) = &solution.grundy {
        context.say(&words!("Grundy value: {grundy}", "SG 值：{grundy}"))?;
    }
    let evidence = match solution.method {
        Method::Theorem => words!(
            "a theorem about all positions, found and proved from the rules",
            "从规则中发现并已证明的定理，对所有局面成立"
        ),
        Method::Conjecture => words!(
            "a conjecture, which fits all that was tried but is not proved",
            "一个猜想，与试过的情形都吻合，但没有证明"
        ),
        _ => words!("a table of the positions that play can reach", "可达局面表"),
    };
    context.say(&words!("Evidence: {evidence}.", "依据：{evidence}。"))
}

fn print_moves(game: &Game, solution: &Solution, context: &mut Context) -> io::Result<()> {
    let Some((best, others)) = solution.best_moves.split_first() else { return Ok(()) };
    let kind = match solution.outcome {
        _ if solution.score.is_some() => words!("Best", "最优"),
        Outcome::Win => words!("Winning", "必胜"),
        _ => words!("Drawing", "保平"),
    };
    context.say(&words!("{kind} move: {}", "{kind}走法：{}", describe(&solution.start, best)))?;
    draw(&state_grids(game, &best.to), &mut context.out)?;
    if others.is_empty() {
        return Ok(());
    }
    let shown = others.iter().take(SHOWN_MOVES).map(|other| describe(&solution.start, other));
    let further = (others.len() > SHOWN_MOVES || solution.more_moves).then(|| Words::verbatim("..."));
    let shown = words!("; ", "；").between(shown.chain(further));
    context.say(&words!("Also: {shown}", "还可以：{shown}"))
}

fn print_line(mut players: [&str; 2], solution: &Solution, context: &mut Context) -> io::Result<()> {
    if solution.line.is_empty() {
        return Ok(());
    }
    context.say(&words!("Best line:", "最优对局："))?;
    for (ply, played) in (1..).zip(solution.line.iter().take(SHOWN_PLIES)) {
        context.say(&words!("{ply:>3}. {}: {}", "{ply:>3}. {}：{}", players[0], result(played)))?;
        if !played.again {
            players.reverse();
        }
    }
    if solution.is_line_complete && solution.line.len() <= SHOWN_PLIES {
        Ok(())
    } else {
        writeln!(context.out, "     ...")
    }
}
