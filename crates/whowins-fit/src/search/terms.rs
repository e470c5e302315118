//! All terms up to some cost, cheapest first, and one for each column of values.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use whowins_budget::{Budget, Reservation};
use whowins_rules::Error;

use super::column::{Column, Cost, Kind, fingerprint};
use super::op::Op;
use super::phrase::Phrase;
use super::plan::Reach;
use super::steps::{Action, Step, Steps};
use super::view::{Stage, View};
use super::words::Words;
use super::{folds, inputs, shapes};
use crate::{Sample, Subject};

/// A larger family has too many pairs.
const LARGEST_FAMILY: usize = 9;

/// The terms of one pass.
pub(super) struct Terms {
    /// Cheapest first.
    pub columns: Vec<Column>,
    /// The free params and the number inputs.
    pub numbers: Vec<Column>,
    pub rows: usize,
    seen: FxHashSet<u64>,
    room: Reservation,
}

/// A view, with the one that it is a test of.
struct Made {
    view: View,
    subject: Option<Arc<Made>>,
}

/// What waits to be made.
enum Planned {
    Given(Box<View>),
    Opposite(Arc<Made>),
    Step(Arc<Made>, Step, usize),
}

impl Terms {
    pub fn new(
        subject: &Subject,
        words: &Words,
        rows: &[&Sample],
        reach: Reach,
        budget: &Budget,
    ) -> Result<Terms, Error> {
        let numbers = inputs::numbers(subject, rows);
        let (seen, room) = (FxHashSet::default(), budget.reservation());
        let mut terms = Terms { columns: Vec::new(), numbers: numbers.clone(), rows: rows.len(), seen, room };
        let views = inputs::views(subject, rows);
        let mut waiting = [numbers, words.columns(rows, budget)?, equalities(&views)].concat();
        terms.walk_views(views, words, reach, &mut waiting, budget)?;
        terms.admit(&mut waiting, Cost::MAX)?;
        let mut waiting = terms.combinations(reach, budget)?;
        // A combination may be shorter than the fold that has its values.
        waiting.append(&mut terms.columns);
        terms.seen.clear();
        terms.room.resize(0)?;
        terms.admit(&mut waiting, Cost::MAX)?;
        Ok(terms)
    }

    /// Takes in those of `waiting` that cost `most` at most, and are new.
    fn admit(&mut self, waiting: &mut Vec<Column>, most: Cost) -> Result<(), Error> {
        waiting.sort_by_key(|column| column.cost);
        for column in waiting.drain(..waiting.partition_point(|column| column.cost <= most)) {
            if !column.is_constant() && self.seen.insert(fingerprint((column.kind, &column.values))) {
                self.room.grow(8 * self.rows as u64 + 500)?;
                self.columns.push(column);
            }
        }
        Ok(())
    }

    fn walk_views(
        &mut self,
        given: Vec<View>,
        words: &Words,
        reach: Reach,
        waiting: &mut Vec<Column>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let mut plans: Vec<Vec<Planned>> = (0..=reach.view_cost).map(|_| Vec::new()).collect();
        for view in given.into_iter().filter(|view| view.cost <= reach.view_cost) {
            plans[view.cost as usize].push(Planned::Given(Box::new(view)));
        }
        let (mut seen, mut room) = (FxHashSet::default(), budget.reservation());
        for cost in 0..=reach.view_cost {
            while !plans[cost as usize].is_empty() {
                for planned in std::mem::take(&mut plans[cost as usize]) {
                    let Some(made) = planned.make(&self.numbers) else { continue };
                    let size = (made.view.lists.members.len() + self.rows) as u64;
                    budget.spend(size + 200)?;
                    if !made.view.is_defined() || !seen.insert(fingerprint((made.view.kind, &made.view.lists))) {
                        continue;
                    }
                    let columns = folds::columns(&made.view, words, &self.numbers, reach.view_cost + 1);
                    budget.spend(columns.len() as u64 * (size / 4 + 200))?;
                    waiting.extend(columns);
                    let steps = Steps::from(&made.view, words, &self.numbers, reach.view_cost - cost);
                    room.grow(if steps.is_empty() { 0 } else { 8 * size + 100 * steps.len() as u64 })?;
                    let made = Arc::new(made);
                    if made.view.kind == Kind::Truth {
                        plans[cost as usize].push(Planned::Opposite(made.clone()));
                    }
                    for (choice, step) in steps.into_iter().enumerate() {
                        plans[(cost + step.cost) as usize].push(Planned::Step(made.clone(), step, choice));
                    }
                    if seen.len() >= reach.views {
                        return Ok(());
                    }
                }
            }
            self.admit(waiting, cost + 1)?;
        }
        Ok(())
    }

