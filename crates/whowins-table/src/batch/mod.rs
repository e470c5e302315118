//! Evaluates rules for a block of positions at a time, a vector instruction for every few of them.
//!
//! A program is straight-line code over columns of machine words. A loop unfolds each lane into lanes of an inner
//! frame, and a condition only switches lanes off. Every operation is total, and the range of every column is known
//! when the program is built, so that few need a check. A position where the plain evaluator would report an error, or
//! would need more than a word, is marked as faulty and left to that evaluator.

mod builder;
mod functions;
mod machine;
mod op;
mod sets;
mod translate;

use std::sync::Arc;

use whowins_budget::Reservation;

pub(crate) use builder::{Builder, Lanes};
pub(crate) use machine::{Columns, Machine};
pub(crate) use op::Op;

/// The most lanes of a frame.
pub(crate) const BLOCK: usize = 256;
/// Numbers stay strictly within ± this, so that a sum of two cannot overflow.
pub(crate) const LIMIT: i64 = 1 << 61;

/// A column. Conditions are 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(usize);

/// The rules are too large or too unusual for a program.
#[derive(Debug)]
pub(crate) struct Unsupported;

pub(crate) type Built<T> = Result<T, Unsupported>;

/// A function of one column that needs a table.
type Function = Arc<dyn Fn(&[i64], &mut [i64]) + Send + Sync>;

/// What a loop walks.
enum Source {
    Range(Reg, Reg),
    /// The members of a sorted list up to a cap.
    List(Vec<i64>, Reg),
    /// With the least prime factor of each composite number.
    Divisors(Reg, Vec<u16>),
    /// A number and a base.
    Digits(Reg, Reg),
    /// A base and a cap.
    Powers(Reg, Reg),
}

enum Step {
    Apply {
        out: Reg,
        op: Op,
        args: [Reg; 3],
    },
    Call {
        out: Reg,
        function: Function,
        arg: Reg,
    },
    Fill {
        out: Reg,
        value: i64,
    },
    /// Folds `value` into lane `lane` of an outer frame's `total`.
    Fold {
        total: Reg,
        lane: Reg,
        value: Reg,
        least: bool,
    },
    /// Marks the position in lane `root` where `bad` holds.
    Fault {
        root: Reg,
        bad: Reg,
    },
    Loop {
        frame: usize,
        live: Reg,
        source: Source,
    },
    /// Shows the columns to the caller.
    Emit {
        site: usize,
    },
}

/// The body of a loop; frame 0 is the positions.
struct Frame {
    parent: usize,
    variable: Reg,
    /// 0, 1, 2, …
    lane: Reg,
    /// Columns of the parent, and their copies here.
    imports: Vec<(Reg, Reg)>,
    steps: Vec<Step>,
}

pub(crate) struct Program {
    frames: Vec<Frame>,
    /// The value of each column that is a constant.
    constants: Vec<Option<i64>>,
    inputs: Vec<Reg>,
    _tables: Reservation,
}
