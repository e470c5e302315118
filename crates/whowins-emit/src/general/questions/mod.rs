//! What is printed for a case, as expressions over the value of a position or of a start.

mod moves;

use whowins_contest::judge::is_numbered;
use whowins_rules::format::Print;
use whowins_rules::{
    At, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Game, Node, Num, Outcome, PartRule, Question, Rewrite, Set,
    Type,
};
use whowins_words::words;

use super::automaton::Automaton;
use super::givens::{Givens, changed};
use super::play::{Play, arranged, changed_part, over_parts, variable};
use crate::terms::{call, fold, length, minus};
use crate::{Fit, Unfit};

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    /// 1 for a win, 0 for a draw, -1 for a loss.
    Sign,
    Score,
    Grundy,
}

/// Where values come from.
#[derive(Clone)]
pub(super) struct Source {
    pub quantity: Quantity,
    pub can_draw: bool,
    /// The value, over the inputs and over a position, where it is known so.
    pub of_inputs: Option<Num>,
    pub of_position: Option<Num>,
    /// What the value asks, where that is no solver.
    pub automaton: Option<Automaton>,
}

/// All that is worked out for one case.
pub(super) struct Report {
    /// The value of the case's own start, if it is played.
    pub answer: Option<Num>,
    pub lines: Vec<Print>,
    pub automaton: Option<Automaton>,
}

pub(super) fn asks(game: &Game, test: impl Fn(Question, bool) -> bool) -> bool {
    let mut nodes = game.format.prints.iter().flat_map(Print::nodes).flat_map(Node::walk);
    nodes.any(|node| matches!(node, Node::Data(Data::Ask(question, inputs, _)) if test(*question, inputs.is_some())))
}

/// What a solver says about `position`: its value for [`Question::Score`], whatever the quantity, or its plies.
pub(super) fn solved(question: Question, position: &[Num]) -> Num {
    Data::Ask(question, Some(position.iter().cloned().map(Data::from).collect()), At::default()).into_num()
}

impl Quantity {
    /// The simplest that tells all that is asked about one start, or with `is_by_parts` about one position.
    pub fn needed(game: &Game, is_by_parts: bool) -> Quantity {
        let has_sums = is_by_parts && (!game.rules.starts_single() || game.rules.has_splits());
        if game.rules.is_scoring() {
            Quantity::Score
        } else if has_sums || game.format.reads_parts() || asks(game, |question, _| question == Question::Grundy) {
            Quantity::Grundy
        } else {
            Quantity::Sign
        }
    }
}

impl Source {
    pub fn of_solver(givens: &Givens) -> Fit<Source> {
        let quantity = Quantity::needed(givens.own(), true);
        if quantity == Quantity::Grundy && !givens.instance.has_grundy_values() {
            return Err(Unfit::no_grundy_values());
        }
        let game = givens.own();
        let coordinate = |axis: usize| variable(axis, game.state.get(axis).map_or(&Type::Number, |own| &own.kind));
        let position = Vec::from_iter((0..game.width()).map(|axis| coordinate(axis).into_num()));
        let of_position = Some(solved(Question::Score, &position));
        Ok(Source { quantity, can_draw: quantity != Quantity::Grundy, of_inputs: None, of_position, automaton: None })
    }

    /// That a start of this `value` has `outcome`.
    fn has(&self, outcome: Outcome, value: &Num) -> Cond {
        let op = match (outcome, self.quantity) {
            (Outcome::Draw, _) if !self.can_draw => return Cond::Const(false),
            (Outcome::Win, _) => CmpOp::Gt,
            (Outcome::Lose, Quantity::Grundy) | (Outcome::Draw, _) => CmpOp::Eq,
            (Outcome::Lose, _) => CmpOp::Lt,
        };
        match value {
            Num::If(test, yes, no) if let (Some(yes), Some(no)) = (yes.constant(), no.constant()) => {
                let holds = |value| Cond::Const(op.holds(value, &0.into()));
                Cond::any([
                    Cond::all([(**test).clone(), holds(yes)]),
                    Cond::all([(**test).clone().negated(), holds(no)]),
                ])
            }
            other => other.clone().compare(op, 0),
        }
    }

