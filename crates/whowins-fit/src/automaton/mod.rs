//! Automata over the members of a list or a text.

mod classes;
mod learn;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use whowins_rules::{Calculator, Clause, Data, Error, Game, Node, Num};

pub(crate) use learn::learn;

use crate::rule::leaf;
use crate::{Quantity, Verdict, Written};

/// A finite automaton that reads one input, member by member, from state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberAutomaton {
    /// What its states tell.
    pub quantity: Quantity,
    /// The list or text that it reads, in the rule language: `s`, or `reversed(a)`.
    pub reads: String,
    /// The name that `classes` give a member.
    pub member: String,
    /// Conditions in the rule language. Each member meets exactly one.
    pub classes: Vec<String>,
    /// By state and then by class, the next state.
    pub next: Vec<Vec<usize>>,
    /// By state, the value where the members end in it; `None` where no inputs within the premises do.
    pub values: Vec<Option<Verdict>>,
}

/// An automaton that is ready to be run many times, for one game.
#[derive(Clone, Debug)]
pub(crate) struct Reader {
    automaton: MemberAutomaton,
    /// The loop over the members, and the class of each; `None` where the texts do not check.
    walk: OnceLock<Option<(Vec<Clause>, Num)>>,
}

impl Reader {
    pub fn new(automaton: &MemberAutomaton) -> Reader {
        Reader { automaton: automaton.clone(), walk: OnceLock::new() }
    }

    /// A loop cannot be checked by itself, so this checks a sum and takes that apart.
    fn checked_walk(&self, game: &Game) -> Option<(Vec<Clause>, Num)> {
        let MemberAutomaton { reads, member, classes, .. } = &self.automaton;
        let cases: String = (0..).zip(classes).map(|(class, test)| format!("if ({test}) then {class} else ")).collect();
        let sum = Written::num(game, "an automaton", &format!("sum(({cases}-1) for {member} in {reads})")).ok()?;
        match leaf(&sum.tree.into()) {
            Node::Data(Data::Fold(_, class, clauses, _)) => Some((clauses.clone(), (**class).clone().into_num())),
            _ => None,
        }
    }

    /// The value at the inputs that `calculator` stands at.
    pub fn read(&self, game: &Game, calculator: &mut Calculator) -> Result<Option<Verdict>, Error> {
        let Some((clauses, class)) = self.walk.get_or_init(|| self.checked_walk(game)) else { return Ok(None) };
        let mut state = Some(0);
        let _ = calculator.run(clauses, &mut |calculator| {
            let class = calculator.num(class)?.to_usize();
            state = state.and_then(|state| self.automaton.next.get(state)?.get(class?).copied());
            Ok(if state.is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(state.and_then(|state| self.automaton.values.get(state)?.clone()))
    }
}
