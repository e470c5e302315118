//! The numbers that formulas about games are usually made of, each with its values on the examples.

use std::hash::BuildHasher;

use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};
use whowins_budget::Budget;
use whowins_rules::{BinOp, Num, UnOp};

use super::{Example, Vocabulary};
use crate::failure::Attempt;

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub num: Num,
    pub cost: u32,
    pub values: Vec<i64>,
}

impl Term {
    pub fn constant(value: i64, examples: usize) -> Term {
        Term { num: value.into(), cost: if value.abs() < 3 { 10 } else { 11 }, values: vec![value; examples] }
    }

    /// `None` where it fails or overflows on an example.
    pub fn op(&self, op: BinOp, other: &Term) -> Option<Term> {
        let each = |apply: fn(i64, i64) -> Option<i64>| {
            let mut values = Vec::with_capacity(self.values.len());
            for (&a, &b) in self.values.iter().zip(&other.values) {
                values.push(apply(a, b)?);
            }
            Some(values)
        };
        let values = match op {
            BinOp::Add => each(i64::checked_add),
            BinOp::Sub => each(i64::checked_sub),
            BinOp::Mul => each(i64::checked_mul),
            BinOp::Div => each(|a, b| (b > 0).then(|| a.div_euclid(b))),
            BinOp::Mod => each(|a, b| (b > 0).then(|| a.rem_euclid(b))),
            BinOp::And => each(|a, b| Some(a & b)),
            BinOp::Or => each(|a, b| Some(a | b)),
            BinOp::Xor => each(|a, b| Some(a ^ b)),
            BinOp::Min => each(|a, b| Some(a.min(b))),
            BinOp::Max => each(|a, b| Some(a.max(b))),
            BinOp::Gcd => each(|a, b| i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok()),
            BinOp::Pow | BinOp::Shl | BinOp::Shr => None,
        }?;
        let extra = if matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mod) { 10 } else { 11 };
        Some(Term { num: self.num.clone().op(op, other.num.clone()), cost: self.cost + other.cost + extra, values })
    }

    pub fn with(&self, op: BinOp, constant: i64) -> Option<Term> {
        self.op(op, &Term::constant(constant, self.values.len()))
    }

    /// `self + offset`, written with the right sign.
    pub fn plus(&self, offset: i64) -> Option<Term> {
        match offset {
            0 => Some(self.clone()),
            _ => self.with(if offset < 0 { BinOp::Sub } else { BinOp::Add }, offset.checked_abs()?),
        }
    }

    pub fn times(&self, factor: i64) -> Option<Term> {
        if factor == 1 { Some(self.clone()) } else { Term::constant(factor, self.values.len()).op(BinOp::Mul, self) }
    }

    fn apply(&self, op: UnOp) -> Option<Term> {
        let apply = |&value: &i64| match op {
            UnOp::Neg => value.checked_neg(),
            UnOp::Abs => value.checked_abs(),
            UnOp::Isqrt => value.checked_isqrt(),
            UnOp::Popcount => (value >= 0).then(|| value.count_ones().into()),
        };
        Some(Term {
            num: self.num.clone().apply(op),
            cost: self.cost + 12,
            values: self.values.iter().map(apply).collect::<Option<_>>()?,
        })
    }
}

fn fold(op: BinOp, items: impl IntoIterator<Item = Option<Term>>) -> Option<Term> {
    items.into_iter().reduce(|total, item| total?.op(op, &item?))?
}

/// Terms that differ on the examples, the cheapest of each kind.
#[derive(Default)]
struct Pool {
    terms: Vec<Term>,
    places: FxHashMap<u64, usize>,
}

impl Pool {
    fn add(&mut self, term: Option<Term>) {
        let Some(term) = term.filter(|term| term.values.iter().any(|value| *value != term.values[0])) else { return };
        let place = *self.places.entry(FxBuildHasher.hash_one(&term.values)).or_insert(self.terms.len());
        match self.terms.get_mut(place) {
            Some(known) if known.cost > term.cost => *known = term,
            Some(_) => {}
            None => self.terms.push(term),
        }
    }

