//! What `prove` is asked, and what it concludes: the pattern of one game, a claim, or either over varied params.

mod export;
mod laws;
mod lists;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::fit::Quantity;
use whowins_prove::laws::{Agreement, Law};
use whowins_prove::series::{self, SeriesRuling};
use whowins_prove::{
    self as prove, ClaimError, DEFAULT_TIME, Expression, Finding, Formulas, Goal, Knowledge, Proved, Prover, Ruling,
    Series, Variation, Varied,
};
use whowins_rules::{
    self as rules, Calculator, Diagnostic, Instance, Int, Node, Num, ParamDefault, QueryScope, Set, Setting, Setup,
    Source, Span,
};
use whowins_words::{Words, words};

use crate::{Discovery, Error, Session};
pub use export::export;
pub use lists::ListStudy;

/// How a refusal begins for a game that is neither on numbers nor has lists for inputs.
const PROOF_WITHOUT_LISTS: Words =
    Words::fixed("with no list or text among the inputs, a proof", "输入中没有列表或字符串时，证明");

/// Where a law covers all the varied values, what their own theorems may cost, which only add the periods.
const ROW_STEPS: u64 = 100_000_000;

/// What to prove. The default is when the first player loses and when it is a draw, or the score where there is one.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether to find the Grundy value.
    pub grundy: bool,
    /// The user's own losing condition, Grundy value or score.
    pub claim: Option<(Quantity, String)>,
    /// Each varied param's name, and its values.
    pub vary: Vec<(String, String)>,
    /// Where the search for an octal game's period is saved.
    pub checkpoint: Option<PathBuf>,
}

/// What became of a request.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a request has one")]
pub enum Conclusion {
    /// A budget ended before the params had their values.
    NotBegun(Stop),
    /// The pattern of one instance, or of all that the judge's input can give.
    Pattern(Instance, Discovery),
    /// A claim about one instance, which is the one that refutes it if params were varied.
    Claim(Instance, Expression, Ruling),
    /// A claim about one instance, and the law that proves it.
    LawfulClaim(Instance, Expression, Law),
    /// A claim about one instance that is a recurrence.
    Series(Instance, Series, SeriesRuling),
    /// A rule or a claim over lists.
    Lists(Box<ListStudy>),
    /// Formulas, or a claim, over varied params.
    Varied {
        /// One of the instances.
        first: Instance,
        /// The params that were varied.
        params: Vec<usize>,
        /// Those, and the ones whose defaults follow them.
        changing: Vec<usize>,
        /// What holds for which values.
        varied: Varied,
        /// A law that covers all the values. It proves the formulas of `varied`, if there are any.
        law: Option<Law>,
    },
}

impl Conclusion {
    /// The theorem by automata that answers the whole request, if one does.
    pub fn theorem(&self) -> Option<&Proved> {
        match self {
            Conclusion::Pattern(_, Discovery::Finding { finding: Finding::Proved(theorem), .. })
            | Conclusion::Claim(.., Ruling::Proved(theorem)) => Some(theorem),
            _ => None,
        }
    }
}

struct Claim {
    formula: Expression,
    source: Arc<Source>,
}

/// How messages name the text of a claim.
fn origin(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Outcome => "--claim",
        Quantity::Grundy => "--claim-grundy",
        Quantity::Score => "--claim-score",
    }
}

impl Request {
    /// What is asked about each position.
    pub fn goal(&self) -> Goal {
        let asked = if self.wants_grundy() { Goal::Grundy } else { Goal::Outcome };
        self.series().map_or(asked, |(_, goal)| goal)
    }

    /// The text of a claim that is a recurrence, and what it is about.
    fn series(&self) -> Option<(Arc<Source>, Goal)> {
        let (quantity, text) = self.claim.as_ref().filter(|(quantity, _)| *quantity != Quantity::Score)?;
        series::goal_of(text).map(|goal| (Source::new(origin(*quantity), text.as_str()), goal))
    }

