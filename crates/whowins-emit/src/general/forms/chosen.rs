//! A bag that starts empty, and gets each of a few numbers at most once, is the bits of one number.

use whowins_analysis::Interval;
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Fold, Function, Int, Node, Num, Rewrite, Set, Type, UnOp};

use super::changed_play;
use crate::general::givens::Givens;
use crate::general::play::{Axis, Play};
use crate::terms::{arguments_of, call, fold, length, minus};

/// No array has room for the subsets of more numbers.
const MOST_NUMBERS: f64 = 26.0;

struct Chosen {
    axis: usize,
    /// Of the numbers. Bit 0 is for the least.
    least: Int,
    greatest: Int,
    /// For the loop that lists them.
    spare: usize,
}

/// What `target` adds to the bag of that coordinate.
fn added(target: &Data, axis: usize) -> Option<Vec<Num>> {
    if *target == Data::Var(axis) {
        return Some(Vec::new());
    }
    let both = arguments_of(&arguments_of(target, Function::Sorted)?[0], Function::Concat)?;
    let more = both.iter().find(|half| **half != Data::Var(axis)).filter(|_| both.contains(&Data::Var(axis)))?;
    let [member] = arguments_of(more, Function::List)? else { return None };
    Some(vec![member.clone().into_num()])
}

impl Chosen {
    fn bit(&self, number: &Num) -> Num {
        minus(number, self.least.clone())
    }

    fn has_bit(&self, number: &Num) -> Cond {
        Num::Var(self.axis).op(BinOp::Shr, self.bit(number)).op(BinOp::And, 1).compare(CmpOp::Eq, 1)
    }

    fn replacement(&self, node: Node<'_>) -> Option<Data> {
        let Node::Data(data) = node else { return None };
        let own = Data::Var(self.axis);
        match (arguments_of(data, Function::Contains), arguments_of(data, Function::Len)) {
            (Some([bag, number]), _) if *bag == own => {
                let number = self.rewritten(Node::Data(number)).into_num();
                let all = Set::Range(self.least.clone().into(), self.greatest.clone().into());
                Some(Cond::all([Cond::In(number.clone(), all), self.has_bit(&number)]).into())
            }
            (_, Some([bag])) if *bag == own => Some(Num::Var(self.axis).apply(UnOp::Popcount).into()),
            _ => (*data == own).then(|| {
                let (number, all) =
                    (Num::Local(self.spare), Set::Range(self.least.clone().into(), self.greatest.clone().into()));
                fold(Fold::List, number.clone(), vec![Clause::For(self.spare, all), Clause::If(self.has_bit(&number))])
            }),
        }
    }

    fn rewritten(&self, node: Node<'_>) -> Data {
        Rewrite(&mut |part| self.replacement(part)).node(node)
    }
}

/// The play and its start with the bag of that coordinate as a mask, if moves only add legal numbers that it lacks.
pub(super) fn of(givens: &mut Givens, play: &Play, start: &[Num], axis: usize) -> Option<(Play, Vec<Num>)> {
    let declared = &play.axes[axis];
    (declared.kind == Type::Bag(Type::Number.into()) && length(&start[axis].clone().into()) == 0.into())
        .then_some(())?;
    let all_added: Vec<_> =
        play.moves.iter().map(|rule| added(&rule.single()?[axis].clone().into(), axis)).collect::<Option<_>>()?;
    let mut numbers = Interval::EMPTY;
    for (rule, number) in play.moves.iter().zip(&all_added).filter_map(|(rule, own)| Some((rule, own.first()?))) {
        let is_new =
            call(Function::Contains, [Data::Var(axis), number.clone().into()], Type::Truth).into_cond().negated();
        let says_so = |clause: &Clause| matches!(clause, Clause::If(test) if *test == is_new || matches!(test, Cond::And(all) if all.contains(&is_new)));
        let facts = givens.facts.drawing_on(&givens.budget).after(&rule.clauses);
        let is_legal = declared.low.iter().all(|low| facts.proves(number, CmpOp::Ge, low))
            && declared.high.iter().all(|high| facts.proves(number, CmpOp::Le, high));
        (is_legal && rule.clauses.iter().any(says_so)).then_some(())?;
        numbers = numbers.hull(&facts.range(number));
    }
    let (least, greatest) = (numbers.low.finite()?.clone(), numbers.high.finite()?.clone());
    (numbers.size() <= MOST_NUMBERS).then_some(())?;

    let count = numbers.size();
    let chosen = Chosen { axis, least, greatest, spare: givens.new_slot("number") };
    let mut formed = changed_play(play, &mut |node| chosen.rewritten(node));
    for (rule, own) in formed.moves.iter_mut().zip(&all_added) {
        let bit =
            |number: &Num| Num::from(1).op(BinOp::Shl, chosen.bit(&chosen.rewritten(Node::Num(number)).into_num()));
        rule.parts[0].target[axis] = own.iter().fold(Num::Var(axis), |mask, number| mask.op(BinOp::Add, bit(number)));
    }
    let all = Num::from((1u64 << count as u32) - 1);
    formed.axioms.push(Num::Var(axis).compare(CmpOp::Le, all.clone()));
    formed.remarks.push(format!("bit i of the mask says whether {} holds {} + i", declared.name, chosen.least));
    formed.axes[axis] = Axis { high: Some(all), ..Axis::natural("mask") };
    formed.depth = formed.depth.or(all_added.iter().all(|own| !own.is_empty()).then_some(count + 1.0));
    let mut start = start.to_vec();
    start[axis] = 0.into();
    Some((formed, start))
}
