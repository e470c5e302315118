//! Where the start makes a list into positions on numbers, the theorem about one position is a rule for every length.

use whowins_budget::Budget;
use whowins_fit::{Formula, Quantity, Rule, Subject, Written, free_name};
use whowins_rules::{
    At, BinOp, Call, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Game, Instance, Linear, Names, Node, Num,
    Origin, PartRule, Pattern, Set, Type,
};
use whowins_verify::{Goal, Periodic};

use super::{RuleProof, prove_rule};
use crate::obstacle::{Attempt, Obstacle};
use crate::{Proved, Prover};

/// What the theorem about one part may cost.
const PART_STEPS: u64 = 300_000_000;
/// No period that ends later is written out.
const LONGEST_LIST: usize = 200;

/// The rule that follows from a theorem about one part, if the game has such parts and that is found.
pub(super) fn find(Subject { instance, quantity, .. }: &Subject, budget: &Budget) -> Option<(Rule, RuleProof)> {
    let budget = &budget.sparing_a_quarter().with_steps(PART_STEPS);
    let theorem = Prover::run(&mut prover(instance, *quantity, budget)?, budget).ok()?;
    Some((rule(instance, *quantity, &theorem, budget).ok()?, RuleProof::Parts(theorem)))
}

/// `claim` with the premises under which it says the same as the theorem `known`, if that can be shown.
///
/// That is a theorem about a game without moves, which is lost exactly where the two agree.
pub(super) fn restated(instance: &Instance, known: &Rule, claim: &Rule, budget: &Budget) -> Option<Rule> {
    let game = instance.game();
    let names = game.input_names();
    let cond = |cond: &Cond| format!("({})", names.cond(&cond.with_params(instance.params(), budget)));
    let num = |num: &Num| format!("({})", names.num(&num.with_params(instance.params(), budget)));
    let sides = |formula: &Formula| match formula {
        Formula::Outcome { lose, draw } => {
            Some(vec![cond(&lose.tree), cond(draw.as_ref().map_or(&Cond::Const(false), |draw| &draw.tree))])
        }
        Formula::Grundy(value) | Formula::Score(value) => Some(vec![num(&value.tree)]),
        Formula::Automaton(_) => None,
    };
    let pairs = sides(&known.formula)?.into_iter().zip(sides(&claim.formula)?);
    let agreements =
        Vec::from_iter(pairs.filter(|(known, own)| known != own).map(|(known, own)| format!("{known} == {own}")));
    if agreements.is_empty() {
        return Some(Rule { formula: claim.formula.clone(), given: Vec::new() });
    }

    let [name] = &game.inputs[..] else { return None };
    let rules = format!("state {name}: list\nmove {name} if false\nlose if {}\nstuck win", agreements.join(" and "));
    let mirror = Instance::parse(&rules, budget).ok()?;
    let written = |text: &str| Written::cond(mirror.game(), "a premise", text).ok();
    let given = claim.given.iter().filter_map(|premise| written(&premise.text)).collect();
    let always = Rule { formula: Formula::Outcome { lose: written("true")?, draw: None }, given };
    let (Rule { given: needed, .. }, _) = prove_rule(&mirror, &always, budget).ok()?;
    // The members of a state's list are natural, where those of an input may not be.
    let member = member_name(game);
    let is_natural = format!("all({member} >= 0 for {member} in {name})");
    let texts = needed.iter().map(|premise| &premise.text).chain([&is_natural]);
    let given = texts.map(|text| Written::cond(game, "a premise", text).ok()).collect::<Option<_>>()?;
    Some(Rule { formula: claim.formula.clone(), given })
}

/// The search for the theorem about one position, where that can give a rule.
fn prover(instance: &Instance, quantity: Quantity, budget: &Budget) -> Option<Prover> {
    let is_single = instance.rules().starts_single();
    let goal = if is_single && quantity == Quantity::Outcome { Goal::Outcome } else { Goal::Grundy };
    let applies = instance.plays_on_numbers() && (goal == Goal::Outcome || instance.has_grundy_values());
    applies.then(|| Prover::new(&instance.with_state_as_inputs(), goal, budget))
}

/// The values of one heap, looked up in a list.
fn listed(Periodic { preperiod, period, values }: &Periodic) -> Option<Num> {
    if values.len() > LONGEST_LIST || values.contains(&Periodic::ILLEGAL) {
        return None;
    }
    let heap = Num::Var(0);
    let look_up = |values: Vec<u32>, place: Num| {
        let list = Datum::list(values.into_iter().map(|value| Datum::Number(value.into())));
        let arguments = vec![Data::Const(list), place.into()];
        let function = Function::Member(Origin::Start);
        Data::Call(Box::new(Call { function, arguments, result: Type::Number, at: At::default() })).into_num()
    };
    let mut repeating = values[*preperiod..].to_vec();
    repeating.rotate_right(preperiod % period);
    let late = look_up(repeating, heap.clone().op(BinOp::Mod, *period));
    let early = look_up(values[..*preperiod].to_vec(), heap.clone());
    Some(if *preperiod == 0 { late } else { Num::choice(heap.compare(CmpOp::Lt, *preperiod), early, late) })
}

/// The coordinates of each part, and the clauses that make the parts. A comprehension is written out.
fn spread(part: &PartRule) -> (Vec<Num>, Vec<Clause>) {
    let as_written = (part.target.clone(), Vec::from_iter(part.each.clone()));
    let Some(Clause::Each(_, Data::Fold(Fold::List, item, clauses, _))) = &part.each else { return as_written };
    match &**item {
        Data::Call(tuple) if tuple.function == Function::Tuple && tuple.arguments.len() == part.target.len() => {
            (tuple.arguments.iter().cloned().map(Data::into_num).collect(), clauses.clone())
        }
        _ if part.target.len() == 1 => (vec![(**item).clone().into_num()], clauses.clone()),
        _ => as_written,
    }
}

