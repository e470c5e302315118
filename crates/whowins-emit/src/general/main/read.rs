//! Reads the fields of the judge format, by their types and the lengths in their brackets.

use whowins_analysis::Extent;
use whowins_rules::format::{Amount, Cases, Field, Length, Repeat, Slot};
use whowins_rules::{Node, Num, Type as Declared};
use whowins_words::words;

use super::Main;
use crate::code::{Block, Builtin, Expr, Stmt, Term, Type, Var, when};
use crate::general::narrowing::any_value;
use crate::lower::kind_for;
use crate::{Fit, Unfit};

/// The simple operations that it takes to read a number.
const READING: f64 = 100.0;

/// What one variable is to be filled with.
#[derive(Clone)]
struct Target {
    var: Var,
    kind: Declared,
    extent: Extent,
}

/// A field that is being read.
struct Reading {
    block: Block,
    /// Is set where a number is not zero.
    has_other: Option<Var>,
    /// Whether it may be the zeros that end the cases, which keep no limit.
    may_be_zeros: bool,
}

impl Reading {
    fn inner(&self) -> Reading {
        Reading { block: Vec::new(), ..*self }
    }

    fn number(&mut self, var: Var) {
        self.block.push(Stmt::Read(vec![var]));
        self.block.extend(self.has_other.map(|flag| when(var.differs(0), [flag.set(true)])));
    }
}

impl Main<'_, '_> {
    fn number_of(&self, amount: &Amount) -> Num {
        self.givens.over_case(Node::Num(&amount.value)).into_num()
    }

    pub(super) fn amount(&mut self, amount: &Amount) -> Fit<Expr> {
        self.writer.num(&self.scope, &self.number_of(amount))
    }

    fn is_single_number(&self, field: &Field) -> bool {
        field.lengths.is_empty()
            && field.slots().all(|slot| self.givens.kinds[self.givens.param_of(slot)] == Declared::Number)
    }

    /// Reads one case, or leaves the loop at the mark that ends them.
    pub(super) fn read_case(&mut self, cases: &Cases, stage: usize) -> Fit<Block> {
        let fields = &cases.fields;
        match &cases.repeat {
            Repeat::UntilZero => self.read_unless_zeros(fields, stage),
            Repeat::Until(mark) => {
                let mut block = self.read(fields)?;
                let first =
                    block.iter().position(|stmt| !matches!(stmt, Stmt::Let(..))).map(|place| (place, &block[place]));
                let Some((place, Stmt::Read(vars))) = first else {
                    return Err(Unfit::because(words!(
                        "cases that end at a mark must start with a number, a word or a list led by its length",
                        "以标记结束的数据必须以数、单词或带长度的列表开头"
                    )));
                };
                let mark = if self.writer.code[vars[0]].kind == Type::Text {
                    Expr::Text(mark.to_string())
                } else {
                    mark.clone().into()
                };
                // Other cases may follow, so the numbers that complete the mark are taken too.
                let singles = fields.iter().take_while(|field| stage > 1 && self.is_single_number(field)).count();
                block.insert(place + singles.max(1), when(vars[0].equals(mark), [Stmt::Break]));
                Ok(block)
            }
            _ => self.read(fields),
        }
    }

    fn read_unless_zeros(&mut self, fields: &[Field], stage: usize) -> Fit<Block> {
        let has_other = self.writer.code.variable("has_other", Type::Bool);
        let mut block = vec![has_other.be(false)];
        let (mut numbers, mut words, mut is_flagged) = (Vec::new(), Vec::new(), false);
        for field in fields {
            let is_counted_here = matches!(field.lengths.first(), Some(Length::Given(amount))
                if matches!(self.number_of(amount), Num::Param(param) if self.givens.stages[param] == stage));
            let holds_numbers = field.lengths.iter().any(|length| matches!(length, Length::Leading))
                || field.columns.iter().any(|column| self.target(*column).extent.numbers().size() > 0.0);
            let needs_flag = holds_numbers && !is_counted_here && !self.is_single_number(field);
            let mut reading =
                Reading { block: Vec::new(), has_other: needs_flag.then_some(has_other), may_be_zeros: true };
            let var = self.field(field, &mut reading)?;
            match self.writer.code[var].kind {
                Type::Int => numbers.push(var.equals(0)),
                Type::Text => words.push(var.equals("0")),
                _ => {}
            }
            is_flagged |= needs_flag;
            block.extend(reading.block);
        }
        numbers.extend(is_flagged.then(|| has_other.negated()));
        let Some(is_over) = if numbers.is_empty() { words } else { numbers }.into_iter().reduce(Term::and) else {
            return Err(Unfit::because(words!(
                "cases that end at zeros must hold a number or a word",
                "以 0 结束的数据必须含有数或单词"
            )));
        };
        block.push(when(is_over, [Stmt::Break]));
        Ok(block)
    }

    pub(super) fn read(&mut self, fields: &[Field]) -> Fit<Block> {
        let mut reading = Reading { block: Vec::new(), has_other: None, may_be_zeros: false };
        fields.iter().try_for_each(|field| self.field(field, &mut reading).map(drop))?;
        Ok(reading.block)
    }

    fn target(&mut self, column: Option<Slot>) -> Target {
        match column.map(|slot| self.givens.param_of(slot)) {
            Some(param) => Target {
                var: self.vars[param],
                kind: self.givens.kinds[param].clone(),
                extent: self.givens.extent(param),
            },
            None => Target {
                var: self.writer.code.int("skipped"),
                kind: Declared::Number,
                extent: any_value(&Declared::Number),
            },
        }
    }

