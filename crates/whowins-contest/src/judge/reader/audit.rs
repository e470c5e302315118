//! Holds a strict input to its limits and its promises, level by level as it is read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_engine::Fallible;
use whowins_rules::format::{Measure, Slot};
use whowins_rules::{Calculator, Datum, Diagnostic, Int, Setup, Span};
use whowins_words::{Words, words};

use super::Reader;
use super::bounds::{Bounds, Breach, first_breach, measured};
use crate::judge::promises::{Claim, Promise, promises};

/// A sum over the cases, and the tightest bounds that it has been given.
#[derive(Default)]
struct Total {
    sum: Int,
    bounds: Option<(Int, Int)>,
    /// The word that added to it last.
    last: Span,
}

pub(super) struct Audit<'a> {
    promises: Vec<Promise<'a>>,
    /// For each level, under the params as they were read last.
    calculators: [Option<Calculator>; 3],
    /// The words of each value as it was read last, without leading lengths.
    words: FxHashMap<Slot, Vec<Span>>,
    /// By the index of their limits.
    totals: BTreeMap<usize, Total>,
    room: Reservation,
}

impl<'a> Audit<'a> {
    pub(super) fn new(setup: &'a Setup, budget: &Budget) -> Audit<'a> {
        Audit {
            promises: promises(setup, budget),
            calculators: Default::default(),
            words: FxHashMap::default(),
            totals: BTreeMap::new(),
            room: budget.reservation(),
        }
    }

    /// Notes that `slot` is about to be read.
    pub(super) fn begin(&mut self, slot: Slot) {
        self.words.entry(slot).or_default().clear();
        if let Slot::Param(_) = slot {
            self.calculators = Default::default();
        }
    }

    pub(super) fn note_word(&mut self, slot: Slot, word: Span) -> Result<(), Stop> {
        self.room.push(self.words.entry(slot).or_default(), word)
    }

    fn words_of(&self, slot: Slot) -> &[Span] {
        self.words.get(&slot).map_or(&[], Vec::as_slice)
    }
}

/// Where a promise is being checked.
#[derive(Clone, Copy)]
struct Spot {
    /// The first word of the case.
    start: Span,
    part: Option<usize>,
}

impl<'a> Reader<'a> {
    /// Checks all that is due once the fields of the present level are read. `start` is their first word.
    pub(super) fn audit(&mut self, start: Span) -> Fallible<()> {
        let Some(mut audit) = self.audit.take() else { return Ok(()) };
        let level = self.numbers.len();
        let promises = std::mem::take(&mut audit.promises);
        let due = || promises.iter().filter(|promise| promise.level == level);
        let mut calculator = match audit.calculators[level].take() {
            Some(known) => known,
            None => self.calculator(due().flat_map(|promise| promise.claim.nodes()))?,
        };
        calculator.at_values(self.variables.iter().cloned());
        for promise in due() {
            let Some(&first) = promise.parts.first() else {
                self.keep_promise(&mut audit, promise, &mut calculator, Spot { start, part: None })?;
                continue;
            };
            for part in 0..self.variables[first].as_list().map_or(0, |parts| parts.len()) {
                calculator.at_values((0..self.variables.len()).map(|index| self.variable(index, promise, Some(part))));
                self.keep_promise(&mut audit, promise, &mut calculator, Spot { start, part: Some(part) })?;
            }
            calculator.at_values(self.variables.iter().cloned());
        }
        audit.calculators[level] = Some(calculator);
        self.audit = Some(Audit { promises, ..audit });
        Ok(())
    }

    /// An input or a count, as `promise` sees it for that part.
    fn variable(&self, index: usize, promise: &Promise<'_>, part: Option<usize>) -> Datum {
        let whole = &self.variables[index];
        let own = part.filter(|_| promise.parts.contains(&index)).and_then(|part| whole.as_list()?.get(part));
        own.unwrap_or(whole).clone()
    }

    fn value_of(&self, slot: Slot, promise: &Promise<'_>, part: Option<usize>) -> Datum {
        match slot {
            Slot::Param(index) => self.params.overrides[index].as_ref().map_or(Datum::list([]), |value| value.datum()),
            Slot::Input(index) => self.variable(index, promise, part),
            Slot::Count(index) => self.variables[self.game.inputs.len() + index].clone(),
        }
    }

