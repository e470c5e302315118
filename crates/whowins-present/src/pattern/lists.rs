//! A rule over lists, and exactly how far it stands.

use whowins_engine::study::ListStudy;
use whowins_prove::fit::{Counterexample, Evidence, Formula, MemberAutomaton, Quantity, Rule, Verdict, input_kinds};
use whowins_prove::{Descent, Obstacle, RuleFinding, RuleProof, Standing};
use whowins_rules::{Datum, Game, Type};

use super::{Pattern, Status, evidence};

/// The number where there is one, or else the outcome's word.
pub fn value(verdict: &Verdict) -> String {
    verdict.number.as_ref().map_or_else(|| verdict.outcome.word().to_owned(), ToString::to_string)
}

/// The name in JSON of what a rule tells.
pub fn quantity_name(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Outcome => "outcome",
        Quantity::Grundy => "grundy",
        Quantity::Score => "score",
    }
}

/// The inputs that a rule reads sorted.
pub(crate) fn bags(game: &Game) -> impl Iterator<Item = &str> {
    let inputs = game.inputs.iter().zip(input_kinds(game));
    inputs.filter(|(_, kind)| matches!(kind, Type::Bag(_))).map(|(name, _)| name.as_str())
}

pub(super) fn describe(study: &ListStudy) -> Pattern {
    let game = study.instance.game();
    match &study.finding {
        RuleFinding::Found { rule, evidence: trials, standing } => {
            let mut pattern = match standing {
                _ if !study.varied_params.is_empty() => of_varied(study, trials),
                Standing::Proved(proof) => Pattern { evidence: argument(proof), ..Pattern::new(Status::Proved) },
                Standing::Conjecture { proved_up_to, reason } => of_conjecture(*proved_up_to, reason, trials),
            };
            pattern.evidence.extend(other_values(study));
            pattern.evidence.extend(bags(game).map(|name| format!("The bag {name} is read in rising order.")));
            Pattern { trials: (trials.solved > 0).then(|| trials.clone()), ..pattern.stating(rule, study.is_claim) }
                .with_params(&study.instance, &study.varied_params)
        }
        RuleFinding::Refuted(counterexample) => {
            of_refutation(game, counterexample).with_params(&counterexample.sample.instance, &[])
        }
        RuleFinding::Inconsistent(inputs) => of_inconsistency(game, inputs).with_params(&study.instance, &[]),
        RuleFinding::Unknown { evidence: trials, reason } => {
            let mut evidence = vec![match reason {
                Obstacle::NoRule => "No short formula and no small automaton fits what was solved.".to_owned(),
                reason => format!("There is no rule: {reason}."),
            }];
            evidence.extend(solved(trials).map(|starts| format!("In all, {starts}.")));
            let pattern = Pattern { evidence, trials: Some(trials.clone()), ..Pattern::new(Status::Unknown) };
            pattern.with_params(&study.instance, &[])
        }
    }
}

impl Pattern {
    fn stating(mut self, rule: &Rule, is_claim: bool) -> Pattern {
        self.given = rule.given.iter().map(|premise| premise.text.clone()).collect();
        match &rule.formula {
            Formula::Outcome { lose, draw } => {
                self.lose = Some(lose.text.clone());
                self.draw = (!is_claim).then(|| draw.as_ref().map_or("false", |draw| &draw.text).to_owned());
            }
            Formula::Grundy(grundy) => self.grundy = Some(grundy.text.clone()),
            Formula::Score(score) => self.score = Some(score.text.clone()),
            Formula::Automaton(automaton) => self.automaton = Some(MemberAutomaton::clone(automaton)),
        }
        self
    }
}

fn descent(step: &Descent) -> String {
    match step {
        Descent::Number(number) => number.clone(),
        Descent::Members { name, from_end: false } => name.clone(),
        Descent::Members { name, from_end: true } => format!("reversed({name})"),
    }
}

/// What every move lowers, in the rule language, and whether that is meant in dictionary order.
pub(crate) fn ranking(steps: &[Descent]) -> (String, bool) {
    (crate::notation::tuple(steps.iter().map(descent)), !matches!(steps, [Descent::Number(_)]))
}

