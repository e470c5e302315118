//! The unnamed runs of a position's list, and how an index or the end of a slice names a member of one.

use whowins_rules::{Bounds, Cond, Num};
use whowins_words::words;

use super::path::{Path, Run, lacking};
use super::term::{self, Filling, MARK, MEMBER, NEXT, PLACE};
use super::value::{List, Order, Piece, Step, Walk};

/// A run of members of the position's list. Its neighbours have names.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The index of its first member.
    pub start: Num,
    pub len: Num,
    /// `None` at an end of the list.
    pub before: Option<Num>,
    pub after: Option<Num>,
    /// What it is made of, once it is split or found empty.
    pub cells: Option<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub enum Cell {
    Named { value: Num, mark: Num },
    Stretch(usize),
}

pub fn within(value: &Num, bounds: &Bounds) -> Cond {
    let below = bounds.high.iter().map(|high| term::at_most(value, high.clone()));
    Cond::all(below.chain([term::at_most(&bounds.low.clone().into(), value.clone())]))
}

impl Path<'_> {
    pub fn add_stretch(&mut self, stretch: Stretch) -> usize {
        self.stretches.push(stretch);
        self.stretches.len() - 1
    }

    /// Names the member at `offset` within a whole stretch. The trail must ensure that there is one.
    pub fn split(&mut self, id: usize, offset: Num) -> Run<Num> {
        self.insight.splits = self
            .insight
            .splits
            .checked_sub(1)
            .ok_or(lacking(words!("so many members in one move", "一步中这么多的元素")))?;
        let Stretch { start, len, before, after, .. } = self.stretches[id].clone();
        let value = self.hide()?;
        let mark = self.hide()?;
        let passed = term::plus(&offset, 1);
        let left = Stretch { start: start.clone(), len: offset, before, after: Some(value.clone()), cells: None };
        let right = Stretch {
            start: term::plus(&start, passed.clone()),
            len: term::minus(&len, passed),
            before: Some(value.clone()),
            after,
            cells: None,
        };
        let [left, right] =
            [left, right].map(|side| (!term::is_zero(&side.len)).then(|| Cell::Stretch(self.add_stretch(side))));
        let named = Cell::Named { value: value.clone(), mark };
        self.stretches[id].cells = Some(left.into_iter().chain([named]).chain(right).collect());
        Ok(value)
    }

    /// Whether a whole stretch has no members. If so, it is gone from all lists.
    pub fn is_empty(&mut self, id: usize) -> Run<bool> {
        let is_empty = self.branch(&term::equal(&self.stretches[id].len, 0))?;
        if is_empty {
            self.stretches[id].cells = Some(Vec::new());
        }
        Ok(is_empty)
    }

    /// The index in the position's list at which a walk starts.
    pub fn start(&self, walk: Walk) -> Num {
        term::minus(&self.stretches[walk.stretch].start, i64::from(walk.step == Step::Pair))
    }

    /// How many members a piece has before any filter.
    pub fn size(&self, piece: &Piece) -> Num {
        let steps = |walk: Walk| term::plus(&self.stretches[walk.stretch].len, i64::from(walk.step == Step::Pair));
        piece.along.map_or(1.into(), steps)
    }

    /// Where each piece starts, and then where the last ends.
    pub fn offsets(&self, pieces: &[Piece]) -> Vec<Num> {
        let mut offsets = vec![Num::from(0)];
        for (index, piece) in pieces.iter().enumerate() {
            offsets.push(term::plus(&offsets[index], self.size(piece)));
        }
        offsets
    }

    /// The same members, along whole stretches only.
    pub fn refined(&self, pieces: &[Piece]) -> Vec<Piece> {
        let refined = |piece: &Piece| match piece.along {
            Some(walk) if let Some(cells) = &self.stretches[walk.stretch].cells => {
                self.refined(&self.along_cells(piece, walk, cells))
            }
            _ => vec![piece.clone()],
        };
        pieces.iter().flat_map(refined).collect()
    }

    fn along_cells(&self, piece: &Piece, walk: Walk, cells: &[Cell]) -> Vec<Piece> {
        let Stretch { before, after, .. } = &self.stretches[walk.stretch];
        let last = after.clone().filter(|_| walk.step == Step::Pair).map(|value| Cell::Named { value, mark: MARK });
        let mut place = self.start(walk);
        // A pair that has a member in a stretch belongs to that stretch.
        let mut previous = before.clone();
        let mut pieces = Vec::new();
        for cell in cells.iter().chain(&last) {
            let next = match cell {
                &Cell::Stretch(stretch) => {
                    previous = None;
                    Piece { along: Some(Walk { stretch, ..walk }), ..piece.clone() }
                }
                Cell::Named { value, mark } => {
                    let mut blanks = match (walk.step, previous.replace(value.clone())) {
                        (Step::Member, _) => vec![(MEMBER, value.clone()), (MARK, mark.clone())],
                        (Step::Pair, Some(previous)) => vec![(MEMBER, previous), (NEXT, value.clone())],
                        (Step::Pair, None) => continue,
                    };
                    blanks.push((PLACE, place.clone()));
                    piece.filled(&Filling(blanks), None)
                }
            };
            place = term::plus(&place, self.size(&next));
            pieces.push(next);
        }
        pieces
    }

    /// The same list with its pieces in their true order, one step to a member of the position's list.
    pub fn arranged(&mut self, list: &List) -> Run<List> {
        let mut pieces = self.refined(&list.pieces);
        if pieces.iter().any(|piece| piece.along.is_some_and(|walk| walk.step == Step::Pair)) {
            return Err(lacking(words!("an index into a list of neighbours", "相邻元素列表的下标")));
        }
        if list.order != Order::Same {
            if list.order == Order::Lost || pieces.iter().any(|piece| piece.along.is_some()) {
                return Err(lacking(words!("the order of a sorted list", "排序后列表的顺序")));
            }
            for placed in 1..pieces.len() {
                let mut place = placed;
                while place > 0 && self.branch(&term::less(&pieces[place].value, pieces[place - 1].value.clone()))? {
                    pieces.swap(place, place - 1);
                    place -= 1;
                }
            }
        }
        Ok(List { order: Order::Same, ..list.with(pieces) })
    }

    /// The same, where an index also counts the pieces' members.
    pub fn indexed(&mut self, list: &List) -> Run<List> {
        let mut list = self.arranged(list)?;
        for mut piece in std::mem::take(&mut list.pieces) {
            if self.branch(&std::mem::replace(&mut piece.is_kept, Cond::Const(true)))? {
                list.pieces.push(piece);
            }
        }
        Ok(list)
    }

    /// The pieces of an arranged list before `place`, and those from there on. A place outside it means its nearer end.
    pub fn cut(&mut self, pieces: &[Piece], place: &Num) -> Run<(Vec<Piece>, Vec<Piece>)> {
        let mut pieces = self.refined(pieces);
        let offsets = self.offsets(&pieces);
        let mut found = offsets.iter().position(|offset| term::is_same(offset, place));
        for (index, piece) in pieces.iter().enumerate() {
            if found.is_some() {
                break;
            }
            if self.branch(&term::at_most(place, offsets[index].clone()))? {
                found = Some(index);
            } else if let Some(walk) = piece.along
                && self.branch(&term::less(place, offsets[index + 1].clone()))?
            {
                // Either neighbour of the cut would do. The one nearer to an end leaves fewer stretches.
                let offset = term::minus(place, offsets[index].clone());
                self.split(walk.stretch, term::minus(&offset, i64::from(offset.constant().is_some())))?;
                return self.cut(&pieces, place);
            }
        }
        let rest = pieces.split_off(found.unwrap_or(pieces.len()));
        Ok((pieces, rest))
    }

    /// The pieces of an arranged list, and which of them is the member at `place`; `None` where there is none.
    pub fn locate(&mut self, pieces: &[Piece], place: &Num) -> Run<Option<(Vec<Piece>, usize)>> {
        let pieces = self.refined(pieces);
        let offsets = self.offsets(&pieces);
        let is_it = |index: &usize| pieces[*index].along.is_none() && term::is_same(&offsets[*index], place);
        if let Some(index) = (0..pieces.len()).find(is_it) {
            return Ok(Some((pieces, index)));
        }
        for (index, piece) in pieces.iter().enumerate() {
            if self.branch(&term::between(&offsets[index], place, &term::minus(&offsets[index + 1], 1)))? {
                let Some(walk) = piece.along else { return Ok(Some((pieces, index))) };
                self.split(walk.stretch, term::minus(place, offsets[index].clone()))?;
                return self.locate(&pieces, place);
            }
        }
        Ok(None)
    }

    /// The first and the second member of each two neighbours among the pieces of an indexed list.
    pub fn neighbours(&mut self, pieces: &[Piece]) -> Run<[Vec<Piece>; 2]> {
        let pieces = self.refined(pieces);
        let is_named = |index: usize, value: &Option<Num>| {
            pieces.get(index).zip(value.clone()).is_some_and(|(piece, value)| *piece == Piece::one(value))
        };
        let mut both = [Vec::new(), Vec::new()];
        for (index, piece) in pieces.iter().enumerate() {
            let Some(Walk { stretch, .. }) = piece.along else {
                if let Some(next) = pieces.get(index + 1).filter(|next| next.along.is_none()) {
                    both[0].push(piece.clone());
                    both[1].push(next.clone());
                }
                continue;
            };
            if piece.value != MEMBER {
                return Err(lacking(words!(
                    "neighbours in a list that is worked out from another",
                    "派生列表中的相邻元素"
                )));
            }
            // A stretch has its own pairs only between its own neighbours. Elsewhere its ends need names.
            let Stretch { before, after, len, .. } = self.stretches[stretch].clone();
            let has_before = is_named(index.wrapping_sub(1), &before);
            if !has_before || !is_named(index + 1, &after) {
                if !self.is_empty(stretch)? {
                    self.split(stretch, if has_before { term::minus(&len, 1) } else { 0.into() })?;
                }
                return self.neighbours(&pieces);
            }
            let along = Some(Walk { stretch, step: Step::Pair });
            both[0].push(Piece { along, ..Piece::one(MEMBER) });
            both[1].push(Piece { along, ..Piece::one(NEXT) });
        }
        Ok(both)
    }
}