    /// The pairs of numbers, or of letters, whose ranks have a product of `bound` at most.
    pub fn pairs(&self, bound: usize) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..self.columns.len()).flat_map(move |b| (0..b.min(bound / (b + 1))).map(move |a| (a, b)));
        all.filter(|&(a, b)| self.columns[a].kind == self.columns[b].kind && self.columns[a].kind != Kind::Truth)
    }

    /// The cheapest `most` pairs of siblings.
    pub fn siblings(&self, most: usize) -> Vec<(usize, usize)> {
        let mut families: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        let mut pairs = Vec::new();
        for (index, column) in self.columns.iter().enumerate().filter(|(_, column)| column.kind != Kind::Truth) {
            for family in column.lineage.families() {
                let family = families.entry(family).or_default();
                if family.len() < LARGEST_FAMILY && pairs.len() < most {
                    let like = family.iter().filter(|&&earlier| self.columns[earlier].kind == column.kind);
                    pairs.extend(like.map(|&earlier| (earlier, index)));
                    family.push(index);
                }
            }
        }
        pairs
    }

    /// Numbers from one or two others.
    fn combinations(&self, reach: Reach, budget: &Budget) -> Result<Vec<Column>, Error> {
        let mut made = Vec::new();
        let _room = budget.reserve(64 * 8 * (self.rows * reach.combined) as u64)?;
        let cost = |term: usize| self.columns[term].cost_as_operand();
        let siblings = self.siblings(4 * reach.combined).into_iter().map(|(a, b)| (a, b, cost(b) + 1));
        let others = self.pairs(reach.combined).map(|(a, b)| (a, b, cost(a) + cost(b)));
        for (a, b, cost) in siblings.chain(others).filter(|&(a, ..)| self.columns[a].kind == Kind::Number) {
            budget.spend(4 * self.rows as u64)?;
            let (a, b) = (&self.columns[a], &self.columns[b]);
            let ways = [(Op::Sub, 1), (Op::Add, 1), (Op::Min, 1), (Op::Max, 1), (Op::Distance, 2), (Op::Xor, 2)];
            made.extend(ways.into_iter().filter_map(|(op, more)| a.combined(op, b, cost + more)));
            if a.cost + b.cost <= 6 && !a.is_bitwise && !b.is_bitwise {
                let ways = [(Op::Div, a, b), (Op::Div, b, a), (Op::Mod, a, b), (Op::Mod, b, a), (Op::Mul, a, b)];
                made.extend(ways.into_iter().filter_map(|(op, a, b)| a.combined(op, b, cost + 3)));
            }
        }
        let (zero, two) = (Column::constant(0, self.rows), Column::constant(2, self.rows));
        for column in self.columns.iter().filter(|column| column.kind == Kind::Number).take(reach.combined / 4) {
            made.extend([Op::Mod, Op::Div].into_iter().filter_map(|op| column.combined(op, &two, column.cost + 2)));
            made.extend(column.combined(Op::Max, &zero, column.cost + 2));
            let size = column.combined(Op::Distance, &zero, column.cost + 2);
            made.extend(size.map(|size| Column { phrase: Phrase::tight(format!("abs({})", column.phrase)), ..size }));
        }
        Ok(made)
    }
}

impl Planned {
    fn make(self, numbers: &[Column]) -> Option<Made> {
        let (from, step, choice) = match self {
            Planned::Given(view) => return Some(Made { view: *view, subject: None }),
            Planned::Opposite(test) => return Some(Made { view: test.view.denied(), subject: test.subject.clone() }),
            Planned::Step(from, step, choice) => (from, step, choice),
        };
        let mut view = match &step.action {
            Action::Shape(shape) => shape.of(&from.view),
            Action::Map(map) => from.view.mapped(map, numbers),
            Action::Part(part, count) => part.of(&from.view, count, numbers)?,
            Action::Members => shapes::members_passing(&from.subject.as_ref()?.view, &from.view),
            Action::Places(first) => shapes::places_passing(&from.view, *first),
        };
        (view.cost, view.stage) = (from.view.cost + step.cost, step.stage);
        let name = match &step.action {
            Action::Map(map) => fingerprint(map.phrase(&Phrase::tight(""), numbers).to_string()),
            Action::Shape(shape) => fingerprint(shape),
            _ => choice as u64,
        };
        view.lineage = match step.group {
            Some(group) => from.view.lineage.then_one_of(group, name),
            None => from.view.lineage.then((step.stage, name)),
        };
        let is_test = step.stage == Stage::Tested && matches!(step.action, Action::Map(_));
        Some(Made { view, subject: is_test.then_some(from) })
    }
}

/// Whether one input is another: as it is, reversed, or in some order.
fn equalities(views: &[View]) -> Vec<Column> {
    let inputs: Vec<&View> = views.iter().filter(|view| view.cost == 0).take(3).collect();
    let mut columns = Vec::new();
    let mut compare = |a: &View, op: Op, b: &View, cost| {
        let values = a.lists.rows().zip(b.lists.rows()).map(|(a, b)| op.apply(a.cmp(b) as i64, 0)).collect();
        columns.push(Column::new(op.phrase(&a.list(), &b.list()), Kind::Truth, cost, values));
    };
    for (index, b) in inputs.iter().enumerate() {
        for a in inputs[..index].iter().filter(|a| a.kind == b.kind && a.plain.is_some() == b.plain.is_some()) {
            compare(a, Op::Eq, b, 2);
            compare(a, Op::Lt, b, 4);
            compare(a, Op::Eq, &shapes::reversed(b), 4);
            compare(&shapes::rising(a), Op::Eq, &shapes::rising(b), 4);
        }
    }
    columns
}
