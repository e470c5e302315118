//! Editorials.

use crate::{Budget, Editorial, Error, Game, Language, Locale, call};

/// How [`Game::explain`] writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The language of the text.
    pub locale: Locale,
    /// The language of the program.
    pub language: Language,
}

impl Game {
    /// Writes an editorial. Where no proof is found in time it says so at its top; that is no error.
    /// A game that is not [on numbers](Game::is_on_numbers) gets no program, and a pattern only if it has list inputs.
    /// Without a deadline it takes at most 30 seconds.
    pub fn explain(&self, options: &ExplainOptions, budget: &Budget) -> Result<Editorial, Error> {
        call(|| whowins_present::explain::write(&self.setup, options.locale, options.language.inner(), &budget.0))
    }
}
