//! The rules that need only a table: the Guy–Smith theorem, and games with finitely many positions.

use std::path::Path;

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Error, Instance};
use whowins_table::{Period, Solver, octal_period, shape};

use super::{Knowledge, Method, Theorem};
use crate::failure::{Attempt, Failure};
use crate::layout::{Layout, Repeating};
use crate::values::{Goal, Values};

/// Guy and Smith: if no take of an octal game exceeds t, and G(n + p) = G(n) for n₀ ≤ n < 2n₀ + p + t with n₀ ≥ 1,
/// then so it is for all n ≥ n₀. It is `None` for any other game. `reached` gets the values of a search that stops.
pub(crate) fn guy_smith(
    instance: &Instance,
    checkpoint: Option<&Path>,
    reached: &mut Vec<u16>,
    budget: &Budget,
) -> Attempt<Option<Theorem>> {
    let octal = shape::take_and_break(instance).filter(|game| !game.unequal && instance.has_grundy_values());
    let Some(game) = octal else { return Ok(None) };
    let search = octal_period(&game, checkpoint, budget).map_err(|error| match error {
        Error::Input(cause) => Failure::Checkpoint(cause),
        Error::Stop(stop) => stop.into(),
    })?;
    *reached = search.values;
    let Period { period, preperiod } = search.found?;
    let computed = 2 * preperiod.max(1) + 2 * period + game.digits.len().saturating_sub(1);
    if period == 0
        || reached.len() < computed
        || reached[preperiod..computed - period] != reached[preperiod + period..computed]
    {
        return Err(Failure::NoPattern);
    }
    let _room = budget.reserve(4 * (preperiod + period) as u64)?;
    let values = reached[..preperiod + period].iter().map(|&value| value.into()).collect();
    let table = Repeating { layout: Layout::new(instance, 0), goal: Goal::Grundy, preperiod, period, values };
    Ok(Some(Theorem::new(
        instance,
        Knowledge::Periodic(table),
        Method::GuySmith { game, preperiod, period, computed },
        None,
    )))
}

/// Solves every position of a game whose `layout` has colours alone.
pub(crate) fn exhaustion(
    instance: &Instance,
    layout: &Layout,
    goal: Goal,
    solver: &mut Solver,
    budget: &Budget,
) -> Attempt<Option<Theorem>> {
    if !layout.heaps.is_empty() {
        return Ok(None);
    }
    let table = layout.tabulate(1, goal, instance, solver, budget)?;
    let dfa = layout.automaton((Numeration::Base(2), &[]), (), |_, (), _| (), |(), colour| table[colour], budget)?;
    let values = if goal == Goal::Grundy { Values::Nimbers(dfa) } else { Values::Outcomes(dfa) };
    Ok(Some(Theorem::new(instance, Knowledge::Automatic(values), Method::Exhaustion { positions: table.len() }, None)))
}
