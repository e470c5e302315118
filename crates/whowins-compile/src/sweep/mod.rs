//! The program that values a whole region in one pass, as a hand-written dynamic program would.
//!
//! The region holds positions that play never reaches, and the rules may fail at those. Such a cell is marked, and so is
//! each cell that reads a marked one.

mod plan;
mod table;

use whowins_machine::{Binary, Label, Memory, Program, Width};

use crate::builder::{ANY, Array, Builder, Claim, Range, Rounds, Variable, Word, bitwise_hull};
use crate::lower::{Lowered, Lowerer, Move, Visitor};
use crate::workshop::Workshop;
use plan::Axis;
pub use plan::Plan;
pub(crate) use plan::most_plies;
pub use table::Table;

/// Below every lead: that of a position before its first move is seen.
const NO_MOVE: i64 = -(1 << 61);
const LEADS: Range = Range::words(NO_MOVE, -NO_MOVE);
const COUNTS: Range = Range::words(0, 1 << 60);

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The score; or without scores 1 for a win, 0 for a draw and -1 for a loss.
    Lead,
    /// The Grundy value.
    Grundy,
}

/// What is made of the moves of one position.
#[derive(Clone, Copy)]
enum Tally {
    /// The best lead so far. Without scores, a win ends the search for a better one.
    Best { best: Variable, settled: Option<Label> },
    /// Each value that a move leads to is stamped with the position's own number.
    Mex { stamps: Array, stamp: Word, moves: Variable, parts: Variable },
}

struct Cell<'a> {
    table: &'a Table,
    has_marks: bool,
    own: &'a [Word],
    /// Its index, without the part for its row where rows take turns.
    index: Word,
    tally: Tally,
}

impl Table {
    fn array(&self) -> Array {
        Array { memory: Memory::Fixed(true), width: self.width, base: 0 }
    }

    /// The coordinates whose part of an index is linear, and their strides.
    fn linear(&self) -> impl Iterator<Item = (usize, i64)> {
        self.strides.iter().copied().enumerate().filter(|(index, _)| self.window.is_none() || *index != self.outermost)
    }

    fn with_row(&self, code: &mut Builder, index: Word, coordinates: &[Word]) -> Word {
        let Some(rows) = self.window else { return index };
        let offset = code.minus(coordinates[self.outermost], self.region.sides[self.outermost].low);
        let row = code.binary(Binary::And, offset, rows - 1, Range::words(0, rows - 1));
        code.plus_times(index, self.strides[self.outermost], row)
    }
}

impl Cell<'_> {
    fn value_at(&self, code: &mut Builder, target: &[Word]) -> Word {
        let table = self.table;
        table.region.confine(code, self.own, target);
        let index = table.linear().fold(self.index, |index, (coordinate, stride)| {
            let step = code.minus(target[coordinate], self.own[coordinate]);
            code.plus_times(index, stride, step)
        });
        let index = table.with_row(code, index, target);
        let value = code.load_afresh(table.array(), index, ANY);
        if self.has_marks {
            code.jump_if_equal(value, table.width.least(), code.failure());
        }
        code.within(value, table.values)
    }

    fn stamp(&self, code: &mut Builder, value: Word) {
        let Tally::Mex { stamps, stamp, moves, .. } = self.tally else { return };
        let value = code.min(value, self.table.values.high);
        code.store(stamps, value, stamp);
        let so_far = code.read(moves, COUNTS);
        let more = code.plus(so_far, 1);
        code.assign(moves, more);
    }
}

impl Visitor for Cell<'_> {
    fn single(&mut self, lowerer: &mut Lowerer<'_>, made: &Move) -> Lowered<()> {
        let there = self.value_at(&mut lowerer.code, &made.target);
        let Tally::Best { best, settled } = self.tally else {
            self.stamp(&mut lowerer.code, there);
            return Ok(());
        };
        let lead = lowerer.lead_by(made, there);
        let code = &mut lowerer.code;
        let so_far = code.read(best, LEADS);
        let better = code.binary(Binary::Max, so_far, lead, LEADS);
        code.assign(best, better);
        if let Some(settled) = settled {
            let is_win = code.at_most(1, lead);
            code.jump_if(is_win, settled);
        }
        Ok(())
    }

    fn begin_split(&mut self, lowerer: &mut Lowerer<'_>) {
        if let Tally::Mex { parts, .. } = self.tally {
            lowerer.code.assign(parts, 0);
        }
    }

    fn part(&mut self, lowerer: &mut Lowerer<'_>, target: &[Word]) {
        if let Tally::Mex { parts, .. } = self.tally {
            let (code, sums) = (&mut lowerer.code, bitwise_hull(self.table.values));
            let (there, so_far) = (self.value_at(code, target), code.read(parts, sums));
            let sum = code.binary(Binary::Xor, so_far, there, sums);
            code.assign(parts, sum);
        }
    }

    fn finish_split(&mut self, lowerer: &mut Lowerer<'_>) {
        if let Tally::Mex { parts, .. } = self.tally {
            let sum = lowerer.code.read(parts, bitwise_hull(self.table.values));
            self.stamp(&mut lowerer.code, sum);
        }
    }
}

struct Sweeper<'a> {
    table: &'a Table,
    has_marks: bool,
    /// For Grundy values: the stamps, and the number of the last position.
    stamps: Option<(Array, Variable)>,
    /// The coordinates of the loops that are open.
    own: Vec<Option<Word>>,
}

