//! Conditions become jumps, so that the code behind a guard knows what the guard has shown.

use whowins_machine::Label;
use whowins_rules::{CmpOp, Cond, Data, Fold, Function, Node};

use super::{Lowered, Lowerer, MOST_ITEMS, Members, Value};
use crate::builder::{Claim, Range, Word};
use crate::runtime::{Kind, Routine};

/// Sequences up to this length are compared without a loop.
const FEW: usize = 8;

impl Lowerer<'_> {
    pub(super) fn jump_on(&mut self, claim: Claim, wanted: bool, label: Label) {
        if wanted { self.code.jump_if(claim, label) } else { self.code.jump_unless(claim, label) }
    }

    /// Jumps as `wanted` says, by code that can only jump where its condition is `natural`.
    pub(super) fn jump_by(
        &mut self,
        natural: bool,
        wanted: bool,
        label: Label,
        jump: impl FnOnce(&mut Self, Label) -> Lowered<()>,
    ) -> Lowered<()> {
        if natural == wanted {
            return jump(self, label);
        }
        let stay = self.code.label();
        jump(self, stay)?;
        self.code.jump(label);
        self.code.bind(stay);
        Ok(())
    }

    /// Jumps where `cond` comes out as `wanted`, and goes on otherwise.
    pub(super) fn jump_where(&mut self, cond: &Cond, wanted: bool, label: Label) -> Lowered<()> {
        self.nested(|this| match cond {
            _ if !this.code.is_reached() => Ok(()),
            Cond::Not(inner) => this.jump_where(inner, !wanted, label),
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                this.jump_by(decider, wanted, label, |this, decided| {
                    items.iter().try_for_each(|item| this.jump_where(item, decider, decided))
                })
            }
            Cond::If(test, yes, no) => {
                let (otherwise, done) = (this.code.label(), this.code.label());
                this.jump_where(test, false, otherwise)?;
                this.jump_where(yes, wanted, label)?;
                this.code.jump(done);
                this.code.bind(otherwise);
                this.jump_where(no, wanted, label)?;
                this.code.bind(done);
                Ok(())
            }
            Cond::In(member, set) => {
                let member = this.number(member)?;
                this.jump_by(false, wanted, label, |this, outside| this.jump_unless_in(member, set, outside))
            }
            // A quantifier that need not be hoisted jumps by itself, and so passes on what its items have shown.
            Cond::Of(data)
                if let Data::Fold(fold @ (Fold::Any | Fold::All), item, clauses, _) = &**data
                    && this.depth_of(Node::Data(data)) == this.code.depth()
                    && this.shop.closed(Node::Data(data))?.is_none() =>
            {
                let decider = *fold == Fold::Any;
                this.jump_by(decider, wanted, label, |this, decided| {
                    this.jump_on_item(decider, Node::Data(item), clauses, decided)
                })
            }
            Cond::Let(named) if !this.shop.uses(Node::Cond(&named.body)).has_loops => {
                this.jump_where(&named.body, wanted, label)
            }
            Cond::Of(data)
                if let Data::Call(call) = &**data
                    && let (Function::Compare(op @ (CmpOp::Eq | CmpOp::Ne)), [a, b]) =
                        (call.function, &call.arguments[..]) =>
            {
                let (a, b) = (this.data(a)?, this.data(b)?);
                this.jump_by(op == CmpOp::Ne, wanted, label, |this, unequal| this.jump_unless_equal(&a, &b, unequal))
            }
            _ => {
                let claim = this.claim(cond)?;
                this.jump_on(claim, wanted, label);
                Ok(())
            }
        })
    }

    /// A claim that holds exactly where `cond` does.
    pub(super) fn claim(&mut self, cond: &Cond) -> Lowered<Claim> {
        let value = match cond {
            Cond::Const(holds) => Word::from(i64::from(*holds)).into(),
            Cond::Compare(op, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                return Ok(self.code.compare(*op, a, b));
            }
            Cond::Of(data)
                if let Data::Call(call) = &**data
                    && let (Function::Compare(op), [a, b]) = (call.function, &call.arguments[..]) =>
            {
                let (a, b) = (self.data(a)?, self.data(b)?);
                return self.compare(op, &a, &b);
            }
            Cond::Let(named) => self.named(Node::Cond(&named.body))?,
            Cond::Of(data) => self.data(data)?,
            _ => self.unless_it_jumps(|this, fails| this.jump_where(cond, false, fails))?.into(),
        };
        Ok(Claim::NonZero(self.as_word(&value)?))
    }

    /// A condition as 0 or 1.
    pub(super) fn truth(&mut self, cond: &Cond) -> Lowered<Word> {
        let claim = self.nested(|this| this.claim(cond))?;
        Ok(self.as_truth(claim))
    }

    pub(super) fn as_truth(&mut self, claim: Claim) -> Word {
        match claim {
            Claim::NonZero(word)
                if self.code.decide(claim).is_none() && self.code.range(word) == Range::words(0, 1) =>
            {
                word
            }
            _ => self.code.select(claim, 1, 0),
        }
    }

    /// 0 where some code jumps to its label, and 1 where it does not.
    pub(super) fn unless_it_jumps(&mut self, code: impl FnOnce(&mut Self, Label) -> Lowered<()>) -> Lowered<Word> {
        let (result, jumped, done) = (self.code.variable(), self.code.label(), self.code.label());
        code(self, jumped)?;
        self.code.assign(result, 1);
        self.code.jump(done);
        self.code.bind(jumped);
        self.code.assign(result, 0);
        self.code.bind(done);
        Ok(self.code.result(result))
    }

    /// How two values of one type compare.
    pub(super) fn compare(&mut self, op: CmpOp, a: &Value, b: &Value) -> Lowered<Claim> {
        match (a, b) {
            _ if !self.code.is_reached() => Ok(Claim::Zero(0.into())),
            (Value::Word(a), Value::Word(b)) => Ok(self.code.compare(op, *a, *b)),
            (Value::Sequence(a), Value::Sequence(b))
                if a.len == 1.into() && b.len == 1.into() && a.kind != Kind::Set =>
            {
                let (a, b) = (self.element(a, 0)?, self.element(b, 0)?);
                self.compare(op, &a, &b)
            }
            _ if matches!(op, CmpOp::Eq | CmpOp::Ne) => {
                let are_equal = self.unless_it_jumps(|this, unequal| this.jump_unless_equal(a, b, unequal))?;
                Ok(self.code.compare(op, are_equal, 1.into()))
            }
            _ => {
                let ((a, shape), (b, _)) = (self.word_for(a)?, self.word_for(b)?);
                shape.refuse_sets()?;
                let order = self.code.call(Routine::Compare, &[a, b], Range::words(-1, 1));
                Ok(self.code.compare(op, order, 0.into()))
            }
        }
    }

    pub(super) fn jump_unless_equal(&mut self, a: &Value, b: &Value, unequal: Label) -> Lowered<()> {
        let (Value::Sequence(a), Value::Sequence(b)) = (a, b) else {
            let are_equal = self.code.equal(self.as_word(a)?, self.as_word(b)?);
            self.code.jump_unless(are_equal, unequal);
            return Ok(());
        };
        let have_one_length = self.code.equal(a.len, b.len);
        self.code.jump_unless(have_one_length, unequal);
        let at = |this: &mut Self, index: Word| {
            let (a, b) = (this.element(a, index)?, this.element(b, index)?);
            this.nested(|this| this.jump_unless_equal(&a, &b, unequal))
        };
        let has_items = [a, b].iter().any(|side| side.kind == Kind::Tuple || matches!(side.members, Members::Items(_)));
        let most = if has_items { MOST_ITEMS * MOST_ITEMS } else { FEW };
        match a.len_up_to(most).or(b.len_up_to(most)) {
            Some(len) => (0..len).try_for_each(|index| at(self, index.into())),
            None => self.count_up(a.len, at),
        }
    }
}
