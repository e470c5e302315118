//! Turns the rule language's expressions into code with the same meaning for all values that the facts allow.

mod counts;
mod data;
mod divisors;
mod factoring;
mod helpers;
mod membership;
mod numbers;
mod sets;

use std::collections::BTreeMap;

use whowins_analysis::Facts;
use whowins_budget::{Budget, Meter, Reservation};
use whowins_rules::{BinOp, CmpOp, Cond, Data, Game, Names, Node, Num, PartRule, Question};
use whowins_words::words;

use crate::code::{self, Block, Code, Expr, Func, Op, Stmt, Term, Type, Var, choice};
use crate::{Fit, Language, Unfit};
pub(crate) use data::{Ahead, Visits, kind_for, stage};
pub(crate) use divisors::FIRST_PRIMES;
use factoring::Factoring;
pub(crate) use factoring::SMALL_PRIMES;

/// The most parts of statements and expressions that are written for one program, those that are thrown away included.
/// Loops and comparisons copy their operands, so nesting them could otherwise double the code at each level.
const MOST_PARTS: usize = 200_000;
/// What one part costs.
const PART_STEPS: u64 = 20;
const PART_BYTES: u64 = 100;
/// How often code is taken to run where nothing is known of that.
const MANY_TIMES: f64 = 1e6;

/// Writes the value of a legal position.
type ValueAt<'v> = &'v mut dyn FnMut(&mut Writer<'_>, &Scope, &[Num]) -> Fit<Expr>;

/// What names mean at one place in the program, and what is known there.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) facts: Facts,
    /// The code for each variable, `for` variable and number param.
    values: Vec<(Num, Expr)>,
    /// The `let`s that have a variable, by index.
    lets: BTreeMap<usize, Var>,
    /// The set params that are read, by index.
    pub(super) lists: BTreeMap<usize, Var>,
    /// Whether `Num::Var` is an input, as opposed to a coordinate.
    over_inputs: bool,
    /// About how often this place is run for one case.
    pub(super) rounds: f64,
    /// Whether it is run even where the rules would not, so that nothing in it may fail.
    is_speculative: bool,
}

/// How often one run of a program uses its plan. These are estimates.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub preparations: f64,
    pub questions: f64,
}

/// How often some code runs in all. These are estimates too.
#[derive(Clone, Copy)]
pub(super) struct Repeats {
    pub times: f64,
    /// From 0, where the numbers that it takes apart have only small primes, to 1 for the hardest that can be.
    pub hardness: f64,
}

/// A program being written.
pub(super) struct Writer<'a> {
    pub(super) code: Code,
    pub(super) game: &'a Game,
    pub(super) language: Language,
    /// Those of `main`, with an allowance for this program.
    facts: Facts,
    helpers: BTreeMap<&'static str, Func>,

    pub(super) ahead: Ahead,
    /// The function that answers each question about a position.
    answers: Vec<(Question, Func)>,
    factoring: Factoring,
    /// What `main` begins with.
    opening: Block,
    pub(super) load: Load,
    /// Of the code that is being written.
    pub(super) repeats: Repeats,
    parts: usize,
    meter: Meter,
    memory: Reservation,
}

fn is_param(leaf: &Num) -> bool {
    matches!(leaf, Num::Param(_)) || matches!(leaf, Num::Of(data) if matches!(**data, Data::Param(_)))
}

impl Scope {
    /// A scope over a position, which keeps only the params.
    pub(super) fn over_state(&self) -> Scope {
        Scope {
            facts: self.facts.about_params(),
            values: self.values.iter().filter(|(leaf, _)| is_param(leaf)).cloned().collect(),
            lets: BTreeMap::new(),
            lists: self.lists.clone(),
            over_inputs: false,
            ..*self
        }
    }

    pub(super) fn bind(&mut self, leaf: Num, value: impl Into<Expr>) {
        self.values.retain(|(known, _)| *known != leaf);
        self.values.push((leaf, value.into()));
    }

    /// Gives a `for` variable of any type its code, and forgets all that rested on an earlier one.
    fn bind_local(&mut self, slot: usize, value: Expr) {
        self.values.retain(|(known, _)| Node::Num(known).walk().all(|part| part.local() != Some(slot)));
        self.values.extend([(Num::Local(slot), value.clone()), (Data::Local(slot).into_num(), value)]);
    }

    fn has_local(&self, slot: usize) -> bool {
        self.values.iter().any(|(known, _)| *known == Num::Local(slot))
    }

    /// For a place that is run `times` as often.
    #[must_use]
    pub(super) fn repeated(mut self, times: f64) -> Scope {
        self.rounds *= times;
        self
    }

