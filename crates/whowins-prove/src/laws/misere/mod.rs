//! The search for a law about misère sums.
//!
//! | module | what it does |
//! | --- | --- |
//! | `survey` | lists parts, which is all that a tame game needs up to a bound |
//! | `builder`, `refine` | guess the quotient of the others |
//! | `ascent` | looks for a period in either |
//! | `tame` | goes from a theorem about normal play to one about misère sums |
//! | `families` | likewise from a formula, for every value of some params |
//! | `restate` | a law as people and programs want it |

mod ascent;
mod builder;
mod families;
mod refine;
mod restate;
mod survey;
mod tame;

use std::collections::BTreeSet;

use ascent::Ascent;
pub use families::FamilySearch;
pub use restate::{Heaps, Presentation, Word, covered_up_to, genus_formulas, losing_starts};
use survey::Survey;
use tame::Taming;
pub(crate) use tame::tame_by_automata;
use whowins_budget::{Account, Budget, SHORTEST_TURN, Schedule, Stop};
use whowins_rules::{Family, Int, Position, Sum};
pub use whowins_verify::laws::misere::{
    Algebra, Automatic, Genus, GenusFormulas, Lawful, MisereLaw, Quotient, Reach, Repeating, Table,
};

use crate::obstacle::{Attempt, Obstacle};

/// How far each search for a law about all parts may be ahead of the list of those that are asked about. That doubles with
/// each list that has proved too short, up to the second number.
const FIRST_LEAD: u64 = 1_000_000;
const LONGEST_LEAD: u64 = 16_000_000;

/// A way to a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Period,
    Theorem,
    /// Lists the parts that are asked about.
    Asked,
}

/// A search for a law about the misère sums of one game, which can be continued with more budget.
pub struct MisereSearch {
    family: Family,
    schedule: Schedule<Way>,
    ascent: Ascent,
    taming: Taming,
    /// The parts that were announced, and those of them that are not listed yet.
    asked: Survey,
    unlisted: BTreeSet<Vec<Int>>,
    has_questions: bool,
    /// Whether a part was announced that the last law lacks.
    is_due: bool,
    last: Option<MisereLaw>,
    lead: u64,
    /// Why there is no law, should no way be left.
    obstacle: Obstacle,
}

impl MisereSearch {
    /// A search that has not begun; `None` unless `family` is one game whose sums are played under misère rules.
    pub fn new(family: &Family, budget: &Budget) -> Option<MisereSearch> {
        Some(MisereSearch {
            ascent: Ascent::new(family, budget)?,
            asked: Survey::new(family, budget)?,
            taming: Taming::new(family, budget),
            family: family.clone(),
            schedule: Schedule::new([Way::Period, Way::Theorem, Way::Asked]),
            unlisted: BTreeSet::new(),
            has_questions: false,
            is_due: false,
            last: None,
            lead: FIRST_LEAD,
            obstacle: Obstacle::NoPattern,
        })
    }

    /// Announces a sum of legal positions, so that a law about all that were announced will do. Says whether the last law
    /// lacks one of their parts.
    pub fn expect(&mut self, sum: &Sum) -> bool {
        self.has_questions = true;
        if self.last.as_ref().is_some_and(|law| !law.is_bounded()) {
            return false;
        }
        let is_new = |part: &Position<'_>| self.asked.roster.place(*part).is_none();
        self.unlisted.extend(sum.parts().map(|(part, _)| part).filter(is_new).map(|part| part.numbers().to_vec()));
        self.is_due |= !self.unlisted.is_empty();
        self.is_due
    }

    /// The best law so far, where nothing was announced and none about all parts is found.
    pub fn partial(&self) -> Option<&MisereLaw> {
        self.ascent.partial.as_ref()
    }

    /// Searches until there is a law or `budget` is spent. After a stop or a bounded law it may be called again.
    pub fn run(&mut self, budget: &Budget) -> Result<MisereLaw, Obstacle> {
        if let Some(law) = self.last.as_ref().filter(|law| !self.is_due || !law.is_bounded()) {
            return Ok(law.clone());
        }
        loop {
            let listing = self.schedule.spent(|&way| way == Way::Asked).filter(|_| self.is_due);
            let steps = |&way: &Way, account: Account| match (way, listing) {
                (Way::Asked, None) => 0,
                (Way::Asked, _) | (_, None) => account.spent.max(4 * SHORTEST_TURN),
                (_, Some(listing)) => account.catching_up(self.lead + 2 * listing),
            };
            let Some(turn) = self.schedule.next_turn(budget, steps)? else { return Err(self.obstacle.clone()) };
            match self.pursue(turn.task, &turn.budget) {
                Ok(law) => {
                    self.schedule.pass(turn);
                    self.is_due = false;
                    self.lead = (2 * self.lead).min(LONGEST_LEAD);
                    return Ok(self.last.insert(law).clone());
                }
                Err(Obstacle::Stop(Stop::Steps)) if budget.check().is_ok() => self.schedule.pass(turn),
                Err(stop @ Obstacle::Stop(Stop::Steps | Stop::Time | Stop::Cancelled)) => {
                    self.schedule.interrupt(turn);
                    return Err(stop);
                }
                Err(Obstacle::NoPattern) => {}
                Err(_) if self.obstacle == Obstacle::GrowingQuotient => {}
                Err(obstacle) => self.obstacle = obstacle,
            }
        }
    }

    fn pursue(&mut self, way: Way, budget: &Budget) -> Attempt<MisereLaw> {
        match way {
            Way::Period => self.ascent.climb(!self.has_questions, budget),
            Way::Theorem => self.taming.advance(&self.family, &self.ascent.layout, &mut self.ascent.survey, budget),
            Way::Asked => {
                while let Some(part) = self.unlisted.first() {
                    self.asked.reach(part, budget)?;
                    self.unlisted.pop_first();
                }
                self.asked.law(budget)
            }
        }
    }
}