    fn aggregates(&mut self, heaps: &[Term], vocabulary: &Vocabulary) {
        let count = heaps.len().min(10);
        for subset in (1usize..1 << count).filter(|subset| subset.count_ones() > 1) {
            let chosen = || {
                heaps
                    .iter()
                    .take(count)
                    .enumerate()
                    .filter(|(index, _)| subset >> index & 1 == 1)
                    .map(|(_, heap)| Some(heap.clone()))
            };
            let whole = subset + 1 == 1 << count;
            let alternate = subset ^ subset >> 1 | 1 << (count - 1) == (1 << count) - 1;
            let ops = [(BinOp::Add, true), (BinOp::Max, true), (BinOp::Min, true)]
                .into_iter()
                .chain([BinOp::Xor, BinOp::And, BinOp::Or].map(|op| (op, vocabulary.bitwise)));
            for (op, _) in ops.filter(|&(op, allowed)| {
                allowed && (whole || (matches!(op, BinOp::Add | BinOp::Xor) && (count <= 4 || alternate)) || count <= 3)
            }) {
                // Readers expect all the heaps to be treated alike.
                self.add(fold(op, chosen()).map(|term| Term {
                    cost: term.cost + if whole || op == BinOp::Add || op == BinOp::Xor { 0 } else { 25 },
                    ..term
                }));
            }
        }
        let each = |change: &dyn Fn(&Term) -> Option<Term>, op| fold(op, heaps.iter().map(change));
        let [sum, most, least] = [BinOp::Add, BinOp::Max, BinOp::Min].map(|op| each(&|heap| Some(heap.clone()), op));
        for (a, b, factor) in [(&most, &least, 1), (&most, &least, 2), (&most, &least, 3), (&sum, &most, 2)] {
            self.add(a.as_ref().zip(b.as_ref()).and_then(|(a, b)| a.op(BinOp::Sub, &b.times(factor)?)));
        }
        self.add(each(&|heap| heap.with(BinOp::Mod, 2), BinOp::Add));
        if vocabulary.bitwise {
            vocabulary
                .moduli
                .iter()
                .for_each(|&modulus| self.add(each(&|heap| heap.with(BinOp::Mod, modulus), BinOp::Xor)));
            [(BinOp::Add, 1), (BinOp::Div, 2), (BinOp::Div, 3)]
                .into_iter()
                .for_each(|(op, by)| self.add(each(&|heap| heap.with(op, by), BinOp::Xor)));
            // The gaps between neighbours, paired from either end, as in staircase games.
            for (order, slack) in [heaps.to_vec(), heaps.iter().rev().cloned().collect()]
                .iter()
                .flat_map(|order| [(order, 0), (order, -1)])
            {
                let gap = |pair: &[Term]| {
                    pair.get(1).map_or(Some(pair[0].clone()), |next| pair[0].op(BinOp::Sub, next)?.plus(slack))
                };
                self.add(fold(BinOp::Xor, order.chunks(2).map(gap)));
            }
        }
    }

    fn pairs(&mut self, heaps: &[Term], vocabulary: &Vocabulary) {
        for (i, j) in (0..heaps.len()).flat_map(|i| (0..heaps.len()).map(move |j| (i, j))).filter(|(i, j)| i != j) {
            let a = &heaps[i];
            let b = &heaps[j];
            let factors: &[(i64, i64)] = if heaps.len() <= 3 { &[(2, 1), (3, 1), (4, 1), (3, 2)] } else { &[] };
            for (&(p, q), op) in factors.iter().flat_map(|factors| [(factors, BinOp::Sub), (factors, BinOp::Add)]) {
                self.add(a.times(p).zip(b.times(q)).and_then(|(a, b)| a.op(op, &b)));
            }
            let Some(difference) = a.op(BinOp::Sub, b).filter(|_| i < j) else { continue };
            self.add(difference.apply(UnOp::Abs));
            for c in heaps.iter().enumerate().filter(|(k, _)| heaps.len() <= 4 && *k != i && *k != j).map(|(_, c)| c) {
                for (op, other) in [BinOp::Add, BinOp::Sub]
                    .into_iter()
                    .flat_map(|op| [(op, Some(c.clone())), (op, c.with(BinOp::Mod, 2))])
                {
                    self.add(other.and_then(|other| difference.op(op, &other)));
                }
            }
            self.add(Some(difference));
            if vocabulary.nonlinear {
                let squares = a
                    .op(BinOp::Mul, a)
                    .zip(b.op(BinOp::Mul, b))
                    .and_then(|(a, b)| a.op(BinOp::Sub, &b)?.apply(UnOp::Abs));
                self.add(
                    squares.zip(a.op(BinOp::Mul, b)).and_then(|(squares, product)| squares.op(BinOp::Sub, &product)),
                );
                [BinOp::Gcd, BinOp::Mul].into_iter().for_each(|op| self.add(a.op(op, b)));
            }
        }
    }

