//! A law's obligations in SMT-LIB. A product is one more unknown there, and each fact that the proof may use of products
//! or of number theory is asserted with its reason. So the checker has only linear arithmetic to decide.

use std::collections::BTreeSet;

use whowins_arith::{Node, Poly, Prop, Var};
use whowins_budget::Budget;
use whowins_rules::{Cond, Names};
use whowins_verify::laws::{Decided, Law, Obligation};
use whowins_words::words;

use super::smtlib::{FILE, apply, joined, number};
use super::{Checker, Export, in_ascii, quoted_rules};
use crate::obstacle::{Attempt, Obstacle};

/// What an outside checker needs to repeat the deciding.
pub fn export_law(law: &Law, checker: Checker, budget: &Budget) -> Attempt<Export> {
    let obligations = law.obligations();
    if obligations.is_empty() {
        return Err(Obstacle::Unstatable(words!(
            "it rests on a computation over all sums, which no formula of arithmetic states",
            "它依赖对所有和的计算，无法写成算术公式"
        )));
    }
    if checker != Checker::SmtLib {
        return Err(Obstacle::Unstatable(words!(
            "it needs products or number theory, which only SMT-LIB can state",
            "它需要乘积或数论，只有 SMT-LIB 能表述"
        )));
    }
    let (family, game) = (law.family(), law.family().game());
    let names = game.state_names();
    let mut notes = quoted_rules(game);
    for (index, (param, value)) in game.params.iter().zip(family.first().params()).enumerate() {
        notes.extend(family.is_fixed(index).then(|| format!("with {} = {value}", param.name)));
    }
    notes.push(
        "All unknowns are integers, and |x1*x2| stands for a product. Each assertion names its reason.".to_owned(),
    );
    let scripts = obligations.iter().filter(|obligation| obligation.goal != Cond::Const(true));
    let text = joined(&in_ascii(&notes), scripts.map(|obligation| script(obligation, &names, budget)), budget)?;
    Ok(Export::single(FILE, text))
}

fn monomial(factors: &[Var]) -> String {
    let name = Vec::from_iter(factors.iter().map(|factor| format!("x{}", factor.0))).join("*");
    if factors.len() > 1 { format!("|{name}|") } else { name }
}

fn sum(form: &Poly) -> String {
    let term =
        |(factors, by)| if by == &1.into() { monomial(factors) } else { apply("*", [number(by), monomial(factors)]) };
    let mut terms = Vec::from_iter(form.terms().map(term));
    if terms.len() == 1 { terms.remove(0) } else { apply("+", terms) }
}

fn truth(prop: &Prop) -> String {
    let name = format!("p{}", prop.node());
    if prop.is_negated() { apply("not", [name]) } else { name }
}

fn script(obligation: &Obligation, names: &Names, budget: &Budget) -> Attempt<String> {
    let Decided { problem, names: unknowns, .. } = obligation.decide(budget)?;
    let mut notes = vec![obligation.name.to_string()];
    notes.extend(obligation.given.iter().map(|given| format!("  given: {}", names.cond(given))));
    notes.push(format!("  to show: {}", names.cond(&obligation.goal)));
    notes.extend(unknowns.iter().map(|(name, unknown)| format!("  {} is {}", sum(unknown), names.num(name))));
    let mut lines: Vec<String> = in_ascii(&notes).iter().map(|note| format!("; {note}")).collect();
    lines.push("(set-logic QF_LIA)".to_owned());
    let forms =
        problem.nodes().iter().filter_map(|node| if let Node::AtMost(form, _) = node { Some(form) } else { None });
    let monomials: BTreeSet<&[Var]> = forms.flat_map(Poly::terms).map(|(factors, _)| factors).collect();
    lines.extend(monomials.iter().map(|factors| format!("(declare-const {} Int)", monomial(factors))));
    for (index, node) in problem.nodes().iter().enumerate() {
        let defined = |body: String| format!("(define-fun p{index} () Bool {body})");
        lines.push(match node {
            Node::Free => format!("(declare-const p{index} Bool)"),
            Node::AtMost(form, bound) => defined(apply("<=", [sum(form), number(bound)])),
            Node::All(items) if items.is_empty() => defined("true".to_owned()),
            Node::All(items) => defined(apply("and", items.iter().map(truth))),
        });
    }
    lines.extend(problem.assertions().iter().map(|(prop, reason)| format!("(assert {}) ; {reason}", truth(prop))));
    Ok(format!("\n{}\n(check-sat)\n(reset)\n", lines.join("\n")))
}
