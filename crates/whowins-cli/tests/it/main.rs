//! The binary, run as a user runs it.

mod automata;
mod chinese;
mod docs;
mod files;
mod frame;
mod general_programs;
mod judge;
mod laws;
mod list_patterns;
mod lists;
mod notation;
mod package;
mod pictures;
mod play;
mod program_limits;
mod program_techniques;
mod programs;
mod prove;
mod run;
mod serve;
mod solutions;
mod table;
mod toolchain;
