//! Clauses as a Boolean combination of linear inequalities, with the loops' variables left free.
//!
//! The translation is exact, or there is none. That sets it apart from [`Facts`](crate::Facts), which may drop any
//! condition: a shape must have the same moves as the rules, no more and no fewer. Both bound their forms in one way.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Int, Linear, Num, Set, UnOp};

use crate::Interval;
use crate::effort::Effort;
use crate::linear::{Algebra, constant, difference, is_variable, slack};

/// Nested `min`, `max` and `if` multiply the size of a formula.
const MOST_FORMS: usize = 20_000;
/// The steps that it takes to make or to copy one form.
const FORM_STEPS: u64 = 10;

/// A condition whose atoms are all variables.
#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// The form is at least zero.
    Natural(Linear),
    /// The form is zero.
    Zero(Linear),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    /// When all the clauses hold. They must be unable to fail.
    pub fn of(clauses: &[Clause], effort: &Effort) -> Option<Formula> {
        let mut translator = Translator { forms_left: MOST_FORMS, effort };
        let translate = |clause: &Clause| match clause {
            Clause::For(slot, set) => translator.member(&Num::Local(*slot), set),
            Clause::If(test) => translator.cond(test),
            Clause::Each(..) => None,
        };
        Some(Formula::All(clauses.iter().map(translate).collect::<Option<_>>()?))
    }

    fn negated(self) -> Formula {
        let negative = |form: &Linear| Formula::Natural(form.negate().offset(-1));
        match self {
            Formula::Natural(form) => negative(&form),
            Formula::Zero(form) => Formula::Any(vec![negative(&form), negative(&form.negate())]),
            Formula::All(items) => Formula::Any(items.into_iter().map(Formula::negated).collect()),
            Formula::Any(items) => Formula::All(items.into_iter().map(Formula::negated).collect()),
        }
    }

    /// The formula with `value` in place of `variable`.
    pub fn assign(&self, variable: &Num, value: &Linear, effort: &Effort) -> Option<Formula> {
        effort.spend(FORM_STEPS)?;
        let each = |items: &[Formula]| -> Option<Vec<Formula>> {
            items.iter().map(|item| item.assign(variable, value, effort)).collect()
        };
        Some(match self {
            Formula::Natural(form) => Formula::Natural(form.assign(variable, value)),
            Formula::Zero(form) => Formula::Zero(form.assign(variable, value)),
            Formula::All(items) => Formula::All(each(items)?),
            Formula::Any(items) => Formula::Any(each(items)?),
        })
    }

    /// The formula in which the natural values of `variable` stand for `first`, `first + 1`, …
    pub fn upwards_from(&self, variable: &Num, first: usize, effort: &Effort) -> Option<Formula> {
        self.assign(variable, &Linear::of(variable).offset(first), effort)
    }

    /// The formula in which they stand for -1, -2, …
    pub fn below_zero(&self, variable: &Num, effort: &Effort) -> Option<Formula> {
        self.assign(variable, &Linear::of(variable).negate().offset(-1), effort)
    }

    /// Whether one of its conditions is false by its constants alone.
    pub fn is_false(&self) -> bool {
        match self {
            Formula::Natural(form) | Formula::Zero(form) => form.terms.is_empty() && self.never_holds(),
            Formula::All(items) => items.iter().any(Formula::is_false),
            Formula::Any(items) => items.iter().all(Formula::is_false),
        }
    }

    /// How many forms it has.
    pub fn size(&self) -> usize {
        match self {
            Formula::Natural(_) | Formula::Zero(_) => 1,
            Formula::All(items) | Formula::Any(items) => items.iter().map(Formula::size).sum(),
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

    /// Whether the range of each form shows that it holds for all natural values of its variables.
    pub fn always_holds(&self) -> bool {
        match self {
            Formula::Natural(form) => over_naturals(form).at_least(0),
            Formula::Zero(form) => over_naturals(form).only() == Some(&Int::ZERO),
            Formula::All(items) => items.iter().all(Formula::always_holds),
            Formula::Any(items) => items.iter().any(Formula::always_holds),
        }
    }

    /// Whether it shows that it holds for none.
    pub fn never_holds(&self) -> bool {
        match self {
            Formula::Natural(form) => over_naturals(form).at_most(-1),
            Formula::Zero(form) => !over_naturals(form).contains(&0.into()),
            Formula::All(items) => items.iter().any(Formula::never_holds),
            Formula::Any(items) => items.iter().all(Formula::never_holds),
        }
    }
}

fn over_naturals(form: &Linear) -> Interval {
    form.range(|_| Interval::NATURALS)
}

struct Translator<'a> {
    forms_left: usize,
    effort: &'a Effort,
}

