//! A statement about every legal position that has been established.

use std::sync::{Arc, OnceLock};

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{self as rules, Instance, Int, Outcome, Position, Sum};
use whowins_words::Words;

use crate::error::{Error, Result, optional};
use crate::translation::Model;
use crate::{Argument, Goal, LegalValues, PeriodicTable, Values, outcome_of};

#[derive(Debug)]
pub(crate) enum Knowledge {
    Automatic(Values),
    Periodic(PeriodicTable),
}

impl Knowledge {
    fn goal(&self) -> Goal {
        match self {
            Knowledge::Automatic(values) => values.goal(),
            Knowledge::Periodic(table) => table.goal,
        }
    }
}

/// The value of every legal position of one instance. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Theorem {
    established: Arc<Established>,
    /// What was asked; the theorem may know Grundy values where only outcomes were.
    asked: Goal,
    pub(crate) memo: Arc<Memo>,
}

/// The automata for what was asked, once they are made.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    pub(crate) positions: OnceLock<LegalValues>,
    pub(crate) inputs: OnceLock<LegalValues>,
    /// The moves that leave each outcome, and then those that leave a given nimber.
    pub(crate) good_moves: [OnceLock<Vec<whowins_logic::Dfa>>; 4],
}

/// Keeps a success only, so that a call with more budget tries again.
pub fn remembered<T, E>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}

#[derive(Debug)]
struct Established {
    instance: Instance,
    knowledge: Knowledge,
    argument: Argument,
    trusted_kernel: Option<Words>,
    model: OnceLock<Arc<Model>>,
}

impl Theorem {
    /// Only an [`Argument`] calls this. Each assumes that players take turns for an outcome, on natural numbers.
    pub(crate) fn new(
        instance: &Instance,
        knowledge: Knowledge,
        argument: Argument,
        trusted_kernel: Option<Words>,
    ) -> Result<Theorem> {
        if !instance.plays_on_numbers() {
            return Err(Error::data());
        }
        let asked = knowledge.goal();
        let established =
            Established { instance: instance.clone(), knowledge, argument, trusted_kernel, model: OnceLock::new() };
        Ok(Theorem { established: Arc::new(established), asked, memo: Arc::default() })
    }

    /// Keeps the translation of the rules, which corollaries need too.
    pub(crate) fn with_model(self, model: &Arc<Model>) -> Theorem {
        self.established.model.get_or_init(|| Arc::clone(model));
        self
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
        self.knowledge().goal()
    }

    /// The game, with its params.
    pub fn instance(&self) -> &Instance {
        &self.established.instance
    }

    /// What it rests on.
    pub fn argument(&self) -> &Argument {
        &self.established.argument
    }

    /// The kernel whose table it rests on, where that was too large to check again.
    pub fn trusted_kernel(&self) -> Option<&Words> {
        self.established.trusted_kernel.as_ref()
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.established.knowledge
    }

    pub(crate) fn known_model(&self) -> Option<&Model> {
        self.established.model.get().map(Arc::as_ref)
    }

    /// The rules as formulas.
    pub fn model(&self, budget: &Budget) -> Result<&Model> {
        remembered(&self.established.model, || Ok(Arc::new(Model::new(self.instance(), budget)?))).map(Arc::as_ref)
    }

    /// What it knows, as an automaton on positions. A period can be written in any base, so that tries `preferred`.
    pub fn values(&self, preferred: Option<Numeration>, budget: &Budget) -> Result<Values> {
        match (self.knowledge(), preferred) {
            (Knowledge::Automatic(values), _) => Ok(values.clone()),
            (Knowledge::Periodic(table), Some(Numeration::Base(base))) => table.to_values(base, budget),
            (Knowledge::Periodic(table), _) => table.to_values(2, budget),
        }
    }

    fn at(&self, position: Position<'_>, budget: &Budget) -> Result<Option<Int>, rules::Error> {
        match self.knowledge() {
            _ if position.numbers().len() != self.instance().width() || !self.instance().is_legal(position) => Ok(None),
            Knowledge::Automatic(values) => optional(values.at(position.numbers(), budget)).map(Option::flatten),
            Knowledge::Periodic(table) => Ok(table.at(position).map(Int::from)),
        }
    }

    /// The Grundy value of a sum of legal positions, where the theorem knows those.
    pub fn grundy(&self, sum: &Sum, budget: &Budget) -> Result<Option<Int>, rules::Error> {
        if self.knows() != Goal::Grundy {
            return Ok(None);
        }
        let mut total = Int::ZERO;
        for (position, _) in sum.parts().filter(|(_, copies)| copies.is_odd()) {
            let Some(value) = self.at(position, budget)? else { return Ok(None) };
            total = &total ^ &value;
        }
        Ok(Some(total))
    }

    /// The outcome of a legal position, or of a sum where the theorem knows Grundy values.
    pub fn outcome(&self, sum: &Sum, budget: &Budget) -> Result<Option<Outcome>, rules::Error> {
        Ok(match (self.knows(), sum.single()) {
            (Goal::Grundy, _) => self.grundy(sum, budget)?.map(|value| outcome_of(value.is_zero())),
            (Goal::Outcome, Some(position)) => {
                self.at(position, budget)?.and_then(|code| Outcome::ALL.get(code.to_usize()?).copied())
            }
            (Goal::Outcome, None) => None,
        })
    }
}
