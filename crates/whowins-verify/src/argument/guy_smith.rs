//! The theorem of Guy and Smith (1956). If no take of an octal game exceeds t, and G(n + p) = G(n) for
//! n₀ ≤ n < 2n₀ + p + t with n₀ ≥ 1, then so it is for all n ≥ n₀.
//!
//! Both the octal code and the values are claims: automata decide that the rules have exactly the code's moves, and
//! the values are worked out again from the code.

use std::fmt;

use whowins_budget::Budget;
use whowins_logic::{Form, Formula};
use whowins_rules::Instance;
use whowins_words::Words;

use super::recheck::MOST_STEPS;
use crate::error::Result;
use crate::theorem::Knowledge;
use crate::translation::{Model, track, value_track};
use crate::{Argument, Goal, Layout, Period, PeriodicTable, Theorem, Verifier};

/// How many splits are tried in one step.
const SPLITS_PER_STEP: u64 = 12;

/// The moves of an octal game: bit i of digit k allows taking k tokens from a heap to leave i non-empty heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OctalCode(pub Vec<u8>);

impl OctalCode {
    /// The most tokens that a move may take.
    pub fn longest_take(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The takes that may leave exactly `heaps` heaps.
    pub(crate) fn takes(&self, heaps: u8) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len()).filter(move |&take| self.0[take] >> heaps & 1 == 1)
    }

    /// Whether every move makes the heaps smaller, so that play ends.
    fn has_no_pass(&self) -> bool {
        self.takes(0).chain(self.takes(1)).all(|take| take > 0)
    }

    /// It may turn `heap` into `larger` and `smaller`, where 0 is no heap.
    fn allows(&self, heap: &Form, larger: &Form, smaller: &Form) -> Formula {
        let taken = &(heap - larger) - smaller;
        let is_empty = |part: &Form| Formula::equal(part, &Form::default());
        let leaves = [is_empty(larger), Formula::all([!is_empty(larger), is_empty(smaller)]), !is_empty(smaller)];
        Formula::any((0..).zip(leaves).map(|(heaps, leaves)| {
            let takes = self.takes(heaps).map(|take| Formula::equal(&taken, &Form::of(take)));
            Formula::all([leaves, Formula::any(takes)])
        }))
    }

    /// Whether each of `values` is the least that no move from its heap leaves.
    fn has_values(&self, values: &[u16], budget: &Budget) -> Result<bool> {
        // By value: one more than the last heap that has a move to it.
        let mut reached_from = vec![0; usize::from(u16::MAX) + 1];
        let mut meter = budget.meter();
        for (heap, &value) in values.iter().enumerate() {
            meter.tick(1 + self.0.len() as u64)?;
            let mut reach = |value: u16| reached_from[usize::from(value)] = heap + 1;
            if self.takes(0).any(|take| take == heap) {
                reach(0);
            }
            for take in self.takes(1).filter(|&take| take < heap) {
                reach(values[heap - take]);
            }
            for rest in self.takes(2).filter_map(|take| heap.checked_sub(take)) {
                meter.tick(1 + rest as u64 / 2 / SPLITS_PER_STEP)?;
                (1..=rest / 2).for_each(|smaller| reach(values[smaller] ^ values[rest - smaller]));
            }
            if reached_from.iter().position(|&from| from != heap + 1) != Some(value.into()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl fmt::Display for OctalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, fraction) = self.0.split_first().unwrap_or((&0, &[]));
        let fraction = if fraction.is_empty() { &[0] } else { fraction };
        write!(f, "{whole}.")?;
        fraction.iter().try_for_each(|digit| write!(f, "{digit}"))
    }
}

/// The rules may turn the heap into `larger` and `smaller`; `None` where some move leaves anything but up to two heaps.
fn offered(model: &Model, larger: &Form, smaller: &Form) -> Option<Formula> {
    let mut moves = Vec::new();
    for piece in &model.pieces {
        if piece.parts.len() > 2 || piece.parts.iter().any(|part| part.copies != Form::of(1)) {
            return None;
        }
        let [first, second] =
            [0, 1].map(|index| piece.parts.get(index).map_or(Form::default(), |part| Form::track(part.tracks[0])));
        let are = |a: &Form, b: &Form| Formula::all([Formula::equal(a, larger), Formula::equal(b, smaller)]);
        moves.push(piece.some(Formula::any([are(&first, &second), are(&second, &first)])));
    }
    Some(Formula::any(moves))
}

impl Verifier {
    /// Whether the rules are the octal game `code`. An empty heap then has no move, so it counts as none.
    fn is_octal(&mut self, code: &OctalCode, budget: &Budget) -> Result<bool> {
        let model = self.model();
        let instance = &model.instance;
        let is_one_heap = instance.width() == 1 && instance.bounds()[0].low.is_zero();
        if !is_one_heap || !instance.has_grundy_values() || !code.has_no_pass() {
            return Ok(false);
        }
        let [heap, larger, smaller] = [track(0, 0), value_track(0), value_track(1)].map(Form::track);
        let Some(offered) = offered(model, &larger, &smaller).map(Formula::shared) else { return Ok(false) };
        let allowed = code.allows(&heap, &larger, &smaller).shared();
        let only_one =
            Formula::any([Formula::all([offered.clone(), !allowed.clone()]), Formula::all([allowed, !offered])]);
        let difference = Formula::all([model.legal.clone(), Formula::at_most(&smaller, &larger), only_one]);
        Ok(self.witness(&difference, self.numeration(), budget)?.is_none())
    }
}

/// The theorem that the Grundy values of the game begin with `values`, which `kernel` computed, and go on with
/// `period` for ever; `None` where this does not show it.
pub fn guy_smith(
    instance: &Instance,
    code: OctalCode,
    values: &[u16],
    kernel: Words,
    period: Period,
    budget: &Budget,
) -> Result<Option<Theorem>> {
    let computed = 2 * period.preperiod.max(1) + 2 * period.period + code.longest_take();
    let Some(values) = values.get(..computed).filter(|values| period.fits(values, 1)) else { return Ok(None) };
    let mut verifier = Verifier::new(instance, budget)?;
    if !verifier.is_octal(&code, budget)? {
        return Ok(None);
    }
    let splits = (computed as u64 / 2).saturating_pow(2).saturating_mul(code.takes(2).count() as u64);
    let rechecked = splits / SPLITS_PER_STEP <= MOST_STEPS;
    if rechecked && !code.has_values(values, budget)? {
        return Ok(None);
    }

    let _room = budget.reserve((size_of::<u32>() * period.end()) as u64)?;
    let values = values[..period.end()].iter().map(|&value| value.into()).collect();
    let table = PeriodicTable { layout: Layout::new(instance, 0), goal: Goal::Grundy, period, values };
    let argument = Argument::GuySmith { code, period, computed };
    let theorem = Theorem::new(instance, Knowledge::Periodic(table), argument, (!rechecked).then_some(kernel))?;
    Ok(Some(theorem.with_model(verifier.model())))
}
