//! Ever larger tables of all parts, in which a period may show.

use whowins_budget::Budget;
use whowins_rules::{Family, Int};
use whowins_verify::laws::misere::MisereLaw;
use whowins_verify::{Layout, Verifier};

use super::survey::Survey;
use crate::guess::rankings;
use crate::obstacle::{Attempt, Obstacle};
use crate::period_of;
use crate::prover::MAX_COLOURS;

/// Up to here a table grows heap by heap, since a quotient may outgrow all bounds at any.
const SMALL_SIDE: u64 = 64;

/// Whether a period could be proved.
enum Logic {
    Untried,
    Ready(Box<Verifier>),
    Lacking(Obstacle),
}

pub(super) struct Ascent {
    family: Family,
    pub layout: Layout,
    pub survey: Survey,
    /// The next table has the heaps below this.
    side: u64,
    /// No period is put before the verifier in a smaller table.
    next_trial: u64,
    logic: Logic,
    /// The law about the last table, where that was wanted.
    pub partial: Option<MisereLaw>,
}

impl Ascent {
    pub fn new(family: &Family, budget: &Budget) -> Option<Ascent> {
        let layout = Layout::new(family.first(), MAX_COLOURS);
        let is_endless = |heap: usize| family.first().bounds()[heap].high.is_none();
        let has_one_heap = matches!(layout.heaps[..], [heap] if is_endless(heap));
        let logic = if has_one_heap { Logic::Untried } else { Logic::Lacking(Obstacle::NoPattern) };
        let survey = Survey::new(family, budget)?;
        Some(Ascent { family: family.clone(), layout, survey, side: 1, next_trial: 8, logic, partial: None })
    }

    /// Why no period can be proved, where that is known.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Logic::Lacking(obstacle) = &self.logic { Some(obstacle) } else { None }
    }

    /// Goes on until it has a law about all parts; or, unless it `keeps_partial` laws, until it knows that it never will.
    pub fn climb(&mut self, keeps_partial: bool, budget: &Budget) -> Attempt<MisereLaw> {
        if let Logic::Untried = self.logic {
            self.logic = match self.verifier(budget) {
                Ok(verifier) => Logic::Ready(Box::new(verifier)),
                Err(stop @ Obstacle::Stop(_)) => return Err(stop),
                Err(obstacle) => Logic::Lacking(obstacle),
            };
        }
        loop {
            if let Some(obstacle) = self.obstacle().filter(|_| !keeps_partial) {
                return Err(obstacle.clone());
            }
            let places = self.survey.fill(&self.layout, self.side, budget)?;
            if let Some(law) = self.by_period(&places, budget)? {
                return Ok(law);
            }
            if keeps_partial {
                let law = self.survey.law(budget)?;
                if !law.is_bounded() {
                    return Ok(law);
                }
                self.partial = Some(law);
            }
            let is_small = self.side.saturating_pow(self.layout.heaps.len() as u32) < SMALL_SIDE;
            self.side += if is_small { 1 } else { self.side.div_ceil(4) };
        }
    }

    fn verifier(&self, budget: &Budget) -> Attempt<Verifier> {
        let mut verifier = Verifier::new(self.family.first(), budget)?;
        if rankings::find(&mut verifier, budget)? { Ok(verifier) } else { Err(Obstacle::NoRanking) }
    }

    fn by_period(&mut self, places: &[Option<u32>], budget: &Budget) -> Attempt<Option<MisereLaw>> {
        let Logic::Ready(verifier) = &mut self.logic else { return Ok(None) };
        let (algebra, known) = self.survey.values(budget)?;
        let values = Vec::from_iter(places.iter().map(|place| place.map_or(0, |place| known[place as usize])));
        let found = period_of(&Vec::from_iter(values.chunks(self.layout.colours)));
        let Some(mut period) = found.filter(|_| self.side >= self.next_trial) else { return Ok(None) };
        let least_heap =
            (&self.family.first().bounds()[self.layout.heaps[0]].low).min(&Int::from(self.side)).to_usize();
        period.preperiod = period.preperiod.max(least_heap.unwrap_or(0));
        let law = verifier.misere_period(&self.family, algebra, &self.layout, &values, period, budget)?;
        self.next_trial = self.side + self.side / 4;
        Ok(law)
    }
}
