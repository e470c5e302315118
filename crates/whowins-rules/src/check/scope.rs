//! What names mean while a text is checked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use whowins_words::{Words, words};

use super::builtin::{CONSTANTS, function_names};

use super::{Checked, Typed};
use crate::limits::{MAX_DEPTH, MAX_TERMS, MAX_TYPE_SIZE};
use crate::syntax::ast::{Definition, Word};
use crate::{Data, Diagnostic, Question, Source, Span, StateVar, Type, did_you_mean};

/// How many `let`s that make no sense in one scope get a hint about the names that they may mean.
const MOST_HINTS: usize = 64;

/// A name's value, with the size and depth that it has when written out.
#[derive(Clone)]
pub(crate) struct Meaning {
    pub(super) value: Typed,
    pub(super) terms: usize,
    pub(super) depth: usize,
}

impl Meaning {
    pub(crate) fn of(value: Typed) -> Meaning {
        Meaning { value, terms: 0, depth: 0 }
    }
}

pub(crate) struct Checker<'a> {
    pub(super) source: &'a Source,
    pub(super) declared: BTreeMap<String, Meaning>,
    /// The `let`s with arguments.
    pub(super) templates: BTreeMap<String, &'a Definition>,
    /// The `let`s that make no sense in the present scope, and why.
    pub(super) unfit: BTreeMap<String, Diagnostic>,
    /// The `for` variables and the arguments that are in scope, which the body of a `let` does not see.
    pub(super) bound: Vec<(String, Meaning)>,
    /// Where `print` may ask questions: the types of their answers, and of the inputs.
    pub(super) questions: Option<super::report::Questions>,
    /// Names that a declaration may hide, such as the default players.
    provided: BTreeMap<String, Meaning>,
    /// Declared names, with why they may be out of scope.
    pub(super) elsewhere: HashMap<String, Words>,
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
    pub(super) deepest: usize,
    /// The levels of the `let`s with arguments that are being written out.
    pub(super) open_depth: usize,
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(
        span,
        words!(
            "this expression is nested too deeply: the limit is {MAX_DEPTH} levels",
            "这个表达式嵌套太深：最多 {MAX_DEPTH} 层"
        ),
    )
    .hint(words!("write it in a flatter way, with a set or a `for` clause", "用集合或 `for` 子句把它写得平一些"))
}

pub(crate) fn type_too_large(span: Span) -> Diagnostic {
    Diagnostic::at(
        span,
        words!(
            "this type is too large: it may be made of {MAX_TYPE_SIZE} types",
            "这个类型太大：最多由 {MAX_TYPE_SIZE} 个类型组成"
        ),
    )
    .hint(words!("use a list in place of a long tuple", "用列表代替很长的元组"))
}

pub(super) fn twice(name: &Word) -> Diagnostic {
    Diagnostic::at(name.span, words!("`{}` is declared twice", "`{}` 声明了两次", name.text))
        .hint(words!("give one of them another name", "给其中一个换个名字"))
}

impl<'a> Checker<'a> {
    pub(crate) fn new(source: &'a Source) -> Checker<'a> {
        Checker {
            source,
            declared: BTreeMap::new(),
            templates: BTreeMap::new(),
            unfit: BTreeMap::new(),
            bound: Vec::new(),
            questions: None,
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
            open_depth: 0,
        }
    }

    pub(super) fn declare(&mut self, name: &Word, meaning: Meaning) -> Checked<()> {
        if self.is_in_scope(&name.text) {
            return Err(twice(name));
        }
        self.declared.insert(name.text.clone(), meaning);
        Ok(())
    }

    /// What a name that the rules declare means here.
    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let bound = self.bound.iter().find(|(bound, _)| bound == name);
        bound.map(|(_, meaning)| meaning).or_else(|| self.declared.get(name))
    }

    pub(super) fn is_in_scope(&self, name: &str) -> bool {
        self.meaning(name).is_some() || self.templates.contains_key(name)
    }

    pub(super) fn declare_input(&mut self, name: &Word, index: usize, kind: &Type, state: &[StateVar]) -> Checked<()> {
        if self.elsewhere.contains_key(&name.text) && state.iter().all(|variable| variable.name != name.text) {
            return Err(twice(name));
        }
        self.declare(name, Meaning::of(Typed::of(kind.settled(), Data::Var(index))))
    }

    /// Puts a name in scope over any earlier meaning.
    pub(crate) fn assume(&mut self, name: &str, value: Typed) {
        self.declared.insert(name.to_owned(), Meaning::of(value));
    }

