//! Values of numbers and conditions.

use std::ops::ControlFlow;
use std::sync::Arc;

use whowins_budget::{Budget, Meter};
use whowins_words::words;

use super::arithmetic::{binary, guard, unary};
use super::directory::Directory;
use super::foresight::{Foresight, Targets};
use super::functions::mistyped;
use crate::{
    BinOp, Clause, Cond, Data, Datum, Diagnostic, Error, Int, IntSet, Let, Node, Num, ParamValue, Pattern, Set,
    SharedOracle,
};

/// A loop looks ahead before this round, and before every round twice as late, so looking costs little.
const FIRST_LOOK: u64 = 16;
/// A range of more numbers than this looks sooner.
const LONG_RANGE: i64 = 64;
const FIRST_LOOK_IN_A_LONG_RANGE: u64 = 4;
/// Above this many bits, a greatest common divisor is worked out in steps that a budget can stop.
const QUICK_GCD_BITS: u64 = 1 << 12;
/// What depends on nothing is worked out ahead of play if that takes no more steps than this.
const FOLDING_STEPS: u64 = 100_000;

/// The members of a `let`. They depend on nothing that changes but the variables in `read`.
struct KeptSet {
    named: Arc<Let<Set>>,
    read: Vec<(usize, Option<Datum>)>,
    members: IntSet,
}

/// What is done with each binding of a run of clauses.
type Body<'a> = dyn FnMut(&mut Calculator) -> Result<ControlFlow<()>, Error> + 'a;

/// Evaluates expressions of one game, or ones without `let`s, under given params and variables.
///
/// Its errors carry a span; the caller says of which text, with [`Diagnostic::within`].
pub struct Calculator {
    pub(crate) params: Vec<ParamValue>,
    pub(super) variables: Vec<Datum>,
    pub(super) locals: Vec<Datum>,
    /// The values of the `let`s that were used since the variables were set.
    lets: Vec<Option<Datum>>,
    /// Those of them that are worked out from data and use no variable, and so are kept for good.
    constants: Vec<Option<Datum>>,
    /// For each `let`, whether it is known to be such a constant or not.
    is_examined: Vec<bool>,
    /// By the index of their `let`s.
    kept_sets: Vec<Option<KeptSet>>,
    pub(super) directory: Directory,
    /// Whether it walks every loop and every search to its end, and keeps no set from one position to the next.
    pub(super) is_literal: bool,
    pub(super) oracle: Option<SharedOracle>,
    pub(super) meter: Meter,
}

/// Lengthens `list` where it has no such entry yet.
#[inline]
fn entry<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

pub(super) fn unbound() -> Error {
    Diagnostic::new(words!("an expression uses a name that has no value here", "表达式用到的名字在这里没有值")).into()
}

/// The value of an expression that depends on nothing, where `work` gives it quickly and without an error.
pub(crate) fn closed<T>(
    expression: Node<'_>,
    budget: &Budget,
    work: impl FnOnce(&mut Calculator) -> Result<T, Error>,
) -> Option<T> {
    let mut meter = budget.meter();
    budget.check().ok()?;
    for node in expression.walk() {
        meter.tick(2).ok()?;
        if node.variable().or(node.param()).is_some() || node.is_question() {
            return None;
        }
    }
    if expression.uses_outer_loops() {
        return None;
    }
    work(&mut Calculator::new(&[], &budget.with_steps(FOLDING_STEPS))).ok()
}

impl Calculator {
    /// A calculator with no variables yet.
    pub fn new(params: &[ParamValue], budget: &Budget) -> Calculator {
        Calculator {
            params: params.to_vec(),
            variables: Vec::new(),
            locals: Vec::new(),
            lets: Vec::new(),
            constants: Vec::new(),
            is_examined: Vec::new(),
            kept_sets: Vec::new(),
            directory: Directory::default(),
            is_literal: false,
            oracle: None,
            meter: budget.meter(),
        }
    }

    /// Lets `oracle` answer the questions of `print`.
    #[must_use]
    pub fn asking(self, oracle: SharedOracle) -> Calculator {
        Calculator { oracle: Some(oracle), ..self }
    }

    /// Sets the variables to these numbers.
    pub fn at(&mut self, variables: &[Int]) -> &mut Calculator {
        self.at_values(variables.iter().cloned().map(Datum::Number))
    }

    /// Sets the variables to values of any type.
    #[inline]
    pub fn at_values(&mut self, variables: impl IntoIterator<Item = Datum>) -> &mut Calculator {
        self.variables.clear();
        self.variables.extend(variables);
        self.lets.clone_from(&self.constants);
        // An oracle's answers may change while the variables stay the same.
        if self.is_literal || self.oracle.is_some() {
            self.kept_sets.clear();
        }
        self
    }

