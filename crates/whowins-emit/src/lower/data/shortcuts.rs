//! Loops that go straight to the bindings that may pass the guard after them. The guard is still tested, so a shortcut
//! need only miss none.

use whowins_analysis::{End, Extent};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Fold, Function, Node, Num, Pattern, Set, UnOp};

use super::ahead::is_over_params;
use super::bindings::{Round, walked};
use super::{Scope, Writer, kind_for};
use crate::Fit;
use crate::code::{Block, Builtin, Expr, Loop, Stmt, Term, Type, when};
use crate::lower::sets::Body;
use crate::terms::{MEMBER, arguments_of, collected, fold, solution, uses_any};

/// A list of fewer members is walked whole.
const SHORT_LIST: f64 = 12.0;

/// The two sides of each equation that the guards after a loop demand, both ways round.
fn equations(rest: &[Clause]) -> Vec<(Data, Data)> {
    let guards = rest.iter().map_while(|clause| if let Clause::If(test) = clause { Some(test) } else { None });
    let tests =
        guards.flat_map(|test| if let Cond::And(items) = test { &items[..] } else { std::slice::from_ref(test) });
    let sides = tests.filter_map(|test| match test {
        Cond::Compare(CmpOp::Eq, a, b) => Some((a.clone().into(), b.clone().into())),
        Cond::Of(data) => {
            arguments_of(data, Function::Compare(CmpOp::Eq)).map(|both| (both[0].clone(), both[1].clone()))
        }
        _ => None,
    });
    sides.flat_map(|(a, b): (Data, Data)| [(a.clone(), b.clone()), (b, a)]).collect()
}

/// A value of the variable in `slot` at which `a == b`, and the step to the next, where `a` is a remainder.
fn progression(a: &Num, b: &Num, slot: usize) -> Option<(Num, Num)> {
    let Num::Binary(BinOp::Mod, dividend, step, _) = a else { return None };
    let dividend = match &**dividend {
        Num::Unary(UnOp::Abs, inner, _) if *b == 0.into() => inner,
        other => other,
    };
    let is_fixed = !uses_any(Node::Num(step), &[slot]) && !uses_any(Node::Num(b), &[slot]);
    Some((solution(dividend, b, slot).filter(|_| is_fixed)?, (**step).clone()))
}

