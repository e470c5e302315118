//! Assembles a program. Equal operations are made once, in the outermost frame that has their operands.

use rustc_hash::{FxHashMap, FxHashSet};
use whowins_analysis::{Cuboid, Interval};
use whowins_budget::Budget;
use whowins_rules::BinOp;

use super::functions::Tables;
use super::machine::Column;
use super::op::{FLOAT, saturating};
use super::{Built, Frame, Function, Import, LIMIT, Op, Program, Reg, Source, Step, Unsupported};

/// The most columns and steps of a program, and the most expressions that building it may visit.
const SIZE: usize = 8192;
const EFFORT: usize = 1 << 20;

/// Where code runs: a frame, and which of its lanes count.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub frame: usize,
    pub live: Reg,
}

/// A column's frame and range. The range holds in every lane, live or not.
#[derive(Clone, Copy)]
struct Known {
    frame: usize,
    range: Interval<i64>,
}

pub(crate) struct Builder {
    columns: Vec<Known>,
    frames: Vec<Frame>,
    pub(super) inputs: Vec<Reg>,
    pub(super) locals: FxHashMap<usize, Reg>,
    constants: FxHashMap<i64, Reg>,
    applied: FxHashMap<(Op, [Reg; 3]), Reg>,
    imported: FxHashMap<(Reg, usize), Reg>,
    faults: FxHashSet<(Reg, usize)>,
    /// The set of digits of a column in a base.
    pub(super) digit_sets: FxHashMap<(Reg, i64), Reg>,
    pub(super) tables: Tables,
    sites: usize,
    effort: usize,
}

impl Builder {
    /// A program whose variables lie in `ranges`, within ± [`LIMIT`].
    pub fn new(ranges: &Cuboid<i64>, budget: &Budget) -> (Builder, Lanes) {
        let mut builder = Builder {
            columns: Vec::new(),
            frames: Vec::new(),
            inputs: Vec::new(),
            locals: FxHashMap::default(),
            constants: FxHashMap::default(),
            applied: FxHashMap::default(),
            imported: FxHashMap::default(),
            faults: FxHashSet::default(),
            digit_sets: FxHashMap::default(),
            tables: Tables::new(budget),
            sites: 0,
            effort: 0,
        };
        builder.frame(0, Interval::words(0, 0));
        builder.inputs = ranges.iter().map(|&range| builder.column(0, range)).collect();
        let live = builder.constant(1);
        (builder, Lanes { frame: 0, live })
    }

    /// Gives up on a program whose tables would take more than `bytes`.
    pub fn limit_tables(&mut self, bytes: u64) {
        self.tables.most_bytes = bytes;
    }

    pub fn finish(self) -> Built<Program> {
        self.fits()?;
        let mut memory = self.tables.memory;
        memory.grow((self.columns.len() * size_of::<Column>()) as u64)?;
        let mut constants = vec![None; self.columns.len()];
        for (value, reg) in self.constants {
            constants[reg.index] = Some(value);
        }
        Ok(Program { frames: self.frames, constants, inputs: self.inputs, _memory: memory })
    }

    fn fits(&self) -> Built<()> {
        if self.columns.len() + self.sites <= SIZE && self.effort <= EFFORT { Ok(()) } else { Err(Unsupported) }
    }

    /// Counts one expression.
    pub(super) fn visit(&mut self) -> Built<()> {
        self.effort += 1;
        self.tables.meter.tick(10)?;
        self.fits()
    }

    fn column(&mut self, frame: usize, range: Interval<i64>) -> Reg {
        self.columns.push(Known { frame, range });
        Reg { index: self.columns.len() - 1 }
    }

    fn frame(&mut self, parent: usize, range: Interval<i64>) -> usize {
        let frame = self.frames.len();
        let variable = self.column(frame, range);
        let lane = self.column(frame, Interval::words(0, super::BLOCK as i64));
        self.frames.push(Frame { parent, variable, lane, imports: Vec::new(), steps: Vec::new() });
        frame
    }

    pub fn input(&self, index: usize) -> Reg {
        self.inputs[index]
    }

    pub fn constant(&mut self, value: i64) -> Reg {
        let known = self.constants.get(&value).copied();
        let reg = known.unwrap_or_else(|| self.column(0, Interval::words(value, value)));
        *self.constants.entry(value).or_insert(reg)
    }

    pub fn range(&self, reg: Reg) -> Interval<i64> {
        self.columns[reg.index].range
    }

    pub fn value(&self, reg: Reg) -> Option<i64> {
        let Interval { low, high } = self.range(reg);
        (low == high).then_some(low)
    }

