//! Inputs near a counterexample, which are apt to be counterexamples too.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Datum, Error};

use crate::samples::{Size, Space, length, members};

/// How far a new member may be from the least.
const SPREAD: i128 = 12;

/// `inputs` after one or two small changes. They may break a premise.
pub(super) fn nearby(space: &Space, inputs: &[Datum], rng: &mut Rng, budget: &Budget) -> Result<Vec<Datum>, Error> {
    let mut inputs = inputs.to_vec();
    for _ in 0..rng.u8(1..=2) {
        let lists: Vec<usize> = (0..inputs.len()).filter(|&input| length(&inputs[input]) > 0).collect();
        let Some(input) = rng.choice(lists) else { break };
        let mut list = members(&inputs[input]);
        let (one, other) = (rng.usize(..list.len()), rng.usize(..list.len()));
        budget.spend(50 + 6 * list.len() as u64)?;
        match rng.u8(..6) {
            0 => list.swap(one, other),
            1 => list.reverse(),
            2 => drop(list.remove(one)),
            3 => list.insert(one, list[other].clone()),
            _ => {
                inputs =
                    space.changed(&inputs, Size { length: list.len(), spread: SPREAD, landmark: None }, rng, budget)?;
                continue;
            }
        }
        inputs[input] = space.assembled(input, list);
    }
    Ok(inputs)
}
