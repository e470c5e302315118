//! The small functions that a program gets if it uses them. Each is written once for all the languages.

use super::Writer;
use crate::code::{Block, Code, Expr, Func, Op, Stmt, Term, Type, Unary, Var, choice, when};
use crate::unfit::roughly;
use crate::{Fit, Language, Unfit};

/// Up to here, factors come from a sieve.
const SIEVE_LIMIT: f64 = 2e7;

/// What the program's sieve fills.
#[derive(Clone, Copy)]
pub(super) struct Sieve {
    /// A prime factor of each number.
    factor: Var,
    pub primes: Var,
}

impl Writer<'_> {
    /// The helper of that name, which `body` writes on first use.
    fn helper<const N: usize>(
        &mut self,
        name: &'static str,
        about: &str,
        params: [&str; N],
        returns: Type,
        body: impl FnOnce(&mut Code, [Var; N]) -> Block,
    ) -> Func {
        let code = &mut self.code;
        *self.helpers.entry(name).or_insert_with(|| {
            let params =
                params.map(|name| code.variable(name, if name == "values" { Type::ints() } else { Type::Int }));
            let body = body(code, params);
            code.define(name, about, &params, Some(returns), body)
        })
    }

    /// Division or remainder for any signs.
    pub(super) fn floored(&mut self, op: Op) -> Func {
        let python = self.language == Language::Python;
        let (name, about) = match op {
            Op::Div => ("floor_div", "Rounds down. Dividing by 0 happens only off the path of play."),
            _ => ("floor_mod", "Has the sign of b. Dividing by 0 happens only off the path of play."),
        };
        self.helper(name, about, ["a", "b"], Type::Int, |code, [a, b]| {
            let rest = code.int("rest");
            let off = rest.below(0).and(b.above(0)).or(rest.above(0).and(b.below(0)));
            let value = match op {
                _ if python => a.op(op, b),
                Op::Div => choice(off, a / b - 1, a / b),
                _ => choice(off, rest + b, rest),
            };
            vec![when(b.equals(0), [0.returned()]), rest.be(a % b), value.returned()]
        })
    }

    pub(super) fn power_helper(&mut self) -> Func {
        self.helper("power", "", ["base", "exponent"], Type::Int, |code, [base, exponent]| {
            let product = code.int("product");
            vec![
                product.be(1),
                code.int("i").count(1, exponent, 30.0, [product.set(product * base)]),
                product.returned(),
            ]
        })
    }

    pub(super) fn gcd(&mut self) -> Func {
        self.helper("gcd", "", ["a", "b"], Type::Int, |code, [a, b]| {
            let rest = code.int("rest");
            vec![b.differs(0).repeat(12.0, [rest.be(a % b), a.set(b), b.set(rest)]), a.apply(Unary::Abs).returned()]
        })
    }

    pub(super) fn zeros(&mut self) -> Func {
        self.helper(
            "zeros",
            "How many zeros end n in this base; none end 0.",
            ["n", "base"],
            Type::Int,
            |code, [n, base]| {
                let count = code.int("count");
                let ends_in_zero = n.above(0).and((n % base).equals(0));
                vec![count.be(0), ends_in_zero.repeat(2.0, [n.set(n / base), count.set(count + 1)]), count.returned()]
            },
        )
    }

    /// Of a natural number.
    pub(super) fn isqrt(&mut self, value: Expr) -> Expr {
        if self.language == Language::Python {
            return value.apply(Unary::Root);
        }
        let func =
            self.helper("isqrt", "The floating-point root is only a first guess.", ["n"], Type::Int, |code, [n]| {
                let root = code.int("root");
                vec![
                    root.be(n.apply(Unary::Root)),
                    root.above(0).and(root.above(n / root)).repeat(1.0, [root.set(root - 1)]),
                    (root + 1).at_most(n / (root + 1)).repeat(1.0, [root.set(root + 1)]),
                    root.returned(),
                ]
            });
        func.call([value])
    }

    pub(super) fn is_square(&mut self) -> Func {
        if let Some(&known) = self.helpers.get("is_square") {
            return known;
        }
        let n = self.code.int("n");
        let root = self.code.int("root");
        let body = vec![
            when(n.below(1), [false.returned()]),
            root.be(self.isqrt(n.into())),
            (root * root).equals(n).returned(),
        ];
        let func = self.code.define("is_square", "", &[n], Some(Type::Bool), body);
        self.helpers.insert("is_square", func);
        func
    }

    pub(super) fn is_power(&mut self) -> Func {
        self.helper("is_power", "", ["n", "base"], Type::Bool, |_, [n, base]| {
            vec![n.above(1).and((n % base).equals(0)).repeat(3.0, [n.set(n / base)]), n.equals(1).returned()]
        })
    }

    pub(super) fn is_fibonacci(&mut self) -> Func {
        self.helper("is_fibonacci", "", ["n"], Type::Bool, |code, [n]| {
            let a = code.int("a");
            let b = code.int("b");
            let walk = a.at_most(n - b).repeat(45.0, [b.set(b + a), a.set(b - a)]);
            vec![when(n.below(1), [false.returned()]), a.be(1), b.be(1), walk, b.equals(n).returned()]
        })
    }

    /// Whether `value`, which is at most `most`, is a prime.
    pub(super) fn is_prime(&mut self, value: Expr, most: f64) -> Expr {
        if let Ok(Sieve { factor, .. }) = self.sieve(most) {
            let test = self.helper("is_prime", "", ["n"], Type::Bool, |_, [n]| {
                vec![n.above(1).and(factor.at(n).equals(n)).returned()]
            });
            return test.call([value]);
        }
        let test = self.helper("has_no_factor", "", ["n"], Type::Bool, |code, [n]| {
            let d = code.int("d");
            let trial = [when((n % d).equals(0), [false.returned()]), d.set(d + 1)];
            vec![d.be(2), d.at_most(n / d).repeat(1.0, trial), n.above(1).returned()]
        });
        self.charge(test, 25.0 * most.sqrt());
        test.call([value])
    }

    fn charge(&mut self, func: Func, cost: f64) {
        self.code[func].cost = Some(self.code[func].cost.unwrap_or(0.0).max(cost));
    }

    /// Lists the divisors, in any order, of a number up to `most`.
    pub(super) fn divisors(&mut self, most: f64) -> Func {
        let Ok(Sieve { factor, .. }) = self.sieve(most) else {
            let func = self.helper("trial_divisors", "", ["n"], Type::ints(), |code, [n]| {
                let d = code.int("d");
                let found = code.variable("found", Type::ints());
                let pair = [found.push(d), when(d.differs(n / d), [found.push(n / d)])];
                let trials = d.at_most(n / d).repeat(1.0, [when((n % d).equals(0), pair), d.set(d + 1)]);
                vec![found.be(Type::ints().empty()), d.be(1), trials, found.returned()]
            });
            self.charge(func, 15.0 * most.sqrt());
            return func;
        };
        self.helper("divisors", "", ["n"], Type::ints(), |code, [n]| {
            let [p, size, i, next] = ["p", "size", "i", "next"].map(|name| code.int(name));
            let found = code.variable("found", Type::ints());
            let copy = i.count(1, size, 3.0, [next.be(found.at(found.length() - size) * p), found.push(next)]);
            let each_power = (n % p).equals(0).repeat(1.5, [n.set(n / p), copy]);
            let each_prime = n.above(1).repeat(3.0, [p.be(factor.at(n)), size.be(found.length()), each_power]);
            vec![found.be(Type::ints().empty()), when(n.above(0), [found.push(1)]), each_prime, found.returned()]
        })
    }

    /// The sieve, grown to reach `most`.
    pub(super) fn sieve(&mut self, most: f64) -> Fit<Sieve> {
        if most > SIEVE_LIMIT {
            return Err(Unfit::too_large(format!("it needs the primes up to {}", roughly(most))));
        }
        let code = &mut self.code;
        let sieve = *self.sieve.get_or_insert_with(|| {
            let table = Type::Table { flags: false, sizes: vec![3] };
            let factor = code.global("factor", table, "A prime factor of each number.");
            Sieve { factor, primes: code.variable("primes", Type::ints()) }
        });
        if let Type::Table { sizes, .. } = &mut code[sieve.factor].kind {
            sizes[0] = sizes[0].max(most as u64 + 1);
        }
        Ok(sieve)
    }

    /// What must run before anything else.
    pub(crate) fn prologue(&mut self) -> Block {
        let Some(Sieve { factor, primes }) = self.sieve else { return Vec::new() };
        let Type::Table { sizes, .. } = &self.code[factor].kind else { return Vec::new() };
        let last = sizes[0] - 1;
        let p = self.code.int("p");
        let times = self.code.int("times");
        let sieve = [primes.push(p), times.count(1, Expr::from(last) / p, 3.0, [factor.set_at(times * p, p)])];
        vec![primes.be(Type::ints().empty()), p.count(2, last, last as f64, [when(factor.at(p).equals(0), sieve)])]
    }

    /// Takes a list.
    pub(crate) fn mex(&mut self) -> Func {
        let func = self.helper(
            "mex",
            "The least natural number that is not among the values.",
            ["values"],
            Type::Int,
            |code, [values]| {
                let [value, least] = ["value", "least"].map(|name| code.int(name));
                let seen = code.variable("seen", Type::ints());
                vec![
                    seen.be(Expr::Zeros(Box::new(values.length() + 1))),
                    value.each(values, 1.0, [when(value.below(values.length()), [seen.set_at(value, 1)])]),
                    least.be(0),
                    seen.at(least).equals(1).repeat(1.0, [least.set(least + 1)]),
                    least.returned(),
                ]
            },
        );
        // Its work for each value is charged where the value is pushed.
        self.charge(func, if self.language == Language::Python { 15.0 } else { 200.0 });
        func
    }

    /// A binary search that counts the members of the ascending constant `list` that are at most its argument.
    pub(crate) fn rank(&mut self, list: Var) -> Func {
        let count = if let Type::Data(members) = &self.code[list].kind { members.len() } else { 0 };
        let [value, low, high, middle] = ["value", "low", "high", "middle"].map(|name| self.code.int(name));
        let halve = [
            middle.be((low + high) / 2),
            Stmt::If(list.at(middle).at_most(value), vec![low.set(middle + 1)], vec![high.set(middle)]),
        ];
        let body =
            vec![low.be(0), high.be(count), low.below(high).repeat((count as f64).log2() + 1.0, halve), low.returned()];
        self.code.define("rank", "How many entries are at most the value.", &[value], Some(Type::Int), body)
    }

    /// Tests for a member of the ascending constant `list`.
    pub(crate) fn is_listed(&mut self, list: Var) -> Func {
        let value = self.code.int("value");
        let count = self.code.int("count");
        let body = vec![
            count.be(self.rank(list).call([value])),
            count.above(0).and(list.at(count - 1).equals(value)).returned(),
        ];
        self.code.define("is_listed", "", &[value], Some(Type::Bool), body)
    }
}
