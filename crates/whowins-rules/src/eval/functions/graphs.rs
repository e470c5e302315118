//! The functions of lists of edges. An edge is a tuple or a list `(from, to, …)`.

use std::collections::BTreeMap;

use whowins_budget::Reservation;
use whowins_words::words;

use super::{Work, mistyped};
use crate::{Datum, Diagnostic, Error, Int, IntSet, List};

/// What a graph needs for each edge, with the two vertices that it may add.
const BYTES_AN_EDGE: u64 = 256;
const STEPS_AN_EDGE: u64 = 20;

/// The vertices are numbered as they are met.
struct Graph<'a> {
    numbers: BTreeMap<&'a Datum, usize>,
    /// For each vertex, where its edges lead.
    next: Vec<Vec<usize>>,
    _room: Reservation,
}

impl<'a> Graph<'a> {
    fn number(&mut self, vertex: &'a Datum) -> usize {
        let number = *self.numbers.entry(vertex).or_insert(self.next.len());
        self.next.resize(self.numbers.len(), Vec::new());
        number
    }

    /// For each vertex, whether a path from `start` reaches it.
    fn reached_from(&self, start: usize) -> Vec<bool> {
        let mut reached = vec![false; self.next.len()];
        let mut waiting = vec![start];
        while let Some(vertex) = waiting.pop() {
            if !std::mem::replace(&mut reached[vertex], true) {
                waiting.extend(&self.next[vertex]);
            }
        }
        reached
    }
}

impl Work<'_> {
    /// An edge's members, of which there are at least two.
    fn edge<'a>(&self, edge: &'a Datum) -> Result<&'a List, Error> {
        edge.as_list().filter(|members| members.len() >= 2).ok_or_else(|| {
            let message = words!("{} is not an edge", "{} 不是一条边", edge.brief());
            Diagnostic::at(self.span, message)
                .hint(words!("an edge starts with two vertices: `(from, to)`", "一条边以两个顶点开头：`(from, to)`"))
                .into()
        })
    }

    fn graph<'a>(&mut self, edges: &'a List) -> Result<Graph<'a>, Error> {
        let room = self.meter.budget().reserve(BYTES_AN_EDGE * edges.len() as u64)?;
        let mut graph = Graph { numbers: BTreeMap::new(), next: Vec::new(), _room: room };
        for edge in edges.iter() {
            let ends = self.edge(edge)?;
            self.meter.tick(STEPS_AN_EDGE + ends.size())?;
            let from = graph.number(&ends[0]);
            let to = graph.number(&ends[1]);
            graph.next[from].push(to);
        }
        Ok(graph)
    }

    pub(super) fn reach(&mut self, edges: &List, start: &Datum) -> Result<Datum, Error> {
        let mut graph = self.graph(edges)?;
        let start = graph.number(start);
        let reached = graph.reached_from(start);
        let mut room = self.meter.budget().reservation();
        let mut runs = Vec::new();
        for (vertex, _) in graph.numbers.iter().filter(|&(_, &number)| reached[number]) {
            let vertex = vertex.as_number().ok_or_else(mistyped)?;
            room.push(&mut runs, (vertex.clone(), vertex.clone()))?;
        }
        Ok(Datum::Set(IntSet::paid_for(runs, room, self.meter)?))
    }

    /// The edges, and then each with its ends swapped.
    pub(super) fn both(&mut self, edges: &List) -> Result<Datum, Error> {
        let mut all = self.expecting(2 * edges.len() as u64, 2 * edges.size())?;
        all.extend(edges, self.meter)?;
        for edge in edges.iter() {
            let ends = self.edge(edge)?;
            let reversed = self.collect([&ends[1], &ends[0]].into_iter().chain(&ends[2..]).cloned())?;
            all.push(
                if let Datum::Tuple(_) = edge { Datum::Tuple(reversed) } else { Datum::List(reversed) },
                self.meter,
            )?;
        }
        Ok(Datum::List(all.finish()))
    }

    /// Whether the edges, taken both ways, make a tree on the vertices `1..count`.
    pub(super) fn is_tree(&mut self, edges: &List, count: &Int) -> Result<bool, Error> {
        let Datum::List(both_ways) = self.both(edges)? else { return Err(mistyped()) };
        let connected = self.reach(&both_ways, &Int::ONE.into())?;
        // Joining n vertices takes n − 1 edges, so none is left for any other vertex.
        let all = Datum::Set(IntSet::from_runs(vec![(Int::ONE, count.clone())]));
        Ok(*count == Int::from(edges.len() + 1) && connected == all)
    }

    /// Kahn's method: a graph has no cycle where taking off the vertices that no edge enters leaves nothing.
    pub(super) fn is_acyclic(&mut self, edges: &List) -> Result<bool, Error> {
        let Graph { next, _room, .. } = self.graph(edges)?;
        let mut entering = vec![0_usize; next.len()];
        next.iter().flatten().for_each(|&to| entering[to] += 1);
        let mut free: Vec<usize> = (0..next.len()).filter(|&vertex| entering[vertex] == 0).collect();
        while let Some(vertex) = free.pop() {
            for &to in &next[vertex] {
                entering[to] -= 1;
                free.extend((entering[to] == 0).then_some(to));
            }
        }
        Ok(entering.iter().all(|&count| count == 0))
    }
}
