//! Text to an untyped syntax tree.

pub mod ast;
mod expression;
mod format;
mod lexer;
mod names;
mod number;
mod parser;
mod statement;

use lexer::Token;
pub use lexer::{Dialect, RESERVED};
pub use names::free_names_under;
pub use parser::Parser;
