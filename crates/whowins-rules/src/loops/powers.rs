//! Turns a loop over exponents into a walk over powers, which the prover's logic can state:
//! `n - 2**k for k in 0..n` becomes `n - k for k in powers(2) upto n`.
//!
//! Take `for k in low..high`, where `k` is used only as an exponent of one base b ≥ 2, and nothing after the loop can
//! fail. Write j = k − low and p = bʲ, so that each use is a constant times p. Suppose that a guard or a target lets
//! nothing through unless `step · p <= rest`. Then
//!
//! - a round with p > rest leads to nothing, so the walk may end at `rest`;
//! - a round that leads to something has j + step ≤ step · (j + 1) ≤ step · p ≤ rest. So if
//!   `rest − step <= high − low` at every position, the walk needs no test for `k <= high`.
//!
//! The rounds that lead to something are then the same, and come in the same order.

use std::cell::RefCell;

use super::floors::{Floors, shifted_local};
use super::{Room, guard_forms};
use crate::expr::{Edit, Rewriter};
use crate::{At, BinOp, Clause, Cond, Int, Linear, MoveRule, Node, Num, Rules, Set};

/// The greatest base, and the greatest exponent at a loop's first round, that are rewritten.
const GREATEST_BASE: u64 = 1 << 32;
const GREATEST_EXPONENT: u64 = 64;

/// Rewrites the moves and the endings. There every variable is a natural number.
pub(crate) fn over_powers(rules: &mut Rules) {
    let has_exponent =
        |node| matches!(node, Node::Num(Num::Binary(BinOp::Pow | BinOp::Shl, _, by, _)) if by.constant().is_none());
    if !super::is_small(rules.nodes()) || !rules.nodes().flat_map(Node::walk).any(has_exponent) {
        return;
    }
    let powers = Powers { floors: Floors::of(rules.moves.iter().flat_map(|rule| &rule.clauses), rules.nodes()) };
    let mut rewriter = Rewriter::editing(&powers);
    for ending in rules.endings.iter_mut().chain(&mut rules.stuck) {
        ending.condition = rewriter.cond(&ending.condition);
    }
    for rule in &mut rules.moves {
        *rule = rule.rewritten(&mut rewriter);
        powers.rewrite_move(rule);
    }
}

/// Clauses and what they give: the coordinates of a move, or the item of a comprehension.
#[derive(Clone)]
struct Nest {
    clauses: Vec<Clause>,
    results: Vec<Num>,
}

/// Given a nest's results, linear forms that must be natural for those to count.
type Needs<'a> = &'a dyn Fn(&[Num]) -> Vec<Linear>;

struct Powers {
    /// Of the loops as they are written. A rewritten loop starts at 1, which may be less; but its variable is then no
    /// exponent, and it never was a divisor, so all that is still asked is whether it is natural.
    floors: Floors,
}

impl Edit for Powers {
    fn set(&self, set: Set) -> Set {
        let rewritten = match &set {
            Set::Upto(inner, cap) => self.up_to(inner, cap).map(|inner| Set::Upto(Box::new(inner), cap.clone())),
            _ => self.comprehension(&set, &|_| Vec::new()),
        };
        rewritten.unwrap_or(set)
    }

    fn membership(&self, value: &Num, set: Set) -> Set {
        self.up_to(&set, value).unwrap_or(set)
    }
}

impl Powers {
    fn rewrite_move(&self, rule: &mut MoveRule) {
        if rule.parts.iter().any(|part| part.copies.is_some()) {
            return;
        }
        let results = rule.parts.iter().flat_map(|part| part.target.clone()).collect();
        let mut nest = Nest { clauses: rule.clauses.clone(), results };
        if self.rewrite_nest(&mut nest, &|coordinates| coordinates.iter().map(Linear::of).collect()) {
            rule.clauses = nest.clauses;
            let coordinates = rule.parts.iter_mut().flat_map(|part| &mut part.target);
            coordinates.zip(nest.results).for_each(|(coordinate, rewritten)| *coordinate = rewritten);
        }
    }

    /// A set with the same members up to `cap`.
    fn up_to(&self, set: &Set, cap: &Num) -> Option<Set> {
        self.comprehension(set, &|items| vec![Linear::of(cap).minus(&Linear::of(&items[0]))])
    }

    /// A set with the same members among those that count.
    fn comprehension(&self, set: &Set, needs: Needs<'_>) -> Option<Set> {
        let Set::Comprehension(item, clauses) = set.plain() else { return None };
        let mut nest = Nest { clauses: clauses.clone(), results: vec![item.clone()] };
        self.rewrite_nest(&mut nest, needs).then(|| match (nest.results.remove(0), &nest.clauses[..]) {
            (Num::Local(item), [Clause::For(slot, members)]) if item == *slot => members.clone(),
            (item, _) => Set::Comprehension(item, nest.clauses),
        })
    }

    /// Rewrites each loop that it can, innermost first, and says whether there was one.
    fn rewrite_nest(&self, nest: &mut Nest, needs: Needs<'_>) -> bool {
        let mut is_rewritten = false;
        for index in (0..nest.clauses.len()).rev() {
            let Clause::For(slot, set) = nest.clauses[index].clone() else { continue };
            let inner = Nest { clauses: nest.clauses[index + 1..].to_vec(), results: nest.results.clone() };
            if !inner.nodes().all(|node| self.floors.is_safe(node)) {
                break;
            }
            let Some((set, inner)) = self.rewrite_loop(slot, &set, inner, needs) else { continue };
            nest.clauses.truncate(index);
            nest.clauses.push(Clause::For(slot, set));
            nest.clauses.extend(inner.clauses);
            nest.results = inner.results;
            is_rewritten = true;
        }
        is_rewritten
    }

