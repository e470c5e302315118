//! Jumps, checks and choices. Each tells the code behind it what it has shown, and is left out where that is known.

use whowins_machine::{Label, Op, Relation, Test};

use super::knowledge::Point;
use super::{Builder, Claim, Range, Word};

impl Builder {
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    fn arrive(&mut self, label: Label) {
        let here = self.knowledge.here();
        let met = match self.labels[label.0 as usize] {
            _ if label == self.failure => self.knowledge.root(),
            Some(earlier) => self.knowledge.meeting(earlier, here),
            None => here,
        };
        self.labels[label.0 as usize] = Some(met);
    }

    /// Sets a label here, after all the jumps to it.
    pub fn bind(&mut self, label: Label) {
        if self.labels[label.0 as usize].is_some() && self.is_reached {
            self.arrive(label);
        }
        if let Some(point) = self.labels[label.0 as usize] {
            self.knowledge.go_to(point);
            self.is_reached = true;
            self.push(Op::Label(label));
        }
    }

    pub fn jump(&mut self, label: Label) {
        if self.is_reached {
            self.arrive(label);
            self.push(Op::Jump(label));
            self.is_reached = false;
        }
    }

    /// Whether a claim holds, where that is known.
    pub fn decide(&self, claim: Claim) -> Option<bool> {
        let (Claim::Natural(word) | Claim::Zero(word) | Claim::NonZero(word)) = claim;
        let Range { low, high } = self.range(word);
        match claim {
            Claim::Natural(_) => (low >= 0 || high < 0).then_some(low >= 0),
            _ if low > 0 || high < 0 => Some(matches!(claim, Claim::NonZero(_))),
            _ => (low == high).then_some(matches!(claim, Claim::Zero(_))),
        }
    }

    /// Takes a claim to hold from here on.
    pub fn assume(&mut self, claim: Claim) {
        match claim {
            Claim::Natural(word) => self.knowledge.learn(word),
            Claim::Zero(word) => {
                let opposite = self.minus(0, word);
                self.knowledge.learn(word);
                self.knowledge.learn(opposite);
            }
            Claim::NonZero(word) => {
                let range = self.range(word);
                if range.low == 0 || range.high == 0 {
                    let positive = if range.low == 0 { self.less(0, word) } else { self.less(word, 0) };
                    self.assume(positive);
                }
            }
        }
    }

    fn test(&mut self, claim: Claim) -> Test {
        let (relation, word) = match claim {
            Claim::Natural(word) => (Relation::AtLeast, word),
            Claim::Zero(word) => (Relation::Equal, word),
            Claim::NonZero(word) => (Relation::Unequal, word),
        };
        let is_order = relation == Relation::AtLeast;
        match (word.terms(), word.offset) {
            (&[(a, 1), (b, -1)] | &[(b, -1), (a, 1)], 0) => Test { relation, a: a.into(), b: b.into() },
            (&[(a, 1), (b, -1)] | &[(b, -1), (a, 1)], -1) if is_order => {
                Test { relation: Relation::Less, a: b.into(), b: a.into() }
            }
            (&[(b, -1)], offset) => Test { relation, a: offset.into(), b: b.into() },
            (_, offset) => Test { relation, a: self.operand(word.without_offset()), b: (-offset).into() },
        }
    }

    pub fn jump_if(&mut self, claim: Claim, label: Label) {
        if let Claim::Zero(word) | Claim::NonZero(word) = claim
            && let &[(register, sign @ (1 | -1))] = word.terms()
        {
            self.thresholds.push((register.into(), -sign * word.offset));
        }
        match self.decide(claim) {
            Some(true) => self.jump(label),
            None if self.is_reached => {
                let test = self.test(claim);
                let contrary = self.not(claim);
                let before = self.knowledge.here();
                if label != self.failure {
                    self.assume(claim);
                }
                self.arrive(label);
                self.knowledge.go_to(before);
                self.push(Op::JumpIf(test, label));
                self.assume(contrary);
            }
            _ => {}
        }
    }

    /// Jumps where a word has one value, which need not be a number.
    pub fn jump_if_equal(&mut self, word: Word, value: i64, label: Label) {
        if self.is_reached {
            let test = Test { relation: Relation::Equal, a: self.operand(word), b: value.into() };
            self.arrive(label);
            self.push(Op::JumpIf(test, label));
        }
    }

    pub fn jump_unless(&mut self, claim: Claim, label: Label) {
        let contrary = self.not(claim);
        self.jump_if(contrary, label);
    }

    /// Where failed checks lead. Nothing is known there.
    pub fn failure(&self) -> Label {
        self.failure
    }

    /// Whether any check so far may fail.
    pub fn may_fail(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::Jump(label) | Op::JumpIf(_, label) if *label == self.failure))
    }

    /// Sets the label of failed checks here, where nothing else leads, and takes `point` to have been passed.
    pub fn bind_failure(&mut self, point: Point) {
        self.bind(self.failure);
        self.knowledge.go_to(point);
        self.rare();
    }

    pub fn fail(&mut self) {
        self.jump(self.failure);
    }

    /// Fails unless `claim` holds.
    pub fn check(&mut self, claim: Claim) {
        self.jump_unless(claim, self.failure);
    }

    /// `if claim then yes else no`, with both worked out.
    pub fn select(&mut self, claim: Claim, yes: impl Into<Word>, no: impl Into<Word>) -> Word {
        let (yes, no) = (yes.into(), no.into());
        match self.decide(claim) {
            Some(holds) => return if holds { yes } else { no },
            None if yes == no => return yes,
            None => {}
        }
        let contrary = self.not(claim);
        let [if_yes, if_no] = [(claim, yes), (contrary, no)].map(|(claim, word)| {
            let before = self.bookmark();
            self.assume(claim);
            let range = self.range(word);
            self.rewind(before);
            range
        });
        let (test, yes, no) = (self.test(claim), self.operand(yes), self.operand(no));
        self.pure(if_yes.hull(&if_no), |to| Op::Select { to, test, yes, no }).into()
    }
}
