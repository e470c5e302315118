//! A position as boards, with the cells to click for each move.
//!
//! What is drawn, and where a move is clicked, is read off the shape of the rules. That only guides the hand: a click
//! plays a legal move by its text, so a board that is read amiss cannot change a result.

mod graphs;
mod params;

pub(super) use graphs::is_token;
pub(super) use params::scored_members;
use whowins_budget::Budget;
use whowins_engine::{Error, Fallible};
use whowins_rules::{Datum, Int, Member, Sum, Type};

use super::changes::{Spot, changed, rows};
use super::way::Way;
use super::{Play, Referee};
use crate::Locale;
use crate::notation::{self, shortened};

/// A larger board is not drawn.
const MOST_CELLS: usize = 900;
/// Nor is a sum of more parts.
const MOST_PARTS: usize = 24;
/// How many moves in each part can be clicked.
const MOST_WAYS: usize = 600;
const LONGEST_LABEL: usize = 14;

/// A list, a text, a grid, a graph, or the parts of a sum.
#[derive(Clone, Debug)]
pub struct Board {
    /// The variable or the param that it shows.
    pub name: String,
    /// Its cells.
    pub rows: Vec<Vec<Cell>>,
    /// In a graph, the first row holds the vertices and the second the edges. These are the ends of each edge.
    pub ends: Option<Vec<[usize; 2]>>,
    /// Whether moves follow the edges in one direction only.
    pub is_directed: bool,
}

/// One member, vertex or edge.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// What it holds.
    pub label: String,
    /// What stands on it.
    pub marks: Vec<String>,
    /// Whether a move has scored it.
    pub is_spent: bool,
}

/// One way to make a move by clicking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gesture {
    /// The move in full.
    pub text: String,
    /// As people say it.
    pub saying: String,
    /// The board, the row and the place of each cell that it touches.
    pub cells: Vec<[usize; 3]>,
}

/// All that there is to see and click.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    /// It is empty where the position is just numbers.
    pub boards: Vec<Board>,
    /// The moves that touch some cell.
    pub gestures: Vec<Gesture>,
    /// Whether no move was left out for their number.
    pub is_complete: bool,
}

/// A board, with the spots that each of the ways touches on it, by each placing.
struct Touched {
    board: Board,
    spots: Vec<Vec<Vec<Spot>>>,
}

/// What the boards are read from.
struct Scene<'a> {
    referee: &'a Referee,
    sum: &'a Sum,
    ways: &'a [Way],
}

impl Cell {
    fn of(value: &Datum) -> Cell {
        let bare = value.as_text().map_or_else(|| value.to_string(), |text| String::from_iter(text.iter()));
        Cell { label: shortened(&notation::printable(&bare), LONGEST_LABEL), ..Cell::default() }
    }
}

impl Board {
    fn with_rows(name: &str, rows: Vec<Vec<Cell>>) -> Board {
        Board { name: name.to_owned(), rows, ends: None, is_directed: false }
    }

    /// `None` for what is no list or text, or too large.
    fn of(name: &str, value: &Datum) -> Option<Board> {
        let rows = Some(value).filter(|value| value.size() <= 4 * MOST_CELLS as u64).and_then(rows)?;
        let cells = rows.iter().map(|row| row.iter().map(Cell::of).collect());
        (rows.iter().map(Vec::len).sum::<usize>() <= MOST_CELLS).then(|| Board::with_rows(name, cells.collect()))
    }

    fn cell(&mut self, [row, place]: Spot) -> Option<&mut Cell> {
        self.rows.get_mut(row)?.get_mut(place)
    }
}

/// The values of its `for` variables that could be places.
fn places_named(way: &Way) -> Vec<usize> {
    way.bound.iter().filter_map(|(_, value)| value.as_number()?.to_usize()).collect()
}

/// Of many changed spots of a grid, those that two `for` variables in a row name, as where a bite of Chomp is taken.
fn named_spots(way: &Way, placings: Vec<Vec<Spot>>) -> Vec<Vec<Spot>> {
    let is_changed = |spot: &Spot| placings.iter().any(|spots| spots.contains(spot));
    let named: Vec<Spot> = places_named(way).as_chunks().0.iter().copied().filter(is_changed).collect();
    if named.is_empty() { placings } else { vec![named] }
}

/// Of the cuts in a row that leave the same members, those that the line means: from where a `for` variable says,
/// or at an end.
fn meant_cuts(way: &Way, cuts: Vec<Vec<Spot>>, length: usize) -> Vec<Vec<Spot>> {
    let named = places_named(way);
    let is_meant = |cut: &&Vec<Spot>| {
        let is_at_end = cut.contains(&[0, 0]) || cut.contains(&[0, length - 1]);
        named.contains(&cut[0][1]) || is_at_end && (way.bound.is_empty() || named.contains(&cut.len()))
    };
    let meant: Vec<_> = cuts.iter().filter(is_meant).cloned().collect();
    if meant.is_empty() { cuts } else { meant }
}

