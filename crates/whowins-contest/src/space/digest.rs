//! How large a case is, and a mark by which it is known again.

use std::hash::{DefaultHasher, Hash, Hasher};

use whowins_rules::format::Slot;
use whowins_rules::{Datum, Int};

use super::{Case, Role, Space, value};

/// A place in the order of "least".
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    /// About how many numbers and characters there are.
    pub(crate) bulk: usize,
    /// The largest number, without its sign.
    pub(crate) height: Int,
    /// Of all numbers, and the codes of all characters.
    total: Int,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Digest {
    pub(crate) size: Size,
    /// The length of the longest list or text.
    pub(crate) length: usize,
    /// The bits of the largest number that is no size: outside the params, and in them.
    pub(crate) bits: [u64; 2],
    /// By [`Level`](super::Level): the bulk that is read there, and a hash of all that is read up to there.
    pub(crate) bulks: [usize; 3],
    pub(crate) marks: [u64; 3],
}

/// One value, with its measures.
#[derive(Clone)]
pub(super) struct Measured {
    value: Datum,
    size: Size,
    length: usize,
    hash: u64,
}

impl Measured {
    fn of(value: &Datum) -> Measured {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        let size = Size { bulk: value::bulk(value), ..Size::default() };
        let mut measured = Measured { value: value.clone(), size, length: 0, hash: hasher.finish() };
        measured.add(value);
        measured
    }

    fn add(&mut self, value: &Datum) {
        let Size { height, total, .. } = &mut self.size;
        match value {
            Datum::Number(number) => {
                let number = number.abs();
                *total = &*total + &number;
                *height = number.max(std::mem::take(height));
            }
            Datum::Text(text) => {
                *total = &*total + text.iter().map(|&letter| i64::from(u32::from(letter))).sum::<i64>()
            }
            other => other.as_list().into_iter().flat_map(|list| list.iter()).for_each(|member| self.add(member)),
        }
        if !matches!(value, Datum::Tuple(_)) {
            self.length = self.length.max(value::length(value).unwrap_or(0));
        }
    }
}

impl Digest {
    /// Equal cases have the same, and others all but never.
    pub(crate) fn mark(&self) -> u64 {
        self.marks[2]
    }
}

impl Space {
    pub(crate) fn digest(&self, case: &Case) -> Digest {
        let mut measured = self.measured.borrow_mut();
        let mut digest = Digest::default();
        let mut hashers = [(); 3].map(|()| DefaultHasher::new());
        for (index, (entry, value)) in self.entries.iter().zip(&case.0).enumerate() {
            if measured.get(index).is_none_or(|last| last.value != *value) {
                self.spend(10 + 3 * value::bulk(value));
                let known = measured.len();
                measured.splice(index..known.min(index + 1), [Measured::of(value)]);
            }
            let Measured { size, length, hash, .. } = &measured[index];
            digest.size = Size {
                bulk: digest.size.bulk + size.bulk,
                height: digest.size.height.max(size.height.clone()),
                total: &digest.size.total + &size.total,
            };
            digest.length = digest.length.max(*length);
            if entry.role != Role::Size {
                let bits = &mut digest.bits[usize::from(matches!(entry.slot, Slot::Param(_)))];
                *bits = size.height.bits().max(*bits);
            }
            digest.bulks[entry.level as usize] += size.bulk;
            hashers[entry.level as usize..].iter_mut().for_each(|hasher| hasher.write_u64(*hash));
        }
        Digest { marks: hashers.map(|hasher| hasher.finish()), ..digest }
    }
}
