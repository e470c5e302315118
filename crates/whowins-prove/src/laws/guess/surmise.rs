//! A formula that has stood every attack, and is not proved.

use whowins_budget::Budget;
use whowins_rules::{Calculator, Error, Family, Int, Names, Num, ParamValue, Position, Sum};
use whowins_verify::laws::{Statement, Valuation};

/// What a [`Surmise`] agrees with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// How many members of the family were solved.
    pub members: usize,
    /// How many positions were solved in them.
    pub positions: usize,
    /// The largest coordinate among those.
    pub largest: u64,
    /// How many positions that are too large to solve passed the one-move test.
    pub far: usize,
}

/// A conjecture about a family. It may be false.
#[derive(Clone, Debug)]
pub struct Surmise {
    pub(super) family: Family,
    pub(super) statement: Statement,
    /// Where the statement is over the inputs: each input, over the coordinates of its start.
    pub(super) inputs: Option<Vec<Num>>,
    pub(super) checked: Checked,
}

impl Surmise {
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
        let Some(inputs) = &self.inputs else { return self.statement.value(sum, calculator) };
        let mut starts = Sum::default();
        for (position, copies) in sum.parts() {
            let given = values_at(inputs, position.numbers(), calculator)?;
            let start = &self.family.rules().start[0].target;
            if given.iter().any(Int::is_negative) || values_at(start, &given, calculator)? != position.numbers() {
                return Ok(None);
            }
            starts.push(Position::new(&given), copies.clone());
        }
        self.statement.value(&starts, calculator)
    }
}

fn values_at(nums: &[Num], variables: &[Int], calculator: &mut Calculator) -> Result<Vec<Int>, Error> {
    calculator.at(variables);
    nums.iter().map(|num| calculator.num(num)).collect()
}
