//! What an induction on a formula must show.

use whowins_rules::{BinOp, CmpOp, Cond, Convention, Family, Node, Num, Outcome};
use whowins_words::{Words, words};

use super::{Formula, Statement};
use crate::Ranking;
use crate::error::{Error, Result};
use crate::laws::play::{inner_slots, uses_freely};
use crate::laws::{Choice, Move, Obligation, Part, Play, defined};

/// Splits into more parts than this are not followed.
const MOST_PARTS: usize = 4;

/// What a move of a strategy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// From a win, to leave a loss.
    Win,
    /// From a draw, to leave a draw.
    Draw,
    /// From a loss, to show that the player is not stuck, where that would not lose.
    Move,
    /// To leave the Grundy value [`Induction::wanted`], which is below the position's own.
    Value,
}

impl Aim {
    /// Every aim.
    pub const ALL: [Aim; 4] = [Aim::Win, Aim::Draw, Aim::Move, Aim::Value];
}

/// A statement, and the rules that it must follow.
#[derive(Clone, Debug)]
pub struct Induction {
    play: Play,
    statement: Statement,
    /// The same as it is proved. A split is judged by its parts, so there a loss is the Grundy value 0.
    reading: Statement,
    /// The first slot that no loop has.
    free_slot: usize,
}

/// The same of another position.
fn at(position: &[Num]) -> impl Fn(&Num) -> Option<Num> {
    |leaf| if let Num::Var(index) = leaf { position.get(*index).cloned() } else { None }
}

fn implies(given: Cond, then: Cond) -> Cond {
    Cond::any([given.negated(), then])
}

impl Ranking {
    /// Going to `target` lowers it or, unless `strictly`, raises none of its numbers.
    pub fn falls(&self, target: &[Num], strictly: bool) -> Cond {
        self.0.iter().rfold(Cond::Const(!strictly), |later, old| {
            let new = old.substitute(&at(target));
            let falls = Cond::all([new.clone().compare(CmpOp::Lt, old.clone()), old.clone().compare(CmpOp::Ge, 0)]);
            Cond::any([falls, Cond::all([new.compare(CmpOp::Le, old.clone()), later])])
        })
    }

    /// Whether it is a function of the position and the params, with no loop that could catch a variable.
    pub(super) fn is_closed(&self) -> bool {
        self.0
            .iter()
            .flat_map(|num| Node::Num(num).walk())
            .all(|node| node.local().is_none() && node.own_clauses().is_empty())
    }
}

impl Induction {
    /// Refuses a statement that has no meaning for `family`.
    pub fn new(family: &Family, statement: &Statement) -> Result<Induction> {
        let statement = statement.written_out();
        let rules = family.rules();
        let formula = match &statement.formula {
            Formula::Outcome { lose, draw: Cond::Const(false) } if rules.has_splits() => {
                Formula::Grundy { value: 0.into(), vague: lose.clone().negated() }
            }
            Formula::Outcome { .. } if rules.has_splits() => {
                return Err(Error::Outside(words!("draws in a game with splits", "可拆分游戏中的平局")));
            }
            formula => formula.clone(),
        };
        let is_normal = family.game().is_plain() && rules.convention() == Convention::Normal;
        if matches!(formula, Formula::Grundy { .. }) && !is_normal {
            return Err(Error::Outside(words!(
                "sums or Grundy values without normal play",
                "非正常规则下的和或 SG 值"
            )));
        }
        if rules.moves.iter().any(|rule| rule.parts.len() > MOST_PARTS) {
            return Err(Error::Outside(words!("a split into more than four parts", "超过四部分的拆分")));
        }
        let premises = || statement.given.iter().map(Node::Cond);
        let nodes = || formula.nodes().into_iter().chain(premises());
        let is_stray = |node: Node<'_>| node.variable().is_some_and(|index| index >= family.width());
        if nodes().any(|node| node.uses_outer_loops() || node.walk().any(is_stray))
            || premises().any(Node::uses_variables)
        {
            return Err(Error::Outside(words!(
                "a name that is neither a coordinate nor a param",
                "既不是状态也不是参数的名字"
            )));
        }
        let free_slot = inner_slots(nodes()).map(|slot| slot + 1).fold(family.game().locals.len(), usize::max);
        let reading = Statement { given: statement.given.clone(), formula };
        Ok(Induction { play: Play::new(family), statement, reading, free_slot })
    }