    fn wants_grundy(&self) -> bool {
        self.grundy || matches!(self.claim, Some((Quantity::Grundy, _)))
    }

    /// Refuses a claim about what was not asked for, or what the game does not have.
    fn check(&self, setup: &Setup) -> Result<(), Error> {
        match self.claim {
            Some((Quantity::Outcome, _))
                if self.grundy && self.series().is_none_or(|(_, goal)| goal == Goal::Outcome) =>
            {
                let message = words!(
                    "a claim says when the first player loses, not what the Grundy value is",
                    "这个命题说的是先手何时必败，而不是 SG 值"
                );
                Err(Error::input(message, words!("do not ask for Grundy values", "请不要求 SG 值"))
                    .about(Setting::Grundy))
            }
            Some((Quantity::Score, _)) if !setup.game.rules.is_scoring() => Err(Error::input(
                words!(
                    "a score is claimed, and this game has no `gains` or `payoff`",
                    "命题说的是分差，而这个游戏没有 `gains` 或 `payoff`"
                ),
                words!(
                    "claim when the first player loses, or what the Grundy value is",
                    "请给出先手必败的条件，或者 SG 值的公式"
                ),
            )),
            _ => Ok(()),
        }
    }

    /// The claim, checked.
    fn claim(&self, setup: &Setup) -> Result<Option<Claim>, Error> {
        let Some((quantity, text)) = &self.claim else { return Ok(None) };
        let (scope, source) = (QueryScope::new(&setup.game, &[]), Source::new(origin(*quantity), text.as_str()));
        let formula = match quantity {
            Quantity::Outcome => Expression::Cond(scope.cond(&source)?),
            Quantity::Grundy | Quantity::Score => Expression::Num(scope.num(&source)?),
        };
        Ok(Some(Claim { formula, source }))
    }

    /// Each varied param's index, and its values.
    fn varied(&self, setup: &Setup) -> Result<Vec<(usize, Set)>, Error> {
        let game = &setup.game;
        let params = self.vary.iter().map(|(name, _)| game.param(name)).collect::<Result<Vec<_>, _>>()?;
        let mut varied = Vec::new();
        for (place, (&param, (name, values))) in params.iter().zip(&self.vary).enumerate() {
            if !matches!(game.params[param].default, ParamDefault::Number(_)) {
                let message = words!(
                    "`{name}` is {}, and only a number can be varied",
                    "`{name}` 是{}，而只有数才能变动",
                    game.params[param].kind().in_words()
                );
                return Err(Error::input(
                    message,
                    words!(
                        "write the set with a number param, like `{{1, m}}`",
                        "请用数值参数来写这个集合，如 `{{1, m}}`"
                    ),
                ));
            }
            if setup.overrides[param].is_some() || params[..place].contains(&param) {
                return Err(Error::input(
                    words!("the param `{name}` is given twice", "参数 `{name}` 给了两次"),
                    words!("either set it or vary it, once", "要么设置它，要么变动它，而且只写一次"),
                ));
            }
            let source = Source::new("--vary", values.as_str());
            let set = QueryScope::new(game, &[]).set(&source)?;
            let uses_later_param = params[place..].iter().any(|&later| Node::Set(&set).mentions(&Num::Param(later)));
            if uses_later_param || Node::Set(&set).uses_variables() {
                let whole = Span { start: 0, end: values.len() };
                let cause = Diagnostic::at(
                    whole,
                    words!(
                        "the values of `{name}` use a name that has no value yet",
                        "`{name}` 的取值用到了还没有值的名字"
                    ),
                );
                return Err(cause
                    .hint(words!(
                        "they may use fixed params, and those varied to their left",
                        "只能用固定的参数，以及在它之前变动的参数"
                    ))
                    .within(&source)
                    .into());
            }
            varied.push((param, set));
        }
        Ok(varied)
    }
}

