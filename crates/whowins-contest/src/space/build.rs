//! Makes a case within the limits, one entry after another, and hands its values to the judge format's expressions.

use whowins_budget::Budget;
use whowins_rules::format::{Cases, Repeat, Slot};
use whowins_rules::{Calculator, Datum, Instance, Int, IntSet, Overrides, ParamValue};

use super::scope::{Place, Scope};
use super::{Case, Entry, Level, MOST_MEMBERS, Mould, Role, Space, value};

/// What choosing, storing and testing one number of a case costs, and one entry.
const STEPS_A_MEMBER: usize = 6;
const STEPS_AN_ENTRY: usize = 30;
/// The most values of `cases n in`.
const MOST_ROUNDS: usize = 1 << 20;

impl Space {
    pub(super) fn scope<'a>(&'a self, chosen: &'a [Datum]) -> Scope<'a> {
        Scope { space: self, chosen, part: 0, calculator: None }
    }

    pub(super) fn cases_at(&self, level: Level) -> Option<&Cases> {
        self.game().format.levels().nth((level as usize).checked_sub(1)?)
    }

    fn with_params(&self, mut overrides: Overrides, chosen: &[Datum], is_wanted: fn(&Entry) -> bool) -> Overrides {
        for (entry, written) in self.entries.iter().zip(chosen).filter(|(entry, _)| is_wanted(entry)) {
            if let Slot::Param(index) = entry.slot {
                overrides[index] = Some(value::as_read(&entry.kind, written).into());
            }
        }
        overrides
    }

    /// The params that are set or that `case` gives.
    pub(crate) fn overrides(&self, case: &Case) -> Overrides {
        self.with_params(self.setup.overrides.clone(), &case.0, |_| true)
    }

    /// The value of every param in a case. Those that no case changes are not worked out again.
    pub(crate) fn params(&self, case: &Case, budget: &Budget) -> Option<Vec<ParamValue>> {
        let known = self.with_params(self.unchanging_params.clone(), &case.0, |_| true);
        Instance::param_values(self.game(), &known, budget).ok()
    }

    /// The inputs and then the counts, for one part of a sum. What is not chosen or not wanted is 0.
    pub(crate) fn variables(&self, chosen: &[Datum], part: usize, is_wanted: fn(&Entry) -> bool) -> Vec<Datum> {
        let inputs = self.game().inputs.len();
        let mut variables = vec![Datum::Number(Int::ZERO); inputs + self.game().format.counts.len()];
        for (entry, written) in self.entries.iter().zip(chosen).filter(|(entry, _)| is_wanted(entry)) {
            let index = match entry.slot {
                Slot::Input(index) => index,
                Slot::Count(index) => inputs + index,
                Slot::Param(_) => continue,
            };
            match written.as_list().filter(|_| entry.role == Role::Parts).map(|parts| parts.get(part)) {
                Some(Some(own)) => variables[index] = value::as_read(&entry.kind.parts()[0], own),
                Some(None) => {}
                None => variables[index] = value::as_read(&entry.kind, written),
            }
        }
        variables
    }

    /// How many parts the sum has, where parts are read.
    pub(crate) fn count_of_parts(&self, chosen: &[Datum]) -> Option<usize> {
        self.entries
            .iter()
            .zip(chosen)
            .find(|(entry, _)| entry.role == Role::Parts)
            .and_then(|own| value::length(own.1))
    }

    /// The inputs of each term of the sum that `case` starts from.
    pub(crate) fn terms(&self, case: &Case) -> impl Iterator<Item = Vec<Datum>> {
        (0..self.count_of_parts(&case.0).unwrap_or(1)).map(move |part| {
            let mut variables = self.variables(&case.0, part, |entry| matches!(entry.slot, Slot::Input(_)));
            variables.truncate(self.game().inputs.len());
            variables
        })
    }

    /// For the expressions of the judge format, `print` apart.
    pub(super) fn calculator(&self, chosen: &[Datum], part: usize, budget: &Budget) -> Option<Calculator> {
        self.spend(STEPS_AN_ENTRY)?;
        let known = self.with_params(self.fixed_params.clone(), chosen, |entry| entry.is_used);
        let params = self.unless_failed(Instance::param_values(self.game(), &known, &self.budget))?;
        let mut calculator = Calculator::new(&params, budget);
        calculator.at_values(self.variables(chosen, part, |entry| entry.is_used));
        Some(calculator)
    }