    /// The rules.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// What is to be shown.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The same as the induction reads it.
    pub fn reading(&self) -> &Statement {
        &self.reading
    }

    /// The slot of the Grundy value that a move is to leave. All later slots are free too.
    pub fn wanted(&self) -> usize {
        self.free_slot
    }

    /// Whether every move must lower the ranking. Else only the winner's must, and the loser's may not raise it.
    pub fn is_about_values(&self) -> bool {
        matches!(self.reading.formula, Formula::Grundy { .. })
    }

    /// Any round of one rule. Its loops have the slots after [`Induction::wanted`].
    pub fn any_move(&self, rule: usize) -> Move {
        let terms = (1..=self.play.slots(rule).len()).map(|place| Num::Local(self.free_slot + place)).collect();
        self.play.chosen(&Choice { rule, terms }).expect("the slots are free")
    }

    /// The round that `choice` names. Of the loops' variables, its terms may use only the wanted value.
    pub fn chosen(&self, choice: &Choice) -> Option<Move> {
        let is_loose = |term: &Num| {
            let mut slots = Node::Num(term).walk().filter_map(Node::local);
            slots.any(|slot| slot != self.free_slot && uses_freely(Node::Num(term), slot))
        };
        if choice.terms.iter().any(is_loose) { None } else { self.play.chosen(choice) }
    }

    /// The formula gives `position` this outcome.
    fn says(&self, outcome: Outcome, position: &[Num]) -> Cond {
        let (lose, draw) = match &self.reading.formula {
            Formula::Outcome { lose, draw } => (lose.clone(), draw.clone()),
            Formula::Grundy { value, vague } => {
                (Cond::all([vague.clone().negated(), value.clone().compare(CmpOp::Eq, 0)]), Cond::Const(false))
            }
        };
        match outcome {
            Outcome::Lose => lose,
            Outcome::Draw => Cond::all([lose.negated(), draw]),
            Outcome::Win => Cond::all([lose.negated(), draw.negated()]),
        }
        .substitute(&at(position))
    }

    fn is(&self, outcome: Outcome) -> Cond {
        self.says(outcome, &self.play.here())
    }

    /// The premises hold, and the position is legal.
    pub fn domain(&self) -> Vec<Cond> {
        [&self.statement.given[..], &[self.play.is_legal()]].concat()
    }

    /// The position calls for a move with this aim, unless the player is stuck with the same outcome.
    pub fn calls_for(&self, aim: Aim) -> Cond {
        let wanted = || Num::Local(self.free_slot);
        let here = match (&self.reading.formula, aim) {
            (Formula::Outcome { .. }, Aim::Win) => self.is(Outcome::Win),
            (Formula::Outcome { .. }, Aim::Draw) => self.is(Outcome::Draw),
            (Formula::Outcome { .. }, Aim::Move) => {
                Cond::all([self.is(Outcome::Lose), self.play.stuck(Outcome::Lose).negated()])
            }
            (Formula::Grundy { vague, .. }, Aim::Win) => vague.clone(),
            (Formula::Grundy { vague, value }, Aim::Value) => Cond::all([
                vague.clone().negated(),
                wanted().compare(CmpOp::Ge, 0),
                wanted().compare(CmpOp::Lt, value.clone()),
            ]),
            _ => Cond::Const(false),
        };
        Cond::all([self.play.goes_on(), here])
    }

