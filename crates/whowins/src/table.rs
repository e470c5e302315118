//! The values of every input in a box.

use std::ops::ControlFlow;
use std::path::PathBuf;

use whowins_proof::{Goal, find_theorem};
use whowins_rules::{Diagnostic, Instance, Int, QueryScope, Source, Sum};
use whowins_table::{Listing, RowSink, Solver, Summary, Value, Wanted};

use crate::error::Inner;
use crate::oracle::Oracle;
use crate::{Budget, Error, Game, Integer, Outcome};

/// A summary of more rows than this is worth an attempt to prove a period, for this many steps.
const MANY_ROWS: u64 = 1 << 28;
const PROOF_STEPS: u64 = 20_000_000;

/// Which rows [`Game::table`] lists, and what it computes for them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The least value of each input, or one for all of them; none means 0.
    pub from: Vec<Integer>,
    /// The greatest value of each input, or one for all of them.
    pub to: Vec<Integer>,
    /// Whether to compute the plies.
    pub plies: bool,
    /// Whether to compute the Grundy values.
    pub grundy: bool,
    /// Keeps only the rows where this condition over params, inputs, `outcome`, `plies` and `grundy` holds.
    pub filter: Option<String>,
    /// An expression over the same names, to add up over the kept rows.
    pub sum: Option<String>,
    /// For a game on one heap: a file that the work is saved in and resumes from.
    pub checkpoint: Option<PathBuf>,
}

/// One input and its values. What is undefined or was not asked for is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// One number for each name of [`Game::inputs`].
    pub inputs: Vec<Integer>,
    /// The result for the player who starts.
    pub outcome: Outcome,
    /// Both players' moves to the end, when the winner hurries and the loser delays.
    pub plies: Option<Integer>,
    /// The Grundy value.
    pub grundy: Option<Integer>,
}

/// What the kept rows add up to. What is undefined or was not asked for is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableSummary {
    /// How many rows there are.
    pub rows: Integer,
    /// How many the player who starts wins.
    pub win: Integer,
    /// How many that player loses.
    pub lose: Integer,
    /// How many are drawn.
    pub draw: Integer,
    /// The greatest Grundy value.
    pub grundy_max: Option<Integer>,
    /// The total of the Grundy values, over the rows that have one.
    pub grundy_sum: Option<Integer>,
    /// The total of [`TableOptions::sum`].
    pub sum: Option<Integer>,
}

impl TableOptions {
    /// The outcomes with every input from 0 to `to`.
    pub fn new(to: impl Into<Integer>) -> TableOptions {
        TableOptions { to: vec![to.into()], ..TableOptions::default() }
    }

    /// The least and the greatest value of each input.
    fn ranges(&self, inputs: &[String]) -> Result<Vec<(Int, Int)>, Error> {
        let each = |flag: &str, bounds: &[Integer]| match Integer::peel(bounds) {
            ref bounds if let Some(negative) = bounds.iter().find(|bound| bound.is_negative()) => Err(Error::input(
                format!("`{flag}` has the negative number {}", negative.brief()),
                "inputs are natural numbers: 0, 1, 2, …",
            )),
            bounds if bounds.len() == 1 || bounds.len() == inputs.len() => {
                Ok(bounds.into_iter().cycle().take(inputs.len()))
            }
            bounds => {
                let message = format!("`{flag}` has {} numbers, and the game takes {}", bounds.len(), inputs.len());
                Err(Error::input(message, format!("give one number, or one for each of: {}", inputs.join(", "))))
            }
        };
        let zero = [Integer::default()];
        let ranges: Vec<(Int, Int)> = each("--from", if self.from.is_empty() { &zero } else { &self.from })?
            .zip(each("--to", &self.to)?)
            .collect();
        match inputs.iter().zip(&ranges).find(|(_, (low, high))| low > high) {
            Some((name, (low, high))) => Err(Error::input(
                format!("`{name}` would run from {} down to {}", low.brief(), high.brief()),
                "`--from` is the least value and `--to` the greatest",
            )),
            None => Ok(ranges),
        }
    }
}

impl Game {
    /// Shows `visit` each legal input in a box with its values, the last input varying fastest, until it breaks.
    /// Rows come as they are computed, so those before an error are right.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use whowins::{Budget, Game, TableOptions};
    ///
    /// let mut options = TableOptions::new(20);
    /// options.filter = Some("outcome == lose".to_owned());
    /// let mut losing = Vec::new();
    /// Game::builtin("squares")?.table(&options, &Budget::default(), |row| {
    ///     losing.push(row.inputs[0].to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(losing.join(" "), "0 2 5 7 10 12 15 17 20");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn table(
        &self,
        options: &TableOptions,
        budget: &Budget,
        mut visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<TableSummary, Error> {
        let mut row = Row {
            inputs: vec![Integer::default(); self.inputs().len()],
            outcome: Outcome::Draw,
            plies: None,
            grundy: None,
        };
        let mut sink = |inputs: &[Int], value: Value| {
            row.inputs.iter_mut().zip(inputs).for_each(|(own, input)| own.0.clone_from(input));
            row.outcome = Outcome::of(value.outcome);
            row.plies = value.plies.filter(|_| options.plies).map(Integer::from);
            row.grundy = value.grundy.filter(|_| options.grundy).map(Integer::from);
            visit(&row)
        };
        self.list(options, Some(&mut sink), budget)
    }

    /// What the rows of [`Game::table`] add up to, which is often far quicker to find than the rows.
    pub fn table_summary(&self, options: &TableOptions, budget: &Budget) -> Result<TableSummary, Error> {
        self.list(options, None, budget)
    }

