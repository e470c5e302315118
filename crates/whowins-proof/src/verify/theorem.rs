//! A statement about every legal position that has been proved.

use std::sync::{Arc, OnceLock};

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Error, Instance, Int, Outcome, Sum};
use whowins_table::TakeAndBreak;

use super::{Ranking, Side};
use crate::answers::Memo;
use crate::failure::{Attempt, optional};
use crate::layout::Repeating;
use crate::logic::Model;
use crate::values::{Goal, Values, outcome_of};

/// The trusted rule that a theorem rests on, and what was checked.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Method {
    /// Automata decided that the values follow the rules at every position, and that every move lowers the ranking.
    /// With `idle`, play may loop: only best play lowers it, and the moves of that side need only not raise it.
    Induction { numeration: Numeration, ranking: Ranking, idle: Option<Side> },
    /// The values of the heaps below `computed` repeat, and automata decided that from there on the moves do.
    Shift { ranking: Ranking, preperiod: usize, period: usize, computed: usize },
    /// The rules are an octal game, and the values of the heaps below `computed` meet the Guy–Smith criterion.
    GuySmith { game: TakeAndBreak, preperiod: usize, period: usize, computed: usize },
    /// There are finitely many positions, and all were solved.
    Exhaustion { positions: usize },
}

#[derive(Debug)]
pub(crate) enum Knowledge {
    Automatic(Values),
    Periodic(Repeating),
}

/// The value of every legal position of one instance. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Theorem {
    proved: Arc<Proved>,
    /// What was asked; the theorem may know Grundy values where only outcomes were.
    pub(crate) asked: Goal,
    pub(crate) memo: Arc<Memo>,
}

#[derive(Debug)]
struct Proved {
    instance: Instance,
    knowledge: Knowledge,
    method: Method,
    model: OnceLock<Arc<Model>>,
}

impl Theorem {
    pub(super) fn new(
        instance: &Instance,
        knowledge: Knowledge,
        method: Method,
        model: Option<&Arc<Model>>,
    ) -> Theorem {
        let model = model.cloned().map_or_else(OnceLock::new, OnceLock::from);
        let proved = Arc::new(Proved { instance: instance.clone(), knowledge, method, model });
        Theorem { proved, asked: Goal::Grundy, memo: Arc::default() }.asking(Goal::Grundy)
    }

    /// The same theorem, whose formulas, period and automaton are about `goal`, as far as it knows that.
    #[must_use]
    pub fn asking(&self, goal: Goal) -> Theorem {
        Theorem { asked: if goal == Goal::Grundy { self.knows() } else { goal }, memo: Arc::default(), ..self.clone() }
    }

    /// What its formulas, period and automaton are about.
    pub fn goal(&self) -> Goal {
        self.asked
    }

    /// Whether it knows Grundy values, or only outcomes.
    pub fn knows(&self) -> Goal {
        match self.knowledge() {
            Knowledge::Automatic(values) => values.goal(),
            Knowledge::Periodic(table) => table.goal,
        }
    }

    /// The game, with its params.
    pub fn instance(&self) -> &Instance {
        &self.proved.instance
    }

    /// What it rests on.
    pub fn method(&self) -> &Method {
        &self.proved.method
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.proved.knowledge
    }

    pub(crate) fn known_model(&self) -> Option<&Model> {
        self.proved.model.get().map(Arc::as_ref)
    }

    pub(crate) fn model(&self, budget: &Budget) -> Attempt<&Model> {
        crate::answers::remembered(&self.proved.model, || Ok(Arc::new(Model::new(self.instance(), budget)?)))
            .map(Arc::as_ref)
    }

    /// What it knows, as an automaton on positions. A period can be written in any base, so that tries `preferred`.
    pub fn values(&self, preferred: Option<Numeration>, budget: &Budget) -> Attempt<Values> {
        match (self.knowledge(), preferred) {
            (Knowledge::Automatic(values), _) => Ok(values.clone()),
            (Knowledge::Periodic(table), Some(Numeration::Base(base))) => table.to_values(base, budget),
            (Knowledge::Periodic(table), _) => table.to_values(2, budget),
        }
    }

    fn at(&self, position: &[Int], budget: &Budget) -> Result<Option<Int>, Error> {
        match self.knowledge() {
            _ if position.len() != self.instance().width() || !self.instance().is_legal(position) => Ok(None),
            Knowledge::Automatic(values) => optional(values.at(position, budget)).map(Option::flatten),
            Knowledge::Periodic(table) => Ok(table.at(position).map(Int::from)),
        }
    }

    /// The Grundy value of a sum of legal positions, where the theorem knows those.
    pub fn grundy(&self, sum: &Sum, budget: &Budget) -> Result<Option<Int>, Error> {
        let mut total = Some(Int::ZERO).filter(|_| self.knows() == Goal::Grundy);
        for (position, _) in sum.parts().filter(|part| part.1.is_odd()) {
            let Some(so_far) = total else { break };
            total = self.at(position, budget)?.map(|value| &so_far ^ &value);
        }
        Ok(total)
    }

    /// The outcome of a legal position, or of a sum where the theorem knows Grundy values.
    pub fn outcome(&self, sum: &Sum, budget: &Budget) -> Result<Option<Outcome>, Error> {
        Ok(match (self.knows(), sum.single()) {
            (Goal::Grundy, _) => self.grundy(sum, budget)?.map(|value| outcome_of(value.is_zero())),
            (Goal::Outcome, Some(position)) => {
                self.at(position, budget)?.and_then(|code| Outcome::ALL.get(code.to_usize()?).copied())
            }
            (Goal::Outcome, None) => None,
        })
    }
}
