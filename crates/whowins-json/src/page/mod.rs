//! The page's questions and their answers, whatever carries them.

mod html;
mod reply;
mod request;

use std::time::Duration;

pub use reply::Remark;
pub use request::{Request, Route};
use whowins::{Budget, Builtin, EmitOptions, Error, ExplainOptions, Game, Outcome, PlotOptions, ProveOptions};

use crate::to_text;

/// How long the page waits for a theorem while the user types.
const PROOF_TIME: Duration = Duration::from_secs(5);
/// How many legal moves become buttons.
const OFFERED_MOVES: usize = 12;

/// The reply as JSON, or why there is none.
pub fn answer(route: Route, request: &Request, budget: &Budget) -> Result<String, Remark> {
    let answer = match route {
        Route::Rules => rules,
        Route::Theorem => theorem,
        Route::Picture => picture,
        Route::Play => play,
        Route::Editorial => editorial,
        Route::Program => program,
    };
    Game::parse(&request.rules).and_then(|game| answer(&game, request, budget)).map_err(|error| Remark::error(&error))
}

/// The built-in games as JSON.
pub fn examples() -> String {
    let example = |builtin: &Builtin| {
        let game = Game::builtin(builtin.name).ok();
        let title = game.as_ref().and_then(Game::title).unwrap_or(builtin.name).to_owned();
        reply::Example { name: builtin.name, title, rules: builtin.rules }
    };
    to_text(&Builtin::all().iter().map(example).collect::<Vec<_>>())
}

fn rules(game: &Game, _: &Request, budget: &Budget) -> Result<String, Error> {
    let warnings = game.warnings_within(budget).iter().map(Remark::warning).collect();
    // A param that cannot be worked out is a fault of the rules too.
    game.params(budget)?;
    Ok(to_text(&reply::Rules { title: game.title(), inputs: game.inputs(), warnings }))
}

fn theorem(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let options = if request.grundy { ProveOptions::default().with_grundy() } else { ProveOptions::default() };
    let pattern = game.prove(&options, &budget.with_timeout(PROOF_TIME))?;
    let [first, _] = game.players();
    Ok(to_text(&reply::Theorem::of(&pattern, first)))
}

fn picture(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let mut options = PlotOptions::default();
    options.grundy = request.grundy;
    options.locale = request.locale();
    Ok(to_text(&reply::Picture { svg: game.plot(&options, budget)?.to_svg() }))
}

/// Replays the moves from the start, and perhaps makes one more.
fn play(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let mut play = game.play(&request.terms(game, budget)?, budget)?;
    let mut moves = Vec::new();
    for typed in &request.moves {
        moves.push(play.make_move(typed, budget)?);
    }
    if request.reply
        && let Some(best) = play.best_move(budget)?
    {
        moves.push(play.make_move(&best, budget)?);
    }
    let outcome = play.outcome(budget)?;
    let winner = (play.plies() + usize::from(outcome == Outcome::Lose)) % 2;
    let mut legal = play.moves(OFFERED_MOVES + 1, budget)?;
    let more = legal.len() > OFFERED_MOVES;
    legal.truncate(OFFERED_MOVES);
    Ok(to_text(&reply::Position {
        position: play.position(),
        players: game.players(),
        moves,
        outcome: outcome.name(),
        winner: (outcome != Outcome::Draw).then(|| game.players()[winner]),
        over: play.result(budget)?.is_some(),
        best: if outcome == Outcome::Lose { None } else { play.best_move(budget)? },
        legal,
        more,
    }))
}

fn editorial(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let mut options = ExplainOptions::default();
    options.locale = request.locale();
    options.language = request.language.parse()?;
    let editorial = game.explain(&options, budget)?;
    Ok(to_text(&reply::Editorial { markdown: editorial.to_markdown(), html: html::render(&editorial) }))
}

fn program(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let options = EmitOptions::new(request.language.parse()?);
    Ok(to_text(&reply::Program { source: game.emit(&options, budget)?.source }))
}
