//! Conflict-driven clause learning, over the nodes of a problem.

use whowins_budget::Meter;

use crate::simplex::Simplex;
use crate::{Halt, Prop};

/// How much more each contradiction counts than the one before, in choosing what to decide.
const GROWTH: f64 = 1.05;

#[derive(Clone, Copy, Default)]
struct Standing {
    value: Option<bool>,
    /// How many decisions stood when it got its value.
    level: usize,
    /// The clause that forced it.
    reason: Option<usize>,
    activity: f64,
    /// Whether it follows from other nodes, and so is never decided.
    is_gate: bool,
}

/// Clauses, and a partial choice of what holds.
#[derive(Default)]
pub(crate) struct Sat {
    /// Each is watched by its first two members.
    clauses: Vec<Vec<Prop>>,
    /// By `Prop`: the clauses to look at once it is false.
    watches: Vec<Vec<usize>>,
    nodes: Vec<Standing>,
    /// What holds, in order.
    trail: Vec<Prop>,
    /// Where each decision stands in the trail.
    decisions: Vec<usize>,
    propagated: usize,
    bump: f64,
    is_refuted: bool,
}

impl Sat {
    pub(crate) fn nodes(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn add_node(&mut self, is_gate: bool) {
        self.nodes.push(Standing { is_gate, ..Standing::default() });
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    pub(crate) fn value(&self, prop: Prop) -> Option<bool> {
        self.nodes[prop.node()].value.map(|value| value != prop.is_negated())
    }

    /// Says that one of `clause` holds. No decision may stand.
    pub(crate) fn add_clause(&mut self, mut clause: Vec<Prop>) {
        if clause.iter().any(|&prop| self.value(prop) == Some(true)) {
            return;
        }
        clause.retain(|&prop| self.value(prop).is_none());
        match clause[..] {
            [] => self.is_refuted = true,
            [only] => self.set(only, None),
            _ => drop(self.watch(clause)),
        }
    }

    fn watch(&mut self, clause: Vec<Prop>) -> usize {
        let index = self.clauses.len();
        clause[..2].iter().for_each(|prop| self.watches[prop.0].push(index));
        self.clauses.push(clause);
        index
    }

    fn set(&mut self, prop: Prop, reason: Option<usize>) {
        let node = &mut self.nodes[prop.node()];
        *node = Standing { value: Some(!prop.is_negated()), level: self.decisions.len(), reason, ..*node };
        self.trail.push(prop);
    }

    /// Takes back all decisions but the first `level`.
    pub(crate) fn backtrack(&mut self, level: usize, simplex: &mut Simplex) {
        let Some(&length) = self.decisions.get(level) else { return };
        self.trail.drain(length..).for_each(|prop| self.nodes[prop.node()].value = None);
        self.decisions.truncate(level);
        self.propagated = self.propagated.min(length);
        simplex.backtrack(length);
    }

    /// Sets what the clauses force. The result is a clause that is false, if one is met.
    fn propagate(&mut self, meter: &mut Meter) -> Result<Option<Vec<Prop>>, Halt> {
        while let Some(falsified) = self.trail.get(self.propagated).map(|&prop| !prop) {
            meter.tick(1 + self.watches[falsified.0].len() as u64)?;
            let mut place = 0;
            while let Some(&index) = self.watches[falsified.0].get(place) {
                if self.clauses[index][0] == falsified {
                    self.clauses[index].swap(0, 1);
                }
                let clause = &self.clauses[index];
                let other = clause[0];
                let spare = || (2..clause.len()).find(|&at| self.value(clause[at]) != Some(false));
                match self.value(other) {
                    Some(true) => {}
                    _ if let Some(spare) = spare() => {
                        self.watches[falsified.0].swap_remove(place);
                        self.watches[clause[spare].0].push(index);
                        self.clauses[index].swap(1, spare);
                        continue;
                    }
                    Some(false) => return Ok(Some(clause.clone())),
                    None => self.set(other, Some(index)),
                }
                place += 1;
            }
            self.propagated += 1;
        }
        Ok(None)
    }

    /// Resolves a false clause with the reasons of its latest members, until only one has the latest level. Then it
    /// goes back to where that clause forces something.
    fn learn(&mut self, conflict: &[Prop], simplex: &mut Simplex) {
        let level = conflict.iter().map(|prop| self.nodes[prop.node()].level).max().unwrap_or(0);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        self.backtrack(level, simplex);
        self.bump = self.bump.max(1.0) * GROWTH;
        let mut is_met = vec![false; self.nodes.len()];
        let mut learnt = Vec::new();
        let mut latest = 0;
        let mut place = self.trail.len();
        let mut clause = conflict;
        let forced = loop {
            for &prop in clause {
                let node = &mut self.nodes[prop.node()];
                if node.level > 0 && !std::mem::replace(&mut is_met[prop.node()], true) {
                    node.activity += self.bump;
                    if node.level == level { latest += 1 } else { learnt.push(prop) }
                }
            }
            place -= 1;
            while !is_met[self.trail[place].node()] {
                place -= 1;
            }
            latest -= 1;
            match self.nodes[self.trail[place].node()].reason {
                Some(reason) if latest > 0 => clause = &self.clauses[reason],
                _ => break !self.trail[place],
            }
        };
        learnt.sort_by_key(|prop| std::cmp::Reverse(self.nodes[prop.node()].level));
        self.backtrack(learnt.first().map_or(0, |prop| self.nodes[prop.node()].level), simplex);
        learnt.insert(0, forced);
        let reason = (learnt.len() > 1).then(|| self.watch(learnt));
        self.set(forced, reason);
        if self.bump > 1e100 {
            self.nodes.iter_mut().for_each(|node| node.activity /= self.bump);
            self.bump = 1.0;
        }
    }

    /// Whether every node can get a value such that the clauses hold, and the inequalities have a rational solution.
    pub(crate) fn solve(&mut self, simplex: &mut Simplex, meter: &mut Meter) -> Result<bool, Halt> {
        while !self.is_refuted {
            let conflict = match self.propagate(meter)? {
                None => simplex.follow(&self.trail, meter)?,
                conflict => conflict,
            };
            meter.tick(1 + self.nodes.len() as u64 / 8)?;
            if let Some(conflict) = conflict {
                self.learn(&conflict, simplex);
                continue;
            }
            let open = self.nodes.iter().enumerate().rev().filter(|(_, node)| node.value.is_none() && !node.is_gate);
            let Some((node, _)) = open.max_by(|(_, a), (_, b)| a.activity.total_cmp(&b.activity)) else {
                return Ok(true);
            };
            self.decisions.push(self.trail.len());
            self.set(Prop::of(node).is(simplex.favours(node)), None);
        }
        Ok(false)
    }
}
