//! Recurrences: theorems about a *shape* of moves, whose values are quick to work out.
//!
//! A shape has its own numbers, which are terms over the position. Its theorem is proved once, in its module. What is
//! checked for each game is a list of [`Duties`]: mostly, that the rules have exactly the moves and the endings of the
//! shape. Each move of either is then matched by one of the other, so both give a position the same value.

mod closed;
mod duties;
mod dwindling;
mod euclid;
mod halving;
mod last_take;
mod lines;
mod series;
mod share;
mod site;

mod sums;
pub mod terms;
mod wythoff;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use closed::ClosedForm;
pub use duties::{Case, Demand, Duties, Duty};
pub use dwindling::Dwindling;
pub use euclid::Euclid;
pub use halving::Halving;
use last_take::Bases;
pub use last_take::LastTake;
pub use lines::Lines;
pub use share::Share;
use site::Site;
use whowins_budget::Budget;
use whowins_rules::{Cond, Convention, Error, Family, Int, ParamValue, Sum};
use whowins_words::{Words, words};
pub use wythoff::Wythoff;

use super::{Choice, Entailment, Obligation, Play, Valuation};
use crate::Goal;

/// A shape of moves, with its terms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a law has one")]
#[allow(missing_docs)]
pub enum Shape {
    Share(Share),
    Dwindling(Dwindling),
    LastTake(LastTake),
    Euclid(Euclid),
    Lines(Lines),
    Wythoff(Wythoff),
    Halving(Halving),
}

/// That a family has a shape. Nothing here says that it is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Its premises, over the free params alone.
    pub given: Vec<Cond>,
    /// It is about the legal positions at which these hold.
    pub within: Vec<Cond>,
    /// Whether the player to move wins where the shape has no move.
    pub is_misere: bool,
    /// The shape.
    pub shape: Shape,
}

/// What a theorem gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Knows {
    Outcomes,
    Grundy,
    /// Grundy values under both conventions, and the game is tame.
    Tame,
}

/// The theorem about a shape.
trait Theory {
    fn knows(&self) -> Knows;

    /// Lists what it needs of the rules.
    fn state(&self, duties: &mut Duties<'_>);

    /// The Grundy value, where an end of play counts as 1 if `misere`; or else 0 for a loss and 1 for a win.
    fn value(&self, site: &mut Site<'_>, misere: bool) -> Result<Int, Error>;

    /// An option whose value is `wanted`, which is below the position's own. `None` only where play is over.
    fn reply(&self, site: &mut Site<'_>, misere: bool, wanted: &Int) -> Result<Option<Vec<Int>>, Error>;
}

/// A claim that is proved. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct RecurrenceLaw(Arc<Proved>);

#[derive(Debug)]
struct Proved {
    family: Family,
    claim: Claim,
    demands: Vec<Met>,
    obligations: Vec<Obligation>,
    bases: Mutex<Option<Bases>>,
}

/// A demand: wherever `given` holds, one of the cases does.
#[derive(Debug)]
struct Met {
    given: Cond,
    cases: Vec<Case>,
}

impl Shape {
    fn theory(&self) -> &dyn Theory {
        match self {
            Shape::Share(shape) => shape,
            Shape::Dwindling(shape) => shape,
            Shape::LastTake(shape) => shape,
            Shape::Euclid(shape) => shape,
            Shape::Lines(shape) => shape,
            Shape::Wythoff(shape) => shape,
            Shape::Halving(shape) => shape,
        }
    }
}

impl Claim {
    /// Whether it would give the Grundy values of `family`.
    pub fn has_grundy_values(&self, family: &Family) -> bool {
        let is_normal = family.game().is_plain() && family.rules().convention() == Convention::Normal;
        is_normal && !self.is_misere && self.shape.theory().knows() != Knows::Outcomes
    }
}

impl RecurrenceLaw {
    /// Proves `claim`, with one list of `choices` for each demand of its [`Duties`]. Else it says what was not shown.
    pub fn prove(
        play: &Play,
        claim: &Claim,
        choices: &[Vec<Choice>],
        budget: &Budget,
    ) -> crate::Result<Result<RecurrenceLaw, Words>> {
        let Some(duties) = Duties::of(play, claim).filter(|duties| duties.demands.len() == choices.len()) else {
            return Ok(Err(words!("the claim fits the rules", "命题与规则相符")));
        };
        let obligation = |duty: &Duty, goal| {
            let given = duties.standing.iter().chain([&duty.given]).cloned().collect();
            Obligation { name: duty.name.clone(), given, goal }
        };
        let mut obligations: Vec<_> = duties.facts.iter().map(|duty| obligation(duty, duty.goal.clone())).collect();
        let mut demands = Vec::new();
        for (demand, choices) in duties.demands.iter().zip(choices) {
            let cases: Vec<Case> = choices.iter().filter_map(|choice| duties.case(demand, choice)).collect();
            obligations.push(obligation(&demand.duty, Cond::any(cases.iter().map(|case| case.holds.clone()))));
            demands.push(Met { given: demand.duty.given.clone(), cases });
        }
        for obligation in &obligations {
            if obligation.decide(budget)?.entailment != Entailment::Holds {
                return Ok(Err(obligation.name.clone()));
            }
        }
        let (family, claim) = (play.family().clone(), claim.clone());
        Ok(Ok(RecurrenceLaw(Arc::new(Proved { family, claim, demands, obligations, bases: Mutex::default() }))))
    }

    /// The games that it is about.
    pub fn family(&self) -> &Family {
        &self.0.family
    }

    /// What it says.
    pub fn claim(&self) -> &Claim {
        &self.0.claim
    }

    /// What was shown of the rules.
    pub fn obligations(&self) -> &[Obligation] {
        &self.0.obligations
    }

    /// Whether it knows Grundy values, or only outcomes.
    pub fn knows(&self) -> Goal {
        if self.claim().has_grundy_values(self.family()) { Goal::Grundy } else { Goal::Outcome }
    }

    pub(super) fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Valuation>, Error> {
        self.value_of(&mut Site::new(self, params, budget), sum)
    }

    pub(super) fn good_moves(
        &self,
        params: &[ParamValue],
        sum: &Sum,
        budget: &Budget,
    ) -> Result<Vec<(usize, Sum)>, Error> {
        Ok(self.winning_move(&mut Site::new(self, params, budget), sum)?.into_iter().collect())
    }

    fn bases(&self) -> MutexGuard<'_, Option<Bases>> {
        self.0.bases.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
