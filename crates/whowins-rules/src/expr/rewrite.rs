//! Substitution with constant folding. A constant part that fails is left alone, to fail only where play reaches it.

use std::collections::HashMap;
use std::sync::Arc;

use whowins_budget::Budget;

use super::{BinOp, Call, Clause, Cond, Data, Function, Let, Node, Num, Pattern, Set};
use crate::eval::{binary, closed, unary};
use crate::{Datum, Int, IntSet, ParamValue};

type Leaf<'a> = dyn Fn(&Num) -> Option<Num> + 'a;

/// Folding is not metered, so work on numbers of more bits than this waits for the evaluator.
const FOLDED_BITS: u64 = 4096;

/// Changes to make all over an expression. What they do not change stays as it is.
pub(crate) trait Edit {
    /// What stands in place of a number; its parts are then not looked at.
    fn num(&self, _: &Num) -> Option<Num> {
        None
    }

    /// What stands in place of a set whose parts are done.
    fn set(&self, set: Set) -> Set {
        set
    }

    /// What stands in place of the set in `value in set`.
    fn membership(&self, _value: &Num, set: Set) -> Set {
        set
    }
}

/// Replaces params and leaves, and folds what becomes constant.
#[derive(Default)]
pub(crate) struct Rewriter<'a> {
    params: &'a [ParamValue],
    /// For each param that is to get no value, the number or the set that stands for it.
    open: &'a [Option<Data>],
    /// Where leaves are replaced, `let`s are written out: their values are remembered per position.
    leaf: Option<&'a Leaf<'a>>,
    /// Pays for working out the sets that depend on nothing. Without it, only those that are listed are folded.
    budget: Option<&'a Budget>,
    edit: Option<&'a dyn Edit>,
    /// The `let`s that are done, by index.
    nums: HashMap<usize, Num>,
    conds: HashMap<usize, Cond>,
    sets: HashMap<usize, Set>,
    data: HashMap<usize, Data>,
}

macro_rules! named {
    ($self:ident, $named:ident, $cache:ident, $rewrite:ident, $type:ident) => {{
        if let Some(done) = $self.$cache.get(&$named.index) {
            return done.clone();
        }
        let done = match $self.$rewrite(&$named.body) {
            body if $self.leaf.is_some() || matches!(body, $type::Const(_)) => body,
            body => $type::Let(Arc::new(Let { name: $named.name.clone(), index: $named.index, body })),
        };
        $self.$cache.insert($named.index, done.clone());
        done
    }};
}

