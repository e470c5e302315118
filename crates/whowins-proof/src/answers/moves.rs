//! The moves that keep a win or a draw, from positions of any size.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_logic::{Compiler, Formula, Numeration};
use whowins_rules::{Error, Evaluator, Int, Outcome, Sum};
use whowins_table::TakeAndBreak;

use crate::failure::{Attempt, optional};
use crate::logic::{big, ints, naturals, track, tracks, value_track};
use crate::values::Goal;
use crate::verify::obligations::{leaves_value, relation};
use crate::verify::{Method, Theorem};

/// Up to here, trying every move is quicker than building automata.
const DIRECT_STEPS: u64 = 100_000;

/// What a good move must leave.
enum Aim {
    Outcome(Outcome),
    Nimber(Int),
}

impl Theorem {
    /// Up to `limit` moves that keep a win or a draw, each as the index of a part and what replaces one copy of it,
    /// ordered so. It is `None` where the theorem does not cover the sum.
    pub fn good_moves(&self, sum: &Sum, limit: usize, budget: &Budget) -> Result<Option<Vec<(usize, Sum)>>, Error> {
        let Some(outcome) = self.outcome(sum, budget)? else { return Ok(None) };
        let total = self.grundy(sum, budget)?;
        let mut found = Vec::new();
        for (index, (position, _)) in sum.parts().enumerate().filter(|_| outcome != Outcome::Lose) {
            if found.len() >= limit {
                break;
            }
            let aim = match (&total, self.grundy(&Sum::of(position), budget)?) {
                (Some(total), Some(own)) => Aim::Nimber(total ^ &own),
                _ => Aim::Outcome(outcome.opposite()),
            };
            let Some(mut moves) = self.moves_to(position, &aim, limit, budget)? else { return Ok(None) };
            moves.sort_unstable();
            moves.dedup();
            found.extend(moves.into_iter().map(|left| (index, left)));
        }
        found.truncate(limit);
        Ok(Some(found))
    }

    fn meets(&self, left: &Sum, aim: &Aim, budget: &Budget) -> Result<bool, Error> {
        Ok(match aim {
            Aim::Outcome(outcome) => self.outcome(left, budget)? == Some(*outcome),
            Aim::Nimber(nimber) => self.grundy(left, budget)?.as_ref() == Some(nimber),
        })
    }

    fn moves_to(&self, position: &[Int], aim: &Aim, limit: usize, budget: &Budget) -> Result<Option<Vec<Sum>>, Error> {
        let in_logic = !matches!(self.method(), Method::Exhaustion { .. });
        match self.try_each(position, aim, &if in_logic { budget.with_steps(DIRECT_STEPS) } else { budget.clone() }) {
            Err(Error::Stop(Stop::Steps)) if in_logic => budget.check()?,
            direct => return direct.map(Some),
        }
        match self.method() {
            Method::GuySmith { game, preperiod, period, .. } => optional(self.as_written(
                &position[0],
                self.octal_moves(game, &position[0], preperiod + period * limit, aim, limit, budget)?,
                budget,
            )),
            _ => optional(self.solve_for_moves(position, aim, limit, budget)),
        }
    }

