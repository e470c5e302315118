//! Accounting for memory, so that oversized work stops before the allocator aborts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Stop;

#[derive(Debug)]
pub(crate) struct Pool {
    limit: u64,
    used: AtomicU64,
}

impl Pool {
    pub(crate) fn new(limit: u64) -> Arc<Pool> {
        Arc::new(Pool { limit, used: AtomicU64::new(0) })
    }

    pub(crate) fn limit(&self) -> u64 {
        self.limit
    }

    pub(crate) fn left(&self) -> u64 {
        self.limit - self.used.load(Relaxed)
    }
}

/// Bytes set aside from a budget. Keep it beside the data that it pays for.
#[derive(Debug)]
pub struct Reservation {
    pool: Arc<Pool>,
    bytes: u64,
}

impl Reservation {
    pub(crate) fn empty(pool: &Arc<Pool>) -> Reservation {
        Reservation { pool: Arc::clone(pool), bytes: 0 }
    }

    /// The bytes now held.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Holds exactly `bytes` from now on; on failure it holds what it did.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        let held = self.bytes;
        let limit = self.pool.limit;
        let change = |used: u64| (used - held).checked_add(bytes).filter(|&total| total <= limit);
        self.pool.used.fetch_update(Relaxed, Relaxed, change).map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    /// Holds `bytes` more.
    pub fn grow(&mut self, bytes: u64) -> Result<(), Stop> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Makes room in `list` for `more` items, paying for the growth first.
    #[inline]
    pub fn make_room<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if list.capacity() - list.len() >= more { Ok(()) } else { self.enlarge(list, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let wanted = list.len().saturating_add(more).max(list.capacity() + list.capacity() / 2).max(16);
        self.grow(((wanted - list.capacity()) as u64).saturating_mul(size_of::<T>() as u64))?;
        list.try_reserve_exact(wanted - list.len()).map_err(|_| Stop::Memory)
    }

    /// Pushes `item`, paying for any growth first.
    #[inline]
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.make_room(list, 1)?;
        list.push(item);
        Ok(())
    }

    /// A list of `len` copies of `item`, paid for.
    pub fn filled<T: Clone>(&mut self, item: T, len: usize) -> Result<Vec<T>, Stop> {
        let mut list = Vec::new();
        self.make_room(&mut list, len)?;
        list.resize(len, item);
        Ok(list)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}
