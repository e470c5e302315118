//! A rule over lists, and exactly how far it stands.

use whowins_engine::study::ListStudy;
use whowins_prove::fit::{Counterexample, Evidence, Formula, MemberAutomaton, Quantity, Rule, Verdict, input_kinds};
use whowins_prove::{Descent, Obstacle, RuleFinding, RuleProof, Standing};
use whowins_rules::{Data, Datum, Function, Game, Node, Type};
use whowins_words::{Words, words};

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

/// Whether `formula` may change with the order of an input's members.
fn reads_in_order(formula: &Formula, input: usize) -> bool {
    let trees = match formula {
        Formula::Outcome { lose, draw } => [lose].into_iter().chain(draw).map(|it| Node::Cond(&it.tree)).collect(),
        Formula::Grundy(value) | Formula::Score(value) => vec![Node::Num(&value.tree)],
        Formula::Automaton(_) => return true,
    };
    let needs_order = |node: &Node<'_>| {
        use Function::{Compare, Drop, Index, Member, Put, Runs, Slice};
        matches!(node, Node::Data(Data::Call(call))
            if matches!(call.function, Member(_) | Slice(..) | Index | Runs | Put(_) | Drop(_) | Compare(_)))
    };
    let ordered = trees.into_iter().flat_map(Node::walk).filter(needs_order);
    ordered.flat_map(Node::walk).any(|node| node.variable() == Some(input))
}

