//! Pieces of text in the rule language, which know when they need brackets.

use std::sync::Arc;

use whowins_rules::{Datum, Game};

use super::op::Op;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Tight,
}

/// An expression.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    text: Arc<str>,
    level: Level,
    /// The opposite condition, where it has a better form than `not`.
    denial: Option<(Arc<str>, Level)>,
    /// Where it is a difference: what is added, and what is subtracted.
    sides: Option<Arc<[Phrase; 2]>>,
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Phrase {
    pub fn new(text: impl AsRef<str>, level: Level) -> Phrase {
        Phrase { text: text.as_ref().into(), level, denial: None, sides: None }
    }

    /// A name, a call, or anything else that never needs brackets.
    pub fn tight(text: impl AsRef<str>) -> Phrase {
        Phrase::new(text, Level::Tight)
    }

    pub fn number(value: i64) -> Phrase {
        Phrase::new(value.to_string(), if value < 0 { Level::Product } else { Level::Tight })
    }

    pub fn quoted(letters: &str) -> Phrase {
        Phrase::tight(Datum::text(letters).to_string())
    }

    pub fn choice(test: &Phrase, yes: &Phrase, no: &Phrase) -> Phrase {
        Phrase::new(format!("if {} then {} else {no}", test.at(Level::Or), yes.at(Level::Or)), Level::Choice)
    }

    /// Its text where at least `level` is needed.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.to_string() }
    }

    pub fn denied_by(self, denial: Phrase) -> Phrase {
        Phrase { denial: Some((denial.text, denial.level)), ..self }
    }

    pub fn not(&self) -> Phrase {
        let plain = || (format!("not {}", self.at(Level::Tight)).into(), Level::Not);
        let (text, level) = self.denial.clone().unwrap_or_else(plain);
        Phrase { text, level, denial: Some((self.text.clone(), self.level)), sides: None }
    }

    pub fn and(&self, other: &Phrase) -> Phrase {
        self.joined("and", Level::And, other).denied_by(self.not().joined("or", Level::Or, &other.not()))
    }

    pub fn or(&self, other: &Phrase) -> Phrase {
        self.not().and(&other.not()).not()
    }

    /// Mixed `and` and `or` get brackets, which the language does not need but a reader does.
    fn joined(&self, word: &str, level: Level, other: &Phrase) -> Phrase {
        let side = |side: &Phrase| side.at(if side.level == level { level } else { Level::Not });
        Phrase::new(format!("{} {word} {}", side(self), side(other)), level)
    }

    pub fn minus(&self, other: &Phrase) -> Phrase {
        let sides = match self.sides.as_deref() {
            Some([added, subtracted]) => [added.clone(), Op::Add.phrase(subtracted, other)],
            None => [self.clone(), other.clone()],
        };
        let text = format!("{} - {}", self.at(Level::Sum), other.at(Level::Product));
        Phrase { sides: Some(Arc::new(sides)), ..Phrase::new(text, Level::Sum) }
    }

    /// That it compares so with `constant`. The parts of a difference go to their two sides.
    pub fn compared(&self, op: Op, constant: i64) -> Phrase {
        match self.sides.as_deref() {
            Some([added, subtracted]) => op.phrase(added, &subtracted.plus(constant)),
            None => op.phrase(self, &Phrase::number(constant)),
        }
    }

    pub fn plus(&self, constant: i64) -> Phrase {
        let op = if constant < 0 { Op::Sub } else { Op::Add };
        if constant == 0 { self.clone() } else { op.phrase(self, &Phrase::number(constant.abs())) }
    }

    pub fn times(&self, factor: i64) -> Phrase {
        if factor == 1 { self.clone() } else { Op::Mul.phrase(&Phrase::number(factor), self) }
    }

    /// Its text, with names that are free in `game` for the variables of its loops.
    pub fn finished(&self, game: &Game) -> String {
        super::names::named(&self.text, game)
    }
}
