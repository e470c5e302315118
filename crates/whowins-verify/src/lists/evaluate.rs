//! Expressions on values with unknowns. Where the evaluator would fail, so does this; it may also fail elsewhere.

use whowins_rules::{BinOp, Cond, Data, Int, Linear, Node, Num, Set, UnOp};
use whowins_words::words;

use super::path::{MOST_PIECES, NODE_STEPS, Path, Run, lacking};
use super::term;
use super::value::{Piece, Value};

/// A loop's remainder by at most this has a branch for each remainder of what the loop does not change.
const SMALL_MODULUS: i64 = 4;

impl Path<'_> {
    pub fn num(&mut self, num: &Num) -> Run<Num> {
        let value = self.any_num(num)?;
        self.explorer.admit(term::size(Node::Num(&value)))?;
        Ok(value)
    }

    pub fn cond(&mut self, cond: &Cond) -> Run<Cond> {
        let value = self.any_cond(cond)?;
        self.explorer.admit(term::size(Node::Cond(&value)))?;
        Ok(value)
    }

    pub fn data(&mut self, data: &Data) -> Run<Value> {
        let value = self.any_data(data)?;
        self.explorer.admit(match &value {
            Value::Number(num) => term::size(Node::Num(num)),
            Value::Truth(cond) => term::size(Node::Cond(cond)),
            Value::List(list) if list.pieces.len() > MOST_PIECES => {
                return Err(lacking(words!("so long a list", "这么长的列表")));
            }
            Value::List(list) => list.pieces.iter().map(Piece::nodes).sum(),
        })?;
        Ok(value)
    }

    /// Its value, however large.
    fn any_num(&mut self, num: &Num) -> Run<Num> {
        self.explorer.budget.spend(NODE_STEPS)?;
        match num {
            Num::Const(_) => Ok(num.clone()),
            Num::Var(index) => self.variable(*index)?.number(),
            Num::Local(slot) => self.local(*slot)?.number(),
            Num::Let(named) => self.num(&named.body),
            Num::Of(data) => self.data(data)?.number(),
            Num::Unary(op @ (UnOp::Neg | UnOp::Abs), a, _) => Ok(term::unary(*op, self.num(a)?)),
            Num::Unary(..) => Err(lacking(words!("`isqrt` or `popcount`", " `isqrt` 或 `popcount`"))),
            Num::Binary(op, a, b, _) => {
                let a = self.num(a)?;
                let b = self.num(b)?;
                self.binary(*op, a, b)
            }
            Num::If(test, yes, no) => match self.guard(test, [Node::Num(yes), Node::Num(no)])? {
                Cond::Const(holds) => self.num(if holds { yes } else { no }),
                test => Ok(term::choice(test, self.num(yes)?, self.num(no)?)),
            },
            Num::Param(_) | Num::Least(..) | Num::Greatest(..) => {
                Err(lacking(words!("`min` or `max` of a set", "集合的 `min` 或 `max`")))
            }
        }
    }

    fn binary(&mut self, op: BinOp, mut a: Num, b: Num) -> Run<Num> {
        match op {
            BinOp::Zeros => return Err(lacking(words!("`zeros`", " `zeros`"))),
            BinOp::Div | BinOp::Mod => self.require(&term::equal(&b, 0).negated())?,
            BinOp::Pow | BinOp::Shl | BinOp::Shr => self.require(&term::less(&b, 0).negated())?,
            _ => {}
        }
        let value = a.clone().op(op, b.clone());
        if Node::Num(&value).can_fail() {
            return Err(lacking(words!(
                "division, a power or a shift by a variable",
                "以变量为除数、指数或位数的运算"
            )));
        }
        if op == BinOp::Mod
            && let Some(modulus @ 1..=SMALL_MODULUS) = b.constant().and_then(Int::to_i64)
        {
            a = self.with_known_rest(a, modulus)?;
        }
        Ok(term::binary(op, a, b))
    }

    /// A number with the same remainder, which in a loop has blanks alone. So `(len(a) - i) % 2` is one of two folds,
    /// not one for each length.
    fn with_known_rest(&mut self, value: Num, modulus: i64) -> Run<Num> {
        let mut fixed = Linear::of(&value);
        fixed.terms.retain(|(atom, _)| !term::has_blanks(Node::Num(atom)));
        if fixed.terms.is_empty() || !term::has_blanks(Node::Num(&value)) {
            return Ok(value);
        }
        let remainder = term::binary(BinOp::Mod, fixed.to_num(), modulus.into());
        let mut rest = 0;
        while rest + 1 < modulus && !self.branch(&term::equal(&remainder, rest))? {
            rest += 1;
        }
        Ok(term::plus(&term::minus(&value, fixed.to_num()), rest))
    }

    /// The value of `test`. Where it may keep something `guarded` from failing, the trail decides it.
    pub fn guard<'a>(&mut self, test: &Cond, guarded: impl IntoIterator<Item = Node<'a>>) -> Run<Cond> {
        let test = self.cond(test)?;
        if !term::has_blanks(Node::Cond(&test)) && guarded.into_iter().any(Node::can_fail) {
            return self.branch(&test).map(Cond::Const);
        }
        Ok(test)
    }

    fn any_cond(&mut self, cond: &Cond) -> Run<Cond> {
        self.explorer.budget.spend(NODE_STEPS)?;
        match cond {
            Cond::Const(_) => Ok(cond.clone()),
            Cond::Let(named) => self.cond(&named.body),
            Cond::Not(inner) => Ok(self.cond(inner)?.negated()),
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                let mut values = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    match self.guard(item, items[index + 1..].iter().map(Node::Cond))? {
                        Cond::Const(holds) if holds == decider => return Ok(Cond::Const(decider)),
                        value => values.push(value),
                    }
                }
                Ok(if decider { Cond::any(values) } else { Cond::all(values) })
            }
            Cond::Compare(op, a, b) => Ok(term::compare(*op, &self.num(a)?, self.num(b)?)),
            Cond::In(value, set) => {
                let value = self.num(value)?;
                self.contains(set, value)
            }
            Cond::If(test, yes, no) => match self.guard(test, [Node::Cond(yes), Node::Cond(no)])? {
                Cond::Const(holds) => self.cond(if holds { yes } else { no }),
                test => Ok(term::either(test, self.cond(yes)?, self.cond(no)?)),
            },
            Cond::Of(data) => Ok(term::is_positive(&self.data(data)?.held()?.1)),
        }
    }

    /// Whether the trail has `cond` true.
    pub fn holds(&mut self, cond: &Cond) -> Run<bool> {
        let test = self.cond(cond)?;
        self.branch(&test)
    }

    pub fn contains(&mut self, set: &Set, value: Num) -> Run<Cond> {
        match set.plain() {
            Set::Const(_) => Ok(Cond::In(value, set.plain().clone()).substitute(&|_| None)),
            Set::Powers(Num::Const(base), _) if *base > Int::ONE => Ok(Cond::In(value, set.plain().clone())),
            Set::Range(low, high) => Ok(term::between(&self.num(low)?, &value, &self.num(high)?)),
            Set::List(items) => {
                let ranges = self.ranges(items)?;
                self.explorer.admit(ranges.len() as u64 * term::size(Node::Num(&value)))?;
                Ok(Cond::any(ranges.iter().map(|(low, high)| term::between(low, &value, high))))
            }
            Set::Upto(inner, cap) => {
                let cap = self.num(cap)?;
                Ok(Cond::all([self.contains(inner, value.clone())?, term::at_most(&value, cap)]))
            }
            _ => Err(lacking(words!("a set of this kind beside a list", "与列表并用的这类集合"))),
        }
    }

    /// The two ends of each item of a listed set.
    pub fn ranges(&mut self, items: &[(Num, Option<Num>)]) -> Run<Vec<(Num, Num)>> {
        items.iter().map(|(low, high)| Ok((self.num(low)?, self.num(high.as_ref().unwrap_or(low))?))).collect()
    }

    fn any_data(&mut self, data: &Data) -> Run<Value> {
        self.explorer.budget.spend(NODE_STEPS)?;
        match data {
            Data::Const(value) => Value::of(value),
            Data::Num(num) => self.num(num).map(Value::Number),
            Data::Cond(cond) => self.cond(cond).map(Value::Truth),
            Data::Var(index) => self.variable(*index),
            Data::Local(slot) => self.local(*slot),
            Data::Let(named) => self.data(&named.body),
            Data::If(test, yes, no) => match self.guard(test, [Node::Data(yes), Node::Data(no)])? {
                test if term::has_blanks(Node::Cond(&test)) => {
                    let (kind, yes) = self.data(yes)?.held()?;
                    Ok(kind.value(term::choice(test, yes, self.data(no)?.held()?.1)))
                }
                test => {
                    let chosen = if self.branch(&test)? { yes } else { no };
                    self.data(chosen)
                }
            },
            Data::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| self.data(argument)).collect::<Run<Vec<_>>>()?;
                self.apply(call.function, &arguments)
            }
            Data::Fold(fold, item, clauses, _) => self.evaluate_fold(*fold, item, clauses),
            Data::Set(_) | Data::Param(_) | Data::Ask(..) => Err(lacking(words!("a set as a value", "作为值的集合"))),
        }
    }

    fn variable(&self, index: usize) -> Run<Value> {
        self.variables
            .get(index)
            .cloned()
            .ok_or(lacking(words!("a name that is no part of the position", "不属于局面的名字")))
    }

    fn local(&self, slot: usize) -> Run<Value> {
        self.locals
            .get(&slot)
            .cloned()
            .ok_or(lacking(words!("a name that is no part of the position", "不属于局面的名字")))
    }
}
