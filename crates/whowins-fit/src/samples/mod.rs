//! Inputs that keep a problem's promises, with their true values.

mod bench;
mod draw;
mod fence;
mod in_order;
mod ladder;
mod repair;
mod sampler;
mod settings;
mod space;
#[cfg(test)]
mod tests;

use whowins_rules::{Datum, Instance};

pub(crate) use bench::Bench;
pub(crate) use draw::Size;
pub use sampler::Sampler;
pub(crate) use settings::fresh_setting;
pub(crate) use space::Space;

use crate::{Quantity, Verdict};

/// What a rule is wanted for.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The game. Its params that are not free keep these values.
    pub instance: Instance,
    /// What the rule must tell.
    pub quantity: Quantity,
    /// The number params that one rule should cover, within the game's `limits`.
    pub free_params: Vec<usize>,
}

/// One solved start.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The game, with this sample's params.
    pub instance: Instance,
    /// Bags are sorted.
    pub inputs: Vec<Datum>,
    /// The true value.
    pub verdict: Verdict,
}

/// The length of a list or a text, and 0 for anything else.
pub(crate) fn length(input: &Datum) -> usize {
    match input {
        Datum::Text(text) => text.len(),
        Datum::List(members) => members.len(),
        _ => 0,
    }
}

/// The sum of the lengths of the lists and texts among `inputs`.
pub fn total_length(inputs: &[Datum]) -> usize {
    inputs.iter().map(length).sum()
}

/// The members of a list or a text. Anything else is its own only member.
pub(crate) fn members(input: &Datum) -> Vec<Datum> {
    match input {
        Datum::Text(text) => text.values().collect(),
        Datum::List(members) => members.to_vec(),
        other => vec![other.clone()],
    }
}
