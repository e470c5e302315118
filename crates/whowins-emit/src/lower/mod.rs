//! Turns the rule language's expressions into code with the same meaning for all values that the facts allow.

mod helpers;
mod numbers;
mod sets;

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_rules::{CmpOp, Cond, Game, Node, Num};

use super::analysis::Facts;
use super::code::{Block, Code, Expr, Func, Term, Type, Var};
use super::{Fit, Language};

/// What names mean at one place in the program, and what is known there.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) facts: Facts,
    /// The code for each variable, `for` variable and number param.
    values: Vec<(Num, Expr)>,
    /// The `let`s that have a variable, by index.
    lets: BTreeMap<usize, Var>,
    /// The set params that are read, by index.
    pub(super) lists: BTreeMap<usize, Var>,
    /// Whether `Num::Var` is an input, as opposed to a coordinate.
    over_inputs: bool,
}

/// A program being written.
pub(super) struct Writer<'a> {
    pub(super) code: Code,
    pub(super) game: &'a Game,
    pub(super) language: Language,
    budget: &'a Budget,
    helpers: BTreeMap<&'static str, Func>,
    /// The table of least prime factors, and the list of primes.
    sieve: Option<(Var, Var)>,
}

impl Scope {
    pub(super) fn over_inputs(facts: Facts) -> Scope {
        Scope { facts, values: Vec::new(), lets: BTreeMap::new(), lists: BTreeMap::new(), over_inputs: true }
    }

    /// A scope over a position, which keeps only the params.
    pub(super) fn over_state(&self) -> Scope {
        let mut scope = Scope { lets: BTreeMap::new(), over_inputs: false, ..self.clone() };
        scope.values.retain(|value| matches!(value.0, Num::Param(_)));
        scope.facts.forget(|part| matches!(part, Num::Var(_) | Num::Local(_)));
        scope
    }

    pub(super) fn bind(&mut self, leaf: Num, value: impl Into<Expr>) {
        self.values.retain(|known| known.0 != leaf);
        self.values.push((leaf, value.into()));
    }

    /// The code for a leaf that is bound.
    pub(super) fn value(&self, leaf: &Num) -> Expr {
        self.values.iter().find(|known| known.0 == *leaf).map_or(0.into(), |known| known.1.clone())
    }

    #[must_use]
    pub(super) fn given(&self, cond: &Cond, truth: bool) -> Scope {
        Scope { facts: self.facts.given(cond, truth), ..self.clone() }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(game: &'a Game, language: Language, budget: &'a Budget) -> Writer<'a> {
        Writer { code: Code::default(), game, language, budget, helpers: BTreeMap::new(), sieve: None }
    }

    /// An expression as the rules would write it, for a message.
    fn quote(&self, scope: &Scope, num: &Num) -> String {
        if scope.over_inputs { self.game.input_names() } else { self.game.state_names() }.num(num)
    }

    /// Gives variables to the `let`s that `nodes` use. One that cannot have one here is written out where it is used.
    pub(super) fn lets<'n>(&mut self, scope: &mut Scope, nodes: impl IntoIterator<Item = Node<'n>>) -> Block {
        let mut found = BTreeMap::new();
        for node in nodes.into_iter().flat_map(Node::walk) {
            match node {
                Node::Num(Num::Let(named)) => found.insert(named.index, (&named.name, Node::Num(&named.body))),
                Node::Cond(Cond::Let(named)) => found.insert(named.index, (&named.name, Node::Cond(&named.body))),
                _ => None,
            };
        }
        let mut block = Vec::new();
        for (index, (name, body)) in found {
            let (value, kind) = match body {
                _ if scope.lets.contains_key(&index) => continue,
                Node::Num(num) => (self.num(scope, num), Type::Int),
                Node::Cond(cond) => (self.cond(scope, cond), Type::Bool),
                Node::Set(_) => continue,
            };
            if let Some(value) = value.ok().filter(|value| !value.is_leaf()) {
                let var = self.code.variable(name, kind);
                block.push(var.be(value));
                scope.lets.insert(index, var);
            }
        }
        block
    }

    /// Tests `a OP b` unless it is sure to hold, and goes on with it as a fact.
    pub(super) fn guard(&mut self, scope: &mut Scope, a: &Num, op: CmpOp, b: &Num) -> Fit<Expr> {
        let needed = !scope.facts.proves(a, op, b);
        let test = if needed { self.cond(scope, &a.clone().compare(op, b.clone()))? } else { true.into() };
        scope.facts.compare(a, op, b);
        Ok(if scope.facts.is_impossible() { false.into() } else { test })
    }

    /// A variable that holds `value`, unless that is as simple as one.
    pub(super) fn named(&mut self, name: &str, value: Expr, block: &mut Block) -> Expr {
        if value.is_leaf() {
            return value;
        }
        let var = self.code.int(name);
        block.push(var.be(value));
        var.into()
    }

    pub(super) fn cond(&mut self, scope: &Scope, cond: &Cond) -> Fit<Expr> {
        Ok(match cond {
            _ if scope.facts.is_impossible() => false.into(),
            Cond::Const(value) => (*value).into(),
            Cond::Let(named) if let Some(&var) = scope.lets.get(&named.index) => var.into(),
            Cond::Let(named) => self.cond(scope, &named.body)?,
            Cond::Not(inner) => self.cond(scope, inner)?.negated(),
            Cond::And(items) | Cond::Or(items) => {
                let all = matches!(cond, Cond::And(_));
                let mut scope = scope.clone();
                let mut joined = Expr::from(all);
                for item in items {
                    let next = self.cond(&scope, item)?;
                    joined = if all { joined.and(next) } else { joined.or(next) };
                    scope.facts.assume(item, all);
                    if scope.facts.is_impossible() {
                        return Ok((!all).into());
                    }
                }
                joined
            }
            Cond::Compare(op, a, b) => self.comparison(scope, a, *op, b)?,
            Cond::In(member, set) => self.contains(scope, set, member)?,
            Cond::If(test, yes, no) => super::code::choice(
                self.cond(scope, test)?,
                self.cond(&scope.given(test, true), yes)?,
                self.cond(&scope.given(test, false), no)?,
            ),
        })
    }
}
