//! A game's methods. The package documents them, and gives their arguments names and defaults.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use whowins::{
    Budget, CheckOptions, Comparison, EmitOptions, Error, ExplainOptions, PlotOptions, ProveOptions, Row, TableOptions,
    TestOptions, TreeOptions, Value,
};

use crate::documents::{Editorial, Plot, Tree};
use crate::errors::{self, Remark};
use crate::results::{self, Fields};
use crate::values::{self, integer, integers};
use crate::work::Call;

/// About what a row, and each member of its inputs, take here and then in Python.
const ROW_BYTES: u64 = 400;
const MEMBER_BYTES: u64 = 80;
/// What the rows of a table may take, unless the call says otherwise.
const USUAL_MEMORY: u64 = 2 << 30;

type Object<'py> = Bound<'py, PyAny>;
/// An input, and its output.
type Test = (String, String);

#[pyclass(frozen, module = "whowins._engine")]
pub struct Game(whowins::Game);

/// Which inputs a table has.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Rows<'py> {
    start: Vec<Object<'py>>,
    to: Vec<Object<'py>>,
    length: Option<usize>,
    filter: Option<String>,
}

/// What the judge of a program allows.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Judge {
    language: String,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Branches {
    depth: Option<usize>,
    nodes: usize,
    unmerged: bool,
    labels: bool,
    strategy: bool,
}

impl Rows<'_> {
    fn options(self) -> PyResult<TableOptions> {
        let mut options = TableOptions::default();
        options.from = integers(&self.start)?;
        options.to = integers(&self.to)?;
        options.length = self.length;
        options.filter = self.filter;
        Ok(options)
    }
}

impl Judge {
    fn time_limit(&self) -> PyResult<Option<Duration>> {
        let time = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        time.map_err(|_| PyValueError::new_err("time_limit must be 0 or more seconds"))
    }
}

fn members(value: &Value) -> u64 {
    match value {
        Value::List(own) | Value::Tuple(own) => 1 + own.iter().map(members).sum::<u64>(),
        Value::Text(text) => 1 + text.len() as u64 / MEMBER_BYTES,
        _ => 1,
    }
}

