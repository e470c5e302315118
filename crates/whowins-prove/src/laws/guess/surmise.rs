//! A formula that has stood every attack, and is not proved.

use whowins_budget::Budget;
use whowins_rules::{Calculator, Cond, Error, Family, Int, Names, Num, ParamValue, Position, Sum};
use whowins_verify::laws::{Statement, Valuation};

use super::primes::Primes;
use super::starts::Starts;

/// What a [`Surmise`] agrees with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// How many members of the family were solved.
    pub members: usize,
    /// How many positions were solved in them.
    pub positions: usize,
    /// The largest coordinate among those; or the largest param, where it is over the inputs and there are none.
    pub largest: u64,
    /// How many positions that are too large to solve passed the one-move test.
    pub far: usize,
}

/// A conjecture about a family. It may be false.
#[derive(Clone, Debug)]
pub struct Surmise {
    family: Family,
    statement: Statement,
    /// Where the statement is over the inputs: that a position is a start, and each input over its coordinates.
    inputs: Option<(Cond, Vec<Num>)>,
    checked: Checked,
    primes: Primes,
}

impl Surmise {
    /// `statement` is over positions. With `starts`, it is meant for those alone.
    pub(super) fn new(family: &Family, mut statement: Statement, starts: Option<Starts>, checked: Checked) -> Surmise {
        if let Some(starts) = &starts {
            statement.formula = starts.over_inputs(&statement.formula);
        }
        let inputs = starts.map(|starts| (starts.condition(), starts.inputs));
        Surmise { family: family.clone(), statement, inputs, checked, primes: Primes::default() }
    }

    /// The games that it is about.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// What it says: of all positions, or of starts alone if it [is over the inputs](Surmise::is_over_inputs).
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Whether the variables of its statement are the inputs, and not the coordinates of a position.
    pub fn is_over_inputs(&self) -> bool {
        self.inputs.is_some()
    }

    /// What it was checked on.
    pub fn checked(&self) -> &Checked {
        &self.checked
    }

    /// The names with which its statement is printed.
    pub fn names(&self) -> Names {
        let game = self.family.game();
        if self.is_over_inputs() { game.input_names() } else { game.state_names() }
    }

    /// What it says of a sum of legal positions under these values of all params. `None` where the params are no
    /// member's or break a premise, or it does not speak of such a sum.
    pub fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Valuation>, Error> {
        let calculator = &mut Calculator::new(params, budget);
        if !self.family.has(params, calculator)? {
            return Ok(None);
        }
        let Some((is_start, inputs)) = &self.inputs else {
            return self.primes.value(&self.statement, sum, calculator, budget);
        };
        let mut starts = Sum::default();
        for (position, copies) in sum.parts() {
            if !calculator.at(position.numbers()).cond(is_start)? {
                return Ok(None);
            }
            let given = inputs.iter().map(|input| calculator.num(input)).collect::<Result<Vec<Int>, Error>>()?;
            starts.push(Position::new(&given), copies.clone());
        }
        self.primes.value(&self.statement, &starts, calculator, budget)
    }
}
