//! A table as a picture, and the graph of play.

use whowins_engine::Session;
use whowins_present::{plot, tree};

use crate::{Budget, Error, Game, Integer, Locale, Plot, Tree, TreeOptions, Value, call};

/// What [`Game::plot`] draws. A list of bounds has one for each input, or one for all, or none to leave it open.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// The least inputs; by default the least that are legal.
    pub from: Vec<Integer>,
    /// The greatest inputs; by default as many as can be read.
    pub to: Vec<Integer>,
    /// Shows Grundy values in place of outcomes.
    pub grundy: bool,
    /// How many cells a row of a strip has; by default a multiple of the period that the cells show.
    pub fold: Option<usize>,
    /// The language of the labels.
    pub locale: Locale,
    /// Shows how soon each position is won or lost, with finished positions apart. It excludes `grundy`.
    pub plies: bool,
}

impl Game {
    /// Computes the picture of a box of inputs. With three or more inputs, those past the second choose a panel.
    /// The inputs must be numbers.
    pub fn plot(&self, options: &PlotOptions, budget: &Budget) -> Result<Plot, Error> {
        let options = plot::Options {
            from: Integer::peel(&options.from),
            to: Integer::peel(&options.to),
            grundy: options.grundy,
            plies: options.plies,
            fold: options.fold,
            locale: options.locale,
        };
        call(|| {
            let mut session = Session::new(&self.setup.instance(&budget.0)?, &budget.0);
            plot::compute(&mut session, &options, &budget.0)
        })
    }

    /// Draws the play from a sum of games, each given by its inputs.
    pub fn tree(&self, terms: &[impl AsRef<[Integer]>], options: &TreeOptions, budget: &Budget) -> Result<Tree, Error> {
        call(|| tree::draw(&self.setup.instance(&budget.0)?, &Integer::peel_terms(terms), options, &budget.0))
    }

    /// Like [`Game::tree`], for inputs of any type. A game without inputs has one term, which is empty.
    pub fn tree_values(
        &self,
        terms: &[impl AsRef<[Value]>],
        options: &TreeOptions,
        budget: &Budget,
    ) -> Result<Tree, Error> {
        call(|| tree::draw(&self.setup.instance(&budget.0)?, &Value::peel_terms(terms)?, options, &budget.0))
    }
}