impl Writer<'_> {
    /// `None` where there is none.
    pub(super) fn shortcut(&mut self, scope: &Scope, round: &Round<'_>, body: Body<'_>) -> Fit<Option<Block>> {
        let range = match round.clause {
            Clause::For(slot, Set::Range(low, high)) => Some((*slot, low.clone(), high.clone())),
            Clause::For(slot, Set::Const(known)) if let [(low, high)] = known.runs() => {
                Some((*slot, low.clone().into(), high.clone().into()))
            }
            _ => None,
        };
        for (a, b) in equations(round.rest) {
            if let Some((slot, low, high)) = &range
                && let (a, b) = (a.clone().into_num(), b.clone().into_num())
                && let Some((one, step)) = solution(&a, &b, *slot)
                    .map(|one| (one, None))
                    .or_else(|| progression(&a, &b, *slot).map(|(one, step)| (one, Some(step))))
                && let Some(block) = self.stride(scope, round, (low, high), &one, step.as_ref(), body)?
            {
                return Ok(Some(block));
            }
            if let Some(block) = self.join(scope, round, &a, &b, body)? {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// Takes just `one` of a range, or all that are a multiple of `step` away from it.
    fn stride(
        &mut self,
        scope: &Scope,
        round: &Round<'_>,
        (low, high): (&Num, &Num),
        one: &Num,
        step: Option<&Num>,
        body: Body<'_>,
    ) -> Fit<Option<Block>> {
        let first = step.map_or(one.clone(), |step| {
            let offset = collected(&one.clone().op(BinOp::Sub, low.clone())).op(BinOp::Mod, step.clone());
            low.clone().op(BinOp::Add, offset)
        });
        let ahead = scope.speculating();
        let by = step.cloned().unwrap_or(1.into());
        let fits = scope.facts.range(&by).at_least(1)
            && self.require_word(&ahead, &high.clone().op(BinOp::Add, by.clone())).is_ok();
        let (true, Ok(first)) = (fits, self.num(&ahead, &first)) else { return Ok(None) };

        let var = self.local(&Pattern::Slot(round.clause.slots()[0]), Type::Int);
        let mut block = vec![var.be(first)];
        let is_in_range = var.at_most(self.num(scope, high)?);
        if step.is_none() {
            let inside = self.round(scope, round, var.into(), 1.0, body)?;
            block.push(when(var.at_least(self.num(scope, low)?).and(is_in_range), inside));
            return Ok(Some(block));
        }
        let rounds = self.strides(scope, scope.facts.rounds(&Set::Range(low.clone(), high.clone()), &End::Above), &by);
        let by = self.num(scope, &by)?;
        let by = self.held("step", by, &mut block);
        let inside = [self.round(scope, round, var.into(), rounds, body)?, vec![var.set(var + by)]].concat();
        block.push(is_in_range.repeat(rounds, inside));
        Ok(Some(block))
    }

    /// About how many strides of `step` there are in a range of `span`, on average over the positions.
    fn strides(&self, scope: &Scope, span: f64, step: &Num) -> f64 {
        let range = scope.facts.range(step);
        let values = match arguments_of(&step.clone().into(), MEMBER) {
            Some([list, Data::Num(Num::Var(_))]) if self.ahead.distinct.contains(list) => {
                scope.facts.extent(list).length().most()
            }
            _ if matches!(step, Num::Var(_)) => range.size(),
            _ => 1.0,
        };
        // Steps that all differ make a harmonic sum.
        1.0 + span * ((values.ln() + 1.0) / values).min(1.0 / range.low.to_f64())
    }

    /// Takes the members whose `key` is `probe`, by lists that link the members of each key.
    fn join(
        &mut self,
        scope: &Scope,
        round: &Round<'_>,
        key: &Data,
        probe: &Data,
        body: Body<'_>,
    ) -> Fit<Option<Block>> {
        let (members, slots) = (walked(round.clause), round.clause.slots());
        let extent = scope.facts.extent(&members);
        let keys = fold(Fold::List, key.clone(), vec![round.clause.clone()]);
        let applies = scope.rounds > 1.0
            && extent.length().mean > SHORT_LIST
            && matches!(extent, Extent::List(..))
            && is_over_params(Node::Data(&keys))
            && uses_any(Node::Data(key), &slots)
            && !uses_any(Node::Data(probe), &slots);
        if !applies {
            return Ok(None);
        }
        let kind = kind_for(&scope.facts.extent(&keys).member().hull(&scope.facts.extent(probe)))?;
        let Ok(wanted) = self.typed(&scope.speculating(), probe, &kind) else { return Ok(None) };
        let list = self.once_a_case(&members, "members", |this, outside| this.whole(outside, &members));
        let (Some(list), Some((first, next))) = (list, self.links(&keys, &kind)) else { return Ok(None) };

        let mut block = Vec::new();
        let wanted = self.held("wanted", wanted, &mut block);
        let at = self.code.int("at");
        let rounds = (extent.length().mean / self.values_of(scope, probe)).max(1.0);
        let inside = [self.round(scope, round, list.member(at), rounds, body)?, vec![at.set(next.member(at))]].concat();
        block.extend([at.be(self.look_up(first, wanted, -1)), at.at_least(0).repeat(rounds, inside)]);
        Ok(Some(block))
    }

    /// Over how many values of `probe` the members are shared out.
    fn values_of(&self, scope: &Scope, probe: &Data) -> f64 {
        match probe {
            Data::Var(axis) | Data::Num(Num::Var(axis)) => self.ahead.values_of_axes.get(*axis).copied().unwrap_or(1.0),
            Data::Num(local @ Num::Local(_)) => scope.facts.range(local).size().min(scope.rounds),
            _ => 1.0,
        }
    }

    /// The integer that `map` has for `key`, or else `missing`.
    pub(crate) fn look_up(&self, map: Expr, key: Expr, missing: impl Into<Expr>) -> Expr {
        Builtin::Lookup.costing(self.language.memo_access(), [map, Builtin::Key.of([key]), missing.into()])
    }

    /// The first place of each of `keys`, and for each place the next with the same key, or -1.
    fn links(&mut self, keys: &Data, kind: &Type) -> Option<(Expr, Expr)> {
        let first = self.once_a_case(keys, "first_with", |_, _| Ok(Type::Map(kind.clone().into()).empty()))?;
        let Expr::Var(map) = first else { return None };
        let next = self.once_a_case(keys, "next_with", |this, outside| {
            let count = outside.facts.extent(keys).length().mean;
            let mut body = Vec::new();
            let all = this.typed(outside, keys, &Type::list(kind.clone()))?;
            let all = this.held("keys", all, &mut body);
            let (next, i) = (this.code.variable("next", Type::ints()), this.code.int("i"));
            let key = all.clone().member(i);
            let link =
                vec![next.set_at(i, this.look_up(map.into(), key.clone(), -1)), map.set_at(Builtin::Key.of([key]), i)];
            let backwards = Loop::Range { var: i, low: 0.into(), high: all.clone().length() - 1, down: true };
            body.extend([next.be(Expr::Zeros(all.length().into())), Stmt::Loop(backwards, count, link)]);
            Ok(this.by_function("linked", body, next))
        })?;
        Some((first, next))
    }
}
