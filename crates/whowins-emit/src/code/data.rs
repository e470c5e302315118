//! Prints texts, tuples, lists, arrays and maps.
//!
//! A list of four forms is for C++, Java, Python and Rust. In a form, `$0`, `$1` and `$2` stand for the operands.

use whowins_rules::CmpOp;

use super::expression::Level;
use super::file::Printer;
use super::{Builtin, Cell, Expr, Type, Var, text};
use crate::Language::{Cpp, Java, Python, Rust};

impl Expr {
    /// Whether it names a variable or a part of one, as opposed to making a value.
    pub(crate) fn is_place(&self) -> bool {
        match self {
            Expr::Var(_) | Expr::Index(..) => true,
            Expr::Builtin(Builtin::Member | Builtin::Field(_), operands, _) => operands[0].is_place(),
            _ => false,
        }
    }

    /// Whether it is a literal text, or a choice of some.
    pub(crate) fn is_wording(&self) -> bool {
        match self {
            Expr::Choice(_, yes, no) => yes.is_wording() && no.is_wording(),
            other => matches!(other, Expr::Text(_)),
        }
    }
}

fn filled_in(form: &str, operands: &[String]) -> String {
    let mut pieces = form.split('$');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &operands[usize::from(piece.as_bytes()[0] - b'0')] + &piece[1..])
}

