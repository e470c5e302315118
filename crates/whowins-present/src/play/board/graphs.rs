//! A list of edges, or of each vertex's neighbours, as a board with tokens on it.

use std::collections::BTreeSet;

use whowins_rules::{BinOp, Clause, Data, Datum, Function, Game, Int, Member, MoveRule, Node, Num, Pattern, Type};

use super::{Board, Cell, Scene, Touched};
use crate::play::changes::{Spot, members, missing};
use crate::play::way::Way;

/// A graph of more is not drawn.
const MOST_VERTICES: usize = 48;
const MOST_EDGES: usize = 200;

/// Where a list is kept.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Param(usize),
    Variable(usize),
}

impl Home {
    fn is(self, data: &Data) -> bool {
        match (self, data.plain()) {
            (Home::Param(own), Data::Param(other)) | (Home::Variable(own), Data::Var(other)) => own == *other,
            _ => false,
        }
    }
}

/// Its two ends, and any further members.
fn edge(value: &Datum) -> Option<([Int; 2], &[Datum])> {
    let Datum::Tuple(members) = value else { return None };
    let [Datum::Number(from), Datum::Number(to), rest @ ..] = &members[..] else { return None };
    Some(([from.clone(), to.clone()], rest))
}

fn holds_edges(kind: &Type) -> bool {
    matches!(kind.member(), Some(Type::Tuple(members)) if members.starts_with(&[Type::Number, Type::Number]))
}

/// Where some line loops over `list[v]` or `list[v - 1]`: the vertex whose neighbours come first.
fn first_with_neighbours(game: &Game, kind: &Type, home: Home) -> Option<Int> {
    let first_vertex = |clause: &Clause| {
        let Clause::Each(_, row) = clause else { return None };
        let Data::Call(call) = row.plain() else { return None };
        let (Function::Member(_), [list, index]) = (&call.function, &call.arguments[..]) else { return None };
        let arithmetic = Node::Data(index).walk().filter(|node| matches!(node, Node::Num(Num::Binary(..))));
        match Vec::from_iter(arithmetic)[..] {
            [] if home.is(list) => Some(Int::ZERO),
            [Node::Num(Num::Binary(BinOp::Sub, _, shift, _))] if home.is(list) => shift.constant().cloned(),
            _ => None,
        }
    };
    let mut clauses = game.rules.moves.iter().flat_map(|rule| &rule.clauses);
    clauses.find_map(first_vertex).filter(|_| *kind == Type::list(Type::list(Type::Number)))
}

/// The slots that the loops of a line over lists bind.
fn members_bound(rule: &MoveRule) -> Vec<usize> {
    rule.clauses.iter().filter(|clause| matches!(clause, Clause::Each(..))).flat_map(Clause::slots).collect()
}

/// Whether moves put members of a list in that state variable as they are, with no arithmetic.
pub(in crate::play) fn is_token(game: &Game, variable: usize) -> bool {
    let is_copied = |rule: &MoveRule, target: &Num| {
        let mut nodes = Node::Num(target).walk();
        let has_arithmetic = Node::Num(target).walk().any(|node| matches!(node, Node::Num(Num::Binary(..))));
        !has_arithmetic && nodes.any(|node| node.local().is_some_and(|slot| members_bound(rule).contains(&slot)))
    };
    let kind = &game.state[variable].kind;
    let holds_vertices = *kind == Type::Number || kind.member() == Some(Type::Number);
    holds_vertices
        && game.rules.moves.iter().any(|rule| rule.parts.iter().any(|part| is_copied(rule, &part.target[variable])))
}

/// For each loop over the edges as they are: the members of an edge, by place, to which it moves a token.
fn arrivals(game: &Game, home: Home, tokens: &[usize]) -> Vec<Vec<usize>> {
    let mut loops = Vec::new();
    for rule in &game.rules.moves {
        let targets = || rule.parts.iter().flat_map(|part| tokens.iter().map(|&token| Node::Num(&part.target[token])));
        let is_reached = |member: &Pattern| matches!(member, Pattern::Slot(slot) if targets().flat_map(Node::walk).any(|node| node.local() == Some(*slot)));
        for clause in &rule.clauses {
            if let Clause::Each(Pattern::Members(members, _), edges) = clause
                && home.is(edges)
            {
                loops.push((0..members.len()).filter(|&place| is_reached(&members[place])).collect());
            }
        }
    }
    loops
}

/// A number, or the members of a list.
fn vertices_in(value: &Datum) -> Vec<Datum> {
    members(value).unwrap_or_else(|| vec![value.clone()])
}

