//! The premises that bound one length, or all the numbers or letters of one input. Inputs are built within these.
//!
//! All lengths are chosen first, and then the contents, each from left to right. A fence is over earlier choices only.

use whowins_rules::{Clause, CmpOp, Cond, Data, Datum, Fold, Function, Int, Linear, Node, Num, Pattern, Set};

use crate::rule::leaf;

/// One choice about the input of an index, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Choice {
    Length(usize),
    Contents(usize),
}

/// What a premise allows of one choice.
#[derive(Clone, Debug)]
pub(super) enum Fence {
    AtLeast(Num),
    AtMost(Num),
    Letters(Vec<char>),
}

/// The input whose length `node` is.
fn measured(node: Node<'_>) -> Option<usize> {
    match node {
        Node::Num(Num::Of(data)) => measured(Node::Data(data)),
        Node::Data(Data::Call(call)) if call.function == Function::Len => leaf(&call.arguments[0]).variable(),
        _ => None,
    }
}

/// The last choice that `node` depends on.
pub(super) fn last_choice(node: Node<'_>) -> Option<Choice> {
    let own = measured(node).map(Choice::Length).or(node.variable().map(Choice::Contents));
    own.or_else(|| node.children().into_iter().filter_map(last_choice).max())
}

/// The fences that a premise implies, whose params are bound.
pub(super) fn fences(premise: &Cond) -> Vec<(Choice, Fence)> {
    let Cond::Of(data) = premise else {
        return of_test(premise, &|atom| {
            let node = Node::Num(atom);
            measured(node).map(Choice::Length).or(node.variable().map(Choice::Contents))
        });
    };
    if let Data::Fold(Fold::All, test, clauses, _) = &**data
        && let [Clause::Each(Pattern::Slot(slot), walked)] = &clauses[..]
        && let Some(choice) = leaf(walked).variable().map(Choice::Contents)
    {
        if let Data::Call(call) = &**test
            && let (Function::Contains, [letters, letter]) = (call.function, &call.arguments[..])
            && let (Some(letters), true) = (letters.constant(), leaf(letter).local() == Some(*slot))
        {
            return vec![(choice, Fence::Letters(letters_in(&letters)))];
        }
        return of_test(&Data::clone(test).into_cond(), &|atom| (*atom == Num::Local(*slot)).then_some(choice));
    }
    Vec::new()
}

/// The characters anywhere in a value.
pub(super) fn letters_in(value: &Datum) -> Vec<char> {
    match value {
        Datum::Text(text) => text.to_vec(),
        other => other.as_list().iter().flat_map(|members| members.iter()).flat_map(letters_in).collect(),
    }
}

/// `choice_of` tells which choice an atom stands for.
fn of_test(test: &Cond, choice_of: &dyn Fn(&Num) -> Option<Choice>) -> Vec<(Choice, Fence)> {
    let between = |value: &Num, low: Num, high: Num| {
        of_test(
            &Cond::And(vec![value.clone().compare(CmpOp::Ge, low), value.clone().compare(CmpOp::Le, high)]),
            choice_of,
        )
    };
    match test {
        Cond::And(items) => items.iter().flat_map(|item| of_test(item, choice_of)).collect(),
        Cond::In(value, Set::Range(low, high)) => between(value, low.clone(), high.clone()),
        Cond::In(value, Set::Const(set)) if let Some((low, high)) = set.min().zip(set.max()) => {
            between(value, low.clone().into(), high.clone().into())
        }
        Cond::Compare(op, a, b) => {
            of_comparison(*op, Linear::of(a).minus(&Linear::of(b)), choice_of).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// Solves `form OP 0` for the last choice in it.
fn of_comparison(
    op: CmpOp,
    mut form: Linear,
    choice_of: &dyn Fn(&Num) -> Option<Choice>,
) -> Option<Vec<(Choice, Fence)>> {
    let (choice, place) =
        form.terms.iter().zip(0..).filter_map(|((atom, _), at)| Some((choice_of(atom)?, at))).max()?;
    let (_, factor) = form.terms.remove(place);
    let bound = Linear::default().plus(&form, &-&factor);
    let whole = bound.to_num();
    if factor.abs() != Int::ONE
        || last_choice(Node::Num(&whole)) >= Some(choice)
        || Node::Num(&whole).uses_outer_loops()
    {
        return None;
    }
    let shifted = |by: i64| Linear { constant: &bound.constant + by, ..bound.clone() }.to_num();
    let fences = match (op, factor.is_negative()) {
        (CmpOp::Eq, _) => vec![Fence::AtLeast(whole.clone()), Fence::AtMost(whole)],
        (CmpOp::Ne, _) => vec![],
        (CmpOp::Ge, false) | (CmpOp::Le, true) => vec![Fence::AtLeast(whole)],
        (CmpOp::Gt, false) | (CmpOp::Lt, true) => vec![Fence::AtLeast(shifted(1))],
        (CmpOp::Le, false) | (CmpOp::Ge, true) => vec![Fence::AtMost(whole)],
        (CmpOp::Lt, false) | (CmpOp::Gt, true) => vec![Fence::AtMost(shifted(-1))],
    };
    Some(fences.into_iter().map(|fence| (choice, fence)).collect())
}
