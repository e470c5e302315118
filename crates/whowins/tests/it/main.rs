//! The library, used as a dependent crate uses it.

mod budgets;
mod check;
mod drawings;
mod editorials;
mod emit;
mod judge;
mod lists;
mod patterns;
mod playing;
mod solve;
mod test_data;
