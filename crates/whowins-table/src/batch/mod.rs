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
mod positions;
mod sets;
mod translate;

use std::sync::Arc;

use whowins_analysis::LIMIT;
use whowins_budget::{Reservation, Stop};

pub(crate) use builder::{Builder, Lanes};
pub(crate) use functions::fibonacci;
pub(crate) use machine::{Columns, Machine};
use op::Op;
pub(crate) use positions::PLAYS_ON;

/// The most lanes of a frame.
pub(crate) const BLOCK: usize = 256;
/// The moves that a block should have at most, to stay within the cache.
pub(crate) const BLOCK_MOVES: usize = 1 << 15;

/// How many positions the next block should have, after one of `len` with that many moves, where `planned` would fit.
pub(crate) fn next_block_len(len: usize, moves: usize, planned: usize) -> usize {
    (BLOCK_MOVES * len / (moves + 1)).clamp(1, (2 * planned).min(BLOCK))
}

/// A column. Conditions are 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg {
    index: usize,
}

/// The rules are too large or too unusual for a program, or the budget has ended. The caller checks which.
#[derive(Debug)]
pub(crate) struct Unsupported;

impl From<Stop> for Unsupported {
    fn from(_: Stop) -> Unsupported {
        Unsupported
    }
}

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

/// A column of a frame's parent, and its copy in the frame.
struct Import {
    outer: Reg,
    copy: Reg,
}

/// The body of a loop; frame 0 is the positions.
struct Frame {
    parent: usize,
    variable: Reg,
    /// 0, 1, 2, …
    lane: Reg,
    imports: Vec<Import>,
    steps: Vec<Step>,
}

pub(crate) struct Program {
    frames: Vec<Frame>,
    /// The value of each column that is a constant.
    constants: Vec<Option<i64>>,
    inputs: Vec<Reg>,
    /// For its tables, and for the columns of one machine.
    _memory: Reservation,
}
