//! A proof's obligations for an outside checker. They are written from the rules and the claimed values: the checker
//! sees none of our automata for the rules, and none of our decisions.

mod data;
mod law;
mod misere;
mod mona;
mod smtlib;
mod statement;
mod walnut;

use std::sync::Arc;

pub use data::{DigitAutomaton, Output};
pub use law::export_law;
use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Predicate, Track};

use whowins_rules::{Cond, Convention, Game, Instance, Node, Outcome};
use whowins_verify::obligations::{self, Obligation, Statement, leaves_value};
use whowins_verify::translation::{Model, Scope, Translator, track, track_name, tracks, value_track};
use whowins_verify::{Argument, Goal, Verifier};

use crate::claim::{claim_says_all, numeration_of};
use crate::finding::{DEFAULT_TIME, check_goal};
use crate::guess::rankings;
use crate::obstacle::{Attempt, Obstacle};
use crate::{Formulas, Prover};

/// The language of an outside checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checker {
    /// SMT-LIB 2 over linear integer arithmetic: every `check-sat` must answer `unsat`.
    SmtLib,
    /// MONA's WS1S: the formula must be valid.
    Mona,
    /// Walnut's commands, in any numeration: every `eval` must give `TRUE`.
    Walnut,
}

/// What an outside checker reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The path and the text of each file.  
    pub files: Vec<(String, String)>,
}

impl Export {
    fn single(path: &str, text: String) -> Export {
        Export { files: vec![(path.to_owned(), text)] }
    }

    /// The only file, or else each after a line that names it.
    pub fn text(&self) -> String {
        match &self.files[..] {
            [(_, only)] => only.clone(),
            files => Vec::from_iter(files.iter().map(|(path, text)| format!("# FILE {path}\n{text}"))).join("\n"),
        }
    }
}

/// The obligations that prove the game's values or, with a `claim` over the inputs, that losing condition.
/// A false claim is exported too: the checker then rejects it.
pub fn export(
    instance: &Instance,
    goal: Goal,
    claim: Option<&Cond>,
    checker: Checker,
    budget: &Budget,
) -> Result<Export, Obstacle> {
    check_goal(instance, goal).map_err(Obstacle::Rules)?;
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let rules = instance.rules();
    let needs_sums = rules.has_splits() || !rules.starts_single();
    if rules.convention() == Convention::Misere
        && claim.is_none()
        && (needs_sums || instance.game().format.reads_parts())
    {
        match misere::obligations(instance, checker, budget)? {
            Some(all) => {
                let claimed =
                    "Claimed: all sums follow the rule of misere Nim, with these Grundy values and fickle positions.";
                return write(
                    &[notes(instance, &Formulas::default()), vec![claimed.to_owned()]].concat(),
                    &all,
                    checker,
                    budget,
                );
            }
            None if needs_sums => {
                return Err(Obstacle::Untamed);
            }
            None => {}
        }
    }
    let inputs = instance.game().inputs.len();
    let claim = claim.map(|claim| claim.with_params(instance.params(), budget));
    let needed = claim.as_ref().map_or(Ok(None), |claim| numeration_of(claim, inputs, budget))?;
    let mut verifier = Verifier::new(instance, budget)?;
    let model = Arc::clone(verifier.model());
    let ends = rankings::find(&mut verifier, budget)?;
    let stands_alone = ends && claim_says_all(instance);
    let mut about_inputs = Formulas { lose: claim.clone(), ..Formulas::default() };
    let (statement, loops) = match claim.filter(|_| stands_alone) {
        Some(claim) => (statement::of_conditions(&claim, &Cond::Const(false), instance.width(), budget)?, None),
        None => {
            let theorem = Prover::new(instance, goal, budget).preferring(needed).run(budget)?;
            if about_inputs.lose.is_none() {
                let numeration = theorem.positions(budget)?.legal.numeration();
                about_inputs = statement::readable(theorem.formulas(budget), inputs, checker, numeration, budget);
            }
            let loops = if let Argument::Induction { ranking, idle: Some(idle), .. } = theorem.argument() {
                Some((ranking.clone(), *idle))
            } else {
                None
            };
            (statement::of_theorem(&theorem.asking(Goal::Grundy), checker, budget)?, loops)
        }
    };
    let mut all =
        vec![Obligation { text: "the rules are an error at no legal position", violation: model.fault.clone() }];
    all.extend(obligations::recurrence(&model, &statement));
    all.extend(match (verifier.ranking(), loops) {
        (Some(ranking), _) => obligations::termination(&model, ranking, budget)?,
        (None, Some((ranking, idle))) => obligations::progress(&model, &statement, &ranking, idle, budget)?,
        (None, None) => return Err(Obstacle::NoRanking),
    });
    all.extend(at_the_start(instance, &statement, &about_inputs, budget)?);
    all.retain(|obligation| !matches!(obligation.violation, Formula::Const(false)));
    write(&notes(instance, &about_inputs), &all, checker, budget)
}

fn write(notes: &[String], obligations: &[Obligation], checker: Checker, budget: &Budget) -> Attempt<Export> {
    Ok(match checker {
        Checker::SmtLib => Export::single(smtlib::FILE, smtlib::write(notes, obligations, budget)?),
        Checker::Mona => Export::single("whowins.mona", mona::write(notes, obligations, budget)?),
        Checker::Walnut => walnut::write(notes, obligations, budget)?,
    })
}

