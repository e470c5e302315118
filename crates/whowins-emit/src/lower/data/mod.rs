//! Texts, tuples and lists.
//!
//! | module | what it writes |
//! | --- | --- |
//! | `calls` | the functions of values |
//! | `searches` | those that look through a list |
//! | `choices` | those that list all the ways to choose, and those of graphs |
//! | `folds` | sums, comprehensions and their like |
//! | `bindings` | the loops of a run of clauses |
//! | `shortcuts` | loops that cost only the bindings that pass their guard |
//! | `ahead` | what is worked out before a loop, or once for a case |

mod ahead;
mod bindings;
mod calls;
mod choices;
mod folds;
mod searches;
mod shortcuts;

pub(crate) use ahead::{Ahead, stage};
pub(crate) use bindings::Visits;
use whowins_analysis::Extent;
use whowins_rules::{Data, Datum, Num, Question, Set};
use whowins_words::words;

use super::{Scope, Writer};
use crate::code::{Block, Builtin, Expr, Func, Term, Type, choice};
use crate::{Fit, Language, Unfit};

/// Rust compares and hashes no longer tuple.
const LONGEST_TUPLE: usize = 12;
/// C++ keeps a text up to this long without the heap.
const SHORT_TEXT: f64 = 15.0;

/// The type that holds the values of `extent`.
pub(crate) fn kind_for(extent: &Extent) -> Fit<Type> {
    Ok(match extent {
        Extent::Nothing | Extent::Number(_) => Type::Int,
        Extent::Truth => Type::Bool,
        Extent::Text(..) => Type::Text,
        Extent::Tuple(members) if members.len() > LONGEST_TUPLE => {
            return Err(Unfit::because(words!(
                "a tuple has more than {LONGEST_TUPLE} members",
                "元组的元素超过 {LONGEST_TUPLE} 个"
            )));
        }
        Extent::Tuple(members) => Type::Tuple(members.iter().map(kind_for).collect::<Fit<_>>()?),
        Extent::List(_, member) => Type::list(kind_for(member)?),
        Extent::Unknown => return Err(Unfit::too_involved()),
    })
}

