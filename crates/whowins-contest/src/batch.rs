//! Packs cases into inputs, and writes those with their right outputs.

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use whowins_budget::Reservation;
use whowins_engine::Fallible;
use whowins_rules::Question;

use crate::answer_key::{AnswerKey, Said, Truth};
use crate::compare::Expected;
use crate::judge::asks;
use crate::judge::output::word;
use crate::sampler::{Kind, Trial};
use crate::space::{Case, Digest, Level, Load, Plan, Space};

/// The most cases in one input of a check. More would make a failure slower to find.
pub(crate) const MOST_CASES: usize = 2000;
/// An input with this many numbers takes no further case: problems bound the total length of their lists.
pub(crate) const MOST_BULK: usize = 200_000;

/// The cases of one input; at least one, and all under the same header.
pub(crate) type Batch = Vec<Rc<Trial>>;

/// An input, and what a correct solution prints.
pub(crate) struct File {
    pub(crate) input: String,
    pub(crate) expected: Expected,
    /// Whether some answer rests on a conjecture.
    pub(crate) is_guess: bool,
    _room: Reservation,
}

/// The answers of an input, with the separators between them.
struct Joiner<'a> {
    space: &'a Space,
    output: Expected,
    /// Whether an answer is written: at all, and in this outer case.
    has_answer: [bool; 2],
}

impl Joiner<'_> {
    fn add(&mut self, said: &Said, number: usize) {
        if *said == Said::Nothing {
            return;
        }
        let game = self.space.game();
        match (self.has_answer, &game.format.inner_cases) {
            ([false, _], _) => {}
            ([_, true], Some(inner)) => self.output.text += &inner.separator,
            _ => self.output.text += &game.format.cases.separator,
        }
        self.has_answer = [true; 2];
        match said {
            Said::Word(starter, outcome) => self.output.text += &word(game, usize::from(*starter), *outcome, number),
            Said::Lines(lines) => self.output.append(lines),
            Said::Nothing => {}
        }
    }
}

/// The right output for `batch`. Nothing where an answer that depends on its case's number cannot be had.
fn output(space: &Space, key: &mut AnswerKey<'_>, batch: &[Rc<Trial>], plan: &Plan) -> Fallible<Option<Expected>> {
    let format = &space.game().format;
    let is_numbered = asks(format, Question::Case);
    let is_nested = format.inner_cases.is_some();
    let mut joiner = Joiner { space, output: Expected::default(), has_answer: [false; 2] };
    for (place, outer) in plan.iter().enumerate() {
        let mut truths: Vec<(usize, Rc<Truth>)> = Vec::new();
        for (inner_place, trial) in outer.iter().map(|&index| &batch[index]).enumerate() {
            let number = 1 + if is_nested { inner_place } else { place };
            let truth = match is_numbered && number > 1 {
                true => key.renumbered(&trial.case, number, trial.truth.is_guess)?,
                false => Some(Rc::clone(&trial.truth)),
            };
            let Some(truth) = truth else { return Ok(None) };
            truths.push((number, truth));
        }
        for round in 0..truths[0].1.rounds.len() {
            joiner.has_answer[1] = false;
            for (number, truth) in &truths {
                let numbered = truth.rounds[round].iter().zip(number + if is_nested { 0 } else { round }..);
                numbered.for_each(|(said, number)| joiner.add(said, number));
            }
        }
    }
    joiner.output.text.extend(joiner.has_answer[0].then_some('\n'));
    Ok(Some(joiner.output))
}

impl File {
    /// The input that holds `batch`, unless its cases cannot stand together.
    pub(crate) fn of(space: &Space, key: &mut AnswerKey<'_>, batch: &[Rc<Trial>]) -> Fallible<Option<File>> {
        let cases: Vec<&Case> = batch.iter().map(|trial| &trial.case).collect();
        let is_nested = space.game().format.inner_cases.is_some();
        let outer_mark = |index: usize| if is_nested { batch[index].digest.marks[Level::Outer as usize] } else { 0 };
        let planned = space.plan(&cases, outer_mark).and_then(|plan| Some((space.input(&cases, &plan)?, plan)));
        space.check_budget()?;
        let Some((input, plan)) = planned else { return Ok(None) };
        let Some(expected) = output(space, key, batch, &plan)? else { return Ok(None) };
        let _room = space.budget().reserve((input.len() + expected.text().len()) as u64)?;
        Ok(Some(File { input, expected, is_guess: batch.iter().any(|trial| trial.truth.is_guess), _room }))
    }

