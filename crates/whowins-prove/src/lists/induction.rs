//! Finds what the verifier needs for a proof about lists: a statement, a ranking and a tactic.

use whowins_budget::{Budget, Stop};
use whowins_fit::{Rule, Written};
use whowins_rules::{Data, Datum, Function, Instance, Node, Num, Type};
use whowins_verify::lists::{self, Cursor, Flaw, ListVerifier, Sense, Tactic};
use whowins_words::words;

use super::parts::member_name;
use super::statement::{Statement, statements};
use super::{Descent, RuleProof};
use crate::obstacle::{Attempt, Obstacle};

/// A statement must hold up to this length before anything longer is tried.
const SHORT: usize = 3;
/// Without a proof for all lengths, single ones are tried up to this.
const LONGEST: usize = 6;
/// What one call of the verifier may cost. All choices get the first allowance before any gets the second.
const TRY_STEPS: [u64; 3] = [4_000_000, 16_000_000, 64_000_000];
/// What all tries for every length may cost, and all for single lengths.
const INDUCTION_STEPS: u64 = 300_000_000;
const LENGTHS_STEPS: u64 = 100_000_000;
/// A subset is tried by so many of the claim's folds.
const MARKS: usize = 3;

/// The cursors in the order of their cost: head, window, tail.
const CURSORS: [(usize, usize, usize); 5] = [(0, 1, 0), (1, 1, 1), (0, 2, 0), (1, 2, 1), (1, 3, 1)];

/// What the verifier made of a rule.
#[expect(clippy::large_enum_variant, reason = "a rule has one")]
pub(super) enum Trial {
    /// With the premises that the proof needs.
    Proved(Rule, RuleProof),
    /// It contradicts the game's rules at these inputs.
    Wrong(Vec<Datum>),
    /// It holds up to that length.
    Open(Option<usize>, Obstacle),
}

/// A ranking, and the same for people.
#[derive(Clone, Default)]
struct Ranking {
    steps: Vec<lists::Descent>,
    shown: Vec<Descent>,
}

impl Ranking {
    fn then(&self, later: &Ranking) -> Ranking {
        Ranking { steps: [&self.steps[..], &later.steps].concat(), shown: [&self.shown[..], &later.shown].concat() }
    }
}

/// The likely rankings, simplest first.
fn rankings(instance: &Instance) -> Vec<Ranking> {
    let positions = instance.with_state_as_inputs();
    let game = positions.game();
    let number = |text: String| {
        let Written { text, tree } = Written::num(game, "a ranking", &text).ok()?;
        Some(Ranking { steps: vec![lists::Descent::Number(tree)], shown: vec![Descent::Number(text)] })
    };
    let member = member_name(game);
    let mut lengths = Vec::new();
    let mut others = Vec::new();
    let mut numbers = Vec::new();
    for (index, variable) in game.state.iter().enumerate() {
        let name = &variable.name;
        if variable.kind == Type::Number {
            numbers.extend(number(name.clone()));
            continue;
        }
        lengths.extend(number(format!("len({name})")));
        let by_members =
            |sense, shown| Ranking { steps: vec![lists::Descent::Members(index, sense)], shown: vec![shown] };
        if variable.kind == Type::Text {
            others.extend(letters(instance).iter().filter_map(|letter| number(format!("count({name}, {letter})"))));
        } else {
            others.push(by_members(Sense::Together, Descent::Number(format!("sum({name})"))));
            others.extend(number(format!("sum({name})")));
            // Splitting a member keeps the sum.
            others.extend(number(format!("sum(max({member} - 1, 0) for {member} in {name})")));
        }
        for (sense, from_end) in [(Sense::FromEnd, true), (Sense::FromStart, false)] {
            others.push(by_members(sense, Descent::Members { name: name.clone(), from_end }));
        }
    }
    let mut all = [&lengths[..], &others, &numbers].concat();
    for length in &lengths {
        all.extend(others.iter().flat_map(|other| [length.then(other), other.then(length)]));
    }
    for number in &numbers {
        all.extend([&lengths[..], &others].concat().iter().flat_map(|other| [other.then(number), number.then(other)]));
    }
    all
}

