//! Random numbers of the kinds at which patterns change and programs break.

use fastrand::Rng;
use whowins_rules::{Int, Node, is_prime_word};

use super::Space;
use crate::domain::uniform;

/// The most constants that are kept.
const MOST_LANDMARKS: usize = 64;

/// A number from `low` to `high`, each as likely; `low` where there is none.
pub(crate) fn between(rng: &mut Rng, low: &Int, high: &Int) -> Int {
    match (low.to_i64(), high.to_i64()) {
        _ if low >= high => low.clone(),
        (Some(low), Some(high)) => rng.i64(low..=high).into(),
        _ => uniform(rng, low, high),
    }
}

/// The numbers of a range that are near its member nearest to 0.
pub(super) struct Window {
    pub(super) low: Int,
    pub(super) high: Int,
    pub(super) origin: Int,
}

impl Window {
    pub(super) fn new(low: &Int, high: &Int, bits: u64) -> Window {
        let origin = Int::ZERO.max(low.clone()).min(high.clone());
        let reach = Int::ONE.shifted_left(bits);
        Window { low: low.clone().max(&origin - &reach), high: high.clone().min(&origin + &reach), origin }
    }

    pub(super) fn any(&self, rng: &mut Rng) -> Int {
        between(rng, &self.low, &self.high)
    }

    /// Every count of bits is as likely.
    pub(super) fn of_any_magnitude(&self, rng: &mut Rng) -> Int {
        Window::new(&self.low, &self.high, rng.u64(..=(&self.high - &self.low).bits())).any(rng)
    }

    /// At or beside an end, and mostly the upper.
    pub(super) fn near_end(&self, rng: &mut Rng) -> Int {
        match rng.u8(..8) {
            0..4 => self.high.clone(),
            4 | 5 => &self.high - rng.i64(1..4),
            6 => self.low.clone(),
            _ => &self.low + 1,
        }
    }

    /// Outside the quarter that is nearest to the origin.
    fn far(&self, rng: &mut Rng) -> Int {
        let is_below = self.low < self.origin && (self.high == self.origin || rng.bool());
        let span = if is_below { &self.origin - &self.low } else { &self.high - &self.origin };
        let distance = between(rng, &span.shifted_right(2), &span);
        if is_below { &self.origin - &distance } else { &self.origin + &distance }
    }

    /// Of any kind. It may be related to one of the `known` numbers.
    pub(super) fn notable(&self, known: &[Int], rng: &mut Rng) -> Int {
        let number = match rng.u8(..20) {
            0..3 => self.of_any_magnitude(rng),
            3..6 => &special(&self.far(rng).abs(), rng) + [-1, 0, 0, 0, 1][rng.usize(..5)],
            6..10 if !known.is_empty() => {
                &related(known, &self.far(rng), rng) + [-2, -1, 0, 0, 0, 1, 2][rng.usize(..7)]
            }
            10 => self.near_end(rng),
            11 => &self.origin + rng.i64(0..3),
            _ => self.far(rng),
        };
        if self.low <= number && number <= self.high { number } else { self.far(rng) }
    }
}

fn prime_below(number: &Int) -> Int {
    let most = number.to_u64().unwrap_or(u64::MAX);
    (2..=most).rev().find(|&candidate| is_prime_word(candidate)).unwrap_or(2).into()
}

/// A number with a simple form in its digits or its factors, not above `most` and mostly not far below.
fn special(most: &Int, rng: &mut Rng) -> Int {
    let grown = |mut number: Int, factor: &mut dyn FnMut() -> i64| {
        while let Some(next) = Some(&number * factor()).filter(|next| next <= most) {
            number = next;
        }
        number
    };
    let root = most.isqrt().unwrap_or_default();
    match rng.u8(..10) {
        0..3 => grown(rng.i64(1..8).into(), &mut || 2),
        3 => {
            let base = [3, 10][rng.usize(..2)];
            grown(rng.i64(1..3).into(), &mut || base)
        }
        4 => {
            let pairs = std::iter::successors(Some((Int::ONE, Int::ONE)), |(a, b)| Some((b.clone(), a + b)));
            pairs.map(|(fibonacci, _)| fibonacci).take_while(|own| own <= most).last().unwrap_or_default()
        }
        5 => &root * &root,
        6 => prime_below(most),
        7 => &prime_below(&root) * &prime_below(&(&root - if rng.bool() { 0 } else { rng.i64(0..20) })),
        8 => grown(prime_below(&most.shifted_right(rng.u64(..=most.bits()))), &mut || 2),
        _ => grown(Int::ONE, &mut || [2, 2, 2, 3, 3, 5, 7, 11, 13][rng.usize(..9)]),
    }
}

/// One of the `known` numbers, or what simple arithmetic makes of them. A multiple is about as large as `size`.
fn related(known: &[Int], size: &Int, rng: &mut Rng) -> Int {
    let [one, other] = [(); 2].map(|()| &known[rng.usize(..known.len())]);
    let multiple = |of: &Int| size.div_mod(of).map_or(of.clone(), |(_, rest)| size - &rest);
    match rng.u8(..10) {
        0 => one + other,
        1 => (one - other).abs(),
        2 => one * rng.i64(2..4),
        3 => one.shifted_right(1),
        4 => multiple(one),
        5 => multiple(&(one + 1)),
        6 => one ^ other,
        _ => one.clone(),
    }
}

impl Space {
    /// Takes note of the numbers that `node` names, so that some cases lie beside them.
    pub(crate) fn notice(&self, node: Node<'_>) {
        let mut landmarks = self.landmarks.borrow_mut();
        landmarks.extend(node.constants().map(Int::abs).filter(|number| number.bits() > 2));
        landmarks.sort_by(|a, b| b.cmp(a));
        landmarks.dedup();
        landmarks.truncate(MOST_LANDMARKS);
    }
}
