//! A claim about every position, and the questions that it raises at one.

use whowins_rules::{CmpOp, Cond, Ending, Instance, MoveRule, Node, Num, Outcome, PartRule, Type};
use whowins_words::words;

use super::path::{Path, Run, lacking};
use super::stretch::within;
use super::term;
use super::value::{Kind, List, Order, Piece, Value};

/// What is said of each start. Its expressions are over the inputs, and have no params.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a proof has one")]
pub enum Claimed {
    /// Where the player to move loses, and where else it is a draw.
    #[allow(missing_docs)]
    Outcomes { lose: Cond, draw: Cond },
    /// The score.
    Score(Num),
    /// The Grundy value.
    Grundy(Num),
}

/// A statement about a game whose start copies its inputs to state variables. It is proved of all positions, whatever
/// their other variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListClaim {
    /// The inputs that it speaks of. No move may lead out of them.
    pub domain: Cond,
    /// Whether it speaks only of those that give each bag in rising order. Otherwise it must not depend on that order.
    pub has_sorted_bags: bool,
    /// What it says of them.
    pub claimed: Claimed,
}

/// For each input, the state variable that the start copies it to.
pub fn homes(instance: &Instance) -> Option<Vec<usize>> {
    let [PartRule { copies: None, target, .. }] = &instance.rules().start[..] else { return None };
    let copied = |coordinate: &Num| {
        if let Num::Of(data) = coordinate { Node::Data(data).variable() } else { Node::Num(coordinate).variable() }
    };
    (0..instance.game().inputs.len())
        .map(|input| target.iter().position(|coordinate| copied(coordinate) == Some(input)))
        .collect()
}

/// One step of a [ranking](crate::Ranking).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Descent {
    /// A number over the position.
    Number(Num),
    /// The members of this state variable. A move that changes its length raises it.
    Members(usize, Sense),
}

/// When a list is lower than another of its length. Members are natural, so none of these can go on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// The first member that differs is lower.
    FromStart,
    /// The last member that differs is lower.
    FromEnd,
    /// Some member is lower and none is higher, so the sum is lower.
    Together,
}

/// A legal move.
pub struct Move {
    pub target: Vec<Value>,
    gain: Num,
    again: bool,
}

/// A claim about one game.
#[derive(Clone, Copy)]
pub struct Questions<'a> {
    pub instance: &'a Instance,
    pub claim: &'a ListClaim,
    /// See [`homes`].
    pub homes: &'a [usize],
}

/// An outcome is a score of 1, 0 or -1, and so one recurrence serves both.
fn lead(outcome: Outcome) -> Num {
    Num::from(i64::from(outcome == Outcome::Win) - i64::from(outcome == Outcome::Lose))
}

impl Path<'_> {
    /// Asks `question` about another position.
    fn at<T>(&mut self, position: &[Value], question: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let own = std::mem::replace(&mut self.variables, position.to_vec());
        let answer = question(self);
        self.variables = own;
        answer
    }

    /// What the first of `lines` that holds gives the player to move.
    fn ending(&mut self, lines: &[Ending]) -> Run<Option<Num>> {
        for line in lines {
            if self.holds(&line.condition)? {
                return line.payoff.as_ref().map_or(Ok(lead(line.outcome)), |payoff| self.num(payoff)).map(Some);
            }
        }
        Ok(None)
    }

    /// Whether going to `target` lowers one step of a ranking, and whether it does not raise it.
    fn descends(&mut self, descent: &Descent, target: &[Value]) -> Run<(Cond, Cond)> {
        match *descent {
            Descent::Number(ref num) => {
                let old = self.num(num)?;
                let new = self.at(target, |path| path.num(num))?;
                let falls = Cond::all([term::less(&new, old.clone()), term::less(&old, 0).negated()]);
                Ok((falls, term::at_most(&new, old)))
            }
            Descent::Members(variable, sense) => {
                let list = |position: &[Value]| {
                    position.get(variable).cloned().ok_or(lacking(words!("this ranking", "这种递减量")))?.list()
                };
                self.descends_by_members(&list(&self.variables)?, &list(target)?, sense)
            }
        }
    }

    fn descends_by_members(&mut self, old: &List, new: &List, sense: Sense) -> Run<(Cond, Cond)> {
        let old = self.refined(&old.pieces);
        let mut changes = self.refined(&new.pieces);
        let is_aligned = changes.iter().map(|piece| piece.along).eq(old.iter().map(|piece| piece.along));
        if !is_aligned || new.is_filtered() || (new.order != Order::Same && sense != Sense::Together) {
            return Ok((Cond::Const(false), Cond::Const(false)));
        }
        for (change, old) in changes.iter_mut().zip(old) {
            change.value = term::minus(&change.value, old.value);
        }
        // From the part that counts least to the one that counts most.
        let parts: Vec<&[Piece]> = match sense {
            Sense::FromStart => changes.chunks(1).rev().collect(),
            Sense::FromEnd => changes.chunks(1).collect(),
            Sense::Together => vec![&changes],
        };
        let mut falls = Cond::Const(false);
        let mut is_same = Cond::Const(true);
        for part in parts {
            let has_lower = self.any(part, |change| term::less(change, 0))?;
            let has_no_higher = self.any(part, term::is_positive)?.negated();
            falls = Cond::all([has_no_higher.clone(), Cond::any([has_lower.clone(), falls])]);
            is_same = Cond::all([is_same, has_no_higher, has_lower.negated()]);
        }
        Ok((falls.clone(), Cond::any([falls, is_same])))
    }
}

