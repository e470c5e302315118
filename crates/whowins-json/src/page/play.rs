//! A game on the page. Nothing is kept between requests, so each replays the moves from the start.

use std::collections::BTreeSet;

use whowins::{Budget, Error, Game, Outcome, Play};

use super::Request;
use super::reply::{Move, Position};
use crate::to_text;

/// How many legal moves become buttons: in a game on numbers, where any other is easy to type, and elsewhere.
const OFFERED_NUMBERS: usize = 12;
const OFFERED_MOVES: usize = 30;
/// How many moves the computer makes running, and how many the best line has, at most.
const LONGEST_REPLY: usize = 200;
const LONGEST_LINE: usize = 24;

/// The move `typed`, which is not made.
fn offered(play: &mut Play, typed: String, budget: &Budget) -> Result<Move, Error> {
    Ok(Move { player: play.mover(), short: play.short_form(&typed, budget)?, text: typed })
}

fn made(play: &mut Play, typed: &str, budget: &Budget) -> Result<Move, Error> {
    let player = play.mover();
    let short = play.short_form(typed, budget)?;
    Ok(Move { player, short, text: play.make_move(typed, budget)? })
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
    let mut play = game.play_values(&request.terms(game, budget)?, budget)?;
    let mut moves = request.moves.iter().map(|typed| made(&mut play, typed, budget)).collect::<Result<Vec<_>, _>>()?;
    moves.extend(play_on(&mut play, request.computer.as_slice(), LONGEST_REPLY, budget)?);

    let is_on_numbers = game.is_on_numbers(budget)?;
    let most = if is_on_numbers { OFFERED_NUMBERS } else { OFFERED_MOVES };
    let legal = play.moves(most + 1, budget)?;
    let outcome = play.outcome(budget)?;
    let best = if outcome == Outcome::Lose && !game.is_scoring() { None } else { play.best_move(budget)? };
    let winner = play.mover() ^ usize::from(outcome == Outcome::Lose);
    let mut position = Position {
        position: play.position(),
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
    };
    if !is_on_numbers {
        position.line = play_on(&mut play, &[0, 1], LONGEST_LINE, budget)?;
        position.line_goes_on = play.result(budget)?.is_none();
    }
    Ok(to_text(&position))
}
