//! Deals the chosen cases out to the files of each group, so that the results take turns.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use fastrand::Rng;
use whowins_rules::Outcome;

use crate::batch::{Batch, MOST_BULK, by_merit};
use crate::domain::USUAL_CASES;
use crate::sampler::{Kind, Trial};
use crate::space::{Level, Load, Space};

const SAMPLE_CASES: usize = 4;
/// The files of one group, where one file holds many cases and where it holds few. The hard group has more.
const FULL_FILES: usize = 2;
const THIN_FILES: usize = 8;
const HARD_FILES: usize = 3;
/// The commonest result of a file may be so many times as common as the others together.
const IMBALANCE: usize = 2;

/// The cases that some files are dealt from, the best first.
struct Group {
    name: &'static str,
    pool: Batch,
    files: usize,
    most_cases: usize,
}

fn result(trial: &Trial) -> usize {
    trial.truth.outcome.map_or(0, |outcome| outcome as usize)
}

fn results(pool: &[Rc<Trial>]) -> Vec<usize> {
    Vec::from_iter(BTreeSet::from_iter(pool.iter().map(|trial| result(trial))))
}

/// Takes one input out of `pool`, led by its first case with the result number `lead` among those that it has.
fn deal(space: &Space, pool: &mut Batch, lead: usize, most: usize) -> Option<Batch> {
    let present = results(pool);
    let lead = *present.get(lead % present.len().max(1))?;
    let first = pool.iter().find(|trial| result(trial) == lead)?;
    let header = first.digest.marks[Level::Header as usize];
    let least = space.capacity(Level::Outer, &first.case)?.least;
    let most = space.most_cases(&first.case, USUAL_CASES).min(most).max(least);
    let most_bulk = MOST_BULK + first.digest.bulks[Level::Header as usize];

    let mut queues = Outcome::ALL.map(|_| VecDeque::new());
    for (index, trial) in pool.iter().enumerate().filter(|(_, own)| own.digest.marks[Level::Header as usize] == header)
    {
        queues[result(trial)].push_back(index);
    }
    queues.rotate_left(lead);
    let is_mixed = queues.iter().filter(|queue| !queue.is_empty()).count() > 1;
    let (mut taken, mut load, mut counts) = (BTreeSet::new(), Load::default(), [0; 3]);
    let is_tipped =
        |counts: [usize; 3]| counts.iter().any(|&own| own > IMBALANCE * (counts.iter().sum::<usize>() - own) + 1);
    while queues.iter().any(|queue| !queue.is_empty()) && !(is_mixed && taken.len() >= least && is_tipped(counts)) {
        for (queue, count) in queues.iter_mut().zip(&mut counts) {
            let Some(index) = queue.pop_front().filter(|_| taken.len() < most) else { continue };
            if load.add(space, &pool[index].case, &pool[index].digest, most_bulk).is_some() {
                taken.insert(index);
                *count += 1;
            }
        }
    }
    let mut places = 0..;
    Some(pool.extract_if(.., |_| places.next().is_some_and(|place| taken.contains(&place))).collect())
}

/// The groups, in the order of the files. Inputs are *thin* where each can hold only a few cases.
fn groups(sorted: &[Rc<Trial>], thin: bool, rng: &mut Rng) -> [Group; 5] {
    let of = |kinds: &[Kind]| Batch::from_iter(sorted.iter().filter(|trial| kinds.contains(&trial.kind())).cloned());
    let files = if thin { THIN_FILES } else { FULL_FILES };
    let group = |name, pool| Group { name, pool, files, most_cases: usize::MAX };
    // Where promises leave no small case, the least of the others stand in.
    let small = Some(of(&[Kind::Small])).filter(|small| !small.is_empty()).unwrap_or(sorted.to_vec());
    // The very least cases are often too plain to show the rules.
    let too_plain = small.len().min(if thin { 400 } else { 40 }) / 8;
    let stride = if thin { small.len() / 50 + 1 } else { 1 };
    let mut hard = of(&[Kind::Loop, Kind::Border, Kind::Rare, Kind::Special, Kind::Neighbour]);
    // Among its kind, a larger case shows more faults.
    hard.drain(..if thin { hard.len() / 4 } else { 0 });
    let largest_first = |mut pool: Batch| {
        pool.sort_by_cached_key(|own| {
            std::cmp::Reverse((
                own.digest.size.bulk as u64 * own.digest.size.height.bits().max(1),
                own.digest.size.clone(),
            ))
        });
        pool
    };
    [
        Group {
            name: "sample",
            pool: small[too_plain..].to_vec(),
            files: if thin { 2 } else { 1 },
            most_cases: SAMPLE_CASES,
        },
        group("small", small.iter().step_by(stride).cloned().collect()),
        group("edge", sorted.iter().take(1).cloned().chain(largest_first(of(&[Kind::Edge]))).collect()),
        Group { files: HARD_FILES * files, ..group("hard", by_merit(hard, rng)) },
        group("large", largest_first(sorted.to_vec())),
    ]
}

/// The cases of each file, with the name of its group.
pub(super) fn all(space: &Space, trials: &[Rc<Trial>], rng: &mut Rng) -> Vec<(&'static str, Batch)> {
    let mut sorted = trials.to_vec();
    sorted.sort_by(|a, b| a.digest.size.cmp(&b.digest.size));
    let header = |trial: &Trial| trial.digest.marks[Level::Header as usize];
    let thin = sorted.iter().any(|trial| header(trial) != header(&sorted[0]))
        || space.most_cases(&sorted[0].case, USUAL_CASES) < 10;
    let mut batches = Vec::new();
    for mut group in groups(&sorted, thin, rng) {
        let was_mixed = results(&group.pool).len() > 1;
        for file in 0..group.files {
            // Once the rarer results are used up, further files would tip the balance.
            let is_balanced = (file < 2 && thin) || (results(&group.pool).len() > 1) == was_mixed;
            let Some(mut batch) = is_balanced.then(|| deal(space, &mut group.pool, file, group.most_cases)).flatten()
            else {
                continue;
            };
            if group.name != "sample" {
                rng.shuffle(&mut batch);
            }
            batches.extend((!batch.is_empty()).then_some((group.name, batch)));
        }
    }
    batches
}
