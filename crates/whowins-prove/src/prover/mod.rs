//! The search for a theorem. A wrong numeration and a game with no automaton look alike, so all the guessers that
//! apply take turns, each on ever larger tables.

mod diagnosis;
mod guessers;
mod list;
mod numerations;
mod several;
mod starts;

use std::path::{Path, PathBuf};

use whowins_budget::{Budget, Schedule, Stop};
use whowins_logic::Numeration;
use whowins_rules::Instance;
use whowins_words::words;

use whowins_verify::{Goal, Layout, Period, Ranking, Theorem, Verifier};

use crate::guess::folding::Folding;
use crate::guess::tables::Tables;
use crate::guess::tree::Tree;
use crate::obstacle::{Attempt, Obstacle};
use crate::{Proved, Rays};
use diagnosis::Clues;
pub use diagnosis::Diagnosis;
use guessers::OctalSearch;
use list::Guesser;

/// Coordinates with few values are not read digit by digit, while they have at most this many together.
pub(crate) const MAX_COLOURS: u64 = 400;

/// A guess that a whole table bears out is likely to be right, so its check may take so many turns at once.
const OVERTIME: u64 = 16;

/// How a guesser's work ends, unless an obstacle ends it.
enum Success {
    Proved(Theorem),
    /// These guessers take its place.
    HandOver(Vec<Guesser>),
}

/// What a guess is known by, as larger tables often give it again.
#[derive(PartialEq)]
enum Guess {
    Period(Period),
    Rays(Rays),
    /// By its size.
    Automaton(Numeration, usize),
    Folding(Folding),
    Tree(Tree),
}

impl Guess {
    fn kind(&self) -> String {
        match self {
            Guess::Period(_) => "a period".to_owned(),
            Guess::Rays(_) => "rays".to_owned(),
            Guess::Automaton(numeration, _) => format!("an automaton in {numeration}"),
            Guess::Folding(_) => "periods in several heaps".to_owned(),
            Guess::Tree(_) => "linear cases".to_owned(),
        }
    }
}

/// A search for a theorem about one instance, which can be continued with more budget.
pub struct Prover {
    instance: Instance,
    asked: Goal,
    /// Splits and sums need Grundy values, whatever was asked.
    goal: Goal,
    checkpoint: Option<PathBuf>,
    preferred: Option<Numeration>,
    schedule: Schedule<Guesser>,
    /// Why there is no theorem, should no guesser be left.
    obstacle: Obstacle,

    layout: Layout,
    tables: Tables,
    /// `None` until the rules are translated.
    verifier: Option<Verifier>,
    /// Where not all play ends: the rankings that best play might lower.
    fallbacks: Vec<Ranking>,
    refuted: Vec<Guess>,
    /// Those that the last table showed.
    last_rays: Option<Rays>,
    clues: Clues,
    octal: OctalSearch,
}

/// Finds and proves the values of all legal positions.
pub fn find_theorem(instance: &Instance, goal: Goal, budget: &Budget) -> Result<Proved, Obstacle> {
    Prover::new(instance, goal, budget).run(budget)
}

impl Prover {
    /// A search that has not begun. Its tables take their memory from `budget`.
    pub fn new(instance: &Instance, asked: Goal, budget: &Budget) -> Prover {
        let rules = instance.rules();
        let goal = if rules.has_splits() || !rules.starts_single() { Goal::Grundy } else { asked };
        let layout = Layout::new(instance, MAX_COLOURS);
        Prover {
            instance: instance.clone(),
            asked,
            goal,
            checkpoint: None,
            preferred: None,
            schedule: Schedule::new([Guesser::GuySmith]),
            obstacle: Obstacle::NoPattern,
            tables: Tables::new(instance, &layout, goal, budget),
            layout,
            verifier: None,
            fallbacks: Vec::new(),
            refuted: Vec::new(),
            last_rays: None,
            clues: Clues::default(),
            octal: OctalSearch::default(),
        }
    }

