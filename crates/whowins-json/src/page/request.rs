//! What the page may ask. Every request carries the text of the rules, so none names a file or leaves a state.

use serde::Deserialize;
use whowins::{Budget, Error, Game, Locale, Value};

/// What is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Rules,
    Theorem,
    Picture,
    Play,
    Editorial,
    Program,
}

impl Route {
    pub fn named(name: &str) -> Option<Route> {
        Some(match name {
            "rules" => Route::Rules,
            "theorem" => Route::Theorem,
            "picture" => Route::Picture,
            "play" => Route::Play,
            "editorial" => Route::Editorial,
            "program" => Route::Program,
            _ => return None,
        })
    }
}

/// The state of the page. Each route reads the fields that it needs.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub rules: String,
    /// The page's language: `zh`, or else English.
    pub lang: String,
    pub grundy: bool,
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
}

/// Whether the game has inputs, and all are numbers.
pub(super) fn takes_numbers(game: &Game) -> bool {
    !game.inputs().is_empty() && game.input_types().iter().all(|kind| kind == "number")
}

impl Request {
    /// Reads the body of a request, or says why it is none.
    pub fn read(body: &[u8]) -> Result<Request, String> {
        serde_json::from_slice(body).map_err(|cause| format!("the request is not the page's JSON object: {cause}"))
    }

    /// The rules, with the params that are set.
    pub(super) fn game(&self, budget: &Budget) -> Result<Game, Error> {
        let set = |game: Game, (name, value): &(String, String)| game.with_param_within(name, value, budget);
        self.params.iter().try_fold(Game::parse(&self.rules)?, set)
    }

    pub(super) fn locale(&self) -> Locale {
        if self.lang == "zh" { Locale::Chinese } else { Locale::English }
    }

    /// The inputs of each term of `3 5`, `(3, 5)`, `1,000` or `3 + 4 + 5`. A `+` with no space around it is part of a
    /// number that has a power, as in `2^64+1`.
    pub(super) fn terms(&self, game: &Game, budget: &Budget) -> Result<Vec<Vec<Value>>, Error> {
        let term = |words: &[&str]| -> Result<Vec<Value>, Error> {
            words.iter().enumerate().map(|(index, word)| game.parse_input(index, word, budget)).collect()
        };
        if !takes_numbers(game) {
            return Ok(vec![term(&Vec::from_iter(self.values.iter().flatten().map(String::as_str)))?]);
        }
        let mut typed = self.inputs.replace('＋', "+").replace(['(', ')', '（', '）'], " ");
        if game.inputs().len() > 1 {
            typed = typed.replace([',', '，'], " ");
        }
        if !typed.contains(['^', '*']) {
            typed = typed.replace('+', " + ");
        }
        let words: Vec<&str> = typed.split_whitespace().collect();
        words.split(|word| *word == "+").map(term).collect()
    }
}
