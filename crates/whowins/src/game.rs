//! A game with its options, and the ways to load one.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use whowins_budget::{file, with_deep_stack};
use whowins_present::notation::grid;
use whowins_present::said;
use whowins_rules::limits::MAX_SOURCE_BYTES;
use whowins_rules::{self as rules, Datum, Diagnostic, Member, ParamValue, Setup, Type, did_you_mean, shorthand};
use whowins_words::words;

use crate::{Budget, Builtin, Error, Locale, Setting, Value, Warning, call};

/// A result, always for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// That player can force a win.
    Win,
    /// The other player can.
    Lose,
    /// Neither can.
    Draw,
}

impl Outcome {
    pub(crate) fn of(outcome: rules::Outcome) -> Outcome {
        [Outcome::Win, Outcome::Lose, Outcome::Draw][outcome as usize]
    }

    /// `win`, `lose` or `draw`.
    pub fn name(self) -> &'static str {
        rules::Outcome::ALL[self as usize].word()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Checked rules, with any params that were set. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) setup: Setup,
    pub(crate) allows_conjecture: bool,
}

impl Game {
    /// Checks rules that are given as text.
    pub fn parse(text: &str) -> Result<Game, Error> {
        Game::from_bytes("rules", text.as_bytes())
    }

    /// Decodes and checks the contents of a `.game` file. `origin` names it in messages.
    pub fn from_bytes(origin: &str, bytes: &[u8]) -> Result<Game, Error> {
        call(|| Ok(Game { setup: Setup::new(rules::Game::from_bytes(origin, bytes)?), allows_conjecture: false }))
    }

