//! Where many cases share few values of the params, the work for each value is kept for the cases that follow.

use whowins_rules::Num;
use whowins_rules::format::Slot;

use crate::code::{Expr, Stmt, Type, Var};
use crate::lower::{Scope, Writer};
use crate::problem::Problem;

/// The params by which tables are indexed first; none, where nothing is kept.
#[derive(Clone, Default)]
pub(super) struct Shelves {
    params: Vec<Num>,
    sizes: Vec<u64>,
}

impl Shelves {
    /// `None` unless the params are natural numbers, with far fewer values than there are cases.
    pub fn of(problem: &Problem<'_>, writer: &Writer<'_>) -> Option<Shelves> {
        let mut shelves = Shelves::default();
        for entry in &problem.domain.entries {
            let Slot::Param(index) = entry.slot else { continue };
            let range = problem.facts.range(&Num::Param(index));
            let most = range.high.finite().filter(|_| range.at_least(0) && !entry.is_set())?;
            shelves.params.push(Num::Param(index));
            shelves.sizes.push(most.to_u64()?.checked_add(1)?);
        }
        (2.0 * shelves.count() <= writer.load.preparations).then_some(shelves)
    }

    pub fn is_empty(&self) -> bool {
        self.params.is_empty()
    }

    pub fn count(&self) -> f64 {
        self.sizes.iter().map(|&size| size as f64).product()
    }

    /// How often one run does the work for a value of the params.
    pub fn fillings(&self, writer: &Writer<'_>) -> f64 {
        if self.is_empty() { writer.load.preparations } else { self.count() }
    }

    /// The indices of the shelf for the params in `scope`.
    pub fn place(&self, scope: &Scope) -> Vec<Expr> {
        self.params.iter().map(|param| scope.value(param)).collect()
    }

    /// A table with these `sizes` on each shelf.
    pub fn table(&self, flags: bool, sizes: &[u64]) -> Type {
        Type::Table { flags, sizes: [&self.sizes, sizes].concat() }
    }

    /// One number on each shelf, which starts as 0; without shelves, a variable that is still to be declared.
    pub fn number(&self, writer: &mut Writer<'_>, scope: &Scope, name: &str, about: &str) -> Cell {
        let var = if self.is_empty() {
            writer.code.int(name)
        } else {
            writer.code.global(name, self.table(false, &[]), about)
        };
        Cell { var, place: self.place(scope) }
    }
}

/// A variable, or an entry of a table.
#[derive(Clone)]
pub(super) struct Cell {
    pub var: Var,
    pub place: Vec<Expr>,
}

impl Cell {
    pub fn get(&self) -> Expr {
        if self.place.is_empty() { self.var.into() } else { Expr::Index(self.var, self.place.clone()) }
    }

    pub fn set(&self, value: impl Into<Expr>) -> Stmt {
        Stmt::Set(self.var, self.place.clone(), value.into())
    }

    /// What makes it 0 for new params. One on a shelf is 0 only the first time.
    pub fn start(&self) -> Option<Stmt> {
        self.place.is_empty().then(|| self.var.be(0))
    }
}

/// A table of positions, on the shelf of the present params.
#[derive(Clone)]
pub(super) struct Table {
    pub var: Var,
    pub shelf: Vec<Expr>,
}

impl Table {
    pub fn at(&self, position: Vec<Expr>) -> Expr {
        Expr::Index(self.var, [self.shelf.clone(), position].concat())
    }

    pub fn set(&self, position: Vec<Expr>, value: impl Into<Expr>) -> Stmt {
        Stmt::Set(self.var, [self.shelf.clone(), position].concat(), value.into())
    }
}
