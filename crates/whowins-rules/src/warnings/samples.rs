//! The starts from which slips are looked for: small ones, and ones near the numbers that the rules mention.

use std::collections::BTreeSet;

use crate::format::Slot;
use crate::{Calculator, Instance, Int, Node};

/// How many starts are tried.
const STARTS: usize = 120;

/// Inputs to play from.
pub(super) struct Sample {
    pub inputs: Vec<Int>,
    /// Whether an input is 0 that has no limit and no range. The rules may never be meant for an empty heap.
    pub has_doubtful_zero: bool,
}

pub(super) fn samples(instance: &Instance, calculator: &mut Calculator) -> Vec<Sample> {
    let values = values(instance);
    let width = instance.game().inputs.len();
    let diagonal = values.iter().map(|value| vec![value.clone(); width]);
    // Each mixed sample strides through the values at its own pace, with more weight on the small ones.
    let mixed_value = |sample: usize, input: usize| {
        let stride = sample / (input + 1) + input * (sample % 5 + 1);
        values[stride % values.len().min(4 + sample / 2)].clone()
    };
    let mixed = (0..STARTS).map(|sample| (0..width).map(|input| mixed_value(sample, input)).collect());
    diagonal.chain(mixed).take(STARTS).map(|inputs| within_limits(instance, inputs, calculator)).collect()
}

/// Natural numbers in rising order.
fn values(instance: &Instance) -> Vec<Int> {
    let written = instance.rules().nodes().flat_map(Node::constants);
    let ends = instance.bounds().iter().flat_map(|bounds| [Some(&bounds.low), bounds.high.as_ref()]).flatten();
    let mentioned: BTreeSet<Int> =
        written.chain(ends).take(400).filter(|value| value.bits() < 128).map(Int::abs).collect();
    let mut values: BTreeSet<Int> = (0..13).chain([16, 25, 60]).map(Int::from).collect();
    for value in mentioned.iter().take(10).chain(mentioned.iter().rev().take(4)) {
        values.extend([value - 1, value.clone(), value + 1, value * 2]);
    }
    let total = mentioned.iter().fold(Int::ZERO, |total, value| &total + value);
    values.insert(&total * 2);
    values.into_iter().filter(|value| !value.is_negative()).collect()
}

/// Moves each input into its limits. An end that cannot be worked out, as one that uses a count, bounds nothing.
fn within_limits(instance: &Instance, mut inputs: Vec<Int>, calculator: &mut Calculator) -> Sample {
    let game = instance.game();
    let mut is_bounded = vec![false; inputs.len()];
    if game.rules.starts_at_inputs(inputs.len()) {
        is_bounded = game.state.iter().map(|variable| variable.range.is_some()).collect();
    }
    for limit in &game.format.limits {
        let Slot::Input(index) = limit.slot else { continue };
        let low = calculator.at(&inputs).num(&limit.low).ok();
        let high = calculator.num(&limit.high).ok();
        let input = &mut inputs[index];
        if let Some(low) = low.filter(|low| low > input) {
            *input = &low + &*input;
        }
        if let Some(high) = high.filter(|high| high < input) {
            *input = high;
        }
        is_bounded[index] = true;
    }
    let has_doubtful_zero = inputs.iter().zip(is_bounded).any(|(input, is_bounded)| input.is_zero() && !is_bounded);
    Sample { inputs, has_doubtful_zero }
}
