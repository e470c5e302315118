//! The library, used as a dependent crate uses it.

mod check;
mod drawings;
mod editorials;
mod emit;
mod judge;
mod playing;
mod solve;
mod test_data;
