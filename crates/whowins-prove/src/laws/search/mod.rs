//! The search for a law. The guessers that apply take turns of growing length, and each goes on where it stopped.

mod subject;

pub use subject::{Subject, premises};
use whowins_budget::{Account, Budget, SHORTEST_TURN, Schedule, Stop};
use whowins_rules::Sum;
use whowins_verify::laws::Law;

use super::misere::{FamilySearch, MisereSearch};
use super::{FormulaSearch, Surmise};
use crate::obstacle::{Attempt, Obstacle};

/// A guesser's first turn. Each later one doubles what it has had.
const FIRST_TURN: u64 = 2_000_000;

/// A way to a law.
pub(super) trait Guesser: Send {
    /// Works until there is a law. Where it fails because `budget` is spent, it is called again with a longer turn.
    /// Any other obstacle means that it has given up.
    fn advance(&mut self, budget: &Budget) -> Attempt<Law>;

    /// Its best conjecture so far.
    fn surmise(&self) -> Option<&Surmise> {
        None
    }

    /// Takes note of a sum that will be asked about, for a guesser whose laws may be bounded. Says whether it would now
    /// go further than the last law that it gave.
    fn expect(&mut self, _: &Sum) -> bool {
        false
    }

    /// The best bounded law so far, for when none for all positions is found.
    fn partial(&self) -> Option<Law> {
        None
    }
}

/// The one list of the guessers that apply, in the order of their turns.
fn guessers(subject: &Subject, budget: &Budget) -> Vec<Box<dyn Guesser>> {
    let mut list: Vec<Box<dyn Guesser>> = vec![Box::new(Recurrences(subject.clone()))];
    if !subject.has_misere_sums() {
        list.push(Box::new(FormulaSearch::new(&subject.family, &subject.given, subject.goal)));
    } else {
        list.extend(MisereSearch::new(&subject.family, budget).map(|search| Box::new(search) as _));
        list.extend(FamilySearch::new(&subject.family, &subject.given, budget).map(|search| Box::new(search) as _));
    }
    list
}

impl Guesser for FamilySearch {
    fn advance(&mut self, budget: &Budget) -> Attempt<Law> {
        self.run(budget).map(Law::Misere)
    }
}

impl Guesser for MisereSearch {
    fn advance(&mut self, budget: &Budget) -> Attempt<Law> {
        self.run(budget).map(Law::Misere)
    }

    fn expect(&mut self, sum: &Sum) -> bool {
        MisereSearch::expect(self, sum)
    }

    fn partial(&self) -> Option<Law> {
        MisereSearch::partial(self).cloned().map(Law::Misere)
    }
}

/// The search for a recurrence. It is short, so each turn starts it anew.
struct Recurrences(Subject);

impl Guesser for Recurrences {
    fn advance(&mut self, budget: &Budget) -> Attempt<Law> {
        super::recurrence::find(&self.0, budget)?.map(Law::Recurrence).ok_or(Obstacle::NoPattern)
    }
}

impl Guesser for FormulaSearch {
    fn advance(&mut self, budget: &Budget) -> Attempt<Law> {
        FormulaSearch::advance(self, budget)?.map(Law::Formula)
    }

    fn surmise(&self) -> Option<&Surmise> {
        FormulaSearch::surmise(self)
    }
}

/// A search for a law about one family, which can be continued with more budget.
pub struct LawSearch {
    subject: Subject,
    /// Each with whether it is at work, as it is until it gives a law or gives up.
    guessers: Vec<(Box<dyn Guesser>, bool)>,
    schedule: Schedule<usize>,
    /// Why there is no law, should no guesser be left.
    obstacle: Obstacle,
    spent: u64,
}

impl LawSearch {
    /// A search that has not begun.
    pub fn new(subject: Subject, budget: &Budget) -> LawSearch {
        let guessers: Vec<_> = guessers(&subject, budget).into_iter().map(|guesser| (guesser, true)).collect();
        let obstacle = if subject.has_misere_sums() { Obstacle::MisereSums } else { Obstacle::NoPattern };
        LawSearch { subject, schedule: Schedule::new(0..guessers.len()), guessers, obstacle, spent: 0 }
    }

    /// What it is about.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The best conjecture so far.
    pub fn surmise(&self) -> Option<&Surmise> {
        self.guessers.iter().find_map(|(guesser, _)| guesser.surmise())
    }

    /// The best law so far that covers only the positions up to some bound.
    pub fn partial(&self) -> Option<Law> {
        self.guessers.iter().find_map(|(guesser, _)| guesser.partial())
    }

    /// The steps that it has spent.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether no guesser is at work.
    pub fn is_over(&self) -> bool {
        self.guessers.iter().all(|(_, is_at_work)| !is_at_work)
    }

    /// Announces a sum that will be asked about. A law that covers all such sums will then do.
    pub fn expect(&mut self, sum: &Sum) {
        for (guesser, is_at_work) in &mut self.guessers {
            *is_at_work |= guesser.expect(sum);
        }
    }

    /// Searches until there is a law or `budget` is spent. It may be called again, after a stop or for another law.
    pub fn run(&mut self, budget: &Budget) -> Result<Law, Obstacle> {
        loop {
            if let Some(law) = self.take_turn(budget)? {
                return Ok(law);
            }
        }
    }

    /// Gives the next guesser its turn. It fails where `budget` is spent, or no guesser is left.
    pub fn take_turn(&mut self, budget: &Budget) -> Result<Option<Law>, Obstacle> {
        let steps = |&index: &usize, account: Account| {
            if self.guessers[index].1 { account.spent.max(FIRST_TURN) } else { 0 }
        };
        let Some(turn) = self.schedule.next_turn(budget, steps)? else { return Err(self.obstacle.clone()) };
        let (guesser, is_at_work) = &mut self.guessers[turn.task];
        let result = guesser.advance(&turn.budget);
        // Every turn counts for something, so that no caller waits for ever.
        self.spent += turn.budget.steps_spent().max(SHORTEST_TURN);
        if let (Err(Obstacle::Stop(_)), Err(stop)) = (&result, budget.check()) {
            self.schedule.interrupt(turn);
            return Err(stop.into());
        }
        *is_at_work = matches!(result, Err(Obstacle::Stop(Stop::Steps))) && turn.budget.check().is_err();
        self.schedule.pass(turn);
        match result {
            Ok(law) => return Ok(Some(law)),
            Err(Obstacle::NoPattern | Obstacle::Stop(Stop::Steps)) => {}
            Err(obstacle) => self.obstacle = obstacle,
        }
        Ok(None)
    }
}
