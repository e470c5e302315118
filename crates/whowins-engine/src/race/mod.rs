//! Tables against a rule over lists, for all the sessions of one request.
//!
//! The work is done in up to three passes. In the first only tables answer, and the search for a rule is paced by what
//! they spend together. A rule that may be used ends that pass, and in the second every session has it from the start.
//! If a table then contradicts it, the third pass does without it. So no answer depends on which thread was first.

mod findings;
mod known;
mod pass;
mod seeker;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use whowins_budget::{Cancel, Stop, Stopwatch};
use whowins_rules::{Diagnostic, Game, ParamDefault, Setting};
use whowins_words::words;

use crate::{Error, ErrorKind, Fallible};
pub use findings::Findings;
pub(crate) use known::{Known, Ready};
pub use pass::{Entry, Pass};
pub(crate) use seeker::FIRST_TURN;
use seeker::Seeker;

/// Where a conjecture will do, what the tables may spend in all before a rule is sought.
const LEAD: u64 = 40_000_000;
/// While tables go on answering, the search gets one step for every so many of theirs.
const TABLE_STEPS_PER_STEP: u64 = 16;
/// How long a table goes on at a vast start once it is the last hope, unless the budget has a deadline. Where a
/// conjecture would have done, that is counted from the start of the request, and a forbidding start gets only the least.
pub(crate) const PATIENCE: Duration = Duration::from_secs(7);
pub(crate) const LEAST_PATIENCE: Duration = Duration::from_millis(1500);
/// What the tables may spend in all beside a conjecture, and the least and the most for one case.
const CHECKING_STEPS: u64 = 10_000_000;
const CHECKING_STEPS_OF_A_CASE: (u64, u64) = (2_000, 1_000_000);

/// The search for a rule over lists, as the sessions of one pass share it.
pub(crate) struct Race {
    allows_conjecture: bool,
    cases: usize,
    /// The steps that the tables have earned the search.
    credit: AtomicU64,
    seeker: Arc<Mutex<Seeker>>,
    /// The rule that this pass answers by.
    known: Option<Known>,
    /// Ends this pass for the next.
    switch: Cancel,
    /// Since the request began.
    stopwatch: Stopwatch,
}

/// The number params that the judge's input gives, which one rule should cover.
pub(crate) fn read_number_params(game: &Game) -> impl Iterator<Item = usize> {
    game.format.read_params().filter(|&param| matches!(game.params[param].default, ParamDefault::Number(_)))
}

/// What a table may spend on one of so many `cases` that a conjecture would answer.
pub(crate) fn checking_steps(cases: usize) -> u64 {
    let (least, most) = CHECKING_STEPS_OF_A_CASE;
    (CHECKING_STEPS / cases.max(1) as u64).clamp(least, most)
}

impl Race {
    fn new(entry: &Entry, seeker: &Arc<Mutex<Seeker>>, stopwatch: Stopwatch, switch: &Cancel) -> Race {
        let known = seeker.lock().unwrap_or_else(PoisonError::into_inner).usable(entry.allows_conjecture);
        Race {
            allows_conjecture: entry.allows_conjecture,
            cases: entry.cases,
            credit: AtomicU64::new(0),
            seeker: Arc::clone(seeker),
            known,
            switch: switch.clone(),
            stopwatch,
        }
    }

    fn seeker(&self) -> MutexGuard<'_, Seeker> {
        self.seeker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The rule that this pass answers by.
    pub(crate) fn known(&self) -> Option<&Known> {
        self.known.as_ref()
    }

    /// Whether the caller would rather have a guess than wait, and one may yet be found.
    pub(crate) fn is_hasty(&self) -> bool {
        self.allows_conjecture && !self.is_settled()
    }

    /// What a table may spend on a case that a conjecture would answer.
    pub(crate) fn checking_steps(&self) -> u64 {
        checking_steps(self.cases)
    }

