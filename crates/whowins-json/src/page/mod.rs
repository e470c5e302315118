//! The page's questions and their answers, whatever carries them.

pub mod html;
mod play;
mod reply;
mod request;
mod start;
mod theorem;

use std::time::Duration;

pub use reply::Remark;
pub use request::{Request, Route};
use whowins::{Budget, Builtin, EmitOptions, Error, ExplainOptions, Game, Method, PlotOptions, TreeOptions};

use crate::to_text;
use start::takes_numbers;

/// What one request may spend, unless its door is told otherwise.
pub const USUAL_TIME: Duration = Duration::from_secs(15);
pub const USUAL_MEMORY: u64 = 256 << 20;

/// How many cells a phone has room for, side by side.
const NARROW_SIDE: usize = 8;

/// The reply as JSON, or why there is none.
pub fn answer(route: Route, request: &Request, budget: &Budget) -> Result<String, Remark> {
    let remark = |error: Error| Remark::error(&error.in_locale(request.locale()));
    let game = || Game::parse(&request.rules).and_then(|game| request.set_params(game, budget)).map_err(remark);
    match route {
        Route::Games => Ok(games(request)),
        Route::Rules => rules(request, budget),
        Route::Theorem | Route::Claim => {
            let stated = theorem::answer(&game()?, route, request, budget).map_err(remark)?;
            return stated
                .ok_or_else(|| Remark::refusal("unstated", "the time ran out before the theorem was put in words"));
        }
        Route::Picture => picture(&game()?, request, budget),
        Route::Play => play::answer(&game()?, request, budget),
        Route::Judge => judge(game()?, request, budget),
        Route::Editorial => editorial(&game()?, request, budget),
        Route::Program => program(&game()?, request, budget),
    }
    .map_err(remark)
}

/// The built-in games.
fn games(request: &Request) -> String {
    let example = |builtin: &Builtin| {
        let game = Game::builtin(builtin.name).ok();
        let title = game.as_ref().and_then(|game| game.title_in(request.locale())).unwrap_or(builtin.name).to_owned();
        reply::Example { name: builtin.name, title, rules: builtin.rules }
    };
    to_text(&Builtin::all().iter().map(example).collect::<Vec<_>>())
}

fn rules(request: &Request, budget: &Budget) -> Result<String, Error> {
    let locale = request.locale();
    let as_written = Game::parse(&request.rules)?;
    // A default that cannot be worked out is a fault of the rules. A value that was typed for a param is not.
    let params = as_written.params(budget)?;
    let is_known = |(name, _): &&(String, String)| params.iter().any(|(own, _)| own == name);
    let known = Request { params: request.params.iter().filter(is_known).cloned().collect(), ..Request::default() };
    let set = known.set_params(as_written.clone(), budget).and_then(|game| game.params(budget).map(|_| game));
    let game = set.as_ref().unwrap_or(&as_written);
    let warnings = game.warnings_within(budget).into_iter().map(|warning| Remark::warning(&warning.in_locale(locale)));
    Ok(to_text(&reply::Rules {
        title: game.title(),
        inputs: game.inputs().iter().zip(game.input_types()).collect(),
        params,
        takes_numbers: takes_numbers(game),
        on_numbers: game.is_on_numbers(budget)?,
        scoring: game.is_scoring(),
        warnings: warnings.collect(),
        param_error: set.as_ref().err().map(|error| Remark::error(&error.clone().in_locale(locale))),
    }))
}

/// The table, or where that cannot be plotted, the graph of play from the start.
fn picture(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    if !takes_numbers(game) {
        let mut options = TreeOptions::default();
        options.locale = request.locale();
        let tree = game.tree_values(&start::terms(game, request, budget)?, &options, budget)?;
        return Ok(to_text(&reply::Picture { svg: tree.to_svg() }));
    }
    let mut options = PlotOptions::default();
    options.grundy = request.grundy;
    options.plies = request.plies;
    options.locale = request.locale();
    let mut coarse = options.clone();
    match game.inputs().len() {
        1 if request.grundy => coarse.fold = Some(NARROW_SIDE),
        2 => coarse.to = vec![(2 * NARROW_SIDE - 1).into()],
        _ => {}
    }
    // The legal inputs may lie beyond a small corner.
    let coarse = request.narrow.then(|| game.plot(&coarse, budget).ok()).flatten();
    let plot = coarse.map_or_else(|| game.plot(&options, budget), Ok)?;
    Ok(to_text(&reply::Picture { svg: plot.to_svg() }))
}

fn judge(game: Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let game = if request.conjecture { game.allowing_conjecture() } else { game };
    let judged = game.judge(request.input.as_bytes(), budget)?;
    let warnings = judged.warnings.into_iter().map(|warning| Remark::warning(&warning.in_locale(request.locale())));
    Ok(to_text(&reply::Judged {
        text: judged.output,
        warnings: warnings.collect(),
        conjecture: judged.method == Method::Conjecture,
    }))
}

fn editorial(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let mut options = ExplainOptions::default();
    options.locale = request.locale();
    options.language = request.language.parse()?;
    let editorial = game.explain(&options, budget)?;
    Ok(to_text(&reply::Editorial { text: editorial.to_markdown(), html: html::render(&editorial) }))
}

fn program(game: &Game, request: &Request, budget: &Budget) -> Result<String, Error> {
    let mut options = EmitOptions::new(request.language.parse()?);
    options.allow_conjecture = request.conjecture;
    let program = game.emit(&options, budget)?;
    Ok(to_text(&reply::Program { text: program.source, conjecture: program.approach == whowins::Approach::Conjecture }))
}
