//! What the amount of a good move may be made of.

use whowins_rules::{BinOp, Clause, Int, Node, Num, Set, UnOp};
use whowins_verify::laws::{Aim, Induction, factors};

/// No more terms than this are combined.
const MOST_TERMS: usize = 20;
/// Where a loop has no more members than this, they are all that is tried.
const FEW_MEMBERS: usize = 3;

/// The members of a set that lists only a few.
pub(super) fn few_members(set: &Set) -> Option<Vec<Num>> {
    match set {
        Set::Const(known) if known.count() <= Int::from(FEW_MEMBERS) => Some(known.iter().map(Num::Const).collect()),
        Set::List(items) => items.iter().map(|(member, end)| end.is_none().then(|| member.clone())).collect(),
        _ => None,
    }
}

/// The numbers that a set is written with.
fn ends(set: &Set) -> Vec<Num> {
    let own = |node| {
        if let Node::Num(num) = node {
            vec![num.clone()]
        } else if let Node::Set(inner) = node {
            ends(inner)
        } else {
            vec![]
        }
    };
    match set {
        Set::Const(known) => known.min().into_iter().chain(known.max()).cloned().map(Num::Const).collect(),
        Set::Comprehension(..) => Vec::new(),
        _ => Node::Set(set).children().into_iter().flat_map(own).collect(),
    }
}

/// The terms for a loop over `set`, in which the variables of earlier loops are written out as `earlier`.
pub(super) fn terms(induction: &Induction, aim: Aim, set: &Set, earlier: &[Num]) -> Vec<Num> {
    let family = induction.play().family();
    let wanted = (aim == Aim::Value).then(|| Num::Local(induction.wanted()));
    let variables = (0..family.game().state.len()).map(Num::Var);
    let mut terms: Vec<Num> = wanted.iter().cloned().chain(variables.clone()).collect();
    terms.extend(family.free().iter().map(|&index| Num::Param(index)));
    terms.extend(earlier.iter().cloned().chain(ends(set)));
    // The good move mostly undoes some part of the formula.
    for node in
        induction.reading().formula.nodes().into_iter().flat_map(Node::walk).filter(|node| !node.uses_outer_loops())
    {
        match node {
            Node::Num(Num::Binary(BinOp::Add | BinOp::Sub, ..) | Num::Unary(UnOp::Neg, ..)) => {}
            Node::Num(num @ Num::Binary(BinOp::Div | BinOp::Mod, of, by, _)) => {
                terms.extend([num.clone(), (**of).clone().op(BinOp::Mod, (**by).clone())]);
                let is_quotient = matches!(num, Num::Binary(BinOp::Div, ..));
                terms
                    .extend(wanted.clone().filter(|_| is_quotient).map(|wanted| wanted.op(BinOp::Mul, (**by).clone())));
            }
            Node::Num(num) if num.constant().is_none() => terms.push(num.clone()),
            _ => {}
        }
    }
    let mut rules = family.rules().moves.iter().flat_map(|rule| rule.nodes()).flat_map(Node::walk);
    let is_about_factors = |node: Node<'_>| match node {
        Node::Num(Num::Binary(op, _, by, _)) => *op == BinOp::Gcd || *op == BinOp::Mod && by.constant().is_none(),
        node => matches!(node, Node::Set(Set::Divisors(..) | Set::Primes(_))),
    };
    if rules.any(is_about_factors) {
        let loops = induction.play().rules().iter().flat_map(|rule| &rule.clauses).flat_map(Clause::slots).count();
        let modulus = |node| match node {
            Node::Num(Num::Binary(BinOp::Mod, _, by, _)) => {
                u32::try_from(by.constant()?.to_u64()?).ok().filter(|&by| by > 2)
            }
            _ => None,
        };
        let moduli: Vec<u32> =
            induction.reading().formula.nodes().into_iter().flat_map(Node::walk).filter_map(modulus).collect();
        terms.extend(variables.flat_map(|variable| divisors(&variable, &moduli, induction.wanted() + loops + 1)));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    terms.retain(|term| seen.insert(term.clone()));
    terms.truncate(MOST_TERMS);
    terms
}

/// The divisors of `of` that the verifier knows something about. `slot` and the next are free.
fn divisors(of: &Num, moduli: &[u32], slot: usize) -> Vec<Num> {
    let odd_part = factors::without(of.clone(), &2.into(), slot);
    let mut divisors = vec![odd_part.clone(), of.clone().op(BinOp::Div, odd_part.clone())];
    divisors.extend(moduli.iter().map(|&modulus| factors::odd_one_out(of.clone(), modulus, slot)));
    for whole in [of.clone(), of.clone().op(BinOp::Div, 2), odd_part] {
        let prime = factors::least_prime(whole.clone(), slot + 1);
        divisors.extend([prime.clone(), whole.op(BinOp::Div, prime)]);
    }
    divisors
}
