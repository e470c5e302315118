//! How play goes, in the terms of the givens: bags are sorted by the targets themselves, and `turn` is a coordinate like any.

use whowins_analysis::Facts;
use whowins_rules::{
    BinOp, Clause, CmpOp, Cond, Data, Ending, Fold, Function, MoveRule, Node, Num, PartRule, Pattern, Type, UnOp,
};

use super::givens::{Givens, changed};
use crate::terms::{DROP, SLICE, arguments_of, call, fold, member};

/// One coordinate of a position.
#[derive(Clone)]
pub(super) struct Axis {
    pub name: String,
    pub kind: Type,
    /// The ends of the numbers in it.
    pub low: Option<Num>,
    pub high: Option<Num>,
    /// What holds of it exactly where it is legal.
    pub legality: Vec<Cond>,
    /// False where the other coordinates tell it, so that no table needs it.
    pub is_key: bool,
}

#[derive(Clone)]
pub(super) struct Play {
    pub axes: Vec<Axis>,
    pub endings: Vec<Ending>,
    pub moves: Vec<MoveRule>,
    pub stuck: Vec<Ending>,
    /// What holds at every position by the form of the state.
    pub axioms: Vec<Cond>,
    /// The most moves in a line, where the form tells.
    pub depth: Option<f64>,
    /// How the form holds a list, for the heading.
    pub remarks: Vec<String>,
}

impl Axis {
    /// One that no move can make illegal.
    pub fn natural(name: &str) -> Axis {
        Axis {
            name: name.to_owned(),
            kind: Type::Number,
            low: Some(0.into()),
            high: None,
            legality: Vec::new(),
            is_key: true,
        }
    }

    pub fn is_number(&self) -> bool {
        self.kind == Type::Number
    }
}

/// The coordinate itself.
pub(super) fn variable(axis: usize, kind: &Type) -> Data {
    if *kind == Type::Number { Num::Var(axis).into() } else { Data::Var(axis) }
}

/// A new `for` variable over the members of `list`, which are of `kind`.
fn each_member(givens: &mut Givens, list: &Data, kind: &Type) -> (Data, Vec<Clause>) {
    let slot = givens.new_slot("x");
    let local = if *kind == Type::Number { Num::Local(slot).into() } else { Data::Local(slot) };
    (local, vec![Clause::Each(Pattern::Slot(slot), list.clone())])
}

/// That all the numbers in `value` compare so with `end`.
fn all_numbers(givens: &mut Givens, kind: &Type, value: &Data, op: CmpOp, end: &Num) -> Cond {
    match kind {
        Type::Number => value.clone().into_num().compare(op, end.clone()),
        Type::Tuple(kinds) => Cond::all(
            kinds
                .iter()
                .enumerate()
                .map(|(place, own)| all_numbers(givens, own, &member(value, place, own.clone()), op, end)),
        ),
        Type::List(own) | Type::Bag(own) if own.holds(&|part| *part == Type::Number) => {
            let (local, clauses) = each_member(givens, value, own);
            fold(Fold::All, all_numbers(givens, own, &local, op, end), clauses).into_cond()
        }
        _ => Cond::Const(true),
    }
}

/// Whether `value` is what is left of the bag `sorted` when some members are taken out.
fn keeps_order(value: &Data, sorted: &Data) -> bool {
    let rest = arguments_of(value, DROP).or(arguments_of(value, SLICE));
    value == sorted || rest.is_some_and(|arguments| keeps_order(&arguments[0], sorted))
}

/// `value` with its bags sorted.
pub(super) fn arranged(givens: &mut Givens, kind: &Type, value: Data) -> Data {
    match kind {
        _ if !kind.has_bags() => value,
        Type::Tuple(kinds) => {
            let members =
                kinds.iter().enumerate().map(|(place, own)| arranged(givens, own, member(&value, place, own.clone())));
            call(Function::Tuple, Vec::from_iter(members), kind.settled())
        }
        _ => {
            let own = kind.member().unwrap_or(Type::Number);
            let inside = if own.has_bags() {
                let (local, clauses) = each_member(givens, &value, &own);
                fold(Fold::List, arranged(givens, &own, local), clauses)
            } else {
                value
            };
            let is_in_order = !matches!(kind, Type::Bag(_)) || arguments_of(&inside, Function::Sorted).is_some();
            if is_in_order { inside } else { call(Function::Sorted, [inside], kind.settled()) }
        }
    }
}

