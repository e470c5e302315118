//! The names that an expression uses and does not bind itself.

use super::ast::{Clause, Expr, Kind, Pattern, Word};
use crate::Span;

struct Search<'a> {
    bound: Vec<&'a str>,
    free: Vec<(&'a str, Span)>,
}

impl Expr {
    /// Each use of a name other than `given`, those of functions and `turn` included, in the order of evaluation.
    pub fn free_names<'a>(&'a self, given: &'a [Word]) -> Vec<(&'a str, Span)> {
        let mut search = Search { bound: given.iter().map(|word| word.text.as_str()).collect(), free: Vec::new() };
        search.expression(self);
        search.free
    }
}

/// The same as [`Expr::free_names`], for items that stand under clauses.
pub fn free_names_under<'a>(clauses: &'a [Clause], items: &'a [Expr]) -> Vec<(&'a str, Span)> {
    let mut search = Search { bound: Vec::new(), free: Vec::new() };
    search.under(clauses, items);
    search.free
}

impl<'a> Search<'a> {
    fn name(&mut self, name: &'a str, span: Span) {
        if !self.bound.contains(&name) {
            self.free.push((name, span));
        }
    }

    fn all(&mut self, items: impl IntoIterator<Item = &'a Expr>) {
        items.into_iter().for_each(|item| self.expression(item));
    }

    fn bind(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::Name(name) => self.bound.push(&name.text),
            Pattern::Members(members, _) => members.iter().for_each(|member| self.bind(member)),
        }
    }

    fn under(&mut self, clauses: &'a [Clause], items: &'a [Expr]) {
        let outer = self.bound.len();
        for clause in clauses {
            let (Clause::For(_, own) | Clause::If(own)) = clause;
            self.expression(own);
            if let Clause::For(pattern, _) = clause {
                self.bind(pattern);
            }
        }
        self.all(items);
        self.bound.truncate(outer);
    }

    fn expression(&mut self, expr: &'a Expr) {
        match &expr.kind {
            Kind::Number(_) | Kind::Truth(_) | Kind::Text(_) => {}
            Kind::Turn => self.name("turn", expr.span),
            Kind::Name(name) => self.name(name, expr.span),
            Kind::Call(function, arguments) => {
                self.name(&function.text, function.span);
                self.all(arguments);
            }
            Kind::Negate(a) | Kind::Not(a) => self.expression(a),
            Kind::Binary(_, a, b) | Kind::Range(a, b) | Kind::Upto(a, b) | Kind::Index(a, b) => self.all([&**a, b]),
            Kind::Tuple(items) | Kind::And(items) | Kind::Or(items) | Kind::Set(items) | Kind::List(items) => {
                self.all(items)
            }
            Kind::If(items) | Kind::Stepped(items) => self.all(&items[..]),
            Kind::Chain(first, links) => self.all([&**first].into_iter().chain(links.iter().map(|(_, next)| next))),
            Kind::Slice(whole, ends) => self.all([&**whole].into_iter().chain(ends.iter().flatten())),
            Kind::SetComprehension(item, clauses) | Kind::ListComprehension(item, clauses) => {
                self.under(clauses, std::slice::from_ref(item));
            }
        }
    }
}
