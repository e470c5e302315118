//! The moves that keep a win or a draw, from positions of any size.
//!
//! Where a position has few moves, each is tried. Otherwise the good ones are read off an automaton, or in an octal
//! game found among the cuts that leave a small heap.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_logic::{Compiler, Dfa, Formula, Numeration, Track};
use whowins_rules::{self as rules, Evaluator, Int, Outcome, Position, Sum};

use crate::error::{Result, optional};
use crate::obligations::{leaves_value, relation};
use crate::theorem::remembered;
use crate::translation::{Piece, ints, naturals, track, tracks, value_track};
use crate::{Argument, Goal, OctalCode, Theorem};

/// Up to here, trying every move is quicker than building automata.
const DIRECT_STEPS: u64 = 100_000;

/// What a good move must leave.
enum Aim {
    Outcome(Outcome),
    Nimber(Int),
}

impl Aim {
    /// Where its automata are remembered.
    fn index(&self) -> usize {
        match self {
            Aim::Outcome(outcome) => *outcome as usize,
            Aim::Nimber(_) => 3,
        }
    }
}

/// The number on each track; any other is 0.
struct Assignment(BTreeMap<Track, Int>);

impl Assignment {
    fn get(&self, track: Track) -> Int {
        self.0.get(&track).cloned().unwrap_or_default()
    }
}

/// What an octal move leaves; 0 is no heap.
struct Cut {
    smaller: Int,
    larger: Int,
}

