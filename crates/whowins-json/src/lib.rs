//! Requests and replies as typed values, written once for every door.
//!
//! [`reply`] holds the objects that `docs/commands.md` promises: a field's name is its key, and the fields stand in the
//! order of the keys. [`page`] holds what the page asks and is told. Nothing here uses a clock, a thread or a file.
//!
//! This crate is private to whowins and promises no Rust interface: use the `whowins` crate.

#![expect(missing_docs, reason = "a field is a key, and the manual says what each key means")]

pub mod page;
pub mod reply;
mod values;

pub use serde::Serialize;
pub use values::{Decimal, Named, Typed};
pub use whowins_present::said;

/// A reply as one line of JSON.
pub fn to_text(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("every key is a string, and a string takes all that is written")
}
