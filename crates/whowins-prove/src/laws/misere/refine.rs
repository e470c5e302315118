//! Mends a guess at a quotient, after Plambeck and Siegel: find the first sum at which it fails, tell that sum from all
//! before it by counting its parts, work the outcomes out again, and merge what no context tells apart.
//!
//! Sums are ordered as in a dictionary, by their parts from the last. Every move leads to an earlier sum, so the guess
//! is right up to its first failure, and each mending moves that on.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Stop};
use whowins_verify::laws::misere::{Quotient, Sums};

use crate::obstacle::{Attempt, Obstacle};

/// No larger monoid is tried.
const LARGEST_ORDER: usize = 2048;
/// Nor one that has more elements before they are merged.
const LARGEST_EXPANSION: usize = 1 << 18;
/// How many different parts can be counted.
const COUNTERS: usize = 12;

/// For each part, what its moves leave: each the parts that have a move, by their indices.
pub(super) type Moves = [Vec<Box<[u32]>>];

/// A guess: a monoid whose elements are in the order of their first sums, and the value of each part.
#[derive(Clone)]
pub(super) struct Draft {
    pub quotient: Quotient,
    pub values: Vec<u32>,
}

/// All products of some values, in the order of their first sums.
pub(super) struct Products<T> {
    pub elements: Vec<T>,
    index: FxHashMap<T, u32>,
    /// The parts whose values are no products of earlier ones.
    pub generators: Vec<usize>,
    /// For each element but the identity: the last generator of its first sum, and the element that the rest is.
    steps: Vec<(usize, usize)>,
}

impl<T: Copy + Eq + std::hash::Hash> Products<T> {
    /// `None` where there are too many.
    pub fn of(identity: T, values: &[T], times: impl Fn(T, T) -> T, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let index = FxHashMap::from_iter([(identity, 0)]);
        let mut all = Products { elements: vec![identity], index, generators: Vec::new(), steps: vec![(0, 0)] };
        for (part, &value) in values.iter().enumerate() {
            meter.tick(2)?;
            if all.index.contains_key(&value) {
                continue;
            }
            let mut rest = 0;
            while let Some(&element) = all.elements.get(rest) {
                meter.tick(6)?;
                let product = times(element, value);
                if *all.index.entry(product).or_insert(all.elements.len() as u32) as usize == all.elements.len() {
                    all.elements.push(product);
                    all.steps.push((all.generators.len(), rest));
                }
                if all.elements.len() > LARGEST_EXPANSION {
                    return Ok(None);
                }
                rest += 1;
            }
            all.generators.push(part);
        }
        Ok(Some(all))
    }

    /// The generators in the first sum of the element at `place`, from the last, by their places among the generators.
    pub fn word(&self, mut place: usize) -> Vec<usize> {
        let mut word = Vec::new();
        while place != 0 {
            word.push(self.steps[place].0);
            place = self.steps[place].1;
        }
        word
    }

    /// Where `element` is.
    pub fn place(&self, element: T) -> usize {
        self.index[&element] as usize
    }
}

/// An element of the old monoid, with how many of each counted part the sum has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Counted {
    element: u32,
    counts: [u8; COUNTERS],
}

impl Draft {
    /// The quotient of no parts.
    pub fn trivial() -> Option<Draft> {
        Some(Draft { quotient: Quotient::new(vec![0], vec![false])?, values: Vec::new() })
    }

    /// The values that these moves leave, each once.
    pub fn options(&self, moves: &[Box<[u32]>], meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        meter.tick(2 + moves.len() as u64 + self.quotient.order() as u64 / 8)?;
        let mut is_left = vec![false; self.quotient.order()];
        for left in moves {
            let value = left.iter().fold(0, |total, &part| self.quotient.times(total, self.values[part as usize]));
            is_left[value as usize] = true;
        }
        Ok(self.quotient.elements().filter(|&value| is_left[value as usize]).collect())
    }

    /// The verifier's list of all sums, where the guess is right; else the parts of the first sum at which it fails.
    pub fn audit(&self, moves: &Moves, budget: &Budget) -> Result<Result<Sums, Vec<usize>>, Stop> {
        let Draft { quotient, values } = self;
        let meter = &mut budget.meter();
        let products = Products::of(0, values, |a, b| quotient.times(a, b), meter)?.ok_or(Stop::Memory)?;
        let mut sums = Sums::new(quotient, budget);
        let mut failures = Vec::new();
        let mut is_listing = true;
        for (part, &value) in values.iter().enumerate().filter(|&(part, _)| !moves[part].is_empty()) {
            let winning = quotient.winning(&self.options(&moves[part], meter)?, meter)?;
            if let Some(context) = quotient.clash(value, &winning) {
                let others = products.word(products.place(context)).into_iter().map(|place| products.generators[place]);
                let mut sum = Vec::from_iter(others.chain([part]));
                sum.sort_unstable_by(|a, b| b.cmp(a));
                failures.push(sum);
            }
            if is_listing && let Some(sum) = sums.add(quotient, part, value, &winning, meter)? {
                failures.push(sum);
                is_listing = false;
            }
        }
        Ok(failures.into_iter().min().map_or(Ok(sums), Err))
    }

