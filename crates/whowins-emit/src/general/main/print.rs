//! Prints the lines of a case, and what stands between the answers.

use whowins_analysis::Extent;
use whowins_rules::format::{Format, Print};
use whowins_rules::{Data, Function, Node, Outcome, Type as Declared};

use super::Main;
use crate::Fit;
use crate::code::{Block, Code, Expr, Stmt, Term, Type, Var, choice, when};
use crate::lower::{Scope, Visits, Writer};
use crate::terms::arguments_of;

/// What stands before a line. Where that is not always a line break, a variable says what has ended since the last line:
/// 0 before the first, 1 nothing, 2 a case, and 3 a case around that.
pub(super) struct Gaps {
    ended: Option<Var>,
    /// The innermost first.
    separators: Vec<String>,
}

impl Gaps {
    pub fn new(code: &mut Code, format: &Format) -> Gaps {
        let mut separators = Vec::from_iter(format.levels().map(|cases| cases.separator.clone()));
        separators.reverse();
        Gaps { ended: separators.iter().any(|separator| separator != "\n").then(|| code.int("ended")), separators }
    }

    pub fn at_the_start(&self) -> Block {
        Vec::from_iter(self.ended.map(|ended| ended.be(0)))
    }

    pub fn after_case(&self, stage: usize) -> Block {
        let level = self.separators.len() - stage + 2;
        Vec::from_iter(self.ended.map(|ended| when(ended.above(0).and(ended.below(level)), [ended.set(level)])))
    }

    pub fn at_the_end(&self) -> Block {
        Vec::from_iter(self.ended.map(|ended| when(ended.above(0), [printing("\n")])))
    }

    fn around(&self, line: Block) -> Block {
        let Some(ended) = self.ended else { return [line, vec![printing("\n")]].concat() };
        let gap = (2..)
            .zip(&self.separators)
            .fold(Expr::from("\n"), |other, (level, own)| choice(ended.equals(level), own.as_str(), other));
        [vec![when(ended.above(0), [printing(gap)]), ended.set(1)], line].concat()
    }
}

fn printing(item: impl Into<Expr>) -> Stmt {
    Stmt::Print(vec![item.into()])
}

/// With neighbouring prints, and neighbouring literals in them, made one.
fn merged(block: Block) -> Block {
    let mut all = Vec::new();
    for stmt in block {
        let (Stmt::Print(more), Some(Stmt::Print(items))) = (&stmt, all.last_mut()) else {
            all.push(stmt);
            continue;
        };
        for item in more {
            match (items.last_mut(), item) {
                (Some(Expr::Text(before)), Expr::Text(after)) => *before += after,
                _ => items.push(item.clone()),
            }
        }
    }
    all
}

/// A line that is being written.
struct Line<'p> {
    players: &'p [String; 2],
    /// Whether it has an item yet. That is known as it is written, unless it starts with a list: then `flag` tells.
    has_item: Expr,
    flag: Var,
    /// How many loops over lists are open.
    loops: usize,
}

