//! The binary, run as a user runs it.

mod docs;
mod frame;
mod pictures;
mod play;
mod prove;
mod run;
mod serve;
mod table;
