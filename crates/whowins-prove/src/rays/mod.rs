//! Thin sets of pairs or triples as a few *rays*, such as (⌊nφ⌋, ⌊nφ²⌋), and a few tuples beside those.
//!
//! This only fits: the prover puts rays from a table before the verifier, and `restate` has those from a theorem held
//! against it.

mod condition;
mod floor;
mod ray;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Stop};
use whowins_logic::Numeration;

pub(crate) use ray::difference;
pub use ray::{Ray, Sequence, Surd};

const MOST_RAYS: usize = 12;
const MOST_OTHERS: usize = 40;
/// A ray is fitted to at least and at most so many tuples.
const SAMPLE: std::ops::RangeInclusive<usize> = 6..=300;
/// The tuples of one direction are split into at most so many classes.
const MOST_CLASSES: i64 = 12;
const LARGEST_RADICAND: i64 = 200;

/// All the members of a set whose coordinates are below `side`.
pub(crate) struct Points {
    /// By their largest coordinate, and then in dictionary order. Only the sorted ones, where the order does not matter.
    pub tuples: Vec<Vec<i64>>,
    pub in_any_order: bool,
    side: i64,
}

/// A set of tuples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rays {
    /// The rays, by their first tuples.
    pub rays: Vec<Ray>,
    /// The members that are on none.
    pub others: Vec<Vec<i64>>,
    /// Whether all of these are sorted, and stand for each of their orders.
    pub in_any_order: bool,
}

fn largest(tuple: &[i64]) -> i64 {
    tuple.iter().copied().max().unwrap_or(0)
}

/// The numbers whose roots the numerations that pass `test` can express.
pub(crate) fn radicands(test: impl Fn(Numeration) -> bool) -> Vec<i64> {
    (2..=LARGEST_RADICAND).filter(|&radicand| Numeration::of_root(radicand as u64).is_some_and(&test)).collect()
}

impl Points {
    /// More members than this below `side` are no thin set.
    pub fn most(side: u64) -> usize {
        16 * side as usize
    }

    pub fn new(mut tuples: Vec<Vec<i64>>, side: u64) -> Points {
        let all: FxHashSet<&[i64]> = tuples.iter().map(Vec::as_slice).collect();
        let may_swap = |tuple: &Vec<i64>, place: usize| {
            let mut swapped = tuple.clone();
            swapped.swap(place - 1, place);
            all.contains(&swapped[..])
        };
        let in_any_order = tuples.iter().all(|tuple| (1..tuple.len()).all(|place| may_swap(tuple, place)));
        tuples.retain(|tuple| !in_any_order || tuple.is_sorted());
        tuples.sort_by_cached_key(|tuple| (largest(tuple), tuple.clone()));
        Points { tuples, in_any_order, side: side as i64 }
    }

    fn is_possible(&self, tuple: &[i64]) -> bool {
        tuple.iter().all(|&number| number >= 0) && (!self.in_any_order || tuple.is_sorted())
    }

    /// The tuples of `ray` that are within reach.
    fn on(&self, ray: &Ray) -> Vec<Vec<i64>> {
        (ray.first..ray.first + 8 * self.side)
            .map(|n| ray.at(n))
            .take_while(|tuple| largest(tuple) < self.side)
            .collect()
    }

    /// The simplest ray through the last of `left` on which all tuples are `members`.
    fn ray(
        &self,
        left: &[&[i64]],
        members: &FxHashSet<&[i64]>,
        radicands: &[i64],
        budget: &Budget,
    ) -> Result<Option<Ray>, Stop> {
        // Near the origin the directions are blurred.
        let far = &left[left.partition_point(|tuple| largest(tuple) < self.side / 8)..];
        let mut tried = Vec::new();
        for classes in 1..=MOST_CLASSES {
            for sharpness in [8, 64] {
                budget.spend(20 * far.len() as u64)?;
                for class in classes_of_last(&aligned(far, sharpness), classes) {
                    if class.len() < *SAMPLE.start() || tried.contains(&class) {
                        continue;
                    }
                    let sample = &class[class.len().saturating_sub(*SAMPLE.end())..];
                    budget.spend(50 * sample.len() as u64)?;
                    let is_member = |tuple: &[i64]| members.contains(tuple);
                    let found = Ray::through(sample, radicands)
                        .map(|ray| ray.reaching_back(is_member, |tuple| self.is_possible(tuple)));
                    if let Some(ray) = found.filter(|ray| self.on(ray).iter().all(|tuple| is_member(tuple))) {
                        return Ok(Some(ray));
                    }
                    tried.push(class);
                }
            }
        }
        Ok(None)
    }

