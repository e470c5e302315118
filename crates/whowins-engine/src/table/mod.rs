//! The values of every input in a box: listed, or only added up. Very many rows are counted from a theorem.

mod counting;
mod inputs;
mod ranges;
mod rows;
mod small;

use std::ops::ControlFlow;
use std::path::Path;

use counting::Count;
pub use small::small_inputs;
use whowins_budget::Budget;
pub use whowins_prove::Totals;
use whowins_rules::{Datum, Instance, Int, Node, QueryScope, Source, Sum};
use whowins_table::{Listing, Summary};
pub use whowins_table::{Value, Wanted};
use whowins_words::{Words, words};

use crate::{Error, ErrorKind, Session};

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
) -> Result<Totals, Error> {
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
        return rows::list(&listing, request.length, sink, budget).map(Totals::from);
    }
    let mut session = Session::new(instance, budget);
    let count = if sink.is_none() { counting::count(&listing, &mut session, budget)? } else { Count::Left(None) };
    let obstacle = match count {
        Count::Done(totals) => return Ok(totals),
        Count::Left(obstacle) => obstacle,
    };
    run(&listing, sink, &mut session, budget).map(Totals::from).map_err(|error| match (error.kind, obstacle) {
        (ErrorKind::Time | ErrorKind::Memory, Some(why)) => Error::new(
            error.kind,
            error
                .diagnostic
                .followed_by(words!(", and no theorem counts them ({why})", "，也没有定理可以用来计数（{why}）")),
        ),
        _ => error,
    })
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

fn how_far(instance: &Instance, last_row: Option<&[Datum]>, summary: &Summary) -> Words {
    let Some(inputs) = last_row else {
        return words!("no row was reached, so all are unknown", "一行也没有算出，所以全都未知");
    };
    let named = instance.game().describe_inputs(inputs);
    let [win, lose, draw] = summary.outcomes;
    words!(
        "reached {named}, with {win} won, {lose} lost and {draw} drawn so far; later rows are unknown",
        "已算到 {named}，其中必胜 {win} 个，必败 {lose} 个，平局 {draw} 个；后面各行未知"
    )
}
