//! Loops that need not try every member, as a guard says which can pass.
//!
//! | guard | what is walked |
//! | --- | --- |
//! | `f(member) == g`, several such with `or`, or `g in f(member)` | the members with that key in an index, which is built once |
//! | `(g ± member) % k == 0`, also within `abs` | every k-th member |

use std::rc::Rc;

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Function, Node, Num, UnOp};

use super::clauses::Source;
use super::sequences::Visit;
use super::{Lowered, Lowerer, Sequence, Shape, Value};
use crate::Refusal;
use crate::builder::{ANY, Claim, NUMBERS, Range, Rounds, Word};
use crate::runtime::{Kind, Routine, SHORT_CODES, SHORT_TEXT};
use crate::workshop::{Indexed, NodeId};

/// Shorter loops are walked.
const SHORTEST: i64 = 9;
const OPERATIONS_A_KEY: u64 = 16;

/// Shows a visitor the keys of the member at a place.
type Keys<'v, 'a> = &'v mut dyn FnMut(&mut Lowerer<'a>, Word, Visit<'_, 'a, Value>) -> Lowered<()>;

/// What an expression inside a loop depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dependence {
    NotOnTheMember,
    OnTheMemberAlone,
    OnBoth,
}

/// A guard that holds where one of a member's keys is the wanted one.
struct Join<'r> {
    keys: Vec<Node<'r>>,
    /// Whether the keys are the members of those lists, and not their values.
    is_by_members: bool,
    wanted: Node<'r>,
}

/// The two sides of an equation.
fn sides(cond: &Cond) -> Option<[Node<'_>; 2]> {
    match cond.plain() {
        Cond::Compare(CmpOp::Eq, a, b) => Some([Node::Num(a), Node::Num(b)]),
        Cond::Of(data) if let Data::Call(call) = &**data => match (call.function, &call.arguments[..]) {
            (Function::Compare(CmpOp::Eq), [a, b]) => Some([Node::Data(a), Node::Data(b)]),
            _ => None,
        },
        _ => None,
    }
}

fn are_equal(a: Node<'_>, b: Node<'_>) -> bool {
    match (a, b) {
        (Node::Num(a), Node::Num(b)) => a == b,
        (Node::Data(a), Node::Data(b)) => a == b,
        _ => false,
    }
}

/// The conditions that the first clauses ask for, and the clauses after those.
fn leading_guards(clauses: &[Clause]) -> (Vec<&Cond>, &[Clause]) {
    let mut guards = Vec::new();
    let mut rest = clauses;
    while let Some((Clause::If(test), later)) = rest.split_first() {
        match test {
            Cond::And(items) => guards.extend(items),
            _ => guards.push(test),
        }
        rest = later;
    }
    (guards, rest)
}

impl<'a> Lowerer<'a> {
    fn dependence(&mut self, node: Node<'_>, slots: &[usize]) -> Dependence {
        let uses = self.shop.uses(node);
        match uses.slots.iter().filter(|slot| slots.contains(slot)).count() {
            0 => Dependence::NotOnTheMember,
            own if own == uses.slots.len() && !uses.position => Dependence::OnTheMemberAlone,
            _ => Dependence::OnBoth,
        }
    }

