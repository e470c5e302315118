//! A game whose params have values.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use whowins_budget::Budget;
use whowins_words::{Words, words};

use crate::limits::MAX_BITS;
use crate::{
    Calculator, Convention, Datum, Diagnostic, Ending, Error, Game, Int, IntSet, MoveRule, Node, Num, ParamDefault,
    PartRule, Position, Rules, Span, StateVar, Type, loops,
};

/// The value of a param.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ParamValue {
    Number(Int),
    Set(IntSet),
    /// A value of any other type.
    Data(Datum),
}

impl ParamValue {
    /// The same as a value of any type.
    pub fn datum(&self) -> Datum {
        match self {
            ParamValue::Number(value) => Datum::Number(value.clone()),
            ParamValue::Set(set) => Datum::Set(set.clone()),
            ParamValue::Data(value) => value.clone(),
        }
    }
}

impl From<Datum> for ParamValue {
    fn from(value: Datum) -> ParamValue {
        match value {
            Datum::Number(value) => ParamValue::Number(value),
            Datum::Set(set) => ParamValue::Set(set),
            other => ParamValue::Data(other),
        }
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParamValue::Number(value) => value.fmt(f),
            ParamValue::Set(set) => set.fmt(f),
            ParamValue::Data(value) => value.fmt(f),
        }
    }
}

const DATA: Words = Words::fixed("lists or text", "有列表或字符串");

/// Below every number that is within the limit on size.
static BELOW_ALL: LazyLock<Int> = LazyLock::new(|| -&Int::ONE.shifted_left(MAX_BITS));

/// The legal values of one coordinate, or of the numbers in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least. For `in integers` it is below every number.
    pub low: Int,
    /// The greatest, where there is one. It may be below `low`, and then nothing is legal.
    pub high: Option<Int>,
}

