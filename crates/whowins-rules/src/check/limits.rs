//! The `limits` lines: that each limit suits the type of what it bounds, and uses only what stands to its left.

use std::collections::HashSet;

use whowins_words::{Words, words};

use super::fields::Reading;
use super::{Checked, Checker, Typed};
use crate::format::{Allowed, FurtherLimit, Limit, Measure, Slot};
use crate::syntax::ast::{self, Expr, Kind, Line, Statement};
use crate::{Diagnostic, Type};

fn holds_numbers(kind: &Type) -> bool {
    kind.holds(&|part| matches!(part, Type::Number | Type::Set))
}

fn holds_characters(kind: &Type) -> bool {
    kind.holds(&|part| matches!(part, Type::Text | Type::Letters))
}

/// The members of the tuples that a value is, or is a list of.
fn columns_of(kind: &Type) -> Option<&[Type]> {
    match kind {
        Type::Tuple(members) => Some(members),
        Type::List(member) => columns_of(member),
        _ => None,
    }
}

/// That there is a length at `depth` in a value of that type.
fn require_length(limit: &ast::Limit, kind: &Type, depth: usize) -> Checked<()> {
    let measured =
        (0..depth).try_fold(kind, |outer, _| if let Type::List(member) = outer { Some(&**member) } else { None });
    if matches!(measured, Some(Type::Text | Type::List(_) | Type::Set | Type::Letters)) {
        return Ok(());
    }
    let name = &limit.name.text;
    let (whose, hint) = match depth {
        0 => (
            words!("it has", "它"),
            words!(
                "bound it by `{name} in 1..9`; to bound the parts in `{name}[k]`, bound `k`",
                "用 `{name} in 1..9` 限制它；要限制 `{name}[k]` 的部分数，请限制 `k`"
            ),
        ),
        _ => (
            words!("its members have", "它的元素"),
            words!("for its own length, write `len({name})`", "它本身的长度写成 `len({name})`"),
        ),
    };
    let message = words!("`{name}` is {}, so {whose} no length", "`{name}` 是{}，所以{whose}没有长度", kind.in_words());
    Err(Diagnostic::at(limit.name.span, message).hint(hint))
}

impl Checker<'_> {
    /// What `written` allows in a value of that type. `subject` names the value.
    fn allowed(&mut self, written: &Expr, kind: &Type, subject: &Words) -> Checked<Allowed> {
        let mismatch = |cause: Words, hint: Words| {
            Diagnostic::at(
                written.span,
                words!("{cause}, and {subject} is {}", "{cause}，而{subject}是{}", kind.in_words()),
            )
            .hint(hint)
        };
        if let Kind::Tuple(items) = &written.kind {
            let Some(columns) = columns_of(kind).filter(|columns| columns.len() == items.len()) else {
                let hint = words!(
                    "give one range or string for each member of a tuple; a list of numbers takes one: `1..9`",
                    "给元组的每个元素各写一个范围或字符串；数的列表只需要一个：`1..9`"
                );
                return Err(mismatch(words!("this bounds {} columns", "这里限制了 {} 列", items.len()), hint));
            };
            let own = |(item, column)| self.allowed(item, column, &words!("this column", "这一列"));
            return items.iter().zip(columns).map(own).collect::<Checked<_>>().map(Allowed::Columns);
        }
        match self.typed(written)? {
            Typed::Data(Type::Text | Type::Letters, characters) if holds_characters(kind) => {
                Ok(Allowed::Characters(characters))
            }
            Typed::Data(Type::Text | Type::Letters, _) => Err(mismatch(
                words!("this bounds characters", "这里限制的是字符"),
                words!("bound numbers by a range, like `0..9`", "数要用范围来限制，如 `0..9`"),
            )),
            _ if holds_numbers(kind) => self.range(written).map(|(low, high)| Allowed::Numbers(low, high)),
            _ => {
                let hint = words!(
                    r#"give its characters, as in `s in "01"` or `s in "a".."z"`; a length is `len(s) in 1..9`"#,
                    "请给出它的字符，如 `s in \"01\"` 或 `s in \"a\"..\"z\"`；长度写成 `len(s) in 1..9`"
                );
                Err(mismatch(words!("this bounds no characters", "这里没有限制字符"), hint))
            }
        }
    }

    fn limit(&mut self, reading: &Reading<'_>, limit: &ast::Limit) -> Checked<FurtherLimit> {
        let &ast::Limit { ref name, length_depth, is_total, ref allowed, span } = limit;
        let slot = reading.find(&name.text).ok_or_else(|| {
            reading.unknown(
                name,
                words!("a count needs a `read` or `cases` line that reads it", "数量需要由 `read` 或 `cases` 行读入"),
            )
        })?;
        let kind = reading.kind(slot);
        if let Some(depth) = length_depth {
            require_length(limit, &kind, depth)?;
        } else if is_total && !holds_numbers(&kind) {
            let message = words!("`{}` is {}, so it has no total", "`{}` 是{}，不能求总和", name.text, kind.in_words());
            let hint = words!(
                "for the sum of its lengths, write `total(len({}))`",
                "长度之和写成 `total(len({}))`",
                name.text
            );
            return Err(Diagnostic::at(name.span, message).hint(hint));
        }
        let allowed = if is_total || length_depth.is_some() {
            self.range(allowed).map(|(low, high)| Allowed::Numbers(low, high))?
        } else {
            self.allowed(allowed, &kind, &words!("`{}`", " `{}` ", name.text))?
        };
        Ok(FurtherLimit {
            slot,
            measure: length_depth.map_or(Measure::Contents, Measure::Length),
            is_total,
            allowed,
            span,
        })
    }

    /// The limits on numbers, and all the others. No input or count is in scope yet.
    pub(super) fn limits(&mut self, reading: &Reading<'_>, lines: &[Line]) -> Checked<(Vec<Limit>, Vec<FurtherLimit>)> {
        let written =
            || lines.iter().flat_map(|line| if let Statement::Limits(own) = &line.statement { &own[..] } else { &[] });
        // A count without a limit of its own has no place to stand, so any limit may use it.
        let bounded: HashSet<&str> = written().filter(|limit| !limit.is_total).map(|limit| &*limit.name.text).collect();
        for (index, name) in reading.counts.iter().enumerate() {
            if !bounded.contains(name.as_str()) && !self.is_in_scope(name) {
                self.assume(name, reading.value(Slot::Count(index)));
            }
        }
        let mut limits = Vec::new();
        let mut further = Vec::new();
        let mut seen = HashSet::new();
        for own in written() {
            let limit = self.limit(reading, own)?;
            let FurtherLimit { slot, measure, is_total, span, .. } = limit;
            let is_on_characters = matches!(limit.allowed, Allowed::Characters(_));
            if !seen.insert((slot, measure, is_total, is_on_characters)) {
                let message = words!("`{}` has two limits", "`{}` 有两个数据范围", own.name.text);
                return Err(Diagnostic::at(own.name.span, message).hint(words!("keep one", "只保留一个")));
            }
            match limit.allowed {
                Allowed::Numbers(low, high) if measure == Measure::Contents && !is_total => {
                    limits.push(Limit { slot, low, high, span });
                }
                _ => further.push(limit),
            }
            if !is_total {
                self.assume(&own.name.text, reading.value(slot));
            }
        }
        Ok((limits, further))
    }
}
