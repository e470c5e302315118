//! Programs, and what each operation means. All arithmetic wraps, and none of it can fail.

/// One of a program's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u32);

/// A point to jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// What an operation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Operand {
    Register(Register),
    Constant(i64),
}

/// An operation on one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Unary {
    Copy,
    Popcount,
    TrailingZeros,
}

/// An operation on two words. A shift counts modulo 64, and to the right it keeps the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// The product, or the greatest word where that overflows.
    MulOrMax,
    /// `a / max(b, 1)`, with `a` read as unsigned.
    Quotient,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

/// How two words may compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtLeast,
}

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Test {
    pub relation: Relation,
    pub a: Operand,
    pub b: Operand,
}

/// An array of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// One of the two that the caller lends to a run. Their sizes are in the program, which makes access cheaper.
    Fixed(bool),
    /// One of the two that the host owns, and may resize in any call.
    Growing(bool),
}

/// How a memory is cut into signed cells, the lowest bits of a word first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Width {
    Bits8,
    Bits16,
    Bits32,
    Bits64,
}

/// The cell `index` of an array that begins at the word `base` of a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Place {
    pub memory: Memory,
    pub width: Width,
    pub base: u32,
    pub index: Operand,
}

/// One operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Op {
    Unary {
        op: Unary,
        to: Register,
        a: Operand,
    },
    Binary {
        op: Binary,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Select {
        to: Register,
        test: Test,
        yes: Operand,
        no: Operand,
    },
    Load {
        to: Register,
        from: Place,
    },
    Store {
        to: Place,
        value: Operand,
    },
    Label(Label),
    Jump(Label),
    JumpIf(Test, Label),
    /// A hint that the code from here to the next label or jump seldom runs.
    Rare,
    Call {
        to: Register,
        routine: u32,
        arguments: [Operand; 3],
    },
    Exit(Operand),
}

/// A list of operations. A run that passes the last one exits with 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// Each label that is jumped to stands here once, and each register is set before it is read.
    pub ops: Vec<Op>,
    /// How many registers it has.
    pub registers: u32,
    /// How many labels it has.
    pub labels: u32,
    /// The words that it uses of each fixed memory.
    pub fixed_words: [usize; 2],
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Register(register)
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Operand {
        Operand::Constant(value)
    }
}

impl Unary {
    /// Its result.
    #[inline(always)]
    pub fn of(self, a: i64) -> i64 {
        match self {
            Unary::Copy => a,
            Unary::Popcount => a.count_ones().into(),
            Unary::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

impl Binary {
    /// Its result.
    #[inline(always)]
    pub fn of(self, a: i64, b: i64) -> i64 {
        match self {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::MulOrMax => a.checked_mul(b).unwrap_or(i64::MAX),
            Binary::Quotient => (a as u64 / b.max(1) as u64) as i64,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::ShiftLeft => a.wrapping_shl(b as u32),
            Binary::ShiftRight => a.wrapping_shr(b as u32),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
        }
    }
}

impl Relation {
    /// Whether `a` and `b` compare so.
    #[inline(always)]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Relation::Equal => a == b,
            Relation::Unequal => a != b,
            Relation::Less => a < b,
            Relation::AtLeast => a >= b,
        }
    }

    /// The relation that holds exactly where this one does not.
    #[must_use]
    pub fn negated(self) -> Relation {
        match self {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::Less => Relation::AtLeast,
            Relation::AtLeast => Relation::Less,
        }
    }
}

impl Width {
    /// The narrowest cells that hold every number from `low` to `high`.
    pub fn holding(low: i64, high: i64) -> Width {
        let narrow = [Width::Bits8, Width::Bits16, Width::Bits32];
        narrow.into_iter().find(|width| width.least() <= low && high <= !width.least()).unwrap_or(Width::Bits64)
    }

    /// The bits of one cell.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        8 << self as u32
    }

    /// The least number that a cell holds.
    pub fn least(self) -> i64 {
        -1 << (self.bits() - 1)
    }

    /// The binary logarithm of the cells in one word.
    #[inline(always)]
    pub(crate) fn cells_shift(self) -> u32 {
        3 - self as u32
    }

    /// The words that hold so many cells.
    pub fn words(self, cells: usize) -> usize {
        cells.div_ceil(1 << self.cells_shift())
    }

    /// The word of a cell, and the bits below it there.
    #[inline(always)]
    fn locate(self, index: i64) -> Option<(usize, u32)> {
        let word = usize::try_from(index >> self.cells_shift()).ok()?;
        Some((word, (index as u32).wrapping_mul(self.bits()) % 64))
    }

    /// A cell, if `words` has it.
    #[inline(always)]
    pub fn get(self, words: &[i64], index: i64) -> Option<i64> {
        let (word, below) = self.locate(index)?;
        let others = 64 - self.bits();
        Some(words.get(word)? << (others - below) >> others)
    }

    /// Sets a cell to the low bits of `value`, if `words` has it.
    #[inline(always)]
    pub fn set(self, words: &mut [i64], index: i64, value: i64) -> Option<()> {
        let (word, below) = self.locate(index)?;
        let mask = (u64::MAX >> (64 - self.bits()) << below) as i64;
        let word = words.get_mut(word)?;
        *word = *word & !mask | value << below & mask;
        Some(())
    }
}

impl Op {
    /// The register that it sets.
    pub fn written(&self) -> Option<Register> {
        match *self {
            Op::Unary { to, .. } | Op::Binary { to, .. } | Op::Select { to, .. } => Some(to),
            Op::Load { to, .. } | Op::Call { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The registers that it reads.
    pub fn read(&self) -> impl Iterator<Item = Register> + use<> {
        let none = Operand::Constant(0);
        let operands = match *self {
            Op::Unary { a, .. } | Op::Exit(a) => [a, none, none, none],
            Op::Binary { a, b, .. } | Op::JumpIf(Test { a, b, .. }, _) => [a, b, none, none],
            Op::Select { test, yes, no, .. } => [test.a, test.b, yes, no],
            Op::Load { from, .. } => [from.index, none, none, none],
            Op::Store { to, value } => [to.index, value, none, none],
            Op::Call { arguments: [a, b, c], .. } => [a, b, c, none],
            Op::Label(_) | Op::Jump(_) | Op::Rare => [none; 4],
        };
        operands.into_iter().filter_map(|operand| match operand {
            Operand::Register(register) => Some(register),
            Operand::Constant(_) => None,
        })
    }
}
