//! Works out an expression for many moves at once, and for one move without reading the whole list again.
//!
//! Numbers are known only to lie in a [`Span`], and a list is a [`Rope`] of changes to a known one. An estimate is a
//! promise: for all the values that the variables may have, the plain calculator gives no error, and a value within it.

mod calls;
mod folds;
mod rope;
mod shape;
mod span;
mod tables;
mod tally;

use whowins_budget::{Budget, Meter, Stop};
use whowins_rules::{
    BinOp, Calculator, CmpOp, Cond, Data, Datum, Error, Int, Node, Num, ParamValue, Pattern, Set, UnOp,
};

pub(crate) use rope::Rope;
pub(crate) use span::Span;
use tables::Tables;

/// What is known of a value.
#[derive(Clone)]
pub(crate) enum Vague {
    Number(Span),
    Truth(Option<bool>),
    List(Rope),
    Exact(Datum),
}

/// Why there is no estimate.
pub(crate) enum Doubt {
    /// The expression may be an error, or is not followed.
    Unknown,
    Stop(Stop),
}

pub(crate) type Estimate<T> = Result<T, Doubt>;

impl From<Stop> for Doubt {
    fn from(stop: Stop) -> Doubt {
        Doubt::Stop(stop)
    }
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Doubt {
        if let Error::Stop(stop) = error { Doubt::Stop(stop) } else { Doubt::Unknown }
    }
}

pub(crate) fn known<T>(value: Option<T>) -> Estimate<T> {
    value.ok_or(Doubt::Unknown)
}

impl Vague {
    pub fn of(value: &Datum) -> Vague {
        match value {
            Datum::Number(number) if let Some(number) = number.to_i128() => Vague::Number(number.into()),
            Datum::Truth(holds) => Vague::Truth(Some(*holds)),
            _ => Vague::Exact(value.clone()),
        }
    }

    /// That of a number or a condition.
    pub fn span(&self) -> Option<Span> {
        match self {
            Vague::Number(span) => Some(*span),
            Vague::Truth(truth) => Some(Span::of_truth(*truth)),
            _ => None,
        }
    }

    fn exact(&self) -> Option<Datum> {
        match self {
            Vague::Number(span) => span.exact().map(|number| Int::from(number).into()),
            Vague::Truth(truth) => truth.map(Datum::Truth),
            Vague::List(rope) => rope.exact().map(Datum::List),
            Vague::Exact(value) => Some(value.clone()),
        }
    }
}

/// Estimates expressions that outlive it, all of one scope.
pub(crate) struct Estimator<'a> {
    variables: Vec<Vague>,
    locals: Vec<Option<Vague>>,
    lets: Vec<Option<Vague>>,
    /// For work on values that are known exactly.
    calculator: Calculator,
    tables: Tables<'a>,
    meter: Meter,
}

fn entry<T>(list: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if list.len() <= index {
        list.resize_with(index + 1, || None);
    }
    &mut list[index]
}

