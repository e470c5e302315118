//! Expressions back to the rule language, with no needless bracket.

use super::{BinOp, Clause, CmpOp, Cond, Num, Set, UnOp};
use crate::syntax::RESERVED;
use crate::text::is_word;
use crate::{Datum, Int};

/// Precedence, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    If,
    Or,
    And,
    Not,
    Compare,
    Upto,
    Range,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Negate,
    Power,
    Atom,
}

impl Level {
    pub(crate) fn tighter(self) -> Level {
        use Level::*;
        let order = [Or, And, Not, Compare, Upto, Range, BitOr, Xor, BitAnd, Shift, Sum, Product, Negate, Power];
        order.into_iter().find(|&level| level > self).unwrap_or(Atom)
    }
}

impl BinOp {
    /// Its symbol, or its name where it is a function.
    pub fn sign(self) -> &'static str {
        match self {
            BinOp::Add => "+",
            BinOp::Sub => "-",
            BinOp::Mul => "*",
            BinOp::Div => "//",
            BinOp::Mod => "%",
            BinOp::Pow => "**",
            BinOp::Shl => "<<",
            BinOp::Shr => ">>",
            BinOp::And => "&",
            BinOp::Or => "|",
            BinOp::Xor => "xor",
            BinOp::Min => "min",
            BinOp::Max => "max",
            BinOp::Gcd => "gcd",
            BinOp::Zeros => "zeros",
        }
    }

    pub(crate) fn from_sign(sign: &str) -> Option<BinOp> {
        use BinOp::*;
        let sign = if sign == "/" { "//" } else { sign };
        [Add, Sub, Mul, Div, Mod, Pow, Shl, Shr, And, Or, Xor].into_iter().find(|op| op.sign() == sign)
    }

    pub(crate) fn level(self) -> Level {
        match self {
            BinOp::Add | BinOp::Sub => Level::Sum,
            BinOp::Mul | BinOp::Div | BinOp::Mod => Level::Product,
            BinOp::Pow => Level::Power,
            BinOp::Shl | BinOp::Shr => Level::Shift,
            BinOp::And => Level::BitAnd,
            BinOp::Or => Level::BitOr,
            BinOp::Xor => Level::Xor,
            BinOp::Min | BinOp::Max | BinOp::Gcd | BinOp::Zeros => Level::Atom,
        }
    }
}

impl CmpOp {
    /// Its symbol.
    pub fn sign(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// The names that an expression's indices stand for.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Those of `Num::Var`.
    pub variables: Vec<String>,
    /// Those of `Num::Param` and `Set::Param`.
    pub params: Vec<String>,
    /// Those of `Num::Local`.
    pub locals: Vec<String>,
    /// The variable that is `turn`, and the players that are its values.
    pub turn: Option<(usize, [String; 2])>,
}

/// A player's name as the rules can write it: bare where it is one word, else in quotes.
pub(crate) fn written_player(name: &str) -> String {
    if is_word(name) && !RESERVED.contains(&name) { name.to_owned() } else { quoted(name) }
}

/// `text` as a string of the rule language.
fn quoted(text: &str) -> String {
    Datum::text(text).to_string()
}

/// Text, and how loosely its outermost operator binds.
pub(super) type Text = (String, Level);

/// Where nothing stands beside it, no brackets are needed.
pub(super) fn bare((text, _): Text) -> String {
    text
}

pub(super) fn within((text, level): Text, least: Level) -> String {
    if level < least { format!("({text})") } else { text }
}

pub(super) fn call(name: &str, arguments: impl IntoIterator<Item = String>) -> Text {
    (format!("{name}({})", arguments.into_iter().collect::<Vec<_>>().join(", ")), Level::Atom)
}

pub(super) fn name(names: &[String], index: usize, prefix: &str) -> Text {
    (names.get(index).cloned().unwrap_or_else(|| format!("{prefix}{index}")), Level::Atom)
}

impl Names {
    /// A number as text.
    pub fn num(&self, num: &Num) -> String {
        bare(self.number(num))
    }

    /// A condition as text.
    pub fn cond(&self, cond: &Cond) -> String {
        bare(self.condition(cond))
    }

    /// A set as text.
    pub fn set(&self, set: &Set) -> String {
        bare(self.members(set))
    }

    /// A run of clauses as text, each after a space.
    pub fn clauses(&self, clauses: &[Clause]) -> String {
        let clause = |clause: &Clause| match clause {
            Clause::For(slot, set) => format!(" for {} in {}", bare(name(&self.locals, *slot, "k")), self.set(set)),
            Clause::Each(pattern, members) => format!(" for {} in {}", self.pattern(pattern), self.data(members)),
            Clause::If(test) => format!(" if {}", self.cond(test)),
        };
        clauses.iter().map(clause).collect()
    }

    pub(super) fn choice(&self, test: &Cond, yes: Text, no: Text) -> Text {
        (
            format!("if {} then {} else {}", within(self.condition(test), Level::Or), within(yes, Level::Or), bare(no)),
            Level::If,
        )
    }

