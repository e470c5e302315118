//! The definition of outcomes, plies and Grundy values, as plainly as it can be written. It is slow.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_rules::{Error, Evaluator, Instance, Int, Outcome, Position, Sum};

use crate::Value;

/// A sum as a sorted list of positions, each copy written out.
type Whole = Vec<Vec<Int>>;

struct Node {
    children: Vec<Whole>,
    /// The result where play is over.
    over: Option<Outcome>,
}

fn written_out(sum: &Sum, budget: &Budget) -> Result<Whole, Error> {
    let mut whole = Vec::new();
    for (position, copies) in sum.parts() {
        for _ in 0..copies.to_u64().unwrap_or(u64::MAX) {
            budget.spend(10)?;
            whole.push(position.numbers().to_vec());
        }
    }
    Ok(whole)
}

/// The values of `sums`, by playing out every sum that they reach; nothing is solved by xor.
///
/// The caller bounds the work with `budget`, and asks about real sums only where the language allows them.
pub fn values(instance: &Instance, sums: &[Sum], budget: &Budget) -> Result<Vec<Value>, Error> {
    let mut evaluator = Evaluator::literal(instance, budget);
    let mut roots = sums.iter().map(|sum| written_out(sum, budget)).collect::<Result<Vec<_>, _>>()?;
    roots.iter_mut().for_each(|root| root.sort());
    let mut graph = BTreeMap::new();
    let mut waiting = roots.clone();
    while let Some(whole) = waiting.pop() {
        if let std::collections::btree_map::Entry::Vacant(entry) = graph.entry(whole) {
            let node = expand(&mut evaluator, entry.key(), budget)?;
            waiting.extend(entry.insert(node).children.iter().cloned());
        }
    }
    let results = results(&graph, budget)?;
    let grundy = if instance.has_grundy_values() { grundy_values(&graph, budget)? } else { BTreeMap::new() };
    let value = |root| {
        let (outcome, plies) =
            results.get(root).map_or((Outcome::Draw, None), |&(outcome, plies)| (outcome, Some(plies)));
        Value { outcome, plies, grundy: grundy.get(root).copied() }
    };
    Ok(roots.iter().map(value).collect())
}

fn expand(evaluator: &mut Evaluator, whole: &Whole, budget: &Budget) -> Result<Node, Error> {
    if let [position] = &whole[..]
        && let Some(outcome) = evaluator.ending(Position::new(position))?
    {
        return Ok(Node { children: Vec::new(), over: Some(outcome) });
    }
    let mut children = Vec::new();
    for (index, position) in whole.iter().enumerate() {
        for left in evaluator.moves(Position::new(position))? {
            let mut child = [&whole[..index], &whole[index + 1..], &written_out(&left, budget)?].concat();
            child.sort();
            children.push(child);
        }
    }
    let over = match whole.first() {
        _ if !children.is_empty() => None,
        Some(position) => Some(evaluator.stuck(Position::new(position))?),
        None => evaluator.instance().rules().stuck.last().map(|line| line.outcome),
    };
    Ok(Node { children, over })
}

/// Round k finds the positions that are won or lost in exactly k plies. The rest are draws.
fn results<'a>(
    graph: &'a BTreeMap<Whole, Node>,
    budget: &Budget,
) -> Result<BTreeMap<&'a Whole, (Outcome, u64)>, Error> {
    let mut known = BTreeMap::new();
    for round in 0.. {
        let mut found = Vec::new();
        for (whole, node) in graph.iter().filter(|&(whole, _)| !known.contains_key(whole)) {
            budget.spend(1 + node.children.len() as u64)?;
            let is = |child, outcome| known.get(child).is_some_and(|&(known, _): &(Outcome, u64)| known == outcome);
            let outcome = match node.over {
                Some(outcome) => outcome,
                None if node.children.iter().any(|child| is(child, Outcome::Lose)) => Outcome::Win,
                None if node.children.iter().all(|child| is(child, Outcome::Win)) => Outcome::Lose,
                None => Outcome::Draw,
            };
            found.extend((outcome != Outcome::Draw).then_some((whole, (outcome, round))));
        }
        if found.is_empty() {
            break;
        }
        known.extend(found);
    }
    Ok(known)
}

/// A position gets its value once all its children have one, so one from which play can go on for ever gets none.
fn grundy_values<'a>(graph: &'a BTreeMap<Whole, Node>, budget: &Budget) -> Result<BTreeMap<&'a Whole, u64>, Error> {
    let mut known = BTreeMap::new();
    loop {
        let before = known.len();
        for (whole, node) in graph {
            budget.spend(1 + node.children.len() as u64)?;
            if let Some(seen) =
                node.children.iter().map(|child| known.get(child).copied()).collect::<Option<Vec<u64>>>()
            {
                known.extend((0..).find(|value| !seen.contains(value)).map(|mex| (whole, mex)));
            }
        }
        if known.len() == before {
            return Ok(known);
        }
    }
}