    /// For what is run even where the rules would not.
    #[must_use]
    pub(super) fn speculating(&self) -> Scope {
        Scope { is_speculative: true, ..self.clone() }
    }

    /// Refuses an operation that may fail, unless only play comes here: play ends in an error where it does.
    fn require_safe(&self, cannot_fail: impl FnOnce() -> bool) -> Fit<()> {
        if !self.is_speculative || cannot_fail() {
            return Ok(());
        }
        Err(Unfit::because(words!(
            "an index may be out of range at a position that play does not reach",
            "在对局到达不了的局面上，下标可能越界"
        )))
    }

    /// The code for a leaf that is bound.
    pub(super) fn value(&self, leaf: &Num) -> Expr {
        self.bound(leaf).unwrap_or(0.into())
    }

    fn bound(&self, leaf: &Num) -> Option<Expr> {
        self.values.iter().find(|(known, _)| known == leaf).map(|(_, value)| value.clone())
    }

    #[must_use]
    pub(super) fn given(&self, cond: &Cond, holds: bool) -> Scope {
        self.knowing(self.facts.given(cond, holds))
    }

    /// Where there is a copy of `part`, and it is legal.
    #[must_use]
    pub(super) fn with_part(&self, game: &Game, part: &PartRule) -> Scope {
        self.knowing(self.facts.with_part(game, part))
    }

    fn knowing(&self, facts: Facts) -> Scope {
        Scope { facts, values: self.values.clone(), lets: self.lets.clone(), lists: self.lists.clone(), ..*self }
    }
}

impl<'a> Writer<'a> {
    /// `facts` are about the params and the inputs.
    pub(super) fn new(game: &'a Game, facts: &Facts, language: Language, budget: &Budget) -> Writer<'a> {
        Writer {
            code: Code::default(),
            game,
            language,
            facts: facts.drawing_on(budget),
            helpers: BTreeMap::new(),

            ahead: Ahead::default(),
            answers: Vec::new(),
            factoring: Factoring::default(),
            opening: Vec::new(),
            load: Load { preparations: 1.0, questions: 1.0 },
            repeats: Repeats { times: MANY_TIMES, hardness: 1.0 },
            parts: 0,
            meter: budget.meter(),
            memory: budget.reservation(),
        }
    }

    /// The scope at the start of `main`, where nothing is read yet.
    pub(super) fn scope(&self) -> Scope {
        let facts = self.facts.clone();
        Scope {
            facts,
            values: Vec::new(),
            lets: BTreeMap::new(),
            lists: BTreeMap::new(),
            over_inputs: true,
            rounds: 1.0,
            is_speculative: false,
        }
    }

    /// Has `stmt` run once, before the input is read.
    pub(super) fn before_all(&mut self, stmt: Stmt) {
        self.opening.push(stmt);
    }

    /// What must run before anything else.
    pub(crate) fn prologue(&mut self) -> Block {
        [self.sieving(), self.opening.clone()].concat()
    }

    /// The tidy code.
    pub(super) fn finish(mut self) -> Fit<Code> {
        self.count_parts(0)?;
        self.code.tidy(&mut self.meter)?;
        Ok(self.code)
    }

    fn budget(&self) -> &Budget {
        self.meter.budget()
    }

    /// Pays for that many more parts of code.
    fn count_parts(&mut self, count: usize) -> Fit<()> {
        self.facts.check()?;
        self.parts += count;
        if self.parts > MOST_PARTS || self.facts.is_exhausted() {
            return Err(Unfit::too_involved());
        }
        self.memory.grow(PART_BYTES * count as u64)?;
        Ok(self.meter.tick(PART_STEPS * count as u64)?)
    }

    fn copy(&mut self, block: &Block) -> Fit<Block> {
        self.count_parts(code::size(block))?;
        Ok(block.clone())
    }

    fn names(&self, scope: &Scope) -> Names {
        if scope.over_inputs { self.game.input_names() } else { self.game.state_names() }
    }

    /// An expression as the rules would write it, for a message.
    fn quote(&self, scope: &Scope, num: &Num) -> String {
        self.names(scope).num(num)
    }

    /// Writes code that runs as `repeats` says.
    pub(super) fn repeating<T>(&mut self, repeats: Repeats, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.repeats, repeats);
        let written = write(self);
        self.repeats = outer;
        written
    }

