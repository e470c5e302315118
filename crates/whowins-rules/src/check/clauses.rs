//! Runs of `for` and `if` clauses, and the variables that they bind.

use whowins_words::words;

use super::scope::twice;
use super::{Checked, Checker, Meaning, Typed};
use crate::syntax::ast::{self, Expr, Kind, Word};
use crate::{At, BinOp, Clause, Data, Diagnostic, Function, Int, Node, Num, Pattern, Set, Span, Type};

/// `low..high by step`, as `low + step * k for k in 0..last`. So rules that use it stay on numbers.
pub(super) struct Progression {
    pub low: Num,
    pub step: Num,
    pub high: Num,
}

impl Progression {
    /// The loop over `slot`, and the member that each round gives.
    pub fn walk(self, slot: usize) -> (Clause, Num) {
        let last = self.high.op(BinOp::Sub, self.low.clone()).op(BinOp::Div, self.step.clone());
        let member = self.low.op(BinOp::Add, self.step.op(BinOp::Mul, Num::Local(slot)));
        (Clause::For(slot, Set::Range(0.into(), last)), member)
    }
}

impl Checker<'_> {
    /// Checks `clauses`, and then `inner` with their variables in scope.
    pub(super) fn under<T>(
        &mut self,
        clauses: &[ast::Clause],
        inner: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(Vec<Clause>, T)> {
        let outer = self.bound.len();
        let checked: Checked<Vec<Clause>> = clauses.iter().map(|clause| self.clause(clause)).collect();
        let result = checked.and_then(|checked| Ok((checked, inner(self)?)));
        self.bound.truncate(outer);
        result
    }

    fn clause(&mut self, clause: &ast::Clause) -> Checked<Clause> {
        let (pattern, members) = match clause {
            ast::Clause::If(test) => return self.cond(test).map(Clause::If),
            ast::Clause::For(pattern, members) => (pattern, members),
        };
        if let (ast::Pattern::Name(name), Kind::Stepped(parts)) = (pattern, &members.kind) {
            let (clause, member) = self.progression(parts)?.walk(self.new_slot(&name.text));
            let terms = Node::Num(&member).walk().count();
            self.bind(name, Meaning { value: Typed::Num(member), terms, depth: members.depth + self.deepest })?;
            return Ok(clause);
        }
        let walked = self.typed(members)?;
        let member = self.member_type(&walked, members.span)?;
        let pattern = self.pattern(pattern, member, false)?;
        self.walking(pattern, walked, members.span)
    }

    pub(super) fn progression(&mut self, [low, high, step]: &[Expr; 3]) -> Checked<Progression> {
        let span = step.span;
        let before = self.terms;
        let low = self.num(low)?;
        let high = self.num(high)?;
        let step = match self.num(step)? {
            Num::Const(step) if step > Int::ZERO => Num::Const(step),
            step => Typed::call(Function::Step, [step.into()], Type::Number, span).into_data().into_num(),
        };
        // Each of them is written out twice.
        self.count_terms(self.terms - before, span)?;
        Ok(Progression { low, step, high })
    }

    pub(super) fn new_slot(&mut self, name: &str) -> usize {
        self.locals.push(name.to_owned());
        self.locals.len() - 1
    }

    fn bind(&mut self, name: &Word, meaning: Meaning) -> Checked<()> {
        // The body of a `let` with arguments was written before the names that came into scope since.
        let is_taken = self.open_depth == 0 && self.is_in_scope(&name.text);
        if is_taken || self.bound.iter().any(|(bound, _)| *bound == name.text) {
            return Err(twice(name));
        }
        self.bound.push((name.text.clone(), meaning));
        Ok(())
    }

    /// Puts its names in scope. Within a tuple, `_` stands for a member that is not used.
    fn pattern(&mut self, pattern: &ast::Pattern, kind: Type, is_inner: bool) -> Checked<Pattern> {
        let (patterns, span) = match pattern {
            ast::Pattern::Members(patterns, span) => (patterns, *span),
            ast::Pattern::Name(name) => {
                let slot = self.new_slot(&name.text);
                if !is_inner || name.text != "_" {
                    self.bind(name, Meaning::of(Typed::at(kind, Data::Local(slot), name.span)))?;
                }
                return Ok(Pattern::Slot(slot));
            }
        };
        let types = match &kind {
            Type::Tuple(types) if types.len() == patterns.len() => types.clone(),
            Type::List(member) => vec![(**member).clone(); patterns.len()],
            Type::Any => vec![Type::Any; patterns.len()],
            _ => {
                let message =
                    words!("{} names cannot stand for {}", "{} 个名字不能表示{}", patterns.len(), kind.in_words());
                let hint = match kind {
                    Type::Number => {
                        words!(
                            "say that the list holds tuples: `param edges = [(1, 2)]`, or `list of (number, number)`",
                            "请说明列表中是元组：`param edges = [(1, 2)]` 或 `list of (number, number)`"
                        )
                    }
                    _ => words!("give one name for each member of a tuple", "给元组的每个元素各起一个名字"),
                };
                return Err(Diagnostic::at(span, message).hint(hint));
            }
        };
        let members = patterns.iter().zip(types).map(|(pattern, kind)| self.pattern(pattern, kind, true));
        Ok(Pattern::Members(members.collect::<Checked<_>>()?, At(span)))
    }

    /// The type of what a loop over `walked` gives.
    pub(super) fn member_type(&self, walked: &Typed, span: Span) -> Checked<Type> {
        walked.kind().member().ok_or_else(|| match walked.kind() {
            Type::Tuple(_) => Diagnostic::at(
                span,
                words!("the members of this tuple are not of one type", "这个元组的元素类型不一致"),
            )
            .hint(words!("take each by its place, as in `pair[0]`", "请按位置逐个取出，如 `pair[0]`")),
            _ => self.mismatch(words!("a set or a list", "集合或列表"), walked, span),
        })
    }

    /// The loop that binds `pattern` to the members of `walked`.
    pub(super) fn walking(&self, pattern: Pattern, walked: Typed, span: Span) -> Checked<Clause> {
        Ok(match (pattern, walked) {
            (Pattern::Slot(slot), Typed::Set(set)) => Clause::For(slot, self.finite(set, span)?),
            (pattern, walked) => Clause::Each(pattern, self.as_sequence(walked, span)?.1),
        })
    }

    /// A loop over `walked` with a variable that has no name in the rules, and that variable.
    pub(super) fn over_members(&mut self, walked: Typed, span: Span) -> Checked<(Clause, Typed)> {
        let kind = self.member_type(&walked, span)?;
        let slot = self.new_slot("member");
        Ok((self.walking(Pattern::Slot(slot), walked, span)?, Typed::of(kind, Data::Local(slot))))
    }
}
