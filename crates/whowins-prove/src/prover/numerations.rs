//! Which numerations are tried: those that the rules suggest, and those in which a thin set is learned.

use whowins_logic::{Numeration, Pattern};
use whowins_rules::{BinOp, Instance, Node, Num};

use crate::rays::radicands;

/// Base 2, Fibonacci, base 3, and the numbers by which the rules multiply or divide.
pub(super) fn likely_numerations(instance: &Instance) -> Vec<Numeration> {
    let rules = instance.rules();
    if rules.moves.iter().any(|rule| rule.parts.len() > 1) {
        // The xor of the parts' values is recognisable in base 2 alone.
        return vec![Numeration::Base(2)];
    }
    let mut numerations = vec![Numeration::Base(2), Numeration::FIBONACCI, Numeration::Base(3)];
    for node in rules.nodes().flat_map(Node::walk) {
        let Node::Num(Num::Binary(BinOp::Mul | BinOp::Div, a, b, _)) = node else { continue };
        let bases =
            [a, b].into_iter().filter_map(|side| side.constant()?.to_u64()).filter(|base| (2..=36).contains(base));
        for numeration in bases.filter_map(|base| Pattern::Power(base).numeration()) {
            if !numerations.contains(&numeration) {
                numerations.push(numeration);
            }
        }
    }
    numerations
}

/// The numerations of small recurrences with a Pisot root, each root once.
pub(super) fn recurrent_numerations() -> Vec<Numeration> {
    let of_roots = radicands(|numeration| numeration.radix() <= 6)
        .into_iter()
        .map(|radicand| Numeration::of_root(radicand as u64));
    let quadratic = (2..=5).flat_map(|a| (2..=a).map(move |b| Numeration::with_recurrence(&[a, b])));
    let longer: [&[i64]; 7] =
        [&[1, 1, 1], &[1, 0, 1], &[2, 0, 1], &[2, 1, 1], &[2, 2, 1], &[1, 1, 1, 1], &[1, 0, 0, 1]];
    let mut all = Vec::new();
    for numeration in of_roots.chain(quadratic).chain(longer.map(Numeration::with_recurrence)).flatten() {
        if !all.contains(&numeration) {
            all.push(numeration);
        }
    }
    all
}
