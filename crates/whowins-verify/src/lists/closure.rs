//! Induction over the members of a list: a set that has a start, and is closed under a step.

use whowins_logic::{Dfa, Formula, Track};
use whowins_rules::{BinOp, Cond, Num};
use whowins_words::words;

use super::path::{Explorer, tracks};
use super::term;
use crate::error::{Error, Result};

/// Counts below this are kept exact.
const FEW: i64 = 2;
/// A sum is kept exact for so many rounds, in the hope that it settles.
const EXACT_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 40;

/// Whether a number grows without end, so that a closure must forget all but its remainder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drift {
    Never,
    Perhaps,
    Always,
}

/// A number that a step changes.
#[derive(Clone, Copy)]
pub struct Counter {
    pub unknown: usize,
    pub drift: Drift,
}

impl Counter {
    /// Its value after the step.
    pub fn next(self) -> Num {
        Num::Var(self.unknown + 1)
    }
}

impl Explorer {
    /// A set that has every point that `step` leads to from `start` without leaving `within`.
    pub fn closure(&mut self, start: Dfa, step: &Dfa, counters: &[Counter], within: &Dfa) -> Result<Dfa> {
        let budget = &self.budget.clone();
        let mut reached = start.and(within, budget)?;
        for round in 0..MOST_ROUNDS {
            let mut next = self.image(&reached, step, counters)?.and(within, budget)?;
            if next.and(&reached.complement(budget)?, budget)?.is_empty() {
                return Ok(reached);
            }
            for &counter in counters {
                if counter.drift == Drift::Always || (counter.drift == Drift::Perhaps && round >= EXACT_ROUNDS) {
                    let alike = self.set(&self.is_alike(counter))?;
                    next = self.image(&next, &alike, &[counter])?;
                }
            }
            reached = reached.or(&next.and(within, budget)?, budget)?;
        }
        Err(Error::Outside(words!("a count over the members that never settles", "对元素的不会稳定下来的计数")))
    }

    /// The counter's next value is its own, or both are large and have the same remainder.
    fn is_alike(&self, counter: Counter) -> Cond {
        let now = Num::Var(counter.unknown);
        let rest = |value: &Num| term::binary(BinOp::Mod, value.clone(), self.modulus.into());
        let is_large = |value: &Num| term::less(value, FEW).negated();
        let has_same_rest = term::equal(&rest(&term::minus(&now, counter.next())), 0);
        Cond::any([
            term::equal(&now, counter.next()),
            Cond::all([is_large(&now), is_large(&counter.next()), has_same_rest]),
        ])
    }

    /// Where `step` leads from `set`.
    fn image(&mut self, set: &Dfa, step: &Dfa, counters: &[Counter]) -> Result<Dfa> {
        let old = tracks(counters.iter().map(|counter| counter.unknown));
        let both = Formula::all([Formula::Accepts(set.clone()), Formula::Accepts(step.clone())]);
        let image = self.compile(&Formula::exists(&old, both))?;
        let renamed = |&track: &Track| track.checked_sub(1).filter(|before| old.contains(before)).unwrap_or(track);
        Ok(image.on(&Vec::from_iter(image.tracks().iter().map(renamed))))
    }
}
