//! What the page may ask. Every request carries the text of the rules, so none names a file or leaves a state.

use serde::Deserialize;
use whowins::{Budget, Error, Game, Integer, Locale};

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
    /// The start of play, as it was typed.
    pub inputs: String,
    /// The moves so far.
    pub moves: Vec<String>,
    /// Whether perfect play makes one more.
    pub reply: bool,
}

impl Request {
    /// Reads the body of a request, or says why it is none.
    pub fn read(body: &[u8]) -> Result<Request, String> {
        serde_json::from_slice(body).map_err(|cause| format!("the request is not the page's JSON object: {cause}"))
    }

    pub(super) fn locale(&self) -> Locale {
        if self.lang == "zh" { Locale::Chinese } else { Locale::English }
    }

    /// The inputs of each term of `3 5`, `(3, 5)`, `1,000` or `3 + 4 + 5`. A `+` with no space around it is part of a
    /// number that has a power, as in `2^64+1`.
    pub(super) fn terms(&self, game: &Game, budget: &Budget) -> Result<Vec<Vec<Integer>>, Error> {
        let mut typed = self.inputs.replace('＋', "+").replace(['(', ')', '（', '）'], " ");
        if game.inputs().len() > 1 {
            typed = typed.replace([',', '，'], " ");
        }
        if !typed.contains(['^', '*']) {
            typed = typed.replace('+', " + ");
        }
        let words: Vec<&str> = typed.split_whitespace().collect();
        let term = |words: &[&str]| words.iter().map(|word| Integer::parse_within(word, budget)).collect();
        words.split(|word| *word == "+").map(term).collect()
    }
}
