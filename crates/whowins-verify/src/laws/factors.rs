//! Terms of number theory, each in the one wording that the facts of `arithmetic` are about.

use whowins_rules::{At, BinOp, Clause, CmpOp, Cond, Int, Num, Set};

/// `min({d for d in divisors(of) if d > 1})`, with `d` in `slot`. It is an error below 2.
pub fn least_prime(of: Num, slot: usize) -> Num {
    Num::Least(divisors_with(of, slot, Num::Local(slot).compare(CmpOp::Gt, 1)), At::default())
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
        let Cond::Compare(_, Num::Binary(_, _, prime, _), _) = test else { return None };
        let prime = u32::try_from(prime.constant()?.to_u64()?).ok().filter(|&prime| is_small_prime(prime))?;
        (*num == without(of.clone(), &u64::from(prime).into(), *slot)).then_some(Factor::Without(of, prime))
    }
}

pub(super) fn is_small_prime(value: u32) -> bool {
    value >= 2 && (2..=value.isqrt()).all(|divisor| !value.is_multiple_of(divisor))
}
