//! The clauses of a move, as choices. Every move is made by some values of the chosen unknowns, and any values make a
//! move or none.

use whowins_rules::{Clause, Cond, Data, Function, Num, Pattern, Set};
use whowins_words::words;

use super::path::{Path, Run, lacking};
use super::term::{self, MARK};
use super::value::{List, Order, Value};

impl Path<'_> {
    /// Binds the variables of some clauses, and says whether the choices reach their end.
    pub fn bind(&mut self, clauses: &[Clause]) -> Run<bool> {
        for clause in clauses {
            let (slot, value) = match clause {
                Clause::If(test) if self.holds(test)? => continue,
                Clause::If(_) => return Ok(false),
                Clause::For(slot, set) => (slot, self.pick_number(set)?.map(Value::Number)),
                Clause::Each(Pattern::Slot(slot), members) => (slot, self.pick_member(members)?),
                Clause::Each(..) => return Err(lacking(words!("tuples", "元组"))),
            };
            let Some(value) = value else { return Ok(false) };
            self.locals.insert(*slot, value);
        }
        Ok(true)
    }

    /// Any number that is not below `low`, and perhaps others.
    fn pick_from(&mut self, low: &Num) -> Run<Num> {
        let chosen = self.choose()?;
        Ok(if term::is_natural(low) { chosen } else { term::plus(low, chosen) })
    }

    fn pick_between(&mut self, low: &Num, high: &Num) -> Run<Option<Num>> {
        let value = self.pick_from(low)?;
        Ok(self.branch(&term::between(low, &value, high))?.then_some(value))
    }

    fn pick_number(&mut self, set: &Set) -> Run<Option<Num>> {
        match set.plain() {
            Set::Range(low, high) => {
                let low = self.num(low)?;
                let high = self.num(high)?;
                self.pick_between(&low, &high)
            }
            Set::List(items) => {
                let item = self.choose()?;
                for (index, (low, high)) in self.ranges(items)?.iter().enumerate() {
                    if self.branch(&term::equal(&item, index))? {
                        return self.pick_between(low, high);
                    }
                }
                Ok(None)
            }
            Set::Comprehension(item, clauses) => self.bind(clauses)?.then(|| self.num(item)).transpose(),
            Set::If(test, yes, no) => {
                let chosen = if self.holds(test)? { yes } else { no };
                self.pick_number(chosen)
            }
            Set::Upto(inner, cap) => {
                let cap = self.num(cap)?;
                let Some(value) = self.pick_number(inner)? else { return Ok(None) };
                Ok(self.branch(&term::at_most(&value, cap))?.then_some(value))
            }
            // The other sets that `contains` knows are natural.
            set => {
                let low = if let Set::Const(known) = set { known.min().cloned() } else { None };
                let value = self.pick_from(&low.unwrap_or_default().into())?;
                let is_member = self.contains(set, value.clone())?;
                Ok(self.branch(&is_member)?.then_some(value))
            }
        }
    }

    fn pick_member(&mut self, members: &Data) -> Run<Option<Value>> {
        if let Data::Call(call) = members.plain()
            && let (Function::Subsets, [whole, size @ ..]) = (call.function, &call.arguments[..])
        {
            let whole = self.data(whole)?.list()?;
            let size = size.first().map(|size| self.data(size)?.number()).transpose()?;
            let subset = self.pick_subset(&whole)?;
            let has_size = match size {
                Some(size) => term::equal(&self.len(&subset)?, size),
                None => Cond::Const(true),
            };
            return Ok(self.branch(&has_size)?.then_some(Value::List(subset)));
        }
        // Any order of the members offers the same choices.
        let list = List { order: Order::Same, ..self.data(members)?.list()? };
        let pieces = self.arranged(&list)?.pieces;
        let place = self.choose()?;
        let Some((pieces, index)) = self.locate(&pieces, &place)? else { return Ok(None) };
        Ok(self.branch(&pieces[index].is_kept)?.then(|| list.kind.value(pieces[index].value.clone())))
    }

    fn pick_subset(&mut self, whole: &List) -> Run<List> {
        let mut subset = self.arranged(whole)?;
        let mut marked = Vec::new();
        for piece in &mut subset.pieces {
            let mark = match piece.along {
                None => self.choose()?,
                // A member has one mark, so it can be chosen only once.
                Some(walk) if self.is_marked || marked.contains(&walk) => {
                    return Err(lacking(words!("two subsets in a move", "一步中的两个子集")));
                }
                Some(walk) => {
                    marked.push(walk);
                    self.insight.mark.clone().unwrap_or(MARK)
                }
            };
            piece.is_kept = Cond::all([piece.is_kept.clone(), term::is_positive(&mark)]);
        }

        self.is_marked |= !marked.is_empty();
        Ok(subset)
    }
}
