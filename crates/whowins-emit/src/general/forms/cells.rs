//! A short list or text whose members are only ever replaced is a number: each member is one of its digits.

use std::collections::BTreeSet;

use whowins_analysis::{Extent, Facts, Interval};
use whowins_rules::{
    BinOp, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Int, MoveRule, Node, Num, Rewrite, Set, Type,
};

use super::changed_play;
use crate::general::givens::Givens;
use crate::general::play::{Axis, Play, holds};
use crate::terms::{MEMBER, PUT, arguments_of, call, fold, length, member, minus, plus};

/// A list with more values than this stays one, as no array would hold them.
const MOST_VALUES: f64 = 7e7;

/// What the digits stand for.
enum Digits {
    /// The numbers from this one on.
    From(Int),
    Of(Vec<char>),
}

struct Cells {
    axis: usize,
    digits: Digits,
    base: usize,
    /// Of the list at the start, with the most that it can be.
    len: Num,
    longest: usize,
    /// For the loop over all places.
    spare: usize,
}

/// The places and the members that `target` puts into the list of that coordinate, the first first.
fn puts(target: &Data, axis: usize) -> Option<Vec<(Num, &Data)>> {
    if *target == Data::Var(axis) {
        return Some(Vec::new());
    }
    let [rest, place, member] = arguments_of(target, PUT)? else { return None };
    Some([puts(rest, axis)?, vec![(place.clone().into_num(), member)]].concat())
}

/// The characters that a text over params is made of, where the rules or the limits list them.
fn characters(givens: &Givens, text: &Data) -> Option<Vec<char>> {
    match text {
        Data::Const(value) => Some(value.as_text()?.to_vec()),
        Data::Param(param) => givens.characters_of(*param).map(Vec::from_iter),
        Data::If(_, yes, no) => Some([characters(givens, yes)?, characters(givens, no)?].concat()),
        _ => characters(givens, &arguments_of(text, Function::Repeat)?[0]),
    }
}

impl Cells {
    /// `value` times the weight of a place.
    fn shifted(&self, value: Num, place: &Num) -> Num {
        if self.base == 2 {
            value.op(BinOp::Mul, Num::from(1).op(BinOp::Shl, place.clone()))
        } else {
            value.op(BinOp::Mul, self.weight(place))
        }
    }

    fn weight(&self, place: &Num) -> Num {
        let weights = (0..=self.longest).map(|power| Int::from(self.base).pow(power as u32).into());
        member(&Data::Const(Datum::list(weights)), place.clone(), Type::Number).into_num()
    }

    fn digit(&self, place: &Num) -> Num {
        let code = Num::Var(self.axis);
        match self.base {
            2 => code.op(BinOp::Shr, place.clone()).op(BinOp::And, 1),
            base => code.op(BinOp::Div, self.weight(place)).op(BinOp::Mod, base),
        }
    }

    fn digit_for(&self, member: &Data) -> Num {
        match (&self.digits, member) {
            (Digits::From(least), _) => minus(&member.clone().into_num(), least.clone()),
            (_, Data::If(test, yes, no)) => Num::choice((**test).clone(), self.digit_for(yes), self.digit_for(no)),
            (Digits::Of(all), _) => call(Function::Index, [text_of(all), member.clone()], Type::Number).into_num(),
        }
    }

    fn member(&self, place: &Num) -> Data {
        match &self.digits {
            Digits::From(least) => plus(&self.digit(place), least.clone()).into(),
            Digits::Of(all) => member(&text_of(all), self.digit(place), Type::Text),
        }
    }

    fn each_place(&self) -> Vec<Clause> {
        vec![Clause::For(self.spare, Set::Range(0.into(), minus(&self.len, 1)))]
    }

    /// The place, where `data` is a member of the list.
    fn place_of(&self, data: &Data) -> Option<Num> {
        let [list, place] = arguments_of(data, MEMBER)? else { return None };
        (*list == Data::Var(self.axis)).then(|| self.rewritten(Node::Data(place)).into_num())
    }

    fn replacement(&self, node: Node<'_>) -> Option<Data> {
        let Node::Data(data) = node else { return None };
        let own = Data::Var(self.axis);
        match data {
            _ if let Some(place) = self.place_of(data) => Some(self.member(&place)),
            Data::Call(call) => match (call.function, &call.arguments[..]) {
                (Function::Len, [list]) if *list == own => Some(self.len.clone().into()),
                (Function::Compare(op @ (CmpOp::Eq | CmpOp::Ne)), [cell, other @ Data::Const(Datum::Text(text))])
                    if text.len() == 1 =>
                {
                    Some(self.digit(&self.place_of(cell)?).compare(op, self.digit_for(other)).into())
                }
                _ => None,
            },
            _ if *data == own => {
                let members = fold(Fold::List, self.member(&Num::Local(self.spare)), self.each_place());
                Some(if let Digits::Of(_) = self.digits {
                    call(Function::Join, [members], Type::Text)
                } else {
                    members
                })
            }
            _ => None,
        }
    }

    fn rewritten(&self, node: Node<'_>) -> Data {
        Rewrite(&mut |part| self.replacement(part)).node(node)
    }
}

