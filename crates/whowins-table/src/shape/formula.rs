//! Clauses as a Boolean combination of linear inequalities, with the loops' variables left free.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Int, Linear, Num, Set, UnOp};

/// An exact translation, over variables and `for` variables only.
#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// The form is at most zero.
    AtMost(Linear),
    /// The form is zero.
    Zero(Linear),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

pub(super) fn variable(atom: Num) -> Linear {
    Linear::of(&atom)
}

pub(super) fn constant(value: impl Into<Int>) -> Linear {
    Linear { terms: Vec::new(), constant: value.into() }
}

pub(super) fn minus(a: Linear, b: &Linear) -> Linear {
    a.plus(b, &Int::from(-1))
}

/// The linear form of `num`, if it has no atoms but variables.
pub(super) fn affine(num: &Num) -> Option<Linear> {
    Some(Linear::of(num)).filter(|form| form.terms.iter().all(|term| is_variable(&term.0)))
}

fn is_variable(atom: &Num) -> bool {
    matches!(atom, Num::Var(_) | Num::Local(_))
}

/// `form` with `value` for `atom`.
pub(super) fn replaced(form: &Linear, atom: &Num, value: &Linear) -> Linear {
    form.clone().plus(&minus(value.clone(), &variable(atom.clone())), &form.coefficient(atom))
}

/// The value of `atom` that makes `form` zero, where its coefficient is 1 or -1.
pub(super) fn solved(form: &Linear, atom: &Num) -> Option<Linear> {
    let sign = Some(form.coefficient(atom)).filter(|sign| sign.abs() == Int::ONE)?;
    Some(variable(atom.clone()).plus(form, &-&sign))
}

impl Formula {
    /// When all the clauses hold. They must be unable to fail.
    pub fn of(clauses: &[Clause]) -> Option<Formula> {
        let mut translator = Translator { fuel: 20_000 };
        let clause = |clause: &Clause| match clause {
            Clause::For(slot, set) => translator.member(&variable(Num::Local(*slot)), set),
            Clause::If(test) => translator.cond(test),
        };
        clauses.iter().map(clause).collect::<Option<_>>().map(Formula::All)
    }

    fn negated(self) -> Formula {
        let above = |form: &Linear| Formula::AtMost(minus(constant(1), form));
        match self {
            Formula::AtMost(form) => above(&form),
            Formula::Zero(form) => Formula::Any(vec![above(&form), above(&minus(constant(0), &form))]),
            Formula::All(items) => Formula::Any(items.into_iter().map(Formula::negated).collect()),
            Formula::Any(items) => Formula::All(items.into_iter().map(Formula::negated).collect()),
        }
    }

    /// The formula with `value` for `atom`.
    #[must_use]
    pub fn with(&self, atom: &Num, value: &Linear) -> Formula {
        let each = |items: &[Formula]| items.iter().map(|item| item.with(atom, value)).collect();
        match self {
            Formula::AtMost(form) => Formula::AtMost(replaced(form, atom, value)),
            Formula::Zero(form) => Formula::Zero(replaced(form, atom, value)),
            Formula::All(items) => Formula::All(each(items)),
            Formula::Any(items) => Formula::Any(each(items)),
        }
    }

    /// Whether one of its conditions is false by its constants alone.
    pub fn is_false(&self) -> bool {
        match self {
            Formula::AtMost(form) | Formula::Zero(form) => form.terms.is_empty() && self.over_naturals() == Some(false),
            Formula::All(items) => items.iter().any(Formula::is_false),
            Formula::Any(items) => items.iter().all(Formula::is_false),
        }
    }

    /// Its linear forms.
    pub fn forms(&self) -> Vec<&Linear> {
        match self {
            Formula::AtMost(form) | Formula::Zero(form) => vec![form],
            Formula::All(items) | Formula::Any(items) => items.iter().flat_map(Formula::forms).collect(),
        }
    }

    /// Forms that are zero wherever it holds.
    pub fn equations(&self) -> Vec<&Linear> {
        match self {
            Formula::Zero(form) => vec![form],
            Formula::All(items) => items.iter().flat_map(Formula::equations).collect(),
            Formula::Any(items) if items.len() == 1 => items[0].equations(),
            _ => Vec::new(),
        }
    }

    /// Whether it holds, or fails, for all natural values of its variables, as far as the signs in each form show.
    pub fn over_naturals(&self) -> Option<bool> {
        let at_most = |form: &Linear, sign: i64| {
            let signs = || form.terms.iter().map(|term| term.1.is_negative() == (sign > 0));
            let holds = &form.constant * &sign.into() <= Int::ZERO;
            signs().all(|falls| falls == holds).then_some(holds)
        };
        let join = |items: &mut dyn Iterator<Item = Option<bool>>, all: bool| {
            let items: Vec<Option<bool>> = items.collect();
            if items.contains(&Some(!all)) { Some(!all) } else { Some(all).filter(|_| !items.contains(&None)) }
        };
        match self {
            Formula::AtMost(form) => at_most(form, 1),
            Formula::Zero(form) => join(&mut [at_most(form, 1), at_most(form, -1)].into_iter(), true),
            Formula::All(items) => join(&mut items.iter().map(Formula::over_naturals), true),
            Formula::Any(items) => join(&mut items.iter().map(Formula::over_naturals), false),
        }
    }
}

struct Translator {
    /// Nested `min`, `max` and `if` multiply the size.
    fuel: usize,
}