    fn as_join<'r>(&mut self, guard: &'r Cond, slots: &[usize]) -> Option<Join<'r>> {
        if let Cond::Of(data) = guard
            && let Data::Call(call) = &**data
            && let (Function::Contains, [list, Data::Num(wanted)]) = (call.function, &call.arguments[..])
        {
            let (list, wanted) = (Node::Data(list), Node::Num(wanted));
            let is_join = [list, wanted].map(|side| self.dependence(side, slots))
                == [Dependence::OnTheMemberAlone, Dependence::NotOnTheMember];
            return is_join.then(|| Join { keys: vec![list], is_by_members: true, wanted });
        }
        let equations = if let Cond::Or(items) = guard { &items[..] } else { std::slice::from_ref(guard) };
        let mut join: Option<Join<'r>> = None;
        for equation in equations {
            let [a, b] = sides(equation)?;
            let (key, wanted) = match [a, b].map(|side| self.dependence(side, slots)) {
                [Dependence::OnTheMemberAlone, Dependence::NotOnTheMember] => (a, b),
                [Dependence::NotOnTheMember, Dependence::OnTheMemberAlone] => (b, a),
                _ => return None,
            };
            let join = join.get_or_insert(Join { keys: Vec::new(), is_by_members: false, wanted });
            join.keys.push(key);
            are_equal(join.wanted, wanted).then_some(())?;
        }
        join
    }

    /// Whether a number is the loop's variable, or its opposite, plus something that does not depend on it.
    fn has_unit_slope(&mut self, num: &Num, slot: usize) -> bool {
        let mut is_fixed = |num| self.dependence(Node::Num(num), &[slot]) == Dependence::NotOnTheMember;
        match num {
            Num::Local(own) => *own == slot,
            Num::Binary(BinOp::Add | BinOp::Sub, a, b, _) if is_fixed(a) => self.has_unit_slope(b, slot),
            Num::Binary(BinOp::Add | BinOp::Sub, a, b, _) if is_fixed(b) => self.has_unit_slope(a, slot),
            _ => false,
        }
    }

    /// The number that a guard wants to be a multiple, and of what.
    fn as_stride<'r>(&mut self, guard: &'r Cond, slot: usize) -> Option<(&'r Num, &'r Num)> {
        let (Num::Binary(BinOp::Mod, multiple, step, _), zero) = (match guard {
            Cond::Compare(CmpOp::Eq, zero @ Num::Const(_), rest) | Cond::Compare(CmpOp::Eq, rest, zero) => (rest, zero),
            _ => return None,
        }) else {
            return None;
        };
        let multiple = if let Num::Unary(UnOp::Abs, inner, _) = &**multiple { inner } else { multiple };
        let is_fixed = self.dependence(Node::Num(step), &[slot]) == Dependence::NotOnTheMember;
        (is_fixed && *zero == Num::from(0) && self.has_unit_slope(multiple, slot)).then_some((&**multiple, &**step))
    }

    /// Writes the loop of `clause` and all inside it, where a guard gives a shortcut; and says whether it did.
    pub(super) fn walk_by_shortcut(
        &mut self,
        clause: &Clause,
        source: &Source,
        inner: &[Clause],
        is_exact: bool,
        body: Visit<'_, 'a, ()>,
    ) -> Lowered<bool> {
        let (span, is_known) = match source {
            Source::Range(low, high) => (self.code.minus(*high, *low), low.constant().and(high.constant()).is_some()),
            Source::Members(whole) => (self.code.minus(whole.len, 1), whole.datum().is_some()),
        };
        let (mut guards, rest) = leading_guards(inner);
        if guards.is_empty() || self.code.range(span).high < SHORTEST - 1 {
            return Ok(false);
        }
        let slots = clause.slots();
        // An index is kept for all of play, so its members must be the same each time.
        let uses = self.shop.uses(clause.into());
        let is_fixed = is_known && !uses.position && uses.slots.is_empty() && self.code.range(span).high < 1 << 26;
        let join = guards.iter().enumerate().find_map(|(at, guard)| Some((at, self.as_join(guard, &slots)?)));
        let stride = match (clause, source) {
            (Clause::For(slot, _), Source::Range(..)) => {
                guards.iter().enumerate().find_map(|(at, guard)| Some((at, self.as_stride(guard, *slot)?)))
            }
            _ => None,
        };
        let join = join.filter(|_| is_fixed);
        let Some(at) = join.as_ref().map(|join| join.0).or(stride.map(|stride| stride.0)) else { return Ok(false) };
        // The guards before the shortcut may be there to keep its expressions from being errors.
        let skip = self.code.label();
        self.code.jump_unless(Claim::Natural(span), skip);
        let mut filters = Vec::new();
        for guard in &guards[..at] {
            match self.dependence(Node::Cond(guard), &slots) {
                Dependence::NotOnTheMember => self.jump_where(guard, false, skip)?,
                Dependence::OnTheMemberAlone => filters.push(*guard),
                Dependence::OnBoth => {}
            }
        }
        let shortcut = guards.remove(at);
        let mut round = |this: &mut Self, member: Value| {
            let next = this.code.label();
            this.bind(clause, member)?;
            guards.iter().try_for_each(|guard| this.jump_where(guard, false, next))?;
            this.each_binding(rest, is_exact, body)?;
            this.code.bind(next);
            Ok(())
        };
        match (join, stride, source) {
            _ if !self.code.is_reached() => {}
            (Some((_, join)), ..) => self.walk_index(clause, source, (shortcut, join), &filters, &mut round)?,
            (_, Some((_, stride)), &Source::Range(low, high)) => {
                self.walk_strides(slots[0], [low, high], stride, &mut round)?
            }
            _ => return Err(Refusal::Unsure),
        }
        self.code.bind(skip);
        Ok(true)
    }

    fn member_at(&mut self, source: &Source, place: Word) -> Lowered<Value> {
        Ok(match source {
            Source::Range(low, _) => self.code.plus(*low, place).into(),
            Source::Members(whole) => Self::as_member(whole, self.element(whole, place)?),
        })
    }

    fn walk_index(
        &mut self,
        clause: &Clause,
        source: &Source,
        (guard, join): (&Cond, Join<'_>),
        filters: &[&Cond],
        visit: Visit<'_, 'a, Value>,
    ) -> Lowered<()> {
        let count = match source {
            Source::Range(low, high) => {
                let span = self.code.minus(*high, *low);
                self.code.plus(span, 1)
            }
            Source::Members(whole) => whole.len,
        };
        let wanted = self.value(join.wanted)?;
        let places =
            self.look_up(Indexed::Join(NodeId::of(Node::Cond(guard))), count, &wanted, &mut |this, place, add| {
                let (member, next) = (this.member_at(source, place)?, this.code.label());
                this.bind(clause, member)?;
                filters.iter().try_for_each(|filter| this.jump_where(filter, false, next))?;
                for &key in &join.keys {
                    let key = this.value(key)?;
                    if join.is_by_members {
                        this.each_element(&*this.as_sequence(&key)?, add)?;
                    } else {
                        add(this, key)?;
                    }
                }
                this.code.bind(next);
                Ok(())
            })?;
        self.each_element(&places, &mut |this, place| {
            let member = this.member_at(source, this.as_word(&place)?)?;
            visit(this, member)
        })
    }

    /// A word that is the same for two values of one type exactly where they are equal. A short text needs no number.
    fn index_key(&mut self, value: &Value) -> Lowered<Word> {
        let Value::Sequence(sequence) = value else { return self.as_word(value) };
        if sequence.kind != Kind::Text {
            return self.key(value);
        }
        let codes = self.elements(sequence, SHORT_TEXT)?.into_iter().flatten().map(|code| self.as_word(&code));
        let codes = codes.collect::<Lowered<Vec<Word>>>()?;
        if codes.is_empty() || !codes.iter().all(|&code| SHORT_CODES.encloses(&self.code.range(code))) {
            let (text, _) = self.word_for(value)?;
            return Ok(self.code.call(Routine::TextKey, &[text], NUMBERS));
        }
        Ok(codes.into_iter().fold(Word::from(-2), |key, code| self.code.plus_times(code, SHORT_CODES.count(), key)))
    }

    /// The rising places, below `count`, of the members that have the key `wanted`. The first run builds the index.
    pub(super) fn look_up(
        &mut self,
        of: Indexed,
        count: Word,
        wanted: &Value,
        keys: Keys<'_, 'a>,
    ) -> Lowered<Rc<Sequence>> {
        self.shop.shortcuts.insert("an index");
        self.shop.index_work = self.shop.index_work.max(OPERATIONS_A_KEY * self.code.range(count).high as u64);
        let flag = self.shop.index(of)?;
        let index = Word::from(i64::from(flag.base));
        let (is_built, built) = (self.code.load_afresh(flag, 0, ANY), self.code.label());
        self.code.jump_if(Claim::NonZero(is_built), built);
        let pending = self.code.call(Routine::Pending, &[], ANY);
        self.count_up(count, |this, place| {
            keys(this, place, &mut |this, key| {
                for word in [this.index_key(&key)?, place] {
                    this.code.call(Routine::Push, &[word], ANY);
                }
                Ok(())
            })
        })?;
        self.code.call(Routine::BuildIndex, &[pending, index], ANY);
        self.code.store(flag, 0, 1);
        self.code.bind(built);
        let key = self.index_key(wanted)?;
        let places = self.code.call(Routine::LookUp, &[index, key], ANY);
        let last = self.code.range(count).high - 1;
        let places =
            self.value_of_word(places, &Shape::Sequence(Kind::List, Rc::new(Shape::Word(Range::words(0, last)))));
        let places = self.as_sequence(&places)?;
        self.code.assume_at_most(places.len, count);
        Ok(places)
    }

    fn walk_strides(
        &mut self,
        slot: usize,
        [low, high]: [Word; 2],
        (multiple, step): (&Num, &Num),
        visit: Visit<'_, 'a, Value>,
    ) -> Lowered<()> {
        self.shop.shortcuts.insert("strides");
        let step = self.number(step)?;
        let step = self.code.apply_unary(UnOp::Abs, step);
        // The multiple moves with the member or against it, one for one.
        self.bind_slot(slot, low.into());
        let at_low = self.number(multiple)?;
        let gap = if slope_of(multiple, slot) > 0 { self.code.minus(0, at_low) } else { at_low };
        let gap = self.code.apply(BinOp::Mod, gap, step);
        let first = self.code.plus(low, gap);
        self.walk_range(Rounds { step, ..Rounds::between(first, high) }, visit)
    }
}

/// How a number with a unit slope changes where the loop's variable rises by one.
fn slope_of(num: &Num, slot: usize) -> i64 {
    match num {
        Num::Local(own) => (*own == slot).into(),
        Num::Binary(BinOp::Add, a, b, _) => slope_of(a, slot) + slope_of(b, slot),
        Num::Binary(BinOp::Sub, a, b, _) => slope_of(a, slot) - slope_of(b, slot),
        _ => 0,
    }
}