impl Printer<'_> {
    /// As a value to keep: one that Rust owns, and that Java boxes as a `Long` if it is an integer.
    pub(super) fn owned(&mut self, expr: &Expr) -> String {
        let kind = self.code.kind_of(expr);
        let is_part = matches!(expr, Expr::Builtin(Builtin::Member | Builtin::Field(_) | Builtin::Key, ..));
        let is_lent = expr.is_place() || is_part || matches!(expr, Expr::Text(_));
        match (self.language, kind) {
            (Java, Type::Int) => self.word(expr, Level::Choice),
            (Rust, Type::List(_) | Type::Text) if is_lent => format!("{}.to_vec()", self.operand(expr, Level::Atom)),
            (Rust, Type::Tuple(_)) if is_lent => format!("{}.clone()", self.operand(expr, Level::Atom)),
            _ => self.expr(expr),
        }
    }

    /// The same where it is not boxed.
    pub(super) fn given_away(&mut self, expr: &Expr) -> String {
        if self.language == Rust { self.owned(expr) } else { self.expr(expr) }
    }

    /// As an argument that is only read.
    pub(super) fn lent(&mut self, expr: &Expr) -> String {
        let is_reference =
            matches!(expr, Expr::Var(var) if self.borrowed.contains(var)) || matches!(expr, Expr::Text(_));
        if self.language != Rust || is_reference || self.code.kind_of(expr).is_scalar() {
            return self.expr(expr);
        }
        format!("&{}", self.operand(expr, Level::Prefix))
    }

    pub(super) fn character(&mut self, character: char) -> String {
        self.unicode |= !character.is_ascii();
        text::character(character, self.language)
    }

    /// A literal as a value of the type for texts.
    pub(super) fn text_value(&mut self, words: &str) -> String {
        let is_printable = words.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        let literal = self.literal(words);
        match self.language {
            Cpp => format!("{}({literal})", self.type_name(&Type::Text)),
            Rust if is_printable => format!("b{literal}"),
            Rust => format!("{literal}.as_bytes()"),
            Java | Python => literal,
        }
    }

    pub(super) fn literal(&mut self, words: &str) -> String {
        self.unicode |= !words.is_ascii();
        text::literal(words, self.language)
    }

    pub(super) fn make(&mut self, kind: &Type, members: &[Expr]) -> String {
        let mut member = |member: &Expr| match kind {
            Type::Tuple(_) if self.code.kind_of(member) == Type::Int => self.word(member, Level::Choice),
            _ => self.owned(member),
        };
        let listed = Vec::from_iter(members.iter().map(&mut member)).join(", ");
        let name = self.type_name(kind);
        match (self.language, kind) {
            (Python, Type::Map(_)) => "{}".to_owned(),
            (Python | Rust, Type::Tuple(_)) => format!("({listed})"),
            (Python, _) => format!("[{listed}]"),
            (Cpp, _) if members.is_empty() => format!("{name}()"),
            (Java, _) if members.is_empty() => format!("new {name}()"),
            (Rust, _) if members.is_empty() => format!("{}::new()", name.replacen('<', "::<", 1)),
            (Cpp, Type::Tuple(_)) => format!("std::make_tuple({listed})"),
            (Cpp, _) => format!("{name}{{{listed}}}"),
            (Rust, _) => format!("vec![{listed}]"),
            (Java, _) => {
                self.support("listOf");
                let member = if let Type::List(member) = kind { self.boxed_name(member) } else { "Object".to_owned() };
                format!("Main.<{member}>listOf({listed})")
            }
        }
    }

    /// Of two texts, tuples or lists.
    pub(super) fn compare_data(&mut self, op: CmpOp, a: &Expr, b: &Expr) -> (String, Level) {
        let kind = self.code.kind_of(a);
        let [left, right] = [(a, false), (b, true)].map(|(side, is_right)| match (self.language, side) {
            (Cpp, Expr::Text(words)) if is_right => self.literal(words),
            (Rust, Expr::Choice(..)) if matches!(kind, Type::Tuple(_)) => self.operand(side, Level::Atom),
            (Rust, _) if matches!(kind, Type::Tuple(_)) => self.owned(side),
            (Rust, _) => format!("{}[..]", self.operand(side, Level::Atom)),
            _ => self.operand(side, Level::Atom),
        });
        match (self.language, op) {
            (Java, CmpOp::Eq) => (format!("{left}.equals({right})"), Level::Atom),
            (Java, CmpOp::Ne) => (format!("!{left}.equals({right})"), Level::Prefix),
            (Java, _) => {
                self.support("compare");
                (format!("compare({left}, {right}) {} 0", op.sign()), Level::Compare)
            }
            _ => (format!("{left} {} {right}", op.sign()), Level::Compare),
        }
    }

    /// A member of a list, a text or an array.
    pub(super) fn member(&mut self, whole: &Expr, place: &Expr) -> (String, Level) {
        let kind = self.code.kind_of(whole);
        let (whole, place) = (self.operand(whole, Level::Atom), self.subscript(place));
        let text = match (self.language, &kind) {
            (Java, Type::Text) => format!("{whole}.charAt({place})"),
            // Without the cast, `==` would compare two boxes.
            (Java, Type::List(member)) if member.is_scalar() => {
                return (format!("({}) {whole}.get({place})", self.type_name(member)), Level::Prefix);
            }
            (Java, Type::List(_)) => format!("{whole}.get({place})"),
            (Rust, Type::Array(Cell::Byte | Cell::Half)) => format!("i64::from({whole}[{place}])"),
            _ => format!("{whole}[{place}]"),
        };
        (text, Level::Atom)
    }

    /// Sets the entry at `place` of a list, an array or a map.
    pub(super) fn store(&mut self, var: Var, place: &Expr, value: &Expr) -> String {
        let name = self.names.of(var).to_owned();
        let code = self.code;
        match (self.language, &code[var].kind) {
            (Java, Type::Map(_)) => format!("{name}.put({}, {})", self.owned(place), self.owned(value)),
            (Rust, Type::Map(_)) => format!("{name}.insert({}, {})", self.owned(place), self.expr(value)),
            (Java, Type::List(_)) => format!("{name}.set({}, {})", self.subscript(place), self.owned(value)),
            (_, Type::Array(cell)) => format!("{name}[{}] = {}", self.subscript(place), self.in_cell(value, *cell)),
            _ => format!("{name}[{}] = {}", self.subscript(place), self.given_away(value)),
        }
    }

    fn in_cell(&mut self, value: &Expr, cell: Cell) -> String {
        match self.language {
            _ if cell == Cell::Word || matches!(value, Expr::Int(_)) => self.expr(value),
            Java => format!("({}) {}", self.cell_name(cell), self.operand(value, Level::Atom)),
            Rust => format!("{} as {}", self.operand(value, Level::Atom), self.cell_name(cell)),
            Cpp | Python => self.expr(value),
        }
    }

    pub(super) fn builtin(&mut self, builtin: &Builtin, operands: &[Expr]) -> (String, Level) {
        let Some(first) = operands.first() else { return (self.has_input(), Level::Prefix) };
        let kind = self.code.kind_of(first);
        let is_text = kind == Type::Text;
        let (name, forms) = match builtin {
            Builtin::Len => return self.length(first, &kind),
            Builtin::Member => return self.member(first, &operands[1]),
            Builtin::Field(place) => return self.field(first, *place),
            Builtin::Filled(cell) => return self.array(*cell, first, &operands[1]),
            Builtin::Key if self.language == Python => return (frozen(self.expr(first), &kind, 0), Level::Atom),
            Builtin::Key | Builtin::HasInput => return (self.operand(first, Level::Atom), Level::Atom),
            Builtin::Lookup => return (self.lookup(operands), Level::Atom),
            Builtin::Concat if self.language == Python || (is_text && self.language != Rust) => {
                let text =
                    format!("{} + {}", self.operand(first, Level::Sum), self.operand(&operands[1], Level::Product));
                return (text, Level::Sum);
            }
            Builtin::Slice if self.language == Python => return (self.python_slice(operands), Level::Atom),
            Builtin::Repeat if self.language == Python => {
                let text =
                    format!("{} * {}", self.operand(first, Level::Atom), self.operand(&operands[1], Level::Prefix));
                return (text, Level::Product);
            }
            Builtin::Reversed if self.language == Python => {
                return (format!("{}[::-1]", self.operand(first, Level::Atom)), Level::Atom);
            }
            Builtin::Sorted if self.language == Python && is_text => ("", ["\"\".join(sorted($0))"; 4]),
            Builtin::Slice => ("slice", ["slice($0, $1, $2)"; 4]),
            Builtin::Concat => ("concat", ["concat($0, $1)"; 4]),
            Builtin::Repeat => ("repeated", ["repeated($0, $1)"; 4]),
            Builtin::Sorted => ("sorted", ["sorted($0)"; 4]),
            Builtin::Reversed => ("reversed", ["reversed($0)"; 4]),
            Builtin::Put => ("put", ["put($0, $1, $2)"; 4]),
            Builtin::Drop => ("without", ["without($0, $1)"; 4]),
            Builtin::Join => ("joined", ["joined($0)", "joined($0)", "\"\".join($0)", "joined($0)"]),
            Builtin::Str => {
                ("", ["std::to_string($0)", "Long.toString($0)", "str($0)", "format!(\"{}\", $0).into_bytes()"])
            }
            Builtin::Parse => ("spelled", ["std::stoll($0)", "Long.parseLong($0)", "int($0)", "spelled($0)"]),
            Builtin::Ord => ("", ["int($0)", "((int) ($0))", "ord($0)", "i64::from($0)"]),
            Builtin::Chr if self.language == Rust => {
                return (format!("{} as u8", self.word(first, Level::Atom)), Level::Bits);
            }
            Builtin::Chr => ("", ["static_cast<char>($0)", "((char) ($0))", "chr($0)", ""]),
            Builtin::Spell if self.language == Python => return (self.operand(first, Level::Atom), Level::Atom),
            Builtin::Spell => ("", ["std::string(1, $0)", "String.valueOf($0)", "", "vec![$0]"]),
        };
        self.support(name);
        self.import(["string", "", "", ""]);
        let operand = |(index, operand): (usize, &Expr)| match (builtin, index) {
            (Builtin::Put, 2) => self.owned(operand),
            (Builtin::Str, _) => self.word(operand, Level::Choice),
            _ => self.lent(operand),
        };
        let operands = Vec::from_iter(operands.iter().enumerate().map(operand));
        (filled_in(self.pick(forms), &operands), Level::Atom)
    }

    fn length(&mut self, whole: &Expr, kind: &Type) -> (String, Level) {
        let in_java = if *kind == Type::Text { "(long) $0.length()" } else { "(long) $0.size()" };
        let form = self.pick(["(long long) $0.size()", in_java, "len($0)", "$0.len() as i64"]);
        let whole = self.operand(whole, if self.language == Python { Level::Choice } else { Level::Atom });
        (filled_in(form, &[whole]), [Level::Prefix, Level::Prefix, Level::Atom, Level::Bits][self.language as usize])
    }

    fn field(&mut self, tuple: &Expr, place: usize) -> (String, Level) {
        let whole = self.operand(tuple, Level::Atom);
        let text = match (self.language, self.code.kind_of(tuple)) {
            (Java, Type::Tuple(kinds)) if kinds[place].is_scalar() => {
                let (plain, boxed) = (self.type_name(&kinds[place]), self.boxed_name(&kinds[place]));
                return (format!("({plain}) ({boxed}) {whole}.get({place})"), Level::Prefix);
            }
            (Java, Type::Tuple(kinds)) => {
                self.is_unchecked = true;
                return (format!("({}) {whole}.get({place})", self.type_name(&kinds[place])), Level::Prefix);
            }
            (Cpp, _) => format!("std::get<{place}>({whole})"),
            (Rust, _) => format!("{whole}.{place}"),
            _ => format!("{whole}[{place}]"),
        };
        (text, Level::Atom)
    }

    fn array(&mut self, cell: Cell, size: &Expr, value: &Expr) -> (String, Level) {
        let size = if self.language == Python { self.operand(size, Level::Atom) } else { self.subscript(size) };
        let (name, value) = (self.type_name(&Type::Array(cell)), self.expr(value));
        let filler = ["filled bytes", "filled ints", "filled longs"][cell as usize];
        let cell = self.cell_name(cell);
        let text = match self.language {
            Cpp => format!("{name}({size}, {value})"),
            Java => {
                self.support(filler);
                format!("filled(new {cell}[{size}], {value})")
            }
            Python => return (format!("[{value}] * {size}"), Level::Product),
            Rust => format!("vec![{value}; {size}]"),
        };
        (text, Level::Atom)
    }

    fn lookup(&mut self, operands: &[Expr]) -> String {
        let key = match (self.language, self.code.kind_of(&operands[1])) {
            (Rust, Type::List(_) | Type::Text) => format!("&{}[..]", self.operand(&operands[1], Level::Atom)),
            (Rust, Type::Int) => format!("&{}", self.word(&operands[1], Level::Atom)),
            (Rust, _) => self.lent(&operands[1]),
            _ => self.owned(&operands[1]),
        };
        self.support("lookup");
        let forms = ["lookup($0, $1, $2)", "lookup($0, $1, $2)", "$0.get($1, $2)", "$0.get($1).cloned().unwrap_or($2)"];
        filled_in(self.pick(forms), &[self.expr(&operands[0]), key, self.expr(&operands[2])])
    }

    fn python_slice(&mut self, operands: &[Expr]) -> String {
        let is_the_end = matches!(&operands[2], Expr::Builtin(Builtin::Len, of, _) if of[0] == operands[0]);
        let from = if operands[1] == 0.into() { String::new() } else { self.expr(&operands[1]) };
        let to = if is_the_end { String::new() } else { self.expr(&operands[2]) };
        format!("{}[{from}:{to}]", self.operand(&operands[0], Level::Atom))
    }
}

/// Python hashes tuples, but not lists. `depth` keeps the names of nested loops apart.
fn frozen(value: String, kind: &Type, depth: usize) -> String {
    let item = format!("x{depth}");
    match kind {
        Type::List(member) => match frozen(item.clone(), member, depth + 1) {
            same if same == item => format!("tuple({value})"),
            inner => format!("tuple({inner} for {item} in {value})"),
        },
        Type::Tuple(kinds) => {
            let plain = Vec::from_iter((0..kinds.len()).map(|place| format!("{value}[{place}]")));
            let fields =
                Vec::from_iter(plain.iter().zip(kinds).map(|(field, kind)| frozen(field.clone(), kind, depth)));
            if fields == plain { value } else { format!("({})", fields.join(", ")) }
        }
        _ => value,
    }
}
