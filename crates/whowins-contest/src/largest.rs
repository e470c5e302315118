//! Some of the largest cases that the limits allow, for those who want to measure the work that one takes.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::{Datum, Int, Overrides, Setup};

use crate::space::{Scale, Space};

/// One case.
pub struct Start {
    /// Its params.
    pub overrides: Overrides,
    /// The inputs of each part of its sum.
    pub terms: Vec<Vec<Datum>>,
}

/// Up to `count` cases in as many styles, with every list as long as it may be. They are the same on every run.
pub fn starts(setup: &Setup, to: &Int, count: usize, budget: &Budget) -> Result<Vec<Start>, Error> {
    let space = Space::new(setup, Some(to), budget)?;
    let (top, rng) = (space.top_scale(), &mut Rng::with_seed(0));
    let drawn = (0..count)
        .filter_map(|index| space.draw(Scale { is_full: true, is_at_ends: index % 3 == 0, ..top }, None, rng));
    let all =
        drawn.map(|case| Start { overrides: space.overrides(&case), terms: space.terms(&case).collect() }).collect();
    space.check_budget()?;
    Ok(all)
}
