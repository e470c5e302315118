//! What the page may ask. Every request carries the text of the rules, so none names a file or leaves a state.

use serde::Deserialize;
use whowins::{Budget, Error, Game, Locale};

/// What is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Games,
    Rules,
    Theorem,
    Claim,
    Picture,
    Play,
    Judge,
    Editorial,
    Program,
}

impl Route {
    pub fn named(name: &str) -> Option<Route> {
        Some(match name {
            "games" => Route::Games,
            "rules" => Route::Rules,
            "theorem" => Route::Theorem,
            "claim" => Route::Claim,
            "picture" => Route::Picture,
            "play" => Route::Play,
            "judge" => Route::Judge,
            "editorial" => Route::Editorial,
            "program" => Route::Program,
            _ => return None,
        })
    }

    /// The size of the largest request.
    pub fn most_bytes(self) -> usize {
        if self == Route::Judge { 8 << 20 } else { 128 << 10 }
    }
}

/// What a user's own formula gives.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claimed {
    #[default]
    Lose,
    Grundy,
    Score,
}

/// The state of the page. Each route reads the fields that it needs.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub rules: String,
    /// The page's language: `zh`, or else English.
    pub lang: String,
    pub grundy: bool,
    pub plies: bool,
    /// Whether the picture is for a finger on a small screen.
    pub narrow: bool,
    /// Whether a search for a proof may have all of the request's time.
    pub patient: bool,
    /// Whether an answer or a program may rest on a conjecture.
    pub conjecture: bool,
    /// The program's language.
    pub language: String,
    /// The params that are set, each with its value as it was typed.
    pub params: Vec<(String, String)>,
    /// The start of play as it was typed, where the inputs are numbers.
    pub inputs: String,
    /// Elsewhere, each input as it was typed.
    pub values: Option<Vec<String>>,
    /// The moves so far.
    pub moves: Vec<String>,
    /// The index of the player for whom perfect play then moves, for as long as it is that player's turn.
    pub computer: Option<usize>,
    /// The user's own formula.
    pub claim: String,
    pub claimed: Claimed,
    /// A contest's input.
    pub input: String,
}

impl Request {
    /// Reads the body of a request, or says why it is none.
    pub fn read(body: &[u8]) -> Result<Request, String> {
        serde_json::from_slice(body).map_err(|cause| format!("the request is not the page's JSON object: {cause}"))
    }

    /// `game` with the params that are set.
    pub(super) fn set_params(&self, game: Game, budget: &Budget) -> Result<Game, Error> {
        let set = |game: Game, (name, value): &(String, String)| game.with_param_within(name, value, budget);
        self.params.iter().try_fold(game, set)
    }

    pub(super) fn locale(&self) -> Locale {
        if self.lang == "zh" { Locale::Chinese } else { Locale::English }
    }
}
