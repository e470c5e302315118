//! What a judge's input gives, with the bounds on each value, in an order in which the values can be chosen.

use whowins_budget::{Budget, Stop};
use whowins_rules::format::{Allowed, Cases, Field, Length, Measure, Print, Repeat, Slot, params_behind};
use whowins_rules::{
    BinOp, Calculator, Data, Datum, Game, Instance, Int, Node, Num, Overrides, ParamValue, Setup, Type,
};

use super::{fences, value};
use crate::judge::promises::slots_behind;

/// Where a value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Header,
    Outer,
    Inner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A number that says how long a list is, or how many cases there are.
    Size,
    /// The variable of `cases n in`. A case has its first value, and stands for all of them.
    Round,
    /// An input with a value for each part of a sum.
    Parts,
    Plain,
}

#[derive(Clone, Debug)]
pub(super) enum Side {
    AtLeast(Num),
    AtMost(Num),
    Letters(Data),
}

/// One side of a limit, of a count in brackets, or of a promise.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    /// The list of all parts counts as a depth here.
    pub(super) measure: Measure,
    /// The members of tuples that lead to what it bounds; none where it bounds all.
    pub(super) columns: Vec<usize>,
    pub(super) side: Side,
    /// The entries that it uses.
    pub(super) uses: Vec<usize>,
}

/// A length that is always `offset` more than a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    pub(crate) depth: usize,
    pub(crate) size: usize,
    pub(crate) offset: i64,
}

/// One value of the input.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) slot: Slot,
    /// For parts, a list of them.
    pub(crate) kind: Type,
    pub(crate) level: Level,
    pub(crate) role: Role,
    /// Whether the cases of one input should share it: it stands above them, or it is a param or the size of one.
    pub(crate) is_setting: bool,
    pub(crate) ties: Vec<Tie>,
    pub(super) bounds: Vec<Bound>,
    /// How many pairs of brackets it is read with. A text of a stated length counts as having one.
    pub(super) brackets: usize,
    /// Whether an expression of the judge format uses it.
    pub(super) is_used: bool,
}

impl Side {
    fn node(&self) -> Node<'_> {
        match self {
            Side::AtLeast(end) | Side::AtMost(end) => Node::Num(end),
            Side::Letters(letters) => Node::Data(letters),
        }
    }
}

impl Bound {
    pub(super) fn new(measure: Measure, side: Side) -> Bound {
        Bound { measure, columns: Vec::new(), side, uses: Vec::new() }
    }

    pub(super) fn between(measure: Measure, low: &Num, high: &Num) -> [Bound; 2] {
        [Side::AtLeast(folded(low)), Side::AtMost(folded(high))].map(|side| Bound::new(measure, side))
    }
}

impl Entry {
    pub(crate) fn is_number(&self) -> bool {
        self.kind == Type::Number
    }

    /// Whether the greatest of its numbers depends on entry `other`, as the vertices of a graph do on their number.
    pub(crate) fn is_capped_by(&self, other: usize) -> bool {
        let caps = |bound: &&Bound| bound.measure == Measure::Contents && matches!(bound.side, Side::AtMost(_));
        self.bounds.iter().filter(caps).any(|bound| bound.uses.contains(&other))
    }

    /// The entries that its bounds use.
    pub(super) fn uses(&self) -> impl Iterator<Item = usize> {
        self.bounds.iter().flat_map(|bound| bound.uses.iter().copied())
    }

    /// `measure` as the rules mean it, which for parts is of each part.
    pub(super) fn measure(&self, measure: Measure) -> Measure {
        match measure {
            Measure::Length(depth) if self.role == Role::Parts => Measure::Length(depth + 1),
            other => other,
        }
    }
}

pub(super) fn folded(num: &Num) -> Num {
    let folded = num.substitute(&|_| None);
    if folded.constant().is_some() { folded } else { num.clone() }
}

/// The entries that `node` depends on, in order.
pub(super) fn entries_behind(setup: &Setup, entries: &[Entry], node: Node<'_>) -> Vec<usize> {
    let slots = slots_behind(setup, node);
    (0..entries.len()).filter(|&index| slots.contains(&entries[index].slot)).collect()
}

fn repeat_node(cases: &Cases) -> Option<Node<'_>> {
    match &cases.repeat {
        Repeat::Counted(amount) => Some(Node::Num(&amount.value)),
        Repeat::Each(_, set) => Some(Node::Set(set)),
        _ => None,
    }
}

