//! Shares the cases out among the cores. The jobs depend on the input alone, and the first that fails gives the error,
//! so the result is that of one thread.

use whowins_budget::{Budget, Cancel, Reservation, Stop};
use whowins_engine::{Basis, Error, ErrorKind};
use whowins_rules::{Game, Member, Overrides, ParamValue, Type};

use super::answer::Task;
use super::input::Input;
use super::output::Transcript;

/// Independent cases with the same params make up to this many jobs: enough to keep every core busy to the end.
const JOBS_OF_A_GROUP: usize = 256;
/// Params of this many members are a board or a graph, and cases on the same one meet in its positions.
const BOARD_MEMBERS: u64 = 256;
/// What a job takes beside its answers.
const JOB_BYTES: u64 = 256;

/// Cases with the same params, for one thread.
pub(super) struct Job<'a> {
    pub(super) cases: &'a [usize],
    /// Whether they have little to gain from each other's positions.
    pub(super) is_independent: bool,
    pub(super) transcript: Transcript,
    /// What the least sure of its answers rests on.
    pub(super) basis: Basis,
    failure: Option<Error>,
}

/// Whether cases under these params each bring a list or a text of their own to play on.
fn are_independent(game: &Game, params: &Overrides) -> bool {
    let size = |param: &ParamValue| if let ParamValue::Data(value) = param { value.size() } else { 0 };
    let has_board = params.iter().flatten().map(size).sum::<u64>() >= BOARD_MEMBERS;
    !game.has_numeric_state() && game.input_types.iter().any(|kind| *kind != Type::Number) && !has_board
}

/// The jobs for `order`, which lists the cases with the same params together.
pub(super) fn plan<'a>(
    game: &Game,
    input: &Input<'_>,
    order: &'a [usize],
    room: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Job<'a>>, Stop> {
    let mut jobs = Vec::new();
    for group in order.chunk_by(|&a, &b| input.cases[a].params == input.cases[b].params) {
        let is_independent = are_independent(game, &input.params[input.cases[group[0]].params]);
        for cases in group.chunks(if is_independent { group.len().div_ceil(JOBS_OF_A_GROUP) } else { group.len() }) {
            room.grow(JOB_BYTES)?;
            let transcript = Transcript::new(budget.reservation());
            room.push(&mut jobs, Job { cases, is_independent, transcript, basis: Basis::Table, failure: None })?;
        }
    }
    Ok(jobs)
}

/// Works on all jobs at once. One that fails stops those after it.
fn race(task: &Task<'_>, jobs: &mut [Job<'_>], budget: &Budget) {
    let switches: Vec<Cancel> = jobs.iter().map(|_| Cancel::default()).collect();
    let share = budget.with_threads(budget.threads().div_ceil(jobs.len()));
    budget.for_each(jobs.iter_mut().enumerate(), |(index, job)| {
        if switches[index].is_cancelled() {
            return;
        }
        job.failure = task.work(job, &share.with_cancel(&switches[index])).err();
        if job.failure.is_some() && !switches[index].is_cancelled() {
            switches[index + 1..].iter().for_each(Cancel::cancel);
        }
    });
}

/// Answers every case, or gives the error of the first job that fails by itself.
pub(super) fn finish(task: &Task<'_>, mut jobs: &mut [Job<'_>], budget: &Budget) -> Result<(), Error> {
    while budget.threads() > 1 && jobs.len() > 1 {
        race(task, jobs, budget);
        let Some(failed) = jobs.iter().position(|job| job.failure.is_some()) else { return Ok(()) };
        let (job, later) = jobs[failed..].split_at_mut(1);
        match job[0].failure.take() {
            Some(failure) if failure.kind != ErrorKind::Memory => return Err(failure),
            _ => task.work(&mut job[0], budget)?,
        }
        later.iter_mut().for_each(|job| job.failure = None);
        jobs = later;
    }
    jobs.iter_mut().try_for_each(|job| task.work(job, budget))
}
