//! When an expression is no error.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Node, Num, Set, UnOp};

use crate::laws::factors::Factor;

/// A condition under which working out `node` is no error, the limits on a number's size apart. The variables of the
/// loops inside it are left free, so it is only of use as the goal of an obligation, or as a conjunct of one.
pub fn defined(node: Node<'_>) -> Cond {
    if !node.can_fail() {
        return Cond::Const(true);
    }
    let at_least = |num: &Num, least: i64| num.clone().compare(CmpOp::Ge, least);
    let own = match node {
        Node::Num(Num::If(test, yes, no)) => return branches(test, Node::Num(yes), Node::Num(no)),
        Node::Cond(Cond::If(test, yes, no)) => return branches(test, Node::Cond(yes), Node::Cond(no)),
        Node::Set(Set::If(test, yes, no)) => return branches(test, Node::Set(yes), Node::Set(no)),
        Node::Cond(whole @ (Cond::And(items) | Cond::Or(items))) => {
            return items.iter().rfold(Cond::Const(true), |later, item| {
                let decides = if matches!(whole, Cond::Or(_)) { item.clone() } else { item.clone().negated() };
                Cond::all([defined(Node::Cond(item)), Cond::any([decides, later])])
            });
        }
        Node::Set(Set::Comprehension(item, clauses)) => {
            // An inner loop with an outer one's slot would be taken for that.
            let rebinds = |slot: usize| {
                node.walk().flat_map(Node::own_clauses).flat_map(Clause::slots).filter(|&s| s == slot).count() > 1
            };
            let is_clear = !clauses.iter().flat_map(Clause::slots).any(rebinds);
            return if is_clear { defined_under(clauses, defined(Node::Num(item))) } else { Cond::Const(false) };
        }
        Node::Num(Num::Unary(UnOp::Isqrt | UnOp::Popcount, of, _)) => at_least(of, 0),
        Node::Num(Num::Binary(BinOp::Div | BinOp::Mod, _, by, _)) => (**by).clone().compare(CmpOp::Ne, 0),
        Node::Num(Num::Binary(BinOp::Pow | BinOp::Shl | BinOp::Shr, _, by, _)) => at_least(by, 0),
        Node::Num(num @ (Num::Least(set, _) | Num::Greatest(set, _))) => match Factor::of(num) {
            Some(Factor::LeastPrime(of)) => at_least(of, 2),
            Some(Factor::OddOneOut(of, modulus)) => {
                Cond::all([at_least(of, 1), of.clone().op(BinOp::Mod, u64::from(modulus)).compare(CmpOp::Ne, 1)])
            }
            Some(Factor::Without(of, _)) => at_least(of, 1),
            None => Cond::any(likely_members(set).into_iter().map(|member| Cond::In(member, (**set).clone()))),
        },
        Node::Num(Num::Binary(BinOp::Zeros, of, base, _)) => Cond::all([at_least(of, 0), at_least(base, 2)]),
        Node::Set(Set::Digits(of, base, _)) => Cond::all([at_least(of, 0), at_least(base, 2)]),
        Node::Set(Set::Powers(base, _)) => at_least(base, 2),
        _ => Cond::Const(!node.uses_data()),
    };
    Cond::all(node.children().into_iter().map(defined).chain([own]))
}

fn branches(test: &Cond, yes: Node<'_>, no: Node<'_>) -> Cond {
    let chosen = Cond::If(Box::new(test.clone()), Box::new(defined(yes)), Box::new(defined(no)));
    Cond::all([defined(Node::Cond(test)), chosen])
}

/// The clauses are no error, and `then` holds in each of their rounds. Their variables are left free.
pub fn defined_under(clauses: &[Clause], then: Cond) -> Cond {
    clauses.iter().rfold(then, |later, clause| {
        let (own, goes_on) = match clause {
            Clause::For(slot, set) => (Node::Set(set), Cond::In(Num::Local(*slot), set.clone())),
            Clause::If(test) => (Node::Cond(test), test.clone()),
            Clause::Each(..) => return Cond::Const(false),
        };
        Cond::all([defined(own), Cond::any([later, goes_on.negated()])])
    })
}

/// Some numbers that `set` may well hold.
pub(super) fn likely_members(set: &Set) -> Vec<Num> {
    match set.plain() {
        Set::Range(low, high) => vec![low.clone(), high.clone()],
        Set::List(items) => items.iter().flat_map(|(low, high)| [low].into_iter().chain(high)).cloned().collect(),
        Set::Digits(of, base, _) => vec![of.clone().op(BinOp::Mod, base.clone())],
        Set::Divisors(of, _) => vec![1.into(), of.clone()],
        Set::Upto(inner, cap) => [likely_members(inner), vec![cap.clone()]].concat(),
        Set::Comprehension(_, clauses) if let [Clause::For(_, inner), ..] = &clauses[..] => likely_members(inner),
        _ => vec![1.into(), 2.into()],
    }
}
