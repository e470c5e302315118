//! The shapes that problems promise of a graph: as a list of edges, as lists of neighbours, or as a matrix.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_rules::{Datum, Int};

use super::mould::ListMould;
use super::{Mould, value};

type Arrange = fn(&mut [Datum], &ListMould, &mut Rng) -> Option<()>;

/// For rows that start with the ends of an edge. The weaker come first.
pub(super) const OF_ROWS: [Arrange; 12] = [
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.without_loops(rng)),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.simple(rng)),
    |rows, mould, _| on_edges(rows, mould, Graph::upwards),
    |rows, mould, _| on_edges(rows, mould, Graph::downwards),
    |rows, mould, rng| {
        on_edges(rows, mould, |graph| graph.without_loops(rng).and(graph.upwards()).and(graph.renamed(rng)))
    },
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.without_loops(rng).and(graph.upwards())),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.without_loops(rng).and(graph.downwards())),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.simple(rng).and(graph.upwards()).and(graph.renamed(rng))),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.simple(rng).and(graph.upwards())),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.connected(rng).and_then(|()| graph.simple(rng))),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.tree(1, rng)),
    |rows, mould, rng| on_edges(rows, mould, |graph| graph.tree(0, rng)),
];

/// For a row of neighbours, or of a matrix, for each vertex.
pub(super) const OF_NEIGHBOURS: [Arrange; 7] = [
    |rows, mould, _| on_neighbours(rows, mould, false, |_| Some(())),
    |rows, mould, rng| on_neighbours(rows, mould, false, |graph| graph.upwards().and(graph.renamed(rng))),
    |rows, mould, _| on_neighbours(rows, mould, false, Graph::upwards),
    |rows, mould, _| on_neighbours(rows, mould, false, Graph::downwards),
    |rows, mould, _| on_neighbours(rows, mould, true, |_| Some(())),
    |rows, mould, _| on_matrix(rows, mould, true),
    |rows, mould, _| on_matrix(rows, mould, false),
];

/// Edges between the vertices from 0 up to `order`, which stand for those from `first` on.
struct Graph {
    first: i64,
    order: i64,
    edges: Vec<[i64; 2]>,
}

/// The vertex that stands for the component of `vertex`.
fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}

impl Graph {
    fn on(vertices: &Mould) -> Option<Graph> {
        let Mould::Number(low, high) = vertices else { return None };
        let order = (&(high - low) + 1).min(Int::from(1_i64 << 62)).to_i64().filter(|&order| order > 0)?;
        Some(Graph { first: low.to_i64().filter(|first| first.unsigned_abs() < 1 << 62)?, order, edges: Vec::new() })
    }

    fn vertex(&self, written: &Datum) -> Option<i64> {
        Some(written.as_number()?.to_i64()?.checked_sub(self.first)?.rem_euclid(self.order))
    }

    fn written(&self, vertex: i64) -> Datum {
        Int::from(self.first + vertex).into()
    }

    fn without_loops(&mut self, rng: &mut Rng) -> Option<()> {
        for [from, to] in self.edges.iter_mut().filter(|[from, to]| from == to) {
            *to = (*from + rng.choice(1..self.order.min(4) as usize)? as i64) % self.order;
        }
        Some(())
    }

