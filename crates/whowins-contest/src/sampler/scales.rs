//! The least cases, random and special ones at every scale, and the edges of the limits. They come in stages, from small
//! to large, so that a solution can fail on one before the next is worked out.

use whowins_engine::Fallible;
use whowins_rules::{Int, Outcome};

use super::{Kind, Merit, Sampler};
use crate::batch::{MOST_CASES, Packer};
use crate::domain::special_numbers;
use crate::space::{Case, Level, Scale, SmallCases, Space};

/// The stages after the small cases. The last is that of the edges.
pub(crate) const STAGES: usize = 4;
/// So many draws in a row that bring nothing new end a round.
const PATIENCE: usize = 8;
/// How many cases share their params where the format would let each have its own.
const CASES_A_SETTING: usize = 12;
/// Once a stage has spent so many times its steps, its further rounds are left out. The second is for where the limits
/// are out of reach anyway.
const OVERDRAFT: [u64; 2] = [10, 2];
/// The rounds at the ends of the limits with short lists, and with the longest.
const SHORT_EDGES: usize = 16;
const LONG_EDGES: usize = 5;

/// What a stage may make and spend.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub(crate) cases: usize,
    /// How many of them should share a header.
    pub(crate) cases_an_input: usize,
    pub(crate) steps: u64,
}

impl Quota {
    fn part(self, parts: usize) -> Quota {
        Quota { cases: self.cases.div_ceil(parts), steps: self.steps / parts as u64, ..self }
    }
}

/// How far the least cases have been taken.
pub(crate) struct Small<'a> {
    cases: SmallCases<'a>,
    /// The next, for which there was no room.
    waiting: Option<Case>,
}

impl<'a> Small<'a> {
    pub(crate) fn new(space: &'a Space) -> Small<'a> {
        Small { cases: SmallCases::new(space), waiting: None }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.waiting.is_none() && self.cases.is_complete()
    }
}

/// Every magnitude with short lists, and every length with small and with large numbers; the least first.
fn ladder(top: Scale) -> Vec<Scale> {
    // Past machine words the magnitudes spread out.
    let magnitudes = std::iter::successors(Some(2), |&bits| {
        (bits < top.bits).then(|| top.bits.min(bits + 1 + bits.saturating_sub(56) / 8))
    });
    let short = [2, 3, 1, 4, 3, 6, 2, 9].into_iter().cycle();
    let mut scales: Vec<Scale> = magnitudes.zip(short).map(|(bits, length)| Scale::new(length, bits)).collect();
    let longer = |&length: &usize| {
        (length < top.length)
            .then(|| top.length.min(if length < 32 { length + length.div_ceil(4) } else { 2 * length }))
    };
    for length in std::iter::successors(Some(2), longer).filter(|_| top.length > 1) {
        let mut magnitudes = [1, 2, u64::from(length.ilog2()) + 2, top.bits].map(|bits| bits.min(top.bits)).to_vec();
        magnitudes.sort_unstable();
        magnitudes.dedup();
        scales.extend(magnitudes.into_iter().map(|bits| Scale::new(length, bits)));
    }
    scales.sort_by_key(|scale| scale.bits + if top.length > 1 { 3 * u64::from(scale.length.ilog2()) } else { 0 });
    scales
}

impl Sampler<'_> {
    /// Adds the next least cases, as far as `quota` and so many `inputs` allow.
    pub(crate) fn add_small(&mut self, small: &mut Small<'_>, quota: Quota, inputs: usize) -> Fallible<()> {
        let mut packer = Packer::new(self.space, inputs);
        let (before, end) = (self.pool.len(), self.steps() + quota.steps);
        let mut misses = 0;
        while self.pool.len() - before < quota.cases && self.steps() < end && misses < 100 * quota.cases {
            let Some(next) = small.waiting.take().map(Some).or_else(|| small.cases.next()) else { break };
            self.space.check_budget()?;
            misses += 1;
            let Some(case) = next else { continue };
            let digest = self.space.digest(&case);
            let is_new = !self.fates.contains_key(&digest.mark()) && self.space.admits(&case);
            if is_new && packer.place(&case, &digest).is_none() {
                small.waiting = Some(case);
                break;
            }
            self.add(&case, (Kind::Small, 0))?;
        }
        Ok(())
    }

    /// Seeks a theorem, and prepares up to so many cases from it.
    pub(crate) fn study(&mut self, cases: usize) -> Fallible<()> {
        let mut settings = Vec::new();
        for bits in [2, 3, 2, 3, 4, 4, 8, 16, self.top.bits] {
            let scale = Scale { param_bits: bits.min(4), ..Scale::new(2, bits) };
            settings.extend((0..PATIENCE).find_map(|_| self.space.draw(scale, None, &mut self.rng)));
        }
        let Some(first) = settings.first() else { return Ok(self.space.check_budget()?) };
        self.key.study(first)?;
        self.hold_cases_of_theorem(&settings, cases)
    }

