//! The values of every input in a box.

use std::ops::ControlFlow;
use std::path::PathBuf;

use whowins_engine::table::{self, Inputs, Request, RowSink, Wanted};

use crate::{Budget, Error, Game, Integer, Outcome, Value, call};

/// Which rows [`Game::table`] lists, and what it computes for them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The least value of each input, or one for all of them. None means 0, or where `to` is empty too, the lower ends
    /// of the game's `limits`.
    pub from: Vec<Integer>,
    /// The greatest value of each input, or one for all of them. None means the upper ends of the game's `limits`.
    pub to: Vec<Integer>,
    /// For inputs that are lists or texts: the most members of each. `from` and `to` bound the numbers in them.
    pub length: Option<usize>,
    /// Whether to compute the scores.
    pub score: bool,
    /// Whether to compute the plies.
    pub plies: bool,
    /// Whether to compute the Grundy values.
    pub grundy: bool,
    /// Keeps only the rows where this condition holds. It may use params, inputs, `outcome`, `plies`, `grundy`, and the
    /// other names that `print` may.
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
    /// One number for each name of [`Game::inputs`]; none where the inputs are not just numbers.
    pub inputs: Vec<Integer>,
    /// One value for each name of [`Game::inputs`], in any game.
    pub values: Vec<Value>,
    /// The result for the player who starts.
    pub outcome: Outcome,
    /// Both players' moves to the end, when the winner hurries and the loser delays.
    pub plies: Option<Integer>,
    /// The Grundy value.
    pub grundy: Option<Integer>,
    /// In a scoring game, the final lead of the player who starts.
    pub score: Option<Integer>,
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
            values: vec![Integer::default().into(); self.inputs().len()],
            outcome: Outcome::Draw,
            plies: None,
            grundy: None,
            score: None,
        };
        let mut sink = |inputs: Inputs<'_>, value: table::Value| {
            match inputs {
                Inputs::Numbers(numbers) => {
                    for ((own, typed), number) in row.inputs.iter_mut().zip(&mut row.values).zip(numbers) {
                        own.0.clone_from(number);
                        // In place, as there may be billions of rows.
                        if let Value::Number(typed) = typed {
                            typed.0.clone_from(number);
                        }
                    }
                }
                Inputs::Values(values) => {
                    row.inputs = Value::numbers(values);
                    row.values = Value::wrap(values);
                }
            }
            row.score = value.score.filter(|_| options.score).map(Integer::from);
            row.outcome = Outcome::of(value.outcome);
            row.plies = value.plies.filter(|_| options.plies).map(Integer::from);
            row.grundy = value.grundy.filter(|_| options.grundy).map(Integer::from);
            visit(&row)
        };
        self.list(options, Some(&mut sink), budget)
    }

    /// What the rows of [`Game::table`] add up to, which is often far quicker to find than the rows. Very many are counted
    /// from a theorem, where one is found.
    ///
    /// ```
    /// use whowins::{Budget, Game, TableOptions};
    ///
    /// let summary = Game::builtin("box")?.table_summary(&TableOptions::new(1u128 << 100), &Budget::default())?;
    /// assert_eq!(summary.lose, 101.into());
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn table_summary(&self, options: &TableOptions, budget: &Budget) -> Result<TableSummary, Error> {
        self.list(options, None, budget)
    }

    fn list(&self, options: &TableOptions, sink: Option<&mut RowSink>, budget: &Budget) -> Result<TableSummary, Error> {
        let request = Request {
            from: Integer::peel(&options.from),
            to: Integer::peel(&options.to),
            wanted: Wanted { plies: options.plies, grundy: options.grundy, score: options.score },
            length: options.length,
            filter: options.filter.as_deref(),
            sum: options.sum.as_deref(),
            checkpoint: options.checkpoint.as_deref(),
        };
        call(|| {
            let instance = self.setup.instance(&budget.0)?;
            let summary = table::list(&instance, &request, sink, &budget.0)?;
            let rows = summary.rows();
            let [win, lose, draw] = summary.outcomes.map(Integer);
            // The Grundy values of no rows add up to 0, if the game has any.
            let is_empty_sum = instance.has_grundy_values() && rows.is_zero();
            let has_grundy = options.grundy && (summary.grundy_max.is_some() || is_empty_sum);
            Ok(TableSummary {
                rows: Integer(rows),
                win,
                lose,
                draw,
                grundy_max: summary.grundy_max.filter(|_| has_grundy).map(Integer),
                grundy_sum: has_grundy.then_some(Integer(summary.grundy_sum)),
                sum: options.sum.is_some().then_some(Integer(summary.sum)),
            })
        })
    }
}
