//! What `prove` concludes about a game with lists or text among its inputs.

use whowins_budget::Budget;
use whowins_prove::fit::{Counterexample, Formula, Quantity, Subject, Written};
use whowins_prove::{Expression, RuleFinding, RuleSearch, Standing, Variation, judge_formula, prove_rule};
use whowins_rules::{self as rules, Calculator, Cond, Datum, Diagnostic, Instance, Int, Setting, Setup};
use whowins_words::words;

use super::{Claim, Request};
use crate::laws::free_params;
use crate::{Error, Fallible};

/// A rule over lists or a claim about them, and what became of it.
#[derive(Debug)]
pub struct ListStudy {
    /// The game under the params that the finding's standing is about.
    pub instance: Instance,
    /// The params that the rule was fitted over.
    pub free_params: Vec<usize>,
    /// What was found.
    pub finding: RuleFinding,
    /// The params that were varied.
    pub varied_params: Vec<usize>,
    /// Their values for which the rule is proved.
    pub proved_for: Vec<Vec<Int>>,
    /// Whether the rule is the user's. A claimed losing condition says nothing of draws.
    pub is_claim: bool,
}

fn quantity(instance: &Instance, request: &Request) -> Result<Quantity, Diagnostic> {
    match &request.claim {
        _ if request.wants_grundy() && !instance.has_grundy_values() => {
            let hint = words!(
                "they need normal play, with no `turn`, scores, `win if`, `lose if` or `draw if`",
                "SG 值需要正常规则，不能用 `turn`，也不能有得分、`win if`、`lose if` 或 `draw if`"
            );
            Err(Diagnostic::new(words!("this game has no Grundy values", "这个游戏没有 SG 值"))
                .hint(hint)
                .about(Setting::Grundy))
        }
        Some((quantity, _)) => Ok(*quantity),
        None if request.grundy => Ok(Quantity::Grundy),
        None if instance.rules().is_scoring() => Ok(Quantity::Score),
        None => Ok(Quantity::Outcome),
    }
}

impl Claim {
    fn as_formula(&self, quantity: Quantity) -> Formula {
        let text = self.source.text.trim().to_owned();
        match self.formula.clone() {
            Expression::Cond(tree) => Formula::Outcome { lose: Written { text, tree }, draw: None },
            Expression::Num(tree) if quantity == Quantity::Score => Formula::Score(Written { text, tree }),
            Expression::Num(tree) => Formula::Grundy(Written { text, tree }),
        }
    }

    /// Fails where it has no value at `inputs`, as with an index out of range.
    fn require_value(&self, instance: &Instance, inputs: &[Datum], budget: &Budget) -> Fallible<()> {
        let mut calculator = Calculator::new(instance.params(), budget);
        calculator.at_values(inputs.iter().cloned());
        let value = match &self.formula {
            Expression::Cond(lose) => calculator.cond(lose).map(drop),
            Expression::Num(number) => calculator.num(number).map(drop),
        };
        let Err(rules::Error::Input(cause)) = value else { return Ok(()) };
        let place = words!(", at {}", "，此时 {}", instance.game().describe_inputs(inputs));
        Err(cause.followed_by(place).within(&self.source).into())
    }
}

impl ListStudy {
    fn new(instance: &Instance, free_params: Vec<usize>, finding: RuleFinding) -> ListStudy {
        ListStudy {
            instance: instance.clone(),
            free_params,
            finding,
            varied_params: Vec::new(),
            proved_for: Vec::new(),
            is_claim: false,
        }
    }

    /// The rule for `quantity`, as `prove` finds it.
    pub fn find(setup: &Setup, instance: &Instance, quantity: Quantity, budget: &Budget) -> Fallible<ListStudy> {
        ListStudy::fit(Subject { instance: instance.clone(), quantity, free_params: free_params(setup, &[]) }, budget)
    }

    fn fit(subject: Subject, budget: &Budget) -> Fallible<ListStudy> {
        let finding = RuleSearch::new(&subject).find(budget)?;
        Ok(ListStudy::new(&subject.instance, subject.free_params, finding))
    }

    fn judge(instance: &Instance, quantity: Quantity, claim: &Claim, budget: &Budget) -> Fallible<ListStudy> {
        let subject = Subject { instance: instance.clone(), quantity, free_params: Vec::new() };
        let finding = judge_formula(&subject, claim.as_formula(quantity), budget)?;
        if let RuleFinding::Refuted(Counterexample { sample, .. }) = &finding {
            claim.require_value(&sample.instance, &sample.inputs, budget)?;
        }
        Ok(ListStudy { is_claim: true, ..ListStudy::new(instance, Vec::new(), finding) })
    }

    /// Takes note that the rule is proved for `values`, under the premises `given`.
    fn add_proof(&mut self, values: &[Int], given: Vec<Written<Cond>>) {
        let RuleFinding::Found { rule, .. } = &mut self.finding else { return };
        for premise in given {
            if !rule.given.contains(&premise) {
                rule.given.push(premise);
            }
        }
        self.proved_for.push(values.to_vec());
    }

    fn is_proved(&self) -> bool {
        matches!(self.finding, RuleFinding::Found { standing: Standing::Proved(_), .. })
    }
}

/// Finds the rule or judges the claim, under each of `variations` of the `varied` params.
pub(super) fn study(
    setup: &Setup,
    request: &Request,
    variations: &[Variation],
    varied: &[usize],
    budget: &Budget,
) -> Result<ListStudy, Error> {
    let first = &variations[0].instance;
    let quantity = quantity(first, request)?;
    if !first.rules().starts_single() {
        first.sum_convention()?;
    }
    let claim = request.claim(setup)?;
    let mut study = match &claim {
        Some(claim) => ListStudy::judge(first, quantity, claim, budget)?,
        None => {
            let subject = Subject { instance: first.clone(), quantity, free_params: free_params(setup, varied) };
            ListStudy::fit(subject, budget)?
        }
    };
    let RuleFinding::Found { rule, .. } = study.finding.clone() else { return Ok(study) };
    if varied.is_empty() {
        return Ok(study);
    }
    study.varied_params = varied.to_vec();
    if study.is_proved() {
        study.add_proof(&variations[0].values, Vec::new());
    }
    for Variation { values, instance } in variations[1..].iter().take_while(|_| budget.check().is_ok()) {
        let proved = match &claim {
            None => prove_rule(instance, &rule, budget).ok().map(|(rule, _)| rule),
            Some(claim) => match ListStudy::judge(instance, quantity, claim, budget)? {
                ListStudy { finding: RuleFinding::Found { rule, standing: Standing::Proved(_), .. }, .. } => Some(rule),
                ListStudy { finding: RuleFinding::Found { .. } | RuleFinding::Unknown { .. }, .. } => None,
                refuted => return Ok(refuted),
            },
        };
        proved.into_iter().for_each(|rule| study.add_proof(values, rule.given));
    }
    Ok(study)
}
