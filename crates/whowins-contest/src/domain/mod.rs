//! The inputs of a game on numbers, as a program for it needs them: where each number stands, and its bounds.

mod facts;
mod layout;
mod special;

use std::sync::OnceLock;

use whowins_budget::{Budget, Stop};
use whowins_engine::Fallible;
use whowins_rules::format::{Allowed, Limit, Slot, params_behind};
use whowins_rules::{Calculator, Game, Instance, Int, Node, Num, Param, ParamDefault, ParamValue};
use whowins_rules::{Overrides, Setting, Setup};
use whowins_words::words;

use whowins_engine::Error;

pub use layout::{Amount, Cases, Field, Layout};

pub use special::{special_numbers, uniform};

/// How many cases an input is taken to hold where their number has no limit.
pub const USUAL_CASES: usize = 100;
/// The longest list that is ever made.
const LONGEST_LIST: usize = 1 << 20;
/// What choosing, storing and comparing one number of a case costs.
const STEPS_PER_NUMBER: u64 = 10;

/// Something that the input gives, with its bounds.
pub struct Entry {
    /// Which number it is.
    pub slot: Slot,
    /// Its least value, over params and earlier entries.
    pub low: Num,
    /// Its greatest value, likewise.
    pub high: Num,
    /// Whether a `limits` line bounds it.
    pub declared: bool,
    /// Its length, if it is the members of a set or the parts of a sum.
    pub length: Option<Amount>,
    /// Whether it is read once, at the top.
    pub in_header: bool,
    /// Whether it is the length of a list, or the number of cases.
    pub counts: bool,
}

/// One case with the header that it stands under: the numbers of each [`Entry`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Case(pub Vec<Vec<Int>>);

/// All the inputs that a game's `limits` allow.
///
/// Once its budget is spent it builds no case, so ask [`Domain::check_budget`] before concluding that there is none.
pub struct Domain {
    /// The game, with the params that the user has set.
    pub setup: Setup,
    /// Where the numbers stand.
    pub layout: Layout,
    /// Each comes after those that its bounds and its length use.
    pub entries: Vec<Entry>,
    /// The number of cases, where it is read and nothing else depends on it. It is not among the entries.
    pub case_count: Option<Entry>,

    /// For the judge format's expressions: the value of each param that no case changes.
    fixed_params: Overrides,
    budget: Budget,
    stop: OnceLock<Stop>,
}

impl Entry {
    /// Whether it is the members of a set param.
    pub fn is_set(&self) -> bool {
        self.length.is_some() && matches!(self.slot, Slot::Param(_))
    }

    fn uses(&self, game: &Game, slot: Slot) -> bool {
        self.length == Some(Amount::Read(slot))
            || [&self.low, &self.high].iter().any(|end| mentions(game, Node::Num(end), slot))
    }
}

/// The expression that stands for a number of the input.
pub fn leaf(game: &Game, slot: Slot) -> Num {
    match slot {
        Slot::Param(index) => Num::Param(index),
        Slot::Input(index) => Num::Var(index),
        Slot::Count(index) => Num::Var(game.inputs.len() + index),
    }
}

/// Whether an expression of the judge format depends on `slot`, perhaps through a param's default.
pub fn mentions(game: &Game, node: Node<'_>, slot: Slot) -> bool {
    match slot {
        Slot::Param(index) => params_behind(node, &game.params, |_| false)[index],
        _ => node.mentions(&leaf(game, slot)),
    }
}

/// What the input gives, in the order in which it is read. What has no limit reaches `to`.
fn entries_as_read(format: &Layout, limits: &[Limit], to: &Int) -> Vec<Entry> {
    let header = format.header.iter().map(|field| (field, true));
    let each_case = format.fields.iter().map(|field| (field, false));
    let mut entries = Vec::new();
    for (field, in_header) in header.chain(each_case) {
        let (slots, length) = match field {
            Field::Skip => continue,
            Field::Number(slot) => (vec![*slot], None),
            Field::Members(index, amount) => (vec![Slot::Param(*index)], Some(amount)),
            Field::Parts(inputs, amount) => (inputs.iter().copied().map(Slot::Input).collect(), Some(amount)),
        };
        for slot in slots {
            let limit = limits.iter().find(|limit| limit.slot == slot);
            entries.push(Entry {
                slot,
                low: limit.map_or(0.into(), |limit| limit.low.clone()),
                high: limit.map_or(to.clone().into(), |limit| limit.high.clone()),
                declared: limit.is_some(),
                length: length.cloned(),
                in_header,
                counts: false,
            });
        }
    }
    for index in 0..entries.len() {
        let amount = Amount::Read(entries[index].slot);
        let sizes_a_list = entries.iter().any(|entry| entry.length.as_ref() == Some(&amount));
        entries[index].counts = sizes_a_list || format.cases == Cases::Counted(amount);
    }
    entries
}

