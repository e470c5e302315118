//! The lists and texts that a program makes. Each is a run of words, and a word is a number or a reference.
//!
//! A reference says what it refers to, so nothing here needs a type. The heap is a stack: what a round of a loop or a
//! position has put on it is given back at once.

use std::cmp::Ordering;
use std::ops::Range;

use whowins_analysis::LIMIT;
use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::{Datum, Int, IntSet};

use crate::Refusal;

/// A reference is this bit, above every number; then its kind, its address and its length.
const TAG: i64 = 1 << 62;
/// The bits of an address, and of a length.
pub(crate) const FIELD_BITS: i64 = 30;
/// The greatest address, and the greatest length.
pub(crate) const MOST_WORDS: i64 = (1 << FIELD_BITS) - 1;

/// What a run of words stands for. A text holds codes of characters, and a set rising numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    List,
    Text,
    Tuple,
    Set,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::List, Kind::Text, Kind::Tuple, Kind::Set];

    /// The bits that all its references share.
    pub fn tag(self) -> i64 {
        TAG | (self as i64) << (2 * FIELD_BITS)
    }

    pub fn of(datum: &Datum) -> Kind {
        match datum {
            Datum::Text(_) => Kind::Text,
            Datum::Tuple(_) => Kind::Tuple,
            Datum::Set(_) => Kind::Set,
            _ => Kind::List,
        }
    }
}

#[inline]
pub(super) fn is_reference(word: i64) -> bool {
    word >= TAG
}

#[inline]
pub(super) fn kind_of(reference: i64) -> Kind {
    Kind::ALL[(reference >> (2 * FIELD_BITS) & 3) as usize]
}

#[inline]
pub(super) fn places_of(reference: i64) -> Range<usize> {
    let address = (reference >> FIELD_BITS & MOST_WORDS) as usize;
    address..address + (reference & MOST_WORDS) as usize
}

#[inline]
pub(super) fn reference(kind: Kind, places: Range<usize>) -> i64 {
    kind.tag() | (places.start as i64) << FIELD_BITS | places.len() as i64
}

/// A number of the rules as a word.
pub(crate) fn word_of(number: &Int) -> Result<i64, Refusal> {
    number.to_i64().filter(|word| (-LIMIT..=LIMIT).contains(word)).ok_or(Refusal::Unsure)
}

pub(super) struct Heap {
    pub words: Vec<i64>,
    /// The words below this are in use.
    pub top: usize,
    memory: Reservation,
}

impl Heap {
    pub fn new(budget: &Budget) -> Heap {
        Heap { words: Vec::new(), top: 0, memory: budget.reservation() }
    }

    #[inline]
    pub fn allocate(&mut self, len: usize) -> Result<Range<usize>, Stop> {
        let end = self.top.saturating_add(len);
        if end > self.words.len() {
            self.enlarge(end)?;
        }
        Ok(std::mem::replace(&mut self.top, end)..end)
    }

    #[cold]
    fn enlarge(&mut self, end: usize) -> Result<(), Stop> {
        if end > MOST_WORDS as usize {
            return Err(Stop::Memory);
        }
        let more = end - self.words.len();
        self.memory.make_room(&mut self.words, more)?;
        self.words.resize(self.words.capacity().min(MOST_WORDS as usize), 0);
        Ok(())
    }

    #[inline]
    pub fn members(&self, reference: i64) -> &[i64] {
        &self.words[places_of(reference)]
    }

    pub fn concat(&mut self, a: i64, b: i64) -> Result<i64, Stop> {
        let (first, second) = (places_of(a), places_of(b));
        let places = self.allocate(first.len() + second.len())?;
        self.words.copy_within(second, places.start + first.len());
        self.words.copy_within(first, places.start);
        Ok(reference(kind_of(a), places))
    }

    /// A sorted copy.
    pub fn sorted(&mut self, list: i64, keeps_repeats: bool, meter: &mut Meter) -> Result<i64, Stop> {
        let mut places = self.allocate(places_of(list).len())?;
        self.words.copy_within(places_of(list), places.start);
        // The members refer only to what lies below the copy.
        let (below, copy) = self.words[..places.end].split_at_mut(places.start);
        let mut looked_at = copy.len() as u64;
        if copy.first().is_some_and(|&first| is_reference(first)) {
            copy.sort_unstable_by(|&a, &b| compare(below, a, b, &mut looked_at));
        } else {
            copy.sort_unstable();
        }
        if !keeps_repeats {
            places.end = places.start;
            for index in 0..copy.len() {
                let kept = places.len();
                if kept == 0 || compare(below, copy[kept - 1], copy[index], &mut looked_at).is_ne() {
                    copy[kept] = copy[index];
                    places.end += 1;
                }
            }
        }
        meter.tick(looked_at / 2)?;
        Ok(reference(kind_of(list), places))
    }

    /// The value that a word stands for. A condition comes back as the number 0 or 1.
    pub fn read(&self, word: i64, room: &mut Reservation) -> Result<Datum, Stop> {
        if !is_reference(word) {
            return Ok(Datum::Number(word.into()));
        }
        let words = self.members(word).iter().copied();
        room.grow((2 * size_of::<Datum>() * (4 + words.len())) as u64)?;
        Ok(match kind_of(word) {
            Kind::Text => Datum::Text(words.filter_map(|code| char::from_u32(code as u32)).collect()),
            Kind::Set => Datum::Set(words.map(Int::from).collect::<IntSet>()),
            Kind::List => Datum::List(words.map(|member| self.read(member, room)).collect::<Result<_, _>>()?),
            Kind::Tuple => Datum::Tuple(words.map(|member| self.read(member, room)).collect::<Result<_, _>>()?),
        })
    }

    /// The word for a value.
    pub fn write(&mut self, datum: &Datum) -> Result<i64, Refusal> {
        let places = match datum {
            Datum::Number(number) => return word_of(number),
            Datum::Truth(holds) => return Ok((*holds).into()),
            Datum::Text(text) => self.filled(text.len(), text.iter(), |_, &letter| Ok(u32::from(letter).into()))?,
            Datum::List(members) | Datum::Tuple(members) => self.filled(members.len(), members.iter(), Heap::write)?,
            Datum::Set(set) => {
                let count = set.count().to_usize().ok_or(Refusal::Unsure)?;
                self.filled(count, set.iter(), |_, number| word_of(&number))?
            }
        };
        Ok(reference(Kind::of(datum), places))
    }

    fn filled<T>(
        &mut self,
        len: usize,
        members: impl Iterator<Item = T>,
        write: impl Fn(&mut Heap, T) -> Result<i64, Refusal>,
    ) -> Result<Range<usize>, Refusal> {
        let places = self.allocate(len)?;
        for (place, member) in places.clone().zip(members) {
            self.words[place] = write(self, member)?;
        }
        Ok(places)
    }
}

/// Dictionary order, of words that refer to `heap`. It counts the words that it looks at.
pub(super) fn compare(heap: &[i64], a: i64, b: i64, looked_at: &mut u64) -> Ordering {
    *looked_at += 1;
    if !is_reference(a) || !is_reference(b) {
        return a.cmp(&b);
    }
    let (a, b) = (&heap[places_of(a)], &heap[places_of(b)]);
    let mut orders = a.iter().zip(b).map(|(&a, &b)| compare(heap, a, b, looked_at));
    orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}
