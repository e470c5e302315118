//! Estimates of a program's time and memory. They decide whether a method fits, never whether it is right.

use super::{Code, Expr, Func, Op, Stmt, Type};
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

    /// The simple operations that it takes to make a list, and later to free it.
    pub(crate) fn allocation(self) -> f64 {
        if self == Language::Python { 2.0 } else { 200.0 }
    }

    /// The simple operations that it takes to look a key up in a memo, or to store one.
    pub(crate) fn memo_access(self) -> f64 {
        if self == Language::Python { 12.0 } else { 150.0 }
    }
}

/// Counts simple operations.
struct Estimator<'a> {
    code: &'a Code,
    language: Language,
    /// For one call of each function.
    calls: Vec<f64>,
}

impl Estimator<'_> {
    fn by_language(&self, python: f64, compiled: f64) -> f64 {
        if self.language == Language::Python { python } else { compiled }
    }

    fn block(&self, block: &[Stmt]) -> f64 {
        block.iter().map(|stmt| self.stmt(stmt)).sum()
    }

    fn stmt(&self, stmt: &Stmt) -> f64 {
        let own = match stmt {
            Stmt::If(_, yes, no) => self.block(yes).max(self.block(no)),
            Stmt::Loop(_, rounds, body) => 2.0 + rounds * (1.0 + self.block(body)),
            Stmt::Call(func, _) => self.call(*func),
            // With the later walk over the list.
            Stmt::Push(..) | Stmt::PushAt(..) if self.language == Language::Java => 16.0,
            Stmt::Push(..) | Stmt::PushAt(..) => 6.0,
            Stmt::Set(var, ..) if let Type::Map(_) = self.code[*var].kind => 2.0 * self.language.memo_access(),
            Stmt::Set(..) => 1.0,
            Stmt::Charge(operations) => *operations,
            _ => 0.0,
        };
        let all = own + stmt.expressions().into_iter().map(|expr| self.expr(expr)).sum::<f64>();
        // No rounds of endless work are still no bound.
        if all.is_nan() { f64::INFINITY } else { all }
    }

    fn call(&self, Func(index): Func) -> f64 {
        self.by_language(3.0, 2.0) + self.calls[index]
    }

    fn expr(&self, expr: &Expr) -> f64 {
        let own = match expr {
            Expr::Int(_) | Expr::Bool(_) | Expr::Char(_) | Expr::Text(_) | Expr::Var(_) => 0.0,
            _ if self.language == Language::Java && expr.is_wide() => 30.0,
            Expr::Binary(Op::Div | Op::Mod, _, by) if !matches!(**by, Expr::Int(_)) => self.by_language(1.5, 12.0),
            Expr::Binary(Op::Min | Op::Max | Op::Pow | Op::Gcd, ..) => self.by_language(5.0, 1.0),
            Expr::Index(var, indices) | Expr::Has(var, indices) => match &self.code[*var].kind {
                Type::Memo { .. } => self.language.memo_access(),
                Type::Table { sizes, .. } if sizes.len() > 1 && sizes.iter().product::<u64>() > CACHED_ENTRIES => {
                    indices.len() as f64 + self.by_language(1.0, 4.0)
                }
                _ => indices.len() as f64,
            },
            Expr::Call(func, _) => self.call(*func),
            Expr::Make(Type::Tuple(_), _) if self.language != Language::Java => 2.0,
            Expr::Make(..) => self.language.allocation(),
            Expr::Builtin(.., operations) => *operations,
            _ => 1.0,
        };
        own + expr.operands().into_iter().map(|operand| self.expr(operand)).sum::<f64>()
    }
}

impl Code {
    /// The simple operations that `block` takes if no loop ends early.
    pub(crate) fn operations(&self, block: &[Stmt], language: Language) -> f64 {
        let mut estimator = Estimator { code: self, language, calls: Vec::new() };
        for function in &self.functions {
            estimator.calls.push(function.cost.unwrap_or_else(|| estimator.block(&function.body)));
        }
        estimator.block(block)
    }

    /// The bytes in the tables and the large lists that the program uses.
    pub(crate) fn bytes(&self, language: Language) -> f64 {
        self.uses(&self.main).read.iter().map(|&var| self[var].bytes + table_bytes(&self[var].kind, language)).sum()
    }
}

fn table_bytes(kind: &Type, language: Language) -> f64 {
    let Type::Table { flags, sizes } = kind else { return 0.0 };
    let (bytes_an_entry, bytes_a_row) = match language {
        Language::Cpp => (if *flags { 1.0 } else { 4.0 }, 0.0),
        Language::Java => (if *flags { 1.0 } else { 4.0 }, 28.0),
        Language::Rust => (if *flags { 1.0 } else { 8.0 }, 48.0),
        Language::Python => (if *flags { 8.0 } else { 24.0 }, 80.0),
    };
    let mut entries = 1.0;
    let mut rows = 0.0;
    for &size in sizes {
        rows += entries;
        entries *= size as f64;
    }
    entries * bytes_an_entry + rows * bytes_a_row
}
