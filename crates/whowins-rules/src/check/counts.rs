//! Which names are counts: numbers of the judge's input that are neither params nor inputs.
//!
//! A count is never declared. It is known by its use, so that a mistyped field is still an error.

use std::collections::{BTreeMap, BTreeSet};

use super::lets::definitions;
use crate::syntax::ast::{Cases, Definition, Expr, Line, Statement};
use crate::syntax::free_names_under;

fn names_in(expr: &Expr) -> impl Iterator<Item = &str> {
    expr.free_names(&[]).into_iter().map(|(name, _)| name)
}

/// The names that say how much is read.
fn sizes(statement: &Statement) -> Vec<&str> {
    let mut names = Vec::new();
    if let Statement::Cases(Cases::Counted(expr) | Cases::Each(_, expr), _) = statement {
        names.extend(names_in(expr));
    }
    if let Statement::Read(fields) | Statement::Cases(_, fields) = statement {
        names.extend(fields.iter().flat_map(|field| &field.lengths).flatten().flat_map(names_in));
    }
    names
}

/// The names in what is said about the input.
fn mentions(statement: &Statement) -> Vec<&str> {
    match statement {
        Statement::Limits(limits) => limits.iter().flat_map(|limit| names_in(&limit.allowed)).collect(),
        Statement::Assume(condition) => names_in(condition).collect(),
        Statement::Print { items, clauses, .. } => {
            free_names_under(clauses, items).into_iter().map(|(name, _)| name).collect()
        }
        _ => Vec::new(),
    }
}

/// Every name that is a count if a field reads it.
pub(super) fn counting_names(lines: &[Line]) -> BTreeSet<String> {
    let lets: BTreeMap<&str, &Definition> = definitions(lines).map(|own| (own.name.text.as_str(), own)).collect();
    let mut mentioned = BTreeSet::new();
    let mut waiting: Vec<&str> = lines.iter().flat_map(|line| mentions(&line.statement)).collect();
    while let Some(name) = waiting.pop() {
        if mentioned.insert(name)
            && let Some(Definition { parameters, body, .. }) = lets.get(name)
        {
            waiting.extend(body.free_names(parameters).into_iter().map(|(name, _)| name));
        }
    }
    mentioned.retain(|name| !lets.contains_key(name));
    lines.iter().flat_map(|line| sizes(&line.statement)).chain(mentioned).map(str::to_owned).collect()
}
