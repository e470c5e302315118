//! Recursion with a memo, for large numbers from which play reaches few positions.
//!
//! That it ends and never overflows is shown for all inputs. Its time and depth are estimated from sample starts.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{Evaluator, Instance, Int};

use super::{Play, Shape, Values};
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Var, when};
use crate::contest::{Answer, Plan};
use crate::lower::{Scope, Writer};
use crate::problem::Problem;
use crate::{Fit, Language, Unfit};
use whowins_contest::domain::{special_numbers, uniform};

/// The smallest stacks, of about 1 MB, take several times this many calls.
const DEEPEST: usize = 1500;
const MOST_POSITIONS: usize = 300_000;
const MOST_MOVES: usize = 1_500_000;
const SAMPLES: usize = 48;
const SAMPLE_STEPS: u64 = 100_000_000;

/// The most that one start needed.
#[derive(Clone, Copy, Default)]
struct Work {
    positions: usize,
    moves: usize,
}

pub(crate) struct Memo<'a> {
    play: Play<'a>,
    work: Work,
    memo: Var,
    func: Option<Func>,
}

/// A search like the program's, which counts.
struct Trial {
    evaluator: Evaluator,
    /// The length of the longest play from each position.
    heights: FxHashMap<Vec<Int>, usize>,
    moves: usize,
}

impl Trial {
    fn explore(&mut self, position: &[Int], depth: usize) -> Fit<usize> {
        let known = self.heights.get(position).copied();
        let mut parts = Vec::new();
        if known.is_none() && self.evaluator.ending(position)?.is_none() {
            self.evaluator.each_move(position, |left| {
                parts.extend(left.parts().map(|part| part.0.to_vec()));
                Ok(if parts.len() > MOST_POSITIONS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        self.moves += parts.len();
        if depth + known.unwrap_or(0) > DEEPEST
            || self.heights.len() + parts.len() > MOST_POSITIONS
            || self.moves > MOST_MOVES
        {
            return Err(Unfit::Because("play reaches too many positions".to_owned()));
        }
        if let Some(height) = known {
            return Ok(height);
        }
        let height = parts.iter().try_fold(0, |most, part| Fit::Ok(most.max(1 + self.explore(part, depth + 1)?)))?;
        self.heights.insert(position.to_vec(), height);
        Ok(height)
    }
}

/// Tries the corners of the limits, numbers with many divisors, and random ones.
fn measure(problem: &Problem<'_>, budget: &Budget) -> Fit<Work> {
    let domain = problem.domain;
    let mut rng = fastrand::Rng::with_seed(0);
    let mut work = Work::default();
    let budget = budget.with_steps(SAMPLE_STEPS);
    for sample in 0..SAMPLES {
        let case = domain.build(|index, _, low, high| {
            match if sample < 16 { sample >> (index % 4) & 1 } else { rng.usize(..6) } {
                _ if domain.entries[index].counts && !domain.entries.iter().any(|entry| entry.is_set()) => Int::ONE,
                0 => high.clone(),
                1 => low.clone(),
                2 => low + rng.i64(1..4),
                3 => special_numbers(high).swap_remove(4 * usize::from(rng.bool())).pop().unwrap_or_default(),
                _ => uniform(&mut rng, low, high),
            }
        });
        let Some((case, mut asked)) = case.and_then(|case| domain.questions(&case).map(|asked| (case, asked))) else {
            continue;
        };
        let instance = Instance::new(&domain.setup.game, &domain.overrides(&case), &budget)?;
        for inputs in asked.pop().into_iter().flatten().take(3) {
            let mut trial =
                Trial { evaluator: Evaluator::new(&instance, &budget), heights: FxHashMap::default(), moves: 0 };
            for (position, _) in trial.evaluator.try_start(&inputs)?.unwrap_or_default().parts() {
                trial.explore(position, 0)?;
            }
            work = Work { positions: work.positions.max(trial.heights.len()), moves: work.moves.max(trial.moves) };
        }
    }
    if work.positions == 0 { Err(Unfit::Because("no sample start could be made".to_owned())) } else { Ok(work) }
}

impl<'a> Memo<'a> {
    pub(crate) fn new(
        problem: &'a Problem<'a>,
        shape: &'a Shape,
        writer: &mut Writer<'_>,
        budget: &Budget,
    ) -> Fit<Memo<'a>> {
        let play = Play::new(problem, shape)?;
        if shape.order.is_none() {
            return Err(Unfit::Because("play was not shown to end".to_owned()));
        }
        let kind = Type::Memo { flags: play.values == Values::Wins, width: shape.reach.len() };
        let mut memo = Memo { memo: writer.code.global("memo", kind, ""), play, work: Work::default(), func: None };
        // Overflow is the cheaper obstacle to find.
        memo.play.position(writer, &Scope::over_inputs(problem.facts.clone()), &shape.reach)?;
        memo.work = measure(problem, budget)?;
        Ok(memo)
    }
}

impl Plan for Memo<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, outer: &Scope, _: bool) -> Fit<Block> {
        let (play, values, memo) = (&self.play, self.play.values, self.memo);
        let (vars, mut scope) = play.position(writer, outer, &play.shape.reach)?;
        let func = writer.code.declare(
            ["wins", "result", "grundy"][values as usize],
            values.about(),
            &vars,
            Some(values.kind()),
        );
        let key: Vec<Expr> = vars.iter().map(|&var| var.into()).collect();
        let found = writer.code.variable("found", values.kind());
        let known = Expr::Index(memo, key.clone());
        let finish = |value: Expr| match value.is_leaf() {
            true => vec![Stmt::Set(memo, key.clone(), value.clone()), value.returned()],
            false => vec![found.be(value), Stmt::Set(memo, key.clone(), found.into()), found.returned()],
        };
        let mut body = play
            .endings(writer, &mut scope, &play.problem.rules.endings, &|outcome| vec![values.of(outcome).returned()])?;
        body.push(when(Expr::Has(memo, key.clone()), [known.returned()]));
        body.extend(play.evaluate(writer, &mut scope, &|position| Expr::Call(func, position), &finish)?);
        writer.code[func].cost = Some(0.0);
        let own = writer.code.operations(&body, writer.language);
        let per_call = if writer.language == Language::Python { 12.0 } else { 150.0 };
        writer.code[func].cost = Some(self.work.positions as f64 * own + self.work.moves as f64 * per_call);
        writer.code[func].body = body;
        self.func = Some(func);
        Ok(Vec::new())
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let func = self.func.ok_or_else(|| Unfit::Because("the params come too late".to_owned()))?;
        block.push(Stmt::Clear(self.memo));
        self.play.answer(writer, scope, &|position| Expr::Call(func, position))
    }
}
