//! Packs cases into as few inputs as the format allows.

use std::collections::BTreeMap;

use whowins_rules::Int;

use crate::check::Options;
use crate::domain::{Allowance, Case, Domain, USUAL_CASES};
use crate::judge;
use crate::sampler::{Kind, Trial};

/// The most cases in one input. More would make a failure slower to find.
const MOST_CASES: usize = 2000;
/// An input with this many numbers takes no further case: problems bound the total length of their lists.
pub(crate) const MOST_NUMBERS: usize = 200_000;

/// The cases of one input; at least one, and all under the same header.
#[derive(Clone)]
pub(crate) struct Batch(pub(crate) Vec<Trial>);

impl Batch {
    /// The last case is repeated where the format asks for more.
    fn padded(&self, domain: &Domain) -> impl Iterator<Item = &Trial> {
        let least = domain.capacity(&self.0[0].case).map_or(1, |capacity| capacity.least);
        self.0.iter().chain(self.0.last().into_iter().cycle().take(least.saturating_sub(self.0.len())))
    }

    pub(crate) fn input(&self, domain: &Domain) -> String {
        domain.text(&self.padded(domain).map(|trial| &trial.case).collect::<Vec<_>>())
    }

    pub(crate) fn output(&self, domain: &Domain) -> String {
        judge::output(
            &domain.setup.game,
            &self.padded(domain).flat_map(|trial| &trial.outcomes).copied().collect::<Vec<_>>(),
        )
    }

    pub(crate) fn is_unusually_long(&self, domain: &Domain) -> bool {
        self.0.len() > USUAL_CASES && domain.capacity(&self.0[0].case).is_some_and(|capacity| capacity.most.is_none())
    }

    pub(crate) fn usual_pieces(&self) -> Vec<Batch> {
        self.0.chunks(USUAL_CASES).map(|piece| Batch(piece.to_vec())).collect()
    }
}

/// Deals cases out to inputs, which are numbered as they are opened.
struct Packer<'a> {
    domain: &'a Domain,
    /// The last input for each header.
    open: BTreeMap<Vec<&'a [Int]>, OpenInput>,
    inputs: usize,
}

/// An input, and how many more cases and numbers it has room for.
#[derive(Default)]
struct OpenInput {
    index: usize,
    cases: usize,
    numbers: usize,
    totals: Allowance,
}

impl<'a> Packer<'a> {
    fn new(domain: &'a Domain) -> Packer<'a> {
        Packer { domain, open: BTreeMap::new(), inputs: 0 }
    }

    /// The input that takes `case`, unless that would make more than `most`.
    fn place(&mut self, case: &'a Case, most: usize) -> Option<usize> {
        let input = self.open.entry(self.domain.header(case)).or_default();
        if input.cases == 0 || input.numbers < case.numbers() || !input.totals.take(self.domain, case) {
            if self.inputs >= most {
                return None;
            }
            let cases = self.domain.capacity(case).and_then(|capacity| capacity.most).unwrap_or(MOST_CASES);
            let mut totals = self.domain.allowance();
            totals.take(self.domain, case);
            *input = OpenInput { index: self.inputs, cases: cases.min(MOST_CASES), numbers: MOST_NUMBERS, totals };
            self.inputs += 1;
        }
        input.cases -= 1;
        input.numbers = input.numbers.saturating_sub(case.numbers());
        Some(input.index)
    }
}

/// How many inputs `cases` need.
pub(crate) fn count<'a>(domain: &'a Domain, cases: impl Iterator<Item = &'a Case>) -> usize {
    let mut packer = Packer::new(domain);
    cases.filter_map(|case| packer.place(case, usize::MAX)).max().map_or(0, |last| last + 1)
}

/// The trials that fit into the allowed runs, in their order. The small ones go first, and the other kinds take turns.
pub(crate) fn affordable(domain: &Domain, trials: Vec<Trial>, options: &Options) -> Vec<Trial> {
    let mut order: Vec<usize> = (0..trials.len()).collect();
    fastrand::Rng::with_seed(options.seed).shuffle(&mut order);
    let mut turns = vec![0; trials.len()];
    let mut seen = BTreeMap::new();
    for &index in order.iter().filter(|&&index| trials[index].kind != Kind::Small) {
        let earlier = seen.entry(trials[index].kind).or_insert(0);
        // Edges and rare outcomes get twice as many turns.
        *earlier += if trials[index].kind <= Kind::Rare { 1 } else { 2 };
        turns[index] = *earlier;
    }
    order.sort_by_key(|&index| turns[index]);
    let mut packer = Packer::new(domain);
    let mut kept = vec![false; trials.len()];
    for index in order {
        kept[index] = packer.place(&trials[index].case, options.runs.max(1)).is_some();
    }
    trials.into_iter().zip(kept).filter_map(|(trial, is_kept)| is_kept.then_some(trial)).collect()
}

/// Inputs that hold `trials`, in the order of their first cases.
pub(crate) fn pack(domain: &Domain, trials: &[Trial]) -> Vec<Batch> {
    let mut packer = Packer::new(domain);
    let mut batches = Vec::<Batch>::new();
    for trial in trials {
        match packer.place(&trial.case, usize::MAX).and_then(|index| batches.get_mut(index)) {
            Some(batch) => batch.0.push(trial.clone()),
            None => batches.push(Batch(vec![trial.clone()])),
        }
    }
    batches
}
