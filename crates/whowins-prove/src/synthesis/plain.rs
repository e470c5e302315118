//! The plainer of two ways to write one formula.

use whowins_rules::{BinOp, CmpOp, Cond, IntSet, Node, Num, Set};

use super::atoms::Test;

/// The operands of a run of `op`.
fn operands(num: &Num, op: BinOp) -> Vec<Num> {
    match num {
        Num::Binary(own, a, b, _) if *own == op => [operands(a, op), operands(b, op)].concat(),
        _ => vec![num.clone()],
    }
}

/// The operation and the modulus, where `num` is `(x | y) % m`, or the same with `&` or `xor`.
pub(super) fn joined_bits(num: &Num) -> Option<(BinOp, &Num, i64)> {
    let Num::Binary(BinOp::Mod, whole, modulus, _) = num else { return None };
    let Num::Binary(op @ (BinOp::Or | BinOp::And | BinOp::Xor), ..) = **whole else { return None };
    Some((op, whole, modulus.constant()?.to_i64()?))
}

/// A test on joined bits as the same test on each operand: `(x | y) % 4 <= 1` is `x % 4 < 2 and y % 4 < 2`. It gives
/// the terms, and whether all must pass or any may.
pub(super) fn spread(num: &Num, test: &Test) -> Option<(Vec<Num>, bool)> {
    let is_power = |value: i64| value > 0 && value.count_ones() == 1;
    let Some((op, whole, modulus)) = joined_bits(num) else {
        let asks_for_high_bits =
            matches!(*test, Test::Equals(0)) || matches!(*test, Test::AtMost(most) if is_power(most + 1));
        let members = operands(num, BinOp::Or);
        let are_natural = members.iter().all(|member| matches!(member, Num::Var(_)));
        return (members.len() > 1 && are_natural && asks_for_high_bits).then_some((members, true));
    };
    let needs_all = match (op, test) {
        _ if op == BinOp::Xor || !is_power(modulus) => return None,
        (BinOp::Or, Test::Equals(0)) => true,
        (BinOp::Or, Test::AtMost(most)) if is_power(most + 1) => true,
        (BinOp::And, Test::Equals(value)) if value + 1 == modulus => true,
        (BinOp::And, Test::AtMost(most)) if is_power(modulus - most - 1) => false,
        (_, Test::Equals(_)) if modulus == 2 => false,
        _ => return None,
    };
    Some((operands(whole, op).into_iter().map(|member| member.op(BinOp::Mod, modulus)).collect(), needs_all))
}

/// The variable and the values that `cond` names, where it is `x == 3` or `x in {3, 5}`.
fn named(cond: &Cond) -> Option<(&Num, IntSet)> {
    match cond {
        Cond::Compare(CmpOp::Eq, of @ Num::Var(_), Num::Const(value)) => {
            Some((of, [value.clone()].into_iter().collect()))
        }
        Cond::In(of @ Num::Var(_), Set::Const(values)) => Some((of, values.clone())),
        _ => None,
    }
}

/// Alternatives, with those that name values of one variable as one.
fn gathered(items: impl Iterator<Item = Cond>, turn: Option<usize>) -> Vec<Cond> {
    let mut kept: Vec<Cond> = Vec::new();
    for item in items {
        let joined = |earlier: &Cond| {
            let ((of, values), (same, more)) = (named(earlier)?, named(&item)?);
            let all = IntSet::from_runs([values.runs(), more.runs()].concat());
            (of == same && turn.is_none_or(|turn| *of != Num::Var(turn))).then(|| Cond::In(of.clone(), Set::Const(all)))
        };
        match kept.iter().enumerate().find_map(|(place, earlier)| Some((place, joined(earlier)?))) {
            Some((place, both)) => kept[place] = both,
            None => kept.push(item),
        }
    }
    kept
}

/// The same condition, with its exceptions gathered, and before the facts about digits that they are exceptions to.
pub(super) fn tidied(cond: Cond, turn: Option<usize>) -> Cond {
    let each = |items: Vec<Cond>| {
        let mut items: Vec<Cond> = items.into_iter().map(|item| tidied(item, turn)).collect();
        items.sort_by_key(|item| Node::Cond(item).can_fail() || Node::Cond(item).uses_data());
        items.into_iter()
    };
    match cond {
        Cond::Or(items) => Cond::any(gathered(each(items), turn)),
        Cond::And(items) => Cond::all(gathered(each(items).map(Cond::negated), turn).into_iter().map(Cond::negated)),
        Cond::If(test, yes, no) => Cond::If(test, Box::new(tidied(*yes, turn)), Box::new(tidied(*no, turn))),
        other => other,
    }
}

/// Shorter conditions that may say the same: each without one of its alternatives, and one without guards.
pub(super) fn shorter_conds(cond: &Cond) -> Vec<Cond> {
    let without = |items: &[Cond], place: usize| [&items[..place], &items[place + 1..]].concat();
    let mut shorter = match cond {
        Cond::Or(items) => (0..items.len()).map(|place| Cond::any(without(items, place))).collect(),
        Cond::And(items) => (0..items.len()).map(|place| Cond::all(without(items, place))).collect(),
        _ => Vec::new(),
    };
    shorter.extend(Some(unguarded_cond(cond)).filter(|unguarded| unguarded != cond));
    shorter
}

/// Likewise for a number.
pub(super) fn shorter_nums(num: &Num) -> Vec<Num> {
    Vec::from_iter(Some(unguarded_num(num)).filter(|unguarded| unguarded != num))
}

/// `cond` with `x` for each `max(x, 0)`. That is the same only where earlier tests keep x natural.
fn unguarded_cond(cond: &Cond) -> Cond {
    let boxed = |cond: &Cond| Box::new(unguarded_cond(cond));
    match cond {
        Cond::Not(inner) => Cond::Not(boxed(inner)),
        Cond::And(items) => Cond::And(items.iter().map(unguarded_cond).collect()),
        Cond::Or(items) => Cond::Or(items.iter().map(unguarded_cond).collect()),
        Cond::If(test, yes, no) => Cond::If(boxed(test), boxed(yes), boxed(no)),
        Cond::Compare(op, a, b) => Cond::Compare(*op, unguarded_num(a), unguarded_num(b)),
        Cond::In(a, set) => Cond::In(unguarded_num(a), set.clone()),
        other => other.clone(),
    }
}

/// The same for a number.
fn unguarded_num(num: &Num) -> Num {
    match num {
        Num::Binary(BinOp::Max, a, least, _) if **least == Num::from(0) => unguarded_num(a),
        Num::Binary(op, a, b, _) => unguarded_num(a).op(*op, unguarded_num(b)),
        Num::Unary(op, a, _) => unguarded_num(a).apply(*op),
        Num::If(test, yes, no) => Num::choice(unguarded_cond(test), unguarded_num(yes), unguarded_num(no)),
        other => other.clone(),
    }
}