    /// The column as `frame` sees it.
    pub fn import(&mut self, reg: Reg, frame: usize) -> Reg {
        if let Some(value) = self.value(reg) {
            return self.constant(value);
        }
        if self.columns[reg.index].frame == frame {
            return reg;
        }
        if let Some(&copy) = self.imported.get(&(reg, frame)) {
            return copy;
        }
        let outer = self.import(reg, self.frames[frame].parent);
        let copy = self.column(frame, self.range(reg));
        self.frames[frame].imports.push(Import { outer, copy });
        self.imported.insert((reg, frame), copy);
        copy
    }

    /// For each lane of `frame`, the lane of the position that it comes from.
    pub fn root(&mut self, frame: usize) -> Reg {
        self.import(self.frames[0].lane, frame)
    }

    /// `op` on operands that suit it, with a result in `range`.
    pub(super) fn apply(&mut self, op: Op, args: [Reg; 3], range: Interval<i64>) -> Reg {
        if range.low == range.high {
            return self.constant(range.low);
        }
        if let Some(&out) = self.applied.get(&(op, args)) {
            return out;
        }
        // The operands' frames enclose one another, and an inner one is made later.
        let frame = args.iter().map(|reg| self.columns[reg.index].frame).fold(0, usize::max);
        let imported = args.map(|reg| self.import(reg, frame));
        let out = self.column(frame, range);
        self.frames[frame].steps.push(Step::Apply { out, op, args: imported });
        self.applied.insert((op, args), out);
        out
    }

    pub(super) fn call(&mut self, function: Function, arg: Reg, range: Interval<i64>) -> Reg {
        let frame = self.columns[arg.index].frame;
        let out = self.column(frame, range);
        self.frames[frame].steps.push(Step::Call { out, function, arg });
        out
    }

    /// `a op b`, as [`Op::Saturating`] defines it. A shift or an exponent is not negative.
    pub fn saturating(&mut self, op: BinOp, a: Reg, b: Reg) -> Reg {
        let left = self.range(a);
        let right = self.range(b);
        let is_condition = |range: Interval<i64>| range.low >= 0 && range.high <= 1;
        match (op, self.value(a), self.value(b)) {
            (_, Some(a), Some(b)) => return self.constant(saturating(op, a, b)),
            (BinOp::Add | BinOp::Mul | BinOp::And | BinOp::Or | BinOp::Xor, Some(_), _) => {
                return self.saturating(op, b, a);
            }
            (BinOp::Add | BinOp::Sub | BinOp::Or | BinOp::Xor | BinOp::Shl | BinOp::Shr, _, Some(0)) => return a,
            (BinOp::Mul | BinOp::Div | BinOp::Pow, _, Some(1)) => return a,
            (BinOp::Pow, _, Some(2)) => return self.saturating(BinOp::Mul, a, a),
            (BinOp::And, _, Some(1)) if is_condition(left) => return a,
            (BinOp::Or, _, Some(1)) if is_condition(left) => return b,
            (BinOp::Min | BinOp::Max, ..) if left.high <= right.low || right.high <= left.low => {
                return if (left.high <= right.low) == (op == BinOp::Min) { a } else { b };
            }
            (BinOp::Div | BinOp::Mod, _, Some(by)) if by > 0 && by.count_ones() == 1 => {
                return match op {
                    BinOp::Div => self.by_constant(BinOp::Shr, a, by.ilog2().into()),
                    _ => self.by_constant(BinOp::And, a, by - 1),
                };
            }
            _ => {}
        }
        let result = left.exact().binary(op, &right.exact()).clamped();
        let divides = right.low > 0 && right.high < FLOAT && left.low > -FLOAT && left.high < FLOAT;
        let native = match op {
            BinOp::Min => Op::Min,
            BinOp::Max => Op::Max,
            _ if result.low <= -LIMIT || result.high >= LIMIT => Op::Saturating(op),
            BinOp::Add => Op::Add,
            BinOp::Sub => Op::Sub,
            BinOp::Mul => Op::Mul,
            BinOp::And => Op::And,
            BinOp::Or => Op::Or,
            BinOp::Xor => Op::Xor,
            BinOp::Shl if right.high < 64 => Op::Shl,
            BinOp::Shr if right.high < 64 => Op::Shr,
            BinOp::Div if divides => Op::Div,
            BinOp::Mod if divides => Op::Mod,
            _ => Op::Saturating(op),
        };
        self.apply(native, [a, b, b], result)
    }

    pub fn by_constant(&mut self, op: BinOp, a: Reg, b: i64) -> Reg {
        let b = self.constant(b);
        self.saturating(op, a, b)
    }

