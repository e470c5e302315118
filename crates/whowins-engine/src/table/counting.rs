//! The summary of very many rows, from a theorem or a law in place of a table.

use whowins_budget::Budget;
use whowins_prove::laws::Law;
use whowins_prove::{Census, Counted, DEFAULT_TIME, Obstacle, Periodic, Totals};
use whowins_rules::{Int, Node, PartRule};
use whowins_table::{Listing, Solver, Wanted};

use super::run;
use crate::{Error, Session};

/// The search gets one step for every so many that the table would take, but is not begun for fewer than `LEAST_STEPS`.
const TABLE_STEPS_PER_STEP: u64 = 32;
const LEAST_STEPS: u64 = 4_000_000;
/// About what a row costs where no dense table holds it; and no kernel does more rows in a step.
const STEPS_A_ROW: u64 = 100;
const ROWS_A_STEP: u64 = 16;
/// So few rows are always listed. So many of one input are worth `PROOF_STEPS`, as a period is likely.
const FEW_ROWS: u64 = 1 << 14;
const MANY_ROWS: u64 = 1 << 28;
const PROOF_STEPS: u64 = 20_000_000;

/// What came of the attempt to count.
pub(super) enum Count {
    Done(Totals),
    /// The rows must be listed. Where a theorem was sought, this is why none serves.
    Left(Option<Obstacle>),
}

/// The same question about other rows. A summary shows no plies.
fn over<'a>(listing: &Listing<'a>, ranges: Vec<(Int, Int)>) -> Listing<'a> {
    let wanted = Wanted { plies: false, ..listing.wanted };
    Listing { ranges, wanted, filter: listing.filter.clone(), sum: listing.sum.clone(), ..*listing }
}

fn rows(listing: &Listing) -> Int {
    listing.ranges.iter().fold(Int::ONE, |rows, (low, high)| &rows * &(&(high - low) + 1))
}

/// The steps that it is worth to be spared the table, unless that is quick.
fn allowance(listing: &Listing, session: &mut Session, budget: &Budget) -> Option<u64> {
    let rows = Some(rows(listing).to_u64().unwrap_or(u64::MAX)).filter(|&rows| rows > FEW_ROWS)?;
    let mut solver = Solver::new(listing.instance, budget);
    let (lows, highs): (Vec<_>, Vec<_>) = listing.ranges.iter().cloned().unzip();
    for corner in [lows, highs] {
        if let Ok(Some(start)) = session.legal_start(&corner) {
            solver.expect(&start);
        }
    }
    let table_steps = solver.estimate(listing.needs(), budget).unwrap_or(rows.saturating_mul(STEPS_A_ROW));
    let share = table_steps.max(rows / ROWS_A_STEP) / TABLE_STEPS_PER_STEP;
    let for_a_period = if rows > MANY_ROWS && listing.ranges.len() == 1 { PROOF_STEPS } else { 0 };
    Some(share.max(for_a_period)).filter(|&steps| steps >= LEAST_STEPS)
}

/// Counts the rows of `listing` without listing them, where they are many and a theorem is found in time.
pub(super) fn count(listing: &Listing, session: &mut Session, budget: &Budget) -> Result<Count, Error> {
    let listing = &over(listing, listing.ranges.clone());
    if listing.checkpoint.is_some() || listing.needs().plies {
        return Ok(Count::Left(None));
    }
    let Some(steps) = allowance(listing, session, budget) else { return Ok(Count::Left(None)) };
    // Where no theorem serves, the table must still have the time to say how far it came.
    let share = || budget.sparing_a_quarter().or_timeout(DEFAULT_TIME).with_steps(steps);
    match by_knowledge(listing, session, share, budget) {
        Ok(Counted::Totals(totals)) => Ok(Count::Done(totals)),
        Ok(Counted::Fault(inputs)) => {
            // The table has the words for the error.
            let row = inputs.into_iter().map(|input| (input.clone(), input)).collect();
            run(&over(listing, row), None, session, budget).map(|_| Count::Left(None))
        }
        Err(obstacle) => {
            budget.note(|| format!("no theorem counts the rows within {steps} steps: {obstacle}"));
            Ok(Count::Left(Some(obstacle)))
        }
    }
}

/// The search and the counting each get a `share` of `budget`.
fn by_knowledge(
    listing: &Listing,
    session: &mut Session,
    share: impl Fn() -> Budget,
    budget: &Budget,
) -> Result<Counted, Obstacle> {
    let census = Census(listing);
    let search = share();
    let by_law = match session.law_before_theorem(census.goal(), &search) {
        Some(Law::Formula(law)) => Some(census.by_law(&law, &search.sparing_a_quarter())),
        _ => None,
    };
    if let Some(Ok(counted)) = by_law {
        budget.note(|| "the rows are counted from the automaton of a law".to_owned());
        return Ok(counted);
    }
    let theorem = session.theorem(census.goal(), &search).map_err(|why| by_law.and_then(Result::err).unwrap_or(why))?;
    let counting = share();
    // A long period makes a large automaton, so it goes first where the rows repeat with it.
    let reads_input = census.expressions().flat_map(Node::walk).any(|node| node.variable() == Some(0));
    let start_can_fail = listing.instance.rules().start.iter().flat_map(PartRule::nodes).any(Node::can_fail);
    if listing.ranges.len() == 1
        && !reads_input
        && !start_can_fail
        && let Some(periodic) = theorem.period(&counting.with_steps(PROOF_STEPS))
        && Int::from(2 * (periodic.period + periodic.preperiod)) < rows(listing)
        && let Ok(totals) = by_period(listing, &periodic, session, budget)
    {
        return Ok(Counted::Totals(totals));
    }
    let counted = census.by_theorem(&theorem, &counting)?;
    budget.note(|| "the rows are counted from the automaton of a theorem".to_owned());
    Ok(counted)
}

/// Lists the rows before the period, one period for all the whole ones, and what is left over after them.
fn by_period(listing: &Listing, periodic: &Periodic, session: &mut Session, budget: &Budget) -> Result<Totals, Error> {
    let (preperiod, period) = (Int::from(periodic.preperiod), Int::from(periodic.period));
    budget.note(|| format!("a theorem gives period {period} from {preperiod}, so one period stands for all"));
    let (low, high) = &listing.ranges[0];
    let first_periodic = low.max(&preperiod);
    let (whole_periods, left_over) = (&(high - first_periodic) + 1).div_mod(&period).unwrap_or_default();
    // The same phase as `first_periodic`, but early enough for a table.
    let (_, phase) = (first_periodic - &preperiod).div_mod(&period).unwrap_or_default();
    let early = &preperiod + &phase;

    let mut totals = Totals::default();
    for (from, length, times) in
        [(low, first_periodic - low, Int::ONE), (&early, period, whole_periods), (&early, left_over, Int::ONE)]
    {
        let stretch = over(listing, vec![(from.clone(), &(from + &length) - 1)]);
        totals.add_times(&run(&stretch, None, session, budget)?, &times);
    }
    Ok(totals)
}
