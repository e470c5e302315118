//! The least value that no option has, by the quickest way that the number of moves allows.

use whowins_rules::{Node, Rules, Set};

use crate::Language;
use crate::code::{Block, Expr, Op, Stmt, Term, Type, Var};
use crate::lower::{Scope, Writer};

/// The values below this are the bits of a positive word.
const MASK_BITS: f64 = 63.0;
/// More flags take too long to clear for a position with few moves.
const MOST_FLAGS: f64 = 32768.0;
/// How many flags are cleared in the time of one operation.
const FLAGS_AT_ONCE: f64 = 32.0;
/// The estimate of a Grundy value is the root of its bound.
const USUAL_POWER: f64 = 0.5;

/// Where the values of a position's options are collected.
#[derive(Clone, Copy)]
pub(super) enum Seen {
    Mask(Var),
    /// With their count.
    Flags(Var, u64),
    List(Var),
}

impl Seen {
    /// `scope` is at a position. The flags are shared by all, so they do not suit a recursion.
    pub fn new(writer: &mut Writer<'_>, scope: &Scope, rules: &Rules, is_recursive: bool) -> Seen {
        // No Grundy value exceeds the number of moves, and an xor has no more bits than its parts.
        let moves: f64 = rules.moves.iter().map(|rule| scope.facts.bindings(&rule.clauses)).sum();
        let values = if rules.has_splits() { (moves + 1.0).log2().ceil().exp2() } else { moves + 1.0 };
        // Of divisors only an estimate is known, and most numbers have far fewer.
        let is_bound = !rules.nodes().flat_map(Node::walk).any(|node| matches!(node, Node::Set(Set::Divisors(..))));
        if is_bound && values <= MASK_BITS {
            Seen::Mask(writer.code.int("seen"))
        } else if is_bound && values <= MOST_FLAGS && !is_recursive && writer.language != Language::Python {
            let count = values as u64 + 1;
            let kind = Type::Table { flags: true, sizes: vec![count] };
            Seen::Flags(writer.code.global("seen", kind, "The values among the options of one position."), count)
        } else {
            Seen::List(writer.code.variable("options", Type::ints()))
        }
    }

    pub fn clear(self, writer: &mut Writer<'_>) -> Stmt {
        match self {
            Seen::Mask(seen) => seen.be(0),
            Seen::Flags(seen, count) => {
                let value = writer.code.int("value");
                value.count(0, count - 1, count as f64 / FLAGS_AT_ONCE / 2.0, [seen.set_at(value, false)])
            }
            Seen::List(options) => options.be(Type::ints().empty()),
        }
    }

    pub fn add(self, value: Expr) -> Stmt {
        match self {
            Seen::Mask(seen) => seen.set(seen.op(Op::BitOr, 1.op(Op::Shl, value))),
            Seen::Flags(seen, _) => seen.set_at(value, true),
            Seen::List(options) => options.push(value),
        }
    }

    pub fn return_mex(self, writer: &mut Writer<'_>) -> Block {
        let mex = writer.code.int("mex");
        let (is_seen, rounds) = match self {
            Seen::Mask(seen) => ((seen.op(Op::Shr, mex) & 1).equals(1), 2.0),
            Seen::Flags(seen, count) => (seen.at(mex), (count as f64).powf(USUAL_POWER)),
            Seen::List(options) => return vec![writer.mex().call([options]).returned()],
        };
        vec![mex.be(0), is_seen.repeat(rounds, [mex.set(mex + 1)]), mex.returned()]
    }
}
