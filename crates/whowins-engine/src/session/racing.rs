//! A session's part in a [`Race`]: its table's turns, and its answers by a rule over lists.

use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::fit::{Quantity, Verdict};
use whowins_rules::{Datum, Error, Game, Int, Sum};
use whowins_table::{Solver, Wanted};

use super::scheduler::{Decision, Ground};
use super::{Laws, Session};
use crate::Fallible;
use crate::race::{FIRST_TURN, Known, Pass, Race, Ready};

/// A start of more bits than this is vast: no table holds all that is smaller.
const VAST_BITS: u64 = 32;
/// A number of more bits than this is a large heap, and a start of more bytes is long.
const LARGE_BITS: u64 = 20;
const LONG_BYTES: u64 = 32 << 10;
/// A table gets so many steps for each of the search for a rule, unless its start is forbidding.
const TABLE_SHARE: u64 = 4;
/// The steps and the bytes of a table's one try at a vast start, where a conjecture will do.
const HASTY_STEPS: u64 = 8_000_000;
const HASTY_BYTES: u64 = 128 << 20;
/// The bytes of a table that checks a conjecture.
pub(super) const CHECKING_BYTES: u64 = 4 << 20;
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

pub(super) fn is_vast(game: &Game, sum: &Sum) -> bool {
    let values = sum.parts().take(VAST_BITS as usize + 1).flat_map(|(position, _)| game.values(position));
    sum.bytes() > LONG_BYTES || values.map(|value| bits(&value)).sum::<u64>() > VAST_BITS || is_forbidding(game, sum)
}

fn has_large_number(value: &Datum) -> bool {
    match value {
        Datum::Number(number) => number.bits() > LARGE_BITS,
        Datum::List(members) | Datum::Tuple(members) => members.iter().any(has_large_number),
        Datum::Text(_) | Datum::Truth(_) | Datum::Set(_) => false,
    }
}

/// Whether a table is unlikely to get there. In a scoring game large numbers are mostly points, which cost it nothing.
fn is_forbidding(game: &Game, sum: &Sum) -> bool {
    let mut values = sum.parts().flat_map(|(position, _)| game.values(position));
    !game.rules.is_scoring() && (sum.bytes() > LONG_BYTES || values.any(|value| has_large_number(&value)))
}

impl Decision {
    pub(super) fn contradicts(&self, other: &Decision) -> bool {
        fn differ<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
            one.is_some() && other.is_some() && one != other
        }
        self.outcome != other.outcome || differ(&self.grundy, &other.grundy) || differ(&self.score, &other.score)
    }
}

impl Session {
    /// The same session, which shares the searches for a law and for a rule over lists with the others of `pass`.
    #[must_use]
    pub fn joining(mut self, pass: &Pass) -> Session {
        self.runner = pass.race.clone().map(|race| Runner { race, unreported: 0, table_steps: 0, last_start: None });
        self.laws = Laws::joining(pass);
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
        let Some(known) = race.known() else { return self.by_table_beside_search(race, sum, wanted) };
        if let Some(decision) = self.by_rule(known.ready_theorem(&self.instance), sum, wanted)? {
            return Ok(decision);
        }
        if let Some(guessed) = self.by_rule(known.conjecture(&self.instance), sum, wanted)? {
            if self.by_table_at_once(race, sum, wanted)?.is_some_and(|computed| computed.contradicts(&guessed)) {
                race.drop_conjecture()?;
            }
            return Ok(guessed);
        }
        if let Some(decision) = self.by_new_proof(race, known, sum, wanted)? {
            return Ok(decision);
        }
        self.by_table_alone(sum, wanted).inspect_err(|_| known.note_missed_premise())
    }

    fn by_table_beside_search(&mut self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        self.report()?;
        if race.is_hasty() && is_vast(self.instance.game(), sum) {
            return self.try_in_haste(race, sum, wanted);
        }
        self.outlast_search(race, sum, |session, turn| session.table_turn(sum, wanted, turn))
    }

    /// Lists the moves from `sum` by `work`. That may cost a table far more than the value did, so a rule races it too.
    pub(super) fn listing<T>(
        &mut self,
        sum: &Sum,
        mut work: impl FnMut(&mut Session, &Budget) -> Fallible<T>,
    ) -> Fallible<T> {
        match self.race().filter(|_| !self.instance.plays_on_numbers()) {
            Some(race) => self.outlast_search(&race, sum, work),
            None => work(self, &self.budget.clone()),
        }
    }

