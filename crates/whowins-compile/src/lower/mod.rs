//! Turns expressions into code, by evaluating them as far as can be done ahead of play.
//!
//! The result is a [`Value`], which says where the rest will be found at run time. Where the rules would be in error,
//! the code fails; what is rare is left to the plain calculator.

mod choices;
mod clauses;
mod conditions;
mod edits;
mod folds;
mod functions;
mod joins;
mod occurrences;
mod play;
mod prefix_sums;
mod sequences;
mod sets;
mod state;
mod sublists;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use whowins_rules::{Data, Fold, Function, Node, Num, Type};

use crate::Refusal;
use crate::builder::{Builder, Point, Word};
use crate::runtime::{Kind, word_of};
use crate::store::{ColumnId, Identity, Numbers};
use crate::workshop::{Complaint, NodeId, Workshop};
pub(crate) use play::{Move, Visitor};
pub(crate) use prefix_sums::PrefixSums;
pub(crate) use value::{CHARACTERS, Members, Places, Sequence, Shape, Sublist, Value};

/// The most members that have a value each.
pub(crate) const MOST_ITEMS: usize = 64;
/// The most operations in a program, the most expressions that are looked at for it, and how deeply they may nest.
const MOST_OPERATIONS: usize = 12_000;
const MOST_VISITS: usize = 200_000;
const MOST_DEPTH: usize = 100;
/// How many of the latest calls are tried for an equal one.
const CALLS_TRIED: usize = 32;

pub(crate) type Lowered<T> = Result<T, Refusal>;

/// A call or a fold whose code is written already.
struct Written {
    arguments: Vec<Value>,
    point: Point,
    result: Value,
}

/// What expressions can name.
#[derive(Default)]
struct Scope {
    variables: Vec<Value>,
    /// How many loops were open when the variables were set.
    depth: usize,
    lets: FxHashMap<NodeId, Vec<(Point, Value)>>,
    /// By their numbers, with the outer `for` variables as arguments.
    folds: FxHashMap<usize, Vec<Written>>,
}

pub(crate) struct Lowerer<'a> {
    pub code: Builder,
    pub shop: &'a mut Workshop,
    scope: Scope,
    /// Each `for` variable, and how many loops were open when it was bound.
    locals: FxHashMap<usize, (Value, usize)>,
    calls: FxHashMap<Function, Vec<Written>>,
    /// The runs that are whole members of a column of lists: where all its members begin, and which this is.
    rows: FxHashMap<(ColumnId, Word, Word), (Numbers, Word)>,
    /// How many times the present code is written, as the loops around it are unrolled.
    copies: usize,
    /// How many references the lists that are being made have taken. A loop that adds one must keep its heap.
    references: usize,
    visits: usize,
    depth: usize,
}

