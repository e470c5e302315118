//! Sets, lists and tuples as they are written, and their members and slices.

use whowins_words::words;

use super::{Checked, Checker, Typed};
use crate::syntax::ast::{self, Expr, Kind};
use crate::{At, Data, Datum, Diagnostic, Fold, Function, Int, Num, Origin, Set, Span, Type};

/// The k of a literal `-k`, which counts from the end.
fn from_the_end(place: &Expr) -> Option<&Int> {
    let Kind::Negate(inner) = &place.kind else { return None };
    if let Kind::Number(back) = &inner.kind { Some(back).filter(|back| !back.is_zero()) } else { None }
}

fn letters(items: Vec<Data>, span: Span) -> Typed {
    Typed::call(Function::Letters, items, Type::Letters, span)
}

impl Checker<'_> {
    /// `value` where `wanted` is needed, and the type that holds both.
    pub(crate) fn fitted(&self, value: Typed, wanted: &Type, span: Span) -> Checked<(Type, Data)> {
        match (wanted.joined(&value.kind()), value) {
            (Some(kind), Typed::Set(set)) => Ok((kind, self.finite(set, span)?.into())),
            (Some(kind), value) => Ok((kind, value.into_data())),
            (None, value) if *wanted == Type::Player => Ok((Type::Player, self.to_player(value, span)?.into())),
            (None, value) if matches!(wanted, Type::List(_) | Type::Bag(_) | Type::Tuple(_)) => {
                let text = self.quoted(span);
                let hint = match (wanted, value.kind()) {
                    (Type::Tuple(_), _) => {
                        words!("give one member of the right type for each place", "每个位置都要给出类型正确的元素")
                    }
                    (_, Type::Set) => {
                        words!("`sorted({text})` lists the members of a set", "`sorted({text})` 可以把集合变成列表")
                    }
                    (_, Type::List(_)) => words!(
                        "say what a list holds where it is declared: `list of text`",
                        "请在声明处说明列表的元素类型：`list of text`"
                    ),
                    _ => words!("a list stands in square brackets: `[{text}]`", "列表要写在方括号里：`[{text}]`"),
                };
                let message = words!(
                    "expected {}, and this is {}",
                    "这里应该是{}，而这是{}",
                    wanted.in_words(),
                    value.kind().in_words()
                );
                Err(Diagnostic::at(span, message).hint(hint))
            }
            (None, value) => Err(self.mismatch(wanted.in_words(), &value, span)),
        }
    }

    /// A text as it is, and anything else that has members as a list.
    pub(super) fn as_sequence(&self, value: Typed, span: Span) -> Checked<(Type, Data)> {
        if let Typed::Data(Type::Text, text) = value { Ok((Type::Text, text)) } else { self.as_list(value, span) }
    }

    /// Anything that has members, as a list.
    pub(crate) fn as_list(&self, value: Typed, span: Span) -> Checked<(Type, Data)> {
        let kind = Type::list(self.member_type(&value, span)?);
        let whole = match value {
            Typed::Data(Type::List(_) | Type::Letters, list) => return Ok((kind, list)),
            Typed::Set(set) => self.finite(set, span)?.into(),
            other => other.into_data(),
        };
        Ok((kind.clone(), Typed::call(Function::Members, [whole], kind, span).into_data()))
    }

    /// A list or a text, which have places.
    pub(super) fn with_places(&self, value: Typed, span: Span) -> Checked<(Type, Data)> {
        match value {
            Typed::Data(kind @ (Type::List(_) | Type::Text), data) => Ok((kind, data)),
            other => Err(self.mismatch(words!("a list or a text", "列表或字符串"), &other, span)),
        }
    }

    pub(super) fn tuple(&mut self, items: &[Expr], span: Span) -> Checked<Typed> {
        let members = items.iter().map(|item| self.value(item)).collect::<Checked<Vec<_>>>()?;
        let kind = Type::Tuple(members.iter().map(Typed::kind).collect());
        Ok(Typed::call(Function::Tuple, members.into_iter().map(Typed::into_data).collect::<Vec<_>>(), kind, span))
    }

    pub(super) fn list(&mut self, items: &[Expr], span: Span) -> Checked<Typed> {
        if let [only @ Expr { kind: Kind::Range(..) | Kind::Stepped(_), .. }] = items {
            let hint = words!(
                "for the list of its members, write `sorted({})`",
                "要得到它的元素组成的列表，请写 `sorted({})`",
                self.quoted(only.span)
            );
            return Err(Diagnostic::at(
                span,
                words!(
                    "a range in square brackets would be a list of one set",
                    "方括号里的范围会成为只含一个集合的列表"
                ),
            )
            .hint(hint));
        }
        let members = items.iter().map(|item| Ok((self.typed(item)?, item.span))).collect::<Checked<_>>()?;
        self.list_of(members, span)
    }

    pub(super) fn list_of(&self, members: Vec<(Typed, Span)>, span: Span) -> Checked<Typed> {
        let mut kind = Type::Any;
        let mut fitted = Vec::new();
        for (member, span) in members {
            if kind.joined(&member.kind()).is_none() && kind != Type::Player {
                let message = words!(
                    "this is {}, and the members before it are not",
                    "这是{}，而前面的元素不是",
                    member.kind().in_words()
                );
                return Err(Diagnostic::at(span, message).hint(words!(
                    "a list's members have one type; a tuple may mix them: `(1, \"a\")`",
                    "列表的元素必须同类型；元组可以混合：`(1, \"a\")`"
                )));
            }
            let data;
            (kind, data) = self.fitted(member, &kind, span)?;
            fitted.push(data);
        }
        Ok(Typed::call(Function::List, fitted, Type::list(kind), span))
    }

    pub(super) fn list_comprehension(&mut self, item: &Expr, clauses: &[ast::Clause], span: Span) -> Checked<Typed> {
        let (clauses, item) = self.under(clauses, |this| this.value(item))?;
        Ok(Typed::Data(Type::list(item.kind()), Data::Fold(Fold::List, Box::new(item.into_data()), clauses, At(span))))
    }

    pub(super) fn range_of(&mut self, low: &Expr, high: &Expr, span: Span) -> Checked<Typed> {
        match self.typed(low)? {
            Typed::Data(Type::Text, first) => {
                let last = self.typed(high)?;
                let (_, last) = self.fitted(last, &Type::Text, high.span)?;
                Ok(Typed::call(Function::LetterRange, [first, last], Type::Letters, span))
            }
            first => Ok(Typed::Set(Set::Range(self.to_num(first, low.span)?, self.num(high)?))),
        }
    }

    pub(super) fn stepped(&mut self, parts: &[Expr; 3]) -> Checked<Typed> {
        let (clause, member) = self.progression(parts)?.walk(self.new_slot("step"));
        Ok(Typed::Set(Set::Comprehension(member, vec![clause])))
    }

    /// `{1, 7..9}`, or `{"a", "x".."z"}`.
    pub(super) fn listed_set(&mut self, items: &[Expr], span: Span) -> Checked<Typed> {
        let mut numbers = Vec::new();
        let mut characters = Vec::new();
        for item in items {
            match (self.typed(item)?, &item.kind) {
                (Typed::Data(Type::Text, one), _) if numbers.is_empty() => characters.push(one),
                (Typed::Data(Type::Letters, several), Kind::Range(..)) if numbers.is_empty() => {
                    characters.push(several)
                }
                (other, _) if !characters.is_empty() => {
                    return Err(self.mismatch(words!("a text", "字符串"), &other, item.span));
                }
                (Typed::Set(Set::Range(low, high)), Kind::Range(..)) => numbers.push((low, Some(high))),
                (other, _) => numbers.push((self.set_member(other, item.span)?, None)),
            }
        }
        Ok(if characters.is_empty() { Typed::Set(Set::List(numbers)) } else { letters(characters, span) })
    }

    fn set_member(&self, member: Typed, span: Span) -> Checked<Num> {
        if let Typed::Data(kind, _) = &member {
            let message = words!(
                "a set holds numbers or characters, and this is {}",
                "集合只能包含数或字符，而这是{}",
                kind.in_words()
            );
            return Err(Diagnostic::at(span, message)
                .hint(words!("a list holds anything: use square brackets", "列表可以包含任何东西：请用方括号")));
        }
        self.to_num(member, span)
    }

    pub(super) fn set_comprehension(&mut self, item: &Expr, clauses: &[ast::Clause], span: Span) -> Checked<Typed> {
        Ok(match self.under(clauses, |this| this.typed(item))? {
            (clauses, Typed::Data(Type::Text, one)) => {
                letters(vec![Data::Fold(Fold::List, Box::new(one), clauses, At(span))], span)
            }
            (clauses, other) => Typed::Set(Set::Comprehension(self.set_member(other, item.span)?, clauses)),
        })
    }

    /// A place in a list, and from where it counts.
    pub(super) fn place(&mut self, place: &Expr) -> Checked<(Origin, Data)> {
        match from_the_end(place) {
            Some(back) => Ok((Origin::End, Data::Const(back.clone().into()))),
            None if let Kind::Range(..) = place.kind => {
                Err(Diagnostic::at(place.span, words!("an index is one number", "下标是一个数"))
                    .hint(words!("a slice is written `a[i:j]`, and does not include j", "切片写成 `a[i:j]`，不包含 j")))
            }
            None => Ok((Origin::Start, self.num(place)?.into())),
        }
    }

    pub(super) fn member(&mut self, whole: &Expr, index: &Expr, span: Span) -> Checked<Typed> {
        let value = self.typed(whole)?;
        let (origin, place) = self.place(index)?;
        if let (Type::Tuple(types), Some(Datum::Number(written))) = (value.kind(), place.constant()) {
            let known = written
                .to_usize()
                .and_then(|at| if origin == Origin::End { types.len().checked_sub(at) } else { Some(at) });
            let Some(known) = known.filter(|&known| known < types.len()) else {
                let message = words!("the index {} is out of range", "下标 {} 越界", self.quoted(index.span));
                let hint =
                    words!("this tuple's members count from 0 to {}", "这个元组的下标从 0 到 {}", types.len() - 1);
                return Err(Diagnostic::at(span, message).hint(hint));
            };
            return Ok(Typed::call(
                Function::Member(Origin::Start),
                [value.into_data(), Data::Const(known.into())],
                types[known].clone(),
                span,
            ));
        }
        let member = value.kind().member().unwrap_or(Type::Any);
        let (_, members) = match value.kind() {
            Type::Tuple(_) => self.as_list(value, whole.span)?,
            _ => self.with_places(value, whole.span)?,
        };
        Ok(Typed::call(Function::Member(origin), [members, place], member, span))
    }

    pub(super) fn slice(&mut self, whole: &Expr, [from, to, step]: &[Option<Expr>; 3], span: Span) -> Checked<Typed> {
        let value = self.typed(whole)?;
        let (kind, members) = self.with_places(value, whole.span)?;
        let mut end = |end: &Option<Expr>, origin| {
            end.as_ref().map_or(Ok((origin, Data::Const(0.into()))), |end| self.place(end))
        };
        let (first, from) = end(from, Origin::Start)?;
        let (last, to) = end(to, Origin::End)?;
        let step = match step {
            Some(step) if from_the_end(step).is_some() => {
                let hint = words!(
                    "to go backwards, write `reversed({})`",
                    "要倒序，请写 `reversed({})`",
                    self.quoted(whole.span)
                );
                return Err(Diagnostic::at(
                    step.span,
                    words!("the step of a slice is positive", "切片的步长必须是正数"),
                )
                .hint(hint));
            }
            Some(step) => self.num(step)?,
            None => Num::from(1),
        };
        Ok(Typed::call(Function::Slice(first, last), [members, from, to, step.into()], kind, span))
    }
}
