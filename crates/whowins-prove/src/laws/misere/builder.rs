//! Guesses the misère quotient of the parts in a roster, part by part.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Evaluator, Instance, Position};
use whowins_verify::laws::misere::{Roster, Sums};

use super::refine::Draft;
use crate::obstacle::{Attempt, Obstacle};

/// More copies of a part are guessed to count as this many, or one more. The verifier counts them all.
const MOST_COPIES: usize = 24;

/// The quotient of the first parts. It goes on where it was stopped.
pub(super) struct Builder {
    evaluator: Evaluator,
    moves: Vec<Vec<Box<[u32]>>>,
    /// It is right for the parts to which it gives values.
    pub settled: Draft,
    sums: Sums,
    /// Where the next part needs a larger monoid: the best guess so far.
    trial: Option<Draft>,
    room: Reservation,
    tables: Reservation,
}

impl Builder {
    pub fn new(instance: &Instance, budget: &Budget) -> Attempt<Builder> {
        let settled = Draft::trivial().ok_or(Obstacle::NoPattern)?;
        let (evaluator, sums) = (Evaluator::new(instance, budget), Sums::new(&settled.quotient, budget));
        Ok(Builder {
            evaluator,
            moves: Vec::new(),
            settled,
            sums,
            trial: None,
            room: budget.reservation(),
            tables: budget.reservation(),
        })
    }

    /// Gives a value to every part of `roster`.
    pub fn catch_up(&mut self, roster: &Roster, budget: &Budget) -> Attempt<()> {
        while let Some(numbers) = roster.positions().get(self.settled.values.len()) {
            if self.moves.len() == self.settled.values.len() {
                self.list_moves(Position::new(numbers), roster, budget)?;
            }
            match &self.trial {
                None => self.try_known_values(budget)?,
                Some(trial) => match trial.audit(&self.moves, budget)? {
                    Err(failure) => {
                        let mended = trial.mended(&self.moves, &failure, budget)?;
                        // The settled table, the trial's, and a copy for the verifier.
                        self.tables.resize(self.tables.bytes().max(6 * mended.quotient.order().pow(2) as u64))?;
                        self.trial = Some(mended);
                    }
                    Ok(sums) => {
                        let game = self.evaluator.instance().game();
                        let (order, part) = (trial.quotient.order(), Position::new(numbers));
                        budget
                            .note(|| format!("the misère quotient has order {order} from {} on", game.describe(part)));
                        (self.settled, self.sums) = (trial.clone(), sums);
                        self.trial = None;
                    }
                },
            }
        }
        Ok(())
    }

    fn list_moves(&mut self, position: Position<'_>, roster: &Roster, budget: &Budget) -> Attempt<()> {
        let (mut meter, mut room) = (budget.meter(), budget.reservation());
        let mut all: Vec<Box<[u32]>> = Vec::new();
        self.evaluator.set_budget(budget);
        self.evaluator.each_move(position, |left| {
            let mut parts = Vec::new();
            for (part, copies) in left.parts() {
                let most = MOST_COPIES + usize::from(copies.is_odd());
                let copies = copies.to_usize().map_or(most, |copies| copies.min(most));
                let place = roster.place(part).filter(|&place| !self.moves[place].is_empty());
                parts.extend(place.into_iter().flat_map(|place| std::iter::repeat_n(place as u32, copies)));
            }
            parts.sort_unstable();
            meter.tick(12 + parts.len() as u64)?;
            room.grow(64 + 4 * parts.len() as u64)?;
            all.push(parts.into());
            Ok(ControlFlow::Continue(()))
        })?;
        all.sort_unstable();
        all.dedup();
        all.shrink_to_fit();
        self.room.grow(64 + all.iter().map(|parts| 48 + 4 * parts.len() as u64).sum::<u64>())?;
        self.moves.push(all);
        Ok(())
    }

    /// Gives the next part an element of the present monoid, or else begins a trial.
    fn try_known_values(&mut self, budget: &Budget) -> Result<(), Stop> {
        let meter = &mut budget.meter();
        let part = self.settled.values.len();
        let options = self.settled.options(&self.moves[part], meter)?;
        let Draft { quotient, values } = &mut self.settled;
        if options.is_empty() {
            values.push(0);
            return Ok(());
        }
        let winning = quotient.winning(&options, meter)?;
        for value in quotient.elements() {
            meter.tick(2 + quotient.order() as u64 / 16)?;
            let may_be = quotient.clash(value, &winning).is_none();
            if may_be && self.sums.add(quotient, part, value, &winning, meter)?.is_none() {
                values.push(value);
                return Ok(());
            }
        }
        meter.tick(values.len() as u64 / 8)?;
        self.trial = Some(Draft { quotient: quotient.clone(), values: [&values[..], &[0]].concat() });
        Ok(())
    }
}
