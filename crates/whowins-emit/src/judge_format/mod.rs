//! A program's `main`: it reads the judge format, asks a [`Plan`] for each answer, and prints the words.
//!
//! This file has the loop over the cases and the work for one case.

mod read;
mod say;

use whowins_analysis::{End, SetParam};
use whowins_contest::domain::{Amount, Cases, Field, USUAL_CASES, leaf};
use whowins_rules::format::Slot;
use whowins_rules::{Num, Set};
use whowins_words::words;

use crate::code::{Block, Expr, Loop, Stmt, Term, Var, when};
use crate::lower::{Load, Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::{Fit, Unfit};

/// No contest's input is longer.
const MOST_NUMBERS: f64 = 1e6;

struct Main<'a, 'w> {
    problem: &'a Problem<'a>,
    writer: &'a mut Writer<'w>,
    plan: &'a mut dyn Plan,
    scope: Scope,
    /// The inputs that are read as parts and kept.
    columns: Vec<Column>,
    /// How many parts those have.
    parts: Option<&'a Amount>,
    /// An estimate.
    cases: f64,
}

/// The list of one input's values, one for each part.
#[derive(Clone, Copy)]
struct Column {
    input: usize,
    list: Var,
}

pub(crate) fn write_main(problem: &Problem<'_>, writer: &mut Writer<'_>, plan: &mut dyn Plan) -> Fit<()> {
    require_readable_numbers(problem, writer)?;
    let scope = writer.scope();
    let mut main = Main { problem, writer, plan, scope, columns: Vec::new(), parts: None, cases: usual_cases(problem) };
    main.estimate_load();
    let block = main.all_cases()?;
    writer.code.main = [writer.prologue(), block].concat();
    Ok(())
}

/// Whether the limits leave open how many cases there are.
pub(crate) fn has_unlimited_cases(problem: &Problem<'_>) -> bool {
    match &problem.domain.layout.cases {
        Cases::Counted(_) => problem.domain.case_count.as_ref().is_some_and(|entry| !entry.declared),
        Cases::Each(..) => false,
        Cases::UntilZero | Cases::UntilEof => true,
    }
}

/// How many cases the time is estimated for.
fn usual_cases(problem: &Problem<'_>) -> f64 {
    match &problem.domain.layout.cases {
        Cases::Counted(amount) if !has_unlimited_cases(problem) => problem.most(amount).min(MOST_NUMBERS),
        Cases::Each(_, set) => problem.facts.rounds(set, &End::Above),
        _ => USUAL_CASES as f64,
    }
}

fn require_readable_numbers(problem: &Problem<'_>, writer: &Writer<'_>) -> Fit<()> {
    for entry in problem.domain.entries.iter().filter(|entry| !entry.counts) {
        let range = match entry.slot {
            Slot::Param(index)
                if entry.is_set()
                    && let SetParam::Read { members, .. } = problem.facts.set_param(index) =>
            {
                members.clone()
            }
            slot => problem.facts.range(&leaf(problem.game, slot)),
        };
        if !range.fits(writer.bits()) {
            let name = problem.game.slot_name(entry.slot);
            return Err(Unfit::unreadable(name));
        }
    }
    Ok(())
}

impl<'a> Main<'a, '_> {
    fn estimate_load(&mut self) {
        let layout = &self.problem.domain.layout;
        let parts = layout.header.iter().chain(&layout.fields).find_map(|field| match field {
            Field::Parts(_, amount) => Some(self.items_a_case(amount)),
            _ => None,
        });
        let questions = (self.cases * parts.unwrap_or(1.0)).max(1.0);
        let preparations = if self.cases_have_own_params() { self.cases.max(1.0) } else { 1.0 };
        self.writer.load = Load { preparations, questions };
        self.writer.repeats.times = questions;
    }

    fn all_cases(&mut self) -> Fit<Block> {
        let format = &self.problem.domain.layout;
        if format.cases == Cases::Counted(Amount::Fixed(1.into())) {
            let fields: Vec<&Field> = format.header.iter().chain(&format.fields).collect();
            return self.case(&fields, true, None);
        }
        let mut block = self.read(&format.header.iter().collect::<Vec<_>>())?;
        if !self.cases_have_own_params() {
            block.extend(self.plan.prepare(self.writer, &self.scope, Starts::Any)?);
        }
        let number = self.writer.code.int("test");

        let count = match &format.cases {
            Cases::Counted(amount) => self.counted_cases(amount, number, &mut block)?,
            Cases::Each(input, set) => self.case_for_each(*input, set, number, &mut block)?,
            Cases::UntilZero | Cases::UntilEof => self.cases_until_the_end(number, &mut block)?,
        };
        if self.problem.game.format.cases.separator != "\n" {
            block.push(when(count.above(0), [Stmt::Print(vec!["\n".into()])]));
        }
        Ok(block)
    }

    fn cases_have_own_params(&self) -> bool {
        let is_param = |field: &Field| matches!(field, Field::Number(Slot::Param(_)) | Field::Members(..));
        self.problem.domain.layout.fields.iter().any(is_param)
    }

    /// One case of several.
    fn numbered_case(&mut self, number: Var) -> Fit<Block> {
        let fields: Vec<&Field> = self.problem.domain.layout.fields.iter().collect();
        self.case(&fields, self.cases_have_own_params(), Some(number))
    }

    /// What counts a case, where anything that is printed depends on that.
    fn increment(&self, number: Var) -> Block {
        let is_needed = self.problem.game.format.cases.separator != "\n" || say::prints_case_numbers(self.problem.game);
        if is_needed { vec![number.set(number + 1)] } else { Vec::new() }
    }

    /// Each of these loops returns how many cases there were.
    fn counted_cases(&mut self, amount: &Amount, number: Var, block: &mut Block) -> Fit<Expr> {
        let count = self.amount(amount)?;
        let body = self.numbered_case(number)?;
        block.push(number.count(1, count.clone(), self.cases, body));
        Ok(count)
    }

    fn case_for_each(&mut self, input: usize, set: &Set, number: Var, block: &mut Block) -> Fit<Expr> {
        let mut uncapped = self.scope.facts.resolve(set);
        while let Set::Upto(inner, _) = uncapped {
            uncapped = self.scope.facts.resolve(&inner);
        }
        let is_walked_in_order = matches!(uncapped, Set::Range(..) | Set::Const(_)) || !uncapped.is_finite();
        if !is_walked_in_order {
            return Err(Unfit::because(words!(
                "`cases … in` needs a range or a constant set here",
                "这里的 `cases … in` 需要范围或常量集合"
            )));
        }

        let var = self.variable_for(Slot::Input(input));
        let body = [self.increment(number), self.numbered_case(number)?].concat();
        // The loop may have no round, so it cannot rest on facts that follow from its variable's range.
        let mut outside = self.scope.clone();
        outside.facts.forget(|part| *part == Num::Var(input));
        block.push(number.be(0));
        block.extend(self.writer.walk(&outside, set, None, var, body)?);
        Ok(number.into())
    }

    fn cases_until_the_end(&mut self, number: Var, block: &mut Block) -> Fit<Expr> {
        let mut body = self.numbered_case(number)?;
        let Some(first) = self.take_first_number(&mut body) else {
            return Err(Unfit::because(words!(
                "cases that run until the end must start with a number or a list of fixed length",
                "读到文件末尾的数据必须以数或定长的列表开头"
            )));
        };
        // The zeros that end the input are no case.
        let leaves_loop = |stmt: &Stmt| matches!(stmt, Stmt::If(_, yes, _) if *yes == [Stmt::Break]);
        let after_last_exit = body.iter().position(leaves_loop).map_or(0, |exit| exit + 1);
        body.splice(after_last_exit..after_last_exit, self.increment(number));
        block.extend([number.be(0), Stmt::Loop(Loop::Input(first), self.cases, body)]);
        Ok(number.into())
    }

    /// Reads one case and prints its answer.
    fn case(&mut self, fields: &[&'a Field], prepares: bool, number: Option<Var>) -> Fit<Block> {
        let (early, streamed) = match fields {
            [early @ .., Field::Parts(inputs, amount)] if self.can_stream(early, amount) => {
                self.parts = Some(amount);
                (early, &inputs[..])
            }
            _ => (fields, &[][..]),
        };
        let mut block = self.read(early)?;
        if self.problem.domain.layout.cases == Cases::UntilZero {
            self.stop_at_zeros(early, &mut block);
        }
        if prepares {
            let starts = if self.problem.needs_grundy() { Starts::Any } else { Starts::ThisOne };
            block.extend(self.plan.prepare(self.writer, &self.scope, starts)?);
        }
        let answer = match self.parts {
            Some(amount) => self.sum_of_parts(amount, streamed, &mut block)?,
            None => self.plan.answer(self.writer, &self.scope, &mut block)?,
        };
        say::print(self.writer, answer, number, &mut block);
        Ok(block)
    }

    /// Parts that come last need not be kept, unless they are needed to tell whether there is a case at all.
    fn can_stream(&self, early: &[&Field], amount: &Amount) -> bool {
        let has_own_count = matches!(amount, Amount::Read(slot) if early.contains(&&Field::Number(*slot)));
        match self.problem.domain.layout.cases {
            Cases::UntilZero => has_own_count,
            Cases::UntilEof => !early.is_empty(),
            Cases::Counted(_) | Cases::Each(..) => true,
        }
    }

    /// The answer for the sum of the parts, of which the inputs `streamed` are still to be read.
    fn sum_of_parts(&mut self, amount: &Amount, streamed: &[usize], block: &mut Block) -> Fit<Answer> {
        let index = self.writer.code.int("i");
        let count = self.amount(amount)?;
        let mut body = Vec::new();
        for &input in streamed {
            body.push(Stmt::Read(vec![self.variable_for(Slot::Input(input))]));
        }
        for Column { input, list } in self.columns.clone() {
            body.push(self.variable_for(Slot::Input(input)).be(list.at(index)));
        }
        let (before, answer) = self.plan.sum(self.writer, &self.scope, &mut body)?;
        block.extend(before);
        block.push(index.count(0, count - 1, self.items_a_case(amount), body));
        Ok(answer)
    }
}