    fn try_each(&self, position: &[Int], aim: &Aim, budget: &Budget) -> Result<Vec<Sum>, Error> {
        let mut evaluator = Evaluator::new(self.instance(), budget);
        let mut moves = Vec::new();
        let mut meter = budget.meter();
        if evaluator.ending(position)?.is_none() {
            evaluator.each_move(position, |left| {
                meter.tick(30 + position.iter().map(Int::bits).sum::<u64>() / 8)?;
                moves.extend(self.meets(left, aim, budget)?.then(|| left.clone()));
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(moves)
    }

    /// The values of both heaps repeat, so the first cuts that work leave a heap of at most `reach`.
    fn octal_moves(
        &self,
        game: &TakeAndBreak,
        heap: &Int,
        reach: usize,
        aim: &Aim,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Sum>, Error> {
        let mut moves = Vec::new();
        let mut meter = budget.meter();
        for (take, digit) in game.digits.iter().enumerate() {
            let rest = heap - &take.into();
            let whole = (digit & 2 != 0 && rest > Int::ZERO) || (digit & 1 != 0 && rest.is_zero());
            let cuts = (1..=reach.max(1)).map(Int::from).take_while(|small| digit & 4 != 0 && small * 2 <= rest);
            let before = moves.len();
            for small in whole.then_some(Int::ZERO).into_iter().chain(cuts) {
                meter.tick(10 + heap.bits() / 64)?;
                let mut left = Sum::default();
                left.push(std::slice::from_ref(&small), Int::from(u8::from(!small.is_zero())));
                left.push(&[&rest - &small], Int::ONE);
                moves.extend(self.meets(&left, aim, budget)?.then_some(left));
                if moves.len() - before >= limit {
                    break;
                }
            }
        }
        Ok(moves)
    }

    /// Each way in which the rules offer `moves`: in either order, and with any empty heaps that they leave.
    fn as_written(&self, heap: &Int, moves: Vec<Sum>, budget: &Budget) -> Attempt<Vec<Sum>> {
        let mut compiler = Compiler::new(Numeration::Base(2));
        let mut written = Vec::new();
        for piece in &self.model(budget)?.pieces {
            let offered = compiler.compile(&piece.relation, budget)?;
            let slots = piece.parts.len();
            for (left, first, second) in moves.iter().flat_map(|left| {
                (0..slots.max(1) * (slots + 1)).map(move |at| (left, at / (slots + 1), at % (slots + 1)))
            }) {
                // The larger heap goes in part `first` and the other in part `second`, which may be none.
                let sizes = Vec::from_iter(left.parts().map(|part| &part.0[0]));
                let placed = sizes
                    .iter()
                    .rev()
                    .zip([first, second])
                    .filter_map(|(size, slot)| Some((piece.parts.get(slot)?.tracks[0], *size)));
                let known = Vec::from_iter([(track(0, 0), heap)].into_iter().chain(placed));
                let value = |track| known.iter().find(|pair| pair.0 == track).map_or(Int::ZERO, |pair| pair.1.clone());
                let candidate = piece.leaves(value);
                let total =
                    |sum: &Sum| sum.parts().fold(Int::ZERO, |total, (part, copies)| &total + &(&part[0] * copies));
                if total(&candidate) == total(left)
                    && offered.output(
                        &naturals(&Vec::from_iter(offered.tracks().iter().map(|&track| value(track)))),
                        budget,
                    )? != 0
                {
                    written.push(candidate);
                }
            }
        }
        Ok(written)
    }

    /// Reads the moves off the product of each piece's automaton with the theorem's.
    fn solve_for_moves(&self, position: &[Int], aim: &Aim, limit: usize, budget: &Budget) -> Attempt<Vec<Sum>> {
        let model = self.model(budget)?;
        let values = self.values(model.numeration, budget)?;
        let mut given: Vec<_> = tracks(position.len()).into_iter().zip(naturals(position)).collect();
        let wanted = relation(match aim {
            Aim::Outcome(outcome) => values.with_outcome(*outcome, budget)?,
            Aim::Nimber(nimber) => {
                given.push((value_track(0), big(nimber).magnitude().clone()));
                values.graph(budget)?
            }
        });
        let mut compiler = Compiler::new(values.dfa().numeration());
        let mut moves = Vec::new();
        for piece in &model.pieces {
            let leaves = if self.knows() == Goal::Grundy {
                leaves_value(piece, &wanted)
            } else {
                wanted(&piece.parts[0].tracks)
            };
            let good = compiler
                .compile(&Formula::all([piece.relation.clone(), leaves]), budget)?
                .over(&piece.moved, budget)?;
            for found in good.solutions(&given, limit, budget)? {
                let known: Vec<_> = tracks(position.len())
                    .into_iter()
                    .zip(position.iter().cloned())
                    .chain(good.tracks().iter().copied().zip(ints(found)))
                    .collect();
                moves.push(piece.leaves(|track| {
                    known.iter().find(|pair| pair.0 == track).map(|pair| pair.1.clone()).unwrap_or_default()
                }));
            }
        }
        Ok(moves)
    }
}
