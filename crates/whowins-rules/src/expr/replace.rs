//! Replacing parts of an expression of any type.

use super::{Call, Clause, Cond, Data, Node, Num, Set};

/// Copies an expression from the top down, with its `let`s written out. Where the function gives a replacement for a
/// part, the parts of that part are not looked at.
pub struct Rewrite<'a>(pub &'a mut dyn FnMut(Node<'_>) -> Option<Data>);

#[allow(missing_docs)]
impl Rewrite<'_> {
    pub fn node(&mut self, node: Node<'_>) -> Data {
        match node {
            Node::Num(num) => self.num(num).into(),
            Node::Cond(cond) => self.cond(cond).into(),
            Node::Set(set) => self.set(set).into(),
            Node::Data(data) => self.data(data),
        }
    }

    pub fn num(&mut self, num: &Num) -> Num {
        if let Some(replaced) = self.0(Node::Num(num)) {
            return replaced.into_num();
        }
        match num {
            Num::Const(_) | Num::Var(_) | Num::Local(_) | Num::Param(_) => num.clone(),
            Num::Let(named) => self.num(&named.body),
            Num::Unary(op, a, at) => Num::Unary(*op, self.num(a).into(), *at),
            Num::Binary(op, a, b, at) => Num::Binary(*op, self.num(a).into(), self.num(b).into(), *at),
            Num::If(test, yes, no) => Num::choice(self.cond(test), self.num(yes), self.num(no)),
            Num::Least(set, at) => Num::Least(self.set(set).into(), *at),
            Num::Greatest(set, at) => Num::Greatest(self.set(set).into(), *at),
            Num::Of(data) => self.data(data).into_num(),
        }
    }

    pub fn cond(&mut self, cond: &Cond) -> Cond {
        if let Some(replaced) = self.0(Node::Cond(cond)) {
            return replaced.into_cond();
        }
        match cond {
            Cond::Const(_) => cond.clone(),
            Cond::Let(named) => self.cond(&named.body),
            Cond::Not(inner) => Cond::Not(self.cond(inner).into()),
            Cond::And(items) => Cond::And(items.iter().map(|item| self.cond(item)).collect()),
            Cond::Or(items) => Cond::Or(items.iter().map(|item| self.cond(item)).collect()),
            Cond::Compare(op, a, b) => Cond::Compare(*op, self.num(a), self.num(b)),
            Cond::In(a, set) => Cond::In(self.num(a), self.set(set)),
            Cond::If(test, yes, no) => Cond::If(self.cond(test).into(), self.cond(yes).into(), self.cond(no).into()),
            Cond::Of(data) => self.data(data).into_cond(),
        }
    }

    pub fn set(&mut self, set: &Set) -> Set {
        if let Some(replaced) = self.0(Node::Set(set)) {
            return replaced.into_set();
        }
        match set {
            Set::Const(_) | Set::Param(_) | Set::Squares | Set::Primes(_) | Set::Fibonacci => set.clone(),
            Set::Let(named) => self.set(&named.body),
            Set::Range(low, high) => Set::Range(self.num(low), self.num(high)),
            Set::List(items) => {
                Set::List(items.iter().map(|(a, b)| (self.num(a), b.as_ref().map(|b| self.num(b)))).collect())
            }
            Set::Comprehension(item, clauses) => Set::Comprehension(self.num(item), self.clauses(clauses)),
            Set::Divisors(of, at) => Set::Divisors(self.num(of), *at),
            Set::Digits(of, base, at) => Set::Digits(self.num(of), self.num(base), *at),
            Set::Powers(base, at) => Set::Powers(self.num(base), *at),
            Set::Upto(inner, cap) => Set::Upto(self.set(inner).into(), self.num(cap)),
            Set::If(test, yes, no) => Set::If(self.cond(test).into(), self.set(yes).into(), self.set(no).into()),
            Set::Of(data) => self.data(data).into_set(),
        }
    }

    pub fn data(&mut self, data: &Data) -> Data {
        if let Some(replaced) = self.0(Node::Data(data)) {
            return replaced;
        }
        match data {
            Data::Const(_) | Data::Var(_) | Data::Local(_) | Data::Param(_) => data.clone(),
            Data::Ask(question, inputs, at) => {
                let inputs = inputs.as_ref().map(|inputs| inputs.iter().map(|input| self.data(input)).collect());
                Data::Ask(*question, inputs, *at)
            }
            Data::Num(num) => self.num(num).into(),
            Data::Cond(cond) => self.cond(cond).into(),
            Data::Set(set) => self.set(set).into(),
            Data::Let(named) => self.data(&named.body),
            Data::If(test, yes, no) => Data::If(self.cond(test).into(), self.data(yes).into(), self.data(no).into()),
            Data::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| self.data(argument)).collect();
                Data::Call(Box::new(Call { arguments, result: call.result.clone(), ..**call }))
            }
            Data::Fold(fold, item, clauses, at) => {
                Data::Fold(*fold, self.data(item).into(), self.clauses(clauses), *at)
            }
        }
    }

    pub fn clauses(&mut self, clauses: &[Clause]) -> Vec<Clause> {
        let rewritten = |clause: &Clause| match clause {
            Clause::For(slot, set) => Clause::For(*slot, self.set(set)),
            Clause::Each(pattern, members) => Clause::Each(pattern.clone(), self.data(members)),
            Clause::If(test) => Clause::If(self.cond(test)),
        };
        clauses.iter().map(rewritten).collect()
    }
}