impl<'a> Lowerer<'a> {
    pub fn new(shop: &'a mut Workshop) -> Lowerer<'a> {
        let (scope, locals, calls, rows) = Default::default();
        Lowerer {
            code: Builder::new(),
            shop,
            scope,
            locals,
            calls,
            rows,
            copies: 1,
            references: 0,
            visits: 0,
            depth: 0,
        }
    }

    /// Runs one step of the recursion, within the limits on size and depth.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.visits += 1;
        if self.visits > MOST_VISITS || self.code.len() > MOST_OPERATIONS || self.depth > MOST_DEPTH {
            self.shop.complaint = Some(Complaint::TooLong);
            return Err(Refusal::Unsure);
        }
        self.shop.runtime.meter.tick(16)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn as_word(&self, value: &Value) -> Lowered<Word> {
        match value {
            Value::Word(word) => Ok(*word),
            Value::Sequence(_) if !self.code.is_reached() => Ok(0.into()),
            Value::Sequence(_) => Err(Refusal::Unsure),
        }
    }

    fn as_sequence(&self, value: &Value) -> Lowered<Rc<Sequence>> {
        match value {
            Value::Sequence(sequence) => Ok(Rc::clone(sequence)),
            Value::Word(_) if !self.code.is_reached() => Ok(Sequence::of_items(Kind::List, Vec::new())),
            Value::Word(_) => Err(Refusal::Unsure),
        }
    }

    fn variable(&self, index: usize) -> Lowered<Value> {
        self.scope.variables.get(index).cloned().ok_or(Refusal::Unsure)
    }

    fn local(&self, slot: usize) -> Lowered<Value> {
        self.locals.get(&slot).map(|(value, _)| value.clone()).ok_or(Refusal::Unsure)
    }

    fn number(&mut self, num: &Num) -> Lowered<Word> {
        let value = self.num(num)?;
        self.as_word(&value)
    }

    fn sequence(&mut self, data: &Data) -> Lowered<Rc<Sequence>> {
        let value = self.data(data)?;
        self.as_sequence(&value)
    }

    /// As a coordinate of a target it may be any value.
    fn num(&mut self, num: &Num) -> Lowered<Value> {
        self.nested(|this| {
            Ok(match num {
                _ if !this.code.is_reached() => Value::unreached(),
                Num::Const(value) => Word::from(word_of(value)?).into(),
                Num::Var(index) => this.variable(*index)?,
                Num::Local(slot) => this.local(*slot)?,
                Num::Param(_) => return Err(Refusal::Unsure),
                Num::Let(named) => this.named(Node::Num(&named.body))?,
                Num::Unary(op, a, _) => {
                    let a = this.number(a)?;
                    this.code.apply_unary(*op, a).into()
                }
                Num::Binary(op, a, b, _) => {
                    let (a, b) = (this.number(a)?, this.number(b)?);
                    this.code.apply(*op, a, b).into()
                }
                Num::If(test, yes, no) => this.choice(test, Node::Num(yes), Node::Num(no))?,
                Num::Least(set, _) => this.end_of_set(Fold::Min, set)?.into(),
                Num::Greatest(set, _) => this.end_of_set(Fold::Max, set)?.into(),
                Num::Of(data) => this.data(data)?,
            })
        })
    }

    fn data(&mut self, data: &Data) -> Lowered<Value> {
        self.nested(|this| match data {
            _ if !this.code.is_reached() => Ok(Value::unreached()),
            Data::Const(datum) => Value::known(datum),
            Data::Num(num) => this.num(num),
            Data::Cond(cond) => this.truth(cond).map(Value::Word),
            Data::Set(set) => this.set(set),
            Data::Var(index) => this.variable(*index),
            Data::Local(slot) => this.local(*slot),
            Data::Let(named) => this.named(Node::Data(&named.body)),
            Data::If(test, yes, no) => this.choice(test, Node::Data(yes), Node::Data(no)),
            Data::Call(call) => this.hoisted(Node::Data(data), |this| {
                let arguments = call.arguments.iter().map(|argument| this.data(argument)).collect::<Lowered<_>>()?;
                this.call(call.function, arguments, &call.result)
            }),
            Data::Fold(fold, item, clauses, _) => match this.shop.closed(Node::Data(data))? {
                Some(datum) => Value::known(&datum),
                None => this.shared(Node::Data(data), |this| this.fold(*fold, Node::Data(item), clauses)),
            },
            Data::Param(_) | Data::Ask(..) => Err(Refusal::Unsure),
        })
    }

    fn value(&mut self, node: Node<'_>) -> Lowered<Value> {
        match node {
            Node::Num(num) => self.num(num),
            Node::Cond(cond) => self.truth(cond).map(Value::Word),
            Node::Set(set) => self.set(set),
            Node::Data(data) => self.data(data),
        }
    }

    /// The value of a `let`, which is worked out again only where some way here has not done so.
    fn named(&mut self, body: Node<'_>) -> Lowered<Value> {
        let id = NodeId::of(body);
        let mut earlier = self.scope.lets.get(&id).into_iter().flatten().rev();
        if let Some((_, value)) = earlier.find(|(point, _)| self.code.has_passed(*point)) {
            return Ok(value.clone());
        }
        let value = self.value(body)?;
        if self.code.is_reached() {
            self.scope.lets.entry(id).or_default().push((self.code.mark(), value.clone()));
        }
        Ok(value)
    }

    /// The value of an expression. A costly number is worked out once for all rounds of the loops that it ignores.
    fn hoisted(&mut self, node: Node<'_>, lower: impl FnOnce(&mut Self) -> Lowered<Value>) -> Lowered<Value> {
        let before = self.code.bookmark();
        let value = lower(self)?;
        let Value::Word(word) = value else { return Ok(value) };
        if self.code.depth() == self.scope.depth || !self.code.is_costly_since(before) {
            return Ok(value);
        }
        let depth = self.depth_of(node);
        Ok(if depth < self.code.depth() { self.code.run_once(before, depth, word).into() } else { value })
    }

    /// How many of the open loops an expression's value may change with.
    fn depth_of(&mut self, node: Node<'_>) -> usize {
        let uses = self.shop.uses(node);
        let depths = uses.slots.iter().filter_map(|slot| self.locals.get(slot)).map(|(_, depth)| *depth);
        depths.fold(self.scope.depth, usize::max)
    }

    fn recalled(&self, earlier: Option<&Vec<Written>>, arguments: &[Value]) -> Option<Value> {
        let is_it = |written: &&Written| self.code.has_passed(written.point) && is_same(&written.arguments, arguments);
        earlier?.iter().rev().take(CALLS_TRIED).find(is_it).map(|written| written.result.clone())
    }

    /// The value of a fold, which is that of an equal one if every way here has worked that out.
    fn shared(&mut self, fold: Node<'_>, lower: impl FnOnce(&mut Self) -> Lowered<Value>) -> Lowered<Value> {
        let number = self.shop.number_of(fold);
        let arguments = self.shop.uses(fold).slots.iter().map(|&slot| self.local(slot)).collect::<Lowered<Vec<_>>>()?;
        if let Some(result) = self.recalled(self.scope.folds.get(&number), &arguments) {
            return Ok(result);
        }
        let result = self.hoisted(fold, lower)?;
        if self.code.is_reached() {
            let written = Written { arguments, point: self.code.mark(), result: result.clone() };
            self.scope.folds.entry(number).or_default().push(written);
        }
        Ok(result)
    }

    fn call(&mut self, function: Function, arguments: Vec<Value>, result: &Type) -> Lowered<Value> {
        if !self.code.is_reached() {
            return Ok(Value::unreached());
        }
        if let Some(result) = self.recalled(self.calls.get(&function), &arguments) {
            return Ok(result);
        }
        let before = self.code.len();
        let result = self.function(function, &arguments, result)?;
        if self.code.is_reached() && self.code.len() > before {
            let written = Written { arguments, point: self.code.mark(), result: result.clone() };
            self.calls.entry(function).or_default().push(written);
        }
        Ok(result)
    }
}

/// Whether the values are surely equal, by a test that is quick however large they are.
fn is_same(a: &[Value], b: &[Value]) -> bool {
    let is_same_value = |pair: (&Value, &Value)| match pair {
        (Value::Word(a), Value::Word(b)) => a == b,
        (Value::Sequence(a), Value::Sequence(b)) if a.kind == b.kind && a.len == b.len => {
            match (&a.members, &b.members) {
                (Members::Known(a), Members::Known(b)) => Identity::of(a) == Identity::of(b),
                (Members::Items(a), Members::Items(b)) => is_same(a, b),
                (a, b) => a == b,
            }
        }
        _ => false,
    };
    a.len() == b.len() && a.iter().zip(b).all(is_same_value)
}
