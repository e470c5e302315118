//! Which families a law is sought for.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_prove::Goal;
use whowins_prove::laws::Subject;
use whowins_rules::{Calculator, Family, Game, Instance, Overrides, ParamDefault, ParamValue, Setup};

use crate::race::read_number_params;

/// With a param of more bits than this, a pattern shows sooner under smaller values of it.
const SMALL_BITS: u64 = 4;
/// With one of more bits than this, automata seldom prove a theorem quickly.
const PROVABLE_BITS: u64 = 12;

/// What a law must tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Need {
    pub goal: Goal,
    pub has_sums: bool,
}

impl Need {
    /// For `goal` and for sums or single positions; `None` where no law can tell that of `instance`.
    pub fn new(instance: &Instance, goal: Goal, has_sums: bool) -> Option<Need> {
        let has_values = instance.has_grundy_values();
        let is_meaningful = (goal == Goal::Outcome || has_values) && (!has_sums || instance.sum_convention().is_ok());
        let is_about_values = has_values && (has_sums || goal == Goal::Grundy);
        let need = if is_about_values { Need { goal: Goal::Grundy, has_sums: true } } else { Need { goal, has_sums } };
        (instance.plays_on_numbers() && is_meaningful).then_some(need)
    }

    /// Whether a search for this serves `other` as well. Outcomes are often simpler than Grundy values, so it seldom does.
    pub fn covers(self, other: Need) -> bool {
        self.goal == other.goal && (self.has_sums || !other.has_sums)
    }
}

/// Which instances a law must cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// One, by a law with any params free.
    Instance,
    /// One, by a law with none free, as the wider one is sought elsewhere.
    InstanceAlone,
    /// All that differ only in these number params, and in those that follow them and are not set.
    Free(Vec<usize>, Overrides),
}

/// The number params that a theorem should cover: those that the judge's input gives, unless they are set, and `varied`.
pub fn free_params(setup: &Setup, varied: &[usize]) -> Vec<usize> {
    let read = read_number_params(&setup.game).filter(|&param| setup.overrides[param].is_none());
    distinct(read.chain(varied.iter().copied()))
}

fn distinct(params: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut free: Vec<usize> = params.collect();
    free.sort_unstable();
    free.dedup();
    free
}

/// Whether a number param of `instance` is so large that its patterns would take long to show.
pub(super) fn has_large_param(instance: &Instance) -> bool {
    instance.params().iter().any(|value| matches!(value, ParamValue::Number(value) if value.bits() > PROVABLE_BITS))
}

/// A setup that gives `instance`, in which every param follows its default wherever it can. The user may have set such a
/// param, so a law about its family is of use for `instance` alone.
fn setup_of(instance: &Instance, budget: &Budget) -> Setup {
    let game = Arc::clone(instance.game());
    let mut calculator = Calculator::new(instance.params(), budget);
    let mut overrides = Vec::new();
    for (param, value) in game.params.iter().zip(instance.params()) {
        let default = match &param.default {
            ParamDefault::Number(num) => calculator.num(num).ok().map(ParamValue::Number),
            ParamDefault::Set(set) => calculator.set(set).ok().map(ParamValue::Set),
            ParamDefault::Data(..) => None,
        };
        overrides.push((default.as_ref() != Some(value)).then(|| value.clone()));
    }
    Setup { game, overrides }
}

impl Scope {
    /// All that the judge's input can give.
    pub fn of_cases(game: &Game, overrides: &Overrides) -> Scope {
        Scope::Free(distinct(read_number_params(game)), overrides.clone())
    }

    /// Whether it is more than one instance.
    pub fn is_wide(&self) -> bool {
        matches!(self, Scope::Free(..))
    }

    /// The sets of free params that are worth a search, likeliest first.
    fn choices(&self, instance: &Instance, setup: &Setup) -> Vec<Vec<usize>> {
        let game = &setup.game;
        let read = distinct(read_number_params(game));
        let follows = |index: usize| {
            setup.overrides[index].is_none() && game.params[index].default.node().walk().any(|n| n.param().is_some())
        };
        let with_bits = |least: u64| -> Vec<usize> {
            let fits = |value: &ParamValue| matches!(value, ParamValue::Number(value) if value.bits() >= least);
            let is_chosen =
                |index: &usize| fits(&instance.params()[*index]) && (read.contains(index) || !follows(*index));
            (0..game.params.len()).filter(is_chosen).collect()
        };
        let large = with_bits(SMALL_BITS + 1);
        let mut choices = match self {
            Scope::Free(free, _) if free.is_empty() => vec![],
            Scope::Free(free, _) => vec![free.clone()],
            Scope::Instance if !large.is_empty() => vec![with_bits(0), large, vec![]],
            Scope::Instance | Scope::InstanceAlone => vec![vec![]],
        };
        choices.dedup();
        choices
    }

    /// What to search for. A family that cannot be made, or whose premises `instance` breaks, is passed over.
    pub fn subjects(&self, instance: &Instance, need: Need, budget: &Budget) -> Vec<Subject> {
        let setup = match self {
            Scope::Free(_, overrides) => Setup { game: Arc::clone(instance.game()), overrides: overrides.clone() },
            Scope::Instance | Scope::InstanceAlone => setup_of(instance, budget),
        };
        let subject = |free: Vec<usize>| {
            let mut open = setup.clone();
            free.iter().for_each(|&index| open.overrides[index] = None);
            let family = Family::new(&open, &free, budget).or_else(|_| Family::new(&setup, &free, budget)).ok()??;
            let subject = Subject::new(family, need.goal, need.has_sums, budget);
            let mut calculator = Calculator::new(instance.params(), budget);
            let is_kept = subject.given.iter().all(|premise| calculator.cond(premise) == Ok(true));
            (is_kept || self.is_wide()).then_some(subject)
        };
        self.choices(instance, &setup).into_iter().filter_map(subject).collect()
    }
}
