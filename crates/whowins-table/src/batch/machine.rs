//! Runs a program.

use whowins_budget::{Meter, Stop};
use whowins_rules::BinOp;

use super::op::Op;
use super::{BLOCK, Import, Program, Reg, Source, Step, functions};
use crate::simd::Simd;

/// A `gcd` is a run of divisions for each lane, where other operations take all lanes at once.
const GCD_STEPS: u64 = 3;

/// One group more than a block, so that a run of lanes can be filled a whole group at a time.
#[repr(align(64))]
pub(super) struct Column([[i64; 8]; BLOCK / 8 + 1]);

impl Column {
    #[inline(always)]
    fn lanes(&self) -> &[i64] {
        self.0.as_flattened()
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [i64] {
        self.0.as_flattened_mut()
    }

    /// Writes `first`, `first + step`, … to `count` lanes from `at`, and up to seven more.
    #[inline(always)]
    fn fill(&mut self, at: usize, count: usize, first: i64, step: i64) {
        let mut values: [i64; 8] = std::array::from_fn(|i| first + step * i as i64);
        for group in self.lanes_mut()[at..].as_chunks_mut().0.iter_mut().take(count.div_ceil(8)) {
            *group = values;
            values = values.map(|value| value + 8 * step);
            std::hint::black_box(());
        }
    }
}

/// The columns of the lanes that are running.
pub(crate) struct Columns<'a> {
    columns: &'a [Column],
    pub len: usize,
}

impl<'a> Columns<'a> {
    #[inline(always)]
    pub fn get(&self, reg: Reg) -> &'a [i64] {
        &self.columns[reg.index].lanes()[..self.len]
    }
}

type Sink<'a> = dyn FnMut(usize, Columns) -> Result<(), Stop> + 'a;

pub(crate) struct Machine {
    program: Program,
    columns: Vec<Column>,
    faults: [bool; BLOCK],
    simd: Simd,
}

impl Machine {
    pub fn new(program: Program, simd: Simd) -> Machine {
        let mut columns: Vec<Column> =
            program.constants.iter().map(|value| Column([[value.unwrap_or(0); 8]; _])).collect();
        program.frames.iter().for_each(|frame| columns[frame.lane.index].fill(0, BLOCK, 0, 1));
        Machine { program, columns, faults: [false; BLOCK], simd }
    }

    /// The lanes of a variable, to fill before a run with numbers in its range.
    pub fn input(&mut self, index: usize) -> &mut [i64] {
        &mut self.columns[self.program.inputs[index].index].lanes_mut()[..BLOCK]
    }

    pub fn input_at(&self, index: usize, lane: usize) -> i64 {
        self.columns[self.program.inputs[index].index].lanes()[lane]
    }

    pub fn has_loops(&self) -> bool {
        self.program.frames.len() > 1
    }

    /// The columns of the positions, after a run of `len` of them.
    pub fn columns(&self, len: usize) -> Columns<'_> {
        Columns { columns: &self.columns, len }
    }

    /// Which positions of the last run are left to the plain evaluator.
    pub fn faults(&self) -> &[bool; BLOCK] {
        &self.faults
    }

    /// Runs the first `len` lanes; `sink` gets each emitting site's number and columns.
    pub fn run(&mut self, len: usize, meter: &mut Meter, sink: &mut Sink) -> Result<(), Stop> {
        self.faults = [false; BLOCK];
        let Machine { program, columns, faults, simd } = self;
        Run { program, columns, faults, simd: *simd, meter, sink }.frame(0, len)
    }
}

struct Run<'a, 'b> {
    program: &'a Program,
    columns: &'a mut [Column],
    faults: &'a mut [bool; BLOCK],
    simd: Simd,
    meter: &'a mut Meter,
    sink: &'a mut Sink<'b>,
}

