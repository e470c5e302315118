//! Random cases of a given scale. Uniform lists would nearly never have a tie, a long run or one parity, so each draw
//! has a style of its own.

use fastrand::Rng;
use whowins_rules::format::Slot;
use whowins_rules::{Datum, Int};

use super::mould::ListMould;
use super::numbers::{Window, between};
use super::{Case, Entry, MOST_MEMBERS, Mould, Role, Space, value};

/// How many members the lists within a list have in all: as a rule, and where lengths are full.
const USUAL_ROOM: usize = 20_000;
const FULL_ROOM: usize = 2_000_000;
/// The same where the length of those lists has no limit.
const OPEN_ROOM: usize = 200_000;
/// How many values beside a number, and then how many smaller ones, are tried for a promise on numbers alone.
const NEAR_TRIES: i64 = 24;
const LOWER_TRIES: i64 = 48;

/// How large a case is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// Of its lists and texts, at most.
    pub(crate) length: usize,
    /// Of its numbers, and of those in its params.
    pub(crate) bits: u64,
    pub(crate) param_bits: u64,
    /// Whether every list is as long as it may be.
    pub(crate) is_full: bool,
    /// Whether the numbers lie at or beside the ends of what they may be; with full lists, all at the same end.
    pub(crate) is_at_ends: bool,
    /// How many cases must share each total.
    pub(crate) portion: usize,
}

impl Scale {
    pub(crate) fn new(length: usize, bits: u64) -> Scale {
        Scale { length, bits, param_bits: bits, is_full: false, is_at_ends: false, portion: 1 }
    }
}

/// How the numbers of one value lie in their window.
#[derive(Clone, Copy)]
enum Scatter {
    Uniform,
    Magnitudes,
    /// Each is of a kind of its own.
    Notable,
    /// Within a few of one number.
    Cluster,
    /// There are only so many.
    Few(u64),
    /// All but one in so many are at the origin.
    Sparse(usize),
    Ends,
    /// All leave the same remainder by this.
    Congruent(i64),
    /// Within so many of their own place in the list, as in a path or a staircase.
    Stairs(i64),
}

/// The style of one value.
#[derive(Clone, Copy)]
struct Style {
    scatter: Scatter,
    /// Fixes what its numbers have in common.
    seed: u64,
    bits: u64,
    /// How many letters are used, and one in how many is not the first of them.
    letters: usize,
    skew: usize,
}

struct Drawer<'a> {
    space: &'a Space,
    scale: Scale,
    rng: &'a mut Rng,
    /// The single numbers of the case so far, and some landmarks.
    known: Vec<Int>,
    /// That of the last list.
    style: Option<Style>,
}

