//! Estimates of folds.

use std::ops::Range;

use whowins_rules::{Clause, CmpOp, Data, Datum, Fold, Node, Set};

use super::calls::listed;
use super::tally::Monoid;
use super::{Doubt, Estimate, Estimator, Span, Vague, known};

/// No longer loop is followed.
const MOST_ROUNDS: i128 = 1 << 24;

/// A fold, from one of its loops on.
#[derive(Clone, Copy)]
pub(super) struct Loop<'a> {
    pub item: &'a Data,
    pub first: &'a Clause,
    pub inner: &'a [Clause],
    pub monoid: Monoid,
}

/// What a fold has gathered.
pub(super) enum Gathered {
    Total(Monoid, Span),
    Items(Vec<Vague>),
}

impl<'a> Estimator<'a> {
    pub(super) fn fold(&mut self, fold: Fold, item: &'a Data, clauses: &'a [Clause]) -> Estimate<Vague> {
        let mut gathered = match Monoid::of(fold) {
            Some(monoid) => Gathered::Total(monoid, monoid.unit.into()),
            None => Gathered::Items(Vec::new()),
        };
        self.gather(item, clauses, true, &mut gathered)?;
        match (fold, gathered) {
            (Fold::Any | Fold::All, Gathered::Total(_, total)) => Ok(Vague::Truth(total.compare(CmpOp::Gt, 0.into()))),
            // They may have no item, which is an error.
            (Fold::Min | Fold::Max, Gathered::Total(monoid, total))
                if total.compare(CmpOp::Ne, monoid.unit.into()) != Some(true) =>
            {
                Err(Doubt::Unknown)
            }
            (_, Gathered::Total(_, total)) => Ok(Vague::Number(total)),
            (Fold::List, Gathered::Items(items)) => Ok(listed(items)),
            (_, Gathered::Items(items)) => {
                let mut numbers = known(items.iter().map(|item| item.span()?.exact()).collect::<Option<Vec<_>>>())?;
                numbers.sort_unstable();
                Ok(Vague::Number(numbers.into_iter().fold(0, |mex, number| mex + i128::from(number == mex)).into()))
            }
        }
    }

    /// Adds the items under `clauses`. Unless `is_sure`, a guard outside them may have failed.
    pub(super) fn gather(
        &mut self,
        item: &'a Data,
        clauses: &'a [Clause],
        is_sure: bool,
        into: &mut Gathered,
    ) -> Estimate<()> {
        let Some((first, inner)) = clauses.split_first() else {
            let value = self.data(item)?;
            return self.add(value, is_sure, into);
        };
        let tabled = match into {
            Gathered::Total(monoid, _) if is_sure => Some(Loop { item, first, inner, monoid: *monoid }),
            _ => None,
        };
        match first {
            Clause::If(test) => match self.cond(test)? {
                Some(false) => Ok(()),
                holds => self.gather(item, inner, is_sure && holds.is_some(), into),
            },
            Clause::For(slot, set) => self.runs(set)?.into_iter().try_for_each(|run| {
                let fresh = tabled.map(|own| self.untouched_numbers(own, *slot, run.clone(), into)).transpose()?;
                fresh.flatten().unwrap_or_else(|| run.collect()).into_iter().try_for_each(|number| {
                    self.bind(*slot, Vague::Number(number.into()));
                    self.gather(item, inner, is_sure, into)
                })
            }),
            Clause::Each(pattern, walked) => {
                let fresh = match self.data(walked)? {
                    Vague::List(rope) if rope.strays.is_empty() || matches!(into, Gathered::Total(..)) => {
                        self.untouched_members(tabled, pattern, &rope, into)?
                    }
                    Vague::Exact(Datum::List(members)) => members.iter().map(Vague::of).collect(),
                    Vague::Exact(Datum::Text(text)) => text.values().map(Vague::Exact).collect(),
                    _ => return Err(Doubt::Unknown),
                };
                self.meter.tick(fresh.len() as u64)?;
                fresh.into_iter().try_for_each(|member| {
                    self.bind_pattern(pattern, member)?;
                    self.gather(item, inner, is_sure, into)
                })
            }
        }
    }

    pub(super) fn add(&mut self, value: Vague, is_sure: bool, into: &mut Gathered) -> Estimate<()> {
        match into {
            Gathered::Items(items) => items.push(known(is_sure.then_some(value))?),
            // The least of some conditions is no number.
            Gathered::Total(monoid, _) if matches!(value, Vague::Truth(_)) && !(0..=1).contains(&monoid.unit) => {
                return Err(Doubt::Unknown);
            }
            Gathered::Total(monoid, total) => {
                let joined = self.op(monoid.op, *total, known(value.span())?)?;
                *total = if is_sure { joined } else { joined.or(*total) };
            }
        }
        Ok(())
    }

    fn runs(&mut self, set: &'a Set) -> Estimate<Vec<Range<i128>>> {
        let ends = match set.plain() {
            Set::Range(low, high) => vec![self.num(low)?.exact().zip(self.num(high)?.exact())],
            _ => match self.node(Node::Set(set))? {
                Vague::Exact(Datum::Set(set)) => set.runs().iter().map(|(a, b)| a.to_i128().zip(b.to_i128())).collect(),
                _ => return Err(Doubt::Unknown),
            },
        };
        let run = |ends: Option<(i128, i128)>| {
            let (low, high) = ends.filter(|(low, high)| low.unsigned_abs().max(high.unsigned_abs()) < 1 << 100)?;
            (high - low < MOST_ROUNDS).then_some(low..high + 1)
        };
        known(ends.into_iter().map(run).collect())
    }
}