/// The first few characters that the moves name.
fn letters(instance: &Instance) -> Vec<Datum> {
    let mut letters = Vec::new();
    for node in instance.rules().nodes().flat_map(Node::walk) {
        let Node::Data(Data::Const(Datum::Text(text))) = node else { continue };
        for letter in text.iter().take(4).map(|letter| Datum::text(&letter.to_string())) {
            if letters.len() < 4 && !letters.contains(&letter) {
                letters.push(letter);
            }
        }
    }
    letters
}

/// The tactics, cheapest first.
fn tactics(instance: &Instance, ranking: &Ranking) -> Vec<Tactic> {
    let is_subset = |node: Node<'_>| matches!(node, Node::Data(Data::Call(call)) if call.function == Function::Subsets);
    let has_subsets = instance.rules().nodes().flat_map(Node::walk).any(is_subset);
    let plain = |(head, window, tail)| Tactic {
        cursor: Cursor { head, window, tail },
        splits: 0,
        relates_totals: false,
        fixes_totals: false,
        marked_by: None,
        watched: Vec::new(),
    };
    let narrow = plain(CURSORS[0]);
    if has_subsets {
        return (0..MARKS)
            .map(|mark| Tactic { relates_totals: true, marked_by: Some(mark), ..narrow.clone() })
            .collect();
    }
    // The sum of the members tells whether there is a move at all.
    let sum = |shown: &Descent| match shown {
        Descent::Number(text) => Written::num(instance.with_state_as_inputs().game(), "a ranking", text).ok(),
        Descent::Members { .. } => None,
    };
    let watched: Vec<Num> = ranking.shown.iter().filter_map(sum).map(|written| written.tree).collect();
    let mut all = Vec::new();
    for tactic in CURSORS.map(plain) {
        all.push(tactic.clone());
        all.push(Tactic { relates_totals: true, ..tactic });
    }
    let reaching = Tactic { splits: 1, ..narrow.clone() };
    let special = [
        Tactic { fixes_totals: true, ..reaching.clone() },
        Tactic { relates_totals: true, ..reaching.clone() },
        reaching,
        Tactic { relates_totals: true, fixes_totals: true, ..narrow.clone() },
        Tactic { relates_totals: true, watched, ..narrow },
    ];
    all.splice(2..2, special);
    all
}

impl From<Flaw> for Obstacle {
    fn from(flaw: Flaw) -> Obstacle {
        Obstacle::Unshown(match flaw {
            Flaw::Lacking(what) => return Obstacle::Beyond(what.to_owned()),
            Flaw::Unranked => return Obstacle::NoRanking,
            Flaw::Escapes => words!("no move leads out of the premises", "任何走法都不会破坏前提"),
            Flaw::Grows => words!("no move makes the list longer", "任何走法都不会使列表变长"),
            Flaw::Fault => words!("neither the rules nor the formula can be an error", "规则和公式都不会出错"),
            Flaw::Wrong(_) => {
                words!("the formula holds at the positions that play reaches", "公式在对局能到达的局面上成立")
            }
            Flaw::Beaten => words!("no move is better than the formula says", "没有比公式所说的更好的走法"),
            Flaw::Unattained => words!("some move is as good as the formula says", "总有走法能达到公式所说的结果"),
        })
    }
}

/// One call of the verifier, which may run into its own limit.
fn attempt<T>(
    steps: u64,
    budget: &Budget,
    call: impl FnOnce(&Budget) -> whowins_verify::Result<Result<T, Flaw>>,
) -> Result<Result<T, Failure>, Stop> {
    match call(&budget.with_steps(steps)) {
        Ok(ruling) => Ok(ruling.map_err(Failure::Flaw)),
        Err(error) => budget.check().map(|()| Err(Failure::Obstacle(beyond(error)))),
    }
}

