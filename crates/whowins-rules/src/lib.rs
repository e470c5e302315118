//! The rule language: text becomes a checked [`Game`], params turn it into an [`Instance`], and the plain
//! [`Evaluator`] defines its moves.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod check;
mod diagnostic;
mod eval;
mod expr;
pub mod format;
mod game;
mod instance;
mod int;
mod int_set;
pub mod limits;
mod loops;
mod outcome;
mod position;
mod query;
mod rules;
mod setting;
mod setup;
pub mod shorthand;
mod sort;
mod sum;
mod syntax;
pub mod text;
mod warnings;

pub use diagnostic::{Diagnostic, Error, Source, Span, did_you_mean};
pub use eval::{Calculator, Evaluator};
pub use expr::{At, BinOp, Clause, CmpOp, Cond, Let, Linear, Names, Node, Num, Set, UnOp};
pub use game::{Game, Param, ParamDefault, StateVar};
pub use instance::{Bounds, Instance, ParamValue};
pub use int::Int;
pub use int_set::IntSet;
pub use outcome::Outcome;
pub use position::Position;
pub use query::{QueryScope, Variable, parse_number};
pub use rules::{Convention, Ending, MoveRule, PartRule, Rules};
pub use setting::Setting;
pub use setup::{Overrides, Setup};
pub use sum::Sum;
pub use warnings::warnings;
