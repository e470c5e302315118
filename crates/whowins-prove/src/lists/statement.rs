//! A rule as the verifier takes it. An induction needs premises that no move leaves, and a problem's seldom are: its
//! heaps start above 0, and its list is not empty. So a rule is stated in several ways, the strongest first.

use whowins_budget::Budget;
use whowins_fit::{Formula, Rule, Subject, Written, premises};
use whowins_rules::{Cond, Datum, Evaluator, Game, Instance, Int, Num, Outcome, Type};
use whowins_table::{Solver, Value, Wanted};
use whowins_verify::lists::{Claimed, ListClaim};
use whowins_words::words;

use crate::obstacle::{Attempt, Obstacle, bounded};

/// With more premises than this, only all and none are tried.
const MOST_PREMISES: usize = 4;
/// What solving the empty list may cost.
const EMPTY_STEPS: u64 = 100_000;

/// One way to state a rule.
pub(super) struct Statement {
    pub claim: ListClaim,
    /// What holds if the claim does.
    pub rule: Rule,
    /// Whether it keeps all the rule's premises, so that the rule is false if the claim is.
    pub is_faithful: bool,
    /// Whether it is the statement before it, with the true value of the empty list put in.
    pub adds_empty: bool,
}

impl Statement {
    /// Whether it needs no premises but these.
    pub fn rests_on(&self, premises: &[Written<Cond>]) -> bool {
        self.rule.given.iter().all(|premise| premises.contains(premise))
    }
}

/// The empty list, where that is all the input.
struct Empty {
    is_it: Cond,
    is_not: Written<Cond>,
    value: Value,
}

fn claimed(instance: &Instance, formula: &Formula, budget: &Budget) -> Attempt<Claimed> {
    let cond = |written: &Written<Cond>| written.tree.with_params(instance.params(), budget);
    let num = |written: &Written<Num>| written.tree.with_params(instance.params(), budget);
    Ok(match formula {
        Formula::Outcome { lose, draw } => {
            Claimed::Outcomes { lose: cond(lose), draw: draw.as_ref().map_or(Cond::Const(false), cond) }
        }
        Formula::Grundy(value) => Claimed::Grundy(num(value)),
        Formula::Score(value) => Claimed::Score(num(value)),
        Formula::Automaton(_) => {
            return Err(Obstacle::Claim(words!("an automaton over the members", "读入各元素的自动机")));
        }
    })
}

impl Empty {
    fn of(instance: &Instance, budget: &Budget) -> Attempt<Option<Empty>> {
        let game = instance.game();
        let ([name], [kind]) = (&game.inputs[..], &game.input_types[..]) else { return Ok(None) };
        let Ok(is_not) = Written::cond(game, "a premise", &format!("len({name}) >= 1")) else { return Ok(None) };
        let input = if *kind == Type::Text { Datum::text("") } else { Datum::list([]) };
        let value = bounded(EMPTY_STEPS, budget, |budget| {
            let wanted = Wanted { grundy: true, ..Wanted::SCORE };
            let solve = |start| Solver::new(instance, budget).value(&start, wanted, budget);
            match Evaluator::new(instance, budget).start(&[input]).and_then(solve) {
                Err(whowins_rules::Error::Stop(stop)) => Err(stop.into()),
                value => Ok(value.ok()),
            }
        })?;
        Ok(value.map(|value| Empty { is_it: is_not.tree.clone().negated(), is_not, value }))
    }

    /// The same claim, which also gives the empty list its true value.
    fn added_to(&self, claim: &ListClaim) -> Option<ListClaim> {
        let cond = |outcome: Outcome, otherwise: &Cond| {
            let here = Cond::Const(self.value.outcome == outcome);
            Cond::If(Box::new(self.is_it.clone()), Box::new(here), Box::new(otherwise.clone()))
        };
        let num = |here: Int, otherwise: &Num| Num::choice(self.is_it.clone(), here.into(), otherwise.clone());
        let claimed = match &claim.claimed {
            Claimed::Outcomes { lose, draw } => {
                Claimed::Outcomes { lose: cond(Outcome::Lose, lose), draw: cond(Outcome::Draw, draw) }
            }
            Claimed::Score(score) => Claimed::Score(num(self.value.score?.into(), score)),
            Claimed::Grundy(grundy) => Claimed::Grundy(num(self.value.grundy?.into(), grundy)),
        };
        Some(ListClaim { domain: Cond::any([self.is_it.clone(), claim.domain.clone()]), claimed, ..*claim })
    }
}

/// Whether the premises say that each bag is given in rising order.
fn sorts_bags(game: &Game, homes: &[usize], given: &[Written<Cond>]) -> bool {
    let says_rising = |name: &String| {
        let texts = ["<", "<="].map(|sign| format!("all({name}[i] {sign} {name}[i + 1] for i in 0..len({name}) - 2)"));
        let mut wanted = texts.iter().filter_map(|text| Written::cond(game, "a premise", text).ok());
        wanted.any(|wanted| given.iter().any(|premise| premise.tree == wanted.tree))
    };
    let is_bag = |home: usize| matches!(game.state[home].kind, Type::Bag(_));
    game.inputs.iter().zip(homes).all(|(name, &home)| !is_bag(home) || says_rising(name))
}

/// The ways to state `rule`. They rest on its own premises, and the last perhaps on one more of the game's promises.
pub(super) fn statements(instance: &Instance, rule: &Rule, budget: &Budget) -> Attempt<Vec<Statement>> {
    let claimed = claimed(instance, &rule.formula, budget)?;
    let homes = whowins_verify::lists::homes(instance).unwrap_or_default();
    let empty = Empty::of(instance, budget)?;

    let mut choices = vec![Vec::new()];
    if rule.given.len() <= MOST_PREMISES {
        for premise in &rule.given {
            choices.extend(choices.clone().into_iter().map(|some| [some, vec![premise.clone()]].concat()));
        }
        choices.sort_by_key(Vec::len);
    } else {
        choices.push(rule.given.clone());
    }
    let promises =
        premises(&Subject { instance: instance.clone(), quantity: rule.quantity(), free_params: Vec::new() });
    let further = promises.iter().filter(|promise| !rule.given.contains(promise));
    choices.extend(further.map(|promise| [&rule.given[..], std::slice::from_ref(promise)].concat()));

    let mut all = Vec::new();
    for given in choices {
        let domain = Cond::all(given.iter().map(|premise| premise.tree.with_params(instance.params(), budget)));
        let has_sorted_bags = sorts_bags(instance.game(), &homes, &given);
        let claim = ListClaim { domain, has_sorted_bags, claimed: claimed.clone() };
        let is_faithful = rule.given.iter().all(|premise| given.contains(premise));
        let mut rule = Rule { formula: rule.formula.clone(), given };
        all.push(Statement { claim: claim.clone(), rule: rule.clone(), is_faithful, adds_empty: false });
        if let Some((empty, claim)) = empty.as_ref().and_then(|empty| Some((empty, empty.added_to(&claim)?))) {
            rule.given.retain(|premise| premise.tree != empty.is_not.tree);
            rule.given.insert(0, empty.is_not.clone());
            all.push(Statement { claim, rule, is_faithful, adds_empty: true });
        }
    }
    Ok(all)
}