    /// Adds the cases of one stage.
    pub(crate) fn add_stage(&mut self, stage: usize, quota: Quota) -> Fallible<()> {
        let ladder = ladder(self.top);
        let is_last = stage + 1 == STAGES;
        let scales = match is_last {
            true => self.edges(),
            false => ladder[ladder.len() * stage / (STAGES - 1)..ladder.len() * (stage + 1) / (STAGES - 1)].to_vec(),
        };
        let start = self.steps();
        let bits =
            if stage + 2 >= STAGES { u64::MAX } else { scales.iter().map(|scale| scale.bits).max().unwrap_or(0) };
        let is_due = |(case, _): &mut (Case, Merit)| self.space.digest(case).bits[0] <= bits;
        let due: Vec<(Case, Merit)> = self.held.extract_if(.., is_due).collect();
        for (case, merit) in due {
            self.add(&case, merit)?;
        }
        for &scale in &scales {
            if self.steps() - start > OVERDRAFT[usize::from(self.shortfall.beyond.is_some())] * quota.steps {
                break;
            }
            self.space.budget().progress("making cases", stage as u64, Some(STAGES as u64));
            self.round(scale, if is_last { Kind::Edge } else { Kind::Random }, quota.part(scales.len()))?;
        }
        Ok(self.space.check_budget()?)
    }

    fn edges(&self) -> Vec<Scale> {
        let short = (0..SHORT_EDGES).map(|round| Scale { length: 1 + round % 4, is_at_ends: true, ..self.top });
        // Small numbers in a long list are an edge too.
        let long = (0..LONG_EDGES).map(|round| {
            let bits = if round % 3 == 2 { self.top.bits.min(2) } else { self.top.bits };
            Scale { is_full: true, bits, ..self.top }
        });
        let corner = Scale { is_full: true, is_at_ends: true, ..self.top };
        short.chain(long.filter(|_| self.top.length > 1)).chain([corner]).collect()
    }

    /// Adds cases of one scale, and what they lead to.
    fn round(&mut self, scale: Scale, kind: Kind, quota: Quota) -> Fallible<()> {
        let space = self.space;
        let (full, end) = (self.pool.len() + quota.cases, self.steps() + quota.steps);
        let has_own = space.entries.iter().any(|entry| !entry.is_setting);
        let shares = space.entries.iter().any(|entry| entry.is_setting && entry.level < space.deepest_level());
        let (mut idle, mut setting, mut setting_until) = (0, None::<Case>, 0);
        let first = self.pool.len();
        while idle < PATIENCE && (self.pool.len() == first || (self.pool.len() < full && self.steps() < end)) {
            let before = self.pool.len();
            setting.take_if(|_| before >= setting_until || idle > 1 || !has_own);
            // Small params keep large positions within reach.
            let param_bits = match if kind == Kind::Edge { self.rng.u8(2..8) } else { self.rng.u8(..4) } {
                0 => scale.bits / 2,
                1 => u64::from(scale.length.ilog2()) + 1,
                2 => 3,
                _ => scale.param_bits,
            };
            let param_bits = if has_own && !(scale.is_full && scale.is_at_ends && idle == 0) {
                param_bits
            } else {
                scale.param_bits
            };
            if let Some(case) = space.draw(Scale { param_bits, ..scale }, setting.as_ref(), &mut self.rng) {
                if setting.is_none() {
                    let shared = match space.game().format.inner_cases {
                        Some(_) => space.capacity(Level::Inner, &case).and_then(|own| own.most).unwrap_or(MOST_CASES),
                        None => space.most_cases(&case, MOST_CASES),
                    };
                    setting_until = before + if shares { shared.min(quota.cases_an_input) } else { CASES_A_SETTING };
                    setting = Some(case.clone());
                }
                self.explore(
                    &case,
                    (
                        kind,
                        if kind == Kind::Edge {
                            usize::from(!scale.is_at_ends) + 2 * usize::from(!scale.is_full)
                        } else {
                            0
                        },
                    ),
                )?;
                if before == first && self.pool.len() > first && kind == Kind::Random {
                    self.add_special(&case, scale)?;
                }
            }
            idle = if self.pool.len() > before { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Adds `case`, and some of what lies near it.
    fn explore(&mut self, case: &Case, merit: Merit) -> Fallible<()> {
        let before = self.pool.len();
        let outcome = self.add(case, merit)?;
        if self.pool.len() == before {
            return Ok(());
        }
        let is_long = self.pool[before].digest.size.bulk > 1000;
        if outcome.is_some() && (is_long || self.rng.bool()) {
            self.add_rare_near(case, if is_long { 1 } else { 3 })?;
        }
        match self.rng.u8(..8) {
            0..3 => self.add_borders_of_formula(case, if is_long { 1 } else { 4 }),
            3 if !is_long => self.add_border_of_outcomes(case),
            _ => Ok(()),
        }
    }

    /// Adds cases whose first two inputs lie at or beside neighbouring special numbers.
    fn add_special(&mut self, setting: &Case, scale: Scale) -> Fallible<()> {
        if scale.length > 9 {
            return Ok(());
        }
        let mut cases = Vec::new();
        for family in special_numbers(&Int::ONE.shifted_left(scale.bits)) {
            for [smaller, larger] in family.array_windows().filter(|[_, larger]| (larger - 1).bits() == scale.bits) {
                for [a, b] in (-1..=1).flat_map(|first| (-1..=1).map(move |second| [larger + first, smaller + second]))
                {
                    cases.extend(self.planted(setting, &[a.clone(), b.clone()]));
                    // A program may treat its two inputs differently.
                    cases.extend(self.planted(setting, &[b, a]).filter(|_| self.space.game().inputs.len() > 1));
                }
            }
        }
        cases.dedup();
        for case in cases {
            let outcome = self.add(&case, (Kind::Special, 0))?;
            if let Some(deciding) = self.deciding(&case)? {
                self.add(&deciding, (Kind::Special, 0))?;
            } else if outcome.is_some_and(|outcome| outcome != Outcome::Win) {
                self.add(&case, (Kind::Rare, 0))?;
            }
        }
        Ok(())
    }
}