    /// What `each` gives for the outcome of a start of this `value`.
    fn by_outcome(&self, value: &Num, each: &dyn Fn(Outcome) -> Data) -> Data {
        let or_else = |outcome: Outcome, other: Data| {
            Data::If(self.has(outcome, value).into(), each(outcome).into(), other.into())
        };
        let unless_won = if self.can_draw { or_else(Outcome::Lose, each(Outcome::Draw)) } else { each(Outcome::Lose) };
        or_else(Outcome::Win, unless_won)
    }

    /// As the rule language counts it.
    fn outcome(&self, value: &Num) -> Num {
        number_choice(self.by_outcome(value, &|outcome| Num::from(outcome as usize).into()))
    }
}

struct Asker<'a> {
    givens: &'a mut Givens,
    source: &'a Source,
    play: Play,
    /// Over the inputs.
    start: Vec<PartRule>,
    unfit: Option<Unfit>,
}

impl Report {
    pub fn new(givens: &mut Givens, source: &Source) -> Fit<Report> {
        let game = givens.instance.game().clone();
        let play = Play::new(givens);
        let mut start =
            Vec::from_iter(game.rules.start.iter().map(|part| changed_part(part, &mut |node| givens.over_state(node))));
        for (axis, coordinate) in start.iter_mut().flat_map(|part| play.axes.iter().zip(&mut part.target)) {
            *coordinate = arranged(givens, &axis.kind, coordinate.clone().into()).into_num();
        }
        let mut asker = Asker { givens, source, play, start, unfit: None };
        let answer = game.format.plays_each_case().then(|| asker.own_value()).transpose()?;
        let mut lines = Vec::from_iter(game.format.prints.iter().map(|line| asker.line(line)));
        if lines.is_empty() {
            lines.push(asker.verdict());
        }
        asker.unfit.map_or(Ok(Report { answer, lines, automaton: source.automaton.clone() }), Err)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.answer.iter().map(Node::Num).chain(self.lines.iter().flat_map(Print::nodes))
    }
}

