//! The sparse engine in machine words: breadth first through what play reaches, a block of positions at a time.
//!
//! It keeps every move, so loops cost no more than other play. It gives up on splits, on positions where the rules
//! fail or need more than a word, and on play that seems to have no bound; the plain search deals with those.

mod keys;
mod rows;
mod settle;

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::{Instance, Int, Outcome, Sum};

use crate::batch::{BLOCK, Builder, Built, LIMIT, Machine, Reg, Unsupported};
use crate::sweep::{first_outcome, parts, rank};
use crate::{Simd, Value};
use keys::Keys;
use rows::Rows;
use settle::Settled;

/// This many positions larger than any that was asked about suggest that play has no bound.
const GROWN: usize = 3_000_000;
/// The memory for a program's tables; a sieve beyond that is not worth it for few positions.
const TABLES: u64 = 48 << 20;
/// The moves that a block should have at most.
const MOVES: usize = 1 << 15;

/// The program that lists moves, for positions up to `tops`.
struct Lister {
    machine: Machine,
    tops: Vec<i64>,
    /// For each site: the position's lane, whether the move is legal, and the target.
    sites: Vec<(Reg, Reg, Vec<Reg>)>,
    ending: Reg,
    stuck: Reg,
}

impl Lister {
    fn new(instance: &Instance, tops: Vec<i64>, simd: Simd, budget: &Budget) -> Built<Lister> {
        let ranges: Vec<(i64, i64)> = tops.iter().map(|&top| (0, top)).collect();
        let (mut builder, all) = Builder::new(&ranges, &budget.with_memory(TABLES.min(budget.memory_left() / 4)));
        let (ending, playing) = first_outcome(&mut builder, &instance.rules().endings, all)?;
        let mut sites = Vec::new();
        for rule in instance.tightened_moves() {
            builder.clauses(&rule.clauses, playing, &mut |builder, lanes| {
                let (parts, legal) = parts(builder, instance, &rule.parts, lanes)?;
                let (moving, [part]) = (builder.only(lanes, legal), &parts[..]) else { return Err(Unsupported) };
                let target = part.position.iter().map(|&value| builder.import(value, lanes.frame)).collect();
                sites.push((builder.root(lanes.frame), builder.import(moving.live, lanes.frame), target));
                builder.emit(lanes.frame);
                Ok(())
            })?;
        }
        let stuck = first_outcome(&mut builder, &instance.rules().stuck, playing)?.0;
        let ending = builder.import(ending, 0);
        let stuck = builder.import(stuck, 0);
        Ok(Lister { machine: Machine::new(builder.finish()?, simd), tops, sites, ending, stuck })
    }
}

pub(crate) struct Explorer {
    instance: Instance,
    with_grundy: bool,
    simd: Simd,
    lister: Option<Lister>,
    /// Positions are numbered as they are met. The first are settled, the next have their moves listed, the rest wait.
    keys: Keys,
    settled: Vec<Settled>,
    moves: Rows,
    /// For each listed position, its result where play is over.
    over: Vec<Option<Outcome>>,
    /// For each position, whether the row that is being made has it.
    is_target: Vec<bool>,
    /// The targets of each lane of a block, and how many lanes the next block has.
    targets: Vec<Vec<u32>>,
    lanes: usize,
    /// The greatest sum of coordinates that was asked about, and how many positions exceed it.
    size: i128,
    grown: usize,
    memory: Reservation,
}

fn size(key: &[i64]) -> i128 {
    key.iter().map(|&value| i128::from(value)).sum()
}

impl Explorer {
    /// The rules have no splits.
    pub fn new(instance: &Instance, with_grundy: bool, simd: Simd, budget: &Budget) -> Explorer {
        Explorer {
            instance: instance.clone(),
            with_grundy,
            simd,
            lister: None,
            keys: Keys::new(instance.width(), budget),
            settled: Vec::new(),
            moves: Rows::new(budget),
            over: Vec::new(),
            is_target: Vec::new(),
            targets: vec![Vec::new(); BLOCK],
            lanes: 1,
            size: 0,
            grown: 0,
            memory: budget.reservation(),
        }
    }

    pub fn has_grundy(&self) -> bool {
        self.with_grundy
    }

    /// How many positions it has met.
    pub fn reached(&self) -> usize {
        self.keys.len()
    }

