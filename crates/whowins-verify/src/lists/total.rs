//! Folds over stretches. Each is a natural number, which is 0 for no members; that of a list follows from those of its
//! pieces.

use whowins_logic::{Dfa, Formula};
use whowins_rules::{BinOp, Cond, Node, Num};
use whowins_words::words;

use super::closure::{Counter, Drift};
use super::path::{Explorer, Path, Run, SCRATCH, lacking, tracks};
use super::stretch::{Cell, within};
use super::term::{self, Filling, MARK, MEMBER, NEXT, PLACE};
use super::value::{Piece, Step, Walk};
use crate::error::{Error, Result};

/// How natural numbers are put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Monoid {
    Sum,
    Xor,
    Max,
    /// The least that is positive.
    Min,
    /// Of zeros and ones: the place of the first 1, counted from 1.
    First,
}

/// One fold, as it is applied to any stretch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub monoid: Monoid,
    /// What each step adds, with blanks. It is never negative.
    pub item: Num,
    pub step: Step,
}

/// The unknown that a register gives on one stretch.
#[derive(Clone, Debug)]
pub struct Total {
    pub register: Register,
    pub stretch: usize,
    pub value: Num,
}

impl Monoid {
    /// The total of a run of `len` steps whose total is `left`, and of a run after it.
    fn join(self, left: Num, len: &Num, right: Num) -> Num {
        let has_left = term::is_positive(&left);
        let has_right = term::is_positive(&right);
        match self {
            Monoid::Sum => term::plus(&left, right),
            Monoid::Xor => term::binary(BinOp::Xor, left, right),
            Monoid::Max => term::binary(BinOp::Max, left, right),
            Monoid::Min => {
                let is_less = Cond::any([has_right.negated(), term::less(&left, right.clone())]);
                term::choice(Cond::all([has_left, is_less]), left, right)
            }
            Monoid::First => term::choice(has_left, left, term::choice(has_right, term::plus(len, right), 0.into())),
        }
    }

    /// How its totals change along a long list.
    pub fn drift(self) -> Drift {
        match self {
            Monoid::First => Drift::Always,
            Monoid::Sum => Drift::Perhaps,
            Monoid::Xor | Monoid::Max | Monoid::Min => Drift::Never,
        }
    }
}

impl Register {
    /// Whether its total depends on nothing but the stretch.
    pub fn is_closed(&self) -> bool {
        !Node::Num(&self.item).uses_variables() && !Node::Num(&self.item).mentions(&MARK)
    }
}

impl Path<'_> {
    /// The fold of `item` over the members of some pieces. Along a stretch, a negative item counts as 0.
    pub fn fold(&mut self, monoid: Monoid, pieces: &[Piece], item: impl Fn(&Num) -> Num) -> Run<Num> {
        let items = pieces.iter().map(|piece| {
            let value = term::choice(piece.is_kept.clone(), item(&piece.value), 0.into());
            let is_safe = piece.along.is_none() || term::is_natural(&value);
            Piece {
                along: piece.along,
                ..Piece::one(if is_safe { value } else { term::binary(BinOp::Max, value, 0.into()) })
            }
        });
        let items = Vec::from_iter(items);
        let is_outer = |node: Node<'_>| node.local().is_some_and(|blank| blank >= term::FIRST_LOOP_BLANK);
        if items.iter().any(|piece| piece.along.is_some() && Node::Num(&piece.value).walk().any(is_outer)) {
            return Err(lacking(words!("a loop over the list within another", "遍历列表时的嵌套循环")));
        }
        Ok(self.joined(monoid, &items)?)
    }

    /// Whether `test` holds of some member.
    pub fn any(&mut self, pieces: &[Piece], test: impl Fn(&Num) -> Cond) -> Run<Cond> {
        let mut found = Vec::new();
        for piece in self.refined(pieces) {
            let holds = Cond::all([piece.is_kept.clone(), test(&piece.value)]);
            if piece.along.is_none() {
                found.push(holds);
            } else if self.explorer.can_hold(&holds)? {
                found.push(term::is_positive(&self.fold(Monoid::Max, &[piece], |value| term::indicator(test(value)))?));
            }
        }
        Ok(Cond::any(found))
    }

    /// What `register` gives on a stretch.
    pub fn total(&mut self, register: &Register, stretch: usize) -> Result<Num> {
        let along = Some(Walk { stretch, step: register.step });
        self.joined(register.monoid, &[Piece { along, ..Piece::one(register.item.clone()) }])
    }

    fn joined(&mut self, monoid: Monoid, items: &[Piece]) -> Result<Num> {
        let items = self.refined(items);
        let mut total = Num::from(0);
        for (Piece { value, along, .. }, offset) in items.iter().zip(self.offsets(&items)) {
            let own = match along {
                Some(walk) if !term::is_zero(value) => {
                    self.unknown_total(Register { monoid, item: value.clone(), step: walk.step }, walk.stretch)?
                }
                _ => value.clone(),
            };
            self.explorer.admit(term::size(Node::Num(&total)))?;
            total = monoid.join(total, &offset, own);
        }
        Ok(total)
    }

    fn unknown_total(&mut self, register: Register, stretch: usize) -> Result<Num> {
        if let Some(known) = self.totals.iter().find(|total| total.stretch == stretch && total.register == register) {
            return Ok(known.value.clone());
        }
        if !self.explorer.registers.contains(&register) {
            self.explorer.registers.push(register.clone());
        }
        let value = self.hide()?;
        self.totals.push(Total { register, stretch, value: value.clone() });
        Ok(value)
    }

    /// What is true of the hidden unknowns, whatever the position.
    pub fn facts(&mut self) -> Result<Vec<Formula>> {
        let mut facts = Vec::new();
        for total in self.totals.clone() {
            if self.stretches[total.stretch].cells.is_some() {
                facts.push(term::equal(&total.value, self.total(&total.register, total.stretch)?));
            }
        }
        for cell in self.stretches.iter().flat_map(|stretch| stretch.cells.iter().flatten()) {
            if let Cell::Named { value, .. } = cell {
                facts.push(within(value, &self.explorer.member_bounds));
            }
        }
        let mut facts = facts.iter().map(|fact| self.explorer.formula(fact)).collect::<Result<Vec<_>>>()?;
        for stretch in 0..self.stretches.len() {
            if self.insight.relates_totals && self.stretches[stretch].cells.is_none() {
                facts.push(self.are_attainable(Walk { stretch, step: Step::Member })?);
                facts.push(self.are_attainable(Walk { stretch, step: Step::Pair })?);
            }
        }
        Ok(facts)
    }

    /// Some run of as many steps has all the totals of this walk.
    fn are_attainable(&mut self, walk: Walk) -> Result<Formula> {
        let is_own = |total: &&Total| total.stretch == walk.stretch && total.register.step == walk.step;
        let (registers, mut values): (Vec<_>, Vec<_>) =
            self.totals.iter().filter(is_own).map(|total| (total.register.clone(), total.value.clone())).unzip();
        if registers.is_empty() {
            return Ok(Formula::Const(true));
        }
        values.insert(0, self.size(&Piece { along: Some(walk), ..Piece::one(MEMBER) }));
        let mut facts = vec![Formula::Accepts(self.explorer.attainable(&registers)?)];
        for (value, unknown) in values.into_iter().zip(held_totals()) {
            facts.push(self.explorer.formula(&term::equal(&Num::Var(unknown), value))?);
        }
        Ok(Formula::exists(&tracks(SCRATCH), Formula::all(facts)))
    }
}