fn text_of(characters: &[char]) -> Data {
    Data::Const(Datum::text(&String::from_iter(characters)))
}

/// What the members of the list can ever be, and how many values that is.
fn digits(givens: &Givens, play: &Play, row: &Data, axis: usize, put: &[(Facts, &Data)]) -> Option<(Digits, f64)> {
    if play.axes[axis].kind == Type::Text {
        let all = put.iter().map(|(_, member)| *member).chain([row]).map(|text| characters(givens, text));
        let all = BTreeSet::from_iter(all.collect::<Option<Vec<_>>>()?.concat());
        return Some((Digits::Of(all.iter().copied().collect()), all.len() as f64));
    }
    let Axis { low, high, .. } = &play.axes[axis];
    let end = |end: &Option<Num>| end.as_ref().map_or(Interval::ALL, |end| givens.facts.range(end));
    let legal = Interval::new(end(low).low, end(high).high);
    let grown = |range: &Interval| {
        let put_from = |(facts, member): &(Facts, &Data)| {
            let mut facts = facts.clone();
            facts.learn(&Data::Var(axis), Extent::list(Interval::NATURALS, Extent::number(range.clone())));
            facts.extent(member).range()
        };
        put.iter().map(put_from).fold(range.clone(), |all, one| all.hull(&one)).meet(&legal)
    };
    let once = grown(&givens.facts.extent(row).numbers());
    let range = if grown(&once) == once { once } else { legal };
    Some((Digits::From(range.low.finite()?.clone()), range.size()))
}

/// The play and its start with the list of that coordinate as digits, if every move keeps its length.
pub(super) fn of(givens: &mut Givens, play: &Play, start: &[Num], axis: usize) -> Option<(Play, Vec<Num>)> {
    let declared = &play.axes[axis];
    (declared.kind == Type::Text || declared.kind == Type::list(Type::Number)).then_some(())?;
    let targets: Vec<Data> =
        play.moves.iter().map(|rule| Some(rule.single()?[axis].clone().into())).collect::<Option<_>>()?;
    let all_puts: Vec<_> = targets.iter().map(|target| puts(target, axis)).collect::<Option<_>>()?;
    let facts_in = |rule: &MoveRule| givens.facts.drawing_on(&givens.budget).after(&rule.clauses);
    let mut put = Vec::new();
    for (rule, own) in play.moves.iter().zip(&all_puts) {
        let facts = facts_in(rule);
        // Each member that is put in then changes one digit of the position itself.
        let are_apart =
            |later: usize| own[..later].iter().all(|(place, _)| facts.proves(place, CmpOp::Ne, &own[later].0));
        (0..own.len()).all(are_apart).then_some(())?;
        put.extend(own.iter().map(|(_, member)| (facts.clone(), *member)));
    }

    let row = Data::from(start[axis].clone());
    let len = length(&row);
    let longest = givens.facts.range(&len).high.to_f64();
    let (digits, base) =
        digits(givens, play, &row, axis, &put).filter(|(_, base)| *base >= 2.0 && base.powf(longest) <= MOST_VALUES)?;
    let spare = givens.new_slot("place");
    let cells = Cells { axis, digits, base: base as usize, len, longest: longest as usize, spare };
    let tidied = |node: Node<'_>| givens.at(Node::Data(&cells.rewritten(node)), &[]);

    let mut formed = changed_play(play, &mut |node| tidied(node));
    for (rule, own) in formed.moves.iter_mut().zip(&all_puts) {
        let mut code = Num::Var(axis);
        for (place, member) in own {
            let (place, member) = (tidied(Node::Num(place)).into_num(), tidied(Node::Data(member)));
            let ends = declared
                .low
                .iter()
                .map(|low| (CmpOp::Ge, low))
                .chain(declared.high.iter().map(|high| (CmpOp::Le, high)));
            let tests = ends
                .filter(|_| declared.kind != Type::Text)
                .map(|(op, end)| member.clone().into_num().compare(op, end.clone()));
            rule.clauses.extend(tests.filter(|test| !holds(&givens.facts, test)).map(Clause::If));
            let digit = givens.at(Node::Num(&cells.digit_for(&member)), &[]).into_num();
            code = code.op(BinOp::Add, cells.shifted(minus(&digit, cells.digit(&place)), &place));
        }
        rule.parts[0].target[axis] = code;
    }
    let greatest = minus(&cells.shifted(1.into(), &cells.len), 1);
    formed
        .axioms
        .extend([Num::Var(axis).compare(CmpOp::Ge, 0), Cond::Compare(CmpOp::Le, Num::Var(axis), greatest.clone())]);
    formed.remarks.push(format!("{0}[i] is digit i of the number {0} in base {1}", declared.name, cells.base));
    formed.axes[axis] = Axis { high: Some(greatest), ..Axis::natural(&declared.name) };

    let place = Num::Local(spare);
    let first = cells.digit_for(&member(&row, place.clone(), declared.kind.member()?));
    let mut start = start.to_vec();
    start[axis] = fold(Fold::Sum, cells.shifted(first, &place), cells.each_place()).into_num();
    Some((formed, start))
}
