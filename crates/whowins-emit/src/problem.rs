//! A game as its program sees it: which params come from the input, and what the limits say about every number.

use std::rc::Rc;

use whowins_prove::Goal;
use whowins_rules::format::{Amount, Cases, Field, Slot};
use whowins_rules::{CmpOp, Cond, Game, Instance, MoveRule, Node, Num, ParamDefault, ParamValue, PartRule, Rules, Set};

use super::analysis::{End, Facts, Interval, SetParam};
use super::code::{Expr, Term, choice};
use super::lower::{Scope, Writer};
use super::{Fit, Unfit};
use whowins_contest::domain::{Domain, leaf, mentions};

/// Writes the value of a legal position.
type ValueAt<'v> = &'v mut dyn FnMut(&mut Writer<'_>, &Scope, &[Num]) -> Fit<Expr>;

pub(super) struct Problem<'a> {
    pub(super) game: &'a Game,
    pub(super) domain: &'a Domain,
    /// With the defaults of the params that are read.
    pub(super) instance: Instance,
    /// Over the params where some are read.
    pub(super) rules: Rules,
    /// Over the inputs and the counts.
    pub(super) facts: Facts,
}

impl<'a> Problem<'a> {
    pub(super) fn new(domain: &'a Domain, instance: Instance) -> Problem<'a> {
        let game = &*domain.setup.game;
        let reads_params = domain.entries.iter().any(|entry| matches!(entry.slot, Slot::Param(_)));
        let mut rules = if reads_params { game.rules.clone() } else { instance.rules().clone() };
        rules.moves = rules.moves.iter().map(MoveRule::tightened).collect();
        let mut problem = Problem { game, domain, instance, rules, facts: Facts::new() };
        problem.facts.sets = Rc::new(vec![Some(SetParam::Read(Interval::ALL, f64::INFINITY)); game.params.len()]);
        // A limit may use a param whose own limit or default comes later.
        for _ in 0..3 {
            problem.learn_params();
            problem.learn_limits();
        }
        problem
    }

    fn learn_params(&mut self) {
        for (index, param) in
            self.game.params.iter().enumerate().filter(|&(index, _)| self.domain.find(Slot::Param(index)).is_none())
        {
            let varies = |node| {
                self.domain.setup.overrides[index].is_none()
                    && self.domain.entries.iter().any(|entry| mentions(self.game, node, entry.slot))
            };
            let set = match (&param.default, &self.instance.params()[index]) {
                (ParamDefault::Set(default), _) if varies(Node::Set(default)) => default.clone(),
                (_, ParamValue::Set(value)) => Set::Const(value.clone()),
                (default, ParamValue::Number(value)) => {
                    let value = match default {
                        ParamDefault::Number(default) if varies(Node::Num(default)) => default.clone(),
                        _ => value.clone().into(),
                    };
                    self.facts.compare(&Num::Param(index), CmpOp::Eq, &value);
                    continue;
                }
            };
            Rc::make_mut(&mut self.facts.sets)[index] = Some(SetParam::Defined(set));
        }
    }

    fn learn_limits(&mut self) {
        for entry in self.domain.entries.iter().chain(&self.domain.case_count) {
            let within = Set::Range(entry.low.clone(), entry.high.clone());
            match (entry.slot, &entry.length) {
                (Slot::Param(index), Some(length)) => {
                    let read = SetParam::Read(self.facts.members(&within), self.most(length));
                    Rc::make_mut(&mut self.facts.sets)[index] = Some(read);
                }
                (slot, _) => self.facts.include(&leaf(self.game, slot), &within),
            }
        }
        if let Cases::Each(input, set) = &self.game.format.cases {
            self.facts.include(&Num::Var(*input), set);
            for limit in self.game.format.limits.iter().filter(|limit| limit.slot == Slot::Input(*input)) {
                self.facts.include(&Num::Var(*input), &Set::Range(limit.low.clone(), limit.high.clone()));
            }
        }
        for index in 0..self.game.inputs.len() + self.game.format.counts.len() {
            self.facts.confine(&Num::Var(index), &Interval::new(0, End::Above));
        }
    }

    /// The most that an amount can be.
    pub(super) fn most(&self, amount: &Amount) -> f64 {
        match amount {
            Amount::Fixed(count) => End::At(count.clone()).to_f64(),
            Amount::Read(slot) => self.facts.range(&leaf(self.game, *slot)).high.to_f64(),
        }
    }

    pub(super) fn reads_params(&self) -> bool {
        self.domain.entries.iter().any(|entry| matches!(entry.slot, Slot::Param(_)))
    }

    /// What a theorem must say about one list of inputs.
    pub(super) fn goal(&self) -> Goal {
        if self.reads_parts() { Goal::Grundy } else { Goal::Outcome }
    }

    /// Whether a case is a sum of several lists of inputs.
    pub(super) fn reads_parts(&self) -> bool {
        self.game.format.header.iter().chain(&self.game.format.fields).any(|field| matches!(field, Field::Parts(..)))
    }

    /// Whether answers are put together from parts, so that only Grundy values will do.
    pub(super) fn needs_grundy(&self) -> bool {
        self.reads_parts() || !self.rules.starts_single()
    }

    pub(super) fn require_grundy_values(&self) -> Fit<()> {
        if self.game.is_plain() && self.rules.convention() == whowins_rules::Convention::Normal {
            return Ok(());
        }
        Err(Unfit::Because("sums and splits are solved by xor, which needs a plain game under normal play".to_owned()))
    }

    /// The conditions under which `target` is a legal position.
    pub(super) fn legality(&self, target: &[Num]) -> Vec<(Num, CmpOp, Num)> {
        let mut tests = Vec::new();
        for (index, coordinate) in target.iter().enumerate() {
            let range = self.game.state.get(index).and_then(|variable| variable.range.clone());
            tests.push((coordinate.clone(), CmpOp::Ge, range.as_ref().map_or(0.into(), |range| range.0.clone())));
            tests.push((coordinate.clone(), CmpOp::Ge, 0.into()));
            tests.extend(range.map(|range| (coordinate.clone(), CmpOp::Le, range.1)));
        }
        tests
    }

    /// `facts`, where `part` is there and is legal.
    pub(super) fn with_part(&self, facts: &Facts, part: &PartRule) -> Facts {
        let mut facts = facts.clone();
        part.copies.iter().for_each(|copies| facts.compare(copies, CmpOp::Gt, &0.into()));
        self.legality(&part.target).iter().for_each(|(a, op, b)| facts.compare(a, *op, b));
        facts
    }

    /// The range of each coordinate over all starts. A start that is not legal is an error, and has no right answer.
    pub(super) fn start_box(&self) -> Vec<Interval> {
        let mut ranges = vec![Interval::EMPTY; self.game.width()];
        for part in &self.rules.start {
            let facts = self.with_part(&self.facts, part);
            for (range, coordinate) in ranges.iter_mut().zip(&part.target) {
                *range = range.hull(&facts.range(coordinate).meet(&Interval::new(0, End::Above)));
            }
        }
        ranges
    }

    /// The xor of `value` over legal `parts`; for one plain part, just its value.
    pub(super) fn combined(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        parts: &[PartRule],
        value: ValueAt<'_>,
    ) -> Fit<Expr> {
        let mut total = Expr::from(0);
        for part in parts {
            let mut inner = scope.clone();
            inner.facts = self.with_part(&scope.facts, part);
            if inner.facts.is_impossible() && part.copies.is_some() {
                continue;
            }
            let odd = |copies: &Num| {
                let positive = copies.clone().compare(CmpOp::Gt, 0);
                let natural = scope.facts.range(copies).at_least(0);
                Cond::all([
                    if natural { Cond::Const(true) } else { positive },
                    copies.clone().op(whowins_rules::BinOp::Mod, 2).compare(CmpOp::Eq, 1),
                ])
            };
            let counts = writer.cond(scope, &part.copies.as_ref().map_or(Cond::Const(true), odd))?;
            total = total.op(super::code::Op::BitXor, choice(counts, value(writer, &inner, &part.target)?, 0));
        }
        Ok(total)
    }
}
