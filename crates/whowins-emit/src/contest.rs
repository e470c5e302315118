//! A program's `main`: it reads the judge format, asks a [`Plan`] for each answer, and prints the words.

use whowins_rules::format::{Amount, Cases, Field, Slot};
use whowins_rules::{Num, Outcome, Set};

use super::analysis::{End, SetParam};
use super::code::{Block, Expr, Loop, Stmt, Term, Type, Var, choice, when};
use super::lower::{Scope, Writer};
use super::problem::Problem;
use super::{Fit, Unfit};
use whowins_contest::domain::{USUAL_CASES, leaf};
use whowins_contest::judge::is_numbered;

/// Limits on cases and on parts seldom hold both at once, so time is estimated for this many parts in all, or for one
/// longest case.
const USUAL_PARTS: f64 = 2e5;
/// No contest's input is longer.
const MOST_NUMBERS: f64 = 1e6;

/// What a method knows about one list of inputs.
pub(super) enum Answer {
    Grundy(Expr),
    /// Whether the first player loses, and whether it is a draw.
    Tests {
        lose: Expr,
        draw: Expr,
    },
    /// 1 for a win, 0 for a draw, -1 for a loss.
    Score(Expr),
}

impl Answer {
    pub(super) fn wins(test: Expr) -> Answer {
        Answer::Tests { lose: test.negated(), draw: false.into() }
    }
}

/// A way to answer. It gives Grundy values where the problem needs them.
pub(super) trait Plan {
    /// What runs once the params are known. With `one_start`, the inputs are known too, and only they will be asked.
    fn prepare(&mut self, _: &mut Writer<'_>, _: &Scope, _one_start: bool) -> Fit<Block> {
        Ok(Vec::new())
    }

    /// The answer for the inputs in `scope`, after any statements that it adds to `block`.
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer>;
}

struct Main<'a, 'w> {
    problem: &'a Problem<'a>,
    writer: &'a mut Writer<'w>,
    plan: &'a mut dyn Plan,
    scope: Scope,
    /// The list for each input that is read as parts and kept.
    columns: Vec<(usize, Var)>,
    parts: Option<&'a Amount>,
    cases: f64,
}

pub(super) fn write(problem: &Problem<'_>, writer: &mut Writer<'_>, plan: &mut dyn Plan) -> Fit<()> {
    for entry in problem.domain.entries.iter().filter(|entry| !entry.counts) {
        let range = match entry.slot {
            Slot::Param(index)
                if let Some(SetParam::Read(range, _)) =
                    &problem.facts.sets[index].clone().filter(|_| entry.is_set()) =>
            {
                range.clone()
            }
            slot => problem.facts.range(&leaf(problem.game, slot)),
        };
        if !range.fits(writer.bits()) {
            let name = problem.game.slot_name(entry.slot);
            return Err(Unfit::Because(format!(
                "`{name}` may be too large for the language's integers (Python's have 4,000 digits)"
            )));
        }
    }
    let scope = Scope::over_inputs(problem.facts.clone());
    let block = Main { problem, writer, plan, scope, columns: Vec::new(), parts: None, cases: 1.0 }.all()?;
    writer.code.main = [writer.prologue(), block].concat();
    Ok(())
}

