//! A problem's promises, as plain conditions over its inputs and params.

use whowins_rules::format::{Allowed, Length, Measure, Slot};
use whowins_rules::{At, BinOp, Call, Cond, Data, Function, Game, Int, Linear, Names, Node, Num, ParamValue, Type};

use super::{Place, Written};
use crate::Subject;

/// A limit beyond this only keeps a contest's numbers within reach, and no rule should rest on it.
const SMALL: i64 = 16;

/// What the game's `limits`, `read` and `assume` lines promise about one case, but for large limits. A free param
/// without a limit is taken to be positive where its value is. What speaks of fixed params alone is left out.
pub fn premises(subject: &Subject) -> Vec<Written<Cond>> {
    let game = &**subject.instance.game();
    let mut writer = Writer::new(subject);
    writer.limits();
    writer.lengths();
    for assumption in &game.format.assumptions {
        let Some(whole) = writer.without_counts(&assumption.condition) else { continue };
        let conjuncts = if let Cond::And(items) = whole { items } else { vec![whole] };
        writer.texts.extend(conjuncts.iter().map(|conjunct| writer.names.cond(conjunct)));
    }
    let varies = |node: Node<'_>| {
        node.variable().is_some() || node.param().is_some_and(|param| subject.free_params.contains(&param))
    };
    let mut premises: Vec<Written<Cond>> = Vec::new();
    // A text that does not check speaks of a count that no length tells.
    for premise in writer.texts.iter().filter_map(|text| Written::cond(game, "a premise", text).ok()) {
        if Node::Cond(&premise.tree).walk().any(varies) && premises.iter().all(|known| known.text != premise.text) {
            premises.push(premise);
        }
    }
    premises
}

struct Writer<'a> {
    subject: &'a Subject,
    game: &'a Game,
    names: Names,
    /// Each count of the judge format, in terms of a length.
    counts: Vec<Option<Num>>,
    texts: Vec<String>,
}

/// Each list or text that is read with a stated length, and that length.
fn stated_lengths(game: &Game) -> Vec<(Slot, Num)> {
    let mut stated = Vec::new();
    for field in game.format.fields().filter(|field| !field.is_parts) {
        let length = match field.lengths.first() {
            Some(Length::Given(amount)) => Some(amount.value.clone()),
            _ => field.stated_length.map(|slot| value_of(game, slot).into_num()),
        };
        let has_length = |slot: &Slot| matches!(game.slot_type(*slot), Type::List(_) | Type::Text);
        stated.extend(field.slots().filter(has_length).filter_map(|slot| Some((slot, length.clone()?))));
    }
    stated
}

/// Each list of lists or texts whose rows are read with one stated length, and that length.
fn stated_widths(game: &Game) -> Vec<(Slot, Num)> {
    let is_grid =
        |slot: &Slot| matches!(game.slot_type(*slot), Type::List(row) if matches!(*row, Type::List(_) | Type::Text));
    let mut stated = Vec::new();
    for field in game.format.fields().filter(|field| !field.is_parts) {
        if let Some(Length::Given(width)) = field.lengths.get(1) {
            stated.extend(field.slots().filter(is_grid).map(|slot| (slot, width.value.clone())));
        }
    }
    stated
}

fn value_of(game: &Game, slot: Slot) -> Data {
    match (slot, game.slot_type(slot)) {
        (Slot::Param(index), Type::Number) => Num::Param(index).into(),
        (Slot::Param(index), _) => Data::Param(index),
        (Slot::Input(index), Type::Number) => Num::Var(index).into(),
        (Slot::Input(index), _) => Data::Var(index),
        (Slot::Count(index), _) => Num::Var(game.inputs.len() + index).into(),
    }
}

fn length_of(game: &Game, slot: Slot) -> Num {
    let arguments = vec![value_of(game, slot)];
    Data::Call(Box::new(Call { function: Function::Len, arguments, result: Type::Number, at: At::default() }))
        .into_num()
}