    /// Rays that hold all but a few small tuples. Their slopes may have the roots of `radicands`.
    pub fn rays(&self, radicands: &[i64], budget: &Budget) -> Result<Option<Rays>, Stop> {
        let mut left = Vec::from_iter(self.tuples.iter().map(Vec::as_slice));
        let members = FxHashSet::from_iter(left.iter().copied());
        let mut rays = Vec::new();
        while left.last().is_some_and(|last| largest(last) >= self.side / 4) {
            let Some(ray) = self.ray(&left, &members, radicands, budget)?.filter(|_| rays.len() < MOST_RAYS) else {
                return Ok(None);
            };
            let covered = FxHashSet::from_iter(self.on(&ray));
            left.retain(|tuple| !covered.contains(*tuple));
            rays.push(ray);
        }
        rays.sort_by_key(|ray| ray.at(ray.first));
        let others = Vec::from_iter(left.into_iter().map(<[i64]>::to_vec));
        Ok((!rays.is_empty() && others.len() <= MOST_OTHERS).then_some(Rays {
            rays,
            others,
            in_any_order: self.in_any_order,
        }))
    }
}

/// The tuples whose direction is that of the last, to one part in `sharpness`.
pub(crate) fn aligned<'a>(tuples: &[&'a [i64]], sharpness: i64) -> Vec<&'a [i64]> {
    let Some(last) = tuples.last() else { return Vec::new() };
    let total = |tuple: &[i64]| tuple.iter().sum::<i64>();
    let is_aligned = |tuple: &&[i64]| {
        let scale = total(tuple) * total(last);
        tuple
            .iter()
            .zip(*last)
            .all(|(own, other)| (own * total(last) - other * total(tuple)).abs() * sharpness <= scale)
    };
    tuples.iter().copied().filter(is_aligned).collect()
}

/// For each way to split `tuples` by a remainder, the class of the last: by the place in the list, by one coordinate, by
/// the spread, and by all coordinates.
fn classes_of_last<'a>(tuples: &[&'a [i64]], modulus: i64) -> Vec<Vec<&'a [i64]>> {
    let Some(last) = tuples.last() else { return Vec::new() };
    let agrees = |tuple: &[i64], place: usize| (tuple[place] - last[place]) % modulus == 0;
    let spread = |tuple: &[i64]| tuple[tuple.len() - 1] - tuple[0];
    let those = |test: &dyn Fn(&[i64]) -> bool| Vec::from_iter(tuples.iter().copied().filter(|tuple| test(tuple)));
    let mut classes =
        vec![tuples.iter().copied().skip((tuples.len() - 1) % modulus as usize).step_by(modulus as usize).collect()];
    classes.extend((0..last.len()).map(|place| those(&|tuple| agrees(tuple, place))));
    classes.push(those(&|tuple| (spread(tuple) - spread(last)) % modulus == 0));
    classes.push(those(&|tuple| (0..last.len()).all(|place| agrees(tuple, place))));
    classes
}

impl Rays {
    /// Whether some ray is no plain line, so that its tuples say more than a formula does.
    pub fn has_floors(&self) -> bool {
        self.rays.iter().any(|ray| ray.floor != floor::Floor::ZERO)
    }

    /// The numeration that an irrational direction needs, if there is one.
    pub fn numeration(&self) -> Option<Numeration> {
        self.rays.iter().find_map(|ray| Numeration::of_root(ray.floor.radicand as u64))
    }
}

#[cfg(test)]
mod tests {
    use whowins_rules::{Calculator, Int};

    use super::*;

    #[test]
    fn the_formula_and_the_sequences_give_the_points_of_random_rays() {
        let budget = whowins_testkit::budget();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut calculator = Calculator::new(&[], &budget);
        let value =
            |surd: Surd| (surd.whole as f64 + surd.roots as f64 * (surd.radicand as f64).sqrt()) / surd.divisor as f64;
        for round in 0..60 {
            let slope = [0.5, 2.0 / 3.0, 1.0, 2f64.sqrt(), (5f64.sqrt() - 1.0) / 2.0, 2.0 - 3f64.sqrt()][round % 6];
            let [times, step, base] = [1..4, 1..4, 0..5].map(|range| [(); 2].map(|()| rng.i64(range.clone())));
            let point = |n: i64| {
                let floor = (n as f64 * slope + 1e-9) as i64;
                vec![base[0] + step[0] * n + times[0] * floor, base[1] + (step[0] + step[1] + 9) * n + times[1] * floor]
            };
            if times[0] * (step[0] + step[1] + 9) == times[1] * step[0] {
                continue;
            }
            let points = Vec::from_iter((rng.i64(0..3)..).map(point).take_while(|point| largest(point) < 3000));
            let rays = Points::new(points.clone(), 3000).rays(&radicands(|_| true), &budget).unwrap().unwrap();
            let formula = rays.formula(2);
            for (x, y) in (0..30).flat_map(|x| (0..120).map(move |y| (x, y))) {
                let holds = calculator.at(&[Int::from(x), y.into()]).cond(&formula);
                assert_eq!(holds, Ok(points.contains(&vec![x, y])), "round {round} at ({x}, {y}): {rays:?}");
            }
            for (ray, n) in rays.rays.iter().flat_map(|ray| (ray.first..40).map(move |n| (ray, n))) {
                let term = |own: Sequence| {
                    let floor = (n as f64 * value(own.slope) + value(own.intercept) + 1e-9).floor() as i64;
                    own.times * floor + own.per_index * n + own.constant
                };
                assert_eq!(Vec::from_iter(ray.sequences().into_iter().map(term)), ray.at(n), "round {round}");
            }
        }
    }
}
