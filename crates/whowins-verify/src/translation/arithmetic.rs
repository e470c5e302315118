//! Each operation on linear forms. Where an operation is an error there is no case.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use whowins_logic::{Form, Formula, Track};
use whowins_rules::{BinOp, Calculator, Int, Num, UnOp};
use whowins_words::words;

use super::big;
use super::ends::Ends;
use super::translator::{Case, Cases, Translator};
use crate::error::{Error, Result};

fn just(form: Form) -> Result<Cases> {
    Ok(vec![Case::always(form)])
}

fn literal(form: &Form) -> Option<Num> {
    form.value().map(|value| Int::from(value.clone()).into())
}

impl Translator {
    /// Constants are left to the evaluator. The callers have ruled out its errors, so a refusal is about size.
    fn calculate(&self, num: &Num) -> Result<Cases> {
        match Calculator::new(&[], self.meter.budget()).num(num) {
            Ok(value) => just(Form::of(big(&value))),
            Err(whowins_rules::Error::Stop(stop)) => Err(stop.into()),
            Err(whowins_rules::Error::Input(_)) => Err(whowins_logic::Error::TooLarge.into()),
        }
    }

    /// The cases of `form` being natural and negative; the value tells which.
    fn signs(&self, form: &Form) -> Cases<bool> {
        if self.ends(form).is_natural() {
            return vec![Case::always(false)];
        }
        let negative = Formula::less(form, &Form::default());
        vec![Case::when(!negative.clone(), false), Case::when(negative, true)]
    }

    pub(super) fn unary(&mut self, op: UnOp, a: &Form) -> Result<Cases> {
        match (op, literal(a)) {
            (UnOp::Neg, _) => just(-a),
            (UnOp::Abs, _) => self.then(self.signs(a), |_, &negative| just(if negative { -a } else { a.clone() })),
            (_, Some(_)) if a.constant.is_negative() => Ok(Vec::new()),
            (_, Some(known)) => self.calculate(&known.apply(op)),
            (_, None) => {
                let values = self.each_value(a).ok_or_else(|| {
                    Error::Outside(if op == UnOp::Isqrt {
                        words!("`isqrt`", " `isqrt`")
                    } else {
                        words!("`popcount` as a number", "作为数值的 `popcount`")
                    })
                })?;
                self.then(values, |this, a| this.unary(op, a))
            }
        }
    }

    pub(super) fn binary(&mut self, op: BinOp, a: &Form, b: &Form) -> Result<Cases> {
        let power_of_two = |shift: &BigInt| {
            shift.to_u8().map(|shift| Form::of(BigInt::one() << shift)).ok_or(whowins_logic::Error::TooLarge)
        };
        match (op, a.value(), b.value()) {
            (BinOp::Add, ..) => just(a + b),
            (BinOp::Sub, ..) => just(a - b),
            (BinOp::Mul, Some(by), _) => just(b * by),
            (BinOp::Mul, _, Some(by)) => just(a * by),
            (BinOp::Div | BinOp::Mod, _, Some(by)) if by.is_zero() => Ok(Vec::new()),
            (BinOp::Pow | BinOp::Shl | BinOp::Shr, _, Some(by)) if by.is_negative() => Ok(Vec::new()),
            (BinOp::Zeros, Some(of), _) if of.is_negative() => Ok(Vec::new()),
            (BinOp::Zeros, _, Some(base)) if *base < 2.into() => Ok(Vec::new()),
            _ if let Some((a, b)) = literal(a).zip(literal(b)) => self.calculate(&a.op(op, b)),
            (BinOp::Min | BinOp::Max, ..) => {
                let rank = |form: &Form| self.rising.iter().position(|variable| variable == form);
                let ordered =
                    rank(a).zip(rank(b)).map_or_else(|| Formula::at_most(a, b), |(a, b)| Formula::Const(a <= b));
                let (yes, no) = if op == BinOp::Min { (a, b) } else { (b, a) };
                Ok(vec![Case::when(ordered.clone(), yes.clone()), Case::when(!ordered, no.clone())])
            }
            (BinOp::Div, _, Some(by)) if by.is_negative() => self.binary(op, &-a, &-b),
            (BinOp::Mod, _, Some(by)) if by.is_negative() => {
                let mirrored = self.binary(op, &-a, &-b)?;
                self.then(mirrored, |_, rest| just(-rest))
            }
            (BinOp::Div, _, Some(by)) => self.quotient(a, by),
            (BinOp::Mod, _, Some(by)) => self.remainder(a, by),
            (BinOp::Shl, _, Some(by)) => self.binary(BinOp::Mul, a, &power_of_two(by)?),
            (BinOp::Shr, _, Some(by)) => self.binary(BinOp::Div, a, &power_of_two(by)?),
            (BinOp::Pow, _, Some(by)) if by.is_zero() => just(Form::of(1)),
            (BinOp::Pow, _, Some(by)) if by.is_one() => just(a.clone()),
            (BinOp::And | BinOp::Gcd, Some(_), None) => self.binary(op, b, a),
            (BinOp::And, _, Some(mask)) if !mask.is_negative() && (mask & (mask + 1u8)).is_zero() => {
                self.remainder(a, &(mask + 1u8))
            }
            (BinOp::And | BinOp::Or | BinOp::Xor, ..) => self.bitwise(op, a, b),
            (BinOp::Gcd, _, Some(other)) if other.is_zero() => self.unary(UnOp::Abs, a),
            (BinOp::Gcd, _, Some(other)) if let Some(other) = other.abs().to_i32().filter(|&other| other <= 128) => {
                Ok((0..other)
                    .map(|rest| Case::when(Formula::multiple(a + -rest, &other.into()), Form::of(rest.gcd(&other))))
                    .collect())
            }
            _ => self.by_values(op, a, b),
        }
    }

