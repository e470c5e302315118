//! The functions of the rule language: on known values at once, the common ones in code, the rest by the plain calculator.

use std::rc::Rc;

use whowins_rules::{BinOp, CmpOp, Data, Datum, Function, Type};

use super::{Lowered, Lowerer, Members, Sequence, Shape, Value};
use crate::builder::{ANY, NUMBERS, Range, Word};
use crate::runtime::{Escape, Kind, MOST_WORDS, Routine};

const DIGITS: Range = Range::words(0, 9);
const ZERO: i64 = '0' as i64;
/// Every number up to this is the code of a character.
const PLAIN_CODES: Range = Range::words(0, 0xd7ff);

fn character(code: Word) -> Value {
    Sequence::of_items(Kind::Text, vec![code.into()]).into()
}

/// Whether an argument may be a condition, which a known word does not tell from a number.
fn takes_members(function: Function) -> bool {
    use Function::*;
    matches!(function, List | Tuple | Compare(_) | Contains | Count | Index | Put(_))
}

impl Lowerer<'_> {
    pub(super) fn function(&mut self, function: Function, arguments: &[Value], result: &Type) -> Lowered<Value> {
        let is_clear = |argument: &Value| !takes_members(function) || matches!(argument, Value::Sequence(_));
        let known: Option<Vec<Datum>> =
            arguments.iter().map(|argument| argument.datum().filter(|_| is_clear(argument))).collect();
        if let Some(known) =
            known.filter(|_| !matches!(function, Function::Len | Function::Member(_) | Function::Tuple))
            && let Some(datum) = self.shop.apply(function, &known)?
        {
            return Value::known(&datum);
        }
        let value = match (function, arguments) {
            (Function::List, _) => Some(Sequence::of_items(Kind::List, arguments.to_vec()).into()),
            (Function::Tuple, _) => Some(Sequence::of_items(Kind::Tuple, arguments.to_vec()).into()),
            (Function::Compare(op), [a, b]) => {
                let claim = self.compare(op, a, b)?;
                Some(self.as_truth(claim).into())
            }
            (_, [Value::Word(number)]) => self.of_number(function, *number),
            (_, [Value::Sequence(first), rest @ ..]) => self.of_sequence(function, first, rest)?,
            _ => None,
        };
        match value {
            Some(value) => Ok(value),
            None => {
                let known = |argument: &Value| {
                    if let Value::Sequence(sequence) = argument { sequence.datum().cloned() } else { None }
                };
                let others = arguments.iter().filter(|argument| known(argument).is_none()).cloned().collect();
                self.escape(Escape::Function(function, arguments.iter().map(known).collect()), others, result)
            }
        }
    }

    /// What the plain calculator makes of an expression whose variables are `arguments`.
    pub(super) fn escape_to(&mut self, expression: Data, arguments: &[Word], result: &Type) -> Lowered<Value> {
        self.escape(Escape::Expression(expression), arguments.iter().map(|&word| word.into()).collect(), result)
    }

    fn escape(&mut self, escape: Escape, arguments: Vec<Value>, result: &Type) -> Lowered<Value> {
        self.shop.shortcuts.insert("the plain calculator for a rare function");
        let number = self.shop.runtime.escapes.len();
        self.shop.runtime.escapes.push(escape);
        let (arguments, _) = self.word_for(&Sequence::of_items(Kind::Tuple, arguments).into())?;
        let shape = Shape::of(result, NUMBERS);
        let range = if let Shape::Word(range) = shape { range } else { ANY };
        let word = self.code.call(Routine::Escape, &[number.into(), arguments], range);
        Ok(self.value_of_word(word, &shape))
    }

    fn of_number(&mut self, function: Function, number: Word) -> Option<Value> {
        let range = self.code.range(number);
        match function {
            Function::Step => {
                self.code.check_at_most(1, number);
                Some(number.into())
            }
            Function::Str if DIGITS.encloses(&range) => Some(character(self.code.plus(number, ZERO))),
            Function::Chr if PLAIN_CODES.encloses(&range) => Some(character(number)),
            _ => None,
        }
    }

    fn of_sequence(&mut self, function: Function, whole: &Rc<Sequence>, rest: &[Value]) -> Lowered<Option<Value>> {
        Ok(Some(match (function, rest) {
            (Function::Len, []) => whole.len.into(),
            (Function::Member(origin), &[Value::Word(written)]) => {
                let index = self.place_in(whole, origin, written);
                Self::as_member(whole, self.element(whole, index)?)
            }
            (Function::Slice(first, last), &[Value::Word(from), Value::Word(to), Value::Word(step)])
                if whole.kind != Kind::Tuple =>
            {
                self.slice(whole, [(first, from), (last, to)], step)?.into()
            }
            (Function::Concat, [Value::Sequence(other)]) => self.concat(whole, other)?.into(),
            (Function::Repeat, &[Value::Word(times)]) => self.repeated(whole, times)?.into(),
            (Function::Put(origin), [Value::Word(written), member]) => {
                let element = match whole.kind {
                    Kind::Text => self.only_element(&*self.as_sequence(member)?)?.into(),
                    _ => member.clone(),
                };
                let index = self.place_in(whole, origin, *written);
                self.put(whole, index, &element)?.into()
            }
            (Function::Drop(origin), &[Value::Word(written)]) if whole.kind != Kind::Tuple => {
                let index = self.place_in(whole, origin, written);
                self.drop(whole, index)?.into()
            }
            (Function::Contains | Function::Count | Function::Index, [wanted]) => {
                self.occurrences(function, whole, wanted)?.into()
            }
            (Function::Members, []) => self.as_list(whole)?.into(),
            (Function::Sorted, []) if whole.kind != Kind::Tuple => self.sorted(whole)?.into(),
            (Function::Reversed, []) if whole.kind != Kind::Tuple => {
                let last = self.code.minus(whole.len, 1);
                let mirrored = |this: &mut Self, index| {
                    let index = this.code.minus(last, index);
                    this.element(whole, index)
                };
                self.tabulate(whole.kind, whole.len, mirrored)?.into()
            }
            (Function::Distinct, []) => {
                let distinct = self.sorted_on_heap(whole, false)?;
                let claim = self.code.compare(CmpOp::Eq, distinct.len, whole.len);
                self.as_truth(claim).into()
            }
            (Function::Ord, []) => self.only_element(whole)?.into(),
            (Function::Int, []) if whole.len == 1.into() => {
                let code = self.only_element(whole)?;
                let digit = self.code.minus(code, ZERO);
                self.code.check_at_most(DIGITS.low, digit);
                self.code.check_at_most(digit, DIGITS.high);
                digit.into()
            }
            (Function::Subsets, []) => self.subsets(whole, 0.into(), whole.len)?,
            (Function::Subsets, &[Value::Word(kept)]) => self.subsets(whole, kept, kept)?,
            (Function::Product, []) => return self.product(whole),
            (Function::Join, []) => self.join(whole)?.into(),
            _ => return Ok(None),
        }))
    }

    /// The list of lists that a routine makes of the members of some shape.
    fn lists_by(&mut self, routine: Routine, arguments: &[Word], member: Shape) -> Value {
        let lists = self.code.call(routine, arguments, ANY);
        self.value_of_word(lists, &Shape::Sequence(Kind::List, Rc::new(Shape::Sequence(Kind::List, Rc::new(member)))))
    }

    fn subsets(&mut self, whole: &Sequence, least: Word, most: Word) -> Lowered<Value> {
        let (address, member) = self.on_heap(whole)?;
        let list = self.reference(Kind::List, address, whole.len);
        Ok(self.lists_by(Routine::Subsets, &[list, least, most], member))
    }

    fn product(&mut self, choices: &Sequence) -> Lowered<Option<Value>> {
        let (address, Shape::Sequence(Kind::List | Kind::Set, member)) = self.on_heap(choices)? else {
            return Ok(None);
        };
        let choices = self.reference(Kind::List, address, choices.len);
        Ok(Some(self.lists_by(Routine::Product, &[choices], Shape::clone(&member))))
    }

    fn repeated(&mut self, whole: &Sequence, times: Word) -> Lowered<Rc<Sequence>> {
        let times = self.code.max(times, 0);
        let len = self.code.multiply(whole.len, times);
        self.code.check_at_most(len, MOST_WORDS);
        self.tabulate(whole.kind, len, |this, index| {
            let index = if whole.len == 1.into() { 0.into() } else { this.code.apply(BinOp::Mod, index, whole.len) };
            this.element(whole, index)
        })
    }

    fn as_list(&mut self, whole: &Sequence) -> Lowered<Rc<Sequence>> {
        if whole.kind == Kind::Text || matches!(whole.members, Members::Known(_)) {
            return self.tabulate(Kind::List, whole.len, |this, index| {
                Ok(Self::as_member(whole, this.element(whole, index)?))
            });
        }
        Ok(Sequence::new(Kind::List, whole.len, whole.members.clone()))
    }

    fn join(&mut self, texts: &Sequence) -> Lowered<Rc<Sequence>> {
        if let Members::Items(items) = &texts.members {
            let empty = Sequence::of_items(Kind::Text, Vec::new());
            return items.iter().try_fold(empty, |all, item| self.concat(&all, &self.as_sequence(item)?));
        }
        self.collect(Kind::Text, |this, push| {
            this.each_element(texts, &mut |this, text| this.each_element(&*this.as_sequence(&text)?, push))
        })
    }
}
