//! The members of a list or a text. They are shared and never change, so a slice copies nothing.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use whowins_budget::Reservation;

use super::Datum;

/// The characters of a text.
pub type Text = Sequence<char>;
/// The members of a list or a tuple.
pub type List = Sequence<Datum>;

/// What one sequence keeps on the heap beside its members.
pub(super) const HEADER_BYTES: u64 = 96;

/// What a sequence is made of: a character, or a value.
pub trait Member: Clone + Ord {
    /// What it counts towards [`MAX_MEMBERS`](crate::limits::MAX_MEMBERS): 1, and all that it holds.
    fn size(&self) -> u64;
    /// The bytes that it keeps on the heap, and that no budget pays for yet.
    fn unpaid_bytes(&self) -> u64;
    /// The text or the list with these members.
    fn whole(members: Sequence<Self>) -> Datum;
    /// Member `index` as a value.
    fn value(members: &Sequence<Self>, index: usize) -> Datum;
}

/// Members in order. It is used as a slice.
#[derive(Clone)]
pub struct Sequence<T> {
    stored: Arc<Stored<T>>,
    start: u32,
    len: u32,
}

struct Stored<T> {
    members: Box<[T]>,
    /// The total of the members' sizes.
    size: u64,
    payer: Payer,
}

pub(super) enum Payer {
    /// It is short, and whatever comes to hold it pays these bytes.
    Holder(u64),
    Itself {
        _room: Reservation,
    },
}

impl<T: Member> Sequence<T> {
    /// The caller keeps to the limit on a value's size, which is far below 2³².
    pub(super) fn new(members: Vec<T>, size: u64, payer: Payer) -> Sequence<T> {
        let len = members.len() as u32;
        Sequence { stored: Arc::new(Stored { members: members.into(), size, payer }), start: 0, len }
    }

    /// The members at these places, which must be within it.
    #[must_use]
    pub fn slice(&self, places: Range<usize>) -> Sequence<T> {
        let len = self[places.clone()].len() as u32;
        Sequence { stored: Arc::clone(&self.stored), start: self.start + places.start as u32, len }
    }

    /// The total of the members' sizes.
    pub fn size(&self) -> u64 {
        let Stored { members, size, .. } = &*self.stored;
        match self.len() {
            len if len == members.len() => *size,
            len if *size == members.len() as u64 => len as u64,
            _ => self.iter().map(Member::size).sum(),
        }
    }

    /// Each member as a value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Datum> + '_ {
        (0..self.len()).map(|index| T::value(self, index))
    }

    fn unpaid_bytes(&self) -> u64 {
        if let Payer::Holder(bytes) = self.stored.payer { bytes } else { 0 }
    }
}

/// For members whose number is bounded by something that is paid for already.
impl<T: Member> FromIterator<T> for Sequence<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Sequence<T> {
        let members: Vec<T> = members.into_iter().collect();
        let size = members.iter().map(Member::size).sum();
        let held: u64 = members.iter().map(Member::unpaid_bytes).sum();
        let bytes = HEADER_BYTES + size_of_val(&members[..]) as u64 + held;
        Sequence::new(members, size, Payer::Holder(bytes))
    }
}

impl Member for char {
    fn size(&self) -> u64 {
        1
    }

    fn unpaid_bytes(&self) -> u64 {
        0
    }

    fn whole(members: Text) -> Datum {
        Datum::Text(members)
    }

    fn value(members: &Text, index: usize) -> Datum {
        Datum::Text(members.slice(index..index + 1))
    }
}

impl Member for Datum {
    #[inline]
    fn size(&self) -> u64 {
        1 + match self {
            Datum::Number(value) => value.heap_bytes() / 8,
            Datum::Truth(_) => 0,
            Datum::Text(text) => text.size(),
            Datum::Tuple(members) | Datum::List(members) => members.size(),
            Datum::Set(set) => set.runs().len() as u64,
        }
    }

    #[inline]
    fn unpaid_bytes(&self) -> u64 {
        match self {
            Datum::Number(value) => value.heap_bytes(),
            Datum::Truth(_) => 0,
            Datum::Text(text) => text.unpaid_bytes(),
            Datum::Tuple(members) | Datum::List(members) => members.unpaid_bytes(),
            Datum::Set(set) => HEADER_BYTES + size_of_val(set.runs()) as u64,
        }
    }

    fn whole(members: List) -> Datum {
        Datum::List(members)
    }

    fn value(members: &List, index: usize) -> Datum {
        members[index].clone()
    }
}

impl<T> Deref for Sequence<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.stored.members[self.start as usize..][..self.len as usize]
    }
}

impl<T: Eq> PartialEq for Sequence<T> {
    fn eq(&self, other: &Sequence<T>) -> bool {
        let is_same = Arc::ptr_eq(&self.stored, &other.stored) && (self.start, self.len) == (other.start, other.len);
        is_same || **self == **other
    }
}

impl<T: Eq> Eq for Sequence<T> {}

impl<T: Ord> Ord for Sequence<T> {
    fn cmp(&self, other: &Sequence<T>) -> Ordering {
        (**self).cmp(&**other)
    }
}

impl<T: Ord> PartialOrd for Sequence<T> {
    fn partial_cmp(&self, other: &Sequence<T>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Hash> Hash for Sequence<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
