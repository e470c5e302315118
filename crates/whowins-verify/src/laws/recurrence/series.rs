//! The losing inputs of a law, as a recurrence.

use whowins_budget::Budget;
use whowins_rules::{Calculator, Cond, Int, Node, Num, ParamValue};

use super::terms::{Terms, at};
use super::{LastTake, RecurrenceLaw, Shape, Wythoff};
use crate::error::Result;
use crate::laws::defined;
use crate::{LinearSeries, MexPairs, Series};

/// How many bases are looked through for a lag that lasts.
const MOST_BASES: usize = 2000;
/// The greatest q that is tried.
const GREATEST_DIVISOR: usize = 100;

impl RecurrenceLaw {
    /// Under the `params` of a member: all losing inputs, where a recurrence is known for them.
    pub fn series(&self, params: &[ParamValue], budget: &Budget) -> Result<Option<Series>> {
        Ok(match &self.claim().shape {
            Shape::LastTake(shape) if let Some(has_zero) = self.loses_at_bases(budget)? => {
                let f = self.as_quotient(&shape.next_cap.with_params(params, budget), budget)?;
                budget.spend(100 * MOST_BASES as u64)?;
                f.and_then(|f| bases(&f, has_zero)).map(Series::Linear)
            }
            Shape::Wythoff(shape) => self.pairs(shape, params, budget)?.map(Series::Mex),
            _ => None,
        })
    }

    /// That the start of these inputs is no error, that the law is about it, and that `test` holds of it.
    fn starts_at(&self, test: &Cond) -> Cond {
        let start = &self.family().rules().start[0].target;
        let is_defined = start.iter().map(|coordinate| defined(Node::Num(coordinate)));
        Cond::all(is_defined.chain([self.covers(start), super::terms::holds_at(test, start)]))
    }

    /// Where the one input is a heap of which the first move may take anything but all: whether it may be 0. The losing
    /// inputs are then 0 and the bases, as only a base is its own least term.
    pub fn loses_at_bases(&self, budget: &Budget) -> Result<Option<bool>> {
        let (family, n) = (self.family(), Num::Var(0));
        let Shape::LastTake(LastTake { heap, cap, .. }) = &self.claim().shape else { return Ok(None) };
        if self.claim().is_misere || family.game().inputs.len() != 1 || !family.rules().starts_single() {
            return Ok(None);
        }
        let start = &family.rules().start[0].target;
        let is_heap = Cond::all([self.starts_at(&Cond::Const(true)), at(heap, start).is(&n)]);
        if !self.shows(n.ge(1), &Cond::all([is_heap.clone(), at(cap, start).is(n.minus(1))]), budget)? {
            return Ok(None);
        }
        if self.shows(n.is(0), &is_heap, budget)? {
            return Ok(Some(true));
        }
        Ok(self.shows(n.is(0), &family.is_legal(start).negated(), budget)?.then_some(false))
    }

    /// p, e and q > 0, where the function `f` is shown to be (pt + e) // q for all t ≥ 1, however it is written.
    fn as_quotient(&self, f: &Num, budget: &Budget) -> Result<Option<[Int; 3]>> {
        let width = self.family().width();
        let mut calculator = Calculator::new(&[], budget);
        let first = (0..2 * GREATEST_DIVISOR).map(|before| calculator.at(&vec![(before + 1).into(); width + 1]).num(f));
        let Ok(values) = first.collect::<Result<Vec<Int>, _>>() else { return Ok(budget.check().map(|()| None)?) };
        let rise = |from: usize, by: usize| &values[from + by] - &values[from];
        let is_period = |&q: &usize| (0..GREATEST_DIVISOR).all(|from| rise(from, q) == rise(0, q));
        let Some(q) = (1..=GREATEST_DIVISOR).find(is_period) else { return Ok(None) };
        let (p, q) = (rise(0, q), Int::from(q));
        let e = (1..).zip(&values).map(|(t, value)| &(&q * value) - &(&p * t)).max().unwrap_or_default();
        let t = Num::Var(width);
        let quotient = t.times(Num::from(p.clone())).plus(Num::from(e.clone())).over(Num::from(q.clone()));
        Ok(self.shows(t.ge(1), &f.is(quotient), budget)?.then_some([p, e, q]))
    }

    fn pairs(&self, shape: &Wythoff, params: &[ParamValue], budget: &Budget) -> Result<Option<MexPairs>> {
        let Wythoff { pair: [a, b], factor, gap } = shape;
        let [x, y] = [0, 1].map(Num::Var);
        let known = |term: &Num| term.with_params(params, budget).constant().cloned();
        let (Some(factor), Some(gap), true) = (known(factor), known(gap), self.family().rules().starts_at_inputs(2))
        else {
            return Ok(None);
        };
        let is_pair = self.starts_at(&Cond::all([a.least(b).is(x.least(&y)), a.greatest(b).is(x.greatest(&y))]));
        let is_all =
            self.family().game().inputs.len() == 2 && self.shows(Cond::all([x.ge(0), y.ge(0)]), &is_pair, budget)?;
        Ok(MexPairs::new(Vec::new(), [factor, gap, Int::ZERO]).filter(|_| is_all))
    }
}

/// The bases H for f(t) = (pt + e) // q, as a recurrence.
///
/// **Theorem** (after Schwenk). H(k + 1) = H(k) + H(k + 1 − d) exactly where U(k) = p·H(k + 1 − d) − q·H(k) is at least −e,
/// and V(k) = q·H(k) − p·H(k − d) is above e. If that holds for over 2d values of k in a row, with U and V natural, then it
/// holds for ever.
///
/// **Proof.** U and V then follow the recurrence of H, so neither falls.
fn bases([p, e, q]: &[Int; 3], has_zero: bool) -> Option<LinearSeries> {
    let mut bases = vec![Int::ONE];
    let (mut added, mut lag, mut run) = (0, 0, 0);
    while run <= 2 * lag {
        let last = q * &bases[bases.len() - 1];
        while &(p * bases.get(added)?) + e < last {
            added += 1;
        }
        let is_natural = added > 0 && p * &bases[added] >= last && last >= p * &bases[added - 1];
        run = if is_natural && lag == bases.len() - added { run + 1 } else { 0 };
        lag = bases.len() - added;
        bases.push(&bases[bases.len() - 1] + &bases[added]);
        if bases.len() > MOST_BASES || p.bits().max(q.bits()) > 64 {
            return None;
        }
    }
    let factors = (1..=lag).map(|back| (u8::from(back == 1) + u8::from(back == lag)).into()).collect();
    let first = has_zero.then_some(Int::ZERO).into_iter().chain(bases).collect();
    Some(LinearSeries::new(first, factors, Int::ZERO)?.trimmed())
}