    /// Being stuck does what a move with this aim would.
    pub fn is_excused(&self, aim: Aim) -> Cond {
        match aim {
            Aim::Win => self.play.stuck(Outcome::Win),
            Aim::Draw => self.play.stuck(Outcome::Draw),
            Aim::Move | Aim::Value => Cond::Const(false),
        }
    }

    /// The move achieves its aim, and brings a win nearer.
    pub fn serves(&self, aim: Aim, step: &Move, ranking: &Ranking) -> Cond {
        let must_fall = aim == Aim::Win && !self.is_about_values();
        Cond::all(
            [self.achieves(aim, step)].into_iter().chain(must_fall.then(|| ranking.falls(&step.parts[0].target, true))),
        )
    }

    /// The move is legal, and leaves what its aim says.
    pub fn achieves(&self, aim: Aim, step: &Move) -> Cond {
        let target = || &step.parts[0].target;
        let does_it = match aim {
            Aim::Win if self.is_about_values() => self.leaves(&step.parts, &|value| value.compare(CmpOp::Eq, 0)),
            Aim::Value => self.leaves(&step.parts, &|value| value.compare(CmpOp::Eq, Num::Local(self.free_slot))),
            Aim::Win => self.says(Outcome::Lose, target()),
            Aim::Draw => self.says(Outcome::Draw, target()),
            Aim::Move => Cond::Const(true),
        };
        Cond::all([step.is_legal.clone(), does_it])
    }

    /// The move is no better than the formula allows.
    pub fn allows(&self, step: &Move) -> Cond {
        let Formula::Grundy { value, vague } = &self.reading.formula else {
            let target = &step.parts[0].target;
            return Cond::all([
                implies(self.is(Outcome::Lose), self.says(Outcome::Win, target)),
                implies(self.is(Outcome::Draw), self.says(Outcome::Lose, target).negated()),
            ]);
        };
        // A part that is not 0, beside parts that are worth 0 together.
        let one_wins = step.parts.iter().enumerate().map(|(index, part)| {
            let others = [&step.parts[..index], &step.parts[index + 1..]].concat();
            let are_lost = self.exactly(&others, &|value| value.compare(CmpOp::Eq, 0));
            Cond::all([counts(part), vague.substitute(&at(&part.target)), are_lost])
        });
        Cond::any([
            vague.clone(),
            self.leaves(&step.parts, &|left| left.compare(CmpOp::Ne, value.clone())),
            Cond::all([value.clone().compare(CmpOp::Eq, 0), Cond::any(one_wins)]),
        ])
    }

    /// The move does to the ranking what it must, whoever makes it.
    pub fn descends(&self, step: &Move, ranking: &Ranking) -> Cond {
        if self.is_about_values() {
            return Cond::all(
                step.parts.iter().map(|part| Cond::any([part.is_absent(), ranking.falls(&part.target, true)])),
            );
        }
        implies(self.is(Outcome::Lose), ranking.falls(&step.parts[0].target, false))
    }

