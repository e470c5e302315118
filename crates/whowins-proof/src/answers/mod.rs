//! What follows from a theorem: moves, periods, formulas, samples and strategies.

mod chart;
mod formulas;
mod lemma;
mod moves;
mod period;
mod strategy;

use std::sync::OnceLock;

pub use chart::Automaton;
pub(crate) use chart::Chart;
pub use formulas::Formulas;
pub(crate) use formulas::{Question, bounded, by_residues, of_period};
pub use period::{Periodic, Periodicity};
pub use strategy::Advice;

use crate::failure::Attempt;

/// What a theorem has worked out already.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    positions: OnceLock<Chart>,
    inputs: OnceLock<Chart>,
    periodicity: OnceLock<Periodicity>,
    position_formulas: OnceLock<Formulas>,
    formulas: OnceLock<Formulas>,
}

/// Keeps a success only, so that a call with more budget tries again.
pub(crate) fn remembered<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Attempt<T>) -> Attempt<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}
