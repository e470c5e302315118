//! Reading the fields of a judge format.

use whowins_contest::domain::{Amount, Field, leaf};
use whowins_rules::format::Slot;

use super::{Column, MOST_NUMBERS, Main};
use crate::Fit;
use crate::code::{Block, Expr, Loop, Stmt, Term, Type, Var, when};

/// Limits on cases and on parts seldom hold both at once, so time is estimated for this many parts in all, or for one
/// longest case.
const USUAL_PARTS: f64 = 2e5;

/// A list, and the variable that each of its items is read into.
struct Reading {
    item: Var,
    list: Var,
}

impl<'a> Main<'a, '_> {
    pub(super) fn amount(&mut self, amount: &Amount) -> Fit<Expr> {
        match amount {
            Amount::Fixed(count) => self.writer.num(&self.scope, &count.clone().into()),
            Amount::Read(slot) => Ok(self.scope.value(&leaf(self.problem.game, *slot))),
        }
    }

    /// An estimate of a list's length.
    pub(super) fn items_a_case(&self, amount: &Amount) -> f64 {
        let most = self.problem.most(amount).min(MOST_NUMBERS);
        let in_all_cases = (most * self.cases).min(USUAL_PARTS).max(most);
        in_all_cases / self.cases.max(1.0)
    }

    /// A new variable, which stands for `slot` from here on.
    pub(super) fn variable_for(&mut self, slot: Slot) -> Var {
        let var = self.writer.code.int(self.problem.game.slot_name(slot));
        self.scope.bind(leaf(self.problem.game, slot), var);
        var
    }

    pub(super) fn read(&mut self, fields: &[&'a Field]) -> Fit<Block> {
        let mut block = Vec::new();
        for field in fields {
            match field {
                Field::Skip => block.push(Stmt::Read(vec![self.writer.code.int("skipped")])),
                Field::Number(slot) => block.push(Stmt::Read(vec![self.variable_for(*slot)])),
                Field::Members(param, amount) => {
                    let reading = self.list_for_set(*param);
                    block.extend(self.read_lists(&[reading], amount)?);
                }
                Field::Parts(inputs, amount) => {
                    self.parts = Some(amount);
                    let readings: Vec<Reading> = inputs.iter().map(|&input| self.list_for_parts(input)).collect();
                    block.extend(self.read_lists(&readings, amount)?);
                }
            }
        }
        Ok(block)
    }

    fn list_for_set(&mut self, param: usize) -> Reading {
        let item = self.writer.code.int("member");
        let list = self.writer.code.variable(self.problem.game.slot_name(Slot::Param(param)), Type::ints());
        self.scope.lists.insert(param, list);
        Reading { item, list }
    }

    fn list_for_parts(&mut self, input: usize) -> Reading {
        let name = self.problem.game.slot_name(Slot::Input(input));
        let item = self.writer.code.int(name);
        let list = self.writer.code.variable(&format!("all_{name}"), Type::ints());
        self.columns.push(Column { input, list });
        Reading { item, list }
    }

    /// Reads `amount` rows, each with one item of every list.
    fn read_lists(&mut self, readings: &[Reading], amount: &Amount) -> Fit<Block> {
        let mut row = vec![Stmt::Read(readings.iter().map(|reading| reading.item).collect())];
        row.extend(readings.iter().map(|reading| reading.list.push(reading.item)));
        let mut block: Block = readings.iter().map(|reading| reading.list.be(Type::ints().empty())).collect();
        let index = self.writer.code.int("i");
        block.push(index.count(1, self.amount(amount)?, self.items_a_case(amount), row));
        Ok(block)
    }

    /// Leaves the loop over the cases if all the numbers of `fields`, which `block` has read, were 0.
    pub(super) fn stop_at_zeros(&mut self, fields: &[&Field], block: &mut Block) {
        let singles = block.iter().flat_map(|stmt| if let Stmt::Read(vars) = stmt { &vars[..] } else { &[] });
        let singles_are_zero = singles.fold(Expr::from(true), |all, var| all.and(var.equals(0)));
        let lists: Vec<Var> = fields.iter().flat_map(|field| self.lists_to_test(field, fields)).collect();
        if lists.is_empty() {
            return block.push(when(singles_are_zero, [Stmt::Break]));
        }
        let all_zero = self.writer.code.variable("all_zero", Type::Bool);
        let value = self.writer.code.int("value");
        block.push(all_zero.be(singles_are_zero));
        for list in lists {
            block.push(value.each(list, 1.0, [when(value.differs(0), [all_zero.set(false)])]));
        }
        block.push(when(all_zero, [Stmt::Break]));
    }

    /// The lists of `field` that may have items although all the single numbers of `fields` are 0.
    fn lists_to_test(&self, field: &Field, fields: &[&Field]) -> Vec<Var> {
        match field {
            Field::Members(_, Amount::Read(count)) | Field::Parts(_, Amount::Read(count))
                if fields.contains(&&Field::Number(*count)) =>
            {
                Vec::new()
            }
            Field::Members(param, _) => vec![self.scope.lists[param]],
            Field::Parts(inputs, _) => {
                self.columns.iter().filter(|column| inputs.contains(&column.input)).map(|column| column.list).collect()
            }
            Field::Skip | Field::Number(_) => Vec::new(),
        }
    }

    /// Takes the reading of the first number out of a case, for the loop over the cases to do. Returns its variable.
    pub(super) fn take_first_number(&mut self, case: &mut Block) -> Option<Var> {
        let Some(Stmt::Read(vars)) = case.first_mut() else { return self.take_first_item(case) };
        let first = vars.remove(0);
        if vars.is_empty() {
            case.remove(0);
        }
        Some(first)
    }

    /// The same where the case starts with lists of fixed length: their first row leaves the loop that reads them.
    fn take_first_item(&mut self, case: &mut Block) -> Option<Var> {
        let at = case.iter().position(|stmt| !matches!(stmt, Stmt::Let(_, Expr::Make(..))))?;
        let Stmt::Loop(Loop::Range { low, high: Expr::Int(count), .. }, _, row) = &mut case[at] else { return None };
        let lists = row.iter().filter_map(|stmt| if let Stmt::Push(list, _) = stmt { Some(*list) } else { None });
        let readings: Vec<Reading> = lists.map(|list| Reading { item: self.writer.code.int("first"), list }).collect();
        let (first, others) = readings.split_first().filter(|_| !count.is_zero())?;
        *low = 2.into();
        let reads = others.iter().map(|reading| Stmt::Read(vec![reading.item]));
        let pushes = readings.iter().map(|reading| reading.list.push(reading.item));
        case.splice(at..at, reads.chain(pushes));
        Some(first.item)
    }
}
