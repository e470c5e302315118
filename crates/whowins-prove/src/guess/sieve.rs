//! A table of outcomes by sieving: each lost position marks the positions that move to it.
//!
//! Those are read off the automaton of the moves, so the cost is that of the marks, however the rules are worded.
//! Where lost positions are rare, that is far less than trying every move.

use whowins_budget::{Budget, Meter, Stop};
use whowins_logic::{Dfa, Formula, Track};
use whowins_rules::{BinOp, Clause, Num, Outcome, Set};

use super::orders;
use crate::obstacle::Attempt;

use whowins_verify::translation::tracks;
use whowins_verify::{Axis, Layout, Ranking, Verifier};

/// Marks on a cell, above the outcome that it has when play is over there.
const OVER: u8 = 4;
const REACHES_LOSS: u8 = 8;
const REACHES_DRAW: u8 = 16;

/// What a layer of an automaton reads.
#[derive(Clone, Copy)]
enum Role {
    /// This coordinate of the known position.
    Known(usize),
    /// This coordinate of the positions that are looked for.
    Free(usize),
}

struct Relation {
    dfa: Dfa,
    roles: Vec<Role>,
}

pub(crate) struct Sieve {
    over: Vec<Relation>,
    moves: Vec<Relation>,
}

/// The table, and a walk through one relation.
struct Marker<'a> {
    cells: Vec<u8>,
    axes: &'a [Axis],
    /// The weight of each column, the most significant first.
    weights: Vec<u64>,
    /// The known position's digits, by coordinate and column.
    digits: Vec<Vec<u8>>,
    values: Vec<u64>,
    /// Whether only the sorted positions have cells.
    is_sorted: bool,
    sorted: Vec<u64>,
    meter: Meter,
}

impl Marker<'_> {
    /// Marks the positions that `relation` pairs with `known`.
    fn mark(&mut self, relation: &Relation, known: &[u64], mark: u8) -> Result<(), Stop> {
        self.values.copy_from_slice(known);
        for role in &relation.roles {
            if let Role::Free(coordinate) = *role {
                self.values[coordinate] = 0;
            }
        }
        self.walk(relation, (0, 0), 0, mark)
    }

    fn walk(
        &mut self,
        relation: &Relation,
        (mut column, mut layer): (usize, usize),
        mut node: u32,
        mark: u8,
    ) -> Result<(), Stop> {
        while column < self.weights.len() {
            let after = if layer + 1 == relation.roles.len() { (column + 1, 0) } else { (column, layer + 1) };
            match relation.roles[layer] {
                Role::Known(coordinate) => match relation.dfa.step(layer, node, self.digits[coordinate][column]) {
                    Some(next) => (node, (column, layer)) = (next, after),
                    None => return Ok(()),
                },
                Role::Free(coordinate) => {
                    self.meter.tick(1)?;
                    let before = self.values[coordinate];
                    let Axis { low, count, .. } = self.axes[coordinate];
                    for digit in 0..relation.dfa.numeration().radix() {
                        self.values[coordinate] = before + digit as u64 * self.weights[column];
                        if let Some(next) = relation
                            .dfa
                            .step(layer, node, digit as u8)
                            .filter(|_| self.values[coordinate] < low + count)
                        {
                            self.walk(relation, after, next, mark)?;
                        }
                    }
                    self.values[coordinate] = before;
                    return Ok(());
                }
            }
        }
        if relation.dfa.outputs()[node as usize] != 0 {
            if self.is_sorted {
                self.sorted.copy_from_slice(&self.values);
                self.sorted.sort_unstable();
            }
            self.cells[orders::cell(if self.is_sorted { &self.sorted } else { &self.values }, self.axes)] |= mark;
        }
        Ok(())
    }
}

fn is_long_loop(clause: &Clause) -> bool {
    let is_short = |set: &Set| matches!(set.plain(), Set::Const(known) if known.count() <= 16.into());
    matches!(clause, Clause::For(_, set) if !is_short(set))
}

impl Sieve {
    /// It applies where positions have many moves, every move goes up the table, and none enlarges the largest heap.
    pub fn new(verifier: &mut Verifier, layout: &Layout, budget: &Budget) -> Attempt<Option<Sieve>> {
        let model = verifier.model().clone();
        let numeration = verifier.numeration();
        let here = tracks(layout.width);
        let heaps = || layout.heaps.iter().map(|&heap| Num::Var(heap));
        let Some(largest) = heaps().reduce(|a, b| a.op(BinOp::Max, b)) else { return Ok(None) };
        if !model.instance.rules().moves.iter().flat_map(|rule| &rule.clauses).any(is_long_loop) {
            return Ok(None);
        }
        let mut relation = |formula: &Formula, known: &[Track]| -> Attempt<Relation> {
            let dfa = verifier.compile(formula, numeration, budget)?.over(&here, budget)?.over(known, budget)?;
            let role = |track| {
                known
                    .iter()
                    .position(|other| other == track)
                    .map_or_else(|| Role::Free(here.partition_point(|own| own < track)), Role::Known)
            };
            Ok(Relation { roles: dfa.tracks().iter().map(role).collect(), dfa })
        };
        let mut moves = Vec::new();
        for piece in &model.pieces {
            let there = &piece.parts[0].tracks;
            let mut ever = |unwanted: Formula| {
                relation(&Formula::all([piece.relation.clone(), unwanted]), &[]).map(|found| !found.dfa.is_empty())
            };
            let never_rises = |num: Num| Ranking(vec![num]).lowered(&here, there, false, budget);
            let goes_up_the_table = Ranking(heaps().collect()).lowered(&here, there, true, budget)?;
            let no_heap_grows = Formula::all(heaps().map(never_rises).collect::<Result<Vec<_>, _>>()?);
            // The first test of the two is the cheaper.
            if ever(!goes_up_the_table)? || (ever(!no_heap_grows)? && ever(!never_rises(largest.clone())?)?) {
                return Ok(None);
            }
            moves.push(relation(&piece.relation, there)?);
        }
        Ok(Some(Sieve { over: model.over.iter().map(|over| relation(over, &[])).collect::<Attempt<_>>()?, moves }))
    }