    fn list(&self, options: &TableOptions, sink: Option<&mut RowSink>, budget: &Budget) -> Result<TableSummary, Error> {
        let instance = self.instance(budget)?;
        let scope = QueryScope::new(&self.rules, &Listing::COLUMNS);
        let mut listing = Listing::new(&instance, options.ranges(self.inputs())?);
        listing.wanted = Wanted { plies: options.plies, grundy: options.grundy };
        listing.checkpoint = options.checkpoint.as_deref();
        if let Some(source) = options.filter.as_ref().map(|text| Source::new("--where", text)) {
            listing.filter =
                Some((scope.cond(&source).map_err(Error::of)?.with_params(instance.params(), &budget.0), source));
        }
        if let Some(source) = options.sum.as_ref().map(|text| Source::new("--sum", text)) {
            listing.sum =
                Some((scope.num(&source).map_err(Error::of)?.with_params(instance.params(), &budget.0), source));
        }
        let summary = match sink.is_none().then(|| repeating(&listing, &budget.0)).flatten() {
            Some(period) => by_period(&mut listing, period, &budget.0)?,
            None => run(&listing, sink, &budget.0)?,
        };
        let [win, lose, draw] = summary.outcomes.map(Integer::from);
        let has_grundy =
            options.grundy && (summary.grundy_max.is_some() || instance.has_grundy_values() && summary.rows() == 0);
        Ok(TableSummary {
            rows: summary.rows().into(),
            win,
            lose,
            draw,
            grundy_max: summary.grundy_max.filter(|_| has_grundy).map(Integer::from),
            grundy_sum: has_grundy.then(|| summary.grundy_sum.into()),
            sum: options.sum.is_some().then_some(Integer(summary.sum)),
        })
    }
}

/// Gives the values that no dense table holds.
fn fallback(instance: &Instance, budget: &whowins_budget::Budget) -> impl FnMut(&Sum, Wanted) -> Inner<Value> {
    let mut oracle = Oracle::new(instance, budget);
    let mut solver = Solver::new(instance, budget);
    move |sum, wanted| match wanted {
        Wanted::OUTCOME => Ok(Value { outcome: oracle.outcome(sum)?, plies: None, grundy: None }),
        Wanted::GRUNDY if let Some(grundy) = oracle.grundy(sum)? => {
            let grundy = grundy.to_u64().ok_or_else(|| {
                Diagnostic::new(format!("the Grundy value {} does not fit a table's 64 bits", grundy.brief()))
                    .hint("`whowins solve` gives values of any size")
            })?;
            Ok(Value { outcome: oracle.outcome(sum)?, plies: None, grundy: Some(grundy) })
        }
        _ => solver.value(sum, wanted, budget),
    }
}

fn run(listing: &Listing, sink: Option<&mut RowSink>, budget: &whowins_budget::Budget) -> Result<Summary, Error> {
    let mut summary = Summary::default();
    let mut reached = None;
    let mut fallback = fallback(listing.instance, budget);
    listing.run(&mut fallback, sink, &mut summary, &mut reached, budget).map_err(|cause| {
        Error::of(cause).reached(|| {
            let Some(last) = reached else { return "no row was reached, so all are unknown".to_owned() };
            let named: Vec<String> = listing
                .instance
                .game()
                .inputs
                .iter()
                .zip(last)
                .map(|(name, value)| format!("{name} = {}", value.brief()))
                .collect();
            let [win, lose, draw] = summary.outcomes;
            format!(
                "reached {}, with {win} won, {lose} lost and {draw} drawn so far; later rows are unknown",
                named.join(", ")
            )
        })
    })?;
    Ok(summary)
}

/// A proved period and preperiod of the rows, where it saves counting very many.
fn repeating(listing: &Listing, budget: &whowins_budget::Budget) -> Option<(u64, u64)> {
    let [(low, high)] = &listing.ranges[..] else { return None };
    let is_plain =
        listing.filter.is_none() && listing.sum.is_none() && listing.checkpoint.is_none() && !listing.wanted.plies;
    let rows = (&(high - low) + 1).to_u64().filter(|&rows| is_plain && rows > MANY_ROWS)?;
    let goal = if listing.wanted.grundy { Goal::Grundy } else { Goal::Outcome };
    let budget = budget.with_steps(PROOF_STEPS);
    let found = find_theorem(listing.instance, goal, &budget).ok()?.period(&budget)?;
    Some((found.period as u64, found.preperiod as u64)).filter(|(period, preperiod)| period + preperiod < rows / 2)
}

/// Counts the rows before the period, one period, and what is left over after the whole periods.
fn by_period(
    listing: &mut Listing,
    (period, preperiod): (u64, u64),
    budget: &whowins_budget::Budget,
) -> Result<Summary, Error> {
    budget.note(|| format!("a theorem gives period {period} from {preperiod}, so one period stands for all"));
    let (low, high) = listing.ranges[0].clone();
    let first = low.clone().max(preperiod.into());
    let divided = |number: Int| number.div_mod(&period.into()).unwrap_or_default();
    let (times, rest) = divided(&(&high - &first) + 1);
    let start = &Int::from(preperiod) + &divided(&first - &preperiod.into()).1;
    let mut summary = Summary::default();
    for (from, len, times) in
        [(&low, &first - &low, Int::ONE), (&start, period.into(), times), (&start, rest, Int::ONE)]
    {
        listing.ranges = vec![(from.clone(), &(from + &len) - 1)];
        summary.add_times(&run(listing, None, budget)?, times.to_u64().unwrap_or(0));
    }
    Ok(summary)
}
