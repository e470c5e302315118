//! Works out the bounds of each entry from the values before it, and so makes a case within the limits.

use whowins_budget::Budget;
use whowins_rules::format::{Cases, Measure, Repeat, Slot};
use whowins_rules::{Calculator, Data, Datum, Instance, Int, IntSet, Node, Num, Overrides, Text, Type};

use super::entries::{Bound, Side};
use super::mould::ListMould;
use super::{Case, Entry, Level, MOST_MEMBERS, Mould, Role, Space, value};

/// What choosing, storing and testing one number of a case costs, and one entry.
const STEPS_A_MEMBER: usize = 6;
const STEPS_AN_ENTRY: usize = 30;
/// The most values of `cases n in`.
const MOST_ROUNDS: usize = 1 << 20;

/// The values that are chosen so far, for the expressions of the judge format.
pub(super) struct Scope<'a> {
    space: &'a Space,
    chosen: &'a [Datum],
    /// Which part of a sum is meant.
    part: usize,
    /// Most bounds need none.
    calculator: Option<Calculator>,
}

/// Where in an entry's value a mould lies.
#[derive(Clone, Copy)]
struct Place<'a> {
    depth: usize,
    columns: &'a [usize],
    /// Whether it is itself a member of a tuple.
    is_column: bool,
}

impl Scope<'_> {
    fn calculator(&mut self) -> Option<&mut Calculator> {
        if self.calculator.is_none() {
            self.calculator = self.space.calculator(self.chosen, self.part, &self.space.budget);
        }
        self.calculator.as_mut()
    }

    pub(super) fn num(&mut self, num: &Num) -> Option<Int> {
        let space = self.space;
        let slot = Slot::of(Node::Num(num), space.game().inputs.len());
        let read = slot.and_then(|slot| self.chosen.get(space.find(slot)?)?.as_number());
        num.constant().or(read).cloned().or_else(|| space.unless_failed(self.calculator()?.num(num)))
    }

    /// The bounds of `entry` on `measure` at `place` whose values are known by now.
    fn bounds<'e>(&self, entry: &'e Entry, measure: Measure, place: Place<'_>) -> Vec<&'e Bound> {
        let applies = |bound: &&Bound| bound.measure == measure && bound.columns.iter().enumerate().all(|(at, own)| place.columns.get(at) == Some(own));
        let is_known = |bound: &&Bound| bound.uses.iter().all(|&used| used < self.chosen.len());
        entry.bounds.iter().filter(applies).filter(is_known).collect()
    }

    /// The tightest ends that they give, if any.
    pub(super) fn ends<'b>(&mut self, bounds: impl IntoIterator<Item = &'b Bound>) -> Option<[Option<Int>; 2]> {
        let (mut low, mut high) = (None, None::<Int>);
        for bound in bounds {
            match &bound.side {
                Side::AtLeast(end) => low = low.max(Some(self.num(end)?)),
                Side::AtMost(end) => high = high.into_iter().chain([self.num(end)?]).min(),
                Side::Letters(_) => {}
            }
        }
        Some([low, high])
    }

    fn letters(&mut self, entry: &Entry, place: Place<'_>) -> Option<Text> {
        let space = self.space;
        let mut allowed: Option<Text> = None;
        for bound in self.bounds(entry, Measure::Contents, place) {
            let own: Text = match &bound.side {
                Side::Letters(Data::Const(Datum::Text(known))) => known.clone(),
                Side::Letters(letters) => {
                    value::letters_in(&space.unless_failed(self.calculator()?.data(letters))?).into_iter().collect()
                }
                _ => continue,
            };
            let common = |all: Text| all.iter().copied().filter(|letter| own.contains(letter)).collect();
            allowed = Some(allowed.map_or(own.clone(), common));
        }
        Some(allowed.unwrap_or_else(|| {
            space.note_cut(true);
            match space.named_letters.len() {
                0 => ('a'..='z').collect(),
                // A game that names one letter needs another beside it.
                1 => value::letters_in(&Datum::text(&format!("{}ab", space.named_letters[0]))).into_iter().collect(),
                _ => space.named_letters.iter().copied().collect(),
            }
        }))
    }

    fn number(&mut self, entry: &Entry, place: Place<'_>) -> Option<Mould> {
        let space = self.space;
        let [low, high] = self.ends(self.bounds(entry, Measure::Contents, place))?;
        let is_size = entry.role == Role::Size;
        space.note_cut(is_size && high.is_none());
        let high = high.unwrap_or_else(|| if is_size { space.open_length.into() } else { space.to.clone() });
        Some(Mould::Number(low.unwrap_or_default(), high))
    }

    fn list(&mut self, entry: &Entry, place: Place<'_>, members: Vec<Mould>, is_set: bool) -> Option<Mould> {
        let is_word = matches!(members[0], Mould::Letter(_));
        let takes_bounds = !(is_word && !is_set && place.is_column);
        let bounds = if takes_bounds { self.bounds(entry, Measure::Length(place.depth), place) } else { Vec::new() };
        let [low, high] = self.ends(bounds)?;
        // Only its length can show that a word is empty.
        let shortest = usize::from(is_word && (!takes_bounds || place.depth >= entry.brackets));
        let index = |end: Int| if end.is_negative() { 0 } else { end.to_usize().unwrap_or(usize::MAX) };
        let least = low.map_or(0, index).max(shortest);
        let is_open = high.is_none();
        let most = match high {
            Some(high) if high.is_negative() => return None,
            Some(high) => index(high),
            None => {
                self.space.note_cut(!is_set);
                // A list of vertices is seldom longer than there are vertices.
                let is_capped = (0..self.chosen.len()).any(|other| entry.is_capped_by(other));
                let choices = members[0].choices().filter(|_| is_capped || is_set).map(index);
                choices.unwrap_or(self.space.open_length).max(least)
            }
        };
        Some(Mould::list(ListMould { least, most, members, is_set, is_open }))
    }

    fn mould(&mut self, entry: &Entry, kind: &Type, place: Place<'_>) -> Option<Mould> {
        let below = Place { depth: place.depth + 1, is_column: false, ..place };
        match kind {
            Type::Tuple(types) => {
                let column = |(index, own): (usize, &Type)| {
                    let columns = &[place.columns, &[index]].concat();
                    self.mould(entry, own, Place { depth: place.depth, columns, is_column: true })
                };
                types.iter().enumerate().map(column).collect::<Option<_>>().map(Mould::Tuple)
            }
            Type::List(member) | Type::Bag(member) => {
                let member = self.mould(entry, member, below)?;
                self.list(entry, place, vec![member], false)
            }
            Type::Set => {
                let member = self.number(entry, below)?;
                self.list(entry, place, vec![member], true)
            }
            Type::Text | Type::Letters => {
                let member = Mould::Letter(self.letters(entry, below)?);
                self.list(entry, place, vec![member], *kind == Type::Letters)
            }
            _ => self.number(entry, place),
        }
    }
}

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
            None => self.fixed_moulds[index].get_or_init(|| self.scope(chosen).mould(entry, &entry.kind, top)).clone()?,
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
