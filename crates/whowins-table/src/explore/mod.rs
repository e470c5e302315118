//! The sparse engine in machine words: breadth first through what play reaches, a block of positions at a time.
//!
//! It keeps every move, so loops cost no more than other play. It gives up on splits, on positions where the rules
//! fail or need more than a word, and on play that seems to have no bound; the plain search deals with those.

mod lister;
mod numbering;
mod settle;

use std::ops::Range;

use whowins_analysis::{LIMIT, clamped};
use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::{Instance, Position, Sum};

use crate::batch::{BLOCK, Built, next_block_len};
use crate::retrograde::{Rows, Timed};
use crate::valuation::Grundy;
use crate::value::NimSum;
use crate::{Simd, Value};
use lister::{Lister, Site};
use numbering::Numbering;
use settle::Settled;

/// This many positions larger than any that was asked about suggest that play has no bound.
const MOST_GROWN: usize = 3_000_000;
/// When a coordinate outgrows the program, the next one has room for this many times as much.
const HEADROOM: i64 = 16;

pub(crate) struct Explorer {
    instance: Instance,
    simd: Simd,
    lister: Option<Lister>,
    /// Positions are numbered as they are met. The first are settled, the next have their moves listed, the rest wait.
    positions: Numbering,
    settled: Settled<Grundy>,
    moves: Rows,
    /// For each listed position, its result where play is over.
    over: Vec<Option<Timed>>,
    /// For each position, whether the row that is being made has it.
    is_target: Vec<bool>,
    /// The targets of each lane of a block.
    targets: Vec<Vec<u32>>,
    block_len: usize,
    /// The greatest sum of coordinates that was asked about, and how many positions exceed it.
    asked_size: i128,
    grown: usize,
    memory: Reservation,
}

/// Whether the explorer can go on.
#[derive(PartialEq, Eq)]
enum Progress {
    Made,
    GaveUp,
}

fn size(position: &[i64]) -> i128 {
    position.iter().map(|&value| i128::from(value)).sum()
}

impl Explorer {
    /// The rules have no splits.
    pub fn new(instance: &Instance, with_grundy: bool, simd: Simd, budget: &Budget) -> Explorer {
        Explorer {
            instance: instance.clone(),
            simd,
            lister: None,
            positions: Numbering::new(instance.width(), budget),
            settled: Settled::new(with_grundy.then(Grundy::default), budget),
            moves: Rows::new(budget),
            over: Vec::new(),
            is_target: Vec::new(),
            targets: vec![Vec::new(); BLOCK],
            block_len: 1,
            asked_size: 0,
            grown: 0,
            memory: budget.reservation(),
        }
    }

    pub fn has_grundy(&self) -> bool {
        self.settled.has_valuation()
    }

    /// How many positions it has met.
    pub fn reached(&self) -> usize {
        self.positions.len()
    }

