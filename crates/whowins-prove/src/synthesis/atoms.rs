//! The simplest conditions: a term against a constant, or in a set.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{BinOp, Calculator, CmpOp, Cond, Int, IntSet, Linear, Num, Set};

use super::bits::Bits;
use super::{Example, Term, Vocabulary};
use crate::obstacle::Attempt;

/// A term with at most this many values gets an atom for each.
const FEW: usize = 40;

#[derive(Clone, Debug)]
pub(super) enum Test {
    Equals(i64),
    AtMost(i64),
    Among(Vec<i64>),
    /// `factor * term + offset` is in the vocabulary's set of this index.
    In {
        set: usize,
        factor: i64,
        offset: i64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub term: usize,
    pub test: Test,
    pub cost: u32,
    pub holds: Bits,
}

/// The examples on which a term takes each of its few, or small, values.
pub(super) struct Classes {
    pub term: usize,
    pub classes: Vec<(i64, Bits)>,
}

pub(super) struct Atoms<'a> {
    pub vocabulary: &'a Vocabulary,
    pub terms: Vec<Term>,
    /// No two hold on the same examples.
    pub atoms: Vec<Atom>,
    pub classes: Vec<Classes>,
}

/// The examples by value, for the values worth a test, and those at or below each such value.
fn sort(term: &Term, vocabulary: &Vocabulary) -> Vec<(i64, Bits, Bits)> {
    let examples = term.values.len();
    let (low, high) =
        term.values.iter().fold((i64::MAX, i64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let window = if high.abs_diff(low) < FEW as u64 {
        low..=high
    } else if term.cost <= 10 {
        0..=24
    } else {
        -4..=4
    };
    let mut marks: Vec<i64> = window
        .chain(vocabulary.constants.iter().copied().filter(|_| term.cost <= 35))
        .filter(|mark| (low..=high).contains(mark))
        .collect();
    marks.sort_unstable();
    marks.dedup();
    let mut sorted: Vec<_> = marks.iter().map(|&mark| (mark, Bits::none(examples), Bits::none(examples))).collect();
    for (index, &value) in term.values.iter().enumerate() {
        let guess = usize::try_from(value.saturating_sub(*marks.first().unwrap_or(&0))).unwrap_or(0);
        let place = if marks.get(guess) == Some(&value) { guess } else { marks.partition_point(|&mark| mark < value) };
        if let Some((mark, equal, below)) = sorted.get_mut(place) {
            if *mark == value {
                equal.insert(index);
            }
            below.insert(index);
        }
    }
    for place in 1..sorted.len() {
        sorted[place].2 = sorted[place].2.or(&sorted[place - 1].2);
    }
    sorted
}

impl<'a> Atoms<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        mut terms: Vec<Term>,
        examples: &[Example],
        budget: &Budget,
    ) -> Attempt<Atoms<'a>> {
        if let Some(turn) = vocabulary.turn {
            let values = examples.iter().map(|example| example.point[turn]).collect();
            // Whose turn it is is the first thing to ask.
            terms.push(Term { cost: 5, ..Term::leaf(Num::Var(turn), values) });
        }
        let mut best = FxHashMap::<Bits, Atom>::default();
        let mut classes = Vec::new();
        let mut calculator = Calculator::new(&[], budget);
        let mut offer = |term: usize, test: Test, cost: u32, holds: &Bits| {
            if !holds.is_empty() && best.get(holds).is_none_or(|known| known.cost > cost) {
                best.insert(holds.clone(), Atom { term, test, cost, holds: holds.clone() });
            }
        };
        for (index, term) in terms.iter().enumerate() {
            budget.spend(examples.len() as u64)?;
            let sorted = sort(term, vocabulary);
            // `a - b == 0` is written `a == b`.
            let saved = |value: i64| if matches!(term.num, Num::Binary(BinOp::Sub, ..)) && value == 0 { 16 } else { 0 };
            for (value, equal, below) in &sorted {
                let cost = term.cost + 10 + vocabulary.price(*value);
                offer(index, Test::Equals(*value), cost - saved(*value), equal);
                offer(index, Test::AtMost(*value), cost + 1 - saved(*value).max(saved(value.saturating_add(1))), below);
            }
            if term.cost <= 55 && sorted.len() > 2 {
                classes.push(Classes {
                    term: index,
                    classes: sorted.into_iter().map(|(value, equal, _)| (value, equal)).collect(),
                });
            }
            if term.cost > 35
                || matches!(term.num, Num::Binary(BinOp::Mod | BinOp::And | BinOp::Or, ..))
                || vocabulary.turn.is_some_and(|turn| term.num == Num::Var(turn))
            {
                continue;
            }
            let distinct = BTreeSet::from_iter(term.values.iter().copied());
            let Some(&largest) = distinct.last().filter(|&&largest| distinct.len() > 8 && largest < 1 << 60) else {
                continue;
            };
            let changes: &[(i64, i64)] = if term.cost <= 10 {
                &[(1, 0), (1, 1), (1, -1), (1, 2), (1, -2), (1, 3), (2, 0), (2, 1), (3, 1), (3, 2), (3, 0)]
            } else {
                &[(1, 0), (1, 1)]
            };
            for (set, members) in vocabulary.sets.iter().enumerate() {
                let sparse = matches!(members, Set::Powers(..) | Set::Fibonacci);
                let listed = sparse
                    .then(|| calculator.set(&Set::Upto(Box::new(members.clone()), (3 * largest + 3).into())))
                    .transpose()?;
                let listed: Option<Vec<i64>> =
                    listed.map(|listed| listed.iter().filter_map(|member| member.to_i64()).collect());
                for &(factor, offset) in &changes[..if sparse { changes.len() } else { 2 }] {
                    let mut hits = Vec::new();
                    for &value in distinct.iter().filter(|&&value| value >= -3) {
                        let changed = factor * value + offset;
                        let hit = listed.as_ref().map_or_else(
                            || calculator.contains(members, &changed.into()),
                            |listed| Ok(listed.binary_search(&changed).is_ok()),
                        )?;
                        hits.extend(hit.then_some(value));
                    }
                    let cost = term.cost + 32 + 20 * u32::from(factor != 1) + 20 * u32::from(offset != 0);
                    if hits.len() > 2 {
                        offer(
                            index,
                            Test::In { set, factor, offset },
                            cost,
                            &Bits::of(&term.values, |value| hits.binary_search(value).is_ok()),
                        );
                    }
                }
            }
        }
        let mut atoms: Vec<Atom> = best.into_values().collect();
        atoms.sort_by(|a, b| (a.cost, a.term, &a.holds.0).cmp(&(b.cost, b.term, &b.holds.0)));
        Ok(Atoms { vocabulary, terms, atoms, classes })
    }

    /// An atom, or its negation, as a person would write it.
    pub fn write(&self, atom: &Atom, holds: bool) -> Cond {
        let term = &self.terms[atom.term];
        let cond = match &atom.test {
            Test::Equals(value)
                if !holds && matches!(&term.num, Num::Binary(BinOp::Mod, _, by, _) if **by == Num::from(2)) =>
            {
                return term.num.clone().compare(CmpOp::Eq, 1 - value);
            }
            Test::Equals(value) => balanced(&term.num, CmpOp::Eq, *value),
            Test::AtMost(value) => balanced(&term.num, CmpOp::Le, *value),
            Test::Among(values) => {
                Cond::In(term.num.clone(), Set::Const(IntSet::from_iter(values.iter().map(|&value| value.into()))))
            }
            Test::In { set, factor, offset } => {
                let changed = Linear { terms: Vec::new(), constant: (*offset).into() }
                    .plus(&Linear::of(&term.num), &(*factor).into());
                Cond::In(changed.to_num(), self.vocabulary.sets[*set].clone())
            }
        };
        if holds { cond } else { cond.negated() }
    }
}

/// `num OP value`, with what is subtracted moved to the other side.
fn balanced(num: &Num, op: CmpOp, value: i64) -> Cond {
    let (added, subtracted): (Vec<_>, Vec<_>) =
        Linear::of(num).terms.into_iter().partition(|term| !term.1.is_negative());
    if subtracted.is_empty() || added.is_empty() {
        return num.clone().compare(op, value);
    }
    let value = &Int::from(value) - &Linear::of(num).constant;
    let (op, value) = if op == CmpOp::Le && value == Int::from(-1) { (CmpOp::Lt, Int::ZERO) } else { (op, value) };
    let left = Linear { terms: added, constant: (-&value).max(Int::ZERO) };
    let right = Linear {
        terms: subtracted.into_iter().map(|(atom, by)| (atom, -&by)).collect(),
        constant: value.max(Int::ZERO),
    };
    left.to_num().compare(op, right.to_num())
}