impl Drawer<'_> {
    fn new_style(&mut self, bits: u64) -> Style {
        let rng = &mut *self.rng;
        let rarity = [2, 4, 16, self.scale.length.max(2)][rng.usize(..4)];
        let scatter = match rng.u8(..20) {
            _ if self.scale.is_at_ends && self.scale.is_full => Scatter::Few(1),
            way if self.scale.is_at_ends => [Scatter::Ends, Scatter::Few(1), Scatter::Cluster][usize::from(way) % 3],
            _ if self.scale.is_full && rng.bool() => Scatter::Uniform,
            0 | 1 => Scatter::Magnitudes,
            2..5 if self.scale.length < 100 => Scatter::Notable,
            5 | 6 => Scatter::Cluster,
            7 | 8 => Scatter::Few(rng.u64(1..5)),
            9 | 10 => Scatter::Sparse(rarity),
            11 => Scatter::Ends,
            12 | 13 => Scatter::Congruent([2, 2, 2, 3, 4][rng.usize(..5)]),
            14 | 15 => Scatter::Stairs(rng.i64(0..4)),
            _ => Scatter::Uniform,
        };
        let letters = [2, 2, 3, 5, usize::MAX, usize::MAX][rng.usize(..6)];
        Style { scatter, seed: rng.u64(..), bits, letters, skew: if rng.u8(..3) == 0 { rarity } else { 1 } }
    }

    /// `row` is the place of the member that holds it.
    fn number(&mut self, window: &Window, style: Style, row: usize) -> Int {
        let is_at_ends = self.scale.is_at_ends;
        let common = |index: u64| match is_at_ends {
            true if window.low.is_negative() && style.seed % 2 == 1 => window.low.clone(),
            true => window.high.clone(),
            false => window.any(&mut Rng::with_seed(style.seed.wrapping_add(index))),
        };
        let rng = &mut *self.rng;
        match style.scatter {
            Scatter::Uniform => window.any(rng),
            Scatter::Magnitudes => window.of_any_magnitude(rng),
            Scatter::Notable => window.notable(&self.known, rng),
            Scatter::Cluster => &common(0) + rng.i64(-2..=1),
            Scatter::Few(count) => common(rng.u64(..count)),
            Scatter::Sparse(rarity) if rng.usize(..rarity) > 0 => window.origin.clone(),
            Scatter::Sparse(_) => window.of_any_magnitude(rng),
            Scatter::Ends => window.near_end(rng),
            Scatter::Congruent(modulus) => {
                let number = window.any(rng);
                let rest = (&number - (style.seed % 2) as i64).div_mod(&modulus.into()).unwrap_or_default().1;
                let below = &number - &rest;
                if below < window.low { &below + modulus } else { below }
            }
            Scatter::Stairs(spread) => &window.origin + (row as i64 + rng.i64(0..=spread)),
        }
    }

    fn letter(&mut self, letters: &[char], style: Style) -> Datum {
        let named = &self.space.named_letters;
        let first = match (style.seed % 3, named.get(style.seed as usize / 3 % named.len().max(1))) {
            (0, _) => 0,
            (1, Some(named)) => letters.partition_point(|letter| letter < named),
            _ => style.seed as usize / 3 % letters.len().max(1),
        };
        let is_first = self.rng.usize(..style.skew) > 0;
        let step = if is_first { 0 } else { self.rng.usize(..style.letters.min(letters.len()).max(1)) };
        value::code(letters.get((first + step) % letters.len().max(1)).copied().unwrap_or_default())
    }

    /// A length from `least` to `most`, of which `wanted` are counted from the least that is not 0.
    fn length(&mut self, least: usize, most: usize, wanted: usize) -> usize {
        let top = most.min(least.saturating_sub(1).saturating_add(wanted)).max(least);
        let span = top - least;
        match self.rng.u8(..10) {
            _ if self.scale.is_full => top,
            0..7 => top - self.rng.usize(..=span / 2),
            _ => least + (self.rng.usize(..=span) >> self.rng.u32(..=span.max(1).ilog2())),
        }
    }

    /// `room` is about how many members it may have in all.
    fn list(&mut self, mould: &ListMould, style: Style, row: Option<usize>, room: usize) -> Datum {
        let wanted = if row.is_some() { self.scale.length.max(3) } else { self.scale.length };
        let room = if row.is_some() && mould.is_open { room / (FULL_ROOM / OPEN_ROOM) } else { room };
        let length = self.length(mould.least, mould.most, wanted.min(room.max(8)));
        let room = room.min(if self.scale.is_full { FULL_ROOM } else { USUAL_ROOM }) / length.max(1);
        let member = |place| self.value(mould.member(place), style, Some(row.unwrap_or(place)), room);
        let mut members: Vec<Datum> = (0..length).map(member).collect();
        if length > 1 && mould.members.len() == 1 && !mould.is_set {
            if !self.scale.is_full || self.rng.bool() {
                repeat_some(&mut members, self.rng);
            }
            if self.rng.u8(..4) == 0 {
                let place = [0, length - 1, self.rng.usize(..length)][self.rng.usize(..3)];
                let plain = Style { scatter: Scatter::Magnitudes, skew: 1, letters: usize::MAX, ..style };
                members[place] = self.value(mould.member(0), plain, Some(place), room);
            }
        }
        mould.joined(members)
    }

    fn value(&mut self, mould: &Mould, style: Style, row: Option<usize>, room: usize) -> Datum {
        match mould {
            Mould::Number(low, high) => {
                self.number(&Window::new(low, high, style.bits), style, row.unwrap_or(0)).into()
            }
            Mould::Letter(letters) => self.letter(letters, style),
            Mould::Tuple(columns) => Datum::tuple(columns.iter().map(|own| self.value(own, style, row, room))),
            Mould::List(list) => self.list(list, style, row, room),
        }
    }

    /// The most that size `index` may be, so that no table whose other side is `chosen` grows too large.
    fn room_for_size(&self, index: usize, chosen: &[Datum]) -> usize {
        let tables = self.space.entries.iter().filter(|entry| entry.ties.iter().any(|tie| tie.size == index));
        let room = if self.scale.is_full { MOST_MEMBERS } else { MOST_MEMBERS / 10 };
        let room_in = |entry: &Entry| {
            let sides = entry.ties.iter().filter_map(|tie| chosen.get(tie.size)?.as_number()?.to_usize());
            let is_square =
                entry.ties.iter().any(|tie| tie.size == index && tie.depth > 0 && entry.ties[0].size == index)
                    && entry.ties[0].depth == 0;
            if is_square { room.isqrt() } else { sides.fold(room, |room, side| room / side.max(1)) }
        };
        tables.map(room_in).min().unwrap_or(MOST_MEMBERS)
    }

    /// A number near `first` that keeps the promises which end with entry `index`, if one is found.
    fn promised(&mut self, index: usize, chosen: &[Datum], first: Int, (low, high): (&Int, &Int)) -> Int {
        let promises =
            || self.space.promises.iter().filter(|own| own.entries.last() == Some(&index) && !own.is_per_part);
        let mut number = first.clone();
        for attempt in 0..NEAR_TRIES + LOWER_TRIES {
            number = number.clamp(low.clone(), high.clone());
            let with_it = || [chosen, &[number.clone().into()]].concat();
            if promises().all(|promise| self.space.keeps(promise, &with_it()) != Some(false)) {
                return number;
            }
            number = match attempt {
                _ if attempt < NEAR_TRIES => &first + (attempt / 2 + 1) * if attempt % 2 == 0 { -1 } else { 1 },
                _ => between(self.rng, &(low + &(&number - low).shifted_right(2)), &number),
            };
        }
        first
    }

    fn entry(&mut self, index: usize, mould: &Mould, chosen: &[Datum]) -> Datum {
        let entries = &self.space.entries;
        let is_param = matches!(entries[index].slot, Slot::Param(_));
        let mut bits = if is_param { self.scale.param_bits } else { self.scale.bits };
        // Vertices are as large as their graph.
        if (0..index).any(|size| entries[size].role == Role::Size && entries[index].is_capped_by(size)) {
            bits = if self.rng.u8(..6) == 0 { bits } else { bits.max(32) };
        }
        let Mould::Number(low, high) = mould else {
            // Lists of one case are often alike.
            let style = self.style.filter(|_| self.rng.u8(..3) == 0).unwrap_or_else(|| self.new_style(bits));
            self.style = Some(style);
            return self.value(mould, Style { bits, ..style }, None, MOST_MEMBERS);
        };
        let window = Window::new(low, high, bits);
        let number = if entries[index].role == Role::Size {
            let [least, most] = [low, high].map(|end| end.clone().max(Int::ZERO).to_usize().unwrap_or(usize::MAX));
            self.length(least, most, self.scale.length.min(self.room_for_size(index, chosen))).into()
        } else if self.scale.is_at_ends && self.scale.is_full {
            window.high.clone()
        } else if self.scale.is_full && self.scale.portion == 1 && self.rng.u8(..4) > 0 {
            &window.high
                - &Window::new(&Int::ZERO, &(&window.high - &window.low).shifted_right(4), bits)
                    .of_any_magnitude(self.rng)
        } else if self.scale.is_at_ends {
            window.near_end(self.rng)
        } else {
            window.notable(&self.known, self.rng)
        };
        let number = self.promised(index, chosen, number, (low, high));
        self.known.push(number.clone());
        number.into()
    }
}

