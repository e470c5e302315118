//! A session's part in a [`Race`]: its table's turns, and its answers by a rule over lists.

use std::sync::Arc;
use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_prove::fit::{Quantity, Verdict};
use whowins_rules::{Datum, Error, Game, Int, Sum};
use whowins_table::{Solver, Wanted};

use super::scheduler::{Decision, Ground};
use super::{Session, optional};
use crate::Fallible;
use crate::race::{Known, Race, Ready};

/// A start of more bits than this is vast: no table holds all that is smaller.
const VAST_BITS: u64 = 64;
/// How long a table goes on at a vast start once it is the last hope, unless the budget has a deadline.
const PATIENCE: Duration = Duration::from_secs(8);
/// A table is not tried beside a rule on a start that takes more bytes than this.
const LARGEST_CHECKED: u64 = 2048;

/// What a session keeps for its race.
pub(super) struct Runner {
    race: Arc<Race>,
    /// The steps of answered questions that the race has not heard of.
    unreported: u64,
    /// What the table has cost in all.
    table_steps: u64,
    /// The last start, and the inputs of each of its terms. A rule speaks of inputs.
    last_start: Option<(Sum, Vec<Vec<Datum>>)>,
}

impl Runner {
    pub(super) fn table_steps(&self) -> u64 {
        self.table_steps
    }
}

/// About the bits that it takes to write a value down. A character counts as one, since most moves only remove it.
fn bits(value: &Datum) -> u64 {
    match value {
        Datum::Number(number) => number.bits().max(1),
        Datum::Text(text) => text.len() as u64,
        Datum::List(members) | Datum::Tuple(members) => members.iter().take(VAST_BITS as usize + 1).map(bits).sum(),
        Datum::Truth(_) | Datum::Set(_) => 1,
    }
}

fn is_vast(game: &Game, sum: &Sum) -> bool {
    let values = sum.parts().take(VAST_BITS as usize + 1).flat_map(|(position, _)| game.values(position));
    sum.bytes() > 16 * LARGEST_CHECKED || values.map(|value| bits(&value)).sum::<u64>() > VAST_BITS
}

impl Decision {
    fn contradicts(&self, other: &Decision) -> bool {
        fn differ<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
            one.is_some() && other.is_some() && one != other
        }
        self.outcome != other.outcome || differ(&self.grundy, &other.grundy) || differ(&self.score, &other.score)
    }
}

impl Session {
    /// The same session, whose table gives way to a rule over lists as `race` decides.
    #[must_use]
    pub fn joining(mut self, race: Option<&Arc<Race>>) -> Session {
        self.runner =
            race.map(|race| Runner { race: Arc::clone(race), unreported: 0, table_steps: 0, last_start: None });
        self
    }

    /// Tells the race what the answers so far have cost. Call it where more work follows in another session.
    pub fn report(&mut self) -> Fallible<()> {
        let Some(runner) = self.runner.as_mut().filter(|runner| runner.unreported > 0) else { return Ok(()) };
        runner.race.note_progress(std::mem::take(&mut runner.unreported))
    }

    pub(super) fn race(&self) -> Option<Arc<Race>> {
        self.runner.as_ref().map(|runner| Arc::clone(&runner.race))
    }

