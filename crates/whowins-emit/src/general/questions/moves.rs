//! `best` and `options`, as comprehensions over the moves.

use whowins_analysis::Facts;
use whowins_rules::{
    BinOp, Clause, CmpOp, Cond, Data, Fold, Function, MoveRule, Node, Num, Outcome, PartRule, Pattern, Question,
    Rewrite, Set, Type, UnOp,
};
use whowins_words::words;

use super::{Asker, Quantity, solved};
use crate::general::givens::changed;
use crate::general::play::{changed_endings, changed_part, changed_rule, worth};
use crate::terms::{call, fold, length, member, minus, solution, together};
use crate::{Fit, Unfit};

/// The plies in `options` where they are undefined.
const NO_PLIES: i32 = -1;

/// One part of a start, for each binding of some clauses.
struct Part {
    clauses: Vec<Clause>,
    index: Num,
    position: Vec<Num>,
}

fn list_kind() -> Type {
    Type::list(Type::Any)
}

fn joined(lists: impl IntoIterator<Item = Data>) -> Data {
    let all = lists.into_iter().reduce(|a, b| call(Function::Concat, [a, b], list_kind()));
    all.unwrap_or_else(|| call(Function::List, [], list_kind()))
}

/// What each variable of `pattern` stands for, where it is matched with `value`.
fn matched(pattern: &Pattern, value: Data) -> Vec<(usize, Data)> {
    match pattern {
        Pattern::Slot(slot) => vec![(*slot, value)],
        Pattern::Members(patterns, _) => patterns
            .iter()
            .enumerate()
            .flat_map(|(place, own)| matched(own, member(&value, place, Type::Any)))
            .collect(),
    }
}

fn with_locals(node: Node<'_>, values: &[(usize, Data)]) -> Data {
    Rewrite(&mut |part| values.iter().find(|(slot, _)| part.local() == Some(*slot)).map(|(_, value)| value.clone()))
        .node(node)
}

/// `[item for clauses if a == b]`. Where the equation is linear in the last loop, as in Nim, it is solved for that.
fn where_equal(item: Data, mut clauses: Vec<Clause>, a: Num, b: Num) -> Data {
    let last = clauses.iter().rposition(|clause| !matches!(clause, Clause::If(_)));
    if let Some(place) = last
        && let Clause::For(slot, Set::Range(low, high)) = clauses[place].clone()
        && let Some(value) = solution(&a, &b, slot)
        && clauses[place + 1..].iter().all(|guard| Node::from(guard).mentions(&Num::Local(slot)))
    {
        let values = [(slot, value.into())];
        let variable = Num::Local(slot);
        clauses[place] =
            Clause::If(Cond::all([low.compare(CmpOp::Le, variable.clone()), variable.compare(CmpOp::Le, high)]));
        return fold(
            Fold::List,
            with_locals(Node::Data(&item), &values),
            changed(&clauses, &mut |node| with_locals(node, &values)),
        );
    }
    clauses.push(Clause::If(a.compare(CmpOp::Eq, b)));
    fold(Fold::List, item, clauses)
}