    pub(super) fn number(&self, num: &Num) -> Text {
        match num {
            Num::Const(value) => (value.to_string(), if value.is_negative() { Level::Negate } else { Level::Atom }),
            Num::Var(index) => name(&self.variables, *index, "x"),
            Num::Local(slot) => name(&self.locals, *slot, "k"),
            Num::Param(index) => name(&self.params, *index, "p"),
            Num::Let(named) => (named.name.clone(), Level::Atom),
            Num::Unary(UnOp::Neg, a, _) => (format!("-{}", within(self.number(a), Level::Power)), Level::Negate),
            Num::Unary(UnOp::Abs, a, _) => call("abs", [self.num(a)]),
            Num::Unary(UnOp::Isqrt, a, _) => call("isqrt", [self.num(a)]),
            Num::Unary(UnOp::Popcount, a, _) => call("popcount", [self.num(a)]),
            Num::Binary(op @ (BinOp::Min | BinOp::Max), ..) => {
                let mut first = num;
                let mut rest = Vec::new();
                while let Num::Binary(inner, a, b, _) = first
                    && inner == op
                {
                    rest.push(self.num(b));
                    first = a;
                }
                call(op.sign(), [self.num(first)].into_iter().chain(rest.into_iter().rev()))
            }
            Num::Binary(BinOp::Zeros, a, base, _) if **base == Num::from(2) => call("zeros", [self.num(a)]),
            Num::Binary(op @ (BinOp::Gcd | BinOp::Zeros), a, b, _) => call(op.sign(), [self.num(a), self.num(b)]),
            Num::Binary(op, a, b, _) => {
                let level = op.level();
                let (left, right) =
                    if *op == BinOp::Pow { (Level::Atom, Level::Negate) } else { (level, level.tighter()) };
                // Few readers know how bit operations rank against each other and against sums.
                let side = |(text, own): Text, least| {
                    let unclear = level < Level::Sum && own != level && own < Level::Negate;
                    within((text, own), if unclear { Level::Atom } else { least })
                };
                (format!("{} {} {}", side(self.number(a), left), op.sign(), side(self.number(b), right)), level)
            }
            Num::If(test, yes, no) => self.choice(test, self.number(yes), self.number(no)),
            Num::Least(set, _) => call("min", [self.set(set)]),
            Num::Greatest(set, _) => call("max", [self.set(set)]),
            Num::Of(data) => self.value(data),
        }
    }

    fn player(&self, variable: &Num, value: &Num) -> Option<String> {
        let (turn, players) = self.turn.as_ref()?;
        let name = players.get(value.constant()?.to_usize()?).filter(|_| *variable == Num::Var(*turn))?;
        let is_hidden = [&self.variables, &self.params, &self.locals].iter().any(|names| names.contains(name));
        Some(if is_hidden { quoted(name) } else { written_player(name) })
    }

    pub(super) fn condition(&self, cond: &Cond) -> Text {
        let operand = |num: &Num| within(self.number(num), Level::Upto);
        let member = |a: &Num, sign: &str, set: &Set| {
            (format!("{} {sign} {}", operand(a), within(self.members(set), Level::Upto)), Level::Compare)
        };
        let joined = |items: &[Cond], word: &str| {
            items.iter().map(|item| within(self.condition(item), Level::Not)).collect::<Vec<_>>().join(word)
        };
        match cond {
            Cond::Const(value) => (value.to_string(), Level::Atom),
            Cond::Let(named) => (named.name.clone(), Level::Atom),
            Cond::Not(inner) => match inner.as_ref() {
                Cond::In(a, set) => member(a, "not in", set),
                _ => (format!("not {}", within(self.condition(inner), Level::Atom)), Level::Not),
            },
            Cond::And(items) => (joined(items, " and "), Level::And),
            Cond::Or(items) => (joined(items, " or "), Level::Or),
            Cond::Compare(op, a, b) => {
                let side = |this, other| self.player(other, this).unwrap_or_else(|| operand(this));
                (format!("{} {} {}", side(a, b), op.sign(), side(b, a)), Level::Compare)
            }
            Cond::In(a, set) => member(a, "in", set),
            Cond::If(test, yes, no) => self.choice(test, self.condition(yes), self.condition(no)),
            Cond::Of(data) => self.value(data),
        }
    }

    fn range(&self, low: &Num, high: &Num) -> Text {
        (
            format!("{}..{}", within(self.number(low), Level::BitOr), within(self.number(high), Level::BitOr)),
            Level::Range,
        )
    }

    pub(super) fn members(&self, set: &Set) -> Text {
        let atom = |text: &str| (text.to_owned(), Level::Atom);
        match set {
            Set::Const(known) => match known.runs() {
                [(low, high)] if high - low > Int::ONE => (format!("{low}..{high}"), Level::Range),
                _ => atom(&known.to_string()),
            },
            Set::Param(index) => name(&self.params, *index, "p"),
            Set::Let(named) => atom(&named.name),
            Set::Range(low, high) => self.range(low, high),
            Set::List(items) => {
                let item = |(low, high): &(Num, Option<Num>)| {
                    high.as_ref().map_or_else(|| self.num(low), |high| bare(self.range(low, high)))
                };
                atom(&format!("{{{}}}", items.iter().map(item).collect::<Vec<_>>().join(", ")))
            }
            Set::Comprehension(item, clauses) => atom(&format!("{{{}{}}}", self.num(item), self.clauses(clauses))),
            Set::Divisors(of, _) => call("divisors", [self.num(of)]),
            Set::Digits(of, base, _) if *base == Num::from(10) => call("digits", [self.num(of)]),
            Set::Digits(of, base, _) => call("digits", [self.num(of), self.num(base)]),
            Set::Squares => atom("squares"),
            Set::Primes(_) => atom("primes"),
            Set::Fibonacci => atom("fibonacci"),
            Set::Powers(base, _) => call("powers", [self.num(base)]),
            Set::Upto(set, cap) => (
                format!("{} upto {}", within(self.members(set), Level::Upto), within(self.number(cap), Level::BitOr)),
                Level::Upto,
            ),
            Set::If(test, yes, no) => self.choice(test, self.members(yes), self.members(no)),
            Set::Of(data) => self.value(data),
        }
    }
}