/// Mostly leaves the members as they are, and otherwise gives them runs, pairs, a period, a mirror or an order.
fn repeat_some(members: &mut [Datum], rng: &mut Rng) {
    let length = members.len();
    let (way, few, lead) = (rng.u8(..20), rng.usize(1..5), rng.usize(..=length));
    let mut open: Vec<usize> = vec![0];
    for place in 1..length {
        let source = match way {
            0 | 1 if rng.usize(..2 << few) > 0 => place - 1,
            2 | 3 if place % 2 == 1 => place - 1,
            4 => place % (few + 1),
            5 => place.min(length - 1 - place),
            6 if place < lead => 0,
            // Like brackets, so that pairs cancel from the inside.
            7 if !open.is_empty() && (rng.bool() || open.len() >= length - place) => open.pop().unwrap_or(place),
            7 => {
                open.push(place);
                place
            }
            _ => place,
        };
        members[place] = members[source].clone();
    }
    match way {
        3 => rng.shuffle(members),
        8 | 9 => members.sort(),
        _ => {}
    }
    if way < 10 && rng.u8(..3) == 0 {
        members.reverse();
    }
}

impl Space {
    /// A random case that keeps the promises, with the header and the params of `setting` if that is given.
    pub(crate) fn draw(&self, scale: Scale, setting: Option<&Case>, rng: &mut Rng) -> Option<Case> {
        let is_setting: fn(&Entry) -> bool = |entry| entry.is_setting;
        self.draw_beside(scale, setting.map(|case| (case, is_setting)), rng)
    }

