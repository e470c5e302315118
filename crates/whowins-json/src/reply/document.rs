//! The replies of the commands whose result is a text or a picture.

use std::borrow::Cow;

use serde::Serialize;
use whowins::{Game, Locale};

/// What is said about a document, and then either the file that holds it or its text.
#[derive(Serialize)]
pub struct Document<'a, About> {
    #[serde(flatten)]
    pub about: About,
    pub file: Option<Cow<'a, str>>,
    pub text: Option<Cow<'a, str>>,
}

/// A reply that always holds its result, and names a file only where the result was saved too.
#[derive(Serialize)]
pub struct Saved<'a, Reply> {
    #[serde(flatten)]
    pub reply: Reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
pub struct Explain<'a> {
    pub status: &'static str,
    pub figures: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Tree {
    pub cut: bool,
}

#[derive(Serialize)]
pub struct GameEntry<'a> {
    pub name: &'a str,
    pub title: Option<&'a str>,
    pub inputs: &'a [String],
    pub rules: &'a str,
}

#[derive(Serialize)]
pub struct Games<'a> {
    pub games: Vec<GameEntry<'a>>,
}

#[derive(Serialize)]
pub struct Completions<'a> {
    pub script: &'a str,
}

#[derive(Serialize)]
pub struct Serve<'a> {
    pub url: &'a str,
}

impl<'a> GameEntry<'a> {
    pub fn of(name: &'a str, game: &'a Game, locale: Locale) -> GameEntry<'a> {
        GameEntry { name, title: game.title_in(locale), inputs: game.inputs(), rules: game.source() }
    }
}
