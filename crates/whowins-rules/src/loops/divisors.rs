//! `for k in 1..n if n % k == 0` becomes a walk over the divisors of `n`, wherever `n` is a positive word.
//!
//! The members are positive, and nothing ahead of the test can fail, so the rounds that are left out could only fail a
//! guard. The set itself is still worked out, and so keeps its errors.

use super::floors::{Floors, least_member};
use crate::{At, BinOp, Clause, CmpOp, Cond, Int, MoveRule, Node, Num, Set};

/// A loop up to a constant no greater than this is quicker than taking a number apart.
const SHORT: i64 = 4096;
/// The number is below this, which every engine can hold.
const WORDS: i64 = 1 << 60;

pub(crate) fn over_divisors(mut rule: MoveRule) -> MoveRule {
    for index in 0..rule.clauses.len() {
        let Clause::For(slot, set) = &rule.clauses[index] else { continue };
        let Some(multiple) = multiple_in(&rule, index, *slot).filter(|_| is_long(set)) else { continue };
        let member = Num::Local(*slot);
        let mut clauses = vec![Clause::For(*slot, Set::Divisors(multiple.clone(), At::default()))];
        if matches!(set.plain(), Set::Upto(inner, _) if matches!(inner.plain(), Set::Primes(_)))
            && !Node::Set(set).can_fail()
        {
            clauses.push(Clause::If(Cond::In(member.clone(), Set::Primes(At::default()))));
        }
        clauses.push(Clause::If(Cond::In(member.clone(), set.clone())));
        let is_word = Cond::all([multiple.clone().compare(CmpOp::Gt, 0), multiple.compare(CmpOp::Lt, WORDS)]);
        let divisors = Box::new(Set::Comprehension(member, clauses));
        rule.clauses[index] = Clause::For(*slot, Set::If(Box::new(is_word), divisors, Box::new(set.clone())));
    }
    rule
}

/// Whether a set of positive numbers may be far longer than a list of divisors.
fn is_long(set: &Set) -> bool {
    let is_far = |end: &Num| end.constant().is_none_or(|end| *end > SHORT.into());
    least_member(set).is_some_and(|least| least >= Int::ONE)
        && match set.plain() {
            Set::Const(known) => known.count() > SHORT.into(),
            Set::Range(_, high) => is_far(high),
            Set::Upto(inner, cap) => is_far(cap) && is_long(inner),
            other => matches!(other, Set::Primes(_) | Set::Squares),
        }
}

/// A number that the variable of the loop at `index` must divide, by the guards that follow the loop.
fn multiple_in(rule: &MoveRule, index: usize, slot: usize) -> Option<Num> {
    let guards = rule.clauses[index + 1..].iter().map_while(|clause| match clause {
        Clause::If(Cond::And(tests)) => Some(&tests[..]),
        Clause::If(test) => Some(std::slice::from_ref(test)),
        _ => None,
    });
    let member = Num::Local(slot);
    let (place, multiple) =
        guards.clone().flatten().enumerate().find_map(|(place, test)| Some((place, multiple_by(test, &member)?)))?;
    let floors = Floors::of(rule.clauses.iter(), rule.nodes());
    let is_known = |node| !super::may_be_too_large(node) && node.local() != Some(slot);
    let is_safe = guards.flatten().take(place).all(|test| floors.is_safe(Node::Cond(test)));
    (is_safe && !Node::Num(multiple).can_fail() && Node::Num(multiple).walk().all(is_known)).then(|| multiple.clone())
}

/// The `n` of `n % k == 0`, `n / k * k == n` or `k in divisors(n)`.
fn multiple_by<'a>(test: &'a Cond, member: &Num) -> Option<&'a Num> {
    let dividend = |op: BinOp, num: &'a Num| match num {
        Num::Binary(own, dividend, by, _) if *own == op && **by == *member => Some(&**dividend),
        _ => None,
    };
    let by_sides = |side: &'a Num, other: &'a Num| match other.constant() {
        Some(value) if value.is_zero() => dividend(BinOp::Mod, side),
        _ => dividend(BinOp::Div, dividend(BinOp::Mul, side)?).filter(|multiple| *multiple == other),
    };
    match test {
        Cond::Compare(CmpOp::Eq, a, b) => by_sides(a, b).or_else(|| by_sides(b, a)),
        Cond::In(value, set) if let Set::Divisors(multiple, _) = set.plain() => {
            Some(multiple).filter(|_| value == member)
        }
        _ => None,
    }
}