    /// An operation that is not linear, where an operand has few values.
    fn by_values(&mut self, op: BinOp, a: &Form, b: &Form) -> Result<Cases> {
        let open = |form: &Form| self.each_value(form).filter(|_| form.value().is_none());
        match (open(a), open(b)) {
            (_, Some(values)) => self.then(values, |this, b| this.binary(op, a, b)),
            (Some(values), None) => self.then(values, |this, a| this.binary(op, a, b)),
            (None, None) => Err(Error::Outside(match op {
                BinOp::Mul => words!("a product of two variables", "两个变量的乘积"),
                BinOp::Div | BinOp::Mod => words!("division by a variable", "以变量为除数的除法"),
                BinOp::Pow if b.value().is_some() => words!("a variable times itself", "变量的自乘"),
                BinOp::Pow => words!("a variable in an exponent", "指数中的变量"),
                BinOp::Gcd => words!("`gcd`", " `gcd`"),
                BinOp::Zeros => words!("`zeros` as a number", "作为数值的 `zeros`"),
                _ => words!("a shift by a variable", "位数是变量的移位"),
            })),
        }
    }

    fn quotient(&mut self, a: &Form, by: &BigInt) -> Result<Cases> {
        let Ends { low, high } = self.ends(a);
        let divided = |end: BigInt| end.div_floor(by);
        let quotients = self.integer(Ends { low: low.map(divided), high: high.map(divided) });
        self.then(quotients, |_, quotient| {
            let below = quotient * by;
            let guard =
                Formula::all([Formula::at_most(&below, a), Formula::less(a, &(&below + &Form::of(by.clone())))]);
            Ok(vec![Case::when(guard, quotient.clone())])
        })
    }

    fn remainder(&mut self, a: &Form, by: &BigInt) -> Result<Cases> {
        let rests = self.integer(Ends::NATURAL.capped(Some(by - 1)));
        self.then(rests, |_, rest| {
            let guard = Formula::all([Formula::less(rest, &Form::of(by.clone())), Formula::multiple(a - rest, by)]);
            Ok(vec![Case::when(guard, rest.clone())])
        })
    }

    /// A negative number is the complement of the natural number `-x - 1`.
    fn bitwise(&mut self, op: BinOp, a: &Form, b: &Form) -> Result<Cases> {
        let bit = |x: bool, y: bool| match op {
            BinOp::And => x & y,
            BinOp::Or => x | y,
            _ => x ^ y,
        };
        let flipped = |form: &Form, negative: bool| if negative { &-form + -1 } else { form.clone() };
        let operand = |this: &mut Self, form: &Form| -> Result<Cases<(Track, bool)>> {
            this.then(this.signs(form), |this, &negative| {
                let Case { fresh, guard, value } = this.on_track(&flipped(form, negative));
                Ok(vec![Case { fresh, guard, value: (value, negative) }])
            })
        };
        let left = operand(self, a)?;
        let right = operand(self, b)?;
        self.then(left, |this, &(x, p)| {
            this.then(right.clone(), |this, &(y, q)| {
                let result = this.on_track(&Form::default()).value;
                let negative = bit(p, q);
                let table = [(false, false), (false, true), (true, false), (true, true)]
                    .map(|(x, y)| bit(x ^ p, y ^ q) ^ negative);
                Ok(vec![Case {
                    fresh: vec![result],
                    guard: Formula::Bitwise(table, [x, y, result]),
                    value: flipped(&Form::track(result), negative),
                }])
            })
        })
    }
}
