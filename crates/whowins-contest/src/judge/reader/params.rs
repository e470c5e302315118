//! Tells which cases have the same params. A value is looked at once, when it is read, however many cases share it.

use rustc_hash::FxHashMap;
use whowins_budget::{Reservation, Stop};
use whowins_rules::{Overrides, ParamValue, Setup};

/// What one entry of a map takes, beside its key.
const ENTRY_BYTES: usize = 64;

pub(super) struct Params {
    /// As they were read last.
    pub(super) overrides: Overrides,
    /// For each param, a number that only equal values share; 0 where no case has read it.
    labels: Vec<usize>,
    known_values: FxHashMap<ParamValue, usize>,
    known_labels: FxHashMap<Vec<usize>, usize>,
    /// The entry of the last case, unless a param was read since.
    entry: Option<usize>,
}

impl Params {
    pub(super) fn new(setup: &Setup) -> Params {
        Params {
            overrides: setup.overrides.clone(),
            labels: vec![0; setup.overrides.len()],
            known_values: FxHashMap::default(),
            known_labels: FxHashMap::default(),
            entry: None,
        }
    }

    /// Gives a param a value for all cases.
    pub(super) fn fix(&mut self, index: usize, value: ParamValue) {
        self.overrides[index] = Some(value);
    }

    /// Gives a param a value until it is read again.
    pub(super) fn change(&mut self, index: usize, value: ParamValue, room: &mut Reservation) -> Result<(), Stop> {
        let fresh = self.known_values.len() + 1;
        let known = self.known_values.entry(value);
        self.overrides[index] = Some(known.key().clone());
        self.labels[index] = *known.or_insert(fresh);
        self.entry = None;
        if self.labels[index] == fresh { room.grow(2 * ENTRY_BYTES as u64) } else { Ok(()) }
    }

    /// The index in `distinct` of the present values, which it adds if they are new.
    pub(super) fn entry(&mut self, distinct: &mut Vec<Overrides>, room: &mut Reservation) -> Result<usize, Stop> {
        let entry = match self.entry.or_else(|| self.known_labels.get(&self.labels).copied()) {
            Some(known) => known,
            None => {
                room.grow((2 * ENTRY_BYTES + size_of_val(&self.labels[..]) + size_of_val(&self.overrides[..])) as u64)?;
                room.push(distinct, self.overrides.clone())?;
                self.known_labels.insert(self.labels.clone(), distinct.len() - 1);
                distinct.len() - 1
            }
        };
        self.entry = Some(entry);
        Ok(entry)
    }
}