    /// `a op b`, with a fault where the result is too large.
    pub fn exact(&mut self, op: BinOp, a: Reg, b: Reg, lanes: Lanes) -> Reg {
        let result = self.saturating(op, a, b);
        let fits = self.within(result, 1 - LIMIT, LIMIT - 1);
        self.require(fits, lanes);
        result
    }

    pub fn at_most(&mut self, a: Reg, b: Reg) -> Reg {
        let left = self.range(a);
        let right = self.range(b);
        let always = left.high <= right.low;
        let sometimes = left.low <= right.high;
        self.apply(Op::AtMost, [a, b, b], Interval::words(always.into(), sometimes.into()))
    }

    pub fn equal(&mut self, a: Reg, b: Reg) -> Reg {
        let left = self.range(a);
        let right = self.range(b);
        let always = left.high <= right.low && right.high <= left.low;
        let sometimes = !left.meet(&right).is_empty();
        self.apply(Op::Equal, [a, b, b], Interval::words(always.into(), sometimes.into()))
    }

    pub fn within(&mut self, value: Reg, low: i64, high: i64) -> Reg {
        let first = self.constant(low);
        let last = self.constant(high);
        if low == high {
            return self.equal(value, first);
        }
        let above = self.at_most(first, value);
        let below = self.at_most(value, last);
        self.and(above, below)
    }

    pub fn and(&mut self, a: Reg, b: Reg) -> Reg {
        if a == b { a } else { self.saturating(BinOp::And, a, b) }
    }

    pub fn not(&mut self, a: Reg) -> Reg {
        self.by_constant(BinOp::Xor, a, 1)
    }

    pub fn select(&mut self, test: Reg, yes: Reg, no: Reg) -> Reg {
        match self.value(test) {
            Some(0) => no,
            None if yes != no => self.apply(Op::Select, [test, yes, no], self.range(yes).hull(&self.range(no))),
            _ => yes,
        }
    }

    pub fn select_or(&mut self, test: Reg, yes: Reg, no: i64) -> Reg {
        let no = self.constant(no);
        self.select(test, yes, no)
    }

    /// The lanes where `test` holds too.
    pub fn only(&mut self, lanes: Lanes, test: Reg) -> Lanes {
        Lanes { live: self.and(lanes.live, test), ..lanes }
    }

    pub fn except(&mut self, lanes: Lanes, test: Reg) -> Lanes {
        let fails = self.not(test);
        self.only(lanes, fails)
    }

    pub fn is_dead(&self, lanes: Lanes) -> bool {
        self.value(lanes.live) == Some(0)
    }

    /// Marks the positions as faulty where `test` fails in a live lane.
    pub fn require(&mut self, test: Reg, lanes: Lanes) {
        let bad = self.except(lanes, test);
        if !self.is_dead(bad) && self.faults.insert((bad.live, lanes.frame)) {
            let step = Step::Fault { root: self.root(lanes.frame), bad: self.import(bad.live, lanes.frame) };
            self.frames[lanes.frame].steps.push(step);
        }
    }

    /// Runs `body` in a new frame, with a lane for each member of `source`, which lie in `range`.
    pub(super) fn unfold(
        &mut self,
        source: Source,
        range: Interval<i64>,
        lanes: Lanes,
        body: &mut super::sets::Body,
    ) -> Built<()> {
        if range.is_empty() || self.is_dead(lanes) {
            return Ok(());
        }
        let frame = self.frame(lanes.frame, range);
        let inner = Lanes { frame, live: self.constant(1) };
        body(self, self.frames[frame].variable, inner)?;
        let live = self.import(lanes.live, lanes.frame);
        self.frames[lanes.frame].steps.push(Step::Loop { frame, live, source });
        Ok(())
    }

    /// A column of `frame` that starts as `value`, for inner frames to fold into. Read it only after the last fold.
    pub(super) fn total(&mut self, frame: usize, value: i64) -> Reg {
        let out = self.column(frame, Interval::words(value, value));
        self.frames[frame].steps.push(Step::Fill { out, value });
        out
    }

    pub(super) fn fold_into(&mut self, total: Reg, value: Reg, least: bool, frame: usize) {
        let op = if least { BinOp::Min } else { BinOp::Max };
        let before = self.range(total);
        let folded = before.exact().binary(op, &self.range(value).exact()).clamped();
        self.columns[total.index].range = before.hull(&folded);
        let lane = self.import(self.frames[self.columns[total.index].frame].lane, frame);
        let step = Step::Fold { total, lane, value: self.import(value, frame), least };
        self.frames[frame].steps.push(step);
    }

    /// Shows the columns to the caller at this point of `frame`, under the number that it returns.
    pub fn emit(&mut self, frame: usize) -> usize {
        self.frames[frame].steps.push(Step::Emit { site: self.sites });
        self.sites += 1;
        self.sites - 1
    }
}