    /// Sets the value of the `for` variable of `slot`.
    #[inline]
    pub fn bind(&mut self, slot: usize, value: impl Into<Datum>) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, Int::ZERO.into());
        }
        self.locals[slot] = value.into();
    }

    pub(super) fn recall(&self, index: usize) -> Option<&Datum> {
        self.lets.get(index)?.as_ref()
    }

    pub(super) fn remember(&mut self, index: usize, body: Node<'_>, value: Datum) {
        if !self.is_literal && !std::mem::replace(entry(&mut self.is_examined, index), true) {
            let varies = |node: Node<'_>| node.variable().is_some() || node.is_question();
            if !body.walk().any(varies) && body.uses_data() {
                *entry(&mut self.constants, index) = Some(value.clone());
            }
        }
        *entry(&mut self.lets, index) = Some(value);
    }

    /// The members of a `let`, worked out anew only if a variable that it reads has changed.
    pub(super) fn kept_set(&mut self, named: &Arc<Let<Set>>) -> Result<IntSet, Error> {
        if self.kept_sets.len() <= named.index {
            self.kept_sets.resize_with(named.index + 1, || None);
        }
        let is_unchanged = |(index, value): &(usize, Option<Datum>)| self.variables.get(*index) == value.as_ref();
        if let Some(kept) = &self.kept_sets[named.index]
            && Arc::ptr_eq(&kept.named, named)
            && kept.read.iter().all(is_unchanged)
        {
            return Ok(kept.members.clone());
        }
        let stale = self.kept_sets[named.index].take().filter(|kept| Arc::ptr_eq(&kept.named, named));
        let mut read = match stale {
            Some(stale) => stale.read,
            None => self.variables_in(&named.body)?,
        };
        for (index, value) in &mut read {
            *value = self.variables.get(*index).cloned();
        }
        let members = self.set(&named.body)?;
        self.kept_sets[named.index] = Some(KeptSet { named: Arc::clone(named), read, members: members.clone() });
        Ok(members)
    }

    fn variables_in(&mut self, set: &Set) -> Result<Vec<(usize, Option<Datum>)>, Error> {
        let mut indices = std::collections::BTreeSet::new();
        for node in Node::Set(set).walk() {
            self.meter.tick(2)?;
            indices.extend(node.variable());
        }
        Ok(indices.into_iter().map(|index| (index, None)).collect())
    }

    /// Pays for arithmetic on a big number.
    #[inline]
    pub(super) fn charge(&mut self, value: &Int) -> Result<(), Error> {
        if value.to_i64().is_none() {
            self.meter.tick(value.cost())?;
        }
        Ok(())
    }

    /// The value of a number, where that takes no work.
    #[inline]
    pub(super) fn at_hand<'a>(&'a self, num: &'a Num) -> Option<&'a Int> {
        match num {
            Num::Const(value) => Some(value),
            Num::Var(index) => self.variables.get(*index)?.as_number(),
            Num::Local(slot) => self.locals.get(*slot)?.as_number(),
            Num::Param(index) if let Some(ParamValue::Number(value)) = self.params.get(*index) => Some(value),
            Num::Let(named) if let Some(Datum::Number(value)) = self.recall(named.index) => Some(value),
            _ => None,
        }
    }

    /// Euclid's steps, until both numbers are short or one is 0. They keep the greatest common divisor.
    fn shortened(&mut self, mut a: Int, mut b: Int) -> Result<(Int, Int), Error> {
        while a.bits().max(b.bits()) > QUICK_GCD_BITS
            && let Some((quotient, rest)) = a.div_mod(&b)
        {
            self.meter.tick(8 + a.bits() / 64 + quotient.cost())?;
            a = std::mem::replace(&mut b, rest);
        }
        Ok((a, b))
    }

    /// The value of a number.
    pub fn num(&mut self, num: &Num) -> Result<Int, Error> {
        if let Some(value) = self.at_hand(num) {
            return Ok(value.clone());
        }
        Ok(match num {
            Num::Const(_) | Num::Var(_) | Num::Local(_) | Num::Param(_) => return Err(unbound()),
            Num::Let(named) => {
                let value = self.num(&named.body)?;
                self.remember(named.index, Node::Num(&named.body), Datum::Number(value.clone()));
                value
            }
            Num::Unary(op, a, at) => {
                let a = self.num(a)?;
                self.charge(&a)?;
                unary(*op, &a, at.0)?
            }
            Num::Binary(op, a, b, at) => {
                let mut a = self.num(a)?;
                let mut b = self.num(b)?;
                if *op == BinOp::Gcd {
                    (a, b) = self.shortened(a, b)?;
                }
                let value = binary(*op, &a, &b, at.0)?;
                self.meter.tick(1)?;
                self.charge(&a)?;
                self.charge(&value)?;
                value
            }
            Num::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.num(chosen)?
            }
            Num::Least(set, at) => self
                .members(set, None)?
                .next()
                .ok_or_else(|| guard(at.0, words!("`min` of an empty set", "对空集求 `min`")))?,
            Num::Greatest(set, at) => {
                self.greatest(set)?.ok_or_else(|| guard(at.0, words!("`max` of an empty set", "对空集求 `max`")))?
            }
            Num::Of(data) => self.number_of(data)?,
        })
    }

    /// Whether a condition holds.
    pub fn cond(&mut self, cond: &Cond) -> Result<bool, Error> {
        Ok(match cond {
            Cond::Const(value) => *value,
            Cond::Let(named) => {
                if let Some(Datum::Truth(value)) = self.recall(named.index) {
                    return Ok(*value);
                }
                let value = self.cond(&named.body)?;
                self.remember(named.index, Node::Cond(&named.body), Datum::Truth(value));
                value
            }
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                for item in items {
                    if self.cond(item)? == decider {
                        return Ok(decider);
                    }
                }
                !decider
            }
            Cond::Compare(op, a, b) => {
                let a = self.num(a)?;
                let b = self.num(b)?;
                self.meter.tick(1 + a.heap_bytes() / 256)?;
                op.holds(&a, &b)
            }
            Cond::In(a, set) => {
                let value = self.num(a)?;
                self.contains(set, &value)?
            }
            Cond::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.cond(chosen)?
            }
            Cond::Of(data) => self.truth_of(data)?,
        })
    }

    /// Runs `body` for each binding of the clauses' variables, until it breaks.
    pub fn run(&mut self, clauses: &[Clause], body: &mut Body<'_>) -> Result<ControlFlow<()>, Error> {
        self.run_towards(Targets::default(), clauses, body)
    }

    /// Like [`Calculator::run`], but it may leave out bindings for which the targets are no legal move.
    pub(super) fn run_towards(
        &mut self,
        targets: Targets<'_>,
        clauses: &[Clause],
        body: &mut Body<'_>,
    ) -> Result<ControlFlow<()>, Error> {
        match clauses.split_first() {
            None => return body(self),
            Some((Clause::If(test), inner)) => {
                if self.cond(test)? {
                    return self.run_towards(targets, inner, body);
                }
            }
            Some((Clause::Each(pattern, members), inner)) => {
                return self.run_each(targets, pattern, members, inner, body);
            }
            Some((Clause::For(slot, set), inner)) => {
                let members = self.members(set, None)?;
                let cost = members.cost();
                let first_look =
                    if members.is_range_above(LONG_RANGE) { FIRST_LOOK_IN_A_LONG_RANGE } else { FIRST_LOOK };
                for (round, member) in (1_u64..).zip(members) {
                    self.meter.tick(cost)?;
                    self.charge(&member)?;
                    if round >= first_look
                        && round.is_power_of_two()
                        && self.is_barren(*slot, &member, inner, targets)?
                    {
                        break;
                    }
                    self.bind(*slot, member);
                    if self.run_towards(targets, inner, body)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn run_each(
        &mut self,
        targets: Targets<'_>,
        pattern: &Pattern,
        members: &Data,
        inner: &[Clause],
        body: &mut Body<'_>,
    ) -> Result<ControlFlow<()>, Error> {
        let members = self.data(members)?;
        let round = |member: Datum| {
            self.meter.tick(1)?;
            self.bind_pattern(pattern, member)?;
            self.run_towards(targets, inner, body)
        };
        let is_last = |flow: &Result<ControlFlow<()>, Error>| !matches!(flow, Ok(ControlFlow::Continue(())));
        let last = match &members {
            Datum::Text(text) => text.values().map(round).find(is_last),
            Datum::List(list) => list.values().map(round).find(is_last),
            _ => return Err(mistyped()),
        };
        last.unwrap_or(Ok(ControlFlow::Continue(())))
    }

    /// Whether nothing can come of the loop over `slot` from the member `next` on. Members only rise.
    #[cold]
    fn is_barren(&mut self, slot: usize, next: &Int, inner: &[Clause], targets: Targets<'_>) -> Result<bool, Error> {
        if self.is_literal {
            return Ok(false);
        }
        let mut foresight = Foresight::new(self, slot, next);
        let is_barren = foresight.is_barren(inner, targets) == Some(true);
        self.meter.tick(foresight.cost)?;
        Ok(is_barren)
    }
}
