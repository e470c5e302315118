//! A legal turn, with how the rules give it.

use whowins_budget::{Budget, Reservation};
use whowins_engine::{Fallible, Move};
use whowins_rules::{self as rules, Calculator, Datum, Game, Instance, Int, MoveRule, Num, Position, Sum};

/// The name and the value of each `for` variable of a move that is a number.
pub(super) type Choice = Vec<(String, Int)>;

/// One turn may come in several ways.
pub(crate) struct Way {
    pub step: Move,
    /// The index of its `move` or `split` line, where that is known.
    pub line: Option<usize>,
    /// The slot and the value of each of that line's `for` variables.
    pub bound: Vec<(usize, Datum)>,
}

pub(crate) struct Ways {
    pub all: Vec<Way>,
    /// Whether no limit left any out.
    pub is_complete: bool,
    /// The memory that they hold.
    pub room: Reservation,
}

/// `r=1 c=2`.
pub(super) fn written(choice: &Choice) -> String {
    choice.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

/// The value of `num` at `position`, with those `for` variables. `None` where it has none there.
pub(super) fn worked_out(
    num: &Num,
    instance: &Instance,
    position: Position<'_>,
    bound: &[(usize, Datum)],
    budget: &Budget,
) -> Fallible<Option<Int>> {
    let game = instance.game();
    let mut calculator = Calculator::new(instance.params(), budget);
    calculator.at_values(game.values(position).into_iter().chain(game.turn(position).map(Into::into)));
    bound.iter().for_each(|(slot, value)| calculator.bind(*slot, value.clone()));
    match calculator.num(num) {
        Err(rules::Error::Input(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Way {
    /// A turn of which nothing more is known.
    pub fn bare(step: Move) -> Way {
        Way { step, line: None, bound: Vec::new() }
    }

    /// Its line, as it is written.
    pub(super) fn rule<'a>(&self, game: &'a Game) -> Option<&'a MoveRule> {
        game.rules.moves.get(self.line?)
    }

    pub(super) fn choice(&self, game: &Game) -> Choice {
        let named =
            |(slot, value): &(usize, Datum)| Some((game.locals.get(*slot)?.clone(), value.as_number()?.clone()));
        self.bound.iter().filter_map(named).collect()
    }

    /// What a state variable holds before the turn, and in each part that the turn leaves.
    pub(super) fn change(&self, game: &Game, sum: &Sum, variable: usize) -> (Datum, Vec<Datum>) {
        let value = |position| game.values(position).swap_remove(variable);
        (value(self.step.origin(sum)), self.step.left.parts().map(|(position, _)| value(position)).collect())
    }
}
