//! The value of a start in closed form: by a pattern over lists, or by a theorem or a law about positions on numbers.

use whowins_budget::Budget;
use whowins_engine::{Session, free_params};
use whowins_prove::fit::{self, Evidence, Formula, Rule, Subject, input_kinds, premises};
use whowins_prove::laws::Law;
use whowins_prove::{Goal, RuleFinding, RuleProof, RuleSearch, Standing, has_list_inputs};
use whowins_rules::{Clause, CmpOp, Cond, Data, Fold, Function, Node, Num, Outcome, Question, Setup, Type};
use whowins_words::words;

use super::automaton::Automaton;
use super::givens::Givens;
use super::play::variable;
use super::questions::{Quantity, Source, asks};
use crate::plan::Heading;
use crate::terms::call;
use crate::theorem::LONGEST_SENTENCE;
use crate::unfit::Barrier;
use crate::{Approach, Fit, Unfit};

/// The searches, which go on from where they were stopped.
pub(super) struct Formulas<'a> {
    setup: &'a Setup,
    session: &'a mut Session,
    /// About one position, where play is on numbers and no param is read.
    of_positions: Option<Session>,
    /// Where an input is a list.
    of_lists: Option<(Subject, RuleSearch)>,
}

/// A value as a formula gives it, and how to say that.
struct Statement {
    value: Num,
    can_draw: bool,
    words: String,
}

impl Statement {
    fn of_outcomes(lose: &Cond, draw: &Cond, show: &dyn Fn(&Cond) -> String, who: &str) -> Statement {
        let can_draw = *draw != Cond::Const(false);
        let unless_lost = if can_draw { Num::choice(draw.clone(), 0.into(), 1.into()) } else { 1.into() };
        let words = match can_draw {
            true => format!("{who} loses when {}, and else draws when {}.", show(lose), show(draw)),
            false => format!("{who} loses exactly when {}.", show(lose)),
        };
        Statement { value: Num::choice(lose.clone(), (-1).into(), unless_lost), can_draw, words }
    }

    fn of_number(quantity: Quantity, value: &Num, shown: &str) -> Statement {
        let name = if quantity == Quantity::Score { "score" } else { "Grundy value" };
        Statement {
            value: value.clone(),
            can_draw: quantity == Quantity::Score,
            words: format!("the {name} is {shown}."),
        }
    }

    fn heading(&self, approach: Approach, evidence: impl Into<String>) -> Heading {
        let words = if self.words.len() > LONGEST_SENTENCE { "a formula gives the result." } else { &self.words };
        Heading::new(approach, words, evidence)
    }
}

