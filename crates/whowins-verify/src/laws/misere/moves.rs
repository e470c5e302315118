//! Winning moves in misère sums, from parts of any size.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_logic::{Compiler, Form, Formula, Track};
use whowins_rules::{self as rules, Evaluator, Instance, Int, Outcome, Position, Sum};

use super::automatic::leaves_genus;
use super::{Algebra, Automatic, Genus, MisereLaw, Reach, Repeating, Table};
use crate::corollary::read_moves;
use crate::error::{Result, optional};
use crate::obligations::relation;
use crate::remembered;
use crate::translation::{Piece, big, tracks, value_track};

/// Up to here, trying every move is quicker than building automata.
const DIRECT_STEPS: u64 = 100_000;

/// No more moves are sought: it is one more than a user is shown.
const ENOUGH: usize = 21;

type IsGood<'a> = &'a dyn Fn(&Sum) -> Result<bool, rules::Error>;

impl MisereLaw {
    /// The first few winning moves, each as the index of a part and what replaces one copy of it, ordered so. There is
    /// one at least, wherever the law decides the sum and it has such a move.
    pub fn good_moves(
        &self,
        instance: &Instance,
        sum: &Sum,
        budget: &Budget,
    ) -> Result<Vec<(usize, Sum)>, rules::Error> {
        let mut found = Vec::new();
        if self.outcome(instance.params(), sum, budget)? != Some(Outcome::Win) {
            return Ok(found);
        }
        let mut moves_in = match self.reach() {
            Reach::Lawful(lawful) => return lawful.good_moves(instance, sum, budget),
            Reach::Table(algebra, table) => self.by_table(algebra, table, sum, budget),
            Reach::Automatic(automatic) => self.by_genus(automatic, sum, budget)?,
        };
        for (index, (position, _)) in sum.parts().enumerate() {
            budget.spend(20)?;
            let moves = BTreeSet::from_iter(moves_in(index, position)?);
            found.extend(moves.into_iter().take(ENOUGH - found.len()).map(|left| (index, left)));
            if found.len() == ENOUGH {
                break;
            }
        }
        Ok(found)
    }

    fn by_table<'a>(&'a self, algebra: &'a Algebra, table: &'a Table, sum: &Sum, budget: &'a Budget) -> MovesIn<'a> {
        let instance = self.family().first();
        // The value of all but one copy of each part: that of the parts before it, times that of the rest.
        let power = |part, copies: &Int| algebra.power(table.at(part).unwrap_or(0), copies);
        let whole = Vec::from_iter(sum.parts().map(|(part, copies)| power(part, copies)));
        let mut others = Vec::from_iter(sum.parts().map(|(part, copies)| power(part, &(copies - 1))));
        let (mut before, mut after) = (0, 0);
        for (front, back) in (0..whole.len()).zip((0..whole.len()).rev()) {
            others[front] = algebra.times(others[front], before);
            others[back] = algebra.times(others[back], after);
            (before, after) = (algebra.times(before, whole[front]), algebra.times(after, whole[back]));
        }
        Box::new(move |index, position| {
            let wins = |left| algebra.outcome(algebra.times(others[index], left)) == Outcome::Lose;
            let is_good = |left: &Sum| Ok(algebra.product(left, |part| table.at(part)).is_some_and(wins));
            match table {
                Table::Listed(_) => try_each(instance, position, &is_good, budget),
                Table::Repeating(repeating) => repeating.moves_from(position, &is_good, budget),
            }
        })
    }

    fn by_genus<'a>(
        &'a self,
        automatic: &'a Automatic,
        sum: &Sum,
        budget: &'a Budget,
    ) -> Result<MovesIn<'a>, rules::Error> {
        let instance = self.family().first();
        let genus = move |sum: &Sum| self.genus(instance.params(), sum, budget);
        let genera = sum.parts().map(|(part, _)| genus(&Sum::of(part))).collect::<Result<Option<Vec<_>>, _>>()?;
        let (Some(genera), Some(total)) = (genera, genus(sum)?) else { return Ok(Box::new(|_, _| Ok(Vec::new()))) };
        let firm = sum.parts().zip(&genera).filter(|(_, own)| !own.is_fickle);
        let firm = firm.fold(Int::ZERO, |count, ((_, copies), _)| &count + copies);
        Ok(Box::new(move |index, position| {
            let nimber = &total.nimber ^ &genera[index].nimber;
            let are_others_fickle = firm == Int::from(u8::from(!genera[index].is_fickle));
            let fickle_nimber = &nimber ^ &Int::from(u8::from(are_others_fickle));
            let aims = [Genus { nimber, is_fickle: false }, Genus { nimber: fickle_nimber, is_fickle: true }];
            let is_good = |left: &Sum| Ok(genus(left)?.is_some_and(|left| aims.contains(&left)));
            // Automata that are made already are quicker than any trying.
            let steps = if automatic.moves[0].get().is_some() { 0 } else { DIRECT_STEPS };
            match try_briefly(instance, position, &is_good, steps, budget)? {
                Some(moves) => Ok(moves),
                None => Ok(optional(automatic.moves_to(position, &aims, budget))?.unwrap_or_default()),
            }
        }))
    }
}

/// What the winning moves leave in the part with that index.
type MovesIn<'a> = Box<dyn FnMut(usize, Position<'_>) -> Result<Vec<Sum>, rules::Error> + 'a>;

