//! The built-in functions and sets.

use super::{Checked, Checker, Typed};
use crate::syntax::ast::{Expr, Word};
use crate::{At, BinOp, Diagnostic, Num, Set, Span, UnOp, did_you_mean};

pub(super) const CONSTANTS: [&str; 3] = ["squares", "primes", "fibonacci"];
pub(super) const FUNCTIONS: [&str; 9] =
    ["min", "max", "abs", "gcd", "isqrt", "popcount", "divisors", "digits", "powers"];

pub(super) fn constant(name: &str, span: Span) -> Option<Set> {
    match name {
        "squares" => Some(Set::Squares),
        "primes" => Some(Set::Primes(At(span))),
        "fibonacci" => Some(Set::Fibonacci),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn call(&mut self, function: &Word, arguments: &[Expr], span: Span) -> Checked<Typed> {
        let name = function.text.as_str();
        let at = At(span);
        if self.is_declared(name) || !FUNCTIONS.contains(&name) {
            return Err(self.not_a_function(function));
        }
        if let ("min" | "max", [only]) = (name, arguments)
            && let Typed::Set(set) = self.typed(only)?
        {
            let set = Box::new(self.finite(set, only.span)?);
            return Ok(Typed::Num(if name == "min" { Num::Least(set, at) } else { Num::Greatest(set, at) }));
        }
        let numbers = arguments.iter().map(|argument| self.num(argument)).collect::<Checked<Vec<_>>>()?;
        let unary = |op, a: &Num| Typed::Num(Num::Unary(op, Box::new(a.clone()), at));
        let folded =
            |op, first: &Num, rest: &[Num]| Typed::Num(rest.iter().fold(first.clone(), |a, b| a.op(op, b.clone())));
        Ok(match (name, &numbers[..]) {
            ("abs", [a]) => unary(UnOp::Abs, a),
            ("isqrt", [a]) => unary(UnOp::Isqrt, a),
            ("popcount", [a]) => unary(UnOp::Popcount, a),
            ("min", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Min, a, rest),
            ("max", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Max, a, rest),
            ("gcd", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Gcd, a, rest),
            ("divisors", [a]) => Typed::Set(Set::Divisors(a.clone(), at)),
            ("digits", [a]) => Typed::Set(Set::Digits(a.clone(), Num::from(10), at)),
            ("digits", [a, base]) => Typed::Set(Set::Digits(a.clone(), base.clone(), at)),
            ("powers", [base]) => Typed::Set(Set::Powers(base.clone(), at)),
            _ => {
                let wanted = match name {
                    "min" | "max" => "two or more numbers, or one finite set",
                    "gcd" => "two or more numbers",
                    "digits" => "a number and, if you like, a base",
                    _ => "one number",
                };
                return Err(Diagnostic::at(span, format!("wrong number of arguments to `{name}`"))
                    .hint(format!("it takes {wanted}")));
            }
        })
    }

    fn not_a_function(&self, Word { text: name, span }: &Word) -> Diagnostic {
        let hint = match name.as_str() {
            _ if FUNCTIONS.contains(&name.as_str()) => format!("your own `{name}` hides the built-in one: rename it"),
            _ if self.is_declared(name) => format!("to multiply, write `{name} * (…)`"),
            _ if CONSTANTS.contains(&name.as_str()) => format!("did you mean `{name} upto n`?"),
            "range" => "a range is written `a..b`, with both ends included".to_owned(),
            "pow" => "a power is written `a ** b`".to_owned(),
            _ => did_you_mean(name, FUNCTIONS).unwrap_or_else(|| format!("the functions are {}", FUNCTIONS.join(", "))),
        };
        Diagnostic::at(*span, format!("`{name}` is not a function")).hint(hint)
    }
}