fn given_lengths(field: &Field) -> impl Iterator<Item = (usize, &Num)> {
    field.lengths.iter().enumerate().filter_map(|(depth, length)| match length {
        Length::Given(amount) => Some((depth, &amount.value)),
        Length::Leading => None,
    })
}

fn allowed_nodes(allowed: &Allowed) -> Vec<Node<'_>> {
    match allowed {
        Allowed::Numbers(low, high) => vec![Node::Num(low), Node::Num(high)],
        Allowed::Characters(letters) => vec![Node::Data(letters)],
        Allowed::Columns(columns) => columns.iter().flat_map(allowed_nodes).collect(),
    }
}

/// All that the format says about the values in an input; not how many cases there are.
fn conditions(game: &Game) -> Vec<Node<'_>> {
    let format = &game.format;
    let limits = format.limits.iter().flat_map(|limit| [Node::Num(&limit.low), Node::Num(&limit.high)]);
    let further = format.further_limits.iter().flat_map(|limit| allowed_nodes(&limit.allowed));
    let lengths = format.fields().flat_map(given_lengths).map(|(_, length)| Node::Num(length));
    let promises = format.assumptions.iter().map(|promise| Node::Cond(&promise.condition));
    let ranges = game.state.iter().flat_map(|variable| &variable.range).flat_map(|(low, high)| [low, high]);
    limits.chain(further).chain(lengths).chain(promises).chain(ranges.map(Node::Num)).collect()
}

/// Every expression of the format, `print` apart.
fn expressions(game: &Game) -> impl Iterator<Item = Node<'_>> {
    conditions(game).into_iter().chain(game.format.levels().filter_map(repeat_node))
}

/// See [`Space::fixed_params`](super::Space). One that is read has its default until it is chosen.
pub(super) fn fixed_params(setup: &Setup, instance: &Instance) -> Overrides {
    let game = &*setup.game;
    let used: Vec<Vec<bool>> = expressions(game).map(|node| params_behind(node, &game.params, |_| false)).collect();
    let is_used = |index: usize| used.iter().any(|is_behind| is_behind[index]);
    let unless_unused = |(index, value)| if is_used(index) { value } else { Some(ParamValue::Number(Int::ZERO)) };
    unchanging_params(setup, instance).into_iter().enumerate().map(unless_unused).collect()
}

/// The value of each param whose default uses none that is read.
pub(super) fn unchanging_params(setup: &Setup, instance: &Instance) -> Overrides {
    let value = |(index, value): (usize, &ParamValue)| {
        let behind = slots_behind(setup, Node::Num(&Num::Param(index)));
        behind.iter().all(|slot| *slot == Slot::Param(index)).then(|| value.clone())
    };
    instance.params().iter().enumerate().map(value).collect()
}

fn add_allowed(allowed: &Allowed, measure: Measure, columns: &[usize], bounds: &mut Vec<Bound>) {
    let own = match allowed {
        Allowed::Numbers(low, high) => Bound::between(measure, low, high).to_vec(),
        Allowed::Characters(letters) => vec![Bound::new(measure, Side::Letters(letters.clone()))],
        Allowed::Columns(each) => {
            let add = |(column, own)| add_allowed(own, measure, &[columns, &[column]].concat(), bounds);
            return each.iter().enumerate().for_each(add);
        }
    };
    bounds.extend(own.into_iter().map(|bound| Bound { columns: columns.to_vec(), ..bound }));
}

/// The entry for `slot`, with its limits.
fn entry(game: &Game, slot: Slot, level: Level, role: Role) -> Entry {
    let kind = match slot {
        Slot::Input(index) if game.input_types[index] != Type::Any => game.input_types[index].clone(),
        _ => game.slot_type(slot),
    };
    let kind = if role == Role::Parts { Type::list(kind) } else { kind };
    let (ties, bounds) = (Vec::new(), Vec::new());
    let mut entry = Entry { slot, kind, level, role, is_setting: false, ties, bounds, brackets: 0, is_used: false };
    for limit in game.format.limits.iter().filter(|limit| limit.slot == slot) {
        entry.bounds.extend(Bound::between(Measure::Contents, &limit.low, &limit.high));
    }
    for limit in game.format.further_limits.iter().filter(|limit| limit.slot == slot && !limit.is_total) {
        add_allowed(&limit.allowed, entry.measure(limit.measure), &[], &mut entry.bounds);
    }
    entry
}

