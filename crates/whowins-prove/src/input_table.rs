//! A table over the inputs, which grows shell by shell: the evidence where there is no proof.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Error, Evaluator, Instance, Int, Outcome, Setting};
use whowins_table::Solver;
use whowins_verify::{Goal, Periodic, outcome_of};
use whowins_words::words;

use crate::guess::periodic::period_of;
use crate::guess::tabulate::wanted;
use crate::synthesis::{Example, Listed, Question};

/// How many inputs are tried at most, legal or not.
const MAX_ROWS: usize = 1 << 18;

/// The values of all legal inputs up to a bound.
#[derive(Clone, Debug)]
pub struct InputTable {
    goal: Goal,
    /// Every input is below this.
    side: u64,
    /// By largest input, then in order.
    pub(crate) rows: Vec<Example>,
}

/// The tuples of `width` numbers whose largest is `top`, in order.
fn shell(width: usize, top: i64) -> impl Iterator<Item = Vec<i64>> {
    let first = (0..width).map(|index| if index + 1 == width { top } else { 0 }).collect();
    std::iter::successors(Some(first), move |tuple: &Vec<i64>| {
        let place = tuple.iter().rposition(|&value| value < top)?;
        let mut next = tuple.clone();
        next[place] += 1;
        next[place + 1..].fill(0);
        if !next.contains(&top) {
            next[width - 1] = top;
        }
        Some(next)
    })
}

impl InputTable {
    pub(crate) fn empty(goal: Goal) -> InputTable {
        InputTable { goal, side: 0, rows: Vec::new() }
    }

    /// For Grundy values of one input that are known already; only the first are kept.
    pub(crate) fn of_nimbers(goal: Goal, nimbers: &[u16]) -> InputTable {
        let value = |nimber: u16| match goal {
            Goal::Grundy => nimber.into(),
            Goal::Outcome => outcome_of(nimber == 0) as i64,
        };
        let rows =
            (0..).zip(nimbers).take(MAX_ROWS).map(|(n, &nimber)| Example { point: vec![n], value: value(nimber) });
        InputTable { goal, side: nimbers.len() as u64, rows: rows.collect() }
    }

    /// Every legal input with no number above this was computed; `None` where none was.
    pub fn checked(&self) -> Option<u64> {
        self.side.checked_sub(1).filter(|_| !self.rows.is_empty())
    }

    /// The first `count` inputs with this outcome.
    pub fn first_inputs(&self, outcome: Outcome, count: usize) -> Vec<Vec<Int>> {
        let rows = self.rows.iter().filter(|row| Question::Is(outcome).label(self.goal, row.value) == 1);
        rows.take(count).map(Example::numbers).collect()
    }

    pub(crate) fn evidence(&self, question: Question) -> Listed {
        Listed::of(&self.rows, self.goal, question)
    }

    /// A period that the values of one input keep nearly throughout, and eight times over. A long quiet stretch at
    /// the end is not enough: many games have ever longer ones.
    pub(crate) fn period(&self) -> Option<Periodic> {
        let mut values = vec![Periodic::ILLEGAL; self.side as usize];
        for row in &self.rows {
            let [n] = row.point[..] else { return None };
            values[n as usize] = row.value as u32;
        }
        let found = period_of(&values).filter(|found| (32 * found.preperiod).max(8 * found.period) <= values.len())?;
        values.truncate(found.end());
        let has_legal_input = values[found.preperiod..].iter().any(|&value| value != Periodic::ILLEGAL);
        has_legal_input.then_some(Periodic { preperiod: found.preperiod, period: found.period, values })
    }
}

/// Makes an [`InputTable`], in as many goes as it is given.
pub(crate) struct Tabulator {
    pub(crate) table: InputTable,
    evaluator: Evaluator,
    solver: Solver,
    /// How many inputs were tried, legal or not.
    tried: usize,
    steps_left: u64,
}

impl Tabulator {
    /// The whole table may cost `steps`.
    pub(crate) fn new(instance: &Instance, goal: Goal, steps: u64, budget: &Budget) -> Tabulator {
        Tabulator {
            table: InputTable::empty(goal),
            evaluator: Evaluator::new(instance, budget),
            solver: Solver::new(instance, budget),
            tried: 0,
            steps_left: steps,
        }
    }

    /// Whether the table is as large as it will get.
    pub(crate) fn is_done(&self) -> bool {
        self.tried >= MAX_ROWS || self.steps_left == 0
    }

    /// Adds shells until the table is done or `budget` is spent, and shows `visit` each new row before it counts.
    /// Only a fault in the rules is an error.
    pub(crate) fn grow(
        &mut self,
        budget: &Budget,
        mut visit: impl FnMut(&Example) -> Result<(), Stop>,
    ) -> Result<(), Diagnostic> {
        let allowed = budget.with_steps(self.steps_left);
        self.evaluator.set_budget(&allowed);
        while !self.is_done() {
            match self.add_shell(&allowed, &mut visit) {
                Ok(()) => {}
                Err(Error::Input(fault)) => return Err(fault),
                Err(Error::Stop(_)) if budget.check().is_err() => break,
                Err(Error::Stop(_)) => self.steps_left = 0,
            }
        }
        self.steps_left = self.steps_left.saturating_sub(allowed.steps_spent());
        Ok(())
    }

    fn add_shell(
        &mut self,
        budget: &Budget,
        visit: &mut impl FnMut(&Example) -> Result<(), Stop>,
    ) -> Result<(), Error> {
        let width = self.evaluator.instance().game().inputs.len();
        let mut rows = Vec::new();
        let mut tried = 0;
        for point in shell(width, self.table.side as i64) {
            budget.spend(20)?;
            tried += 1;
            if tried > MAX_ROWS {
                // A shell counts only whole.
                self.tried = MAX_ROWS;
                return Ok(());
            }
            if let Some(row) = self.row(point, budget)? {
                visit(&row)?;
                rows.push(row);
            }
        }
        self.table.rows.append(&mut rows);
        self.table.side += 1;
        self.tried += tried;
        Ok(())
    }

    /// `None` where the inputs are not legal.
    fn row(&mut self, point: Vec<i64>, budget: &Budget) -> Result<Option<Example>, Error> {
        let mut row = Example { point, value: 0 };
        let Some(start) = self.evaluator.try_start(&row.numbers())? else { return Ok(None) };
        let value = self.solver.value(&start, wanted(self.table.goal), budget)?;
        row.value = match (self.table.goal, value.grundy) {
            (Goal::Outcome, _) => value.outcome as i64,
            (Goal::Grundy, Some(grundy)) => grundy as i64,
            (Goal::Grundy, None) => {
                let endless = Diagnostic::new(words!(
                    "play can go on for ever, so there are no Grundy values",
                    "对局可能永不结束，所以没有 SG 值"
                ));
                return Err(endless
                    .hint(words!("do not ask for Grundy values", "请不要求 SG 值"))
                    .about(Setting::Grundy)
                    .into());
            }
        };
        Ok(Some(row))
    }
}
