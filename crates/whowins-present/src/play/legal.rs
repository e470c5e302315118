//! Whether a typed move is legal, without walking through the 10¹⁸ that a heap may offer.
//!
//! Where a target is linear in a loop's variable, the typed numbers say which values it can have; only those are
//! tried. Any other loop is walked.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use whowins_rules::{Calculator, Clause, Cond, Int, Linear, MoveRule, Num, Position, Sum};

use super::Referee;
use whowins_engine::{Fallible, Move};

struct Search<'a> {
    referee: &'a mut Referee,
    calculator: Calculator,
    position: Position<'a>,
    /// Tidy, and without `turn`.
    typed: &'a Sum,
    bound: Vec<(usize, Int)>,
}

impl Search<'_> {
    /// The only values of that loop's variable that can give the typed sum, if the targets tell.
    fn candidates(&self, rule: &MoveRule, slot: usize) -> Option<Vec<Int>> {
        let known = |leaf: &Num| match leaf {
            Num::Var(index) => Some(Num::Const(self.position.numbers()[*index].clone())),
            Num::Local(other) => {
                self.bound.iter().find(|bound| bound.0 == *other).map(|bound| Num::Const(bound.1.clone()))
            }
            _ => None,
        };
        let width = self.referee.instance.game().state.len();
        let certain = rule.parts.iter().filter(|part| part.copies.is_none());
        certain.flat_map(|part| part.target[..width].iter().enumerate()).find_map(|(index, coordinate)| {
            let Linear { terms, constant } = Linear::of(&coordinate.substitute(&known));
            let [(atom, factor)] = &terms[..] else { return None };
            // An empty heap need not be typed.
            let values = self.typed.parts().map(|part| part.0.numbers()[index].clone()).chain([Int::ZERO]);
            let solved =
                values.filter_map(|value| (&value - &constant).div_mod(factor).filter(|split| split.1.is_zero()));
            (*atom == Num::Local(slot)).then(|| solved.map(|split| split.0).collect())
        })
    }

    fn leaves(&mut self, rule: &MoveRule) -> Fallible<Option<Sum>> {
        let mut left = Sum::default();
        for part in &rule.parts {
            let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| self.calculator.num(copies))?;
            if copies > Int::ZERO {
                let target = part.target.iter().map(|num| self.calculator.num(num)).collect::<Fallible<Vec<_>>>()?;
                if !self.referee.instance.is_legal(Position::new(&target)) {
                    return Ok(None);
                }
                left.push(Position::new(&target), copies);
            }
        }
        Ok((self.referee.as_typed(&left)? == *self.typed).then_some(left))
    }

    fn run(&mut self, rule: &MoveRule, clauses: &[Clause]) -> Fallible<Option<Sum>> {
        let (slot, set, rest) = match clauses.split_first() {
            None => return self.leaves(rule),
            Some((Clause::Each(..), _)) => return Ok(None),
            Some((Clause::If(test), rest)) => {
                return if self.calculator.cond(test)? { self.run(rule, rest) } else { Ok(None) };
            }
            Some((Clause::For(slot, set), rest)) => (*slot, set, rest),
        };
        let attempt = |search: &mut Search, value: Int| {
            search.calculator.bind(slot, value.clone());
            search.bound.push((slot, value));
            let found = search.run(rule, rest);
            search.bound.pop();
            found
        };
        let mut found = None;
        if let Some(candidates) = self.candidates(rule, slot) {
            for value in candidates {
                if found.is_none() && self.calculator.cond(&Cond::In(Num::Const(value.clone()), set.clone()))? {
                    found = attempt(self, value)?;
                }
            }
        } else {
            let mut walker = Calculator::new(self.referee.instance.params(), &self.referee.budget);
            walker.at(self.position.numbers());
            self.bound.iter().for_each(|(slot, value)| walker.bind(*slot, value.clone()));
            let _ = walker.run(&clauses[..1], &mut |walker| {
                found = attempt(self, walker.num(&Num::Local(slot))?)?;
                Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        Ok(found)
    }
}

impl Referee {
    /// The form in which a sum is compared with what was typed: tidy, and without `turn`.
    fn as_typed(&mut self, sum: &Sum) -> Fallible<Sum> {
        let game = self.instance.game();
        match sum.single() {
            Some(position) => Ok(Sum::of(Position::new(&position.numbers()[..game.state.len()]))),
            None => self.tidy(sum),
        }
    }

    /// The legal turns among typed ones, each result once.
    pub(super) fn legal_among(&mut self, typed: &[Move], sum: &Sum) -> Fallible<Vec<Move>> {
        let mut legal = BTreeMap::new();
        for step in typed {
            if let Some(left) = self.find_move(step.origin(sum), &step.left)? {
                let step = Move::plain(step.part, left);
                legal.entry(self.tidy(&step.after(sum))?).or_insert(step);
            }
        }
        Ok(legal.into_values().collect())
    }

    /// What a legal move from `position` leaves, if it is `typed` but for order, empty heaps and `turn`.
    fn find_move(&mut self, position: Position<'_>, typed: &Sum) -> Fallible<Option<Sum>> {
        let instance = self.instance.clone();
        let typed = self.as_typed(typed)?;
        let mut calculator = Calculator::new(instance.params(), &self.budget);
        calculator.at(position.numbers());
        let mut search = Search { referee: self, calculator, position, typed: &typed, bound: Vec::new() };
        let found = instance.tightened_moves().iter().find_map(|rule| search.run(rule, &rule.clauses).transpose());
        found.transpose().map_err(|error| error.map_input(|cause| cause.within(&instance.game().source)))
    }
}
