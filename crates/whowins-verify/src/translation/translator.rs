//! Numbers become guarded linear forms, and conditions become formulas.
//!
//! A number is never put on a track of its own unless it is known to be natural: "some t with t + 5 = n" would
//! silently lose the positions where `n - 5` is negative.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Reservation};
use whowins_logic::{Form, Formula, Pattern, Predicate, Track};
use whowins_rules::{BinOp, Bounds, CmpOp, Cond, Node, Num, UnOp};
use whowins_words::words;

use super::ends::Ends;
use super::lookup::lookup;
use super::roots::Square;
use super::{FIRST_FRESH, big};
use crate::error::{Error, Result};

/// More cases than this, in any one place, are not worth deciding.
const MAX_CASES: usize = 5000;
/// Nor are guards with more nodes than this in all: each `if` that feeds another doubles them.
const MAX_NODES: usize = 2_000_000;

/// What holds where some values of the `fresh` tracks satisfy `guard`. An expression is a list of these, which
/// covers every point at which it does not fail.
#[derive(Clone)]
pub(super) struct Case<T> {
    pub fresh: Vec<Track>,
    pub guard: Formula,
    pub value: T,
}

pub(super) type Cases<T = Form> = Vec<Case<T>>;

impl<T> Case<T> {
    pub(super) fn always(value: T) -> Case<T> {
        Case::when(Formula::Const(true), value)
    }

    pub(super) fn when(guard: Formula, value: T) -> Case<T> {
        Case { fresh: Vec::new(), guard, value }
    }
}

/// The values of the variables and of the `for` variables.
#[derive(Clone, Default)]
pub struct Scope {
    variables: Vec<Form>,
    pub(super) locals: FxHashMap<usize, Form>,
}

impl Scope {
    /// The variables are on these tracks, in order.
    pub fn of(tracks: &[Track]) -> Scope {
        Scope { variables: tracks.iter().map(|&track| Form::track(track)).collect(), locals: FxHashMap::default() }
    }
}

/// Turns expressions into formulas.
pub struct Translator {
    next: Track,
    /// What the guards around each track ensure. It only picks among encodings, and never replaces a guard.
    known_ends: FxHashMap<Track, Ends>,
    /// A loop over a known set of at most this many members is written out.
    pub(super) unroll: usize,
    /// The graphs of the roots that were met, by radicand and divisor.
    pub(super) roots: FxHashMap<(u32, u32), Arc<Predicate>>,
    /// Where the guards around ensure it: the variables, from the least up.
    pub(super) rising: Vec<Form>,
    pub(super) meter: Meter,
    /// The nodes of all the guards that were built, and the memory for those that may still be held.
    nodes: usize,
    room: Reservation,
}

impl Translator {
    /// A translator that spends `budget`.
    pub fn new(budget: &Budget) -> Translator {
        Translator {
            next: FIRST_FRESH,
            known_ends: FxHashMap::default(),
            unroll: 12,
            rising: Vec::new(),
            roots: FxHashMap::default(),
            meter: budget.meter(),
            nodes: 0,
            room: budget.reservation(),
        }
    }

    /// The formula for `track` being within `bounds`. What is translated afterwards is right only where it holds.
    pub(super) fn assume(&mut self, track: Track, bounds: &Bounds) -> Formula {
        self.known_ends.insert(track, Ends { low: Some(big(&bounds.low)), high: bounds.high.as_ref().map(big) });
        within(track, bounds)
    }

    /// Cases whose values range over all between `ends`, and perhaps more.
    pub(super) fn integer(&mut self, ends: Ends) -> Cases {
        if ends.is_natural() {
            return vec![self.fresh(ends, Form::clone)];
        }
        match ends.low {
            Some(low) => {
                let above_low = Ends::NATURAL.capped(ends.high.map(|high| high - &low));
                vec![self.fresh(above_low, |excess| excess + &Form::of(low))]
            }
            // Every integer is t or -t - 1 for some natural t.
            None => vec![self.fresh(Ends::NATURAL, Form::clone), self.fresh(Ends::NATURAL, |t| &-t + -1)],
        }
    }

