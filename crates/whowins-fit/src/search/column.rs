//! Terms with one value in each row.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::op::{Op, UNDEFINED};
use super::phrase::Phrase;

/// How long a piece of a formula is: about one for each choice that it takes to write.
pub(super) type Cost = u32;

/// What values stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Number,
    /// A character, by its code.
    Letter,
    /// A condition, as 1 or 0.
    Truth,
}

/// The choices that made a term. Terms are *siblings* where they differ in one choice between like things, as the counts
/// of two letters do, or the sums of two halves. People set those against each other, so that costs little.
#[derive(Clone, Debug, Default)]
pub(super) struct Lineage {
    choices: u64,
    /// For each choice between like things, what turns it into the choice of its group.
    blurs: Vec<u64>,
}

impl Lineage {
    pub fn then(&self, choice: impl Hash) -> Lineage {
        Lineage { choices: self.choices.wrapping_add(fingerprint(choice)), blurs: self.blurs.clone() }
    }

    pub fn then_one_of(&self, group: impl Hash, choice: impl Hash) -> Lineage {
        let mut next = self.then((&group, &choice));
        next.blurs.push(fingerprint(&group).wrapping_sub(fingerprint((&group, &choice))));
        next
    }

    /// Siblings share one of these.
    pub fn families(&self) -> impl Iterator<Item = u64> {
        self.blurs.iter().map(|blur| self.choices.wrapping_add(*blur))
    }
}

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    fastrand::Rng::with_seed(hasher.finish()).u64(..)
}

/// A term, and its value in each row.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub phrase: Phrase,
    pub kind: Kind,
    pub cost: Cost,
    pub values: Vec<i64>,
    /// Where it is defined, unless it is in all rows.
    pub guard: Option<Phrase>,
    /// That it is 0, where there are better words for that.
    pub is_zero: Option<Phrase>,
    /// Whether it is a xor, which is seldom added to or compared with other numbers.
    pub is_bitwise: bool,
    pub lineage: Lineage,
}

impl Column {
    pub fn new(phrase: Phrase, kind: Kind, cost: Cost, values: Vec<i64>) -> Column {
        Column {
            phrase,
            kind,
            cost,
            values,
            guard: None,
            is_zero: None,
            is_bitwise: false,
            lineage: Lineage::default(),
        }
    }

    pub fn constant(value: i64, rows: usize) -> Column {
        Column::new(Phrase::number(value), Kind::Number, 0, vec![value; rows])
    }

    /// Its cost as a part of a sum or a comparison.
    pub fn cost_as_operand(&self) -> Cost {
        self.cost + 2 * Cost::from(self.is_bitwise)
    }

    pub fn is_total(&self) -> bool {
        !self.values.contains(&UNDEFINED)
    }

    pub fn is_constant(&self) -> bool {
        self.values.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Where both are defined.
    pub fn guard_with(&self, other: &Column) -> Option<Phrase> {
        let covers =
            |a: &Column, b: &Column| a.values.iter().zip(&b.values).all(|(&a, &b)| a == UNDEFINED || b != UNDEFINED);
        match (&self.guard, &other.guard) {
            (Some(own), Some(_)) if covers(self, other) => Some(own.clone()),
            (Some(own), Some(others)) if !covers(other, self) => Some(own.and(others)),
            (own, others) => others.clone().or(own.clone()),
        }
    }

    /// `None` where it is an error in a row that has both operands.
    pub fn combined(&self, op: Op, other: &Column, cost: Cost) -> Option<Column> {
        let value = |(&a, &b)| Some(op.apply(a, b)).filter(|&c| c != UNDEFINED || a == UNDEFINED || b == UNDEFINED);
        let values = self.values.iter().zip(&other.values).map(value).collect::<Option<_>>()?;
        let kind = if op.is_comparison() { Kind::Truth } else { Kind::Number };
        Some(Column {
            guard: self.guard_with(other),
            is_bitwise: op == Op::Xor,
            ..Column::new(op.phrase(&self.phrase, &other.phrase), kind, cost, values)
        })
    }
}
