//! The reply to each command.

mod contest;
mod document;
mod error;
mod package;
mod prove;
mod solve;
mod table;

pub use contest::{Check, Emit, Judge, Kill, Tests, WrongSolution};
pub use document::{Completions, Document, Explain, GameEntry, Games, Saved, Serve, Tree};
pub use error::{ErrorReply, Place, Trouble};
pub use package::{Package, PackagedSolution, PackagedWrong};
pub use prove::{Automaton, Export, Prove};
pub use solve::{BestMove, Solve};
pub use table::{Cell, Column, Rows, TableRow, summary};
