//! Short forms for writing expressions of the rule language, and for taking them apart.

use whowins_analysis::Facts;
use whowins_rules::{
    At, BinOp, Call, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Linear, Node, Num, Origin, Rewrite, Set, Type,
};

pub(crate) const MEMBER: Function = Function::Member(Origin::Start);
pub(crate) const SLICE: Function = Function::Slice(Origin::Start, Origin::Start);
pub(crate) const PUT: Function = Function::Put(Origin::Start);
pub(crate) const DROP: Function = Function::Drop(Origin::Start);

pub(crate) fn call(function: Function, arguments: impl Into<Vec<Data>>, result: Type) -> Data {
    Data::Call(Box::new(Call { function, arguments: arguments.into(), result, at: At::default() }))
}

pub(crate) fn fold(fold: Fold, item: impl Into<Data>, clauses: Vec<Clause>) -> Data {
    Data::Fold(fold, Box::new(item.into()), clauses, At::default())
}

pub(crate) fn member(whole: &Data, place: impl Into<Num>, result: Type) -> Data {
    call(MEMBER, [whole.clone(), place.into().into()], result)
}

/// One value by itself, or the tuple of several.
pub(crate) fn together(mut values: Vec<Data>) -> Data {
    if values.len() == 1 { values.remove(0) } else { call(Function::Tuple, values, Type::Any) }
}

/// The arguments of `data`, where it is a call of `function`.
pub(crate) fn arguments_of(data: &Data, function: Function) -> Option<&[Data]> {
    match data.plain() {
        Data::Call(call) if call.function == function => Some(&call.arguments),
        _ => None,
    }
}

/// With like terms collected.
pub(crate) fn collected(num: &Num) -> Num {
    Linear::of(num).to_num()
}

pub(crate) fn plus(a: &Num, b: impl Into<Num>) -> Num {
    collected(&a.clone().op(BinOp::Add, b))
}

pub(crate) fn minus(a: &Num, b: impl Into<Num>) -> Num {
    collected(&a.clone().op(BinOp::Sub, b))
}

/// `len(data)`, in terms of the lengths of what it is made from.
pub(crate) fn length(data: &Data) -> Num {
    let plain = || call(Function::Len, [data.clone()], Type::Number).into_num();
    let call = match data.plain() {
        Data::Const(Datum::Text(text)) => return text.len().into(),
        Data::Const(Datum::List(members)) => return members.len().into(),
        Data::Set(Set::Range(low, high)) => return plus(&minus(high, low.clone()), 1).op(BinOp::Max, 0),
        Data::If(test, yes, no) => return Num::choice((**test).clone(), length(yes), length(no)),
        Data::Fold(Fold::List, _, clauses, _) if let [only @ (Clause::Each(..) | Clause::For(..))] = &clauses[..] => {
            return length(&Rewrite(&mut |_| None).node(only.into()));
        }
        Data::Call(call) => call,
        _ => return plain(),
    };
    let of = |index: usize| length(&call.arguments[index]);
    let number = |index: usize| call.arguments[index].clone().into_num();
    match call.function {
        Function::List => call.arguments.len().into(),
        Function::Sorted | Function::Reversed | Function::Put(_) | Function::Members => of(0),
        Function::Drop(_) => minus(&of(0), 1),
        Function::Concat => plus(&of(0), of(1)),
        Function::Repeat => collected(&of(0).op(BinOp::Mul, number(1).op(BinOp::Max, 0))),
        SLICE if number(3) == 1.into() => {
            let to = if number(2) == of(0) { of(0) } else { number(2).op(BinOp::Min, of(0)) };
            minus(&to, number(1)).op(BinOp::Max, 0)
        }
        _ => plain(),
    }
}

/// Changes every part of `node`, the innermost first. `change` may see a part twice.
pub(crate) fn upwards(node: Node<'_>, change: &mut dyn FnMut(Data) -> Data) -> Data {
    let mut is_whole = true;
    let changed = Rewrite(&mut |part| (!std::mem::take(&mut is_whole)).then(|| upwards(part, change))).node(node);
    change(changed)
}

/// The same value, where every place counts from the start and every test for emptiness is one of a length.
pub(crate) fn normalised(node: Node<'_>) -> Data {
    upwards(node, &mut |data| match data {
        Data::Call(call) => normalised_call(*call),
        other => other,
    })
}

fn normalised_call(mut call: Call) -> Data {
    let arguments = &mut call.arguments;
    let mut from_start = |index: usize, origin: Origin, least: Option<i32>| {
        if origin == Origin::End {
            let back = arguments[index].clone().into_num();
            let place = minus(&length(&arguments[0]), back.clone());
            arguments[index] =
                least.filter(|_| back != 0.into()).map_or(place.clone(), |least| place.op(BinOp::Max, least)).into();
        }
        Origin::Start
    };
    call.function = match call.function {
        Function::Member(origin) => Function::Member(from_start(1, origin, None)),
        Function::Put(origin) => Function::Put(from_start(1, origin, None)),
        Function::Drop(origin) => Function::Drop(from_start(1, origin, None)),
        Function::Slice(from, to) => Function::Slice(from_start(1, from, Some(0)), from_start(2, to, Some(0))),
        other => other,
    };
    let is_empty = |data: &Data| matches!(data, Data::Const(_) | Data::Call(_)) && length(data) == 0.into();
    match (call.function, &call.arguments[..]) {
        (Function::Sorted, [whole]) if arguments_of(whole, Function::Sorted).is_some() => whole.clone(),
        (Function::Len, [whole]) => length(whole).into(),
        (Function::Compare(op @ (CmpOp::Eq | CmpOp::Ne)), [a, b]) if is_empty(a) || is_empty(b) => {
            let op = if op == CmpOp::Eq { op } else { CmpOp::Gt };
            Cond::Compare(op, plus(&length(a), length(b)), 0.into()).into()
        }
        _ => Data::Call(Box::new(call)),
    }
}

/// The same number without each `min` and `max` whose result `facts` tell.
pub(crate) fn settled(facts: &Facts, num: &Num) -> Num {
    match num {
        Num::Binary(op @ (BinOp::Min | BinOp::Max), a, b, _) => {
            let (a, b) = (settled(facts, a), settled(facts, b));
            let at_least_as_good = if *op == BinOp::Min { CmpOp::Le } else { CmpOp::Ge };
            match () {
                () if facts.proves(&a, at_least_as_good, &b) => a,
                () if facts.proves(&b, at_least_as_good, &a) => b,
                () => a.op(*op, b),
            }
        }
        Num::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), a, b, _) => {
            collected(&settled(facts, a).op(*op, settled(facts, b)))
        }
        other => other.clone(),
    }
}

/// Whether `node` uses one of these `for` variables.
pub(crate) fn uses_any(node: Node<'_>, slots: &[usize]) -> bool {
    node.walk().any(|part| part.local().is_some_and(|slot| slots.contains(&slot)))
}

/// The value of the variable in `slot` at which `a == b`, where that is linear with a coefficient of 1 or -1.
pub(crate) fn solution(a: &Num, b: &Num, slot: usize) -> Option<Num> {
    let variable = Num::Local(slot);
    let form = Linear::of(a).minus(&Linear::of(b));
    let sign = Some(form.coefficient(&variable)).filter(|sign| sign.abs() == 1.into())?;
    let value = Linear::of(&variable).plus(&form, &-&sign).to_num();
    let node = Node::Num(&value);
    (!uses_any(node, &[slot]) && !node.walk().any(Node::is_question)).then_some(value)
}
