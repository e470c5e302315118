//! Runs of `for` and `if` clauses. A short loop of a known length is unrolled, which makes its variable known.

use std::rc::Rc;

use whowins_rules::{Clause, Data, Fold, Node, Pattern, Set};

use super::sequences::Visit;
use super::{Lowered, Lowerer, MOST_ITEMS, Members, Sequence, Value};
use crate::Refusal;
use crate::builder::{Rounds, Word};
use crate::forms::Form;
use crate::runtime::Kind;

/// The longest loop that is unrolled, unless the state is kept in cells; and the most copies of any code.
const UNROLLED: usize = 8;
const MOST_COPIES: usize = 256;
/// A longer loop is left to the plain evaluator, which can see where nothing more will come of it.
const MOST_ROUNDS: i64 = 1 << 26;

/// What a `for` clause walks.
pub(super) enum Source {
    Range(Word, Word),
    Members(Rc<Sequence>),
}

impl<'a> Lowerer<'a> {
    /// The most rounds that a loop here may be unrolled to.
    pub(super) fn most_unrolled(&self) -> usize {
        let has_cells = self.shop.forms.iter().any(|form| matches!(form, Form::Cells(_)));
        let most = if has_cells { MOST_ITEMS } else { UNROLLED };
        if self.shop.may_unroll { most.min(MOST_COPIES / self.copies).max(1) } else { 1 }
    }

    pub(super) fn bind_slot(&mut self, slot: usize, value: Value) {
        self.locals.insert(slot, (value, self.code.depth()));
    }

