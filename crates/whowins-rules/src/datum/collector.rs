//! Builds a list or a text within the limit on one value, and within a budget.

use whowins_budget::{Meter, Reservation, Stop};
use whowins_words::words;

use super::sequence::{HEADER_BYTES, Member, Payer, Sequence};
use crate::limits::{MAX_MEMBERS, TOO_LARGE};
use crate::sort::sort;
use crate::{Diagnostic, Error, Span};

/// A sequence of more bytes than this holds a reservation of its own.
const SHORT_BYTES: u64 = 1024;

/// Members on their way to a [`Sequence`]. Each is paid for before it is stored.
pub struct Collector<T> {
    members: Vec<T>,
    size: u64,
    /// What the members keep on the heap, unpaid.
    held_bytes: u64,
    room: Option<Reservation>,
    /// What is blamed if the sequence is too large.
    span: Span,
}

impl<T: Member> Collector<T> {
    /// No members yet.
    pub fn new(span: Span) -> Collector<T> {
        Collector { members: Vec::new(), size: 0, held_bytes: 0, room: None, span }
    }

    /// Ready for `count` members whose sizes add up to `size`. What cannot fit is refused before any work is done.
    pub fn expecting(count: u64, size: u64, span: Span, meter: &mut Meter) -> Result<Collector<T>, Error> {
        let mut collector = Collector::new(span);
        collector.keep_to_limit(size.max(count))?;
        meter.tick(2 + size / 8)?;
        collector.make_room(count as usize, meter)?;
        Ok(collector)
    }

    fn keep_to_limit(&self, size: u64) -> Result<(), Diagnostic> {
        if size <= MAX_MEMBERS {
            return Ok(());
        }
        let hint = words!(
            "one value may hold {MAX_MEMBERS} members, those of the lists and texts in it included",
            "一个值最多包含 {MAX_MEMBERS} 个元素，其中的列表和字符串的元素也算在内"
        );
        Err(Diagnostic::at(self.span, TOO_LARGE).hint(hint))
    }

    fn bytes(&self, capacity: usize) -> u64 {
        HEADER_BYTES + (capacity * size_of::<T>()) as u64 + self.held_bytes
    }

    fn make_room(&mut self, more: usize, meter: &Meter) -> Result<(), Stop> {
        let needed = self.members.len() + more;
        let present = self.members.capacity();
        let capacity = if needed > present { needed.max(2 * present).max(4) } else { present };
        let bytes = self.bytes(capacity);
        if bytes > self.room.as_ref().map_or(SHORT_BYTES, Reservation::bytes) {
            // A little ahead, so that not every small member needs a visit to the budget.
            let ahead = bytes + self.held_bytes / 8;
            self.room.get_or_insert_with(|| meter.budget().reservation()).resize(ahead)?;
        }
        self.members.try_reserve_exact(capacity - self.members.len()).map_err(|_| Stop::Memory)
    }

    /// Adds one member.
    #[inline]
    pub fn push(&mut self, member: T, meter: &mut Meter) -> Result<(), Error> {
        self.extend(std::slice::from_ref(&member), meter)
    }

    /// Adds several members.
    #[inline]
    pub fn extend(&mut self, members: &[T], meter: &mut Meter) -> Result<(), Error> {
        meter.tick(1 + members.len() as u64 / 2)?;
        for member in members {
            self.size += member.size();
            self.held_bytes += member.unpaid_bytes();
        }
        self.keep_to_limit(self.size)?;
        self.make_room(members.len(), meter)?;
        self.members.extend_from_slice(members);
        Ok(())
    }

    /// Puts the members in rising order.
    pub fn sort(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick(self.size)?;
        sort(&mut self.members, meter)
    }

    /// Keeps one of each run of equal members.
    pub fn dedup(&mut self) {
        self.members.dedup();
        self.size = self.members.iter().map(Member::size).sum();
    }

    /// The members, in the order that they have now.
    pub fn finish(mut self) -> Sequence<T> {
        let bytes = self.bytes(self.members.len());
        let payer = match self.room.take() {
            Some(mut room) => {
                // Giving back cannot fail.
                let _ = room.resize(bytes.min(room.bytes()));
                Payer::Itself { _room: room }
            }
            None => Payer::Holder(bytes),
        };
        Sequence::new(self.members, self.size, payer)
    }
}