    /// The value of one position, or with Grundy values of a sum; `None` where it gives up, for good.
    /// After a stop it resumes if it is asked the same again.
    pub fn value(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Stop> {
        let mut key = Vec::new();
        let mut grundy = 0;
        for (position, copies) in sum.parts() {
            key.clear();
            key.extend(position.iter().map_while(Int::to_i64).take_while(|&value| value < LIMIT));
            let Some(value) = (if key.len() == position.len() { self.position(&key, budget)? } else { None }) else {
                return Ok(None);
            };
            match value.grundy {
                _ if sum.single().is_some() => return Ok(Some(value)),
                Some(own) => grundy ^= if copies.is_odd() { own } else { 0 },
                None => return Ok(None),
            }
        }
        Ok(Some(Value::of_grundy(grundy)))
    }

    fn position(&mut self, key: &[i64], budget: &Budget) -> Result<Option<Value>, Stop> {
        let mut id = self.keys.id(key)? as usize;
        if id > self.settled.len() {
            // What an unfinished question left behind may be far more than this one needs.
            self.keys.truncate(self.settled.len());
            self.forget_moves(budget);
            id = self.keys.id(key)? as usize;
        }
        if id == self.settled.len() {
            self.size = self.size.max(size(key));
            let mut meter = budget.meter();
            while self.settled.len() + self.over.len() < self.keys.len() {
                if !self.list_block(&mut meter)? {
                    return Ok(None);
                }
            }
            self.memory.make_room(&mut self.settled, self.over.len())?;
            let new = settle::settle(&self.settled, &self.moves, &self.over, self.with_grundy, budget)?;
            self.settled.extend(new);
            self.forget_moves(budget);
        }
        Ok(Some(self.settled[id].value()))
    }

    fn forget_moves(&mut self, budget: &Budget) {
        self.moves = Rows::new(budget);
        self.over.clear();
    }

    /// Makes sure that the program covers these positions.
    fn cover(&mut self, ids: std::ops::Range<usize>, budget: &Budget) -> Built<()> {
        let fits = |lister: &Lister| {
            ids.clone().all(|id| self.keys.get(id).iter().zip(&lister.tops).all(|(value, top)| value <= top))
        };
        if !self.lister.as_ref().is_some_and(fits) {
            let top = |axis: usize| {
                let before = self.lister.as_ref().map_or(0, |lister| lister.tops[axis]);
                let limit = self.instance.bounds()[axis].high.as_ref().and_then(Int::to_i64).unwrap_or(LIMIT);
                let needed = ids.clone().map(|id| self.keys.get(id)[axis]).fold(0, i64::max);
                if needed <= before { before } else { needed.max(before.saturating_mul(16)).min(limit).min(LIMIT - 1) }
            };
            let tops: Vec<i64> = (0..self.instance.width()).map(top).collect();
            self.keys.expect(&tops);
            self.lister = Some(Lister::new(&self.instance, tops, self.simd, budget)?);
        }
        Ok(())
    }

    /// Lists the moves of the next positions that wait, or says that it gives up.
    fn list_block(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let first = self.settled.len() + self.over.len();
        let (len, met) = (self.lanes.min(self.keys.len() - first), self.keys.len());
        if self.grown > GROWN || self.cover(first..first + len, meter.budget()).is_err() {
            return Ok(false);
        }
        let Explorer { lister: Some(lister), keys, targets, memory, .. } = self else { return Ok(false) };
        for axis in 0..lister.tops.len() {
            lister.machine.input(axis)[..len].iter_mut().zip(first..).for_each(|(lane, id)| *lane = keys.get(id)[axis]);
        }
        targets[..len].iter_mut().for_each(Vec::clear);
        let mut key = vec![0; lister.tops.len()];
        let mut room = meter.budget().reservation();
        // One position may have a billion moves, so new positions are paid for as they come.
        let mut fresh = meter.budget().meter();
        lister.machine.run(len, meter, &mut |site, columns| {
            let (root, legal, target) = &lister.sites[site];
            let known = keys.len();
            for (lane, &root) in
                columns.get(*root).iter().enumerate().filter(|&(lane, _)| columns.get(*legal)[lane] != 0)
            {
                key.iter_mut().zip(target).for_each(|(value, &reg)| *value = columns.get(reg)[lane]);
                room.push(&mut targets[root as usize], keys.id(&key)?)?;
            }
            fresh.tick(8 * (keys.len() - known) as u64)
        })?;
        if lister.machine.faults().contains(&true) {
            return Ok(false);
        }
        self.grown += (met..keys.len()).filter(|&id| size(keys.get(id)) > self.size).count();
        let more = keys.len().saturating_sub(self.is_target.len());
        memory.make_room(&mut self.is_target, more)?;
        self.is_target.resize(self.is_target.len() + more, false);
        memory.make_room(&mut self.over, len)?;
        let columns = lister.machine.columns(len);
        let mut count = 0;
        for (lane, targets) in targets[..len].iter_mut().enumerate() {
            count += targets.len();
            targets.retain(|&target| !std::mem::replace(&mut self.is_target[target as usize], true));
            targets.iter().for_each(|&target| self.is_target[target as usize] = false);
            let outcome =
                |reg: Reg| Outcome::ALL.into_iter().find(|&outcome| i64::from(rank(outcome)) == columns.get(reg)[lane]);
            self.moves.push(targets, keys.len())?;
            self.over.push(outcome(lister.ending).or(outcome(lister.stuck).filter(|_| targets.is_empty())));
        }
        self.lanes = (MOVES * len / (count + 1)).clamp(1, (2 * self.lanes).min(BLOCK));
        meter.tick((count + 8 * len + 16) as u64)?;
        Ok(true)
    }
}
