//! How many values each coordinate takes at most. These are estimates: they decide whether a program fits, never whether
//! it is right.

use std::collections::BTreeSet;

use whowins_analysis::{Extent, Interval};
use whowins_rules::{Clause, CmpOp, Cond, Data, Datum, Fold, Function, MoveRule, Node, Num, Pattern, Type};

use super::givens::Givens;
use super::narrowing::add_characters;
use super::play::{Play, variable};
use super::reach::Reach;
use crate::terms::{DROP, SLICE, arguments_of};

/// The sum of `choices` to the power of each length.
fn sequences(choices: f64, lengths: &Interval) -> f64 {
    let longest = choices.max(1.0).powf(lengths.high.to_f64().max(0.0));
    longest * if choices < 2.0 { lengths.size() } else { lengths.size().min(choices / (choices - 1.0)) }
}

/// Of up to `len` members out of `choices`.
fn bags(choices: f64, len: f64) -> f64 {
    let (few, many) = (choices.min(len), choices.max(len));
    (1..=few.min(1000.0) as u32).map(f64::from).map(|taken| (many + taken) / taken).product()
}

/// How many values of `kind` lie in `extent`, where texts are made of `alphabet` characters.
fn values(kind: &Type, extent: &Extent, alphabet: f64) -> f64 {
    let of_member = || values(&kind.member().unwrap_or(Type::Number), &extent.member(), alphabet);
    match (kind, extent) {
        (_, Extent::Truth) => 2.0,
        (_, Extent::Text(length, codes)) => sequences(codes.size().min(alphabet), &length.bound.range),
        (Type::Tuple(kinds), Extent::Tuple(members)) => {
            kinds.iter().zip(members).map(|(kind, own)| values(kind, own, alphabet)).product()
        }
        (Type::Bag(_), Extent::List(length, _)) => bags(of_member(), length.most()),
        (_, Extent::List(length, _)) => sequences(of_member(), &length.bound.range),
        _ => extent.range().size().max(1.0),
    }
}

/// How many characters the starts and the moves can put into a position.
fn alphabet(givens: &Givens, play: &Play, reach: &Reach<'_>) -> f64 {
    let mut all = BTreeSet::new();

    for node in
        play.nodes().chain(reach.starts.iter().flat_map(|start| &start.position).map(Node::Num)).flat_map(Node::walk)
    {
        match node {
            Node::Data(Data::Const(value)) => add_characters(value, &mut all),
            Node::Data(Data::Call(call)) if call.function == Function::Str => all.extend("-0123456789".chars()),
            Node::Data(Data::Call(call)) if matches!(call.function, Function::Chr | Function::LetterRange) => {
                return f64::INFINITY;
            }
            Node::Data(Data::Param(param))
                if givens.kinds[*param].holds(&|kind| matches!(kind, Type::Text | Type::Letters)) =>
            {
                let Some(stated) = givens.characters_of(*param) else { return f64::INFINITY };
                all.extend(stated);
            }
            _ => {}
        }
    }
    all.len() as f64
}

/// Whether `value` is `whole` without some of its members, or in a bag with them in another order.
fn is_part_of(value: &Data, whole: &Data) -> bool {
    let inner = [DROP, SLICE, Function::Sorted].into_iter().find_map(|function| arguments_of(value, function));
    match (value, inner, arguments_of(value, Function::Concat)) {
        (_, Some(arguments), _) => is_part_of(&arguments[0], whole),
        (_, _, Some(both)) => both.iter().all(|half| arguments_of(half, SLICE).is_some() && is_part_of(half, whole)),
        (Data::Fold(Fold::List, item, clauses, _), ..) => {
            matches!(&clauses[..], [Clause::Each(Pattern::Slot(slot), walked), ..]
            if is_part_of(walked, whole) && Node::Data(item).walk().all(|node| node.local() == Some(*slot) || matches!(node, Node::Data(Data::Num(_)))))
        }
        _ => value == whole,
    }
}

