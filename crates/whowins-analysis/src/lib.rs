//! What can be known about rules without playing them out. Each notion exists once, for all who ask.
//!
//! | question | answer |
//! | --- | --- |
//! | what values can an operation give? | an [`Interval`] |
//! | what can a list or a text hold, and how long can it be? | an [`Extent`] |
//! | what holds at this place in the rules? | [`Facts`] |
//! | where can play go? | a [`Cuboid`], proved by [`Reach`] or guessed by [`Guess`] |
//! | in what order does every move lead backwards? | an [`Order`], from the same two |
//! | is this a known kind of game or of move? | a [`shape`] |
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod cuboid;
mod effort;
mod extent;
mod facts;
mod interval;
mod linear;
mod order;
mod reach;
pub mod shape;

pub use cuboid::Cuboid;
pub use extent::{Bound, Extent, Length};
pub use facts::{Comparison, Facts, SetParam, legality};
pub use interval::{End, Interval, LIMIT, clamped};
pub use linear::Affine;
pub use order::{Measure, Moves, Order};
pub use reach::{Guess, Load, Reach, loads, start_cuboid};