impl<'a> Formulas<'a> {
    pub fn new(setup: &'a Setup, session: &'a mut Session, givens: &Givens) -> Formulas<'a> {
        let instance = &givens.instance;
        let free_params = free_params(setup, &[]);
        let reads_params = setup.game.format.read_params().next().is_some();
        let of_positions = (instance.plays_on_numbers() && !reads_params)
            .then(|| Session::new(&instance.with_state_as_inputs(), &givens.budget));
        let quantity = match Quantity::needed(&setup.game, false) {
            Quantity::Sign => fit::Quantity::Outcome,
            Quantity::Score => fit::Quantity::Score,
            Quantity::Grundy => fit::Quantity::Grundy,
        };
        let covers_params = setup.game.format.read_params().all(|param| free_params.contains(&param));
        let has_values = quantity != fit::Quantity::Grundy || instance.has_grundy_values();
        let subject = Subject { instance: instance.clone(), quantity, free_params };
        let of_lists = (has_list_inputs(instance) && covers_params && has_values)
            .then(|| (subject.clone(), RuleSearch::new(&subject)));
        Formulas { setup, session, of_positions, of_lists }
    }

    pub fn find(&mut self, givens: &Givens, search: &Budget, allows_conjecture: bool) -> Fit<(Source, Heading)> {
        if asks(givens.own(), |question, _| matches!(question, Question::Plies | Question::Options)) {
            return Err(Unfit::moot());
        }
        let on_numbers = self.about_positions(givens, &search.sparing_a_quarter());
        if on_numbers.is_ok() || self.of_lists.is_none() {
            on_numbers
        } else {
            self.about_lists(givens, search, allows_conjecture)
        }
    }

    fn about_positions(&mut self, givens: &Givens, search: &Budget) -> Fit<(Source, Heading)> {
        let game = givens.own();
        let quantity = Quantity::needed(game, true);
        let goal = if quantity == Quantity::Grundy { Goal::Grundy } else { Goal::Outcome };
        let reads_numbers = game.format.read_params().all(|param| game.params[param].kind() == Type::Number);
        if !givens.instance.plays_on_numbers()
            || !reads_numbers
            || (goal == Goal::Grundy && !givens.instance.has_grundy_values())
        {
            return Err(Unfit::moot());
        }
        let proved =
            self.of_positions.as_mut().and_then(|session| session.theorem(goal, &search.sparing_a_quarter()).ok());
        let formulas = match proved {
            Some(theorem) => theorem.asking(goal).position_formulas(&givens.budget.with_steps(super::PATIENT_STEPS)),
            None => {
                let Some(Law::Formula(law)) = self.session.law_for_cases(self.setup, goal, search).law else {
                    return Err(Unfit::because(words!("no theorem or law was found", "没有找到定理")));
                };
                let statement = law.statement();
                let is_promised = |premise: &&Cond| {
                    let own = givens.over_state(Node::Cond(premise)).into_cond();
                    !Node::Cond(&own).uses_variables() && givens.facts.given(&own, false).is_impossible()
                };
                if let Some(open) = statement.given.iter().find(|premise| !is_promised(premise)) {
                    return Err(Unfit::unpromised(&game.state_names().cond(open)));
                }
                whowins_prove::Formulas::of_law(&statement.formula, goal)
            }
        };
        let names = game.state_names();
        let statement = match (goal, &formulas.grundy, formulas.lose.as_ref().zip(formulas.draw.as_ref())) {
            (Goal::Grundy, Some(value), _) => Statement::of_number(quantity, value, &names.num(value)),
            (Goal::Outcome, _, Some((lose, draw))) => {
                Statement::of_outcomes(lose, draw, &|test| names.cond(test), "the player to move")
            }
            _ => return Err(Unfit::because(words!("it is proved, but has no formula", "已经证明，但没有公式"))),
        };
        let of_position = Some(givens.over_state(Node::Num(&statement.value)).into_num());
        let source = Source { quantity, can_draw: statement.can_draw, of_inputs: None, of_position, automaton: None };
        Ok((source, statement.heading(Approach::Formula, "whowins proved this from the rules, for every position.")))
    }

    fn about_lists(&mut self, givens: &Givens, search: &Budget, allows_conjecture: bool) -> Fit<(Source, Heading)> {
        let (subject, rule_search) = self.of_lists.as_mut().ok_or_else(Unfit::moot)?;
        let (rule, evidence, standing) = match rule_search.find(search)? {
            RuleFinding::Found { rule, evidence, standing } => (rule, evidence, standing),
            RuleFinding::Unknown { reason, .. } => return Err(reason.into()),
            _ => return Err(Unfit::because(words!("none was found", "没有找到"))),
        };
        // A proof is for one value of the params, and a rule that is made from the parts' has that value in it.
        let is_for_all_params = subject.free_params.is_empty();
        let is_proved = match standing {
            Standing::Proved(RuleProof::Parts(_)) if !is_for_all_params => {
                return Err(Unfit::because(words!("none was found for all params", "没有找到对所有参数都成立的规律")));
            }
            Standing::Proved(_) => is_for_all_params,
            Standing::Conjecture { .. } => false,
        };
        if !is_proved && !allows_conjecture {
            return Err(Unfit::new(
                words!("a pattern fits, but is not proved", "有一个规律与数据吻合，但没有证明"),
                Barrier::Proof,
            ));
        }
        let (source, statement) = source_of(givens, subject, &rule)?;
        let heading = match is_proved {
            true => statement.heading(Approach::Formula, "whowins proved this from the rules, for every length."),
            false => statement.heading(Approach::Conjecture, warning(&evidence)),
        };
        Ok((source, heading))
    }
}