impl Asker<'_> {
    fn parts(&mut self, inputs: Option<&[Data]>) -> Fit<Vec<Part>> {
        let read = self.each_read_part().filter(|_| inputs.is_none());
        let inputs = inputs.map_or(self.givens.inputs(), |inputs| self.other_inputs(inputs));
        let start = self.start_at(&inputs);
        let is_plain = |part: &PartRule| part.copies.is_none();
        Ok(match (&start[..], read) {
            ([only], Some(each)) if is_plain(only) => {
                vec![Part { clauses: vec![each], index: Num::Local(self.givens.part), position: only.target.clone() }]
            }
            ([only @ PartRule { each: Some(Clause::Each(pattern, list)), .. }], None) => {
                let index = self.givens.new_slot("part");
                let values = matched(pattern, member(list, Num::Local(index), Type::Any));
                let position = changed_part(only, &mut |node| with_locals(node, &values)).target;
                let each = Clause::For(index, Set::Range(0.into(), minus(&length(list), 1)));
                vec![Part { clauses: vec![each], index: Num::Local(index), position }]
            }
            (parts, None) if parts.iter().all(is_plain) => {
                let part = |(index, part): (usize, &PartRule)| Part {
                    clauses: Vec::new(),
                    index: index.into(),
                    position: part.target.clone(),
                };
                parts.iter().enumerate().map(part).collect()
            }
            _ => {
                return Err(Unfit::because(words!(
                    "`best` is not written for a start with copies",
                    "初始局面含有多份相同部分时，`best` 无法写成代码"
                )));
            }
        })
    }

    /// The moves from `position`. Their clauses also see that no ending holds, and that the target is legal.
    fn moves_from(&self, position: &[Num]) -> Vec<MoveRule> {
        let values = Vec::from_iter(position.iter().cloned().map(Data::from));
        let at = &mut |node: Node<'_>| self.givens.at(node, &values);
        let goes_on =
            Cond::all(changed_endings(&self.play.endings, at).into_iter().map(|line| line.condition.negated()));
        let nothing_known = Facts::new(self.givens.kinds.len(), &self.givens.budget);
        let from_here = |rule: &MoveRule| {
            let mut rule = rule.clone();
            rule.clauses.push(Clause::If(self.play.is_legal(self.givens, &nothing_known, &rule.parts, &[])));
            let mut rule = changed_rule(&rule, at);
            rule.clauses.insert(0, Clause::If(goes_on.clone()));
            rule
        };
        self.play.moves.iter().map(from_here).collect()
    }

    /// What a move leaves: a position without `turn`, or in a game with `split` the list of its parts.
    fn target(&self, rule: &MoveRule) -> Data {
        let game = self.givens.own();
        let value =
            |part: &PartRule| together(part.target[..game.state.len()].iter().cloned().map(Data::from).collect());
        if !game.rules.has_splits() {
            return value(&rule.parts[0]);
        }
        joined(rule.parts.iter().map(|part| match (&part.each, &part.copies) {
            (Some(each), _) => fold(Fold::List, value(part), vec![each.clone()]),
            (None, None) => call(Function::List, [value(part)], list_kind()),
            (None, Some(copies)) => {
                let some = call(
                    Function::Repeat,
                    [call(Function::List, [value(part)], list_kind()), copies.clone().into()],
                    list_kind(),
                );
                Data::If(copies.clone().compare(CmpOp::Gt, 0).into(), some.into(), joined([]).into())
            }
        }))
    }

    /// The members of all `lists`, sorted and each once.
    fn merged(&mut self, lists: Vec<Data>) -> Data {
        let run = self.givens.new_slot("run");
        let runs = call(Function::Runs, [call(Function::Sorted, [joined(lists)], list_kind())], list_kind());
        fold(Fold::List, member(&Data::Local(run), 0, Type::Any), vec![Clause::Each(Pattern::Slot(run), runs)])
    }

    pub(super) fn best(&mut self, inputs: Option<&[Data]>) -> Fit<Data> {
        let (value, source) = (self.value(inputs)?, self.source);
        let has_some = if source.quantity == Quantity::Score {
            Cond::Const(true)
        } else {
            source.has(Outcome::Lose, &value).negated()
        };
        let mut lists = Vec::new();
        for Part { clauses, index, position } in self.parts(inputs)? {
            for rule in self.moves_from(&position) {
                let item = call(Function::Tuple, [index.clone().into(), self.target(&rule)], Type::Any);
                let mut clauses = [&[Clause::If(has_some.clone())][..], &clauses, &rule.clauses].concat();
                let there = self.at_parts(&rule.parts)?;
                lists.push(match source.quantity {
                    Quantity::Grundy => {
                        where_equal(item, clauses, there, value.clone().op(BinOp::Xor, self.at_position(&position)?))
                    }
                    Quantity::Sign if !source.can_draw && rule.again.is_none() => {
                        match source.has(Outcome::Lose, &there) {
                            Cond::Compare(CmpOp::Eq, a, b) => where_equal(item, clauses, a, b),
                            test => {
                                clauses.push(Clause::If(test));
                                fold(Fold::List, item, clauses)
                            }
                        }
                    }
                    _ => where_equal(item, clauses, worth(&rule, there), value.clone()),
                });
            }
        }
        Ok(self.merged(lists))
    }

    pub(super) fn options(&mut self, inputs: Option<&[Data]>) -> Fit<Data> {
        let position = self.position(inputs)?;
        let mut lists = Vec::new();
        for rule in self.moves_from(&position) {
            let for_the_other = worth(&rule, self.at_parts(&rule.parts)?).apply(UnOp::Neg);
            let plies = match self.source.quantity {
                Quantity::Score => NO_PLIES.into(),
                _ => solved(Question::Plies, &rule.parts[0].target),
            };
            let members = [self.target(&rule), self.source.outcome(&for_the_other).into(), plies.into()];
            lists.push(fold(Fold::List, call(Function::Tuple, members, Type::Any), rule.clauses));
        }
        Ok(self.merged(lists))
    }
}
