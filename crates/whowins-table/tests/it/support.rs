use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use whowins_budget::{Budget, Observer};
use whowins_rules::{Error, Instance, Int};
use whowins_table::{Listing, Search, Summary, Value, Wanted};

/// Collects what `--verbose` would say.
#[derive(Default)]
pub struct Notes(Mutex<String>);

impl Observer for Notes {
    fn progress(&self, _: &str, _: u64, _: Option<u64>) {}

    fn note(&self, text: &str) {
        *self.0.lock().unwrap() += &format!("{text}\n");
    }
}

pub fn observed(budget: &Budget) -> (Budget, impl Fn() -> String + use<>) {
    let notes = Arc::new(Notes::default());
    (budget.with_observer(Some(notes.clone())), move || notes.0.lock().unwrap().clone())
}

/// The value without what was not wanted.
pub fn only(value: Value, wanted: Wanted) -> Value {
    Value { plies: value.plies.filter(|_| wanted.plies), grundy: value.grundy.filter(|_| wanted.grundy), ..value }
}

pub fn up_to<'a>(instance: &'a Instance, tops: &[usize]) -> Listing<'a> {
    Listing::new(instance, tops.iter().map(|&top| (Int::ZERO, top.into())).collect())
}

pub struct Listed {
    pub rows: Vec<(Vec<Int>, Value)>,
    pub summary: Summary,
    pub reached: Option<Vec<Int>>,
    /// How many rows no table held.
    pub searched: usize,
    pub notes: String,
    pub flow: Result<(), Error>,
}

pub fn list(listing: &Listing, with_rows: bool, budget: &Budget) -> Listed {
    let (budget, notes) = observed(budget);
    let mut search = Search::new(listing.instance, &budget);
    let mut searched = 0;
    let mut rows = Vec::new();
    let mut summary = Summary::default();
    let mut reached = None;
    let mut sink = |inputs: &[Int], value| {
        rows.push((inputs.to_vec(), value));
        ControlFlow::Continue(())
    };
    let mut fallback = |sum: &_, wanted| {
        searched += 1;
        search.value(sum, wanted, &budget)
    };
    let flow =
        listing.run(&mut fallback, if with_rows { Some(&mut sink) } else { None }, &mut summary, &mut reached, &budget);
    Listed { rows, summary, reached, searched, notes: notes(), flow }
}

pub fn mex(options: impl Iterator<Item = usize>) -> usize {
    let mut seen = Vec::new();
    for option in options {
        seen.resize(seen.len().max(option + 1), false);
        seen[option] = true;
    }
    seen.iter().take_while(|&&seen| seen).count()
}