fn argument(proof: &RuleProof) -> Vec<String> {
    match proof {
        RuleProof::Parts(theorem) => vec![
            "The members are independent parts, so the theorem about one part decides every list.".to_owned(),
            evidence::argument(theorem),
        ],
        RuleProof::Induction { ranking: steps, .. } => {
            let (lowered, is_ordered) = ranking(steps);
            let order = if is_ordered { " in dictionary order" } else { "" };
            vec![format!(
                "By induction: the pattern follows the rules at positions of every length, and every move lowers \
                 {lowered}{order}."
            )]
        }
    }
}

fn solved(trials: &Evidence) -> Option<String> {
    let Evidence { solved, longest_solved, largest_solved, .. } = trials;
    let numbers = if largest_solved.is_zero() { String::new() } else { format!(" and numbers up to {largest_solved}") };
    (*solved > 0).then(|| format!("{solved} starts were solved, with lengths up to {longest_solved}{numbers}"))
}

fn checks(trials: &Evidence) -> impl Iterator<Item = String> {
    let Evidence { one_move_tests, longest_tested, largest_tested, .. } = trials;
    let numbers = if largest_tested.is_zero() { String::new() } else { format!(" and numbers up to {largest_tested}") };
    let tested = (*one_move_tests > 0).then(|| {
        format!(
            "At {one_move_tests} larger starts, with lengths up to {longest_tested}{numbers}, it agrees with itself \
             one move on."
        )
    });
    solved(trials).map(|starts| format!("{starts}, and it fits them all.")).into_iter().chain(tested)
}

fn of_conjecture(proved_up_to: Option<usize>, reason: &Obstacle, trials: &Evidence) -> Pattern {
    let proved_up_to = proved_up_to.filter(|&length| length > 0);
    let mut evidence = vec![match proved_up_to {
        Some(length) => format!("It is proved for every length up to {length}, whatever the members."),
        None => "It is not proved for any length.".to_owned(),
    }];
    evidence.extend(checks(trials));
    evidence.push(format!("There is no proof for every length: {reason}."));
    Pattern { proved_up_to_length: proved_up_to, evidence, ..Pattern::new(Status::Conjecture) }
}

fn of_varied(study: &ListStudy, trials: &Evidence) -> Pattern {
    let proved = evidence::some_values(study.instance.game(), &study.varied_params, &study.proved_for);
    let mut evidence = vec![match proved {
        Some(values) => format!("It is proved for every length, for {values}. Nothing is proved for other values."),
        None => "It is not proved for any of the values.".to_owned(),
    }];
    evidence.extend(checks(trials));
    Pattern { proved_for: study.proved_for.clone(), evidence, ..Pattern::new(Status::Conjecture) }
}

/// For a rule that was fitted over params of which only one value was put to the proof.
fn other_values(study: &ListStudy) -> Option<String> {
    let fixed = study.free_params.iter().filter(|param| !study.varied_params.contains(param));
    let names: Vec<&str> = fixed.map(|&param| study.instance.game().params[param].name.as_str()).collect();
    let names = (!names.is_empty()).then(|| names.join(" and "))?;
    Some(format!("It fits the other values of {names} that were tried too, but nothing is proved for those."))
}

fn of_refutation(game: &Game, Counterexample { sample, is_least, .. }: &Counterexample) -> Pattern {
    let truth = match &sample.verdict {
        Verdict { number: Some(score), .. } if game.rules.is_scoring() => format!("the score is {score}"),
        Verdict { number: Some(grundy), .. } => format!("the Grundy value is {grundy}"),
        Verdict { outcome, .. } => {
            ["the first player wins", "the first player loses", "it is a draw"][*outcome as usize].to_owned()
        }
    };
    let mut evidence = vec![format!("At {}, the claim is wrong: {truth}.", game.describe_inputs(&sample.inputs))];
    evidence.extend((!is_least).then(|| evidence::NOT_LEAST.to_owned()));
    Pattern {
        counterexample: Some(sample.inputs.clone()),
        least: *is_least,
        true_value: Some(value(&sample.verdict)),
        evidence,
        ..Pattern::new(Status::Refuted)
    }
}

fn of_inconsistency(game: &Game, inputs: &[Datum]) -> Pattern {
    let place = game.describe_inputs(inputs);
    let evidence = vec![format!(
        "At {place}, the claim contradicts the rules, so it is wrong there or one move on. That start is too large to \
         solve."
    )];
    Pattern { evidence, ..Pattern::new(Status::Refuted) }
}