fn try_each(
    instance: &Instance,
    position: Position<'_>,
    is_good: IsGood,
    budget: &Budget,
) -> Result<Vec<Sum>, rules::Error> {
    let (mut meter, mut room) = (budget.meter(), budget.reservation());
    let mut moves = Vec::new();
    Evaluator::new(instance, budget).each_move(position, |left| {
        meter.tick(10 + position.numbers().iter().map(Int::bits).sum::<u64>() / 8)?;
        if is_good(left)? {
            room.grow(2 * left.bytes())?;
            moves.push(left.clone());
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(moves)
}

/// `None` where it takes more than `steps`.
fn try_briefly(
    instance: &Instance,
    position: Position<'_>,
    is_good: IsGood,
    steps: u64,
    budget: &Budget,
) -> Result<Option<Vec<Sum>>, rules::Error> {
    match try_each(instance, position, is_good, &budget.with_steps(steps)) {
        Err(rules::Error::Stop(Stop::Steps)) => Ok(budget.check().map(|()| None)?),
        moves => moves.map(Some),
    }
}

fn on_tracks(position: Position<'_>) -> BTreeMap<Track, Int> {
    tracks(position.numbers().len()).into_iter().zip(position.numbers().to_vec()).collect()
}

impl Repeating {
    /// A heap beyond the table has the good moves of the last one in it with its remainder, with parts grown by periods.
    fn moves_from(&self, position: Position<'_>, is_good: IsGood, budget: &Budget) -> Result<Vec<Sum>, rules::Error> {
        let (instance, heap) = (&self.model.instance, self.table.layout.heaps[0]);
        let period = self.table.period.period;
        let first = Int::from(self.computed - period);
        let mut twin = position.numbers().to_vec();
        match (&twin[heap] - &first).div_mod(&period.into()) {
            Some((periods, phase)) if periods > Int::ZERO => twin[heap] = &first + &phase,
            _ => return try_each(instance, position, is_good, budget),
        }
        let counting = budget.with_steps(u64::MAX);
        let models = try_each(instance, Position::new(&twin), is_good, &counting)?;
        if models.is_empty() {
            return Ok(models);
        }
        match try_briefly(instance, position, is_good, DIRECT_STEPS + 4 * counting.steps_spent(), budget)? {
            Some(moves) => Ok(moves),
            None => Ok(optional(self.grown(position, &models, budget))?.unwrap_or_default()),
        }
    }

    /// The moves from `position` that leave what one of `models` does, but for whole periods, until there are enough.
    fn grown(&self, position: Position<'_>, models: &[Sum], budget: &Budget) -> Result<Vec<Sum>> {
        let mut moves = BTreeSet::new();
        for model in models {
            for (piece, offered) in self.model.pieces.iter().zip(&self.moves) {
                if piece.parts.len() == model.parts().len() && moves.len() < ENOUGH {
                    let alike = Formula::all([Formula::Accepts(offered.clone()), self.leaves_like(piece, model)]);
                    let alike =
                        Compiler::new(offered.numeration()).compile(&alike, budget)?.over(&piece.moved, budget)?;
                    moves.extend(read_moves(piece, &alike, &on_tracks(position), ENOUGH, budget)?);
                }
            }
        }
        Ok(Vec::from_iter(moves))
    }

    fn leaves_like(&self, piece: &Piece, model: &Sum) -> Formula {
        let period = self.table.period;
        let mut conjuncts = Vec::new();
        for (part, (like, copies)) in piece.parts.iter().zip(model.parts()) {
            conjuncts.push(Formula::equal(&part.copies, &Form::of(big(copies))));
            for (coordinate, (&track, number)) in part.tracks.iter().zip(like.numbers()).enumerate() {
                let (own, wanted) = (Form::track(track), Form::of(big(number)));
                if coordinate == self.table.layout.heaps[0] && *number >= Int::from(period.preperiod) {
                    conjuncts.push(Formula::at_most(&Form::of(period.preperiod), &own));
                    conjuncts.push(Formula::multiple(&own - &wanted, &period.period.into()));
                } else {
                    conjuncts.push(Formula::equal(&own, &wanted));
                }
            }
        }
        Formula::all(conjuncts)
    }
}

impl Automatic {
    /// Some moves from `position` for each piece and each of `aims`.
    fn moves_to(&self, position: Position<'_>, aims: &[Genus], budget: &Budget) -> Result<Vec<Sum>> {
        let pieces = &self.normal.model(budget)?.pieces;
        let mut moves = Vec::new();
        for Genus { nimber, is_fickle } in aims {
            let products = remembered(&self.moves[usize::from(*is_fickle)], || {
                let graph = relation(self.normal.positions(budget)?.values.graph(budget)?);
                let fickle = relation(self.fickle.clone());
                let mut compiler = Compiler::new(self.fickle.numeration());
                let product = |piece: &Piece| {
                    let leaves =
                        Formula::all([piece.relation.clone(), leaves_genus(piece, &graph, &fickle, *is_fickle)]);
                    Ok(compiler.compile(&leaves, budget)?.over(&piece.moved, budget)?)
                };
                pieces.iter().map(product).collect::<Result<_>>()
            })?;
            let mut given = on_tracks(position);
            given.insert(value_track(0), nimber.clone());
            for (piece, product) in pieces.iter().zip(products) {
                moves.extend(read_moves(piece, product, &given, ENOUGH, budget)?);
            }
        }
        Ok(moves)
    }
}
