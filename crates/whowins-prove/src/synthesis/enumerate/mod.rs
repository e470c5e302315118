//! Lists the terms of a sort by size, bottom up. Of terms with the same values on all the examples, only the smallest
//! is kept, and each production gives only its smallest few.

mod family;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use whowins_budget::{Budget, Meter};
use whowins_rules::{At, BinOp, Calculator, Linear, Num, Set, UnOp};

use super::digits::DigitFact;
use super::grammar::{Production, Sequence, productions};
use super::sorts::Sort;
use super::term::{WORD, cost_of};
use super::{Example, Term, Vocabulary};
use crate::obstacle::Attempt;

/// How many terms a production may try for each that it may give.
const TRIES: usize = 4;
/// The most variables that are paired with each other, or whose subsets are taken.
const PAIRED_VARIABLES: usize = 10;
const SUBSET_VARIABLES: usize = 4;
/// Readers expect all the variables to be treated alike, so singling some out for anything but a total costs more.
const SINGLING_OUT: u32 = 25;
/// `zeros(x) == zeros(y)` must not be a short way to say that both are odd.
const COMPARING_ZEROS: u32 = 120;

/// The terms of each of `sorts`, smallest first.
pub(super) fn enumerate<const N: usize>(
    sorts: [Sort; N],
    vocabulary: &Vocabulary,
    examples: &[Example],
    budget: &Budget,
) -> Attempt<[Vec<Term>; N]> {
    let mut enumerator = Enumerator { vocabulary, examples, known: FxHashMap::default(), meter: budget.meter() };
    let mut all = [const { Vec::new() }; N];
    for (terms, sort) in all.iter_mut().zip(sorts) {
        terms.extend(enumerator.terms(sort)?.iter().filter(|term| vocabulary.allows(&term.num)).cloned());
    }
    Ok(all)
}

/// The same for two terms that are equal, or opposite: a comparison can be turned round.
fn fingerprint(term: &Term) -> u64 {
    let sign = term.values.iter().find(|&&value| value != 0).map_or(1, |first| first.signum());
    let mut hasher = FxHasher::default();
    term.values.iter().for_each(|value| value.wrapping_mul(sign).hash(&mut hasher));
    hasher.finish()
}

/// Terms that differ on the examples and are not constant.
#[derive(Default)]
struct Distinct {
    terms: Vec<Term>,
    seen: FxHashSet<u64>,
}

impl Distinct {
    fn offer(&mut self, term: Term) {
        if term.values.iter().any(|value| *value != term.values[0]) && self.seen.insert(fingerprint(&term)) {
            self.terms.push(term);
        }
    }
}

struct Enumerator<'a> {
    vocabulary: &'a Vocabulary,
    examples: &'a [Example],
    known: FxHashMap<Sort, Rc<[Term]>>,
    meter: Meter,
}