impl Scene<'_> {
    fn touched(&self, board: Board, spots: impl Fn(&Way) -> Vec<Vec<Spot>>) -> Touched {
        Touched { board, spots: self.ways.iter().map(spots).collect() }
    }

    /// A list or a text of one part.
    fn of_variable(&self, part: usize, index: usize, value: &Datum) -> Option<Touched> {
        let game = self.referee.instance.game();
        let variable = &game.state[index];
        let board = Board::of(&variable.name, value)?;
        let is_bag = matches!(variable.kind, Type::Bag(_));
        let placings = |way: &Way| {
            let (old, left) = way.change(game, self.sum, index);
            if way.step.part == part { changed(&old, &left, is_bag) } else { Vec::new() }
        };
        // Where every move changes at most two cells, as a domino or a piece's step does, both are clicked.
        let is_sweeping = board.rows.len() > 1 && self.ways.iter().flat_map(placings).any(|spots| spots.len() > 2);
        let row_length = if let [row] = &board.rows[..] { Some(row.len()) } else { None };
        let narrowed = |way: &Way| match row_length {
            Some(length) if !is_bag => meant_cuts(way, placings(way), length),
            _ if is_sweeping => named_spots(way, placings(way)),
            _ => placings(way),
        };
        Some(self.touched(board, narrowed))
    }

    /// The heaps of a sum.
    fn of_parts(&self) -> Touched {
        let game = self.referee.instance.game();
        let cell = |(position, copies): (_, &Int)| Cell {
            label: shortened(&notation::position(game, position), LONGEST_LABEL),
            marks: Vec::from_iter((copies.to_u64() != Some(1)).then(|| format!("×{}", copies.brief()))),
            is_spent: false,
        };
        let name = notation::tuple(game.state.iter().map(|variable| &variable.name));
        let board = Board::with_rows(&name, vec![self.sum.parts().map(cell).collect()]);
        self.touched(board, |way| vec![vec![[0, way.step.part]]])
    }

    /// `scored` are the members of params that earlier moves have scored.
    fn boards(&self, scored: &[params::Reading]) -> Fallible<Vec<Touched>> {
        let game = self.referee.instance.game();
        let graph = self.graph();
        let mut all = Vec::new();
        for (part, (position, _)) in self.sum.parts().enumerate() {
            let is_drawn = |index: usize| graph.as_ref().is_some_and(|(_, variables)| variables.contains(&index));
            let values = game.values(position).into_iter().enumerate().filter(|(index, _)| !is_drawn(*index));
            all.extend(values.filter_map(|(index, value)| self.of_variable(part, index, &value)));
        }
        all.splice(0..0, graph.map(|(graph, _)| graph));
        if all.is_empty() {
            all = self.of_params(scored)?;
        }
        if all.is_empty() && self.sum.single().is_none() {
            all.push(self.of_parts());
        }
        Ok(all)
    }
}

impl Play {
    /// The present position as boards. `locale` is that of the sayings.
    pub fn boards(&mut self, locale: Locale, budget: &Budget) -> Result<Boards, Error> {
        let scored = self.scored_so_far(budget)?;
        self.ask(budget, |referee, sum| {
            if sum.parts().len() > MOST_PARTS || (sum.single().is_some() && referee.instance.is_on_numbers()) {
                return Ok(Boards::default());
            }
            let ways = referee.ways(sum, MOST_WAYS)?;
            let touched = Scene { referee, sum, ways: &ways.all }.boards(&scored)?;
            let mut gestures = Vec::new();
            for (index, way) in ways.all.iter().enumerate() {
                // The first board that a move touches is the one that it is played on.
                let Some(board) = touched.iter().position(|own| !own.spots[index].is_empty()) else { continue };
                let text = referee.text(&way.step, sum)?;
                let saying = referee.saying(way, sum, locale)?;
                for spots in &touched[board].spots[index] {
                    let cells = spots.iter().map(|&[row, place]| [board, row, place]).collect();
                    let gesture = Gesture { text: text.clone(), saying: saying.clone(), cells };
                    referee.budget.spend(gestures.len() as u64)?;
                    if !gestures.contains(&gesture) {
                        gestures.push(gesture);
                    }
                }
            }
            let boards = touched.into_iter().map(|own| own.board).collect();
            Ok(Boards { boards, gestures, is_complete: ways.is_complete })
        })
    }
}
