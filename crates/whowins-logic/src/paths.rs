//! Finding members of a set: the least, the first few, or random ones.

use std::collections::VecDeque;

use num_bigint::BigUint;
use whowins_budget::{Budget, Reservation};

use crate::dfa::NONE;
use crate::{Compiler, Dfa, Error, Form, Formula, Track};

/// The accepting paths of one length through an automaton, with some tracks fixed.
pub struct Paths<'a> {
    dfa: &'a Dfa,
    /// By layer: the digits of a fixed track, padded to the length.
    fixed: Vec<Option<Vec<u8>>>,
    /// The nodes that lie on such a path after each step, ascending.
    alive: Vec<Vec<u32>>,
    _room: Reservation,
}

impl Dfa {
    /// The members of `length` digits that have the given values on some tracks, or more digits where those need it.
    pub fn paths(&self, given: &[(Track, BigUint)], length: usize, budget: &Budget) -> Result<Paths<'_>, Error> {
        let digits = |track: &Track| {
            given.iter().find(|pair| pair.0 == *track).map(|pair| self.numeration.digits(&pair.1, budget)).transpose()
        };
        let mut fixed = self.tracks.iter().map(digits).collect::<Result<Vec<_>, _>>()?;
        let length = fixed.iter().flatten().map(Vec::len).fold(length, usize::max);
        for digits in fixed.iter_mut().flatten() {
            digits.splice(..0, vec![0; length - digits.len()]);
        }
        let mut paths = Paths { dfa: self, fixed, alive: vec![vec![0]], _room: budget.reservation() };
        let mut meter = budget.meter();
        let steps = length * self.tracks.len();
        for step in 0..steps {
            let mut next: Vec<u32> =
                paths.alive[step].iter().flat_map(|&node| paths.edges(step, node)).map(|edge| edge.1).collect();
            meter.tick(4 + next.len() as u64)?;
            next.sort_unstable();
            next.dedup();
            paths._room.grow(48 + 4 * next.capacity() as u64)?;
            paths.alive.push(next);
        }
        paths.alive[steps].retain(|&state| self.outputs()[state as usize] != 0);
        for step in (0..steps).rev() {
            let mut nodes = std::mem::take(&mut paths.alive[step]);
            nodes.retain(|&node| paths.living_edges(step, node).next().is_some());
            paths.alive[step] = nodes;
        }
        Ok(paths)
    }

    /// Up to `limit` members that have the given values on some tracks; all of them where they are finitely many and
    /// no more than that.
    pub fn solutions(
        &self,
        given: &[(Track, BigUint)],
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<BigUint>>, Error> {
        let mut length = 0;
        for (_, value) in given {
            length = length.max(self.numeration.digits(value, budget)?.len());
        }
        // A free track that is longer by more than the states on the way could be pumped, so there would be no end.
        Ok(self.paths(given, length + self.lead_in(given), budget)?.first(limit))
    }

    /// How many states can be reached while the given tracks read zeros.
    fn lead_in(&self, given: &[(Track, BigUint)]) -> usize {
        let mut seen = std::collections::BTreeSet::from([0]);
        let mut frontier = vec![0];
        while !frontier.is_empty() {
            for (layer, track) in self.tracks.iter().enumerate() {
                let digits = if given.iter().any(|pair| pair.0 == *track) { 1 } else { self.numeration.radix() };
                frontier = frontier
                    .iter()
                    .flat_map(|&node| (0..digits).map(move |digit| self.edge(layer, node, digit as u8)))
                    .collect();
                frontier.retain(|&node| self.may_accept(layer, node));
                frontier.sort_unstable();
                frontier.dedup();
            }
            frontier.retain(|&state| seen.insert(state));
        }
        seen.len()
    }

    /// Whether `node`, reached by an edge of `layer`, has a way to an output that is not 0.
    #[inline]
    fn may_accept(&self, layer: usize, node: u32) -> bool {
        node != NONE
            && self.graph.settled[if layer + 1 == self.tracks.len() { 0 } else { layer + 1 }][node as usize] != 0
    }

    /// The node after one digit of a column, unless no member lies that way. The states are the nodes of layer 0.
    #[inline]
    pub fn step(&self, layer: usize, node: u32, digit: u8) -> Option<u32> {
        Some(self.edge(layer, node, digit)).filter(|&next| self.may_accept(layer, next))
    }

    /// A member with as few digits as any.
    pub fn shortest(&self) -> Option<Vec<BigUint>> {
        let count = self.tracks.len();
        if count == 0 || self.is_empty() {
            return (!self.is_empty()).then(Vec::new);
        }
        let mut came_from: Vec<Vec<Option<(u32, u8)>>> =
            self.graph.settled.iter().map(|nodes| vec![None; nodes.len()]).collect();
        came_from[0][0] = Some((0, 0));
        let mut queue = VecDeque::from([(0, 0u32)]);
        while let Some((layer, node)) = queue.pop_front() {
            if layer == 0 && self.outputs()[node as usize] != 0 {
                let mut digits = Vec::new();
                let mut at = (0, node);
                while let Some((before, digit)) = came_from[at.0][at.1 as usize].filter(|_| at != (0, 0)) {
                    digits.push(digit);
                    at = ((at.0 + count - 1) % count, before);
                }
                digits.reverse();
                return Some(self.tuple(&digits));
            }
            for digit in (0..self.numeration.radix()).map(|digit| digit as u8) {
                let after = (layer + 1) % count;
                let next = self.edge(layer, node, digit);
                if next != NONE && came_from[after][next as usize].is_none() {
                    came_from[after][next as usize] = Some((node, digit));
                    queue.push_back((after, next));
                }
            }
        }
        None
    }

    /// The member that comes first when tuples are ordered by their first track, then their second, and so on.
    pub fn least(&self, budget: &Budget) -> Result<Option<Vec<BigUint>>, Error> {
        let mut rest = self.clone();
        let mut tuple = Vec::new();
        for (layer, &track) in self.tracks.iter().enumerate() {
            let Some(value) = rest.project(&self.tracks[layer + 1..], budget)?.shortest().and_then(|mut one| one.pop())
            else {
                return Ok(None);
            };
            if layer + 1 < self.tracks.len() {
                let here = Compiler::new(self.numeration)
                    .compile(&Formula::equal(&Form::track(track), &Form::of(value.clone())), budget)?;
                rest = rest.and(&here, budget)?.project(&[track], budget)?;
            }
            tuple.push(value);
        }
        Ok((!self.is_empty()).then_some(tuple))
    }

    fn tuple(&self, digits: &[u8]) -> Vec<BigUint> {
        let count = self.tracks.len();
        (0..count)
            .map(|layer| self.numeration.value(&Vec::from_iter(digits.iter().skip(layer).step_by(count).copied())))
            .collect()
    }
}