impl<'a> Main<'a, '_> {
    fn all(&mut self) -> Fit<Block> {
        let format = &self.problem.game.format;
        if format.cases == Cases::Counted(Amount::Fixed(1.into())) {
            let fields: Vec<&Field> = format.header.iter().chain(&format.fields).collect();
            return self.case(&fields, true, None);
        }
        let mut block = self.read(&format.header.iter().collect::<Vec<_>>())?;
        let own_params =
            format.fields.iter().any(|field| matches!(field, Field::Number(Slot::Param(_)) | Field::Members(..)));
        if !own_params {
            block.extend(self.plan.prepare(self.writer, &self.scope, false)?);
        }
        let fields: Vec<&Field> = format.fields.iter().collect();
        let number = self.writer.code.int("test");
        self.cases = USUAL_CASES as f64;
        let counted = |body: Block| [vec![number.set(number + 1)], body].concat();
        let numbered =
            format.separator != "\n" || Outcome::ALL.iter().any(|&outcome| is_numbered(self.problem.game, outcome));
        let counted = |body| if numbered { counted(body) } else { body };
        let some = match &format.cases {
            Cases::Counted(amount) => {
                let unlimited = self.problem.domain.case_count.as_ref().is_some_and(|entry| !entry.declared);
                self.cases = if unlimited { self.cases } else { self.problem.most(amount).min(MOST_NUMBERS) };
                let count = self.amount(amount)?;
                let body = self.case(&fields, own_params, Some(number))?;
                block.push(number.count(1, count.clone(), self.cases, body));
                count.above(0)
            }
            Cases::Each(input, set) => {
                let mut inner = self.scope.facts.resolve(set);
                while let Set::Upto(below, _) = inner {
                    inner = self.scope.facts.resolve(&below);
                }
                if !matches!(inner, Set::Range(..) | Set::Const(_)) && inner.is_finite() {
                    return Err(Unfit::Because("`cases … in` needs a range or a constant set here".to_owned()));
                }
                self.cases = self.scope.facts.rounds(set, &End::Above);
                let var = self.single(Slot::Input(*input));
                let body = counted(self.case(&fields, own_params, Some(number))?);
                // The loop may have no round, so it cannot rest on facts that follow from its variable's range.
                let mut outside = self.scope.clone();
                outside.facts.forget(|part| *part == Num::Var(*input));
                block.push(number.be(0));
                block.extend(self.writer.walk(&outside, set, None, var, body)?);
                number.above(0)
            }
            Cases::UntilZero | Cases::UntilEof => {
                let mut body = self.case(&fields, own_params, Some(number))?;
                let first = take_first_read(&mut body).or_else(|| self.first_of_list(&mut body)).ok_or_else(|| {
                    Unfit::Because(
                        "cases that run until the end must start with a number or a list of fixed length".to_owned(),
                    )
                })?;
                let stop = body.iter().position(|stmt| matches!(stmt, Stmt::If(_, yes, _) if *yes == [Stmt::Break]));
                let rest = body.split_off(stop.map_or(0, |stop| stop + 1));
                block
                    .extend([number.be(0), Stmt::Loop(Loop::Input(first), self.cases, [body, counted(rest)].concat())]);
                number.above(0)
            }
        };
        if format.separator != "\n" {
            block.push(when(some, [Stmt::Print(vec!["\n".into()])]));
        }
        Ok(block)
    }

    /// Where a case starts with a list of fixed length, takes its first number out of the loop that reads it.
    fn first_of_list(&mut self, body: &mut Block) -> Option<Var> {
        let at = body.iter().position(|stmt| !matches!(stmt, Stmt::Let(_, Expr::EmptyList)))?;
        let Stmt::Loop(Loop::Range { low, high: Expr::Int(count), .. }, _, item) = &mut body[at] else { return None };
        let lists = item.iter().filter_map(|stmt| if let Stmt::Push(list, _) = stmt { Some(*list) } else { None });
        let firsts: Vec<(Var, Var)> = lists.map(|list| (list, self.writer.code.int("first"))).collect();
        let (first, others) = firsts.split_first().filter(|_| !count.is_zero())?;
        *low = 2.into();
        let reads = others.iter().map(|other| Stmt::Read(vec![other.1]));
        body.splice(at..at, reads.chain(firsts.iter().map(|&(list, var)| list.push(var))));
        Some(first.1)
    }

    fn amount(&mut self, amount: &Amount) -> Fit<Expr> {
        match amount {
            Amount::Fixed(count) => self.writer.num(&self.scope, &count.clone().into()),
            Amount::Read(slot) => Ok(self.scope.value(&leaf(self.problem.game, *slot))),
        }
    }

    fn single(&mut self, slot: Slot) -> Var {
        let var = self.writer.code.int(self.problem.game.slot_name(slot));
        self.scope.bind(leaf(self.problem.game, slot), var);
        var
    }

    /// A loop with one round for each item of a list.
    fn items(&mut self, amount: &Amount, body: Block) -> Fit<Stmt> {
        let most = self.problem.most(amount).min(MOST_NUMBERS);
        let rounds = most.max((most * self.cases).min(USUAL_PARTS)) / self.cases.max(1.0);
        let index = self.writer.code.int("i");
        let count = self.amount(amount)?;
        Ok(index.count(1, count, rounds, body))
    }

    fn read(&mut self, fields: &[&'a Field]) -> Fit<Block> {
        let mut block = Vec::new();
        for field in fields {
            let (slots, amount) = match field {
                Field::Skip => {
                    block.push(Stmt::Read(vec![self.writer.code.int("skipped")]));
                    continue;
                }
                Field::Number(slot) => {
                    block.push(Stmt::Read(vec![self.single(*slot)]));
                    continue;
                }
                Field::Members(index, amount) => (vec![Slot::Param(*index)], amount),
                Field::Parts(inputs, amount) => {
                    (inputs.iter().copied().map(Slot::Input).collect(), &**self.parts.insert(amount))
                }
            };
            let mut vars = Vec::new();
            let mut pushes = Vec::new();
            for slot in slots {
                let name = self.problem.game.slot_name(slot);
                let code = &mut self.writer.code;
                let (var, list) = match slot {
                    Slot::Param(_) => (code.int("member"), code.variable(name, Type::List)),
                    _ => (code.int(name), code.variable(&format!("all_{name}"), Type::List)),
                };
                match slot {
                    Slot::Param(index) => drop(self.scope.lists.insert(index, list)),
                    Slot::Input(index) | Slot::Count(index) => self.columns.push((index, list)),
                }
                block.push(list.be(Expr::EmptyList));
                vars.push(var);
                pushes.push(list.push(var));
            }
            block.push(self.items(amount, [vec![Stmt::Read(vars)], pushes].concat())?);
        }
        Ok(block)
    }

    /// Leaves the loop over the cases if all the numbers of `fields` were 0.
    fn stop_at_zeros(&mut self, fields: &[&Field], block: &mut Block) {
        let singles = block.iter().flat_map(|stmt| if let Stmt::Read(vars) = stmt { &vars[..] } else { &[] });
        let zeros = singles.fold(Expr::from(true), |all, var| all.and(var.equals(0)));
        let mut lists = Vec::new();
        for field in fields {
            match field {
                // A count that is 0 leaves its list empty.
                Field::Members(_, Amount::Read(slot)) | Field::Parts(_, Amount::Read(slot))
                    if fields.contains(&&Field::Number(*slot)) => {}
                Field::Members(index, _) => lists.push(self.scope.lists[index]),
                Field::Parts(inputs, _) => {
                    lists.extend(self.columns.iter().filter(|column| inputs.contains(&column.0)).map(|column| column.1))
                }
                _ => {}
            }
        }
        if lists.is_empty() {
            return block.push(when(zeros, [Stmt::Break]));
        }
        let last = self.writer.code.variable("all_zero", Type::Bool);
        let value = self.writer.code.int("value");
        block.push(last.be(zeros));
        block.extend(lists.into_iter().map(|list| value.each(list, 1.0, [when(value.differs(0), [last.set(false)])])));
        block.push(when(last, [Stmt::Break]));
    }

    /// Reads one case and prints its answer.
    fn case(&mut self, fields: &[&'a Field], prepare: bool, number: Option<Var>) -> Fit<Block> {
        let cases = &self.problem.game.format.cases;
        // Parts that come last need not be kept.
        let (early, streamed) = match fields.split_last() {
            Some((Field::Parts(inputs, amount), early)) => {
                let own_count = matches!(amount, Amount::Read(slot) if early.contains(&&Field::Number(*slot)));
                let free =
                    own_count || (*cases != Cases::UntilZero && (*cases != Cases::UntilEof || !early.is_empty()));
                if free { (early, Some((inputs, amount))) } else { (fields, None) }
            }
            _ => (fields, None),
        };
        let mut block = self.read(early)?;
        if *cases == Cases::UntilZero {
            self.stop_at_zeros(early, &mut block);
        }
        if prepare {
            block.extend(self.plan.prepare(self.writer, &self.scope, !self.problem.needs_grundy())?);
        }
        let answer = match streamed.map(|streamed| streamed.1).or(self.parts) {
            Some(amount) => self.sum(amount, streamed.map_or(&[], |streamed| streamed.0), &mut block)?,
            None => self.plan.answer(self.writer, &self.scope, &mut block)?,
        };
        self.say(answer, number, &mut block);
        Ok(block)
    }

    /// The xor over the parts, of which the inputs `streamed` are still to be read.
    fn sum(&mut self, amount: &Amount, streamed: &[usize], block: &mut Block) -> Fit<Answer> {
        let total = self.writer.code.int("nim_sum");
        let mut body = Vec::new();
        let Stmt::Loop(Loop::Range { var: index, high, .. }, rounds, _) = self.items(amount, Vec::new())? else {
            unreachable!("`items` counts")
        };
        body.extend(streamed.iter().map(|&input| Stmt::Read(vec![self.single(Slot::Input(input))])));
        for (input, list) in self.columns.clone() {
            body.push(self.single(Slot::Input(input)).be(list.at(index)));
        }
        let Answer::Grundy(value) = self.plan.answer(self.writer, &self.scope, &mut body)? else {
            return Err(Unfit::Because("a sum needs Grundy values".to_owned()));
        };
        body.push(total.set(total ^ value));
        block.extend([total.be(0), index.count(0, high - 1, rounds, body)]);
        Ok(Answer::Grundy(total.into()))
    }

    fn say(&mut self, answer: Answer, number: Option<Var>, block: &mut Block) {
        let game = self.problem.game;
        let code = &mut self.writer.code;
        let (lose, draw) = match answer {
            Answer::Grundy(value) => (value.equals(0), false.into()),
            Answer::Tests { lose, draw } => (lose, draw),
            Answer::Score(value) => {
                let score = self.writer.named("score", value, block);
                return self.say(Answer::Tests { lose: score.clone().below(0), draw: score.equals(0) }, number, block);
            }
        };
        let mut flag = |name: &str, test: Expr| match test {
            _ if test.is_short() => test,
            _ => {
                let var = code.variable(name, Type::Bool);
                block.push(var.be(test));
                var.into()
            }
        };
        let lose = flag("loses", lose);
        let draw = flag("draws", draw);
        let by_line = game.format.separator == "\n" || number.is_none();
        if let Some(number) = number.filter(|_| !by_line && !game.format.separator.is_empty()) {
            block.push(when(number.above(1), [Stmt::Print(vec![game.format.separator.as_str().into()])]));
        }
        let line = |items: Vec<Expr>| Stmt::Print(items.into_iter().chain(by_line.then(|| "\n".into())).collect());
        let word = |outcome| game.verdict(outcome);
        if !Outcome::ALL.iter().any(|&outcome| is_numbered(game, outcome)) {
            return block.push(line(vec![choice(
                lose,
                word(Outcome::Lose),
                choice(draw, word(Outcome::Draw), word(Outcome::Win)),
            )]));
        }
        let said = |outcome| {
            let pieces: Vec<&str> =
                if is_numbered(game, outcome) { word(outcome).split("{case}").collect() } else { vec![word(outcome)] };
            let number = number.map_or(Expr::from(1), Expr::from);
            vec![line(pieces.iter().flat_map(|&piece| [number.clone(), piece.into()]).skip(1).collect())]
        };
        block.push(Stmt::If(lose, said(Outcome::Lose), vec![Stmt::If(draw, said(Outcome::Draw), said(Outcome::Win))]));
    }
}

/// Takes the first number out of a block that starts by reading.
fn take_first_read(block: &mut Block) -> Option<Var> {
    let Some(Stmt::Read(vars)) = block.first_mut() else { return None };
    let first = vars.remove(0);
    if vars.is_empty() {
        block.remove(0);
    }
    Some(first)
}
