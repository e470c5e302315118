//! A game as a contest problem: reading its input, making cases within its limits, checking a solution on them, and
//! writing its test files.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod answer_key;
mod batch;
pub mod check;
pub mod compare;
pub mod domain;
pub mod judge;
pub mod largest;
mod sampler;
mod space;
pub mod test_data;
