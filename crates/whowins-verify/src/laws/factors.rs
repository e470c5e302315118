//! Terms of number theory, each in the one wording that the facts of `arithmetic` are about.

use whowins_rules::{At, BinOp, Clause, CmpOp, Cond, Int, Num, Set};

/// `min({d for d in divisors(of) if d > 1})`, with `d` in `slot`. It is an error below 2.
pub fn least_prime(of: Num, slot: usize) -> Num {
    Num::Least(divisors_with(of, slot, Num::Local(slot).compare(CmpOp::Gt, 1)), At::default())
}

/// `min({d for d in divisors(of) if d % modulus != 1})`. It is a prime, as a product of numbers that leave 1 leaves 1. It
/// may be an error where `of` itself leaves 1.
pub fn odd_one_out(of: Num, modulus: u32, slot: usize) -> Num {
    let stands_out = Num::Local(slot).op(BinOp::Mod, u64::from(modulus)).compare(CmpOp::Ne, 1);
    Num::Least(divisors_with(of, slot, stands_out), At::default())
}

/// `max({d for d in divisors(of) if d % prime != 0})`: what is left without the factor `prime`. It is an error below 1.
pub fn without(of: Num, prime: &Int, slot: usize) -> Num {
    let lacks_it = Num::Local(slot).op(BinOp::Mod, prime.clone()).compare(CmpOp::Ne, 0);
    Num::Greatest(divisors_with(of, slot, lacks_it), At::default())
}

fn divisors_with(of: Num, slot: usize, test: Cond) -> Box<Set> {
    let clauses = vec![Clause::For(slot, Set::Divisors(of, At::default())), Clause::If(test)];
    Box::new(Set::Comprehension(Num::Local(slot), clauses))
}

/// One of those terms, and the number that it is about.
#[derive(Clone, Copy, Debug)]
pub enum Factor<'a> {
    /// See [`least_prime`].
    LeastPrime(&'a Num),
    /// See [`odd_one_out`].
    OddOneOut(&'a Num, u32),
    /// See [`without`].
    Without(&'a Num, u32),
}

impl Factor<'_> {
    /// The term that `num` is, whatever its slot.
    pub fn of(num: &Num) -> Option<Factor<'_>> {
        let (Num::Least(set, _) | Num::Greatest(set, _)) = num else { return None };
        let Set::Comprehension(_, clauses) = &**set else { return None };
        let [Clause::For(slot, Set::Divisors(of, _)), Clause::If(test)] = &clauses[..] else { return None };
        if *num == least_prime(of.clone(), *slot) {
            return Some(Factor::LeastPrime(of));
        }
        let Cond::Compare(_, Num::Binary(_, _, modulus, _), _) = test else { return None };
        let modulus = u32::try_from(modulus.constant()?.to_u64()?).ok().filter(|&modulus| modulus >= 2)?;
        if *num == odd_one_out(of.clone(), modulus, *slot) {
            return Some(Factor::OddOneOut(of, modulus));
        }
        let is_without = *num == without(of.clone(), &u64::from(modulus).into(), *slot) && is_small_prime(modulus);
        is_without.then_some(Factor::Without(of, modulus))
    }
}

pub(super) fn is_small_prime(value: u32) -> bool {
    value >= 2 && (2..=value.isqrt()).all(|divisor| !value.is_multiple_of(divisor))
}