    /// Remainders and quotients by expressions over the params, or over other variables.
    fn divisions(&mut self, heaps: &[Term], params: &[Term]) {
        let mut divisors = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let doubled = param.times(2);
            divisors.extend(
                [0, 1, -1, 2]
                    .map(|offset| param.plus(offset))
                    .into_iter()
                    .chain([0, 1, 2].map(|offset| doubled.as_ref()?.plus(offset))),
            );
            divisors.extend(
                params[..index].iter().flat_map(|other| [0, 1].map(|offset| other.op(BinOp::Add, param)?.plus(offset))),
            );
        }
        let divisors: Vec<Term> = divisors.into_iter().flatten().collect();
        let together = heaps.get(1).into_iter().flat_map(|b| [BinOp::Add, BinOp::Sub].map(|op| heaps[0].op(op, b)));
        for heap in heaps.iter().flat_map(|heap| [heap.plus(0), heap.plus(-1), heap.plus(1)]).chain(together).flatten()
        {
            for divisor in &divisors {
                self.add(heap.op(BinOp::Div, divisor));
                self.add(heap.op(BinOp::Sub, divisor));
                let Some(rest) = heap.op(BinOp::Mod, divisor) else { continue };
                params
                    .iter()
                    .flat_map(|param| [BinOp::Sub, BinOp::Div].map(|op| rest.op(op, param)))
                    .for_each(|term| self.add(term));
                self.add(Some(rest));
            }
        }
    }
}

/// The terms over `vocabulary`, cheapest first.
pub(crate) fn terms(vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Vec<Term>> {
    let column = |index: usize, num: Num| Term {
        num,
        cost: 10,
        values: examples.iter().map(|example| example.point[index]).collect(),
    };
    let heaps: Vec<Term> = (0..vocabulary.variables)
        .filter(|&index| Some(index) != vocabulary.turn)
        .map(|index| column(index, Num::Var(index)))
        .collect();
    let params: Vec<Term> =
        (vocabulary.variables..).zip(&vocabulary.params).map(|(index, param)| column(index, param.clone())).collect();
    let mut pool = Pool::default();
    heaps.iter().chain(&params).for_each(|leaf| pool.add(Some(leaf.clone())));
    if heaps.len() > 1 {
        pool.aggregates(&heaps, vocabulary);
        pool.pairs(&heaps[..heaps.len().min(7)], vocabulary);
    }
    pool.divisions(&heaps[..heaps.len().min(3)], &params[..params.len().min(3)]);
    if vocabulary.nonlinear {
        heaps.iter().for_each(|heap| pool.add(heap.apply(UnOp::Isqrt)));
    }
    for term in pool.terms.iter().filter(|term| term.cost <= 60 + 12 * heaps.len() as u32).cloned().collect::<Vec<_>>()
    {
        budget.spend((vocabulary.moduli.len() * examples.len() / 2) as u64)?;
        let largest = term.values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
        let moduli =
            vocabulary.moduli.iter().filter(|&&modulus| modulus as u64 <= largest && (modulus <= 4 || term.cost <= 55));
        moduli.for_each(|&modulus| pool.add(term.with(BinOp::Mod, modulus)));
    }
    if let [a, b] = &heaps[..] {
        for (p, q) in vocabulary.moduli.iter().flat_map(|&p| vocabulary.moduli.iter().map(move |&q| (p, q))) {
            pool.add(a.with(BinOp::Mod, p).zip(b.with(BinOp::Mod, q)).and_then(|(a, b)| a.op(BinOp::Sub, &b)));
        }
    }
    for ones in heaps.iter().filter(|_| vocabulary.bitwise).filter_map(|heap| heap.apply(UnOp::Popcount)) {
        pool.add(ones.with(BinOp::Mod, 2));
    }
    pool.terms.retain(|term| vocabulary.allows(&term.num));
    pool.terms.sort_by_key(|term| term.cost);
    Ok(pool.terms)
}
