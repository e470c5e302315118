//! The losing inputs of a theorem as rays.

use whowins_budget::Budget;
use whowins_rules::{Cond, Int, Node, Outcome};
use whowins_verify::translation::ints;
use whowins_verify::{Expression, Goal, LegalValues, remembered};

use super::{Proved, length};
use crate::obstacle::{Attempt, bounded};
use crate::rays::{Points, Rays, radicands};
use crate::synthesis::Vocabulary;

const STEPS: u64 = 100_000_000;
/// Rays are fitted to the inputs below about these sizes, in turn.
const REACHES: [u64; 2] = [200, 2000];
/// A formula with more characters is no help to a reader.
const LONGEST_TEXT: usize = 320;

impl Proved {
    /// The losing inputs, where there are two or three and they lie on a few rays. It is verified equal to the theorem.
    pub fn rays(&self, budget: &Budget) -> Option<&Rays> {
        let search = || bounded(STEPS, budget, |budget| self.fit_rays(budget));
        remembered(&self.found.rays, search).ok()?.as_ref()
    }

    /// The losing condition that [`Proved::rays`] give, unless the game's own names hide what it needs.
    pub(super) fn on_rays(&self, vocabulary: &Vocabulary, budget: &Budget) -> Option<Cond> {
        let formula = self.rays(budget)?.formula(vocabulary.variables);
        let can_be_written =
            Node::Cond(&formula).walk().all(|node| !matches!(node, Node::Num(num) if !vocabulary.allows(num)));
        can_be_written.then_some(formula)
    }

    /// Whether rays of an irrational direction say all that was asked of the `known` inputs.
    pub(super) fn is_told_by_roots(&self, known: &LegalValues, budget: &Budget) -> Attempt<bool> {
        let has_roots = self.rays(budget).is_some_and(|rays| rays.numeration().is_some());
        Ok(has_roots && self.goal() == Goal::Outcome && known.set(Outcome::Draw, budget)?.is_empty())
    }

    fn fit_rays(&self, budget: &Budget) -> Attempt<Option<Rays>> {
        let width = self.instance().game().inputs.len();
        if !(2..=3).contains(&width) {
            return Ok(None);
        }
        let losing = self.inputs(budget)?.separated(Outcome::Lose, budget)?;
        let numeration = losing.yes.numeration();
        let radicands = radicands(|needed| needed == numeration);
        for reach in REACHES {
            let digits = numeration.word_digits(reach - 1).len();
            let side = numeration.count(digits);
            let members = losing.yes.paths(&[], digits, budget)?.first(Points::most(side));
            budget.spend(100 * members.len() as u64)?;
            if members.len() == Points::most(side) {
                break;
            }
            let words = |member| ints(member).iter().filter_map(Int::to_i64).collect();
            let Some(rays) = Points::new(members.into_iter().map(words).collect(), side).rays(&radicands, budget)?
            else {
                continue;
            };
            let formula = rays.formula(width);
            if length(&formula) <= LONGEST_TEXT
                && losing.wrong(&Expression::Cond(formula), budget)?.is_some_and(|wrong| wrong.is_empty())
            {
                return Ok(Some(rays));
            }
        }
        Ok(None)
    }
}