    /// The same, with those values of a case that pass a test.
    pub(crate) fn draw_beside(&self, scale: Scale, kept: Option<Kept<'_>>, rng: &mut Rng) -> Option<Case> {
        let value = |index: usize| {
            let entry = &self.entries[index];
            kept.filter(|(_, is_kept)| is_kept(entry) && entry.role != Role::Round)
                .map(|(case, _)| case.0[index].clone())
        };
        let mut known: Vec<Int> = rng.choice(self.landmarks.borrow().iter()).into_iter().cloned().collect();
        known.extend((0..self.entries.len()).filter_map(|index| value(index)?.as_number().cloned()));
        let mut drawer = Drawer { space: self, scale, rng, known, style: None };
        let base = (kept.map(|(case, _)| case), scale.portion);
        let case = self.build(base, value, |index, mould, chosen| drawer.entry(index, mould, chosen))?;
        self.repaired(case, true, rng)
    }

    /// The scale of the largest cases.
    pub(crate) fn top_scale(&self) -> Scale {
        fn widen(top: &mut Scale, mould: &Mould) {
            match mould {
                Mould::Number(low, high) => top.bits = top.bits.max(low.bits()).max(high.bits()),
                Mould::Letter(_) => {}
                Mould::Tuple(columns) => columns.iter().for_each(|own| widen(top, own)),
                Mould::List(list) => {
                    top.length = top.length.max(list.most.min(MOST_MEMBERS));
                    widen(top, list.member(0));
                }
            }
        }
        let mut top = Scale::new(0, 0);
        let mut chosen = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let mould = self.mould(index, &chosen, 1).filter(|_| entry.role != Role::Round);
            match &mould {
                Some(Mould::Number(_, high)) if entry.role == Role::Size => {
                    top.length = top.length.max(high.to_usize().unwrap_or(usize::MAX).min(MOST_MEMBERS));
                }
                Some(mould) => widen(&mut top, mould),
                // Its bounds need the lists, which are left empty here.
                None if entry.role != Role::Round => top.bits = top.bits.max(32),
                None => {}
            }
            let high = mould.and_then(|mould| mould.ends()).map_or(Int::ZERO, |(_, high)| high);
            chosen.push(if entry.is_number() { high.into() } else { Datum::list([]) });
        }
        Scale { param_bits: top.bits, ..top }
    }
}

/// A case, and which of its values are to be kept.
pub(crate) type Kept<'a> = (&'a Case, fn(&Entry) -> bool);