    /// The Grundy value of the sum is known, perhaps as two equal parts cancel, and it passes `test`.
    fn leaves(&self, parts: &[Part], test: &dyn Fn(Num) -> Cond) -> Cond {
        let pairs = (0..parts.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let cancelled = pairs.map(|(first, second)| {
            let coordinates = parts[first].target.iter().zip(&parts[second].target);
            let are_equal = Cond::all(coordinates.map(|(a, b)| a.clone().compare(CmpOp::Eq, b.clone())));
            let others = [&parts[..first], &parts[first + 1..second], &parts[second + 1..]].concat();
            Cond::all([counts(&parts[first]), counts(&parts[second]), are_equal, self.exactly(&others, test)])
        });
        Cond::any([self.exactly(parts, test)].into_iter().chain(cancelled))
    }

    /// The Grundy value of each part that counts is known, and their xor passes `test`.
    fn exactly(&self, parts: &[Part], test: &dyn Fn(Num) -> Cond) -> Cond {
        let Formula::Grundy { value, vague } = &self.reading.formula else { return Cond::Const(false) };
        let are_known = parts.iter().map(|part| implies(counts(part), vague.substitute(&at(&part.target)).negated()));
        let values = parts.iter().map(|part| Num::choice(counts(part), value.substitute(&at(&part.target)), 0.into()));
        let total = values.reduce(|total, value| total.op(BinOp::Xor, value)).unwrap_or(0.into());
        Cond::all(are_known.chain([test(total).substitute(&|_| None)]))
    }

    fn obligation(&self, name: Words, more: impl IntoIterator<Item = Cond>, goal: Cond) -> Obligation {
        Obligation { name, given: self.domain().into_iter().chain(more).collect(), goal }
    }

    fn of_every_move(&self, name: Words, test: impl Fn(&Move) -> Cond) -> Vec<Obligation> {
        let steps = (0..self.play.rules().len()).map(|rule| self.any_move(rule));
        steps
            .map(|step| self.obligation(name.clone(), [self.play.goes_on(), step.is_legal.clone()], test(&step)))
            .collect()
    }

    /// That neither the rules nor the statement are ever an error.
    pub fn faultless(&self) -> Vec<Obligation> {
        let formula = match &self.reading.formula {
            Formula::Outcome { lose, draw } => defined(Node::Cond(&Cond::Or(vec![lose.clone(), draw.clone()]))),
            Formula::Grundy { value, vague } => {
                let is_natural = Cond::all([defined(Node::Num(value)), value.clone().compare(CmpOp::Ge, 0)]);
                Cond::all([defined(Node::Cond(vague)), Cond::any([vague.clone(), is_natural])])
            }
        };
        let premises = defined(Node::Cond(&Cond::And(self.statement.given.clone())));
        let mut obligations = self.play.faultless(&self.statement.given);
        obligations.push(Obligation {
            name: words!("the premises are never an error", "前提不会出错"),
            given: Vec::new(),
            goal: premises,
        });
        obligations.push(self.obligation(words!("the formula is never an error", "公式不会出错"), [], formula));
        obligations
    }

    /// That the formula agrees with the endings.
    pub fn endings(&self) -> Obligation {
        let agrees = Outcome::ALL.map(|outcome| implies(self.play.ends(outcome), self.is(outcome)));
        self.obligation(words!("the formula agrees with the endings", "公式与终局条件一致"), [], Cond::all(agrees))
    }

    /// For each rule: that none of its moves is better than the formula allows.
    pub fn no_better_move(&self) -> Vec<Obligation> {
        self.of_every_move(
            words!("no move is better than the formula says", "没有比公式所说的更好的走法"),
            |step| self.allows(step),
        )
    }

    /// For each rule: that its moves do to the ranking what they must.
    pub fn descent(&self, ranking: &Ranking) -> Vec<Obligation> {
        self.of_every_move(words!("play ends", "对局一定会结束"), |step| self.descends(step, ranking))
    }

    /// That one of `choices` serves wherever the position calls for it. One that names no move does not count.
    pub fn good_move(&self, aim: Aim, choices: &[Choice], ranking: &Ranking) -> Obligation {
        let served = choices.iter().filter_map(|choice| Some(self.serves(aim, &self.chosen(choice)?, ranking)));
        let no_move = (0..self.play.rules().len()).map(|rule| self.any_move(rule).is_legal.negated());
        let is_stuck = Cond::all([self.is_excused(aim)].into_iter().chain(no_move));
        self.obligation(
            words!("some move is as good as the formula says", "总有走法能达到公式所说的结果"),
            [self.calls_for(aim)],
            Cond::any(served.chain([is_stuck])),
        )
    }
}

/// It has an odd number of copies.
fn counts(part: &Part) -> Cond {
    part.copies.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1).substitute(&|_| None)
}
