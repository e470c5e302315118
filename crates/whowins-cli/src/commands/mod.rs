//! One file for each subcommand. Each has an `Args` and a `run`.

mod check;
mod completions;
mod emit;
mod explain;
mod games;
mod judge;
mod package;
mod play;
mod plot;
mod prove;
mod serve;
mod solve;
mod table;
mod tests;
mod tree;

use crate::context::Context;
use crate::failure::Done;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Table(table::Args),
    Judge(judge::Args),
    Prove(prove::Args),
    Explain(explain::Args),
    Plot(plot::Args),
    Tree(tree::Args),
    Play(play::Args),
    Emit(emit::Args),
    Check(check::Args),
    Tests(tests::Args),
    Package(package::Args),
    Serve(serve::Args),
    Games(games::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Done {
        match self {
            Command::Solve(args) => solve::run(&args, context),
            Command::Table(args) => table::run(&args, context),
            Command::Judge(args) => judge::run(&args, context),
            Command::Prove(args) => prove::run(&args, context),
            Command::Explain(args) => explain::run(&args, context),
            Command::Plot(args) => plot::run(&args, context),
            Command::Tree(args) => tree::run(&args, context),
            Command::Play(args) => play::run(&args, context),
            Command::Emit(args) => emit::run(&args, context),
            Command::Check(args) => check::run(&args, context),
            Command::Tests(args) => tests::run(&args, context),
            Command::Package(args) => package::run(&args, context),
            Command::Serve(args) => serve::run(&args, context),
            Command::Games(args) => games::run(&args, context),
            Command::Completions(args) => completions::run(&args, context),
        }
    }
}
