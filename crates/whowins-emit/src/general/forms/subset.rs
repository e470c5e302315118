//! A short list from which moves only drop members is a subset of the list at the start, so the bits of one number hold it.
//!
//! A loop over its indices becomes one over the bits that are set. That keeps the order of the indices, but not their
//! values, so they may only pick members and be compared with one another.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Fold, Function, MoveRule, Node, Num, Rewrite, Set, Type, UnOp};

use super::{changed_play, name_of};
use crate::general::givens::Givens;
use crate::general::play::{Axis, Play};
use crate::terms::{DROP, MEMBER, SLICE, arguments_of, collected, fold, length, member, minus, plus, uses_any};

/// No table has room for the subsets of a longer list.
const MOST_MEMBERS: f64 = 30.0;

struct Subset {
    /// The coordinates that lose the same members, each with its list at the start. The first holds the mask.
    rows: Vec<(usize, Data)>,
    /// The `for` variables that are indices.
    indices: Vec<usize>,
    /// For each of them, the places in the row that it walks.
    places: Vec<Set>,
    /// For the loop that lists the members.
    spare: usize,
    /// Whether the value of an index is used.
    is_spoilt: bool,
}

fn local(data: &Data) -> Option<usize> {
    if let Data::Num(Num::Local(slot)) = data { Some(*slot) } else { None }
}

/// The indices that `target` drops from the list of that coordinate, the first to go first.
fn dropped(target: &Data, axis: usize) -> Option<Vec<usize>> {
    if *target == Data::Var(axis) {
        return Some(Vec::new());
    }
    let (rest, index) = match (arguments_of(target, DROP), arguments_of(target, Function::Concat)) {
        (Some([rest, index]), _) => (rest, index),
        (_, Some([before, after])) => {
            let (before, after) = (arguments_of(before, SLICE)?, arguments_of(after, SLICE)?);
            let ends = [&before[1], &before[3], &after[1], &after[2], &after[3]].map(|end| end.clone().into_num());
            let wanted = [0.into(), 1.into(), plus(&before[2].clone().into_num(), 1), length(&before[0]), 1.into()];
            (before[0] == after[0] && ends == wanted).then_some((&before[0], &before[2]))?
        }
        _ => return None,
    };
    Some([dropped(rest, axis)?, vec![local(index)?]].concat())
}

impl Subset {
    fn mask(&self) -> Num {
        Num::Var(self.rows[0].0)
    }

    fn row(&self, list: &Data) -> Option<&Data> {
        self.rows.iter().find(|(axis, _)| *list == Data::Var(*axis)).map(|(_, row)| row)
    }

    fn last_index(&self) -> Num {
        minus(&length(&self.rows[0].1), 1)
    }

    fn is_left(&self, slot: usize) -> Clause {
        Clause::If(self.mask().op(BinOp::Shr, Num::Local(slot)).op(BinOp::And, 1).compare(CmpOp::Eq, 1))
    }

    fn is_index(&self, data: &Data) -> bool {
        local(data).is_some_and(|slot| self.indices.contains(&slot))
    }

    /// The same loop over places in the row, where it is one over the indices: all, or those to one side of another.
    fn over_places(&self, set: &Set) -> Option<Set> {
        let Set::Range(low, high) = set else { return None };
        let is_beside = |end: &Num, step: i32| self.is_index(&minus(end, step).into());
        let is_last = self.rows.iter().any(|(axis, _)| minus(&length(&Data::Var(*axis)), 1) == collected(high));
        let high = if is_last { self.last_index() } else { Some(high.clone()).filter(|high| is_beside(high, -1))? };
        (*low == 0.into() || is_beside(low, 1)).then(|| Set::Range(low.clone(), high))
    }

    fn replacement(&mut self, node: Node<'_>) -> Option<Data> {
        match node {
            Node::Cond(test @ Cond::Compare(_, a, b))
                if [a, b].iter().all(|&side| self.is_index(&side.clone().into())) =>
            {
                Some(test.clone().into())
            }
            Node::Num(Num::Local(slot)) => {
                self.is_spoilt |= self.indices.contains(slot);
                None
            }
            Node::Data(data @ Data::Call(own)) => match (arguments_of(data, MEMBER), arguments_of(data, Function::Len))
            {
                (Some([list, index]), _) if self.is_index(index) => {
                    Some(member(self.row(list)?, index.clone().into_num(), own.result.clone()))
                }
                (_, Some([list])) => self.row(list).map(|_| self.mask().apply(UnOp::Popcount).into()),
                _ => None,
            },
            Node::Data(list) => {
                let places = Clause::For(self.spare, Set::Range(0.into(), self.last_index()));
                Some(fold(
                    Fold::List,
                    member(self.row(list)?, Num::Local(self.spare), Type::Any),
                    vec![places, self.is_left(self.spare)],
                ))
            }
            _ => None,
        }
    }

    fn rewritten(&mut self, node: Node<'_>) -> Data {
        Rewrite(&mut |part| self.replacement(part)).node(node)
    }

