//! Answers questions about one game. A [`Session`] keeps what is known so far, and shares the work between tables and
//! proofs.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod answers;
mod error;
pub mod input_runs;
mod laws;
mod race;
mod session;
pub mod study;
pub mod table;

pub use answers::Answers;
pub use error::{Error, ErrorKind, Fallible};
pub use laws::{Authority, Shortcut, free_params};
pub use race::{Entry, Findings, Pass};
pub use session::moves::{Move, Worth, after};
pub use session::solution::{Basis, Solution};
pub use session::{Discovery, LawFinding, Session};