    /// Gives the variable of its first column.
    fn field(&mut self, field: &Field, reading: &mut Reading) -> Fit<Var> {
        let mut lengths = Vec::new();
        for length in &field.lengths {
            lengths.push(if let Length::Given(amount) = length { Some(self.amount(amount)?) } else { None });
        }
        lengths.extend(field.stated_length.map(|slot| Some(self.vars[self.givens.param_of(slot)].into())));
        let targets = Vec::from_iter(field.columns.iter().map(|&column| self.target(column)));
        match &targets[..] {
            [only] if field.columns[0].is_some() || lengths.is_empty() => self.value(only, &lengths, reading)?,
            _ => self.rows(&targets, &lengths, reading)?,
        }
        Ok(targets[0].var)
    }

    /// The count for one pair of brackets, which it reads if it leads its list.
    fn length(&mut self, length: &Option<Expr>, reading: &mut Reading) -> Expr {
        length.clone().unwrap_or_else(|| {
            let count = self.writer.code.int("length");
            reading.number(count);
            count.into()
        })
    }

    fn part(&mut self, name: &str, kind: Declared, extent: Extent) -> Fit<Target> {
        Ok(Target { var: self.writer.code.variable(name, kind_for(&any_value(&kind))?), kind, extent })
    }

    fn value(&mut self, target: &Target, lengths: &[Option<Expr>], reading: &mut Reading) -> Fit<()> {
        let Target { var, kind, extent } = target;
        match (kind, lengths.first()) {
            (Declared::Text, length) => {
                let length = length.map(|length| self.length(length, reading));
                let may_be_empty = reading.may_be_zeros || !extent.length().bound.range.at_least(1);
                let word = self.writer.code.variable("word", Type::Text);
                // An empty word leaves no trace in the input.
                reading.block.extend(match length.filter(|_| may_be_empty) {
                    Some(length) => {
                        vec![var.be(Type::Text.empty()), when(length.above(0), [Stmt::Read(vec![word]), var.set(word)])]
                    }
                    None => vec![Stmt::Read(vec![*var])],
                });
                reading.block.push(Stmt::Charge(self.writer.by_language(4.0, READING + extent.size())));
            }
            (Declared::Letters, length) => self.letters(target, length, reading)?,
            (Declared::Tuple(kinds), _) => {
                let mut members = Vec::new();
                for (place, own) in kinds.iter().enumerate() {
                    let member = self.part("field", own.clone(), extent.member_at(Some(place)))?;
                    self.value(&member, if *own == Declared::Text { &[] } else { lengths }, reading)?;
                    members.push(member.var.into());
                }
                reading.block.push(var.be(Expr::Make(self.writer.code[*var].kind.clone(), members)));
            }
            (Declared::List(_) | Declared::Bag(_) | Declared::Set, Some(_)) => {
                self.rows(std::slice::from_ref(target), lengths, reading)?
            }
            (Declared::Number, _) => reading.number(*var),
            (other, _) => return Err(Unfit::because(words!("it cannot read {}", "它不能读入{}", other.in_words()))),
        }
        Ok(())
    }

    /// Reads rows with one member for each of `lists`. The first length counts the rows.
    fn rows(&mut self, lists: &[Target], lengths: &[Option<Expr>], reading: &mut Reading) -> Fit<()> {
        let count = self.length(&lengths[0], reading);
        let mut row = reading.inner();
        let mut arranging = Vec::new();
        for Target { var, kind, extent } in lists {
            let own = match kind {
                Declared::List(own) | Declared::Bag(own) => (**own).clone(),
                _ => Declared::Number,
            };
            let member = self.part(if own == Declared::Number { "value" } else { "row" }, own, extent.member())?;
            self.value(&member, &lengths[1..], &mut row)?;
            if *kind == Declared::Number {
                continue;
            }
            let list_kind = self.writer.code[*var].kind.clone();
            let filled = if let Declared::List(_) = kind {
                *var
            } else {
                self.writer.code.variable("as_given", list_kind.clone())
            };
            reading.block.push(filled.be(list_kind.empty()));
            row.block.push(filled.push(member.var));
            arranging.extend(match kind {
                Declared::Bag(_) => Some(var.be(self.writer.sorting(extent, |_| Ok(filled.into()))?)),
                Declared::Set => Some(var.be(self.writer.as_set(filled.into(), extent.length().mean))),
                _ => None,
            });
        }
        row.block.push(Stmt::Charge(self.writer.by_language(4.0, READING) * lists.len() as f64));
        let rounds = lists
            .iter()
            .filter(|list| list.kind != Declared::Number)
            .map(|list| list.extent.length().mean)
            .fold(1.0, f64::max);
        reading.block.push(self.writer.code.int("i").count(0, count - 1, rounds, row.block));
        reading.block.extend(arranging);
        Ok(())
    }

    /// A set of characters is one word, or as many words as hold its count.
    fn letters(&mut self, target: &Target, length: Option<&Option<Expr>>, reading: &mut Reading) -> Fit<()> {
        self.writer.require_characters(&target.extent.member())?;
        let count = length.map_or(1.into(), |length| self.length(length, reading));
        let kind = Type::list(Type::Text);
        let code = &mut self.writer.code;
        let (all, word, letter) = (
            code.variable("as_given", kind.clone()),
            code.variable("word", Type::Text),
            code.variable("c", Type::Char),
        );
        let most = target.extent.length().mean;
        let round = [Stmt::Read(vec![word]), letter.each(word, most, [all.push(Builtin::Spell.of([letter.into()]))])];
        let is_short = all.length().below(count).and(Builtin::HasInput.of([]));
        reading.block.extend([
            all.be(kind.empty()),
            is_short.repeat(1.0, round),
            target.var.be(self.writer.as_set(all.into(), most)),
        ]);
        Ok(())
    }
}
