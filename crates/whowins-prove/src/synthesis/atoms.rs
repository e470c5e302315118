//! The simplest conditions: a term against a constant, or in a set. Each is kept with the examples on which it holds.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{At, BinOp, Calculator, CmpOp, Cond, Int, IntSet, Linear, Num, Set};

use super::bits::Bits;
use super::digits::has_digit;
use super::plain::{joined_bits, spread};
use super::term::{LONG, SHORT, WORD};
use super::{Example, Term, Vocabulary};
use crate::obstacle::Attempt;

/// A term with at most this many values gets an atom for each.
const FEW: u64 = 40;
/// What is saved by writing `a == b` for `a - b == 0`.
const BALANCING: u32 = 16;
/// What `in powers(2)` and the like cost.
const MEMBERSHIP: u32 = 32;
/// What it costs to see what `(x | y) % 4 == 3` says of x and y.
const BIT_TRICK: u32 = 60;

/// `factor * term + offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    factor: i64,
    offset: i64,
}

/// The forms of a term that are looked for in a set, the likeliest first.
const AFFINE_FORMS: [(i64, i64); 11] =
    [(1, 0), (1, 1), (1, -1), (1, 2), (1, -2), (1, 3), (2, 0), (2, 1), (3, 1), (3, 2), (3, 0)];

#[derive(Clone, Debug)]
pub(super) enum Test {
    Equals(i64),
    AtMost(i64),
    Among(Vec<i64>),
    /// This form of the term is in the vocabulary's set of this index.
    In(Affine, usize),
    /// The term has this digit in this base.
    HasDigit(i64, i64),
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    /// Its index in [`Atoms::terms`].
    pub term: usize,
    pub test: Test,
    pub cost: u32,
    pub holds: Bits,
}

/// A value that is worth a test, with the examples on which a term has it, and has at most it.
pub(super) struct Level {
    pub value: i64,
    pub equal: Bits,
    at_most: Bits,
}

/// The levels of a term that may be compared with a list of values.
pub(super) struct Classes {
    pub term: usize,
    pub levels: Vec<Level>,
}

pub(super) struct Atoms<'a> {
    pub vocabulary: &'a Vocabulary,
    pub terms: Vec<Term>,
    /// Cheapest first. No two hold on the same examples.
    pub atoms: Vec<Atom>,
    pub classes: Vec<Classes>,
}

/// The values that `term` is worth comparing with, ascending: all if they are few, else small ones and the rules' own.
fn marks(term: &Term, vocabulary: &Vocabulary) -> Vec<i64> {
    let low = term.values.iter().copied().min().unwrap_or(0);
    let high = term.values.iter().copied().max().unwrap_or(0);
    let is_remainder = matches!(&term.num, Num::Binary(BinOp::Mod, _, by, _) if by.constant().is_some());
    let mut marks = Vec::from_iter(match term.cost {
        // The samples of a family are small, so a larger number would fit them by chance.
        ..=WORD if vocabulary.frame.is_some() => 0..=8,
        _ if vocabulary.frame.is_some() && !is_remainder => -4..=4,
        _ if high.abs_diff(low) < FEW => low..=high,
        ..=WORD => 0..=24,
        _ => -4..=4,
    });
    if term.cost <= SHORT {
        marks.extend(&vocabulary.constants);
    }
    marks.retain(|mark| (low..=high).contains(mark));
    marks.sort_unstable();
    marks.dedup();
    marks
}

fn levels(term: &Term, vocabulary: &Vocabulary) -> Vec<Level> {
    let marks = marks(term, vocabulary);
    let none = Bits::none(term.values.len());
    let mut levels: Vec<Level> =
        marks.iter().map(|&value| Level { value, equal: none.clone(), at_most: none.clone() }).collect();
    let first = marks.first().copied().unwrap_or(0);
    for (example, &value) in term.values.iter().enumerate() {
        // The marks are mostly consecutive, which saves a search.
        let guess = usize::try_from(value.saturating_sub(first)).unwrap_or(0);
        let place = if marks.get(guess) == Some(&value) { guess } else { marks.partition_point(|&mark| mark < value) };
        let Some(level) = levels.get_mut(place) else { continue };
        level.at_most.insert(example);
        if level.value == value {
            level.equal.insert(example);
        }
    }
    for place in 1..levels.len() {
        levels[place].at_most = levels[place].at_most.or(&levels[place - 1].at_most);
    }
    levels
}

