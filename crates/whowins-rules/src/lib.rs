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
mod query;
mod setting;
mod setup;
pub mod shorthand;
mod sum;
mod syntax;
pub mod text;
mod tighten;
mod warnings;

pub use diagnostic::{Diagnostic, Error, Source, Span, did_you_mean};
pub use eval::{Calculator, Evaluator};
pub use expr::{At, BinOp, Clause, CmpOp, Cond, Let, Linear, Names, Node, Num, Set, UnOp};
pub use game::{Convention, Ending, Game, MoveRule, Outcome, Param, ParamDefault, PartRule, Rules, StateVar};
pub use instance::{Bounds, Instance, ParamValue};
pub use int::Int;
pub use int_set::IntSet;
pub use query::{QueryScope, Variable, parse_number};
pub use setting::Setting;
pub use setup::{Overrides, Setup};
pub use sum::Sum;
pub use warnings::warnings;
