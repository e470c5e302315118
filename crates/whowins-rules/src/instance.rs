//! A game whose params have values.

use std::fmt;
use std::sync::{Arc, OnceLock};

use whowins_budget::Budget;

use crate::{
    Calculator, Convention, Diagnostic, Error, Game, Int, IntSet, MoveRule, ParamDefault, Position, Rules, StateVar,
    loops,
};

/// The value of a param.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ParamValue {
    Number(Int),
    Set(IntSet),
}

impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParamValue::Number(value) => value.fmt(f),
            ParamValue::Set(set) => set.fmt(f),
        }
    }
}

/// The legal values of one coordinate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least; never negative.
    pub low: Int,
    /// The greatest, where there is one. It may be below `low`, and then nothing is legal.
    pub high: Option<Int>,
}

impl Bounds {
    fn of(variable: &StateVar, calculator: &mut Calculator) -> Result<Bounds, Error> {
        let Some((low, high)) = &variable.range else { return Ok(Bounds { low: Int::ZERO, high: None }) };
        let low = calculator.num(low)?;
        let high = calculator.num(high)?;
        if low.is_negative() || high.is_negative() {
            let range = format!("{}..{}", low.brief(), high.brief());
            let message = format!("the range of `{}` is {range}, which has a negative end", variable.name);
            let hint = "a state holds natural numbers: shift the range to start at 0";
            return Err(Diagnostic::at(variable.span, message).hint(hint).into());
        }
        Ok(Bounds { low, high: Some(high) })
    }

    /// Whether `value` is legal.
    #[inline]
    pub fn contains(&self, value: &Int) -> bool {
        *value >= self.low && self.high.as_ref().is_none_or(|high| value <= high)
    }
}

/// A game under fixed params: what tables and proofs are about. Cloning is cheap.
#[derive(Clone)]
pub struct Instance(Arc<Bound>);

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("game", self.game()).field("params", &self.params()).finish_non_exhaustive()
    }
}

struct Bound {
    game: Arc<Game>,
    params: Vec<ParamValue>,
    bounds: Vec<Bounds>,
    rules: Rules,
    tightened: OnceLock<Vec<MoveRule>>,
    hoisted: OnceLock<Vec<MoveRule>>,
}

impl Instance {
    /// Gives each param its entry of `overrides`, by index, or else its default.
    pub fn new(game: &Arc<Game>, overrides: &[Option<ParamValue>], budget: &Budget) -> Result<Instance, Error> {
        Instance::bind(game, overrides, budget).map_err(|error| error.map_input(|cause| cause.within(&game.source)))
    }

    /// Parses rules and takes their default params.
    pub fn parse(text: &str, budget: &Budget) -> Result<Instance, Error> {
        Instance::new(&Arc::new(Game::parse("rules", text)?), &[], budget)
    }

    /// The value of each param under `overrides`, without the rest of an instance.
    pub fn param_values(
        game: &Game,
        overrides: &[Option<ParamValue>],
        budget: &Budget,
    ) -> Result<Vec<ParamValue>, Error> {
        let mut calculator = Calculator::new(&[], budget);
        for (index, param) in game.params.iter().enumerate() {
            let value = match (overrides.get(index).and_then(Option::as_ref), &param.default) {
                (Some(given), _) => given.clone(),
                (None, ParamDefault::Number(num)) => ParamValue::Number(calculator.num(num)?),
                (None, ParamDefault::Set(set)) => ParamValue::Set(calculator.set(set)?),
            };
            calculator.params.push(value);
        }
        Ok(calculator.params)
    }

    fn bind(game: &Arc<Game>, overrides: &[Option<ParamValue>], budget: &Budget) -> Result<Instance, Error> {
        let params = Instance::param_values(game, overrides, budget)?;
        let mut calculator = Calculator::new(&params, budget);
        let bounds = game.state.iter().map(|variable| Bounds::of(variable, &mut calculator));
        let mut bounds = bounds.collect::<Result<Vec<_>, _>>()?;
        bounds.extend(game.has_turn.then_some(Bounds { low: Int::ZERO, high: Some(Int::ONE) }));
        let mut rules = game.rules.with_params(&params, budget);
        loops::over_powers(&mut rules);
        let game = Arc::clone(game);
        Ok(Instance(Arc::new(Bound {
            game,
            params,
            bounds,
            rules,
            tightened: OnceLock::new(),
            hoisted: OnceLock::new(),
        })))
    }

    /// The game as written.
    pub fn game(&self) -> &Arc<Game> {
        &self.0.game
    }

    /// The value of each param.
    pub fn params(&self) -> &[ParamValue] {
        &self.0.params
    }

    /// The rules with the params replaced, constants folded, and loops over exponents turned into walks over powers.
    /// Theorems are about these.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The same moves, with long loops cut off where every further target would be negative. Tables and programs
    /// are planned from these.
    pub fn tightened_moves(&self) -> &[MoveRule] {
        self.0.tightened.get_or_init(|| self.rules().moves.iter().map(loops::tightened).collect())
    }

    /// The tightened moves, with the sets that are worth keeping named by `let`s. The evaluator plays these.
    pub(crate) fn hoisted_moves(&self) -> &[MoveRule] {
        self.0.hoisted.get_or_init(|| loops::hoisted(self.tightened_moves(), self.game().lets))
    }

    /// The legal values of each coordinate, `turn` included.
    pub fn bounds(&self) -> &[Bounds] {
        &self.0.bounds
    }

    /// The coordinates of a position.
    pub fn width(&self) -> usize {
        self.0.bounds.len()
    }

    /// Whether every coordinate is in its range.
    #[inline]
    pub fn is_legal(&self, position: Position<'_>) -> bool {
        self.bounds().iter().zip(position.numbers()).all(|(bounds, value)| bounds.contains(value))
    }

    /// Whether positions from which all play ends have Grundy values.
    pub fn has_grundy_values(&self) -> bool {
        self.game().is_plain() && self.rules().convention() == Convention::Normal
    }

    /// Whether sums are played under normal or misère rules, or why they are refused.
    pub fn sum_convention(&self) -> Result<Convention, Diagnostic> {
        let game = self.game();
        let (span, cause, hint) = if game.has_turn {
            (game.rules.start_span, "uses `turn`", "keep all the heaps in one `state` instead")
        } else if let Some(ending) = game.rules.endings.first() {
            (
                ending.span,
                "has an ending that stops all play at once",
                "leave out the moves that lose at once, or keep all the heaps in one `state`",
            )
        } else if self.rules().convention() == Convention::Other {
            (
                self.rules().stuck[0].span,
                "has a `stuck` result that is a draw or depends on the position",
                "use the default, or a plain `stuck win`",
            )
        } else {
            return Ok(self.rules().convention());
        };
        let message = format!("sums and splits need a plain game under normal or misère play, and this one {cause}");
        Err(Diagnostic::at(span, message).hint(hint).within(&game.source))
    }
}
