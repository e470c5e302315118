//! Prints expressions, with the brackets and the casts that each language needs.
//!
//! A list of four forms is for C++, Java, Python and Rust, and has `@` for what is filled in.

use whowins_rules::CmpOp;

use super::file::Printer;
use super::{Builtin, Cell, Expr, Func, Op, Type, Unary, Var};
use crate::Language::{Cpp, Java, Python, Rust};

/// How tightly text binds. The languages disagree about bit operations, so those always get brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

impl Printer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        self.operand(expr, Level::Choice)
    }

    /// In brackets, unless it binds as tightly as `least`.
    pub(super) fn operand(&mut self, expr: &Expr, least: Level) -> String {
        let (text, level) = self.render(expr);
        if level < least { format!("({text})") } else { text }
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> String {
        items.iter().map(|item| self.expr(item)).collect::<Vec<_>>().join(", ")
    }

    /// Whether the compiler takes it for 64 bits. Small literals and tables' entries have only 32.
    pub(super) fn is_word(&self, expr: &Expr) -> bool {
        match expr {
            _ if self.language == Python => true,
            Expr::Int(value) => value.bits() > 31,
            Expr::Index(var, _) => {
                self.language == Rust
                    || matches!(self.code[*var].kind, Type::List(_) | Type::Memo { .. } | Type::Array(Cell::Word))
            }
            Expr::Unary(Unary::Neg, a) => self.is_word(a),
            Expr::Builtin(Builtin::Key, key, _) => self.is_word(&key[0]),
            Expr::Builtin(Builtin::Ord, ..) => self.language == Rust,
            Expr::Unary(Unary::Popcount, _) => self.language == Rust,
            Expr::Choice(_, a, b) => self.is_word(a) || self.is_word(b),
            _ => true,
        }
    }

    /// As an operand of 64 bits.
    pub(super) fn word(&mut self, expr: &Expr, least: Level) -> String {
        match (expr, self.language) {
            _ if self.is_word(expr) => self.operand(expr, least),
            (Expr::Int(value), _) if !value.is_negative() => format!("{value}{}", self.suffix()),
            (_, Rust) if least == Level::Choice => format!("{} as i64", self.operand(expr, Level::Prefix)),
            (_, Rust) => format!("({} as i64)", self.operand(expr, Level::Prefix)),
            _ => format!("({}) {}", self.type_name(&Type::Int), self.operand(expr, Level::Atom)),
        }
    }

    fn suffix(&self) -> &'static str {
        self.pick(["LL", "L", "", "i64"])
    }

    /// An index into an array.
    pub(super) fn subscript(&mut self, index: &Expr) -> String {
        match self.language {
            _ if matches!(index, Expr::Int(_)) => self.expr(index),
            Java if self.is_word(index) => format!("(int) {}", self.operand(index, Level::Atom)),
            Rust => format!("{} as usize", self.operand(index, Level::Atom)),
            _ => self.expr(index),
        }
    }

    pub(super) fn key(&mut self, parts: &[Expr]) -> String {
        let listed = parts.iter().map(|part| self.word(part, Level::Choice)).collect::<Vec<_>>().join(", ");
        match self.language {
            _ if parts.len() == 1 => listed,
            Cpp => format!("{{{{{listed}}}}}"),
            Java => self.needing("java.util.Arrays", format!("Arrays.asList({listed})")),
            Python => format!("({listed})"),
            Rust => format!("[{listed}]"),
        }
    }

    /// A variable, or its entry at these indices.
    pub(super) fn place(&mut self, var: Var, indices: &[Expr]) -> String {
        indices.iter().fold(self.names.of(var).to_owned(), |text, index| format!("{text}[{}]", self.subscript(index)))
    }

    fn entry(&mut self, var: Var, indices: &[Expr]) -> (String, Level) {
        let name = self.names.of(var).to_owned();
        let code = self.code;
        let text = match (&code[var].kind, self.language) {
            (Type::Memo { .. }, Cpp | Python) => format!("{name}[{}]", self.key(indices)),
            (Type::Memo { .. }, Java) => format!("{name}.get({})", self.key(indices)),
            (Type::Memo { .. }, Rust) => format!("{name}[&{}]", self.borrowed_key(indices)),
            (Type::List(_) | Type::Text | Type::Array(_), _) => return self.member(&var.into(), &indices[0]),
            (Type::Letters(_), Java) => format!("{name}.charAt({})", self.subscript(&indices[0])),
            (Type::Letters(_), Python) => format!("ord({})", self.place(var, indices)),
            (Type::Letters(_), Rust) => format!("i64::from({})", self.place(var, indices)),
            _ => self.place(var, indices),
        };
        (text, Level::Atom)
    }

    fn borrowed_key(&mut self, parts: &[Expr]) -> String {
        if let [only] = parts { self.word(only, Level::Atom) } else { self.key(parts) }
    }

    pub(super) fn call(&mut self, func: Func, arguments: &[Expr]) -> String {
        let code = self.code;
        let mut listed = Vec::new();
        let captures: Vec<Expr> = self.captures(func).into_iter().map(Expr::Var).collect();
        for (&param, argument) in self.parameters(func).iter().zip(arguments.iter().chain(&captures)) {
            let is_changed = self.language == Rust && !code[param].kind.is_scalar() && self.writes(func, param);
            listed.push(match argument {
                Expr::Var(var) if is_changed && !self.borrowed.contains(var) => format!("&mut {}", self.expr(argument)),
                _ => self.lent(argument),
            });
        }
        format!("{}({})", self.names.of_function(func), listed.join(", "))
    }

    fn render(&mut self, expr: &Expr) -> (String, Level) {
        let text = match expr {
            Expr::Int(value) => {
                let suffix = if value.bits() > 31 { self.suffix() } else { "" };
                return (format!("{value}{suffix}"), if value.is_negative() { Level::Prefix } else { Level::Atom });
            }
            Expr::Bool(value) if self.language == Python => if *value { "True" } else { "False" }.to_owned(),
            Expr::Bool(value) => value.to_string(),
            Expr::Char(character) => self.character(*character),
            Expr::Text(words) => self.text_value(words),
            Expr::Var(var) => self.names.of(*var).to_owned(),
            Expr::Unary(op, a) => return self.unary(*op, a),
            Expr::Binary(Op::Compare(op), a, b) if !self.code.kind_of(a).is_scalar() => {
                return self.compare_data(*op, a, b);
            }
            Expr::Binary(op, a, b) => return self.binary(*op, a, b),
            Expr::Choice(test, yes, no) => return (self.choice(test, yes, no, Self::given_away), Level::Choice),
            Expr::Index(var, indices) => return self.entry(*var, indices),
            Expr::Has(var, parts) => {
                let name = self.names.of(*var).to_owned();
                match self.language {
                    Cpp => format!("{name}.count({})", self.key(parts)),
                    Java => format!("{name}.containsKey({})", self.key(parts)),
                    Python => return (format!("{} in {name}", self.key(parts)), Level::Compare),
                    Rust => format!("{name}.contains_key(&{})", self.borrowed_key(parts)),
                }
            }
            Expr::Builtin(builtin, operands, _) => return self.builtin(builtin, operands),
            Expr::Call(func, arguments) => self.call(*func, arguments),
            Expr::Items(items) => self.items(items),
            Expr::Zeros(count) => {
                let forms = [
                    "std::vector<long long>(@)",
                    "new ArrayList<Long>(Collections.nCopies(@, 0L))",
                    "[0] * (@)",
                    "vec![0i64; @]",
                ];
                let text = self.pick(forms).replace('@', &self.subscript(count));
                self.needing(self.pick(["", "java.util.Collections", "", ""]), text)
            }
            Expr::Make(kind, members) => self.make(kind, members),
        };
        (text, Level::Atom)
    }

    fn items(&mut self, items: &[Expr]) -> String {
        // C++ needs one type for them all, and Rust needs to be told of one.
        let words = items.iter().filter(|item| self.is_word(item)).count();
        let item = |(index, item): (usize, &Expr)| match self.language {
            Cpp if words > 0 || !items.iter().all(Expr::is_leaf) => self.word(item, Level::Choice),
            Rust if words == 0 && index == 0 => self.word(item, Level::Choice),
            _ => self.expr(item),
        };
        let listed = items.iter().enumerate().map(item).collect::<Vec<_>>().join(", ");
        match self.language {
            Cpp => format!("{{{listed}}}"),
            Java => format!("new long[] {{{listed}}}"),
            Python if items.len() > 1 => format!("({listed})"),
            Python | Rust => format!("[{listed}]"),
        }
    }

    /// Each branch is printed by `branch`.
    pub(super) fn choice(
        &mut self,
        test: &Expr,
        yes: &Expr,
        no: &Expr,
        branch: fn(&mut Self, &Expr) -> String,
    ) -> String {
        let is_nested = |side: &Expr| matches!(side, Expr::Choice(..));
        let test = self.operand(test, if self.language == Rust { Level::Choice } else { Level::Or });
        let (first, second) = (branch(self, yes), branch(self, no));
        let first = if is_nested(yes) && self.language != Rust { format!("({first})") } else { first };
        match self.language {
            Cpp | Java => format!("{test} ? {first} : {second}"),
            Python => format!("{first} if {test} else {second}"),
            Rust if is_nested(no) => format!("if {test} {{ {first} }} else {second}"),
            Rust => format!("if {test} {{ {first} }} else {{ {second} }}"),
        }
    }

    fn unary(&mut self, op: Unary, a: &Expr) -> (String, Level) {
        // Each form has `@` for its operand, and names the header that it needs.
        let (forms, needs) = match op {
            Unary::Not if self.language == Python => {
                return (format!("not {}", self.operand(a, Level::Atom)), Level::Not);
            }
            Unary::Not => return (format!("!{}", self.operand(a, Level::Atom)), Level::Prefix),
            Unary::Neg => return (format!("-{}", self.operand(a, Level::Atom)), Level::Prefix),
            Unary::Abs => (["std::llabs(@)", "Math.abs(@)", "abs(@)", "i64::abs(@)"], ["cstdlib", "", "", ""]),
            Unary::Popcount => (
                [
                    "int(std::bitset<64>(@).count())",
                    "Long.bitCount(@)",
                    "bin(@).count(\"1\")",
                    "i64::from(i64::count_ones(@))",
                ],
                ["bitset", "", "", ""],
            ),
            Unary::Root if self.language == Rust => {
                return (format!("({} as f64).sqrt() as i64", self.operand(a, Level::Atom)), Level::Bits);
            }
            Unary::Root => (
                ["std::llround(std::sqrt(@))", "Math.round(Math.sqrt(@))", "math.isqrt(@)", ""],
                ["cmath", "", "math", ""],
            ),
            Unary::Widen => {
                (["wide(@)", "BigInteger.valueOf(@)", "(@)", "i128::from(@)"], ["wide", "java.math.BigInteger", "", ""])
            }
            Unary::Narrow if self.language == Rust => {
                return (format!("{} as i64", self.operand(a, Level::Atom)), Level::Bits);
            }
            Unary::Narrow => (["static_cast<long long>(@)", "@.longValue()", "(@)", ""], [""; 4]),
        };
        let operand = if self.language == Cpp { self.expr(a) } else { self.word(a, Level::Choice) };
        (self.needing(self.pick(needs), self.pick(forms).replace('@', &operand)), Level::Atom)
    }

    /// C++ needs one type for both operands, and Java needs one of them to have 64 bits.
    fn extreme(&mut self, name: &str, a: &Expr, b: &Expr) -> String {
        let is_narrow_term = |side: &Expr| !self.is_word(side) && !side.is_leaf();
        let names_type = self.language == Cpp && (is_narrow_term(a) || is_narrow_term(b));
        let casts_operands = match self.language {
            Cpp => !names_type,
            Java => !self.is_word(a) && !self.is_word(b),
            Python | Rust => false,
        };
        let space = self.pick(["std::", "Math.", "", "i64::"]);
        let type_argument = if names_type { "<long long>" } else { "" };
        let [a, b] = [a, b].map(|side| if casts_operands { self.word(side, Level::Choice) } else { self.expr(side) });
        self.needing(self.pick(["algorithm", "", "", ""]), format!("{space}{name}{type_argument}({a}, {b})"))
    }

    fn binary(&mut self, op: Op, a: &Expr, b: &Expr) -> (String, Level) {
        let python = self.language == Python;
        // The method is that of Java's `BigInteger`.
        let (sign, level, method) = match op {
            Op::Add => ("+", Level::Sum, "add"),
            Op::Sub => ("-", Level::Sum, "subtract"),
            Op::Mul => ("*", Level::Product, "multiply"),
            Op::Div => (if python { "//" } else { "/" }, Level::Product, "divide"),
            Op::Mod => ("%", Level::Product, "remainder"),
            Op::Pow => ("**", Level::Prefix, ""),
            Op::Shl => ("<<", Level::Bits, ""),
            Op::Shr => (">>", Level::Bits, ""),
            Op::BitAnd => ("&", Level::Bits, ""),
            Op::BitOr => ("|", Level::Bits, ""),
            Op::BitXor => ("^", Level::Bits, ""),
            Op::Compare(test) => (CmpOp::sign(test), Level::Compare, "compareTo"),
            Op::And => (if python { "and" } else { "&&" }, Level::And, ""),
            Op::Or => (if python { "or" } else { "||" }, Level::Or, ""),
            Op::Gcd => {
                let text = format!("math.gcd({}, {})", self.expr(a), self.expr(b));
                return (self.needing("math", text), Level::Atom);
            }
            Op::Min => return (self.extreme("min", a, b), Level::Atom),
            Op::Max => return (self.extreme("max", a, b), Level::Atom),
        };
        if self.language == Java && a.is_wide() {
            let call = format!("{}.{method}({})", self.expr(a), self.expr(b));
            return if level == Level::Compare { (format!("{call} {sign} 0"), level) } else { (call, Level::Atom) };
        }
        let chains =
            |side: &Expr| matches!(side, Expr::Binary(inner, ..) if *inner == op && !matches!(op, Op::Shl | Op::Shr));
        let (left, right) = match level {
            Level::Or | Level::And => [a, b].map(|side| if chains(side) { level } else { Level::Not }).into(),
            Level::Compare => (Level::Sum, Level::Sum),
            Level::Bits => (if chains(a) { level } else { Level::Prefix }, Level::Prefix),
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Prefix),
            _ => (Level::Atom, Level::Atom),
        };
        // Arithmetic on two operands of 32 bits would overflow at 32, and a shift goes by its left operand alone.
        let narrow = level > Level::Compare && (matches!(op, Op::Shl | Op::Shr) || !self.is_word(b));
        let left = if narrow { self.word(a, left) } else { self.operand(a, left) };
        (format!("{left} {sign} {}", self.operand(b, right)), level)
    }
}
