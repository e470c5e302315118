//! The rules as first-order formulas. A property test holds them against the evaluator.
//!
//! Each coordinate of a position, and of each part that a move leaves, is a natural number on a *track* of its own.
//! An expression becomes a list of cases, each a linear form over tracks under a guard.

mod arithmetic;
mod digits;
mod ends;
mod faults;
mod lookup;
mod model;
mod roots;
mod sets;
#[cfg(test)]
mod tests;
mod translator;

pub use lookup::lookup;
pub use model::{Model, Part, Piece};
use num_bigint::{BigInt, BigUint};
pub use translator::{Scope, Translator};
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::Int;

/// The most parts that one move may leave.
const MAX_PARTS: usize = 7;
/// Tracks from here on are bound inside the formula that uses them.
const FIRST_FRESH: Track = 1 << 20;

/// The track of a coordinate: copy 0 is the position, or the inputs, and copy j is part j of what a move leaves.
/// The copies of a coordinate are neighbours, which keeps automata small; odd tracks stay free for renaming.
pub fn track(coordinate: usize, copy: usize) -> Track {
    2 * (coordinate * (MAX_PARTS + 1) + copy) as Track
}

/// The tracks of the position, or of the inputs.
pub fn tracks(width: usize) -> Vec<Track> {
    (0..width).map(|coordinate| track(coordinate, 0)).collect()
}

/// The track for the number of copies of part `copy`.
fn copies_track(copy: usize) -> Track {
    track(999, copy)
}

/// The tracks for Grundy values; they follow all coordinates.
pub fn value_track(index: usize) -> Track {
    track(1000, 0) + index as Track
}

/// `dfa`, asked about the number on `track` plus `by`.
pub fn shifted(dfa: &Dfa, track: Track, by: i64) -> Formula {
    let spare = track + 1;
    let renamed: Vec<Track> = dfa.tracks().iter().map(|&other| if other == track { spare } else { other }).collect();
    let is_sum = Formula::equal(&Form::track(spare), &(&Form::track(track) + &Form::of(by)));
    Formula::exists(&[spare], Formula::all([Formula::Accepts(dfa.on(&renamed)), is_sum]))
}

/// A track's name in an export.
pub fn track_name(named: Track) -> String {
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

/// A number as the automata take a constant.
pub fn big(value: &Int) -> BigInt {
    value.to_big().into_owned()
}

/// Natural numbers as the automata read them.
pub fn naturals(values: &[Int]) -> Vec<BigUint> {
    values.iter().map(|value| value.to_big().magnitude().clone()).collect()
}

/// The reverse of [`naturals`].
pub fn ints(values: impl IntoIterator<Item = BigUint>) -> Vec<Int> {
    values.into_iter().map(|value| BigInt::from(value).into()).collect()
}
