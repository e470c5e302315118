//! All the inputs that a game's `limits` allow, and how to make one.

mod landmarks;
mod small;
mod survey;
mod truth;
mod write;

pub(crate) use whowins_rules::format::Amount;
use whowins_rules::format::{Cases, Field, Slot};
use whowins_rules::{Calculator, Int, Node, Num, ParamDefault, ParamValue, Set};

use crate::{Error, Game, Integer};
pub(crate) use landmarks::{landmarks, uniform};
pub(crate) use survey::{Kind, Survey, Trial};
pub(crate) use truth::{Known, Truth};

/// How many cases an input is taken to hold where their number has no limit.
pub(crate) const USUAL_CASES: usize = 100;
/// The longest list that is ever made.
const LONGEST_LIST: usize = 1 << 20;

/// Something that the input gives, with its bounds.
pub(crate) struct Entry {
    pub(crate) slot: Slot,
    pub(crate) low: Num,
    pub(crate) high: Num,
    /// Whether a `limits` line bounds it.
    pub(crate) declared: bool,
    /// Its length, if it is the members of a set or the parts of a sum.
    pub(crate) length: Option<Amount>,
    /// Whether it is read once, at the top.
    pub(crate) in_header: bool,
    /// Whether it is the length of a list, or the number of cases.
    pub(crate) counts: bool,
}

/// One case with the header that it stands under: the numbers of each [`Entry`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Case(pub(crate) Vec<Vec<Int>>);

pub(crate) struct Domain {
    pub(crate) game: Game,
    /// Each comes after those that its bounds and its length use.
    pub(crate) entries: Vec<Entry>,
    /// The number of cases, where it is read and nothing else depends on it. It is not among the entries.
    pub(crate) case_count: Option<Entry>,
}

impl Entry {
    pub(crate) fn is_set(&self) -> bool {
        self.length.is_some() && matches!(self.slot, Slot::Param(_))
    }

    fn uses(&self, game: &whowins_rules::Game, slot: Slot) -> bool {
        self.length == Some(Amount::Read(slot))
            || [&self.low, &self.high].iter().any(|end| mentions(game, Node::Num(end), slot))
    }
}

/// The expression that stands for a number of the input.
pub(crate) fn leaf(game: &whowins_rules::Game, slot: Slot) -> Num {
    match slot {
        Slot::Param(index) => Num::Param(index),
        Slot::Input(index) => Num::Var(index),
        Slot::Count(index) => Num::Var(game.inputs.len() + index),
    }
}

/// Whether an expression of the judge format depends on `slot`, perhaps through a param's default.
pub(crate) fn mentions(game: &whowins_rules::Game, node: Node<'_>, slot: Slot) -> bool {
    let mut waiting = vec![node];
    let mut seen = vec![false; game.params.len()];
    while let Some(next) = waiting.pop() {
        for part in next.walk() {
            match part {
                Node::Num(&Num::Param(index)) | Node::Set(&Set::Param(index)) if slot == Slot::Param(index) => {
                    return true;
                }
                Node::Num(&Num::Param(index)) | Node::Set(&Set::Param(index))
                    if !std::mem::replace(&mut seen[index], true) =>
                {
                    waiting.push(match &game.params[index].default {
                        ParamDefault::Number(num) => Node::Num(num),
                        ParamDefault::Set(set) => Node::Set(set),
                    });
                }
                Node::Num(variable @ Num::Var(_)) if *variable == leaf(game, slot) => return true,
                _ => {}
            }
        }
    }
    false
}