impl Asker<'_> {
    fn answer(&self) -> Num {
        Num::Param(self.givens.answer())
    }

    fn start_at(&self, inputs: &[Data]) -> Vec<PartRule> {
        self.start.iter().map(|part| changed_part(part, &mut |node| self.givens.at(node, inputs))).collect()
    }

    fn at_position(&self, position: &[Num]) -> Fit<Num> {
        let value = self
            .source
            .of_position
            .as_ref()
            .ok_or_else(|| Unfit::because(words!("it tells nothing about the moves", "它没有给出走法")))?;
        Ok(self.givens.at(Node::Num(value), &Vec::from_iter(position.iter().cloned().map(Data::from))).into_num())
    }

    fn at_parts(&self, parts: &[PartRule]) -> Fit<Num> {
        self.at_position(&[])?;
        Ok(over_parts(parts, &|position| self.at_position(position).unwrap_or(0.into())))
    }

    fn at_inputs(&self, inputs: &[Data]) -> Fit<Num> {
        match &self.source.of_inputs {
            Some(value) => Ok(self.givens.at(Node::Num(value), inputs).into_num()),
            None => self.at_parts(&self.start_at(inputs)),
        }
    }

    /// The loop over the parts that are read, if there are any.
    fn each_read_part(&self) -> Option<Clause> {
        let count = length(&self.givens.leaf(*self.givens.columns().first()?));
        Some(Clause::For(self.givens.part, Set::Range(0.into(), minus(&count, 1))))
    }

    fn own_value(&self) -> Fit<Num> {
        let value = self.at_inputs(&self.givens.inputs())?;
        Ok(self.each_read_part().map_or(value.clone(), |each| fold(Fold::Nimsum, value, vec![each]).into_num()))
    }

    fn value(&mut self, inputs: Option<&[Data]>) -> Fit<Num> {
        match inputs {
            None => Ok(self.answer()),
            Some(inputs) => {
                let inputs = self.other_inputs(inputs);
                self.at_inputs(&inputs)
            }
        }
    }

    fn other_inputs(&mut self, inputs: &[Data]) -> Vec<Data> {
        let kinds = self.givens.own().input_types.clone();
        let of_its_type = |(input, kind): (&Data, &Type)| {
            let input = self.answered(Node::Data(input));
            arranged(self.givens, kind, input)
        };
        inputs.iter().zip(&kinds).map(of_its_type).collect()
    }

    /// The one position that the start means.
    fn position(&mut self, inputs: Option<&[Data]>) -> Fit<Vec<Num>> {
        let inputs = inputs.map_or(self.givens.inputs(), |inputs| self.other_inputs(inputs));
        match &self.start_at(&inputs)[..] {
            [PartRule { copies: None, target, .. }] if self.source.quantity != Quantity::Grundy => Ok(target.clone()),
            _ => Err(Unfit::because(words!(
                "`plies` and `options` are not written for sums",
                "游戏之和的 `plies` 和 `options` 无法写成代码"
            ))),
        }
    }

    fn question(&mut self, question: Question, inputs: Option<&[Data]>) -> Fit<Data> {
        Ok(match question {
            Question::Case => Num::Param(self.givens.case_number()).into(),
            Question::Outcome => {
                let value = self.value(inputs)?;
                self.source.outcome(&value).into()
            }
            Question::Score | Question::Grundy => self.value(inputs)?.into(),
            Question::Plies => solved(Question::Plies, &self.position(inputs)?).into(),
            Question::Best => self.best(inputs)?,
            Question::Options => self.options(inputs)?,
        })
    }

    /// What stands for a question, or for a comparison of an outcome with a word.
    fn replacement(&mut self, node: Node<'_>) -> Option<Fit<Data>> {
        match node {
            Node::Data(Data::Ask(question, inputs, _)) => Some(self.question(*question, inputs.as_deref())),
            Node::Cond(Cond::Compare(op @ (CmpOp::Eq | CmpOp::Ne), Num::Of(asked), Num::Const(word))) => {
                let Data::Ask(Question::Outcome, inputs, _) = &**asked else { return None };
                let outcome = *Outcome::ALL.get(word.to_usize()?)?;
                let has = self.value(inputs.as_deref()).map(|value| self.source.has(outcome, &value));
                Some(has.map(|has| if *op == CmpOp::Eq { has } else { has.negated() }.into()))
            }
            _ => None,
        }
    }

    /// `node`, which is in the terms of the givens, without its questions.
    fn answered(&mut self, node: Node<'_>) -> Data {
        let answered = Rewrite(&mut |part| {
            Some(self.replacement(part)?.unwrap_or_else(|unfit| {
                self.unfit = Some(unfit);
                Num::from(0).into()
            }))
        })
        .node(node);
        self.givens.at(Node::Data(&answered), &[])
    }

    fn line(&mut self, line: &Print) -> Print {
        let mut change = |node: Node<'_>| self.answered(Node::Data(&self.givens.over_case(node)));
        let items = line.items.iter().map(|(kind, item)| (kind.clone(), change(Node::Data(item)))).collect();
        Print { items, clauses: changed(&line.clauses, &mut change), ..*line }
    }

    /// The line that `say` stands for.
    fn verdict(&self) -> Print {
        let game = self.givens.own();
        let text = |words: &str| Data::Const(Datum::text(words));
        let number = call(Function::Str, [Num::Param(self.givens.case_number()).into()], Type::Text);
        let joined = |a: Data, b: Data| call(Function::Concat, [a, b], Type::Text);
        let starts_first = self.givens.over_case(Node::Num(&game.rules.starter)).into_num().compare(CmpOp::Eq, 0);
        let word = |outcome: Outcome| {
            let [first, second] = [0, 1].map(|starter| game.verdict_for(starter, outcome));
            if is_numbered(game, outcome) {
                let pieces = first.split("{case}").map(text);
                pieces.reduce(|all, piece| joined(joined(all, number.clone()), piece)).unwrap_or(text(""))
            } else if first == second {
                text(first)
            } else {
                Data::If(starts_first.clone().into(), text(first).into(), text(second).into())
            }
        };
        let item = self.givens.at(Node::Data(&self.source.by_outcome(&self.answer(), &word)), &[]);
        Print { items: vec![(Type::Text, item)], clauses: Vec::new(), is_choice: false, span: game.format.cases.span }
    }
}

/// A choice between numbers, as a number.
fn number_choice(data: Data) -> Num {
    match data {
        Data::If(test, yes, no) => Num::choice(*test, number_choice(*yes), number_choice(*no)),
        other => other.into_num(),
    }
}
