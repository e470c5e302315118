//! The definition of outcomes, plies, Grundy values and scores, as plainly as it can be written. It is slow.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_rules::{Bonus, Diagnostic, End, Error, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_words::words;

use crate::Value;

/// A sum as a sorted list of positions, each copy written out.
type Whole = Vec<Vec<Int>>;

struct Node {
    /// What each move leaves, and its bonus.
    children: Vec<(Whole, Bonus)>,
    /// The result where play is over.
    over: Option<End>,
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
            waiting.extend(entry.insert(node).children.iter().map(|(child, _)| child.clone()));
        }
    }
    if instance.rules().is_scoring() {
        let scores = scores(&graph, budget)?;
        let missing = || {
            Diagnostic::new(words!("play does not end, or a score is too large", "对局不会结束，或者分数太大")).into()
        };
        return roots
            .iter()
            .map(|root| scores.get(root).and_then(Int::to_i128).map(Value::of_score).ok_or_else(missing))
            .collect();
    }
    let results = results(&graph, budget)?;
    let grundy = if instance.has_grundy_values() { grundy_values(&graph, budget)? } else { BTreeMap::new() };
    let value = |root| {
        let (outcome, plies) =
            results.get(root).map_or((Outcome::Draw, None), |&(outcome, plies)| (outcome, Some(plies)));
        Value { outcome, plies, grundy: grundy.get(root).copied(), score: None }
    };
    Ok(roots.iter().map(value).collect())
}

fn expand(evaluator: &mut Evaluator, whole: &Whole, budget: &Budget) -> Result<Node, Error> {
    if let [position] = &whole[..]
        && let Some(end) = evaluator.end(Position::new(position))?
    {
        return Ok(Node { children: Vec::new(), over: Some(end) });
    }
    let mut children = Vec::new();
    for (index, position) in whole.iter().enumerate() {
        for (left, bonus) in evaluator.options(Position::new(position))? {
            let mut child = [&whole[..index], &whole[index + 1..], &written_out(&left, budget)?].concat();
            child.sort();
            children.push((child, bonus));
        }
    }
    let over = match whole.first() {
        _ if !children.is_empty() => None,
        Some(position) => Some(evaluator.end_when_stuck(Position::new(position))?),
        None => evaluator.instance().rules().stuck.last().map(|line| End::of(line.outcome)),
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
            let gives = |(child, bonus): &(Whole, Bonus), outcome: Outcome| {
                let there = if bonus.again { outcome } else { outcome.opposite() };
                known.get(child).is_some_and(|&(known, _): &(Outcome, u64)| known == there)
            };
            let outcome = match &node.over {
                Some(end) => end.outcome,
                None if node.children.iter().any(|option| gives(option, Outcome::Win)) => Outcome::Win,
                None if node.children.iter().all(|option| gives(option, Outcome::Lose)) => Outcome::Lose,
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
fn from_children<'a, T: Clone>(
    graph: &'a BTreeMap<Whole, Node>,
    value: impl Fn(&Node, Vec<T>) -> Option<T>,
    budget: &Budget,
) -> Result<BTreeMap<&'a Whole, T>, Error> {
    let mut known = BTreeMap::new();
    loop {
        let before = known.len();
        for (whole, node) in graph {
            budget.spend(1 + node.children.len() as u64)?;
            let seen: Option<Vec<T>> = node.children.iter().map(|(child, _)| known.get(child).cloned()).collect();
            known.extend(seen.and_then(|seen| value(node, seen)).map(|value| (whole, value)));
        }
        if known.len() == before {
            return Ok(known);
        }
    }
}

fn grundy_values<'a>(graph: &'a BTreeMap<Whole, Node>, budget: &Budget) -> Result<BTreeMap<&'a Whole, u64>, Error> {
    from_children(graph, |_, seen| (0..).find(|value| !seen.contains(value)), budget)
}

fn scores<'a>(graph: &'a BTreeMap<Whole, Node>, budget: &Budget) -> Result<BTreeMap<&'a Whole, Int>, Error> {
    let score = |node: &Node, seen: Vec<Int>| {
        let lead = |((_, bonus), there): (&(Whole, Bonus), Int)| {
            if bonus.again { &bonus.gain + &there } else { &bonus.gain - &there }
        };
        node.children.iter().zip(seen).map(lead).max().or(node.over.as_ref().map(|end| end.payoff.clone()))
    };
    from_children(graph, score, budget)
}
