//! The types of the built-in functions of lists and texts.

use whowins_words::{Words, words};

use super::builtin::wrong_arguments;
use super::{Checked, Checker, Symbolic, Typed};
use crate::syntax::ast::Expr;
use crate::{At, BinOp, Cond, Data, Datum, Diagnostic, Fold, Function, Num, Origin, Outcome, Set, Span, Type};

/// What each function takes, for the hint where it is given something else.
fn usage(function: Function) -> Words {
    match function {
        Function::Count => words!(
            "a list, or a list and what to look for: `count(a, x)`",
            "一个列表，或者列表和要找的元素：`count(a, x)`"
        ),
        Function::Index => words!("a list and what to look for: `index(a, x)`", "列表和要找的元素：`index(a, x)`"),
        Function::Put(_) => {
            words!("a list, a place and the new member: `put(a, i, x)`", "列表、下标和新元素：`put(a, i, x)`")
        }
        Function::Drop(_) => words!("a list and a place: `drop(a, i)`", "列表和下标：`drop(a, i)`"),
        Function::Chr | Function::Str | Function::Partitions => words!("one number", "一个数"),
        Function::Ord | Function::Int => words!("one text", "一个字符串"),
        Function::Subsets => {
            words!("a list and, if you like, how many members to keep", "一个列表，后面可以再给出保留的元素个数")
        }
        Function::Reach => {
            words!("a list of edges and a vertex: `reach(edges, v)`", "边的列表和一个顶点：`reach(edges, v)`")
        }
        Function::Tree => {
            words!("a list of edges and the number of vertices: `tree(edges, n)`", "边的列表和顶点数：`tree(edges, n)`")
        }
        _ => words!("one list", "一个列表"),
    }
}

