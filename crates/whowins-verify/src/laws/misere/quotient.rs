//! Misère quotients, after Plambeck and Siegel (2008): each part has a value in a finite commutative monoid, a sum has
//! the product of its parts' values, and it is lost exactly when that is one of the *losing* elements.
//!
//! If play ends, that holds for all sums once
//!
//! 1. a part without a move has the value 1, which is not losing;
//! 2. no move leads from a losing value to another, whatever the value of the other parts;
//! 3. every other sum that has a move has one to a losing value.
//!
//! For 3, call y a *winning context* of a sum where some move in it leaves a value e with e·y losing. The value and the
//! winning contexts of a sum follow from those of its parts, so there are finitely many such pairs, and [`Sums`] lists
//! them. A pair is left out where another has its value and no more contexts: whatever fails with it fails with that.

use whowins_budget::{Budget, Meter, Reservation, Stop};

/// A multiplication table with its losing elements. Element 0 is the identity. Nothing here says that it is a monoid,
/// or is any game's quotient.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quotient {
    products: Vec<u16>,
    losing: Vec<bool>,
}

/// A set of elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contexts(Vec<u64>);

impl Contexts {
    fn those(order: usize, holds: impl Fn(u32) -> bool) -> Contexts {
        let mut words = vec![0; order.div_ceil(64)];
        (0..order).for_each(|element| words[element / 64] |= u64::from(holds(element as u32)) << (element % 64));
        Contexts(words)
    }

    /// Whether `element` is one of them.
    pub fn has(&self, element: u32) -> bool {
        self.0[element as usize / 64] >> (element % 64) & 1 == 1
    }

    fn is_within(&self, other: &Contexts) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }
}

impl Quotient {
    /// `products` has a row for each element; `None` where it has not, or holds something that is no element.
    pub fn new(products: Vec<u16>, losing: Vec<bool>) -> Option<Quotient> {
        let order = losing.len();
        let fits = products.len() == order * order && products.iter().all(|&product| usize::from(product) < order);
        (order > 0 && fits).then_some(Quotient { products, losing })
    }

    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.losing.len()
    }

    /// All its elements.
    pub fn elements(&self) -> std::ops::Range<u32> {
        0..self.order() as u32
    }

    /// The product of two elements.
    #[inline]
    pub fn times(&self, a: u32, b: u32) -> u32 {
        self.products[a as usize * self.order() + b as usize].into()
    }

    /// Whether the player to move loses a sum of this value.
    #[inline]
    pub fn is_losing(&self, element: u32) -> bool {
        self.losing[element as usize]
    }

    /// The winning contexts of a part whose moves leave `options`.
    pub fn winning(&self, options: &[u32], meter: &mut Meter) -> Result<Contexts, Stop> {
        meter.tick(2 + (self.order() * options.len()) as u64 / 4)?;
        Ok(Contexts::those(self.order(), |context| {
            options.iter().any(|&left| self.is_losing(self.times(left, context)))
        }))
    }

    /// The first context in which a part with this value and these `winning` contexts moves from a loss to a loss.
    pub fn clash(&self, value: u32, winning: &Contexts) -> Option<u32> {
        self.elements().find(|&context| winning.has(context) && self.is_losing(self.times(value, context)))
    }

    /// Whether it is a commutative monoid whose identity is not losing.
    pub(super) fn is_monoid(&self, budget: &Budget) -> Result<bool, Stop> {
        for a in self.elements() {
            budget.spend((self.order() * self.order()) as u64 / 4)?;
            let associates =
                |b| self.elements().all(|c| self.times(self.times(a, b), c) == self.times(a, self.times(b, c)));
            if self.times(0, a) != a || !self.elements().all(|b| self.times(a, b) == self.times(b, a) && associates(b))
            {
                return Ok(false);
            }
        }
        Ok(!self.is_losing(0))
    }
}

/// A sum of parts that all have a move.
struct Pair {
    value: u32,
    winning: Contexts,
    /// Its last part, and the pair that the others make up.
    part: usize,
    rest: Option<usize>,
}

/// The pairs that the sums of some parts can have, in the dictionary order of their parts, read from the last.
pub struct Sums {
    pairs: Vec<Pair>,
    /// The indices of the pairs, by value.
    having: Vec<Vec<usize>>,
    room: Reservation,
}

impl Sums {
    /// Those of no parts.
    pub fn new(quotient: &Quotient, budget: &Budget) -> Sums {
        Sums { pairs: Vec::new(), having: vec![Vec::new(); quotient.order()], room: budget.reservation() }
    }

    /// Adds a `part` that has a move. Where that breaks condition 3, it gives the parts of the first sum that does,
    /// last part first. Then, and after a stop, the part is not added.
    pub fn add(
        &mut self,
        quotient: &Quotient,
        part: usize,
        value: u32,
        winning: &Contexts,
        meter: &mut Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let (count, bytes) = (self.pairs.len(), self.room.bytes());
        let failure = self.close(quotient, Pair { value, winning: winning.clone(), part, rest: None }, meter);
        if failure != Ok(None) {
            self.pairs.truncate(count);
            self.having.iter_mut().for_each(|indices| indices.retain(|&index| index < count));
            self.room.resize(bytes)?;
        }
        failure
    }

    fn close(&mut self, quotient: &Quotient, alone: Pair, meter: &mut Meter) -> Result<Option<Vec<usize>>, Stop> {
        let (value, winning, part) = (alone.value, alone.winning.clone(), alone.part);
        let mut next = alone;
        loop {
            if !quotient.is_losing(next.value) && !next.winning.has(0) {
                let chain = std::iter::successors(Some(&next), |pair| pair.rest.map(|rest| &self.pairs[rest]));
                return Ok(Some(chain.map(|pair| pair.part).collect()));
            }
            let rest = next.rest.map_or(0, |rest| rest + 1);
            let is_needless = !self.keep(next, meter)? && rest == 0;
            let Some(other) = self.pairs.get(rest).filter(|_| !is_needless) else { return Ok(None) };
            meter.tick(5 + quotient.order() as u64 / 3)?;
            let wins = |y| other.winning.has(quotient.times(value, y)) || winning.has(quotient.times(other.value, y));
            let winning = Contexts::those(quotient.order(), wins);
            next = Pair { value: quotient.times(value, other.value), winning, part, rest: Some(rest) };
        }
    }

    /// Lists `pair`, unless one that is listed stands for it.
    fn keep(&mut self, pair: Pair, meter: &mut Meter) -> Result<bool, Stop> {
        let alike = &mut self.having[pair.value as usize];
        meter.tick(1 + alike.len() as u64 / 2)?;
        let is_new = !alike.iter().any(|&index| self.pairs[index].winning.is_within(&pair.winning));
        if is_new {
            self.room.grow((3 * size_of::<Pair>() + size_of_val(&pair.winning.0[..])) as u64)?;
            alike.push(self.pairs.len());
            self.pairs.push(pair);
        }
        Ok(is_new)
    }
}
