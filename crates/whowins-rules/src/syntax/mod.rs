//! Text to an untyped syntax tree.

pub mod ast;
mod expression;
mod lexer;
mod parser;
mod statement;

pub use lexer::{Dialect, Token, tokens};
pub use parser::Parser;
