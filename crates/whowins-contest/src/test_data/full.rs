//! Files that are as large as the limits allow: one with the most cases, and some with the longest. Their cases are
//! drawn afresh and are distinct, unless the limits allow too few.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use whowins_engine::Fallible;
use whowins_rules::Outcome;

use crate::batch::Batch;
use crate::domain::USUAL_CASES;
use crate::sampler::{Sampler, Trial};
use crate::space::{Case, Digest, Entry, Level, Load, Scale, Space};

/// The most numbers and characters in a file, unless one case has more.
const MOST_BULK: usize = 600_000;
/// What the cases of one file may cost, the dearest apart.
const STEPS: u64 = 200_000_000;
/// So many draws in a row without an answer make the cases smaller, and so many that repeat a case end the drawing.
const MISSES: usize = 3;
const REPEATS: usize = 200;
/// How many values of the params a file has at most, where each case reads its own.
const SETTINGS: usize = 2000;

struct Filler<'a, 'b> {
    space: &'a Space,
    sampler: &'b mut Sampler<'a>,
    scale: Scale,
    batch: Batch,
    load: Load,
    marks: FxHashSet<u64>,
    /// How many of the cases are won, and how many searches for one that is not have failed in a row.
    wins: usize,
    failed_searches: usize,
}

impl Filler<'_, '_> {
    /// The next case. It keeps the header of the last, and mostly its params.
    fn draw(&mut self, wanted: usize) -> Option<Case> {
        let space = self.space;
        let rng = &mut self.sampler.rng;
        let Some(last) = self.batch.last() else { return space.draw(self.scale, None, rng) };
        let sharing = match space.game().format.inner_cases {
            Some(_) => space.capacity(Level::Inner, &last.case)?.most.unwrap_or(USUAL_CASES).min(
                wanted.isqrt().max(wanted / space.capacity(Level::Outer, &last.case)?.most.unwrap_or(USUAL_CASES)),
            ),
            None => wanted.div_ceil(SETTINGS),
        };
        let has_own = space.entries.iter().any(|entry| !entry.is_setting);
        let is_kept: fn(&Entry) -> bool = match has_own && !self.batch.len().is_multiple_of(sharing.max(1)) {
            true => |entry| entry.is_setting,
            false => |entry| entry.level == Level::Header,
        };
        space.draw_beside(self.scale, Some((&last.case, is_kept)), rng)
    }

    /// `case`, or one near it that is not won, where that is `lacking`.
    fn trial(&mut self, case: &Case, is_lacking: bool) -> Fallible<Option<Rc<Trial>>> {
        let trial = self.sampler.answered(case, self.space.digest(case))?;
        if !is_lacking
            || self.failed_searches > REPEATS / 10
            || trial.as_ref().is_none_or(|own| own.truth.outcome != Some(Outcome::Win))
        {
            return Ok(trial);
        }
        let rare = self.sampler.rare_near(case, 2)?.map(|rare| (self.space.digest(&rare), rare));
        let is_fit = |own: &Digest| {
            !self.marks.contains(&own.mark())
                && trial.as_ref().is_some_and(|won| {
                    own.size.bulk + 2 >= won.digest.size.bulk * 9 / 10
                        && (self.batch.is_empty() || own.marks[0] == won.digest.marks[0])
                })
        };
        let Some((digest, rare)) = rare.filter(|(digest, _)| is_fit(digest)) else {
            self.failed_searches += 1;
            return Ok(trial);
        };
        self.failed_searches = 0;
        Ok(self.sampler.answered(&rare, digest)?.or(trial))
    }

    /// Makes the next cases cheaper: the params first, as small ones keep large positions within reach. Says whether it
    /// could.
    fn lower(&mut self) -> bool {
        let scale = &mut self.scale;
        let has_own = self.space.entries.iter().any(|entry| !entry.is_setting);
        let reads_params = self.space.game().format.read_params().next().is_some();
        // A sum costs little more than its dearest part.
        let is_by_numbers =
            self.space.instance.plays_on_numbers() || scale.bits > 4 * u64::from(scale.length.max(1).ilog2());
        if reads_params && has_own && scale.param_bits > 3 && self.space.instance.plays_on_numbers() {
            scale.param_bits = scale.param_bits * 2 / 3;
        } else if scale.length > 1 && (!is_by_numbers || scale.bits <= 2) {
            scale.length = if scale.length > 100 { scale.length / 2 } else { scale.length * 4 / 5 };
        } else if scale.bits > 2 {
            scale.bits -= scale.bits.div_ceil(8);
            scale.param_bits = scale.param_bits.min(scale.bits);
        } else {
            return false;
        }
        true
    }