impl Claim {
    fn into_formulas(self) -> Formulas {
        match self.formula {
            Expression::Cond(lose) => Formulas { lose: Some(lose), ..Formulas::default() },
            Expression::Num(grundy) => Formulas { grundy: Some(grundy), ..Formulas::default() },
        }
    }

    /// What becomes of it under the one variation that there is. Where automata cannot tell, a law may.
    fn conclude(
        self,
        setup: &Setup,
        variations: &[Variation],
        goal: Goal,
        budget: &Budget,
    ) -> Result<Conclusion, Error> {
        let instance = variations[0].instance.clone();
        let ruling = self.judge(&instance, &budget.sparing_a_quarter())?;
        let by_law = || {
            laws::judge_claim(
                &laws::subjects(setup, variations, &[], goal, budget),
                variations,
                &self.formula,
                goal,
                budget,
            )
        };
        Ok(match matches!(ruling, Ruling::Open(_)).then(by_law).flatten() {
            Some((law, Agreement::Full)) => Conclusion::LawfulClaim(instance, self.formula, law),
            Some((_, Agreement::WrongAt(inputs))) => {
                let claimed = match &self.formula {
                    Expression::Cond(lose) => Calculator::new(instance.params(), budget).at(&inputs).cond(lose).ok(),
                    Expression::Num(_) => None,
                };
                Conclusion::Claim(instance, self.formula, Ruling::Refuted { inputs, least: false, claimed })
            }
            _ => Conclusion::Claim(instance, self.formula, ruling),
        })
    }

    /// What becomes of it under each of `variations`, up to the first that refutes it.
    fn judge_each(
        &self,
        variations: &[Variation],
        budget: &Budget,
    ) -> Result<ControlFlow<(Instance, Ruling), Varied>, Error> {
        let mut varied = Varied::default();
        for variation in variations {
            let Variation { values, instance } = variation.clone();
            let known = match budget.check().is_ok().then(|| self.judge(&instance, budget)).transpose()? {
                Some(ruling @ Ruling::Refuted { .. }) => return Ok(ControlFlow::Break((instance, ruling))),
                Some(Ruling::Proved(theorem)) => {
                    varied.proved.push(values);
                    Knowledge::Theorem(theorem)
                }
                Some(Ruling::Open(open)) if let Some(checked) = open.table.checked() => {
                    varied.checked.push((values, checked));
                    Knowledge::Table(open.table)
                }
                _ => {
                    varied.unreached.push(values);
                    Knowledge::Nothing
                }
            };
            varied.each.push((variation.clone(), known));
        }
        Ok(ControlFlow::Continue(varied))
    }

    fn judge(&self, instance: &Instance, budget: &Budget) -> Result<Ruling, Error> {
        let error = match prove::judge_claim(instance, &self.formula, budget) {
            Ok(ruling) => return Ok(ruling),
            Err(ClaimError::Game(error)) => error,
            Err(ClaimError::Claim(inputs, error)) => {
                let place = words!(", at {}", "，此时 {}", assignments(&instance.game().inputs, &inputs));
                error.map_input(|cause| cause.followed_by(place).within(&self.source))
            }
        };
        Err(error.into())
    }
}

/// `a = 3, b = 5`.
pub fn assignments<'a>(names: impl IntoIterator<Item = &'a String>, values: &[Int]) -> String {
    let pairs: Vec<String> =
        names.into_iter().zip(values).map(|(name, value)| format!("{name} = {}", value.brief())).collect();
    pairs.join(", ")
}