impl<'a> Writer<'a> {
    fn new(subject: &'a Subject) -> Writer<'a> {
        let game = &**subject.instance.game();
        let counts = vec![None; game.format.counts.len()];
        Writer { subject, game, names: game.input_names(), counts, texts: Vec::new() }.with_counts()
    }

    /// Solves `len(a) == factor * n + constant` for n.
    fn with_counts(mut self) -> Writer<'a> {
        for (slot, length) in stated_lengths(self.game) {
            let Linear { terms, constant } = Linear::of(&length);
            let [(Num::Var(variable), factor)] = &terms[..] else { continue };
            let Some(count) = variable.checked_sub(self.game.inputs.len()) else { continue };
            let multiple =
                Linear { terms: vec![(length_of(self.game, slot), Int::ONE)], constant: -&constant }.to_num();
            let value = if *factor == Int::ONE { multiple } else { multiple.op(BinOp::Div, factor.clone()) };
            self.counts[count].get_or_insert(value);
        }
        for (slot, width) in stated_widths(self.game) {
            let first_row = format!("len({}[0])", self.game.slot_name(slot));
            if let Num::Var(variable) = width
                && let Some(count) = variable.checked_sub(self.game.inputs.len())
                && let Ok(first_row) = Written::num(self.game, "a premise", &first_row)
            {
                self.counts[count].get_or_insert(first_row.tree);
            }
        }
        self
    }

    fn count(&self, leaf: &Num) -> Option<Num> {
        let Num::Var(variable) = leaf else { return None };
        self.counts.get(variable.checked_sub(self.game.inputs.len())?)?.clone()
    }

    fn without_counts(&self, cond: &Cond) -> Option<Cond> {
        Some(cond.substitute(&|leaf| self.count(leaf))).filter(|cond| *cond != Cond::Const(true))
    }

    fn num(&self, num: &Num) -> Num {
        num.substitute(&|leaf| self.count(leaf))
    }

    fn lengths(&mut self) {
        for (slot, stated) in stated_lengths(self.game) {
            let length = length_of(self.game, slot);
            let stated = self.num(&stated);
            if Linear::of(&stated) != Linear::of(&length) {
                self.texts.push(format!("{} == {}", self.names.num(&length), self.names.num(&stated)));
            }
        }
        for (slot, width) in stated_widths(self.game) {
            let (row, width) = (self.unused_name("row", 0), self.names.num(&self.num(&width)));
            self.texts.push(format!("all(len({row}) == {width} for {row} in {})", self.game.slot_name(slot)));
        }
    }

    fn limits(&mut self) {
        let format = &self.game.format;
        for limit in &format.limits {
            self.contents(limit.slot, &Allowed::Numbers(limit.low.clone(), limit.high.clone()));
        }
        for limit in format.further_limits.iter().filter(|limit| !limit.is_total) {
            match (limit.measure, &limit.allowed) {
                (Measure::Contents, allowed) => self.contents(limit.slot, allowed),
                (Measure::Length(0), Allowed::Numbers(low, high)) => {
                    self.length(&length_of(self.game, limit.slot), low, high);
                }
                (Measure::Length(_), _) => {}
            }
        }
        for &param in &self.subject.free_params {
            let value = self.subject.instance.params().get(param);
            if let Some(ParamValue::Number(value)) = value
                && !value.is_negative()
                && format.limits.iter().all(|limit| limit.slot != Slot::Param(param))
            {
                self.texts.push(format!("{} >= {}", self.game.params[param].name, value.min(&Int::ONE)));
            }
        }
    }

    /// A rule is wanted for every length, so a constant upper limit counts only where it fixes the length.
    fn length(&mut self, length: &Num, low: &Num, high: &Num) {
        let is_needed = |(sign, bound): &(&str, Num)| match (*sign, bound.constant()) {
            ("<=", Some(_)) => false,
            (">=", Some(least)) => *least > Int::ZERO,
            _ => Linear::of(bound) != Linear::of(length),
        };
        for (sign, bound) in self.sides(low, high).into_iter().filter(is_needed) {
            self.texts.push(format!("{} {sign} {}", self.names.num(length), self.names.num(&bound)));
        }
    }

