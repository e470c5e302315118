//! Every small case.

use std::collections::BTreeSet;

use whowins_rules::Int;

use super::{Case, Domain};

/// A list's length goes this far above its least, so that its items can go further.
const EXTRA_ITEMS: u64 = 2;

/// All the cases in which each number is near its lower limit.
#[derive(Default)]
pub struct Small {
    /// In order.
    pub cases: Vec<Case>,
    /// How far above their lower limits the numbers go.
    pub(crate) radius: u64,
    /// Whether the limits allow no other case.
    pub(crate) complete: bool,
}

/// One number of a case: how far it is above its lower limit, and how far it may go.
struct Wheel {
    at: u64,
    last: u64,
}

impl Domain {
    /// Counts like an odometer through every choice; `None` if that takes more than `most` turns.
    fn within(&self, radius: u64, most: usize) -> Option<Small> {
        let mut cases = BTreeSet::new();
        let mut wheels = Vec::<Wheel>::new();
        let mut complete = true;
        for _ in 0..most {
            self.check_budget().ok()?;
            let mut next = 0;
            let mut before = 0;
            cases.extend(self.build(|index, item, low, high| {
                let entry = &self.entries[index];
                let span = (high - low).to_u64().unwrap_or(u64::MAX);
                let reach = if entry.counts { radius.min(EXTRA_ITEMS) } else { radius };
                complete &= span <= reach;
                if next == wheels.len() {
                    // A set's members ascend.
                    let at = if entry.is_set() && item > 0 { before + 1 } else { 0 };
                    wheels.push(Wheel { at, last: span.min(reach) });
                }
                before = wheels[next].at;
                next += 1;
                low + &Int::from(before)
            }));
            while wheels.pop_if(|wheel| wheel.at >= wheel.last).is_some() {}
            match wheels.last_mut() {
                Some(wheel) => wheel.at += 1,
                None => return Some(Small { cases: cases.into_iter().collect(), radius, complete }),
            }
        }
        None
    }

    /// The widest such family of at most `most` cases that `fits`.
    pub fn small(&self, most: usize, fits: impl Fn(&[Case]) -> bool) -> Small {
        let mut best = self.within(0, most).unwrap_or_default();
        let mut too_wide = None;
        while !best.complete && too_wide != Some(best.radius + 1) && best.radius < most as u64 {
            let radius = too_wide.map_or(2 * best.radius + 1, |wide: u64| (best.radius + wide) / 2);
            match self.within(radius, most).filter(|small| fits(&small.cases)) {
                Some(small) => best = small,
                None => too_wide = Some(radius),
            }
        }
        best
    }
}
