//! Estimates of a program's time and memory. They decide whether a method fits, never whether it is right.

use super::{Code, Expr, Op, Stmt, Type};
use crate::Language;

/// A table of more entries than this misses the cache when it is read across its rows.
const CACHED_ENTRIES: u64 = 1 << 20;

impl Language {
    /// The seconds that one simple operation takes on a slow judge.
    pub(crate) fn pace(self) -> f64 {
        match self {
            Language::Cpp => 0.5e-9,
            Language::Rust => 0.6e-9,
            Language::Java => 0.9e-9,
            Language::Python => 25e-9,
        }
    }
}

impl Code {
    /// The simple operations that `block` takes if no loop ends early.
    pub(crate) fn operations(&self, block: &[Stmt], language: Language) -> f64 {
        let of = |stmt: &Stmt| {
            let own: f64 = stmt.parts().0.into_iter().map(|expr| self.expression_cost(expr, language)).sum();
            own + match stmt {
                Stmt::If(_, yes, no) => self.operations(yes, language).max(self.operations(no, language)),
                Stmt::Loop(_, rounds, body) => 2.0 + rounds * (1.0 + self.operations(body, language)),
                Stmt::Call(func, _) => self.expression_cost(&Expr::Call(*func, Vec::new()), language),
                // With the later walk over the list.
                Stmt::Push(..) => {
                    if language == Language::Java {
                        16.0
                    } else {
                        6.0
                    }
                }
                Stmt::Set(..) => 1.0,
                _ => 0.0,
            }
        };
        block.iter().map(of).sum()
    }

    fn expression_cost(&self, expr: &Expr, language: Language) -> f64 {
        let by = |python: f64, compiled: f64| if language == Language::Python { python } else { compiled };
        let own = match expr {
            Expr::Int(_) | Expr::Bool(_) | Expr::Text(_) | Expr::Var(_) => 0.0,
            _ if expr.is_wide() && language == Language::Java => 30.0,
            Expr::Binary(Op::Div | Op::Mod, _, by_what) if !matches!(**by_what, Expr::Int(_)) => by(1.5, 12.0),
            Expr::Binary(Op::Min | Op::Max | Op::Pow | Op::Gcd, ..) => by(5.0, 1.0),
            Expr::Index(var, indices) | Expr::Has(var, indices) => match &self[*var].kind {
                Type::Memo { .. } => by(6.0, 200.0),
                Type::Table { sizes, .. } if sizes.len() > 1 && sizes.iter().product::<u64>() > CACHED_ENTRIES => {
                    indices.len() as f64 + by(1.0, 4.0)
                }
                _ => indices.len() as f64,
            },
            Expr::Call(func, _) => {
                by(3.0, 2.0) + self[*func].cost.unwrap_or_else(|| self.operations(&self[*func].body, language))
            }
            Expr::EmptyList => by(2.0, 200.0),
            _ => 1.0,
        };
        own + expr.operands().into_iter().map(|operand| self.expression_cost(operand, language)).sum::<f64>()
    }

    /// The bytes in the tables that the program uses.
    pub(crate) fn bytes(&self, language: Language) -> f64 {
        let table = |kind: &Type| {
            let Type::Table { flags, sizes } = kind else { return 0.0 };
            let (entry, row) = match language {
                Language::Cpp => (if *flags { 1.0 } else { 4.0 }, 0.0),
                Language::Java => (if *flags { 1.0 } else { 4.0 }, 28.0),
                Language::Rust => (if *flags { 1.0 } else { 8.0 }, 48.0),
                Language::Python => (if *flags { 8.0 } else { 24.0 }, 80.0),
            };
            let (entries, rows) =
                sizes.iter().fold((1.0, 0.0), |(entries, rows), &size| (entries * size as f64, rows + entries));
            entries * entry + rows * row
        };
        self.uses(&self.main).read.iter().map(|&var| table(&self[var].kind)).sum()
    }
}
