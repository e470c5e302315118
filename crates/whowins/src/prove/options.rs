//! What to prove.

use std::path::PathBuf;

use whowins_proof::Goal;
use whowins_rules::{Diagnostic, Node, Num, ParamDefault, QueryScope, Set, Source, Span};

use super::input;
use crate::{Error, Game};

/// What [`Game::prove`] looks for. The default is when the first player loses, and when it is a draw.
#[derive(Clone, Debug, Default)]
pub struct ProveOptions {
    pub(super) grundy: bool,
    pub(super) claim: Option<String>,
    pub(super) vary: Vec<(String, String)>,
    pub(super) checkpoint: Option<PathBuf>,
}

/// The language of an outside checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Checker {
    /// SMT-LIB 2: a solver such as z3 must answer `unsat` to every check.
    SmtLib,
    /// WS1S: MONA must say "Formula is valid".
    Mona,
}

impl Checker {
    pub(super) fn inner(self) -> whowins_proof::Checker {
        match self {
            Checker::SmtLib => whowins_proof::Checker::SmtLib,
            Checker::Mona => whowins_proof::Checker::Mona,
        }
    }
}

impl ProveOptions {
    /// Asks for the Grundy value.
    #[must_use]
    pub fn with_grundy(self) -> ProveOptions {
        ProveOptions { grundy: true, ..self }
    }

    /// Proves or refutes that the first player loses exactly when `condition` holds.
    #[must_use]
    pub fn with_claim(self, condition: &str) -> ProveOptions {
        ProveOptions { claim: Some(condition.to_owned()), ..self }
    }

    /// Asks for one formula over the inputs and `param`, trying `values` such as `1..30`. These may use the params
    /// that were varied before.
    #[must_use]
    pub fn varying(mut self, param: &str, values: &str) -> ProveOptions {
        self.vary.push((param.to_owned(), values.to_owned()));
        self
    }

    /// Lets the search for an octal game's period resume from this file, and save to it.
    #[must_use]
    pub fn with_checkpoint(self, path: impl Into<PathBuf>) -> ProveOptions {
        ProveOptions { checkpoint: Some(path.into()), ..self }
    }

    pub(super) fn goal(&self) -> Goal {
        if self.grundy { Goal::Grundy } else { Goal::Outcome }
    }

    /// Each varied param's index, and its values.
    pub(super) fn varied(&self, game: &Game) -> Result<Vec<(usize, Set)>, Error> {
        let params = self
            .vary
            .iter()
            .map(|(name, _)| game.setup.game.param(name))
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::of)?;
        let mut varied = Vec::new();
        for (place, (&param, (name, values))) in params.iter().zip(&self.vary).enumerate() {
            if matches!(game.setup.game.params[param].default, ParamDefault::Set(_)) {
                return Err(input(
                    format!("`{name}` is a set, and only a number can be varied"),
                    "write the set with a number param, like `{1, m}`",
                ));
            }
            if game.setup.overrides[param].is_some() || params[..place].contains(&param) {
                return Err(input(format!("the param `{name}` is given twice"), "either set it or vary it, once"));
            }
            let source = Source::new("--vary", values.as_str());
            let set = QueryScope::new(&game.setup.game, &[]).set(&source).map_err(Error::of)?;
            if Node::Set(&set).uses_variables()
                || params[place..].iter().any(|&later| Node::Set(&set).mentions(&Num::Param(later)))
            {
                let cause = Diagnostic::at(
                    Span { start: 0, end: values.len() },
                    format!("the values of `{name}` use a name that has no value yet"),
                );
                return Err(Error::of(
                    cause.hint("they may use fixed params, and those varied to their left").within(&source),
                ));
            }
            varied.push((param, set));
        }
        Ok(varied)
    }
}