impl Run<'_, '_> {
    fn frame(&mut self, frame: usize, len: usize) -> Result<(), Stop> {
        self.simd.run(
            #[inline(always)]
            || {
                let steps = &self.program.frames[frame].steps;
                self.meter.tick((1 + (8 + steps.len()) * (16 + len) / 64) as u64)?;
                for step in steps {
                    self.step(step, len)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn step(&mut self, step: &Step, len: usize) -> Result<(), Stop> {
        let groups = len.div_ceil(8);
        match step {
            // A result's column is made after its operands'.
            Step::Apply { out, op, args: [a, b, c] } => {
                if let Op::Saturating(BinOp::Gcd | BinOp::Zeros) = op {
                    self.meter.tick(GCD_STEPS * len as u64)?;
                }
                let (earlier, out) = self.columns.split_at_mut(out.index);
                op.apply(&mut out[0].0[..groups], [&earlier[a.index].0, &earlier[b.index].0, &earlier[c.index].0]);
            }
            Step::Call { out, function, arg } => {
                let (earlier, out) = self.columns.split_at_mut(out.index);
                function(&earlier[arg.index].lanes()[..len], &mut out[0].lanes_mut()[..len]);
            }
            Step::Fill { out, value } => self.columns[out.index].fill(0, len, *value, 0),
            Step::Fold { total, lane, value, least } => {
                for i in 0..len {
                    let lane = self.columns[lane.index].lanes()[i];
                    let value = self.columns[value.index].lanes()[i];
                    let total = &mut self.columns[total.index].lanes_mut()[lane as usize];
                    *total = if *least { value.min(*total) } else { value.max(*total) };
                }
            }
            Step::Fault { root, bad } => {
                let root = self.columns[root.index].lanes();
                let bad = &self.columns[bad.index].lanes()[..len];
                if bad.iter().fold(0, |any, bad| any | bad) != 0 {
                    for (_, &root) in bad.iter().zip(root).filter(|&(&bad, _)| bad != 0) {
                        self.faults[root as usize] = true;
                    }
                }
            }
            Step::Loop { frame, live, source } => self.unfold(*frame, *live, source, len)?,
            Step::Emit { site } => (self.sink)(*site, Columns { columns: self.columns, len })?,
        }
        Ok(())
    }

    /// Runs `inner` with a lane for each member of each live lane's set.
    #[inline(always)]
    fn unfold(&mut self, inner: usize, live: Reg, source: &Source, len: usize) -> Result<(), Stop> {
        let frame = &self.program.frames[inner];
        let mut filled = 0;
        let mut found = Vec::new();
        for lane in 0..len {
            let read = |reg: &Reg| self.columns[reg.index].lanes()[lane];
            if read(&live) == 0 {
                continue;
            }
            found.clear();
            // The members are either listed, or so many from `first` on.
            let mut first = 0;
            let mut left = 0_u64;
            let mut listed = &[][..];
            match source {
                Source::Range(low, high) => {
                    first = read(low);
                    left = (read(high) - first + 1).max(0) as u64;
                }
                Source::List(list, cap) => listed = &list[..list.partition_point(|&member| member <= read(cap))],
                Source::Divisors(of, factors) => functions::divisors(read(of), factors, &mut found),
                Source::Digits(of, base) => {
                    let rests =
                        std::iter::successors(Some(read(of)), |rest| Some(rest / read(base)).filter(|&rest| rest > 0));
                    found.extend(rests.map(|rest| rest % read(base)));
                }
                Source::Powers(base, cap) => {
                    found.extend(functions::powers(read(base)).take_while(|&power| power <= read(cap)))
                }
            }
            let mut listed = if found.is_empty() { listed } else { &found[..] };
            left += listed.len() as u64;
            while left > 0 {
                let count = left.min((BLOCK - filled) as u64) as usize;
                let variable = &mut self.columns[frame.variable.index];
                match listed.split_off(..count) {
                    Some(members) => variable.lanes_mut()[filled..filled + count].copy_from_slice(members),
                    None => variable.fill(filled, count, first, 1),
                }
                for Import { outer, copy } in &frame.imports {
                    let value = self.columns[outer.index].lanes()[lane];
                    self.columns[copy.index].fill(filled, count, value, 0);
                }
                first += count as i64;
                left -= count as u64;
                filled += count;
                if filled == BLOCK {
                    self.frame(inner, std::mem::take(&mut filled))?;
                }
            }
        }
        if filled > 0 { self.frame(inner, filled) } else { Ok(()) }
    }
}
