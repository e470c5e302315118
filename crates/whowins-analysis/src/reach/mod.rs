//! Where play can go from some starts, and an order in which it only goes backwards.
//!
//! There are two sources, with one [`Cuboid`](crate::Cuboid) and one search for an [`Order`](crate::Order). They differ
//! in what they may get wrong:
//!
//! - [`Reach`] is proved for all params and starts at once. A written program needs that, since nothing checks it when it
//!   runs. Where the proof fails, as it does for most irregular moves, the box is infinite and there is no order.
//! - [`Guess`] comes from sample moves, so it exists for any rules but may be wrong. That is enough for a dense table,
//!   which notices each move that leaves the box or goes forwards.

mod proved;
mod sampled;
mod sampler;

pub use proved::{Reach, start_cuboid};
pub use sampled::{Guess, loads};
pub use sampler::Load;
