//! What can be shown about expressions without running them: ranges, for overflow and table sizes, and inequalities.
//!
//! A program also works on positions that play never reaches, where the rules may fail. So these facts hold when a
//! failing operation gives a stand-in: dividing by zero gives 0; a negative exponent, shift or argument counts as 0,
//! and a base below 2 as 2; and `min` or `max` of nothing is 0.

mod facts;
mod interval;
mod relations;
mod sets;

pub(super) use facts::{Facts, SetParam};
pub(super) use interval::{End, Interval};
