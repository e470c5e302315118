//! Obligations in SMT-LIB 2.6, with nothing that only one solver knows.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Track};
use whowins_words::words;

use super::{Definitions, Named};
use crate::obstacle::{Attempt, Obstacle};
use whowins_verify::obligations::Obligation;
use whowins_verify::translation::track_name;

pub(super) const FILE: &str = "whowins.smt2";

pub(super) fn apply(function: &str, arguments: impl IntoIterator<Item = String>) -> String {
    let arguments = Vec::from_iter(arguments);
    if arguments.is_empty() { function.to_owned() } else { format!("({function} {})", arguments.join(" ")) }
}

pub(super) fn number(value: &BigInt) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn form(form: &Form) -> String {
    let term = |(&track, by): (&Track, &BigInt)| {
        if by.is_one() { track_name(track) } else { format!("(* {} {})", number(by), track_name(track)) }
    };
    let mut items = Vec::from_iter(
        form.terms
            .iter()
            .map(term)
            .chain((!form.constant.is_zero() || form.terms.is_empty()).then(|| number(&form.constant))),
    );
    if items.len() == 1 { items.remove(0) } else { apply("+", items) }
}

fn binders(tracks: &[Track]) -> String {
    Vec::from_iter(tracks.iter().map(|&track| format!("({} Int)", track_name(track)))).join(" ")
}

fn exists(tracks: &[Track], body: String) -> String {
    let natural = tracks.iter().map(|&track| format!("(>= {} 0)", track_name(track)));
    if tracks.is_empty() {
        body
    } else {
        format!("(exists ({}) {})", binders(tracks), apply("and", natural.chain([body])))
    }
}

/// The term that `conjuncts` force `track` to equal, if one uses no `open` track: an equation, or a remainder.
fn definition(track: Track, open: &[Track], conjuncts: &[&Formula]) -> Option<String> {
    let solved = |equation: &Form| {
        let value = &Form::track(track) - &(equation * equation.terms.get(&track).filter(|by| by.abs().is_one())?);
        open.iter().all(|other| !value.terms.contains_key(other)).then(|| form(&value))
    };
    let below = |modulus: &BigInt| {
        let bound = &(&Form::track(track) + 1) - &Form::of(modulus.clone());
        conjuncts.iter().any(|conjunct| matches!(conjunct, Formula::NonPositive(form) if *form == bound))
    };
    conjuncts.iter().find_map(|conjunct| match conjunct {
        Formula::Zero(equation) => solved(equation),
        Formula::Multiple(equation, modulus) if below(modulus) => {
            Some(format!("(mod {} {modulus})", solved(equation)?))
        }
        _ => None,
    })
}

/// Some values of `open` satisfy all `conjuncts`. Solvers stall on quantifiers, so a track with only one possible
/// value is bound by `let`, and a choice among a few moves is split until that is so.
fn quantified(
    definitions: &mut Definitions,
    open: &[Track],
    mut conjuncts: Vec<&Formula>,
    splits: usize,
) -> Attempt<String> {
    let involved = |conjunct: &Formula| conjunct.free().iter().any(|track| open.contains(track));
    while let Some(place) =
        conjuncts.iter().position(|item| matches!(item, Formula::And(_) | Formula::Shared(_)) && involved(item))
    {
        conjuncts.splice(place..=place, conjuncts[place].children());
    }
    if let Some((track, term)) = open.iter().find_map(|&track| Some((track, definition(track, open, &conjuncts)?))) {
        let rest = quantified(
            definitions,
            &Vec::from_iter(open.iter().copied().filter(|&other| other != track)),
            conjuncts,
            splits,
        )?;
        return Ok(format!("(let (({0} {term})) (and (>= {0} 0) {rest}))", track_name(track)));
    }
    if let Some(place) = conjuncts
        .iter()
        .position(|item| matches!(item, Formula::Or(choices) if choices.len() <= splits) && involved(item))
    {
        let choices = conjuncts[place].children();
        let chosen = |choice| {
            quantified(
                definitions,
                open,
                [&conjuncts[..place], &[choice], &conjuncts[place + 1..]].concat(),
                splits / choices.len(),
            )
        };
        return Ok(apply("or", choices.iter().map(chosen).collect::<Attempt<Vec<_>>>()?));
    }
    let mut written = conjuncts.iter().map(|conjunct| formula(definitions, conjunct)).collect::<Attempt<Vec<_>>>()?;
    Ok(exists(open, if written.len() == 1 { written.remove(0) } else { apply("and", written) }))
}

