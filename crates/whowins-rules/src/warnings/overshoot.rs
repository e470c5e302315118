//! Decides whether a target that is dropped as out of range was meant to end the game, as in `lose if n <= 0`.
//!
//! Most rules mean such targets to be dropped, and some of those meet an ending by chance. So a warning needs all of:
//! the ending holds because of the overshoot, and however far it goes; and the move would have mattered.

use crate::{Bounds, Calculator, Ending, Instance, Int, Outcome};

/// How much further out the ending must hold too.
const FURTHER: [i64; 2] = [1, 1000];

/// A target that is out of range.
pub(super) struct Dropped<'a> {
    pub from: &'a [Int],
    pub target: &'a [Int],
    /// What the legal moves from the same position lead to.
    pub legal: &'a [Vec<Int>],
}

pub(super) struct Endings<'a> {
    instance: &'a Instance,
    calculator: Calculator,
}

impl<'a> Endings<'a> {
    pub fn new(instance: &'a Instance, calculator: Calculator) -> Endings<'a> {
        Endings { instance, calculator }
    }

    /// The first ending that holds, as it is written: the coordinates may be out of range.
    pub fn met_at(&mut self, coordinates: &[Int]) -> Option<&'a Ending> {
        for ending in &self.instance.game().rules.endings {
            if self.calculator.at(coordinates).cond(&ending.condition).ok()? {
                return Some(ending);
            }
        }
        None
    }

    fn holds(&mut self, ending: &Ending, coordinates: &[Int]) -> bool {
        self.calculator.at(coordinates).cond(&ending.condition) == Ok(true)
    }

    /// The ending that the target seems meant to reach.
    pub fn meant_by(&mut self, dropped: &Dropped<'_>) -> Option<&'a Ending> {
        let ending = self.met_at(dropped.target)?;
        let put_back = self.changed(dropped.target, |index, _, _| dropped.from[index].clone());
        let is_by_overshoot = !self.holds(ending, &put_back);
        let holds_further_out = FURTHER.into_iter().all(|by| {
            let outwards = |_, value: &Int, bounds: &Bounds| if *value < bounds.low { value - by } else { value + by };
            self.holds(ending, &self.changed(dropped.target, outwards))
        });
        (is_by_overshoot && holds_further_out && self.would_matter(ending.outcome, dropped)).then_some(ending)
    }

    /// Whether the ending also holds at the nearest legal position.
    pub fn holds_when_clamped(&mut self, ending: &Ending, target: &[Int]) -> bool {
        let nearest = |_, value: &Int, bounds: &Bounds| match &bounds.high {
            Some(high) if value > high => high.clone(),
            _ => bounds.low.clone(),
        };
        self.holds(ending, &self.changed(target, nearest))
    }

    /// The target with each coordinate that is out of range changed.
    fn changed(&self, target: &[Int], change: impl Fn(usize, &Int, &Bounds) -> Int) -> Vec<Int> {
        let coordinate = |(index, (value, bounds)): (usize, (&Int, &Bounds))| {
            if bounds.contains(value) { value.clone() } else { change(index, value, bounds) }
        };
        target.iter().zip(self.instance.bounds()).enumerate().map(coordinate).collect()
    }

    /// Whether one more move, which ends the game with `outcome` for the other player, could change who wins.
    fn would_matter(&mut self, outcome: Outcome, dropped: &Dropped<'_>) -> bool {
        if outcome == Outcome::Win {
            // It loses, so it is made only for want of another.
            let may_not_lose = self.instance.rules().stuck.iter().any(|line| line.outcome != Outcome::Lose);
            return dropped.legal.is_empty() && may_not_lose;
        }
        let mut legal_outcomes = dropped.legal.iter().filter_map(|target| Some(self.met_at(target)?.outcome));
        !legal_outcomes.any(|legal| legal == outcome || legal == Outcome::Lose)
    }
}
