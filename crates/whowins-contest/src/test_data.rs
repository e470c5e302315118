//! A problem setter's test files.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use whowins_rules::{Diagnostic, Int, Outcome};

use crate::batch::{Batch, MOST_NUMBERS};
use crate::domain::{Domain, USUAL_CASES};
use crate::sampler::{Kind, Sampler, Trial};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::Setup;

const SMALL_CASES: usize = 2000;
const SAMPLE_CASES: usize = 4;
/// The files of one group, where one file holds many cases and where it holds few.
const FULL_FILES: usize = 2;
const THIN_FILES: usize = 8;

/// An input and its right output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// What it is for: `sample`, `small`, `edge`, `hard`, `large` or `full`.
    pub group: &'static str,
    /// What the solution reads.
    pub input: String,
    /// What it must print.
    pub output: String,
}

/// The test files of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestData {
    /// Samples first, then from small to large. No two have the same input.
    pub tests: Vec<Test>,
    /// Where they fall short of the limits.
    pub warnings: Vec<Diagnostic>,
}

/// Makes one input out of `pool`, led by its first case with the outcome number `lead` among those that it has. The
/// outcomes take turns.
fn deal(domain: &Domain, pool: &mut Vec<&Trial>, lead: usize, most: usize) -> Option<Batch> {
    let outcome = |trial: &Trial| trial.outcomes.last().map_or(0, |&outcome| outcome as usize);
    let present = Vec::from_iter(BTreeSet::from_iter(pool.iter().map(|trial| outcome(trial))));
    let lead = *present.get(lead % present.len().max(1))?;
    let first = &pool.iter().find(|trial| outcome(trial) == lead)?.case;
    let header = domain.header(first);
    let capacity = domain.capacity(first)?;
    let most = capacity.most.unwrap_or(USUAL_CASES).min(most).max(capacity.least);

    let mut queues = Outcome::ALL.map(|_| VecDeque::new());
    for (index, trial) in pool.iter().enumerate().filter(|(_, trial)| domain.header(&trial.case) == header) {
        queues[outcome(trial)].push_back(index);
    }
    queues.rotate_left(lead);
    let outcomes_left = |queues: &[VecDeque<usize>]| queues.iter().filter(|queue| !queue.is_empty()).count();
    let is_mixed = outcomes_left(&queues) > 1;
    let mut taken = BTreeSet::new();
    let mut numbers = 0;
    loop {
        // Once only one outcome is left, more cases would tip the balance.
        let outcomes_needed = if is_mixed && taken.len() >= capacity.least { 2 } else { 1 };
        if outcomes_left(&queues) < outcomes_needed {
            break;
        }
        for index in queues.iter_mut().filter_map(VecDeque::pop_front) {
            let size = pool[index].case.numbers();
            if taken.is_empty() || (taken.len() < most && numbers + size <= MOST_NUMBERS) {
                numbers += size;
                taken.insert(index);
            }
        }
    }
    let batch = Batch(taken.iter().map(|&index| pool[index].clone()).collect());
    *pool = (0..pool.len()).filter(|index| !taken.contains(index)).map(|index| pool[index]).collect();
    Some(batch)
}

/// `batch` repeated up to the limit on the number of cases, if it is short of that.
fn filled(domain: &Domain, batch: &Batch) -> Option<Batch> {
    let widest = batch.0.iter().map(|trial| trial.case.numbers()).max()?;
    let most = domain.capacity(&batch.0[0].case)?.most?.min(MOST_NUMBERS / widest.max(1));
    (most > batch.0.len()).then(|| Batch(batch.0.iter().cycle().take(most).cloned().collect()))
}

/// The cases that some files are dealt from.
struct Group<'a> {
    name: &'static str,
    pool: Vec<&'a Trial>,
    files: usize,
    most_cases: usize,
}

