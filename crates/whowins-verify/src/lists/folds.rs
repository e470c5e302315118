//! Comprehensions and folds. A loop over stretches is evaluated once, with blanks for what it reads.

use whowins_rules::{BinOp, Clause, Cond, Data, Fold, Int, Linear, Node, Num, Pattern, Set};
use whowins_words::words;

use super::path::{MOST_PIECES, Path, Run, TERM_STEPS, lacking};
use super::term::{self, Filling};
use super::total::Monoid;
use super::value::{Kind, List, Order, Piece, Value};

/// A loop over a known set is written out for at most so many members.
const MOST_ROUNDS: usize = 256;

/// A loop over a range of indices that is being evaluated.
pub struct Loop {
    /// The blank for its variable.
    index: Num,
    readings: Vec<Reading>,
}

/// `list[index + shift]`.
struct Reading {
    list: List,
    shift: Num,
    blank: Num,
}

/// What is still to be evaluated within a loop.
#[derive(Clone, Copy)]
struct Body<'a> {
    clauses: &'a [Clause],
    item: &'a Data,
}

impl<'a> Body<'a> {
    fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.clauses.iter().map(Node::from).chain([Node::Data(self.item)])
    }
}

fn nothing() -> List {
    List::new(Kind::Number, Vec::new())
}

