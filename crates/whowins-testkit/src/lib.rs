//! Seeded random games, as text, for tests and benchmarks.
//!
//! This crate is private to whowins and promises nothing.

mod classics;
mod expressions;
mod families;
mod lists;
mod params;
mod random;

pub use classics::{Classic, classics};
pub use expressions::{LETS, Writer};
pub use families::{Member, families};
pub use fastrand::Rng;
pub use lists::list_game;
pub use params::param_game;
pub use random::{heap_game, split_game, wild_game};

/// A fresh budget without a limit on time or steps.
#[expect(clippy::disallowed_methods, reason = "a test is a door")]
pub fn budget() -> whowins_budget::Budget {
    whowins_budget::Budget::root()
}
