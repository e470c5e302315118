//! Endings and moves. What becomes of a move is up to a [`Visitor`].

use whowins_machine::Label;
use whowins_rules::{Clause, Ending, MoveRule, Outcome, PartRule, Set};

use super::clauses::Source;
use super::{Lowered, Lowerer, MOST_ITEMS, Scope, Value};
use crate::builder::{Claim, Range, Word};

/// The gains and payoffs that programs hand on. They leave room for flags beside them.
pub(crate) const POINTS: Range = Range::words(-(1 << 54), 1 << 54);

/// A legal move in a game without splits.
pub(crate) struct Move {
    /// The state variables after it, and their coordinates.
    pub values: Vec<Value>,
    pub target: Vec<Word>,
    pub gain: Word,
    /// 1 where the same player moves again, or else 0.
    pub again: Word,
}

/// Writes what is done with each move. In a game with splits every move is one, and is shown part by part. One that
/// turns out not to be legal is begun and never finished.
pub(crate) trait Visitor {
    fn single(&mut self, lowerer: &mut Lowerer<'_>, made: &Move) -> Lowered<()>;
    fn begin_split(&mut self, lowerer: &mut Lowerer<'_>);
    fn part(&mut self, lowerer: &mut Lowerer<'_>, target: &[Word]);
    fn finish_split(&mut self, lowerer: &mut Lowerer<'_>);
}

/// The range that a line begins by walking.
fn loop_of(rule: &MoveRule) -> Option<&Set> {
    if let Some(Clause::For(_, range @ Set::Range(..))) = rule.clauses.first() { Some(range) } else { None }
}

impl Lowerer<'_> {
    /// Makes the state variables stand for these values.
    pub fn enter(&mut self, variables: Vec<Value>) {
        self.scope = Scope { variables, depth: self.code.depth(), ..Scope::default() };
    }

    /// Writes some code about another position.
    pub fn at<T>(&mut self, variables: Vec<Value>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.scope);
        self.enter(variables);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// The mover's lead by a move, given the lead of the player to move at its target.
    pub fn lead_by(&mut self, made: &Move, there: Word) -> Word {
        let opposite = self.code.minus(0, there);
        let later = self.code.select(Claim::NonZero(made.again), there, opposite);
        self.code.plus(made.gain, later)
    }

    fn points(&mut self, points: Word) -> Word {
        self.code.check_at_most(POINTS.low, points);
        self.code.check_at_most(points, POINTS.high);
        if self.code.is_reached() { points } else { 0.into() }
    }

    /// Where one of the lines holds, shows `end` the lead of the player to move, and jumps to `over`. Without scores
    /// that is 1 for a win, 0 for a draw and -1 for a loss.
    pub fn endings(&mut self, lines: &[Ending], over: Label, mut end: impl FnMut(&mut Self, Word)) -> Lowered<()> {
        for line in lines {
            let next = self.code.label();
            self.jump_where(&line.condition, false, next)?;
            let lead = match (&line.payoff, line.outcome) {
                (Some(payoff), _) => self.number(payoff)?,
                (None, Outcome::Win) => 1.into(),
                (None, Outcome::Draw) => 0.into(),
                (None, Outcome::Lose) => (-1).into(),
            };
            let lead = self.points(lead);
            if self.code.is_reached() {
                end(self, lead);
            }
            self.code.jump(over);
            self.code.bind(next);
        }
        Ok(())
    }

    /// Shows `visitor` each legal move, maybe more than once.
    pub fn moves(&mut self, visitor: &mut dyn Visitor) -> Lowered<()> {
        let instance = self.shop.instance.clone();
        let has_splits = instance.rules().has_splits();
        let mut rules = instance.tightened_moves();
        while let Some(first) = rules.first() {
            let mut lower = |this: &mut Self, rule: &MoveRule, skipped: usize| {
                this.each_binding(&rule.clauses[skipped..], false, &mut |this, ()| {
                    let illegal = this.code.label();
                    if has_splits {
                        this.split(rule, visitor, illegal)?
                    } else {
                        this.single(rule, visitor, illegal)?
                    }
                    this.code.bind(illegal);
                    Ok(())
                })
            };
            let alike =
                rules.iter().take_while(|rule| loop_of(rule).is_some() && loop_of(rule) == loop_of(first)).count();
            let (group, later) = rules.split_at(alike.max(1));
            rules = later;
            // Lines that begin with the same short loop share it, and so what their guards work out.
            if alike > 1
                && let Some(source) = self.short_source(&first.clauses[0])?
            {
                self.walk(&source, &mut |this, member| {
                    group.iter().try_for_each(|rule| {
                        this.bind(&rule.clauses[0], member.clone())?;
                        lower(this, rule, 1)
                    })
                })?;
            } else {
                group.iter().try_for_each(|rule| lower(self, rule, 0))?;
            }
        }
        Ok(())
    }

    /// What a loop over a range walks, where that is short.
    fn short_source(&mut self, clause: &Clause) -> Lowered<Option<Source>> {
        let Source::Range(low, high) = self.source(clause, false)? else { return Ok(None) };
        let span = self.code.minus(high, low);
        Ok((self.code.range(span).high < MOST_ITEMS as i64).then_some(Source::Range(low, high)))
    }

    fn target(&mut self, part: &PartRule, illegal: Label) -> Lowered<Vec<Value>> {
        let values = part.target.iter().map(|coordinate| self.num(coordinate)).collect::<Lowered<Vec<_>>>()?;
        values.into_iter().enumerate().map(|(variable, value)| self.admitted(variable, value, illegal)).collect()
    }

    fn single(&mut self, rule: &MoveRule, visitor: &mut dyn Visitor, illegal: Label) -> Lowered<()> {
        let mut values = self.target(&rule.parts[0], illegal)?;
        let gain = rule.gains.as_ref().map_or(Ok(0.into()), |gains| self.number(gains))?;
        let gain = self.points(gain);
        let again = rule.again.as_ref().map_or(Ok(0.into()), |again| self.truth(again))?;
        if let (true, Some(Value::Word(turn))) = (self.shop.instance.game().has_turn, values.last_mut()) {
            let unchanged = self.code.minus(1, *turn);
            *turn = self.code.select(Claim::NonZero(again), unchanged, *turn);
        }
        match self.coordinates(&values)? {
            Some(target) => visitor.single(self, &Move { values, target, gain, again }),
            None => Ok(()),
        }
    }

    fn split(&mut self, rule: &MoveRule, visitor: &mut dyn Visitor, illegal: Label) -> Lowered<()> {
        visitor.begin_split(self);
        for part in &rule.parts {
            self.each_binding(part.each.as_slice(), true, &mut |this, ()| {
                let copies = part.copies.as_ref().map_or(Ok(1.into()), |copies| this.number(copies))?;
                let done = this.code.label();
                this.code.check(Claim::Natural(copies));
                this.code.jump_if(Claim::Zero(copies), done);
                let values = this.target(part, illegal)?;
                if let Some(target) = this.coordinates(&values)? {
                    // An even number of copies cancel, but only if play from them ends. So two stand for them.
                    visitor.part(this, &target);
                    let parity = this.code.remainder(copies, 2.into());
                    this.code.jump_if(Claim::NonZero(parity), done);
                    if this.code.is_reached() {
                        visitor.part(this, &target);
                    }
                }
                this.code.bind(done);
                Ok(())
            })?;
        }
        visitor.finish_split(self);
        Ok(())
    }
}
