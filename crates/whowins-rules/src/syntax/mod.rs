//! Text to an untyped syntax tree.

pub mod ast;
mod expression;
mod lexer;
mod names;
mod number;
mod parser;
mod statement;

use lexer::Token;
pub use lexer::{Dialect, RESERVED};
pub use parser::Parser;
