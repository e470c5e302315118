//! Three legal slips, looked for by playing a little from small starts and from the rules' own numbers.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use whowins_budget::Budget;

use crate::{Diagnostic, Error, Evaluator, Instance, Int, Node, Sum};

/// How many starts are tried, and how many positions in all.
const STARTS: usize = 120;
const POSITIONS: usize = 200;
/// How many targets are looked at from one position.
const TARGETS: usize = 24;

#[derive(Default)]
struct Findings {
    stays: Option<Diagnostic>,
    dropped: Option<Diagnostic>,
    /// Whether a move was seen, or a position could not be looked at in full.
    may_move: bool,
}

/// The warnings for an instance. The search is short, so it may miss a slip in a rare position.
pub fn warnings(instance: &Instance, budget: &Budget) -> Vec<Diagnostic> {
    let budget = budget.with_steps(1_000_000);
    let mut evaluator = Evaluator::literal(instance, &budget);
    let starts = sample_inputs(instance).into_iter().filter_map(|inputs| evaluator.try_start(&inputs).ok().flatten());
    let mut queue: VecDeque<Vec<Int>> =
        starts.flat_map(|sum| sum.parts().map(|part| part.0.to_vec()).collect::<Vec<_>>()).collect();
    let mut seen = BTreeSet::new();
    let mut found = Findings::default();
    while let Some(position) = queue.pop_front().filter(|_| seen.len() < POSITIONS) {
        if seen.insert(position.clone()) {
            evaluator.set_budget(&budget.with_steps(4000));
            found.may_move |= inspect(&mut evaluator, &position, &mut queue, &mut found).is_err();
        }
    }
    let game = instance.game();
    let idle = (!found.may_move && (!seen.is_empty() || game.rules.moves.is_empty())).then(|| match game.rules.moves.first() {
        None => Diagnostic::at(game.rules.start_span, "no position has a move").hint("add a line such as `move n - 1`"),
        Some(rule) => Diagnostic::at(rule.span, format!("no position has a move, among the {} that were tried", seen.len()))
            .hint("check the conditions and ranges: `5..1` is empty, and a target that is negative or out of range is no move"),
    });
    [found.stays, found.dropped, idle].into_iter().flatten().map(|warning| warning.within(&game.source)).collect()
}

fn inspect(
    evaluator: &mut Evaluator,
    position: &[Int],
    queue: &mut VecDeque<Vec<Int>>,
    found: &mut Findings,
) -> Result<(), Error> {
    if evaluator.ending(position)?.is_some() {
        return Ok(());
    }
    let mut offered: Vec<(_, Sum)> = Vec::new();
    let result = evaluator.each_target(position, &mut |_, rule, left| {
        offered.push((rule.span, left.clone()));
        Ok(if offered.len() < TARGETS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    found.may_move |= offered.len() == TARGETS;
    let instance = evaluator.instance().clone();
    let describe = |position: &[Int]| instance.game().describe(position);
    for (span, left) in offered {
        if left.parts().all(|part| instance.is_legal(part.0)) {
            found.may_move = true;
            queue.extend(left.parts().map(|part| part.0.to_vec()));
            if found.stays.is_none() && left.parts().any(|part| part.0 == position) {
                let hint = "such a move is a pass, so play need not end; is there a 0 among the takes?";
                found.stays = Some(
                    Diagnostic::at(span, format!("the position {} can move to itself", describe(position))).hint(hint),
                );
            }
        } else if let Some(target) = left.single().filter(|_| found.dropped.is_none())
            && let Ok(Some(_)) = evaluator.ending(target)
        {
            let message = format!(
                "the target {} meets an ending, but it is out of range, so it is not a move from {}",
                describe(target),
                describe(position)
            );
            found.dropped = Some(
                Diagnostic::at(span, message)
                    .hint("to allow overshooting, clamp the target, as in `max(n - k, 0)`, or widen the range"),
            );
        }
    }
    result
}

/// Small inputs, then ones near the numbers that the rules mention.
fn sample_inputs(instance: &Instance) -> Vec<Vec<Int>> {
    let rules = instance.rules();
    let ends = instance.bounds().iter().flat_map(|bounds| [Some(&bounds.low), bounds.high.as_ref()]).flatten();
    let mentioned: BTreeSet<Int> = rules
        .nodes()
        .flat_map(Node::constants)
        .chain(ends)
        .map(Int::abs)
        .filter(|value| value.bits() < 128)
        .take(400)
        .collect();
    let total = mentioned.iter().fold(Int::ZERO, |total, value| &total + value);
    let near = mentioned
        .iter()
        .take(10)
        .chain(mentioned.iter().rev().take(4))
        .flat_map(|value| [value - 1, value.clone(), value + 1, value * 2]);
    let values: BTreeSet<Int> = (0..13)
        .chain([16, 25, 60])
        .map(Int::from)
        .chain(near)
        .chain([&total * 2])
        .filter(|value| !value.is_negative())
        .collect();
    let values = Vec::from_iter(values);
    let width = instance.game().inputs.len();
    let diagonal = values.iter().map(|value| vec![value.clone(); width]);
    // Each mixed sample strides through the values at its own pace, with more weight on the small ones.
    let mixed = (0..STARTS).map(|i| {
        (0..width).map(|j| values[(i / (j + 1) + j * (i % 5 + 1)) % values.len().min(4 + i / 2)].clone()).collect()
    });
    diagonal.chain(mixed).take(STARTS).collect()
}
