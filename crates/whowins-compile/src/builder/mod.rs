//! Writes programs for the machine, and leaves out what it can see to be needless.
//!
//! A [`Word`] is a linear form, and becomes code only where it is used. Each guard and each passed check adds to what is
//! known, which then decides later checks. An operation that every way here has done already is not done again.

mod arithmetic;
mod branches;
mod knowledge;
mod loops;
mod tidy;
mod word;

use rustc_hash::FxHashMap;
use whowins_analysis::{Interval, LIMIT};
use whowins_machine::{Binary, Label, Memory, Op, Operand, Place, Program, Register, Unary, Width};

use crate::runtime::Routine;
pub(crate) use arithmetic::bitwise_hull;
use knowledge::Knowledge;
pub(crate) use knowledge::Point;
use loops::OpenLoop;
pub(crate) use loops::Rounds;
pub(crate) use word::{Claim, Word};

/// Bounds on a word.
pub(crate) type Range = Interval<i64>;

/// The numbers that the rules may compute with. Past them a program fails, and the plain search takes over.
pub(crate) const NUMBERS: Range = Range::words(-LIMIT, LIMIT);
/// Whatever a register can hold.
pub(crate) const ANY: Range = Range::words(i64::MIN, i64::MAX);
pub(crate) const NO_NUMBER: Range = Range::words(1, 0);

/// Stands for the result in the key of a remembered operation.
const RESULT: Register = Register(u32::MAX);

/// An array in one of the machine's memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub memory: Memory,
    pub width: Width,
    pub base: u32,
}

/// A register that is set more than once, and so is no part of any word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable(Register);

/// A state of the builder to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    ops: usize,
    point: Point,
    is_reached: bool,
    loops: usize,
}

pub(crate) struct Builder {
    ops: Vec<Op>,
    knowledge: Knowledge,
    /// Whether any run can come here. Where none can, nothing is written.
    is_reached: bool,
    /// For each label, where the jumps to it meet.
    labels: Vec<Option<Point>>,
    done: FxHashMap<Op, Vec<(Point, Register)>>,
    /// For each variable, the hull of what it was set to.
    assigned: FxHashMap<Register, Range>,
    loops: Vec<OpenLoop>,
    /// Where a failed check leads.
    failure: Label,
    /// The operations that were run and are not yet paid for.
    work: Variable,
    /// The constants that single registers were tested for.
    pub thresholds: Vec<(Word, i64)>,
}

impl Builder {
    pub fn new() -> Builder {
        let mut knowledge = Knowledge::new();
        let work = Variable(knowledge.register(ANY));
        Builder {
            ops: vec![Op::Unary { op: Unary::Copy, to: work.0, a: 0.into() }],
            knowledge,
            is_reached: true,
            labels: vec![None],
            done: FxHashMap::default(),
            assigned: FxHashMap::default(),
            loops: Vec::new(),
            failure: Label(0),
            work,
            thresholds: Vec::new(),
        }
    }

    pub fn finish(self, fixed_words: [usize; 2]) -> Program {
        let registers = self.knowledge.registers() as u32;
        tidy::tidied(Program { ops: self.ops, registers, labels: self.labels.len() as u32, fixed_words })
    }

    /// How many operations it has written.
    pub fn len(&self) -> usize {
        self.ops.len()
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached
    }

    fn push(&mut self, op: Op) {
        if self.is_reached {
            self.ops.push(op);
        }
    }

    pub fn mark(&mut self) -> Point {
        self.knowledge.mark()
    }

    /// Whether every way here has passed `point`, so that what was computed there is at hand.
    pub fn has_passed(&self, point: Point) -> bool {
        self.knowledge.has_passed(point)
    }

    pub fn bookmark(&self) -> Bookmark {
        let point = self.knowledge.here();
        Bookmark { ops: self.ops.len(), point, is_reached: self.is_reached, loops: self.loops.len() }
    }

    /// Takes back all that was written since `bookmark`.
    pub fn rewind(&mut self, bookmark: Bookmark) {
        self.ops.truncate(bookmark.ops);
        self.loops.truncate(bookmark.loops);
        self.knowledge.go_to(bookmark.point);
        self.is_reached = bookmark.is_reached;
    }

    /// Whether a loop or a call was written since `bookmark`.
    pub fn is_costly_since(&self, bookmark: Bookmark) -> bool {
        let is_work = |op: &Op| matches!(op, Op::Call { .. }) || op.written() == Some(self.work.0);
        self.ops[bookmark.ops..].iter().any(is_work)
    }

    /// Bounds on a word here. They never cross.
    pub fn range(&self, word: Word) -> Range {
        let range = self.knowledge.range(&word);
        Range { high: range.high.max(range.low), ..range }
    }

    /// The result of an operation that depends on nothing but its operands.
    fn pure(&mut self, range: Range, op: impl Fn(Register) -> Op) -> Register {
        let earlier = self.done.entry(op(RESULT)).or_default();
        if let Some(&(_, register)) = earlier.iter().rev().find(|(point, _)| self.knowledge.has_passed(*point)) {
            self.knowledge.narrow(register, range);
            return register;
        }
        let register = self.knowledge.register(range);
        if self.is_reached {
            earlier.push((self.knowledge.mark(), register));
        }
        self.push(op(register));
        register
    }

