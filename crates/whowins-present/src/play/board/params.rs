//! Boards that are params: a row whose members are scored, or a grid over which a piece moves.

use whowins_budget::Budget;
use whowins_engine::{Error, Fallible};
use whowins_rules::{Data, Function, Game, MoveRule, Node, Num, Origin, Sum};

use super::{Board, MOST_WAYS, Scene, Touched};
use crate::play::changes::Spot;
use crate::play::way::{Way, worked_out};
use crate::play::{Play, Referee};

/// The index of a param, and the one or two indices of a member of it.
pub(crate) type Reading = (usize, Vec<usize>);

/// The param and the indices of `a[i]` or `grid[r][c]`.
fn member_of_param(data: &Data) -> Option<(usize, Vec<Num>)> {
    match data.plain() {
        Data::Param(param) => Some((*param, Vec::new())),
        Data::Call(call) if call.function == Function::Member(Origin::Start) => {
            let (param, mut indices) = member_of_param(&call.arguments[0])?;
            indices.push(call.arguments[1].clone().into_num());
            Some((param, indices))
        }
        _ => None,
    }
}

/// The innermost members of params that are read within `node`.
fn members_read(node: Node<'_>) -> Vec<(usize, Vec<Num>)> {
    let of_node = |node| if let Node::Data(data) = node { member_of_param(data) } else { None };
    let all: Vec<_> = node.walk().filter_map(of_node).filter(|(_, indices)| !indices.is_empty()).collect();
    let depth = |param: usize| all.iter().filter(|read| read.0 == param).map(|read| read.1.len()).max();
    all.iter().filter(|(param, indices)| depth(*param) == Some(indices.len())).cloned().collect()
}

/// Those that the `gains` of a line reads outside any loop of its own.
fn members_scored(rule: &MoveRule) -> Vec<(usize, Vec<Num>)> {
    let is_plain = |gains: &&Num| Node::Num(gains).walk().all(|node| node.own_clauses().is_empty());
    rule.gains.iter().filter(is_plain).flat_map(|gains| members_read(Node::Num(gains))).collect()
}

/// The members of params that a turn in `sum` scores.
pub(crate) fn scored_members(referee: &Referee, way: &Way, sum: &Sum) -> Fallible<Vec<Reading>> {
    let mut all = Vec::new();
    for (param, indices) in way.rule(referee.instance.game()).into_iter().flat_map(members_scored) {
        let value = |index| worked_out(index, &referee.instance, way.step.origin(sum), &way.bound, &referee.budget);
        let values = indices.iter().map(value).collect::<Fallible<Vec<_>>>()?;
        let indices: Option<Vec<usize>> = values.into_iter().map(|value| value?.to_usize()).collect();
        all.extend(indices.map(|indices| (param, indices)));
    }
    Ok(all)
}

/// The state variables that say where a piece stands on a param: the rules index it by them, or by their next values.
fn piece(game: &Game, param: usize) -> Option<Vec<usize>> {
    let targets: Vec<&[Num]> = game.rules.moves.iter().filter_map(MoveRule::single).collect();
    let variable = |index: &Num| {
        let is_next = |variable: usize| targets.iter().any(|target| target[variable].plain() == index.plain());
        (0..game.state.len()).find(|&variable| *index.plain() == Num::Var(variable) || is_next(variable))
    };
    let read = game.rules.nodes().flat_map(members_read).filter(|read| read.0 == param);
    let mut pieces = read.map(|(_, indices)| indices.iter().map(variable).collect::<Option<Vec<usize>>>());
    let first = pieces.next()??;
    pieces.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

fn spot(indices: &[usize], board: &Board) -> Option<Spot> {
    let spot = match (indices, board.rows.len()) {
        (&[place], 1) | (&[place, _], 1) if board.rows[0].len() > place => [0, place],
        (&[row, place], _) => [row, place],
        _ => return None,
    };
    board.rows.get(spot[0])?.get(spot[1]).map(|_| spot)
}

impl Scene<'_> {
    /// The params that moves score from, or that a piece stands on.
    pub(super) fn of_params(&self, scored: &[Reading]) -> Fallible<Vec<Touched>> {
        let instance = &self.referee.instance;
        let game = instance.game();
        let scoring =
            self.ways.iter().map(|way| scored_members(self.referee, way, self.sum)).collect::<Fallible<Vec<_>>>()?;
        let mut all = Vec::new();
        for (param, value) in instance.params().iter().enumerate() {
            let Some(mut board) = Board::of(&game.params[param].name, &value.datum()) else { continue };
            let own = |readings: &[Reading], board: &Board| -> Vec<Spot> {
                readings.iter().filter(|read| read.0 == param).filter_map(|read| spot(&read.1, board)).collect()
            };
            for spot in own(scored, &board) {
                board.cell(spot).into_iter().for_each(|cell| cell.is_spent = true);
            }
            let touched: Vec<Vec<Spot>> = if let Some(piece) = piece(game, param) {
                let standing = |sum: &Sum, board: &Board| -> Vec<Spot> {
                    let indices = |position| {
                        piece
                            .iter()
                            .map(|&at| game.values(position)[at].as_number()?.to_usize())
                            .collect::<Option<Vec<_>>>()
                    };
                    sum.parts().filter_map(|(position, _)| spot(&indices(position)?, board)).collect()
                };
                for spot in standing(self.sum, &board) {
                    board.cell(spot).into_iter().for_each(|cell| cell.marks.push("●".to_owned()));
                }
                self.ways.iter().map(|way| standing(&way.step.left, &board)).collect()
            } else if game.rules.moves.iter().flat_map(members_scored).any(|read| read.0 == param) {
                scoring.iter().map(|readings| own(readings, &board)).collect()
            } else {
                continue;
            };
            let placings = |spots: Vec<Spot>| if spots.is_empty() { Vec::new() } else { vec![spots] };
            all.push(Touched { board, spots: touched.into_iter().map(placings).collect() });
        }
        Ok(all)
    }
}

impl Play {
    /// The members of params that the moves so far have scored.
    pub(super) fn scored_so_far(&mut self, budget: &Budget) -> Result<Vec<Reading>, Error> {
        if self.game().rules.moves.iter().all(|rule| members_scored(rule).is_empty()) {
            return Ok(Vec::new());
        }
        let stages: Vec<_> = self.earlier.iter().chain([&self.now]).cloned().collect();
        self.ask(budget, |referee, _| {
            let mut scored = Vec::new();
            for [before, after] in stages.array_windows() {
                let ways = referee.ways(&before.sum, MOST_WAYS)?;
                let leads_there = |way: &&Way| {
                    let next = before.after(&way.step);
                    next.sum == after.sum && next.points == after.points
                };
                if let Some(way) = ways.all.iter().find(leads_there) {
                    scored.extend(scored_members(referee, way, &before.sum)?);
                }
            }
            Ok(scored)
        })
    }
}