/// The groups, in the order of the files. Inputs are *thin* where each can hold only a few cases.
fn groups(trials: &[Trial], thin: bool) -> [Group<'_>; 5] {
    let of = |kinds: &'static [Kind]| trials.iter().filter(move |trial| kinds.contains(&trial.kind));
    let files = if thin { THIN_FILES } else { FULL_FILES };
    let group = |name, pool| Group { name, pool, files, most_cases: usize::MAX };
    let small: Vec<&Trial> = of(&[Kind::Small]).collect();
    // The very least cases are often too plain to show the rules.
    let too_plain = small.len().min(if thin { 400 } else { 40 }) / 8;
    let samples = small[too_plain..].to_vec();
    let stride = if thin { small.len() / 50 + 1 } else { 1 };
    [
        Group { name: "sample", pool: samples, files: if thin { 2 } else { 1 }, most_cases: SAMPLE_CASES },
        group("small", small.iter().step_by(stride).copied().collect()),
        group("edge", trials.first().into_iter().chain(of(&[Kind::Edge]).rev()).collect()),
        group("hard", of(&[Kind::Rare, Kind::Neighbour, Kind::Special]).rev().collect()),
        group("large", trials.iter().rev().collect()),
    ]
}

fn has_several_outcomes(pool: &[&Trial]) -> bool {
    pool.iter().any(|trial| trial.outcomes.last() != pool[0].outcomes.last())
}

/// The cases of each file, with the name of its group.
fn deal_all(domain: &Domain, trials: &[Trial]) -> Vec<(&'static str, Batch)> {
    let first = &trials[0].case;
    let headers_differ = trials.iter().any(|trial| domain.header(&trial.case) != domain.header(first));
    let holds_few = domain.capacity(first).and_then(|capacity| capacity.most).is_some_and(|most| most < 10);
    let thin = headers_differ || holds_few;
    let mut batches = Vec::new();
    for mut group in groups(trials, thin) {
        let was_mixed = has_several_outcomes(&group.pool);
        for file in 0..group.files {
            // Once the rarer results are used up, further files would tip the balance.
            if (file < 2 && thin) || has_several_outcomes(&group.pool) == was_mixed {
                batches.extend(deal(domain, &mut group.pool, file, group.most_cases).map(|batch| (group.name, batch)));
            }
        }
    }
    let full = batches.iter().rev().find_map(|(_, batch)| filled(domain, batch));
    batches.extend(full.map(|batch| ("full", batch)));
    batches
}

fn shortfall(beyond: &Int) -> Diagnostic {
    let message = format!(
        "the tests fall short of the limits: some cases with numbers from {} up could not be answered",
        beyond.brief()
    );
    Diagnostic::new(message).hint("add larger tests from a solution of your own")
}

/// Makes samples, edges and hard large cases within the game's `limits`, balanced between the results. What is read
/// and has no limit reaches `to`.
pub fn make(setup: &Setup, seed: u64, to: Option<&Int>, budget: &Budget) -> Result<TestData, Error> {
    let domain = Domain::new(setup, "making tests", to, budget)?;
    let mut sampler = Sampler::new(&domain, seed, budget);
    sampler.add_large()?;
    sampler.add_small(&domain.small(SMALL_CASES, |_| true).cases)?;
    let trials = sampler.trials()?;

    let mut rng = Rng::with_seed(seed);
    let mut room = budget.reservation();
    let mut tests: Vec<Test> = Vec::new();
    for (group, mut batch) in deal_all(&domain, &trials) {
        if group != "sample" {
            rng.shuffle(&mut batch.0);
        }
        let input = batch.input(&domain);
        budget.spend(input.len() as u64)?;
        if tests.iter().all(|earlier| earlier.input != input) {
            let output = batch.output(&domain);
            room.grow((input.len() + output.len()) as u64)?;
            tests.push(Test { group, input, output });
        }
    }
    domain.check_budget()?;
    Ok(TestData { tests, warnings: sampler.beyond.iter().map(shortfall).collect() })
}