fn terms(terms: &[Vec<Object<'_>>]) -> PyResult<Vec<Vec<Value>>> {
    terms.iter().map(|inputs| inputs.iter().map(values::value).collect()).collect()
}

impl Game {
    /// A string for an input that is no text is read as on the command line, and a tuple stands for a list.
    fn read(&self, mut terms: Vec<Vec<Value>>, budget: &Budget) -> Result<Vec<Vec<Value>>, Error> {
        let types = self.0.input_types();
        for (index, input) in terms.iter_mut().flat_map(|inputs| inputs.iter_mut().enumerate()) {
            match (&mut *input, types.get(index)) {
                (Value::Text(text), Some(kind)) if kind != "text" => {
                    *input = self.0.parse_input(index, text, budget)?
                }
                (Value::Tuple(members), Some(kind)) if !kind.starts_with('(') => {
                    *input = Value::List(std::mem::take(members))
                }
                _ => {}
            }
        }
        Ok(terms)
    }

    fn trusting(&self, allow_conjecture: bool) -> whowins::Game {
        if allow_conjecture { self.0.clone().allowing_conjecture() } else { self.0.clone() }
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn load(py: Python<'_>, call: Call, name: &str) -> PyResult<Game> {
        call.run(py, |budget| whowins::Game::load_within(name, budget)).map(Game)
    }

    #[staticmethod]
    fn open(py: Python<'_>, call: Call, path: PathBuf) -> PyResult<Game> {
        call.run(py, |_| whowins::Game::open(path)).map(Game)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, call: Call, rules: &str) -> PyResult<Game> {
        call.run(py, |_| whowins::Game::parse(rules)).map(Game)
    }

    fn with_param(&self, py: Python<'_>, call: Call, name: &str, value: Object<'_>) -> PyResult<Game> {
        let value = values::value(&value)?;
        // As for inputs, a string may be the value written out, and a tuple may stand for a list.
        let set = |budget: &Budget| {
            let game = || self.0.clone();
            game().with_param_value(name, &value, budget).or_else(|refusal| match value {
                Value::Text(text) => game().with_param_within(name, &text, budget),
                Value::Tuple(members) => game().with_param_value(name, &Value::List(members), budget),
                _ => Err(refusal),
            })
        };
        call.run(py, set).map(Game)
    }

    fn with_first(&self, py: Python<'_>, call: Call, player: &str) -> PyResult<Game> {
        call.run(py, |_| self.0.clone().with_first(player)).map(Game)
    }

    fn misere(&self) -> Game {
        Game(self.0.clone().misere())
    }

    fn title(&self, call: Call) -> Option<&str> {
        self.0.title_in(call.locale())
    }

    fn rules(&self) -> &str {
        self.0.source()
    }

    fn players(&self) -> (&str, &str) {
        self.0.players().into()
    }

    fn inputs(&self) -> Vec<(String, String)> {
        self.0.inputs().iter().cloned().zip(self.0.input_types()).collect()
    }

    fn params(&self, py: Python<'_>, call: Call) -> PyResult<Vec<(String, String)>> {
        call.run(py, |budget| self.0.params(budget))
    }

    fn warnings(&self, py: Python<'_>, call: Call) -> PyResult<Vec<Remark>> {
        Ok(errors::warnings(call.run(py, |budget| Ok(self.0.warnings_within(budget)))?, call.locale()))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        call: Call,
        sum: Vec<Vec<Object<'py>>>,
        allow_conjecture: bool,
    ) -> Fields<'py> {
        let sum = terms(&sum)?;
        let solve = |budget: &Budget| self.trusting(allow_conjecture).solve_values(&self.read(sum, budget)?, budget);
        results::solution(py, &call.run(py, solve)?)
    }

    /// `claim` is what a formula gives, and the formula.
    fn prove<'py>(
        &self,
        py: Python<'py>,
        call: Call,
        grundy: bool,
        claim: Option<(String, String)>,
        vary: Vec<(String, String)>,
    ) -> Fields<'py> {
        let mut options = ProveOptions::default().with_locale(call.locale());
        if grundy {
            options = options.with_grundy();
        }
        options = match &claim {
            Some((gives, formula)) if gives == "grundy" => options.with_grundy_claim(formula),
            Some((gives, formula)) if gives == "score" => options.with_score_claim(formula),
            Some((_, formula)) => options.with_claim(formula),
            None => options,
        };
        options = vary.iter().fold(options, |options, (param, values)| options.varying(param, values));
        results::pattern(py, &call.run(py, |budget| self.0.prove(&options, budget))?)
    }

    /// Each row is made by `make_row`, from a list of the inputs, the outcome and those of `[plies, grundy, score]` that
    /// are wanted. `None` where the rows do not fit the memory.
    fn table<'py>(
        &self,
        py: Python<'py>,
        call: Call,
        rows: Rows<'py>,
        wanted: [bool; 3],
        make_row: Object<'py>,
    ) -> PyResult<Option<Bound<'py, PyList>>> {
        let mut options = rows.options()?;
        [options.plies, options.grundy, options.score] = wanted;
        let mut room = call.max_memory.or(Some(USUAL_MEMORY));
        let mut kept: Vec<Row> = Vec::new();
        let keep = |row: &Row| {
            room = room.and_then(|room| {
                room.checked_sub(ROW_BYTES + MEMBER_BYTES * row.values.iter().map(members).sum::<u64>())
            });
            kept.push(row.clone());
            if room.is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        call.run(py, |budget| self.0.table(&options, budget, keep))?;
        if room.is_none() {
            return Ok(None);
        }
        let outcomes = ["win", "lose", "draw"].map(|name| pyo3::types::PyString::intern(py, name));
        let table = PyList::empty(py);
        for row in kept {
            let cells = PyList::new(py, values::tuple(py, &row.values)?)?;
            cells.append(&outcomes[row.outcome as usize])?;
            for (number, _) in [row.plies, row.grundy, row.score].iter().zip(wanted).filter(|(_, is_wanted)| *is_wanted)
            {
                cells.append(values::maybe_int(py, number)?)?;
            }
            table.append(make_row.call1((cells,))?)?;
        }
        Ok(Some(table))
    }

    fn count<'py>(&self, py: Python<'py>, call: Call, rows: Rows<'py>, sum: Option<String>) -> Fields<'py> {
        let mut options = rows.options()?;
        options.sum = sum;
        results::summary(py, &call.run(py, |budget| self.0.table_summary(&options, budget))?)
    }

    /// The output, what it rests on, and the warnings.
    fn judge(
        &self,
        py: Python<'_>,
        call: Call,
        input: &[u8],
        allow_conjecture: bool,
    ) -> PyResult<(String, &'static str, Vec<Remark>)> {
        let judged = call.run(py, |budget| self.trusting(allow_conjecture).judge(input, budget))?;
        Ok((judged.output, judged.method.name(), errors::warnings(judged.warnings, call.locale())))
    }

    fn emit(
        &self,
        py: Python<'_>,
        call: Call,
        judge: Judge,
        to: Option<Object<'_>>,
        allow_conjecture: bool,
    ) -> PyResult<(String, &'static str)> {
        let mut options = EmitOptions::default();
        options.to = to.as_ref().map(integer).transpose()?;
        options.allow_conjecture = allow_conjecture;
        options.time_limit = judge.time_limit()?;
        options.memory_limit = judge.memory_limit;
        let program = call.run(py, |budget| {
            options.language = judge.language.parse()?;
            self.0.emit(&options, budget)
        })?;
        Ok((program.source, program.approach.name()))
    }

    fn explain(&self, py: Python<'_>, call: Call, judge: Judge) -> PyResult<Editorial> {
        let mut options = ExplainOptions::default();
        options.locale = call.locale();
        options.time_limit = judge.time_limit()?;
        options.memory_limit = judge.memory_limit;
        let explain = |budget: &Budget| {
            options.language = judge.language.parse()?;
            self.0.explain(&options, budget)
        };
        call.run(py, explain).map(Editorial)
    }

    fn plot(
        &self,
        py: Python<'_>,
        call: Call,
        rows: Rows<'_>,
        grundy: bool,
        plies: bool,
        fold: Option<usize>,
    ) -> PyResult<Plot> {
        let mut options = PlotOptions::default();
        options.from = integers(&rows.start)?;
        options.to = integers(&rows.to)?;
        options.grundy = grundy;
        options.plies = plies;
        options.fold = fold;
        options.locale = call.locale();
        call.run(py, |budget| self.0.plot(&options, budget)).map(Plot)
    }

    fn tree(&self, py: Python<'_>, call: Call, sum: Vec<Vec<Object<'_>>>, branches: Branches) -> PyResult<Tree> {
        let sum = terms(&sum)?;
        let mut options = TreeOptions::default();
        options.depth = branches.depth;
        options.nodes = branches.nodes;
        options.unmerged = branches.unmerged;
        options.labels = branches.labels;
        options.strategy = branches.strategy;
        options.locale = call.locale();
        call.run(py, |budget| self.0.tree_values(&self.read(sum, budget)?, &options, budget)).map(Tree)
    }

    fn check<'py>(
        &self,
        call: Call,
        solution: Object<'py>,
        seed: u64,
        runs: Option<usize>,
        to: Option<Object<'py>>,
        exact: bool,
    ) -> Fields<'py> {
        let py = solution.py();
        let mut options = CheckOptions::default();
        options.seed = seed;
        options.runs = runs.unwrap_or(options.runs);
        options.to = to.as_ref().map(integer).transpose()?;
        options.comparison = if exact { Comparison::Exact } else { Comparison::default() };
        let report = call.run_with(py, &solution.unbind(), |budget, solver| self.0.check(&options, solver, budget))?;
        results::report(py, &report)
    }

    /// Each test's input and output, and the warnings.
    fn tests(
        &self,
        py: Python<'_>,
        call: Call,
        seed: u64,
        to: Option<Object<'_>>,
        allow_conjecture: bool,
    ) -> PyResult<(Vec<Test>, Vec<Remark>)> {
        let mut options = TestOptions::default();
        options.seed = seed;
        options.to = to.as_ref().map(integer).transpose()?;
        let made = call.run(py, |budget| self.trusting(allow_conjecture).test_data(&options, budget))?;
        let tests = made.tests.into_iter().map(|test| (test.input, test.output)).collect();
        Ok((tests, errors::warnings(made.warnings, call.locale())))
    }
}
