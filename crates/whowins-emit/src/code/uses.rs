//! Questions about code: its parts, its size, and what it does with names.

use std::collections::BTreeSet;

use super::{Block, Code, Expr, Func, Loop, Stmt, Var};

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
    ($operands:ident, $expressions:ident, $blocks:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            pub(super) fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Expr::Unary(_, a) | Expr::Zeros(a) => vec![a],
                    Expr::Binary(_, a, b) => vec![a, b],
                    Expr::Choice(a, b, c) => vec![a, b, c],
                    Expr::Index(_, all) | Expr::Has(_, all) | Expr::Call(_, all) | Expr::Items(all) => all.$iter().collect(),
                    Expr::Builtin(_, all, _) | Expr::Make(_, all) => all.$iter().collect(),
                    _ => Vec::new(),
                }
            }
        }

        impl Stmt {
            pub(super) fn $expressions(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Stmt::Let(_, a) | Stmt::Push(_, a) | Stmt::Return(a) | Stmt::If(a, ..) => vec![a],
                    Stmt::PushAt(_, place, a) => vec![place, a],
                    Stmt::Set(_, indices, a) => indices.$iter().chain([a]).collect(),
                    Stmt::Loop(Loop::Range { low, high, .. }, ..) => vec![low, high],
                    Stmt::Loop(Loop::Each(_, a) | Loop::While(a), ..) => vec![a],
                    Stmt::Call(_, all) | Stmt::Print(all) => all.$iter().collect(),
                    Stmt::Loop(Loop::Input(_), ..) | Stmt::Read(_) => Vec::new(),
                    Stmt::Pop(_) | Stmt::Clear(_) | Stmt::Abort(_) | Stmt::Charge(_) | Stmt::Break | Stmt::Continue => Vec::new(),
                }
            }

            pub(super) fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Block> {
                match self {
                    Stmt::If(_, yes, no) => vec![yes, no],
                    Stmt::Loop(_, _, body) => vec![body],
                    _ => Vec::new(),
                }
            }
        }
    };
}
parts!(operands, expressions, blocks, iter);
parts!(operands_mut, expressions_mut, blocks_mut, iter_mut, mut);

/// How many statements and parts of expressions a block has.
pub(crate) fn size(block: &[Stmt]) -> usize {
    let expressions: usize = block.iter().flat_map(Stmt::expressions).map(Expr::size).sum();
    let inner: usize = block.iter().flat_map(Stmt::blocks).map(|inner| size(inner)).sum();
    block.len() + expressions + inner
}

impl Expr {
    pub(crate) fn size(&self) -> usize {
        1 + self.operands().into_iter().map(Expr::size).sum::<usize>()
    }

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
                Stmt::Set(var, ..) | Stmt::Push(var, _) | Stmt::PushAt(var, ..) | Stmt::Pop(var) | Stmt::Clear(var) => {
                    self.written.extend([var])
                }
                Stmt::Call(func, _) => self.called.extend([func]),
                _ => {}
            }
            match stmt {
                // A counter that only counts is not read.
                Stmt::Set(var, indices, Expr::Binary(_, old, step))
                    if indices.is_empty() && **old == Expr::Var(*var) =>
                {
                    self.expr(step)
                }
                _ => stmt.expressions().into_iter().for_each(|expr| self.expr(expr)),
            }
            stmt.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Var(var) | Expr::Index(var, _) | Expr::Has(var, _) => self.read.extend([var]),
            Expr::Call(func, _) => self.called.extend([func]),
            _ => {}
        }
        expr.operands().into_iter().for_each(|operand| self.expr(operand));
    }
}

impl Code {
    /// Of all that `main` reaches.
    pub(crate) fn size(&self) -> usize {
        size(&self.main) + self.reached(&self.main).into_iter().map(|func| size(&self[func].body)).sum::<usize>()
    }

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
}
