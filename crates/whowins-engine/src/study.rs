//! What `prove` is asked, and what it concludes: the pattern of one game, a claim, or either over varied params.

use std::path::PathBuf;
use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::{
    self as prove, Checker, ClaimError, DEFAULT_TIME, Finding, Goal, Obstacle, Prover, Ruling, Variation, Varied,
};
use whowins_rules::{
    self as rules, Cond, Diagnostic, Instance, Int, Node, Num, ParamDefault, QueryScope, Set, Setting, Setup, Source,
    Span,
};

use crate::{Error, ErrorKind};

/// What to prove. The default is when the first player loses, and when it is a draw.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether to find the Grundy value.
    pub grundy: bool,
    /// The user's own losing condition.
    pub claim: Option<String>,
    /// Each varied param's name, and its values.
    pub vary: Vec<(String, String)>,
    /// Where the search for an octal game's period is saved.
    pub checkpoint: Option<PathBuf>,
}

/// What became of a request.
#[derive(Debug)]
pub enum Conclusion {
    /// A budget ended before the params had their values.
    NotBegun(Stop),
    /// The pattern of one instance.
    Pattern(Instance, Finding),
    /// A claim about one instance, which is the one that refutes it if params were varied.
    Claim(Instance, Cond, Ruling),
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
    },
}

struct Claim {
    condition: Cond,
    source: Arc<Source>,
}

impl Request {
    /// What is asked about each position.
    pub fn goal(&self) -> Goal {
        if self.grundy { Goal::Grundy } else { Goal::Outcome }
    }

    fn claim(&self, setup: &Setup) -> Result<Option<Claim>, Error> {
        let Some(text) = &self.claim else { return Ok(None) };
        if self.grundy {
            let message = "a claim says when the first player loses, not what the Grundy value is";
            return Err(Error::input(message, "do not ask for Grundy values").about(Setting::Grundy));
        }
        let source = Source::new("--claim", text.as_str());
        Ok(Some(Claim { condition: QueryScope::new(&setup.game, &[]).cond(&source)?, source }))
    }

    /// Each varied param's index, and its values.
    fn varied(&self, setup: &Setup) -> Result<Vec<(usize, Set)>, Error> {
        let game = &setup.game;
        let params = self.vary.iter().map(|(name, _)| game.param(name)).collect::<Result<Vec<_>, _>>()?;
        let mut varied = Vec::new();
        for (place, (&param, (name, values))) in params.iter().zip(&self.vary).enumerate() {
            if !matches!(game.params[param].default, ParamDefault::Number(_)) {
                let message =
                    format!("`{name}` is {}, and only a number can be varied", game.params[param].kind().in_words());
                return Err(Error::input(message, "write the set with a number param, like `{1, m}`"));
            }
            if setup.overrides[param].is_some() || params[..place].contains(&param) {
                return Err(Error::input(
                    format!("the param `{name}` is given twice"),
                    "either set it or vary it, once",
                ));
            }
            let source = Source::new("--vary", values.as_str());
            let set = QueryScope::new(game, &[]).set(&source)?;
            let uses_later_param = params[place..].iter().any(|&later| Node::Set(&set).mentions(&Num::Param(later)));
            if uses_later_param || Node::Set(&set).uses_variables() {
                let whole = Span { start: 0, end: values.len() };
                let cause = Diagnostic::at(whole, format!("the values of `{name}` use a name that has no value yet"));
                return Err(cause
                    .hint("they may use fixed params, and those varied to their left")
                    .within(&source)
                    .into());
            }
            varied.push((param, set));
        }
        Ok(varied)
    }
}

impl Claim {
    fn judge(&self, instance: &Instance, budget: &Budget) -> Result<Ruling, Error> {
        let error = match prove::judge_claim(instance, &self.condition, budget) {
            Ok(ruling) => return Ok(ruling),
            Err(ClaimError::Game(error)) => error,
            Err(ClaimError::Claim(inputs, error)) => {
                let place = format!(", at {}", assignments(&instance.game().inputs, &inputs));
                error.map_input(|cause| cause.followed_by(&place).within(&self.source))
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
    let claim = request.claim(setup)?;
    let varied = request.varied(setup)?;
    let variations = match prove::variations(setup, &varied, budget) {
        Err(rules::Error::Stop(stop)) => return Ok(Conclusion::NotBegun(stop)),
        variations => variations?,
    };
    let first = variations[0].instance.clone();
    let params: Vec<usize> = varied.iter().map(|(param, _)| *param).collect();

    let varied = match claim {
        None if params.is_empty() => {
            let mut prover = Prover::new(&first, request.goal(), budget).with_checkpoint(request.checkpoint.as_deref());
            return Ok(Conclusion::Pattern(first, prover.find(budget)?));
        }
        None => prove::prove_varied(&variations, &params, request.goal(), budget)?,
        Some(claim) => {
            let mut varied = Varied::default();
            for Variation { values, instance } in variations.iter().cloned() {
                if !params.is_empty() && budget.check().is_err() {
                    varied.unreached.push(values);
                    continue;
                }
                match claim.judge(&instance, budget)? {
                    ruling if params.is_empty() || matches!(ruling, Ruling::Refuted { .. }) => {
                        return Ok(Conclusion::Claim(instance, claim.condition, ruling));
                    }
                    Ruling::Proved(_) => varied.proved.push(values),
                    Ruling::Open(open) if let Some(checked) = open.table.checked() => {
                        varied.checked.push((values, checked))
                    }
                    _ => varied.unreached.push(values),
                }
            }
            if varied.unreached.len() < variations.len() {
                varied.formulas.lose = Some(claim.condition);
            }
            varied
        }
    };
    let changes =
        |index: &usize| variations.iter().any(|other| other.instance.params()[*index] != first.params()[*index]);
    let changing = (0..first.params().len()).filter(|index| params.contains(index) || changes(index)).collect();
    Ok(Conclusion::Varied { first, params, changing, varied })
}

/// The obligations of the proof, or of the claim, for an outside checker.
pub fn export(setup: &Setup, request: &Request, checker: Checker, budget: &Budget) -> Result<String, Error> {
    if !request.vary.is_empty() {
        let message = "a formula over varied params has no proof to export";
        return Err(Error::input(message, "give each param one value").about(Setting::Param));
    }
    let claim = request.claim(setup)?.map(|claim| claim.condition);
    let instance = setup.instance(budget)?;
    let obstacle = match prove::export(&instance, request.goal(), claim.as_ref(), checker, budget) {
        Ok(text) => return Ok(text),
        Err(Obstacle::Rules(cause)) => return Err(cause.into()),
        Err(obstacle) => obstacle,
    };
    let mut refusal = Diagnostic::new(format!("nothing to export: {obstacle}"));
    if matches!(obstacle, Obstacle::Unstatable(_)) && checker == Checker::SmtLib {
        refusal = refusal.hint("MONA can state digits in base 2").about(Setting::Checker);
    }
    Err(Error::new(ErrorKind::NoProof, refusal))
}
