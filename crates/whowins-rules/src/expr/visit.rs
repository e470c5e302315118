//! Read-only questions about an expression of any type.

use super::{BinOp, Clause, Cond, Data, Fold, Num, Pattern, Set, UnOp};
use crate::Int;

/// An expression of any type.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Num(&'a Num),
    Cond(&'a Cond),
    Set(&'a Set),
    Data(&'a Data),
}

impl<'a> From<&'a Clause> for Node<'a> {
    fn from(clause: &'a Clause) -> Node<'a> {
        match clause {
            Clause::For(_, set) => Node::Set(set),
            Clause::Each(_, members) => Node::Data(members),
            Clause::If(test) => Node::Cond(test),
        }
    }
}

impl<'a> Node<'a> {
    /// Its direct parts; that of a `let` is its body.
    pub fn children(self) -> Vec<Node<'a>> {
        let mut children = Vec::new();
        self.add_children(&mut children);
        children
    }

    fn add_children(self, list: &mut Vec<Node<'a>>) {
        let n = Node::Num;
        let c = Node::Cond;
        let s = Node::Set;
        let d = Node::Data;
        match self {
            Node::Num(num) => match num {
                Num::Const(_) | Num::Var(_) | Num::Local(_) | Num::Param(_) => {}
                Num::Let(named) => list.push(n(&named.body)),
                Num::Unary(_, a, _) => list.push(n(a)),
                Num::Binary(_, a, b, _) => list.extend([n(a), n(b)]),
                Num::If(test, a, b) => list.extend([c(test), n(a), n(b)]),
                Num::Least(set, _) | Num::Greatest(set, _) => list.push(s(set)),
                Num::Of(data) => list.push(d(data)),
            },
            Node::Cond(cond) => match cond {
                Cond::Const(_) => {}
                Cond::Let(named) => list.push(c(&named.body)),
                Cond::Not(a) => list.push(c(a)),
                Cond::And(items) | Cond::Or(items) => list.extend(items.iter().map(c)),
                Cond::Compare(_, a, b) => list.extend([n(a), n(b)]),
                Cond::In(a, set) => list.extend([n(a), s(set)]),
                Cond::If(test, a, b) => list.extend([c(test), c(a), c(b)]),
                Cond::Of(data) => list.push(d(data)),
            },
            Node::Set(set) => match set {
                Set::Const(_) | Set::Param(_) | Set::Squares | Set::Primes(_) | Set::Fibonacci => {}
                Set::Let(named) => list.push(s(&named.body)),
                Set::Range(a, b) | Set::Digits(a, b, _) => list.extend([n(a), n(b)]),
                Set::List(items) => list.extend(items.iter().flat_map(|(a, b)| std::iter::once(a).chain(b)).map(n)),
                Set::Comprehension(item, clauses) => list.extend(clauses.iter().map(Node::from).chain([n(item)])),
                Set::Divisors(a, _) | Set::Powers(a, _) => list.push(n(a)),
                Set::Upto(set, a) => list.extend([s(set), n(a)]),
                Set::If(test, a, b) => list.extend([c(test), s(a), s(b)]),
                Set::Of(data) => list.push(d(data)),
            },
            Node::Data(data) => match data {
                Data::Const(_) | Data::Var(_) | Data::Local(_) | Data::Param(_) => {}
                Data::Num(num) => list.push(n(num)),
                Data::Cond(cond) => list.push(c(cond)),
                Data::Set(set) => list.push(s(set)),
                Data::Let(named) => list.push(d(&named.body)),
                Data::If(test, a, b) => list.extend([c(test), d(a), d(b)]),
                Data::Call(call) => list.extend(call.arguments.iter().map(d)),
                Data::Fold(_, item, clauses, _) => list.extend(clauses.iter().map(Node::from).chain([d(item)])),
                Data::Ask(_, inputs, _) => list.extend(inputs.iter().flatten().map(d)),
            },
        }
    }

    /// Itself and all its parts, parents first, through `let`s.
    pub fn walk(self) -> impl Iterator<Item = Node<'a>> {
        // A leaf needs no stack, and any other node only one.
        let mut first = Some(self);
        let mut stack = Vec::new();
        std::iter::from_fn(move || {
            let node = first.take().or_else(|| stack.pop())?;
            let below = stack.len();
            node.add_children(&mut stack);
            stack[below..].reverse();
            Some(node)
        })
    }

    /// Whether `part`, such as a variable, occurs in it.
    pub fn mentions(self, part: &Num) -> bool {
        self.walk().any(|node| matches!(node, Node::Num(num) if num == part))
    }

    /// Its index, where it is a variable of the scope.
    pub fn variable(self) -> Option<usize> {
        if let Node::Num(Num::Var(index)) | Node::Data(Data::Var(index)) = self { Some(*index) } else { None }
    }

    /// Its slot, where it is a `for` variable.
    pub fn local(self) -> Option<usize> {
        if let Node::Num(Num::Local(slot)) | Node::Data(Data::Local(slot)) = self { Some(*slot) } else { None }
    }

    /// Its index, where it is a param.
    pub fn param(self) -> Option<usize> {
        match self {
            Node::Num(Num::Param(index)) | Node::Set(Set::Param(index)) | Node::Data(Data::Param(index)) => {
                Some(*index)
            }
            _ => None,
        }
    }

    /// Whether it is a question that only solving the game can answer.
    pub fn is_question(self) -> bool {
        matches!(self, Node::Data(Data::Ask(..)))
    }

    /// Whether it uses a variable of the scope.
    pub fn uses_variables(self) -> bool {
        self.walk().any(|node| node.variable().is_some())
    }

    /// Whether a text, a tuple or a list has a part in it.
    pub fn uses_data(self) -> bool {
        self.walk().any(|node| matches!(node, Node::Data(_)))
    }

    /// Its clauses, where it is a comprehension or a fold.
    pub fn own_clauses(self) -> &'a [Clause] {
        match self {
            Node::Set(Set::Comprehension(_, clauses)) | Node::Data(Data::Fold(_, _, clauses, _)) => clauses,
            _ => &[],
        }
    }

    /// Whether it uses the variable of a loop that is not within it.
    pub fn uses_outer_loops(self) -> bool {
        let mut own = std::collections::HashSet::new();
        self.walk().any(|node| {
            own.extend(node.own_clauses().iter().flat_map(Clause::slots));
            node.local().is_some_and(|slot| !own.contains(&slot))
        })
    }

    /// The built-in function or set that it is written with, its parts apart.
    pub fn built_in(self) -> Option<&'static str> {
        Some(match self {
            Node::Num(Num::Unary(UnOp::Abs, ..)) => "abs",
            Node::Num(Num::Unary(UnOp::Isqrt, ..)) => "isqrt",
            Node::Num(Num::Unary(UnOp::Popcount, ..)) => "popcount",
            Node::Num(Num::Binary(op @ (BinOp::Min | BinOp::Max | BinOp::Gcd | BinOp::Zeros), ..)) => op.sign(),
            Node::Num(Num::Least(..)) => "min",
            Node::Num(Num::Greatest(..)) => "max",
            Node::Set(Set::Divisors(..)) => "divisors",
            Node::Set(Set::Digits(..)) => "digits",
            Node::Set(Set::Squares) => "squares",
            Node::Set(Set::Primes(_)) => "primes",
            Node::Set(Set::Fibonacci) => "fibonacci",
            Node::Set(Set::Powers(..)) => "powers",
            _ => return None,
        })
    }

    /// The literals in it, with the ends of the runs of known sets.
    pub fn constants(self) -> impl Iterator<Item = &'a Int> {
        self.walk().flat_map(|node| {
            let literal = if let Node::Num(Num::Const(value)) = node { Some(value) } else { None };
            let runs = if let Node::Set(Set::Const(set)) = node { set.runs() } else { &[] };
            literal.into_iter().chain(runs.iter().flat_map(|(low, high)| [low, high]))
        })
    }

    /// False only where no values make it an error, the limit on a number's size apart.
    pub fn can_fail(self) -> bool {
        self.walk().any(Node::fails_itself)
    }

    /// Whether it can be an error even where none of its parts is.
    pub(crate) fn fails_itself(self) -> bool {
        let unpacks = |clause: &Clause| matches!(clause, Clause::Each(Pattern::Members(..), _));
        if self.own_clauses().iter().any(unpacks) {
            return true;
        }
        let at_least = |num: &Num, least: i64| num.constant().is_some_and(|value| *value >= least.into());
        match self {
            Node::Num(Num::Unary(op, ..)) => matches!(op, UnOp::Isqrt | UnOp::Popcount),
            Node::Num(Num::Binary(BinOp::Div | BinOp::Mod, _, by, _)) => by.constant().is_none_or(Int::is_zero),
            Node::Num(Num::Binary(BinOp::Pow | BinOp::Shl | BinOp::Shr, _, by, _)) => !at_least(by, 0),
            Node::Num(Num::Binary(BinOp::Zeros, ..)) => true,
            Node::Num(Num::Least(..) | Num::Greatest(..)) | Node::Set(Set::Digits(..)) => true,
            Node::Set(Set::Powers(base, _)) => !at_least(base, 2),
            Node::Data(Data::Call(call)) => call.function.can_fail(),
            Node::Data(Data::Fold(Fold::Min | Fold::Max, ..) | Data::Ask(..)) => true,
            _ => false,
        }
    }
}
