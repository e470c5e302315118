//! Recognises rules whose innermost loop walks a straight line of positions, such as `move n - k for k in low..high`.

use whowins_rules::{Clause, Cond, Linear, MoveRule, Node, Num, Set};

use super::terms;
use crate::Affine;
use crate::linear::slack;

/// Shorter known ranges are quicker as separate moves.
const SHORTEST: i64 = 6;

/// A rule whose targets, for each binding of the outer loops, are a line in the innermost loop's counter.
pub struct Segment {
    /// The clauses around the loop.
    pub outer: Vec<Clause>,
    /// The counter is at least this.
    pub low: Num,
    /// The counter is at most each of these.
    pub highs: Vec<Num>,
    /// Further conditions on the counter: each of these is at least zero.
    pub guards: Vec<Affine>,
    /// Conditions inside the loop that do not use its counter.
    pub tests: Vec<Cond>,
    /// For each coordinate.
    pub target: Vec<Affine>,
    /// Whether something inside the loop can be an error. The fields above may then have lost that part.
    pub can_fail: bool,
}

impl Segment {
    /// The segment that `rule` walks, if it is one.
    pub fn of(rule: &MoveRule) -> Option<Segment> {
        Segment::resolving(rule, &|set| set.plain().clone())
    }

    /// The same, where `resolve` says what a set's name stands for.
    pub fn resolving(rule: &MoveRule, resolve: &dyn Fn(&Set) -> Set) -> Option<Segment> {
        terms(rule.nodes())?;
        let innermost = rule.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..)))?;
        let (outer, [Clause::For(slot, set), inner @ ..]) = rule.clauses.split_at(innermost) else { return None };
        let counter = Num::Local(*slot);
        let (low, highs) = ends(set, resolve)?;
        let target = rule.single()?.iter().map(|coordinate| Affine::of(&Linear::of(coordinate), &counter));
        let mut segment = Segment {
            outer: outer.to_vec(),
            low,
            highs,
            guards: Vec::new(),
            tests: Vec::new(),
            target: target.collect::<Option<_>>()?,
            can_fail: rule.nodes().skip(innermost + 1).any(Node::can_fail),
        };
        for clause in inner {
            if let Clause::If(test) = clause {
                segment.add_condition(test, &counter)?;
            }
        }
        Some(segment)
    }

    fn add_condition(&mut self, test: &Cond, counter: &Num) -> Option<()> {
        match test.plain() {
            _ if !Node::Cond(test).mentions(counter) => self.tests.push(test.clone()),
            Cond::And(items) => items.iter().try_for_each(|item| self.add_condition(item, counter))?,
            Cond::Compare(op, a, b) => self.guards.push(Affine::of(&slack(a, *op, b)?, counter)?),
            _ => return None,
        }
        Some(())
    }
}

/// The lower end and the upper ends of a set that is a range.
fn ends(set: &Set, resolve: &dyn Fn(&Set) -> Set) -> Option<(Num, Vec<Num>)> {
    match resolve(set) {
        Set::Range(low, high) => Some((low, vec![high])),
        Set::Const(known) => match known.runs() {
            [(low, high)] if high - low >= SHORTEST.into() => Some((low.clone().into(), vec![high.clone().into()])),
            _ => None,
        },
        Set::Upto(inner, cap) => {
            let (low, mut highs) = ends(&inner, resolve)?;
            highs.push(cap);
            Some((low, highs))
        }
        _ => None,
    }
}
