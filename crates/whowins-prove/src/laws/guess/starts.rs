//! Between the inputs and the position that they mean.

use whowins_rules::{CmpOp, Cond, Family, Int, Linear, Num};
use whowins_verify::laws::Formula;

/// A start of one part, from whose coordinates the inputs can be read off.
#[derive(Clone, Debug)]
pub(super) struct Starts {
    /// Each coordinate, over the inputs.
    position: Vec<Num>,
    /// Each input, over the coordinates.
    pub inputs: Vec<Num>,
}

fn replacing(values: &[Num]) -> impl Fn(&Num) -> Option<Num> {
    |leaf| if let Num::Var(index) = leaf { values.get(*index).cloned() } else { None }
}

impl Starts {
    pub fn of(family: &Family) -> Option<Starts> {
        let (game, rules) = (family.game(), family.rules());
        let is_on_numbers = (game.inputs.is_empty() || game.has_numeric_inputs()) && rules.starts_on_numbers();
        if !rules.starts_single() || !is_on_numbers {
            return None;
        }
        let position = rules.start[0].target.clone();
        let solved_for = |input: usize, (index, coordinate): (usize, &Num)| {
            let form = Linear::of(coordinate);
            let sign = form.coefficient(&Num::Var(input));
            let rest = form.plus(&Linear::of(&Num::Var(input)), &-&sign);
            let is_alone = rest.terms.iter().all(|(atom, _)| matches!(atom, Num::Param(_)));
            let solution = Linear::default().plus(&Linear::of(&Num::Var(index)).minus(&rest), &sign);
            (is_alone && sign.abs() == Int::ONE).then(|| solution.to_num())
        };
        let input = |input| position.iter().enumerate().find_map(|coordinate| solved_for(input, coordinate));
        let inputs = (0..game.inputs.len()).map(input).collect::<Option<_>>()?;
        Some(Starts { position, inputs })
    }

    /// That a position is a start.
    pub fn condition(&self) -> Cond {
        let natural = self.inputs.iter().map(|input| input.clone().compare(CmpOp::Ge, 0));
        let fits = |(index, coordinate): (usize, &Num)| {
            Num::Var(index).compare(CmpOp::Eq, coordinate.substitute(&replacing(&self.inputs)))
        };
        Cond::all(natural.chain(self.position.iter().enumerate().map(fits)))
    }

    /// A formula over positions, with the start put in.
    pub fn over_inputs(&self, formula: &Formula) -> Formula {
        let start = &replacing(&self.position);
        match formula {
            Formula::Outcome { lose, draw } => {
                Formula::Outcome { lose: lose.substitute(start), draw: draw.substitute(start) }
            }
            Formula::Grundy { value, vague } => {
                Formula::Grundy { value: value.substitute(start), vague: vague.substitute(start) }
            }
        }
    }
}
