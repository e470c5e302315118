//! Counts of digits: `zeros(x, b)`, and the length `len(powers(b) upto x)`.
//!
//! No automaton relates x to such a count, but one relates it to b to the power of the count. So a count is known by
//! that power, and can be compared, divided with remainder, and used as an exponent of b.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use whowins_logic::{Dfa, Form, Formula, Numeration, Pattern};
use whowins_rules::{BinOp, CmpOp, Cond, Data, Function, Num, Set, UnOp};
use whowins_words::words;

use super::ends::Ends;
use super::translator::{Case, Cases, Scope, Translator, compare};
use crate::error::{Error, Result};

/// Each remainder is a case of its own.
const GREATEST_MODULUS: u64 = 64;

/// A count of the digits of a number, in a base.
enum Count<'a> {
    Zeros(&'a Num, u64),
    Length(&'a Num, u64),
}

/// The number k + `offset`, where `power` is the base to the k.
#[derive(Clone)]
struct Logarithm {
    power: Form,
    offset: i64,
}

fn literal(num: &Num) -> Option<u64> {
    num.constant()?.to_u64()
}

fn count(num: &Num) -> Option<Count<'_>> {
    let base = |base: &Num| literal(base).filter(|base| (2..=u16::MAX.into()).contains(base));
    match num.plain() {
        Num::Binary(BinOp::Zeros, of, written, _) => Some(Count::Zeros(of, base(written)?)),
        Num::Of(data)
            if let Data::Call(call) = &**data
                && let (Function::Len, [Data::Set(Set::Upto(set, of))]) = (call.function, &call.arguments[..])
                && let Set::Powers(written, _) = set.plain() =>
        {
            Some(Count::Length(of, base(written)?))
        }
        _ => None,
    }
}

/// The base of the first count that `num` is made of.
fn base_of(num: &Num) -> Option<u64> {
    match (count(num), num.plain()) {
        (Some(Count::Zeros(_, base) | Count::Length(_, base)), _) => Some(base),
        (_, Num::Binary(BinOp::Add | BinOp::Sub | BinOp::Min | BinOp::Max, a, b, _) | Num::If(_, a, b)) => {
            base_of(a).or_else(|| base_of(b))
        }
        _ => None,
    }
}

/// x, e and b, where `num` is x // bᵉ and e is made of counts in the base b.
fn shifted(num: &Num) -> Option<(&Num, &Num, u64)> {
    let (of, exponent, base) = match num.plain() {
        Num::Binary(BinOp::Shr, of, exponent, _) => (of, exponent, 2),
        Num::Binary(BinOp::Div, of, by, _) => match by.plain() {
            Num::Binary(BinOp::Pow, base, exponent, _) => (of, exponent, literal(base)?),
            Num::Binary(BinOp::Shl, one, exponent, _) if literal(one) == Some(1) => (of, exponent, 2),
            _ => return None,
        },
        _ => return None,
    };
    (base_of(exponent) == Some(base)).then_some((of, exponent, base))
}

/// `num`, with each summand and factor of which only remainders are known replaced by its remainder.
fn reduced(num: &Num, modulus: u64) -> Num {
    let is_opaque = count(num).is_some() || shifted(num).is_some();
    match num.plain() {
        Num::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), a, b, _) => {
            reduced(a, modulus).op(*op, reduced(b, modulus))
        }
        plain if is_opaque || matches!(plain, Num::Unary(UnOp::Popcount, ..)) => plain.clone().op(BinOp::Mod, modulus),
        _ => num.clone(),
    }
}

fn numeration(base: u64) -> Result<Numeration> {
    Pattern::Power(base)
        .numeration()
        .ok_or_else(|| Error::Outside(words!("digits in a base above 255", "超过 255 进制的数位")))
}

fn raised(base: u64, exponent: i64) -> Result<BigInt> {
    let exponent = u8::try_from(exponent).map_err(|_| whowins_logic::Error::TooLarge)?;
    Ok(BigInt::from(base).pow(exponent.into()))
}

impl Logarithm {
    fn compare(&self, op: CmpOp, other: &Logarithm, base: u64) -> Result<Formula> {
        let least = self.offset.min(other.offset);
        let scaled = |this: &Logarithm| Ok::<_, Error>(&this.power * &raised(base, this.offset - least)?);
        Ok(compare(op, &scaled(self)?, &scaled(other)?))
    }
}

