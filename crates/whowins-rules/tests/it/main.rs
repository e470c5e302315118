//! The rule language, from bytes to moves.

mod meaning;
mod mistakes;
mod saved_files;
