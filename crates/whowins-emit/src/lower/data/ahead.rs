//! Work that is done ahead of its place: before a loop that does not change it, or as soon as its params are read.
//!
//! The rules might never have come to it, so only what cannot fail is moved.

use whowins_rules::{Clause, Data, Datum, Function, Node, Type as RuleType};

use super::bindings::Round;
use super::{Scope, Writer, number};
use crate::Fit;
use crate::code::{Block, Expr, Stmt, Type};

/// What a program works out once for each set of params.
#[derive(Default)]
pub(crate) struct Ahead {
    /// In which all params have their variables. Without it nothing is done ahead.
    pub scope: Option<Scope>,
    /// For each param, the stage of the program at which it is known.
    pub stages: Vec<usize>,
    /// Each statement with its stage, in the order in which they must run.
    pub work: Vec<(usize, Stmt)>,
    /// For estimates: the lists whose members all differ, and how many values each coordinate takes.
    pub distinct: Vec<Data>,
    pub values_of_axes: Vec<f64>,
    /// By what it is made from and its name; `None` where it may fail.
    made: Vec<(Data, &'static str, Option<Expr>)>,
}

/// The stage from which on `nodes` can be worked out, given that of each param.
pub(crate) fn stage<'n>(stages: &[usize], nodes: impl IntoIterator<Item = Node<'n>>) -> usize {
    nodes.into_iter().flat_map(Node::walk).filter_map(Node::param).map(|param| stages[param]).max().unwrap_or(0)
}

pub(super) fn is_over_params(node: Node<'_>) -> bool {
    !node.uses_variables() && !node.uses_outer_loops() && !node.walk().any(Node::is_question)
}

/// Whether it walks or makes a list.
fn takes_work(data: &Data) -> bool {
    match data {
        Data::Const(value) => matches!(value, Datum::List(members) if !members.is_empty()),
        Data::Call(call) => match call.function {
            Function::Contains | Function::Count | Function::Index | Function::Distinct => true,
            Function::Member(_) | Function::Tuple | Function::Str | Function::Chr => false,
            _ => matches!(call.result, RuleType::List(_) | RuleType::Text | RuleType::Set | RuleType::Letters),
        },
        other => matches!(other, Data::Fold(..)),
    }
}

/// Whether all the loops that `data` uses are its own, or are `open`.
fn stays_within(data: &Data, is_open: &dyn Fn(usize) -> bool) -> bool {
    let parts = || Node::Data(data).walk();
    let own = Vec::from_iter(parts().flat_map(Node::own_clauses).flat_map(Clause::slots));
    parts().filter_map(Node::local).all(|slot| own.contains(&slot) || is_open(slot))
}

impl Writer<'_> {
    /// A variable called `name` for what `make` writes about `source`, which is over params alone.
    pub(super) fn once_a_case(
        &mut self,
        source: &Data,
        name: &'static str,
        make: impl FnOnce(&mut Self, &Scope) -> Fit<Expr>,
    ) -> Option<Expr> {
        if let Some((.., made)) = self.ahead.made.iter().find(|(from, own, _)| from == source && *own == name) {
            return made.clone();
        }
        let outside = self.ahead.scope.as_ref()?.speculating();
        let mut block = Vec::new();
        let made = make(self, &outside).ok().map(|value| self.held(name, value, &mut block));
        let stage = stage(&self.ahead.stages, [Node::Data(source)]);
        self.ahead.work.extend(block.into_iter().map(|stmt| (stage, stmt)));
        self.ahead.made.push((source.clone(), name, made.clone()));
        made
    }

    /// The variable for `data`, where that is the same throughout a case and would else be worked out again.
    pub(super) fn for_the_case(&mut self, scope: &Scope, data: &Data, kind: &Type) -> Option<Expr> {
        let is_sorted = matches!(data, Data::Call(call) if call.function == Function::Sorted);
        if !(scope.rounds > 1.0 || is_sorted) || !takes_work(data) || !is_over_params(Node::Data(data)) {
            return None;
        }
        let name = if is_sorted { "in_order" } else { "known" };
        let made = self.once_a_case(data, name, |this, outside| this.worked_out(outside, data, kind));
        made.filter(|made| self.code.kind_of(made) == *kind)
    }

    /// Gives variables to the parts of a loop that take work and are the same in every round.
    pub(super) fn before_the_loop(&mut self, scope: &mut Scope, round: &Round<'_>, block: &mut Block) {
        let bound_later = Vec::from_iter(round.rest.iter().chain([round.clause]).flat_map(Clause::slots));
        let mut waiting = Vec::from_iter(round.rest.iter().map(Node::from).chain(round.within.iter().copied()));
        while let Some(node) = waiting.pop() {
            let is_open = |slot: usize| !bound_later.contains(&slot) && scope.has_local(slot);
            match node {
                Node::Data(data) if scope.bound(&number(data)).is_some() => {}
                Node::Data(data)
                    if takes_work(data)
                        && stays_within(data, &is_open)
                        && !node.walk().any(Node::is_question)
                        && let Ok(value) = self.value(
                            &scope.speculating().repeated(if is_over_params(node) { 2.0 } else { 1.0 }),
                            data,
                        ) =>
                {
                    let value = self.held("fixed", value, block);
                    scope.bind(number(data), value);
                }
                _ => waiting.extend(node.children()),
            }
        }
    }
}
