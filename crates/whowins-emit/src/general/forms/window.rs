//! A list that is only ever cut at its ends is a stretch of the list at the start, so two numbers hold it.

use whowins_rules::{BinOp, CmpOp, Data, Function, Node, Num, Rewrite, Type};

use super::{changed_play, name_of};
use crate::general::givens::Givens;
use crate::general::play::{Axis, Play};
use crate::terms::{DROP, MEMBER, SLICE, arguments_of, call, length, member, minus, plus, settled};

/// The coordinate `left` holds the place of the first member, and `right` that after the last.
struct Window {
    row: Data,
    kind: Type,
    left: usize,
    right: usize,
}

impl Window {
    /// The ends in the row of `data`, where it is a stretch of the list.
    fn ends(&self, data: &Data) -> Option<(Num, Num)> {
        let number = |data: &Data| self.rewritten(Node::Data(data)).into_num();
        if *data == Data::Var(self.left) {
            return Some((Num::Var(self.left), Num::Var(self.right)));
        }
        if let Some([whole, place]) = arguments_of(data, DROP) {
            let (from, to) = self.ends(whole)?;
            return match plus(&from, number(place)) {
                place if place == from => Some((plus(&from, 1), to)),
                place => (place == minus(&to, 1)).then_some((from, place)),
            };
        }
        let [whole, first, past, step] = arguments_of(data, SLICE)? else { return None };
        let (from, to) = self.ends(whole).filter(|_| number(step) == 1.into())?;
        let cut = |place: &Data| match plus(&from, number(place)) {
            end if end == from || end == to => end,
            end => end.op(BinOp::Min, to.clone()),
        };
        let (first, past) = (cut(first), cut(past));
        Some((first.clone(), if past == to || first == from { past } else { past.op(BinOp::Max, first) }))
    }

    fn replacement(&self, node: Node<'_>) -> Option<Data> {
        let Node::Data(data) = node else { return None };
        if let Some([whole]) = arguments_of(data, Function::Len) {
            return self.ends(whole).map(|(from, to)| minus(&to, from).into());
        }
        if let (Some([whole, place]), Data::Call(own)) = (arguments_of(data, MEMBER), data) {
            let (from, _) = self.ends(whole)?;
            return Some(member(
                &self.row,
                plus(&from, self.rewritten(Node::Data(place)).into_num()),
                own.result.clone(),
            ));
        }
        let (from, to) = self.ends(data)?;
        Some(call(SLICE, [self.row.clone(), from.into(), to.into(), Num::from(1).into()], self.kind.settled()))
    }

    fn rewritten(&self, node: Node<'_>) -> Data {
        Rewrite(&mut |part| self.replacement(part)).node(node)
    }
}

/// The play and its start with the list of that coordinate as a window, if every move keeps it one.
pub(super) fn of(givens: &Givens, play: &Play, start: &[Num], axis: usize) -> Option<(Play, Vec<Num>)> {
    let Axis { name, kind, .. } = &play.axes[axis];
    matches!(kind, Type::List(_) | Type::Bag(_) | Type::Text).then_some(())?;
    let window = Window { row: start[axis].clone().into(), kind: kind.clone(), left: axis, right: play.axes.len() };
    let [left, right] = [window.left, window.right].map(Num::Var);
    let len = length(&window.row);

    let mut formed = changed_play(play, &mut |node| window.rewritten(node));
    formed.axioms.extend([
        left.clone().compare(CmpOp::Ge, 0),
        left.clone().compare(CmpOp::Le, right.clone()),
        right.clone().compare(CmpOp::Le, len.clone()),
    ]);
    let mut playing = givens.facts.drawing_on(&givens.budget);
    formed.axioms.iter().for_each(|axiom| playing.assume(axiom, true));
    formed.endings.iter().for_each(|line| playing.assume(&line.condition, false));
    for (rule, written) in formed.moves.iter_mut().zip(&play.moves) {
        let facts = playing.after(&rule.clauses);
        for (part, written) in rule.parts.iter_mut().zip(&written.parts) {
            let target = Data::from(written.target[axis].clone());
            let (from, to) =
                if length(&target) == 0.into() { (right.clone(), right.clone()) } else { window.ends(&target)? };
            part.target[axis] = settled(&facts, &from);
            part.target.push(settled(&facts, &to));
        }
    }

    let ends = ["l", "r"].map(|end| Axis { high: Some(len.clone()), ..Axis::natural(&format!("{name}_{end}")) });
    formed.remarks.push(format!("{name} is {}[{}:{}]", name_of(givens, &start[axis]), ends[0].name, ends[1].name));
    let [first, past] = ends;
    formed.axes[axis] = first;
    formed.axes.push(past);
    let mut start = start.to_vec();
    start[axis] = 0.into();
    start.push(len);
    let formed =
        [window.left, window.right].into_iter().fold(formed, |play, end| with_fixed_end(givens, play, &mut start, end));
    Some((formed, start))
}

/// An end that no move shifts is known from the start, so its coordinate needs only one value.
fn with_fixed_end(givens: &Givens, play: Play, start: &mut [Num], end: usize) -> Play {
    if play.moves.iter().flat_map(|rule| &rule.parts).any(|part| part.target[end] != Num::Var(end)) {
        return play;
    }
    let mut values = play.variables();
    values[end] = std::mem::replace(&mut start[end], 0.into()).into();
    let mut fixed = changed_play(&play, &mut |node| givens.at(node, &values));
    fixed.axioms = play.axioms.iter().map(|axiom| givens.at(Node::Cond(axiom), &values).into_cond()).collect();
    fixed.moves.iter_mut().flat_map(|rule| &mut rule.parts).for_each(|part| part.target[end] = 0.into());
    fixed.axes[end].high = Some(0.into());
    fixed
}