/// The assumptions, and the ends of the totals.
fn promised(game: &Game) -> impl Iterator<Item = Node<'_>> {
    let totals = game.format.further_limits.iter().filter_map(|limit| match &limit.allowed {
        Allowed::Numbers(low, high) if limit.is_total => Some([low, high].map(Node::Num)),
        _ => None,
    });
    game.format.assumptions.iter().map(|promise| Node::Cond(&promise.condition)).chain(totals.flatten())
}

/// Takes out the number of cases, where it is read and is tied to nothing else.
fn take_case_count(game: &Game, cases: &Cases, entries: &mut Vec<Entry>) -> Option<Entry> {
    let is_free = |entry: &Entry| {
        matches!(entry.slot, Slot::Count(_))
            && *cases == Cases::Counted(Amount::Read(entry.slot))
            && !promised(game).any(|node| mentions(game, node, entry.slot))
            && entries.iter().all(|other| !other.uses(game, entry.slot) && !entry.uses(game, other.slot))
    };
    entries.iter().position(is_free).map(|index| entries.remove(index))
}

/// Puts each entry after those that it uses, and otherwise keeps their order.
fn in_order_of_use(game: &Game, mut waiting: Vec<Entry>, budget: &Budget) -> Result<Vec<Entry>, Stop> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        budget.spend(waiting.len() as u64)?;
        let is_ready =
            |entry: &Entry| waiting.iter().all(|other| other.slot == entry.slot || !entry.uses(game, other.slot));
        ordered.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
    }
    Ok(ordered)
}

/// Works out once each param that no case changes. One that the judge format never uses gets a 0 for nothing.
fn fixed_params(setup: &Setup, cases: &Cases, entries: &[Entry], budget: &Budget) -> Fallible<Overrides> {
    let game = &*setup.game;
    let ends = game.format.limits.iter().flat_map(|limit| [Node::Num(&limit.low), Node::Num(&limit.high)]);
    let asked = if let Cases::Each(_, set) = cases { Some(Node::Set(set)) } else { None };
    let used_by_format = |slot| ends.clone().chain(asked).chain(promised(game)).any(|node| mentions(game, node, slot));
    let unused = ParamValue::Number(Int::ZERO);

    let mut values = Vec::new();
    let mut fixed = Vec::new();
    for (index, param) in game.params.iter().enumerate() {
        budget.spend(game.params.len() as u64)?;
        let leaf = Num::Param(index);
        let is_read = entries.iter().any(|entry| entry.slot == Slot::Param(index));
        let follows_input = entries.iter().any(|entry| mentions(game, Node::Num(&leaf), entry.slot));
        let value = match &setup.overrides[index] {
            _ if !used_by_format(Slot::Param(index)) => Some(unused.clone()),
            Some(given) if !is_read => Some(given.clone()),
            _ if follows_input => None,
            _ => Some(default_value(param, &values, budget)?),
        };
        values.push(value.clone().unwrap_or(unused.clone()));
        fixed.push(value);
    }
    Ok(fixed)
}

fn default_value(param: &Param, earlier: &[ParamValue], budget: &Budget) -> Fallible<ParamValue> {
    let mut calculator = Calculator::new(earlier, budget);
    match &param.default {
        ParamDefault::Number(num) => calculator.num(num).map(ParamValue::Number),
        ParamDefault::Set(set) => calculator.set(set).map(ParamValue::Set),
        ParamDefault::Data(_, data) => calculator.data(data).map(ParamValue::from),
    }
}

impl Domain {
    /// What has no limit reaches `to`, by default 10¹⁸. There is none unless the format is plain, and the game is on
    /// natural numbers under all params that the limits allow.
    pub fn new(setup: &Setup, to: Option<&Int>, budget: &Budget) -> Result<Option<Domain>, Error> {
        let to = bound_or_default(to)?;
        let game = &*setup.game;
        let instance = setup.instance(budget)?;
        let Some(layout) =
            Layout::of(game).filter(|_| instance.require_numbers_as_written(&Default::default()).is_ok())
        else {
            return Ok(None);
        };
        let mut entries = entries_as_read(&layout, &game.format.limits, &to);
        let fixed_params = fixed_params(setup, &layout.cases, &entries, budget)
            .map_err(|error| error.map_input(|cause| cause.within(&game.source)))?;
        let case_count = take_case_count(game, &layout.cases, &mut entries);
        let entries = in_order_of_use(game, entries, budget)?;
        let domain = Domain {
            setup: setup.clone(),
            layout,
            entries,
            case_count,
            fixed_params,
            budget: budget.clone(),

            stop: OnceLock::new(),
        };
        Ok(domain.has_natural_ranges(&instance)?.then_some(domain))
    }

