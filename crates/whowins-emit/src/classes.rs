//! A theorem for each class of the params that are read, where the rules can tell only a few classes apart.

use whowins_budget::Budget;
use whowins_prove::{Proved, find_theorem};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, CmpOp, Cond, Instance, Int, Node, Num, Overrides, ParamValue, PartRule};
use whowins_words::words;

use crate::code::{Block, Expr, Term, Type, choice, when};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan};
use crate::problem::Problem;
use crate::theorem::{self, Applied};
use crate::{Approach, Fit, Unfit};

const MOST_CLASSES: usize = 64;

/// The values of the params that pass a test, and one of them.
#[derive(Clone)]
struct Class {
    test: Cond,
    member: Overrides,
}

/// From `threshold` on, the rules see only a param's remainder by `modulus`.
struct Sight {
    threshold: Int,
    modulus: Int,
}

/// The theorem of each class.
pub(crate) struct Theorems(Vec<(Cond, Proved)>);

/// The plan that finds the class, and applies its statement.
pub(crate) struct ByClass<'a>(Vec<(Cond, Applied<'a>)>);

fn too_many() -> Unfit {
    Unfit::too_large(words!(
        "the rules tell more than {MOST_CLASSES} of them apart",
        "规则能区分的类别超过 {MOST_CLASSES} 种"
    ))
}

impl Sight {
    /// `None` unless the param is only compared with constants, taken modulo them, or counts copies that cancel in pairs.
    fn of(problem: &Problem<'_>, index: usize) -> Option<Sight> {
        let Problem { game, rules, .. } = problem;
        let param = Num::Param(index);
        let defaults = game.params.iter().map(|other| other.default.node());
        let ranges = game.state.iter().flat_map(|variable| &variable.range).flat_map(|(low, high)| [low, high]);
        let roots = rules.nodes().chain(rules.start.iter().flat_map(PartRule::nodes));
        let nodes: Vec<Node<'_>> = roots.chain(defaults).chain(ranges.map(Node::Num)).flat_map(Node::walk).collect();

        let parts = rules.start.iter().chain(rules.moves.iter().flat_map(|rule| &rule.parts));
        let cancels = problem.require_grundy_values().is_ok();
        let copies = parts.filter(|part| cancels && part.copies.as_ref() == Some(&param));
        let mut sights: Vec<Sight> = copies.map(|_| Sight { threshold: Int::ONE, modulus: 2.into() }).collect();
        sights.extend(nodes.iter().filter_map(|node| match node {
            Node::Num(Num::Binary(BinOp::Mod, a, by, _)) if **a == param => {
                Some(Sight { threshold: Int::ZERO, modulus: by.constant().filter(|by| **by > Int::ZERO)?.clone() })
            }
            Node::Cond(Cond::Compare(_, a, b) | Cond::Compare(_, b, a)) if *a == param => {
                Some(Sight { threshold: b.constant()? + 1, modulus: Int::ONE })
            }
            _ => None,
        }));
        if sights.len() < nodes.iter().filter(|node| node.param() == Some(index)).count() {
            return None;
        }
        sights.into_iter().try_fold(Sight { threshold: Int::ZERO, modulus: Int::ONE }, |all, sight| {
            let modulus = (&all.modulus * &sight.modulus).div_mod(&all.modulus.gcd(&sight.modulus))?.0;
            Some(Sight { threshold: all.threshold.max(sight.threshold), modulus })
        })
    }
}

/// For one param: tests that are tried in order, each with a value that passes it.
fn classes_of(problem: &Problem<'_>, index: usize) -> Fit<Vec<(Cond, Int)>> {
    let param = Num::Param(index);
    let range = problem.facts.range(&param);
    let (low, high) = range.low.finite().zip(range.high.finite()).ok_or_else(too_many)?;
    let Sight { threshold, modulus } =
        Sight::of(problem, index).unwrap_or(Sight { threshold: high + 1, modulus: Int::ONE });
    let last = (low.max(&threshold) + &(&modulus - 1)).min(high.clone());
    let count = (&last - low).to_usize().filter(|&count| count < MOST_CLASSES).ok_or_else(too_many)?;
    let class = |value: Int| match value.div_mod(&modulus) {
        Some((_, rest)) if value >= threshold => {
            let is_alike = param.clone().op(BinOp::Mod, modulus.clone()).compare(CmpOp::Eq, rest);
            let is_large = (threshold > *low).then(|| param.clone().compare(CmpOp::Ge, threshold.clone()));
            (Cond::all(is_large.into_iter().chain((modulus > Int::ONE).then_some(is_alike))), value)
        }
        _ => (param.clone().compare(CmpOp::Eq, value.clone()), value),
    };
    Ok((0..=count).map(|offset| class(low + offset as i64)).collect())
}

