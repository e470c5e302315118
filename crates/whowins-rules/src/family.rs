//! A game with some of its params left open.

use std::sync::Arc;

use whowins_budget::Budget;

use crate::expr::Rewriter;
use crate::{
    Calculator, CmpOp, Cond, Data, Error, Game, Instance, Int, Node, Num, ParamDefault, ParamValue, Rules, Setup, loops,
};

/// The legal values of one coordinate, over the free params.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// The least.
    pub low: Num,
    /// The greatest, where there is one.
    pub high: Option<Num>,
}

/// All the instances of a game that differ only in some *free* number params, and in those whose defaults follow them.
/// It may have no free param, and is then one instance. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Family(Arc<Open>);

#[derive(Debug)]
struct Open {
    setup: Setup,
    first: Instance,
    free: Vec<usize>,
    /// For each param that is free or follows one, its value over the free ones.
    open: Vec<Option<Data>>,
    ranges: Vec<Range>,
    rules: Rules,
}

impl Family {
    /// Leaves the number params at `free` open. `None` unless play is on natural numbers alone, by the rules as they
    /// then stand.
    pub fn new(setup: &Setup, free: &[usize], budget: &Budget) -> Result<Option<Family>, Error> {
        let game = &setup.game;
        let first = setup.instance(budget)?;
        let mut open: Vec<Option<Data>> = Vec::new();
        for (index, param) in game.params.iter().enumerate() {
            let is_open = |node: Node<'_>| node.param().is_some_and(|used| open[used].is_some());
            let follows = setup.overrides[index].is_none() && param.default.node().walk().any(is_open);
            let mut rewriter = Rewriter::binding(first.params(), budget).leaving(&open);
            let value = match &param.default {
                ParamDefault::Number(_) if free.contains(&index) => Some(Num::Param(index).into()),
                _ if free.contains(&index) => return Ok(None),
                _ if !follows => None,
                ParamDefault::Number(num) => Some(rewriter.num(num).into()),
                ParamDefault::Set(set) => Some(rewriter.set(set).into()),
                ParamDefault::Data(..) => return Ok(None),
            };
            open.push(value);
        }
        let rewriter = &mut Rewriter::binding(first.params(), budget).leaving(&open);
        let mut rules = game.rules.rewritten(rewriter);
        let mut ranges = Vec::new();
        for variable in &game.state {
            ranges.push(match &variable.range {
                Some((low, high)) => Range { low: rewriter.num(low), high: Some(rewriter.num(high)) },
                None => Range { low: 0.into(), high: None },
            });
        }
        ranges.extend(game.has_turn.then(|| Range { low: 0.into(), high: Some(1.into()) }));
        let ends = ranges.iter().flat_map(|range| range.high.iter().chain([&range.low]));
        if !first.plays_on_numbers() || !rules.plays_on_numbers() || ends.map(Node::Num).any(Node::uses_data) {
            return Ok(None);
        }
        // That rewriting takes every name for a natural number, and a free param may be negative.
        if free.is_empty() {
            loops::over_powers(&mut rules);
        }
        Ok(Some(Family(Arc::new(Open { setup: setup.clone(), first, free: free.to_vec(), open, ranges, rules }))))
    }

    /// The family whose only member is `instance`.
    pub fn of(instance: &Instance, budget: &Budget) -> Result<Option<Family>, Error> {
        let overrides = instance.params().iter().cloned().map(Some).collect();
        Family::new(&Setup { game: Arc::clone(instance.game()), overrides }, &[], budget)
    }

    /// The same with win and lose swapped in every ending: normal play for misère, and the reverse.
    pub fn swapped(&self, budget: &Budget) -> Result<Option<Family>, Error> {
        let game = Arc::new(Game::clone(self.game()).misere());
        Family::new(&Setup { game, overrides: self.0.setup.overrides.clone() }, self.free(), budget)
    }

    /// The game as written.
    pub fn game(&self) -> &Arc<Game> {
        &self.0.setup.game
    }

    /// The member that the setup gives by itself.
    pub fn first(&self) -> &Instance {
        &self.0.first
    }

    /// The indices of the free params.
    pub fn free(&self) -> &[usize] {
        &self.0.free
    }

    /// Whether the param at `index` has the same value in all members.
    pub fn is_fixed(&self, index: usize) -> bool {
        self.0.open[index].is_none()
    }

    /// The rules, with the `let`s written out. The only params in them are the free ones.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The legal values of each coordinate, `turn` included.
    pub fn ranges(&self) -> &[Range] {
        &self.0.ranges
    }

    /// The coordinates of a position.
    pub fn width(&self) -> usize {
        self.0.ranges.len()
    }

    /// Every coordinate of `position` is in its range.
    pub fn is_legal(&self, position: &[Num]) -> Cond {
        Cond::all(position.iter().zip(self.ranges()).flat_map(|(value, Range { low, high })| {
            let at_most = high.clone().map(|high| value.clone().compare(CmpOp::Le, high));
            [value.clone().compare(CmpOp::Ge, low.clone())].into_iter().chain(at_most)
        }))
    }

    /// `cond` with no params in it but the free ones, and the `let`s written out.
    pub fn cond(&self, cond: &Cond, budget: &Budget) -> Cond {
        Rewriter::binding(self.first().params(), budget).leaving(&self.0.open).cond(cond)
    }

    /// `num` with no params in it but the free ones, and the `let`s written out.
    pub fn num(&self, num: &Num, budget: &Budget) -> Num {
        Rewriter::binding(self.first().params(), budget).leaving(&self.0.open).num(num)
    }

    /// The member whose free params have these `values`.
    pub fn instance(&self, values: &[Int], budget: &Budget) -> Result<Instance, Error> {
        let mut overrides = self.0.setup.overrides.clone();
        for (&index, value) in self.free().iter().zip(values) {
            overrides[index] = Some(ParamValue::Number(value.clone()));
        }
        Instance::new(self.game(), &overrides, budget)
    }

    /// Whether the instance with these values of all params is a member. `calculator` holds the same params.
    pub fn has(&self, params: &[ParamValue], calculator: &mut Calculator) -> Result<bool, Error> {
        for ((value, first), open) in params.iter().zip(self.first().params()).zip(&self.0.open) {
            let is_right = match open {
                Some(open) => calculator.data(open)? == value.datum(),
                None => value == first,
            };
            if !is_right {
                return Ok(false);
            }
        }
        Ok(params.len() == self.0.open.len())
    }
}
