//! Whether a case keeps its `assume` lines, and how far it is from that.

use std::cell::Cell;
use std::ops::ControlFlow;

use whowins_budget::Stop;
use whowins_rules::format::Repeat;
use whowins_rules::{Calculator, CmpOp, Cond, Data, Datum, Diagnostic, Error, Fold, Int, Node, Setup, Type};
use whowins_words::{Words, words};

use super::entries::entries_behind;
use super::{Case, Entry, Level, Role, Space, value};

/// What testing one promise may cost, beside so many steps for each member of the case. One that compares all pairs
/// of a long list is then left untested, and the case is dropped.
const TESTING_STEPS: u64 = 40_000_000;
const STEPS_A_MEMBER: u64 = 200;

/// One of the conditions that an `assume` line joins by `and`.
pub(super) struct Promise {
    pub(super) condition: Cond,
    /// The entries that it speaks of, in order.
    pub(super) entries: Vec<usize>,
    /// Whether it must hold for each part of a sum.
    pub(super) is_per_part: bool,
    /// The index of the arrangement that last mended it.
    pub(super) remedy: Cell<Option<usize>>,
}

impl Promise {
    /// Whether it is about the order or the shape of a list, and not about some numbers.
    pub(super) fn is_structural(&self) -> bool {
        !self.is_per_part
            && Node::Cond(&self.condition).uses_data()
            && !matches!(self.condition, Cond::Compare(..) | Cond::In(..))
    }
}

/// The structural ones come first, as arranging a list changes all its numbers.
pub(super) fn of(setup: &Setup, entries: &[Entry]) -> Vec<Promise> {
    let mut waiting: Vec<&Cond> = setup.game.format.assumptions.iter().map(|line| &line.condition).rev().collect();
    let mut promises = Vec::new();
    while let Some(condition) = waiting.pop().map(Cond::plain) {
        if let Cond::And(all) = condition {
            waiting.extend(all.iter().rev());
            continue;
        }
        let own = entries_behind(setup, entries, Node::Cond(condition));
        let is_per_part = own.iter().any(|&index| entries[index].role == Role::Parts);
        promises.push(Promise { condition: condition.clone(), entries: own, is_per_part, remedy: Cell::new(None) });
    }
    promises.sort_by_key(|promise| !promise.is_structural());
    promises
}

