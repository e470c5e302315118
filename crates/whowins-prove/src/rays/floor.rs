//! Sequences ⌊nθ + ρ⌋ whose θ is rational or quadratic, and the simplest one that some terms allow.

use num_integer::Integer;

/// No slope with a larger denominator is tried, nor an intercept with a larger `stride`.
const LARGEST_DIVISOR: i64 = 24;
const LARGEST_STRIDE: i64 = 12;
/// Some intercept fits any few terms, so each unit of a stride needs so many.
const TERMS_PER_STRIDE: usize = 10;

/// ⌊(whole · m + √radicand · m + offset) / divisor⌋, where m = stride · n + phase. With a root, m must be natural.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Floor {
    pub whole: i64,
    /// 0, or no square.
    pub radicand: i64,
    pub offset: i64,
    pub divisor: i64,
    pub stride: i64,
    pub phase: i64,
}

/// A sequence, and the index of the first term that it was fitted to.
pub(super) struct Fitted {
    pub floor: Floor,
    pub index: i64,
    /// About how many slopes are simpler.
    pub cost: i64,
}

impl Floor {
    pub const ZERO: Floor = Floor { whole: 0, radicand: 0, offset: 0, divisor: 1, stride: 1, phase: 0 };

    /// Its term number `n`, as its formula with `isqrt` gives it.
    pub fn at(&self, n: i64) -> i64 {
        let m = self.stride * n + self.phase;
        (self.whole * m + (self.radicand * m * m).isqrt() + self.offset).div_euclid(self.divisor)
    }

    fn slope(&self) -> f64 {
        (self.whole as f64 + (self.radicand as f64).sqrt()) * self.stride as f64 / self.divisor as f64
    }

    /// About how many slopes are simpler, judged by the leading factor and the discriminant of its equation.
    fn cost(&self) -> i64 {
        let Floor { whole, radicand, divisor, .. } = *self;
        if radicand == 0 {
            return divisor * divisor;
        }
        let common = (divisor * divisor).gcd(&(2 * whole * divisor)).gcd(&(whole * whole - radicand));
        (divisor * divisor / common) * (4 * radicand * divisor * divisor / (common * common))
    }

    /// Whether its terms from `index` on rise as `terms` do.
    fn rises_as(&self, terms: &[i64], index: i64) -> bool {
        (index..).zip(terms).all(|(n, term)| self.at(n) - self.at(index) == term - terms[0])
    }

    /// The simplest sequence that rises as `terms` do, unless chance would explain it. The first term is about number
    /// `near`, and the slope may have the root of one of `radicands`.
    pub fn fit(terms: &[i64], near: i64, radicands: &[i64]) -> Option<Fitted> {
        let (low, high) = slopes_allowed(terms)?;
        let slopes = [0].iter().chain(radicands).flat_map(|&radicand| {
            (1..=LARGEST_DIVISOR).map(move |divisor| {
                let whole = (low * divisor as f64 - (radicand as f64).sqrt()).floor() as i64 + 1;
                Floor { whole, radicand, divisor, ..Floor::ZERO }
            })
        });
        let likely = slopes
            .map(|slope| (slope.cost(), slope))
            .filter(|(cost, slope)| slope.slope() < high && *cost as f64 * (high - low) <= 1.0);
        let (cost, slope) = likely.min_by_key(|&(cost, _)| cost)?;
        let (floor, index) =
            slope.intercepts(near, terms.len()).find(|(floor, index)| floor.rises_as(terms, *index))?;
        Some(Fitted { floor, index, cost })
    }

    /// The sequences of this slope, each with an index close to `near`; the simplest first.
    fn intercepts(self, near: i64, terms: usize) -> impl Iterator<Item = (Floor, i64)> {
        let affordable = LARGEST_STRIDE.min(1 + (terms / TERMS_PER_STRIDE) as i64);
        let (strides, reach) = if self.radicand == 0 { (1, 0) } else { (affordable, 3) };
        let mut all = Vec::new();
        for stride in 1..=strides {
            let divisor = self.divisor * stride;
            for m in (stride * (near - reach)).max(0)..stride * (near + reach + 1) {
                let (index, phase) = m.div_mod_floor(&stride);
                all.extend((0..divisor).map(|offset| (Floor { offset, divisor, stride, phase, ..self }, index)));
            }
        }
        let oddity =
            move |floor: &Floor| 1 + i64::from(floor.offset != 0) + i64::from(floor.offset % self.divisor != 0);
        all.sort_by_key(|(floor, index)| (floor.stride * oddity(floor), (index - near).abs()));
        all.into_iter()
    }
}

/// The open interval of the θ for which some ⌊nθ + ρ⌋ may rise as `terms` do.
fn slopes_allowed(terms: &[i64]) -> Option<(f64, f64)> {
    let mut low = 0.0_f64;
    let mut high = 1.0_f64;
    for apart in 1..terms.len() {
        for (earlier, later) in terms.iter().zip(&terms[apart..]) {
            low = low.max((later - earlier - 1) as f64 / apart as f64);
            high = high.min((later - earlier + 1) as f64 / apart as f64);
        }
        if low >= high {
            return None;
        }
    }
    Some((low, high))
}
