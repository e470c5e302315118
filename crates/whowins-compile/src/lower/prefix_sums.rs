//! A sum over a run of a column is the difference of two of the column's prefix sums.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_rules::{Calculator, Clause, Data, Datum, Error, Function, Int, Node, Num, Origin, Pattern, Set};

use super::{Lowered, Lowerer, Members, Sequence};
use crate::builder::{Claim, NUMBERS, Range, Word};
use crate::runtime::Kind;
use crate::store::{Column, ColumnId, Numbers, scalar};
use crate::workshop::{NodeId, Summand};

/// How many values of an item are remembered while a column is summed.
const REMEMBERED: usize = 4096;

/// What a member adds to a sum, unless that is no word.
type Addend<'a> = &'a mut dyn FnMut(&mut Calculator, i64) -> Result<Option<i64>, Error>;

/// The prefix sums of a column, and bounds on what one member adds.
#[derive(Clone, Copy)]
pub(crate) struct PrefixSums {
    sums: Numbers,
    addends: Range,
    /// Where the column holds the members of several lists, the sum of each.
    by_row: Option<Numbers>,
}

impl Lowerer<'_> {
    fn summed(&mut self, column: ColumnId, summand: Summand, item: Addend<'_>) -> Lowered<Option<PrefixSums>> {
        let Column::Words(numbers) = *self.shop.store.column(column) else { return Ok(None) };
        self.shop.runtime.meter.tick(numbers.len as u64 / 2)?;
        let mut room = self.shop.runtime.meter.budget().reservation();
        let mut sums = room.filled(0i64, numbers.len + 1)?;
        let store = &self.shop.store;
        let addends = self.shop.attempt(|calculator| {
            let mut addends = Range::words(0, 0);
            for place in 0..numbers.len {
                let addend = match (summand, store.get(&numbers, place)) {
                    (Summand::Itself, member) => Some(member),
                    (Summand::Equal(wanted), member) => Some((member == wanted).into()),
                    (Summand::Item(_), member) => item(calculator, member)?,
                };
                // With half the range, each difference of two sums is a number.
                let Some(addend) = addend.filter(|addend| NUMBERS.contains(&(sums[place] + addend).saturating_mul(2)))
                else {
                    return Ok(None);
                };
                sums[place + 1] = sums[place] + addend;
                addends = addends.hull(&Range::words(addend, addend));
            }
            Ok(Some(addends))
        })?;
        addends
            .flatten()
            .map(|addends| Ok(PrefixSums { sums: self.shop.store.numbers(&sums)?, addends, by_row: None }))
            .transpose()
    }

    fn summed_by_row(&mut self, sums: &Numbers, starts: &Numbers) -> Lowered<Numbers> {
        let _room = self.shop.runtime.meter.budget().reserve(8 * starts.len as u64)?;
        let store = &mut self.shop.store;
        let before = |row: usize| store.get(sums, store.get(starts, row) as usize);
        let by_row: Vec<i64> = (1..starts.len).map(|next| before(next) - before(next - 1)).collect();
        store.numbers(&by_row)
    }

    /// The sum over a sequence, where that is a run of numbers or characters.
    pub(super) fn prefix_sum(&mut self, whole: &Sequence, summand: Summand, item: Addend<'_>) -> Lowered<Option<Word>> {
        let Members::Run { column, from } = whole.members else { return Ok(None) };
        if !self.shop.prefix_sums.contains_key(&(column, summand)) {
            let sums = self.summed(column, summand, item)?;
            self.shop.prefix_sums.insert((column, summand), sums);
        }
        let Some(PrefixSums { sums, addends, by_row }) = self.shop.prefix_sums[&(column, summand)] else {
            return Ok(None);
        };
        self.shop.shortcuts.insert("prefix sums");
        if let Some(&(starts, row)) = self.rows.get(&(column, from, whole.len)) {
            let by_row = match by_row {
                Some(by_row) => by_row,
                None => self.summed_by_row(&sums, &starts)?,
            };
            self.shop.prefix_sums.insert((column, summand), Some(PrefixSums { sums, addends, by_row: Some(by_row) }));
            return Ok(Some(self.code.load(by_row.array, row, by_row.range)));
        }
        let to = self.code.plus(from, whole.len);
        let [before, all] = [from, to].map(|place| self.code.load(sums.array, place, sums.range));
        let sum = self.code.minus(all, before);
        let longest = self.code.range(whole.len).high.max(0);
        let range = Range::words(addends.low.saturating_mul(longest), addends.high.saturating_mul(longest));
        Ok(Some(self.code.within(sum, range)))
    }

    /// A sum or a count whose one loop walks a run, and whose item and guards depend on nothing but its member. The loop
    /// may also be `a[i] for i in low..high`.
    pub(super) fn sum_over_run(&mut self, item: Node<'_>, clauses: &[Clause]) -> Lowered<Option<Word>> {
        let before = self.code.bookmark();
        let sum = match (item, clauses) {
            (Node::Data(item), [Clause::Each(Pattern::Slot(slot), source), guards @ ..]) => {
                self.sum_of_members(item, *slot, source, guards)?
            }
            (Node::Data(item), [Clause::For(slot, Set::Range(low, high))]) => {
                self.sum_by_index(item, *slot, [low, high])?
            }
            _ => None,
        };
        if sum.is_none() {
            self.code.rewind(before);
        }
        Ok(sum)
    }

    fn sum_of_members(&mut self, item: &Data, slot: usize, source: &Data, guards: &[Clause]) -> Lowered<Option<Word>> {
        let mut is_own = |node: Node<'_>| {
            let uses = self.shop.uses(node);
            !uses.position && uses.slots.iter().all(|used| *used == slot)
        };
        if !is_own(Node::Data(item))
            || !guards.iter().all(|guard| matches!(guard, Clause::If(_)) && is_own(guard.into()))
        {
            return Ok(None);
        }
        let whole = self.sequence(source)?;
        if guards.is_empty() && matches!(item, Data::Num(Num::Local(_))) {
            return self.prefix_sum(&whole, Summand::Itself, &mut |_, _| Ok(None));
        }
        let mut remembered = FxHashMap::default();
        self.prefix_sum(&whole, Summand::Item(NodeId::of(Node::Data(item))), &mut |calculator, member| {
            if let Some(&addend) = remembered.get(&member) {
                return Ok(addend);
            }

            let letter = char::from_u32(member as u32).filter(|_| whole.kind == Kind::Text);
            let as_text = |letter| Datum::Text([letter].into_iter().collect());
            calculator.bind(slot, letter.map_or(Int::from(member).into(), as_text));
            let mut addend = Some(0);
            let _ = calculator.run(guards, &mut |calculator| {
                addend = scalar(&calculator.data(item)?).ok();
                Ok(ControlFlow::Continue(()))
            })?;
            if remembered.len() < REMEMBERED {
                remembered.insert(member, addend);
            }
            Ok(addend)
        })
    }

    fn sum_by_index(&mut self, item: &Data, slot: usize, [low, high]: [&Num; 2]) -> Lowered<Option<Word>> {
        let Data::Call(call) = item else { return Ok(None) };
        let (Function::Member(Origin::Start), [source, Data::Num(Num::Local(index))]) =
            (call.function, &call.arguments[..])
        else {
            return Ok(None);
        };
        if *index != slot || !matches!(source.plain(), Data::Const(_) | Data::Var(_) | Data::Local(_)) {
            return Ok(None);
        }
        let (low, high, whole) = (self.number(low)?, self.number(high)?, self.sequence(source)?);
        // An empty range may lie anywhere.
        let (is_full, end) = (self.code.at_most(low, high), self.code.plus(high, 1));
        let (from, to) = (self.code.select(is_full, low, 0), self.code.select(is_full, end, 0));
        self.code.check(Claim::Natural(from));
        self.code.check_at_most(to, whole.len);
        if self.as_run(&whole)?.is_none() {
            return Ok(None);
        }
        let part = self.between(&whole, from, to)?;
        self.prefix_sum(&part, Summand::Itself, &mut |_, _| Ok(None))
    }
}