    /// The comparisons that `low..high` stands for, without those with a large number.
    fn sides(&self, low: &Num, high: &Num) -> Vec<(&'static str, Num)> {
        let (low, high) = (self.num(low), self.num(high));
        let mut sides = if low == high { vec![("==", low)] } else { vec![(">=", low), ("<=", high)] };
        // Where a number of the state has the same bound, it may hold a member, and then play changes beyond that.
        let numbers = self.game.state.iter().filter(|variable| variable.kind == Type::Number);
        let ends = numbers.flat_map(|variable| &variable.range).flat_map(|(low, high)| [low, high]);
        let is_an_end = |bound: &Num| ends.clone().any(|end| self.num(end) == *bound);
        sides.retain(|(_, bound)| {
            is_an_end(bound) || Node::Num(bound).constants().all(|value| value.abs() <= SMALL.into())
        });
        sides
    }

    fn contents(&mut self, slot: Slot, allowed: &Allowed) {
        match (slot, allowed) {
            (Slot::Count(count), Allowed::Numbers(low, high)) => {
                if let Some(length) = self.counts[count].clone() {
                    self.length(&length, low, high);
                }
            }
            _ => self.within(slot, self.game.slot_name(slot), &self.game.slot_type(slot), allowed, &[]),
        }
    }

    /// That `value`, which is a part of `slot` under `loops`, holds only what is allowed.
    fn within(&mut self, slot: Slot, value: &str, kind: &Type, allowed: &Allowed, loops: &[String]) {
        let for_all = |test: String, loops: &[String]| match loops {
            [] => test,
            _ => format!("all({test} {})", loops.join(" ")),
        };
        let deeper = |name: &str| [loops, &[format!("for {name} in {value}")]].concat();
        match (kind, allowed) {
            (Type::Number, Allowed::Numbers(low, high)) => {
                for (sign, bound) in self.sides(low, high) {
                    if sign != ">=" || !self.is_least_legal(slot, &bound) {
                        self.texts.push(for_all(format!("{value} {sign} {}", self.names.num(&bound)), loops));
                    }
                }
            }
            (Type::Text, Allowed::Characters(letters)) => {
                let name = self.unused_name("c", loops.len());
                let letters = self.names.data(&letters.substitute(&|leaf| self.count(leaf)));
                self.texts.push(for_all(format!("{name} in {letters}"), &deeper(&name)));
            }
            (Type::List(member), _) => {
                let name = self.unused_name("x", loops.len());
                self.within(slot, &name, member, allowed, &deeper(&name));
            }
            (Type::Tuple(columns), _) => {
                for (index, column) in columns.iter().enumerate() {
                    let own = if let Allowed::Columns(each) = allowed { &each[index] } else { allowed };
                    self.within(slot, &format!("{value}[{index}]"), column, own, loops);
                }
            }
            _ => {}
        }
    }

    /// Whether no legal start has a lesser number in `slot`, whatever the params.
    fn is_least_legal(&self, slot: Slot, bound: &Num) -> bool {
        let Slot::Input(input) = slot else { return false };
        let Some(variable) = Place::of(self.game, input).and_then(|place| place.variable(self.game)) else {
            return false;
        };
        let variable = &self.game.state[variable];
        let least = variable.range.as_ref().map_or(Num::from(0), |(low, _)| self.num(low));
        !variable.is_unbounded_below && least == *bound
    }

    fn unused_name(&self, stem: &str, depth: usize) -> String {
        let is_free = |name: &String| !self.names.variables.contains(name) && !self.names.params.contains(name);
        let names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") });
        names.filter(is_free).nth(depth).unwrap_or_default()
    }
}