fn formula(definitions: &mut Definitions, formula: &Formula) -> Attempt<String> {
    let mut each =
        |items: &[Formula]| items.iter().map(|item| self::formula(definitions, item)).collect::<Attempt<Vec<_>>>();
    let named = match formula {
        Formula::Const(value) => return Ok(value.to_string()),
        Formula::Zero(zero) => return Ok(format!("(= {} 0)", form(zero))),
        Formula::NonPositive(small) => return Ok(format!("(<= {} 0)", form(small))),
        Formula::Multiple(multiple, modulus) => return Ok(format!("(= (mod {} {modulus}) 0)", form(multiple))),
        Formula::Not(_) => return Ok(apply("not", each(formula.children())?)),
        Formula::And(items) => return Ok(apply("and", each(items)?)),
        Formula::Or(items) => return Ok(apply("or", each(items)?)),
        Formula::Exists(tracks, body) => return quantified(definitions, tracks, vec![body], 128),
        Formula::Has(..) | Formula::Bitwise(..) | Formula::Accepts(_) => {
            return Err(Obstacle::Unstatable(words!(
                "it speaks of digits, as powers, bit operations and automata do, and SMT-LIB's integers have none",
                "它涉及数位（幂、位运算和自动机都是如此），而 SMT-LIB 的整数没有数位"
            )));
        }
        Formula::Shared(body) => Named::shared(body),
        Formula::Call(predicate, arguments) => Named::call(predicate, arguments),
    };
    let define = |definitions: &mut Definitions, name: &str| {
        Ok(format!(
            "(define-fun {name} ({}) Bool\n  {})\n",
            binders(&named.parameters),
            self::formula(definitions, named.body)?
        ))
    };
    Ok(apply(&definitions.name(&named, define)?, named.arguments.iter().map(|&track| track_name(track))))
}

/// One obligation as a whole script. Solvers are at their best on quantifiers when they have a single check to make,
/// so each stands alone and ends in a `reset`.
fn script(Obligation { text, violation }: &Obligation) -> Attempt<String> {
    let mut definitions = Definitions::default();
    let closed = exists(&Vec::from_iter(violation.free()), formula(&mut definitions, violation)?);
    let commands = format!("{}(assert {closed})", definitions.text);
    // The linear logics have no `mod`, not even by a constant.
    let logic = if commands.contains("(mod ") { "ALL" } else { "LIA" };
    Ok(format!("\n; {text}\n(set-logic {logic})\n{commands}\n(check-sat)\n(reset)\n"))
}

pub(super) fn write(notes: &[String], obligations: &[Obligation], budget: &Budget) -> Attempt<String> {
    joined(notes, obligations.iter().map(script), budget)
}

/// One file of several scripts.
pub(super) fn joined(
    notes: &[String],
    scripts: impl Iterator<Item = Attempt<String>>,
    budget: &Budget,
) -> Attempt<String> {
    let mut text: String = notes.iter().map(|note| format!("; {note}\n")).collect();
    text += "; Each check looks for a violation, so every answer must be unsat.\n";
    let mut room = budget.reservation();
    for script in scripts {
        let script = script?;
        budget.spend(script.len() as u64)?;
        room.grow(script.len() as u64)?;
        text += &script;
    }
    Ok(text)
}
