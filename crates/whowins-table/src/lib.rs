//! Values of finitely many positions: a plain reference solver, and faster engines behind [`Solver`].
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod batch;
mod breaking;
mod checkpoint;
mod explore;
mod grid;
mod kernel;
mod lanes;
mod lines;
mod listing;
mod plan;
pub mod reference;
mod search;
pub mod shape;
mod simd;
mod solver;
mod sparse;
mod subtraction;
mod sweep;
mod table;
mod value;
mod view;

pub use breaking::{Period, PeriodSearch, TakeAndBreak, octal_period};
pub use listing::{Fallback, Listing, RowSink, Summary};
pub use search::Search;
pub use simd::Simd;
pub use solver::Solver;
pub use value::{Value, Wanted};