impl Scene<'_> {
    /// The first list that the rules use as a graph, with its name. Each edge is a tuple.
    fn edges(&self, has_tokens: bool) -> Option<(Home, &str, Vec<Datum>, bool)> {
        let instance = &self.referee.instance;
        let game = instance.game();
        let walks_paths = |node| matches!(node, Node::Data(Data::Call(call)) if matches!(call.function, Function::Reach | Function::Tree));
        if !has_tokens && !game.rules.nodes().flat_map(Node::walk).any(walks_paths) {
            return None;
        }
        let values = self.sum.single().map(|position| game.values(position)).unwrap_or_default();
        let variables = game
            .state
            .iter()
            .zip(values)
            .enumerate()
            .map(|(index, (own, value))| (Home::Variable(index), &own.name, own.kind.clone(), value));
        let params = game
            .params
            .iter()
            .zip(instance.params())
            .enumerate()
            .map(|(index, (own, value))| (Home::Param(index), &own.name, own.kind(), value.datum()));
        variables.chain(params).find_map(|(home, name, kind, value)| {
            let list = value.as_list().filter(|_| value.size() <= 4 * MOST_EDGES as u64)?;
            if holds_edges(&kind) {
                return Some((home, name.as_str(), list.to_vec(), false));
            }
            let first = first_with_neighbours(game, &kind, home)?;
            let from = |(place, neighbours): (usize, &Datum)| {
                let vertex = Datum::Number(&first + &Int::from(place));
                vertices_in(neighbours).into_iter().map(move |other| Datum::tuple([vertex.clone(), other]))
            };
            Some((home, name.as_str(), list.iter().enumerate().flat_map(from).collect(), true))
        })
    }

    /// The graph, and the state variables that it shows.
    pub(super) fn graph(&self) -> Option<(Touched, Vec<usize>)> {
        let game = self.referee.instance.game();
        let tokens: Vec<usize> = (0..game.state.len()).filter(|&variable| is_token(game, variable)).collect();
        let (home, name, listed, is_by_neighbours) = self.edges(!tokens.is_empty())?;
        let arrivals = arrivals(game, home, &tokens);
        // The ends are then not the first two members.
        if arrivals.iter().flatten().any(|&place| place > 1) {
            return None;
        }
        let is_one_way = !tokens.is_empty() && !arrivals.is_empty() && !arrivals.concat().contains(&0);
        let edges: Vec<_> = listed.iter().map(edge).collect::<Option<_>>()?;
        let mut standing = Vec::new();
        for (position, _) in self.sum.parts() {
            let values = game.values(position);
            standing.extend(
                tokens
                    .iter()
                    .flat_map(|&token| vertices_in(&values[token]).into_iter().map(move |vertex| (token, vertex))),
            );
        }
        let ends = edges.iter().flat_map(|(ends, _)| ends.clone().map(Datum::Number));
        let vertices =
            Vec::from_iter(BTreeSet::from_iter(ends.chain(standing.iter().map(|(_, vertex)| vertex.clone()))));
        if vertices.len() > MOST_VERTICES || edges.len() > MOST_EDGES {
            return None;
        }
        let place = |vertex: &Datum| vertices.binary_search(vertex).ok();
        let marks = |vertex: &Datum| {
            standing.iter().filter(|(_, at)| at == vertex).map(|(token, _)| game.state[*token].name.clone()).collect()
        };
        let weight = |(_, rest): &(_, &[Datum])| rest.first().map(Cell::of).unwrap_or_default();
        let board = Board {
            name: name.to_owned(),
            rows: vec![
                vertices.iter().map(|vertex| Cell { marks: marks(vertex), ..Cell::of(vertex) }).collect(),
                edges.iter().map(weight).collect(),
            ],
            ends: edges
                .iter()
                .map(|(ends, _)| Some([place(&ends[0].clone().into())?, place(&ends[1].clone().into())?]))
                .collect(),
            is_directed: is_by_neighbours || is_one_way,
        };
        let spots = |way: &Way| {
            let change = |variable| {
                let (old, left) = way.change(game, self.sum, variable);
                (vertices_in(&old), Vec::from_iter(left.iter().flat_map(vertices_in)))
            };
            let mut spots: Vec<Spot> = Vec::new();
            for (old, new) in tokens.iter().copied().map(change) {
                let arrivals = missing(&new, &old).into_iter().map(|at| &new[at]);
                // With one token, nobody need say which moves.
                let departures = missing(&old, &new).into_iter().map(|at| &old[at]).filter(|_| standing.len() > 1);
                spots.extend(departures.chain(arrivals).filter_map(place).map(|vertex| [0, vertex]));
            }
            if let (Home::Variable(variable), false) = (home, is_by_neighbours) {
                let (old, new) = change(variable);
                spots.extend(missing(&old, &new).into_iter().map(|edge| [1, edge]));
            }
            if spots.is_empty() { Vec::new() } else { vec![spots] }
        };
        let own = if let Home::Variable(variable) = home { Some(variable) } else { None };
        Some((self.touched(board, spots), tokens.iter().copied().chain(own).collect()))
    }
}