    /// Draws until there are so many cases. With `lead_is_rare`, the first is one that is not won.
    fn fill(mut self, wanted: usize, lead_is_rare: bool) -> Fallible<Batch> {
        let (mut misses, mut repeats) = (0, 0);
        // What was spent since the scale was last lowered, and on how many cases.
        let (mut since, mut made, mut dearest) = (self.sampler.steps(), 0, 0);
        let end = self.sampler.steps() + if self.sampler.shortfall.beyond.is_some() { STEPS } else { 4 * STEPS };
        while self.batch.len() < wanted && repeats < REPEATS && (self.sampler.steps() < end || self.batch.is_empty()) {
            self.space.budget().progress("filling a file", self.batch.len() as u64, Some(wanted as u64));
            let before = self.sampler.steps();
            let is_lacking = 2 * self.wins + usize::from(lead_is_rare) > self.batch.len();
            let case = self.draw(wanted);
            let is_drawn = case.is_some();
            let trial = case.map_or(Ok(None), |case| self.trial(&case, is_lacking))?;
            self.space.check_budget()?;
            (made, dearest) = (made + 1, dearest.max(self.sampler.steps() - before));
            misses = if trial.is_some() { 0 } else { misses + if is_drawn { 4 } else { 1 } };
            let cost = (self.sampler.steps() - since - dearest) / made;
            if misses >= 4 * MISSES || (made > 2 + wanted as u64 / 500 && cost > STEPS / wanted as u64) {
                if !self.lower() && misses > 0 {
                    break;
                }
                (since, made, dearest, misses) = (self.sampler.steps(), 0, 0, 0);
            }
            let Some(trial) = trial else { continue };
            repeats += 1;
            if !self.marks.contains(&trial.digest.mark()) {
                if self.load.add(self.space, &trial.case, &trial.digest, MOST_BULK + trial.digest.bulks[0]).is_none() {
                    return Ok(self.batch);
                }
                self.marks.insert(trial.digest.mark());
                self.wins += usize::from(trial.truth.outcome == Some(Outcome::Win));
                self.batch.push(trial);
                repeats = 0;
            }
        }
        let distinct = self.batch.clone();
        let more = distinct.iter().cycle().take(if repeats < REPEATS { 0 } else { wanted - distinct.len() });
        let fitting = more.take_while(|own| {
            self.load.add(self.space, &own.case, &own.digest, MOST_BULK + own.digest.bulks[0]).is_some()
        });
        self.batch.extend(fitting.cloned());
        Ok(self.batch)
    }
}

/// The cases of each full file. `trials` are those that have been made so far.
pub(super) fn batches<'a>(space: &'a Space, sampler: &mut Sampler<'a>, trials: &[Rc<Trial>]) -> Fallible<Vec<Batch>> {
    let Some(least) = trials.iter().min_by_key(|trial| &trial.digest.size) else { return Ok(Vec::new()) };
    let top = Scale { is_full: true, ..sampler.top() };
    let own_bulk = |trial: &Trial| (trial.digest.bulks[1] + trial.digest.bulks[2]).max(1);
    let capacity = trials.iter().map(|trial| space.most_cases(&trial.case, USUAL_CASES)).max().unwrap_or(1);
    let most = capacity.min(MOST_BULK / own_bulk(least)).max(1);
    let mut fill = |scale: Scale, wanted: usize, lead_is_rare: bool| {
        let (batch, marks) = (Batch::new(), FxHashSet::default());
        Filler { space, sampler, scale, batch, load: Load::default(), marks, wins: 0, failed_searches: 0 }
            .fill(wanted, lead_is_rare)
    };
    let mut batches = Vec::new();
    let lists = space.entries.iter().filter(|entry| !entry.is_number() && entry.level > Level::Header).count();
    if most > 1 {
        let room = (MOST_BULK / most).saturating_sub(space.entries.len()) / lists.max(1);
        let is_table = space.entries.iter().any(|entry| entry.kind.parts().iter().any(|row| row.member().is_some()));
        let length =
            if lists == 0 { top.length } else { top.length.min(if is_table { room.isqrt() } else { room }).max(1) };
        batches.push(fill(Scale { length, portion: most, ..top }, most, false)?);
    }
    let is_short = |batch: &Batch| batch.iter().all(|trial| trial.digest.length < top.length);
    if top.length > 1 && batches.iter().all(is_short) {
        let wanted = most.min(MOST_BULK / top.length).max(1);
        for lead_is_rare in [false, true] {
            batches.push(fill(top, wanted, lead_is_rare)?);
            if batches.last().is_some_and(|batch| batch.len() > 1) {
                break;
            }
        }
    }
    batches.retain(|batch| !batch.is_empty());
    batches
        .iter_mut()
        .filter(|_| space.game().format.inner_cases.is_none())
        .for_each(|batch| sampler.rng.shuffle(batch));
    Ok(batches)
}
