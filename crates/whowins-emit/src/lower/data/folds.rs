//! Sums, comprehensions and their like. Each is a function, so that it runs only where the rules would run it.

use whowins_analysis::Extent;
use whowins_rules::{BinOp, Clause, CmpOp, Data, Fold, Node, Num, Pattern, Set};

use super::ahead::is_over_params;
use super::{Scope, Visits, Writer, number};
use crate::Fit;
use crate::code::{Block, Expr, Term, Type, Var, when};
use crate::terms::{MEMBER, SLICE, arguments_of, collected, fold, length};

/// A fold over the stretch of `list` from `from` up to `to`, of what each member in `slot` gives.
struct Stretch {
    list: Data,
    slot: usize,
    item: Data,
    from: Num,
    to: Num,
}

impl Stretch {
    /// Where `list` stays the same throughout a case.
    fn of(item: &Data, clauses: &[Clause]) -> Option<Stretch> {
        let stretch = match clauses {
            [Clause::Each(Pattern::Slot(slot), members)] => {
                let [list, from, to, step] = arguments_of(members, SLICE)? else { return None };
                (number(step) == 1.into()).then_some(())?;
                Stretch { list: list.clone(), slot: *slot, item: item.clone(), from: number(from), to: number(to) }
            }
            [Clause::For(slot, Set::Range(from, last))] => {
                let [list, place] = arguments_of(item, MEMBER)? else { return None };
                (number(place) == Num::Local(*slot)).then_some(())?;
                let to = collected(&last.clone().op(BinOp::Add, 1));
                Stretch { list: list.clone(), slot: *slot, item: Num::Local(*slot).into(), from: from.clone(), to }
            }
            _ => return None,
        };
        is_over_params(Node::Data(&stretch.whole())).then_some(stretch)
    }

    /// The list of what all the members give.
    fn whole(&self) -> Data {
        fold(Fold::List, self.item.clone(), vec![Clause::Each(Pattern::Slot(self.slot), self.list.clone())])
    }
}

impl Writer<'_> {
    /// `whole` is the fold, and `parts` are what it is made of.
    pub(super) fn fold(
        &mut self,
        scope: &Scope,
        whole: &Data,
        parts: (Fold, &Data, &[Clause]),
        kind: &Type,
    ) -> Fit<Expr> {
        let (fold, item, clauses) = parts;
        let extent = scope.facts.extent(whole);
        if *kind == Type::Int && !extent.range().fits(self.bits()) {
            return Err(self.overflow(scope, &number(whole)));
        }
        if let (Fold::Sum | Fold::Count, Some(stretch)) = (fold, Stretch::of(item, clauses))
            && scope.rounds > 1.0
            && let Some(total) = self.by_prefix_sums(scope, &stretch)?
        {
            return Ok(total);
        }
        if matches!(fold, Fold::Min | Fold::Max) && *kind != Type::Int {
            scope.require_safe(|| false)?;
        }

        let (name, label) = match fold {
            Fold::List => ("collected", "all"),
            Fold::Sum => ("sum_of", "sum"),
            Fold::Count => ("count_of", "count"),
            Fold::Nimsum => ("xor_of", "nim_sum"),
            Fold::Min => ("min_of", "least"),
            Fold::Max => ("max_of", "greatest"),
            Fold::Mex => ("mex_of", "values"),
            Fold::Any => ("any_holds", ""),
            Fold::All => ("all_hold", ""),
        };
        let own = if fold == Fold::Mex { Type::ints() } else { kind.clone() };
        let (result, is_first) = (self.code.variable(label, own.clone()), self.code.variable("is_first", Type::Bool));
        let visits =
            if matches!(fold, Fold::Min | Fold::Max | Fold::Mex) { Visits::AtLeastOnce } else { Visits::InOrder };
        let mut body = vec![result.be(own.empty()), is_first.be(true)];
        body.extend(self.bindings(scope, clauses, &[Node::Data(item)], visits, &mut |this, inside| {
            this.step(inside, fold, item, result, is_first)
        })?);
        let result = match fold {
            Fold::Any | Fold::All => (fold == Fold::All).into(),
            Fold::Mex => self.mex().call([result]),
            _ => result.into(),
        };
        Ok(self.by_function(name, body, result))
    }

    /// Takes one item into `result`.
    fn step(&mut self, scope: &Scope, fold: Fold, item: &Data, result: Var, is_first: Var) -> Fit<Block> {
        let own = self.code[result].kind.clone();
        let value = match fold {
            Fold::List | Fold::Mex => self.typed(scope, item, &own.member())?,
            Fold::Min | Fold::Max => self.typed(scope, item, &own)?,
            _ => self.value(scope, item)?,
        };
        let is_test = self.code.kind_of(&value) == Type::Bool;
        let mut block = Vec::new();
        let step = match fold {
            Fold::List => result.push(value),
            Fold::Sum | Fold::Count if is_test => when(value, [result.set(result + 1)]),
            Fold::Sum | Fold::Count => result.set(result + value),
            Fold::Nimsum => result.set(result ^ if is_test { value.counted() } else { value }),
            Fold::Any => when(value, [true.returned()]),
            Fold::All => when(value.negated(), [false.returned()]),
            Fold::Mex => {
                let value = self.held("value", value, &mut block);
                when(value.clone().at_least(0), [result.push(value)])
            }
            Fold::Min | Fold::Max => {
                let value = self.held("value", value, &mut block);
                let is_better =
                    self.compared(value.clone(), if fold == Fold::Min { CmpOp::Lt } else { CmpOp::Gt }, result.into());
                block.push(when(is_first.or(is_better), [result.set(value)]));
                is_first.set(false)
            }
        };
        block.push(step);
        Ok(block)
    }

    /// The sum over a stretch as one subtraction, if the sums of all beginnings can be made once for the case.
    fn by_prefix_sums(&mut self, scope: &Scope, stretch: &Stretch) -> Fit<Option<Expr>> {
        let all = stretch.whole();
        let is_natural = |end: &Num| scope.facts.range(end).at_least(0);
        let sums = self.once_a_case(&all, "sum_before", |this, outside| this.prefix_sums(outside, &all));
        let Some(sums) = sums.filter(|_| is_natural(&stretch.from) && is_natural(&stretch.to)) else { return Ok(None) };
        let len = length(&stretch.list);
        let to = stretch.to.clone().op(BinOp::Min, len);
        let from = stretch.from.clone().op(BinOp::Min, to.clone());
        Ok(Some(sums.clone().member(self.num(scope, &to)?) - sums.member(self.num(scope, &from)?)))
    }

    fn prefix_sums(&mut self, scope: &Scope, items: &Data) -> Fit<Expr> {
        let extent = scope.facts.extent(items);
        let greatest = extent.numbers().magnitude().to_f64().max(1.0) * extent.length().most();
        if greatest.log2() >= self.bits() as f64 - 1.0 {
            return Err(self.overflow(scope, &number(items)));
        }
        let is_test = extent.member() == Extent::Truth;
        let item = self.code.variable("item", if is_test { Type::Bool } else { Type::Int });
        let (sums, sum) = (self.code.variable("sums", Type::ints()), self.code.int("sum"));
        let mut body = vec![sums.be(Expr::Make(Type::ints(), vec![0.into()])), sum.be(0)];
        let items = self.value(scope, items)?;
        let items = self.held("items", items, &mut body);
        let round = [sum.set(sum + if is_test { item.counted() } else { item.into() }), sums.push(sum)];
        body.push(item.each(items, extent.length().mean, round));
        Ok(self.by_function("prefix_sums", body, sums))
    }
}
