//! Which values of a move's loop variable are worth trying first. Nothing here has to be right.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_rules::{Calculator, Data, Datum, Error, Fold, Int, IntSet, Node};

use super::Referee;
use crate::rule::{unless_faulty, within_steps};
use crate::samples::members;

/// Members are told apart one by one where there are no more different ones than this.
const FEW_KINDS: usize = 32;
/// The most folds of the formula, and the most constants, that give hints.
const MOST_SOURCES: usize = 4;

/// What stands out in a position, in the light of a formula.
#[derive(Default)]
pub(super) struct Hints {
    /// Those of the longest input.
    members: Vec<Datum>,
    /// The values of the formula's xors.
    xors: Vec<Int>,
    /// The values of its other folds, and the constants of the game and of the formula.
    marks: Vec<Int>,
    /// For each member, whether the formula's first fold over all of them makes it true or odd.
    marked: Vec<bool>,
    /// The places of the members. Those that the formula may treat alike are a class, and the classes take turns.
    pub places: Vec<usize>,
}

impl Hints {
    pub fn new(referee: Referee<'_>, inputs: &[Datum], budget: &Budget) -> Result<Hints, Error> {
        let longest = inputs.iter().map(members).max_by_key(Vec::len).unwrap_or_default();
        budget.spend(100 + 20 * longest.len() as u64)?;
        let mut hints = Hints { members: longest, ..Hints::default() };
        let mut calculator = Calculator::new(referee.instance.params(), budget);
        calculator.at_values(inputs.iter().cloned());
        let is_closed_fold = |node: &Node<'_>| {
            matches!(node, Node::Data(Data::Fold(fold, ..)) if *fold != Fold::List) && !node.uses_outer_loops()
        };
        for node in referee.rule.formula_nodes().flat_map(Node::walk).filter(is_closed_fold).take(MOST_SOURCES) {
            if let Node::Data(data @ Data::Fold(fold, ..)) = node
                && let Some(Datum::Number(value)) = unless_faulty(calculator.data(data))?
            {
                if *fold == Fold::Nimsum { &mut hints.xors } else { &mut hints.marks }.push(value);
            }
        }
        let nodes = referee.instance.rules().nodes().chain(referee.rule.formula_nodes());
        let constants: IntSet = nodes.flat_map(Node::constants).filter(|value| value.bits() > 1).cloned().collect();
        let constants: Vec<Int> = constants.iter().collect();
        hints.marks.extend(constants.into_iter().rev().take(MOST_SOURCES));
        hints.marked = hints.marked_members(inputs, referee, budget)?;
        hints.places = hints.places_by_class();
        Ok(hints)
    }

    fn places_by_class(&self) -> Vec<usize> {
        let mut kinds: Vec<&Datum> = Vec::new();
        for member in &self.members {
            if kinds.len() <= FEW_KINDS && !kinds.contains(&member) {
                kinds.push(member);
            }
        }
        let (least, greatest) = (self.members.iter().min(), self.members.iter().max());
        let mut classes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, member) in self.members.iter().enumerate() {
            let number = member.as_number().unwrap_or(&Int::ZERO);
            // A xor is put right by a term that it makes smaller.
            let falls = |term: &Int| self.xors.iter().fold(0, |bits, xor| 2 * bits + u8::from(&(term ^ xor) < term));
            let class = (
                (place != 0 && place + 1 != self.members.len()) || self.members.len() < 3,
                (Some(member) != greatest, Some(member) != least),
                (u8::MAX - falls(number), u8::MAX - falls(&place.into())),
                (self.marked[place], place % 2),
                (kinds.len() <= FEW_KINDS).then_some(member),
            );
            classes.entry(class).or_default().push(place);
        }
        let mut ranked: Vec<_> = classes.into_values().flat_map(|class| class.into_iter().enumerate()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, place)| place).collect()
    }

    fn marked_members(&self, inputs: &[Datum], referee: Referee<'_>, budget: &Budget) -> Result<Vec<bool>, Error> {
        let is_marked = |item: Datum| item == Datum::Truth(true) || item.as_number().is_some_and(Int::is_odd);
        for node in referee.rule.formula_nodes().flat_map(Node::walk).filter(|node| !node.uses_outer_loops()) {
            let Node::Data(Data::Fold(_, item, clauses, at)) = node else { continue };
            let items = Data::Fold(Fold::List, item.clone(), clauses.clone(), *at);
            let items = within_steps(1_000 + 100 * self.members.len() as u64, budget, |budget| {
                let mut calculator = Calculator::new(referee.instance.params(), budget);
                Ok(unless_faulty(calculator.at_values(inputs.iter().cloned()).data(&items))?)
            })?;
            if let Some(Datum::List(items)) = items.flatten()
                && items.len() == self.members.len()
            {
                return Ok(items.values().map(is_marked).collect());
            }
        }
        Ok(self.members.iter().cloned().map(is_marked).collect())
    }

    pub fn is_marked(&self, place: usize) -> Option<bool> {
        self.marked.get(place).copied()
    }

    fn number(&self, place: usize) -> Option<&Int> {
        self.members.get(place)?.as_number()
    }

    /// Promising members of `set`, the best first and each once. `chosen` are the values of the outer loops.
    pub fn values(&self, set: &IntSet, chosen: &[Datum]) -> Vec<Int> {
        let Some((low, high)) = set.min().zip(set.max()) else { return Vec::new() };
        let chosen: Vec<&Int> = chosen.iter().rev().filter_map(Datum::as_number).take(2).collect();
        let places: Vec<usize> = chosen.iter().filter_map(|value| value.to_usize()).collect();
        let last = self.members.len().saturating_sub(1);
        // The numbers that the move may change, and those that it may bring them near to.
        let mut changed: Vec<&Int> = places.iter().filter_map(|&place| self.number(place)).collect();
        changed.extend(chosen.iter().copied().chain([high]));
        let neighbours = places.iter().flat_map(|place| [place.wrapping_sub(1), place.wrapping_add(1)]);
        let near = neighbours.chain([last.wrapping_sub(1), 0, 1, last]).filter_map(|place| self.number(place));
        let mut values = Vec::new();
        for xor in &self.xors {
            for &old in &changed {
                values.extend([old ^ xor, (old - &(old ^ xor)).abs()]);
            }
        }
        values.extend([high.clone(), low.clone(), high - 1, low + 1]);
        if set.count() > (2 * self.members.len()).into() {
            for mark in near.chain(&self.marks) {
                for wanted in [mark.clone(), mark + 1, mark - 1] {
                    values.extend([(changed[0] - &wanted).abs(), wanted]);
                }
            }
        }
        let mut kept = Vec::new();
        for value in values {
            if set.contains(&value) && !kept.contains(&value) {
                kept.push(value);
            }
        }
        kept
    }
}