    /// The case whose value is a function of a fresh track.
    fn fresh(&mut self, ends: Ends, value: impl FnOnce(&Form) -> Form) -> Case<Form> {
        self.next += 1;
        self.known_ends.insert(self.next, ends);
        Case { fresh: vec![self.next], guard: Formula::Const(true), value: value(&Form::track(self.next)) }
    }

    /// A fresh track that equals `form`; there is no such track where the form is negative.
    pub(super) fn on_track(&mut self, form: &Form) -> Case<Track> {
        self.next += 1;
        Case { fresh: vec![self.next], guard: Formula::equal(&Form::track(self.next), form), value: self.next }
    }

    /// `form` is natural and its digits have that pattern.
    pub(super) fn has(&mut self, form: &Form, pattern: Pattern) -> Formula {
        let case = self.on_track(form);
        Formula::exists(&case.fresh, Formula::all([case.guard, Formula::Has(case.value, pattern)]))
    }

    pub(super) fn ends(&self, form: &Form) -> Ends {
        let of_track = |track| self.known_ends.get(track).cloned().unwrap_or(Ends::NATURAL);
        form.terms
            .iter()
            .fold(Ends::exactly(form.constant.clone()), |ends, (track, factor)| ends.plus(factor, of_track(track)))
    }

    /// The ends of all the cases together.
    pub(super) fn hull(&self, cases: &[Case<Form>]) -> Ends {
        cases.iter().map(|case| self.ends(&case.value)).reduce(Ends::hull).unwrap_or(Ends::exactly(BigInt::ZERO))
    }

    /// One case for each value of `form`, where it has few.
    pub(super) fn each_value(&self, form: &Form) -> Option<Cases> {
        let Ends { low: Some(low), high: Some(high) } = self.ends(form) else { return None };
        let span = (&high - &low).to_i32().filter(|&span| span <= 128)?;
        let values = (0..=span).map(|step| Form::of(&low + step));
        Some(values.map(|value| Case::when(Formula::equal(form, &value), value)).collect())
    }

    /// Refines each case by the cases that `inner` gives for its value.
    pub(super) fn then<T, U>(
        &mut self,
        cases: Cases<T>,
        mut inner: impl FnMut(&mut Self, &T) -> Result<Cases<U>>,
    ) -> Result<Cases<U>> {
        let mut refined = Vec::new();
        for outer in cases.into_iter().filter(|case| !matches!(case.guard, Formula::Const(false))) {
            for case in
                inner(self, &outer.value)?.into_iter().filter(|case| !matches!(case.guard, Formula::Const(false)))
            {
                let nodes = outer.guard.size() + case.guard.size();
                self.nodes += nodes;
                self.room.grow(64 * nodes as u64)?;
                self.meter.tick(20 + 4 * nodes as u64)?;
                let fresh = [&outer.fresh[..], &case.fresh].concat();
                refined.push(Case { fresh, guard: Formula::all([outer.guard.clone(), case.guard]), value: case.value });
            }
            if refined.len() > MAX_CASES || self.nodes > MAX_NODES {
                return Err(Error::Outside(words!("too many separate cases", "太多种不同的情形")));
            }
        }
        Ok(refined)
    }

    /// In some case, `test` holds of the value.
    pub(super) fn some<T>(
        &mut self,
        cases: Cases<T>,
        mut test: impl FnMut(&mut Self, &T) -> Result<Formula>,
    ) -> Result<Formula> {
        let tested = self.then(cases, |this, value| Ok(vec![Case::when(test(this, value)?, ())]))?;
        Ok(Formula::any(tested.into_iter().map(|case| Formula::exists(&case.fresh, case.guard))))
    }

    /// `test` holds of the value of `num`.
    pub fn with(
        &mut self,
        num: &Num,
        scope: &Scope,
        test: impl FnMut(&mut Self, &Form) -> Result<Formula>,
    ) -> Result<Formula> {
        let cases = self.num(num, scope)?;
        self.some(cases, test)
    }

