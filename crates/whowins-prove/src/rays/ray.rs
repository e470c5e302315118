//! One ray: tuples that follow one another by two kinds of step, mixed as evenly as can be.

use num_integer::Integer;

use super::floor::Floor;

/// The tuples `base + n · step + floor(n) · extra`, for n from `first` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ray {
    pub(super) base: Vec<i64>,
    pub(super) step: Vec<i64>,
    pub(super) extra: Vec<i64>,
    pub(super) floor: Floor,
    /// The least index.
    pub first: i64,
    /// Whether the formula must exclude the lower indices, which give tuples that could be taken for members.
    pub(super) is_cut: bool,
}

/// (whole + roots · √radicand) / divisor, in lowest terms. No square divides the radicand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Surd {
    pub whole: i64,
    pub roots: i64,
    pub radicand: i64,
    pub divisor: i64,
}

/// One coordinate of a ray: `times · ⌊n · slope + intercept⌋ + per_index · n + constant`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sequence {
    pub times: i64,
    pub slope: Surd,
    pub intercept: Surd,
    pub per_index: i64,
    pub constant: i64,
}

impl Surd {
    fn new(whole: i64, roots: i64, radicand: i64, divisor: i64) -> Surd {
        let outside = (1..=radicand.isqrt()).rfind(|root| radicand % (root * root) == 0).unwrap_or(0);
        let roots = roots * outside;
        let common = whole.gcd(&roots).gcd(&divisor);
        let radicand = radicand.checked_div(outside * outside).unwrap_or(0);
        Surd { whole: whole / common, roots: roots / common, radicand, divisor: divisor / common }
    }
}

pub(crate) fn difference(later: &[i64], earlier: &[i64]) -> Vec<i64> {
    later.iter().zip(earlier).map(|(later, earlier)| later - earlier).collect()
}

impl Ray {
    /// The simplest ray on which `points` are neighbours.
    pub(super) fn through(points: &[&[i64]], radicands: &[i64]) -> Option<Ray> {
        let steps = Vec::from_iter(points.windows(2).map(|pair| difference(pair[1], pair[0])));
        let (short, long) = (steps.iter().min()?, steps.iter().max()?);
        if steps.iter().any(|step| step != short && step != long) {
            return None;
        }
        let size = |point: &[i64]| point.iter().sum::<i64>() as f64;
        let mean_step = (size(points[steps.len()]) - size(points[0])) / steps.len() as f64;
        let near = (size(points[0]) / mean_step).round() as i64;
        // A root always has a plus sign, so either kind of step may have to be the one that is counted.
        let counting = |usual: &Vec<i64>, counted: &Vec<i64>| {
            let mut terms = vec![0];
            steps.iter().for_each(|step| terms.push(terms[terms.len() - 1] + i64::from(step != usual)));
            Some((Floor::fit(&terms, near, radicands)?, usual.clone(), difference(counted, usual)))
        };
        let (floor, index, step, extra) = if short == long {
            (Floor::ZERO, near, short.clone(), vec![0; short.len()])
        } else {
            let both = counting(short, long).into_iter().chain(counting(long, short));
            both.min_by_key(|(fitted, ..)| fitted.cost)
                .map(|(fitted, step, extra)| (fitted.floor, fitted.index, step, extra))?
        };
        let mut ray = Ray { base: vec![0; step.len()], step, extra, floor, first: index, is_cut: true };
        ray.base = difference(points[0], &ray.at(index));
        ray.index_form().map(|_| ray)
    }

    /// Its tuple number `n`.
    pub fn at(&self, n: i64) -> Vec<i64> {
        let floor = self.floor.at(n);
        (0..self.base.len()).map(|place| self.base[place] + n * self.step[place] + floor * self.extra[place]).collect()
    }

    /// Whether its direction is irrational.
    fn has_root(&self) -> bool {
        self.floor.radicand != 0
    }

    /// The same, begun as early as its tuples are members. No formula needs to exclude those that are not `possible`.
    pub(super) fn reaching_back(
        mut self,
        is_member: impl Fn(&[i64]) -> bool,
        possible: impl Fn(&[i64]) -> bool,
    ) -> Ray {
        while (self.first > 0 || !self.has_root()) && is_member(&self.at(self.first - 1)) {
            self.first -= 1;
        }
        if !self.has_root() {
            // The index is free, so it is chosen to leave no offset.
            let Floor { whole, offset, divisor, .. } = self.floor;
            let first = (0..divisor).find(|first| (offset + (self.first - first) * whole) % divisor == 0).unwrap_or(0);
            let shift = self.first - first;
            let (carry, offset) = (offset + shift * whole).div_mod_floor(&divisor);
            for (place, base) in self.base.iter_mut().enumerate() {
                *base += shift * self.step[place] + carry * self.extra[place];
            }
            (self.floor.offset, self.first) = (offset, first);
        }
        self.is_cut = (-64..self.first).map(|n| self.at(n)).any(|point| possible(&point) && !is_member(&point));
        self
    }

    /// Its coordinates as people write them.
    pub fn sequences(&self) -> Vec<Sequence> {
        let Floor { whole, radicand, offset, divisor, stride, phase } = self.floor;
        let sequence = |place: usize| {
            let (times, step) = (self.extra[place], self.step[place]);
            let within = if times > 0 { step.div_euclid(times) } else { 0 };
            Sequence {
                times,
                slope: Surd::new(whole * stride + within * divisor, stride, radicand, divisor),
                intercept: Surd::new(whole * phase + offset, phase, radicand, divisor),
                per_index: step - within * times,
                constant: self.base[place],
            }
        };
        (0..self.base.len()).map(sequence).collect()
    }
}
