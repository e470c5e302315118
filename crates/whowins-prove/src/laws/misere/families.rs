//! From a formula for the Grundy values under normal play to the rule of misère Nim, for every value of some params.

use whowins_budget::Budget;
use whowins_rules::{Cond, Family};
use whowins_verify::Goal;
use whowins_verify::laws::FormulaLaw;
use whowins_verify::laws::misere::{Lawful, MisereLaw};

use crate::laws::{FormulaSearch, Judgement, prove_statement};
use crate::obstacle::{Attempt, Obstacle};

/// A search for a law about the misère sums of a family without splits. It goes on where it was stopped.
pub struct FamilySearch {
    family: Family,
    search: FormulaSearch,
    normal: Option<FormulaLaw>,
}

impl FamilySearch {
    /// For the members whose free params keep the premises `given`; `None` where the rules split.
    pub fn new(family: &Family, given: &[Cond], budget: &Budget) -> Option<FamilySearch> {
        if family.rules().has_splits() {
            return None;
        }
        let search = FormulaSearch::new(&family.swapped(budget).ok()??, given, Goal::Grundy);
        Some(FamilySearch { family: family.clone(), search, normal: None })
    }

    /// Searches until there is a law or `budget` is spent.
    pub fn run(&mut self, budget: &Budget) -> Attempt<MisereLaw> {
        let normal = match &mut self.normal {
            Some(normal) => normal,
            unset => unset.insert(self.search.advance(budget)?.map_err(|_| Obstacle::NoPattern)?),
        };
        let statement = Lawful::statement(normal).ok_or(Obstacle::NoPattern)?;
        match prove_statement(&self.family, &statement, budget)? {
            Judgement::Proved(alone) => MisereLaw::of_formulas(normal, &alone).ok_or(Obstacle::NoPattern),
            _ => Err(Obstacle::NoPattern),
        }
    }
}