/// Whether the rules or the formula are beyond the logic cannot be told here.
fn beyond(error: whowins_verify::Error) -> Obstacle {
    match error {
        whowins_verify::Error::Outside(what) => Obstacle::Beyond(what),
        whowins_verify::Error::Stop(_) => Obstacle::TooHard,
        other => other.into(),
    }
}

enum Failure {
    Flaw(Flaw),
    Obstacle(Obstacle),
}

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Obstacle {
        match failure {
            Failure::Flaw(flaw) => flaw.into(),
            Failure::Obstacle(obstacle) => obstacle,
        }
    }
}

/// The first of `choices` that works, or why the first did not.
fn first_of<C, T>(
    choices: impl IntoIterator<Item = C>,
    budget: &Budget,
    mut call: impl FnMut(&C, &Budget) -> whowins_verify::Result<Result<T, Flaw>>,
) -> Attempt<(C, T)> {
    let mut reason = None;
    let mut open = Vec::from_iter(choices);
    for steps in TRY_STEPS {
        for choice in std::mem::take(&mut open) {
            match attempt(steps, budget, |budget| call(&choice, budget))? {
                Ok(found) => return Ok((choice, found)),
                Err(Failure::Obstacle(Obstacle::TooHard)) => open.push(choice),
                Err(failure) => reason = reason.or(Some(failure.into())),
            }
        }
    }
    Err(reason.unwrap_or(Obstacle::TooHard))
}

/// One statement before the verifier.
struct Case<'a> {
    instance: &'a Instance,
    rankings: &'a [Ranking],
    statement: Statement,
    verifier: ListVerifier,
}

impl Case<'_> {
    /// Proves single lengths up to `longest`, each within `steps`.
    fn lengthen(&mut self, longest: usize, steps: u64, budget: &Budget) -> Result<Result<(), Failure>, Stop> {
        let rankings = Vec::from_iter(self.rankings.iter().map(|ranking| ranking.steps.clone()));
        while self.verifier.proved_up_to().is_none_or(|proved| proved < longest) {
            if let Err(failure) = attempt(steps, budget, |budget| self.verifier.next_length(&rankings, budget))? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    }

    fn for_all_lengths(&mut self, budget: &Budget) -> Attempt<RuleProof> {
        let verifier = &mut self.verifier;
        first_of([false, true], budget, |&relates, budget| verifier.bound(relates, budget))?;
        let choices =
            [false, true].into_iter().flat_map(|relates| self.rankings.iter().map(move |ranking| (ranking, relates)));
        let ((ranking, _), ()) =
            first_of(choices, budget, |(ranking, relates), budget| verifier.rank(&ranking.steps, *relates, budget))?;
        let (tactic, theorem) =
            first_of(tactics(self.instance, ranking), budget, |tactic, budget| verifier.attain(tactic, budget))?;
        budget.note(|| format!("the rule is proved for every length, by a window of {}", tactic.cursor.window));
        Ok(RuleProof::Induction { ranking: ranking.shown.clone(), theorem: Box::new(theorem) })
    }

    /// The inputs at which the rule itself is inconsistent, if `failure` shows any.
    fn refutation(&self, failure: &Failure) -> Option<Vec<Datum>> {
        let Failure::Flaw(Flaw::Wrong(position)) = failure else { return None };
        let homes = lists::homes(self.instance).filter(|homes| homes.len() == position.len())?;
        // Where the start sorts what the state keeps in any order, some positions are no starts.
        let game = self.instance.game();
        let fills = |(kind, &home): (&Type, &usize)| !kind.has_bags() || game.state[home].kind.has_bags();
        let refutes = self.statement.is_faithful && game.input_types.iter().zip(&homes).all(fills);
        refutes.then(|| homes.iter().map(|&home| position[home].clone()).collect())
    }
}

