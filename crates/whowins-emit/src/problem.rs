//! A game as its program sees it: which params come from the input, what the limits say about every number, and where
//! play can go.

use whowins_analysis::{Facts, Interval, Reach};
use whowins_budget::{Budget, Stop};
use whowins_contest::domain::{Amount, Domain};
use whowins_prove::Goal;
use whowins_rules::format::Slot;
use whowins_rules::{Convention, Game, Instance, Rules};
use whowins_words::words;

use crate::divisibility::{cut_off_misses, over_divisors, with_lemmas};
use crate::{Fit, Resources, Unfit};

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
    pub resources: Resources,
}

impl<'a> Problem<'a> {
    pub fn new(
        domain: &'a Domain,
        instance: &Instance,
        resources: Resources,
        budget: &Budget,
    ) -> Result<Problem<'a>, Stop> {
        let game = &*domain.setup.game;
        let mut rules = if reads_params(domain) { game.rules.clone() } else { instance.rules().clone() };

        let facts = domain.facts(instance, budget)?;
        let about_play = facts.drawing_on(budget);
        let anywhere = about_play.about_params().inside(&(0..game.width()).map(|_| Interval::NATURALS).collect());
        rules.moves = rules.moves.iter().map(|rule| over_divisors(rule, &anywhere).tightened()).collect();
        cut_off_misses(game, &mut rules);
        let explained = Rules { moves: rules.moves.iter().map(with_lemmas).collect(), ..rules.clone() };
        let reach = Reach::prove(game, &explained, &about_play);
        about_play.check()?;
        Ok(Problem { game, domain, instance: instance.clone(), rules, facts, reach, resources })
    }

    /// The most that an amount can be.
    pub fn most(&self, amount: &Amount) -> f64 {
        amount.most(&self.facts, self.game)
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

    /// What a law must say about one position. One about misère sums knows no Grundy values.
    pub fn law_goal(&self) -> Goal {
        if self.instance.has_grundy_values() { self.goal() } else { Goal::Outcome }
    }

    /// Whether a case is a sum of several lists of inputs.
    pub fn reads_parts(&self) -> bool {
        self.game.format.reads_parts()
    }

    /// Whether answers are put together from parts, so that only Grundy values will do.
    pub fn needs_grundy(&self) -> bool {
        self.reads_parts() || !self.rules.starts_single()
    }

    /// Whether play is misère, and a start or a move leaves a sum.
    pub fn has_misere_sums(&self) -> bool {
        self.rules.convention() == Convention::Misere && (self.needs_grundy() || self.rules.has_splits())
    }

    pub fn require_grundy_values(&self) -> Fit<()> {
        if self.game.is_plain() && self.rules.convention() == Convention::Normal {
            return Ok(());
        }
        Err(Unfit::no_grundy_values())
    }

    pub fn require_no_set_input(&self) -> Fit<()> {
        let reads_set = self.domain.entries.iter().any(|entry| entry.is_set());
        if reads_set { Err(Unfit::because(words!("the input gives a set", "输入中含有集合"))) } else { Ok(()) }
    }
}

fn reads_params(domain: &Domain) -> bool {
    domain.entries.iter().any(|entry| matches!(entry.slot, Slot::Param(_)))
}