    /// The formula for `num` having that `value`.
    pub fn equals(&mut self, num: &Num, value: &Form, scope: &Scope) -> Result<Formula> {
        self.with(num, scope, |_, found| Ok(Formula::equal(value, found)))
    }

    /// The two branches of an `if`; one that cannot be taken is not translated.
    pub(super) fn branches(&mut self, test: &Cond, scope: &Scope) -> Result<Cases<bool>> {
        let test = self.cond(test, scope)?;
        Ok(vec![Case::when(test.clone(), true), Case::when(!test, false)])
    }

    pub(super) fn num(&mut self, num: &Num, scope: &Scope) -> Result<Cases> {
        match self.linear_num(num, scope) {
            Err(outside @ Error::Outside(_)) => self.num_by_digits(num, scope)?.ok_or(outside),
            cases => cases,
        }
    }

    fn linear_num(&mut self, num: &Num, scope: &Scope) -> Result<Cases> {
        let known = |form: Option<&Form>| {
            form.map(|form| vec![Case::always(form.clone())])
                .ok_or_else(|| Error::Outside(words!("a param with no value", "没有值的参数")))
        };
        let cases = match num.plain() {
            Num::Const(value) => return Ok(vec![Case::always(Form::of(big(value)))]),
            Num::Var(index) => return known(scope.variables.get(*index)),
            Num::Local(slot) => return known(scope.locals.get(slot)),
            Num::Param(_) | Num::Let(_) => return known(None),
            Num::Of(data) if let Some((members, place)) = lookup(data) => self.looked_up(&members, &place, scope)?,
            Num::Of(_) => return Err(Error::data()),
            Num::Binary(BinOp::Mod, a, b, _) if let Some((of, modulus @ 1..)) = ones_and_small(a, b) => {
                let cases = self.num(of, scope)?;
                let residue = |this: &mut Self, form: &Form, count| {
                    Case::when(this.has(form, Pattern::Ones { count, modulus: Some(modulus) }), Form::of(count))
                };
                self.then(cases, |this, form| Ok((0..modulus).map(|count| residue(this, form, count)).collect()))?
            }
            Num::Unary(UnOp::Isqrt, a, _)
                if let Some(square) = Square::of(a).filter(|square| self.is_unbounded(square.of, scope)) =>
            {
                self.root(&square, scope)?
            }
            Num::Unary(op, a, _) => {
                let cases = self.num(a, scope)?;
                self.then(cases, |this, a| this.unary(*op, a))?
            }
            Num::Binary(op, a, b, _) => {
                let left = self.num(a, scope)?;
                let right = self.num(b, scope)?;
                self.then(left, |this, a| this.then(right.clone(), |this, b| this.binary(*op, a, b)))?
            }
            Num::If(test, yes, no) => {
                let branches = self.branches(test, scope)?;
                self.then(branches, |this, &holds| this.num(if holds { yes } else { no }, scope))?
            }
            Num::Least(set, _) => self.extreme(set, true, scope)?,
            Num::Greatest(set, _) => self.extreme(set, false, scope)?,
        };
        self.condense(cases)
    }

    /// Many cases become one fresh value, or they would multiply through every operation above.
    fn condense(&mut self, cases: Cases) -> Result<Cases> {
        if cases.len() <= 4 || (cases.len() <= 64 && cases.iter().all(|case| case.value.value().is_some())) {
            return Ok(cases);
        }
        let named = self.integer(self.hull(&cases));
        self.then(named, |this, name| {
            Ok(vec![Case::when(this.some(cases.clone(), |_, value| Ok(Formula::equal(name, value)))?, name.clone())])
        })
    }

    /// `cond` in each order of three variables, where `min` and `max` of those are then no cases. The cases of each
    /// would multiply, although most contradict one another.
    fn in_each_order(&mut self, cond: &Cond, scope: &Scope) -> Result<Formula> {
        let cases = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(|order| {
            let [least, middle, most] = order.map(|index| scope.variables[index].clone());
            let guards = [Formula::at_most(&least, &middle), Formula::at_most(&middle, &most)];
            self.rising = vec![least, middle, most];
            Ok(Formula::all(guards.into_iter().chain([self.cond(cond, scope)?])))
        });
        self.rising.clear();
        Ok(Formula::any(cases.into_iter().collect::<Result<Vec<_>>>()?))
    }