/// The same with like terms collected in each branch.
fn collected(num: &Num) -> Num {
    match num {
        Num::If(test, yes, no) => Num::choice((**test).clone(), collected(yes), collected(no)),
        other => Linear::of(other).to_num(),
    }
}

/// The Grundy value of the start as text, given that of one position.
fn grundy_text(start: &[PartRule], of_one: &Num, names: &Names) -> String {
    let of_part = |part: &PartRule| {
        let (target, clauses) = spread(part);
        let value = collected(&of_one.substitute(&|leaf| target.get(Node::Num(leaf).variable()?).cloned()));
        match (&clauses[..], &part.copies) {
            ([Clause::Each(Pattern::Slot(slot), members)], _) if value == Num::Local(*slot) => {
                format!("nimsum({})", names.data(members))
            }
            ([], None) => format!("({})", names.num(&value)),
            ([], Some(copies)) => format!("({}) % 2 * ({})", names.num(copies), names.num(&value)),
            _ => format!("nimsum({}{})", names.num(&value), names.clauses(&clauses)),
        }
    };
    Vec::from_iter(start.iter().map(of_part)).join(" xor ")
}

/// What a person would call a member.
pub(super) fn member_name(game: &Game) -> String {
    let locals = game.input_names().locals;
    free_name(game, "x y v", |name| locals.iter().any(|local| local == name))
}

/// The game's names, with one for the member of each `each`.
fn names(instance: &Instance) -> Names {
    let mut names = instance.game().input_names();
    let member = member_name(instance.game());
    for slot in instance.rules().start.iter().flat_map(|part| &part.each).flat_map(Clause::slots) {
        names.locals[slot].clone_from(&member);
    }
    names
}

/// Whether a rule that is written with `node` means the same when it is read. It knows no `let`, so the name of one may
/// be taken for a built-in; and an input or a param hides the built-in of its name.
fn reads_back(node: Node<'_>, names: &Names) -> bool {
    let is_let = matches!(
        node,
        Node::Num(Num::Let(_)) | Node::Cond(Cond::Let(_)) | Node::Set(Set::Let(_)) | Node::Data(Data::Let(_))
    );
    let is_hidden = |built_in: &str| names.variables.iter().chain(&names.params).any(|name| name == built_in);
    !is_let && !node.built_in().is_some_and(is_hidden)
}

/// The rule that `theorem`, about one position, makes.
fn rule(instance: &Instance, quantity: Quantity, theorem: &Proved, budget: &Budget) -> Attempt<Rule> {
    let game = instance.game();
    let names = &names(instance);
    let start = &instance.rules().start;
    let formulas = theorem.position_formulas(budget);
    budget.check()?;
    let of_one =
        formulas.lose.iter().chain(&formulas.draw).map(Node::Cond).chain(formulas.grundy.iter().map(Node::Num));
    if !start.iter().flat_map(PartRule::nodes).chain(of_one).flat_map(Node::walk).all(|node| reads_back(node, names)) {
        return Err(Obstacle::NoPattern);
    }
    let cond = |text: String| Written::cond(game, "the rule", &text).map_err(|_| Obstacle::NoPattern);
    let formula = if theorem.goal() == Goal::Outcome {
        let at_start = |one: Option<Cond>| {
            let target = |leaf: &Num| start[0].target.get(Node::Num(leaf).variable()?).cloned();
            cond(names.cond(&one.ok_or(Obstacle::NoPattern)?.substitute(&target)))
        };
        let draw = Some(at_start(formulas.draw)?).filter(|draw| draw.tree != Cond::Const(false));
        Formula::Outcome { lose: at_start(formulas.lose)?, draw }
    } else {
        let of_one = formulas.grundy.or_else(|| listed(&theorem.period(budget)?)).ok_or(Obstacle::NoPattern)?;
        let text = grundy_text(start, &of_one, names);
        match quantity {
            Quantity::Grundy => {
                Formula::Grundy(Written::num(game, "the rule", &text).map_err(|_| Obstacle::NoPattern)?)
            }
            _ if start.len() == 1 => Formula::Outcome { lose: cond(format!("{text} == 0"))?, draw: None },
            _ => Formula::Outcome { lose: cond(format!("({text}) == 0"))?, draw: None },
        }
    };
    Ok(Rule { formula, given: Vec::new() })
}

#[cfg(test)]
mod tests {
    use whowins_testkit::budget;

    use super::*;

    #[test]
    fn no_rule_is_written_whose_names_would_change_their_meaning() {
        let has_rule = |rules: &str| {
            let instance = Instance::parse(rules, &budget()).unwrap();
            find(&Subject { instance, quantity: Quantity::Outcome, free_params: Vec::new() }, &budget()).is_some()
        };
        let hidden =
            "state n; start fibonacci: list -> sum(fibonacci); move n if false; lose if n in fibonacci; stuck win";
        assert!(!has_rule(hidden));
        assert!(has_rule(&hidden.replacen("fibonacci", "a", 2)));
        let start = "start a: list -> count(x in primes for x in a)";
        assert!(!has_rule(&format!("state n; let primes = {{k % 3 for k in 1..200000}}; {start}; move n - 1")));
    }
}