impl<'a> Estimator<'a> {
    pub fn new(params: &[ParamValue], budget: &Budget) -> Estimator<'a> {
        Estimator {
            variables: Vec::new(),
            locals: Vec::new(),
            lets: Vec::new(),
            calculator: Calculator::new(params, budget),
            tables: Tables::new(budget),
            meter: budget.meter(),
        }
    }

    pub fn at(&mut self, variables: Vec<Vague>) {
        self.variables = variables;
        self.lets.clear();
    }

    pub fn bind(&mut self, slot: usize, value: Vague) {
        *entry(&mut self.locals, slot) = Some(value);
    }

    pub fn bind_pattern(&mut self, pattern: &Pattern, value: Vague) -> Estimate<()> {
        match (pattern, value) {
            (Pattern::Slot(slot), value) => self.bind(*slot, value),
            (Pattern::Members(patterns, _), value) => {
                let value = known(value.exact())?;
                let members = known(value.as_list().filter(|members| members.len() == patterns.len()))?;
                for (pattern, member) in patterns.iter().zip(members.iter()) {
                    self.bind_pattern(pattern, Vague::of(member))?;
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, node: Node<'a>) -> Estimate<Vague> {
        match node {
            Node::Num(num) => self.num(num).map(Vague::Number),
            Node::Cond(cond) => self.cond(cond).map(Vague::Truth),
            Node::Data(data) => self.data(data),
            Node::Set(set) if is_closed(node) => Ok(Vague::Exact(Datum::Set(self.calculator.set(set)?))),
            Node::Set(_) => Err(Doubt::Unknown),
        }
    }

    fn kept(&mut self, index: usize, body: Node<'a>) -> Estimate<Vague> {
        if let Some(value) = entry(&mut self.lets, index) {
            return Ok(value.clone());
        }
        let value = self.node(body)?;
        Ok(entry(&mut self.lets, index).insert(value).clone())
    }

    fn variable(&self, index: usize) -> Estimate<Vague> {
        known(self.variables.get(index).cloned())
    }

    fn local(&self, slot: usize) -> Estimate<Vague> {
        known(self.locals.get(slot).cloned().flatten())
    }

    pub fn num(&mut self, num: &'a Num) -> Estimate<Span> {
        self.meter.tick(1)?;
        known(match num {
            Num::Const(value) => value.to_i128().map(Span::from),
            Num::Param(_) => self.calculator.num(num)?.to_i128().map(Span::from),
            Num::Var(index) => self.variable(*index)?.span(),
            Num::Local(slot) => self.local(*slot)?.span(),
            Num::Let(named) => self.kept(named.index, Node::Num(&named.body))?.span(),
            Num::Unary(op, a, _) => match (op, self.num(a)?) {
                (UnOp::Neg, a) => Span::from(0).op(BinOp::Sub, a),
                (UnOp::Abs, a) => a.abs(),
                (_, a) => self.calculator.num(&Num::from(known(a.exact())?).apply(*op))?.to_i128().map(Span::from),
            },
            Num::Binary(op, a, b, _) => {
                let (a, b) = (self.num(a)?, self.num(b)?);
                return self.op(*op, a, b);
            }
            Num::If(test, yes, no) => self.choice(test, Node::Num(yes), Node::Num(no))?.span(),
            Num::Least(..) | Num::Greatest(..) => None,
            Num::Of(data) => self.data(data)?.span(),
        })
    }

    fn op(&mut self, op: BinOp, a: Span, b: Span) -> Estimate<Span> {
        if let Some(value) = a.op(op, b) {
            return Ok(value);
        }
        let exact = Num::from(known(a.exact())?).op(op, known(b.exact())?);
        known(self.calculator.num(&exact)?.to_i128().map(Span::from))
    }

    /// `None` where it may hold or not.
    pub fn cond(&mut self, cond: &'a Cond) -> Estimate<Option<bool>> {
        self.meter.tick(1)?;
        let truth = |value: Vague| if let Vague::Truth(truth) = value { Ok(truth) } else { Err(Doubt::Unknown) };
        Ok(match cond {
            Cond::Const(holds) => Some(*holds),
            Cond::Let(named) => truth(self.kept(named.index, Node::Cond(&named.body))?)?,
            Cond::Not(inner) => self.cond(inner)?.map(|holds| !holds),
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                let mut whole = Some(!decider);
                for item in items {
                    match self.cond(item)? {
                        Some(holds) if holds == decider => return Ok(Some(decider)),
                        Some(_) => {}
                        None => whole = None,
                    }
                }
                whole
            }
            Cond::Compare(op, a, b) => self.num(a)?.compare(*op, self.num(b)?),
            Cond::In(value, set) => {
                let value = self.num(value)?;
                self.contains(set, value)?
            }
            Cond::If(test, yes, no) => truth(self.choice(test, Node::Cond(yes), Node::Cond(no))?)?,
            Cond::Of(data) => truth(self.data(data)?)?,
        })
    }

    fn contains(&mut self, set: &'a Set, value: Span) -> Estimate<Option<bool>> {
        if let Set::Range(low, high) = set.plain() {
            let sides = [value.compare(CmpOp::Ge, self.num(low)?), value.compare(CmpOp::Le, self.num(high)?)];
            return Ok(if sides.contains(&Some(false)) { Some(false) } else { sides[0].and(sides[1]) });
        }
        let value = known(value.exact().filter(|_| is_closed(Node::Set(set))))?;
        Ok(Some(self.calculator.contains(set, &value.into())?))
    }

    fn choice(&mut self, test: &'a Cond, yes: Node<'a>, no: Node<'a>) -> Estimate<Vague> {
        if let Some(holds) = self.cond(test)? {
            return self.node(if holds { yes } else { no });
        }
        match (self.node(yes)?, self.node(no)?) {
            (Vague::Number(a), Vague::Number(b)) => Ok(Vague::Number(a.or(b))),
            (Vague::Truth(a), Vague::Truth(b)) => Ok(Vague::Truth(a.filter(|_| a == b))),
            _ => Err(Doubt::Unknown),
        }
    }

    pub fn data(&mut self, data: &'a Data) -> Estimate<Vague> {
        self.meter.tick(2)?;
        match data {
            Data::Const(value) => Ok(Vague::of(value)),
            Data::Param(_) => Ok(Vague::of(&self.calculator.data(data)?)),
            Data::Num(num) => self.node(Node::Num(num)),
            Data::Cond(cond) => self.node(Node::Cond(cond)),
            Data::Set(set) => self.node(Node::Set(set)),
            Data::Var(index) => self.variable(*index),
            Data::Local(slot) => self.local(*slot),
            Data::Let(named) => self.kept(named.index, Node::Data(&named.body)),
            Data::If(test, yes, no) => self.choice(test, Node::Data(yes), Node::Data(no)),
            Data::Call(call) => self.call(call),
            Data::Fold(fold, item, clauses, _) => self.fold(*fold, item, clauses),
            Data::Ask(..) => Err(Doubt::Unknown),
        }
    }
}

fn is_closed(node: Node<'_>) -> bool {
    !node.uses_variables() && !node.uses_outer_loops()
}
