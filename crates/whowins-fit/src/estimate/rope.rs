//! A list as the changes that make it from a known one, so that a move in a long list costs little.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use whowins_rules::{Datum, List};

use super::{Span, Vague};

/// No more changed places than this are told one by one.
const MOST_CHANGES: usize = 64;

/// A known list.
pub(super) struct Base {
    pub members: List,
    is_sorted: bool,
    /// Its places, by their members and then in order.
    order: OnceCell<Vec<usize>>,
}

/// `count` members of the base, from place `first` on, `step` apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub first: usize,
    pub count: usize,
    pub step: isize,
}

impl Stretch {
    pub fn place(self, index: usize) -> usize {
        self.first.wrapping_add_signed(self.step * index as isize)
    }

    /// The same members, in the order of the base.
    pub fn rising(self) -> Stretch {
        if self.step < 0 { self.reversed() } else { self }
    }

    fn reversed(self) -> Stretch {
        Stretch { first: self.place(self.count - 1), count: self.count, step: -self.step }
    }
}

#[derive(Clone)]
pub(super) enum Piece {
    /// It is never empty.
    Kept(Stretch),
    New(Vague),
}

impl Piece {
    fn len(&self) -> usize {
        if let Piece::Kept(stretch) = self { stretch.count } else { 1 }
    }
}

/// A list, in pieces.
#[derive(Clone)]
pub(crate) struct Rope {
    pub(super) base: Rc<Base>,
    pub(super) pieces: Vec<Piece>,
    /// In a sorted list, further members whose places are not known.
    pub(super) strays: Vec<Span>,
}

impl Rope {
    pub fn whole(members: List) -> Rope {
        let all = Stretch { first: 0, count: members.len(), step: 1 };
        let base = Base { is_sorted: members.is_sorted(), members, order: OnceCell::new() };
        let pieces = (all.count > 0).then_some(Piece::Kept(all)).into_iter().collect();
        Rope { base: base.into(), pieces, strays: Vec::new() }
    }

    fn with(&self, pieces: Vec<Piece>) -> Rope {
        Rope { base: Rc::clone(&self.base), pieces, strays: Vec::new() }
    }

    /// A list of these members alone.
    pub fn of(members: Vec<Vague>) -> Rope {
        Rope::whole(std::iter::empty().collect()).with(members.into_iter().map(Piece::New).collect())
    }

    pub fn len(&self) -> usize {
        self.pieces.iter().map(Piece::len).sum::<usize>() + self.strays.len()
    }

    /// The members that its base has not given it.
    pub fn new_members(&self) -> impl Iterator<Item = Vague> {
        let placed = self.pieces.iter().filter_map(|piece| if let Piece::New(new) = piece { Some(new) } else { None });
        placed.cloned().chain(self.strays.iter().copied().map(Vague::Number))
    }

    /// Itself, where every member's place is known.
    fn in_order(&self) -> Option<&Rope> {
        self.strays.is_empty().then_some(self)
    }

    /// The member of that place among those of the pieces.
    fn placed(&self, mut place: usize) -> Option<Vague> {
        for piece in &self.pieces {
            match piece {
                _ if place >= piece.len() => place -= piece.len(),
                Piece::Kept(stretch) => return Some(Vague::of(&self.base.members[stretch.place(place)])),
                Piece::New(member) => return Some(member.clone()),
            }
        }
        None
    }

    pub(super) fn member(&self, place: usize) -> Option<Vague> {
        let [stray] = self.strays[..] else { return self.in_order()?.placed(place) };
        // It is the stray, held between its two neighbours.
        let (mut low, mut high) = (place < self.len()).then(|| stray.ends())?;
        if let Some(before) = place.checked_sub(1) {
            let (least, greatest) = self.placed(before)?.span()?.ends();
            (low, high) = (low.max(least), high.max(greatest));
        }
        if let Some(after) = self.placed(place) {
            let (least, greatest) = after.span()?.ends();
            (low, high) = (low.min(least), high.min(greatest));
        }
        Some(Vague::Number(Span::new(low, high)))
    }