    /// The inputs that hold `batch`: one, or more where its cases cannot stand together.
    pub(crate) fn all_of(space: &Space, key: &mut AnswerKey<'_>, batch: &[Rc<Trial>]) -> Fallible<Vec<(Batch, File)>> {
        match File::of(space, key, batch)? {
            Some(file) => Ok(vec![(batch.to_vec(), file)]),
            None if batch.len() == 1 => Ok(Vec::new()),
            None => {
                let (front, back) = batch.split_at(batch.len() / 2);
                Ok([File::all_of(space, key, front)?, File::all_of(space, key, back)?].into_iter().flatten().collect())
            }
        }
    }
}

/// Deals cases out to inputs, which are numbered as they are opened.
pub(crate) struct Packer<'a> {
    space: &'a Space,
    /// The last input for each header.
    open: FxHashMap<u64, (usize, Load)>,
    pub(crate) inputs: usize,
    most_inputs: usize,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(space: &'a Space, most_inputs: usize) -> Packer<'a> {
        Packer { space, open: FxHashMap::default(), inputs: 0, most_inputs }
    }

    /// The input that takes `case`, unless that would be one too many.
    pub(crate) fn place(&mut self, case: &Case, digest: &Digest) -> Option<usize> {
        let header = digest.marks[Level::Header as usize];
        let most_bulk = MOST_BULK + digest.bulks[Level::Header as usize];
        if let Some((input, load)) = self.open.get_mut(&header).filter(|(_, load)| load.cases < MOST_CASES)
            && load.add(self.space, case, digest, most_bulk).is_some()
        {
            return Some(*input);
        }
        let mut load = Load::default();
        (self.inputs < self.most_inputs).then(|| load.add(self.space, case, digest, most_bulk))??;
        self.open.insert(header, (self.inputs, load));
        self.inputs += 1;
        Some(self.inputs - 1)
    }
}

/// At most so many inputs for `trials`, in the order of their first cases; and the trials that found no place.
pub(crate) fn pack(space: &Space, trials: Vec<Rc<Trial>>, most_inputs: usize) -> (Vec<Batch>, Vec<Rc<Trial>>) {
    let mut packer = Packer::new(space, most_inputs);
    let (mut batches, mut left) = (Vec::<Batch>::new(), Vec::new());
    for trial in trials {
        match packer.place(&trial.case, &trial.digest) {
            Some(input) if input < batches.len() => batches[input].push(trial),
            Some(_) => batches.push(vec![trial]),
            None => left.push(trial),
        }
    }
    (batches, left)
}

/// `trials` in the order in which they deserve a place. The small ones go first, and then each kind and each outcome
/// take turns, by rank.
pub(crate) fn by_merit(mut trials: Vec<Rc<Trial>>, rng: &mut Rng) -> Vec<Rc<Trial>> {
    let mut ordered: Vec<_> = trials.extract_if(.., |trial| trial.kind() == Kind::Small).collect();
    rng.shuffle(&mut trials);
    trials.sort_by_key(|trial| trial.rank());
    let mut turns = BTreeMap::new();
    let mut turn = |trial: &Trial| {
        let earlier = turns.entry((trial.kind(), trial.truth.outcome)).or_insert(0);
        *earlier += if trial.kind() <= Kind::Rare { 1 } else { 2 };
        *earlier
    };
    let mut numbered: Vec<(usize, Rc<Trial>)> = trials.into_iter().map(|trial| (turn(&trial), trial)).collect();
    numbered.sort_by_key(|(turn, trial)| (*turn, trial.kind()));
    ordered.extend(numbered.into_iter().map(|(_, trial)| trial));
    ordered
}

/// The best of `trials` in at most so many inputs, the least first; and the others.
pub(crate) fn affordable(
    space: &Space,
    trials: Vec<Rc<Trial>>,
    most_inputs: usize,
    rng: &mut Rng,
) -> (Vec<Batch>, Vec<Rc<Trial>>) {
    let (mut batches, left) = pack(space, by_merit(trials, rng), most_inputs);
    let mut kept = batches.concat();
    kept.sort_by(|a, b| a.digest.size.cmp(&b.digest.size));
    match pack(space, kept, most_inputs) {
        (in_order, over) if over.is_empty() => (in_order, left),
        _ => {
            batches.iter_mut().for_each(|batch| batch.sort_by(|a, b| a.digest.size.cmp(&b.digest.size)));
            batches.sort_by(|a, b| a[0].digest.size.cmp(&b[0].digest.size));
            (batches, left)
        }
    }
}