impl Domain {
    /// What has no limit reaches `to`, by default 10¹⁸.
    pub(crate) fn new(game: &Game, to: Option<&Integer>) -> Result<Domain, Error> {
        let to = to.map_or(Int::from(10).pow(18), |to| to.0.clone());
        if to.is_negative() {
            return Err(Error::input(format!("the bound {} is negative", to.brief()), "give `--to` a natural number"));
        }
        let (rules, format) = (&*game.rules, &game.rules.format);
        let mut read: Vec<Entry> = Vec::new();
        for (field, in_header) in
            format.header.iter().map(|field| (field, true)).chain(format.fields.iter().map(|field| (field, false)))
        {
            let (slots, length) = match field {
                Field::Skip => (Vec::new(), None),
                Field::Number(slot) => (vec![*slot], None),
                Field::Members(index, amount) => (vec![Slot::Param(*index)], Some(amount)),
                Field::Parts(inputs, amount) => (inputs.iter().copied().map(Slot::Input).collect(), Some(amount)),
            };
            for slot in slots {
                let limit = format.limits.iter().find(|limit| limit.slot == slot);
                let (low, high) =
                    limit.map_or((0.into(), to.clone().into()), |limit| (limit.low.clone(), limit.high.clone()));
                read.push(Entry {
                    slot,
                    low,
                    high,
                    declared: limit.is_some(),
                    length: length.cloned(),
                    in_header,
                    counts: false,
                });
            }
        }
        for index in 0..read.len() {
            let amount = Amount::Read(read[index].slot);
            read[index].counts = read.iter().any(|entry| entry.length.as_ref() == Some(&amount))
                || format.cases == Cases::Counted(amount);
        }
        let is_free = |entry: &Entry| {
            matches!(entry.slot, Slot::Count(_))
                && format.cases == Cases::Counted(Amount::Read(entry.slot))
                && read.iter().all(|other| !other.uses(rules, entry.slot) && !entry.uses(rules, other.slot))
        };
        let case_count = read.iter().position(is_free).map(|index| read.remove(index));
        let mut entries = Vec::new();
        while !read.is_empty() {
            let ready =
                |entry: &Entry| read.iter().all(|other| other.slot == entry.slot || !entry.uses(rules, other.slot));
            entries.push(read.remove(read.iter().position(ready).unwrap_or(0)));
        }
        Ok(Domain { game: game.clone(), entries, case_count })
    }

    pub(crate) fn find(&self, slot: Slot) -> Option<usize> {
        self.entries.iter().position(|entry| entry.slot == slot)
    }

