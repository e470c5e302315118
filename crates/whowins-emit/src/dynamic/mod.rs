//! Dynamic programs. They differ in the order in which they take the positions, and share the code for one of them,
//! which is in [`position`].

mod cycle;
mod depth;
mod marking;
mod memo;
mod mex;
mod position;
mod repetition;
mod retrograde;
mod sample;
mod shelves;
mod sweep;
mod window;

use whowins_analysis::Cuboid;
use whowins_rules::Outcome;
use whowins_words::words;

use crate::code::{Expr, Type};
use crate::plan::Answer;
use crate::problem::Problem;
use crate::unfit::roughly;
use crate::{Fit, Unfit};
pub(crate) use cycle::Cycle;
pub(crate) use memo::Memo;
pub(crate) use retrograde::Retrograde;
pub(crate) use sweep::Sweep;

/// What is kept for each position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Wins,
    /// 1 for a win, 0 for a draw, -1 for a loss.
    Sign,
    Grundy,
}

impl Quantity {
    /// The simplest that answers the problem.
    fn needed_by(problem: &Problem<'_>) -> Fit<Quantity> {
        let rules = &problem.rules;
        if problem.needs_grundy() || rules.has_splits() {
            problem.require_grundy_values()?;
            return Ok(Quantity::Grundy);
        }
        let has_draws = rules.endings.iter().chain(&rules.stuck).any(|line| line.outcome == Outcome::Draw);
        Ok(if has_draws { Quantity::Sign } else { Quantity::Wins })
    }

    /// Where play is over. A game with Grundy values has no endings.
    fn of(self, outcome: Outcome) -> Expr {
        match (self, outcome) {
            (Quantity::Wins, _) => (outcome == Outcome::Win).into(),
            (_, Outcome::Win) => 1.into(),
            (_, Outcome::Draw) => 0.into(),
            (_, Outcome::Lose) => (-1).into(),
        }
    }

    fn answer(self, value: Expr) -> Answer {
        match self {
            Quantity::Wins => Answer::wins(value),
            Quantity::Sign => Answer::Sign(value),
            Quantity::Grundy => Answer::Grundy(value),
        }
    }

    fn kind(self) -> Type {
        if self == Quantity::Wins { Type::Bool } else { Type::Int }
    }

    fn name(self) -> &'static str {
        match self {
            Quantity::Wins => "win",
            Quantity::Sign => "result",
            Quantity::Grundy => "grundy",
        }
    }

    fn about(self) -> &'static str {
        match self {
            Quantity::Wins => "Whether the player to move wins.",
            Quantity::Sign => "For the player to move: 1 is a win, 0 a draw, -1 a loss.",
            Quantity::Grundy => "Grundy values.",
        }
    }
}

/// The sizes of a table that holds `cuboid`, and starts at 0.
fn table_sizes(problem: &Problem<'_>, cuboid: &Cuboid) -> Fit<Vec<u64>> {
    if let Some(axis) = cuboid.iter().position(|side| side.high.finite().is_none()) {
        let name = &problem.game.state_names().variables[axis];
        return Err(Unfit::because(words!("no bound on `{name}` was found", "没有找到 `{name}` 的上界")));
    }
    let sizes: Vec<f64> = cuboid.iter().map(|side| side.high.to_f64().max(0.0) + 1.0).collect();
    let entries: f64 = sizes.iter().product();
    // An entry takes at least a byte.
    if entries > problem.resources.bytes {
        return Err(Unfit::too_large(words!("it would have {} entries", "它会有 {} 项", roughly(entries))));
    }
    Ok(sizes.iter().map(|&size| size as u64).collect())
}