    /// Gives variables to the `let`s that `nodes` use. One that cannot have one here is written out where it is used.
    pub(super) fn lets<'n>(&mut self, scope: &mut Scope, nodes: impl IntoIterator<Item = Node<'n>>) -> Block {
        let mut found = BTreeMap::new();
        for node in nodes.into_iter().flat_map(Node::walk) {
            match node {
                Node::Num(Num::Let(named)) => found.insert(named.index, (&named.name, Node::Num(&named.body))),
                Node::Cond(Cond::Let(named)) => found.insert(named.index, (&named.name, Node::Cond(&named.body))),
                _ => None,
            };
        }
        let mut block = Vec::new();
        for (index, (name, body)) in found {
            let (value, kind) = match body {
                _ if scope.lets.contains_key(&index) => continue,
                Node::Num(num) => (self.num(scope, num), Type::Int),
                Node::Cond(cond) => (self.cond(scope, cond), Type::Bool),
                Node::Set(_) | Node::Data(_) => continue,
            };
            if let Some(value) = value.ok().filter(|value| !value.is_leaf()) {
                let var = self.code.variable(name, kind);
                block.push(var.be(value));
                scope.lets.insert(index, var);
            }
        }
        block
    }

    /// Tests `a OP b` unless it is sure to hold, and goes on with it as a fact.
    pub(super) fn guard(&mut self, scope: &mut Scope, a: &Num, op: CmpOp, b: &Num) -> Fit<Expr> {
        let needed = !scope.facts.proves(a, op, b);
        let test = if needed { self.cond(scope, &a.clone().compare(op, b.clone()))? } else { true.into() };
        scope.facts.compare(a, op, b);
        Ok(if scope.facts.is_impossible() { false.into() } else { test })
    }

    /// A variable that holds `value`, unless that is as simple as one.
    pub(super) fn named(&mut self, name: &str, value: Expr, block: &mut Block) -> Expr {
        if value.is_leaf() {
            return value;
        }
        let var = self.code.int(name);
        block.push(var.be(value));
        var.into()
    }

    /// The xor of `value` over legal `parts`; for one plain part, just its value.
    pub(super) fn nim_sum(&mut self, scope: &Scope, parts: &[PartRule], value: ValueAt<'_>) -> Fit<Expr> {
        let mut total = Expr::from(0);
        for part in parts {
            let with_part = scope.with_part(self.game, part);
            let counts = match &part.copies {
                None => true.into(),
                Some(_) if with_part.facts.is_impossible() => continue,
                Some(copies) => self.is_positive_and_odd(scope, copies)?,
            };
            total = total.op(Op::BitXor, choice(counts, value(self, &with_part, &part.target)?, 0));
        }
        Ok(total)
    }

    fn is_positive_and_odd(&mut self, scope: &Scope, num: &Num) -> Fit<Expr> {
        let is_odd = num.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1);
        if scope.facts.range(num).at_least(0) {
            return self.cond(scope, &is_odd);
        }
        self.cond(scope, &Cond::all([num.clone().compare(CmpOp::Gt, 0), is_odd]))
    }

    /// `and` of the items where `all` is set, and else `or`. Each is written for where it is reached.
    fn joined(&mut self, scope: &Scope, items: &[Cond], all: bool) -> Fit<Expr> {
        let mut scope = scope.clone();
        let mut joined = Expr::from(all);
        for item in items {
            let next = self.cond(&scope, item)?;
            joined = if all { joined.and(next) } else { joined.or(next) };
            scope.facts.assume(item, all);
            if scope.facts.is_impossible() {
                return Ok((!all).into());
            }
        }
        Ok(joined)
    }

    pub(super) fn cond(&mut self, scope: &Scope, cond: &Cond) -> Fit<Expr> {
        self.count_parts(1)?;
        Ok(match cond {
            _ if scope.facts.is_impossible() => false.into(),
            Cond::Const(value) => (*value).into(),
            Cond::Let(named) if let Some(&var) = scope.lets.get(&named.index) => var.into(),
            Cond::Let(named) => self.cond(scope, &named.body)?,
            Cond::Of(data) => self.value(scope, data)?,
            Cond::Not(inner) => self.cond(scope, inner)?.negated(),
            Cond::And(items) => self.joined(scope, items, true)?,
            Cond::Or(items) => self.joined(scope, items, false)?,
            Cond::Compare(op, a, b) => self.comparison(scope, a, *op, b)?,
            Cond::In(member, set) => self.contains(scope, set, member)?,
            Cond::If(test, yes, no) => choice(
                self.cond(scope, test)?,
                self.cond(&scope.given(test, true), yes)?,
                self.cond(&scope.given(test, false), no)?,
            ),
        })
    }
}
