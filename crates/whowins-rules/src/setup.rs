//! A game with the params that the user has set.

use std::sync::Arc;

use whowins_budget::Budget;

use crate::{Error, Game, Instance, ParamValue};

/// One entry for each param: the value that replaces its default, if any does.
pub type Overrides = Vec<Option<ParamValue>>;

/// A game with the params that the user has set. A contest's input may set further ones. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The game as written.
    pub game: Arc<Game>,
    /// The params that are set.
    pub overrides: Overrides,
}

impl Setup {
    /// The game with no param set.
    pub fn new(game: Game) -> Setup {
        Setup { overrides: vec![None; game.params.len()], game: Arc::new(game) }
    }

    /// The game with the defaults of all other params worked out.
    pub fn instance(&self, budget: &Budget) -> Result<Instance, Error> {
        Instance::new(&self.game, &self.overrides, budget)
    }
}