impl Theorem {
    /// Up to `limit` moves that keep a win or a draw, each as the index of a part and what replaces one copy of it,
    /// ordered so. It is `None` where the theorem does not cover the sum.
    pub fn good_moves(
        &self,
        sum: &Sum,
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<(usize, Sum)>>, rules::Error> {
        let Some(outcome) = self.outcome(sum, budget)? else { return Ok(None) };
        let total = self.grundy(sum, budget)?;
        let mut found = Vec::new();
        for (index, (position, _)) in sum.parts().enumerate() {
            if outcome == Outcome::Lose || found.len() >= limit {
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

    fn meets(&self, left: &Sum, aim: &Aim, budget: &Budget) -> Result<bool, rules::Error> {
        Ok(match aim {
            Aim::Outcome(outcome) => self.outcome(left, budget)? == Some(*outcome),
            Aim::Nimber(nimber) => self.grundy(left, budget)?.as_ref() == Some(nimber),
        })
    }

    /// At least the first `limit` moves from `position` that meet `aim`.
    fn moves_to(
        &self,
        position: Position<'_>,
        aim: &Aim,
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Sum>>, rules::Error> {
        // A game that was exhausted may be outside the logic.
        if matches!(self.argument(), Argument::Exhaustion { .. }) {
            return self.try_each(position, aim, budget).map(Some);
        }
        // Automata that are made already are quicker than any trying.
        if self.memo.good_moves[aim.index()].get().is_some()
            && let Some(all) = optional(self.solve_for_moves(position, aim, limit, budget))?
            && all.len() < limit
        {
            return Ok(Some(all));
        }
        match self.try_each(position, aim, &budget.with_steps(DIRECT_STEPS)) {
            Err(rules::Error::Stop(Stop::Steps)) => budget.check()?,
            direct => return direct.map(Some),
        }
        let Argument::GuySmith { code, period, .. } = self.argument() else {
            return optional(self.solve_for_moves(position, aim, limit, budget));
        };
        // The values of both heaps repeat, so a good cut comes again in every period.
        let reach = period.preperiod + period.period * limit;
        let cuts = self.good_cuts(code, &position.numbers()[0], reach, aim, limit, budget)?;
        optional(self.as_written(&position.numbers()[0], &cuts, budget))
    }

    fn try_each(&self, position: Position<'_>, aim: &Aim, budget: &Budget) -> Result<Vec<Sum>, rules::Error> {
        let mut evaluator = Evaluator::new(self.instance(), budget);
        let mut meter = budget.meter();
        let mut moves = Vec::new();
        let steps_per_move = 30 + position.numbers().iter().map(Int::bits).sum::<u64>() / 8;
        if evaluator.ending(position)?.is_none() {
            evaluator.each_move(position, |left| {
                meter.tick(steps_per_move)?;
                if self.meets(left, aim, budget)? {
                    moves.push(left.clone());
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(moves)
    }

    /// For each take, the first `limit` cuts that meet `aim` and leave a heap of at most `reach`.
    fn good_cuts(
        &self,
        code: &OctalCode,
        heap: &Int,
        reach: usize,
        aim: &Aim,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Cut>, rules::Error> {
        let mut cuts = Vec::new();
        let mut meter = budget.meter();
        for (take, digit) in code.0.iter().enumerate() {
            let rest = heap - &take.into();
            let may_stay_whole = (digit & 2 != 0 && rest > Int::ZERO) || (digit & 1 != 0 && rest.is_zero());
            let may_split = digit & 4 != 0;
            let splits = (1..=reach.max(1)).map(Int::from).take_while(|smaller| may_split && smaller * 2 <= rest);
            let enough = cuts.len() + limit;
            for smaller in may_stay_whole.then_some(Int::ZERO).into_iter().chain(splits) {
                meter.tick(10 + heap.bits() / 64)?;
                let larger = &rest - &smaller;
                let mut left = Sum::of(Position::new(std::slice::from_ref(&smaller)));
                left.push(Position::new(std::slice::from_ref(&larger)), Int::ONE);
                if self.meets(&left, aim, budget)? {
                    cuts.push(Cut { smaller, larger });
                }
                if cuts.len() >= enough {
                    break;
                }
            }
        }
        Ok(cuts)
    }

    /// Each way in which the rules offer `cuts`: in either order, and with any empty heap that they leave.
    fn as_written(&self, heap: &Int, cuts: &[Cut], budget: &Budget) -> Result<Vec<Sum>> {
        let mut compiler = Compiler::new(Numeration::Base(2));
        let mut written = Vec::new();
        for piece in &self.model(budget)?.pieces {
            let offered = compiler.compile(&piece.relation, budget)?;
            for Cut { smaller, larger } in cuts {
                for sizes in [[smaller, larger], [larger, smaller]] {
                    let Some(numbers) = placed(piece, heap, sizes) else { continue };
                    let read: Vec<Int> = offered.tracks().iter().map(|&track| numbers.get(track)).collect();
                    if offered.output(&naturals(&read), budget)? != 0 {
                        written.push(piece.leaves(|track| numbers.get(track)));
                    }
                }
            }
        }
        Ok(written)
    }

    /// For each piece, the product of its automaton with the theorem's. An aim's nimber is read on a track of its own.
    fn products(&self, aim: &Aim, budget: &Budget) -> Result<Vec<Dfa>> {
        let model = self.model(budget)?;
        let values = self.values(model.numeration, budget)?;
        let wanted = relation(match aim {
            Aim::Outcome(outcome) => values.with_outcome(*outcome, budget)?,
            Aim::Nimber(_) => values.graph(budget)?,
        });
        let mut compiler = Compiler::new(values.dfa().numeration());
        let product = |piece: &Piece| {
            let meets_aim = match self.knows() {
                Goal::Grundy => leaves_value(piece, &wanted),
                Goal::Outcome => wanted(&piece.parts[0].tracks),
            };
            let good = compiler.compile(&Formula::all([piece.relation.clone(), meets_aim]), budget)?;
            Ok(good.over(&piece.moved, budget)?)
        };
        model.pieces.iter().map(product).collect()
    }

    /// Reads the moves off those products.
    fn solve_for_moves(&self, position: Position<'_>, aim: &Aim, limit: usize, budget: &Budget) -> Result<Vec<Sum>> {
        let products = remembered(&self.memo.good_moves[aim.index()], || self.products(aim, budget))?;
        let mut given: BTreeMap<Track, Int> =
            tracks(position.numbers().len()).into_iter().zip(position.numbers().to_vec()).collect();
        if let Aim::Nimber(nimber) = aim {
            given.insert(value_track(0), nimber.clone());
        }
        let mut moves = Vec::new();
        for (piece, good) in self.model(budget)?.pieces.iter().zip(products) {
            moves.extend(read_moves(piece, good, &given, limit, budget)?);
        }
        Ok(moves)
    }
}

/// What up to `limit` moves of `piece` leave, among those that `good` accepts with the `given` numbers.
pub(crate) fn read_moves(
    piece: &Piece,
    good: &Dfa,
    given: &BTreeMap<Track, Int>,
    limit: usize,
    budget: &Budget,
) -> Result<Vec<Sum>> {
    let digits = Vec::from_iter(given.keys().copied().zip(naturals(&Vec::from_iter(given.values().cloned()))));
    let leaves = |found| {
        let numbers = Assignment(good.tracks().iter().copied().zip(ints(found)).chain(given.clone()).collect());
        piece.leaves(|track| numbers.get(track))
    };
    Ok(good.solutions(&digits, limit, budget)?.into_iter().map(leaves).collect())
}

/// The move from `heap` that gives the parts of `piece` these sizes in turn, if it has a part for each that is not 0.
fn placed(piece: &Piece, heap: &Int, sizes: [&Int; 2]) -> Option<Assignment> {
    let mut numbers = BTreeMap::from([(track(0, 0), heap.clone())]);
    for (index, size) in sizes.into_iter().enumerate() {
        let fits = match piece.parts.get(index) {
            // A part that stays on the position's own track has its size already.
            Some(part) => numbers.entry(part.tracks[0]).or_insert(size.clone()) == size,
            None => size.is_zero(),
        };
        if !fits {
            return None;
        }
    }
    Some(Assignment(numbers))
}