impl Translator<'_> {
    fn count(&mut self, form: &Linear) -> Option<()> {
        self.forms_left = self.forms_left.checked_sub(1)?;
        self.effort.spend(FORM_STEPS * (1 + form.terms.len() as u64))
    }

    fn choice(&mut self, test: &Cond, yes: Formula, no: Formula) -> Option<Formula> {
        let holds = self.cond(test)?;
        let fails = self.cond(test)?.negated();
        Some(Formula::Any(vec![Formula::All(vec![holds, yes]), Formula::All(vec![fails, no])]))
    }

    /// `form >= 0`, with one atom after another written out in cases.
    fn natural(&mut self, form: &Linear) -> Option<Formula> {
        self.count(form)?;
        let Some((atom, coefficient)) = form.terms.iter().find(|(atom, _)| !is_variable(atom)) else {
            return Some(Formula::Natural(form.clone()));
        };
        let mut where_it_is = |value: &Num| self.natural(&form.assign(atom, &Linear::of(value)));
        // A sum with a minimum in it is natural if it is so with both operands, and one with a maximum if with either.
        let join = |op: BinOp, cases: Vec<Formula>| {
            if (op == BinOp::Min) != coefficient.is_negative() { Formula::All(cases) } else { Formula::Any(cases) }
        };
        match atom {
            Num::Binary(op @ (BinOp::Min | BinOp::Max), a, b, _) => {
                Some(join(*op, vec![where_it_is(a)?, where_it_is(b)?]))
            }
            Num::Unary(UnOp::Abs, a, _) => {
                Some(join(BinOp::Max, vec![where_it_is(a)?, where_it_is(&a.clone().apply(UnOp::Neg))?]))
            }
            Num::If(test, yes, no) => {
                let yes = where_it_is(yes)?;
                let no = where_it_is(no)?;
                self.choice(test, yes, no)
            }
            Num::Binary(op @ (BinOp::Div | BinOp::Shr), dividend, by, _) if coefficient.abs() == Int::ONE => {
                let divisor = positive_divisor(*op, by)?;
                // x // d >= -r exactly when x + d r >= 0, and x // d <= r exactly when d r + d - 1 - x >= 0.
                let rounding = if coefficient.is_negative() { &divisor - 1 } else { Int::ZERO };
                let multiplied = form.omit(atom).scale(&divisor).plus(&Linear::of(dividend), coefficient);
                self.natural(&multiplied.offset(rounding))
            }
            _ => None,
        }
    }

    fn equal(&mut self, a: &Num, b: &Num) -> Option<Formula> {
        let form = difference(a, b);
        if form.is_over_variables() {
            self.count(&form)?;
            return Some(Formula::Zero(form));
        }
        Some(Formula::All(vec![self.natural(&form)?, self.natural(&form.negate())?]))
    }

    fn compare(&mut self, a: &Num, op: CmpOp, b: &Num) -> Option<Formula> {
        match slack(a, op, b) {
            Some(slack) => self.natural(&slack),
            None if op == CmpOp::Eq => self.equal(a, b),
            None => Some(self.equal(a, b)?.negated()),
        }
    }

    fn cond(&mut self, cond: &Cond) -> Option<Formula> {
        Some(match cond {
            Cond::Const(holds) => self.natural(&constant(if *holds { 0 } else { -1 }))?,
            Cond::Let(named) => self.cond(&named.body)?,
            Cond::Not(inner) => self.cond(inner)?.negated(),
            Cond::And(items) => Formula::All(items.iter().map(|item| self.cond(item)).collect::<Option<_>>()?),
            Cond::Or(items) => Formula::Any(items.iter().map(|item| self.cond(item)).collect::<Option<_>>()?),
            Cond::Compare(op, a, b) => self.compare(a, *op, b)?,
            Cond::In(value, set) => self.member(value, set)?,
            Cond::Of(_) => return None,
            Cond::If(test, yes, no) => {
                let yes = self.cond(yes)?;
                let no = self.cond(no)?;
                self.choice(test, yes, no)?
            }
        })
    }

    fn between(&mut self, value: &Num, low: &Num, high: &Num) -> Option<Formula> {
        if low == high {
            return self.equal(value, low);
        }
        Some(Formula::All(vec![self.compare(value, CmpOp::Ge, low)?, self.compare(value, CmpOp::Le, high)?]))
    }

    fn member(&mut self, value: &Num, set: &Set) -> Option<Formula> {
        self.count(&constant(0))?;
        Some(match set.plain() {
            Set::Const(known) => {
                let in_run = |(low, high): &(Int, Int)| self.between(value, &low.clone().into(), &high.clone().into());
                Formula::Any(known.runs().iter().map(in_run).collect::<Option<_>>()?)
            }
            Set::Range(low, high) => self.between(value, low, high)?,
            Set::List(items) => {
                let in_item = |(low, high): &(Num, Option<Num>)| self.between(value, low, high.as_ref().unwrap_or(low));
                Formula::Any(items.iter().map(in_item).collect::<Option<_>>()?)
            }
            Set::Upto(inner, cap) => {
                Formula::All(vec![self.member(value, inner)?, self.compare(value, CmpOp::Le, cap)?])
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

/// What `// by` or `>> by` divides by, where that is a positive constant.
fn positive_divisor(op: BinOp, by: &Num) -> Option<Int> {
    let by = by.constant()?;
    match op {
        BinOp::Div => (*by > Int::ZERO).then(|| by.clone()),
        _ => Some(Int::ONE.shifted_left(by.to_u64().filter(|&shift| shift < 64)?)),
    }
}