/// The inputs that `rule` reads sorted, where that matters.
pub(crate) fn bags<'a>(game: &'a Game, rule: &'a Rule) -> impl Iterator<Item = &'a str> {
    let is_sorted =
        |(input, kind): &(usize, Type)| matches!(kind, Type::Bag(_)) && reads_in_order(&rule.formula, *input);
    input_kinds(game).into_iter().enumerate().filter(is_sorted).map(|(input, _)| game.inputs[input].as_str())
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
            pattern.evidence.extend(
                bags(game, rule).map(|name| {
                    words!("The bag {name} is read in rising order.", "多重集 {name} 按从小到大的顺序读入。")
                }),
            );
            Pattern { trials: (trials.solved > 0).then(|| trials.clone()), ..pattern.stating(rule, study.is_claim) }
                .with_params(&study.instance, &study.varied_params)
        }
        RuleFinding::Refuted(counterexample) => {
            of_refutation(game, counterexample).with_params(&counterexample.sample.instance, &[])
        }
        RuleFinding::Inconsistent(inputs) => of_inconsistency(game, inputs).with_params(&study.instance, &[]),
        RuleFinding::Unknown { evidence: trials, reason } => {
            let mut evidence = vec![match reason {
                Obstacle::NoRule => words!(
                    "No short formula and no small automaton fits what was solved.",
                    "没有简短的公式或较小的自动机符合已求解的情形。"
                ),
                reason => words!("There is no rule: {reason}.", "没有找到规律：{reason}。"),
            }];
            evidence.extend(solved(trials).map(|starts| words!("In all, {starts}.", "总计：{starts}。")));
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

fn argument(proof: &RuleProof) -> Vec<Words> {
    match proof {
        RuleProof::Parts(theorem) => vec![
            words!(
                "The members are independent parts, so the theorem about one part decides every list.",
                "各元素是互相独立的部分，所以关于一个部分的定理就能判定任何列表。"
            ),
            evidence::argument(theorem),
        ],
        RuleProof::Induction { ranking: steps, .. } => {
            let (lowered, is_ordered) = ranking(steps);
            let order =
                if is_ordered { words!(" in dictionary order", "（按字典序）") } else { Words::default() };
            vec![words!(
                "By induction: the pattern follows the rules at positions of every length, and every move lowers \
                 {lowered}{order}.",
                "用归纳法：这个规律在任意长度的局面上都符合规则，而且每一步都会减小 {lowered}{order}。"
            )]
        }
    }
}

fn solved(trials: &Evidence) -> Option<Words> {
    let Evidence { solved, longest_solved, largest_solved, .. } = trials;
    let numbers = if largest_solved.is_zero() {
        Words::default()
    } else {
        words!(" and numbers up to {largest_solved}", "，数不超过 {largest_solved}")
    };
    (*solved > 0).then(|| {
        words!(
            "{solved} starts were solved, with lengths up to {longest_solved}{numbers}",
            "已求解 {solved} 个初始局面（长度不超过 {longest_solved}{numbers}）"
        )
    })
}

fn checks(trials: &Evidence) -> impl Iterator<Item = Words> {
    let Evidence { one_move_tests, longest_tested, largest_tested, .. } = trials;
    let numbers = if largest_tested.is_zero() {
        Words::default()
    } else {
        words!(" and numbers up to {largest_tested}", "，数不超过 {largest_tested}")
    };
    let tested = (*one_move_tests > 0).then(|| {
        words!(
            "At {one_move_tests} larger starts, with lengths up to {longest_tested}{numbers}, it agrees with itself \
             one move on.",
            "在 {one_move_tests} 个更大的初始局面上（长度不超过 {longest_tested}{numbers}），它与走一步之后的结论相容。"
        )
    });
    solved(trials)
        .map(|starts| words!("{starts}, and it fits them all.", "{starts}，它全都符合。"))
        .into_iter()
        .chain(tested)
}

fn of_conjecture(proved_up_to: Option<usize>, reason: &Obstacle, trials: &Evidence) -> Pattern {
    let proved_up_to = proved_up_to.filter(|&length| length > 0);
    let mut evidence = vec![match proved_up_to {
        Some(length) => words!(
            "It is proved for every length up to {length}, whatever the members.",
            "长度不超过 {length} 时，无论元素是什么，都已证明。"
        ),
        None => words!("It is not proved for any length.", "对任何长度都还没有证明。"),
    }];
    evidence.extend(checks(trials));
    evidence.push(words!("There is no proof for every length: {reason}.", "没有适用于所有长度的证明：{reason}。"));
    Pattern { proved_up_to_length: proved_up_to, evidence, ..Pattern::new(Status::Conjecture) }
}

fn of_varied(study: &ListStudy, trials: &Evidence) -> Pattern {
    let proved = evidence::some_values(study.instance.game(), &study.varied_params, &study.proved_for);
    let mut evidence = vec![match proved {
        Some(values) => words!(
            "It is proved for every length, for {values}. Nothing is proved for other values.",
            "对于 {values}，已对所有长度证明。其他取值没有证明。"
        ),
        None => words!("It is not proved for any of the values.", "对任何一个取值都还没有证明。"),
    }];
    evidence.extend(checks(trials));
    Pattern { proved_for: study.proved_for.clone(), evidence, ..Pattern::new(Status::Conjecture) }
}

/// For a rule that was fitted over params of which only one value was put to the proof.
fn other_values(study: &ListStudy) -> Option<Words> {
    let fixed = study.free_params.iter().filter(|param| !study.varied_params.contains(param));
    let names: Vec<&str> = fixed.map(|&param| study.instance.game().params[param].name.as_str()).collect();
    let names = (!names.is_empty()).then(|| words!(" and ", " 和 ").between(&names))?;
    Some(words!(
        "It fits the other values of {names} that were tried too, but nothing is proved for those.",
        "它也符合试过的 {names} 的其他取值，但那些没有证明。"
    ))
}

fn of_refutation(game: &Game, Counterexample { sample, is_least, .. }: &Counterexample) -> Pattern {
    let truth = match &sample.verdict {
        Verdict { number: Some(score), .. } if game.rules.is_scoring() => {
            words!("the score is {score}", "分差是 {score}")
        }
        Verdict { number: Some(grundy), .. } => words!("the Grundy value is {grundy}", "SG 值是 {grundy}"),
        Verdict { outcome, .. } => [
            words!("the first player wins", "先手必胜"),
            words!("the first player loses", "先手必败"),
            words!("it is a draw", "结果是平局"),
        ][*outcome as usize]
            .clone(),
    };
    let mut evidence = vec![words!(
        "At {}, the claim is wrong: {truth}.",
        "当 {} 时，命题不对：{truth}。",
        game.describe_inputs(&sample.inputs)
    )];
    evidence.extend((!is_least).then_some(evidence::NOT_LEAST));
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
    let evidence = vec![words!(
        "At {place}, the claim contradicts the rules, so it is wrong there or one move on. That start is too large to \
         solve.",
        "当 {place} 时，命题与规则矛盾，所以它在这里或者走一步之后不成立。这个局面太大，无法直接求解。"
    )];
    Pattern { evidence, ..Pattern::new(Status::Refuted) }
}
