//! The small functions that a program gets if it uses them. Each is written once for all the languages.

use whowins_rules::Int;

use super::Writer;
use crate::Language;
use crate::code::{Block, Code, Expr, Func, Op, Stmt, Term, Type, Unary, Var, choice, when};

impl Writer<'_> {
    /// The helper of that name, which `body` writes on first use.
    pub(super) fn helper<const N: usize>(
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

    /// Of a wide `value` whose root is at most `most`. No variable can hold it, so the function has it written in.
    pub(super) fn wide_isqrt(&mut self, value: Expr, most: Int) -> Expr {
        let [low, high, middle] = ["low", "high", "middle"].map(|name| self.code.int(name));
        let square = middle.apply(Unary::Widen) * middle.apply(Unary::Widen);
        let halve = [
            middle.be(high - (high - low) / 2),
            Stmt::If(square.at_most(value), vec![low.set(middle)], vec![high.set(middle - 1)]),
        ];
        let search = low.below(high).repeat(most.bits() as f64, halve);
        let body = vec![low.be(0), high.be(most), search, low.returned()];
        let about = "The square root of a number beyond 64 bits, rounded down.";
        Expr::Call(self.code.define("wide_root", about, &[], Some(Type::Int), body), Vec::new())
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

    /// A call of `func` costs at least this much.
    pub(super) fn charge(&mut self, func: Func, cost: f64) {
        self.code[func].cost = Some(self.code[func].cost.unwrap_or(0.0).max(cost));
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
        self.rank_among(list, count.into(), count as f64)
    }

    /// The same for any ascending list of `length` members. That is at most `most`.
    pub(super) fn rank_among(&mut self, list: Var, length: Expr, most: f64) -> Func {
        let [value, low, high, middle] = ["value", "low", "high", "middle"].map(|name| self.code.int(name));
        let halve = [
            middle.be((low + high) / 2),
            Stmt::If(list.at(middle).at_most(value), vec![low.set(middle + 1)], vec![high.set(middle)]),
        ];
        let body =
            vec![low.be(0), high.be(length), low.below(high).repeat(most.max(1.0).log2() + 1.0, halve), low.returned()];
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
