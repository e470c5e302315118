//! The games that come with whowins. They are ordinary files of rules.

/// A game that comes with whowins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What [`Game::load`](crate::Game::load) knows it by.
    pub name: &'static str,
    /// Its `.game` file.
    pub rules: &'static str,
}

macro_rules! files {
    ($($name:literal),*) => {
        &[$(Builtin { name: $name, rules: include_str!(concat!("../games/", $name, ".game")) }),*]
    };
}

impl Builtin {
    /// Every built-in game.
    pub fn all() -> &'static [Builtin] {
        files![
            "box",
            "odd-balls",
            "last-ball",
            "sweet",
            "nim",
            "bash",
            "wythoff",
            "fibonacci-nim",
            "kayles",
            "dawson",
            "grundy",
            "squares",
            "euclid",
            "ends",
            "erase",
            "greedy-nim",
            "chomp",
            "noughts-and-crosses",
            "token"
        ]
    }
}
