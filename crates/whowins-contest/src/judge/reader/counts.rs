//! How many members or cases come next. A count is checked before anything rests on it.

use whowins_engine::Fallible;
use whowins_rules::format::{Amount, Slot, params_behind};
use whowins_rules::{Calculator, Instance, Int, Node, ParamValue, Span, Type};
use whowins_words::{Words, words};

use super::values::Aspect;
use super::{Fault, Reader};

/// A count that is too large by less than this is found where the input ends, which says more.
const SLACK: usize = 1000;

/// A count that is not negative.
#[derive(Clone)]
pub(super) struct Count<'a> {
    /// It stops at the largest index.
    pub(super) value: usize,
    exact: Int,
    /// `None` where it leads its list in the input.
    amount: Option<&'a Amount>,
    /// The word that is blamed for it.
    span: Span,
}

impl Reader<'_> {
    /// For `nodes`, over what has been read. Other params are left out: their defaults may need what is still to come.
    pub(super) fn calculator<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> Fallible<Calculator> {
        let budget = self.meter.budget();
        let overrides = &self.params.overrides;
        let mut is_needed = vec![false; overrides.len()];
        for node in nodes {
            let is_behind = params_behind(node, &self.game.params, |index| overrides[index].is_some());
            is_needed.iter_mut().zip(is_behind).for_each(|(is_needed, is_behind)| *is_needed |= is_behind);
        }
        let unless_unused = |(given, is_needed): (&Option<ParamValue>, bool)| {
            if is_needed { given.clone() } else { Some(ParamValue::Number(Int::ZERO)) }
        };
        let needed: Vec<_> = overrides.iter().zip(is_needed).map(unless_unused).collect();
        let mut calculator = Calculator::new(&Instance::param_values(self.game, &needed, budget)?, budget);
        calculator.at_values(self.variables.iter().cloned());
        Ok(calculator)
    }

    /// The number that `slot` was given.
    pub(super) fn given_number(&self, slot: Slot) -> Option<&Int> {
        match slot {
            Slot::Param(index) if let Some(ParamValue::Number(value)) = &self.params.overrides[index] => Some(value),
            Slot::Param(_) => None,
            Slot::Input(index) => self.variables[index].as_number(),
            Slot::Count(index) => self.variables[self.game.inputs.len() + index].as_number(),
        }
    }

    pub(super) fn count<'a>(&mut self, amount: &'a Amount) -> Fallible<Count<'a>> {
        let node = Node::Num(&amount.value);
        let slot = Slot::of(node, self.game.inputs.len());
        let exact = match amount.value.constant().or_else(|| self.given_number(slot?)) {
            Some(known) => known.clone(),
            None => {
                self.meter.tick(50 + (self.variables.len() + self.game.params.len()) as u64)?;
                let computed = self.calculator([node]).and_then(|mut calculator| calculator.num(&amount.value));
                let place = || self.present_case().map(|case| words!(", in {case}", "，见{case}")).unwrap_or_default();
                computed.map_err(|error| error.map_input(|cause| cause.followed_by(place())))?
            }
        };
        let span = slot.and_then(|slot| self.places.get(&slot).copied()).unwrap_or(self.input.words.last);
        self.natural(exact, Some(amount), span)
    }

    /// Reads the length that leads a list.
    pub(super) fn leading_count(&mut self) -> Fallible<Count<'static>> {
        let exact = self.any_number(Aspect::Length)?;
        self.natural(exact, None, self.input.words.last)
    }

    fn natural<'a>(&mut self, exact: Int, amount: Option<&'a Amount>, span: Span) -> Fallible<Count<'a>> {
        let value = if exact.is_negative() { 0 } else { exact.to_usize().unwrap_or(usize::MAX) };
        let count = Count { value, exact, amount, span };
        if count.exact.is_negative() {
            self.refuse_unless_zeros(self.fault(&count, words!("which is negative", "是负数")))?;
        }
        Ok(count)
    }

    /// That the input may hold `count` items of at least `width` words each.
    pub(super) fn require_words(&self, count: &Count<'_>, width: usize) -> Fallible<()> {
        let words = &self.input.words;
        let is_written = count.amount.is_some_and(|amount| amount.value.constant().is_some());
        if is_written || count.value.saturating_mul(width) <= words.most_left() + SLACK {
            return Ok(());
        }
        let mut slots = self.game.format.fields().flat_map(|field| field.slots());
        let has_words = slots.any(|slot| self.game.slot_type(slot).holds(&|part| *part == Type::Text));
        let items = if has_words { words!("items", "项") } else { words!("numbers", "个数") };
        let cause = words!("but only {} {items} are left", "但输入中只剩 {} {items}", words.left());
        Err(self.placed(self.fault(count, cause)).into())
    }

    fn fault(&self, count: &Count<'_>, cause: Words) -> Fault {
        let name = match count.amount {
            Some(amount) => words!("the count `{}`", "数量 `{}` ", self.game.source.slice(amount.span)),
            None => self.wanted(Aspect::Length),
        };
        Fault {
            span: count.span,
            message: words!("{name} is {}, {cause}", "{name}是 {}，{cause}", count.exact.brief()),
        }
    }
}