    /// Whether a rule will want the inputs of a start.
    pub(super) fn keeps_inputs(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.race.known().is_some())
    }

    pub(super) fn keep_inputs(&mut self, sum: &Sum, terms: Vec<Vec<Datum>>) {
        if let Some(runner) = &mut self.runner {
            runner.last_start = Some((sum.clone(), terms));
        }
    }

    /// The value of `sum`, where no theorem about its parts is to be had.
    pub(super) fn decide_in(&mut self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        let Some(known) = race.known() else { return self.outlast_search(race, sum, wanted) };
        if let Some(decision) = self.by_rule(known.ready_theorem(&self.instance), sum, wanted)? {
            return Ok(decision);
        }
        if let Some(guessed) = self.by_rule(known.conjecture(&self.instance), sum, wanted)? {
            let Some(computed) = self.by_table_at_once(race, sum, wanted)? else { return Ok(guessed) };
            if computed.contradicts(&guessed) {
                race.drop_conjecture()?;
            }
            return Ok(computed);
        }
        if let Some(decision) = self.by_new_proof(race, known, sum, wanted)? {
            return Ok(decision);
        }
        self.by_table_alone(sum, wanted).inspect_err(|_| known.note_missed_premise())
    }

    /// Gives the table turns until it answers, or until the search for a rule is over.
    fn outlast_search(&mut self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        self.report()?;
        let mut steps = race.lead(|| is_vast(self.instance.game(), sum));
        loop {
            let turn = self.budget.with_steps(steps);
            let cause = match self.table_turn(sum, wanted, &turn) {
                Ok(decision) => {
                    self.runner.iter_mut().for_each(|runner| runner.unreported += turn.steps_spent());
                    return Ok(decision);
                }
                Err(cause) => cause,
            };
            self.budget.check()?;
            match &cause {
                Error::Stop(Stop::Steps) => race.note_stall(steps)?,
                Error::Input(fault) if !fault.is_about_size() => return Err(cause),
                _ => return self.give_up_table(race).and(Err(cause)),
            }
            if race.is_settled() {
                return self.by_table_alone(sum, wanted);
            }
            steps = steps.saturating_mul(2);
        }
    }

    /// Leaves the table's memory to the search for a rule. It fails where a rule is found, which ends the pass.
    fn give_up_table(&mut self, race: &Race) -> Fallible<()> {
        self.solver = Solver::new(&self.instance, &self.budget);
        race.seek_to_the_end()
    }

    /// The budget of a table that no rule can take over from.
    pub(super) fn last_hope(&self, sum: &Sum) -> Budget {
        let is_hopeless = self.race().is_some_and(|race| race.is_impatient()) && is_vast(self.instance.game(), sum);
        if is_hopeless { self.budget.or_timeout(PATIENCE) } else { self.budget.clone() }
    }

    fn by_table_alone(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        self.table_turn(sum, wanted, &self.last_hope(sum).with_steps(u64::MAX))
    }

    fn table_turn(&mut self, sum: &Sum, wanted: Wanted, turn: &Budget) -> Fallible<Decision> {
        let decision = self.by_table(sum, wanted, turn);
        self.runner.iter_mut().for_each(|runner| runner.table_steps += turn.steps_spent());
        decision
    }

    fn by_table_at_once(&mut self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        if sum.bytes() > LARGEST_CHECKED {
            return Ok(None);
        }
        match self.by_table(sum, wanted, &self.budget.with_steps(race.checking_steps())) {
            Err(Error::Input(fault)) if fault.is_about_size() => Ok(None),
            result => optional(result),
        }
    }

    /// Under other params than the first case's the rule needs a proof of its own, which a small case is not worth.
    fn by_new_proof(&mut self, race: &Race, known: &Known, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        if !known.needs_proof(&self.instance) {
            return Ok(None);
        }
        match self.by_table_at_once(race, sum, wanted)? {
            None => self.by_rule(known.prove(&self.instance), sum, wanted),
            computed => Ok(computed),
        }
    }

    /// `None` where there is no rule, or it says nothing of `sum`, or less than is `wanted`.
    fn by_rule(&self, ready: Option<Arc<Ready>>, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        let Some(ready) = ready else { return Ok(None) };
        let Some(Verdict { outcome, number }) = self.verdict(&ready, sum)? else { return Ok(None) };
        let (grundy, score) = match ready.rule.quantity() {
            Quantity::Outcome => (None, None),
            Quantity::Grundy => (number, None),
            Quantity::Score => (None, number.as_ref().and_then(Int::to_i128)),
        };
        let lacks_grundy = wanted.grundy && self.instance.has_grundy_values() && grundy.is_none();
        let lacks_score = wanted.score && self.instance.rules().is_scoring() && score.is_none();
        let ground = Ground::Rule(ready);
        Ok((!lacks_grundy && !lacks_score).then_some(Decision { outcome, grundy, score, ground }))
    }

    fn verdict(&self, Ready { rule, prepared, .. }: &Ready, sum: &Sum) -> Fallible<Option<Verdict>> {
        let (instance, budget) = (&self.instance, &self.budget);
        let last_start = self.runner.as_ref().and_then(|runner| runner.last_start.as_ref());
        match last_start.filter(|(start, _)| start == sum).map(|(_, terms)| &terms[..]) {
            None => prepared.at_sum(instance, sum, budget),
            Some([inputs]) => prepared.at(instance, inputs, budget),
            Some(_) if rule.quantity() != Quantity::Grundy => Ok(None),
            Some(terms) => {
                let mut total = Int::ZERO;
                for inputs in terms {
                    let Some(Verdict { number: Some(grundy), .. }) = prepared.at(instance, inputs, budget)? else {
                        return Ok(None);
                    };
                    total = &total ^ &grundy;
                }
                Ok(Some(Verdict::of_grundy(total)))
            }
        }
    }
}
