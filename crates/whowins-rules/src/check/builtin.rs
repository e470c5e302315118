//! The built-in functions and sets.

use std::collections::BTreeSet;

use whowins_words::{Words, words};

use super::{Checked, Checker, Typed};
use crate::syntax::ast::{Expr, Word};
use crate::{At, BinOp, Diagnostic, Fold, Function, Num, Set, Span, Type, UnOp, did_you_mean};

pub(super) const CONSTANTS: [&str; 3] = ["squares", "primes", "fibonacci"];
const OF_NUMBERS: [&str; 10] =
    ["min", "max", "abs", "gcd", "isqrt", "popcount", "zeros", "divisors", "digits", "powers"];

/// The name of every built-in function; a few come twice.
pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    let of_data = Function::NAMED.map(|(name, _)| name).into_iter().chain(Fold::NAMED.map(|(name, _)| name));
    OF_NUMBERS.into_iter().chain(of_data).chain(["indices"])
}

pub(super) fn wrong_arguments(name: &str, wanted: Words, span: Span) -> Diagnostic {
    Diagnostic::at(span, words!("wrong number of arguments to `{name}`", "`{name}` 的参数个数不对"))
        .hint(words!("it takes {wanted}", "它的参数是{wanted}"))
}

fn named<T: Copy>(known: &[(&str, T)], name: &str) -> Option<T> {
    known.iter().find(|(own, _)| *own == name).map(|&(_, found)| found)
}

pub(super) fn constant(name: &str, span: Span) -> Option<Set> {
    match name {
        "squares" => Some(Set::Squares),
        "primes" => Some(Set::Primes(At(span))),
        "fibonacci" => Some(Set::Fibonacci),
        _ => None,
    }
}

fn usage(name: &str) -> Words {
    match name {
        "min" | "max" => {
            words!("two or more numbers, or one finite set or list", "至少两个数，或者一个有限的集合或列表")
        }
        "gcd" => words!("two or more numbers", "至少两个数"),
        "digits" | "zeros" => words!("a number and, if you like, a base", "一个数，后面可以再给出进制"),
        _ => words!("one number", "一个数"),
    }
}