    fn effect(&mut self, range: Range, op: impl Fn(Register) -> Op) -> Word {
        let register = self.knowledge.register(range);
        self.push(op(register));
        register.into()
    }

    /// An operation on operands, of whose result nothing is known.
    fn raw(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.pure(ANY, |to| Op::Binary { op, to, a, b }).into()
    }

    /// Computes a word.
    fn operand(&mut self, word: Word) -> Operand {
        if let Some(value) = word.constant() {
            return value.into();
        }
        if word.offset != 0 {
            let rest = self.operand(word.without_offset());
            return self.raw(Binary::Add, rest, word.offset.into());
        }
        let (rest, (register, factor)) = word.split_last();
        let mut multiple = |factor: i64| {
            if factor == 1 { register.into() } else { self.raw(Binary::Mul, register.into(), factor.into()) }
        };
        if rest.constant().is_some() {
            return multiple(factor);
        }
        let last = multiple(factor.abs());
        let rest = self.operand(rest);
        self.raw(if factor > 0 { Binary::Add } else { Binary::Sub }, rest, last)
    }

    /// The same value in one register, which the caller knows to lie in `range`.
    pub fn within(&mut self, word: Word, range: Range) -> Word {
        let range = self.range(word).meet(&range);
        match self.operand(word) {
            Operand::Register(register) => {
                self.knowledge.narrow(register, range);
                register.into()
            }
            Operand::Constant(value) => value.into(),
        }
    }

    /// An operation of the machine, whose result the caller knows to lie in `range`.
    pub fn binary(&mut self, op: Binary, a: impl Into<Word>, b: impl Into<Word>, range: Range) -> Word {
        match (self.operand(a.into()), self.operand(b.into())) {
            (Operand::Constant(a), Operand::Constant(b)) => op.of(a, b).into(),
            (a, b) => self.pure(range, |to| Op::Binary { op, to, a, b }).into(),
        }
    }

    /// The same for an operation on one word.
    pub fn unary(&mut self, op: Unary, a: Word, range: Range) -> Word {
        match self.operand(a) {
            Operand::Constant(a) => op.of(a).into(),
            a => self.pure(range, |to| Op::Unary { op, to, a }).into(),
        }
    }

    fn place(&mut self, Array { memory, width, base }: Array, index: Word) -> Place {
        Place { memory, width, base, index: self.operand(index) }
    }

    /// A cell that does not change while the word is in use.
    pub fn load(&mut self, array: Array, index: impl Into<Word>, range: Range) -> Word {
        let from = self.place(array, index.into());
        self.pure(range, |to| Op::Load { to, from }).into()
    }

    /// A cell as it is now.
    pub fn load_afresh(&mut self, array: Array, index: impl Into<Word>, range: Range) -> Word {
        let from = self.place(array, index.into());
        self.effect(range, |to| Op::Load { to, from })
    }

    pub fn store(&mut self, array: Array, index: impl Into<Word>, value: impl Into<Word>) {
        let op = Op::Store { to: self.place(array, index.into()), value: self.operand(value.into()) };
        self.push(op);
    }

    pub fn call(&mut self, routine: Routine, words: &[Word], range: Range) -> Word {
        let arguments = std::array::from_fn(|index| words.get(index).map_or(0.into(), |&word| self.operand(word)));
        self.effect(range, |to| Op::Call { to, routine: routine as u32, arguments })
    }

    /// Says that the code from here to the next label seldom runs.
    pub fn rare(&mut self) {
        self.push(Op::Rare);
    }

    pub fn exit(&mut self, code: impl Into<Word>) {
        let code = self.operand(code.into());
        self.push(Op::Exit(code));
        self.is_reached = false;
    }

    /// Any number of a range, for code that is only looked at and never run.
    pub fn unknown(&mut self, range: Range) -> Word {
        self.knowledge.register(range).into()
    }

    pub fn variable(&mut self) -> Variable {
        Variable(self.knowledge.register(ANY))
    }

    pub fn variable_from(&mut self, word: impl Into<Word>) -> Variable {
        let variable = self.variable();
        self.assign(variable, word);
        variable
    }

    pub fn assign(&mut self, variable: Variable, word: impl Into<Word>) {
        let word = word.into();
        if self.is_reached {
            let range = self.range(word);
            self.assigned.entry(variable.0).and_modify(|all| *all = all.hull(&range)).or_insert(range);
        }
        let a = self.operand(word);
        self.push(Op::Unary { op: Unary::Copy, to: variable.0, a });
    }

    /// The present value, which the caller knows to lie in `range`.
    pub fn read(&mut self, variable: Variable, range: Range) -> Word {
        self.effect(range, |to| Op::Unary { op: Unary::Copy, to, a: variable.0.into() })
    }

    /// The value of a variable that nothing will set any more.
    pub fn result(&mut self, variable: Variable) -> Word {
        match self.assigned.get(&variable.0).copied().unwrap_or(Range::words(0, 0)) {
            range if range.low == range.high => range.low.into(),
            range => self.read(variable, range),
        }
    }
}
