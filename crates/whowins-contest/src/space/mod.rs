//! All the inputs that a judge format, its `limits` and its promises allow, and the ways to make one.
//!
//! | module | its job |
//! | --- | --- |
//! | `entries`, `fences` | what the input gives, and its bounds |
//! | `scope`, `mould`, `build` | those bounds for one case, and a case within them |
//! | `promises`, `repair`, `arrange`, `graphs` | whether a case keeps its `assume` lines, and how to make it |
//! | `small`, `draw`, `numbers`, `edit` | the least cases, random ones, and those near another |
//! | `value`, `digest` | the members of a value; the size and the mark of a case |
//! | `plan`, `write` | how cases stand in one input, and its text |

mod arrange;
mod build;
mod digest;
mod draw;
mod edit;
mod entries;
mod fences;
mod graphs;
mod mould;
mod numbers;
mod plan;
mod promises;
mod repair;
mod scope;
mod small;
pub(crate) mod value;
mod write;

use std::cell::{Cell, OnceCell, RefCell};

use whowins_budget::{Budget, Stop};
use whowins_engine::Error;
use whowins_rules::format::Slot;
use whowins_rules::{Datum, Game, Instance, Int, Overrides, Setup};

use crate::domain::bound_or_default;
pub(crate) use digest::Digest;
pub(crate) use draw::Scale;
pub(crate) use entries::{Entry, Level, Role};
pub(crate) use mould::Mould;
pub(crate) use numbers::between;
pub(crate) use plan::{Load, Plan};
pub(crate) use small::SmallCases;

/// The most numbers and characters that one value is given.
pub(crate) const MOST_MEMBERS: usize = 5_000_000;
/// How long a list is made whose length has no limit.
const OPEN_LENGTH: usize = 1000;

/// One case with all that it stands under: the value of each [`Entry`], as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Case(pub(crate) Vec<Datum>);

/// All the inputs that a game allows.
///
/// Once its budget is spent it builds no case, so ask [`Space::check_budget`] before concluding that there is none.
pub(crate) struct Space {
    pub(crate) setup: Setup,
    /// The game with the defaults of the params that are read.
    pub(crate) instance: Instance,
    /// Each comes after those that its bounds use.
    pub(crate) entries: Vec<Entry>,
    /// For the outer and the inner cases: their number, where it is read and nothing depends on it. It is no entry.
    counters: [Option<Entry>; 2],
    promises: Vec<promises::Promise>,
    totals: Vec<plan::Total>,
    /// The value of each param that no case changes; a 0 for one that the judge format never uses.
    fixed_params: Overrides,
    /// The same for all params, whether the format uses them or not.
    unchanging_params: Overrides,
    /// The mould of each entry whose bounds use no other.
    fixed_moulds: Vec<OnceCell<Option<Mould>>>,
    /// What a number and a length reach that have no limit.
    to: Int,
    open_length: usize,
    /// Numbers and letters that the rules or their theorem single out.
    landmarks: RefCell<Vec<Int>>,
    named_letters: Vec<char>,
    /// Many cases share their large values, so the last that was measured and the last that kept its promises are kept.
    measured: RefCell<Vec<digest::Measured>>,
    last_kept: RefCell<Case>,
    /// Whether some legal case may have been passed over.
    is_cut: Cell<bool>,
    budget: Budget,
    stop: OnceCell<Stop>,
}

impl Space {
    /// What has no limit reaches `to`, by default 10¹⁸.
    pub(crate) fn new(setup: &Setup, to: Option<&Int>, budget: &Budget) -> Result<Space, Error> {
        let bound = bound_or_default(to)?;
        let instance = setup.instance(budget)?;
        let (entries, counters) = entries::of(setup, &instance, budget)?;
        let game = &*setup.game;
        let space = Space {
            setup: setup.clone(),
            promises: promises::of(setup, &entries),
            totals: plan::totals(setup, &entries),
            fixed_params: entries::fixed_params(setup, &instance),
            unchanging_params: entries::unchanging_params(setup, &instance),
            fixed_moulds: vec![OnceCell::new(); entries.len()],
            to: bound,
            open_length: to.and_then(Int::to_usize).map_or(OPEN_LENGTH, |to| to.min(OPEN_LENGTH)),
            landmarks: RefCell::default(),
            named_letters: value::letters_named(game),
            measured: RefCell::default(),
            last_kept: RefCell::default(),
            is_cut: Cell::new(false),
            budget: budget.with_steps(u64::MAX),
            stop: OnceCell::new(),
            instance,
            entries,
            counters,
        };
        space.instance.rules().nodes().for_each(|node| space.notice(node));
        Ok(space)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.setup.game
    }

    /// It counts the steps of all work on these inputs.
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Whether a case stands for several, under `cases n in`.
    pub(crate) fn has_rounds(&self) -> bool {
        self.entries.iter().any(|entry| entry.role == Role::Round)
    }

    /// The last level at which something is chosen.
    pub(crate) fn deepest_level(&self) -> Level {
        entries::deepest_level(&self.entries)
    }

    /// The index of the entry for `slot`, if the input gives that.
    pub(crate) fn find(&self, slot: Slot) -> Option<usize> {
        self.entries.iter().position(|entry| entry.slot == slot)
    }

    /// Whether no legal case was ever passed over: for a length or letters without a limit, for a total, or for a
    /// promise that was too dear to test.
    pub(crate) fn is_whole(&self) -> bool {
        !self.is_cut.get()
    }

    /// Takes note where `is_cut` says that some legal case may be passed over.
    pub(crate) fn note_cut(&self, is_cut: bool) {
        self.is_cut.set(self.is_cut.get() || is_cut);
    }

    /// Fails if the budget was spent while cases were built.
    pub(crate) fn check_budget(&self) -> Result<(), Stop> {
        self.stop.get().map_or(Ok(()), |&stop| Err(stop))
    }

    /// The value, or nothing where the limits are an error for this case or the budget is spent.
    fn unless_failed<T>(&self, result: Result<T, impl Into<whowins_rules::Error>>) -> Option<T> {
        match result.map_err(Into::into) {
            Ok(value) => Some(value),
            Err(whowins_rules::Error::Input(_)) => None,
            Err(whowins_rules::Error::Stop(stop)) => {
                self.stop.get_or_init(|| stop);
                None
            }
        }
    }

    /// Pays for `steps`, or gives nothing.
    fn spend(&self, steps: usize) -> Option<()> {
        self.unless_failed(self.budget.spend(steps as u64))
    }
}
