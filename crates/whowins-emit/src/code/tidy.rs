//! Removes what a program does not use, since compilers warn of it, and finds what each function captures.

use std::collections::BTreeSet;

use whowins_budget::{Meter, Stop};

use super::uses::{Uses, size};
use super::{Block, Code, Expr, Func, Loop, Stmt, Term, Var};

/// Whether nothing after `block` can run.
fn leaves(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::Return(_) | Stmt::Abort(_) | Stmt::Break | Stmt::Continue) => true,
        Some(Stmt::If(_, yes, no)) => leaves(yes) && leaves(no),
        _ => false,
    }
}

pub(super) fn does_nothing(block: &[Stmt]) -> bool {
    block.iter().all(|stmt| matches!(stmt, Stmt::Charge(_)))
}

/// The block without what has no effect, given the variables that the whole program reads.
fn simplified(block: Block, read: &BTreeSet<Var>) -> Block {
    let mut kept = Vec::new();
    for mut stmt in block {
        stmt.blocks_mut().into_iter().for_each(|inner| *inner = simplified(std::mem::take(inner), read));
        match stmt {
            _ if leaves(&kept) => break,
            Stmt::Let(var, _)
            | Stmt::Set(var, ..)
            | Stmt::Push(var, _)
            | Stmt::PushAt(var, ..)
            | Stmt::Pop(var)
            | Stmt::Clear(var)
                if !read.contains(&var) => {}
            Stmt::If(Expr::Bool(test), yes, no) => kept.extend(if test { yes } else { no }),
            Stmt::If(_, yes, no) if does_nothing(&yes) && does_nothing(&no) => {}
            Stmt::If(test, yes, no) => kept.push(match (&yes[..], no.is_empty()) {
                ([Stmt::If(inner, body, other)], true) if other.is_empty() => {
                    Stmt::If(test.and(inner.clone()), body.clone(), no)
                }
                ([], _) => Stmt::If(test.negated(), no, yes),
                _ => Stmt::If(test, yes, no),
            }),
            Stmt::Loop(Loop::Range { .. } | Loop::Each(..), _, body) if does_nothing(&body) => {}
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
        stmt.expressions_mut().into_iter().for_each(|expr| within(expr, func, index));
        stmt.blocks_mut().into_iter().for_each(|inner| drop_argument(inner, func, index));
    }
}

impl Code {
    fn bodies(&mut self) -> impl Iterator<Item = &mut Block> {
        self.functions.iter_mut().map(|function| &mut function.body).chain([&mut self.main])
    }

    /// Each removal may leave more unused, so it goes on until nothing changes.
    pub(crate) fn tidy(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        loop {
            let pass_steps = 10 * self.bodies().map(|body| size(body) as u64).sum::<u64>();
            meter.tick(3 * pass_steps)?;
            let read = self.uses(&self.main).read;
            let mut has_changed = false;
            for body in self.bodies() {
                let before = size(body);
                *body = simplified(std::mem::take(body), &read);
                has_changed |= size(body) != before;
            }
            for func in self.reached(&self.main) {
                if let Some(index) = self[func].params.iter().position(|param| !read.contains(param)) {
                    meter.tick(pass_steps)?;
                    self[func].params.remove(index);
                    self.bodies().for_each(|body| drop_argument(body, func, index));
                    has_changed = true;
                }
            }
            if !has_changed {
                self.find_captures();
                return Ok(());
            }
        }
    }

    fn find_captures(&mut self) {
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
