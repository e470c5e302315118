//! The three ways to find a prime factor of a number, and to tell whether it is a prime.

use std::collections::BTreeMap;

use whowins_words::words;

use super::Writer;
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Unary, Var, choice, when};
use crate::unfit::roughly;
use crate::{Fit, Language, Unfit};

const SIEVE_LIMIT: f64 = 2e7;
/// Beyond this the square of a trial divisor may exceed a word.
const TRIAL_LIMIT: f64 = 9e18;
/// Up to here `BASES` suffice. Only Python has longer numbers.
const RHO_LIMIT: f64 = 1.8e19;
/// Trial division is the plainest way, so it is taken where it needs no longer than this.
const NEGLIGIBLE_SECONDS: f64 = 0.2;
/// Divisors up to here are always tried. A number without larger primes is quickly taken apart.
pub(crate) const SMALL_PRIMES: i32 = 50;
/// With these bases the test is exact below 2⁶⁴, and with the first four below `FEW_BASES_LIMIT`.
const BASES: [i32; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
const FEW_BASES_LIMIT: u64 = 3_215_031_751;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Method {
    Trial,
    Sieve,
    /// Pollard's.
    Rho,
}

/// What the program's sieve fills.
#[derive(Clone, Copy)]
pub(super) struct Sieve {
    /// The least prime factor of each number.
    pub factor: Var,
    pub primes: Var,
}

/// What a program has so far for taking numbers apart.
#[derive(Default)]
pub(super) struct Factoring {
    sieve: Option<Sieve>,
    pub functions: BTreeMap<(&'static str, Method), Func>,
}

impl Writer<'_> {
    /// The operations of a product modulo a number.
    fn modular_product_cost(&self) -> f64 {
        [40.0, 150.0, 8.0, 40.0][self.language as usize]
    }

    fn primality_cost(&self, method: Method, most: f64) -> f64 {
        let bases = if most < FEW_BASES_LIMIT as f64 { 4.0 } else { BASES.len() as f64 };
        match method {
            Method::Trial => self.language.trial_division() * most.sqrt() / 2.0,
            Method::Sieve => 0.0,
            Method::Rho => bases * 1.5 * most.log2() * self.modular_product_cost(),
        }
    }

    /// What it costs to take a number up to `most` apart, beyond finding its small primes.
    pub(super) fn factoring_cost(&self, method: Method, most: f64) -> f64 {
        let steps = if method == Method::Rho { 4.0 * (most.powf(0.25) + 32.0) } else { 0.0 };
        self.repeats.hardness * (self.primality_cost(method, most) + steps * self.modular_product_cost())
    }

    /// The way to take numbers up to `most` apart, as often as the code at hand runs.
    pub(super) fn method(&self, most: f64) -> Method {
        if most >= TRIAL_LIMIT && self.language != Language::Python {
            return Method::Rho;
        }
        let total = |method| match method {
            Method::Sieve if most > SIEVE_LIMIT => f64::INFINITY,
            Method::Sieve => 15.0 * most,
            Method::Rho if most >= RHO_LIMIT => f64::INFINITY,
            _ => self.repeats.times * (self.factoring_cost(method, most) + 20.0 * most.log2()),
        };
        let is_negligible = total(Method::Trial) * self.language.pace() <= NEGLIGIBLE_SECONDS;
        let cheapest =
            [Method::Trial, Method::Sieve, Method::Rho].into_iter().min_by(|&a, &b| total(a).total_cmp(&total(b)));
        cheapest.filter(|&method| method == Method::Sieve || !is_negligible).unwrap_or(Method::Trial)
    }

    /// The code for a prime factor of `n`, which is in `2..=most`. It is the least one unless the method is Pollard's.
    pub(super) fn prime_factor(&mut self, method: Method, most: f64, n: Var) -> Fit<Expr> {
        Ok(match method {
            Method::Trial => self.least_factor().call([n]),
            Method::Sieve => self.sieve(most)?.factor.at(n),
            Method::Rho => self.any_prime_factor().call([n]),
        })
    }

    /// Whether `value`, which is at most `most`, is a prime.
    pub(super) fn is_prime(&mut self, value: Expr, most: f64) -> Fit<Expr> {
        let most = most.max(2.0);
        let method = self.method(most);
        let test = if method == Method::Rho {
            self.miller_rabin()
        } else {
            let n = self.code.int("n");
            let body = vec![n.above(1).and(self.prime_factor(method, most, n)?.equals(n)).returned()];
            let entry = self.factoring.functions.entry(("is_prime", method));
            *entry.or_insert_with(|| self.code.define("is_prime", "", &[n], Some(Type::Bool), body))
        };
        self.charge(test, 4.0 + self.repeats.hardness * self.primality_cost(method, most));
        Ok(test.call([value]))
    }

    fn least_factor(&mut self) -> Func {
        let func = self.helper("least_factor", "", ["n"], Type::Int, |code, [n]| {
            let d = code.int("d");
            let trials = (d * d).at_most(n).repeat(1.0, [when((n % d).equals(0), [d.returned()]), d.set(d + 2)]);
            vec![when((n % 2).equals(0), [2.returned()]), d.be(3), trials, n.returned()]
        });
        self.charge(func, 3.0 * self.language.trial_division());
        func
    }

    fn multiply(&mut self) -> Func {
        let is_python = self.language == Language::Python;
        self.helper("multiply", "a * b modulo n.", ["a", "b", "n"], Type::Int, |_, [a, b, n]| {
            let [wide_a, wide_b, wide_n] = [a, b, n].map(|var| var.apply(Unary::Widen));
            vec![if is_python { a * b % n } else { (wide_a * wide_b % wide_n).apply(Unary::Narrow) }.returned()]
        })
    }

    fn miller_rabin(&mut self) -> Func {
        let multiply = self.multiply();
        let about = "Whether the odd n passes Miller and Rabin's test to this base, as every prime does.";
        let passes = self.helper("passes", about, ["n", "base"], Type::Bool, |code, [n, base]| {
            let [exponent, twos, power, i] = ["exponent", "twos", "power", "i"].map(|name| code.int(name));
            let raise = [
                when((exponent % 2).equals(1), [power.set(multiply.call([power, base, n]))]),
                base.set(multiply.call([base, base, n])),
                exponent.set(exponent / 2),
            ];
            let square = [when(power.equals(n - 1), [true.returned()]), power.set(multiply.call([power, power, n]))];
            vec![
                exponent.be(n - 1),
                twos.be(0),
                (exponent % 2).equals(0).repeat(1.0, [exponent.set(exponent / 2), twos.set(twos + 1)]),
                power.be(1),
                exponent.above(0).repeat(1.0, raise),
                when(power.equals(1), [true.returned()]),
                i.count(1, twos, 1.0, square),
                false.returned(),
            ]
        });
        self.helper("is_prime", "These bases leave no doubt below 2^64.", ["n"], Type::Bool, |code, [n]| {
            let base = code.int("base");
            let test = [
                when((n % base).equals(0), [n.equals(base).returned()]),
                when(passes.call([n, base]).negated(), [false.returned()]),
                when(base.equals(BASES[3]).and(n.below(FEW_BASES_LIMIT)), [Stmt::Break]),
            ];
            let bases = Expr::Items(BASES.map(Expr::from).into());
            vec![when(n.below(2), [false.returned()]), base.each(bases, 1.0, test), true.returned()]
        })
    }

    fn pollard_rho(&mut self) -> Func {
        let multiply = self.multiply();
        let gcd = self.gcd();
        let about = "A proper divisor of a composite, by Pollard's rho method.";
        self.helper("split", about, ["n"], Type::Int, |code, [n]| {
            let [slow, fast, shift, product, next, i] =
                ["slow", "fast", "shift", "product", "next", "i"].map(|name| code.int(name));
            let step = |walker: Var| walker.set((multiply.call([walker, walker, n]) - shift).apply(Unary::Abs));
            let round = [
                step(slow),
                step(fast),
                step(fast),
                next.be(multiply.call([product.into(), (slow - fast).apply(Unary::Abs), n.into()])),
                product.set(choice(next.equals(0), product, next)),
                when(slow.equals(fast), [shift.set(shift + 1)]),
            ];
            let common = || gcd.call([product, n]);
            let search = common().equals(1).repeat(1.0, [i.count(1, 32, 1.0, round)]);
            // The shifts 0 and 2 would not scatter.
            vec![slow.be(5), fast.be(5), shift.be(3), product.be(1), search, common().returned()]
        })
    }

    fn any_prime_factor(&mut self) -> Func {
        let is_prime = self.miller_rabin();
        let split = self.pollard_rho();
        let func = self.helper("prime_factor", "Some prime that divides n.", ["n"], Type::Int, |code, [n]| {
            let d = code.int("d");
            vec![
                d.count(2, SMALL_PRIMES, 1.0, [when((n % d).equals(0), [d.returned()])]),
                is_prime.call([n]).negated().repeat(1.0, [n.set(split.call([n]))]),
                n.returned(),
            ]
        });
        self.charge(func, 8.0 * self.language.trial_division());
        func
    }

    /// The sieve, grown to reach `most`.
    pub(super) fn sieve(&mut self, most: f64) -> Fit<Sieve> {
        if most > SIEVE_LIMIT {
            return Err(Unfit::too_large(words!(
                "it needs the primes up to {}",
                "它需要 {} 以内的质数",
                roughly(most)
            )));
        }
        let code = &mut self.code;
        let sieve = *self.factoring.sieve.get_or_insert_with(|| {
            let table = Type::Table { flags: false, sizes: vec![3] };
            let factor = code.global("factor", table, "The least prime factor of each number.");
            Sieve { factor, primes: code.variable("primes", Type::ints()) }
        });
        if let Type::Table { sizes, .. } = &mut code[sieve.factor].kind {
            sizes[0] = sizes[0].max(most as u64 + 1);
        }
        Ok(sieve)
    }

    /// What fills the sieve, if there is one.
    pub(super) fn sieving(&mut self) -> Block {
        let Some(Sieve { factor, primes }) = self.factoring.sieve else { return Vec::new() };
        let Type::Table { sizes, .. } = &self.code[factor].kind else { return Vec::new() };
        let last = sizes[0] - 1;
        let p = self.code.int("p");
        let times = self.code.int("times");
        let mark = when(factor.at(times * p).equals(0), [factor.set_at(times * p, p)]);
        let sieve = [primes.push(p), factor.set_at(p, p), times.count(p, Expr::from(last) / p, 1.0, [mark])];
        vec![primes.be(Type::ints().empty()), p.count(2, last, last as f64, [when(factor.at(p).equals(0), sieve)])]
    }
}

impl Language {
    /// The operations of one round of trial division.
    fn trial_division(self) -> f64 {
        if self == Language::Python { 5.0 } else { 14.0 }
    }
}
