//! Editorials.

use std::time::Duration;

use whowins_emit::{Options, Resources};

use crate::{Budget, Editorial, Error, Game, Language, Locale, call};

/// How [`Game::explain`] writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The language of the text.
    pub locale: Locale,
    /// The language of the program.
    pub language: Language,
    /// The judge's time limit, which the program's estimate must fit; by default 2 s.
    pub time_limit: Option<Duration>,
    /// The judge's memory limit in bytes, of which the program's tables may take three quarters; by default 256 MiB.
    pub memory_limit: Option<u64>,
}

impl Game {
    /// Writes an editorial. Where no proof is found in time it says so at its top; that is no error.
    /// A game that is not [on numbers](Game::is_on_numbers) gets no program, and a pattern only if it has list inputs.
    /// Without a deadline it takes at most 30 seconds.
    pub fn explain(&self, options: &ExplainOptions, budget: &Budget) -> Result<Editorial, Error> {
        let resources = Resources::new(options.time_limit, options.memory_limit);
        let program = Options { language: options.language.inner(), resources, ..Options::default() };
        call(|| whowins_present::explain::write(&self.setup, options.locale, &program, &budget.0))
    }
}