/// For each coordinate, over the starts of that many cases.
pub(super) fn values_of_axes(givens: &Givens, play: &Play, reach: &Reach<'_>, cases: f64) -> Vec<f64> {
    let alphabet = alphabet(givens, play, reach);
    let arrivals = reach.arrivals();
    let of_axis = |(axis, extent): (usize, &Extent)| {
        let kind = &play.axes[axis].kind;
        let own = variable(axis, kind);
        let starts: f64 = reach
            .starts
            .iter()
            .map(|start| {
                if Node::Num(&start.position[axis]).walk().any(|node| node.param().or(node.local()).is_some()) {
                    cases * start.count
                } else {
                    1.0
                }
            })
            .sum();
        let targets = Vec::from_iter(arrivals.iter().map(|arrival| Data::from(arrival.position[axis].clone())));
        let longest = extent.length().most();

        let mut most = values(kind, extent, alphabet);
        if *kind != Type::Number && targets.iter().all(|target| is_part_of(target, &own)) {
            let is_stretch = |target: &Data| {
                *target == own
                    || arguments_of(target, SLICE)
                        .is_some_and(|of| of[0] == own && of[3].constant() == Some(Datum::Number(1.into())))
            };
            most = most.min(
                starts
                    * if targets.iter().all(is_stretch) {
                        (longest + 1.0) * (longest + 2.0) / 2.0
                    } else {
                        longest.exp2()
                    },
            );
        }
        // A target that is taken from a list of the problem's has one value for each member.
        let mut taken = starts;
        for rule in &play.moves {
            let loops = Vec::from_iter(rule.clauses.iter().filter(|clause| !matches!(clause, Clause::If(_))).cloned());
            for target in
                rule.parts.iter().map(|part| &part.target[axis]).filter(|target| Data::from((*target).clone()) != own)
            {
                let is_fixed = !loops.iter().map(Node::from).chain([Node::Num(target)]).any(Node::uses_variables)
                    && rule.single().is_some();
                taken +=
                    if is_fixed { givens.facts.drawing_on(&givens.budget).bindings(&loops) } else { f64::INFINITY };
            }
        }
        if play.axes[axis].is_key { most.min(taken) } else { 1.0 }
    };
    reach.extents.iter().enumerate().map(of_axis).collect()
}

/// How many positions there are if each move's whole target is told by the members of the problem's lists that it walks,
/// as `(v, here)` is by the edge `(u, v)` with `u == here`.
pub(super) fn targets_from_lists(givens: &Givens, play: &Play) -> f64 {
    let of_rule = |rule: &MoveRule| {
        let tests = rule.clauses.iter().flat_map(|clause| match clause {
            Clause::If(Cond::And(all)) => &all[..],
            Clause::If(test) => std::slice::from_ref(test),
            _ => &[],
        });
        let told = Vec::from_iter(tests.filter_map(|test| match test {
            Cond::Compare(CmpOp::Eq, Num::Var(axis), Num::Local(_))
            | Cond::Compare(CmpOp::Eq, Num::Local(_), Num::Var(axis)) => Some(*axis),
            _ => None,
        }));
        let loops = Vec::from_iter(rule.clauses.iter().filter(|clause| !matches!(clause, Clause::If(_))).cloned());
        let nodes =
            loops.iter().map(Node::from).chain(rule.single()?[..givens.own().state.len()].iter().map(Node::Num));
        let is_told = nodes.flat_map(Node::walk).filter_map(Node::variable).all(|axis| told.contains(&axis));
        is_told.then(|| givens.facts.drawing_on(&givens.budget).bindings(&loops))
    };
    let turns = if givens.own().has_turn { 2.0 } else { 1.0 };
    let is_as_declared = play.axes.len() == givens.own().width();
    turns * play.moves.iter().map(|rule| of_rule(rule).filter(|_| is_as_declared).unwrap_or(f64::INFINITY)).sum::<f64>()
}
