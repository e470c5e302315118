//! Values of finitely many positions: a plain reference solver, and faster engines behind [`Solver`].
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

#![allow(dead_code, unused_imports)]

mod breaking;
mod checkpoint;
mod lanes;
mod lines;
mod parallel;
pub mod reference;
mod search;
pub mod shape;
mod simd;
mod solver;
mod subtraction;
mod value;

pub use breaking::{Period, PeriodSearch, TakeAndBreak, octal_period};
pub use search::Search;
pub use simd::Simd;
pub use solver::Solver;
pub use value::{Value, Wanted};