impl Bounds {
    fn of(variable: &StateVar, calculator: &mut Calculator) -> Result<Bounds, Error> {
        Ok(match &variable.range {
            Some((low, high)) => Bounds { low: calculator.num(low)?, high: Some(calculator.num(high)?) },
            None if variable.is_unbounded_below => Bounds { low: BELOW_ALL.clone(), high: None },
            None => Bounds { low: Int::ZERO, high: None },
        })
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

#[derive(Clone)]
struct Bound {
    game: Arc<Game>,
    params: Vec<ParamValue>,
    bounds: Vec<Bounds>,
    rules: Rules,
    has_numeric_state: bool,
    plays_on_numbers: bool,
    tightened: OnceLock<Vec<MoveRule>>,
    hoisted: OnceLock<Vec<MoveRule>>,
}

fn are_natural(bounds: &[Bounds]) -> bool {
    bounds.iter().all(|bounds| !bounds.low.is_negative())
}

impl Game {
    /// Says that `work` needs a game on numbers, and that this one has the `feature` at `span`.
    pub fn beyond_numbers(&self, work: &Words, feature: Words, span: Span) -> Diagnostic {
        let message = words!(
            "{work} needs a game on natural numbers alone, and this one has {feature}",
            "{work}需要只用自然数的游戏，而这个游戏{feature}"
        );
        let hint = words!(
            "its positions can still be solved, listed, judged and played",
            "它的局面仍然可以求解、打表、评测和对弈"
        );
        Diagnostic::at(span, message).hint(hint).within(&self.source)
    }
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
                (None, ParamDefault::Data(_, data)) => calculator.data(data)?.into(),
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
        let has_numeric_state = game.has_numeric_state();
        let plays_on_numbers = has_numeric_state && are_natural(&bounds) && rules.plays_on_numbers();
        if plays_on_numbers {
            loops::over_powers(&mut rules);
        }
        let game = Arc::clone(game);
        Ok(Instance(Arc::new(Bound {
            game,
            params,
            bounds,
            rules,
            has_numeric_state,
            plays_on_numbers,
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

    /// The same moves, with long loops cut off where every further target would be negative, and with those that look
    /// for divisors going through them alone. Tables are planned from these.
    pub fn tightened_moves(&self) -> &[MoveRule] {
        if !are_natural(self.bounds()) {
            return &self.rules().moves;
        }
        let over_divisors = |rule| if self.plays_on_numbers() { loops::over_divisors(rule) } else { rule };
        self.0.tightened.get_or_init(|| self.rules().moves.iter().map(loops::tightened).map(over_divisors).collect())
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

    /// For each coordinate, whether every move keeps it as it is.
    pub fn fixed_coordinates(&self) -> Vec<bool> {
        let parts = || self.rules().moves.iter().flat_map(|rule| &rule.parts);
        let is_kept = |index: usize| parts().all(|part| *part.target[index].plain() == Num::Var(index));
        (0..self.width()).map(is_kept).collect()
    }

    /// Whether positions are natural numbers, and players take turns for an outcome by rules that use no data. The
    /// kernels, the analysis and the translation to logic are for such games alone.
    pub fn plays_on_numbers(&self) -> bool {
        self.0.plays_on_numbers
    }

    /// Whether it [plays on numbers](Instance::plays_on_numbers), and its inputs and its start are on numbers too. Its
    /// inputs are then natural.
    pub fn is_on_numbers(&self) -> bool {
        let game = self.game();
        self.plays_on_numbers()
            && game.has_numeric_inputs()
            && game.has_fixed_starter()
            && self.rules().starts_on_numbers()
    }

    /// The same play, with the state variables for inputs. It is on numbers wherever it plays on numbers, so a theorem
    /// about its positions can be looked for whatever the real inputs are.
    #[must_use]
    pub fn with_state_as_inputs(&self) -> Instance {
        let mut game = Game::clone(self.game());
        game.inputs = game.state.iter().map(|variable| variable.name.clone()).collect();
        game.input_types = game.state.iter().map(|variable| variable.kind.clone()).collect();
        game.format.limits.clear();
        let mut rules = self.rules().clone();
        for rules in [&mut game.rules, &mut rules] {
            rules.start = vec![PartRule::one((0..self.width()).map(Num::Var).collect())];
            rules.set_starter(game.first.into(), game.has_turn);
        }
        Instance(Arc::new(Bound { game: Arc::new(game), rules, ..Bound::clone(&self.0) }))
    }

    /// The same with win and lose swapped in every ending: normal play for misère, and the reverse.
    #[must_use]
    pub fn swapped(&self) -> Instance {
        let mut rules = self.rules().clone();
        rules.swap_results();
        let game = Arc::new(Game::clone(self.game()).misere());
        // A score is negated in the moves too, so those that were derived from them are not kept.
        Instance(Arc::new(Bound {
            game,
            rules,
            tightened: OnceLock::new(),
            hoisted: OnceLock::new(),
            ..Bound::clone(&self.0)
        }))
    }

    /// Refuses a game that is not [on numbers](Instance::is_on_numbers). `work` says what needs one: "a proof".
    pub fn require_numbers(&self, work: &Words) -> Result<(), Diagnostic> {
        if self.is_on_numbers() { Ok(()) } else { Err(self.refusal(self.rules(), work)) }
    }

    /// Also refuses a game that is on numbers only once these params are worked into its rules.
    pub fn require_numbers_as_written(&self, work: &Words) -> Result<(), Diagnostic> {
        self.require_numbers(work)?;
        let game = self.game();
        if !game.rules.plays_on_numbers() || !game.rules.starts_on_numbers() {
            return Err(self.refusal(&game.rules, work));
        }
        let has_data = |variable: &&StateVar| {
            variable.range.iter().any(|(low, high)| Node::Num(low).uses_data() || Node::Num(high).uses_data())
        };
        let in_range = game.state.iter().find(has_data).map(|variable| variable.span);
        let in_param = game.params.iter().find(|param| param.default.node().uses_data()).map(|param| param.span);
        in_param.or(in_range).map_or(Ok(()), |span| Err(game.beyond_numbers(work, DATA, span)))
    }

    /// Why the game is not on numbers under `rules`.
    fn refusal(&self, rules: &Rules, work: &Words) -> Diagnostic {
        let game = self.game();
        let odd_variable =
            |(variable, bounds): &(&StateVar, &Bounds)| variable.kind != Type::Number || bounds.low.is_negative();
        let odd_move = rules.moves.iter().find(|rule| rule.has_bonus() || rule.nodes().any(Node::uses_data));
        let odd_ending = |line: &&Ending| line.payoff.is_some() || line.nodes().any(Node::uses_data);
        let (span, feature) = match (game.state.iter().zip(self.bounds()).find(odd_variable), odd_move) {
            (Some((variable, _)), _) if variable.kind == Type::Number => {
                (variable.span, words!("negative numbers", "有负数"))
            }
            (Some((variable, _)), _) => (variable.span, DATA),
            (_, Some(rule)) if rule.gains.is_some() => (rule.span, words!("scores", "有得分")),
            (_, Some(rule)) => (rule.span, if rule.again.is_some() { words!("extra turns", "有连走") } else { DATA }),
            _ if let Some(line) = rules.endings.iter().chain(&rules.stuck).find(odd_ending) => {
                (line.span, if line.payoff.is_some() { words!("scores", "有得分") } else { DATA })
            }
            _ if game.inputs.is_empty() => (rules.start_span, words!("no inputs", "没有输入")),
            _ if !game.has_fixed_starter() => {
                (rules.start_span, words!("a `first` line with a condition", "有带条件的 `first` 行"))
            }
            _ => (rules.start_span, DATA),
        };
        game.beyond_numbers(work, feature, span)
    }

    /// Whether every number in it is in its range.
    #[inline]
    pub fn is_legal(&self, position: Position<'_>) -> bool {
        if self.0.has_numeric_state {
            self.bounds().iter().zip(position.numbers()).all(|(bounds, value)| bounds.contains(value))
        } else {
            self.out_of_range(position).is_none()
        }
    }

    /// The first number that is not in its range, and the index of the state variable that holds it.
    pub fn out_of_range<'a>(&self, position: Position<'a>) -> Option<(usize, &'a Int)> {
        let mut flat = position.numbers();
        self.game().state.iter().zip(self.bounds()).enumerate().find_map(|(index, (variable, bounds))| {
            variable.kind.find_number(&mut flat, &|number| !bounds.contains(number)).map(|number| (index, number))
        })
    }

    /// Whether positions from which all play ends have Grundy values.
    pub fn has_grundy_values(&self) -> bool {
        self.game().is_plain() && self.rules().convention() == Convention::Normal
    }

    /// Whether sums are played under normal or misère rules, or why they are refused.
    pub fn sum_convention(&self) -> Result<Convention, Diagnostic> {
        let game = self.game();
        let with_bonus = game.rules.moves.iter().find(|rule| rule.has_bonus());
        let (span, cause, hint) = if game.rules.is_scoring() || with_bonus.is_some() {
            let span = with_bonus.map_or(game.rules.start_span, |rule| rule.span);
            (
                span,
                words!("has scores or extra turns", "有得分或连走"),
                words!("keep all the heaps in one `state` instead", "请改为把所有的堆放在同一个 `state` 里"),
            )
        } else if game.has_turn {
            (
                game.rules.start_span,
                words!("uses `turn`", "用到了 `turn`"),
                words!("keep all the heaps in one `state` instead", "请改为把所有的堆放在同一个 `state` 里"),
            )
        } else if let Some(ending) = game.rules.endings.first() {
            (
                ending.span,
                words!("has an ending that stops all play at once", "有让整个对局立即结束的终局条件"),
                words!(
                    "leave out the moves that lose at once, or keep all the heaps in one `state`",
                    "去掉那些立即判负的走法，或者把所有的堆放在同一个 `state` 里"
                ),
            )
        } else if self.rules().convention() == Convention::Other {
            (
                self.rules().stuck[0].span,
                words!(
                    "has a `stuck` result that is a draw or depends on the position",
                    "的 `stuck` 结果是平局，或者与局面有关"
                ),
                words!("use the default, or a plain `stuck win`", "请用默认规则，或者不带条件的 `stuck win`"),
            )
        } else {
            return Ok(self.rules().convention());
        };
        let message = words!(
            "sums and splits need a plain game under normal or misère play, and this one {cause}",
            "求和与拆分需要正常规则或反常规则下的普通游戏，而这个游戏{cause}"
        );
        Err(Diagnostic::at(span, message).hint(hint).within(&game.source))
    }
}
