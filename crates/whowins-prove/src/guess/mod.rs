//! Ways from a table to a guess, and to the tables themselves. A wrong guess is merely rejected.

pub(crate) mod far_exception;
pub(crate) mod folding;
pub(crate) mod learner;
pub(crate) mod orders;
pub(crate) mod periodic;
pub(crate) mod rankings;
pub(crate) mod sieve;
pub(crate) mod tables;
pub(crate) mod tabulate;
pub(crate) mod tree;