impl Writer<'_> {
    /// Lets `func` answer `question` about a position, which is given as that question's inputs.
    pub(crate) fn answer_by(&mut self, question: Question, func: Func) {
        self.answers.push((question, func));
    }

    pub(crate) fn kind(&self, scope: &Scope, data: &Data) -> Fit<Type> {
        kind_for(&scope.facts.extent(data))
    }

    /// The value of `data`. A text of one character may come as that character.
    pub(crate) fn value(&mut self, scope: &Scope, data: &Data) -> Fit<Expr> {
        let kind = self.kind(scope, data)?;
        self.lowered(scope, data, &kind)
    }

    /// The value as one of `kind`, which tells the type of an empty list.
    pub(crate) fn typed(&mut self, scope: &Scope, data: &Data, kind: &Type) -> Fit<Expr> {
        let value = self.lowered(scope, data, kind)?;
        let value = self.as_text(value);
        if self.code.kind_of(&value) == *kind {
            Ok(value)
        } else {
            Err(Unfit::because(words!("the type of a `[]` is unclear", "无法确定 `[]` 的类型")))
        }
    }

    /// The value in its own type, so that a text is one.
    pub(crate) fn whole(&mut self, scope: &Scope, data: &Data) -> Fit<Expr> {
        let value = self.value(scope, data)?;
        Ok(self.as_text(value))
    }

    /// A character becomes a text, and all else stays.
    pub(super) fn as_text(&self, value: Expr) -> Expr {
        match value {
            _ if self.code.kind_of(&value) != Type::Char => value,
            Expr::Char(character) => Expr::Text(character.into()),
            Expr::Choice(test, yes, no) => choice(*test, self.as_text(*yes), self.as_text(*no)),
            other => Builtin::Spell.costing(self.by_language(1.0, 10.0), [other]),
        }
    }

    /// Of a text that has just one.
    fn character(&mut self, scope: &Scope, data: &Data) -> Fit<Expr> {
        let extent = scope.facts.extent(data);
        self.require_characters(&extent)?;
        scope.require_safe(|| extent.length().bound.range.at_least(1))?;
        let value = self.value(scope, data)?;
        Ok(if self.code.kind_of(&value) == Type::Char { value } else { value.member(0) })
    }

    fn lowered(&mut self, scope: &Scope, data: &Data, kind: &Type) -> Fit<Expr> {
        let data = data.plain();
        match scope.bound(&data.clone().into_num()) {
            Some(known) => Ok(known),
            None if let Some(known) = self.for_the_case(scope, data, kind) => Ok(known),
            None => self.worked_out(scope, data, kind),
        }
    }

    fn worked_out(&mut self, scope: &Scope, data: &Data, kind: &Type) -> Fit<Expr> {
        self.count_parts(1)?;
        match data {
            _ if scope.facts.is_impossible() => Ok(kind.empty()),
            Data::Const(value) => self.constant(value, kind),
            Data::Num(num) => self.num(scope, num),
            Data::Cond(cond) => self.cond(scope, cond),
            Data::Set(set) => self.members(scope, set),
            Data::If(test, yes, no) => {
                let yes = self.lowered(&scope.given(test, true), yes, kind)?;
                let no = self.lowered(&scope.given(test, false), no, kind)?;
                let are_alike = self.code.kind_of(&yes) == self.code.kind_of(&no);
                let (yes, no) = if are_alike { (yes, no) } else { (self.as_text(yes), self.as_text(no)) };
                Ok(choice(self.cond(scope, test)?, yes, no))
            }
            Data::Call(call) => self.call(scope, call, kind),
            Data::Fold(fold, item, clauses, _) => self.fold(scope, data, (*fold, item, clauses), kind),
            Data::Ask(question, Some(position), _) => self.ask(scope, *question, position),
            _ => Err(Unfit::because(words!(
                "`{}` is used before it is read",
                "`{}` 在读入之前就被用到了",
                self.quote(scope, &data.clone().into_num())
            ))),
        }
    }

    fn ask(&mut self, scope: &Scope, question: Question, position: &[Data]) -> Fit<Expr> {
        let found = self.answers.iter().rfind(|(own, _)| *own == question);
        let &(_, func) =
            found.ok_or_else(|| Unfit::because(words!("it does not give `{}`", "它没有给出 `{}`", question.name())))?;
        let kinds = Vec::from_iter(self.code[func].params.iter().map(|&param| self.code[param].kind.clone()));
        let arguments = position.iter().zip(&kinds).map(|(coordinate, kind)| self.typed(scope, coordinate, kind));
        Ok(func.call(arguments.collect::<Fit<Vec<_>>>()?))
    }

    fn constant(&mut self, value: &Datum, kind: &Type) -> Fit<Expr> {
        self.count_parts(1)?;
        let mut member = |(place, member): (usize, &Datum)| {
            let own = if let Type::Tuple(kinds) = kind { kinds[place].clone() } else { kind.member() };
            self.constant(member, &own).map(|member| self.as_text(member))
        };
        Ok(match value {
            Datum::List(members) | Datum::Tuple(members) => {
                Expr::Make(kind.clone(), members.iter().enumerate().map(&mut member).collect::<Fit<_>>()?)
            }
            Datum::Number(number) if number.bits() > self.bits() => {
                return Err(Unfit::too_large(words!(
                    "a list holds a number of more than 64 bits",
                    "列表中有超过 64 位的数"
                )));
            }
            Datum::Number(number) => number.clone().into(),
            Datum::Truth(holds) => (*holds).into(),
            Datum::Text(text) => match text[..] {
                [only] if only.is_ascii() => Expr::Char(only),
                _ => Expr::Text(text.iter().collect()),
            },
            Datum::Set(set) => self.members(&self.scope(), &Set::Const(set.clone()))?,
        })
    }

    /// Refuses to take a text apart where a character may be several of the language's units.
    pub(crate) fn require_characters(&self, extent: &Extent) -> Fit<()> {
        let greatest = match self.language {
            Language::Cpp | Language::Rust => 0x7f,
            Language::Java => 0xd7ff,
            Language::Python => char::MAX as i64,
        };
        match extent {
            Extent::Text(_, codes) if !codes.at_most(greatest) => Err(Unfit::because(words!(
                "it takes apart a text with characters that this language holds in several units; Python can",
                "它要拆开字符串，而其中有的字符在该语言里占多个单元；Python 没有这个问题"
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn by_language(&self, python: f64, compiled: f64) -> f64 {
        if self.language == Language::Python { python } else { compiled }
    }

    /// The simple operations that it takes to make a value of `extent` by copying.
    pub(crate) fn copying(&self, extent: &Extent) -> f64 {
        let count = extent.length().mean;
        match (extent, self.language) {
            (Extent::Tuple(members), _) => members.iter().map(|member| self.copying(member)).sum(),
            (Extent::Text(..) | Extent::List(..), Language::Python) => 4.0 + count / 4.0,
            (Extent::Text(..), Language::Cpp) if count <= SHORT_TEXT => 30.0,
            (Extent::Text(..), _) => 80.0 + count / 4.0,
            (Extent::List(..), Language::Java) => 80.0 + count,
            (Extent::List(_, member), _) => 80.0 + count * self.copying(member),
            _ => 1.0,
        }
    }

    /// `value` itself where that is cheap to repeat, and else a variable for it.
    pub(crate) fn held(&mut self, name: &str, value: Expr, block: &mut Block) -> Expr {
        let kind = self.code.kind_of(&value);
        if value.is_leaf() || matches!(value, Expr::Char(_)) || (value.is_place() && !kind.is_scalar()) {
            return value;
        }
        let var = self.code.variable(name, kind);
        block.push(var.be(value));
        var.into()
    }

    /// The value of a function that runs `body` and then gives `result`.
    fn by_function(&mut self, name: &str, mut body: Block, result: impl Into<Expr>) -> Expr {
        let result: Expr = result.into();
        let kind = self.code.kind_of(&result);
        body.push(result.returned());
        Expr::Call(self.code.define(name, "", &[], Some(kind), body), Vec::new())
    }
}

/// The number that `data` is.
fn number(data: &Data) -> Num {
    data.clone().into_num()
}