impl Paths<'_> {
    fn edges(&self, step: usize, node: u32) -> impl Iterator<Item = (u8, u32)> + '_ {
        let column = step / self.fixed.len();
        let layer = step % self.fixed.len();
        let digits = self.fixed[layer]
            .as_ref()
            .map_or(0..=(self.dfa.numeration.radix() - 1) as u8, |digits| digits[column]..=digits[column]);
        digits
            .map(move |digit| (digit, self.dfa.edge(layer, node, digit)))
            .filter(move |edge| self.dfa.may_accept(layer, edge.1))
    }

    fn living_edges(&self, step: usize, node: u32) -> impl Iterator<Item = (u8, u32)> + '_ {
        self.edges(step, node).filter(move |edge| self.alive[step + 1].binary_search(&edge.1).is_ok())
    }

    /// The first `limit` members in the order of their digits, each with a value for every track.
    pub fn first(&self, limit: usize) -> Vec<Vec<BigUint>> {
        let mut found = Vec::new();
        let mut digits = Vec::new();
        let mut stack: Vec<(usize, Option<u8>, u32)> = self.alive[0].iter().map(|&start| (0, None, start)).collect();
        while let Some((step, digit, node)) = stack.pop().filter(|_| found.len() < limit) {
            digits.truncate(step.saturating_sub(1));
            digits.extend(digit);
            if step + 1 == self.alive.len() {
                found.push(self.dfa.tuple(&digits));
            } else {
                let below = stack.len();
                stack.extend(self.living_edges(step, node).map(|(digit, next)| (step + 1, Some(digit), next)));
                stack[below..].reverse();
            }
        }
        found
    }

    /// The last member in the order of their digits.
    pub fn last(&self) -> Option<Vec<BigUint>> {
        self.walk(|_, choices| choices - 1)
    }

    /// A member by a random walk that keeps to zeros for its first `quiet` columns where it can.
    pub fn random(&self, quiet: usize, rng: &mut fastrand::Rng) -> Option<Vec<BigUint>> {
        self.walk(|column, choices| if column < quiet { 0 } else { rng.usize(..choices) })
    }

    fn walk(&self, mut choose: impl FnMut(usize, usize) -> usize) -> Option<Vec<BigUint>> {
        let mut node = *self.alive[0].first()?;
        let mut digits = Vec::new();
        for step in 0..self.alive.len() - 1 {
            let choice = choose(step / self.fixed.len(), self.living_edges(step, node).count());
            let (digit, next) = self.living_edges(step, node).nth(choice)?;
            digits.push(digit);
            node = next;
        }
        Some(self.dfa.tuple(&digits))
    }
}
