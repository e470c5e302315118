//! What is known at one place in the rules: intervals for atoms, and linear inequalities between them.
//!
//! This is abstract interpretation. Facts may say less than is true, never more, and they say less once their allowance
//! of steps runs low.
//!
//! A program also works on positions that play never reaches, where the rules may fail. So the facts hold when a failing
//! operation gives a stand-in: those of [`Interval`]'s arithmetic; 2 for a base below 2; and 0 for `min` or `max` of
//! nothing. An operation on lists or text has none, so a program must not run one that may fail there.

mod data;
mod elimination;
mod learn;
mod legal;
mod ranges;
mod sets;

use std::rc::Rc;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Data, Linear, Node, Num, Set};

use crate::effort::Effort;
use crate::{Extent, Interval};
pub use legal::{Comparison, legality};

/// The steps for one piece of work. After the first of them, only interval arithmetic is used.
const ALLOWANCE: u64 = 120_000_000;
const DEEPER_STEPS: u64 = 60_000_000;

/// What is known about a param that is a set.
#[derive(Clone, Debug)]
pub enum SetParam {
    /// It has this value.
    Defined(Set),
    /// It comes from the input.
    Read {
        /// Holds its members.
        members: Interval,
        /// How many there may be.
        most: f64,
    },
}

/// What is known at one place. Clones share their allowance.
#[derive(Clone)]
pub struct Facts {
    /// By the param's index.
    sets: Rc<Vec<SetParam>>,
    /// Whether only places matter where the rules do not fail.
    ignores_failures: bool,
    /// Intervals for atoms in the sense of [`Linear`].
    known: Vec<(Num, Interval)>,
    /// For the leaves that are no numbers.
    extents: Vec<(Data, Rc<Extent>)>,
    /// Each is at least 0.
    inequalities: Vec<Linear>,
    is_impossible: bool,
    effort: Rc<Effort>,
}

impl Facts {
    /// Nothing yet, for a game with that many params.
    pub fn new(params: usize, budget: &Budget) -> Facts {
        let any_set = SetParam::Read { members: Interval::ALL, most: f64::INFINITY };
        Facts {
            sets: Rc::new(vec![any_set; params]),
            ignores_failures: false,
            known: Vec::new(),
            extents: Vec::new(),
            inequalities: Vec::new(),
            is_impossible: false,
            effort: Rc::new(Effort::new(ALLOWANCE, budget)),
        }
    }

    /// The same facts with a new allowance, for another piece of work.
    #[must_use]
    pub fn drawing_on(&self, budget: &Budget) -> Facts {
        Facts { effort: Rc::new(Effort::new(ALLOWANCE, budget)), ..self.clone() }
    }

    /// Fails if the budget cut any reasoning short. What was concluded is still true, but may differ from run to run.
    pub fn check(&self) -> Result<(), Stop> {
        self.effort.check()
    }

    /// Whether the allowance is used up, so that nothing more can be shown.
    pub fn is_exhausted(&self) -> bool {
        self.effort.left() == 0
    }

    /// Whether the facts contradict one another, so that this place is never reached.
    pub fn is_impossible(&self) -> bool {
        self.is_impossible
    }

    /// What is known about the param of that index, which is a set.
    pub fn set_param(&self, index: usize) -> &SetParam {
        &self.sets[index]
    }

    /// Learns about a param that is a set.
    pub fn learn_set_param(&mut self, index: usize, known: SetParam) {
        Rc::make_mut(&mut self.sets)[index] = known;
    }

    /// Drops all that mentions a part for which `is_stale` holds. A variable of any type is shown to it as a number.
    pub fn forget(&mut self, is_stale: impl Fn(&Num) -> bool) {
        let is_gone = |node: Node<'_>| match node {
            Node::Num(part) => is_stale(part),
            Node::Data(Data::Var(index)) => is_stale(&Num::Var(*index)),
            Node::Data(Data::Local(slot)) => is_stale(&Num::Local(*slot)),
            _ => false,
        };
        let is_fresh = |atom: &Num| {
            self.effort.spend(5);
            !Node::Num(atom).walk().any(is_gone)
        };
        self.extents.retain(|(leaf, _)| !is_gone(Node::Data(leaf)));
        self.known.retain(|(atom, _)| is_fresh(atom));
        self.inequalities.retain(|form| form.terms.iter().all(|(atom, _)| is_fresh(atom)));
    }

    /// Only what is known about the params.
    #[must_use]
    pub fn about_params(&self) -> Facts {
        let mut facts = self.clone();
        facts.forget(|part| matches!(part, Num::Var(_) | Num::Local(_)));
        facts
    }

    /// The same, where an operation that fails needs no stand-in because play ends in an error there.
    #[must_use]
    pub(crate) fn ignoring_failures(self) -> Facts {
        Facts { ignores_failures: true, ..self }
    }

    /// Pays for a step of reasoning, or says that none is left.
    fn afford(&self, steps: usize) -> bool {
        self.effort.spend(steps as u64).is_some()
    }

    /// The same for reasoning beyond interval arithmetic, which ends sooner.
    fn afford_deeper(&self, steps: usize) -> bool {
        self.effort.left() > ALLOWANCE - DEEPER_STEPS && self.afford(steps)
    }

    /// About the steps that a copy takes.
    fn size(&self) -> usize {
        10 * (1 + self.known.len() + 2 * self.inequalities.len())
    }
}