fn warning(Evidence { solved, longest_solved, .. }: &Evidence) -> String {
    format!(
        "CONJECTURE, not proved: this program may be wrong. Its pattern fits {solved} solved starts, of lengths up to {longest_solved}."
    )
}

/// Where the problem promises the premises of `rule`.
fn source_of(givens: &Givens, subject: &Subject, rule: &Rule) -> Fit<(Source, Statement)> {
    let game = givens.own();
    let promises = premises(subject);
    for premise in &rule.given {
        let is_stated = promises.contains(premise) && Node::Cond(&premise.tree).uses_variables();
        let follows =
            || givens.facts.given(&givens.over_case(Node::Cond(&premise.tree)).into_cond(), false).is_impossible();
        if asks(game, |_, is_other_start| is_other_start) || !(is_stated || follows()) {
            return Err(Unfit::unpromised(&premise.text));
        }
    }
    let quantity = Quantity::needed(game, false);
    let mut automaton = None;
    let statement = match (&rule.formula, quantity) {
        (Formula::Outcome { lose, draw }, Quantity::Sign) => {
            let show = |test: &Cond| {
                if *test == lose.tree {
                    lose.text.clone()
                } else {
                    draw.as_ref().map_or(String::new(), |draw| draw.text.clone())
                }
            };
            Statement::of_outcomes(
                &lose.tree,
                draw.as_ref().map_or(&Cond::Const(false), |draw| &draw.tree),
                &show,
                "the first player",
            )
        }
        (Formula::Grundy(value), Quantity::Sign) => {
            let is_lost = value.tree.clone().compare(CmpOp::Eq, 0);
            Statement::of_outcomes(
                &is_lost,
                &Cond::Const(false),
                &|_| format!("this is 0: {}", value.text),
                "the first player",
            )
        }
        (Formula::Grundy(value), Quantity::Grundy) | (Formula::Score(value), Quantity::Score) => {
            Statement::of_number(quantity, &value.tree, &value.text)
        }
        (Formula::Automaton(pattern), _) => {
            let (tables, value) = Automaton::new(game, pattern, quantity)?;
            automaton = Some(tables);
            let words =
                format!("an automaton of {} states reads {} and gives the result.", pattern.next.len(), pattern.reads);
            let can_draw = pattern.values.iter().flatten().any(|verdict| verdict.outcome == Outcome::Draw);
            Statement { value, can_draw, words }
        }
        _ => {
            return Err(Unfit::because(words!(
                "the pattern does not tell what is asked",
                "规律没有给出题目所问的内容"
            )));
        }
    };
    // Without a `start` line a bag is read in any order, and the rule takes it sorted.
    let as_the_rule_reads = |(input, kind): (usize, &Type)| match kind {
        Type::Bag(_) if !game.has_start_line && !is_blind_to_order(&statement.value, input) => {
            call(Function::Sorted, [Data::Var(input)], kind.settled())
        }
        _ => variable(input, kind),
    };
    let inputs = Vec::from_iter(input_kinds(game).iter().enumerate().map(as_the_rule_reads));
    let value = givens.at(Node::Data(&givens.over_state(Node::Num(&statement.value))), &inputs).into_num();
    let is_about_positions =
        !game.has_start_line && !game.has_turn && !game.rules.has_splits() && rule.given.is_empty();
    let of_position = is_about_positions.then(|| value.clone());
    Ok((Source { quantity, can_draw: statement.can_draw, of_inputs: Some(value), of_position, automaton }, statement))
}

/// Whether `value` only ever counts the members of that input, or folds them in a way that knows no order.
fn is_blind_to_order(value: &Num, input: usize) -> bool {
    let own = Data::Var(input);
    let uses = Node::Num(value).walk().filter(|node| node.variable() == Some(input)).count();
    let is_blind = |node: &Node<'_>| match node {
        Node::Data(Data::Call(call)) => {
            matches!(call.function, Function::Len | Function::Count | Function::Contains) && call.arguments[0] == own
        }
        Node::Data(Data::Fold(fold, _, clauses, _)) => {
            *fold != Fold::List && matches!(clauses.first(), Some(Clause::Each(_, walked)) if *walked == own)
        }
        _ => false,
    };
    uses == Node::Num(value).walk().filter(is_blind).count()
}
