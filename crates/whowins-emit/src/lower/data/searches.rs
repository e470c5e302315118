//! The functions that look through a list or a text.

use whowins_analysis::Extent;
use whowins_rules::{CmpOp, Data, Function, Set};

use super::{Scope, Writer, kind_for};
use crate::Fit;
use crate::code::{Builtin, Expr, Term, Type, when};
use crate::lower::sets::INLINE_MEMBERS;

/// The characters of a known text, or of a known list of single ones, as runs of neighbouring codes.
fn known_characters(data: &Data) -> Option<Vec<(char, char)>> {
    let value = data.constant()?;
    let single = |member: &whowins_rules::Datum| if let [only] = member.as_text()?[..] { Some(only) } else { None };
    let mut all: Vec<char> = match value.as_text() {
        Some(text) => text.to_vec(),
        None => value.as_list()?.iter().map(single).collect::<Option<_>>()?,
    };
    all.sort_unstable();
    let runs = Vec::from_iter(all.chunk_by(|a, b| *b as u32 <= *a as u32 + 1).map(|run| (run[0], run[run.len() - 1])));
    (all.iter().all(char::is_ascii) && runs.len() <= INLINE_MEMBERS).then_some(runs)
}

impl Writer<'_> {
    /// `x in a`, `count(a, x)` or `index(a, x)`.
    pub(super) fn search(&mut self, scope: &Scope, function: Function, arguments: &[Data]) -> Fit<Expr> {
        let (within, wanted) = (&arguments[0], &arguments[1]);
        let (extent, piece) = (scope.facts.extent(within), scope.facts.extent(wanted));
        let is_text = matches!(extent, Extent::Text(..));
        let is_character = matches!(&piece, Extent::Text(length, _) if length.bound.range.only() == Some(&1.into()));
        if let Some(runs) = known_characters(within).filter(|_| is_character && function == Function::Contains) {
            return self.is_among(scope, wanted, &runs);
        }

        let member = kind_for(&extent.member().hull(&piece))?;
        let mut body = Vec::new();
        let whole = self.typed(scope, within, &if is_text { Type::Text } else { Type::list(member.clone()) })?;
        let whole = self.held("whole", whole, &mut body);
        let wanted =
            if is_text && is_character { self.character(scope, wanted)? } else { self.typed(scope, wanted, &member)? };
        let wanted = self.held("wanted", wanted, &mut body);

        let i = self.code.int("i");
        let (here, width) = if is_text && !is_character {
            let width = wanted.clone().length();
            (Builtin::Slice.costing(self.copying(&piece), [whole.clone(), i.into(), i + width.clone()]), width)
        } else {
            (whole.clone().member(i), 1.into())
        };
        let count = self.code.int("count");
        let (name, on_match, result) = match function {
            Function::Contains => ("holds", true.returned(), false.into()),
            Function::Index => ("place_of", i.returned(), whole.clone().length()),
            _ => ("count_of", count.set(count + 1), count.into()),
        };
        let round = [when(self.compared(here, CmpOp::Eq, wanted), [on_match])];
        body.extend([count.be(0), i.count(0, whole.length() - width, extent.length().mean, round)]);
        Ok(self.by_function(name, body, result))
    }

    fn is_among(&mut self, scope: &Scope, wanted: &Data, runs: &[(char, char)]) -> Fit<Expr> {
        let character = self.character(scope, wanted)?;
        let is_in = |&(first, last): &(char, char)| match first == last {
            true => character.clone().equals(Expr::Char(first)),
            false => character.clone().at_least(Expr::Char(first)).and(character.clone().at_most(Expr::Char(last))),
        };
        self.count_parts(2 * runs.len() * character.size())?;
        Ok(runs.iter().map(is_in).fold(false.into(), Term::or))
    }

    pub(super) fn is_distinct(&mut self, scope: &Scope, list: &Data) -> Fit<Expr> {
        let extent = scope.facts.extent(list);
        let mut body = Vec::new();
        let all = self.sorting(&extent, |this| this.whole(scope, list))?;
        let all = self.held("all", all, &mut body);
        let i = self.code.int("i");
        let repeats = all.clone().member(i - 1).equals(all.clone().member(i));
        body.push(i.count(1, all.length() - 1, extent.length().mean, [when(repeats, [false.returned()])]));
        Ok(self.by_function("is_distinct", body, true))
    }

    pub(super) fn runs(&mut self, scope: &Scope, list: &Data, kind: &Type) -> Fit<Expr> {
        let mut body = Vec::new();
        let whole = self.whole(scope, list)?;
        let whole = self.held("whole", whole, &mut body);
        let runs = self.code.variable("runs", kind.clone());
        let [start, end] = ["start", "end"].map(|name| self.code.int(name));
        let first = whole.clone().member(start);
        let is_over = end.equals(whole.clone().length()).or(whole.clone().member(end).differs(first.clone()));
        let run = Expr::Make(kind.member(), vec![self.as_text(first), end - start]);
        let round = [when(is_over, [runs.push(run), start.set(end)])];
        let count = scope.facts.extent(list).length().mean;
        body.extend([runs.be(kind.empty()), start.be(0), end.count(1, whole.length(), count, round)]);
        Ok(self.by_function("runs_of", body, runs))
    }

    /// The members of a list of about `count`, each once and in rising order.
    pub(crate) fn as_set(&mut self, list: Expr, count: f64) -> Expr {
        let kind = self.code.kind_of(&list);
        let [all, kept] = ["all", "kept"].map(|name| self.code.variable(name, kind.clone()));
        let i = self.code.int("i");
        let sorting = self.language.allocation() + self.by_language(0.5, 8.0) * count * (count + 1.0).log2();
        let is_new = i.equals(0).or(all.at(i).differs(all.at(i - 1)));
        let body = vec![
            all.be(Builtin::Sorted.costing(sorting, [list])),
            kept.be(kind.empty()),
            i.count(0, all.length() - 1, count, [when(is_new, [kept.push(all.at(i))])]),
        ];
        self.by_function("as_set", body, kept)
    }

    /// The members of a set, as a rising list.
    pub(super) fn members(&mut self, scope: &Scope, set: &Set) -> Fit<Expr> {
        let (all, member) = (self.code.variable("all", Type::ints()), self.code.int("member"));
        let mut body = vec![all.be(Type::ints().empty())];
        body.extend(self.walk(scope, set, None, member, vec![all.push(member)])?);
        let all = self.by_function("members_of", body, all);
        let count = scope.facts.extent(&Data::Set(set.clone())).length().mean;
        Ok(if is_walked_in_order(set) { all } else { self.as_set(all, count) })
    }
}

/// Whether [`Writer::walk`] takes each member once, in rising order.
pub(super) fn is_walked_in_order(set: &Set) -> bool {
    match set.plain() {
        Set::List(items) => items.len() <= 1,
        Set::Upto(inner, _) => is_walked_in_order(inner),
        Set::If(_, yes, no) => is_walked_in_order(yes) && is_walked_in_order(no),
        Set::Comprehension(..) | Set::Divisors(..) | Set::Digits(..) | Set::Param(_) => false,
        _ => true,
    }
}
