//! What a technique hands to the judge format: a way to write the answer for one list of inputs.

use whowins_words::words;

use crate::code::{Block, Expr, Term};
use crate::lower::{Scope, Writer};
use crate::{Approach, Fit, Unfit};

/// The code for what is known about one list of inputs.
pub(crate) enum Answer {
    Grundy(Expr),
    /// Whether the first player loses, and whether it is a draw.
    Tests {
        lose: Expr,
        draw: Expr,
    },
    /// 1 for a win, 0 for a draw, -1 for a loss.
    Sign(Expr),
}

impl Answer {
    pub fn may_draw(&self) -> bool {
        matches!(self, Answer::Sign(_)) || matches!(self, Answer::Tests { draw, .. } if *draw != false.into())
    }

    pub fn wins(test: Expr) -> Answer {
        Answer::Tests { lose: test.negated(), draw: false.into() }
    }
}

/// Which starts a plan will be asked about, once it is prepared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Starts {
    Any,
    /// Only that of the inputs in scope.
    ThisOne,
}

/// A way to answer. It gives Grundy values where the problem needs them.
pub(crate) trait Plan {
    /// What runs once the params are known.
    fn prepare(&mut self, _: &mut Writer<'_>, _: &Scope, _: Starts) -> Fit<Block> {
        Ok(Vec::new())
    }

    /// The answer for the inputs in `scope`, after any statements that it adds to `block`.
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer>;

    /// For a sum of many lists of inputs: adds to `body` what counts the one in `scope`, and gives what must run before the
    /// first, with the answer after the last.
    fn sum(&mut self, writer: &mut Writer<'_>, scope: &Scope, body: &mut Block) -> Fit<(Block, Answer)> {
        let total = writer.code.int("nim_sum");
        let Answer::Grundy(value) = self.answer(writer, scope, body)? else {
            return Err(Unfit::because(words!("a sum needs Grundy values", "游戏之和需要 SG 值")));
        };
        body.push(total.set(total ^ value));
        Ok((vec![total.be(0)], Answer::Grundy(total.into())))
    }
}

/// How far a dynamic program can be trusted.
pub(crate) const FOLLOWS_THE_RULES: &str = "It follows the rules step by step, so it is exact within the limits.";
pub(crate) const FEW_ON_SAMPLES: &str =
    "Its answers follow from the rules. That the positions are few was seen on sample starts, not proved.";

/// The comment at the top of a program.
pub(crate) struct Heading {
    pub approach: Approach,
    /// What the program rests on, as the end of a sentence.
    pub result: String,
    /// How far that can be trusted.
    pub evidence: String,
}

impl Heading {
    pub fn new(approach: Approach, result: impl Into<String>, evidence: impl Into<String>) -> Heading {
        Heading { approach, result: result.into(), evidence: evidence.into() }
    }
}
