//! Outcomes and plies where play may loop: all positions are listed breadth first, and left to retrograde analysis.
//!
//! A later question adds only the positions that are new. A large graph is analysed now and then before it is complete,
//! since play without bound may be decided nearby.

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_compile::{Compiled, Expansion, Note, Refusal};
use whowins_rules::Outcome;

use super::memo::Memo;
use super::{Halt, Limits};
use crate::Value;
use crate::retrograde::{Rows, Subgraph, Timed};
use crate::search::OPEN_ENDED;

/// The positions, and the passes that moves made `again` go through, numbered as they are met.
struct Nodes {
    /// For positions, and for passes: each key's number, plus 1.
    numbers: [Memo; 2],
    keys: Vec<i64>,
    passes: Vec<bool>,
    memory: Reservation,
}

impl Nodes {
    #[inline(always)]
    fn number(&mut self, key: &[i64], is_pass: bool, meter: &mut Meter) -> Result<u32, Stop> {
        match self.numbers[usize::from(is_pass)].get(key) {
            0 => self.add(key, is_pass, meter),
            known => Ok((known - 1) as u32),
        }
    }

    fn add(&mut self, key: &[i64], is_pass: bool, meter: &mut Meter) -> Result<u32, Stop> {
        let number = u32::try_from(self.passes.len()).map_err(|_| Stop::Memory)?;
        self.memory.make_room(&mut self.keys, key.len())?;
        self.memory.make_room(&mut self.passes, 1)?;
        self.numbers[usize::from(is_pass)].set(key, i64::from(number) + 1, meter)?;
        self.keys.extend_from_slice(key);
        self.passes.push(is_pass);
        Ok(number)
    }
}

pub(super) struct Graph {
    nodes: Nodes,
    /// The results of the first nodes. All their moves lead to one another.
    results: Vec<Timed>,
    /// The moves of the next nodes, and the result of each that has none.
    moves: Rows,
    given: Vec<Option<Timed>>,
    /// What the last look found out about those.
    so_far: Vec<Timed>,
    /// So many nodes are listed before the first look, and four times as many before each later one.
    first_look: usize,
    has_again: bool,
    targets: Vec<u32>,
    memory: Reservation,
}

impl Graph {
    pub fn new(compiled: &Compiled, first_look: usize, has_again: bool, budget: &Budget) -> Result<Graph, Stop> {
        let numbers = [Memo::new(compiled, budget)?, Memo::new(compiled, budget)?];
        let nodes = Nodes { numbers, keys: Vec::new(), passes: Vec::new(), memory: budget.reservation() };
        let (results, given, so_far, targets) = Default::default();
        Ok(Graph {
            nodes,
            results,
            moves: Rows::new(budget),
            given,
            so_far,
            first_look,
            has_again,
            targets,
            memory: budget.reservation(),
        })
    }

    pub fn known(&self, key: &[i64]) -> Option<Value> {
        let number = usize::try_from(self.nodes.numbers[0].get(key) - 1).ok()?;
        self.results.get(number).map(|result| result.value())
    }

    /// The value of `root`. Unless it `needs_plies`, those may be missing.
    pub fn solve(
        &mut self,
        compiled: &mut Compiled,
        root: &[i64],
        needs_plies: bool,
        limits: Limits,
    ) -> Result<Value, Halt> {
        let number = self.nodes.number(root, false, compiled.meter())? as usize;
        let mut budget = compiled.meter().budget().clone();
        while number >= self.results.len() {
            let early = self.so_far.get(number - self.results.len()).filter(|result| result.outcome != Outcome::Draw);
            match early {
                Some(result) if !needs_plies => return Ok(Value::of_outcome(result.outcome)),
                // The plain search knows when no quicker win can lie further out.
                Some(_) if compiled.may_be_endless() && self.given.len() > 4 * self.first_look => {
                    return Err(Refusal::Unsure.into());
                }
                _ => {}
            }
            let is_worth_a_look = !needs_plies || compiled.may_be_endless();
            let next_look = if is_worth_a_look { (4 * self.so_far.len()).max(self.first_look) } else { usize::MAX };
            if !self.so_far.is_empty() && compiled.may_be_endless() {
                budget = budget.or_timeout(OPEN_ENDED);
                compiled.set_budget(&budget);
            }
            let is_complete = self.list_up_to(next_look, compiled, root.len(), limits)?;
            self.analyse(is_complete, &budget)?;
        }
        Ok(self.results[number].value())
    }

    /// Lists the moves of further nodes, and says whether that was all.
    fn list_up_to(
        &mut self,
        count: usize,
        compiled: &mut Compiled,
        words: usize,
        limits: Limits,
    ) -> Result<bool, Halt> {
        let mut key = vec![0; words];
        while self.given.len() < count {
            let next = self.results.len() + self.given.len();
            let Some(&is_pass) = self.nodes.passes.get(next) else { return Ok(true) };
            limits.check(0, 0, compiled)?;
            key.copy_from_slice(&self.nodes.keys[next * words..][..words]);
            self.targets.clear();
            let mut given = None;
            if is_pass {
                let target = self.nodes.number(&key, false, compiled.meter())?;
                self.memory.push(&mut self.targets, target)?;
            } else {
                match compiled.expand(&key, 0)? {
                    Expansion::Over(lead) => given = Some(Timed::at_once(Outcome::of_lead(lead.cmp(&0)))),
                    Expansion::Moves(end) if words == 1 => self.number_targets(compiled, end, 1)?,
                    Expansion::Moves(end) => self.number_targets(compiled, end, words)?,
                }
            }
            self.memory.make_room(&mut self.given, 1)?;
            self.moves.push_any(&mut self.targets, self.nodes.passes.len())?;
            self.given.push(given);
        }
        Ok(false)
    }

    #[inline(always)]
    fn number_targets(&mut self, compiled: &mut Compiled, end: usize, words: usize) -> Result<(), Stop> {
        let count = end / (words + 1);
        let (moves, meter) = compiled.moves_and_meter();
        meter.tick(4 + count as u64 / 4)?;
        self.memory.make_room(&mut self.targets, count)?;
        self.targets.resize(count, 0);
        let entries = moves[..end].chunks_exact(words + 1);
        self.nodes.numbers[0].prefetch(entries.clone().map(|entry| &entry[..words]));
        // In a dense graph nearly every target has its number already.
        if let Some(numbers) = self.nodes.numbers[0].by_key().filter(|_| !self.has_again) {
            let mut are_known = true;
            for (target, entry) in self.targets.iter_mut().zip(entries.clone()) {
                let number = numbers[entry[0] as usize];
                are_known &= number != 0;
                *target = (number - 1) as u32;
            }
            if are_known {
                return Ok(());
            }
        }
        for (target, entry) in self.targets.iter_mut().zip(entries) {
            *target = self.nodes.number(&entry[..words], Note(entry[words]).again(), meter)?;
        }
        Ok(())
    }

    fn analyse(&mut self, is_complete: bool, budget: &Budget) -> Result<(), Stop> {
        let first = self.results.len();
        let subgraph = Subgraph { passes: &self.nodes.passes[first..], ..Subgraph::new(first, &self.moves, budget)? };
        let found = subgraph.solve(&self.given, |number| self.results[number], budget)?;
        self.so_far.clear();
        let kept = if is_complete { &mut self.results } else { &mut self.so_far };
        self.memory.make_room(kept, found.len())?;
        kept.extend(found);
        if is_complete {
            self.given.clear();
            self.moves = Rows::new(budget);
        }
        Ok(())
    }
}
