//! The values of every input in a box: listed, or only added up. Very many rows of one input are added up by their
//! proved period.

use std::path::Path;

use whowins_budget::Budget;
use whowins_prove::Goal;
use whowins_rules::format::Slot;
use whowins_rules::{Calculator, Diagnostic, Instance, Int, QueryScope, Setting, Source, Sum};
use whowins_table::{Listing, Solver};
pub use whowins_table::{RowSink, Summary, Value, Wanted};

use crate::{Error, Fallible, Session};

/// A summary of more rows than this is worth an attempt to prove a period, for this many steps.
const MANY_ROWS: u64 = 1 << 28;
const PROOF_STEPS: u64 = 20_000_000;

/// Which rows to list, and what to compute for them.
pub struct Request<'a> {
    /// The least value of each input, or one for all of them, or none for the default.
    pub from: Vec<Int>,
    /// The greatest value of each input, or one for all of them, or none for that of `limits`.
    pub to: Vec<Int>,
    /// The columns.
    pub wanted: Wanted,
    /// The condition that keeps a row.
    pub filter: Option<&'a str>,
    /// What to add up over the kept rows.
    pub sum: Option<&'a str>,
    /// Where the work is saved and resumes from.
    pub checkpoint: Option<&'a Path>,
}

/// Shows `sink` the rows that `request` asks for, and adds them up.
pub fn list(
    instance: &Instance,
    request: &Request<'_>,
    sink: Option<&mut RowSink>,
    budget: &Budget,
) -> Result<Summary, Error> {
    let scope = QueryScope::new(instance.game(), &Listing::COLUMNS);
    let mut listing = Listing::new(instance, ranges(instance, request, budget)?);
    listing.wanted = request.wanted;
    listing.checkpoint = request.checkpoint;
    if let Some(text) = request.filter {
        let source = Source::new("--where", text);
        listing.filter = Some((scope.cond(&source)?.with_params(instance.params(), budget), source));
    }
    if let Some(text) = request.sum {
        let source = Source::new("--sum", text);
        listing.sum = Some((scope.num(&source)?.with_params(instance.params(), budget), source));
    }
    let mut session = Session::new(instance, budget);
    if sink.is_none()
        && let Some(period) = useful_period(&listing, &mut session, budget)
    {
        return add_up_by_period(&mut listing, period, &mut session, budget);
    }
    run(&listing, sink, &mut session, budget)
}

/// The least and the greatest value of each input.
fn ranges(instance: &Instance, request: &Request<'_>, budget: &Budget) -> Result<Vec<(Int, Int)>, Error> {
    let inputs = &instance.game().inputs;
    let (mut lows, highs) = if request.to.is_empty() {
        limits(instance, budget)?.into_iter().unzip()
    } else {
        (vec![Int::ZERO; inputs.len()], for_each_input(&request.to, inputs, Setting::To)?)
    };
    if !request.from.is_empty() {
        lows = for_each_input(&request.from, inputs, Setting::From)?;
    }
    for (name, (low, high)) in inputs.iter().zip(lows.iter().zip(&highs)) {
        if low > high {
            let message = format!("`{name}` would run from {} down to {}", low.brief(), high.brief());
            return Err(Error::input(message, "start at the least value").about(Setting::From));
        }
    }
    Ok(lows.into_iter().zip(highs).collect())
}

/// One bound for each input, from one for each or one for all.
fn for_each_input(bounds: &[Int], inputs: &[String], setting: Setting) -> Result<Vec<Int>, Error> {
    let name = if setting == Setting::From { "the lower bound" } else { "the upper bound" };
    if let Some(negative) = bounds.iter().find(|bound| bound.is_negative()) {
        let message = format!("{name} has the negative number {}", negative.brief());
        return Err(Error::input(message, "give a natural number: 0, 1, 2, …").about(setting));
    }
    if bounds.len() != 1 && bounds.len() != inputs.len() {
        let message = format!("{name} has {} numbers, and the game takes {}", bounds.len(), inputs.len());
        let hint = format!("give one number, or one for each of: {}", inputs.join(", "));
        return Err(Error::input(message, hint).about(setting));
    }
    Ok(bounds.iter().cycle().take(inputs.len()).cloned().collect())
}

/// The range of each input by the game's `limits`. An end that uses other names is taken at its widest over their
/// least and their greatest values.
fn limits(instance: &Instance, budget: &Budget) -> Result<Vec<(Int, Int)>, Error> {
    let game = instance.game();
    let mut calculator = Calculator::new(instance.params(), budget);
    let mut lows = vec![Int::ZERO; game.inputs.len() + game.format.counts.len()];
    let mut highs = lows.clone();
    for limit in &game.format.limits {
        let variable = match limit.slot {
            Slot::Param(_) => continue,
            Slot::Input(index) => index,
            Slot::Count(index) => game.inputs.len() + index,
        };
        let mut at_corners = |end| {
            let values = [calculator.at(&lows).num(end), calculator.at(&highs).num(end)];
            let [first, second] =
                values.map(|value| value.map_err(|error| error.map_input(|cause| cause.within(&game.source))));
            Fallible::Ok((first?, second?))
        };
        let (low, other_low) = at_corners(&limit.low)?;
        let (high, other_high) = at_corners(&limit.high)?;
        lows[variable] = low.min(other_low).max(Int::ZERO);
        highs[variable] = high.max(other_high);
    }
    for (index, name) in game.inputs.iter().enumerate() {
        if game.format.limits.iter().all(|limit| limit.slot != Slot::Input(index)) {
            let message = format!("the table has no end, as `{name}` has no limit");
            let hint = format!("add `limits {name} in 0..100` to the rules, or give an upper bound");
            return Err(Error::input(message, hint).about(Setting::To));
        }
    }
    Ok(lows.into_iter().zip(highs).take(game.inputs.len()).collect())
}

