//! A theorem's automaton as data, for the user's own programs.

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_verify::{Argument, Automaton, Values};

use crate::Proved;

/// No larger table is given, and making it may cost so many steps.
const MOST_TRANSITIONS: usize = 1 << 18;
const STEPS: u64 = 10_000_000;

/// What the states of an automaton say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `Outcome as u32`.
    Outcome,
    /// The Grundy value.
    Grundy,
    /// 1 where the number on one more track is the Grundy value, and else 0.
    GrundyGraph,
}

/// An [`Automaton`] over the inputs that has a transition for every column, and tells which inputs are legal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct DigitAutomaton {
    pub numeration: Numeration,
    pub inputs: Vec<String>,
    pub output: Output,
    pub next: Vec<Vec<usize>>,
    /// By state; `None` for inputs that are not legal, and for digits that the numeration forbids.
    pub values: Vec<Option<u32>>,
}

impl DigitAutomaton {
    /// That of `theorem`, unless it is very large, or the start is outside the logic.
    pub fn of(theorem: &Proved, budget: &Budget) -> Option<DigitAutomaton> {
        let budget = &budget.with_steps(STEPS);
        let inputs = theorem.instance().game().inputs.clone();
        let is_listed = !matches!(theorem.argument(), Argument::Induction { .. });
        // It would have about a state for each of these values.
        let is_long = is_listed && theorem.period(budget).is_some_and(|it| it.values.len() > MOST_TRANSITIONS / 2);
        if inputs.is_empty() || is_long {
            return None;
        }
        let known = theorem.inputs(budget).ok()?;
        let marked = |value: u32, is_legal: u32| if is_legal == 0 { 0 } else { value + 1 };
        let table = Automaton::of(&known.values.dfa().zip(&known.legal, marked, budget).ok()?, MOST_TRANSITIONS)?;

        let forbidden = table.next.len();
        let row =
            |row: &Vec<Option<u32>>| row.iter().map(|next| next.map_or(forbidden, |next| next as usize)).collect();
        let mut next: Vec<Vec<usize>> = table.next.iter().map(row).collect();
        let mut values = Vec::from_iter(table.output.iter().map(|marked| marked.checked_sub(1)));
        if next.iter().flatten().any(|&state| state == forbidden) {
            next.push(vec![forbidden; next[0].len()]);
            values.push(None);
        }
        let output = match known.values {
            Values::Outcomes(_) => Output::Outcome,
            Values::Nimbers(_) => Output::Grundy,
            Values::Graph(_) => Output::GrundyGraph,
        };
        Some(DigitAutomaton { numeration: table.numeration, inputs, output, next, values })
    }
}
