//! Inputs that keep a problem's promises, with their true values.

use whowins_rules::{Datum, Instance};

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
