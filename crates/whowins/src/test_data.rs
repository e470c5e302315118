//! A problem setter's test files.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use whowins_rules::{Diagnostic, Outcome};

use crate::check::{Batch, MOST_NUMBERS, trials_of};
use crate::domain::{Domain, Kind, Survey, Trial, Truth, USUAL_CASES};
use crate::{Budget, Error, Game, Integer, Warning};

const SMALL_CASES: usize = 2000;
const SAMPLE_CASES: usize = 4;
/// The files of one group, where one file holds many cases and where it holds few.
const FULL_FILES: usize = 2;
const THIN_FILES: usize = 8;

/// How to make test files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// The same seed gives the same files.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
}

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
#[non_exhaustive]
pub struct TestData {
    /// Samples first, then from small to large. No two have the same input.
    pub tests: Vec<Test>,
    /// Where they fall short of the limits.
    pub warnings: Vec<Warning>,
}

/// Makes one input out of `pool`, led by its first case with the outcome `lead`. The outcomes take turns.
fn deal(domain: &Domain, pool: &mut Vec<&Trial>, lead: usize, most: usize) -> Option<Batch> {
    let outcome = |trial: &Trial| trial.outcomes.last().map_or(0, |&outcome| outcome as usize);
    let present: Vec<usize> = pool.iter().map(|trial| outcome(trial)).collect::<BTreeSet<_>>().into_iter().collect();
    let lead = *present.get(lead % present.len().max(1))?;
    let first = &pool.iter().find(|trial| outcome(trial) == lead)?.case;
    let header = domain.header(first);
    let capacity = domain.capacity(first)?;
    let most = capacity.most.unwrap_or(USUAL_CASES).min(most).max(capacity.least);
    let mut queues = Outcome::ALL.map(|_| VecDeque::new());
    (0..pool.len())
        .filter(|&index| domain.header(&pool[index].case) == header)
        .for_each(|index| queues[outcome(pool[index])].push_back(index));
    queues.rotate_left(lead);
    let mut taken = BTreeSet::new();
    let mut numbers = 0;
    let mixed = queues.iter().filter(|queue| !queue.is_empty()).count() > 1;
    // Once only one outcome is left, more cases would tip the balance.
    while queues.iter().filter(|queue| !queue.is_empty()).count() > usize::from(mixed && taken.len() >= capacity.least)
    {
        for index in queues.iter_mut().filter_map(VecDeque::pop_front) {
            if taken.is_empty() || (taken.len() < most && numbers + pool[index].case.numbers() <= MOST_NUMBERS) {
                numbers += pool[index].case.numbers();
                taken.insert(index);
            }
        }
    }
    let batch = Batch(taken.iter().map(|&index| pool[index].clone()).collect());
    *pool = pool.iter().enumerate().filter(|entry| !taken.contains(&entry.0)).map(|entry| *entry.1).collect();
    Some(batch)
}

/// `batch` repeated up to the limit on the number of cases, if it is short of that.
fn filled(domain: &Domain, batch: &Batch) -> Option<Batch> {
    let widest = batch.0.iter().map(|trial| trial.case.numbers()).max()?;
    let most = domain.capacity(&batch.0[0].case)?.most?.min(MOST_NUMBERS / widest.max(1));
    (most > batch.0.len()).then(|| Batch(batch.0.iter().cycle().take(most).cloned().collect()))
}

impl Game {
    /// Makes samples, edges and hard large cases within the game's `limits`, balanced between the results.
    pub fn test_data(&self, options: &TestOptions, budget: &Budget) -> Result<TestData, Error> {
        let domain = Domain::new(self, options.to.as_ref())?;
        let mut survey = Survey::new(&domain, Truth::new(&domain, &budget.0), options.seed);
        survey
            .add_large()
            .and_then(|()| survey.add_small(&domain.small(SMALL_CASES, |_| true).cases))
            .map_err(Error::of)?;
        let trials = trials_of(&survey)?;
        let mut rng = Rng::with_seed(options.seed);
        let thin = trials.iter().any(|trial| domain.header(&trial.case) != domain.header(&trials[0].case))
            || domain.capacity(&trials[0].case).and_then(|capacity| capacity.most).is_some_and(|most| most < 10);
        let files = if thin { THIN_FILES } else { FULL_FILES };
        let of = |kinds: &'static [Kind]| trials.iter().filter(move |trial| kinds.contains(&trial.kind));
        let small: Vec<&Trial> = of(&[Kind::Small]).collect();
        let mut edges: Vec<&Trial> = of(&[Kind::Edge]).rev().collect();
        edges.splice(..0, trials.first());
        let groups = [
            // The very least cases are often too plain to show the rules.
            (
                "sample",
                small[small.len().min(if thin { 400 } else { 40 }) / 8..].to_vec(),
                if thin { 2 } else { 1 },
                SAMPLE_CASES,
            ),
            (
                "small",
                small.iter().step_by(if thin { small.len() / 50 + 1 } else { 1 }).copied().collect(),
                files,
                usize::MAX,
            ),
            ("edge", edges, files, usize::MAX),
            ("hard", of(&[Kind::Rare, Kind::Neighbour, Kind::Landmark]).rev().collect(), files, usize::MAX),
            ("large", trials.iter().rev().collect(), files, usize::MAX),
        ];
        let mut batches = Vec::new();
        for (group, mut pool, files, most) in groups {
            let is_mixed = |pool: &[&Trial]| pool.iter().any(|trial| trial.outcomes.last() != pool[0].outcomes.last());
            let mixed = is_mixed(&pool);
            for file in 0..files {
                // Once the rarer results are used up, further files would tip the balance.
                if file < 2 && thin || is_mixed(&pool) == mixed {
                    batches.extend(deal(&domain, &mut pool, file, most).map(|batch| (group, batch)));
                }
            }
        }
        batches.extend(batches.iter().rev().find_map(|(_, batch)| Some(("full", filled(&domain, batch)?))));
        let mut tests = Vec::new();
        let mut seen = BTreeSet::new();
        for (group, mut batch) in batches {
            if group != "sample" {
                rng.shuffle(&mut batch.0);
            }
            let input = batch.input(&domain);
            tests.extend(seen.insert(input.clone()).then(|| Test { group, input, output: batch.output(&domain) }));
        }
        let short = |beyond: &whowins_rules::Int| {
            let message = format!(
                "the tests fall short of the limits: some cases with numbers from {} up could not be answered",
                beyond.brief()
            );
            Warning(Diagnostic::new(message).hint("narrow the limits, or add larger tests from a solution of your own"))
        };
        Ok(TestData { tests, warnings: survey.beyond.iter().map(short).collect() })
    }
}