    /// What entry `index` may be beside the values that are `chosen`, where so many cases must share each total.
    pub(crate) fn mould(&self, index: usize, chosen: &[Datum], portion: usize) -> Option<Mould> {
        let entry = &self.entries[index];
        let top = Place { depth: 0, columns: &[], is_column: false };
        let mut mould = match entry.uses().next() {
            Some(_) => self.scope(chosen).mould(entry, &entry.kind, top)?,
            None => {
                self.fixed_moulds[index].get_or_init(|| self.scope(chosen).mould(entry, &entry.kind, top)).clone()?
            }
        };
        if let Mould::List(parts) = &mut mould
            && entry.role == Role::Parts
            && entry.uses().any(|used| self.entries[used].role == Role::Parts)
            && let Some(count @ 1..) = self.count_of_parts(chosen)
        {
            let own = |part| {
                Scope { part, ..self.scope(chosen) }.mould(entry, &entry.kind.parts()[0], Place { depth: 1, ..top })
            };
            (parts.members, parts.least, parts.most) = ((0..count).map(own).collect::<Option<_>>()?, count, count);
        }
        self.cap_by_totals(index, chosen, portion, &mut mould)?;
        Some(mould)
    }

    /// The values of the variable of `cases n in` at `level`, if it has one.
    fn round_values(&self, level: Level, chosen: &[Datum]) -> Option<IntSet> {
        let Repeat::Each(_, set) = &self.cases_at(level)?.repeat else { return None };
        let values = self.unless_failed(self.calculator(chosen, 0, &self.budget)?.set(set))?;
        let is_few = values.count() <= MOST_ROUNDS.into();
        self.note_cut(!is_few);
        is_few.then_some(values)
    }

    /// Makes a case within the limits, or fails. An entry that `kept` gives a value has that, and any other the one
    /// that `choose` gives; either is then moved into its mould.
    pub(super) fn build(
        &self,
        (base, portion): (Option<&Case>, usize),
        kept: impl Fn(usize) -> Option<Datum>,
        mut choose: impl FnMut(usize, &Mould, &[Datum]) -> Datum,
    ) -> Option<Case> {
        let mut chosen: Vec<Datum> = Vec::with_capacity(self.entries.len());
        let mut room = self.budget.reservation();
        for (index, entry) in self.entries.iter().enumerate() {
            let mut wanted = kept(index);
            if entry.role == Role::Round {
                let values = self.round_values(entry.level, &chosen)?;
                let given = wanted.as_ref().and_then(Datum::as_number).filter(|&value| values.contains(value));
                chosen.push(given.or(values.min())?.clone().into());
                continue;
            }
            let is_as_before = |base: &Case| {
                wanted.as_ref() == Some(&base.0[index])
                    && entry.uses().all(|used| chosen.get(used).is_none_or(|own| *own == base.0[used]))
            };
            if base.is_some_and(is_as_before) {
                chosen.extend(wanted);
                continue;
            }
            let mould = self.mould(index, &chosen, portion).filter(|mould| mould.choices() != Some(Int::ZERO))?;
            let bulk = mould.least_bulk();
            if bulk > MOST_MEMBERS {
                self.note_cut(true);
                return None;
            }
            self.unless_failed(room.grow((bulk * size_of::<Datum>()) as u64))?;
            let value = mould.conformed(wanted.get_or_insert_with(|| choose(index, &mould, &chosen)))?;
            self.spend(STEPS_AN_ENTRY + STEPS_A_MEMBER * value::bulk(&value))?;
            chosen.push(value);
        }
        Some(Case(chosen))
    }

    /// The case within the limits that is nearest to `wanted`, an edited copy of `base`. It may break a promise.
    pub(crate) fn nearest(&self, base: &Case, wanted: &Case) -> Option<Case> {
        let kept = |index: usize| Some(wanted.0[index].clone()).filter(|_| self.entries[index].role != Role::Round);
        self.build((Some(base), 1), kept, |_, _, _| Int::ZERO.into())
    }

    /// Calls `visit` with `case` at each value of the variable of `cases n in` at `level`, or once where there is none.
    /// It stops at the first that gives nothing.
    pub(crate) fn each_round(
        &self,
        level: Level,
        case: &Case,
        mut visit: impl FnMut(&Case) -> Option<()>,
    ) -> Option<()> {
        let Some(index) = self.entries.iter().position(|entry| entry.role == Role::Round && entry.level == level)
        else {
            return visit(case);
        };
        let is_followed = self.entries[index].is_used;
        let mut round = case.clone();
        self.round_values(level, &case.0)?.iter().try_for_each(|value| {
            self.spend(STEPS_A_MEMBER)?;
            round.0[index] = value.into();
            match is_followed {
                true => visit(&self.build((Some(case), 1), |own| Some(round.0[own].clone()), |_, _, _| 0.into())?),
                false => visit(&round),
            }
        })
    }

    /// Whether `case` keeps the limits that could not be heeded while it was built: those that use a later entry, and
    /// those on the variable of `cases n in`.
    pub(super) fn keeps_late_limits(&self, case: &Case) -> bool {
        self.entries.iter().enumerate().all(|(index, entry)| {
            let is_late = entry.role == Role::Round || entry.uses().any(|used| used >= index);
            !is_late || self.mould(index, &case.0, 0).is_some_and(|mould| mould.holds(&case.0[index]))
        })
    }
}
