//! The library, used as a dependent crate uses it.

mod any_format;
mod budgets;
mod check;
mod choices;
mod classroom;
mod drawings;
mod editorials;
mod emit;
mod exposing;
mod forms;
mod judge;
mod judge_lists;
mod lessons;
mod list_patterns;
mod lists;
mod misere;
mod patterns;
mod playing;
mod promises;
mod showing_data;
mod solve;
mod strict;
mod test_data;
