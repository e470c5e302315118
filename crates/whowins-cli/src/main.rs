//! The `whowins` binary.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let again = Vec::from_iter(env::current_exe().map(Into::into));
    ExitCode::from(whowins_cli::run(&again, &Vec::from_iter(env::args_os().skip(1))))
}