    /// The move without its lists and the ranges of its indices, and what it drops.
    fn taken_apart(&mut self, givens: &Givens, rule: &MoveRule) -> Option<(MoveRule, Vec<usize>)> {
        let targets = self.rows.iter().map(|&(axis, _)| dropped(&rule.single()?[axis].clone().into(), axis));
        let all: Vec<Vec<usize>> = targets.collect::<Option<_>>()?;
        let gone = all.iter().all(|own| *own == all[0]).then(|| all[0].clone())?;
        // Dropping a member moves those after it, so a later index must be the lesser.
        let facts = givens.facts.drawing_on(&givens.budget).after(&rule.clauses);
        gone.windows(2).all(|pair| facts.proves(&Num::Local(pair[1]), CmpOp::Lt, &Num::Local(pair[0]))).then_some(())?;

        let mut rest = rule.clone();
        for clause in &mut rest.clauses {
            if let Clause::For(slot, set) = clause
                && let Some(places) = self.over_places(set)
            {
                self.indices.push(*slot);
                self.places.push(places);
                *set = Set::List(Vec::new());
            }
        }
        self.rows.iter().for_each(|&(axis, _)| rest.parts[0].target[axis] = 0.into());
        gone.iter().all(|slot| self.indices.contains(slot)).then_some((rest, gone))
    }
}

/// Whether a coordinate is the same however the members that are gone were taken: it counts them, or adds them up.
fn follows_from_mask(moves: &[MoveRule], gone: &[Vec<usize>], axis: usize) -> bool {
    let own = Num::Var(axis);
    let (target, slots) = (&moves[0].parts[0].target[axis], &gone[0]);
    if !moves.iter().zip(gone).all(|(rule, own)| rule.parts[0].target[axis] == *target && own.len() == slots.len())
        || slots.is_empty()
    {
        return false;
    }
    let sum = match target {
        Num::Binary(BinOp::Mod, sum, by, _) if !Node::Num(by).uses_variables() && !Node::Num(by).uses_outer_loops() => {
            sum
        }
        other => other,
    };
    let added = match sum {
        Num::Binary(BinOp::Xor, a, b, _) if **a == own && sum == target => (**b).clone(),
        _ => minus(sum, own.clone()),
    };
    let node = Node::Num(&added);
    let is_of_the_member = node.walk().filter_map(Node::local).all(|slot| slots[..] == [slot]);
    let is_by_count = !Node::Num(target).uses_outer_loops()
        && Node::Num(target).walk().filter_map(Node::variable).all(|used| used == axis);
    is_by_count || (!node.uses_variables() && is_of_the_member && (moves.len() == 1 || !uses_any(node, slots)))
}

/// The play and its start with lists as a mask, if some move drops a member and none does anything else to them.
pub(super) fn of(givens: &mut Givens, play: &Play, start: &[Num]) -> Option<(Play, Vec<Num>)> {
    let loses_members = |axis: &usize| {
        play.moves.iter().any(|rule| {
            dropped(&rule.parts[0].target[*axis].clone().into(), *axis).is_some_and(|gone| !gone.is_empty())
        })
    };
    let rows =
        Vec::from_iter((0..start.len()).filter(loses_members).map(|axis| (axis, Data::from(start[axis].clone()))));
    let len = length(&rows.first()?.1);
    let most = givens.facts.range(&len).high.to_f64();
    (most <= MOST_MEMBERS && rows.iter().all(|(_, row)| givens.facts.proves(&length(row), CmpOp::Eq, &len)))
        .then_some(())?;

    let mut subset =
        Subset { rows, indices: Vec::new(), places: Vec::new(), spare: givens.new_slot("bit"), is_spoilt: false };
    let mut formed = play.clone();
    let mut gone = Vec::new();
    for rule in &mut formed.moves {
        let (rest, own_gone) = subset.taken_apart(givens, rule)?;
        *rule = rest;
        gone.push(own_gone);
    }
    let mut formed = changed_play(&formed, &mut |node| subset.rewritten(node));
    (!subset.is_spoilt).then_some(())?;

    let holder = subset.rows[0].0;
    let bit = |slot: usize| Num::from(1).op(BinOp::Shl, Num::Local(slot));
    for (rule, gone) in formed.moves.iter_mut().zip(&gone) {
        let over_bits = |clause: &Clause| match subset
            .indices
            .iter()
            .zip(&subset.places)
            .find(|(slot, _)| clause.slots() == [**slot])
        {
            Some((slot, places)) => vec![Clause::For(*slot, places.clone()), subset.is_left(*slot)],
            None => vec![clause.clone()],
        };
        rule.clauses = rule.clauses.iter().flat_map(over_bits).collect();
        rule.parts[0].target[holder] = gone.iter().fold(subset.mask(), |mask, &slot| mask.op(BinOp::Sub, bit(slot)));
    }
    for axis in 0..start.len() {
        formed.axes[axis].is_key = !(formed.axes[axis].is_number() && follows_from_mask(&formed.moves, &gone, axis));
    }
    let all = Num::from(1).op(BinOp::Shl, len).op(BinOp::Sub, 1);
    let mut formed_start = start.to_vec();
    for &(axis, _) in &subset.rows {
        formed.remarks.push(format!("bit i of the mask says whether {}[i] is left", name_of(givens, &start[axis])));
        formed.axes[axis] = Axis { is_key: axis == holder, ..Axis::natural("mask") };
        formed_start[axis] = if axis == holder { all.clone() } else { 0.into() };
    }
    formed.axioms.push(subset.mask().compare(CmpOp::Ge, 0));
    formed.depth = formed.depth.or(gone.iter().all(|own| !own.is_empty()).then_some(most + 1.0));
    Some((formed, formed_start))
}
