//! The theorem, and the verdict on a user's own formula.

use std::time::Duration;

use whowins::{Budget, Error, Game, Pattern, ProveOptions, Status};

use super::request::Claimed;
use super::{Request, Route, reply};
use crate::to_text;

/// How long the page waits for a theorem while the user types.
const PROOF_TIME: Duration = Duration::from_secs(5);

/// Whether it says what holds of all inputs.
fn is_stated(pattern: &Pattern) -> bool {
    [&pattern.lose, &pattern.grundy, &pattern.score].iter().any(|formula| formula.is_some())
        || pattern.automaton.as_ref().is_some_and(|automaton| automaton.numeration.is_none())
        || !pattern.statement.is_empty()
}

/// Whether it says "proved", and not even the first losing inputs. The time can run out between a proof and its wording.
fn is_bare(pattern: &Pattern) -> bool {
    pattern.status == Status::Proved && !is_stated(pattern) && pattern.first_losing.is_empty()
}

/// `None` where a theorem is proved and could not be stated.
pub(super) fn answer(game: &Game, route: Route, request: &Request, budget: &Budget) -> Result<Option<String>, Error> {
    let options = ProveOptions::default().with_locale(request.locale());
    let options = match (route, request.claimed) {
        (Route::Claim, Claimed::Lose) => options.with_claim(&request.claim),
        (Route::Claim, Claimed::Grundy) => options.with_grundy_claim(&request.claim),
        (Route::Claim, Claimed::Score) => options.with_score_claim(&request.claim),
        _ if request.grundy => options.with_grundy(),
        _ => options,
    };
    let brief = if request.patient { budget.clone() } else { budget.with_timeout(PROOF_TIME) };
    let mut pattern = game.prove(&options, &brief)?;
    let mut was_cut_short = brief.is_spent();
    if is_bare(&pattern) && !budget.is_spent() {
        pattern = game.prove(&options, budget)?;
        was_cut_short = false;
    }
    let is_settled = pattern.status == Status::Refuted || pattern.status == Status::Proved && is_stated(&pattern);
    let may_wait = was_cut_short && !request.patient && !is_settled;
    let [first, _] = game.players();
    Ok((!is_bare(&pattern)).then(|| to_text(&reply::Theorem::of(&pattern, first, may_wait))))
}
