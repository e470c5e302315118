//! Removes what a program does not use, since compilers warn of it, and finds what each function captures.

use std::collections::BTreeSet;

use super::{Block, Code, Expr, Func, Loop, Stmt, Term, Var};

/// What a piece of code does with names.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) read: BTreeSet<Var>,
    pub(super) written: BTreeSet<Var>,
    pub(super) declared: BTreeSet<Var>,
    pub(super) called: BTreeSet<Func>,
}

/// Defines the shared and the mutable way to list an expression's or a statement's direct parts.
macro_rules! parts {
    ($operands:ident, $parts:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            pub(super) fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Expr::Unary(_, a) | Expr::Zeros(a) => vec![a],
                    Expr::Binary(_, a, b) => vec![a, b],
                    Expr::Choice(a, b, c) => vec![a, b, c],
                    Expr::Index(_, all) | Expr::Has(_, all) | Expr::Call(_, all) | Expr::Items(all) => all.$iter().collect(),
                    _ => Vec::new(),
                }
            }
        }

        impl Stmt {
            pub(super) fn $parts(&$($mut)? self) -> (Vec<&$($mut)? Expr>, Vec<&$($mut)? Block>) {
                match self {
                    Stmt::Let(_, a) | Stmt::Push(_, a) | Stmt::Return(a) => (vec![a], vec![]),
                    Stmt::Set(_, indices, a) => (indices.$iter().chain([a]).collect(), vec![]),
                    Stmt::If(test, yes, no) => (vec![test], vec![yes, no]),
                    Stmt::Loop(Loop::Range { low, high, .. }, _, body) => (vec![low, high], vec![body]),
                    Stmt::Loop(Loop::Each(_, a) | Loop::While(a), _, body) => (vec![a], vec![body]),
                    Stmt::Loop(Loop::Input(_), _, body) => (vec![], vec![body]),
                    Stmt::Call(_, all) | Stmt::Print(all) => (all.$iter().collect(), vec![]),
                    Stmt::Clear(_) | Stmt::Break | Stmt::Continue | Stmt::Read(_) => (vec![], vec![]),
                }
            }
        }
    };
}
parts!(operands, parts, iter);
parts!(operands_mut, parts_mut, iter_mut, mut);

impl Expr {
    /// Whether `test` holds for it or for any part of it.
    pub(super) fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }
}

impl Uses {
    /// Of `block` itself, without the functions that it calls.
    pub(super) fn of(block: &[Stmt]) -> Uses {
        let mut uses = Uses::default();
        uses.block(block);
        uses
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::Let(var, _) | Stmt::Loop(Loop::Range { var, .. } | Loop::Each(var, _) | Loop::Input(var), ..) => {
                    self.declared.insert(*var);
                }
                Stmt::Read(vars) => self.declared.extend(vars),
                Stmt::Set(var, ..) | Stmt::Push(var, _) | Stmt::Clear(var) => self.written.extend([var]),
                Stmt::Call(func, _) => self.called.extend([func]),
                _ => {}
            }
            let (exprs, blocks) = stmt.parts();
            exprs.into_iter().for_each(|expr| self.expr(expr));
            blocks.into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Var(var) | Expr::Index(var, _) | Expr::Has(var, _) | Expr::Len(var) => self.read.extend([var]),
            Expr::Call(func, _) => self.called.extend([func]),
            _ => {}
        }
        expr.operands().into_iter().for_each(|operand| self.expr(operand));
    }
}

/// Whether nothing after `block` can run.
fn leaves(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::Return(_) | Stmt::Break | Stmt::Continue) => true,
        Some(Stmt::If(_, yes, no)) => leaves(yes) && leaves(no),
        _ => false,
    }
}