/// Puts `rule` before the verifier. If it `wants_lengths`, single lengths are proved where all cannot be.
pub(super) fn try_rule(instance: &Instance, rule: &Rule, wants_lengths: bool, budget: &Budget) -> Attempt<Trial> {
    let rankings = &rankings(instance);
    let induction = budget.with_steps(INDUCTION_STEPS);
    let mut best: Option<(Case<'_>, Obstacle)> = None;
    let mut held = false;
    for statement in statements(instance, rule, budget)? {
        if std::mem::take(&mut held) && statement.adds_empty {
            continue;
        }
        let verifier = ListVerifier::new(instance, statement.claim.clone(), budget).map_err(beyond)?;
        let mut case = Case { instance, rankings, statement, verifier };
        let Ok(short) = case.lengthen(SHORT, TRY_STEPS[1], &induction) else { break };
        held = short.is_ok();
        let is_hopeless = matches!(short, Err(Failure::Obstacle(Obstacle::Beyond(_))));
        let reason = match short {
            Err(failure) if let Some(inputs) = case.refutation(&failure) => return Ok(Trial::Wrong(inputs)),
            // All lengths can be easier than one, as they name fewer members.
            Ok(()) | Err(Failure::Flaw(Flaw::Grows) | Failure::Obstacle(Obstacle::TooHard)) => {
                match case.for_all_lengths(&induction) {
                    Ok(proof) => return Ok(Trial::Proved(case.statement.rule, proof)),
                    Err(reason) => reason,
                }
            }
            Err(failure) => failure.into(),
        };
        // Lengths are reported under the rule's own premises, so a statement that needs more does not count.
        let is_comparable = case.statement.rests_on(&rule.given);
        let rank = |case: &Case<'_>| (case.verifier.proved_up_to(), case.statement.is_faithful);
        if is_comparable && best.as_ref().is_none_or(|(best, _)| rank(&case) > rank(best)) {
            best = Some((case, reason));
        }
        // Other premises leave the same formula beyond the logic.
        if is_hopeless {
            break;
        }
    }
    let own_stop =
        |reason| if matches!(reason, Obstacle::Stop(_)) && budget.check().is_ok() { Obstacle::TooHard } else { reason };
    let Some((mut case, reason)) = best else {
        return Err(own_stop(budget.check().err().unwrap_or(Stop::Steps).into()));
    };
    if wants_lengths
        && let Ok(Err(failure)) = case.lengthen(LONGEST, LENGTHS_STEPS, &budget.with_steps(LENGTHS_STEPS))
        && let Some(inputs) = case.refutation(&failure)
    {
        return Ok(Trial::Wrong(inputs));
    }
    Ok(Trial::Open(case.verifier.proved_up_to(), own_stop(reason)))
}

/// Tries to prove `rule` under its own premises for each length up to `longest`; or gives the inputs at which it is
/// inconsistent.
pub(super) fn try_lengths(
    instance: &Instance,
    rule: &Rule,
    longest: usize,
    budget: &Budget,
) -> Result<bool, Vec<Datum>> {
    let rankings = &rankings(instance);
    let budget = &budget.with_steps(LENGTHS_STEPS);
    let statements = statements(instance, rule, budget).unwrap_or_default();
    for statement in statements.into_iter().filter(|statement| statement.rests_on(&rule.given)) {
        let Ok(verifier) = ListVerifier::new(instance, statement.claim.clone(), budget) else { break };
        let mut case = Case { instance, rankings, statement, verifier };
        match case.lengthen(longest, LENGTHS_STEPS, budget) {
            Ok(Ok(())) => return Ok(true),
            Ok(Err(failure)) if let Some(inputs) = case.refutation(&failure) => return Err(inputs),
            _ => {}
        }
    }
    Ok(false)
}
