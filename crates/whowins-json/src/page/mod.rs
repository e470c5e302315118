//! The page's questions and their answers, whatever carries them.

mod html;
mod play;
mod reply;
mod request;

use std::time::Duration;

pub use reply::Remark;
pub use request::{Request, Route};
use whowins::{Budget, Builtin, EmitOptions, Error, ExplainOptions, Game, PlotOptions, ProveOptions, TreeOptions};

use crate::to_text;
use request::takes_numbers;

/// How long the page waits for a theorem while the user types.
const PROOF_TIME: Duration = Duration::from_secs(5);

/// The reply as JSON, or why there is none.
pub fn answer(route: Route, request: &Request, budget: &Budget) -> Result<String, Remark> {
    let answer = match route {
        Route::Rules => rules,
        Route::Theorem => theorem,
        Route::Picture => picture,
        Route::Play => play::answer,
        Route::Editorial => editorial,
        Route::Program => program,
    };
    request.game(budget).and_then(|game| answer(&game, request, budget)).map_err(|error| Remark::error(&error))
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
    let params = game.params(budget)?;
    Ok(to_text(&reply::Rules {
        title: game.title(),
        inputs: game.inputs().iter().zip(game.input_types()).collect(),
        params,
        takes_numbers: takes_numbers(game),
        on_numbers: game.is_on_numbers(budget)?,
        warnings,
    }))
}

fn theorem(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let options = if request.grundy { ProveOptions::default().with_grundy() } else { ProveOptions::default() };
    let pattern = game.prove(&options, &budget.with_timeout(PROOF_TIME))?;
    let [first, _] = game.players();
    Ok(to_text(&reply::Theorem::of(&pattern, first)))
}

/// The table, or where that cannot be plotted, the graph of play from the start.
fn picture(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    if !takes_numbers(game) {
        let mut options = TreeOptions::default();
        options.locale = request.locale();
        let tree = game.tree_values(&request.terms(game, budget)?, &options, budget)?;
        return Ok(to_text(&reply::Picture { svg: tree.to_svg() }));
    }
    let mut options = PlotOptions::default();
    options.grundy = request.grundy;
    options.locale = request.locale();
    Ok(to_text(&reply::Picture { svg: game.plot(&options, budget)?.to_svg() }))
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
