//! A game as its program sees it: which params come from the input, what the limits say about every number, and where
//! play can go.

use whowins_analysis::{End, Facts, Interval, Reach, SetParam};
use whowins_budget::{Budget, Stop};
use whowins_contest::domain::{Amount, Cases, Domain, leaf, mentions};
use whowins_prove::Goal;
use whowins_rules::format::Slot;
use whowins_rules::{CmpOp, Convention, Game, Instance, MoveRule, Node, Num, ParamDefault, ParamValue, Rules, Set};

use crate::{Fit, Unfit};

/// A limit may use a param whose own limit or default comes later, so all are read this many times.
const LEARNING_ROUNDS: usize = 3;

pub(crate) struct Problem<'a> {
    pub game: &'a Game,
    pub domain: &'a Domain,
    /// With the defaults of the params that are read.
    pub instance: Instance,
    /// Over the params where some are read.
    pub rules: Rules,
    /// About the params, the inputs and the counts.
    pub facts: Facts,
    pub reach: Reach,
}

impl<'a> Problem<'a> {
    pub fn new(domain: &'a Domain, instance: &Instance, budget: &Budget) -> Result<Problem<'a>, Stop> {
        let game = &*domain.setup.game;
        let mut rules = if reads_params(domain) { game.rules.clone() } else { instance.rules().clone() };
        rules.moves = rules.moves.iter().map(MoveRule::tightened).collect();
        let mut facts = Facts::new(game.params.len(), budget);
        for _ in 0..LEARNING_ROUNDS {
            learn_unread_params(&mut facts, domain, instance);
            learn_limits(&mut facts, domain);
        }
        facts.check()?;
        let about_play = facts.drawing_on(budget);
        let reach = Reach::prove(game, &rules, &about_play);
        about_play.check()?;
        Ok(Problem { game, domain, instance: instance.clone(), rules, facts, reach })
    }

    /// The most that an amount can be.
    pub fn most(&self, amount: &Amount) -> f64 {
        most(&self.facts, self.game, amount)
    }

    pub fn reads_params(&self) -> bool {
        reads_params(self.domain)
    }

    /// The name of a number that is read and has no limit.
    pub fn unlimited_name(&self) -> Option<&str> {
        let entry = self.domain.entries.iter().find(|entry| !entry.declared && !entry.counts)?;
        Some(self.game.slot_name(entry.slot))
    }

    /// What a theorem must say about one list of inputs.
    pub fn goal(&self) -> Goal {
        if self.reads_parts() { Goal::Grundy } else { Goal::Outcome }
    }

    /// Whether a case is a sum of several lists of inputs.
    pub fn reads_parts(&self) -> bool {
        self.game.format.reads_parts()
    }

    /// Whether answers are put together from parts, so that only Grundy values will do.
    pub fn needs_grundy(&self) -> bool {
        self.reads_parts() || !self.rules.starts_single()
    }

    pub fn require_grundy_values(&self) -> Fit<()> {
        if self.game.is_plain() && self.rules.convention() == Convention::Normal {
            return Ok(());
        }
        Err(Unfit::because("sums and splits are solved by xor, which needs a plain game under normal play"))
    }

    pub fn require_no_set_input(&self) -> Fit<()> {
        let reads_set = self.domain.entries.iter().any(|entry| entry.is_set());
        if reads_set { Err(Unfit::because("the input gives a set")) } else { Ok(()) }
    }
}

fn reads_params(domain: &Domain) -> bool {
    domain.entries.iter().any(|entry| matches!(entry.slot, Slot::Param(_)))
}

fn most(facts: &Facts, game: &Game, amount: &Amount) -> f64 {
    match amount {
        Amount::Fixed(count) => End::At(count.clone()).to_f64(),
        Amount::Read(slot) => facts.range(&leaf(game, *slot)).high.to_f64(),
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
                let read = SetParam::Read { members: facts.members(&within), most: most(facts, game, length) };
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