fn classes(problem: &Problem<'_>) -> Fit<Vec<Class>> {
    let mut all = vec![Class { test: Cond::Const(true), member: problem.domain.setup.overrides.clone() }];
    for entry in &problem.domain.entries {
        let Slot::Param(index) = entry.slot else { continue };
        let own = classes_of(problem, index)?;
        let refine = |class: &Class, (test, value): &(Cond, Int)| {
            let mut member = class.member.clone();
            member[index] = Some(ParamValue::Number(value.clone()));
            Class { test: Cond::all([class.test.clone(), test.clone()]), member }
        };
        all = all.iter().flat_map(|class| own.iter().map(|it| refine(class, it))).collect();
        all.retain(|class| !problem.facts.given(&class.test, true).is_impossible());
        if all.len() > MOST_CLASSES {
            return Err(too_many());
        }
    }
    Ok(all)
}

impl Theorems {
    pub fn prove(problem: &Problem<'_>, budget: &Budget) -> Fit<Theorems> {
        problem.require_no_set_input()?;
        let prove = |Class { test, member }| {
            let instance = Instance::new(&problem.domain.setup.game, &member, budget)?;
            Ok((test, find_theorem(&instance, problem.goal(), budget)?))
        };
        classes(problem)?.into_iter().map(prove).collect::<Fit<_>>().map(Theorems)
    }

    /// States each in the first of `forms` that it has, and gives the last form that is used.
    pub fn state<'a>(
        &self,
        problem: &'a Problem<'a>,
        forms: &[Approach],
        budget: &Budget,
    ) -> Fit<(ByClass<'a>, Approach)> {
        let mut last = 0;
        let mut cases = Vec::new();
        for (test, proved) in &self.0 {
            let stated = |(place, &form)| Some((place, theorem::state(problem, proved, form, budget).ok()?.0));
            let found = forms.iter().enumerate().find_map(stated);
            let (place, applied) = found
                .ok_or_else(|| Unfit::because(words!("one of them has no form that fits", "其中一个没有合适的形式")))?;
            last = last.max(place);
            cases.push((test.clone(), applied));
        }
        Ok((ByClass(cases), forms[last]))
    }
}

impl Plan for ByClass<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        let mut branches = Vec::new();
        for (test, applied) in &mut self.0 {
            let mut block = Vec::new();
            let answer = applied.answer(writer, scope, &mut block)?;
            branches.push((writer.cond(scope, test)?, block, answer));
        }
        let (name, kind, answer): (_, _, fn(Expr) -> Answer) = match () {
            _ if branches.iter().all(|(.., answer)| matches!(answer, Answer::Grundy(_))) => {
                ("grundy", Type::Int, Answer::Grundy)
            }
            _ if branches.iter().any(|(.., answer)| answer.may_draw()) => ("result", Type::Int, Answer::Sign),
            _ => ("loses", Type::Bool, |lose| Answer::Tests { lose, draw: false.into() }),
        };
        let mut body: Block = Vec::new();
        let mut dearest = 0.0;
        let last = branches.len().saturating_sub(1);
        for (place, (test, mut block, own)) in branches.into_iter().enumerate() {
            block.push(Term::returned(match own {
                Answer::Grundy(value) if name == "grundy" => value,
                Answer::Grundy(value) if kind == Type::Bool => value.equals(0),
                Answer::Grundy(value) => choice(value.equals(0), -1, 1),
                Answer::Tests { lose, .. } if kind == Type::Bool => lose,
                Answer::Tests { lose, draw } => choice(lose, -1, choice(draw, 0, 1)),
                Answer::Sign(sign) => sign,
            }));
            dearest = writer.code.operations(&block, writer.language).max(dearest);
            body.push(when(if place == last { true.into() } else { test }, block));
        }
        let func =
            writer.code.define(name, "Each class of the params has a theorem of its own.", &[], Some(kind), body);
        writer.code[func].cost = Some(dearest + 2.0 * last as f64);
        Ok(answer(Expr::Call(func, Vec::new())))
    }
}