    fn cut(&self, places: Range<usize>, step: usize) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for piece in &self.pieces {
            let first = places.start + (start.max(places.start) - places.start).next_multiple_of(step);
            let end = places.end.min(start + piece.len());
            match piece {
                _ if first >= end => {}
                Piece::Kept(own) => {
                    let count = (end - first).div_ceil(step);
                    let step = if count == 1 { 1 } else { own.step * step as isize };
                    pieces.push(Piece::Kept(Stretch { first: own.place(first - start), count, step }));
                }
                Piece::New(_) => pieces.push(piece.clone()),
            }
            start += piece.len();
        }
        pieces
    }

    pub(super) fn slice(&self, places: Range<usize>, step: usize) -> Option<Rope> {
        Some(self.with(self.in_order()?.cut(places, step.min(self.len() + 1))))
    }

    /// With `new` in place of the members at `places`.
    pub fn spliced(&self, places: Range<usize>, new: impl IntoIterator<Item = Vague>) -> Option<Rope> {
        let mut pieces = self.in_order().filter(|_| places.end <= self.len())?.cut(0..places.start, 1);
        pieces.extend(new.into_iter().map(Piece::New));
        pieces.extend(self.cut(places.end..usize::MAX, 1));
        Some(self.with(pieces))
    }

    pub(super) fn joined(&self, other: &Rope) -> Option<Rope> {
        let (first, second) = (self.in_order()?, other.in_order()?);
        let (owner, guest) = if first.base.members.is_empty() { (second, first) } else { (first, second) };
        let fits = guest.base.members.is_empty() || Rc::ptr_eq(&owner.base, &guest.base);
        fits.then(|| owner.with([&first.pieces[..], &second.pieces].concat()))
    }

    pub(super) fn reversed(&self) -> Option<Rope> {
        let turned =
            |piece: &Piece| if let Piece::Kept(own) = piece { Piece::Kept(own.reversed()) } else { piece.clone() };
        Some(self.with(self.in_order()?.pieces.iter().rev().map(turned).collect()))
    }

    fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.pieces.iter().filter_map(|piece| if let Piece::Kept(stretch) = piece { Some(*stretch) } else { None })
    }

    /// `None` where that takes more than placing a few new numbers among members that are sorted already.
    pub fn sorted(&self) -> Option<Rope> {
        let kept: Vec<Stretch> = self.stretches().collect();
        let is_rising = kept.iter().all(|stretch| stretch.step > 0)
            && kept.windows(2).all(|pair| pair[0].place(pair[0].count - 1) <= pair[1].first);
        if !self.base.is_sorted || !is_rising || self.new_members().nth(MOST_CHANGES).is_some() {
            return None;
        }
        let mut sorted = self.with(kept.into_iter().map(Piece::Kept).collect());
        let mut strays = Vec::new();
        for new in self.new_members() {
            let (low, high) = new.span()?.ends();
            let (mut place, mut end) = (0, sorted.len());
            while place < end {
                let middle = place.midpoint(end);
                if sorted.placed(middle)?.span()?.ends().1 <= low { place = middle + 1 } else { end = middle }
            }
            // The search has seen that the member before this place is no greater.
            match sorted.placed(place) {
                Some(next) if next.span()?.ends().0 < high => strays.push(new.span()?),
                _ => sorted = sorted.spliced(place..place, [new])?,
            }
        }
        Some(Rope { strays, ..sorted })
    }

    /// The places at which it may differ from its base, where it is as long and they are few.
    pub(super) fn changed_places(&self) -> Option<Vec<usize>> {
        let mut changed = Vec::new();
        let mut start = 0;
        for piece in &self.in_order()?.pieces {
            if !matches!(piece, Piece::Kept(stretch) if stretch.first == start && stretch.step == 1) {
                (changed.len() + piece.len() <= MOST_CHANGES).then(|| changed.extend(start..start + piece.len()))?;
            }
            start += piece.len();
        }
        (start == self.base.members.len()).then_some(changed)
    }

    /// How many of the members that it has from its base equal `wanted`.
    pub(super) fn count_kept(&self, wanted: &Datum) -> Option<usize> {
        let members = &self.base.members;
        let order = self.base.order.get_or_init(|| {
            let mut order: Vec<usize> = (0..members.len()).collect();
            order.sort_by_key(|&place| &members[place]);
            order
        });
        let rank = |end: usize| order.partition_point(|&place| (&members[place], place) < (wanted, end));
        let within = |own: Stretch| (own.step == 1).then(|| rank(own.first + own.count) - rank(own.first));
        self.stretches().map(Stretch::rising).map(within).sum()
    }

    /// The list, where all its members are known.
    pub(super) fn exact(&self) -> Option<List> {
        let mut members = Vec::new();
        for piece in &self.in_order()?.pieces {
            match piece {
                Piece::Kept(own) => members.extend((0..own.count).map(|at| self.base.members[own.place(at)].clone())),
                Piece::New(member) => members.push(member.exact()?),
            }
        }
        Some(members.into_iter().collect())
    }
}