/// 0 where `condition` holds, and otherwise the more, the further it is from holding.
fn distance(calculator: &mut Calculator, condition: &Cond) -> Result<f64, Error> {
    match condition.plain() {
        _ if calculator.cond(condition)? => Ok(0.0),
        Cond::And(all) => all.iter().map(|one| distance(calculator, one)).sum(),
        Cond::Compare(op, left, right) if *op != CmpOp::Ne => {
            let gap = (&calculator.num(left)? - &calculator.num(right)?).abs();
            Ok(1.0 + gap.to_u64().map_or(gap.bits() as f64, |gap| (gap as f64 + 1.0).log2()))
        }
        Cond::Of(data) if let Data::Fold(Fold::All, test, clauses, _) = data.plain() => {
            let (test, mut total) = (Data::clone(test).into_cond(), 0.0);
            let _ = calculator.run(clauses, &mut |calculator| {
                total += distance(calculator, &test)?;
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(total)
        }
        _ => Ok(1.0),
    }
}

impl Space {
    /// What `work` gives for each part that `promise` speaks of, or `faulty` where that is an error. Nothing where it
    /// is too dear.
    fn for_parts<T: Clone>(
        &self,
        promise: &Promise,
        chosen: &[Datum],
        faulty: T,
        work: impl Fn(&mut Calculator) -> Result<T, Error>,
    ) -> Option<Vec<T>> {
        let bulk: usize = chosen.iter().map(value::bulk).sum();
        let budget = self.budget.with_steps(TESTING_STEPS + STEPS_A_MEMBER * bulk as u64);
        let mut calculator = self.calculator(chosen, 0, &budget)?;
        // A sum of no parts is held to it once, with zeros.
        let parts = self.count_of_parts(chosen).filter(|_| promise.is_per_part).unwrap_or(1).max(1);
        let result = |part| {
            if part > 0 {
                calculator.at_values(self.variables(chosen, part, |entry| entry.is_used));
            }
            match work(&mut calculator) {
                Ok(value) => Some(value),
                Err(Error::Input(_)) => Some(faulty.clone()),
                Err(Error::Stop(Stop::Steps | Stop::Memory)) => {
                    self.note_cut(true);
                    self.spend(0).and(None)
                }
                Err(stop) => self.unless_failed(Err(stop)),
            }
        };
        (0..parts).map(result).collect()
    }

    /// For each part that it speaks of, whether `promise` holds. One that is an error does not.
    pub(super) fn kept_by_parts(&self, promise: &Promise, chosen: &[Datum]) -> Option<Vec<bool>> {
        self.for_parts(promise, chosen, false, |calculator| calculator.cond(&promise.condition))
    }

    /// Nothing where that is too dear to tell.
    pub(super) fn keeps(&self, promise: &Promise, chosen: &[Datum]) -> Option<bool> {
        let last = self.last_kept.borrow();
        let has_parts = self.count_of_parts(chosen) == self.count_of_parts(&last.0);
        let is_as_before = !last.0.is_empty() && promise.entries.iter().all(|&own| last.0[own] == chosen[own]);
        Some(
            (is_as_before && (has_parts || !promise.is_per_part))
                || !self.kept_by_parts(promise, chosen)?.contains(&false),
        )
    }

    pub(super) fn distance(&self, promise: &Promise, case: &Case) -> Option<f64> {
        let each = self.for_parts(promise, &case.0, 1e9, |calculator| distance(calculator, &promise.condition))?;
        Some(each.iter().sum())
    }

    /// By how much the left side of a promised comparison exceeds the right.
    pub(super) fn excess(&self, promise: &Promise, case: &Case) -> Option<Int> {
        let Cond::Compare(_, left, right) = &promise.condition else { return None };
        let gaps = self.for_parts(promise, &case.0, Int::ZERO, |own| Ok(&own.num(left)? - &own.num(right)?))?;
        gaps.into_iter().next()
    }

    /// Whether the judge would take what `case` reads at `level` for the end of the cases.
    fn ends_cases(&self, level: Level, case: &Case) -> bool {
        let Some(cases) = self.cases_at(level) else { return false };
        let own = || self.entries.iter().zip(&case.0).filter(|(entry, _)| entry.level == level);
        let is_plainly_a_case = |mark: &Int| {
            let first =
                cases.fields.first().filter(|field| field.lengths.is_empty()).and_then(|field| field.columns[0]);
            own().any(|(entry, value)| Some(entry.slot) == first && value.as_number().is_some_and(|own| own != mark))
        };
        let words = || self.text_at(level, case, 1);
        match &cases.repeat {
            Repeat::UntilZero if !is_plainly_a_case(&Int::ZERO) => {
                let has_words =
                    own().any(|(entry, _)| entry.kind.holds(&|part| matches!(part, Type::Text | Type::Letters)));
                let has_zero = own().any(|(_, value)| value.as_number().is_some_and(Int::is_zero));
                let has_other = own().any(|(_, value)| value.as_number().is_some_and(|number| !number.is_zero()));
                // Beside a word, zeros are taken for the end, whatever the word is.
                words().split_whitespace().all(|word| word == "0") || (has_words && has_zero && !has_other)
            }
            Repeat::Until(mark) if !is_plainly_a_case(mark) => {
                words().split_whitespace().next().is_none_or(|word| word.parse() == Ok(mark.clone()))
            }
            Repeat::UntilEof if own().all(|(_, value)| value::length(value) == Some(0)) => {
                !cases.fields.is_empty() && words().trim().is_empty()
            }
            _ => false,
        }
    }

    fn keeps_all(&self, case: &Case) -> bool {
        let is_kept = self.keeps_late_limits(case)
            && self.promises.iter().all(|promise| self.keeps(promise, &case.0) == Some(true));
        if is_kept && !self.promises.is_empty() {
            self.last_kept.replace(case.clone());
        }
        is_kept && !self.ends_cases(Level::Outer, case) && !self.ends_cases(Level::Inner, case)
    }

    /// Whether `case`, which was built within the limits, may stand in an input.
    pub(crate) fn admits(&self, case: &Case) -> bool {
        let each_inner = |outer: &Case| self.each_round(Level::Inner, outer, |own| self.keeps_all(own).then_some(()));
        self.each_round(Level::Outer, case, each_inner).is_some() && self.stands_alone(case)
    }

    /// A message at the first promise or total, where there is one.
    pub(crate) fn about_promises(&self, message: Words) -> Option<Diagnostic> {
        let game = self.game();
        let totals = game.format.further_limits.iter().filter(|limit| limit.is_total).map(|limit| limit.span);
        let span = game.format.assumptions.iter().map(|promise| promise.span).chain(totals).next()?;
        let hint = words!(
            "cases are made within `limits`, and then bent to keep the promises; say more of them in `limits`",
            "数据先在 `limits` 之内生成，再调整到满足各项保证；请把更多的保证写进 `limits`"
        );
        Some(Diagnostic::at(span, message).hint(hint).within(&game.source))
    }
}