    fn bind_pattern(&mut self, pattern: &Pattern, value: Value) -> Lowered<()> {
        match pattern {
            Pattern::Slot(slot) => self.bind_slot(*slot, value),
            Pattern::Members(patterns, _) => {
                let whole = self.as_sequence(&value)?;
                let fits = self.code.equal(whole.len, patterns.len());
                self.code.check(fits);
                for (index, pattern) in patterns.iter().enumerate() {
                    let member = self.element(&whole, index)?;
                    self.bind_pattern(pattern, member)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the variables of a `for` clause their values.
    pub(super) fn bind(&mut self, clause: &Clause, member: Value) -> Lowered<()> {
        match clause {
            Clause::For(slot, _) => self.bind_pattern(&Pattern::Slot(*slot), member),
            Clause::Each(pattern, _) => self.bind_pattern(pattern, member),
            Clause::If(_) => Ok(()),
        }
    }

    /// What a `for` clause walks. Unless it `is_exact`, members may come in any order and more than once.
    pub(super) fn source(&mut self, clause: &Clause, is_exact: bool) -> Lowered<Source> {
        match clause {
            Clause::For(_, set) => self.set_source(set, is_exact),
            Clause::Each(_, members) => self.sequence(members).map(Source::Members),
            Clause::If(_) => Err(Refusal::Unsure),
        }
    }

    /// Each member, where the loop is to be unrolled.
    fn unrolled(&mut self, source: &Source) -> Lowered<Option<Vec<Value>>> {
        let most = self.most_unrolled();
        Ok(match source {
            Source::Range(low, high) => {
                let ends = low.constant().zip(high.constant()).filter(|(low, high)| high - low < most as i64);
                ends.map(|(low, high)| (low..=high).map(|member| Word::from(member).into()).collect())
            }
            Source::Members(whole) => {
                let has_items = whole.kind == Kind::Tuple || matches!(whole.members, Members::Items(_));
                let elements =
                    self.elements(whole, if has_items && self.shop.may_unroll { usize::MAX } else { most })?;
                elements.map(|all| all.into_iter().map(|element| Self::as_member(whole, element)).collect())
            }
        })
    }

    /// Writes the same code for each of some members.
    fn unroll(&mut self, members: Vec<Value>, mut visit: impl FnMut(&mut Self, Value) -> Lowered<()>) -> Lowered<()> {
        let copies = self.copies;
        self.copies = copies.saturating_mul(members.len().max(1));
        let result = members.into_iter().try_for_each(|member| self.nested(|this| visit(this, member)));
        self.copies = copies;
        result
    }

    pub(super) fn walk_range(&mut self, rounds: Rounds, visit: Visit<'_, 'a, Value>) -> Lowered<()> {
        let span = self.code.minus(rounds.high, rounds.low);
        self.code.check_at_most(span, MOST_ROUNDS);
        self.repeat(rounds, |this, member| visit(this, member.into()))
    }

    /// Visits each member.
    pub(super) fn walk(&mut self, source: &Source, visit: Visit<'_, 'a, Value>) -> Lowered<()> {
        if let Some(members) = self.unrolled(source)? {
            return self.unroll(members, visit);
        }
        match source {
            Source::Range(low, high) => self.walk_range(Rounds::between(*low, *high), visit),
            Source::Members(whole) => {
                let whole = match whole.members {
                    Members::Items(_) => {
                        let (address, member) = self.on_heap(whole)?;
                        &Sequence::new(whole.kind, whole.len, Members::Heap { address, member })
                    }
                    _ => whole,
                };
                self.each_element(whole, &mut |this, element| visit(this, Self::as_member(whole, element)))
            }
        }
    }

    /// Writes `body` for each binding of the clauses. Unless it `is_exact`, those may come in any order and repeat.
    pub(super) fn each_binding(&mut self, clauses: &[Clause], is_exact: bool, body: Visit<'_, 'a, ()>) -> Lowered<()> {
        let Some((first, inner)) = clauses.split_first() else {
            return if self.code.is_reached() { body(self, ()) } else { Ok(()) };
        };
        self.nested(|this| match first {
            _ if !this.code.is_reached() => Ok(()),
            Clause::If(test) => {
                let skip = this.code.label();
                this.jump_where(test, false, skip)?;
                this.each_binding(inner, is_exact, body)?;
                this.code.bind(skip);
                Ok(())
            }
            _ if let Some((item, own)) = this.comprehension_of(first, is_exact)? => {
                this.each_binding(own, is_exact, &mut |this, ()| {
                    let member = this.value(item)?;
                    this.bind(first, member)?;
                    this.each_binding(inner, is_exact, body)
                })
            }
            _ => {
                let source = this.source(first, is_exact)?;
                if this.walk_by_shortcut(first, &source, inner, is_exact, body)? {
                    return Ok(());
                }
                this.walk(&source, &mut |this, member| {
                    this.bind(first, member)?;
                    this.each_binding(inner, is_exact, body)
                })
            }
        })
    }

    /// The item and the clauses of a comprehension that a loop walks, and that need not be made for that.
    fn comprehension_of<'r>(
        &mut self,
        clause: &'r Clause,
        is_exact: bool,
    ) -> Lowered<Option<(Node<'r>, &'r [Clause])>> {
        let (item, own) = match clause {
            Clause::For(_, Set::Comprehension(item, own)) if !is_exact => (Node::Num(item), own),
            Clause::Each(_, Data::Fold(Fold::List, item, own, _)) => (Node::Data(item), own),
            _ => return Ok(None),
        };
        Ok(self.shop.closed(clause.into())?.is_none().then_some((item, own)))
    }

    /// The items of a fold, where their number is known ahead of play.
    pub(super) fn fixed_items(&mut self, item: Node<'_>, clauses: &[Clause]) -> Lowered<Option<Vec<Value>>> {
        let before = self.code.bookmark();
        let mut items = Vec::new();
        if self.add_fixed_items(item, clauses, &mut items)? {
            return Ok(Some(items));
        }
        self.code.rewind(before);
        Ok(None)
    }

    fn add_fixed_items(&mut self, item: Node<'_>, clauses: &[Clause], items: &mut Vec<Value>) -> Lowered<bool> {
        match clauses.split_first() {
            None => {
                items.push(self.value(item)?);
                Ok(items.len() <= MOST_ITEMS && self.code.is_reached())
            }
            Some((Clause::If(test), inner)) => {
                let claim = self.claim(test)?;
                match self.code.decide(claim) {
                    Some(true) => self.nested(|this| this.add_fixed_items(item, inner, items)),
                    decided => Ok(decided.is_some()),
                }
            }
            Some((first, inner)) => {
                let source = self.source(first, true)?;
                let Some(members) = self.unrolled(&source)? else { return Ok(false) };
                let mut is_fixed = true;
                self.unroll(members, |this, member| {
                    if is_fixed {
                        this.bind(first, member)?;
                        is_fixed = this.add_fixed_items(item, inner, items)?;
                    }
                    Ok(())
                })?;
                Ok(is_fixed)
            }
        }
    }
}
