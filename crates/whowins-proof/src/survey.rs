//! A table over the inputs, as large as a budget allows: the evidence where there is no proof.

use whowins_budget::Budget;
use whowins_rules::{Diagnostic, Error, Evaluator, Instance, Int, Outcome};
use whowins_table::{Solver, Wanted};

use crate::answers::{Periodic, Question};
use crate::guess::periodic::period_of;
use crate::synthesis::{Example, Listed};
use crate::values::Goal;

const MAX_ROWS: usize = 1 << 18;

/// The values of all legal inputs up to a bound.
#[derive(Clone, Debug)]
pub struct Survey {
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

impl Survey {
    /// Grows the bound until the table is large or `budget` is spent. Only a fault in the rules is an error.
    pub(crate) fn new(instance: &Instance, goal: Goal, budget: &Budget) -> Result<Survey, Error> {
        let mut evaluator = Evaluator::new(instance, budget);
        let mut solver = Solver::new(instance, budget);
        let mut survey = Survey { goal, side: 0, rows: Vec::new() };
        let width = instance.game().inputs.len();
        let mut meter = budget.meter();
        let mut tried = 0;
        let mut row = |point: Vec<i64>| -> Result<Option<Example>, Error> {
            meter.tick(20)?;
            let Some(sum) = evaluator.try_start(&Vec::from_iter(point.iter().map(|&value| Int::from(value))))? else {
                return Ok(None);
            };
            let value =
                solver.value(&sum, if goal == Goal::Grundy { Wanted::GRUNDY } else { Wanted::OUTCOME }, budget)?;
            let endless = || {
                Diagnostic::new("play can go on for ever, so there are no Grundy values").hint("leave out `--grundy`")
            };
            let value =
                if goal == Goal::Grundy { value.grundy.ok_or_else(endless)? as i64 } else { value.outcome as i64 };
            Ok(Some(Example { point, value }))
        };
        while tried < MAX_ROWS {
            let rows = shell(width, survey.side as i64)
                .inspect(|_| tried += 1)
                .take(MAX_ROWS + 1)
                .map(&mut row)
                .collect::<Result<Vec<_>, _>>();
            match rows {
                Ok(rows) if rows.len() <= MAX_ROWS => survey.rows.extend(rows.into_iter().flatten()),
                Err(fault @ Error::Input(_)) => return Err(fault),
                Ok(_) | Err(Error::Stop(_)) => break,
            }
            survey.side += 1;
        }
        Ok(survey)
    }

    /// For Grundy values of one input that are known already; only the first are kept.
    pub(crate) fn of_nimbers(goal: Goal, nimbers: &[u16]) -> Survey {
        let value = |nimber: u16| {
            if goal == Goal::Grundy { nimber.into() } else { crate::values::outcome_of(nimber == 0) as i64 }
        };
        Survey {
            goal,
            side: nimbers.len() as u64,
            rows: (0..)
                .zip(nimbers)
                .take(MAX_ROWS)
                .map(|(n, &nimber)| Example { point: vec![n], value: value(nimber) })
                .collect(),
        }
    }

    /// The same table, counted as not looked at.
    pub(crate) fn forgotten(self) -> Survey {
        Survey { side: 0, rows: Vec::new(), ..self }
    }

    /// Every legal input with no number above this was computed; `None` where none was.
    pub fn checked(&self) -> Option<u64> {
        self.side.checked_sub(1).filter(|_| !self.rows.is_empty())
    }

    /// The first `count` inputs with this outcome.
    pub fn first_inputs(&self, outcome: Outcome, count: usize) -> Vec<Vec<Int>> {
        let rows = self.rows.iter().filter(|row| Question::Is(outcome).label(self.goal, row.value) == 1);
        rows.take(count).map(|row| row.point.iter().map(|&value| value.into()).collect()).collect()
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
        let (preperiod, period) =
            period_of(&values).filter(|(preperiod, period)| (32 * preperiod).max(8 * period) <= values.len())?;
        values.truncate(preperiod + period);
        values[preperiod..].iter().any(|&value| value != Periodic::ILLEGAL).then_some(Periodic {
            preperiod,
            period,
            values,
        })
    }
}
