//! The rule language: text becomes a checked [`Game`], params turn it into an [`Instance`], and the plain
//! [`Evaluator`] defines its moves.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod check;
mod datum;
mod diagnostic;
mod eval;
mod expr;
mod family;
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
mod typed_in;
mod types;
mod warnings;

pub use datum::{Collector, Datum, List, Member, Sequence, Text};
pub use diagnostic::{Diagnostic, Error, Source, Span, did_you_mean};
pub use eval::{Bonus, Calculator, End, Evaluator, Oracle, SharedOracle, is_prime_word, prime_factors};
pub use expr::{
    At, BinOp, Call, Clause, CmpOp, Cond, Data, Fold, Function, Let, Linear, Names, Node, Num, Origin, Pattern,
    Question, Rewrite, Set, UnOp,
};
pub use family::{Family, Range};
pub use game::{Game, Param, ParamDefault, StateVar};
pub use instance::{Bounds, Instance, ParamValue};
pub use int::Int;
pub use int_set::IntSet;
pub use outcome::Outcome;
pub use position::Position;
pub use query::{QueryScope, Variable};
pub use rules::{Convention, Ending, MoveRule, PartRule, Rules};
pub use setting::Setting;
pub use setup::{Overrides, Setup};
pub use sum::Sum;
pub use typed_in::{parse_number, parse_value};
pub use types::Type;
pub use warnings::warnings;
