//! The rules as first-order formulas. Trusted: a property test holds it against the evaluator.

mod arithmetic;
mod faults;
mod model;
mod sets;
#[cfg(test)]
mod tests;
mod translator;

pub(crate) use model::{Model, Piece};
use num_bigint::{BigInt, BigUint};
pub(crate) use translator::{Scope, Translator};
use whowins_logic::Track;
use whowins_rules::Int;

/// The most parts that one move may leave.
const MAX_PARTS: usize = 7;
/// Tracks from here on are bound inside the formula that uses them.
const FIRST_FRESH: Track = 1 << 20;

/// The track of a coordinate: copy 0 is the position, or the inputs, and copy j is part j of what a move leaves.
/// The copies of a coordinate are neighbours, which keeps automata small; odd tracks stay free for renaming.
pub(crate) fn track(coordinate: usize, copy: usize) -> Track {
    2 * (coordinate * (MAX_PARTS + 1) + copy) as Track
}

/// The tracks of the position, or of the inputs.
pub(crate) fn tracks(width: usize) -> Vec<Track> {
    (0..width).map(|coordinate| track(coordinate, 0)).collect()
}

/// The track for the number of copies of part `copy`.
fn copies_track(copy: usize) -> Track {
    track(999, copy)
}

/// The tracks for Grundy values; they follow all coordinates.
pub(crate) fn value_track(index: usize) -> Track {
    track(1000, 0) + index as Track
}

/// A track's name in an export.
pub(crate) fn track_name(named: Track) -> String {
    let coordinate = named / track(1, 0);
    let copy = named % track(1, 0) / 2;
    match named {
        FIRST_FRESH.. => format!("t{}", named - FIRST_FRESH),
        _ if named >= value_track(0) => format!("g{}", named - value_track(0)),
        _ if named >= copies_track(0) => format!("copies_{copy}"),
        _ if copy == 0 => format!("x{coordinate}"),
        _ => format!("x{coordinate}_{copy}"),
    }
}

pub(crate) fn big(value: &Int) -> BigInt {
    value.to_big().into_owned()
}

pub(crate) fn naturals(values: &[Int]) -> Vec<BigUint> {
    values.iter().map(|value| value.to_big().magnitude().clone()).collect()
}

pub(crate) fn ints(values: impl IntoIterator<Item = BigUint>) -> Vec<Int> {
    values.into_iter().map(|value| BigInt::from(value).into()).collect()
}