fn simplified(block: Block, read: &BTreeSet<Var>) -> Block {
    let mut kept = Vec::new();
    for mut stmt in block {
        stmt.parts_mut().1.into_iter().for_each(|inner| *inner = simplified(std::mem::take(inner), read));
        match stmt {
            _ if leaves(&kept) => break,
            Stmt::Let(var, _) | Stmt::Set(var, ..) | Stmt::Push(var, _) | Stmt::Clear(var) if !read.contains(&var) => {}
            Stmt::If(Expr::Bool(test), yes, no) => kept.extend(if test { yes } else { no }),
            Stmt::If(_, yes, no) if yes.is_empty() && no.is_empty() => {}
            Stmt::If(test, yes, no) => kept.push(match (&yes[..], no.is_empty()) {
                ([Stmt::If(inner, body, other)], true) if other.is_empty() => {
                    Stmt::If(test.and(inner.clone()), body.clone(), no)
                }
                ([], _) => Stmt::If(test.negated(), no, yes),
                _ => Stmt::If(test, yes, no),
            }),
            Stmt::Loop(Loop::Range { .. } | Loop::Each(..), _, body) if body.is_empty() => {}
            Stmt::Read(more) if let Some(Stmt::Read(vars)) = kept.last_mut() => vars.extend(more),
            other => kept.push(other),
        }
    }
    kept
}

fn drop_argument(block: &mut Block, func: Func, index: usize) {
    fn within(expr: &mut Expr, func: Func, index: usize) {
        if let Expr::Call(called, arguments) = expr
            && *called == func
        {
            arguments.remove(index);
        }
        expr.operands_mut().into_iter().for_each(|operand| within(operand, func, index));
    }
    for stmt in block {
        if let Stmt::Call(called, arguments) = stmt
            && *called == func
        {
            arguments.remove(index);
        }
        let (exprs, blocks) = stmt.parts_mut();
        exprs.into_iter().for_each(|expr| within(expr, func, index));
        blocks.into_iter().for_each(|inner| drop_argument(inner, func, index));
    }
}

impl Code {
    /// The functions that `block` reaches, each after those that it calls.
    pub(super) fn reached(&self, block: &[Stmt]) -> Vec<Func> {
        fn visit(code: &Code, block: &[Stmt], seen: &mut BTreeSet<Func>, order: &mut Vec<Func>) {
            for func in Uses::of(block).called {
                if seen.insert(func) {
                    visit(code, &code[func].body, seen, order);
                    order.push(func);
                }
            }
        }
        let mut order = Vec::new();
        visit(self, block, &mut BTreeSet::new(), &mut order);
        order
    }

    /// Of `block` and all the functions that it reaches.
    pub(super) fn uses(&self, block: &[Stmt]) -> Uses {
        let mut uses = Uses::of(block);
        for func in self.reached(block) {
            uses.block(&self[func].body);
            uses.declared.extend(&self[func].params);
        }
        uses
    }

    fn bodies(&mut self) -> impl Iterator<Item = &mut Block> {
        self.functions.iter_mut().map(|function| &mut function.body).chain([&mut self.main])
    }

    pub(crate) fn tidy(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let read = self.uses(&self.main).read;
            for body in self.bodies() {
                let simpler = simplified(body.clone(), &read);
                changed |= simpler != *body;
                *body = simpler;
            }
            for func in self.reached(&self.main) {
                if let Some(index) = self[func].params.iter().position(|param| !read.contains(param)) {
                    self[func].params.remove(index);
                    self.bodies().for_each(|body| drop_argument(body, func, index));
                    changed = true;
                }
            }
        }
        for func in self.reached(&self.main) {
            let own = Uses::of(&self[func].body);
            let mut used = BTreeSet::new();
            used.extend(own.read.iter().chain(&own.written));
            used.extend(own.called.iter().flat_map(|&callee| &self[callee].captures));
            used.retain(|var| !own.declared.contains(var) && !self[func].params.contains(var));
            self[func].captures = used.into_iter().filter(|&var| !self[var].kind.is_constant()).collect();
        }
    }
}