/// The same part, with `change` made to what it works out.
pub(super) fn changed_part(part: &PartRule, change: &mut dyn FnMut(Node<'_>) -> Data) -> PartRule {
    PartRule {
        each: changed(part.each.as_slice(), change).pop(),
        copies: part.copies.as_ref().map(|copies| change(Node::Num(copies)).into_num()),
        target: part.target.iter().map(|coordinate| change(Node::Num(coordinate)).into_num()).collect(),
    }
}

pub(super) fn changed_rule(rule: &MoveRule, change: &mut dyn FnMut(Node<'_>) -> Data) -> MoveRule {
    MoveRule {
        clauses: changed(&rule.clauses, change),
        parts: rule.parts.iter().map(|part| changed_part(part, change)).collect(),
        gains: rule.gains.as_ref().map(|gains| change(Node::Num(gains)).into_num()),
        again: rule.again.as_ref().map(|again| change(Node::Cond(again)).into_cond()),
        span: rule.span,
    }
}

pub(super) fn changed_endings(lines: &[Ending], change: &mut dyn FnMut(Node<'_>) -> Data) -> Vec<Ending> {
    let line = |line: &Ending| Ending {
        condition: change(Node::Cond(&line.condition)).into_cond(),
        payoff: line.payoff.as_ref().map(|payoff| change(Node::Num(payoff)).into_num()),
        ..*line
    };
    lines.iter().map(line).collect()
}

/// A loop over edges that asks for either end is two loops, each of which an index can serve.
fn by_alternatives(rule: MoveRule) -> Vec<MoveRule> {
    let is_equation = |test: &Cond| matches!(test, Cond::Compare(CmpOp::Eq, ..));
    let found = rule.clauses.windows(2).enumerate().find_map(|(place, pair)| match pair {
        [Clause::Each(_, list), Clause::If(Cond::Or(tests))]
            if !Node::Data(list).uses_variables() && tests.len() == 2 && tests.iter().all(is_equation) =>
        {
            Some((place + 1, tests.clone())).filter(|_| !tests.iter().any(|test| Node::Cond(test).can_fail()))
        }
        _ => None,
    });
    let Some((place, tests)) = found else { return vec![rule] };
    let with = |test: Cond| {
        let mut one = rule.clone();
        one.clauses[place] = Clause::If(test);
        one
    };
    tests.into_iter().map(with).collect()
}

impl Play {
    pub fn new(givens: &mut Givens) -> Play {
        let game = givens.instance.game().clone();
        let mut axes = Vec::new();
        for (index, declared) in game.state.iter().enumerate() {
            let end = |end: &Num| givens.over_state(Node::Num(end)).into_num();
            let (low, high) = match &declared.range {
                Some((low, high)) => (Some(end(low)), Some(end(high))),
                None => ((!declared.is_unbounded_below).then(|| 0.into()), None),
            };
            let value = variable(index, &declared.kind);
            let ends = low.iter().map(|low| (CmpOp::Ge, low)).chain(high.iter().map(|high| (CmpOp::Le, high)));
            let legality = ends.map(|(op, end)| all_numbers(givens, &declared.kind, &value, op, end)).collect();
            axes.push(Axis {
                name: declared.name.clone(),
                kind: declared.kind.clone(),
                low,
                high,
                legality,
                is_key: true,
            });
        }
        axes.extend(game.has_turn.then(|| Axis { high: Some(1.into()), ..Axis::natural("turn") }));

        let is_natural =
            game.rules.plays_on_numbers() && axes.iter().all(|axis| axis.is_number() && axis.low == Some(0.into()));
        let mut play = Play {
            endings: changed_endings(&game.rules.endings, &mut |node| givens.over_state(node)),
            stuck: changed_endings(&game.rules.stuck, &mut |node| givens.over_state(node)),
            moves: Vec::new(),
            axioms: Vec::new(),
            depth: None,
            remarks: Vec::new(),
            axes,
        };
        for written in &game.rules.moves {
            let written = if is_natural { written.tightened() } else { written.clone() };
            let mut rule = changed_rule(&written, &mut |node| givens.over_state(node));
            rule.parts.iter_mut().for_each(|part| play.arrange(givens, part));
            if let (Some(again), true) = (&rule.again, game.has_turn)
                && let Some(turn) = rule.parts[0].target.last_mut()
            {
                let kept = Num::choice(again.clone(), Num::Var(game.state.len()), turn.clone());
                *turn = kept.with_params(&[], &givens.budget);
            }
            play.moves.extend(by_alternatives(rule));
        }
        play
    }

    /// Sorts the bags of a part.
    pub fn arrange(&self, givens: &mut Givens, part: &mut PartRule) {
        for (index, (axis, coordinate)) in self.axes.iter().zip(&mut part.target).enumerate() {
            let value = Data::from(coordinate.clone());
            if !keeps_order(&value, &Data::Var(index)) {
                *coordinate = arranged(givens, &axis.kind, value).into_num();
            }
        }
    }

    pub fn variables(&self) -> Vec<Data> {
        self.axes.iter().enumerate().map(|(index, axis)| variable(index, &axis.kind)).collect()
    }

    /// All that it works out.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let ends = self.axes.iter().flat_map(|axis| axis.low.iter().chain(&axis.high)).map(Node::Num);
        let endings = self.endings.iter().chain(&self.stuck).flat_map(Ending::nodes);
        ends.chain(self.axioms.iter().map(Node::Cond)).chain(endings).chain(self.moves.iter().flat_map(MoveRule::nodes))
    }

    /// The tests that `position` is legal and meets `further`, but for those that `facts` show to hold.
    pub fn tests(&self, givens: &Givens, facts: &Facts, position: &[Num], further: &[Cond]) -> Vec<Cond> {
        let values = Vec::from_iter(position.iter().cloned().map(Data::from));
        let mut tests = Vec::new();
        for (index, (axis, value)) in self.axes.iter().zip(&values).enumerate() {
            let numbers = facts.extent(value).numbers();
            let is_above = axis.low.as_ref().is_none_or(|low| facts.range(low).high <= numbers.low);
            let is_below = axis.high.as_ref().is_none_or(|high| facts.range(high).low >= numbers.high);
            if !(is_above && is_below || keeps_order(value, &variable(index, &axis.kind))) {
                tests.extend(&axis.legality);
            }
        }
        let at_position = tests.into_iter().chain(further).map(|test| givens.at(Node::Cond(test), &values).into_cond());
        let mut open = Vec::new();
        for test in at_position {
            if !holds(facts, &test) && !open.contains(&test) {
                open.push(test);
            }
        }
        open
    }

    /// That all the parts of a move are legal and meet `further`, where `facts` hold.
    pub fn is_legal(&self, givens: &Givens, facts: &Facts, parts: &[PartRule], further: &[Cond]) -> Cond {
        Cond::all(parts.iter().map(|part| {
            let tests = Cond::all(self.tests(givens, &facts.after(part.each.as_slice()), &part.target, further));
            match (&part.each, &part.copies) {
                _ if tests == Cond::Const(true) => tests,
                (Some(each), _) => fold(Fold::All, tests, vec![each.clone()]).into_cond(),
                (None, Some(copies)) => Cond::any([copies.clone().compare(CmpOp::Eq, 0), tests]),
                (None, None) => tests,
            }
        }))
    }
}

/// Whether `test` is sure to hold.
pub(super) fn holds(facts: &Facts, test: &Cond) -> bool {
    match test {
        Cond::Compare(op, a, b) => facts.proves(a, *op, b),
        other => *other == Cond::Const(true),
    }
}

/// The xor of `value` over the positions of `parts`; for one plain part, just its value.
pub(super) fn over_parts(parts: &[PartRule], value: &dyn Fn(&[Num]) -> Num) -> Num {
    let of_part = |part: &PartRule| match (&part.each, &part.copies) {
        (Some(each), _) => fold(Fold::Nimsum, value(&part.target), vec![each.clone()]).into_num(),
        (None, Some(copies)) => {
            Num::choice(copies.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1), value(&part.target), 0.into())
        }
        (None, None) => value(&part.target),
    };
    parts.iter().map(of_part).reduce(|all, one| all.op(BinOp::Xor, one)).unwrap_or(0.into())
}

/// What a move is worth to the mover, where its target is worth `there` to whoever moves next.
pub(super) fn worth(rule: &MoveRule, there: Num) -> Num {
    let with = |op: BinOp| match &rule.gains {
        Some(gains) => gains.clone().op(op, there.clone()),
        None if op == BinOp::Add => there.clone(),
        None => there.clone().apply(UnOp::Neg),
    };
    match &rule.again {
        None | Some(Cond::Const(false)) => with(BinOp::Sub),
        Some(Cond::Const(true)) => with(BinOp::Add),
        Some(again) => Num::choice(again.clone(), with(BinOp::Add), with(BinOp::Sub)),
    }
}