impl Checker<'_> {
    pub(super) fn is_function(&self, name: &str) -> bool {
        function_names().any(|known| known == name)
    }

    pub(super) fn call(&mut self, function: &Word, arguments: &[Expr], span: Span) -> Checked<Typed> {
        let name = function.text.as_str();
        let is_bound = self.bound.iter().any(|(bound, _)| bound == name);
        if let Some(&template) = self.templates.get(name).filter(|_| !is_bound) {
            return self.expand(template, arguments, span);
        }
        if let Some(cause) = self.unfit.get(name) {
            return Err(cause.clone());
        }
        if self.is_declared(name) {
            // A `let` that is out of scope says why.
            if !self.is_function(name) {
                self.lookup(name, function.span)?;
            }
            return Err(self.not_a_function(function));
        }
        match (named(&Fold::NAMED, name), named(&Function::NAMED, name), arguments) {
            (Some(fold), _, [only]) => match (fold, self.value(only)?) {
                (Fold::Min, Typed::Set(set)) => Ok(Typed::Num(Num::Least(Box::new(set), At(span)))),
                (Fold::Max, Typed::Set(set)) => Ok(Typed::Num(Num::Greatest(Box::new(set), At(span)))),
                (Fold::Count, Typed::Set(set)) => Ok(Typed::call(Function::Len, [set.into()], Type::Number, span)),
                (Fold::Min | Fold::Max, Typed::Num(_)) => Err(wrong_arguments(name, usage(name), span)),
                (_, walked) => self.fold(fold, walked, only.span, span),
            },
            (_, Some(function), _) => self.function(function, arguments, span),
            _ if OF_NUMBERS.contains(&name) => self.of_numbers(name, arguments, span),
            (Some(_), ..) => Err(wrong_arguments(
                name,
                words!("one list or set: `{name}([a, b])`", "一个列表或集合：`{name}([a, b])`"),
                span,
            )),
            _ if name == "indices" => self.indices(arguments, span),
            _ => self.question(name, Some(arguments), span).unwrap_or_else(|| Err(self.not_a_function(function))),
        }
    }

    fn of_numbers(&mut self, name: &str, arguments: &[Expr], span: Span) -> Checked<Typed> {
        let at = At(span);
        let values = arguments.iter().map(|argument| Ok((self.typed(argument)?, argument.span)));
        let values = values.collect::<Checked<Vec<_>>>()?;
        if let (Some(fold), [(Typed::Data(..), _), (Typed::Data(..), _), ..]) = (named(&Fold::NAMED, name), &values[..])
        {
            let listed = self.list_of(values, span)?;
            return self.fold(fold, listed, span, span);
        }
        let numbers = values.into_iter().map(|(value, span)| self.to_num(value, span)).collect::<Checked<Vec<_>>>()?;
        let unary = |op, a: &Num| Typed::Num(Num::Unary(op, Box::new(a.clone()), at));
        let zeros = |a: &Num, base: Num| Typed::Num(Num::Binary(BinOp::Zeros, Box::new(a.clone()), Box::new(base), at));
        let folded =
            |op, first: &Num, rest: &[Num]| Typed::Num(rest.iter().fold(first.clone(), |a, b| a.op(op, b.clone())));
        Ok(match (name, &numbers[..]) {
            ("abs", [a]) => unary(UnOp::Abs, a),
            ("isqrt", [a]) => unary(UnOp::Isqrt, a),
            ("popcount", [a]) => unary(UnOp::Popcount, a),
            ("zeros", [a]) => zeros(a, Num::from(2)),
            ("zeros", [a, base]) => zeros(a, base.clone()),
            ("min", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Min, a, rest),
            ("max", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Max, a, rest),
            ("gcd", [a, rest @ ..]) if !rest.is_empty() => folded(BinOp::Gcd, a, rest),
            ("divisors", [a]) => Typed::Set(Set::Divisors(a.clone(), at)),
            ("digits", [a]) => Typed::Set(Set::Digits(a.clone(), Num::from(10), at)),
            ("digits", [a, base]) => Typed::Set(Set::Digits(a.clone(), base.clone(), at)),
            ("powers", [base]) => Typed::Set(Set::Powers(base.clone(), at)),
            _ => return Err(wrong_arguments(name, usage(name), span)),
        })
    }

    fn not_a_function(&self, Word { text: name, span }: &Word) -> Diagnostic {
        let hint = match name.as_str() {
            _ if self.is_function(name) => {
                words!(
                    "your own `{name}` hides the built-in one, wherever it is declared: rename it",
                    "你自己的 `{name}` 无论在哪里声明，都会遮住内置函数：请改名"
                )
            }
            _ if self.is_declared(name) => words!("to multiply, write `{name} * (…)`", "乘法要写成 `{name} * (…)`"),
            _ if CONSTANTS.contains(&name.as_str()) => {
                words!("did you mean `{name} upto n`?", "是不是想写 `{name} upto n`？")
            }
            "range" => {
                words!(
                    "a range is written `a..b`, with both ends included: `0..n - 1`, or `indices(a)` for a list",
                    "范围写成 `a..b`，两端都包含在内：`0..n - 1`；列表的下标可以用 `indices(a)`"
                )
            }
            "enumerate" | "zip" => {
                words!("walk the places instead: `for i in indices(a)`", "请改为遍历下标：`for i in indices(a)`")
            }
            "each" => words!("it is a word of its own, as in `each heaps`", "它是一个单独的词，如 `each heaps`"),
            "set" => {
                words!("the set of a list's members is `{{x for x in a}}`", "列表中元素的集合是 `{{x for x in a}}`")
            }
            "list" => words!(
                "the list of a set's members is `sorted(s)`, and of a text's, `[c for c in s]`",
                "把集合变成列表用 `sorted(s)`，把字符串变成列表用 `[c for c in s]`"
            ),
            "pow" => words!("a power is written `a ** b`", "乘方写成 `a ** b`"),
            _ => did_you_mean(name, function_names()).unwrap_or_else(|| {
                words!(
                    "the functions are {}",
                    "可用的函数有 {}",
                    function_names().collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
                )
            }),
        };
        Diagnostic::at(*span, words!("`{name}` is not a function", "`{name}` 不是函数")).hint(hint)
    }
}