    /// The numbers that `case` has for `slot` so far.
    fn numbers<'a>(&self, case: &'a Case, slot: Slot) -> Option<&'a [Int]> {
        case.0.get(self.find(slot)?).map(Vec::as_slice)
    }

    /// The params that are set or that `case` gives.
    pub(crate) fn overrides(&self, case: &Case) -> Vec<Option<ParamValue>> {
        let mut overrides = self.game.overrides.clone();
        for (entry, numbers) in self.entries.iter().zip(&case.0) {
            if let Slot::Param(index) = entry.slot {
                let members = || ParamValue::Set(numbers.iter().cloned().collect());
                overrides[index] =
                    Some(if entry.is_set() { members() } else { ParamValue::Number(numbers[0].clone()) });
            }
        }
        overrides
    }

    /// The inputs and the counts, with entry `item` of each list; what is not there yet is 0.
    fn variables(&self, case: &Case, item: usize) -> Vec<Int> {
        let rules = &self.game.rules;
        let slots = (0..rules.inputs.len()).map(Slot::Input).chain((0..rules.format.counts.len()).map(Slot::Count));
        let value = |slot| self.numbers(case, slot).and_then(|numbers| numbers.get(item).or(numbers.first())).cloned();
        slots.map(|slot| value(slot).unwrap_or_default()).collect()
    }

    fn calculator(&self, case: &Case, item: usize) -> Option<Calculator> {
        let budget = whowins_budget::Budget::root().with_steps(10_000_000);
        let mut params = Vec::new();
        for (param, given) in self.game.rules.params.iter().zip(self.overrides(case)) {
            params.push(match (given, &param.default) {
                (Some(value), _) => value,
                (None, ParamDefault::Number(num)) => {
                    ParamValue::Number(Calculator::new(&params, &budget).num(num).ok()?)
                }
                (None, ParamDefault::Set(set)) => ParamValue::Set(Calculator::new(&params, &budget).set(set).ok()?),
            });
        }
        let mut calculator = Calculator::new(&params, &budget);
        calculator.at(&self.variables(case, item));
        Some(calculator)
    }

    /// The least and the greatest value of `entry`, given what `case` holds; `None` where there is no value.
    pub(crate) fn ends(&self, entry: &Entry, case: &Case, item: usize) -> Option<(Int, Int)> {
        let (low, high) = match (entry.low.constant(), entry.high.constant()) {
            (Some(low), Some(high)) => (low.clone(), high.clone()),
            _ => {
                let mut calculator = self.calculator(case, item)?;
                (calculator.num(&entry.low).ok()?, calculator.num(&entry.high).ok()?)
            }
        };
        let low = if matches!(entry.slot, Slot::Param(_)) && !entry.counts { low } else { low.max(Int::ZERO) };
        (low <= high).then_some((low, high))
    }

    pub(crate) fn amount(&self, amount: &Amount, case: &Case) -> Option<usize> {
        match amount {
            Amount::Fixed(count) => count.to_usize(),
            Amount::Read(slot) => self.numbers(case, *slot)?.first()?.to_usize(),
        }
    }

    /// Makes a case within the limits, or fails. `choose` gets an entry's index, an item's index and the ends, and its
    /// choice is moved between them. A set's members come out distinct and ascending.
    pub(crate) fn build(&self, mut choose: impl FnMut(usize, usize, &Int, &Int) -> Int) -> Option<Case> {
        let mut case = Case::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let length = entry
                .length
                .as_ref()
                .map_or(Some(1), |amount| self.amount(amount, &case))
                .filter(|&length| length <= LONGEST_LIST)?;
            let mut numbers = Vec::with_capacity(length);
            for item in 0..length {
                let (low, high) = self.ends(entry, &case, item)?;
                numbers.push(choose(index, item, &low, &high).clamp(low, high));
            }
            if entry.is_set() && length > 1 {
                let (low, high) = self.ends(entry, &case, 0)?;
                spread(&mut numbers, &low, &high)?;
            }
            case.0.push(numbers);
        }
        let ends_input = self.game.rules.format.cases == Cases::UntilZero
            && self
                .entries
                .iter()
                .zip(&case.0)
                .all(|(entry, numbers)| entry.in_header || numbers.iter().all(Int::is_zero));
        (!ends_input).then_some(case)
    }

    /// The questions that a case asks: one, or one for each value of `cases n in`. Each is the inputs of a sum's terms.
    pub(crate) fn questions(&self, case: &Case) -> Option<Vec<Vec<Vec<Int>>>> {
        let parts = self.entries.iter().zip(&case.0).find(|(entry, _)| entry.length.is_some() && !entry.is_set());
        let term = |item| self.variables(case, item)[..self.game.rules.inputs.len()].to_vec();
        let terms: Vec<Vec<Int>> = (0..parts.map_or(1, |parts| parts.1.len())).map(term).collect();
        let Cases::Each(input, set) = &self.game.rules.format.cases else { return Some(vec![terms]) };
        let members = self.calculator(case, 0)?.set(set).ok()?;
        let asked = |member: Int| {
            let mut terms = terms.clone();
            terms.iter_mut().for_each(|inputs| inputs[*input] = member.clone());
            terms
        };
        (members.count() <= Int::from(LONGEST_LIST / terms.len().max(1))).then(|| members.iter().map(asked).collect())
    }
}

/// Sorts `numbers` and pushes equal ones apart, within `low..high`.
fn spread(numbers: &mut [Int], low: &Int, high: &Int) -> Option<()> {
    numbers.sort();
    for index in 1..numbers.len() {
        numbers[index] = numbers[index].clone().max(&numbers[index - 1] + 1);
    }
    let mut most = high.clone();
    for number in numbers.iter_mut().rev() {
        *number = number.clone().min(most);
        most = &*number - 1;
    }
    (numbers[0] >= *low).then_some(())
}