/// The value of a sum that no dense table holds.
fn sparse_value(
    sum: &Sum,
    wanted: Wanted,
    session: &mut Session,
    solver: &mut Solver,
    budget: &Budget,
) -> Fallible<Value> {
    let grundy = match wanted {
        Wanted::OUTCOME => None,
        Wanted::GRUNDY if let Some(grundy) = session.grundy(sum)? => Some(grundy.to_u64().ok_or_else(|| {
            Diagnostic::new(format!("the Grundy value {} does not fit a table's 64 bits", grundy.brief()))
                .hint("solve the position by itself, which gives values of any size")
        })?),
        _ => return solver.value(sum, wanted, budget),
    };
    Ok(Value { grundy, ..Value::of_outcome(session.outcome(sum)?) })
}

fn run(
    listing: &Listing,
    sink: Option<&mut RowSink>,
    session: &mut Session,
    budget: &Budget,
) -> Result<Summary, Error> {
    let mut summary = Summary::default();
    let mut last_row = None;
    let mut solver = Solver::new(listing.instance, budget);
    let mut fallback = |sum: &Sum, wanted| sparse_value(sum, wanted, session, &mut solver, budget);
    match listing.run(&mut fallback, sink, &mut summary, &mut last_row, budget) {
        Ok(()) => Ok(summary),
        Err(cause) => Err(Error::from(cause).reached(|| how_far(listing.instance, last_row.as_deref(), &summary))),
    }
}

fn how_far(instance: &Instance, last_row: Option<&[Int]>, summary: &Summary) -> String {
    let Some(inputs) = last_row else { return "no row was reached, so all are unknown".to_owned() };
    let names = instance.game().inputs.iter();
    let named: Vec<String> = names.zip(inputs).map(|(name, value)| format!("{name} = {}", value.brief())).collect();
    let [win, lose, draw] = summary.outcomes;
    format!("reached {}, with {win} won, {lose} lost and {draw} drawn so far; later rows are unknown", named.join(", "))
}

/// Rows repeat with this period from the preperiod on.
#[derive(Clone, Copy)]
struct Period {
    preperiod: u64,
    period: u64,
}

/// A proved period of the rows, where it saves counting very many.
fn useful_period(listing: &Listing, session: &mut Session, budget: &Budget) -> Option<Period> {
    let [(low, high)] = &listing.ranges[..] else { return None };
    let rows = (&(high - low) + 1).to_u64()?;
    let only_counts =
        listing.filter.is_none() && listing.sum.is_none() && listing.checkpoint.is_none() && !listing.wanted.plies;
    if !only_counts || rows <= MANY_ROWS {
        return None;
    }
    let goal = if listing.wanted.grundy { Goal::Grundy } else { Goal::Outcome };
    let brief = budget.with_steps(PROOF_STEPS);
    let found = session.theorem(goal, &brief).ok()?.period(&brief)?;
    let found = Period { preperiod: found.preperiod as u64, period: found.period as u64 };
    (found.period + found.preperiod < rows / 2).then_some(found)
}

/// Counts the rows before the period, one period for all the whole ones, and what is left over after them.
fn add_up_by_period(
    listing: &mut Listing,
    Period { preperiod, period }: Period,
    session: &mut Session,
    budget: &Budget,
) -> Result<Summary, Error> {
    budget.note(|| format!("a theorem gives period {period} from {preperiod}, so one period stands for all"));
    let (low, high) = listing.ranges[0].clone();
    let preperiod = Int::from(preperiod);
    let period = Int::from(period);
    let first_periodic = low.clone().max(preperiod.clone());
    let (whole_periods, left_over) = (&(&high - &first_periodic) + 1).div_mod(&period).unwrap_or_default();
    // The same phase as `first_periodic`, but early enough for a table.
    let (_, phase) = (&first_periodic - &preperiod).div_mod(&period).unwrap_or_default();
    let early = &preperiod + &phase;

    let mut summary = Summary::default();
    let stretches =
        [(&low, &first_periodic - &low, Int::ONE), (&early, period, whole_periods), (&early, left_over, Int::ONE)];
    for (from, length, times) in stretches {
        listing.ranges = vec![(from.clone(), &(from + &length) - 1)];
        summary.add_times(&run(listing, None, session, budget)?, times.to_u64().unwrap_or(0));
    }
    Ok(summary)
}
