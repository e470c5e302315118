//! Seeded random games, as text, for tests and benchmarks.
//!
//! This crate is private to whowins and promises nothing.

mod classics;
mod families;
mod random;

pub use classics::{Classic, classics};
pub use families::{Member, families};
pub use fastrand::Rng;
pub use random::{heap_game, split_game, wild_game};