impl Questions<'_> {
    /// Asks `question` about the inputs that the position stands for.
    fn of_inputs<'p, T>(self, path: &mut Path<'p>, question: impl FnOnce(&mut Path<'p>) -> Run<T>) -> Run<T> {
        let input = |&home: &usize| match (&path.variables[home], &self.instance.game().state[home].kind) {
            (Value::List(bag), Type::Bag(_)) if !self.claim.has_sorted_bags => {
                Value::List(List { order: Order::Lost, ..bag.clone() })
            }
            (value, _) => value.clone(),
        };
        let inputs = Vec::from_iter(self.homes.iter().map(input));
        path.at(&inputs, question)
    }

    fn is_in_domain(self, path: &mut Path<'_>) -> Run<Cond> {
        self.of_inputs(path, |path| path.cond(&self.claim.domain))
    }

    fn value(self, path: &mut Path<'_>) -> Run<Num> {
        self.of_inputs(path, |path| match &self.claim.claimed {
            Claimed::Score(value) | Claimed::Grundy(value) => path.num(value),
            Claimed::Outcomes { lose, draw } => {
                let lose = path.guard(lose, [Node::Cond(draw)])?;
                let draw = if lose == Cond::Const(true) { Cond::Const(false) } else { path.cond(draw)? };
                let otherwise = term::choice(draw, lead(Outcome::Draw), lead(Outcome::Win));
                Ok(term::choice(lose, lead(Outcome::Lose), otherwise))
            }
        })
    }

    fn is_grundy(self) -> bool {
        matches!(self.claim.claimed, Claimed::Grundy(_))
    }

    /// Whether the position is in the domain, and no ending stops play there.
    fn is_in_play(self, path: &mut Path<'_>) -> Run<bool> {
        let is_in_domain = self.is_in_domain(path)?;
        Ok(path.branch(&is_in_domain)? && path.ending(&self.instance.rules().endings)?.is_none())
    }

    /// The legal move by `rule` that the choices make, if they make one and the position is in play.
    fn chosen_move(self, path: &mut Path<'_>, rule: &MoveRule) -> Run<Option<Move>> {
        if !self.is_in_play(path)? || !path.bind(&rule.clauses)? {
            return Ok(None);
        }
        let game = self.instance.game();
        let mut target = Vec::new();
        let mut is_illegal = Vec::new();
        for (index, coordinate) in
            rule.single().ok_or(lacking(words!("a split beside a list", "与列表并用的拆分")))?.iter().enumerate()
        {
            let mut value = match coordinate {
                Num::Of(data) => path.data(data)?,
                number => Value::Number(path.num(number)?),
            };
            let is_outside = |number: &Num| within(number, &self.instance.bounds()[index]).negated();
            match (&mut value, game.state.get(index).map(|variable| &variable.kind)) {
                (Value::List(_), Some(Type::Text)) => {}
                (Value::List(list), kind) => {
                    list.kind = Kind::Number;
                    list.order = if let Some(Type::Bag(_)) = kind { Order::Sorted } else { list.order };
                    is_illegal.push(path.any(&list.pieces, is_outside)?);
                }
                (number, _) => is_illegal.push(is_outside(&number.clone().number()?)),
            }
            target.push(value);
        }
        if path.branch(&Cond::any(is_illegal))? {
            return Ok(None);
        }
        let gain = rule.gains.as_ref().map_or(Ok(0.into()), |gains| path.num(gains))?;
        let again = rule.again.as_ref().map_or(Ok(false), |again| path.holds(again))?;
        if again && game.has_turn {
            target[game.state.len()] = path.variables[game.state.len()].clone();
        }
        Ok(Some(Move { target, gain, again }))
    }

    /// What the claim makes a move worth to the mover; or the Grundy value that it leaves.
    fn worth(self, path: &mut Path<'_>, chosen: &Move) -> Run<Num> {
        let there = path.at(&chosen.target, |path| self.value(path))?;
        Ok(if chosen.again || self.is_grundy() {
            term::plus(&chosen.gain, there)
        } else {
            term::minus(&chosen.gain, there)
        })
    }

    /// The choices make a move by `rule` of which `test` holds.
    pub fn moves(
        self,
        path: &mut Path<'_>,
        rule: &MoveRule,
        test: impl FnOnce(&mut Path<'_>, &Move) -> Run<Cond>,
    ) -> Run<Cond> {
        self.chosen_move(path, rule)?.map_or(Ok(Cond::Const(false)), |chosen| test(path, &chosen))
    }

    /// The claim contradicts an ending, or gives a negative Grundy value.
    pub fn misjudges(self, path: &mut Path<'_>) -> Run<Cond> {
        let is_in_domain = self.is_in_domain(path)?;
        if !path.branch(&is_in_domain)? {
            return Ok(Cond::Const(false));
        }
        let value = self.value(path)?;
        Ok(match path.ending(&self.instance.rules().endings)? {
            Some(end) => term::compare(CmpOp::Ne, &value, end),
            None if self.is_grundy() => term::less(&value, 0),
            None => Cond::Const(false),
        })
    }

    /// The move leads out of the domain.
    pub fn escapes(self, path: &mut Path<'_>, chosen: &Move) -> Run<Cond> {
        Ok(path.at(&chosen.target, |path| self.is_in_domain(path))?.negated())
    }

    /// The move is better than the position's value; or it keeps the Grundy value.
    pub fn beats(self, path: &mut Path<'_>, chosen: &Move) -> Run<Cond> {
        let op = if self.is_grundy() { CmpOp::Eq } else { CmpOp::Gt };
        Ok(term::compare(op, &self.worth(path, chosen)?, self.value(path)?))
    }

    /// The move does not lower `ranking`.
    pub fn lingers(path: &mut Path<'_>, chosen: &Move, ranking: &[Descent]) -> Run<Cond> {
        let mut lowers = Cond::Const(false);
        for descent in ranking.iter().rev() {
            let (falls, stays) = path.descends(descent, &chosen.target)?;
            lowers = Cond::any([falls, Cond::all([stays, lowers])]);
        }
        Ok(lowers.negated())
    }

    /// Only a move can give the position its value, as being stuck would not; or `aim` is below its Grundy value.
    pub fn needs_a_move(self, path: &mut Path<'_>, aim: &Num) -> Run<Cond> {
        if !self.is_in_play(path)? {
            return Ok(Cond::Const(false));
        }
        let value = self.value(path)?;
        if self.is_grundy() {
            return Ok(term::less(aim, value));
        }
        let stuck = path
            .ending(&self.instance.rules().stuck)?
            .ok_or(lacking(words!("these `stuck` lines", "这些 `stuck` 行")))?;
        Ok(term::compare(CmpOp::Ne, &value, stuck))
    }

    /// A move could be worth less than the position's value, so having moves means having one that attains it.
    pub fn can_slip(self, path: &mut Path<'_>) -> Run<Cond> {
        Ok(match self.claim.claimed {
            _ if !self.is_in_play(path)? => Cond::Const(false),
            Claimed::Outcomes { .. } => term::compare(CmpOp::Gt, &self.value(path)?, lead(Outcome::Lose)),
            _ => Cond::Const(!self.is_grundy()),
        })
    }

    /// The move is worth the position's value; or it leaves the Grundy value `aim`.
    pub fn attains(self, path: &mut Path<'_>, chosen: &Move, aim: &Num) -> Run<Cond> {
        let aim = if self.is_grundy() { aim.clone() } else { self.value(path)? };
        Ok(term::equal(&self.worth(path, chosen)?, aim))
    }
}
