//! Expressions in machine words, straight from the rules. It declines wherever the plain evaluator would need more than a
//! word, or would report an error. Members of a set come in any order, and may come twice.

use whowins_analysis::LIMIT;
use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::{BinOp, Clause, Cond, Int, Num, Set, UnOp};

use super::factors::Factors;

/// A range longer than this is left to the plain evaluator, which looks ahead, once so many rounds have given no move.
const LONG_RANGE: i64 = 4096;
const FRUITLESS_ROUNDS: u32 = 64;

/// Why there is no result.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Declined,
    Stop(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

pub(super) type Worked<T> = Result<T, Halt>;
type Member<'a> = dyn FnMut(&mut Eval, i64) -> Worked<()> + 'a;

pub(super) struct Eval {
    pub variables: Vec<i64>,
    locals: Vec<i64>,
    /// How many moves the caller has found.
    pub moves: u64,
    factors: Factors,
    /// The divisors that the open loops go through.
    divisors: Vec<i64>,
    pub meter: Meter,
    memory: Reservation,
}

#[inline]
pub(super) fn word(value: &Int) -> Worked<i64> {
    value.to_i64().ok_or(Halt::Declined)
}

#[inline]
fn binary(op: BinOp, a: i64, b: i64) -> Option<i64> {
    let count = || u32::try_from(b).ok();
    match op {
        BinOp::Add => a.checked_add(b),
        BinOp::Sub => a.checked_sub(b),
        BinOp::Mul => a.checked_mul(b),
        BinOp::Div => (b > 0).then(|| a.div_euclid(b)),
        BinOp::Mod => (b > 0).then(|| a.rem_euclid(b)),
        BinOp::Pow => a.checked_pow(count()?),
        BinOp::Shl => a.checked_mul(2_i64.checked_pow(count()?)?),
        BinOp::Shr => Some(a >> count()?.min(63)),
        BinOp::And => Some(a & b),
        BinOp::Or => Some(a | b),
        BinOp::Xor => Some(a ^ b),
        BinOp::Min => Some(a.min(b)),
        BinOp::Max => Some(a.max(b)),
        BinOp::Gcd => Int::from(a).gcd(&b.into()).to_i64(),
        BinOp::Zeros => (a >= 0 && b >= 2).then(|| Int::from(a).zeros(&b.into()) as i64),
    }
}

/// Whether nothing passes `clause` but a prime for the variable of `slot`, and nothing else is worked out for the others.
fn lets_only_primes(clause: Option<&Clause>, slot: usize) -> bool {
    let Some(Clause::If(test)) = clause else { return false };
    let first = if let Cond::And(tests) = test { tests.first() } else { Some(test) };
    matches!(first, Some(Cond::In(Num::Local(tested), Set::Primes(_))) if *tested == slot)
}

impl Eval {
    pub fn new(budget: &Budget) -> Eval {
        Eval {
            variables: Vec::new(),
            locals: Vec::new(),
            moves: 0,
            factors: Factors::default(),
            divisors: Vec::new(),
            meter: budget.meter(),
            memory: budget.reservation(),
        }
    }

    #[inline]
    pub fn num(&mut self, num: &Num) -> Worked<i64> {
        match num {
            Num::Const(value) => word(value),
            Num::Var(index) => self.variables.get(*index).copied().ok_or(Halt::Declined),
            Num::Local(slot) => self.locals.get(*slot).copied().ok_or(Halt::Declined),
            _ => self.compound(num),
        }
    }

    fn compound(&mut self, num: &Num) -> Worked<i64> {
        self.meter.tick(1)?;
        let value = match num {
            Num::Let(named) => return self.num(&named.body),
            Num::Binary(op, a, b, _) => binary(*op, self.num(a)?, self.num(b)?),
            Num::Unary(op, a, _) => match (op, self.num(a)?) {
                (UnOp::Neg, a) => a.checked_neg(),
                (UnOp::Abs, a) => a.checked_abs(),
                (UnOp::Isqrt, a) => a.checked_isqrt(),
                (UnOp::Popcount, a) => (a >= 0).then(|| a.count_ones().into()),
            },
            Num::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                return self.num(chosen);
            }
            Num::Least(set, _) => self.extreme(set, i64::min)?,
            Num::Greatest(set, _) => self.extreme(set, i64::max)?,
            _ => None,
        };
        value.ok_or(Halt::Declined)
    }

    fn extreme(&mut self, set: &Set, pick: fn(i64, i64) -> i64) -> Worked<Option<i64>> {
        let mut best = None;
        self.each(set, i64::MAX, &mut |_, member| {
            best = Some(pick(best.unwrap_or(member), member));
            Ok(())
        })?;
        Ok(best)
    }

    pub fn cond(&mut self, cond: &Cond) -> Worked<bool> {
        self.meter.tick(1)?;
        Ok(match cond {
            Cond::Const(value) => *value,
            Cond::Let(named) => self.cond(&named.body)?,
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                for item in items {
                    if self.cond(item)? == decider {
                        return Ok(decider);
                    }
                }
                !decider
            }
            Cond::Compare(op, a, b) => op.holds(&self.num(a)?, &self.num(b)?),
            Cond::In(value, set) => {
                let value = self.num(value)?;
                self.contains(set, value)?
            }
            Cond::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.cond(chosen)?
            }
            Cond::Of(_) => return Err(Halt::Declined),
        })
    }

    fn contains(&mut self, set: &Set, value: i64) -> Worked<bool> {
        Ok(match set.plain() {
            Set::Const(known) => known.contains(&value.into()),
            Set::Range(low, high) => (self.num(low)?..=self.num(high)?).contains(&value),
            Set::Upto(inner, cap) => (value <= self.num(cap)?) & self.contains(inner, value)?,
            Set::Divisors(of, _) => {
                let of = self.num(of)?;
                value > 0 && of > 0 && of % value == 0
            }
            Set::Squares => value > 0 && value.isqrt().pow(2) == value,
            Set::Primes(_) => {
                self.meter.tick(4)?;
                self.factors.is_prime(value)
            }
            _ => {
                let mut is_found = false;
                self.each(set, value, &mut |_, member| {
                    is_found |= member == value;
                    Ok(())
                })?;
                is_found
            }
        })
    }

    /// Runs `body` for each binding of the clauses' variables.
    pub fn clauses(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Eval) -> Worked<()>) -> Worked<()> {
        let (slot, set, inner) = match clauses.split_first() {
            None => return body(self),
            Some((Clause::If(test), inner)) => {
                return if self.cond(test)? { self.clauses(inner, body) } else { Ok(()) };
            }
            Some((Clause::For(slot, set), inner)) => (*slot, set, inner),
            Some((Clause::Each(..), _)) => return Err(Halt::Declined),
        };
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, 0);
        }
        let round = &mut |this: &mut Eval, member| {
            this.meter.tick(1)?;
            // A `let` can bring a loop into its own body.
            let outer = std::mem::replace(&mut this.locals[slot], member);
            if inner.is_empty() { body(this) } else { this.clauses(inner, body) }?;
            this.locals[slot] = outer;
            Ok(())
        };
        match set.plain() {
            Set::Divisors(of, _) if lets_only_primes(inner.first(), slot) => self.each_divisor(of, true, round),
            _ => self.each(set, i64::MAX, round),
        }
    }

    fn each_between(&mut self, low: i64, high: i64, body: &mut Member<'_>) -> Worked<()> {
        let (mut moves, mut fruitless) = (self.moves, 0);
        for member in low..high.checked_add(1).ok_or(Halt::Declined)? {
            body(self, member)?;
            fruitless = if std::mem::replace(&mut moves, self.moves) == self.moves { fruitless + 1 } else { 0 };
            if fruitless > FRUITLESS_ROUNDS && high.saturating_sub(member) > LONG_RANGE {
                return Err(Halt::Declined);
            }
        }
        Ok(())
    }

    fn each_divisor(&mut self, of: &Num, only_primes: bool, body: &mut Member<'_>) -> Worked<()> {
        let Ok(number @ 1..) = u64::try_from(self.num(of)?) else { return Ok(()) };
        self.meter.tick(self.factors.take_apart(number))?;
        let first = self.divisors.len();
        if only_primes {
            self.divisors.extend(self.factors.powers.iter().map(|&(prime, _)| prime as i64));
        } else {
            self.memory.make_room(&mut self.divisors, self.factors.count())?;
            self.factors.add_divisors(&mut self.divisors);
        }
        let flow = (first..self.divisors.len()).try_for_each(|index| body(self, self.divisors[index]));
        self.divisors.truncate(first);
        flow
    }

    /// Runs `body` for each member up to `cap`.
    fn each(&mut self, set: &Set, cap: i64, body: &mut Member<'_>) -> Worked<()> {
        let capped = &mut |this: &mut Eval, member| {
            this.meter.tick(1)?;
            if member <= cap { body(this, member) } else { Ok(()) }
        };
        let mut rising = |this: &mut Eval, members: &mut dyn Iterator<Item = i64>| {
            members.take_while(|&member| member <= cap).try_for_each(|member| capped(this, member))
        };
        match set.plain() {
            Set::Const(known) => known.runs().iter().try_for_each(|(low, high)| {
                self.meter.tick(1)?;
                self.each_between(word(low)?, word(high)?.min(cap), body)
            }),
            Set::Range(low, high) => {
                let (low, high) = (self.num(low)?, self.num(high)?);
                self.each_between(low, high.min(cap), body)
            }
            Set::List(items) => items.iter().try_for_each(|(low, high)| {
                let low = self.num(low)?;
                let high = high.as_ref().map_or(Ok(low), |high| self.num(high))?;
                self.each_between(low, high.min(cap), body)
            }),
            Set::Upto(inner, bound) => {
                let bound = self.num(bound)?;
                self.each(inner, cap.min(bound), body)
            }
            Set::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.each(chosen, cap, body)
            }
            Set::Comprehension(item, clauses) => self.clauses(clauses, &mut |this| {
                let member = this.num(item)?;
                capped(this, member)
            }),
            Set::Divisors(of, _) => self.each_divisor(of, false, capped),
            Set::Digits(of, base, _) => {
                let (of @ 0.., base @ 2..) = (self.num(of)?, self.num(base)?) else { return Err(Halt::Declined) };
                let mut rests = std::iter::successors(Some(of), |rest| Some(rest / base).filter(|&rest| rest > 0));
                rests.try_for_each(|rest| capped(self, rest % base))
            }
            Set::Powers(base, _) => {
                let base @ 2.. = self.num(base)? else { return Err(Halt::Declined) };
                rising(self, &mut std::iter::successors(Some(1_i64), |power| power.checked_mul(base)))
            }
            Set::Fibonacci if cap < LIMIT => rising(self, &mut crate::batch::fibonacci()),
            // The plain evaluator finds the greatest of these without a walk.
            Set::Squares if cap <= LONG_RANGE * LONG_RANGE => rising(self, &mut (1..).map(|root| root * root)),
            Set::Primes(_) if cap <= LONG_RANGE => (2..=cap).try_for_each(|member| {
                self.meter.tick(2)?;
                if self.factors.is_prime(member) { body(self, member) } else { Ok(()) }
            }),
            _ => Err(Halt::Declined),
        }
    }
}
