//! A proof's obligations, for an outside checker.

use whowins_engine::study;

use crate::{Budget, Error, Game, ProveOptions, call};

/// The language of an outside checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Checker {
    /// SMT-LIB 2: a solver such as z3 must answer `unsat` to every check.
    SmtLib,
    /// WS1S: MONA must say "Formula is valid".
    Mona,
    /// Walnut must print `TRUE` for every `eval`. It needs several files: see [`Game::export_files`].
    Walnut,
}

/// What an outside checker reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The path and the text of each file. A path is relative, with `/` after a folder.
    /// For Walnut, it is relative to Walnut's own folder.
    pub files: Vec<(String, String)>,
    /// The only file, or else each after a line `# FILE path`.
    pub text: String,
}

impl Game {
    /// The obligations of the proof, or of the claim, for an outside checker. It is a
    /// [`NoProof`](crate::ErrorKind::NoProof) where there is no proof, or the checker's language cannot state it.
    pub fn export(&self, options: &ProveOptions, checker: Checker, budget: &Budget) -> Result<String, Error> {
        Ok(self.export_files(options, checker, budget)?.text)
    }

    /// Like [`Game::export`], with each file by itself too.
    pub fn export_files(&self, options: &ProveOptions, checker: Checker, budget: &Budget) -> Result<Export, Error> {
        let checker = match checker {
            Checker::SmtLib => whowins_prove::Checker::SmtLib,
            Checker::Mona => whowins_prove::Checker::Mona,
            Checker::Walnut => whowins_prove::Checker::Walnut,
        };
        let export = call(|| study::export(&self.setup, &options.request, checker, &budget.0))?;
        Ok(Export { text: export.text(), files: export.files })
    }
}