    /// The set to walk in place of `set`, and what then stands within the loop.
    fn rewrite_loop(&self, slot: usize, set: &Set, inner: Nest, needs: Needs<'_>) -> Option<(Set, Nest)> {
        let Set::Range(Num::Const(low), high) = set.plain() else {
            let rooms = self.rooms(slot, &inner, needs);
            let left_by = |item: &Num, room: &Room| room.rest.clone().plus(&Linear::of(item), &-&room.step);
            let members =
                self.comprehension(set, &|items| rooms.iter().map(|room| left_by(&items[0], room)).collect())?;
            return Some((members, inner));
        };
        let (base, mut inner) = without_exponent(slot, low, &inner)?;
        let rooms = self.rooms(slot, &inner, needs);
        if !self.floors.is_safe(Node::Num(high)) || !self.reaches(high, low, &rooms) {
            return None;
        }
        let cap = rooms.first()?.rest.to_num();
        // The walk itself now makes this test.
        let within_cap = [Linear::of(&cap).minus(&Linear::of(&Num::Local(slot)))];
        let is_implied = |test: &Cond| matches!(test, Cond::Compare(..)) && Linear::natural_where(test) == within_cap;
        inner.clauses.retain(|clause| !matches!(clause, Clause::If(test) if is_implied(test)));
        Some((Set::Upto(Box::new(Set::Powers(base.into(), At::default())), cap), inner))
    }

    /// The rooms that the guards and the results leave a loop's variable.
    fn rooms(&self, slot: usize, inner: &Nest, needs: Needs<'_>) -> Vec<Room> {
        let rooms = guard_forms(&inner.clauses)
            .chain(needs(&inner.results))
            .filter_map(|form| Room::of(form, slot, &inner.clauses));
        rooms.filter(|room| room.rest.terms.iter().all(|(atom, _)| self.floors.is_safe(Node::Num(atom)))).collect()
    }

    /// Whether at every position some room has `rest − step <= high − low`.
    fn reaches(&self, high: &Num, low: &Int, rooms: &[Room]) -> bool {
        let has_slack = |room: &Room| {
            let mut slack = Linear::of(high).minus(&room.rest);
            slack.constant = &(&slack.constant - low) + &room.step;
            let adds = |(atom, by): &(Num, Int)| !by.is_negative() && self.floors.is_natural(atom);
            !slack.constant.is_negative() && slack.terms.iter().all(adds)
        };
        rooms.iter().any(has_slack)
            || match high.plain() {
                Num::Binary(BinOp::Min, a, b, _) => self.reaches(a, low, rooms) && self.reaches(b, low, rooms),
                Num::Binary(BinOp::Max, a, b, _) => self.reaches(a, low, rooms) || self.reaches(b, low, rooms),
                _ => false,
            }
    }
}

impl Nest {
    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.clauses.iter().map(Node::from).chain(self.results.iter().map(Node::Num))
    }

    fn edited(&self, edit: &dyn Edit) -> Nest {
        let mut rewriter = Rewriter::editing(edit);
        let clauses = rewriter.clauses(&self.clauses);
        Nest { clauses, results: self.results.iter().map(|result| rewriter.num(result)).collect() }
    }
}

/// The base b, and the nest with the variable of `slot` standing for b^(k − low), where it was only ever an exponent of b.
fn without_exponent(slot: usize, low: &Int, nest: &Nest) -> Option<(Int, Nest)> {
    let exponent = Exponent { slot, low, bases: RefCell::new(Vec::new()) };
    let rewritten = nest.edited(&exponent);
    let mut bases = exponent.bases.into_inner();
    bases.dedup();
    let [Some(base)] = &bases[..] else { return None };
    Some((base.clone(), rewritten))
}

struct Exponent<'a> {
    slot: usize,
    low: &'a Int,
    /// For each use of the variable: its base, or `None` where it is no exponent.
    bases: RefCell<Vec<Option<Int>>>,
}

impl Edit for Exponent<'_> {
    fn num(&self, num: &Num) -> Option<Num> {
        let power = Num::Local(self.slot);
        if *num == power {
            self.bases.borrow_mut().push(None);
        }
        let (factor, base, exponent) = match num {
            Num::Binary(BinOp::Pow, base, exponent, _) => (Int::ONE, base.constant()?.clone(), exponent),
            Num::Binary(BinOp::Shl, factor, exponent, _) => (factor.constant()?.clone(), Int::from(2), exponent),
            _ => return None,
        };
        let (_, offset) = shifted_local(exponent).filter(|(slot, _)| *slot == self.slot)?;
        let first = (self.low + &offset).to_u64().filter(|&first| first <= GREATEST_EXPONENT)?;
        base.to_u64().filter(|base| (2..=GREATEST_BASE).contains(base))?;
        let factor = &factor * &base.pow(first as u32);
        self.bases.borrow_mut().push(Some(base));
        Some(if factor == Int::ONE { power } else { Num::from(factor).op(BinOp::Mul, power) })
    }
}
