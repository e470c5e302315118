//! A game on the page. Nothing is kept between requests, so each replays the moves from the start.

use std::collections::BTreeSet;

use whowins::{Budget, Error, Game, Outcome, Play};

use super::reply::{Move, Position};
use super::{Request, start};
use crate::to_text;

/// How many legal moves become buttons: in a game on numbers, where any other is easy to type, and elsewhere.
const OFFERED_NUMBERS: usize = 12;
const OFFERED_MOVES: usize = 30;
/// How many moves the computer makes running, and how many the best line has, at most.
const LONGEST_REPLY: usize = 200;
const LONGEST_LINE: usize = 24;
/// What the boards may cost: about a second.
const BOARD_STEPS: u64 = 100_000_000;

/// The move `typed`, which is not made.
fn offered(play: &mut Play, typed: String, budget: &Budget) -> Result<Move, Error> {
    Ok(Move { player: play.mover(), short: play.short_form(&typed, budget)?, text: typed })
}

fn made(play: &mut Play, typed: &str, budget: &Budget) -> Result<Move, Error> {
    let player = play.mover();
    let short = play.short_form(typed, budget)?;
    Ok(Move { player, short, text: play.make_move(typed, budget)? })
}

/// Ways to type the first legal move, which is `full` in full.
fn forms(play: &mut Play, full: &str, is_on_numbers: bool, budget: &Budget) -> Result<Vec<String>, Error> {
    let short = play.short_form(full, budget)?;
    let target = short.strip_prefix(&format!("{} -> ", play.position())).map(str::to_owned);
    Ok(target.into_iter().chain([short]).chain((!is_on_numbers).then(|| "#1".to_owned())).collect())
}

/// Makes up to `limit` perfect moves, while one of `players` is to move and no position has come again.
fn play_on(play: &mut Play, players: &[usize], limit: usize, budget: &Budget) -> Result<Vec<Move>, Error> {
    let mut moves = Vec::new();
    let mut seen = BTreeSet::new();
    while moves.len() < limit
        && players.contains(&play.mover())
        && seen.insert((play.position(), play.mover()))
        && let Some(best) = play.best_move(budget)?
    {
        moves.push(made(play, &best, budget)?);
    }
    Ok(moves)
}

pub(super) fn answer(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let terms = start::terms(game, request, budget)?;
    let mut play = game.play_values(&terms, budget)?;
    let mut moves = request.moves.iter().map(|typed| made(&mut play, typed, budget)).collect::<Result<Vec<_>, _>>()?;
    moves.extend(play_on(&mut play, request.computer.as_slice(), LONGEST_REPLY, budget)?);

    let is_on_numbers = game.is_on_numbers(budget)?;
    let most = if is_on_numbers { OFFERED_NUMBERS } else { OFFERED_MOVES };
    let legal = play.moves(most + 1, budget)?;
    let outcome = play.outcome(budget)?;
    let best = if outcome == Outcome::Lose && !game.is_scoring() { None } else { play.best_move(budget)? };
    let winner = play.mover() ^ usize::from(outcome == Outcome::Lose);
    // The verdict stands without a board.
    let boards = play.boards(request.locale(), &budget.with_steps(BOARD_STEPS)).unwrap_or_default();
    let forms = legal.first().map(|first| forms(&mut play, first, is_on_numbers, budget)).transpose()?;
    let mut position = Position {
        position: play.position(),
        reading: terms.iter().map(|term| start::reading(game, term)).collect(),
        grid: play.grid(),
        param_grids: game.param_grids(budget)?,
        players: game.players(),
        mover: play.mover(),
        moves,
        points: play.points().map(|points| points.map(|points| points.to_string())),
        payoff: play.payoff(budget)?.map(|payoff| payoff.to_string()),
        score: play.score(budget)?.map(|score| score.to_string()),
        outcome: outcome.name(),
        winner: (outcome != Outcome::Draw).then(|| game.players()[winner]),
        over: play.result(budget)?.is_some(),
        best: best.map(|best| offered(&mut play, best, budget)).transpose()?,
        more: legal.len() > most,
        legal: legal.into_iter().take(most).map(|legal| offered(&mut play, legal, budget)).collect::<Result<_, _>>()?,
        line: Vec::new(),
        line_goes_on: false,
        forms: forms.unwrap_or_default(),
        boards: boards.boards.into_iter().map(Into::into).collect(),
        gestures: boards.gestures.into_iter().map(Into::into).collect(),
        gestures_complete: boards.is_complete,
    };
    if !is_on_numbers {
        // The verdict stands without the line, where that would take too long.
        position.line = play_on(&mut play, &[0, 1], LONGEST_LINE, budget).unwrap_or_default();
        position.line_goes_on = !matches!(play.result(budget), Ok(Some(_)));
    }
    Ok(to_text(&position))
}