    /// The twin of [`tabulate`](super::tabulate::tabulate) for outcomes. Where the heaps are all that
    /// there is and moves treat them alike, so that they may be `in_any_order`, only the sorted positions are solved.
    pub fn tabulate(&self, layout: &Layout, side: u64, in_any_order: bool, budget: &Budget) -> Attempt<Vec<u32>> {
        let axes = layout.axes(side);
        let numeration = self.over[0].dfa.numeration();
        let count: u64 = axes.iter().map(|axis| axis.count).product();
        let largest = axes.iter().map(|axis| axis.low + axis.count - 1).max().unwrap_or(0);
        let _room = budget.reserve(5 * count)?;
        budget.spend(count / if in_any_order { 8 } else { 4 })?;
        let weights =
            Vec::from_iter((0..numeration.word_digits(largest).len()).rev().map(|place| numeration.count(place)));
        let mut known = vec![0; layout.width];
        let digits = vec![vec![0; weights.len()]; layout.width];
        let mut marker = Marker {
            cells: vec![0; count as usize],
            axes: &axes,
            weights,
            digits,
            values: known.clone(),
            is_sorted: in_any_order,
            sorted: known.clone(),
            meter: budget.meter(),
        };
        for (over, outcome) in self.over.iter().zip(Outcome::ALL) {
            marker.mark(over, &known, OVER | outcome as u8)?;
        }
        let mut table = vec![Outcome::Win as u32; count as usize];
        for index in orders::cells(&axes, in_any_order) {
            let outcome = match marker.cells[index as usize] {
                cell if cell & OVER != 0 => Outcome::ALL[usize::from(cell % OVER)],
                cell if cell & REACHES_LOSS != 0 => Outcome::Win,
                cell if cell & REACHES_DRAW != 0 => Outcome::Draw,
                _ => Outcome::Lose,
            };
            let mark = match outcome {
                Outcome::Win => 0,
                Outcome::Lose => REACHES_LOSS,
                Outcome::Draw => REACHES_DRAW,
            };
            table[index as usize] = outcome as u32;
            if mark != 0 {
                for ((value, digits), axis) in known.iter_mut().zip(&mut marker.digits).zip(&axes) {
                    *value = axis.at(index);
                    let mut rest = *value;
                    for (digit, weight) in digits.iter_mut().zip(&marker.weights) {
                        *digit = (rest / weight) as u8;
                        rest %= weight;
                    }
                }
                marker.meter.tick((marker.weights.len() * layout.width) as u64 / 2)?;
                self.moves.iter().try_for_each(|moves| marker.mark(moves, &known, mark))?;
                if in_any_order {
                    orders::spread(&mut table, index, &axes, &mut marker.meter)?;
                }
            }
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use whowins_rules::Instance;
    use whowins_table::Solver;
    use whowins_testkit::{Rng, families, heap_game};

    use super::*;
    use crate::guess::tabulate::tabulate;
    use whowins_verify::Goal;

    #[test]
    fn it_agrees_with_the_solver() {
        let mut rng = Rng::with_seed(1);
        let budget = whowins_testkit::budget();
        let mut compared = 0;
        let random = (0..150).map(|_| heap_game(&mut rng).replacen("k in {", "k in {9..30, ", 1));
        for rules in random.chain(families().into_iter().step_by(7).map(|member| member.rules)) {
            let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
            let layout = Layout::new(&instance, 400);
            let mut verifier = Verifier::new(&instance, &budget).unwrap();
            let Some(sieve) = Sieve::new(&mut verifier, &layout, &budget).unwrap() else { continue };
            let side = if layout.heaps.len() > 2 { 3 } else { 21 };
            let plain =
                tabulate(&instance, &layout, side, false, Goal::Outcome, &mut Solver::new(&instance, &budget), &budget);
            assert_eq!(sieve.tabulate(&layout, side, false, &budget), plain, "{rules}");
            compared += 1;
        }
        assert!(compared > 100, "{compared}");
    }

    #[test]
    fn the_sorted_positions_give_the_whole_of_a_symmetric_table() {
        let budget = whowins_testkit::budget();
        let is_symmetric = |family| ["Nim", "Welter's game", "greedy Nim", "Moore's Nim"].contains(&family);
        for member in families().into_iter().filter(|member| is_symmetric(member.family)) {
            let instance = Instance::parse(&member.rules, &budget).unwrap();
            let layout = Layout::new(&instance, 400);
            let sieve = Sieve::new(&mut Verifier::new(&instance, &budget).unwrap(), &layout, &budget).unwrap().unwrap();
            let side = if layout.heaps.len() > 4 { 3 } else { 7 };
            let [whole, sorted] =
                [false, true].map(|in_any_order| sieve.tabulate(&layout, side, in_any_order, &budget));
            assert_eq!(whole, sorted, "{}", member.rules);
        }
    }
}