impl Translator {
    /// The cases of a number that linear forms cannot give; `None` unless counts of digits are the reason.
    pub(super) fn num_by_digits(&mut self, num: &Num, scope: &Scope) -> Result<Option<Cases>> {
        self.meter.tick(20)?;
        let Num::Binary(op, a, b, _) = num.plain() else { return Ok(None) };
        let (left, right) = (Num::clone(a), Num::clone(b));
        let same = match (op, literal(a), literal(b)) {
            (BinOp::Pow, Some(base), _) if base_of(b) == Some(base) => return self.power(b, base, scope).map(Some),
            (BinOp::Mod, _, Some(modulus @ 1..=GREATEST_MODULUS)) => return self.residues(a, modulus, scope),
            (BinOp::Shl, Some(_), _) if base_of(b) == Some(2) => {
                left.op(BinOp::Mul, Num::from(2).op(BinOp::Pow, right))
            }
            (BinOp::And, _, Some(mask @ ..GREATEST_MODULUS)) if mask & (mask + 1) == 0 => left.op(BinOp::Mod, mask + 1),
            (BinOp::Min, _, Some(cap @ 1..)) if count(a).is_some() => {
                Num::choice(left.clone().compare(CmpOp::Ge, cap), right, left.op(BinOp::Mod, cap))
            }
            _ => return Ok(None),
        };
        self.num(&same, scope).map(Some)
    }

    /// The same for a condition.
    pub(super) fn cond_by_digits(&mut self, cond: &Cond, scope: &Scope) -> Result<Option<Formula>> {
        self.meter.tick(20)?;
        let same = match cond {
            Cond::Compare(op, a, b) if let Some(base) = base_of(a).or_else(|| base_of(b)) => match a.plain() {
                Num::Binary(BinOp::Sub, whole, taken, _) => {
                    Num::clone(whole).compare(*op, b.clone().op(BinOp::Add, Num::clone(taken)))
                }
                _ => {
                    let (left, right) = (self.logarithms(a, base, scope)?, self.logarithms(b, base, scope)?);
                    let test =
                        |this: &mut Self, a: &Logarithm| this.some(right.clone(), |_, b| a.compare(*op, b, base));
                    return self.some(left, test).map(Some);
                }
            },
            Cond::In(a, Set::Const(known)) if base_of(a).is_some() => {
                self.meter.tick(50 * known.runs().len() as u64)?;
                let end = |op, end: &whowins_rules::Int| a.clone().compare(op, end.clone());
                Cond::any(known.runs().iter().map(|(low, high)| Cond::all([end(CmpOp::Ge, low), end(CmpOp::Le, high)])))
            }
            _ => return Ok(None),
        };
        self.cond(&same, scope).map(Some)
    }

    /// The cases of a number that is made of counts in `base`, and of numbers with few values.
    fn logarithms(&mut self, num: &Num, base: u64, scope: &Scope) -> Result<Cases<Logarithm>> {
        let outside = || Error::Outside(words!("a count of digits as a number", "作为数值的位数"));
        match (count(num), num.plain()) {
            (Some(Count::Zeros(_, own) | Count::Length(_, own)), _) if own != base => Err(outside()),
            (Some(count), _) => self.counted(&count, scope),
            (_, Num::Binary(op, a, b, _)) if base_of(num).is_some() => {
                let (left, right) = (self.logarithms(a, base, scope)?, self.logarithms(b, base, scope)?);
                let one = Form::of(1);
                let joined = |a: &Logarithm, b: &Logarithm| {
                    let (power, offset) = match op {
                        BinOp::Add if a.power == one => (&b.power, a.offset + b.offset),
                        BinOp::Add if b.power == one => (&a.power, a.offset + b.offset),
                        BinOp::Sub if b.power == one => (&a.power, a.offset - b.offset),
                        BinOp::Min | BinOp::Max => {
                            let wins = a.compare(if *op == BinOp::Min { CmpOp::Le } else { CmpOp::Ge }, b, base)?;
                            return Ok(vec![Case::when(wins.clone(), a.clone()), Case::when(!wins, b.clone())]);
                        }
                        _ => return Err(outside()),
                    };
                    Ok(vec![Case::always(Logarithm { power: power.clone(), offset })])
                };
                self.then(left, |this, a| this.then(right.clone(), |_, b| joined(a, b)))
            }
            (_, Num::If(test, yes, no)) => {
                let branches = self.branches(test, scope)?;
                self.then(branches, |this, &holds| this.logarithms(if holds { yes } else { no }, base, scope))
            }
            _ => {
                let cases = self.num(num, scope)?;
                let values = self.then(cases, |this, form| this.each_value(form).ok_or_else(outside))?;
                self.then(values, |_, value| {
                    let offset = value.constant.to_i16().ok_or(whowins_logic::Error::TooLarge)?.into();
                    Ok(vec![Case::always(Logarithm { power: Form::of(1), offset })])
                })
            }
        }
    }

    fn counted(&mut self, count: &Count<'_>, scope: &Scope) -> Result<Cases<Logarithm>> {
        let (&Count::Zeros(of, base) | &Count::Length(of, base)) = count;
        let cases = self.num(of, scope)?;
        self.then(cases, |this, of| {
            let powers = this.integer(Ends::NATURAL);
            this.then(powers, |this, power| {
                let is_one = Formula::equal(power, &Form::of(1));
                let is_it = match count {
                    Count::Zeros(..) => Formula::any([
                        Formula::all([is_one, Formula::equal(of, &Form::default())]),
                        this.cut_at(of, power, base, base, |above, is_exact| is_exact && above != 0)?,
                    ]),
                    // The least power above the number.
                    Count::Length(..) => Formula::all([
                        Formula::less(of, power),
                        Formula::any([is_one, Formula::at_most(power, &(of * &base.into()))]),
                    ]),
                };
                let guard = Formula::all([this.has(power, Pattern::Power(base)), is_it]);
                Ok(vec![Case::when(guard, Logarithm { power: power.clone(), offset: 0 })])
            })
        })
    }

