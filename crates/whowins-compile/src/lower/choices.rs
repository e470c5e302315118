//! One value out of several. They must first agree on a layout, so that the same words can stand for each.

use std::rc::Rc;

use whowins_machine::Unary;
use whowins_rules::{Cond, Datum, Function, Node, Num};

use super::{Lowered, Lowerer, Members, Places, Sequence, Shape, Sublist, Value};
use crate::Refusal;
use crate::builder::{Claim, Range, Word};
use crate::runtime::Kind;
use crate::store::ColumnId;

enum Layout {
    Word,
    Items(Kind, Vec<Layout>),
    /// Where it begins, and its length.
    Run(Kind, ColumnId),
    /// Its mask.
    Sublist(Kind, ColumnId, i64),
    /// Which of the two members of a column it is.
    Either(ColumnId),
    /// Its address and its length.
    Heap(Kind, Shape),
}

/// Whether a number is quick to work out and cannot be an error, so that it needs no branch around it.
fn is_trivial(node: Node<'_>) -> bool {
    matches!(node, Node::Num(Num::Const(_) | Num::Var(_) | Num::Local(_)))
}

impl Lowerer<'_> {
    /// This writes no code.
    fn layout(&mut self, a: &Value, b: &Value) -> Lowered<Layout> {
        let (a, b) = match (a, b) {
            (Value::Word(_), Value::Word(_)) => return Ok(Layout::Word),
            (Value::Sequence(a), Value::Sequence(b)) => (a, b),
            _ => return Err(Refusal::Unsure),
        };
        if a.len == b.len
            && let (Some(left), Some(right)) = (self.free_elements(a)?, self.free_elements(b)?)
        {
            let parts = left.iter().zip(&right).map(|(a, b)| self.layout(a, b));
            return Ok(Layout::Items(a.kind, parts.collect::<Lowered<_>>()?));
        }
        Ok(match (&a.members, &b.members) {
            _ if a.kind == Kind::Tuple => return Err(Refusal::Unsure),
            (Members::Run { column, .. }, Members::Run { column: other, .. }) if column == other => {
                Layout::Run(a.kind, *column)
            }
            (Members::Sublist(one), Members::Sublist(other)) if one.column == other.column => {
                Layout::Sublist(a.kind, one.column, one.whole)
            }
            (Members::Known(a), Members::Known(b)) => {
                let both: Option<Datum> = self.shop.apply(Function::List, &[a.clone(), b.clone()])?;
                Layout::Either(self.shop.column_of(&both.ok_or(Refusal::Unsure)?)?)
            }
            _ => Layout::Heap(a.kind, Shape::Nothing),
        })
    }

    /// Appends the words for the first or the second of the values that the layout is for.
    fn spread(&mut self, value: &Value, which: usize, layout: &mut Layout, words: &mut Vec<Word>) -> Lowered<()> {
        let sequence = match value {
            Value::Word(word) => {
                words.push(*word);
                return Ok(());
            }
            Value::Sequence(sequence) => sequence,
        };
        match (layout, &sequence.members) {
            (Layout::Items(_, parts), _) => {
                let items = self.free_elements(sequence)?.filter(|_| self.code.is_reached()).ok_or(Refusal::Unsure)?;
                items.iter().zip(parts).try_for_each(|(item, part)| self.spread(item, which, part, words))?;
            }
            (Layout::Run(..), Members::Run { from, .. }) => words.extend([*from, sequence.len]),
            (Layout::Sublist(..), Members::Sublist(sublist)) => words.push(sublist.mask),
            (Layout::Either(_), _) => words.push(which.into()),
            (Layout::Heap(_, shape), _) => {
                let (address, member) = self.on_heap(sequence)?;
                *shape = shape.joined(&member);
                words.extend([address, sequence.len]);
            }
            _ => return Err(Refusal::Unsure),
        }
        Ok(())
    }

    fn gather(&mut self, layout: &Layout, words: &mut impl Iterator<Item = Word>) -> Value {
        let mut next = || words.next().unwrap_or(0.into());
        match *layout {
            Layout::Word => next().into(),
            Layout::Items(kind, ref parts) => {
                Sequence::of_items(kind, parts.iter().map(|part| self.gather(part, words)).collect()).into()
            }
            Layout::Run(kind, column) => {
                let members = Members::Run { column, from: next() };
                Sequence::new(kind, next(), members).into()
            }
            Layout::Sublist(kind, column, whole) => self.of_mask(kind, column, whole, next()).into(),
            Layout::Either(column) => self.column_member(column, next()),
            Layout::Heap(kind, ref member) => {
                let members = Members::Heap { address: next(), member: member.clone() };
                Sequence::new(kind, next(), members).into()
            }
        }
    }

    /// The sublist that a mask stands for.
    pub(super) fn of_mask(&mut self, kind: Kind, column: ColumnId, whole: i64, mask: Word) -> Rc<Sequence> {
        let len = self.code.unary(Unary::Popcount, mask, Range::words(0, whole));
        Sequence::new(kind, len, Members::Sublist(Sublist { column, whole, mask, places: Places::Unlisted }))
    }

    /// One of two values that are both at hand.
    pub(super) fn select(&mut self, claim: Claim, yes: &Value, no: &Value) -> Lowered<Value> {
        match self.code.decide(claim) {
            _ if !self.code.is_reached() => return Ok(Value::unreached()),
            Some(holds) => return Ok(if holds { yes } else { no }.clone()),
            None => {}
        }
        let mut layout = self.layout(yes, no)?;
        let (mut if_yes, mut if_no) = (Vec::new(), Vec::new());
        self.spread(yes, 0, &mut layout, &mut if_yes)?;
        self.spread(no, 1, &mut layout, &mut if_no)?;
        let words: Vec<Word> =
            if_yes.into_iter().zip(if_no).map(|(yes, no)| self.code.select(claim, yes, no)).collect();
        Ok(self.gather(&layout, &mut words.into_iter()))
    }

    /// The item at an index that is within them.
    pub(super) fn one_of(&mut self, items: &[Value], index: Word) -> Lowered<Value> {
        let Range { low, high } = self.code.range(index);
        let mut candidates = items.iter().zip(0i64..).filter(|(_, place)| (low..=high).contains(place));
        let Some((first, _)) = candidates.next() else {
            self.code.fail();
            return Ok(Value::unreached());
        };
        candidates.try_fold(first.clone(), |others, (item, place)| {
            let is_it = self.code.equal(index, place);
            self.select(is_it, item, &others)
        })
    }

    /// `if test then yes else no`, which works out only one of them.
    pub(super) fn choice(&mut self, test: &Cond, yes: Node<'_>, no: Node<'_>) -> Lowered<Value> {
        if is_trivial(yes) && is_trivial(no) {
            let (test, yes, no) = (self.claim(test)?, self.value(yes)?, self.value(no)?);
            return self.select(test, &yes, &no);
        }
        let [otherwise, after_yes, done] = [(); 3].map(|()| self.code.label());
        self.jump_where(test, false, otherwise)?;
        if !self.code.is_reached() {
            self.code.bind(otherwise);
            return self.value(no);
        }
        let yes = self.value(yes)?;
        let yes_is_reached = self.code.is_reached();
        // The first branch is finished after the second, once their layout is known.
        self.code.jump(after_yes);
        self.code.bind(otherwise);
        let no = self.value(no)?;
        if !self.code.is_reached() || !yes_is_reached {
            self.code.bind(after_yes);
            return Ok(if yes_is_reached { yes } else { no });
        }
        let mut layout = self.layout(&yes, &no)?;
        let mut variables = Vec::new();
        for (which, value) in [(1, no), (0, yes)] {
            let mut words = Vec::new();
            self.spread(&value, which, &mut layout, &mut words)?;
            variables.resize_with(words.len(), || self.code.variable());
            variables.iter().zip(words).for_each(|(&variable, word)| self.code.assign(variable, word));
            self.code.jump(done);
            self.code.bind(if which == 1 { after_yes } else { done });
        }
        let words: Vec<Word> = variables.into_iter().map(|variable| self.code.result(variable)).collect();
        Ok(self.gather(&layout, &mut words.into_iter()))
    }
}
