//! The leaves and productions that only the terms of a family have.

use rustc_hash::FxHashMap;
use whowins_rules::{BinOp, Calculator, Num};

use super::{Enumerator, PAIRED_VARIABLES};
use crate::obstacle::Attempt;
use crate::synthesis::functions::Function;
use crate::synthesis::sorts::Sort;
use crate::synthesis::term::WORD;
use crate::synthesis::{Term, Vocabulary};

/// What a coordinate costs that the rules themselves suggest, and what is added to a param that seems only a bound.
const DERIVED: u32 = 2 * WORD;
const BOUND: u32 = WORD;

impl Enumerator<'_> {
    pub(super) fn leaves_of_family(&mut self, sort: Sort) -> Attempt<Option<Vec<Term>>> {
        let Some(frame) = &self.vocabulary.frame else { return Ok(None) };
        let (nums, cost) = match sort {
            Sort::Variable => (&frame.heaps, WORD),
            Sort::Param => (&frame.steps, WORD),
            Sort::Flag => (&frame.flags, WORD / 2),
            Sort::Derived => (&frame.derived, DERIVED),
            Sort::Extreme if self.vocabulary.tier.has_extremes => (&frame.extremes, DERIVED),
            Sort::Taken => (&frame.amounts, DERIVED - 4),
            _ => return Ok(None),
        };
        self.charge(2 * nums.len())?;
        let priced = |num: &Num| {
            let surcharge = if sort == Sort::Param && frame.bounds.contains(num) { BOUND } else { 0 };
            Some(Term { cost: cost + surcharge, ..self.term_of(num)? })
        };
        Ok(Some(nums.iter().filter_map(priced).collect()))
    }

    /// `None` where `num` is more than arithmetic, or fails on an example.
    fn term_of(&self, num: &Num) -> Option<Term> {
        let Vocabulary { variables, params, .. } = self.vocabulary;
        let place = match num {
            Num::Const(value) => return Some(Term::constant(value.to_i64()?, self.examples.len())),
            Num::Unary(op, a, _) => return self.term_of(a)?.apply(*op),
            Num::Binary(op, a, b, _) => return self.term_of(a)?.op(*op, &self.term_of(b)?),
            Num::Var(index) => *index,
            _ => variables + params.iter().position(|param| param == num)?,
        };
        Some(Term::leaf(num.clone(), self.examples.iter().map(|example| example.point[place]).collect()))
    }

    pub(super) fn applied(&mut self, function: Function, argument: Sort) -> Attempt<Vec<Term>> {
        let slot = self.vocabulary.frame.as_ref().map_or(0, |frame| frame.free_slot);
        let body = function.of(Num::Var(0), slot);
        let mut calculator = Calculator::new(&[], self.meter.budget());
        let mut known: FxHashMap<i64, Option<i64>> = FxHashMap::default();
        let mut terms = Vec::new();
        for term in self.terms(argument)?.iter().take(self.vocabulary.tier.quota / 2) {
            self.charge(8)?;
            let Some(term) = term.at_least(function.least_argument()) else { continue };
            let mut at = |x: i64| calculator.at(&[x.into()]).num(&body).ok()?.to_i64();
            let values = term.values.iter().map(|&x| *known.entry(x).or_insert_with(|| at(x)));
            let Some(values) = values.collect() else { continue };
            terms.push(Term {
                num: function.of(term.num, slot),
                cost: term.cost + function.cost(),
                values,
                variables: 0,
            });
        }
        // A calculator that was stopped gave no values.
        self.meter.budget().check()?;
        Ok(terms)
    }

    pub(super) fn forms(&mut self, count: usize, largest: i64, sort: Sort) -> Attempt<Vec<Term>> {
        let members = self.terms(sort)?;
        let examples = self.examples.len();
        let multiples = |term: &Term| -> Vec<Term> {
            let scaled = (2..=largest).filter_map(|factor| Term::constant(factor, examples).op(BinOp::Mul, term));
            [term.clone()].into_iter().chain(scaled).collect()
        };
        let multiples: Vec<Vec<Term>> = members.iter().take(2 * PAIRED_VARIABLES).map(multiples).collect();
        // Each form so far, with the member that it ends in, and whether one of its factors is 1.
        let mut forms: Vec<(Term, usize, bool)> = Vec::new();
        for (index, own) in multiples.iter().enumerate() {
            forms.extend(own.iter().enumerate().map(|(scale, term)| (term.clone(), index, scale == 0)));
        }
        for _ in 1..count {
            for (form, last, has_one) in std::mem::take(&mut forms) {
                for (index, own) in multiples.iter().enumerate().skip(last + 1) {
                    self.charge(2 * own.len())?;
                    for (scale, term) in own.iter().enumerate() {
                        let both = [BinOp::Add, BinOp::Sub].into_iter().filter_map(|op| form.op(op, term));
                        forms.extend(both.map(|longer| (longer, index, has_one || scale == 0)));
                    }
                }
            }
        }
        Ok(forms.into_iter().filter(|&(_, _, has_one)| has_one).map(|(form, ..)| form).collect())
    }
}
