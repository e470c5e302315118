//! Comprehensions, and `sum`, `min`, `any` and their like.

use whowins_machine::{Binary, Label};
use whowins_rules::{BinOp, Clause, Data, Fold, Node, Set};

use super::clauses::Source;
use super::sequences::Visit;
use super::{Lowered, Lowerer, Sequence, Value};
use crate::builder::{Claim, NO_NUMBER, NUMBERS, Range, Word, bitwise_hull};
use crate::runtime::Kind;

/// Holds a sum between two checks.
const TOTALS: Range = Range::words(2 * NUMBERS.low, 2 * NUMBERS.high);

/// Shows each item of a fold to a visitor.
type Items<'v, 'a> = &'v mut dyn FnMut(&mut Lowerer<'a>, Visit<'_, 'a, Value>) -> Lowered<()>;

impl<'a> Lowerer<'a> {
    pub(super) fn fold(&mut self, fold: Fold, item: Node<'_>, clauses: &[Clause]) -> Lowered<Value> {
        if matches!(fold, Fold::Any | Fold::All) {
            return self.quantifier(fold == Fold::Any, item, clauses).map(Value::Word);
        }
        if matches!(fold, Fold::Sum | Fold::Count)
            && let Some(sum) = self.sum_over_run(item, clauses)?
        {
            return Ok(sum.into());
        }
        if fold == Fold::List
            && let Some(sublist) = self.filtered_sublist(item, clauses)?
        {
            return Ok(sublist.into());
        }
        let fixed = self.fixed_items(item, clauses)?;
        if let Some(items) = &fixed
            && let Some(value) = self.fold_fixed(fold, items)?
        {
            return Ok(value);
        }
        let is_exact = !matches!(fold, Fold::Min | Fold::Max | Fold::Mex);
        let items: Items<'_, 'a> = &mut |this, visit| match &fixed {
            Some(items) => items.iter().try_for_each(|item| visit(this, item.clone())),
            None => this.each_binding(clauses, is_exact, &mut |this, ()| {
                let value = this.value(item)?;
                visit(this, value)
            }),
        };
        Ok(match fold {
            Fold::List => self.collect(Kind::List, items)?.into(),
            Fold::Min | Fold::Max => self.extreme(fold, items)?,
            Fold::Mex => self.mex(items)?.into(),
            Fold::Nimsum => self.nimsum(items)?.into(),
            _ => self.sum(items)?.into(),
        })
    }

    /// Without a variable, so that equal folds share their code.
    fn fold_fixed(&mut self, fold: Fold, items: &[Value]) -> Lowered<Option<Value>> {
        let (op, first, rest) = match (fold, items) {
            (Fold::List, _) => return Ok(Some(Sequence::of_items(Kind::List, items.to_vec()).into())),
            (Fold::Sum | Fold::Count, _) => (BinOp::Add, 0.into(), items),
            (Fold::Nimsum, _) => (BinOp::Xor, 0.into(), items),
            (Fold::Min, [Value::Word(first), rest @ ..]) => (BinOp::Min, *first, rest),
            (Fold::Max, [Value::Word(first), rest @ ..]) => (BinOp::Max, *first, rest),
            _ => return Ok(None),
        };
        let mut all = first;
        for item in rest {
            all = self.code.apply(op, all, self.as_word(item)?);
        }
        Ok(Some(all.into()))
    }

    /// Jumps at the first item that comes out as `decider`.
    pub(super) fn jump_on_item(
        &mut self,
        decider: bool,
        item: Node<'_>,
        clauses: &[Clause],
        decided: Label,
    ) -> Lowered<()> {
        self.each_binding(clauses, false, &mut |this, ()| {
            if let Node::Data(Data::Cond(cond)) = item {
                return this.jump_where(cond, decider, decided);
            }
            let holds = this.value(item)?;
            this.jump_on(Claim::NonZero(this.as_word(&holds)?), decider, decided);
            Ok(())
        })
    }

    /// `any` stops at the first item that holds, and `all` at the first that does not.
    fn quantifier(&mut self, decider: bool, item: Node<'_>, clauses: &[Clause]) -> Lowered<Word> {
        let is_undecided = self.unless_it_jumps(|this, decided| this.jump_on_item(decider, item, clauses, decided))?;
        Ok(if decider { self.code.minus(1, is_undecided) } else { is_undecided })
    }