impl Sweeper<'_> {
    fn sweep(&mut self, lowerer: &mut Lowerer<'_>, axes: &[Axis]) -> Lowered<()> {
        let Some((&Axis { coordinate, descends }, inner)) = axes.split_first() else {
            return self.fill_cell(lowerer, &self.own.iter().flatten().copied().collect::<Vec<Word>>());
        };
        let (code, region) = (&mut lowerer.code, &self.table.region);
        let mut rounds =
            Rounds { descends, ..Rounds::between(region.sides[coordinate].low, region.sides[coordinate].high) };
        for order in &region.orders {
            if let (true, Some(higher)) = (order.lower == coordinate, self.own[order.higher]) {
                let most = code.plus(higher, order.gap);
                rounds.high = code.min(rounds.high, most);
            }
            if let (true, Some(lower)) = (order.higher == coordinate, self.own[order.lower]) {
                let least = code.minus(lower, order.gap);
                rounds.low = code.max(rounds.low, least);
            }
        }
        lowerer.repeat(rounds, |lowerer, counter| {
            self.own[coordinate] = Some(counter);
            self.sweep(lowerer, inner)
        })
    }

    fn fill_cell(&self, lowerer: &mut Lowerer<'_>, own: &[Word]) -> Lowered<()> {
        let (table, code) = (self.table, &mut lowerer.code);
        let mut parts: Vec<(usize, i64)> = table.linear().collect();
        // The outer loops' parts are added first, so that their sum need not be worked out in the inner ones.
        parts.sort_by_key(|&(_, stride)| -stride);
        let index = parts.into_iter().fold(Word::from(0), |index, (coordinate, stride)| {
            let offset = code.minus(own[coordinate], table.region.sides[coordinate].low);
            code.plus_times(index, stride, offset)
        });
        let (value, settled, entry) = (code.variable_from(NO_MOVE), code.label(), code.mark());
        table.region.enter(lowerer, own)?;
        match self.stamps {
            None => {
                let tally = Tally::Best {
                    best: value,
                    settled: (!lowerer.shop.instance.rules().is_scoring()).then_some(settled),
                };
                Self::lead(lowerer, Cell { table, has_marks: self.has_marks, own, index, tally }, value, settled)?;
            }
            Some((stamps, last)) => {
                let code = &mut lowerer.code;
                let before = code.read(last, COUNTS);
                let stamp = code.plus(before, 1);
                code.assign(last, stamp);
                let tally = Tally::Mex { stamps, stamp, moves: code.variable_from(0), parts: code.variable() };
                self.grundy(lowerer, Cell { table, has_marks: self.has_marks, own, index, tally }, value, settled)?;
            }
        }
        let code = &mut lowerer.code;
        code.jump(settled);
        code.bind_failure(entry);
        code.assign(value, table.width.least());
        code.bind(settled);
        let (value, index) = (code.read(value, ANY), table.with_row(code, index, own));
        code.store(table.array(), index, value);
        Ok(())
    }

    fn lead(lowerer: &mut Lowerer<'_>, mut cell: Cell<'_>, best: Variable, settled: Label) -> Lowered<()> {
        let instance = lowerer.shop.instance.clone();
        let rules = instance.rules();
        let end = |lowerer: &mut Lowerer<'_>, lead: Word| lowerer.code.assign(best, lead);
        lowerer.endings(&rules.endings, settled, end)?;
        lowerer.moves(&mut cell)?;
        let so_far = lowerer.code.read(best, LEADS);
        let has_moved = lowerer.code.less(NO_MOVE, so_far);
        lowerer.code.jump_if(has_moved, settled);
        lowerer.endings(&rules.stuck, settled, end)
    }

    fn grundy(&self, lowerer: &mut Lowerer<'_>, mut cell: Cell<'_>, value: Variable, settled: Label) -> Lowered<()> {
        let Tally::Mex { stamps, stamp, moves, .. } = cell.tally else { return Ok(()) };
        lowerer.moves(&mut cell)?;
        let moves = lowerer.code.read(moves, COUNTS);
        let most = lowerer.code.min(moves, self.table.values.high - 1);
        lowerer.repeat(Rounds::between(0, most), |lowerer, candidate| {
            let code = &mut lowerer.code;
            let seen = code.load_afresh(stamps, candidate, COUNTS);
            let age = code.minus(stamp, seen);
            code.assign(value, candidate);
            code.jump_if(Claim::NonZero(age), settled);
            Ok(())
        })?;
        lowerer.code.fail();
        Ok(())
    }
}

/// The program that fills `table`. It exits with the work that it has not paid for.
pub(crate) fn program(table: &Table, plan: &Plan, goal: Goal, shop: &mut Workshop) -> Lowered<Program> {
    let is_grundy = goal == Goal::Grundy;
    let stamps = is_grundy.then(|| shop.store.array(Width::Bits64, table.values.high as usize + 1)).transpose()?;
    let mut has_marks = plan.may_fail || is_grundy;
    loop {
        let mut lowerer = Lowerer::new(shop);
        let stamps = stamps.map(|stamps| (stamps, lowerer.code.variable_from(0)));
        Sweeper { table, has_marks, stamps, own: vec![None; plan.axes.len()] }.sweep(&mut lowerer, &plan.axes)?;
        let mut code = lowerer.code;
        if has_marks || !code.may_fail() {
            let work = code.unpaid_work();
            code.exit(work);
            return Ok(code.finish([shop.store.words.len(), table.words.len()]));
        }
        has_marks = true;
    }
}