/// In the order of reading.
fn as_read(game: &Game) -> Vec<Entry> {
    let mut entries = Vec::new();
    let levels = game.format.levels().zip([Level::Outer, Level::Inner]);
    let levels = levels.map(|(cases, level)| (Some(&cases.repeat), &cases.fields, level));
    for (repeat, fields, level) in [(None, &game.format.header, Level::Header)].into_iter().chain(levels) {
        if let Some(Repeat::Each(input, _)) = repeat {
            entries.push(entry(game, Slot::Input(*input), level, Role::Round));
        }
        for (field, slot) in fields.iter().flat_map(|field| field.slots().map(move |slot| (field, slot))) {
            let mut own = entry(game, slot, level, if field.is_parts { Role::Parts } else { Role::Plain });
            own.brackets = field.lengths.len() + usize::from(field.stated_length.is_some());
            for (depth, length) in given_lengths(field) {
                own.bounds.extend(Bound::between(Measure::Length(depth), length, length));
            }
            entries.push(own);
        }
    }
    entries
}

fn slots_used_by(setup: &Setup, entry: &Entry) -> Vec<Slot> {
    entry.bounds.iter().flat_map(|bound| slots_behind(setup, bound.side.node())).collect()
}

/// Takes out the number of `cases`, where it is read just before them and is tied to nothing else.
fn take_counter(setup: &Setup, cases: &Cases, above: Level, entries: &mut Vec<Entry>) -> Option<Entry> {
    let game = &*setup.game;
    let Repeat::Counted(amount) = &cases.repeat else { return None };
    let slot = Slot::of(Node::Num(&amount.value), game.inputs.len()).filter(|slot| matches!(slot, Slot::Count(_)))?;
    let index = entries.iter().position(|entry| entry.slot == slot && entry.level == above)?;
    let other_repeats = game.format.levels().filter(|other| !std::ptr::eq(*other, cases)).filter_map(repeat_node);
    let printed = game.format.prints.iter().flat_map(Print::nodes);
    let mut others = conditions(game).into_iter().chain(other_repeats).chain(printed);
    let own_uses = slots_used_by(setup, &entries[index]);
    let may_be_mark =
        above == Level::Outer && matches!(&game.format.cases.repeat, Repeat::Until(mark) if *mark > Int::ZERO);
    let is_tied = may_be_mark
        || others.any(|node| slots_behind(setup, node).contains(&slot))
        || game.format.further_limits.iter().any(|limit| limit.slot == slot)
        || entries
            .iter()
            .any(|other| own_uses.contains(&other.slot) && (other.level > above || other.role != Role::Plain));
    (!is_tied).then(|| entries.remove(index))
}

/// Puts each entry after those that it uses, and otherwise keeps their order. In a circle, the first to be read leads.
fn in_order_of_use(setup: &Setup, entries: Vec<Entry>, budget: &Budget) -> Result<Vec<Entry>, Stop> {
    let uses = |entry: &Entry| {
        let level = setup.game.format.levels().nth(usize::from(entry.level == Level::Inner));
        let range = level.and_then(repeat_node).filter(|_| entry.role == Role::Round);
        [slots_used_by(setup, entry), range.map(|range| slots_behind(setup, range)).unwrap_or_default()].concat()
    };
    let mut waiting: Vec<(Vec<Slot>, Entry)> = entries.into_iter().map(|entry| (uses(&entry), entry)).collect();
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        budget.spend((waiting.len() * waiting.len()) as u64)?;
        let is_ready = |(uses, _): &(Vec<Slot>, Entry)| waiting.iter().all(|(_, other)| !uses.contains(&other.slot));
        ordered.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)).1);
    }
    Ok(ordered)
}

/// What the game itself asks of a value: that of a legal start, and that a count is natural.
fn legal_bounds(instance: &Instance, entry: &Entry) -> Vec<Bound> {
    let game = instance.game();
    let natural = vec![Bound::new(Measure::Contents, Side::AtLeast(0.into()))];
    match entry.slot {
        Slot::Input(index) if !game.has_start_line => match &game.state[index].range {
            Some((low, high)) => Bound::between(Measure::Contents, low, high).to_vec(),
            None if game.state[index].is_unbounded_below => Vec::new(),
            None => natural,
        },
        Slot::Count(_) if game.format.prints.is_empty() => natural,
        _ => Vec::new(),
    }
}