impl<'a> Rewriter<'a> {
    /// Replaces the params by their values.
    pub(crate) fn binding(params: &'a [ParamValue], budget: &'a Budget) -> Rewriter<'a> {
        Rewriter { params, budget: Some(budget), ..Rewriter::default() }
    }

    /// Leaves some params open, and writes out the `let`s.
    pub(crate) fn leaving(self, open: &'a [Option<Data>]) -> Rewriter<'a> {
        Rewriter { open, leaf: Some(&|_| None), ..self }
    }

    pub(crate) fn editing(edit: &'a dyn Edit) -> Rewriter<'a> {
        Rewriter { edit: Some(edit), ..Rewriter::default() }
    }

    pub(crate) fn substituting(leaf: &'a Leaf<'a>) -> Rewriter<'a> {
        Rewriter { leaf: Some(leaf), ..Rewriter::default() }
    }

    pub(crate) fn num(&mut self, num: &Num) -> Num {
        if let Some(edited) = self.edit.and_then(|edit| edit.num(num)) {
            return edited;
        }
        match num {
            Num::Const(_) => num.clone(),
            Num::Param(index) if let Some(Some(open)) = self.open.get(*index) => open.clone().into_num(),
            Num::Param(index) if let Some(ParamValue::Number(value)) = self.params.get(*index) => {
                Num::Const(value.clone())
            }
            Num::Var(_) | Num::Local(_) | Num::Param(_) => {
                self.leaf.and_then(|leaf| leaf(num)).unwrap_or_else(|| num.clone())
            }
            Num::Let(named) => named!(self, named, nums, num, Num),
            Num::Unary(op, a, at) => {
                let a = self.num(a);
                let value = foldable(&a).and_then(|a| unary(*op, a, at.0).ok());
                value.map_or_else(|| Num::Unary(*op, Box::new(a), *at), Num::Const)
            }
            Num::Binary(op, a, b, at) => {
                let a = self.num(a);
                let b = self.num(b);
                let is_quick =
                    |(a, b): &(&Int, &Int)| *op != BinOp::Pow || *b * &a.bits().into() <= (2 * FOLDED_BITS).into();
                let operands = foldable(&a).zip(foldable(&b)).filter(is_quick);
                let value = operands.and_then(|(a, b)| binary(*op, a, b, at.0).ok());
                value.map_or_else(|| Num::Binary(*op, Box::new(a), Box::new(b), *at), Num::Const)
            }
            Num::If(test, yes, no) => match self.cond(test) {
                Cond::Const(holds) => self.num(if holds { yes } else { no }),
                test => Num::choice(test, self.num(yes), self.num(no)),
            },
            Num::Least(set, at) => match self.set(set) {
                Set::Const(ref known) if let Some(least) = known.min() => Num::Const(least.clone()),
                set => Num::Least(Box::new(set), *at),
            },
            Num::Greatest(set, at) => match self.set(set) {
                Set::Const(ref known) if let Some(greatest) = known.max() => Num::Const(greatest.clone()),
                set => Num::Greatest(Box::new(set), *at),
            },
            Num::Of(data) => self.data(data).into_num(),
        }
    }

    pub(crate) fn cond(&mut self, cond: &Cond) -> Cond {
        match cond {
            Cond::Const(_) => cond.clone(),
            Cond::Let(named) => named!(self, named, conds, cond, Cond),
            Cond::Not(inner) => self.cond(inner).negated(),
            Cond::And(items) => Cond::all(items.iter().map(|item| self.cond(item))),
            Cond::Or(items) => Cond::any(items.iter().map(|item| self.cond(item))),
            Cond::Compare(op, a, b) => match (self.num(a), self.num(b)) {
                (Num::Const(a), Num::Const(b)) => Cond::Const(op.holds(&a, &b)),
                (a, b) => Cond::Compare(*op, a, b),
            },
            Cond::In(a, set) => match (self.num(a), self.set(set)) {
                (Num::Const(a), Set::Const(known)) => Cond::Const(known.contains(&a)),
                (a, set) if let Some(edit) = self.edit => Cond::In(a.clone(), edit.membership(&a, set)),
                (a, set) => Cond::In(a, set),
            },
            Cond::If(test, yes, no) => match self.cond(test) {
                Cond::Const(holds) => self.cond(if holds { yes } else { no }),
                test => Cond::If(Box::new(test), Box::new(self.cond(yes)), Box::new(self.cond(no))),
            },
            Cond::Of(data) => self.data(data).into_cond(),
        }
    }

    pub(crate) fn set(&mut self, set: &Set) -> Set {
        let folded = match set {
            Set::Param(index) if let Some(Some(open)) = self.open.get(*index) => return open.clone().into_set(),
            Set::Param(index) if let Some(ParamValue::Set(known)) = self.params.get(*index) => {
                return Set::Const(known.clone());
            }
            Set::Const(_) | Set::Param(_) | Set::Squares | Set::Primes(_) | Set::Fibonacci => return set.clone(),
            Set::Let(named) => return named!(self, named, sets, set, Set),
            Set::Range(low, high) => match (self.num(low), self.num(high)) {
                (Num::Const(low), Num::Const(high)) => return Set::Const(IntSet::from_runs(vec![(low, high)])),
                (low, high) => return Set::Range(low, high),
            },
            Set::List(items) => {
                Set::List(items.iter().map(|(a, b)| (self.num(a), b.as_ref().map(|b| self.num(b)))).collect())
            }
            Set::Comprehension(item, clauses) => Set::Comprehension(self.num(item), self.clauses(clauses)),
            Set::Divisors(of, at) => Set::Divisors(self.num(of), *at),
            Set::Digits(of, base, at) => Set::Digits(self.num(of), self.num(base), *at),
            Set::Of(data) => return self.data(data).into_set(),
            Set::Powers(base, at) => return Set::Powers(self.num(base), *at),
            Set::Upto(inner, cap) => Set::Upto(Box::new(self.set(inner)), self.num(cap)),
            Set::If(test, yes, no) => match self.cond(test) {
                Cond::Const(holds) => return self.set(if holds { yes } else { no }),
                test => return Set::If(Box::new(test), Box::new(self.set(yes)), Box::new(self.set(no))),
            },
        };
        let known =
            listed(&folded).or_else(|| closed(Node::Set(&folded), self.budget?, |calculator| calculator.set(&folded)));
        match (known, self.edit) {
            (Some(known), _) => Set::Const(known),
            (None, Some(edit)) => edit.set(folded),
            (None, None) => folded,
        }
    }

    pub(crate) fn data(&mut self, data: &Data) -> Data {
        match data {
            Data::Param(index) if let Some(ParamValue::Data(known)) = self.params.get(*index) => {
                Data::Const(known.clone())
            }
            Data::Const(_) | Data::Var(_) | Data::Local(_) | Data::Param(_) => data.clone(),
            Data::Num(num) => self.num(num).into(),
            Data::Cond(cond) => self.cond(cond).into(),
            Data::Set(set) => self.set(set).into(),
            Data::Let(named) => named!(self, named, data, data, Data),
            Data::If(test, yes, no) => match self.cond(test) {
                Cond::Const(holds) => self.data(if holds { yes } else { no }),
                test => Data::If(Box::new(test), Box::new(self.data(yes)), Box::new(self.data(no))),
            },
            Data::Call(call) => self.call(call),
            Data::Fold(fold, item, clauses, at) => {
                let folded = Data::Fold(*fold, Box::new(self.data(item)), self.clauses(clauses), *at);
                self.worked_out(folded)
            }
            Data::Ask(question, inputs, at) => {
                Data::Ask(*question, inputs.as_ref().map(|inputs| self.all_data(inputs)), *at)
            }
        }
    }

    fn call(&mut self, call: &Call) -> Data {
        let arguments = self.all_data(&call.arguments);
        let is_known = arguments.iter().all(|argument| argument.constant().is_some());
        if let (Function::Contains, [members, value], false) = (call.function, &arguments[..], is_known)
            && let Some(known) = self.numbers_in(members)
        {
            return Cond::In(value.clone().into_num(), Set::Const(known)).into();
        }
        let call = Data::Call(Box::new(Call { arguments, result: call.result.clone(), ..*call }));
        if is_known { self.worked_out(call) } else { call }
    }

    /// Its value, where it depends on nothing and that comes quickly.
    fn worked_out(&self, data: Data) -> Data {
        let known =
            self.budget.and_then(|budget| closed(Node::Data(&data), budget, |calculator| calculator.data(&data)));
        known.map_or(data, Data::Const)
    }

    fn all_data(&mut self, items: &[Data]) -> Vec<Data> {
        items.iter().map(|item| self.data(item)).collect()
    }

    /// The members of a known list of numbers that is not empty, as a set.
    fn numbers_in(&self, list: &Data) -> Option<IntSet> {
        let Data::Const(Datum::List(members)) = list else { return None };
        members.first()?.as_number()?;
        let budget = self.budget?;
        let room = budget.reserve(2 * size_of_val::<[Datum]>(members) as u64).ok()?;
        let runs = members.iter().filter_map(Datum::as_number).map(|member| (member.clone(), member.clone()));
        IntSet::paid_for(runs.collect(), room, &mut budget.meter()).ok()
    }

    /// The clauses of a move. There neither order nor repeats matter, so a known list of numbers is walked as a set.
    pub(crate) fn clauses_of_move(&mut self, clauses: &[Clause]) -> Vec<Clause> {
        let over_set = |this: &Self, clause| match &clause {
            Clause::Each(Pattern::Slot(slot), members) if let Some(known) = this.numbers_in(members) => {
                Clause::For(*slot, Set::Const(known))
            }
            _ => clause,
        };
        self.clauses(clauses).into_iter().map(|clause| over_set(self, clause)).collect()
    }

    pub(crate) fn clauses(&mut self, clauses: &[Clause]) -> Vec<Clause> {
        let rewritten = clauses.iter().map(|clause| match clause {
            Clause::For(slot, set) => Clause::For(*slot, self.set(set)),
            Clause::Each(pattern, members) => Clause::Each(pattern.clone(), self.data(members)),
            Clause::If(test) => Clause::If(self.cond(test)),
        });
        rewritten.filter(|clause| *clause != Clause::If(Cond::Const(true))).collect()
    }
}

