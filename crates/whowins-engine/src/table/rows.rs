//! The rows of any game, one by one. Their expressions may ask all that `print` may.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whowins_budget::{Budget, Meter};
use whowins_rules::{Calculator, Datum};
use whowins_table::{Listing, Summary};
use whowins_words::words;

use super::inputs::{Values, advance};
use super::{Inputs, RowSink, how_far};
use crate::{Answers, Error, Fallible, Session};

struct Rows<'a, 'b> {
    listing: &'a Listing<'a>,
    values: Vec<Values>,
    answers: Arc<Mutex<Answers>>,
    sink: Option<&'a mut RowSink<'b>>,
    summary: Summary,
    /// The inputs of the last row that is dealt with.
    reached: Option<Vec<Datum>>,
    meter: Meter,
}

pub(super) fn list(
    listing: &Listing<'_>,
    length: Option<usize>,
    sink: Option<&mut RowSink>,
    budget: &Budget,
) -> Result<Summary, Error> {
    let instance = listing.instance;
    if listing.checkpoint.is_some() {
        let message = words!(
            "a checkpoint needs a game on one heap of natural numbers, and expressions on numbers",
            "检查点需要只有一堆自然数的游戏，而且表达式只用到数"
        );
        return Err(Error::input(message, words!("leave the checkpoint out", "请不要使用检查点")));
    }
    let values = listing
        .ranges
        .iter()
        .enumerate()
        .map(|(index, range)| Values::of(instance, index, range.clone(), length, budget));
    let mut rows = Rows {
        listing,
        values: values.collect::<Result<_, _>>()?,
        answers: Arc::new(Mutex::new(Answers::new(Session::new(instance, budget), budget))),
        sink,
        summary: Summary::default(),
        reached: None,
        meter: budget.meter(),
    };
    rows.announce();
    match rows.run(budget) {
        Ok(()) => Ok(rows.summary),
        Err(cause) => Err(Error::from(cause).reached(|| how_far(instance, rows.reached.as_deref(), &rows.summary))),
    }
}

impl Rows<'_, '_> {
    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Announces the first and the last row of a box of numbers, so that one table may serve them all. A start that
    /// fails is left for its row to report.
    fn announce(&mut self) {
        if self.listing.instance.game().has_numeric_inputs() {
            let (lows, highs): (Vec<_>, Vec<_>) = self.listing.ranges.iter().cloned().unzip();
            let session = &mut self.answers().session;
            for inputs in [lows, highs] {
                if let Ok(Some(start)) = session.legal_start(&inputs) {
                    session.expect(&start);
                }
            }
        }
    }

    fn run(&mut self, budget: &Budget) -> Fallible<()> {
        let mut calculator = Calculator::new(&[], budget).asking(self.answers.clone());
        let wanted = self.listing.needs();
        let mut inputs: Vec<Datum> = self.values.iter().map(Values::first).collect();
        let mut legal_rows = 0;
        loop {
            let start = self.answers().session.legal_start(&inputs)?;
            if let Some(start) = start {
                legal_rows += 1;
                let value = self.answers().session.value(&start, wanted)?;
                self.answers().enter_case(legal_rows, Some(start));
                if self.listing.admits(&mut calculator, &inputs, value, &mut self.summary)? {
                    self.summary.count(value);
                    if self.sink.as_mut().is_some_and(|sink| sink(Inputs::Values(&inputs), value).is_break()) {
                        return Ok(());
                    }
                }
                if legal_rows < 256 || legal_rows.is_multiple_of(256) {
                    budget.progress("listing the rows", legal_rows as u64, None);
                }
            }
            self.reached.get_or_insert_default().clone_from(&inputs);
            if !advance(&mut inputs, &self.values, &mut self.meter)? {
                return Ok(());
            }
        }
    }
}
