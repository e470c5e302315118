//! The inputs that keep some premises, under one instance's params.

use whowins_budget::Budget;
use whowins_rules::format::{Allowed, Slot};
use whowins_rules::{Calculator, Cond, Data, Datum, Error, Evaluator, Instance, Int, Node, Num, Sum, Type};

use super::fence::{Choice, Fence, fences, last_choice, letters_in};
use crate::rule::{Hoist, Place, unless_faulty};
use crate::{Written, input_kinds};

/// Stands for no bound. Sums of a few such numbers still fit.
pub(super) const FAR: i128 = 1 << 120;
/// Letters for a text whose alphabet is open, beside those that the game names.
const SPARE_LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
/// How many of those join an alphabet that is only a promise of the game's, and no premise.
const STRANGERS: usize = 1;
/// The most constants of the rules that are kept.
const MOST_CONSTANTS: usize = 64;

/// The least and the greatest that a length or a number may be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    /// The part of it that is within about `spread` of its member nearest to 0.
    pub fn near_zero(self, spread: i128) -> Range {
        let centre = 0.max(self.low).min(self.high);
        Range { low: self.low.max(centre - spread), high: self.high.min(centre + spread) }
    }
}

fn clamped(value: &Int) -> i128 {
    value.to_i128().unwrap_or(if value.is_negative() { -FAR } else { FAR }).clamp(-FAR, FAR)
}

/// The inputs that keep some premises, under one instance's params.
#[derive(Clone)]
pub(crate) struct Space {
    pub instance: Instance,
    pub kinds: Vec<Type>,
    /// The premises, with the params bound.
    pub(super) given: Vec<Cond>,
    /// Those of them that speak of lengths alone.
    on_lengths: Vec<Cond>,
    fences: Vec<(Choice, Fence)>,
    /// For each input, what its numbers may be in a legal start.
    legal: Vec<Range>,
    /// For each input, the letters that its texts are made of, in order.
    pub alphabets: Vec<Vec<char>>,
    /// The letters that the rules name.
    pub(super) named_letters: Vec<char>,
    /// The numbers above 2 that the rules name.
    pub constants: Vec<i128>,
}

impl Space {
    pub fn new(instance: &Instance, given: &[Written<Cond>], budget: &Budget) -> Space {
        let game = instance.game();
        let bound: Vec<Cond> =
            given.iter().map(|premise| premise.tree.with_params(instance.params(), budget)).collect();
        let mut hoist = Hoist::default();
        let is_on_lengths = |premise: &&Cond| last_choice(Node::Cond(premise)) < Some(Choice::Contents(0));
        let mut space = Space {
            instance: instance.clone(),
            kinds: input_kinds(game),
            given: bound.iter().map(|premise| hoist.cond(premise)).collect(),
            on_lengths: bound.iter().filter(is_on_lengths).cloned().collect(),
            fences: bound.iter().flat_map(fences).collect(),
            legal: (0..game.inputs.len()).map(|input| legal_range(instance, input)).collect(),
            alphabets: Vec::new(),
            named_letters: Vec::new(),
            constants: Vec::new(),
        };
        let rules = instance.rules();
        let start = rules.start.iter().flat_map(|part| part.nodes()).chain([Node::Num(&rules.starter)]);
        rules.nodes().chain(start).for_each(|node| space.notice(node));
        space.alphabets = (0..game.inputs.len()).map(|input| space.alphabet(input, budget)).collect();
        space
    }

    /// Takes note of the numbers and the letters that `node` names.
    pub fn notice(&mut self, node: Node<'_>) {
        let mut constants: Vec<&Int> = node.constants().collect();
        for part in node.walk() {
            if let Node::Data(Data::Const(value)) = part {
                self.named_letters.extend(letters_in(value));
                let members = value.as_list().map_or(std::slice::from_ref(value), |members| members);
                constants.extend(members.iter().filter_map(Datum::as_number));
            }
        }
        self.constants
            .extend(constants.into_iter().map(|value| clamped(value).abs()).filter(|&size| 2 < size && size < FAR));
        self.constants.sort_unstable_by(|a, b| b.cmp(a));
        self.constants.dedup();
        self.constants.truncate(MOST_CONSTANTS);
        self.named_letters.sort_unstable();
        self.named_letters.dedup();
    }

    /// The letters that a premise allows in an input, if one lists them.
    pub(super) fn fenced_letters(&self, input: usize) -> Option<&[char]> {
        self.fences.iter().find_map(|(choice, fence)| match fence {
            Fence::Letters(letters) if *choice == Choice::Contents(input) => Some(&letters[..]),
            _ => None,
        })
    }

