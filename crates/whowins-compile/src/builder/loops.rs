//! Loops, and how they pay for their work.
//!
//! A loop that is known to be short pays in advance, so that its rounds call nothing. Any other counts its rounds, and
//! now and then hands the count to the host, which may stop it.

use rustc_hash::FxHashSet;
use whowins_machine::{Binary, Label, Op, Operand, Register, Relation, Test, Unary};

use super::{ANY, Bookmark, Builder, Claim, Range, Variable, Word};
use crate::runtime::Routine;

/// The most operations in a short loop, and the count at which a long one settles.
const SHORT: u64 = 1 << 20;

/// The values of a loop's counter: from `low` to `high` by a positive `step`, or downwards one by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rounds {
    pub low: Word,
    pub high: Word,
    pub step: Word,
    pub descends: bool,
}

impl Rounds {
    pub fn between(low: impl Into<Word>, high: impl Into<Word>) -> Rounds {
        Rounds { low: low.into(), high: high.into(), step: 1.into(), descends: false }
    }
}

pub(super) struct OpenLoop {
    top: Label,
    done: Label,
    /// Where the label `top` stands, unless no run comes there.
    start: Option<usize>,
    /// What follows each round: the step, and the test for another.
    advance: [Op; 2],
    /// One less than the number of rounds, and a bound on that number.
    span: Operand,
    most_rounds: u64,
    /// The operations of the loops inside: as they are written, and the most that one round runs.
    inner_written: usize,
    inner_run: u64,
    /// The flags to clear on entry.
    flags: Vec<Register>,
}

fn copy(to: Register, a: impl Into<Operand>) -> Op {
    Op::Unary { op: Unary::Copy, to, a: a.into() }
}

impl Builder {
    /// How many loops are open.
    pub fn depth(&self) -> usize {
        self.loops.len()
    }

    /// A bound on how often this point is passed, for each time that the loop at `depth` is entered.
    pub fn passes_since(&self, depth: usize) -> u64 {
        self.loops[depth..].iter().fold(1, |passes, open| passes.saturating_mul(open.most_rounds))
    }

    /// Begins a loop, and gives its counter.
    pub fn begin_loop(&mut self, Rounds { low, high, step, descends }: Rounds) -> Word {
        let (top, done) = (self.label(), self.label());
        let distance = self.minus(high, low);
        self.jump_unless(Claim::Natural(distance), done);
        let most_rounds = (self.range(distance).high / self.range(step).low.max(1)).max(0) as u64 + 1;
        let span = if step == 1.into() { distance } else { self.binary(Binary::Quotient, distance, step, ANY) };
        let [span, first, last, step] = if descends { [span, high, low, (-1).into()] } else { [span, low, high, step] }
            .map(|word| self.operand(word));
        let variable = self.variable().0;
        let (a, b) = if descends { (variable.into(), last) } else { (last, variable.into()) };
        let advance = [
            Op::Binary { op: Binary::Add, to: variable, a: variable.into(), b: step },
            Op::JumpIf(Test { relation: Relation::AtLeast, a, b }, top),
        ];
        self.push(copy(variable, first));
        let start = self.is_reached.then_some(self.ops.len());
        self.push(Op::Label(top));
        let low_end = self.range(low).low;
        let counter = self.read(Variable(variable), Range::words(low_end, self.range(high).high.max(low_end)));
        self.assume_at_most(low, counter);
        self.assume_at_most(counter, high);
        let (inner_written, inner_run, flags) = (0, 0, Vec::new());
        self.loops.push(OpenLoop { top, done, start, advance, span, most_rounds, inner_written, inner_run, flags });
        counter
    }