    pub(crate) fn provide(&mut self, name: &str, value: Typed) {
        self.provided.insert(name.to_owned(), Meaning::of(value));
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.is_in_scope(name) || self.elsewhere.contains_key(name)
    }

    /// Drops the variables, `turn`, and the `let`s that depend on them.
    pub(super) fn forget_state(&mut self) {
        self.turn = None;
        self.forget_templates_of_state();
        self.declared.retain(|_, meaning| !meaning.value.node().uses_variables());
    }

    pub(super) fn count_terms(&mut self, more: usize, span: Span) -> Checked<()> {
        self.terms += more;
        if self.terms <= MAX_TERMS {
            return Ok(());
        }
        let message = words!(
            "the rules are too large: with every `let` written out they may have {MAX_TERMS} terms",
            "规则太大：展开所有 `let` 后最多 {MAX_TERMS} 项"
        );
        Err(Diagnostic::at(span, message).hint(words!("use fewer layers of `let`", "少用几层 `let`")))
    }

    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Checked<Typed> {
        let hidden = self.elsewhere.get(name).cloned();
        let provided = self.provided.get(name).filter(|_| hidden.is_none());
        let Some(meaning) = self.meaning(name).or(provided).cloned() else {
            return match (self.unfit.get(name).cloned(), hidden) {
                (Some(cause), _) => Err(cause),
                _ if self.templates.contains_key(name) => Err(needs_arguments(name, span)),
                (_, Some(reason)) => {
                    Err(Diagnostic::at(span, words!("`{name}` cannot be used here", "这里不能用 `{name}`"))
                        .hint(reason))
                }
                _ if let Some(answer) = self.question(name, None, span) => answer,
                _ => super::builtin::constant(name, span).map(Typed::Set).ok_or_else(|| self.unknown(name, span)),
            };
        };
        self.count_terms(meaning.terms, span)?;
        self.deepest = self.deepest.max(meaning.depth);
        Ok(meaning.value)
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        if function_names().any(|known| known == name) {
            return needs_arguments(name, span);
        }
        if Question::ALL.iter().any(|question| question.name() == name) {
            return Diagnostic::at(span, words!("unknown name `{name}`", "未知的名字 `{name}`"))
                .hint(words!("only `print` may ask for `{name}`", "只有 `print` 里可以用 `{name}`"));
        }
        // Each hint looks at every name, and only one of the unfit `let`s will be reported.
        if self.unfit.len() > MOST_HINTS {
            return Diagnostic::at(span, words!("unknown name `{name}`", "未知的名字 `{name}`")).hint(words!(
                "check its spelling, and that it is declared earlier",
                "请检查拼写，以及它是否已在前面声明"
            ));
        }
        let starts_with_it = |player: &&String| player.split([' ', '-']).next() == Some(name);
        if let Some(player) = self.player_names.iter().find(starts_with_it) {
            let hint = words!("did you mean `{}`?", "是不是想写 `{}`？", crate::expr::written_player(player));
            return Diagnostic::at(span, words!("unknown name `{name}`", "未知的名字 `{name}`")).hint(hint);
        }
        let in_scope = self.declared.keys().chain(self.bound.iter().map(|(name, _)| name));
        let in_scope: BTreeSet<&str> = in_scope.map(String::as_str).collect();
        let declared = || in_scope.iter().copied();
        let known = declared()
            .chain(self.provided.keys().map(String::as_str))
            .chain(CONSTANTS)
            .chain(["true", "false", "turn"]);
        let hint = did_you_mean(name, known).unwrap_or_else(|| match declared().take(12).collect::<Vec<_>>()[..] {
            [] => words!("no names are known here: write a number", "这里没有可用的名字：请写一个数"),
            ref names => {
                words!(
                    "the names known here are {}; a `for {name} in …` clause would add it",
                    "这里可用的名字有 {}；加上 `for {name} in …` 子句就可以用它了",
                    names.join(", ")
                )
            }
        });
        Diagnostic::at(span, words!("unknown name `{name}`", "未知的名字 `{name}`")).hint(hint)
    }
}

fn needs_arguments(name: &str, span: Span) -> Diagnostic {
    Diagnostic::at(span, words!("`{name}` is a function", "`{name}` 是函数"))
        .hint(words!("give it its arguments: `{name}(…)`", "请给出参数：`{name}(…)`"))
}
