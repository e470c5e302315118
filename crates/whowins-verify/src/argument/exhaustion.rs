//! Exhaustion: a game with finitely many positions is decided by a table of them all.
//!
//! The table is right if it follows the rules at every position and is *founded*: no value may rest on itself. A win
//! rests on one of the losses that it can move to; a loss, or a Grundy value, on all that it can move to. The draws
//! are then true draws, since whatever is won or lost in finitely many moves is so in every table that follows the
//! rules.

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Instance, Outcome, Position};

use super::recheck::{ClaimedTable, Recurrence, is_affordable};
use crate::error::Result;
use crate::theorem::Knowledge;
use crate::{Argument, Goal, Theorem, Values};

/// The theorem that `table` is right, for a layout without heaps; `None` where it is not.
pub fn exhaustion(instance: &Instance, table: ClaimedTable<'_>, budget: &Budget) -> Result<Option<Theorem>> {
    let ClaimedTable { layout, goal, values, kernel } = table;
    let has_all_positions = layout.suits(instance) && layout.heaps.is_empty() && values.len() == layout.colours;
    if !has_all_positions || !goal.decides(instance) {
        return Ok(None);
    }
    let rechecked = is_affordable(instance, values.len(), |colour| layout.position(&[], colour), budget)?;
    if rechecked && !is_right(instance, table, budget)? {
        return Ok(None);
    }
    let dfa = layout.automaton(Numeration::Base(2), &[], (), |_, (), _| (), |(), colour| values[colour], budget)?;
    let knowledge = Knowledge::Automatic(Values::of_outputs(goal, dfa));
    let argument = Argument::Exhaustion { positions: values.len() };
    Ok(Some(Theorem::new(instance, knowledge, argument, (!rechecked).then(|| kernel.clone()))?))
}

fn is_right(instance: &Instance, table: ClaimedTable<'_>, budget: &Budget) -> Result<bool> {
    let ClaimedTable { layout, goal, values, .. } = table;
    let is = |cell: usize, outcome: Outcome| goal == Goal::Outcome && values[cell] == outcome as u32;
    let mut recurrence = Recurrence::new(instance, goal, budget);
    let mut meter = budget.meter();
    let mut room = budget.reservation();
    // By cell: how many foundations it still lacks, and the cells that may rest on it.
    let mut lacking = room.filled(0usize, values.len())?;
    let mut resting = room.filled(Vec::new(), values.len())?;

    for cell in 0..values.len() {
        meter.tick(10)?;
        let numbers = layout.position(&[], cell);
        let position = Position::new(&numbers);
        if !instance.is_legal(position) {
            continue;
        }
        let value = recurrence.value(position, |part| {
            // Every legal position has a colour.
            let option = layout.colour(part).unwrap_or(cell);
            let is_foundation =
                if is(cell, Outcome::Win) { is(option, Outcome::Lose) } else { !is(cell, Outcome::Draw) };
            if is_foundation {
                lacking[cell] = if is(cell, Outcome::Win) { 1 } else { lacking[cell] + 1 };
                room.push(&mut resting[option], cell as u32)?;
            }
            Ok(values[option])
        })?;
        if value != values[cell] {
            return Ok(false);
        }
    }

    let mut founded: Vec<usize> = (0..values.len()).filter(|&cell| lacking[cell] == 0).collect();
    while let Some(option) = founded.pop() {
        meter.tick(1 + resting[option].len() as u64)?;
        for cell in resting[option].iter().map(|&cell| cell as usize) {
            if lacking[cell] == 1 {
                founded.push(cell);
            }
            lacking[cell] = lacking[cell].saturating_sub(1);
        }
    }
    Ok(lacking.iter().all(|&count| count == 0))
}