impl Enumerator<'_> {
    fn terms(&mut self, sort: Sort) -> Attempt<Rc<[Term]>> {
        if let Some(known) = self.known.get(&sort) {
            return Ok(Rc::clone(known));
        }
        let terms: Rc<[Term]> = match self.leaves_of_family(sort)?.or_else(|| self.leaves(sort)) {
            Some(leaves) => leaves.into(),
            None => self.derived(sort)?.into(),
        };
        self.known.insert(sort, Rc::clone(&terms));
        Ok(terms)
    }

    fn leaves(&self, sort: Sort) -> Option<Vec<Term>> {
        let Vocabulary { variables, params, turn, moduli, constants, .. } = self.vocabulary;
        let column = |place: usize, num: Num| {
            Term::leaf(num, self.examples.iter().map(|example| example.point[place]).collect())
        };
        let constant = |&value: &i64| Term::constant(value, self.examples.len());
        Some(match sort {
            Sort::Variable => (0..*variables)
                .filter(|&index| Some(index) != *turn)
                .map(|index| column(index, Num::Var(index)))
                .collect(),
            Sort::Param => (*variables..).zip(params).map(|(place, param)| column(place, param.clone())).collect(),
            Sort::Constants(values) => values.iter().map(constant).collect(),
            Sort::Modulus => moduli.iter().map(constant).collect(),
            Sort::Written => constants.range(2..).map(constant).collect(),
            _ => return None,
        })
    }

    fn derived(&mut self, sort: Sort) -> Attempt<Vec<Term>> {
        let mut all = Vec::new();
        for &production in productions(sort) {
            match production {
                Production::Is(other) => all.extend_from_slice(&self.terms(other)?),
                Production::Unary(op, operand) => all.extend(self.unary(op, operand)?),
                Production::Binary(left, ops, right) => all.extend(self.binary(left, ops, right)?),
                Production::Fold(ops, sequence) => all.extend(self.folds(ops, sequence)?),
                Production::LargestUpTo(bound) => all.extend(self.largest_up_to(bound)?),
                Production::Apply(functions, argument) => {
                    for &function in functions {
                        all.extend(self.applied(function, argument)?);
                    }
                }
                Production::Digits(facts, sort) => all.extend(self.digits(facts, sort)?),
                Production::WithDigits(most, sort) => {
                    if !self.vocabulary.bases.is_empty() && self.terms(Sort::Variable)?.len() <= most {
                        all.extend_from_slice(&self.terms(sort)?);
                    }
                }
                Production::AtLeast(least, sort) => {
                    let collected = |term: &Term| Term { num: Linear::of(&term.num).to_num(), ..term.clone() };
                    all.extend(self.terms(sort)?.iter().filter_map(|term| collected(term).at_least(least)));
                }
                Production::Forms(count, largest, sort) => all.extend(self.forms(count, largest, sort)?),
            }
        }
        self.charge(all.len() / 2)?;
        all.sort_by_key(|term| term.cost);
        let mut distinct = Distinct::default();
        all.into_iter().for_each(|term| distinct.offer(term));
        Ok(distinct.terms)
    }

    /// Pays for going over the values of so many terms.
    fn charge(&mut self, terms: usize) -> Attempt<()> {
        Ok(self.meter.tick((terms * self.examples.len() / 8) as u64)?)
    }

    fn unary(&mut self, op: UnOp, operand: Sort) -> Attempt<Vec<Term>> {
        if !self.vocabulary.can_verify_unary(op) {
            return Ok(Vec::new());
        }
        Ok(self.terms(operand)?.iter().take(self.vocabulary.tier.quota).filter_map(|term| term.apply(op)).collect())
    }

    fn digits(&mut self, facts: &[DigitFact], operand: Sort) -> Attempt<Vec<Term>> {
        let mut terms = Vec::new();
        for term in self.terms(operand)?.iter() {
            for &base in &self.vocabulary.bases {
                self.charge(4 * facts.len())?;
                terms.extend(facts.iter().filter_map(|fact| fact.of(term, base)));
            }
        }
        Ok(terms)
    }

    fn binary(&mut self, left: Sort, ops: &[BinOp], right: Sort) -> Attempt<Vec<Term>> {
        let quota = self.vocabulary.tier.quota;
        let lefts = self.terms(left)?;
        let rights = self.terms(right)?;
        let mut candidates = Vec::new();
        for a in lefts.iter().take(quota) {
            self.meter.tick(rights.len().min(quota) as u64)?;
            for b in rights.iter().take(quota) {
                candidates.extend(ops.iter().filter(|&&op| self.may_join(a, op, b)).map(|&op| (a, op, b)));
            }
        }
        candidates.sort_by_key(|&(a, op, b)| a.cost + cost_of(op) + b.cost);

        let mut distinct = Distinct::default();
        for (a, op, b) in candidates.into_iter().take(TRIES * quota) {
            if distinct.terms.len() == quota {
                break;
            }
            self.charge(2)?;
            let Some(mut term) = a.op(op, b) else { continue };
            if is_zeros(a) && is_zeros(b) && op == BinOp::Sub {
                term.cost += COMPARING_ZEROS;
            }
            if is_product(a, op, b) || self.vocabulary.frame.is_some() && matches!(op, BinOp::Min | BinOp::Max) {
                term.variables = 0;
            }
            distinct.offer(term);
        }
        Ok(distinct.terms)
    }

    fn may_join(&self, a: &Term, op: BinOp, b: &Term) -> bool {
        let variables = a.variables | b.variables;
        match op {
            _ if variables >> PAIRED_VARIABLES != 0 && a.variables != 0 && b.variables != 0 => false,
            _ if is_product(a, op, b) => self.vocabulary.nonlinear,
            _ if a.num == b.num => false,
            // Automata compare two counts of zeros only in one base, and those of one number say little.
            BinOp::Sub
                if let (Num::Binary(BinOp::Zeros, x, own, _), Num::Binary(BinOp::Zeros, y, other, _)) =
                    (&a.num, &b.num) =>
            {
                own == other && self.vocabulary.variables > 1 && x != y
            }
            BinOp::Add | BinOp::Sub => a.variables & b.variables == 0,
            _ => self.vocabulary.can_verify(op),
        }
    }

    fn folds(&mut self, ops: &[BinOp], sequence: Sequence) -> Attempt<Vec<Term>> {
        let mut folds = Vec::new();
        for members in self.sequences(sequence)? {
            self.charge(members.len() * ops.len())?;
            let Some((first, rest)) = members.split_first() else { continue };
            for &op in ops.iter().filter(|&&op| self.vocabulary.can_verify(op)) {
                let Some(mut fold) = rest.iter().try_fold(first.clone(), |total, member| total.op(op, member)) else {
                    continue;
                };
                fold.variables = 0;
                if matches!(sequence, Sequence::Subsets) && !matches!(op, BinOp::Add | BinOp::Xor) {
                    fold.cost += SINGLING_OUT;
                }
                folds.push(fold);
            }
        }
        Ok(folds)
    }

    fn sequences(&mut self, sequence: Sequence) -> Attempt<Vec<Vec<Term>>> {
        let variables = self.terms(Sort::Variable)?;
        let count = variables.len();
        let chosen = |is_chosen: &dyn Fn(usize) -> bool| {
            (0..count).filter(|&index| is_chosen(index)).map(|index| variables[index].clone()).collect()
        };
        Ok(match sequence {
            _ if count < 2 => Vec::new(),
            Sequence::All => vec![variables.to_vec()],
            Sequence::EverySecond => (0..2).map(|first| chosen(&|index| index % 2 == first)).collect(),
            Sequence::Subsets if count > SUBSET_VARIABLES => Vec::new(),
            Sequence::Subsets => {
                let proper = (1usize..(1 << count) - 1).filter(|subset| subset.count_ones() > 1);
                proper.map(|subset| chosen(&|index| subset >> index & 1 == 1)).collect()
            }
            Sequence::Each(op, constants) => {
                let each = |constant: &Term| variables.iter().map(|variable| variable.op(op, constant)).collect();
                self.terms(constants)?.iter().filter_map(each).collect()
            }
            Sequence::Gaps => {
                let reversed: Vec<Term> = variables.iter().rev().cloned().collect();
                let orders = [&variables[..], &reversed];
                orders.into_iter().flat_map(|order| [0, -1].map(|offset| gaps(order, offset))).flatten().collect()
            }
        })
    }

    fn largest_up_to(&mut self, bound: Sort) -> Attempt<Vec<Term>> {
        let Some(set) = self.vocabulary.sets.first() else { return Ok(Vec::new()) };
        // The `max` keeps the set from being empty.
        let largest = |bound: Num| {
            Num::Greatest(Box::new(Set::Upto(Box::new(set.clone()), bound.op(BinOp::Max, 1))), At::default())
        };
        let mut calculator = Calculator::new(&[], self.meter.budget());
        let floor = |term: &Term| {
            let values = term.values.iter().map(|&value| calculator.num(&largest(value.into())).ok()?.to_i64());
            Some(Term {
                num: largest(term.num.clone()),
                cost: term.cost + 2 * WORD,
                values: values.collect::<Option<_>>()?,
                variables: 0,
            })
        };
        Ok(self.terms(bound)?.iter().take(PAIRED_VARIABLES).filter_map(floor).collect())
    }
}

fn is_zeros(term: &Term) -> bool {
    matches!(term.num, Num::Binary(BinOp::Zeros, ..))
}

fn is_product(a: &Term, op: BinOp, b: &Term) -> bool {
    op == BinOp::Mul && a.num.constant().is_none() && b.num.constant().is_none()
}

/// The difference within each pair of `variables`, plus `offset`; one that is left over stands as it is.
fn gaps(variables: &[Term], offset: i64) -> Option<Vec<Term>> {
    let gap = |pair: &[Term]| match pair {
        [first, second] => first.op(BinOp::Sub, second)?.plus(offset),
        _ => pair.first().cloned(),
    };
    variables.chunks(2).map(gap).collect()
}
