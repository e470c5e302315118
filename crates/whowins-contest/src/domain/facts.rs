//! What the limits say about every number, and so whether a game stays on natural numbers within them.

use whowins_analysis::{End, Facts, Interval, SetParam};
use whowins_budget::{Budget, Stop};

use whowins_rules::format::Slot;
use whowins_rules::{CmpOp, Game, Instance, Node, Num, ParamDefault, ParamValue, Set};

use super::{Amount, Cases, Domain, leaf, mentions};

/// A limit may use a param whose own limit or default comes later, so all are read this many times.
const LEARNING_ROUNDS: usize = 3;

impl Amount {
    /// The most that it can be.
    pub fn most(&self, facts: &Facts, game: &Game) -> f64 {
        match self {
            Amount::Fixed(count) => End::At(count.clone()).to_f64(),
            Amount::Read(slot) => facts.range(&leaf(game, *slot)).high.to_f64(),
        }
    }
}

impl Domain {
    /// What holds of the params, the inputs and the counts. `instance` has the params that are not read.
    pub fn facts(&self, instance: &Instance, budget: &Budget) -> Result<Facts, Stop> {
        let mut facts = Facts::new(self.setup.game.params.len(), budget);
        for _ in 0..LEARNING_ROUNDS {
            learn_unread_params(&mut facts, self, instance);
            learn_limits(&mut facts, self);
        }
        facts.check().map(|()| facts)
    }

    /// Whether no input can make a range of the state reach below 0.
    pub(super) fn has_natural_ranges(&self, instance: &Instance) -> Result<bool, Stop> {
        let game = &*self.setup.game;
        let lows = game.state.iter().flat_map(|variable| &variable.range).map(|(low, _)| low);
        let is_read = |low: &&Num| self.entries.iter().any(|entry| mentions(game, Node::Num(low), entry.slot));
        let varying: Vec<_> = lows.filter(is_read).collect();
        if varying.is_empty() {
            return Ok(true);
        }
        let facts = self.facts(instance, &self.budget)?;
        let are_natural = varying.into_iter().all(|low| facts.proves(low, CmpOp::Ge, &0.into()));
        facts.check().map(|()| are_natural)
    }
}

/// A param that is not read has its value in `instance`, unless its default uses one that is.
fn learn_unread_params(facts: &mut Facts, domain: &Domain, instance: &Instance) {
    let game = &*domain.setup.game;
    for (index, param) in game.params.iter().enumerate() {
        if domain.find(Slot::Param(index)).is_some() {
            continue;
        }
        let has_default = domain.setup.overrides[index].is_none();
        let varies = |default| has_default && domain.entries.iter().any(|entry| mentions(game, default, entry.slot));
        match (&param.default, &instance.params()[index]) {
            (ParamDefault::Set(default), _) if varies(Node::Set(default)) => {
                facts.learn_set_param(index, SetParam::Defined(default.clone()));
            }
            (ParamDefault::Number(default), _) if varies(Node::Num(default)) => {
                facts.compare(&Num::Param(index), CmpOp::Eq, default);
            }
            (_, ParamValue::Data(_)) => {}
            (_, ParamValue::Set(value)) => facts.learn_set_param(index, SetParam::Defined(Set::Const(value.clone()))),
            (_, ParamValue::Number(value)) => facts.compare(&Num::Param(index), CmpOp::Eq, &value.clone().into()),
        }
    }
}

fn learn_limits(facts: &mut Facts, domain: &Domain) {
    let game = &*domain.setup.game;
    for entry in domain.entries.iter().chain(&domain.case_count) {
        let within = Set::Range(entry.low.clone(), entry.high.clone());
        match (entry.slot, &entry.length) {
            (Slot::Param(index), Some(length)) => {
                let read = SetParam::Read { members: facts.members(&within), most: length.most(facts, game) };
                facts.learn_set_param(index, read);
            }
            (slot, _) => facts.include(&leaf(game, slot), &within),
        }
    }
    if let Cases::Each(input, set) = &domain.layout.cases {
        facts.include(&Num::Var(*input), set);
        for limit in game.format.limits.iter().filter(|limit| limit.slot == Slot::Input(*input)) {
            facts.include(&Num::Var(*input), &Set::Range(limit.low.clone(), limit.high.clone()));
        }
    }
    for index in 0..game.inputs.len() + game.format.counts.len() {
        facts.confine(&Num::Var(index), &Interval::NATURALS);
    }
}
