//! The lists of all the ways to choose, each in the order that the rules give it, and the functions of graphs.

use whowins_analysis::Extent;
use whowins_rules::{Call, Data, Function};

use super::{Scope, Writer};
use crate::Fit;
use crate::code::{Block, Builtin, Expr, Stmt, Term, Type, Var, when};

/// A function's body that is being written, which fills the list `all`.
struct Listing {
    body: Block,
    all: Var,
    /// About how many members that will have, and what it costs to make one.
    count: f64,
    cost: f64,
    /// The first argument.
    given: Expr,
    /// Its extent.
    extent: Extent,
}

impl Listing {
    fn extended(&self, kind: &Type, list: impl Into<Expr>, member: Expr) -> Expr {
        Builtin::Concat.costing(self.cost, [list.into(), Expr::Make(kind.clone(), vec![member])])
    }
}

impl Writer<'_> {
    pub(super) fn choices(&mut self, scope: &Scope, call: &Call, kind: &Type) -> Fit<Expr> {
        let (result, extent) =
            (scope.facts.extent(&Data::Call(call.clone().into())), scope.facts.extent(&call.arguments[0]));
        let mut body = Vec::new();
        let given = self.whole(scope, &call.arguments[0])?;
        let given = self.held("given", given, &mut body);
        let second = call.arguments.get(1).map(|second| self.value(scope, second)).transpose()?;
        let second = second.map(|second| self.held("wanted", second, &mut body));
        let all = self.code.variable("all", kind.clone());
        body.push(all.be(kind.empty()));
        let (count, cost) = (result.length().mean, self.copying(&result.member()));
        let mut listing = Listing { body, all, count, cost, given, extent };
        let is_unsorted = matches!(call.function, Function::Partitions | Function::Reach);
        let more = match call.function {
            Function::Subsets => self.subsets(&listing, kind, second),
            Function::Partitions => self.partitions(&listing),
            Function::Product => self.product(&listing, kind),
            _ => {
                scope.require_safe(|| listing.extent.member().length().bound.range.at_least(2))?;
                listing.body.extend(second.map(|start| all.push(start)));
                if is_unsorted { self.reach(&listing) } else { self.both(&listing, kind) }
            }
        };
        listing.body.extend(more);
        let all = if is_unsorted { self.sorting(&result, |_| Ok(all.into()))? } else { all.into() };
        Ok(self.by_function(&format!("{}_of", call.function.name().unwrap_or_default()), listing.body, all))
    }

    /// Breadth first, so the shortest come first.
    fn subsets(&mut self, listing: &Listing, kind: &Type, size: Option<Expr>) -> Block {
        let subset = kind.member();
        let (found, next) = (self.code.variable("found", kind.clone()), self.code.variable("next", Type::ints()));
        let chosen = self.code.variable("chosen", subset.clone());
        let [at, i] = ["at", "i"].map(|name| self.code.int(name));
        let longer = listing.extended(&subset, chosen, listing.given.clone().member(i));
        let extend =
            i.count(next.at(at), listing.given.clone().length() - 1, 1.0, [found.push(longer), next.push(i + 1)]);
        let keep = listing.all.push(chosen);
        let work = match size {
            Some(size) => vec![Stmt::If(
                chosen.length().below(size.clone()),
                vec![extend],
                vec![when(chosen.length().equals(size), [keep])],
            )],
            None => vec![extend, keep],
        };
        vec![
            found.be(Expr::Make(kind.clone(), vec![subset.empty()])),
            next.be(Expr::Make(Type::ints(), vec![0.into()])),
            at.be(0),
            at.below(found.length())
                .repeat(listing.count, [vec![chosen.be(found.at(at))], work, vec![at.set(at + 1)]].concat()),
        ]
    }

    /// Each beginning is ended by what is left, or goes on with a part that leaves at least as much.
    fn partitions(&mut self, listing: &Listing) -> Block {
        let kind = Type::list(Type::ints());
        let (begun, rests) = (self.code.variable("begun", kind.clone()), self.code.variable("rests", Type::ints()));
        let parts = self.code.variable("parts", Type::ints());
        let [at, rest, least, part] = ["at", "rest", "least", "part"].map(|name| self.code.int(name));
        let go_on = [begun.push(listing.extended(&Type::ints(), parts, part.into())), rests.push(rest - part)];
        let round = [
            parts.be(begun.at(at)),
            rest.be(rests.at(at)),
            least.be(1),
            when(at.above(0), [least.set(parts.at(parts.length() - 1))]),
            when(rest.equals(0), [listing.all.push(parts)]),
            when(rest.above(0), [listing.all.push(listing.extended(&Type::ints(), parts, rest.into()))]),
            part.count(least, rest / 2, 1.0, go_on),
            at.set(at + 1),
        ];
        vec![
            begun.be(Expr::Make(kind, vec![Type::ints().empty()])),
            rests.be(Expr::Make(Type::ints(), vec![listing.given.clone()])),
            at.be(0),
            at.below(begun.length()).repeat(listing.count, round),
        ]
    }

    fn product(&mut self, listing: &Listing, kind: &Type) -> Block {
        let choices = self.code.kind_of(&listing.given).member();
        let (choice, member) =
            (self.code.variable("choice", choices.clone()), self.code.variable("member", choices.member()));
        let (longer, chosen) =
            (self.code.variable("longer", kind.clone()), self.code.variable("chosen", kind.member()));
        let extend = longer.push(listing.extended(&kind.member(), chosen, self.as_text(member.into())));
        let all = listing.all;
        // The lists of all the earlier rounds are about as many as those of the last.
        let round = [
            longer.be(kind.empty()),
            chosen.each(all, listing.count, [member.each(choice, 1.0, [extend])]),
            all.set(longer),
        ];
        vec![all.push(kind.member().empty()), choice.each(listing.given.clone(), 2.0, round)]
    }

    fn end_of(&self, edge: Var, place: usize) -> Expr {
        if let Type::Tuple(_) = self.code[edge].kind { edge.field(place) } else { edge.at(place) }
    }

    fn reach(&mut self, listing: &Listing) -> Block {
        let edge = self.code.variable("edge", self.code.kind_of(&listing.given).member());
        let seen = self.code.variable("seen", Type::Map(Type::Int.into()));
        let [at, from] = ["at", "from"].map(|name| self.code.int(name));
        let (all, to) = (listing.all, self.end_of(edge, 1));
        let is_new = Builtin::Lookup.of([seen.into(), to.clone(), 0.into()]).equals(0);
        let follow = when(self.end_of(edge, 0).equals(from).and(is_new), [seen.set_at(to.clone(), 1), all.push(to)]);
        let round = [
            from.be(all.at(at)),
            edge.each(listing.given.clone(), listing.extent.length().mean, [follow]),
            at.set(at + 1),
        ];
        vec![
            seen.be(self.code[seen].kind.empty()),
            seen.set_at(all.at(0), 1),
            at.be(0),
            at.below(all.length()).repeat(listing.count, round),
        ]
    }

    fn both(&mut self, listing: &Listing, kind: &Type) -> Block {
        let edge = self.code.variable("edge", kind.member());
        let (from, to) = (self.end_of(edge, 0), self.end_of(edge, 1));
        let back = match kind.member() {
            Type::Tuple(kinds) => {
                let rest = (2..kinds.len()).map(|place| edge.field(place));
                Expr::Make(kind.member(), [to, from].into_iter().chain(rest).collect())
            }
            _ => {
                let put =
                    |list: Expr, place: i32, end: Expr| Builtin::Put.costing(listing.cost, [list, place.into(), end]);
                put(put(edge.into(), 0, to), 1, from)
            }
        };
        let each = |member: Expr| edge.each(listing.given.clone(), listing.count / 2.0, [listing.all.push(member)]);
        vec![each(edge.into()), each(back)]
    }
}