    /// A guess that is right as far as this one, and at its first `failure` too.
    pub fn mended(&self, moves: &Moves, failure: &[usize], budget: &Budget) -> Attempt<Draft> {
        let runs = Vec::from_iter(failure.chunk_by(|a, b| a == b));
        if runs.len() > COUNTERS || failure.len() > 100 {
            return Err(Obstacle::GrowingQuotient);
        }
        // Beyond the number in the failure, a counter keeps only the parity.
        let times = |a: Counted, b: Counted| {
            let mut counts = [0; COUNTERS];
            for (counter, run) in runs.iter().enumerate() {
                let (count, enough) = (a.counts[counter] + b.counts[counter], run.len() as u8);
                counts[counter] = if count > enough { enough + (count - enough) % 2 } else { count };
            }
            Counted { element: self.quotient.times(a.element, b.element), counts }
        };
        let mut values = Vec::from_iter(self.values.iter().map(|&element| Counted { element, ..Counted::default() }));
        runs.iter().enumerate().for_each(|(counter, run)| values[run[0]].counts[counter] = 1);

        let meter = &mut budget.meter();
        let most = runs.iter().fold(self.quotient.order(), |most, run| most.saturating_mul(run.len() + 2));
        let mut room = budget.reserve(160 * most.min(LARGEST_EXPANSION) as u64)?;
        let products = Products::of(Counted::default(), &values, times, meter)?.ok_or(Obstacle::GrowingQuotient)?;
        let generators = Vec::from_iter(products.generators.iter().map(|&part| values[part]));
        room.grow((12 * products.elements.len() * generators.len()) as u64)?;
        let mut next = Vec::new();
        for &element in &products.elements {
            meter.tick(4 * generators.len() as u64)?;
            next.extend(generators.iter().map(|&generator| products.place(times(element, generator)) as u32));
        }

        let mut options = Vec::new();
        for &part in &products.generators {
            meter.tick(8 * moves[part].len() as u64)?;
            let value = |left: &[u32]| left.iter().map(|&part| values[part as usize]).fold(Counted::default(), times);
            let mut places = Vec::from_iter(moves[part].iter().map(|left| products.place(value(left))));
            places.sort_unstable();
            places.dedup();
            options.push(places);
        }
        let mut losing = vec![false];
        for place in 1..products.elements.len() {
            let word = products.word(place);
            let wins_at = |at: usize| {
                let others = word.iter().enumerate().filter(|&(other, _)| other != at);
                let rest = others.fold(0, |rest, (_, &generator)| next[rest * generators.len() + generator] as usize);
                let after = |left: usize| products.place(times(products.elements[rest], products.elements[left]));
                options[word[at]].iter().any(|&left| losing[after(left)])
            };
            meter.tick(word.iter().map(|&generator| 2 + 2 * options[generator].len() as u64).sum())?;
            let is_lost = !(0..word.len()).any(|at| (at == 0 || word[at] != word[at - 1]) && wins_at(at));
            losing.push(is_lost);
        }
        let classes = classes(&next, &losing, meter)?;
        let order = classes.iter().max().map_or(0, |&last| u64::from(last) + 1);
        room.grow(4 * order * order)?;
        let values = values.iter().map(|&value| classes[products.place(value)]).collect();
        Ok(Draft { quotient: merged(&products.steps, &next, &losing, &classes, meter)?, values })
    }
}

/// Moore's algorithm: numbers the elements alike that no context tells apart, in the order of their first.
fn classes(next: &[u32], losing: &[bool], meter: &mut Meter) -> Attempt<Vec<u32>> {
    let width = next.len() / losing.len();
    let mut classes = Vec::from_iter(losing.iter().map(|&loses| u32::from(loses)));
    let mut count = 0;
    loop {
        meter.tick((3 * losing.len() + next.len() / 2) as u64)?;
        let row = |(row, &own): (&[u32], &u32)| Vec::from_iter(row.iter().map(|&to| classes[to as usize]).chain([own]));
        let mut numbers = FxHashMap::default();
        let number = |row| {
            let fresh = numbers.len() as u32;
            *numbers.entry(row).or_insert(fresh)
        };
        classes = next.chunks(width).zip(&classes).map(row).map(number).collect();
        match numbers.len() {
            order if order > LARGEST_ORDER => return Err(Obstacle::GrowingQuotient),
            order if order == count => return Ok(classes),
            order => count = order,
        }
    }
}

/// The multiplication table of the `classes`.
fn merged(
    steps: &[(usize, usize)],
    next: &[u32],
    losing: &[bool],
    classes: &[u32],
    meter: &mut Meter,
) -> Attempt<Quotient> {
    let width = next.len() / losing.len();
    let mut firsts = Vec::new();
    for (place, &class) in classes.iter().enumerate() {
        firsts.extend((class as usize == firsts.len()).then_some(place));
    }
    let order = firsts.len();
    meter.tick((order * order / 2) as u64)?;
    let mut products = Vec::from_iter(0..order as u16);
    for &(generator, rest) in firsts[1..].iter().map(|&first| &steps[first]) {
        for other in 0..order {
            let so_far = firsts[usize::from(products[classes[rest] as usize * order + other])];
            products.push(classes[next[so_far * width + generator] as usize] as u16);
        }
    }
    Quotient::new(products, firsts.iter().map(|&first| losing[first]).collect()).ok_or(Obstacle::NoPattern)
}
