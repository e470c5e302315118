//! Whether a sweep is getting anywhere. That has no bearing on its values.

/// Effort counts windows more than steps, so that halving towards one change is never a large share of it.
const EFFORT_OF_A_PLACE: u64 = 1000;
const EFFORT_OF_A_WINDOW: u64 = 50;
const STEPS_OF_AN_EFFORT: u64 = 50;
const FIRST_EFFORT: u64 = 16 * EFFORT_OF_A_PLACE;
/// At a steady pace, a sweep must pass this many places a step to be well ahead of a dense table.
const PLACES_A_STEP: f64 = 20.0;
/// And it must arrive within this many steps.
const MOST_STEPS: f64 = 1e9;

/// Judges a sweep whenever its effort has doubled.
#[derive(Default)]
pub(super) struct Pace {
    pub effort: u64,
    /// The last judgement.
    pub is_slow: bool,
    /// The places that were passed, and the steps, since the last mark.
    places: f64,
    steps: f64,
    /// The effort and all the places at that mark.
    mark: Option<(u64, f64)>,
}

impl Pace {
    /// Counts one window, and says whether it has judged anew.
    pub fn count(&mut self, steps: u64, is_single: bool, places: i128, places_left: i128) -> bool {
        self.effort += steps / STEPS_OF_AN_EFFORT + if is_single { EFFORT_OF_A_PLACE } else { EFFORT_OF_A_WINDOW };
        self.steps += steps as f64;
        self.places += places as f64;
        if self.effort < self.mark.map_or(FIRST_EFFORT, |(effort, _)| 2 * effort) {
            return false;
        }
        let (places, steps) = (std::mem::take(&mut self.places), std::mem::take(&mut self.steps));
        let before = self.mark.map(|(_, before)| before);
        self.mark = Some((self.effort, before.unwrap_or(0.0) + places));
        let Some(before) = before else { return false };
        let left = places_left as f64;
        let is_gaining = places >= 2.0 * before.max(16.0);
        let is_quick = places >= PLACES_A_STEP * steps && left * steps <= MOST_STEPS * places;
        self.is_slow = !(is_gaining || is_quick || left <= places);
        true
    }
}
