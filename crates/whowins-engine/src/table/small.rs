//! The first few inputs of any game, for examples.

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_rules::{Datum, Instance, Int, Type};

use super::inputs::{Values, advance};
use crate::Error;

/// No number and no length in them is greater.
const LARGEST_SIZE: usize = 40;

/// Up to `count` choices of inputs, legal or not. Those whose numbers and lengths are all small come first.
pub fn small_inputs(instance: &Instance, count: usize, budget: &Budget) -> Result<Vec<Vec<Datum>>, Error> {
    let mut meter = budget.meter();
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for size in 1..=LARGEST_SIZE {
        let of_input = |(index, kind): (usize, &Type)| {
            // Lists of zeros would show little.
            let low = Int::from(u32::from(*kind != Type::Number));
            Values::of(instance, index, (low, size.into()), Some(size), budget)
        };
        let values = instance.game().input_types.iter().enumerate().map(of_input).collect::<Result<Vec<_>, _>>()?;
        let mut inputs: Vec<Datum> = values.iter().map(Values::first).collect();
        loop {
            if found.len() == count {
                return Ok(found);
            }
            found.extend(seen.insert(inputs.clone()).then(|| inputs.clone()));
            if !advance(&mut inputs, &values, &mut meter)? {
                break;
            }
        }
    }
    Ok(found)
}
