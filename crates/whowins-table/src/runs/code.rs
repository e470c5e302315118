//! Values as single numbers, and when the options that must be there and those that may be leave only one.

use whowins_rules::Outcome;

use crate::Value;
use crate::kernel::Kind;

/// A Grundy value. Or else an outcome with its plies, the lower the better for whoever moves to it.
pub(super) type Code = u32;

/// Nothing is known: the rules may be an error here or further on, or play may not end.
pub(super) const OPAQUE: Code = Code::MAX;
const DRAW: Code = 1 << 30;
/// A loss in p plies is p, and a win in p plies is this less p.
const WON: Code = 2 * DRAW;

/// Where play is over.
pub(super) fn ended(outcome: Outcome) -> Code {
    match outcome {
        Outcome::Lose => 0,
        Outcome::Draw => DRAW,
        Outcome::Win => WON,
    }
}

pub(super) fn decoded(code: Code, kind: Kind) -> Option<Value> {
    let (outcome, plies) = match code {
        OPAQUE => return None,
        _ if kind == Kind::Grundy => return Some(Value::of_grundy(code.into())),
        ..DRAW => (Outcome::Lose, Some(code)),
        DRAW => (Outcome::Draw, None),
        _ => (Outcome::Win, Some(WON - code)),
    };
    Some(Value { plies: plies.filter(|_| kind == Kind::Plies).map(u64::from), ..Value::of_outcome(outcome) })
}

/// The values of the options of some positions.
pub(super) struct Options {
    kind: Kind,
    /// Each position has an option with each of these.
    must: Vec<Code>,
    /// Some may have these too.
    may: Vec<Code>,
}

impl Options {
    pub fn new(kind: Kind) -> Options {
        Options { kind, must: Vec::new(), may: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.must.clear();
        self.may.clear();
    }

    /// Whether such an option could change the value.
    #[inline]
    pub fn is_news(&self, code: Code) -> bool {
        if self.kind == Kind::Grundy || code == OPAQUE {
            !self.must.contains(&code)
        } else {
            self.must.iter().all(|&known| code < known)
        }
    }

    #[inline]
    pub fn add(&mut self, code: Code, is_sure: bool) {
        let codes = if is_sure { &mut self.must } else { &mut self.may };
        if !codes.contains(&code) {
            codes.push(code);
        }
    }

    /// Whether some position may have no option.
    pub fn may_be_none(&self) -> bool {
        self.must.is_empty()
    }

    /// The value that all the positions have. `stuck` is that of any without options, where there may be such. In a game
    /// that `is_total`, an option that wins makes up for one that is opaque.
    pub fn value(&self, stuck: Option<Code>, is_total: bool) -> Option<Code> {
        let all = || self.must.iter().chain(&self.may).copied();
        if self.kind == Kind::Outcome && is_total && self.must.contains(&ended(Outcome::Lose)) {
            return Some(WON);
        }
        if all().any(|code| code == OPAQUE) {
            return None;
        }
        if self.kind == Kind::Grundy {
            let mex = (0..).find(|code| !self.must.contains(code))?;
            return (!self.may.contains(&mex)).then_some(mex);
        }
        let Some(at_best) = all().min() else { return stuck };
        let at_worst = self.must.iter().copied().min().or(all().max())?;
        let ply = Code::from(self.kind == Kind::Plies);
        let value = match at_best {
            DRAW => DRAW,
            // So many plies would be taken for a draw.
            _ if at_best.abs_diff(DRAW) == 1 => return None,
            ..DRAW => WON - at_best - ply,
            _ => WON - at_best + ply,
        };
        (at_best == at_worst && stuck.is_none_or(|stuck| stuck == value)).then_some(value)
    }
}