    /// Lets the search for an octal game's period resume from this file, and save to it.
    #[must_use]
    pub fn with_checkpoint(self, path: Option<&Path>) -> Prover {
        Prover { checkpoint: path.map(Path::to_owned), ..self }
    }

    /// Tries only this numeration, where the rules leave the choice.
    #[must_use]
    pub(crate) fn preferring(self, preferred: Option<Numeration>) -> Prover {
        Prover { preferred, ..self }
    }

    pub(crate) fn instance(&self) -> &Instance {
        &self.instance
    }

    pub(crate) fn asked(&self) -> Goal {
        self.asked
    }

    /// Whether some period showed in a table and proved false.
    pub(crate) fn has_refuted_a_period(&self) -> bool {
        self.refuted.iter().any(|guess| matches!(guess, Guess::Period(_)))
    }

    /// What has kept a search on several heaps from a theorem so far.
    pub(crate) fn diagnosis(&self) -> Option<Diagnosis> {
        self.clues.diagnosis(self.layout.heaps.len())
    }

    /// The Grundy values that a search for an octal game's period has reached.
    pub(crate) fn octal_values(&self) -> &[u16] {
        &self.octal.values
    }

    /// Searches until there is a theorem or `budget` is spent. After a stop it may be called again.
    pub fn run(&mut self, budget: &Budget) -> Result<Proved, Obstacle> {
        loop {
            if let Some(proved) = self.take_turn(budget)? {
                return Ok(proved);
            }
        }
    }

    /// Gives the next guesser its turn. It fails where `budget` is spent, or no guesser is left.
    pub(crate) fn take_turn(&mut self, budget: &Budget) -> Attempt<Option<Proved>> {
        self.instance.require_numbers(&words!("a proof", "证明")).map_err(Obstacle::Rules)?;
        let mut length = 0;
        let steps = |guesser: &Guesser, account| {
            length = guesser.steps(account, &self.instance, &self.layout);
            length
        };
        let Some(mut turn) = self.schedule.next_turn(budget, steps)? else {
            // The tables' memory may be of use to others.
            self.tables = Tables::new(&self.instance, &self.layout, self.goal, budget);
            return Err(self.obstacle.clone());
        };
        let overtime = budget.with_steps(length.saturating_mul(OVERTIME));
        let ended = self.pursue(&mut turn.task, &turn.budget, &overtime, budget);
        self.clues.widest_side = self.tables.largest().map_or(0, |table| table.side);
        match ended {
            Ok(Success::Proved(theorem)) => {
                self.schedule.interrupt(turn);
                return Ok(Some(Proved::new(theorem.asking(self.asked))));
            }
            Ok(Success::HandOver(guessers)) => self.schedule = Schedule::new(guessers),
            Err(Obstacle::Stop(Stop::Steps)) if budget.check().is_ok() => self.schedule.pass(turn),
            Err(stop @ Obstacle::Stop(Stop::Steps | Stop::Time | Stop::Cancelled)) => {
                self.schedule.interrupt(turn);
                return Err(stop);
            }
            Err(obstacle) => self.give_up(turn.task, obstacle),
        }
        Ok(None)
    }

    /// Notes why `guesser` is out, and puts out all the others that have no chance either.
    fn give_up(&mut self, guesser: Guesser, obstacle: Obstacle) {
        let is_alone = matches!(guesser, Guesser::GuySmith | Guesser::Translation);
        match obstacle {
            Obstacle::NoPattern | Obstacle::Outside(_) if !is_alone => return,
            Obstacle::Stop(Stop::Memory) if self.obstacle == Obstacle::NoRanking => return,
            Obstacle::Stop(Stop::Memory) => {}
            // Only exhaustion needs no ranking.
            Obstacle::NoRanking => self.schedule.retain(|other| matches!(other, Guesser::Exhaustion)),
            _ => self.schedule.retain(|_| false),
        }
        self.obstacle = obstacle;
    }
}
