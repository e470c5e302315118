//! The values of every input in a box: listed, or only added up. Very many rows of one input are added up by their
//! proved period.

mod inputs;
mod ranges;
mod rows;
mod small;

use std::ops::ControlFlow;
use std::path::Path;

pub use small::small_inputs;
use whowins_budget::Budget;
use whowins_prove::Goal;
use whowins_rules::{Datum, Instance, Int, Node, QueryScope, Source, Sum};
use whowins_table::Listing;
pub use whowins_table::{Summary, Value, Wanted};

use crate::{Error, Session};

/// A summary of more rows than this is worth an attempt to prove a period, for this many steps.
const MANY_ROWS: u64 = 1 << 28;
const PROOF_STEPS: u64 = 20_000_000;

/// The inputs of one row.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// In the rows of a dense table, of which there may be billions.
    Numbers(&'a [Int]),
    /// In any other row.
    Values(&'a [Datum]),
}

/// Takes each kept row.
pub type RowSink<'a> = dyn FnMut(Inputs<'_>, Value) -> ControlFlow<()> + 'a;

/// Which rows to list, and what to compute for them.
pub struct Request<'a> {
    /// The least value of each input, or one for all of them, or none for the default.
    pub from: Vec<Int>,
    /// The greatest value of each input, or one for all of them, or none for that of `limits`.
    pub to: Vec<Int>,
    /// The most members of a list or a text.
    pub length: Option<usize>,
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
    let scope = QueryScope::new(instance.game(), &Listing::COLUMNS).asking();
    let mut listing = Listing::new(instance, ranges::ranges(instance, request, budget)?);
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
    let filter = listing.filter.iter().map(|(filter, _)| Node::Cond(filter));
    let uses_data = filter.chain(listing.sum.iter().map(|(sum, _)| Node::Num(sum))).any(Node::uses_data);
    if uses_data || !instance.is_on_numbers() {
        return rows::list(&listing, request.length, sink, budget);
    }
    let mut session = Session::new(instance, budget);
    if sink.is_none()
        && let Some(period) = useful_period(&listing, &mut session, budget)
    {
        return add_up_by_period(&mut listing, period, &mut session, budget);
    }
    run(&listing, sink, &mut session, budget)
}

fn run(
    listing: &Listing,
    sink: Option<&mut RowSink>,
    session: &mut Session,
    budget: &Budget,
) -> Result<Summary, Error> {
    let mut summary = Summary::default();
    let mut last_row = None;
    let mut fallback = |sum: &Sum, wanted| session.value(sum, wanted);
    let mut of_numbers = sink.map(|sink| move |inputs: &[Int], value| sink(Inputs::Numbers(inputs), value));
    let sink = of_numbers.as_mut().map(|sink| sink as &mut whowins_table::RowSink);
    match listing.run(&mut fallback, sink, &mut summary, &mut last_row, budget) {
        Ok(()) => Ok(summary),
        Err(cause) => {
            let last_row: Option<Vec<Datum>> = last_row.map(|inputs| inputs.into_iter().map(Datum::Number).collect());
            Err(Error::from(cause).reached(|| how_far(listing.instance, last_row.as_deref(), &summary)))
        }
    }
}

fn how_far(instance: &Instance, last_row: Option<&[Datum]>, summary: &Summary) -> String {
    let Some(inputs) = last_row else { return "no row was reached, so all are unknown".to_owned() };
    let named = instance.game().describe_inputs(inputs);
    let [win, lose, draw] = summary.outcomes;
    format!("reached {named}, with {win} won, {lose} lost and {draw} drawn so far; later rows are unknown")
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