    /// No loops, and no two edges between the same vertices.
    fn simple(&mut self, rng: &mut Rng) -> Option<()> {
        let order = self.order;
        if 2 * self.edges.len() as i128 > i128::from(order) * i128::from(order - 1) {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mut is_new = |[from, to]: [i64; 2]| from != to && seen.insert([from.min(to), from.max(to)]);
        let repeated: Vec<usize> = (0..self.edges.len()).filter(|&index| !is_new(self.edges[index])).collect();
        // In a dense graph chance would take long to find the last free pairs.
        let mut in_order = (0..order).flat_map(|to| (0..to).map(move |from| [from, to]));
        for index in repeated {
            let by_chance = (0..4).map(|_| [rng.i64(0..order), rng.i64(0..order)]).find(|&edge| is_new(edge));
            self.edges[index] = by_chance.or_else(|| in_order.find(|&edge| is_new(edge)))?;
        }
        Some(())
    }

    fn upwards(&mut self) -> Option<()> {
        self.edges.iter_mut().for_each(|edge| edge.sort_unstable());
        Some(())
    }

    fn downwards(&mut self) -> Option<()> {
        self.upwards().map(|()| self.edges.iter_mut().for_each(|edge| edge.reverse()))
    }

    /// Half of the time, hides the order of the vertices.
    fn renamed(&mut self, rng: &mut Rng) -> Option<()> {
        let factor = Int::from(rng.i64(0..self.order));
        if rng.bool() && factor.gcd(&self.order.into()) == Int::ONE {
            let (factor, shift, order) =
                (factor.to_i128()?, i128::from(rng.i64(0..self.order)), i128::from(self.order));
            self.edges.iter_mut().flatten().for_each(|end| *end = ((i128::from(*end) * factor + shift) % order) as i64);
        }
        Some(())
    }

    /// Kruskal's method keeps the edges that join two components. Some of the others then join what is left.
    fn connected(&mut self, rng: &mut Rng) -> Option<()> {
        let order = usize::try_from(self.order).ok().filter(|&order| order <= self.edges.len() + 1)?;
        let mut parents: Vec<usize> = (0..order).collect();
        let join = |parents: &mut [usize], ends: [usize; 2]| {
            let [from, to] = ends.map(|end| root(parents, end));
            parents[from] = to;
            from != to
        };
        let mut spare: Vec<&mut [i64; 2]> =
            self.edges.iter_mut().filter(|edge| !join(&mut parents, edge.map(|end| end as usize))).collect();
        let reach = [1, 3, order][rng.usize(..3)];
        for vertex in 1..order {
            let earlier = vertex - rng.usize(1..=reach.min(vertex));
            if join(&mut parents, [earlier, vertex]) {
                *spare.pop()? = [earlier as i64, vertex as i64];
            }
        }
        Some(())
    }

    /// A tree on the vertices from `first` on.
    fn tree(&mut self, first: i64, rng: &mut Rng) -> Option<()> {
        let (shift, order) = (self.first - first, self.edges.len() as i64 + 1);
        self.edges.iter_mut().flatten().for_each(|end| *end = (*end + shift).rem_euclid(order));
        (self.first, self.order) = (first, order);
        self.connected(rng)
    }
}

fn on_edges(rows: &mut [Datum], mould: &ListMould, change: impl FnOnce(&mut Graph) -> Option<()>) -> Option<()> {
    let mut graph = Graph::on(match mould.member(0) {
        Mould::Tuple(columns) => &columns[0],
        row => row.as_list().filter(|row| row.least == row.most)?.member(0),
    })?;
    for row in rows.iter() {
        let ends = row.as_list()?.get(..2)?;
        graph.edges.push([graph.vertex(&ends[0])?, graph.vertex(&ends[1])?]);
    }
    change(&mut graph)?;
    for (row, edge) in rows.iter_mut().zip(&graph.edges) {
        let rest = value::members(row).into_iter().skip(2);
        *row = value::rejoined(row, edge.iter().map(|&end| graph.written(end)).chain(rest).collect());
    }
    Some(())
}

/// Leaves no loops and no repeats. A `symmetric` graph has each edge both ways, and no vertex without one.
fn on_neighbours(
    rows: &mut [Datum],
    mould: &ListMould,
    symmetric: bool,
    change: impl FnOnce(&mut Graph) -> Option<()>,
) -> Option<()> {
    let order = rows.len() as i64;
    let mut graph = Graph { order, ..Graph::on(mould.member(0).as_list()?.member(0))? };
    for (from, row) in (0..).zip(rows.iter()) {
        for to in row.as_list()?.iter() {
            graph.edges.push([from, graph.vertex(to)?]);
        }
    }
    change(&mut graph)?;
    let mut neighbours = vec![BTreeSet::new(); rows.len()];
    let link = |neighbours: &mut [BTreeSet<i64>], [from, to]: [i64; 2]| {
        neighbours[from as usize].extend((from != to).then_some(to));
        neighbours[to as usize].extend((from != to && symmetric).then_some(from));
    };
    graph.edges.iter().for_each(|&edge| link(&mut neighbours, edge));
    for lonely in (0..order).filter(|_| symmetric) {
        if neighbours[lonely as usize].is_empty() {
            link(&mut neighbours, [lonely, (lonely + 1) % order]);
        }
    }
    for (row, own) in rows.iter_mut().zip(neighbours) {
        *row = Datum::list(own.into_iter().map(|to| graph.written(to)));
    }
    Some(())
}

/// The diagonal is cleared, and what lies below it is cleared too or mirrored.
fn on_matrix(rows: &mut [Datum], mould: &ListMould, symmetric: bool) -> Option<()> {
    let cell = mould.member(0).as_list()?.member(0);
    let clear = cell.at(cell.ends()?.0);
    let cells: Vec<Vec<Datum>> = rows.iter().map(value::members).collect();
    cells.iter().all(|row| row.len() == rows.len()).then_some(())?;
    for (y, row) in rows.iter_mut().enumerate() {
        let own = |x: usize| if x > y || (x < y && symmetric) { &cells[y.min(x)][y.max(x)] } else { &clear }.clone();
        *row = value::rejoined(row, (0..cells.len()).map(own).collect());
    }
    Some(())
}
