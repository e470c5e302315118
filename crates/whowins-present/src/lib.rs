//! What people read and look at: editorials, pictures, a game in progress, and the wording of each in every language.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

pub mod explain;
mod laws;
mod locale;
pub mod notation;
pub mod pattern;
mod picture;
pub mod play;
pub mod plot;
mod runs;
pub mod tree;

pub use locale::{Locale, said};