    /// Reads a `.game` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Game, Error> {
        let origin = path.as_ref().display().to_string();
        // One byte past the limit is enough to refuse a file, even an endless one.
        let bytes = file::read_start(path.as_ref(), MAX_SOURCE_BYTES as u64 + 1).map_err(|cause| {
            Error::of(
                Diagnostic::new(words!("cannot read {origin}: {cause}", "无法读取 {origin}：{cause}"))
                    .hint(words!("give the path of a `.game` file", "请给出 `.game` 文件的路径")),
            )
        })?;
        Game::from_bytes(&origin, &bytes)
    }

    /// The built-in game of that name, or of that title in Chinese.
    pub fn builtin(name: &str) -> Result<Game, Error> {
        let is_it = |known: &&Builtin| known.name.eq_ignore_ascii_case(name) || known.chinese_title == name;
        if let Some(found) = Builtin::all().iter().find(is_it) {
            let mut game = Game::from_bytes(found.name, found.rules.as_bytes())?;
            let chinese = found.chinese_title;
            let title = &mut Arc::make_mut(&mut game.setup.game).title;
            *title = title.take().map(|english| words!("{english}", "{chinese}"));
            return Ok(game);
        }
        let unknown = Diagnostic::new(words!("no built-in game is called `{name}`", "没有叫 `{name}` 的内置游戏"));
        Err(Error::of(match did_you_mean(name, Builtin::all().iter().map(|known| known.name)) {
            Some(hint) => unknown.hint(hint),
            None if name.split_whitespace().nth(1).is_some() => unknown
                .hint(words!("rules that are given as text start with `rules:`", "直接写出的规则要以 `rules:` 开头")),
            None => unknown
                .hint(words!(
                    "for a file of that name write `./{name}`, or pick from the list",
                    "如果是文件，请写 `./{name}`；否则请从列表中选择"
                ))
                .about(Setting::Game),
        }))
    }

    /// Loads what the command line calls GAME: `rules:…`, a path that ends in `.game` or holds a `/`, an octal code,
    /// `take:1,3,7,8`, or the name of a built-in game.
    pub fn load(argument: &str) -> Result<Game, Error> {
        Game::load_within(argument, &Budget::default())
    }

    /// Like [`Game::load`], but the numbers after `take:` are worked out within `budget`.
    pub fn load_within(argument: &str, budget: &Budget) -> Result<Game, Error> {
        let written = |rules: String| Game::from_bytes(argument, rules.as_bytes());
        if let Some(text) = argument.strip_prefix("rules:") {
            Game::parse(text)
        } else if argument.to_ascii_lowercase().ends_with(".game") || argument.contains(std::path::is_separator) {
            Game::open(argument)
        } else if let Some(list) = argument.strip_prefix("take:") {
            written(call(|| Ok(shorthand::take(list, &budget.0)?))?)
        } else if shorthand::looks_octal(argument) {
            written(shorthand::octal(argument).map_err(Error::of)?)
        } else {
            Game::builtin(argument)
        }
    }

    /// Sets a param, once: to a number such as `1e6`, to a set such as `1,4` or `1..5`, or to a list or a text, written as
    /// for [`Game::parse_input`].
    pub fn with_param(self, name: &str, value: &str) -> Result<Game, Error> {
        self.with_param_within(name, value, &Budget::default())
    }

    /// Like [`Game::with_param`], but the value is worked out within `budget`.
    pub fn with_param_within(self, name: &str, value: &str, budget: &Budget) -> Result<Game, Error> {
        self.setting(name, |game, index| game.parse_param(index, value, &budget.0))
    }

    /// Like [`Game::with_param_within`], for a value that is not text to be read. A set is given as a list.
    pub fn with_param_value(self, name: &str, value: &Value, budget: &Budget) -> Result<Game, Error> {
        self.setting(name, |game, index| {
            let kind = game.params[index].kind();
            let datum = value.datum()?;
            if matches!(kind, Type::Set | Type::Letters) {
                let members = datum.as_list().map_or(std::slice::from_ref(&datum), |members| members);
                return game.parse_param(
                    index,
                    &Vec::from_iter(members.iter().map(Datum::to_string)).join(", "),
                    &budget.0,
                );
            }
            if !datum.is(&kind.settled()) {
                let message = words!(
                    "the param `{name}` is {}, and {} is not one",
                    "参数 `{name}` 应该是{}，而 {} 不是",
                    kind.in_words(),
                    datum.brief()
                );
                return Err(Diagnostic::new(message)
                    .hint(words!("a param has the type of its default", "参数的类型与它的默认值相同"))
                    .into());
            }
            Ok(datum.into())
        })
    }

    fn setting(
        mut self,
        name: &str,
        value: impl FnOnce(&rules::Game, usize) -> Result<ParamValue, rules::Error>,
    ) -> Result<Game, Error> {
        call(|| {
            let index = self.setup.game.param(name)?;
            if self.setup.overrides[index].is_some() {
                let hint =
                    words!("keep one value; a set is written like `{name}=1,4`", "只保留一个值；集合写成 `{name}=1,4`");
                return Err(Diagnostic::new(words!("the param `{name}` is set twice", "参数 `{name}` 设置了两次"))
                    .hint(hint)
                    .into());
            }
            self.setup.overrides[index] = Some(value(&self.setup.game, index)?);
            Ok(self)
        })
    }

    /// Swaps win and lose in every ending, the default included, and the sign of every score.
    #[must_use]
    pub fn misere(mut self) -> Game {
        self.setup.game = with_deep_stack(|| Arc::new(Arc::unwrap_or_clone(self.setup.game).misere()));
        self
    }

    /// Lets the player of that name start.
    pub fn with_first(mut self, player: &str) -> Result<Game, Error> {
        self.setup.game = call(|| Ok(Arc::new(Arc::unwrap_or_clone(self.setup.game).with_first(player)?)))?;
        Ok(self)
    }

    /// Lets [`Game::solve_values`] and [`Game::judge`] answer by a rule over lists that is not proved, where a search does
    /// not get there soon. Such an answer may be wrong, and its method is [`Conjecture`](crate::Method::Conjecture).
    #[must_use]
    pub fn allowing_conjecture(self) -> Game {
        Game { allows_conjecture: true, ..self }
    }

    /// Its `name`, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title_in(Locale::English)
    }

    /// The same in that language. Only a game from [`Game::builtin`] has a title in each.
    pub fn title_in(&self, locale: Locale) -> Option<&str> {
        self.setup.game.title.as_ref().map(|title| said(title, locale))
    }

    /// The text of its rules.
    pub fn source(&self) -> &str {
        &self.setup.game.source.text
    }

    /// The player who starts, then the other. Where a `first` line has a condition, see [`Solution::starter`](crate::Solution).
    pub fn players(&self) -> [&str; 2] {
        [self.setup.game.first, 1 - self.setup.game.first].map(|index| self.setup.game.players[index].as_str())
    }

    /// Whether it is played for a score.
    pub fn is_scoring(&self) -> bool {
        self.setup.game.rules.is_scoring()
    }

    /// Whether it is played for an outcome, in turns, on natural numbers alone. Programs and tests are for such games.
    pub fn is_on_numbers(&self, budget: &Budget) -> Result<bool, Error> {
        call(|| Ok(self.setup.instance(&budget.0)?.is_on_numbers()))
    }

    /// The names of what a user gives.
    pub fn inputs(&self) -> &[String] {
        &self.setup.game.inputs
    }

    /// The type of each of [`Game::inputs`], as the rule language writes it: `number`, `text`, `list of text`.
    pub fn input_types(&self) -> Vec<String> {
        self.setup.game.input_types.iter().map(ToString::to_string).collect()
    }

    /// The names of a position's values.
    pub fn state(&self) -> Vec<&str> {
        self.setup.game.state.iter().map(|variable| variable.name.as_str()).collect()
    }

    /// Each param's name and value, as the rule language writes them.
    pub fn params(&self, budget: &Budget) -> Result<Vec<(String, String)>, Error> {
        let instance = self.instance_to_show(budget)?;
        let pairs = self.setup.game.params.iter().zip(instance.params());
        Ok(pairs.map(|(param, value)| (param.name.clone(), value.to_string())).collect())
    }

    /// The instance, where `budget` has room to write out its lists and texts.
    fn instance_to_show(&self, budget: &Budget) -> Result<rules::Instance, Error> {
        const BYTES_A_MEMBER: u64 = 64;
        call(|| {
            let instance = self.setup.instance(&budget.0)?;
            let size = |value: &ParamValue| if let ParamValue::Data(data) = value { data.size() } else { 0 };
            let members: u64 = instance.params().iter().map(size).sum();
            budget.0.reserve(members * BYTES_A_MEMBER)?;
            budget.0.meter().tick(members)?;
            Ok(instance)
        })
    }

    /// The name and the rows of each param that is a grid; see [`Value::grid`](crate::Value::grid).
    pub fn param_grids(&self, budget: &Budget) -> Result<Vec<(String, Vec<String>)>, Error> {
        let instance = self.instance_to_show(budget)?;
        let pairs = self.setup.game.params.iter().zip(instance.params());
        Ok(pairs.filter_map(|(param, value)| Some((param.name.clone(), grid(&value.datum())?))).collect())
    }

    /// The slips that a short look at the rules finds.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings_within(&Budget::default())
    }

    /// Like [`Game::warnings`], but the look is paid from `budget`, and ends with it.
    pub fn warnings_within(&self, budget: &Budget) -> Vec<Warning> {
        with_deep_stack(|| rules::warnings(&self.setup, &budget.0).into_iter().map(Warning::of).collect())
    }
}
