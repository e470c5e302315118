//! The functions of values. Every place counts from the start.

use whowins_analysis::Extent;
use whowins_rules::{BinOp, Call, CmpOp, Data, Function, Num, Origin};
use whowins_words::words;

use super::{Scope, Writer, kind_for, number};
use crate::code::{Block, Builtin, Expr, Op, Term, Type, Var};
use crate::terms::length;
use crate::{Fit, Unfit};

/// The places in `whole` that a slice takes.
pub(super) struct Places {
    whole: Expr,
    from: Expr,
    end: Expr,
    step: Expr,
    place: Var,
}

impl Places {
    pub fn member(&self) -> Expr {
        self.whole.clone().member(self.place)
    }

    pub fn each(self, rounds: f64, body: Block) -> Block {
        let Places { from, end, step, place, .. } = self;
        if step == 1.into() {
            return vec![place.count(from, end - 1, rounds, body)];
        }
        vec![place.be(from), place.below(end).repeat(rounds, [body, vec![place.set(place + step)]].concat())]
    }
}

impl Writer<'_> {
    pub(super) fn call(&mut self, scope: &Scope, call: &Call, kind: &Type) -> Fit<Expr> {
        let Call { function, arguments, .. } = call;
        let Some(first) = arguments.first() else { return Ok(kind.empty()) };
        let extent = scope.facts.extent(first);
        let cost = self.copying(&extent);
        let count = extent.length().mean;
        let sees_characters = !matches!(
            function,
            Function::List | Function::Tuple | Function::Concat | Function::Repeat | Function::Compare(_)
        );
        if sees_characters {
            self.require_characters(&extent)?;
        }
        Ok(match function {
            Function::List | Function::Tuple => {
                let own =
                    |place: usize| if let Type::Tuple(kinds) = kind { kinds[place].clone() } else { kind.member() };
                let members =
                    arguments.iter().enumerate().map(|(place, member)| self.typed(scope, member, &own(place)));
                Expr::Make(kind.clone(), members.collect::<Fit<_>>()?)
            }
            Function::Member(Origin::Start) => self.member(scope, first, &number(&arguments[1]), kind)?,
            Function::Slice(Origin::Start, Origin::Start) => self.slice(scope, call, kind)?,
            Function::Concat | Function::Repeat => {
                let cost = self.copying(&scope.facts.extent(&Data::Call(call.clone().into())));
                let (builtin, second) =
                    if *function == Function::Concat { (Builtin::Concat, kind) } else { (Builtin::Repeat, &Type::Int) };
                builtin
                    .costing(2.0 * cost, [self.typed(scope, first, kind)?, self.typed(scope, &arguments[1], second)?])
            }
            Function::Compare(op) => {
                let both = kind_for(&extent.hull(&scope.facts.extent(&arguments[1])))?;
                let (a, b) = (self.lowered(scope, first, &both)?, self.lowered(scope, &arguments[1], &both)?);
                self.compared(a, *op, b)
            }
            Function::Contains | Function::Count | Function::Index => self.search(scope, *function, arguments)?,
            Function::Len if let Extent::Tuple(members) = &extent => members.len().into(),
            Function::Len => self.whole(scope, first)?.length(),
            Function::Members => self.listed(scope, first, kind)?,
            Function::Sorted => self.sorting(&extent, |this| this.typed(scope, first, kind))?,
            Function::Reversed => Builtin::Reversed.costing(cost, [self.typed(scope, first, kind)?]),
            Function::Distinct => self.is_distinct(scope, first)?,
            Function::Runs => self.runs(scope, first, kind)?,
            Function::Put(Origin::Start) => {
                let place = self.place(scope, first, &number(&arguments[1]))?;
                let member = match kind {
                    Type::Text => self.character(scope, &arguments[2])?,
                    _ => self.typed(scope, &arguments[2], &kind.member())?,
                };
                Builtin::Put.costing(cost, [self.typed(scope, first, kind)?, place, member])
            }
            Function::Drop(Origin::Start) => {
                let place = self.place(scope, first, &number(&arguments[1]))?;
                Builtin::Drop.costing(cost + count, [self.typed(scope, first, kind)?, place])
            }
            Function::Ord => Builtin::Ord.of([self.character(scope, first)?]),
            Function::Chr => {
                self.require_characters(&Extent::Text(extent.length(), extent.range()))?;
                scope.require_safe(|| extent.range().at_least(0))?;
                Builtin::Chr.of([self.value(scope, first)?])
            }
            Function::Str if extent.range().at_least(0) && extent.range().at_most(9) => {
                Builtin::Chr.of([self.value(scope, first)? + Builtin::Ord.of([Expr::Char('0')])])
            }
            Function::Str => Builtin::Str.costing(self.by_language(4.0, 100.0), [self.value(scope, first)?]),
            Function::Int if extent.length().most() <= 1.0 => {
                Builtin::Ord.of([self.character(scope, first)?]) - Builtin::Ord.of([Expr::Char('0')])
            }
            Function::Int => {
                scope.require_safe(|| false)?;
                Builtin::Parse.costing(self.by_language(4.0, 50.0), [self.whole(scope, first)?])
            }
            Function::Join => Builtin::Join.costing(cost, [self.typed(scope, first, &Type::list(Type::Text))?]),
            Function::Letters => self.letters(scope, arguments)?,
            Function::LetterRange => self.letter_range(scope, first, &arguments[1])?,
            Function::Step | Function::Defined => {
                scope.require_safe(|| extent.range().at_least(1))?;
                self.value(scope, first)?
            }
            Function::Subsets | Function::Partitions | Function::Product | Function::Reach | Function::Both => {
                self.choices(scope, call, kind)?
            }
            _ => {
                return Err(Unfit::because(words!(
                    "`{}` has no code",
                    "`{}` 无法写成代码",
                    function.name().unwrap_or("a function")
                )));
            }
        })
    }

    /// Of two values of one type.
    pub(super) fn compared(&self, a: Expr, op: CmpOp, b: Expr) -> Expr {
        let (a, b) = match (self.code.kind_of(&a), self.code.kind_of(&b)) {
            (Type::Bool, _) if !matches!(op, CmpOp::Eq | CmpOp::Ne) => (a.counted(), b.counted()),
            (left, right) if left == right => (a, b),
            _ => (self.as_text(a), self.as_text(b)),
        };
        a.op(Op::Compare(op), b)
    }

    /// The sorted form of the value of `extent` that `unsorted` writes.
    pub(crate) fn sorting(&mut self, extent: &Extent, unsorted: impl FnOnce(&mut Self) -> Fit<Expr>) -> Fit<Expr> {
        let count = extent.length().mean;
        let comparisons = extent.size() * (count + 1.0).log2();
        Ok(Builtin::Sorted.costing(self.copying(extent) + self.by_language(0.5, 8.0) * comparisons, [unsorted(self)?]))
    }

    /// That of a member of `whole`.
    fn place(&mut self, scope: &Scope, whole: &Data, place: &Num) -> Fit<Expr> {
        let facts = &scope.facts;
        scope.require_safe(|| {
            facts.proves(place, CmpOp::Ge, &0.into()) && facts.proves(place, CmpOp::Lt, &length(whole))
        })?;
        self.num(scope, place)
    }

    fn member(&mut self, scope: &Scope, whole: &Data, place: &Num, kind: &Type) -> Fit<Expr> {
        let extent = scope.facts.extent(whole);
        match (&extent, place.constant().and_then(|place| place.to_usize())) {
            (Extent::Tuple(members), Some(place)) if place < members.len() => {
                Ok(self.value(scope, whole)?.field(place))
            }
            (Extent::Tuple(_), _) => {
                scope.require_safe(|| false)?;
                Ok(self.listed(scope, whole, &Type::list(kind.clone()))?.member(self.num(scope, place)?))
            }
            _ => {
                let place = self.place(scope, whole, place)?;
                let is_never_run =
                    extent.length().most() < 1.0 || matches!(&place, Expr::Int(place) if place.is_negative());
                let of = if let Extent::Text(..) = extent { Type::Text } else { Type::list(kind.clone()) };
                Ok(if is_never_run { kind.empty() } else { self.typed(scope, whole, &of)?.member(place) })
            }
        }
    }

    /// The list of `kind`, the ends and the step of a slice.
    fn slice_operands(&mut self, scope: &Scope, arguments: &[Data], kind: &Type) -> Fit<[Expr; 4]> {
        let [from, to, step] = [1, 2, 3].map(|index| number(&arguments[index]));
        let at_least = |num: &Num, least: i64| scope.facts.range(num).at_least(least);
        scope.require_safe(|| at_least(&from, 0) && at_least(&to, 0) && at_least(&step, 1))?;
        // No list is longer, and a longer step might overflow.
        let step = step.op(BinOp::Min, i32::MAX);
        Ok([
            self.typed(scope, &arguments[0], kind)?,
            self.num(scope, &from)?,
            self.num(scope, &to)?,
            self.num(scope, &step)?,
        ])
    }

    /// For a loop over a slice that is never made.
    pub(super) fn places(&mut self, scope: &Scope, arguments: &[Data], kind: &Type, block: &mut Block) -> Fit<Places> {
        let [whole, from, to, step] = self.slice_operands(scope, arguments, kind)?;
        let whole = self.held("whole", whole, block);
        let is_within = scope.facts.proves(&number(&arguments[2]), CmpOp::Le, &length(&arguments[0]));
        let end = self.held("end", if is_within { to } else { to.op(Op::Min, whole.clone().length()) }, block);
        Ok(Places { whole, from, end, step: self.held("step", step, block), place: self.code.int("i") })
    }

    fn slice(&mut self, scope: &Scope, call: &Call, kind: &Type) -> Fit<Expr> {
        let extent = scope.facts.extent(&Data::Call(call.clone().into()));
        if number(&call.arguments[3]) == 1.into() {
            let [whole, from, to, _] = self.slice_operands(scope, &call.arguments, kind)?;
            return Ok(Builtin::Slice.costing(self.copying(&extent), [whole, from, to]));
        }
        let kept = self.code.variable("kept", if *kind == Type::Text { Type::list(Type::Text) } else { kind.clone() });
        let mut body = vec![kept.be(self.code[kept].kind.empty())];
        let places = self.places(scope, &call.arguments, kind, &mut body)?;
        let round = vec![kept.push(self.as_text(places.member()))];
        body.extend(places.each(extent.length().mean, round));
        let result = if *kind == Type::Text { Builtin::Join.of([kept.into()]) } else { kept.into() };
        Ok(self.by_function("spaced", body, result))
    }

    /// The members of a text, a tuple, a set or a list, as a list of `kind`.
    pub(super) fn listed(&mut self, scope: &Scope, whole: &Data, kind: &Type) -> Fit<Expr> {
        let extent = scope.facts.extent(whole);
        if let Extent::List(..) = extent {
            return self.typed(scope, whole, kind);
        }
        let mut body = Vec::new();
        let value = self.whole(scope, whole)?;
        let value = self.held("whole", value, &mut body);
        if let Extent::Tuple(members) = &extent {
            let fields = (0..members.len()).map(|place| value.clone().field(place)).collect();
            return Ok(self.by_function("members_of", body, Expr::Make(kind.clone(), fields)));
        }
        let (all, character) = (self.code.variable("all", kind.clone()), self.code.variable("c", Type::Char));
        let round = [all.push(self.as_text(character.into()))];
        body.extend([all.be(kind.empty()), character.each(value, extent.length().mean, round)]);
        Ok(self.by_function("characters_of", body, all))
    }

    fn letters(&mut self, scope: &Scope, items: &[Data]) -> Fit<Expr> {
        let kind = Type::list(Type::Text);
        let mut all = kind.empty();
        for item in items {
            let more = match self.kind(scope, item)? {
                Type::Text => Expr::Make(kind.clone(), vec![self.whole(scope, item)?]),
                _ => self.typed(scope, item, &kind)?,
            };
            all = Builtin::Concat.costing(self.language.allocation(), [all, more]);
        }
        Ok(self.as_set(all, items.iter().map(|item| scope.facts.extent(item).size()).sum()))
    }

    fn letter_range(&mut self, scope: &Scope, first: &Data, last: &Data) -> Fit<Expr> {
        let count = scope.facts.extent(first).codes().hull(&scope.facts.extent(last).codes()).size();
        let (first, last) = (self.character(scope, first)?, self.character(scope, last)?);
        let (all, code) = (self.code.variable("all", Type::list(Type::Text)), self.code.int("code"));
        let round = [all.push(self.as_text(Builtin::Chr.of([code.into()])))];
        let each = code.count(Builtin::Ord.of([first]), Builtin::Ord.of([last]), count, round);
        Ok(self.by_function("letters", vec![all.be(Type::list(Type::Text).empty()), each], all))
    }
}