    /// Where the condition holds; where it fails the formula may say anything.
    pub fn cond(&mut self, cond: &Cond, scope: &Scope) -> Result<Formula> {
        if scope.variables.len() == 3 && self.rising.is_empty() && sorts_often(cond) {
            return self.in_each_order(cond, scope);
        }
        match self.linear_cond(cond, scope) {
            Err(outside @ Error::Outside(_)) => self.cond_by_digits(cond, scope)?.ok_or(outside),
            formula => formula,
        }
    }

    fn linear_cond(&mut self, cond: &Cond, scope: &Scope) -> Result<Formula> {
        Ok(match cond {
            Cond::Const(value) => Formula::Const(*value),
            Cond::Let(named) => self.cond(&named.body, scope)?,
            Cond::Of(_) => return Err(Error::data()),
            Cond::Not(inner) => !self.cond(inner, scope)?,
            Cond::And(items) | Cond::Or(items) => {
                let all = matches!(cond, Cond::And(_));
                let mut parts = Vec::new();
                for item in items {
                    match self.cond(item, scope)? {
                        Formula::Const(value) if value != all => return Ok(Formula::Const(value)),
                        part => parts.push(part),
                    }
                }
                if all { Formula::all(parts) } else { Formula::any(parts) }
            }
            Cond::Compare(op, a, b) if let Some((of, bound)) = ones_and_small(a, b) => {
                self.with(of, scope, |this, form| {
                    // All counts above the bound compare alike.
                    let above = op.holds(&1, &0);
                    let others = (0..=bound).filter(|count| op.holds(count, &bound) != above);
                    let other =
                        Formula::any(others.map(|count| this.has(form, Pattern::Ones { count, modulus: None })));
                    Ok(if above { !other } else { other })
                })?
            }
            Cond::Compare(op, a, b) => {
                let right = self.num(b, scope)?;
                self.with(a, scope, |this, a| this.some(right.clone(), |_, b| Ok(compare(*op, a, b))))?
            }
            Cond::In(a, set) => self.with(a, scope, |this, value| this.member(set, value, scope))?,
            Cond::If(test, yes, no) => {
                let branches = self.branches(test, scope)?;
                self.some(branches, |this, &holds| this.cond(if holds { yes } else { no }, scope))?
            }
        })
    }
}

/// `popcount(x)` beside a small literal.
fn ones_and_small<'a>(a: &'a Num, b: &Num) -> Option<(&'a Num, u32)> {
    let Num::Unary(UnOp::Popcount, of, _) = a.plain() else { return None };
    Some((of, b.constant()?.to_u64().filter(|&small| small <= 64)? as u32))
}

pub(super) fn within(track: Track, bounds: &Bounds) -> Formula {
    let value = Form::track(track);
    let high = bounds.high.as_ref();
    let below = high.map(|high| Formula::at_most(&value, &Form::of(big(high))));
    Formula::all([Formula::at_most(&Form::of(big(&bounds.low)), &value)].into_iter().chain(below))
}

pub(super) fn compare(op: CmpOp, a: &Form, b: &Form) -> Formula {
    match op {
        CmpOp::Eq => Formula::equal(a, b),
        CmpOp::Ne => !Formula::equal(a, b),
        CmpOp::Lt => Formula::less(a, b),
        CmpOp::Le => Formula::at_most(a, b),
        CmpOp::Gt => Formula::less(b, a),
        CmpOp::Ge => Formula::at_most(b, a),
    }
}

/// Whether `min` or `max` of a variable occurs more often than there are orders of three.
fn sorts_often(cond: &Cond) -> bool {
    let sorts = |node: &Node<'_>| matches!(node, Node::Num(Num::Binary(BinOp::Min | BinOp::Max, _, last, _)) if matches!(**last, Num::Var(_)));
    Node::Cond(cond).walk().filter(sorts).count() > 6
}
