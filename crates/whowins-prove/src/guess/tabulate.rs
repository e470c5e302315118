//! The table that guesses are made from, by the table engines.

use whowins_budget::Budget;
use whowins_rules::{Instance, Int, Outcome, Position, Sum};
use whowins_table::{Solver, Wanted};
use whowins_verify::{Goal, Layout};

use super::orders;
use crate::obstacle::{Attempt, Obstacle};

/// What the table engines must compute for `goal`.
pub(crate) fn wanted(goal: Goal) -> Wanted {
    match goal {
        Goal::Outcome => Wanted::OUTCOME,
        Goal::Grundy => Wanted::GRUNDY,
    }
}

/// The values of all positions whose heaps are below `side`, in the order of `layout`. One that is not legal counts
/// as lost. Where the heaps are all that there is and may be `in_any_order`, only the sorted ones are asked for.
pub(crate) fn tabulate(
    instance: &Instance,
    layout: &Layout,
    side: u64,
    in_any_order: bool,
    goal: Goal,
    solver: &mut Solver,
    budget: &Budget,
) -> Attempt<Vec<u32>> {
    let cells = side.saturating_pow(layout.heaps.len() as u32).saturating_mul(layout.colours as u64);
    // Paying first keeps a short turn from starting what it cannot finish.
    budget.spend(if in_any_order { cells } else { cells.saturating_mul(3) })?;
    // The guessers make about three copies.
    let _room = budget.reserve(cells.saturating_mul(4 * size_of::<u32>() as u64))?;
    let mut meter = budget.meter();
    for colour in 0..layout.colours {
        meter.tick(1)?;
        let corner = layout.position(&vec![side - 1; layout.heaps.len()], colour);
        if instance.is_legal(Position::new(&corner)) {
            solver.expect(&Sum::of(Position::new(&corner)));
        }
    }

    let axes = layout.axes(side);
    let mut values = vec![0; cells as usize];
    let mut position = Vec::new();
    let mut sum = Sum::default();
    for cell in orders::cells(&axes, in_any_order) {
        meter.tick(1)?;
        position.clear();
        position.extend(axes.iter().map(|axis| Int::from(axis.at(cell))));
        let mut value = if goal == Goal::Grundy { 0 } else { Outcome::Lose as u32 };
        if instance.is_legal(Position::new(&position)) {
            sum.clear();
            sum.push(Position::new(&position), Int::ONE);
            let solved = solver.value(&sum, wanted(goal), budget)?;
            value = match goal {
                Goal::Outcome => solved.outcome as u32,
                // Without a Grundy value, play can go on for ever.
                Goal::Grundy => {
                    solved.grundy.and_then(|nimber| u32::try_from(nimber).ok()).ok_or(Obstacle::NoRanking)?
                }
            };
        }
        values[cell as usize] = value;
        if in_any_order && value != 0 {
            orders::spread(&mut values, cell, &axes, &mut meter)?;
        }
    }
    Ok(values)
}