/// The cheapest atom for each set of examples.
#[derive(Default)]
struct Cheapest(FxHashMap<Bits, Atom>);

impl Cheapest {
    fn offer(&mut self, term: usize, test: Test, cost: u32, holds: &Bits) {
        if !holds.is_empty() && self.0.get(holds).is_none_or(|known| known.cost > cost) {
            self.0.insert(holds.clone(), Atom { term, test, cost, holds: holds.clone() });
        }
    }

    fn offer_comparisons(&mut self, index: usize, term: &Term, levels: &[Level], vocabulary: &Vocabulary) {
        let is_difference = matches!(term.num, Num::Binary(BinOp::Sub, ..));
        let saving = |has_no_constant: bool| if is_difference && has_no_constant { BALANCING } else { 0 };
        for &Level { value, ref equal, ref at_most } in levels {
            let cost = |test: &Test| {
                let is_trick = joined_bits(&term.num).is_some() && spread(&term.num, test).is_none();
                term.cost + WORD + vocabulary.price(value) + if is_trick { BIT_TRICK } else { 0 }
            };
            let (equals, is_at_most) = (Test::Equals(value), Test::AtMost(value));
            self.offer(index, equals.clone(), cost(&equals) - saving(value == 0), equal);
            // `a - b <= -1` is written `a < b`.
            self.offer(index, is_at_most.clone(), cost(&is_at_most) + 1 - saving(value == 0 || value == -1), at_most);
        }
    }

    fn offer_digits(&mut self, index: usize, term: &Term, vocabulary: &Vocabulary) {
        for &base in vocabulary.bases.iter().filter(|base| (3..=10).contains(*base)) {
            for digit in 0..base {
                let holds = Bits::of(&term.values, |&value| has_digit(value, digit, base));
                self.offer(index, Test::HasDigit(digit, base), term.cost + MEMBERSHIP + 2 * WORD, &holds);
            }
        }
    }