/// Finds and proves what `request` asks. A spent budget is no error; without a deadline it has the default time.
pub fn study(setup: &Setup, request: &Request, budget: &Budget) -> Result<Conclusion, Error> {
    let budget = &budget.or_timeout(DEFAULT_TIME);
    request.check(setup)?;
    let series = request.series();
    if series.is_some() && !request.vary.is_empty() {
        let message = words!(
            "a recurrence is claimed of one game, not over varied params",
            "递推式只能针对一个游戏，不能用于变动的参数"
        );
        return Err(
            Error::input(message, words!("give each param one value", "请给每个参数一个值")).about(Setting::Param)
        );
    }
    let claim = if series.is_some() { None } else { request.claim(setup)? };
    let varied = request.varied(setup)?;
    let variations = match prove::variations(setup, &varied, budget) {
        Err(rules::Error::Stop(stop)) => return Ok(Conclusion::NotBegun(stop)),
        variations => variations?,
    };
    let first = variations[0].instance.clone();
    if let Some((source, goal)) = series {
        let claimed = series::read(&source.text, &first).map_err(|cause| cause.within(&source))?;
        let law = || laws::find(&laws::subjects(setup, &variations, &[], goal, budget), &variations, goal, budget);
        let ruling = series::judge_series(&first, &claimed, law, budget)?;
        return Ok(Conclusion::Series(first, claimed, ruling));
    }
    let params: Vec<usize> = varied.iter().map(|(param, _)| *param).collect();
    if prove::has_list_inputs(&first) {
        return Ok(Conclusion::Lists(Box::new(lists::study(setup, request, &variations, &params, budget)?)));
    }
    first.require_numbers(&PROOF_WITHOUT_LISTS)?;

    let goal = request.goal();
    if params.is_empty() {
        return match claim {
            None => Ok(Conclusion::Pattern(first.clone(), discover(setup, &first, request, budget)?)),
            Some(claim) => claim.conclude(setup, &variations, goal, budget),
        };
    }
    variations.iter().try_for_each(|variation| prove::check_goal(&variation.instance, goal))?;
    let law = varied_law(setup, &variations, &varied, claim.as_ref(), goal, budget);
    let varied = match (claim, &law) {
        (None, None) => prove::prove_varied(&variations, &params, goal, &budget.sparing_a_quarter())?,
        (claim, Some(_)) => Varied {
            formulas: claim.map(Claim::into_formulas).unwrap_or_default(),
            each: prove::prove_each(&variations, goal, &budget.sparing_a_quarter().with_steps(ROW_STEPS))?,
            ..Varied::default()
        },
        (Some(claim), None) => match claim.judge_each(&variations, budget)? {
            ControlFlow::Break((instance, ruling)) => return Ok(Conclusion::Claim(instance, claim.formula, ruling)),
            ControlFlow::Continue(varied) if varied.unreached.len() == variations.len() => varied,
            ControlFlow::Continue(varied) => Varied { formulas: claim.into_formulas(), ..varied },
        },
    };
    let changes =
        |index: &usize| variations.iter().any(|other| other.instance.params()[*index] != first.params()[*index]);
    let changing = (0..first.params().len()).filter(|index| params.contains(index) || changes(index)).collect();
    Ok(Conclusion::Varied { first, params, changing, varied, law })
}

fn discover(setup: &Setup, instance: &Instance, request: &Request, budget: &Budget) -> Result<Discovery, Error> {
    let Some(checkpoint) = request.checkpoint.as_deref() else {
        return Ok(Session::new(instance, budget).discover(setup, request.goal(), budget)?);
    };
    let finding = Prover::new(instance, request.goal(), budget).with_checkpoint(Some(checkpoint)).find(budget)?;
    Ok(Discovery::Finding { finding, surmise: None, runs: None, partial: None })
}

/// A law that covers all `variations`, and says what the claim does, if there is one.
fn varied_law(
    setup: &Setup,
    variations: &[Variation],
    varied: &[(usize, Set)],
    claim: Option<&Claim>,
    goal: Goal,
    budget: &Budget,
) -> Option<Law> {
    let subjects = laws::subjects(setup, variations, varied, goal, budget);
    match claim {
        Some(claim) => laws::judge_claim(&subjects, variations, &claim.formula, goal, budget)
            .and_then(|(law, agreement)| (agreement == Agreement::Full).then_some(law)),
        None => laws::find(&subjects, variations, goal, budget),
    }
}
