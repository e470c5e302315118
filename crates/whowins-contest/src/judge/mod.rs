//! A contest's input in, its output out: the input is read whole, its cases are answered, and the answers are joined.

mod answer;
mod input;
mod jobs;
pub mod layout;
pub(crate) mod output;
pub mod promises;
mod reader;
mod words;

use whowins_budget::{Budget, Reservation, Stop};
use whowins_engine::{Basis, Entry, Error, Pass};
use whowins_rules::format::{Format, Print};
use whowins_rules::{Data, Diagnostic, Instance, Node, Question, Setup};

use crate::compare::Expected;
use answer::Task;
use input::Input;
use jobs::Job;
pub use output::is_numbered;

pub use words::is_foreign;

/// What a correct solution prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// Exactly the contest's output.
    pub output: String,
    /// What was odd about the input, such as numbers left over.
    pub warnings: Vec<Diagnostic>,
    /// What the least sure of the answers rests on.
    pub basis: Basis,
}

/// Reads a contest's input by the game's judge format, and gives the contest's output.
pub fn judge(setup: &Setup, input: &[u8], allows_conjecture: bool, budget: &Budget) -> Result<Judgement, Error> {
    let input = reader::read(setup, input, false, budget)?;
    let (expected, basis) = answer(setup, &input, false, allows_conjecture, budget)?;
    Ok(Judgement { output: expected.text, warnings: input.warnings, basis })
}

/// Like [`judge`], with every line of each `print one of`.
pub fn expected(
    setup: &Setup,
    input: &[u8],
    allows_conjecture: bool,
    budget: &Budget,
) -> Result<(Expected, Basis), Error> {
    answer(setup, &reader::read(setup, input, false, budget)?, true, allows_conjecture, budget)
}

/// Refuses an input that breaks the limits, the promises or the [`layout`]. Nothing is solved.
pub fn validate(setup: &Setup, input: &[u8], budget: &Budget) -> Result<(), Error> {
    Ok(reader::read(setup, input, true, budget).map(drop)?)
}

fn answer(
    setup: &Setup,
    input: &Input<'_>,
    lists_choices: bool,
    allows_conjecture: bool,
    budget: &Budget,
) -> Result<(Expected, Basis), Error> {
    let mut room = budget.reservation();
    let mut order = Vec::new();
    room.make_room(&mut order, input.cases.len())?;
    order.extend(0..input.cases.len());
    order.sort_unstable_by_key(|&case| (input.cases[case].params, case));

    let answer_all = |pass: Option<&Pass>, budget: &Budget| {
        let mut room = budget.reservation();
        let mut jobs = jobs::plan(&setup.game, input, &order, &mut room, budget)?;
        jobs::finish(&Task::new(setup, input, pass, order.last().copied(), lists_choices), &mut jobs, budget)?;
        let basis = jobs.iter().map(|job| job.basis).max().unwrap_or(Basis::Table);
        Ok((joined(&setup.game.format, input, &mut jobs, &mut room)?, basis))
    };
    match entry(setup, input, allows_conjecture, budget) {
        Some(entry) => entry.run(budget, |pass, budget| answer_all(Some(pass), budget)),
        None => answer_all(None, budget),
    }
}

/// Whether some `print` line asks that.
pub(crate) fn asks(format: &Format, question: Question) -> bool {
    let mut nodes = format.prints.iter().flat_map(Print::nodes).flat_map(Node::walk);
    nodes.any(|node| matches!(node, Node::Data(Data::Ask(own, ..)) if *own == question))
}

/// What a law or a rule over lists would have to answer; `None` where none could. Faulty params are left for their job to report.
fn entry(setup: &Setup, input: &Input<'_>, allows_conjecture: bool, budget: &Budget) -> Option<Entry> {
    let format = &setup.game.format;
    let asks = |question| asks(format, question);
    // Only a table knows the plies.
    if asks(Question::Plies) || asks(Question::Options) {
        return None;
    }
    let overrides = &input.params[input.cases.first()?.params];
    Some(Entry {
        instance: Instance::new(&setup.game, overrides, budget).ok()?,
        overrides: overrides.clone(),
        param_sets: input.params.len(),
        cases: input.cases.len(),
        has_sums: format.reads_parts(),
        asks_grundy: asks(Question::Grundy),
        asks_moves: asks(Question::Best),
        allows_conjecture,
    })
}

/// The answers in the order of their cases, with the separators between them.
fn joined(format: &Format, input: &Input<'_>, jobs: &mut [Job<'_>], room: &mut Reservation) -> Result<Expected, Stop> {
    // For each case, its job and its place there.
    let mut answers = room.filled((0, 0), input.cases.len())?;
    for (own, job) in jobs.iter().enumerate() {
        for (index, &case) in job.cases.iter().enumerate() {
            answers[case] = (own, index);
        }
    }
    let outer = &format.cases.separator;
    let inner = format.inner_cases.as_ref().map_or(outer, |cases| &cases.separator);
    let separators = answers.len().saturating_mul(inner.len().max(outer.len()));
    let most = jobs.iter().map(|job| job.transcript.bytes()).sum::<usize>().saturating_add(separators);
    room.grow(most as u64)?;

    let mut output = Expected::from(String::with_capacity(most));
    let mut last = None;
    for (case, (job, index)) in answers.into_iter().enumerate() {
        let transcript = &mut jobs[job].transcript;
        if transcript.answer(index).is_none() {
            continue;
        }
        if let Some(earlier) = last.replace(case) {
            output.text += if input.are_apart(earlier, case) { outer } else { inner };
        }
        transcript.move_answer(index, &mut output, room)?;
    }
    output.text.extend(last.map(|_| '\n'));
    Ok(output)
}