    fn offer_memberships(
        &mut self,
        index: usize,
        term: &Term,
        vocabulary: &Vocabulary,
        calculator: &mut Calculator,
    ) -> Attempt<()> {
        let values = BTreeSet::from_iter(term.values.iter().copied());
        let Some(&largest) = values.last().filter(|&&largest| values.len() > 8 && largest < 1 << 60) else {
            return Ok(());
        };
        for (set_index, set) in vocabulary.sets.iter().enumerate() {
            // A sparse set is listed once, which is quicker than asking about each number.
            let is_sparse = matches!(set, Set::Powers(..) | Set::Fibonacci);
            let listed = is_sparse
                .then(|| calculator.set(&Set::Upto(Box::new(set.clone()), (3 * largest + 3).into())))
                .transpose()?;
            let forms = if is_sparse && term.cost <= WORD { &AFFINE_FORMS[..] } else { &AFFINE_FORMS[..2] };
            for &(factor, offset) in forms {
                let mut hits = Vec::new();
                for &value in values.range(-3..) {
                    let number = Int::from(factor * value + offset);
                    let is_member = match &listed {
                        Some(listed) => listed.contains(&number),
                        None => calculator.contains(set, &number)?,
                    };
                    hits.extend(is_member.then_some(value));
                }
                // One or two numbers are better named.
                if hits.len() > 2 {
                    let cost = term.cost + MEMBERSHIP + 2 * WORD * (u32::from(factor != 1) + u32::from(offset != 0));
                    let holds = Bits::of(&term.values, |value| hits.binary_search(value).is_ok());
                    self.offer(index, Test::In(Affine { factor, offset }, set_index), cost, &holds);
                }
            }
        }
        Ok(())
    }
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
            terms.push(Term { cost: WORD / 2, ..Term::leaf(Num::Var(turn), values) });
        }
        let mut cheapest = Cheapest::default();
        let mut classes = Vec::new();
        let mut calculator = Calculator::new(&[], budget);
        for (index, term) in terms.iter().enumerate() {
            budget.spend(examples.len() as u64)?;
            let levels = levels(term, vocabulary);
            cheapest.offer_comparisons(index, term, &levels, vocabulary);
            if matches!(term.num, Num::Var(_))
                && vocabulary.turn.is_none_or(|turn| term.num != Num::Var(turn))
                && vocabulary.allows_digits()
            {
                cheapest.offer_digits(index, term, vocabulary);
            }
            if term.cost <= LONG && levels.len() > 2 && joined_bits(&term.num).is_none() {
                classes.push(Classes { term: index, levels });
            }
            let is_a_size = !matches!(term.num, Num::Binary(BinOp::Mod | BinOp::And | BinOp::Or, ..));
            if term.cost <= SHORT && is_a_size {
                cheapest.offer_memberships(index, term, vocabulary, &mut calculator)?;
            }
        }
        let mut atoms: Vec<Atom> = cheapest.0.into_values().collect();
        atoms.sort_by(|a, b| (a.cost, a.term, &a.holds).cmp(&(b.cost, b.term, &b.holds)));
        Ok(Atoms { vocabulary, terms, atoms, classes })
    }

    /// `if atom then … else …`, with no `if` where a side is a constant.
    pub fn choice(&self, atom: &Atom, then: Cond, otherwise: Cond) -> Cond {
        match (then, otherwise) {
            (Cond::Const(true), other) => Cond::any([self.write(atom, true), other]),
            (Cond::Const(false), other) => Cond::all([self.write(atom, false), other]),
            (other, Cond::Const(true)) => Cond::any([self.write(atom, false), other]),
            (other, Cond::Const(false)) => Cond::all([self.write(atom, true), other]),
            (then, otherwise) => Cond::If(Box::new(self.write(atom, true)), Box::new(then), Box::new(otherwise)),
        }
    }

    /// An atom, or its negation, as a person would write it.
    pub fn write(&self, atom: &Atom, holds: bool) -> Cond {
        let num = &self.terms[atom.term].num;
        let Some((members, needs_all)) = spread(num, &atom.test) else { return self.tested(num, &atom.test, holds) };
        let each = members.iter().map(|member| self.tested(member, &atom.test, holds));
        if needs_all == holds { Cond::all(each) } else { Cond::any(each) }
    }

    fn tested(&self, num: &Num, test: &Test, holds: bool) -> Cond {
        let is_parity = matches!(num, Num::Binary(BinOp::Mod, _, by, _) if **by == Num::from(2));
        let is_flag = self.vocabulary.frame.as_ref().is_some_and(|frame| frame.flags.contains(num));
        let cond = match test {
            Test::Equals(value) if (is_parity || is_flag) && !holds => {
                return num.clone().compare(CmpOp::Eq, 1 - value);
            }
            Test::Equals(value) => balanced(num, CmpOp::Eq, *value),
            Test::AtMost(value)
                if !holds && matches!(num, Num::Binary(BinOp::Mod, _, by, _) if **by == Num::from(value + 2)) =>
            {
                return num.clone().compare(CmpOp::Eq, value + 1);
            }
            Test::AtMost(value) if matches!(num, Num::Binary(BinOp::Mod, ..)) => {
                num.clone().compare(CmpOp::Lt, value + 1)
            }
            Test::AtMost(value) => balanced(num, CmpOp::Le, *value),
            &Test::HasDigit(digit, base) => {
                Cond::In(digit.into(), Set::Digits(num.clone(), base.into(), At::default()))
            }
            Test::Among(values) => {
                Cond::In(num.clone(), Set::Const(IntSet::from_iter(values.iter().map(|&value| value.into()))))
            }
            &Test::In(Affine { factor, offset }, set) => {
                let form = Linear::of(&offset.into()).plus(&Linear::of(num), &factor.into());
                Cond::In(form.to_num(), self.vocabulary.sets[set].clone())
            }
        };
        if holds { cond } else { cond.negated() }
    }
}

/// `num OP value`, with what is subtracted moved to the other side.
fn balanced(num: &Num, op: CmpOp, value: i64) -> Cond {
    let Linear { terms, constant } = Linear::of(num);
    let (subtracted, added): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(_, factor)| factor.is_negative());
    if subtracted.is_empty() || added.is_empty() {
        return num.clone().compare(op, value);
    }
    let excess = &Int::from(value) - &constant;
    let is_strict = op == CmpOp::Le && excess == Int::from(-1);
    let excess = if is_strict { Int::ZERO } else { excess };
    let left = Linear { terms: added, constant: (-&excess).max(Int::ZERO) };
    let moved = subtracted.into_iter().map(|(atom, factor)| (atom, -&factor)).collect();
    let right = Linear { terms: moved, constant: excess.max(Int::ZERO) };
    left.to_num().compare(if is_strict { CmpOp::Lt } else { op }, right.to_num())
}
