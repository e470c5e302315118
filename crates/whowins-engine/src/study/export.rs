//! The proof that `prove` finds, for an outside checker.

use whowins_budget::Budget;
use whowins_prove::laws::{self, Formula, FormulaLaw, Law};
use whowins_prove::{self as prove, Checker, Export, Expression, Obstacle};
use whowins_rules::{Diagnostic, Setting, Setup};
use whowins_words::words;

use super::{Conclusion, PROOF_WITHOUT_LISTS, Request, study};
use crate::laws::free_params;
use crate::{Discovery, Error, ErrorKind};

fn nothing(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(words!("nothing to export: {why}", "没有可以导出的内容：{why}"))
}

fn refusal(cause: Diagnostic) -> Result<Export, Error> {
    Err(Error::new(ErrorKind::NoProof, cause))
}

/// Whether `law` is the claim itself. One from which the claim only follows would not show the checker that step.
fn states(law: &FormulaLaw, claim: &Expression, budget: &Budget) -> bool {
    match (&law.statement().formula, claim) {
        (Formula::Outcome { lose, .. }, Expression::Cond(claim)) => *lose == law.family().cond(claim, budget),
        (Formula::Grundy { value, .. }, Expression::Num(claim)) => *value == law.family().num(claim, budget),
        _ => false,
    }
}

/// The obligations of the law that `request` leads to; `None` where it leads to none.
fn of_law(
    setup: &Setup,
    request: &Request,
    claim: Option<&Expression>,
    checker: Checker,
    budget: &Budget,
) -> Result<Option<Result<Export, Obstacle>>, Error> {
    let law = match study(setup, request, budget)? {
        Conclusion::Pattern(_, Discovery::Law(law, _)) | Conclusion::LawfulClaim(.., law) => Some(law),
        Conclusion::Varied { law, .. } => law,
        _ => None,
    };
    let law =
        law.filter(|law| claim.is_none_or(|claim| matches!(law, Law::Formula(law) if states(law, claim, budget))));
    Ok(law.map(|law| laws::export(&law, checker, budget)))
}

/// The obligations of the proof, or of the claim, for an outside checker.
pub fn export(setup: &Setup, request: &Request, checker: Checker, budget: &Budget) -> Result<Export, Error> {
    request.check(setup)?;
    if request.series().is_some() {
        return refusal(
            nothing(words!("a claimed recurrence is not exported", "不能导出你给出的递推式"))
                .hint(words!("export the proof without a claim", "导出证明时不要给出命题")),
        );
    }
    let claim = request.claim(setup)?.map(|claim| claim.formula);
    let instance = setup.instance(budget)?;
    if prove::has_list_inputs(&instance) {
        let why = words!(
            "no checker's language here states a proof over lists of any length",
            "这里的验证器语言都无法表述关于任意长度列表的证明"
        );
        return refusal(nothing(why).hint(words!(
            "for one length, write the members as so many state variables",
            "对于固定的长度，可以把各元素写成相应个数的状态变量"
        )));
    }
    instance.require_numbers(&PROOF_WITHOUT_LISTS)?;
    let by_law = |budget: &Budget| of_law(setup, request, claim.as_ref(), checker, budget);
    if !request.vary.is_empty() {
        let unproved = || {
            nothing(words!("no one proof covers all the varied values", "没有一个证明能涵盖参数的所有取值"))
                .hint(words!("give each param one value", "请给每个参数一个值"))
        };
        return match by_law(budget)? {
            Some(exported) => exported.or_else(|obstacle| refusal(nothing(obstacle))),
            None => refusal(unproved().about(Setting::Param)),
        };
    }
    let is_about_family = claim.is_none() && !free_params(setup, &[]).is_empty();
    let for_all_params = if is_about_family { by_law(&budget.sparing_a_quarter())? } else { None };
    if let Some(Ok(export)) = for_all_params {
        return Ok(export);
    }
    let by_automata = match &claim {
        Some(Expression::Num(_)) => {
            let hint = words!("ask for the Grundy values without a claim", "求 SG 值时不要给出命题");
            return refusal(
                nothing(words!("a claimed Grundy value is not exported", "不能导出你给出的 SG 值")).hint(hint),
            );
        }
        Some(Expression::Cond(lose)) => prove::export(&instance, request.goal(), Some(lose), checker, budget),
        None => prove::export(&instance, request.goal(), None, checker, budget),
    };
    let obstacle = match by_automata {
        Ok(export) => return Ok(export),
        Err(Obstacle::Rules(cause)) => return Err(cause.into()),
        Err(obstacle) => obstacle,
    };
    let has_theorem = matches!(obstacle, Obstacle::Unstatable(_));
    match if is_about_family || has_theorem { for_all_params } else { by_law(budget)? } {
        Some(exported) => exported.or_else(|obstacle| refusal(nothing(obstacle))),

        None if has_theorem && checker == Checker::SmtLib => refusal(
            nothing(obstacle)
                .hint(words!(
                    "MONA can state digits in base 2, and Walnut in any numeration",
                    "MONA 只能表述二进制的数位，Walnut 则可以表述任何记数系统"
                ))
                .about(Setting::Checker),
        ),
        None => refusal(nothing(obstacle)),
    }
}