    fn alphabet(&self, input: usize, budget: &Budget) -> Vec<char> {
        let mut letters = self.fenced_letters(input).map(<[char]>::to_vec).unwrap_or_else(|| {
            let promised = self.instance.game().format.further_limits.iter().find_map(|limit| match &limit.allowed {
                Allowed::Characters(letters) if limit.slot == Slot::Input(input) => {
                    Calculator::new(self.instance.params(), budget).data(letters).ok()
                }
                _ => None,
            });
            let count = if promised.is_none() && self.named_letters.is_empty() { usize::MAX } else { STRANGERS };
            let known = [promised.as_ref().map(letters_in).unwrap_or_default(), self.named_letters.clone()].concat();
            let strangers = SPARE_LETTERS.chars().chain(['?', 'A']).filter(|letter| !known.contains(letter));
            strangers.take(count.min(SPARE_LETTERS.len())).chain(known.iter().copied()).collect()
        });
        letters.sort_unstable();
        letters.dedup();
        letters
    }

    pub(super) fn calculator(&self, inputs: &[Datum], budget: &Budget) -> Calculator {
        let mut calculator = Calculator::new(&[], budget);
        calculator.at_values(inputs.iter().cloned());
        calculator
    }

    /// What the fences allow of `choice`, given the earlier choices in `inputs`.
    pub(super) fn range(&self, choice: Choice, inputs: &[Datum], budget: &Budget) -> Result<Range, Error> {
        let mut range = match choice {
            Choice::Length(_) => Range { low: 0, high: FAR },
            Choice::Contents(input) => self.legal[input],
        };
        let value = |bound: &Num| match bound.constant() {
            Some(value) => Ok(Some(clamped(value))),
            None => unless_faulty(self.calculator(inputs, budget).num(bound).map(|value| clamped(&value))),
        };
        for (_, fence) in self.fences.iter().filter(|(own, _)| *own == choice) {
            match fence {
                Fence::AtLeast(low) => range.low = range.low.max(value(low)?.unwrap_or(-FAR)),
                Fence::AtMost(high) => range.high = range.high.min(value(high)?.unwrap_or(FAR)),
                Fence::Letters(_) => {}
            }
        }
        Ok(range)
    }

    fn holds(&self, premises: &[Cond], inputs: &[Datum], budget: &Budget) -> Result<bool, Error> {
        budget.spend(30)?;
        let mut calculator = self.calculator(inputs, budget);
        for premise in premises {
            if unless_faulty(calculator.cond(premise))? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the lengths of `inputs` keep the premises that speak of nothing else.
    pub(super) fn allows_lengths(&self, inputs: &[Datum], budget: &Budget) -> Result<bool, Error> {
        self.holds(&self.on_lengths, inputs, budget)
    }

    /// Whether `inputs` keep the premises.
    pub fn keeps(&self, inputs: &[Datum], budget: &Budget) -> Result<bool, Error> {
        self.holds(&self.given, inputs, budget)
    }

    /// The start that `inputs` mean, where they keep the premises and it is legal.
    pub fn start(&self, inputs: &[Datum], budget: &Budget) -> Result<Option<Sum>, Error> {
        if !self.keeps(inputs, budget)? {
            return Ok(None);
        }
        Ok(unless_faulty(Evaluator::new(&self.instance, budget).try_start(inputs))?.flatten())
    }

    /// Whether the input is a list or a text.
    pub fn has_length(&self, input: usize) -> bool {
        matches!(self.kinds[input], Type::List(_) | Type::Bag(_) | Type::Text)
    }

    /// The list, bag or text with these members, as the input of that index.
    pub fn assembled(&self, input: usize, mut members: Vec<Datum>) -> Datum {
        match &self.kinds[input] {
            Type::Text => Datum::Text(members.iter().filter_map(|member| member.as_text()?.first().copied()).collect()),
            kind @ (Type::List(_) | Type::Bag(_)) => kind.arranged(Datum::list(members)),
            _ => members.pop().unwrap_or(Datum::Number(Int::ZERO)),
        }
    }

    /// The type of an input's members; `None` for the letters of a text.
    pub(super) fn member_kind(&self, input: usize) -> Option<&Type> {
        match &self.kinds[input] {
            Type::Text => None,
            Type::List(member) | Type::Bag(member) => Some(member),
            other => Some(other),
        }
    }
}

/// Stands for an input of which only the length is chosen.
pub(super) fn blank(length: usize) -> Datum {
    Datum::Text(std::iter::repeat_n(' ', length).collect())
}

/// Numbers are natural, unless the state that they go into or their limits say otherwise.
fn legal_range(instance: &Instance, input: usize) -> Range {
    let game = instance.game();
    if let Some(variable) = Place::of(game, input).and_then(|place| place.variable(game)) {
        let bounds = &instance.bounds()[variable];
        return Range { low: clamped(&bounds.low), high: bounds.high.as_ref().map_or(FAR, clamped) };
    }
    let mut limits = game.format.limits.iter().filter(|limit| limit.slot == Slot::Input(input));
    let is_signed = limits.any(|limit| limit.low.substitute(&|_| None).constant().is_some_and(Int::is_negative));
    Range { low: if is_signed { -FAR } else { 0 }, high: FAR }
}