    /// Tables have answered questions in so many `steps`.
    pub(crate) fn note_progress(&self, steps: u64) -> Fallible<()> {
        match self.allows_conjecture {
            true if self.credit.fetch_add(steps, Relaxed) + steps < LEAD => Ok(()),
            true => self.seek_to_the_end(),
            false => self.earn(steps / TABLE_STEPS_PER_STEP),
        }
    }

    /// A table has had a turn without an answer, which earns the search so many `steps`.
    pub(crate) fn note_stall(&self, steps: u64) -> Fallible<()> {
        if self.allows_conjecture { self.seek_to_the_end() } else { self.earn(steps) }
    }

    fn earn(&self, steps: u64) -> Fallible<()> {
        let credit = self.credit.fetch_add(steps, Relaxed) + steps;
        if credit < FIRST_TURN { Ok(()) } else { self.seek(credit) }
    }

    /// No table is left to wait for.
    pub(crate) fn seek_to_the_end(&self) -> Fallible<()> {
        self.seek(u64::MAX)
    }

    fn seek(&self, allowance: u64) -> Fallible<()> {
        if self.known.is_some() {
            return Ok(());
        }
        let mut seeker = self.seeker();
        seeker.catch_up(allowance)?;
        if seeker.usable(self.allows_conjecture).is_some() { self.end() } else { Ok(()) }
    }

    /// A table has contradicted the conjecture.
    pub(crate) fn drop_conjecture(&self) -> Fallible<()> {
        self.seeker().refute();
        self.end()
    }

    fn end(&self) -> Fallible<()> {
        self.switch.cancel();
        Err(Stop::Cancelled.into())
    }

    /// Whether the search for a rule has ended.
    pub(crate) fn is_settled(&self) -> bool {
        self.seeker().is_over()
    }

    /// How soon a table should give up on a vast start by itself, as the caller has, or wanted, another way.
    pub(crate) fn patience(&self, is_forbidding: bool) -> Option<Duration> {
        match self.allows_conjecture {
            true if is_forbidding => Some(LEAST_PATIENCE),
            true => Some(PATIENCE.saturating_sub(self.stopwatch.elapsed()).max(LEAST_PATIENCE)),
            false => self.seeker().guess().map(|_| PATIENCE),
        }
    }

    /// Adds what became of the search for a rule, where a table has given up.
    fn explained(&self, error: Error) -> Error {
        let Error { kind, diagnostic } = match error.kind {
            ErrorKind::Time | ErrorKind::Memory => error,
            ErrorKind::Input if error.diagnostic.is_about_size() && self.patience(true).is_some() => Error::new(
                ErrorKind::Memory,
                error.diagnostic.followed_by(words!(": the result is unknown", "：结果未知")),
            ),
            _ => return error,
        };
        Error::new(kind, self.with_finding(diagnostic))
    }

    fn with_finding(&self, cause: Diagnostic) -> Diagnostic {
        let seeker = self.seeker();
        let has_missed_premise = self.known.as_ref().is_some_and(Known::has_missed_premise);
        match seeker.guess() {
            Some(_) if !self.allows_conjecture && !seeker.is_proved_for_all() => cause
                .followed_by(words!("; a conjecture exists, but it is not proved", "；有一个猜想，但没有证明"))
                .hint(words!(
                    "allow more time, or allow an answer that may be wrong",
                    "请给更多的时间，或者允许可能有错的答案"
                ))
                .about(Setting::Conjecture),
            Some(rule) if has_missed_premise && !rule.given.is_empty() => {
                let given: Vec<String> = rule.given.iter().map(|premise| format!("`{}`", premise.text)).collect();
                cause.followed_by(words!(
                    "; the rule that was found needs {}",
                    "；找到的规律需要 {}",
                    words!(" and ", " 且 ").between(&given)
                ))
            }
            None if seeker.is_refuted() => cause.followed_by(words!(
                "; a conjecture was found, but a small case refutes it",
                "；找到过一个猜想，但被小数据推翻了"
            )),
            None if seeker.is_over() => cause.followed_by(words!("; no rule was found", "；没有找到规律")),
            _ => cause,
        }
    }
}
