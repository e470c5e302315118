//! The expression grammar, by precedence climbing.
//!
//! It also bounds the height of every tree, and so every later recursion over one.

use whowins_words::words;

use super::Token;
use super::ast::{Clause, Expr, Kind, Pattern, Relation};
use super::number::Commas;
use super::parser::{Parsed, Parser, code, like};
use crate::expr::Level;
use crate::limits::{MAX_CLAUSES, MAX_DEPTH};
use crate::{BinOp, CmpOp, Diagnostic, Span};

const CHOICE: &str = "if n > 0 then 1 else 2";
const LOOP: &str = "for k in 1..3";

/// What stands between braces or square brackets.
enum Members {
    Listed(Vec<Expr>),
    Given(Box<Expr>, Vec<Clause>),
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.binding(Level::If)
    }

    /// Expressions between commas, as in `--set takes=1,4`.
    pub fn list(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let items = if *self.peek(0) == Token::End { Vec::new() } else { self.items()? };
        self.node(Kind::Set(items), start)
    }

    pub(super) fn items(&mut self) -> Parsed<Vec<Expr>> {
        self.with_commas(Commas::Separate, |this| this.separated(Parser::expression))
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn binding(&mut self, least: Level) -> Parsed<Expr> {
        let levels_above = self.open_expressions - self.open_brackets;
        if levels_above > MAX_DEPTH || self.open_brackets > MAX_DEPTH {
            return Err(crate::check::too_deep(self.span()));
        }
        self.open_expressions += 1;
        let start = self.span();
        let mut left = self.prefix()?;
        while self.eat("[") {
            let kind = self.with_commas(Commas::Separate, |this| this.subscript(left))?;
            left = self.node(kind, start)?;
        }
        while let Some(level) = self.operator().filter(|&level| level >= least) {
            let kind = self.infix(left, level)?;
            left = self.node(kind, start)?;
        }
        self.open_expressions -= 1;
        Ok(left)
    }

    fn operator(&self) -> Option<Level> {
        let Token::Sign(sign) = self.peek(0) else { return None };
        Some(match *sign {
            "or" => Level::Or,
            "and" => Level::And,
            "upto" => Level::Upto,
            ".." => Level::Range,
            _ if self.relation().is_some() => Level::Compare,
            _ => BinOp::from_sign(sign)?.level(),
        })
    }

    fn relation(&self) -> Option<Relation> {
        match (self.peek(0), self.peek(1)) {
            (Token::Sign("in"), _) => Some(Relation::In),
            (Token::Sign("not"), Token::Sign("in")) => Some(Relation::NotIn),
            (Token::Sign(sign), _) => CmpOp::ALL.into_iter().find(|op| op.sign() == *sign).map(Relation::Compare),
            _ => None,
        }
    }

    fn infix(&mut self, left: Expr, level: Level) -> Parsed<Kind> {
        if level == Level::Compare {
            let mut links = Vec::new();
            while let Some(relation) = self.relation() {
                self.eat("not");
                self.advance();
                links.push((relation, self.binding(level.tighter())?));
            }
            return Ok(Kind::Chain(Box::new(left), links));
        }
        if matches!(level, Level::Or | Level::And) {
            let mut items = vec![left];
            while self.eat(if level == Level::Or { "or" } else { "and" }) {
                items.push(self.binding(level.tighter())?);
            }
            return Ok(if level == Level::Or { Kind::Or(items) } else { Kind::And(items) });
        }
        let op = if let Token::Sign(sign) = self.peek(0) { BinOp::from_sign(sign) } else { None };
        self.advance();
        let right = self.binding(if level == Level::Power { Level::Negate } else { level.tighter() })?;
        if level == Level::Range && self.eat_word("by") {
            return Ok(Kind::Stepped(Box::new([left, right, self.binding(level.tighter())?])));
        }
        let left = Box::new(left);
        let right = Box::new(right);
        Ok(match op {
            Some(op) => Kind::Binary(op, left, right),
            None if level == Level::Upto => Kind::Upto(left, right),
            None => Kind::Range(left, right),
        })
    }

    fn prefix(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let token = self.peek(0).clone();
        let kind = match token {
            Token::Word(_) => self.name_or_call()?,
            Token::Number(value) => Kind::Number(self.number(value)?),
            Token::Text(text) => {
                self.advance();
                Kind::Text(text)
            }
            _ if self.eat("true") => Kind::Truth(true),
            _ if self.eat("false") => Kind::Truth(false),
            _ if self.eat("turn") => Kind::Turn,
            _ if self.eat("-") => Kind::Negate(Box::new(self.binding(Level::Negate)?)),
            _ if self.eat("not") => Kind::Not(Box::new(self.binding(Level::Not)?)),
            _ if self.eat("if") => self.choice()?,
            _ if self.eat("{") => self.with_commas(Commas::Separate, Parser::braces)?,
            _ if self.eat("[") => self.with_commas(Commas::Separate, Parser::brackets)?,
            _ if self.eat("(") => {
                self.open_brackets += 1;
                let mut items = self.items()?;
                self.open_brackets -= 1;
                self.expect(")", "(a - 1, b)")?;
                if items.len() == 1 {
                    return Ok(Expr { span: self.since(start), ..items.remove(0) });
                }
                Kind::Tuple(items)
            }

            Token::Sign("=" | "<" | ">") => {
                return Err(self.expected(
                    words!("an expression", "表达式"),
                    words!("the comparisons are `== != < <= > >=`", "比较运算符有 `== != < <= > >=`"),
                ));
            }
            _ => {
                return Err(self.expected(
                    words!("an expression", "表达式"),
                    words!("a number, a name or a bracket is missing here", "这里缺少数、名字或括号"),
                ));
            }
        };
        self.node(kind, start)
    }

    fn name_or_call(&mut self) -> Parsed<Kind> {
        let name = self.name("n")?;
        if !self.eat("(") {
            return Ok(Kind::Name(name.text));
        }
        let start = self.span();
        let mut arguments = if self.sees(")") { Vec::new() } else { self.items()? };
        if self.sees("for") && arguments.len() == 1 {
            let clauses = self.with_commas(Commas::Group, Parser::clauses)?;
            let comprehension = Kind::ListComprehension(Box::new(arguments.remove(0)), clauses);
            arguments.push(self.node(comprehension, start)?);
        }
        self.expect(")", "max(a, b)")?;
        Ok(Kind::Call(name, arguments))
    }

    fn choice(&mut self) -> Parsed<Kind> {
        let condition = self.expression()?;
        self.expect("then", CHOICE)?;
        let yes = self.expression()?;
        self.expect("else", CHOICE)?;
        Ok(Kind::If(Box::new([condition, yes, self.expression()?])))
    }

    fn braces(&mut self) -> Parsed<Kind> {
        Ok(match self.members("}", ["{1, 3, 7..9}", "{d * d for d in 1..9 if d != 5}"])? {
            Members::Listed(items) => Kind::Set(items),
            Members::Given(item, clauses) => Kind::SetComprehension(item, clauses),
        })
    }

    fn brackets(&mut self) -> Parsed<Kind> {
        Ok(match self.members("]", ["[1, 3, 3]", "[x - 1 for x in a if x > 1]"])? {
            Members::Listed(items) => Kind::List(items),
            Members::Given(item, clauses) => Kind::ListComprehension(item, clauses),
        })
    }

    fn members(&mut self, closer: &str, [listed, given]: [&str; 2]) -> Parsed<Members> {
        let mut items = Vec::new();
        while !self.sees(closer) {
            let item = self.expression()?;
            if items.is_empty() && (self.sees("for") || self.sees("if")) {
                let clauses = self.with_commas(Commas::Group, Parser::clauses)?;
                self.expect(closer, given)?;
                return Ok(Members::Given(Box::new(item), clauses));
            }
            items.push(item);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(closer, listed)?;
        Ok(Members::Listed(items))
    }

    /// What follows the `[` after `whole`: an index or a slice.
    fn subscript(&mut self, whole: Expr) -> Parsed<Kind> {
        let end =
            |this: &mut Self| if this.sees(":") || this.sees("]") { Ok(None) } else { this.expression().map(Some) };
        let whole = Box::new(whole);
        let kind = match (end(self)?, self.eat(":")) {
            (Some(index), false) => Kind::Index(whole, Box::new(index)),
            (None, false) => return Err(self.expected(words!("an index", "下标"), like("a[0]"))),
            (from, true) => {
                let to = end(self)?;
                let step = if self.eat(":") { end(self)? } else { None };
                Kind::Slice(whole, Box::new([from, to, step]))
            }
        };
        if self.sees(",") {
            return Err(self.expected(
                code("]"),
                words!("each index has its own brackets: `grid[r][c]`", "每个下标各用一对方括号：`grid[r][c]`"),
            ));
        }
        self.expect("]", "a[i:j]").map(|()| kind)
    }

    /// `k`, `(u, v)` or `u, v`.
    fn pattern(&mut self, depth: usize) -> Parsed<Pattern> {
        if depth > MAX_DEPTH {
            return Err(crate::check::too_deep(self.span()));
        }
        let start = self.span();
        let mut members = self.separated(|this| {
            if !this.eat("(") {
                return this.name(LOOP).map(Pattern::Name);
            }
            let inner = this.pattern(depth + 1)?;
            this.expect(")", "for (u, v) in edges").map(|()| inner)
        })?;
        Ok(if members.len() == 1 { members.remove(0) } else { Pattern::Members(members, self.since(start)) })
    }

    pub(super) fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            let start = self.span();
            if self.eat("for") {
                let pattern = self.pattern(0)?;
                if !self.eat("in") {
                    return Err(self.expected(code("in"), like(LOOP)));
                }
                clauses.push(Clause::For(pattern, self.expression()?));
            } else if self.eat("if") {
                clauses.push(Clause::If(self.expression()?));
            } else {
                return Ok(clauses);
            }
            if clauses.len() > MAX_CLAUSES {
                let message = words!(
                    "too many clauses: the limit is {MAX_CLAUSES} in a run",
                    "子句太多了：最多连写 {MAX_CLAUSES} 个"
                );
                return Err(
                    Diagnostic::at(start, message).hint(words!("join conditions with `and`", "用 `and` 把条件连起来"))
                );
            }
        }
    }

    pub(super) fn node(&self, kind: Kind, start: Span) -> Parsed<Expr> {
        let depth = kind.depth();
        if depth > MAX_DEPTH {
            return Err(crate::check::too_deep(self.span()));
        }
        Ok(Expr { kind, span: self.since(start), depth })
    }
}
