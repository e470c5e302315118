//! Estimates of functions.

use whowins_rules::{Call, CmpOp, Datum, Function, Origin};

use super::{Estimate, Estimator, Rope, Span, Vague, known};

/// A known list of no more members than this is taken apart, to be joined with one that is not known.
const SHORT: usize = 64;

impl<'a> Estimator<'a> {
    pub(super) fn call(&mut self, call: &'a Call) -> Estimate<Vague> {
        let arguments: Vec<Vague> =
            call.arguments.iter().map(|argument| self.data(argument)).collect::<Estimate<_>>()?;
        let pieces = |value: &Vague| if let Vague::List(rope) = value { rope.pieces.len() as u64 } else { 0 };
        self.meter.tick(2 + 2 * arguments.iter().map(pieces).sum::<u64>())?;
        if let [Vague::List(rope), place] = &arguments[..]
            && self.tables.reads_base(call)
        {
            return known(natural(place).and_then(|place| rope.base.members.get(place)).map(Vague::of));
        }
        match on_ropes(call.function, &arguments) {
            Some(value) => Ok(value),
            None => {
                let exact = arguments.iter().map(|argument| self.exact(argument)).collect::<Estimate<Vec<_>>>()?;
                Ok(Vague::of(&self.calculator.apply(call.function, &exact, call.at.0)?))
            }
        }
    }

    pub fn exact(&mut self, value: &Vague) -> Estimate<Datum> {
        if let Vague::List(rope) = value {
            known(rope.new_members().all(|member| member.exact().is_some()).then_some(()))?;
            self.meter.tick(rope.len() as u64)?;
        }
        known(value.exact())
    }
}

fn natural(value: &Vague) -> Option<usize> {
    usize::try_from(value.span()?.exact()?).ok()
}

fn number(value: usize) -> Vague {
    Vague::Number((value as i128).into())
}

fn as_rope(value: &Vague) -> Option<Rope> {
    match value {
        Vague::List(rope) => Some(rope.clone()),
        Vague::Exact(Datum::List(short)) if short.len() <= SHORT => {
            Some(Rope::of(short.iter().map(Vague::of).collect()))
        }
        _ => None,
    }
}

/// The list of these members.
pub(super) fn listed(members: Vec<Vague>) -> Vague {
    let exact = members.iter().map(Vague::exact).collect::<Option<_>>();
    exact.map_or_else(|| Vague::List(Rope::of(members)), |exact| Vague::Exact(Datum::List(exact)))
}

/// The value of a function, where that can be told without writing a list out, and is no error.
fn on_ropes(function: Function, arguments: &[Vague]) -> Option<Vague> {
    if function == Function::List {
        return Some(listed(arguments.to_vec()));
    }
    let is_vague = |value: &Vague| match value {
        Vague::Number(span) => span.exact().is_none(),
        Vague::Truth(truth) => truth.is_none(),
        Vague::List(_) => true,
        Vague::Exact(_) => false,
    };
    let (list, rest) = arguments.split_first().filter(|_| arguments.iter().any(is_vague))?;
    let rope = as_rope(list)?;
    let len = rope.len();
    let place = |origin, written| match origin {
        Origin::Start => natural(written).filter(|&place| place < len),
        Origin::End => len.checked_sub(natural(written)?).filter(|&place| place < len),
    };
    let end =
        |origin, written| natural(written).map(|far| if origin == Origin::End { len - far.min(len) } else { far });
    Some(Vague::List(match (function, rest) {
        (Function::Len, []) => return Some(number(len)),
        (Function::Member(origin), [at]) => return rope.member(place(origin, at)?),
        (Function::Count, [wanted]) => return count(&rope, wanted).map(Vague::Number),
        (Function::Contains, [wanted]) => {
            return Some(Vague::Truth(count(&rope, wanted)?.compare(CmpOp::Gt, 0.into())));
        }
        (Function::Compare(op @ (CmpOp::Eq | CmpOp::Ne)), [other]) if as_rope(other)?.len() != len => {
            return Some(Vague::Truth(Some(op == CmpOp::Ne)));
        }
        (Function::Members, []) => rope,
        (Function::Sorted, []) => rope.sorted()?,
        (Function::Reversed, []) => rope.reversed()?,
        (Function::Concat, [other]) => rope.joined(&as_rope(other)?)?,
        (Function::Put(origin), [at, new]) => {
            place(origin, at).and_then(|at| rope.spliced(at..at + 1, [new.clone()]))?
        }
        (Function::Drop(origin), [at]) => place(origin, at).and_then(|at| rope.spliced(at..at + 1, []))?,
        (Function::Slice(first, last), [from, to, step]) => {
            rope.slice(end(first, from)?.min(len)..end(last, to)?, natural(step).filter(|&step| step > 0)?)?
        }
        _ => return None,
    }))
}

fn count(rope: &Rope, wanted: &Vague) -> Option<Span> {
    let Some(exact) = wanted.exact() else { return Some(Span::new(0, rope.len() as i128)) };
    let mut count = Span::from(rope.count_kept(&exact)? as i128);
    for new in rope.new_members() {
        let is_equal = Span::of_truth(new.span()?.compare(CmpOp::Eq, wanted.span()?));
        count = count.op(whowins_rules::BinOp::Add, is_equal)?;
    }
    Some(count)
}
