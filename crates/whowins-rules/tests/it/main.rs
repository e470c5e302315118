//! The rule language, from bytes to moves.

mod data;
mod data_mistakes;
mod data_play;
mod limits;
mod loops;
mod meaning;
mod mistakes;
mod notation;
mod saved_files;
