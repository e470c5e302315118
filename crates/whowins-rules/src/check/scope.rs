//! What names mean while a text is checked.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Checked;
use super::builtin::{CONSTANTS, FUNCTIONS};
use crate::limits::{MAX_DEPTH, MAX_TERMS};
use crate::syntax::ast::{self, Expr, Word};
use crate::{Clause, Cond, Diagnostic, Let, Node, Num, Set, Source, Span, StateVar, did_you_mean};

/// Values that are numbers inside but can only be told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbolic {
    Player,
    Outcome,
}

#[derive(Clone)]
pub(crate) enum Typed {
    Num(Num),
    Cond(Cond),
    Set(Set),
    Symbol(Symbolic, Num),
}

impl Typed {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Typed::Num(_) => "a number",
            Typed::Cond(_) => "a condition",
            Typed::Set(_) => "a set",
            Typed::Symbol(Symbolic::Player, _) => "a player",
            Typed::Symbol(Symbolic::Outcome, _) => "an outcome",
        }
    }

    pub(super) fn node(&self) -> Node<'_> {
        match self {
            Typed::Num(num) | Typed::Symbol(_, num) => Node::Num(num),
            Typed::Cond(cond) => Node::Cond(cond),
            Typed::Set(set) => Node::Set(set),
        }
    }
}

/// A name's value, with the size and depth that it has when written out.
#[derive(Clone)]
pub(crate) struct Meaning {
    value: Typed,
    terms: usize,
    depth: usize,
}

impl Meaning {
    pub(crate) fn of(value: Typed) -> Meaning {
        Meaning { value, terms: 0, depth: 0 }
    }
}

pub(crate) struct Checker<'a> {
    pub(super) source: &'a Source,
    declared: BTreeMap<String, Meaning>,
    /// Names that a declaration may hide, such as the default players.
    provided: BTreeMap<String, Meaning>,
    /// Declared names, with why they may be out of scope.
    pub(super) elsewhere: HashMap<String, &'static str>,
    /// The coordinate of `turn`, where it is in scope.
    pub(super) turn: Option<usize>,
    /// Variables that are negative where they are undefined; no comparison with those holds.
    pub(crate) optional: Vec<usize>,
    pub(crate) locals: Vec<String>,
    /// The first and the second player, or none outside the rules.
    pub(super) player_names: Vec<String>,
    /// What is legal but looks like a slip.
    pub(super) slips: Vec<Diagnostic>,
    /// How many `let`s are defined.
    pub(super) lets: usize,
    pub(super) terms: usize,
    /// The deepest `let` used since this was reset.
    deepest: usize,
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("this expression is nested too deeply: the limit is {MAX_DEPTH} levels"))
        .hint("write it in a flatter way, with a set or a `for` clause")
}

fn twice(name: &Word) -> Diagnostic {
    Diagnostic::at(name.span, format!("`{}` is declared twice", name.text)).hint("give one of them another name")
}