    fn keep_promise(
        &mut self,
        audit: &mut Audit<'_>,
        promise: &Promise<'_>,
        calculator: &mut Calculator,
        spot: Spot,
    ) -> Fallible<()> {
        self.meter.tick(10)?;
        let value = promise.claim.slot().map_or(Datum::Truth(true), |slot| self.value_of(slot, promise, spot.part));
        // An expression that fails holds for no input.
        let failed = |this: &Self, error: whowins_rules::Error| {
            error.map_input(|cause| this.broken(audit, promise, spot, words!(": {}", "：{}", cause.cause())))
        };
        let (slot, measure, bounds) = match &promise.claim {
            Claim::Within(slot, measure, allowed) => {
                (*slot, *measure, Bounds::of(allowed, calculator).map_err(|error| failed(self, error))?)
            }
            Claim::Natural(slot) => (*slot, Measure::Contents, Bounds::Natural),
            Claim::Holds(condition) => {
                let holds = calculator.cond(condition).map_err(|error| failed(self, error))?;
                return if holds { Ok(()) } else { Err(self.broken(audit, promise, spot, Words::default()).into()) };
            }
            Claim::Adds(index, slot, measure) => {
                let last = audit.words_of(*slot).first().copied().unwrap_or(spot.start);
                let total = audit.totals.entry(*index).or_default();
                (total.sum, total.last) = (&total.sum + &measured(&value, *measure, &mut self.meter)?, last);
                return Ok(());
            }
            Claim::Total(index, low, high) => {
                let ends = calculator.num(low).and_then(|low| Ok((low, calculator.num(high)?)));
                let (low, high) = ends.map_err(|error| failed(self, error))?;
                let bounds = &mut audit.totals.entry(*index).or_default().bounds;
                let (old_low, old_high) = bounds.take().unwrap_or_else(|| (low.clone(), high.clone()));
                *bounds = Some((low.max(old_low), high.min(old_high)));
                return Ok(());
            }
        };
        let Some(breach) = first_breach(&value, measure, &bounds, &mut self.meter)? else { return Ok(()) };
        let word = self.word_at_fault(audit.words_of(slot), &breach, spot);
        let name = self.of_case(words!("`{}`", " `{}` ", self.game.slot_name(slot)));
        let message = words!("{name} {}", "{name}{}", breach.cause());
        let hint = match promise.claim {
            Claim::Natural(_) => words!("the inputs of this game are natural numbers", "这个游戏的输入必须是自然数"),
            _ => self.citing(promise.span),
        };
        Err(self.input.words.blame(word, message).hint(hint).into())
    }

    /// A bag or a set no longer has the order of its words, so there the first equal word is blamed.
    fn word_at_fault(&self, words: &[Span], breach: &Breach, spot: Spot) -> Span {
        let is_it = |word: &&Span| breach.word.as_deref().is_none_or(|text| self.input.words.word(**word) == text);
        let counted = words.get(breach.words_before + spot.part.unwrap_or(0)).filter(is_it);
        counted.or_else(|| words.iter().find(is_it)).copied().unwrap_or(spot.start)
    }

    fn broken(&self, audit: &Audit<'_>, promise: &Promise<'_>, spot: Spot, detail: Words) -> Diagnostic {
        let own_word = || audit.words_of(Slot::Input(*promise.parts.first()?)).get(spot.part?).copied();
        let whole = match spot.part {
            Some(part) => self.of_case(words!("part {}", "第 {} 部分", part + 1)),
            None => self.present_case().unwrap_or(words!("the input", "输入")),
        };
        let message = words!("{whole} breaks a promise{detail}", "{whole}不满足一项保证{detail}");
        self.input.words.blame(own_word().unwrap_or(spot.start), message).hint(self.citing(promise.span))
    }

    fn citing(&self, span: Span) -> Words {
        let source = &self.game.source;
        let written: Vec<&str> = source.slice(span).lines().map(str::trim).collect();
        words!(
            "line {} of the rules says `{}`",
            "规则的第 {} 行写着 `{}`",
            source.line_and_column(span.start).0,
            written.join(" ")
        )
    }

    /// Checks the totals, at the end of the input.
    pub(super) fn audit_totals(&self) -> Result<(), Diagnostic> {
        for (&index, Total { sum, bounds, last }) in self.audit.iter().flat_map(|audit| &audit.totals) {
            let Some((low, high)) = bounds.as_ref().filter(|(low, high)| sum < low || sum > high) else { continue };
            let limit = &self.game.format.further_limits[index];
            let what = if limit.measure == Measure::Contents {
                words!("total", "总和")
            } else {
                words!("total length", "总长度")
            };
            let name = self.game.slot_name(limit.slot);
            let message = words!(
                "the {what} of `{name}` is {}, outside {}..{}",
                "`{name}` 的{what}是 {}，不在 {}..{} 之内",
                sum.brief(),
                low.brief(),
                high.brief()
            );
            return Err(self.input.words.blame(*last, message).hint(self.citing(limit.span)));
        }
        Ok(())
    }
}
