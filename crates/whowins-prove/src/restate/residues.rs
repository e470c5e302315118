//! A periodic set of numbers as a condition on the remainder, with its early exceptions.

use whowins_rules::{BinOp, CmpOp, Cond, Int, IntSet, Names, Node, Num, Set};
use whowins_verify::{Cyclic, least_period};

const N: Num = Num::Var(0);

/// How many characters a condition takes.
pub(crate) fn length(cond: &Cond) -> usize {
    Names::default().cond(cond).len()
}

/// Its length, and as much again as a short test for each `if`, which is harder to read than it looks.
pub(super) fn difficulty(cond: &Cond) -> usize {
    length(cond) + 30 * Node::Cond(cond).walk().filter(|node| matches!(node, Node::Cond(Cond::If(..)))).count()
}

/// `num` is a member of `set`, in the shortest of the usual ways.
fn is_in(num: Num, set: IntSet) -> Cond {
    match set.runs() {
        [] => Cond::Const(false),
        [(low, high)] if low == high => num.compare(CmpOp::Eq, low.clone()),
        [(low, high)] if low.is_zero() => num.compare(CmpOp::Lt, high + 1),
        _ => Cond::In(num, Set::Const(set)),
    }
}

/// The numbers below `end` that pass `test`.
fn those(end: usize, test: impl Fn(usize) -> bool) -> IntSet {
    (0..end).filter(|&n| test(n)).map(Int::from).collect()
}

/// The second condition if it is shorter, else the first.
fn shorter(first: Cond, second: Cond) -> Cond {
    if length(&second) < length(&first) { second } else { first }
}

/// The condition for the numbers whose value is 1.
pub(crate) fn by_residues(cyclic: &Cyclic) -> Cond {
    let preperiod = cyclic.period.preperiod;
    let period = least_period(&cyclic.values[preperiod..]);
    let first_multiple = preperiod.next_multiple_of(period);
    let holds_in_the_end = |n: usize| cyclic.at(first_multiple + n % period) == Some(1);
    let remainder = N.op(BinOp::Mod, period);
    let tail = shorter(
        is_in(remainder.clone(), those(period, holds_in_the_end)),
        is_in(remainder, those(period, |n| !holds_in_the_end(n))).negated(),
    );

    let holds = |n: usize| cyclic.at(n) == Some(1);
    let is_exception = |n: usize| cyclic.at(n).is_some() && holds(n) != holds_in_the_end(n);
    let extra = is_in(N, those(preperiod, |n| is_exception(n) && holds(n)));
    let missing = is_in(N, those(preperiod, |n| is_exception(n) && !holds(n)));
    let with_exceptions = Cond::any([extra, Cond::all([tail.clone(), missing.negated()])]);

    let settled = (0..preperiod).rfind(|&n| is_exception(n)).map_or(0, |last| last + 1);
    let early = is_in(N, those(settled, holds));
    let first = (settled..settled + period).find(|&n| holds_in_the_end(n)).unwrap_or(settled);
    let in_two_parts = Cond::any([early, Cond::all([N.compare(CmpOp::Ge, first), tail])]);
    shorter(with_exceptions, in_two_parts)
}
