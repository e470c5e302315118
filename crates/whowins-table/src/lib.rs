//! Values of finitely many positions: a plain reference solver, and faster engines behind [`Solver`].
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

pub mod reference;
mod search;
mod solver;
mod value;

pub use search::Search;
pub use solver::Solver;
pub use value::{Value, Wanted};