/// Notes what each bound uses, and works out the letters that depend on nothing.
fn resolve(setup: &Setup, instance: &Instance, entries: &[Entry], bounds: &mut [Bound], budget: &Budget) {
    for bound in bounds {
        bound.uses = entries_behind(setup, entries, bound.side.node());
        if let Side::Letters(letters) = &mut bound.side
            && bound.uses.is_empty()
            && let Ok(known) = Calculator::new(instance.params(), budget).data(letters)
        {
            *letters = Data::Const(Datum::Text(value::letters_in(&known).into_iter().collect()));
        }
    }
}

/// The lengths of `entry` that are a size, give or take a constant.
fn ties(game: &Game, entries: &[Entry], entry: &Entry) -> Vec<Tie> {
    let tie = |bound: &Bound| {
        let (Measure::Length(depth), Side::AtMost(most)) = (bound.measure, &bound.side) else { return None };
        let is_same = |other: &Bound| matches!(&other.side, Side::AtLeast(least) if least == most);
        entry.bounds.iter().find(|other| other.measure == bound.measure && is_same(other))?;
        let (size, offset) = match most {
            Num::Binary(BinOp::Add, size, offset, _) => (&**size, offset.constant()?.to_i64()?),
            Num::Binary(BinOp::Sub, size, offset, _) => (&**size, offset.constant()?.to_i64()?.checked_neg()?),
            size => (size, 0),
        };
        let slot = Slot::of(Node::Num(size), game.inputs.len())?;
        Some(Tie { depth, size: entries.iter().position(|other| other.slot == slot)?, offset })
    };
    entry.bounds.iter().filter_map(tie).collect()
}

pub(super) fn deepest_level(entries: &[Entry]) -> Level {
    entries.iter().filter(|entry| entry.role != Role::Round).map(|entry| entry.level).max().unwrap_or(Level::Header)
}

/// Marks the sizes, the settings, and what is used.
fn assign_roles(setup: &Setup, entries: &mut [Entry]) {
    let format = &setup.game.format;
    let counted = format.levels().filter(|cases| matches!(cases.repeat, Repeat::Counted(_))).filter_map(repeat_node);
    let counters: Vec<usize> = counted.flat_map(|node| entries_behind(setup, entries, node)).collect();
    let deepest = deepest_level(entries);
    let used: Vec<Slot> = expressions(&setup.game).flat_map(|node| slots_behind(setup, node)).collect();
    for index in 0..entries.len() {
        let is_least_length = |bound: &Bound| {
            bound.measure != Measure::Contents && matches!(bound.side, Side::AtLeast(_)) && bound.uses.contains(&index)
        };
        let sized = entries.iter().filter(|other| other.bounds.iter().any(is_least_length));
        let sized: Vec<Slot> = sized.map(|other| other.slot).collect();
        let entry = &mut entries[index];
        if entry.is_number() && entry.role == Role::Plain && (!sized.is_empty() || counters.contains(&index)) {
            entry.role = Role::Size;
        }
        let is_about_param = sized.iter().chain([&entry.slot]).any(|slot| matches!(slot, Slot::Param(_)));
        entry.is_setting = entry.level < deepest || is_about_param;
        entry.is_used = used.contains(&entry.slot);
    }
}

/// The entries, and the free numbers of the outer and of the inner cases.
pub(super) fn of(
    setup: &Setup,
    instance: &Instance,
    budget: &Budget,
) -> Result<(Vec<Entry>, [Option<Entry>; 2]), Stop> {
    let game = &*setup.game;
    let mut entries = as_read(game);
    let outer = take_counter(setup, &game.format.cases, Level::Header, &mut entries);
    let inner = game.format.inner_cases.as_ref().and_then(|own| take_counter(setup, own, Level::Outer, &mut entries));
    let mut entries = in_order_of_use(setup, entries, budget)?;
    for index in 0..entries.len() {
        let mut stated = std::mem::take(&mut entries[index].bounds);
        // These only save work, as promises and starts are tested anyway.
        let mut implied = [legal_bounds(instance, &entries[index]), fences::of(game, &entries[index])].concat();
        resolve(setup, instance, &entries, &mut stated, budget);
        resolve(setup, instance, &entries, &mut implied, budget);
        implied.retain(|bound| bound.uses.iter().all(|&used| used < index && entries[used].role != Role::Round));
        entries[index].bounds = [stated, implied].concat();
        entries[index].ties = ties(game, &entries, &entries[index]);
    }
    assign_roles(setup, &mut entries);
    let mut counters = [outer, inner];
    counters.iter_mut().flatten().for_each(|own| resolve(setup, instance, &entries, &mut own.bounds, budget));
    Ok((entries, counters))
}
