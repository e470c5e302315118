//! How a game's inputs stand in its start, so that they can be told from a position.

use whowins_budget::Budget;
use whowins_rules::{
    Clause, Data, Datum, Error, Evaluator, Fold, Function, Game, Instance, Node, Num, PartRule, Pattern, Sum, Type,
};

/// The most parts that are written out as members, where a sum gives them as copies.
const MOST_COPIES: usize = 1 << 10;

/// The type of each input as a rule reads it. Without a `start` line the inputs are the state, so a bag is sorted.
pub fn input_kinds(game: &Game) -> Vec<Type> {
    if game.has_start_line {
        game.input_types.clone()
    } else {
        game.state.iter().map(|variable| variable.kind.clone()).collect()
    }
}

/// Where `start` puts an input as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// In this state variable of this part.
    Variable { part: usize, variable: usize },
    /// Each member makes a part, and is this state variable of it, or else all its state.
    Parts { variable: Option<usize> },
}

impl Place {
    pub fn of(game: &Game, input: usize) -> Option<Place> {
        match &game.rules.start[..] {
            [PartRule { each: Some(Clause::Each(_, members)), .. }] => Place::among_parts(members, input),
            parts if parts.iter().all(|part| part.copies.is_none()) => (0..parts.len()).find_map(|part| {
                let is_input = |coordinate: &Num| is_variable(&coordinate.clone().into(), input);
                let variable = parts[part].target[..game.state.len()].iter().position(is_input)?;
                Some(Place::Variable { part, variable })
            }),
            _ => None,
        }
    }

    fn among_parts(members: &Data, input: usize) -> Option<Place> {
        if is_variable(members, input) {
            return Some(Place::Parts { variable: None });
        }
        let Data::Fold(Fold::List, item, clauses, _) = members.plain() else { return None };
        let [Clause::Each(Pattern::Slot(slot), walked)] = &clauses[..] else { return None };
        let columns = match &**item {
            Data::Call(call) if call.function == Function::Tuple => &call.arguments[..],
            single => std::slice::from_ref(single),
        };
        let variable = columns.iter().position(|column| leaf(column).local() == Some(*slot))?;
        is_variable(walked, input).then_some(Place::Parts { variable: Some(variable) })
    }

    /// The state variable whose range bounds the input's numbers.
    pub fn variable(self, game: &Game) -> Option<usize> {
        match self {
            Place::Variable { variable, .. } => Some(variable),
            Place::Parts { variable } => variable.or((game.state.len() == 1).then_some(0)),
        }
    }

    fn read(self, parts: &[Vec<Datum>]) -> Option<Datum> {
        match self {
            Place::Variable { part, variable } => parts.get(part)?.get(variable).cloned(),
            Place::Parts { variable: None } => Some(Datum::list(parts.iter().cloned().map(Datum::together))),
            Place::Parts { variable: Some(variable) } => {
                parts.iter().map(|values| values.get(variable).cloned()).collect::<Option<_>>().map(Datum::List)
            }
        }
    }
}

/// The expression without the wrapping that makes a number into data.
pub(crate) fn leaf(data: &Data) -> Node<'_> {
    match data.plain() {
        Data::Num(num) => Node::Num(num.plain()),
        other => Node::Data(other),
    }
}

fn is_variable(data: &Data, index: usize) -> bool {
    leaf(data).variable() == Some(index)
}

/// The state of each part, with copies written out.
fn states(game: &Game, sum: &Sum) -> Option<Vec<Vec<Datum>>> {
    let mut states = Vec::new();
    for (position, copies) in sum.parts() {
        let copies =
            copies.to_usize().filter(|&copies| copies == 1 || copies <= MOST_COPIES.saturating_sub(states.len()));
        states.extend(std::iter::repeat_n(game.values(position), copies?));
    }
    Some(states)
}

/// Inputs whose start is `sum`, where they can be read off it.
pub fn inputs_of(instance: &Instance, sum: &Sum, budget: &Budget) -> Result<Option<Vec<Datum>>, Error> {
    let game = instance.game();
    budget.spend(sum.bytes() / 16)?;
    let _room = budget.reserve(8 * sum.bytes())?;
    let Some(parts) = states(game, sum) else { return Ok(None) };
    let read = |input| Place::of(game, input)?.read(&parts).filter(|value| value.is(&game.input_types[input]));
    let Some(inputs) = (0..game.inputs.len()).map(read).collect::<Option<Vec<_>>>() else { return Ok(None) };
    let start = super::unless_faulty(Evaluator::new(instance, budget).try_start(&inputs))?.flatten();
    // Only a lone position has a `turn`, which the states leave out.
    let is_same = |start: Sum| start == *sum || !game.has_turn && states(game, &start) == Some(parts);
    Ok(start.is_some_and(is_same).then_some(inputs))
}
