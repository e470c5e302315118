//! `x in a`, `count(a, x)` and `index(a, x)`: by an index or by prefix sums where the list is known, or else by a loop.

use std::rc::Rc;

use whowins_machine::Unary;
use whowins_rules::{CmpOp, Function};

use super::{Lowered, Lowerer, Members, Sequence, Value};
use crate::builder::{Claim, Range, Word};
use crate::runtime::Kind;
use crate::workshop::{Indexed, Summand};

/// A known list up to this length is quicker to walk than to look up.
const WALKED: usize = 8;

impl Lowerer<'_> {
    pub(super) fn occurrences(&mut self, function: Function, whole: &Sequence, wanted: &Value) -> Lowered<Word> {
        let wanted = match whole.kind {
            Kind::Text => match self.as_sequence(wanted)? {
                piece if piece.len == 1.into() => self.element(&piece, 0)?,
                piece => return self.occurrences_of_piece(function, whole, &piece),
            },
            _ => wanted.clone(),
        };
        if let (Members::Sublist(sublist), &Value::Word(wanted)) = (&whole.members, &wanted)
            && function != Function::Index
            && let Some(bits) = self.bits_of_equals(sublist, wanted)?
        {
            return Ok(match function {
                Function::Count => self.code.unary(Unary::Popcount, bits, Range::words(0, sublist.whole)),
                _ => self.as_truth(Claim::NonZero(bits)),
            });
        }
        if let Some(datum) = whole.datum().filter(|_| whole.len_up_to(WALKED).is_none()) {
            let identity = self.shop.store.identity(datum);
            let places = self.look_up(Indexed::Members(identity), whole.len, &wanted, &mut |this, place, add| {
                let element = this.element(whole, place)?;
                add(this, element)
            })?;
            return self.of_places(function, &places, whole.len);
        }
        if function != Function::Index
            && let Some(value) = if let Value::Word(word) = wanted { word.constant() } else { None }
            && let Some(count) = self.prefix_sum(whole, Summand::Equal(value), &mut |_, _| Ok(None))?
        {
            return Ok(if function == Function::Count { count } else { self.as_truth(Claim::NonZero(count)) });
        }
        if let Some(elements) = self.free_elements(whole)? {
            return self.occurrences_among(function, &elements, &wanted);
        }
        self.matches(function, whole.len, whole.len, |this, place| {
            let element = this.element(whole, place)?;
            this.compare(CmpOp::Eq, &element, &wanted)
        })
    }

    fn of_places(&mut self, function: Function, places: &Sequence, otherwise: Word) -> Lowered<Word> {
        if function != Function::Index {
            return Ok(if function == Function::Count {
                places.len
            } else {
                self.as_truth(Claim::NonZero(places.len))
            });
        }
        let (first, done) = (self.code.variable_from(otherwise), self.code.label());
        self.code.jump_if(Claim::Zero(places.len), done);
        let place = self.element(places, 0)?;
        self.code.assign(first, self.as_word(&place)?);
        self.code.bind(done);
        Ok(self.code.result(first))
    }

    fn occurrences_among(&mut self, function: Function, elements: &[Value], wanted: &Value) -> Lowered<Word> {
        let mut result = Word::from(if function == Function::Index { elements.len() } else { 0 });
        for (place, element) in elements.iter().enumerate().rev() {
            let is_it = self.compare(CmpOp::Eq, element, wanted)?;
            result = match function {
                Function::Index => self.code.select(is_it, place, result),
                Function::Contains => self.code.select(is_it, 1, result),
                _ => {
                    let one = self.as_truth(is_it);
                    self.code.plus(result, one)
                }
            };
        }
        Ok(result)
    }

    fn occurrences_of_piece(&mut self, function: Function, text: &Sequence, piece: &Rc<Sequence>) -> Lowered<Word> {
        let spare = self.code.minus(text.len, piece.len);
        let places = self.code.plus(spare, 1);
        self.matches(function, places, text.len, |this, from| {
            let to = this.code.plus(from, piece.len);
            let part = this.between(text, from, to)?;
            this.compare(CmpOp::Eq, &part.into(), &piece.clone().into())
        })
    }

    /// Tries each of so many places in a loop. An index that is not found is `missing`.
    fn matches(
        &mut self,
        function: Function,
        places: Word,
        missing: Word,
        is_at: impl FnOnce(&mut Self, Word) -> Lowered<Claim>,
    ) -> Lowered<Word> {
        let counts = Range::words(0, self.code.range(places).high.max(0));
        let result = self.code.variable_from(if function == Function::Index { missing } else { 0.into() });
        let done = self.code.label();
        self.count_up(places, |this, place| {
            let is_it = is_at(this, place)?;
            if function == Function::Count {
                let (so_far, one) = (this.code.read(result, counts), this.as_truth(is_it));
                let more = this.code.plus(so_far, one);
                this.code.assign(result, more);
                return Ok(());
            }
            let next = this.code.label();
            this.code.jump_unless(is_it, next);
            this.code.assign(result, if function == Function::Index { place } else { 1.into() });
            this.code.jump(done);
            this.code.bind(next);
            Ok(())
        })?;
        self.code.bind(done);
        Ok(if function == Function::Count { self.code.read(result, counts) } else { self.code.result(result) })
    }
}