impl Path<'_> {
    pub fn evaluate_fold(&mut self, fold: Fold, item: &Data, clauses: &[Clause]) -> Run<Value> {
        let list = self.items(Body { clauses, item }, fold == Fold::List)?;
        let pieces = &list.pieces;
        let is_negative = |value: &Num| term::less(value, 0);
        let has_negative = match fold {
            Fold::Sum | Fold::Nimsum | Fold::Min | Fold::Max => self.any(pieces, is_negative)?,
            _ => Cond::Const(false),
        };
        if fold != Fold::Sum && self.branch(&has_negative)? {
            return Err(lacking(words!("a fold of negative numbers", "对负数的累计")));
        }
        if matches!(fold, Fold::Min | Fold::Max) {
            let len = self.len(&list)?;
            self.require(&term::is_positive(&len))?;
        }
        Ok(match fold {
            Fold::List => Value::List(list),
            Fold::Sum if has_negative != Cond::Const(false) && list.has_stretches() => {
                let above_zero = |value: Num| term::binary(BinOp::Max, value, 0.into());
                let added = self.fold(Monoid::Sum, pieces, |value| above_zero(value.clone()))?;
                let taken =
                    self.fold(Monoid::Sum, pieces, |value| above_zero(term::minus(&0.into(), value.clone())))?;
                Value::Number(term::minus(&added, taken))
            }
            Fold::Sum | Fold::Count => Value::Number(self.fold(Monoid::Sum, pieces, Num::clone)?),
            Fold::Nimsum => Value::Number(self.fold(Monoid::Xor, pieces, Num::clone)?),
            Fold::Max => list.kind.value(self.fold(Monoid::Max, pieces, Num::clone)?),
            Fold::Min => {
                list.kind.value(term::minus(&self.fold(Monoid::Min, pieces, |value| term::plus(value, 1))?, 1))
            }
            Fold::Any => Value::Truth(self.any(pieces, term::is_positive)?),
            Fold::All => Value::Truth(self.any(pieces, |value| term::is_positive(value).negated())?.negated()),
            Fold::Mex if list.has_stretches() => return Err(lacking(words!("`mex`", " `mex`"))),
            Fold::Mex => {
                let mut least = 0;
                while let has_it = self.any(pieces, |value| term::equal(value, least))?
                    && self.branch(&has_it)?
                {
                    least += 1;
                }
                Value::Number(least.into())
            }
        })
    }

    /// The items that some clauses give. Unless `keeps_order`, they may come in any.
    fn items(&mut self, body: Body<'_>, keeps_order: bool) -> Run<List> {
        let Some((clause, clauses)) = body.clauses.split_first() else {
            return List::of_values(&[self.data(body.item)?]);
        };
        let body = Body { clauses, ..body };
        match clause {
            Clause::If(test) => {
                let test = self.guard(test, body.nodes())?;
                self.items_if(&test, body, keeps_order)
            }
            Clause::Each(Pattern::Slot(slot), members) => {
                let mut members = self.data(members)?.list()?;
                members = if keeps_order { self.settled(&members)? } else { members };
                members.pieces = self.refined(&members.pieces);
                if members.has_stretches() {
                    return self.over_members(*slot, &members, body);
                }
                let rounds =
                    members.pieces.iter().map(|piece| (members.kind.value(piece.value.clone()), piece.is_kept.clone()));
                let order = if members.order == Order::Same { Order::Same } else { Order::Lost };
                self.written_out(*slot, rounds, body, order, keeps_order)
            }
            Clause::For(slot, set) => {
                let members = match set.plain() {
                    Set::Const(known) => Vec::from_iter(known.iter().take(MOST_ROUNDS + 1)),
                    Set::Range(low, high) => match (self.num(low)?, self.num(high)?) {
                        (Num::Const(low), Num::Const(high)) => {
                            let all = std::iter::successors(Some(low), |last| Some(last + 1));
                            all.take_while(|member| *member <= high).take(MOST_ROUNDS + 1).collect()
                        }
                        (low, high) => return self.over_indices(*slot, &low, &high, body),
                    },
                    _ => return Err(lacking(words!("a fold over a set of this kind", "对这类集合的累计"))),
                };
                if members.len() > MOST_ROUNDS {
                    return Err(lacking(words!("a fold over so long a range", "对这么长的范围的累计")));
                }
                let rounds = members.into_iter().map(|member: Int| (Value::Number(member.into()), Cond::Const(true)));
                self.written_out(*slot, rounds, body, Order::Same, keeps_order)
            }
            Clause::Each(..) => Err(lacking(words!("tuples", "元组"))),
        }
    }

    fn items_if(&mut self, test: &Cond, body: Body<'_>, keeps_order: bool) -> Run<List> {
        if *test == Cond::Const(false) {
            return Ok(nothing());
        }
        let mut list = self.items(body, keeps_order)?;
        for piece in &mut list.pieces {
            piece.is_kept = Cond::all([test.clone(), piece.is_kept.clone()]);
        }
        Ok(list)
    }

    /// A loop whose rounds are known: the value of its variable in each, and whether it takes place.
    fn written_out(
        &mut self,
        slot: usize,
        rounds: impl Iterator<Item = (Value, Cond)>,
        body: Body<'_>,
        order: Order,
        keeps_order: bool,
    ) -> Run<List> {
        let mut all = List { order, ..nothing() };
        for (value, takes_place) in rounds {
            self.locals.insert(slot, value);
            let own = self.items_if(&takes_place, body, keeps_order)?;
            self.explorer.admit(own.pieces.iter().map(Piece::nodes).sum())?;
            if all.pieces.len() + own.pieces.len() > MOST_PIECES {
                return Err(lacking(words!("so long a list", "这么长的列表")));
            }
            all.kind = if own.pieces.is_empty() { all.kind } else { own.kind };
            all.order = if own.order == Order::Same { all.order } else { Order::Lost };
            all.pieces.extend(own.pieces);
        }
        Ok(all)
    }

    fn blank(&mut self) -> Num {
        self.next_blank += 1;
        Num::Local(self.next_blank - 1)
    }

    /// The one item of a round, with blanks; and what the round reads by its `index`.
    fn any_round(&mut self, index: Num, body: Body<'_>) -> Run<(Kind, Piece, Vec<Reading>)> {
        self.loops.push(Loop { index, readings: Vec::new() });
        let items = self.items(body, true)?;
        let readings = self.loops.pop().map_or_else(Vec::new, |done| done.readings);
        match &items.pieces[..] {
            [] => Ok((items.kind, Piece { is_kept: Cond::Const(false), ..Piece::one(0.into()) }, readings)),
            [only] if only.along.is_none() => Ok((items.kind, only.clone(), readings)),
            _ => Err(lacking(words!("a loop within a loop over the list", "遍历列表时的嵌套循环"))),
        }
    }

    /// Pays for writing each of `pieces` into the blanks of a round, before that is done.
    fn pay_for_filling(&self, round: &Piece, pieces: &[Piece]) -> Run<()> {
        Ok(self.explorer.budget.spend(TERM_STEPS * round.nodes() * pieces.iter().map(Piece::nodes).sum::<u64>())?)
    }

    fn over_members(&mut self, slot: usize, members: &List, body: Body<'_>) -> Run<List> {
        // What a round would do wrong is no error where there is none.
        if body.nodes().any(Node::can_fail) {
            let len = self.len(members)?;
            if self.branch(&term::equal(&len, 0))? {
                return Ok(nothing());
            }
        }
        let [member, no_index] = [self.blank(), self.blank()];
        self.locals.insert(slot, members.kind.value(member.clone()));
        let (kind, round, _) = self.any_round(no_index, body)?;
        self.pay_for_filling(&round, &members.pieces)?;
        let mut items = members.mapped(kind, Num::clone);
        for piece in &mut items.pieces {
            let own = round.filled(&Filling(vec![(member.clone(), piece.value.clone())]), piece.along);
            *piece = Piece { is_kept: Cond::all([piece.is_kept.clone(), own.is_kept]), ..own };
        }
        Ok(items)
    }

    /// `list[place]`, where `place` moves with the innermost loop.
    pub fn read_in_loop(&mut self, list: &List, place: &Num) -> Run<Num> {
        let blank = self.blank();
        let unsupported = lacking(words!("an index that does not move with its loop", "不随循环移动的下标"));
        let Some(Loop { index, readings }) = self.loops.last_mut() else { return Err(unsupported) };
        let shift = Linear::of(place).minus(&Linear::of(index)).to_num();
        let is_own_blank =
            |piece: &Piece| piece.mentions(index) || readings.iter().any(|read| piece.mentions(&read.blank));
        if term::has_blanks(Node::Num(&shift)) || list.pieces.iter().any(is_own_blank) {
            return Err(unsupported);
        }
        // Two lists whose order is lost may differ, though they have the same pieces.
        let is_same = |reading: &&Reading| list.order != Order::Lost && reading.list == *list && reading.shift == shift;
        if let Some(known) = readings.iter().find(is_same) {
            return Ok(known.blank.clone());
        }
        readings.push(Reading { list: list.clone(), shift, blank: blank.clone() });
        Ok(blank)
    }

    fn over_indices(&mut self, slot: usize, low: &Num, high: &Num, body: Body<'_>) -> Run<List> {
        // A range that is empty only by one is still the slice of no members, and needs no branch of its own.
        let end = term::plus(high, 1);
        let may_be_slice = term::is_zero(low) && term::is_natural(&end);
        if !may_be_slice && self.branch(&term::less(high, low.clone()))? {
            return Ok(nothing());
        }
        let index = self.blank();
        self.locals.insert(slot, Value::Number(index.clone()));
        let (kind, round, readings) = self.any_round(index.clone(), body)?;
        let (columns, order) = match &readings[..] {
            // Where only the members matter, their order need not be known.
            [Reading { list, shift, .. }]
                if list.order != Order::Same
                    && !list.is_filtered()
                    && !round.mentions(&index)
                    && term::is_zero(&term::plus(low, shift.clone()))
                    && term::is_same(&term::plus(&end, shift.clone()), &self.len(list)?) =>
            {
                (vec![list.pieces.clone()], Order::Lost)
            }
            _ => (self.columns(&readings, low, &end)?, Order::Same),
        };

        let columns = Vec::from_iter(columns.iter().map(|column| self.refined(column)));
        let walks = |column: &Vec<Piece>| Vec::from_iter(column.iter().map(|piece| piece.along));
        let first = columns.first().filter(|first| columns.iter().all(|other| walks(other) == walks(first)));
        let first = first.ok_or(lacking(words!("a loop whose lists do not run side by side", "各列表不同步的循环")))?;
        self.pay_for_filling(&round, &columns.concat())?;
        let item = |(row, place): (usize, Num)| {
            let read = readings
                .iter()
                .zip(&columns)
                .map(|(reading, column)| (reading.blank.clone(), column[row].value.clone()));
            let blanks = read.chain([(index.clone(), term::plus(&place, low.clone()))]);
            round.filled(&Filling(blanks.collect()), first[row].along)
        };
        Ok(List { order, ..List::new(kind, self.places(first).into_iter().enumerate().map(item).collect()) })
    }

    /// What each reading gives in the rounds from `low` up to, but not including, `end`.
    fn columns(&mut self, readings: &[Reading], low: &Num, end: &Num) -> Run<Vec<Vec<Piece>>> {
        let mut slice = |reading: &Reading, more: i64| {
            let list = self.indexed(&reading.list)?;
            let from = term::plus(low, reading.shift.clone());
            let to = term::plus(&term::plus(end, more), reading.shift.clone());
            let len = self.len(&list)?;
            self.require(&Cond::all([term::less(&from, 0).negated(), term::at_most(&to, len)]))?;
            self.slice(&list.pieces, &from, &to)
        };
        let follows = |a: &Reading, b: &Reading| a.list == b.list && term::is_same(&a.shift, &term::plus(&b.shift, 1));
        match readings {
            [a, b] if follows(a, b) || follows(b, a) => {
                let both = slice(if follows(a, b) { b } else { a }, 1)?;
                let [first, second] = self.neighbours(&both)?;
                Ok(if follows(a, b) { vec![second, first] } else { vec![first, second] })
            }
            _ => readings.iter().map(|reading| slice(reading, 0)).collect(),
        }
    }
}
