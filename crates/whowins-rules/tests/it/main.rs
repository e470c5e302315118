//! The rule language, from bytes to moves.

mod limits;
mod loops;
mod meaning;
mod mistakes;
mod notation;
mod saved_files;