    /// The value of one position, or with Grundy values of a sum; `None` where it gives up, for good.
    /// After a stop it resumes if it is asked the same again.
    pub fn value(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Stop> {
        if let Some(position) = sum.single() {
            return self.position(position, budget);
        }
        let mut total = NimSum::default();
        for (position, copies) in sum.parts() {
            let Some(Value { grundy: Some(grundy), .. }) = self.position(position, budget)? else { return Ok(None) };
            total.add(grundy, copies.is_odd());
        }
        Ok(Some(total.value()))
    }

    fn position(&mut self, position: Position<'_>, budget: &Budget) -> Result<Option<Value>, Stop> {
        let position: Vec<i64> = position.numbers().iter().map(clamped).collect();
        if position.contains(&LIMIT) {
            return Ok(None);
        }
        let mut id = self.positions.id(&position)? as usize;
        if id > self.settled.len() {
            // What an unfinished question left behind may be far more than this one needs.
            self.positions.truncate(self.settled.len());
            self.forget_moves(budget);
            id = self.positions.id(&position)? as usize;
        }
        if id == self.settled.len() {
            self.asked_size = self.asked_size.max(size(&position));
            let mut meter = budget.meter();
            while self.first_waiting() < self.positions.len() {
                if self.list_block(&mut meter)? == Progress::GaveUp {
                    return Ok(None);
                }
            }
            self.settled.extend(&self.moves, &self.over, budget)?;
            self.forget_moves(budget);
        }
        Ok(Some(self.settled.value(id)))
    }

    fn first_waiting(&self) -> usize {
        self.settled.len() + self.over.len()
    }

    fn forget_moves(&mut self, budget: &Budget) {
        self.moves = Rows::new(budget);
        self.over.clear();
    }

    /// Lists the moves of the next positions that wait.
    fn list_block(&mut self, meter: &mut Meter) -> Result<Progress, Stop> {
        let met = self.positions.len();
        let block = self.first_waiting()..met.min(self.first_waiting() + self.block_len);
        if self.grown > MOST_GROWN || self.cover(block.clone(), meter.budget()).is_err() {
            meter.budget().check()?;
            return Ok(Progress::GaveUp);
        }
        if self.find_targets(block.clone(), meter)? == Progress::GaveUp {
            return Ok(Progress::GaveUp);
        }
        self.grown += (met..self.positions.len()).filter(|&id| size(self.positions.get(id)) > self.asked_size).count();
        let moves = self.keep_targets(block.len())?;
        self.block_len = next_block_len(block.len(), moves, self.block_len);
        meter.tick((moves + 8 * block.len() + 16) as u64)?;
        Ok(Progress::Made)
    }

    /// Makes sure that the program is right for these positions.
    fn cover(&mut self, ids: Range<usize>, budget: &Budget) -> Built<()> {
        let positions = || ids.clone().map(|id| self.positions.get(id));
        if self.lister.as_ref().is_some_and(|lister| positions().all(|position| lister.covers(position))) {
            return Ok(());
        }
        let top = |axis: usize| {
            let before = self.lister.as_ref().map_or(0, |lister| lister.tops[axis]);
            let needed = positions().map(|position| position[axis]).fold(0, i64::max);
            let legal = self.instance.bounds()[axis].high.as_ref().map_or(LIMIT, clamped).min(LIMIT - 1);
            if needed <= before { before } else { needed.max(before.saturating_mul(HEADROOM)).min(legal) }
        };
        let tops: Vec<i64> = (0..self.instance.width()).map(top).collect();
        self.positions.expect(&tops);
        self.lister = Some(Lister::new(&self.instance, tops, self.simd, budget)?);
        Ok(())
    }

    /// Runs the program, and fills `self.targets`.
    fn find_targets(&mut self, block: Range<usize>, meter: &mut Meter) -> Result<Progress, Stop> {
        let Explorer { lister: Some(Lister { machine, sites, .. }), positions, targets, .. } = self else {
            return Ok(Progress::GaveUp);
        };
        let width = self.instance.width();
        for (lane, id) in block.clone().enumerate() {
            (0..width).for_each(|axis| machine.input(axis)[lane] = positions.get(id)[axis]);
            targets[lane].clear();
        }
        let mut position = vec![0; width];
        let mut memory = meter.budget().reservation();
        // One position may have a billion moves, so new positions are paid for as they come.
        let mut new_positions = meter.budget().meter();
        machine.run(block.len(), meter, &mut |site, columns| {
            let Site { root, is_legal, target } = &sites[site];
            let met = positions.len();
            for lane in (0..columns.len).filter(|&lane| columns.get(*is_legal)[lane] != 0) {
                for (value, &column) in position.iter_mut().zip(target) {
                    *value = columns.get(column)[lane];
                }
                let from = columns.get(*root)[lane] as usize;
                memory.push(&mut targets[from], positions.id(&position)?)?;
            }
            new_positions.tick(8 * (positions.len() - met) as u64)
        })?;
        Ok(if machine.faults().contains(&true) { Progress::GaveUp } else { Progress::Made })
    }

    /// Turns the targets of `len` lanes into rows without repeats. Returns how many moves there were.
    fn keep_targets(&mut self, len: usize) -> Result<usize, Stop> {
        let Explorer { lister, positions, targets, is_target, memory, moves, over, .. } = self;
        let unmarked = positions.len().saturating_sub(is_target.len());
        memory.make_room(is_target, unmarked)?;
        is_target.resize(is_target.len() + unmarked, false);
        memory.make_room(over, len)?;
        let mut count = 0;
        for (lane, targets) in targets[..len].iter_mut().enumerate() {
            count += targets.len();
            targets.retain(|&target| !std::mem::replace(&mut is_target[target as usize], true));
            targets.iter().for_each(|&target| is_target[target as usize] = false);
            moves.push(targets, positions.len())?;
            let outcome = lister.as_ref().and_then(|lister| lister.over(lane, !targets.is_empty()));
            over.push(outcome.map(Timed::at_once));
        }
        Ok(count)
    }
}
