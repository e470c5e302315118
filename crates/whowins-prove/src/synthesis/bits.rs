//! Sets of examples.

/// One bit for each example. Spare bits are 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn none(examples: usize) -> Bits {
        Bits(vec![0; examples.div_ceil(64)])
    }

    pub fn of<T>(items: &[T], test: impl Fn(&T) -> bool) -> Bits {
        Bits(
            items
                .chunks(64)
                .map(|chunk| chunk.iter().rev().fold(0, |word, item| word << 1 | u64::from(test(item))))
                .collect(),
        )
    }

    /// The same set, for holding many others against it.
    pub fn sparse(&self) -> Sparse {
        Sparse(self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect())
    }

    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    fn join(&self, other: &Bits, join: fn(u64, u64) -> u64) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(&a, &b)| join(a, b)).collect())
    }

    pub fn and(&self, other: &Bits) -> Bits {
        self.join(other, |a, b| a & b)
    }

    pub fn or(&self, other: &Bits) -> Bits {
        self.join(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Bits) -> Bits {
        self.join(other, |a, b| a & !b)
    }

    /// Whether they have an example in common.
    pub fn meets(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    /// Whether it has every example of `other`.
    pub fn covers(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| b & !a == 0)
    }

    /// How many examples they have in common.
    pub fn shared(&self, other: &Bits) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }
}

/// The words of a set that are not 0, each with its place.
pub(super) struct Sparse(Vec<(usize, u64)>);

impl Sparse {
    pub fn words(&self) -> usize {
        self.0.len()
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|(_, word)| word.count_ones()).sum()
    }

    /// How many of its examples `other` has.
    #[inline]
    pub fn shared(&self, other: &Bits) -> u32 {
        self.0.iter().map(|&(place, word)| (word & other.0[place]).count_ones()).sum()
    }

    /// Whether `other` has its examples, where it has all or none. There must be one.
    #[inline]
    pub fn agreed(&self, other: &Bits) -> Option<bool> {
        let (place, word) = self.0[0];
        let has_some = word & other.0[place] != 0;
        let flip = if has_some { u64::MAX } else { 0 };
        self.0.iter().all(|&(place, word)| word & (other.0[place] ^ flip) == 0).then_some(has_some)
    }
}
