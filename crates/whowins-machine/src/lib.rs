//! A small register machine over 64-bit words. It knows nothing of games.
//!
//! A [`Program`] is interpreted at first, and compiled to the processor's own code once that pays. Both ways check every
//! access to memory, so no program can do harm. A program that loops must call its [`Host`], which can stop it.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod interpreter;
mod machine;
#[cfg_attr(
    not(all(feature = "jit", target_endian = "little", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "no_native.rs"
)]
mod native;
mod program;

pub use machine::{Fault, Host, Machine, Mode};
pub use program::{Binary, Label, Memory, Op, Operand, Place, Program, Register, Relation, Test, Unary, Width};