    /// It is checked for overflow only once the ranges of its items, times their number, allow that.
    fn sum(&mut self, items: Items<'_, 'a>) -> Lowered<Word> {
        let (total, depth) = (self.code.variable_from(0), self.code.depth());
        let mut bounds = Range::words(0, 0);
        items(self, &mut |this, item| {
            let item = this.as_word(&item)?;
            let (range, passes) = (this.code.range(item), this.code.passes_since(depth).min(i64::MAX as u64) as i64);
            bounds.low = bounds.low.saturating_add(range.low.min(0).saturating_mul(passes));
            bounds.high = bounds.high.saturating_add(range.high.max(0).saturating_mul(passes));
            let so_far = this.code.read(total, TOTALS);
            let more = this.code.plus(so_far, item);
            let more = if NUMBERS.encloses(&bounds) { more } else { this.code.checked(more) };
            this.code.assign(total, more);
            Ok(())
        })?;
        let total = self.code.read(total, bounds.meet(&TOTALS));
        Ok(self.code.checked(total))
    }

    fn nimsum(&mut self, items: Items<'_, 'a>) -> Lowered<Word> {
        let total = self.code.variable_from(0);
        let mut bounds = Range::words(0, 0);
        items(self, &mut |this, item| {
            let item = this.as_word(&item)?;
            bounds = bounds.hull(&this.code.range(item).meet(&NUMBERS));
            let so_far = this.code.read(total, TOTALS);
            let more = this.code.binary(Binary::Xor, so_far, item, TOTALS);
            this.code.assign(total, more);
            Ok(())
        })?;
        let total = self.code.read(total, bitwise_hull(bounds));
        Ok(self.code.checked(total))
    }

    fn extreme(&mut self, fold: Fold, items: Items<'_, 'a>) -> Lowered<Value> {
        let (op, none) = if fold == Fold::Min { (Binary::Min, TOTALS.high) } else { (Binary::Max, TOTALS.low) };
        let before = self.code.bookmark();
        let best = self.code.variable_from(none);
        let (mut bounds, mut are_numbers) = (NO_NUMBER, true);
        items(self, &mut |this, item| {
            let Value::Word(item) = item else {
                are_numbers = false;
                return Ok(());
            };
            bounds = bounds.hull(&this.code.range(item).meet(&NUMBERS));
            let so_far = this.code.read(best, TOTALS);
            let better = this.code.binary(op, so_far, item, TOTALS);
            this.code.assign(best, better);
            Ok(())
        })?;
        if are_numbers {
            let best = self.code.read(best, TOTALS);
            let is_none = self.code.equal(best, none);
            self.code.jump_if(is_none, self.code.failure());
            return Ok(self.code.within(best, bounds).into());
        }
        self.code.rewind(before);
        let all = self.collect(Kind::List, items)?;
        let all = self.sorted_on_heap(&all, true)?;
        let last = self.code.minus(all.len, 1);
        self.code.check(Claim::Natural(last));
        self.element(&all, if fold == Fold::Min { 0.into() } else { last })
    }

    fn mex(&mut self, items: Items<'_, 'a>) -> Lowered<Word> {
        let all = self.collect(Kind::List, items)?;
        let rising = self.sorted_on_heap(&all, false)?;
        let bounds = Range::words(0, self.code.range(rising.len).high);
        let least = self.code.variable_from(0);
        self.each_element(&rising, &mut |this, member| {
            let so_far = this.code.read(least, bounds);
            let (is_it, next) = (this.code.equal(this.as_word(&member)?, so_far), this.code.plus(so_far, 1));
            let least_now = this.code.select(is_it, next, so_far);
            this.code.assign(least, least_now);
            Ok(())
        })?;
        Ok(self.code.read(least, bounds))
    }

    /// `min` or `max` of a set.
    pub(super) fn end_of_set(&mut self, fold: Fold, set: &Set) -> Lowered<Word> {
        let value = match self.set_source(set, false)? {
            Source::Range(low, high) => {
                self.code.check_at_most(low, high);
                return Ok(if fold == Fold::Min { low } else { high });
            }
            source => self.extreme(fold, &mut |this, visit| this.walk(&source, visit))?,
        };
        self.as_word(&value)
    }
}