impl Translator {
    fn choice(&mut self, test: &Cond, yes: Formula, no: Formula) -> Option<Formula> {
        let holds = self.cond(test)?;
        let fails = self.cond(test)?.negated();
        Some(Formula::Any(vec![Formula::All(vec![holds, yes]), Formula::All(vec![fails, no])]))
    }

    /// `form <= 0`.
    fn at_most(&mut self, form: &Linear) -> Option<Formula> {
        self.fuel = self.fuel.checked_sub(1)?;
        let Some((atom, by)) = form.terms.iter().find(|term| !is_variable(&term.0)) else {
            return Some(Formula::AtMost(form.clone()));
        };
        let mut with = |value: &Num| self.at_most(&replaced(form, atom, &Linear::of(value)));
        let either = |is_least: bool, both: Vec<Formula>| {
            if is_least == by.is_negative() { Formula::All(both) } else { Formula::Any(both) }
        };
        match atom {
            Num::Binary(op @ (BinOp::Min | BinOp::Max), a, b, _) => {
                Some(either(*op == BinOp::Min, vec![with(a)?, with(b)?]))
            }
            Num::Unary(UnOp::Abs, a, _) => Some(either(false, vec![with(a)?, with(&a.clone().apply(UnOp::Neg))?])),
            Num::If(test, yes, no) => {
                let yes = with(yes)?;
                let no = with(no)?;
                self.choice(test, yes, no)
            }
            Num::Binary(op @ (BinOp::Div | BinOp::Shr), top, bottom, _) if by.abs() == Int::ONE => {
                let bottom = bottom.constant()?;
                let bottom = if *op == BinOp::Div {
                    bottom.clone()
                } else {
                    Int::ONE.shifted_left(bottom.to_u64().filter(|&by| by < 64)?)
                };
                // top // d <= r exactly when top <= d r + d - 1, and top // d >= r exactly when top >= d r.
                let slack = if by.is_negative() { Int::ZERO } else { &Int::ONE - &bottom };
                let scaled =
                    constant(slack).plus(&replaced(form, atom, &constant(0)), &bottom).plus(&Linear::of(top), by);
                if bottom > Int::ZERO { self.at_most(&scaled) } else { None }
            }
            _ => None,
        }
    }

    fn zero(&mut self, form: Linear) -> Option<Formula> {
        if form.terms.iter().all(|term| is_variable(&term.0)) {
            self.fuel = self.fuel.checked_sub(1)?;
            return Some(Formula::Zero(form));
        }
        Some(Formula::All(vec![self.at_most(&form)?, self.at_most(&minus(constant(0), &form))?]))
    }

    fn cond(&mut self, cond: &Cond) -> Option<Formula> {
        Some(match cond {
            Cond::Const(holds) => Formula::AtMost(constant(i64::from(!holds))),
            Cond::Let(named) => self.cond(&named.body)?,
            Cond::Not(inner) => self.cond(inner)?.negated(),
            Cond::And(items) => Formula::All(items.iter().map(|item| self.cond(item)).collect::<Option<_>>()?),
            Cond::Or(items) => Formula::Any(items.iter().map(|item| self.cond(item)).collect::<Option<_>>()?),
            Cond::Compare(op, a, b) => {
                let excess = minus(Linear::of(a), &Linear::of(b));
                let lack = minus(Linear::of(b), &Linear::of(a));
                match op {
                    CmpOp::Eq => self.zero(excess)?,
                    CmpOp::Ne => self.zero(excess)?.negated(),
                    CmpOp::Le => self.at_most(&excess)?,
                    CmpOp::Gt => self.at_most(&excess)?.negated(),
                    CmpOp::Ge => self.at_most(&lack)?,
                    CmpOp::Lt => self.at_most(&lack)?.negated(),
                }
            }
            Cond::In(value, set) => self.member(&Linear::of(value), set)?,
            Cond::If(test, yes, no) => {
                let yes = self.cond(yes)?;
                let no = self.cond(no)?;
                self.choice(test, yes, no)?
            }
        })
    }

    fn between(&mut self, value: &Linear, low: &Num, high: &Num) -> Option<Formula> {
        let above_low = minus(value.clone(), &Linear::of(low));
        let above_high = minus(value.clone(), &Linear::of(high));
        if low == high {
            return self.zero(above_low);
        }
        Some(Formula::All(vec![self.at_most(&minus(constant(0), &above_low))?, self.at_most(&above_high)?]))
    }

    fn member(&mut self, value: &Linear, set: &Set) -> Option<Formula> {
        Some(match set.plain() {
            Set::Const(known) => {
                let runs = known
                    .runs()
                    .iter()
                    .map(|(low, high)| self.between(value, &low.clone().into(), &high.clone().into()));
                Formula::Any(runs.collect::<Option<_>>()?)
            }
            Set::Range(low, high) => self.between(value, low, high)?,
            Set::List(items) => {
                let items = items.iter().map(|(low, high)| self.between(value, low, high.as_ref().unwrap_or(low)));
                Formula::Any(items.collect::<Option<_>>()?)
            }
            Set::Upto(inner, cap) => {
                Formula::All(vec![self.member(value, inner)?, self.at_most(&minus(value.clone(), &Linear::of(cap)))?])
            }
            Set::If(test, yes, no) => {
                let yes = self.member(value, yes)?;
                let no = self.member(value, no)?;
                self.choice(test, yes, no)?
            }
            _ => return None,
        })
    }
}