    /// The cases of `base ** exponent`.
    fn power(&mut self, exponent: &Num, base: u64, scope: &Scope) -> Result<Cases> {
        let cases = self.logarithms(exponent, base, scope)?;
        self.then(cases, |this, Logarithm { power, offset }| {
            let scale = raised(base, offset.abs())?;
            if *offset >= 0 {
                return Ok(vec![Case::always(power * &scale)]);
            }
            let quotients = this.integer(Ends::NATURAL);
            this.then(quotients, |_, less| Ok(vec![Case::when(Formula::equal(&(less * &scale), power), less.clone())]))
        })
    }

    /// The cases of `num % modulus`.
    fn residues(&mut self, num: &Num, modulus: u64, scope: &Scope) -> Result<Option<Cases>> {
        let each = |has: &mut dyn FnMut(u64) -> Result<Formula>| {
            (0..modulus).map(|rest| Ok(Case::when(has(rest)?, Form::of(rest)))).collect::<Result<Cases>>()
        };
        if let Some((of, exponent, base)) = shifted(num) {
            let (numbers, powers) = (self.num(of, scope)?, self.power(exponent, base, scope)?);
            let of_pair = |this: &mut Self, of: &Form, power: &Form| {
                // (−x − 1) // p is −(x // p) − 1.
                each(&mut |rest| {
                    let natural = this.cut_at(of, power, base, modulus, |above, _| above == rest)?;
                    let negative =
                        this.cut_at(&(&-of + -1), power, base, modulus, |above, _| above + rest + 1 == modulus)?;
                    Ok(Formula::any([natural, negative]))
                })
            };
            return self.then(numbers, |this, of| this.then(powers.clone(), |this, p| of_pair(this, of, p))).map(Some);
        }
        if let Some(count @ (Count::Zeros(_, base) | Count::Length(_, base))) = count(num) {
            let cases = self.counted(&count, scope)?;
            let of_power = |this: &mut Self, of: &Logarithm| {
                each(&mut |rest| this.exponent_leaves(&of.power, base, modulus, rest))
            };
            return self.then(cases, of_power).map(Some);
        }
        match reduced(num, modulus) {
            simpler if simpler == *num.plain() || simpler == *num => Ok(None),
            // A lone `popcount` has been tried so already.
            Num::Binary(BinOp::Mod, ..) => Ok(None),
            simpler => self.num(&simpler.op(BinOp::Mod, modulus), scope).map(Some),
        }
    }

    /// For a `power` of `base`: `of` is natural, and `test` holds of `of // power % modulus` and of whether that
    /// division is exact.
    fn cut_at(
        &mut self,
        of: &Form,
        power: &Form,
        base: u64,
        modulus: u64,
        test: impl Fn(u64, bool) -> bool,
    ) -> Result<Formula> {
        let numeration = numeration(base)?;
        if matches!(Formula::at_most(&Form::default(), of), Formula::Const(false)) {
            return Ok(Formula::Const(false));
        }
        let (of, power) = (self.on_track(of), self.on_track(power));
        let step = |layer, &(above, is_exact, is_below): &(u64, bool, bool), digit: u8| match (layer, is_below) {
            (0, false) => ((above * numeration.radix() as u64 + u64::from(digit)) % modulus, is_exact, false),
            (0, true) => (above, is_exact && digit == 0, true),
            _ => (above, is_exact, is_below || digit != 0),
        };
        let output = |&(above, is_exact, _): &(u64, bool, bool)| u32::from(test(above, is_exact));
        let tracks = [of.value, power.value];
        let dfa = Dfa::from_machine(numeration, &tracks, (0, true, false), step, output, self.meter.budget())?;
        Ok(Formula::exists(&tracks, Formula::all([of.guard, power.guard, Formula::Accepts(dfa)])))
    }

    /// For a `power` of `base`: its exponent leaves `rest`.
    fn exponent_leaves(&mut self, power: &Form, base: u64, modulus: u64, rest: u64) -> Result<Formula> {
        let numeration = numeration(base)?;
        let places = u64::from(base.ilog(numeration.radix() as u64));
        let power = self.on_track(power);
        let step = |_, zeros: &u64, digit: u8| if digit == 0 { (zeros + 1) % (places * modulus) } else { 0 };
        let output = |zeros: &u64| u32::from(*zeros == places * rest);
        let dfa = Dfa::from_machine(numeration, &[power.value], 0, step, output, self.meter.budget())?;
        Ok(Formula::exists(&power.fresh, Formula::all([power.guard, Formula::Accepts(dfa)])))
    }
}