fn foldable(num: &Num) -> Option<&Int> {
    num.constant().filter(|value| value.bits() <= FOLDED_BITS)
}

/// The members of a list of literals.
fn listed(set: &Set) -> Option<IntSet> {
    let Set::List(items) = set else { return None };
    let mut runs = Vec::new();
    for (low, high) in items {
        let high = high.as_ref().unwrap_or(low);
        runs.push((low.constant()?.clone(), high.constant()?.clone()));
    }
    Some(IntSet::from_runs(runs))
}

macro_rules! substitution {
    ($type:ident, $rewrite:ident) => {
        impl $type {
            /// Replaces each variable, `for` variable or number param for which `leaf` gives an expression, writes
            /// out the `let`s, and folds constants.
            #[must_use]
            pub fn substitute(&self, leaf: &dyn Fn(&Num) -> Option<Num>) -> $type {
                Rewriter::substituting(leaf).$rewrite(self)
            }

            /// Replaces the params by their values and folds constants.
            #[must_use]
            pub fn with_params(&self, params: &[ParamValue], budget: &Budget) -> $type {
                Rewriter::binding(params, budget).$rewrite(self)
            }
        }
    };
}
substitution!(Num, num);
substitution!(Cond, cond);
substitution!(Set, set);
substitution!(Data, data);
