//! What follows from the prime factors of a number. Each function takes any integer, and finds no factor below 2.

use super::Writer;
use super::factoring::Method;
use crate::Fit;
use crate::code::{Block, Code, Expr, Func, Stmt, Term, Type, Var, when};

/// The first primes. Their product exceeds 2⁶³.
pub(crate) const FIRST_PRIMES: [i32; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

/// The most primes that divide a word up to `most`.
pub(super) fn most_primes(most: f64) -> f64 {
    let products = FIRST_PRIMES.iter().scan(1.0, |product, &prime| {
        *product *= f64::from(prime);
        Some(*product)
    });
    products.take_while(|&product| product <= most).count() as f64
}

/// The loop of a function that takes its argument apart.
struct Primes {
    n: Var,
    p: Var,
    /// A prime factor of what is left of `n`.
    factor: Expr,
}

impl Primes {
    /// Runs `each_prime` for each prime, and then `each_power` as often as it divides.
    fn each(self, each_prime: Block, each_power: Block) -> Stmt {
        let Primes { n, p, factor } = self;
        let powers = (n % p).equals(0).repeat(1.5, [vec![n.set(n / p)], each_power].concat());
        n.above(1).repeat(3.0, [vec![p.be(factor)], each_prime, vec![powers]].concat())
    }
}

impl Writer<'_> {
    /// The function of that name for numbers up to `most`, which `body` writes on first use.
    fn by_factors(
        &mut self,
        [name, about]: [&'static str; 2],
        returns: Type,
        most: f64,
        body: impl FnOnce(&mut Code, Primes) -> Block,
    ) -> Fit<Func> {
        let most = most.max(2.0);
        let method = self.method(most);
        let [n, p] = ["n", "p"].map(|name| self.code.int(name));
        let factor = self.prime_factor(method, most, n)?;
        let code = &mut self.code;
        let func = *self.factoring.functions.entry((name, method)).or_insert_with(|| {
            let body = body(code, Primes { n, p, factor });
            code.define(name, about, &[n], Some(returns), body)
        });
        let own = self.code.operations(&self.code[func].body, self.language);
        self.charge(func, own + self.factoring_cost(method, most));
        Ok(func)
    }

    /// Lists the divisors, in any order.
    pub(super) fn divisors(&mut self, most: f64) -> Fit<Func> {
        self.by_factors(["divisors", ""], Type::ints(), most, |code, primes| {
            let Primes { n, p, .. } = primes;
            let [size, i, next] = ["size", "i", "next"].map(|name| code.int(name));
            let found = code.variable("found", Type::ints());
            let copy = i.count(1, size, 3.0, [next.be(found.at(found.length() - size) * p), found.push(next)]);
            let all = primes.each(vec![size.be(found.length())], vec![copy]);
            vec![found.be(Type::ints().empty()), when(n.above(0), [found.push(1)]), all, found.returned()]
        })
    }

    /// Lists the primes among them, in any order.
    pub(super) fn prime_divisors(&mut self, most: f64) -> Fit<Func> {
        self.by_factors(["prime_divisors", ""], Type::ints(), most, |code, primes| {
            let found = code.variable("found", Type::ints());
            let keep = vec![found.push(primes.p)];
            vec![found.be(Type::ints().empty()), primes.each(keep, Vec::new()), found.returned()]
        })
    }

    /// Counts the prime factors.
    pub(crate) fn count_factors(&mut self, most: f64) -> Fit<Func> {
        let about = "The number of prime factors, with their repeats.";
        self.by_factors(["count_factors", about], Type::Int, most, |code, primes| {
            let count = code.int("count");
            vec![count.be(0), primes.each(Vec::new(), vec![count.set(count + 1)]), count.returned()]
        })
    }

    /// Gives the least number with the same exponents as a positive word.
    pub(crate) fn least_alike(&mut self, most: f64) -> Fit<Func> {
        let about = "The least number whose primes have the same exponents.";
        self.by_factors(["least_alike", about], Type::Int, most, |code, primes| {
            let [least, exponent] = ["least", "exponent"].map(|name| code.int(name));
            let first = Type::Data(FIRST_PRIMES.map(|prime| i64::from(prime).into()).into());
            let first = code.global("PRIMES", first, "");
            // For each exponent, how many primes reach it. Those become the first primes.
            let reaching = code.variable("reaching", Type::ints());
            let each_power = vec![
                when(exponent.equals(reaching.length()), [reaching.push(0)]),
                least.set(least * first.at(reaching.at(exponent))),
                reaching.set_at(exponent, reaching.at(exponent) + 1),
                exponent.set(exponent + 1),
            ];
            let all = primes.each(vec![exponent.be(0)], each_power);
            vec![least.be(1), reaching.be(Type::ints().empty()), all, least.returned()]
        })
    }

    /// The least prime factor of `value`, which is in `2..=most`, where a sieve is the way to find it.
    pub(super) fn sieved_factor(&mut self, value: Expr, most: f64) -> Option<Expr> {
        let sieve = (self.method(most) == Method::Sieve).then(|| self.sieve(most))?;
        Some(sieve.ok()?.factor.at(value))
    }
}