impl Checker<'_> {
    /// `sum(a)`, or `sum(x for x in a)`, where `walked` is the checked argument.
    pub(super) fn fold(&mut self, fold: Fold, walked: Typed, argument: Span, span: Span) -> Checked<Typed> {
        let (clauses, item) = match walked {
            Typed::Data(Type::List(kind), Data::Fold(Fold::List, item, clauses, _)) => {
                (clauses, Typed::of(*kind, *item))
            }
            other => self.over_members(other, argument).map(|(clause, member)| (vec![clause], member))?,
        };
        let name = fold.name().unwrap_or_default();
        let (result, item) = match (fold, item) {
            (Fold::Sum | Fold::Nimsum | Fold::Mex, Typed::Num(item)) => (Type::Number, item.into()),
            (Fold::Min | Fold::Max, item @ (Typed::Num(_) | Typed::Data(..))) => (item.kind(), item.into_data()),
            (Fold::Any | Fold::All, Typed::Cond(item)) => (Type::Truth, item.into()),
            (Fold::Count, Typed::Cond(item)) => (Type::Number, item.into()),
            (Fold::Count, _) => (Type::Number, Cond::Const(true).into()),
            (_, item) => {
                let (wanted, hint) = match (fold, item.kind()) {
                    (Fold::Any | Fold::All, _) => (
                        words!("conditions", "条件"),
                        words!("write it like `{name}(x > 0 for x in a)`", "可以这样写：`{name}(x > 0 for x in a)`"),
                    ),
                    (_, Type::Truth) => (
                        words!("numbers", "数"),
                        words!("`count` says how many conditions hold", "`count` 可以统计有多少个条件成立"),
                    ),
                    (_, Type::Text) => (
                        words!("numbers", "数"),
                        words!(
                            "write it like `{name}(int(c) for c in s)`; `join` joins texts",
                            "可以这样写：`{name}(int(c) for c in s)`；连接字符串用 `join`"
                        ),
                    ),
                    _ => (
                        words!("numbers", "数"),
                        words!(
                            "write it like `{name}(x for row in grid for x in row)`",
                            "可以这样写：`{name}(x for row in grid for x in row)`"
                        ),
                    ),
                };
                let message = words!(
                    "`{name}` takes {wanted}, and each member here is {}",
                    "`{name}` 需要{wanted}，而这里的每个元素是{}",
                    item.kind().in_words()
                );
                return Err(Diagnostic::at(argument, message).hint(hint));
            }
        };
        Ok(Typed::of(result, Data::Fold(fold, Box::new(item), clauses, At(span))))
    }

    /// `0..len(a) - 1`.
    pub(super) fn indices(&mut self, arguments: &[Expr], span: Span) -> Checked<Typed> {
        if arguments.len() != 1 {
            return Err(wrong_arguments("indices", words!("one list", "一个列表"), span));
        }
        let len = self.function(Function::Len, arguments, span)?.into_data().into_num();
        Ok(Typed::Set(Set::Range(0.into(), len.op(BinOp::Sub, 1))))
    }

    fn argument(&mut self, expr: &Expr, wanted: &Type) -> Checked<Data> {
        let value = self.typed(expr)?;
        Ok(self.fitted(value, wanted, expr.span)?.1)
    }

    pub(super) fn function(&mut self, function: Function, arguments: &[Expr], span: Span) -> Checked<Typed> {
        let wrong = || wrong_arguments(function.name().unwrap_or_default(), usage(function), span);
        let call = |arguments: Vec<Data>, result| Typed::call(function, arguments, result, span);
        let (first, rest) = arguments.split_first().ok_or_else(wrong)?;
        let at = first.span;
        let value = self.value(first)?;
        Ok(match (function, rest) {
            (Function::Len, []) => {
                if !matches!(value.kind(), Type::Tuple(_)) {
                    self.member_type(&value, at)
                        .map_err(|_| self.mismatch(words!("a list or a text", "列表或字符串"), &value, at))?;
                }
                call(vec![value.into_data()], Type::Number)
            }
            (Function::Count | Function::Index, [wanted]) => {
                let member = self.member_type(&value, at)?;
                call(vec![self.as_sequence(value, at)?.1, self.argument(wanted, &member)?], Type::Number)
            }
            (Function::Sorted | Function::Reversed | Function::Distinct | Function::Runs, []) => {
                let member = self.member_type(&value, at)?;
                let (kind, members) = self.as_sequence(value, at)?;
                let result = match function {
                    Function::Distinct => Type::Truth,
                    Function::Runs => Type::list(Type::Tuple(vec![member, Type::Number])),
                    _ => kind,
                };
                call(vec![members], result)
            }
            (Function::Put(_), [place, member]) => {
                let (kind, members) = self.with_places(value, at)?;
                let (origin, place) = self.place(place)?;
                let given = self.typed(member)?;
                let (joined, member) = self.fitted(given, &kind.member().unwrap_or(Type::Any), member.span)?;
                let result = if kind == Type::Text { kind } else { Type::list(joined) };
                Typed::call(Function::Put(origin), [members, place, member], result, span)
            }
            (Function::Drop(_), [place]) => {
                let (kind, members) = self.with_places(value, at)?;
                let (origin, place) = self.place(place)?;
                Typed::call(Function::Drop(origin), [members, place], kind, span)
            }
            (Function::Ord | Function::Int, []) => call(vec![self.fitted(value, &Type::Text, at)?.1], Type::Number),
            (Function::Chr, []) => call(vec![self.to_num(value, at)?.into()], Type::Text),
            (Function::Str, []) => self.as_text(value, at, span)?,
            (Function::Join, []) => {
                let (kind, texts) = self.as_list(value, at)?;
                if kind.joined(&Type::list(Type::Text)).is_none() {
                    let message = words!(
                        "`join` takes a list of texts, and this is {}",
                        "`join` 需要字符串的列表，而这是{}",
                        kind.in_words()
                    );
                    return Err(Diagnostic::at(at, message).hint(words!(
                        "write it like `join(str(x) for x in a)`",
                        "可以这样写：`join(str(x) for x in a)`"
                    )));
                }
                call(vec![texts], Type::Text)
            }
            (Function::Subsets, [] | [_]) => {
                let (kind, members) = self.as_list(value, at)?;
                let kept = rest.first().map(|kept| self.argument(kept, &Type::Number)).transpose()?;
                call([members].into_iter().chain(kept).collect(), Type::list(kind))
            }
            (Function::Partitions, []) => {
                call(vec![self.to_num(value, at)?.into()], Type::list(Type::list(Type::Number)))
            }
            (Function::Product, []) => {
                let member = value.kind().member().and_then(|choice| choice.member()).ok_or_else(|| {
                    let message = words!(
                        "`product` takes a list of sets or lists, and this is {}",
                        "`product` 需要由集合或列表组成的列表，而这是{}",
                        value.kind().in_words()
                    );
                    Diagnostic::at(at, message).hint(words!(
                        "write it like `product([0..x for x in a])`",
                        "可以这样写：`product([0..x for x in a])`"
                    ))
                })?;
                call(vec![self.as_list(value, at)?.1], Type::list(Type::list(member)))
            }
            (Function::Both | Function::Acyclic, []) => {
                let result = if function == Function::Both { value.kind() } else { Type::Truth };
                call(vec![edges(value, &Type::Any, at)?], result)
            }
            (Function::Reach | Function::Tree, [number]) => {
                let result = if function == Function::Reach { Type::Set } else { Type::Truth };
                call(vec![edges(value, &Type::Number, at)?, self.argument(number, &Type::Number)?], result)
            }
            _ => return Err(wrong()),
        })
    }

    /// `str(value)`: a number's digits, a player's name or an outcome's word.
    fn as_text(&mut self, value: Typed, argument: Span, span: Span) -> Checked<Typed> {
        let (words, number): (Vec<&str>, Num) = match value {
            Typed::Data(Type::Text, _) => return Ok(value),
            Typed::Symbol(Symbolic::Player, player) => (self.player_names.iter().map(String::as_str).collect(), player),
            Typed::Symbol(Symbolic::Outcome, outcome) => (Outcome::ALL.map(Outcome::word).to_vec(), outcome),
            other => return Ok(Typed::call(Function::Str, [self.to_num(other, argument)?.into()], Type::Text, span)),
        };
        let words = Data::Const(Datum::list(words.into_iter().map(Datum::text)));
        Ok(Typed::call(Function::Member(Origin::Start), [words, number.into()], Type::Text, span))
    }
}

/// A list of edges whose ends fit `vertex`.
fn edges(value: Typed, vertex: &Type, span: Span) -> Checked<Data> {
    let ends = match value.kind() {
        Type::List(edge) => match *edge {
            Type::Tuple(members) => members[0].joined(&members[1]),
            Type::List(member) => Some(*member),
            other => (other == Type::Any).then_some(other),
        },
        _ => None,
    };
    if ends.and_then(|ends| ends.joined(vertex)).is_some() {
        return Ok(value.into_data());
    }
    let message =
        words!("expected a list of edges, and this is {}", "这里应该是边的列表，而这是{}", value.kind().in_words());
    Err(Diagnostic::at(span, message).hint(words!(
        "each edge starts with two vertices, which are numbers: `[(1, 2), (2, 3)]`",
        "每条边以两个顶点开头，顶点是数：`[(1, 2), (2, 3)]`"
    )))
}
