//! Which numerations are tried: those that the rules suggest, and those that the lost positions do.

use whowins_budget::Budget;
use whowins_logic::{Numeration, Pattern};
use whowins_rules::{BinOp, Evaluator, Instance, Int, Node, Num, Outcome};
use whowins_table::Wanted;

use super::Prover;
use crate::obstacle::{Attempt, Obstacle};
use crate::rays::radicands;

/// No recurrence is sought among more starts, or in more lost ones.
const MOST_STARTS: u64 = 1024;
const MOST_LOST: usize = 40;
/// So many of the last terms must follow it.
const WITNESSES: usize = 4;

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

/// Whether `terms` end by following the recurrence of `numeration`, but for a constant.
fn follows(terms: &[i64], numeration: Numeration) -> bool {
    let factors = numeration.recurrence();
    let excess = |window: &[i64]| {
        window[factors.len()]
            - factors.iter().zip(window.iter().rev().skip(1)).map(|(factor, term)| factor * term).sum::<i64>()
    };
    let last = Vec::from_iter(terms.windows(factors.len() + 1).rev().take(WITNESSES).map(excess));
    last.len() == WITNESSES && last.iter().all(|&excess| excess == last[0])
}

impl Prover {
    /// The numeration whose recurrence the lost values of the one input follow, as far as they are below `starts`.
    pub(super) fn numeration_of_starts(&mut self, starts: u64, budget: &Budget) -> Attempt<Option<Numeration>> {
        if starts > MOST_STARTS {
            return Err(Obstacle::NoPattern);
        }
        let mut evaluator = Evaluator::new(&self.instance, budget);
        let mut lost = Vec::new();
        for input in 0..starts as i64 {
            let Some(start) = evaluator.try_start(&[Int::from(input)]).map_err(|error| match error {
                whowins_rules::Error::Stop(stop) => stop.into(),
                whowins_rules::Error::Input(_) => Obstacle::NoPattern,
            })?
            else {
                continue;
            };
            if self.tables.solver.value(&start, Wanted::OUTCOME, budget)?.outcome == Outcome::Lose {
                lost.push(input);
            }
            if lost.len() > MOST_LOST {
                return Err(Obstacle::NoPattern);
            }
        }
        match recurrent_numerations().into_iter().find(|&numeration| follows(&lost, numeration)) {
            // That one has its own turns.
            Some(Numeration::FIBONACCI) => Err(Obstacle::NoPattern),
            found => Ok(found),
        }
    }
}