    /// Gives a table's `work` on `sum` turns until it is done, or until the search for a rule is over.
    fn outlast_search<T>(
        &mut self,
        race: &Race,
        sum: &Sum,
        mut work: impl FnMut(&mut Session, &Budget) -> Fallible<T>,
    ) -> Fallible<T> {
        let share = if is_forbidding(self.instance.game(), sum) { 1 } else { TABLE_SHARE };
        let mut steps = FIRST_TURN;
        while !race.is_settled() {
            let turn = self.budget.with_steps(steps.saturating_mul(share));
            let cause = match work(self, &turn) {
                Ok(done) => {
                    self.runner.iter_mut().for_each(|runner| runner.unreported += turn.steps_spent());
                    return Ok(done);
                }
                Err(cause) => cause,
            };
            self.budget.check()?;
            match &cause {
                Error::Stop(Stop::Steps) => race.note_stall(steps)?,
                Error::Input(fault) if !fault.is_about_size() => return Err(cause),
                _ => return self.give_up_table(race).and(Err(cause)),
            }
            steps = steps.saturating_mul(2);
        }
        work(self, &self.last_hope(sum).with_steps(u64::MAX))
    }

    /// One short try, and then the whole search for a rule.
    fn try_in_haste(&mut self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        let turn = self.budget.with_steps(HASTY_STEPS);
        let Some(decision) = self.by_small_table(sum, wanted, HASTY_BYTES, &turn)? else {
            race.seek_to_the_end()?;
            return self.by_table_alone(sum, wanted);
        };
        if let Some(runner) = &mut self.runner {
            runner.unreported += turn.steps_spent();
            runner.table_steps += turn.steps_spent();
        }
        Ok(decision)
    }

    /// By a table of its own, of at most `bytes`. Steps alone would not bound the time: a sweep clears all its cells first.
    pub(super) fn by_small_table(
        &self,
        sum: &Sum,
        wanted: Wanted,
        bytes: u64,
        turn: &Budget,
    ) -> Fallible<Option<Decision>> {
        let Ok(room) = turn.reserve(bytes.min(turn.memory_left() / 2)) else { return Ok(None) };
        let turn = turn.with_memory(room.bytes());
        match Solver::new(&self.instance, &turn).value(sum, wanted, &turn) {
            Err(Error::Input(fault)) if fault.is_about_size() => Ok(None),
            Err(Error::Stop(_)) => Ok(self.budget.check().map(|()| None)?),
            value => Ok(Some(Decision::of_table(value?))),
        }
    }

    /// Leaves the table's memory to the search for a rule. It fails where a rule is found, which ends the pass.
    fn give_up_table(&mut self, race: &Race) -> Fallible<()> {
        self.solver = Solver::new(&self.instance, &self.budget);
        race.seek_to_the_end()
    }

    /// The budget of a table that no rule can take over from.
    pub(super) fn last_hope(&self, sum: &Sum) -> Budget {
        let game = self.instance.game();
        let race = self.race().filter(|_| is_vast(game, sum));
        let patience = race.and_then(|race| race.patience(is_forbidding(game, sum)));
        patience.map_or_else(|| self.budget.clone(), |patience| self.budget.or_timeout(patience))
    }

    fn by_table_alone(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        self.table_turn(sum, wanted, &self.last_hope(sum).with_steps(u64::MAX))
    }

    fn table_turn(&mut self, sum: &Sum, wanted: Wanted, turn: &Budget) -> Fallible<Decision> {
        let decision = self.by_table(sum, wanted, turn);
        self.runner.iter_mut().for_each(|runner| runner.table_steps += turn.steps_spent());
        decision
    }

    fn by_table_at_once(&self, race: &Race, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        if sum.bytes() > LARGEST_CHECKED {
            return Ok(None);
        }
        self.by_small_table(sum, wanted, CHECKING_BYTES, &self.budget.with_steps(race.checking_steps()))
    }

    /// Under other params than the first case's the rule needs a proof of its own, which a small case is not worth.
    fn by_new_proof(&self, race: &Race, known: &Known, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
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
