//! The types of expressions.

use whowins_words::{Words, words};

use super::{Checked, Checker, Symbolic, Typed, type_too_large};
use crate::limits::MAX_TYPE_SIZE;
use crate::syntax::ast::{Expr, Kind};
use crate::{At, BinOp, Cond, Data, Diagnostic, Function, Node, Num, Set, Span, Type, UnOp};

impl Checker<'_> {
    /// The text of `span` for a hint, where it is short enough to repeat.
    pub(super) fn quoted(&self, span: Span) -> &str {
        Some(self.source.slice(span)).filter(|text| text.len() <= 60 && !text.contains('\n')).unwrap_or("…")
    }

    pub(super) fn mismatch(&self, wanted: Words, found: &Typed, span: Span) -> Diagnostic {
        let text = self.quoted(span);
        let hint = match (wanted.english(), found) {
            (_, Typed::Symbol(Symbolic::Player, _)) => {
                words!("a player can only be compared, as in `turn == Alice`", "玩家只能用来比较，如 `turn == Alice`")
            }
            (_, Typed::Symbol(Symbolic::Outcome, _)) => {
                words!(
                    "an outcome can only be compared, as in `outcome == lose`",
                    "胜负只能用来比较，如 `outcome == lose`"
                )
            }
            ("a condition", Typed::Num(_)) => words!("did you mean `{text} != 0`?", "是不是想写 `{text} != 0`？"),
            ("a condition", Typed::Data(Type::List(_) | Type::Text, _)) => {
                words!("did you mean `len({text}) > 0`?", "是不是想写 `len({text}) > 0`？")
            }
            ("a number", Typed::Data(Type::Text, _)) => {
                words!(
                    "`int({text})` is the number that it writes, and `len({text})` its length",
                    "`int({text})` 是它表示的数，`len({text})` 是它的长度"
                )
            }
            ("a number", Typed::Data(Type::List(_), _)) if text.starts_with('[') && text.ends_with(']') => {
                words!(
                    "round brackets make a tuple or a group; a variable holds a list only by its type: `state a: list`",
                    "元组和分组用圆括号；变量要存列表，必须声明类型：`state a: list`"
                )
            }
            ("a number", Typed::Data(Type::List(_), _)) => {
                words!(
                    "take one member with `{text}[i]`, or use `len({text})` or `sum({text})`",
                    "用 `{text}[i]` 取一个元素，或者用 `len({text})`、`sum({text})`"
                )
            }
            ("a number", Typed::Data(Type::Tuple(_), _)) => {
                words!("take one member, as in `{text}[0]`", "请取其中一个元素，如 `{text}[0]`")
            }
            ("a set", Typed::Data(Type::List(_), _)) => words!(
                "the set of its members is `{{x for x in {text}}}`",
                "它的元素组成的集合是 `{{x for x in {text}}}`"
            ),
            ("a text", Typed::Num(Num::Const(_))) => words!("did you mean `\"{text}\"`?", "是不是想写 `\"{text}\"`？"),
            ("a text", Typed::Num(_)) => words!("`str({text})` is its digits", "`str({text})` 是它的各位数字"),
            ("a text", _) => words!(
                "a text is written like `\"ab\"`, and `join` makes one of a list of texts",
                "字符串写成 `\"ab\"`；`join` 可以把字符串的列表连起来"
            ),
            ("a list or a text", Typed::Set(_)) => words!(
                "a set has no places: `sorted({text})` lists its members",
                "集合没有下标：`sorted({text})` 可以把它变成列表"
            ),
            ("a list or a text", _) => words!(
                "a variable is a number unless it has a type, as in `state a: list`",
                "变量默认是数，除非声明了类型，如 `state a: list`"
            ),
            ("a condition", _) => {
                words!("to test membership, write `x in {text}`", "判断是否属于它，请写 `x in {text}`")
            }
            ("a number", Typed::Cond(_)) => words!(
                "to count it, write `(if {text} then 1 else 0)`",
                "要把它当作数，请写 `(if {text} then 1 else 0)`"
            ),
            ("a number", _) => words!(
                "walk its members with `for k in {text}`, or test one with `in`",
                "用 `for k in {text}` 遍历它的元素，或者用 `in` 判断"
            ),
            (_, Typed::Num(_)) => {
                words!("did you mean `1..{text}` or `{{{text}}}`?", "是不是想写 `1..{text}` 或 `{{{text}}}`？")
            }
            _ => words!("a set is written like `1..5` or `{{1, 3, 7}}`", "集合写成 `1..5` 或 `{{1, 3, 7}}`"),
        };
        Diagnostic::at(
            span,
            words!("expected {wanted}, and this is {}", "这里应该是{wanted}，而这是{}", found.kind().in_words()),
        )
        .hint(hint)
    }

    pub(super) fn to_num(&self, typed: Typed, span: Span) -> Checked<Num> {
        if let Typed::Num(num) = typed { Ok(num) } else { Err(self.mismatch(words!("a number", "数"), &typed, span)) }
    }

    pub(crate) fn num(&mut self, expr: &Expr) -> Checked<Num> {
        let typed = self.typed(expr)?;
        self.to_num(typed, expr.span)
    }

    pub(crate) fn cond(&mut self, expr: &Expr) -> Checked<Cond> {
        match self.typed(expr)? {
            Typed::Cond(cond) => Ok(cond),
            other => Err(self.mismatch(words!("a condition", "条件"), &other, expr.span)),
        }
    }

    pub(crate) fn set(&mut self, expr: &Expr) -> Checked<Set> {
        match self.typed(expr)? {
            Typed::Set(set) => Ok(set),
            other => Err(self.mismatch(words!("a set", "集合"), &other, expr.span)),
        }
    }

    pub(crate) fn finite(&self, set: Set, span: Span) -> Checked<Set> {
        let hint = || words!("say where to stop: `{} upto n`", "请给出上界：`{} upto n`", self.quoted(span));
        if set.is_finite() {
            Ok(set)
        } else {
            Err(Diagnostic::at(
                span,
                words!("this set is infinite, so it cannot be walked", "这个集合是无限的，不能遍历"),
            )
            .hint(hint()))
        }
    }

    /// An expression as a value to keep, so not an infinite set.
    pub(crate) fn value(&mut self, expr: &Expr) -> Checked<Typed> {
        match self.typed(expr)? {
            Typed::Set(set) => self.finite(set, expr.span).map(Typed::Set),
            other => Ok(other),
        }
    }

    pub(crate) fn typed(&mut self, expr: &Expr) -> Checked<Typed> {
        self.count_terms(1, expr.span)?;
        match self.by_kind(expr)? {
            Typed::Data(kind, _) if kind.size() > MAX_TYPE_SIZE => Err(type_too_large(expr.span)),
            typed => Ok(typed),
        }
    }

    fn by_kind(&mut self, expr: &Expr) -> Checked<Typed> {
        match &expr.kind {
            Kind::Number(value) => Ok(Typed::Num(Num::Const(value.clone()))),
            Kind::Truth(value) => Ok(Typed::Cond(Cond::Const(*value))),
            Kind::Text(text) => Ok(Typed::text(text)),
            Kind::Name(name) => self.lookup(name, expr.span),
            Kind::Turn => self.turn.map(|turn| Typed::Symbol(Symbolic::Player, Num::Var(turn))).ok_or_else(|| {
                Diagnostic::at(expr.span, words!("`turn` cannot be used here", "这里不能用 `turn`")).hint(words!(
                    "the player to move is known only in `let`s, moves and endings",
                    "只有在 `let`、走法和终局条件里才知道轮到谁"
                ))
            }),
            Kind::Call(name, arguments) => self.call(name, arguments, expr.span),
            Kind::Tuple(items) => self.tuple(items, expr.span),
            Kind::List(items) => self.list(items, expr.span),
            Kind::ListComprehension(item, clauses) => self.list_comprehension(item, clauses, expr.span),
            Kind::Index(whole, index) => self.member(whole, index, expr.span),
            Kind::Slice(whole, ends) => self.slice(whole, ends, expr.span),
            Kind::Negate(inner) => self.num(inner).map(|inner| Typed::Num(inner.apply(UnOp::Neg))),
            Kind::Not(inner) => self.cond(inner).map(|inner| Typed::Cond(Cond::Not(Box::new(inner)))),
            Kind::Binary(BinOp::Sub, a, b) if let Some(player) = self.hyphenated_player(a.span.to(b.span)) => {
                Ok(player)
            }
            Kind::Binary(op, a, b) => self.binary(*op, a, b, expr.span),
            Kind::And(items) => self.conds(items).map(|items| Typed::Cond(Cond::And(items))),
            Kind::Or(items) => self.alternatives(items).map(|items| Typed::Cond(Cond::Or(items))),
            Kind::Chain(first, links) => self.chain(first, links).map(Typed::Cond),
            Kind::If(parts) => self.choice(parts),
            Kind::Range(low, high) => self.range_of(low, high, expr.span),
            Kind::Upto(set, cap) => Ok(Typed::Set(Set::Upto(Box::new(self.set(set)?), self.num(cap)?))),
            Kind::Stepped(parts) => self.stepped(parts),
            Kind::Set(items) => self.listed_set(items, expr.span),
            Kind::SetComprehension(item, clauses) => self.set_comprehension(item, clauses, expr.span),
        }
    }

    fn conds(&mut self, items: &[Expr]) -> Checked<Vec<Cond>> {
        items.iter().map(|item| self.cond(item)).collect()
    }

    /// The sides of an `or`. A number among them is mostly meant as one of several values.
    fn alternatives(&mut self, items: &[Expr]) -> Checked<Vec<Cond>> {
        let side = |item: &Expr| {
            match self.typed(item)? {
Typed::Cond(cond) => Ok(cond),
other @ Typed::Num(_) => Err(self.mismatch(words!("a condition", "条件"), &other, item.span).hint(words!(
"`or` joins whole conditions, as in `n == 1 or n == 2`; several values are a set, as in `k in {{1, 2}}`",
"`or` 只连接完整的条件，如 `n == 1 or n == 2`；几个值要写成集合，如 `k in {{1, 2}}`"))),
other => Err(self.mismatch(words!("a condition", "条件"), &other, item.span)),
}
        };
        items.iter().map(side).collect()
    }

    fn binary(&mut self, op: BinOp, a: &Expr, b: &Expr, span: Span) -> Checked<Typed> {
        match (self.typed(a)?, self.typed(b)?) {
            (Typed::Cond(a), Typed::Cond(b)) if op == BinOp::Xor => self.differ(a, b, span).map(Typed::Cond),
            (Typed::Cond(_), Typed::Cond(_)) if matches!(op, BinOp::And | BinOp::Or) => Err(Diagnostic::at(
                span,
                words!("`{}` works on the bits of numbers", "`{}` 是对数的按位运算", op.sign()),
            )
            .hint(words!("join conditions with `and` or `or`", "条件要用 `and` 或 `or` 连接"))),
            (Typed::Data(kind @ (Type::List(_) | Type::Text), first), second) if op == BinOp::Add => {
                let kind = kind.joined(&second.kind()).ok_or_else(|| self.cannot_join(&kind, &second, b.span))?;
                Ok(Typed::call(Function::Concat, [first, second.into_data()], kind, span))
            }
            (Typed::Data(kind @ (Type::List(_) | Type::Text), members), Typed::Num(times))
            | (Typed::Num(times), Typed::Data(kind @ (Type::List(_) | Type::Text), members))
                if op == BinOp::Mul =>
            {
                Ok(Typed::call(Function::Repeat, [members, times.into()], kind, span))
            }
            (x, y) => Ok(Typed::Num(Num::Binary(
                op,
                Box::new(self.to_num(x, a.span)?),
                Box::new(self.to_num(y, b.span)?),
                At(span),
            ))),
        }
    }

    fn cannot_join(&self, first: &Type, second: &Typed, span: Span) -> Diagnostic {
        let text = self.quoted(span);
        let hint = match (first, second.kind()) {
            (Type::Text, _) => words!("make it a text first: `str({text})`", "先把它变成字符串：`str({text})`"),
            (_, Type::List(_)) => words!("the members of a list have one type", "列表的元素必须同类型"),
            _ => words!(
                "to add one member, write `+ [{text}]`; to change each, write `[x + {text} for x in …]`",
                "添加一个元素写 `+ [{text}]`；改变每个元素写 `[x + {text} for x in …]`"
            ),
        };
        Diagnostic::at(
            span,
            words!("`+` cannot join {} and {}", "`+` 不能连接{}和{}", first.in_words(), second.kind().in_words()),
        )
        .hint(hint)
    }

    /// Exactly one of two conditions holds.
    pub(super) fn differ(&mut self, a: Cond, b: Cond, span: Span) -> Checked<Cond> {
        self.count_terms(Node::Cond(&b).walk().count(), span)?;
        Ok(Cond::If(Box::new(a), Box::new(Cond::Not(Box::new(b.clone()))), Box::new(b)))
    }

    fn choice(&mut self, [test, yes, no]: &[Expr; 3]) -> Checked<Typed> {
        let test = Box::new(self.cond(test)?);
        Ok(match (self.typed(yes)?, self.typed(no)?) {
            (Typed::Num(a), Typed::Num(b)) => Typed::Num(Num::choice(*test, a, b)),
            (Typed::Symbol(kind, a), Typed::Symbol(other, b)) if kind == other => {
                Typed::Symbol(kind, Num::choice(*test, a, b))
            }
            (Typed::Cond(a), Typed::Cond(b)) => Typed::Cond(Cond::If(test, Box::new(a), Box::new(b))),
            (Typed::Set(a), Typed::Set(b)) => Typed::Set(Set::If(test, Box::new(a), Box::new(b))),
            (a, b) if a.kind() == Type::Player || b.kind() == Type::Player => Typed::Symbol(
                Symbolic::Player,
                Num::choice(*test, self.to_player(a, yes.span)?, self.to_player(b, no.span)?),
            ),
            (Typed::Data(kind, a), Typed::Data(other, b)) if let Some(kind) = kind.joined(&other) => {
                Typed::Data(kind, Data::If(test, Box::new(a), Box::new(b)))
            }
            (a, b) => {
                let message = words!(
                    "`then` gives {}, and `else` gives {}",
                    "`then` 给出{}，而 `else` 给出{}",
                    a.kind().in_words(),
                    b.kind().in_words()
                );
                return Err(
                    Diagnostic::at(no.span, message).hint(words!("both must be of one kind", "两边必须是同一种类型"))
                );
            }
        })
    }
}