/// The unknowns of [`Explorer::attainable`]: a length, and then totals. Each is followed by one for its next value.
fn held_totals() -> impl Iterator<Item = usize> {
    SCRATCH.skip(term::FIRST_LOOP_BLANK).step_by(2)
}

impl Explorer {
    /// Unknowns for the blanks of any one step, and what is known of them.
    fn any_step(&self) -> (Filling, Cond) {
        let filling = Filling([MEMBER, NEXT, PLACE, MARK].into_iter().zip(SCRATCH.map(Num::Var)).collect());
        let is_legal = Cond::all([MEMBER, NEXT].map(|blank| within(&filling.num(&blank), &self.member_bounds)));
        (filling, is_legal)
    }

    /// False only where `test` holds at no step of any stretch.
    fn can_hold(&mut self, test: &Cond) -> Result<bool> {
        let (filling, is_legal) = self.any_step();
        let test = Cond::all([filling.cond(test), is_legal]);
        Ok(term::has_blanks(Node::Cond(&test)) || !self.set(&test)?.is_empty())
    }

    /// A set that has the length and the totals of every run of steps.
    fn attainable(&mut self, registers: &[Register]) -> Result<Dfa> {
        if let Some(known) = self.attainable.get(registers) {
            return Ok(known.clone());
        }
        let unknowns = Vec::from_iter(held_totals().take(registers.len() + 1));
        if unknowns.len() <= registers.len() {
            return Err(Error::Outside(words!("so many folds", "这么多的累计")));
        }
        let len = Num::Var(unknowns[0]);
        let (filling, is_legal) = self.any_step();
        let mut counters = vec![Counter { unknown: unknowns[0], drift: Drift::Always }];
        let mut step = vec![is_legal, term::equal(&counters[0].next(), term::plus(&len, 1))];
        for (register, &unknown) in registers.iter().zip(&unknowns[1..]) {
            let counter = Counter { unknown, drift: register.monoid.drift() };
            let item = filling.num(&register.item);
            step.push(term::equal(&counter.next(), register.monoid.join(Num::Var(unknown), &len, item)));
            counters.push(counter);
        }
        let step = Formula::exists(&tracks(SCRATCH.start..unknowns[0]), self.formula(&Cond::all(step))?);
        let step = self.compile(&step)?;
        let empty = self.set(&Cond::all(unknowns.iter().map(|&unknown| term::equal(&Num::Var(unknown), 0))))?;
        let all = self.set(&Cond::Const(true))?;
        let attainable = self.closure(empty, &step, &counters, &all)?;
        self.attainable.insert(registers.to_vec(), attainable.clone());
        Ok(attainable)
    }
}
