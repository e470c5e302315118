//! Functions of one number that the rule language can write, though it has no word for them.

use whowins_rules::BinOp::{Add, Div, Mod, Mul, Sub, Xor};
use whowins_rules::{At, Call, Clause, CmpOp, Cond, Data, Num, Set, Type, UnOp};
use whowins_verify::laws::factors;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    LeastPrime,
    /// The largest divisor but the number itself.
    LargestFactor,
    OddPart,
    DistinctPrimes,
    /// The prime factors are counted with their repeats.
    PrimeFactors,
    /// How many primes there are up to the least prime factor.
    IndexOfLeastPrime,
    /// How often 2 divides it: the place of its lowest set bit.
    ExponentOfTwo,
    LowestClearBit,
    BinaryDigits,
    Square,
    /// The number times the golden ratio, rounded down.
    TimesPhi,
    /// Likewise for √2.
    TimesRootTwo,
}

/// `len(set)`.
pub(super) fn count(set: Set) -> Num {
    let function = whowins_rules::Function::Len;
    let call = Call { function, arguments: vec![Data::Set(set)], result: Type::Number, at: At::default() };
    Num::Of(Box::new(Data::Call(Box::new(call))))
}

/// `x`, where `num` is `len(primes upto x)`.
pub(crate) fn primes_counted_to(num: &Num) -> Option<&Num> {
    let Num::Of(data) = num else { return None };
    let Data::Call(call) = &**data else { return None };
    match (call.function, &call.arguments[..]) {
        (whowins_rules::Function::Len, [Data::Set(Set::Upto(set, last))]) if matches!(**set, Set::Primes(_)) => {
            Some(last)
        }
        _ => None,
    }
}

impl Function {
    /// The least argument that it has a value for.
    pub fn least_argument(self) -> i64 {
        match self {
            Function::LeastPrime | Function::LargestFactor | Function::IndexOfLeastPrime => 2,
            Function::OddPart | Function::ExponentOfTwo => 1,
            Function::LowestClearBit => 0,
            _ => i64::MIN,
        }
    }

    /// What it adds to the cost of its argument.
    pub fn cost(self) -> u32 {
        match self {
            Function::LeastPrime | Function::OddPart | Function::Square => 20,
            Function::IndexOfLeastPrime => 32,
            _ => 24,
        }
    }

    /// Its value at `x`. Its loops take `slot` and the next.
    pub fn of(self, x: Num, slot: usize) -> Num {
        let primes = || Set::Primes(At::default());
        let upto = |set: Set, last: Num| Set::Upto(Box::new(set), last);
        let [p, q] = [slot, slot + 1].map(Num::Local);
        let each_prime =
            [Clause::For(slot, Set::Divisors(x.clone(), At::default())), Clause::If(Cond::In(p.clone(), primes()))];
        let times_root = |of: i64| Num::from(of).op(Mul, x.clone()).op(Mul, x.clone()).apply(UnOp::Isqrt);
        let bits_up_to_change = |op| x.clone().op(Xor, x.clone().op(op, 1)).apply(UnOp::Popcount).op(Sub, 1);
        match self {
            Function::LeastPrime => factors::least_prime(x, slot),
            Function::LargestFactor => x.clone().op(Div, factors::least_prime(x, slot)),
            Function::OddPart => factors::without(x, &2.into(), slot),
            Function::DistinctPrimes => count(Set::Comprehension(p, each_prime.to_vec())),
            Function::PrimeFactors => {
                let divides = [q.clone().compare(CmpOp::Gt, 1), x.clone().op(Mod, q.clone()).compare(CmpOp::Eq, 0)];
                let each_power =
                    [Clause::For(slot + 1, upto(Set::Powers(p, At::default()), x)), Clause::If(Cond::all(divides))];
                count(Set::Comprehension(q, [each_prime, each_power].concat()))
            }
            Function::IndexOfLeastPrime => count(upto(primes(), factors::least_prime(x, slot))),
            Function::ExponentOfTwo => bits_up_to_change(Sub),
            Function::LowestClearBit => bits_up_to_change(Add),
            Function::BinaryDigits => count(upto(Set::Powers(2.into(), At::default()), x)),
            Function::Square => x.clone().op(Mul, x),
            Function::TimesPhi => x.clone().op(Add, times_root(5)).op(Div, 2),
            Function::TimesRootTwo => times_root(2),
        }
    }
}