/// The formulas over the inputs say what the statement says of the position that they start.
fn at_the_start(
    instance: &Instance,
    statement: &Statement,
    formulas: &Formulas,
    budget: &Budget,
) -> Attempt<Vec<Obligation>> {
    let (pieces, start_fault) = Model::start(instance, budget)?;
    let mut translator = Translator::new(budget);
    let scope = Scope::of(&tracks(instance.game().inputs.len()));
    let value = Form::track(value_track(0));
    let mut all = Vec::new();
    let differ = |a: Formula, b: Formula| Formula::any([Formula::all([a.clone(), !b.clone()]), Formula::all([!a, b])]);
    for piece in &pieces {
        let mut demand = |text, conjuncts: Vec<Formula>| {
            all.push(Obligation {
                text,
                violation: Formula::all([piece.relation.clone(), !start_fault.clone()].into_iter().chain(conjuncts)),
            })
        };
        for (outcome, cond) in [(Outcome::Lose, &formulas.lose), (Outcome::Draw, &formulas.draw)] {
            let Some(cond) = cond else { continue };
            let said = translator.cond(cond, &scope)?;
            demand("the formula is an error at no legal input", vec![translator.fault(Node::Cond(cond), &scope)?]);
            demand(
                "the formula over the inputs says the same",
                match statement {
                    Statement::Outcomes(sets) => vec![differ(said, sets[outcome as usize](&piece.parts[0].tracks))],
                    Statement::Grundy(_) if outcome == Outcome::Draw => vec![said],
                    Statement::Grundy(graph) => {
                        vec![leaves_value(piece, graph), differ(said, Formula::equal(&value, &Default::default()))]
                    }
                },
            );
        }
        if let (Some(grundy), Statement::Grundy(graph)) = (&formulas.grundy, statement) {
            let said = translator.equals(grundy, &value, &scope)?;
            demand("the Grundy value over the inputs says the same", vec![leaves_value(piece, graph), !said]);
        }
    }
    Ok(all)
}

/// Comment lines in plain ASCII.
fn notes(instance: &Instance, formulas: &Formulas) -> Vec<String> {
    let game = instance.game();
    let names = game.input_names();
    let mut notes = quoted_rules(game);
    notes.extend(
        game.params.iter().zip(instance.params()).map(|(param, value)| format!("with {} = {value}", param.name)),
    );
    notes.extend(
        formulas.lose.iter().map(|lose| format!("Claimed: the first player loses exactly when {}", names.cond(lose))),
    );
    notes.extend(formulas.grundy.iter().map(|grundy| format!("Claimed: the Grundy value is {}", names.num(grundy))));
    let coordinates = game
        .state_names()
        .variables
        .into_iter()
        .enumerate()
        .map(|(index, name)| format!("{} is {name}", track_name(track(index, 0))));
    notes.push(format!(
        "All variables are natural numbers: {}; a suffix _j marks part j of a move.",
        Vec::from_iter(coordinates).join(", ")
    ));
    notes.push("In the obligations about the inputs, the x without a suffix are the inputs.".to_owned());
    in_ascii(&notes)
}

/// The first comment lines of every export.
fn quoted_rules(game: &Game) -> Vec<String> {
    let mut notes = vec!["Obligations written by whowins from these rules:".to_owned()];
    notes.extend(game.source.text.lines().map(|line| format!("    {line}")));
    notes.extend(game.swapped.then(|| "with win and lose swapped".to_owned()));
    notes
}

/// With no character that could end a comment.
fn in_ascii(notes: &[String]) -> Vec<String> {
    let plain = |c: char| if c.is_ascii_graphic() || c == ' ' { c.to_string() } else { c.escape_unicode().to_string() };
    notes.iter().map(|note| note.chars().map(plain).collect()).collect()
}

/// Shared formulas and predicates, each written once under a name.
#[derive(Default)]
struct Definitions {
    /// By address.
    names: FxHashMap<usize, String>,
    text: String,
}

/// A formula that is used by name.
struct Named<'a> {
    address: usize,
    name: Option<&'a str>,
    parameters: Vec<Track>,
    arguments: Vec<Track>,
    body: &'a Formula,
}

impl<'a> Named<'a> {
    fn shared(body: &'a Arc<Formula>) -> Named<'a> {
        let tracks = Vec::from_iter(body.free());
        Named { address: Arc::as_ptr(body) as usize, name: None, parameters: tracks.clone(), arguments: tracks, body }
    }

    fn call(predicate: &'a Arc<Predicate>, arguments: &[Track]) -> Named<'a> {
        let address = Arc::as_ptr(predicate) as usize;
        let parameters = predicate.tracks.clone();
        Named { address, name: Some(predicate.name), parameters, arguments: arguments.to_vec(), body: &predicate.body }
    }
}

impl Definitions {
    /// The name of `named`; on its first use `define` writes its definition under that name.
    fn name(&mut self, named: &Named<'_>, define: impl FnOnce(&mut Self, &str) -> Attempt<String>) -> Attempt<String> {
        if let Some(name) = self.names.get(&named.address) {
            return Ok(name.clone());
        }
        let name = named.name.map_or_else(|| format!("rules{}", self.names.len() + 1), str::to_owned);
        self.names.insert(named.address, name.clone());
        let definition = define(self, &name)?;
        self.text += &definition;
        Ok(name)
    }
}