impl Line<'_> {
    fn space(&mut self) -> Block {
        let mut block = match self.has_item {
            Expr::Bool(has_item) => Vec::from_iter(has_item.then(|| printing(" "))),
            _ => vec![when(self.flag, [printing(" ")])],
        };
        if self.loops == 0 {
            self.has_item = true.into();
        } else if self.has_item != true.into() {
            block.push(self.flag.set(true));
        }
        block
    }

    /// A text is printed piece by piece, so that none is put together first.
    fn pieces(writer: &mut Writer<'_>, scope: &Scope, text: &Data) -> Fit<Block> {
        if let Some(both) = arguments_of(text, Function::Concat) {
            return Ok([Line::pieces(writer, scope, &both[0])?, Line::pieces(writer, scope, &both[1])?].concat());
        }
        if let Data::If(test, yes, no) = text {
            let yes = merged(Line::pieces(writer, &scope.given(test, true), yes)?);
            let no = merged(Line::pieces(writer, &scope.given(test, false), no)?);
            let test = writer.cond(scope, test)?;
            return Ok(match (&yes[..], &no[..]) {
                ([Stmt::Print(a)], [Stmt::Print(b)])
                    if a.len() + b.len() == 2 && a[0].is_wording() && b[0].is_wording() =>
                {
                    vec![printing(choice(test, a[0].clone(), b[0].clone()))]
                }
                _ => vec![Stmt::If(test, yes, no)],
            });
        }
        Ok(vec![printing(writer.whole(scope, arguments_of(text, Function::Str).map_or(text, |number| &number[0]))?)])
    }

    fn item(&mut self, writer: &mut Writer<'_>, scope: &Scope, kind: &Declared, item: &Data) -> Fit<Block> {
        if *kind == Declared::Text {
            return Ok([self.space(), Line::pieces(writer, scope, item)?].concat());
        }
        let value = writer.whole(scope, item)?;
        Ok(self.value(writer, kind, value, &scope.facts.extent(item)))
    }

    fn value(&mut self, writer: &mut Writer<'_>, kind: &Declared, value: Expr, extent: &Extent) -> Block {
        let mut block = Vec::new();
        let needs_name =
            !matches!(kind, Declared::Number | Declared::Plies | Declared::Text | Declared::Truth | Declared::Player);
        let value = if needs_name { writer.held("item", value, &mut block) } else { value };
        let word = match (kind, writer.code.kind_of(&value)) {
            (Declared::Tuple(kinds), _) => {
                for (place, own) in kinds.iter().enumerate() {
                    block.extend(self.value(writer, own, value.clone().field(place), &extent.member_at(Some(place))));
                }
                return block;
            }
            (_, Type::List(own)) => {
                let member = writer.code.variable("member", *own);
                if self.has_item == false.into() {
                    self.has_item = self.flag.into();
                }
                self.loops += 1;
                let round =
                    self.value(writer, &kind.member().unwrap_or(Declared::Any), member.into(), &extent.member());
                self.loops -= 1;
                block.push(member.each(value, extent.length().mean, merged(round)));
                return block;
            }
            (Declared::Truth, _) => choice(value, "true", "false"),
            (Declared::Player, _) => choice(value.equals(0), self.players[0].as_str(), self.players[1].as_str()),
            (Declared::Outcome, _) => {
                let or_else = |outcome: Outcome, other: Expr| {
                    choice(value.clone().equals(outcome as usize), outcome.word(), other)
                };
                or_else(Outcome::Win, or_else(Outcome::Lose, Outcome::Draw.word().into()))
            }
            _ => value,
        };
        [block, self.space(), vec![printing(word)]].concat()
    }
}

impl Main<'_, '_> {
    pub(super) fn print(&mut self, lines: &[Print]) -> Fit<Block> {
        let Main { givens, writer, scope, gaps, .. } = self;
        let mut block = Vec::new();
        for Print { items, clauses, is_choice, .. } in lines {
            let is_printed = writer.code.variable("is_printed", Type::Bool);
            let within = Vec::from_iter(items.iter().map(|(_, item)| Node::Data(item)));
            block.push(is_printed.be(false));
            block.extend(writer.bindings(scope, clauses, &within, Visits::InOrder, &mut |writer, inside| {
                let flag = writer.code.variable("has_item", Type::Bool);
                let mut line = Line { players: &givens.own().players, has_item: false.into(), flag, loops: 0 };
                let mut body = vec![flag.be(false)];
                for (kind, item) in items {
                    body.extend(line.item(writer, inside, kind, item)?);
                }
                let body = merged(gaps.around(body));
                Ok(if *is_choice {
                    vec![when(is_printed.negated(), [body, vec![is_printed.set(true)]].concat())]
                } else {
                    body
                })
            })?);
        }
        Ok(block)
    }
}
