//! A pattern that is an automaton over the members of a list.

use whowins_analysis::{Extent, Interval};
use whowins_prove::fit::{MemberAutomaton, Verdict, Written};
use whowins_rules::{At, Data, Fold, Game, Int, Num, Outcome, Question};
use whowins_words::words;

use super::questions::Quantity;
use crate::code::{Term, Type};
use crate::lower::{Scope, Writer};
use crate::terms::fold;
use crate::{Fit, Unfit};

/// Its tables.
#[derive(Clone)]
pub(super) struct Automaton {
    classes: usize,
    /// By state and then by class.
    next: Vec<Int>,
    /// By state.
    values: Vec<Int>,
}

impl Automaton {
    /// With the value of a start, which asks it about the list of the members' classes.
    pub fn new(game: &Game, pattern: &MemberAutomaton, quantity: Quantity) -> Fit<(Automaton, Num)> {
        let MemberAutomaton { reads, member, classes, next, values, .. } = pattern;
        let unwritten = || Unfit::because(words!("its automaton cannot be written", "它的自动机无法写成代码"));
        let tests = classes.iter().enumerate().take(classes.len() - 1);
        let cases: String = tests.map(|(class, test)| format!("if ({test}) then {class} else ")).collect();
        // A loop cannot be checked by itself, so this checks a sum and takes that apart.
        let sum =
            Written::num(game, "an automaton", &format!("sum(({cases}{}) for {member} in {reads})", classes.len() - 1));
        let Data::Fold(_, class, clauses, _) = sum.map_err(|_| unwritten())?.tree.into() else {
            return Err(unwritten());
        };
        let asked = Data::Ask(Question::Score, Some(vec![fold(Fold::List, *class, clauses)]), At::default());

        let value = |verdict: &Option<Verdict>| match (verdict, quantity) {
            (None, _) => Some(Int::ZERO),
            (Some(Verdict { outcome, .. }), Quantity::Sign) => {
                Some((i32::from(*outcome == Outcome::Win) - i32::from(*outcome == Outcome::Lose)).into())
            }
            (Some(Verdict { number, .. }), _) => number.clone(),
        };
        let values = values.iter().map(value).collect::<Option<_>>().ok_or_else(unwritten)?;
        let next = next.iter().flatten().map(|&state| state.into()).collect();
        Ok((Automaton { classes: classes.len(), next, values }, asked.into_num()))
    }

    /// Writes the function that runs it on a list of about `length` classes.
    pub fn write(&self, writer: &mut Writer<'_>, scope: &mut Scope, length: f64) {
        let code = &mut writer.code;
        let next = code.global("NEXT", Type::Data(self.next.clone()), "The next state, by state and then by class.");
        let values =
            code.global("VALUE", Type::Data(self.values.clone()), "The value where the members end in a state.");
        let (classes, [state, class]) =
            (code.variable("classes", Type::ints()), ["state", "kind"].map(|name| code.int(name)));
        let body = vec![
            state.be(0),
            class.each(classes, length, [state.set(next.at(state * self.classes + class))]),
            values.at(state).returned(),
        ];
        let run = code.define("run", "", &[classes], Some(Type::Int), body);
        writer.answer_by(Question::Score, run);
        let all = Extent::all(self.values.iter().map(|value| Extent::number(Interval::point(value))));
        scope.facts.learn_answers(Question::Score, all.range());
    }
}
