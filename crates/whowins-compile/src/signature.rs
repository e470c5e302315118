//! Tells when two expressions differ only in the names of their `for` variables.
//!
//! A `let` with arguments is written out at each use with fresh variables, so that is how its uses are recognised.

use std::mem::{Discriminant, discriminant};

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Node, Num, Pattern, Set, UnOp};

use crate::store::Identity;

#[derive(PartialEq, Eq, Hash)]
enum Token {
    Num(Discriminant<Num>),
    Cond(Discriminant<Cond>),
    Set(Discriminant<Set>),
    Data(Discriminant<Data>),
    Clause(Discriminant<Clause>),
    Known(Identity),
    Unary(UnOp),
    Binary(BinOp),
    Compare(CmpOp),
    Function(Function),
    Fold(Fold),
    /// A state variable, or how many parts something has.
    Number(usize),
    /// A `for` variable, by the order in which they appear.
    Slot(usize),
}

/// An expression written out, parents first. It holds for as long as the rules live.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Signature(Vec<Token>);

#[derive(Default)]
struct Writer {
    tokens: Vec<Token>,
    slots: Vec<usize>,
}

impl Writer {
    fn slot(&mut self, slot: usize) {
        let number = self.slots.iter().position(|met| *met == slot).unwrap_or(self.slots.len());
        self.slots.extend((number == self.slots.len()).then_some(slot));
        self.tokens.push(Token::Slot(number));
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Slot(slot) => self.slot(*slot),
            Pattern::Members(members, _) => {
                self.tokens.push(Token::Number(members.len()));
                members.iter().for_each(|member| self.pattern(member));
            }
        }
    }

    /// All of a node but its children.
    fn node(&mut self, node: Node<'_>) {
        let known = |datum: Datum| Some(Token::Known(Identity::of(&datum)));
        let kind = match node {
            Node::Num(num) => Token::Num(discriminant(num)),
            Node::Cond(cond) => Token::Cond(discriminant(cond)),
            Node::Set(set) => Token::Set(discriminant(set)),
            Node::Data(data) => Token::Data(discriminant(data)),
        };
        let detail = match node {
            Node::Num(Num::Const(value)) => known(value.clone().into()),
            Node::Cond(Cond::Const(holds)) => known(Datum::Truth(*holds)),
            Node::Set(Set::Const(set)) => known(Datum::Set(set.clone())),
            Node::Data(Data::Const(datum)) => known(datum.clone()),
            Node::Num(Num::Unary(op, ..)) => Some(Token::Unary(*op)),
            Node::Num(Num::Binary(op, ..)) => Some(Token::Binary(*op)),
            Node::Cond(Cond::Compare(op, ..)) => Some(Token::Compare(*op)),
            Node::Data(Data::Call(call)) => Some(Token::Function(call.function)),
            Node::Data(Data::Fold(fold, ..)) => Some(Token::Fold(*fold)),
            _ => node.variable().map(Token::Number),
        };
        self.tokens.extend([kind, Token::Number(node.children().len())].into_iter().chain(detail));
        if let Node::Set(Set::List(items)) = node {
            self.tokens.extend(items.iter().map(|(_, high)| Token::Number(high.iter().count())));
        }
        node.local().into_iter().for_each(|slot| self.slot(slot));
        for clause in node.own_clauses() {
            self.tokens.push(Token::Clause(discriminant(clause)));
            match clause {
                Clause::For(slot, _) => self.slot(*slot),
                Clause::Each(pattern, _) => self.pattern(pattern),
                Clause::If(_) => {}
            }
        }
    }
}

impl Signature {
    pub fn of(node: Node<'_>) -> Signature {
        let mut writer = Writer::default();
        node.walk().for_each(|part| writer.node(part));
        Signature(writer.tokens)
    }
}
