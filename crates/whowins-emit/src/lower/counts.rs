//! Terms on data that formulas about numbers have, and that need no list to be made.

use whowins_rules::{At, BinOp, Clause, CmpOp, Cond, Data, Datum, Function, Int, Num, Origin, Set};

use super::sets::STORED_MEMBERS;
use super::{Scope, Writer};
use crate::Fit;
use crate::code::{Expr, Term, Type};

/// Whether a loop over `set` meets no member twice.
fn has_no_repeats(set: &Set) -> bool {
    match set.plain() {
        Set::Upto(inner, _) => has_no_repeats(inner),
        Set::Comprehension(item, clauses) => match &clauses[..] {
            [Clause::For(slot, set), tests @ ..] => {
                *item == Num::Local(*slot)
                    && has_no_repeats(set)
                    && tests.iter().all(|test| matches!(test, Clause::If(_)))
            }
            _ => false,
        },
        Set::Range(..) | Set::Const(_) | Set::Divisors(..) | Set::Powers(..) => true,
        Set::Squares | Set::Primes(_) | Set::Fibonacci => true,
        _ => false,
    }
}

/// `n`, where `set` is that of the powers of primes that divide `n`, as formulas write it.
fn prime_powers_of(set: &Set) -> Option<&Num> {
    let Set::Comprehension(Num::Local(power), clauses) = set else { return None };
    let Clause::For(prime, Set::Divisors(n, _)) = clauses.first()? else { return None };
    let [p, q] = [prime, power].map(|&slot| Num::Local(slot));
    let divides = n.clone().op(BinOp::Mod, q.clone()).compare(CmpOp::Eq, 0);
    let expected = [
        Clause::If(Cond::In(p.clone(), Set::Primes(At::default()))),
        Clause::For(*power, Set::Upto(Box::new(Set::Powers(p, At::default())), n.clone())),
        Clause::If(Cond::all([q.compare(CmpOp::Gt, 1), divides])),
    ];
    (clauses[1..] == expected).then_some(n)
}

impl Writer<'_> {
    /// `None` unless `data` is one of them.
    pub(super) fn without_list(&mut self, scope: &Scope, data: &Data) -> Fit<Option<Expr>> {
        let Data::Call(call) = data.plain() else { return Ok(None) };
        match (call.function, &call.arguments[..]) {
            (Function::Len, [Data::Set(set)]) => self.size(scope, set),
            (Function::Member(Origin::Start), [Data::Const(list), Data::Num(place)]) => {
                self.constant_at(scope, list, place)
            }
            _ => Ok(None),
        }
    }

    fn constant_at(&mut self, scope: &Scope, list: &Datum, place: &Num) -> Fit<Option<Expr>> {
        let word = |member: Datum| member.as_number().filter(|number| number.bits() < 64).cloned();
        let members: Option<Vec<Int>> = list.as_list().and_then(|list| list.values().map(word).collect());
        let Some(members) = members.filter(|members| (1..=STORED_MEMBERS).contains(&members.len())) else {
            return Ok(None);
        };
        let places = scope.facts.range(place);
        if !places.at_least(0) || !places.at_most(members.len() as i64 - 1) {
            return Ok(None);
        }
        let place = self.num(scope, place)?;
        Ok(Some(self.code.global("VALUES", Type::Data(members), "").at(place)))
    }

    fn size(&mut self, scope: &Scope, set: &Set) -> Fit<Option<Expr>> {
        if let Some(n) = prime_powers_of(set) {
            let n_value = self.num(scope, n)?;
            return Ok(Some(self.count_factors(scope.facts.range(n).high.to_f64())?.call([n_value])));
        }
        if let Set::Upto(inner, last) = set.plain()
            && matches!(inner.plain(), Set::Primes(_))
        {
            let most = scope.facts.range(last).high.to_f64();
            let primes = self.sieve(most)?.primes;
            return Ok(Some(self.rank_among(primes, primes.length(), most).call([self.num(scope, last)?])));
        }
        if !has_no_repeats(set) || matches!(set.plain(), Set::Range(..)) {
            return Ok(None);
        }
        let [count, member] = ["count", "member"].map(|name| self.code.int(name));
        let walk = self.walk(scope, set, None, member, vec![count.set(count + 1)])?;
        let body = [vec![count.be(0)], walk, vec![count.returned()]].concat();
        let about = format!("The size of {}.", self.names(scope).set(set));
        Ok(Some(Expr::Call(self.code.define("count_members", &about, &[], Some(Type::Int), body), Vec::new())))
    }
}