impl<'a> Checker<'a> {
    pub(crate) fn new(source: &'a Source) -> Checker<'a> {
        Checker {
            source,
            declared: BTreeMap::new(),
            provided: BTreeMap::new(),
            elsewhere: HashMap::new(),
            turn: None,
            optional: Vec::new(),
            locals: Vec::new(),
            player_names: Vec::new(),
            slips: Vec::new(),
            lets: 0,
            terms: 0,
            deepest: 0,
        }
    }

    pub(super) fn declare(&mut self, name: &Word, meaning: Meaning) -> Checked<()> {
        if self.declared.insert(name.text.clone(), meaning).is_some() { Err(twice(name)) } else { Ok(()) }
    }

    pub(super) fn declare_input(&mut self, name: &Word, index: usize, state: &[StateVar]) -> Checked<()> {
        if self.elsewhere.contains_key(&name.text) && state.iter().all(|variable| variable.name != name.text) {
            return Err(twice(name));
        }
        self.declare(name, Meaning::of(Typed::Num(Num::Var(index))))
    }

    /// Puts a name in scope over any earlier meaning.
    pub(crate) fn assume(&mut self, name: &str, value: Typed) {
        self.declared.insert(name.to_owned(), Meaning::of(value));
    }

    pub(crate) fn provide(&mut self, name: &str, value: Typed) {
        self.provided.insert(name.to_owned(), Meaning::of(value));
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.declared.contains_key(name) || self.elsewhere.contains_key(name)
    }

    /// Drops the variables, `turn`, and the `let`s that depend on them.
    pub(super) fn forget_state(&mut self) {
        self.turn = None;
        self.declared.retain(|_, meaning| !meaning.value.node().uses_variables());
    }

    pub(super) fn define(&mut self, name: &Word, body: &Expr) -> Checked<()> {
        fn named<T>(name: &Word, index: usize, body: T) -> Arc<Let<T>> {
            Arc::new(Let { name: name.text.clone(), index, body })
        }
        let before = self.terms;
        let index = self.lets;
        self.deepest = 0;
        let value = match self.typed(body)? {
            Typed::Num(num) => Typed::Num(Num::Let(named(name, index, num))),
            Typed::Symbol(kind, num) => Typed::Symbol(kind, Num::Let(named(name, index, num))),
            Typed::Cond(cond) => Typed::Cond(Cond::Let(named(name, index, cond))),
            Typed::Set(set) => Typed::Set(Set::Let(named(name, index, set))),
        };
        self.lets += 1;
        let depth = body.depth.max(1) + self.deepest;
        if depth > MAX_DEPTH {
            return Err(too_deep(body.span));
        }
        self.declare(name, Meaning { value, terms: self.terms - before, depth })
    }

    pub(super) fn count_terms(&mut self, more: usize, span: Span) -> Checked<()> {
        self.terms += more;
        if self.terms <= MAX_TERMS {
            return Ok(());
        }
        let message = format!("the rules are too large: with every `let` written out they may have {MAX_TERMS} terms");
        Err(Diagnostic::at(span, message).hint("use fewer layers of `let`"))
    }

    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Checked<Typed> {
        let hidden = self.elsewhere.get(name);
        let provided = self.provided.get(name).filter(|_| hidden.is_none());
        let Some(meaning) = self.declared.get(name).or(provided).cloned() else {
            return match hidden {
                Some(reason) => Err(Diagnostic::at(span, format!("`{name}` cannot be used here")).hint(*reason)),
                None => super::builtin::constant(name, span).map(Typed::Set).ok_or_else(|| self.unknown(name, span)),
            };
        };
        self.count_terms(meaning.terms, span)?;
        self.deepest = self.deepest.max(meaning.depth);
        Ok(meaning.value)
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        if FUNCTIONS.contains(&name) {
            return Diagnostic::at(span, format!("`{name}` is a function"))
                .hint(format!("give it its arguments: `{name}(…)`"));
        }
        let starts_with_it = |player: &&String| player.split([' ', '-']).next() == Some(name);
        if let Some(player) = self.player_names.iter().find(starts_with_it) {
            let hint = format!("did you mean `{}`?", crate::expr::written_player(player));
            return Diagnostic::at(span, format!("unknown name `{name}`")).hint(hint);
        }
        let declared = || self.declared.keys().map(String::as_str);
        let known = declared()
            .chain(self.provided.keys().map(String::as_str))
            .chain(CONSTANTS)
            .chain(["true", "false", "turn"]);
        let hint = did_you_mean(name, known).unwrap_or_else(|| match declared().take(12).collect::<Vec<_>>()[..] {
            [] => "no names are known here: write a number".to_owned(),
            ref names => {
                format!("the names known here are {}; a `for {name} in …` clause would add it", names.join(", "))
            }
        });
        Diagnostic::at(span, format!("unknown name `{name}`")).hint(hint)
    }

    /// Checks `clauses`, and then `inner` with their variables in scope.
    pub(super) fn under<T>(
        &mut self,
        clauses: &[ast::Clause],
        inner: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(Vec<Clause>, T)> {
        let mut checked = Vec::new();
        for clause in clauses {
            checked.push(match clause {
                ast::Clause::If(test) => Clause::If(self.cond(test)?),
                ast::Clause::For(name, members) => {
                    let set = self.set(members)?;
                    let set = self.finite(set, members.span)?;
                    let slot = self.locals.len();
                    self.declare(name, Meaning::of(Typed::Num(Num::Local(slot))))?;
                    self.locals.push(name.text.clone());
                    Clause::For(slot, set)
                }
            });
        }
        let result = inner(self)?;
        for clause in clauses {
            if let ast::Clause::For(name, _) = clause {
                self.declared.remove(&name.text);
            }
        }
        Ok((checked, result))
    }
}