    /// Fails if the budget was spent while cases were built.
    pub fn check_budget(&self) -> Result<(), Stop> {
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

    /// The index of the entry for `slot`, if the input gives that.
    pub fn find(&self, slot: Slot) -> Option<usize> {
        self.entries.iter().position(|entry| entry.slot == slot)
    }

    /// The numbers that `case` has for `slot` so far.
    fn numbers<'a>(&self, case: &'a Case, slot: Slot) -> Option<&'a [Int]> {
        case.0.get(self.find(slot)?).map(Vec::as_slice)
    }

    /// The params that are set or that `case` gives.
    pub fn overrides(&self, case: &Case) -> Overrides {
        self.with_read_params(self.setup.overrides.clone(), case)
    }

    fn with_read_params(&self, mut overrides: Overrides, case: &Case) -> Overrides {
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
        let rules = &self.setup.game;
        let slots = (0..rules.inputs.len()).map(Slot::Input).chain((0..rules.format.counts.len()).map(Slot::Count));
        let value = |slot| self.numbers(case, slot).and_then(|numbers| numbers.get(item).or(numbers.first())).cloned();
        slots.map(|slot| value(slot).unwrap_or_default()).collect()
    }

    /// For the expressions of the judge format, at entry `item` of the lists of `case`.
    fn calculator(&self, case: &Case, item: usize) -> Option<Calculator> {
        let known = self.with_read_params(self.fixed_params.clone(), case);
        let params = self.unless_failed(Instance::param_values(&self.setup.game, &known, &self.budget))?;
        let mut calculator = Calculator::new(&params, &self.budget);
        calculator.at(&self.variables(case, item));
        Some(calculator)
    }

    /// The least and the greatest value of `entry`, given what `case` holds; `None` where there is no value.
    pub(crate) fn ends(&self, entry: &Entry, case: &Case, item: usize) -> Option<(Int, Int)> {
        let (low, high) = match (entry.low.constant(), entry.high.constant()) {
            (Some(low), Some(high)) => (low.clone(), high.clone()),
            _ => {
                let mut calculator = self.calculator(case, item)?;
                (self.unless_failed(calculator.num(&entry.low))?, self.unless_failed(calculator.num(&entry.high))?)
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
    pub fn build(&self, mut choose: impl FnMut(usize, usize, &Int, &Int) -> Int) -> Option<Case> {
        let mut case = Case::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let length = entry
                .length
                .as_ref()
                .map_or(Some(1), |amount| self.amount(amount, &case))
                .filter(|&length| length <= LONGEST_LIST)?;
            self.unless_failed(self.budget.spend(STEPS_PER_NUMBER * length as u64))?;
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
        let ends_input = self.layout.cases == Cases::UntilZero
            && self
                .entries
                .iter()
                .zip(&case.0)
                .all(|(entry, numbers)| entry.in_header || numbers.iter().all(Int::is_zero));
        (!ends_input).then_some(case)
    }

    /// The questions that a case asks: one, or one for each value of `cases n in`. Each is the inputs of a sum's terms.
    pub fn questions(&self, case: &Case) -> Option<Vec<Vec<Vec<Int>>>> {
        let parts = self.entries.iter().zip(&case.0).find(|(entry, _)| entry.length.is_some() && !entry.is_set());
        let term = |item| self.variables(case, item)[..self.setup.game.inputs.len()].to_vec();
        let terms: Vec<Vec<Int>> = (0..parts.map_or(1, |parts| parts.1.len())).map(term).collect();
        let Cases::Each(input, set) = &self.layout.cases else { return Some(vec![terms]) };
        let members = self.unless_failed(self.calculator(case, 0)?.set(set))?;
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

/// How large a number may be that has no limit.
pub fn bound_or_default(to: Option<&Int>) -> Result<Int, Error> {
    let to = to.cloned().unwrap_or(Int::from(10).pow(18));
    if to.is_negative() {
        let message = words!("the bound {} is negative", "上界 {} 是负数", to.brief());
        return Err(Error::input(message, words!("give a natural number", "请给出自然数")).about(Setting::To));
    }
    Ok(to)
}
