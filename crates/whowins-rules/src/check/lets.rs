//! `let`s. One with arguments is written out at each call, and checked there with the types of that call. So rules on
//! numbers stay on numbers, and an argument, like any `let`, is worked out only where it is used.

use std::collections::BTreeSet;
use std::sync::Arc;

use whowins_words::{Words, words};

use super::scope::twice;
use super::{Checked, Checker, Meaning, Typed, too_deep};
use crate::limits::MAX_DEPTH;
use crate::syntax::ast::{Definition, Expr, Line, Statement};
use crate::{Cond, Data, Diagnostic, Let, Num, Set, Span};

/// Why a `let` may be out of scope.
pub(super) const SCOPE_OF_A_LET: Words = Words::fixed(
    "a `let` is known in later `let`s, moves, endings and `print`; elsewhere only if it uses nothing but params",
    "`let` 可以用在后面的 `let`、走法、终局条件和 `print` 里；只有仅依赖参数时才能用在别处",
);

pub(super) fn definitions(lines: &[Line]) -> impl Iterator<Item = &Definition> {
    lines
        .iter()
        .filter_map(|line| if let Statement::Let(definition) = &line.statement { Some(definition) } else { None })
}

impl<'a> Checker<'a> {
    /// Defines the `let`s in their order, over any earlier meaning. One that makes no sense here is an error only where it
    /// is used.
    pub(super) fn define_lets(&mut self, lines: &'a [Line]) {
        self.unfit.clear();
        self.templates.clear();
        for definition in definitions(lines) {
            self.declared.remove(&definition.name.text);
            self.elsewhere.entry(definition.name.text.clone()).or_insert(SCOPE_OF_A_LET);
        }
        for definition in definitions(lines) {
            if let Err(cause) = self.define(definition) {
                self.unfit.insert(definition.name.text.clone(), cause);
            }
        }
    }

    /// That no `let` has the name of another, or of anything in scope.
    pub(super) fn distinct_lets(&self, lines: &[Line]) -> Checked<()> {
        let mut names = BTreeSet::new();
        let mut all = definitions(lines).map(|definition| &definition.name);
        let repeated = all.find(|name| !names.insert(&name.text) || self.declared.contains_key(&name.text));
        repeated.map_or(Ok(()), |name| Err(twice(name)))
    }

    fn define(&mut self, definition: &'a Definition) -> Checked<()> {
        let Definition { name, parameters, body } = definition;
        if !parameters.is_empty() {
            self.known_names(definition)?;
            self.templates.insert(name.text.clone(), definition);
            return Ok(());
        }
        let mut meaning = self.measured(body)?;
        let index = self.lets;
        self.lets += 1;
        fn named<T>(name: &str, index: usize, body: T) -> Arc<Let<T>> {
            Arc::new(Let { name: name.to_owned(), index, body })
        }
        meaning.value = match meaning.value {
            Typed::Num(num) => Typed::Num(Num::Let(named(&name.text, index, num))),
            Typed::Symbol(kind, num) => Typed::Symbol(kind, Num::Let(named(&name.text, index, num))),
            Typed::Cond(cond) => Typed::Cond(Cond::Let(named(&name.text, index, cond))),
            Typed::Set(set) => Typed::Set(Set::Let(named(&name.text, index, set))),
            Typed::Data(kind, data) => Typed::Data(kind, Data::Let(named(&name.text, index, data))),
        };
        self.declare(name, meaning)
    }

    /// Checks an expression that a name will stand for, and takes the size and the depth that it has when written out.
    fn measured(&mut self, body: &Expr) -> Checked<Meaning> {
        let before = self.terms;
        let outer = std::mem::take(&mut self.deepest);
        let value = self.typed(body);
        let depth = body.depth.max(1) + std::mem::replace(&mut self.deepest, outer);
        let meaning = Meaning { value: value?, terms: self.terms - before, depth };
        if depth > MAX_DEPTH { Err(too_deep(body.span)) } else { Ok(meaning) }
    }

    /// That the body of a `let` with arguments uses only what is in scope now, which is neither itself nor a later `let`.
    fn known_names(&mut self, Definition { name: own, parameters, body }: &Definition) -> Checked<()> {
        let mut seen = BTreeSet::new();
        if let Some(repeated) = parameters.iter().find(|parameter| !seen.insert(&parameter.text)) {
            return Err(twice(repeated));
        }
        for (name, span) in body.free_names(parameters) {
            if name == own.text {
                let hint = words!(
                    "a `let` is a short name, not a recursion: use a `for` clause",
                    "`let` 只是简写，不能递归：请用 `for` 子句"
                );
                return Err(
                    Diagnostic::at(span, words!("`{name}` may not use itself", "`{name}` 不能引用自己")).hint(hint)
                );
            }
            let is_built_in = !self.is_declared(name) && (name == "turn" || self.is_function(name));
            if !is_built_in && !self.templates.contains_key(name) && !self.is_piece_of_a_player(name) {
                self.lookup(name, span)?;
            }
        }
        Ok(())
    }

    /// Drops the `let`s with arguments that use a variable of the scope, which is about to go.
    pub(super) fn forget_templates_of_state(&mut self) {
        let mut templates: Vec<&'a Definition> = std::mem::take(&mut self.templates).into_values().collect();
        templates.sort_by_key(|template| template.name.span.start);
        let mut dropped = BTreeSet::from(["turn"]);
        for template in templates {
            let Definition { name, parameters, body } = template;
            let is_of_state = |(used, _): (&str, Span)| {
                dropped.contains(used)
                    || self.declared.get(used).is_some_and(|known| known.value.node().uses_variables())
            };
            if body.free_names(parameters).into_iter().any(is_of_state) {
                dropped.insert(&name.text);
            } else {
                self.templates.insert(name.text.clone(), template);
            }
        }
    }

    /// The body of `template` for these arguments.
    pub(super) fn expand(&mut self, template: &Definition, arguments: &[Expr], span: Span) -> Checked<Typed> {
        let Definition { name, parameters, body } = template;
        if arguments.len() != parameters.len() {
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            let message = words!("wrong number of arguments to `{}`", "`{}` 的参数个数不对", name.text);
            return Err(Diagnostic::at(span, message).hint(words!("it takes {}", "它的参数是 {}", names.join(", "))));
        }
        if self.open_depth + body.depth.max(1) > MAX_DEPTH {
            return Err(too_deep(span));
        }
        let arguments = arguments.iter().map(|argument| self.measured(argument)).collect::<Checked<Vec<_>>>()?;

        // The body sees its arguments, over any other meaning, and none of the caller's `for` variables.
        let names = parameters.iter().map(|parameter| parameter.text.clone());
        let callers = std::mem::replace(&mut self.bound, names.zip(arguments).collect());
        self.open_depth += body.depth.max(1);
        let written_out = self.measured(body);
        self.open_depth -= body.depth.max(1);
        self.bound = callers;

        let Meaning { value, depth, .. } = written_out?;
        self.deepest = self.deepest.max(depth);
        Ok(value)
    }
}