    /// Ends the innermost loop. What a round put on the heap is given back before the next, unless it `keeps` that.
    pub fn end_loop(&mut self, keeps: bool) {
        let Some(open) = self.loops.pop() else { return };
        if let Some(start) = open.start {
            let start = self.hoist_invariants(start);
            let body = self.ops.len() - start;
            let own = body.saturating_sub(open.inner_written) as u64 + 2;
            let most_run = open.most_rounds.saturating_mul(own.saturating_add(open.inner_run));
            let mut entry: Vec<Op> = open.flags.iter().map(|&flag| copy(flag, 0)).collect();
            let mut round = Vec::new();
            if most_run <= SHORT {
                self.pay_in_advance(open.span, own, &mut entry);
            } else {
                self.pay_for_round(own, &mut round);
            }
            if !keeps && self.ops[start..].iter().any(Routine::is_allocation) {
                self.reclaim(&mut entry, &mut round);
            }
            self.ops.splice(start..=start, entry.into_iter().chain([Op::Label(open.top)]).chain(round));
            open.advance.into_iter().for_each(|op| self.push(op));
            if let Some(outer) = self.loops.last_mut() {
                outer.inner_written += body;
                outer.inner_run = outer.inner_run.saturating_add(most_run.min(SHORT));
            }
        }
        self.bind(open.done);
    }

    /// Moves the arithmetic that no round changes before the loop whose label is at `start`, and gives the label's new
    /// place. None of it can fail, so it may run even where no round would have reached it.
    fn hoist_invariants(&mut self, start: usize) -> usize {
        let body = self.ops.split_off(start);
        let mut changing: FxHashSet<Register> = body.iter().filter_map(Op::written).collect();
        let mut rest = Vec::with_capacity(body.len());
        for op in body {
            // A variable is set only by a copy, or from itself.
            let is_arithmetic = matches!(
                op,
                Op::Binary { .. } | Op::Select { .. } | Op::Unary { op: Unary::Popcount | Unary::TrailingZeros, .. }
            );
            match op.written() {
                Some(register) if is_arithmetic && op.read().all(|read| !changing.contains(&read)) => {
                    changing.remove(&register);
                    self.ops.push(op);
                }
                _ => rest.push(op),
            }
        }
        let start = self.ops.len();
        self.ops.extend(rest);
        start
    }

    fn pay_in_advance(&mut self, span: Operand, each: u64, entry: &mut Vec<Op>) {
        let (work, rounds, cost) = (self.work.0, self.variable().0, self.variable().0);
        entry.extend([
            Op::Binary { op: Binary::Add, to: rounds, a: span, b: 1.into() },
            Op::Binary { op: Binary::Mul, to: cost, a: rounds.into(), b: (each as i64).into() },
            Op::Binary { op: Binary::Add, to: work, a: work.into(), b: cost.into() },
        ]);
    }

    fn pay_for_round(&mut self, cost: u64, round: &mut Vec<Op>) {
        let (work, paid) = (self.work.0, self.label());
        round.extend([
            Op::Binary { op: Binary::Add, to: work, a: work.into(), b: (cost as i64).into() },
            Op::JumpIf(Test { relation: Relation::Less, a: work.into(), b: (SHORT as i64).into() }, paid),
            Op::Rare,
            Op::Call { to: work, routine: Routine::Spend as u32, arguments: [work.into(), 0.into(), 0.into()] },
            Op::Label(paid),
        ]);
    }

    fn reclaim(&mut self, entry: &mut Vec<Op>, round: &mut Vec<Op>) {
        let top = self.variable().0;
        let call = |routine: Routine, a: Operand| Op::Call {
            to: top,
            routine: routine as u32,
            arguments: [a, 0.into(), 0.into()],
        };
        entry.push(call(Routine::Top, 0.into()));
        round.push(call(Routine::Release, top.into()));
    }

    /// The operations of its loops that the program has not paid for.
    pub fn unpaid_work(&mut self) -> Word {
        self.read(self.work, ANY)
    }

    /// Makes the code since `bookmark`, which gives `word`, run at most once each time that the loop at `depth` is entered.
    pub fn run_once(&mut self, bookmark: Bookmark, depth: usize, word: Word) -> Word {
        if !self.is_reached {
            return word;
        }
        let (flag, value, known) = (self.variable().0, self.variable_from(word), self.label());
        self.loops[depth].flags.push(flag);
        let is_known = Test { relation: Relation::Unequal, a: flag.into(), b: 0.into() };
        self.ops.insert(bookmark.ops, Op::JumpIf(is_known, known));
        self.ops.extend([copy(flag, 1), Op::Label(known)]);
        self.knowledge.go_to(bookmark.point);
        self.result(value)
    }
}
