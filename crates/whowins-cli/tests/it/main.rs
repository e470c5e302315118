//! The binary, run as a user runs it.

mod docs;
mod frame;
mod run;
mod table;
