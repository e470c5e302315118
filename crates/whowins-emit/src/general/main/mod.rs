//! A program's `main`: the loops over the cases, with each piece of work at the stage where its params are read.

mod print;
mod read;

use whowins_budget::Budget;
use whowins_rules::format::{Cases, Repeat, Slot};
use whowins_rules::{Clause, Node, Num};

use super::givens::{Givens, SOLVED, TOP};
use super::narrowing::any_value;
use super::questions::Report;
use super::solvers::{Preparation, Solver, value_bytes};
use crate::code::{Block, Builtin, Code, Expr, Var};
use crate::lower::{Scope, Visits, Writer, kind_for};
use crate::{Fit, Language, Unfit};
use print::Gaps;

struct Main<'a, 'w> {
    givens: &'a Givens,
    writer: Writer<'w>,
    scope: Scope,
    /// By param.
    vars: Vec<Var>,
    gaps: Gaps,
}

/// The tidy program.
pub(super) fn write(
    givens: &Givens,
    report: &Report,
    solver: Option<&Solver<'_>>,
    language: Language,
    budget: &Budget,
) -> Fit<Code> {
    let mut main = Main::new(givens, language, budget)?;
    let prepared = solver.map(|solver| solver.write(&mut main.writer, &mut main.scope)).transpose()?;
    if let Some(automaton) = &report.automaton {
        let longest = givens.read_params().into_iter().map(|param| givens.extent(param).size()).fold(1.0, f64::max);
        automaton.write(&mut main.writer, &mut main.scope, longest);
    }
    let mut solving = Vec::new();
    if let Some(answer) = &report.answer {
        solving.push(main.vars[givens.answer()].be(main.writer.num(&main.scope, answer)?));
        let range = main.scope.facts.range(answer);
        main.scope.facts.confine(&Num::Param(givens.answer()), &range);
        main.writer.ahead.scope = Some(main.scope.clone());
    }
    let printing = main.print(&report.lines)?;
    // Reading may do work ahead too, so all of it is written before any is placed.
    let mut frames = Vec::new();
    for (level, cases) in givens.own().format.levels().enumerate() {
        frames.push((main.read_case(cases, level + 1)?, main.repetition(cases)?));
    }
    let header = main.read(&givens.own().format.header)?;

    let mut block = [solving, main.work_at(SOLVED, None), printing].concat();
    for (level, (reading, repetition)) in frames.into_iter().enumerate().rev() {
        let stage = level + 1;
        let round = [reading, main.work_at(stage, prepared.as_ref()), block, main.gaps.after_case(stage)].concat();
        block = main.repeated(repetition, stage, round)?;
    }
    let top = [main.writer.prologue(), main.gaps.at_the_start(), header, main.work_at(TOP, prepared.as_ref())];
    main.writer.code.main = [top.concat(), block, main.gaps.at_the_end()].concat();
    main.writer.finish()
}

/// How the cases of one line follow one another.
enum Repetition {
    Counted(Expr),
    /// With the variable of the input that takes each member.
    Each(Clause, Var),
    WhileInput,
}

impl<'a> Main<'a, 'a> {
    fn new(givens: &'a Givens, language: Language, budget: &Budget) -> Fit<Main<'a, 'a>> {
        let mut writer = Writer::new(&givens.game, &givens.facts, language, budget);
        let mut scope = writer.scope();
        let mut vars = Vec::new();
        for (param, kind) in givens.kinds.iter().enumerate() {
            let var = writer.code.variable(&givens.game.params[param].name, kind_for(&any_value(kind))?);
            scope.bind(givens.leaf(param).into_num(), var);
            vars.push(var);
        }
        for param in givens.read_params() {
            let extent = givens.extent(param);
            writer.code[vars[param]].bytes = value_bytes(&extent, language);
            if !extent.numbers().fits(writer.bits()) {
                return Err(Unfit::unreadable(&givens.game.params[param].name));
            }
        }
        writer.ahead.scope = Some(scope.clone());
        writer.ahead.stages.clone_from(&givens.stages);
        writer.ahead.distinct.clone_from(&givens.distinct);
        let gaps = Gaps::new(&mut writer.code, &givens.own().format);
        Ok(Main { givens, writer, scope, vars, gaps })
    }

    fn work_at(&self, stage: usize, prepared: Option<&Preparation>) -> Block {
        let ahead = self.writer.ahead.work.iter().filter(|(own, _)| *own == stage).map(|(_, stmt)| stmt);
        ahead
            .chain(prepared.filter(|prepared| prepared.stage == stage).into_iter().flat_map(|prepared| &prepared.block))
            .cloned()
            .collect()
    }

    fn repetition(&mut self, cases: &Cases) -> Fit<Repetition> {
        Ok(match &cases.repeat {
            Repeat::Counted(amount) => Repetition::Counted(self.amount(amount)?),
            Repeat::Each(input, set) => {
                let walked = Clause::For(self.givens.part, self.givens.over_case(Node::Set(set)).into_set());
                Repetition::Each(walked, self.vars[self.givens.param_of(Slot::Input(*input))])
            }
            Repeat::UntilZero | Repeat::Until(_) | Repeat::UntilEof => Repetition::WhileInput,
        })
    }

    /// Runs `round` for each case of that stage.
    fn repeated(&mut self, repetition: Repetition, stage: usize, round: Block) -> Fit<Block> {
        let is_answered = stage == self.givens.case_stage();
        let number = if is_answered { self.vars[self.givens.case_number()] } else { self.writer.code.int("group") };
        let rounds = self.givens.cases[stage - 1];
        let counted = |round: Block| [round, vec![number.set(number + 1)]].concat();
        Ok(match repetition {
            Repetition::Counted(count) if count == 1.into() => [vec![number.be(1)], round].concat(),
            Repetition::Counted(count) => vec![number.count(1, count, rounds, round)],
            Repetition::WhileInput => vec![number.be(1), Builtin::HasInput.of([]).repeat(rounds, counted(round))],
            Repetition::Each(clause, var) => {
                let member = Num::Local(self.givens.part);
                let round = counted(round);
                let each = self.writer.bindings(&self.scope, &[clause], &[], Visits::InOrder, &mut |_, inside| {
                    Ok([vec![var.be(inside.value(&member))], round.clone()].concat())
                })?;
                [vec![number.be(1)], each].concat()
            }
        })
    }
}
