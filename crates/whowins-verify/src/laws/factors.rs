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
