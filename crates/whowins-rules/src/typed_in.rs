//! Values that are typed outside a file: numbers, inputs, and the values of params.

use std::collections::BTreeSet;
use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_words::words;

use crate::check::{Checked, Checker, Typed};
use crate::syntax::ast::{Expr, Kind};
use crate::syntax::{Dialect, Parser};
use crate::{Calculator, Data, Datum, Diagnostic, Error, Game, Int, ParamValue, Source, Span, Type};

/// Ample for any number within the limits, and short enough to refuse a huge set quickly.
const STEPS: u64 = 50_000_000;

pub(crate) fn parse<'a>(
    source: &'a Source,
    dialect: Dialect,
    rule: fn(&mut Parser<'a>) -> Checked<Expr>,
) -> Checked<Expr> {
    let mut parser = Parser::new(&source.text, dialect)?;
    let expr = rule(&mut parser)?;
    parser.finish().map(|()| expr)
}

/// Works out a value that depends on nothing. Only the end of the caller's own budget is a stop.
fn constant<T>(
    source: &Arc<Source>,
    budget: &Budget,
    work: impl FnOnce(&mut Calculator) -> Result<T, Error>,
) -> Result<T, Error> {
    let cause = match work(&mut Calculator::new(&[], &budget.with_steps(STEPS))) {
        Err(Error::Input(cause)) => cause,
        Err(Error::Stop(Stop::Steps)) => {
            budget.check()?;
            let whole = Span { start: 0, end: source.text.len() };
            Diagnostic::at(whole, words!("this takes too long to work out", "计算它所需的时间太长"))
                .hint(words!("write something smaller", "请写得小一些"))
        }
        other => return other,
    };
    Err(cause.within(source).into())
}

/// A number as typed on the command line: `1000000`, `1,000,000`, `1e6`, `10^6` or `2^64-1`. It may be negative.
pub fn parse_number(origin: &str, text: &str, budget: &Budget) -> Result<Int, Error> {
    let source = Source::new(origin, text);
    constant(&source, budget, |calculator| {
        let hint = words!(
            "write a number like `1000000`, `1,000,000`, `1e6`, `10^6` or `2^64-1`",
            "数可以写成 `1000000`、`1,000,000`、`1e6`、`10^6` 或 `2^64-1`"
        );
        let expr = parse(&source, Dialect::Number, Parser::expression)
            .map_err(|cause| if text.contains(',') { cause.hint(hint.clone()) } else { cause })?;
        if let Kind::Name(_) = expr.kind {
            return Err(Diagnostic::at(expr.span, words!("`{text}` is not a number", "`{text}` 不是一个数"))
                .hint(hint)
                .into());
        }
        calculator.num(&Checker::new(&source).num(&expr)?)
    })
}

/// A value of that type as a user types it: as in the rules, or more briefly. A list or a set may drop its brackets,
/// as in `4,5,1`, and a text its quotes, in a list too.
pub fn parse_value(origin: &str, text: &str, kind: &Type, budget: &Budget) -> Result<Datum, Error> {
    let is_quoted = text.contains(['"', '“']);

    match kind {
        Type::Number => return parse_number(origin, text, budget).map(Datum::Number),
        Type::Text if !is_quoted => return Ok(Datum::text(text)),
        Type::List(member) | Type::Bag(member) if **member == Type::Text && !is_quoted => {
            return Ok(Datum::list(bare_words(text, ['[', ']']).map(Datum::text)));
        }
        Type::Letters if !is_quoted => {
            let letters: BTreeSet<char> = bare_words(text, ['{', '}']).flat_map(letters_in).collect();
            return Ok(Datum::list(letters.into_iter().map(|letter| Datum::Text([letter].into_iter().collect()))));
        }
        _ => {}
    }
    let source = Source::new(origin, text);
    constant(&source, budget, |calculator| {
        let mut parser = Parser::new(text, Dialect::Number)?;
        let items = parser.list()?;
        parser.finish()?;
        // No one writes a list with `000` in it.  A set takes it for 0.
        if let Some(slip) = parser.slips.pop().filter(|_| *kind != Type::Set) {
            return Err(slip.into());
        }
        calculator.data(&Checker::new(&source).typed_in(items, kind)?)
    })
}

/// The characters of a word, or those from `a` to `z` for `a..z`.
fn letters_in(word: &str) -> Vec<char> {
    match word.chars().collect::<Vec<_>>()[..] {
        [first, '.', '.', last] => (first..=last).collect(),
        ref listed => listed.to_vec(),
    }
}

/// The words between commas or spaces. A shell takes the quotes off `["ab","cd"]`, and leaves the brackets.
fn bare_words(text: &str, [open, close]: [char; 2]) -> impl Iterator<Item = &str> {
    let text = text.trim();
    let inner = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text);
    inner.split([',', '，', ' ', '\n']).filter(|word| !word.is_empty())
}

impl Checker<'_> {
    /// Expressions between commas, as the one value of type `wanted` or as its members.
    fn typed_in(&mut self, mut items: Expr, wanted: &Type) -> Checked<Data> {
        let span = items.span;
        let Kind::Set(members) = &mut items.kind else { return self.typed(&items).map(Typed::into_data) };
        if let [only] = &members[..] {
            match self.value(only)? {
                value if value.kind().joined(wanted).is_some() => return Ok(value.into_data()),
                value @ Typed::Data(Type::List(_), _)
                    if wanted.member().is_none_or(|member| member.member().is_none()) =>
                {
                    return Ok(self.fitted(value, wanted, span)?.1);
                }
                value @ Typed::Set(_) if Type::list(Type::Number).joined(wanted).is_some() => {
                    return Ok(self.as_list(value, span)?.1);
                }

                _ => {}
            }
        }
        let members = std::mem::take(members);
        items.kind = match wanted {
            Type::Letters if members.is_empty() => return Ok(Data::Const(Datum::list([]))),
            Type::Set | Type::Letters => Kind::Set(members),
            Type::Tuple(_) if members.len() > 1 => Kind::Tuple(members),
            _ => Kind::List(members),
        };
        let value = self.typed(&items)?;
        Ok(self.fitted(value, wanted, span)?.1)
    }
}

impl Game {
    /// The value of a param as a user types it: see [`parse_value`]. A set may be `1,4`, `1..5`, `{1, 4}` or nothing.
    pub fn parse_param(&self, index: usize, text: &str, budget: &Budget) -> Result<ParamValue, Error> {
        let param = &self.params[index];
        parse_value(&format!("the value of {}", param.name), text, &param.kind(), budget).map(ParamValue::from)
    }
}
