//! The types of expressions, and their names in each language.

use super::file::Printer;
use super::{Builtin, Cell, Code, Expr, Op, Type, Unary};
use crate::Language::{Cpp, Java, Python, Rust};

impl Type {
    pub(crate) fn list(member: Type) -> Type {
        Type::List(Box::new(member))
    }

    pub(crate) fn ints() -> Type {
        Type::list(Type::Int)
    }

    /// One type by itself, or the tuple of several.
    pub(crate) fn together(mut kinds: Vec<Type>) -> Type {
        if kinds.len() == 1 { kinds.remove(0) } else { Type::Tuple(kinds) }
    }

    /// What a loop over it walks.
    pub(crate) fn member(&self) -> Type {
        match self {
            Type::List(member) => (**member).clone(),
            Type::Text => Type::Char,
            Type::Table { flags: true, .. } | Type::Memo { flags: true, .. } => Type::Bool,
            _ => Type::Int,
        }
    }

    /// Zero, or the value that holds nothing.
    pub(crate) fn empty(&self) -> Expr {
        match self {
            Type::Int => 0.into(),
            Type::Bool => false.into(),
            Type::Char => Expr::Char(' '),
            Type::Text => "".into(),
            Type::Tuple(members) => Expr::Make(self.clone(), members.iter().map(Type::empty).collect()),
            _ => Expr::Make(self.clone(), Vec::new()),
        }
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Type::Int | Type::Bool | Type::Char)
    }

    pub(super) fn is_constant(&self) -> bool {
        matches!(self, Type::Data(_) | Type::Letters(_))
    }

    pub(super) fn is_global(&self) -> bool {
        self.is_constant() || matches!(self, Type::Table { .. } | Type::Memo { .. })
    }
}

impl Code {
    pub(crate) fn kind_of(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Bool(_) | Expr::Has(..) | Expr::Unary(Unary::Not, _) => Type::Bool,
            Expr::Binary(Op::Compare(_) | Op::And | Op::Or, ..) => Type::Bool,
            Expr::Int(_) | Expr::Unary(..) | Expr::Binary(..) => Type::Int,
            Expr::Char(_) => Type::Char,
            Expr::Text(_) => Type::Text,
            Expr::Var(var) => self[*var].kind.clone(),
            Expr::Choice(_, yes, _) => self.kind_of(yes),
            Expr::Index(var, _) => self[*var].kind.member(),
            Expr::Call(func, _) => self[*func].returns.clone().unwrap_or(Type::Int),
            Expr::Items(_) | Expr::Zeros(_) => Type::ints(),
            Expr::Make(kind, _) => kind.clone(),
            Expr::Builtin(builtin, operands, _) => match builtin {
                Builtin::Len | Builtin::Parse | Builtin::Ord | Builtin::Lookup => Type::Int,
                Builtin::Member => self.kind_of(&operands[0]).member(),
                Builtin::Field(place) => match self.kind_of(&operands[0]) {
                    Type::Tuple(mut members) => members.swap_remove(*place),
                    other => other,
                },
                Builtin::Join | Builtin::Str | Builtin::Spell => Type::Text,
                Builtin::Chr => Type::Char,
                Builtin::Filled(cell) => Type::Array(*cell),
                Builtin::HasInput => Type::Bool,
                _ => self.kind_of(&operands[0]),
            },
        }
    }
}

impl Printer<'_> {
    pub(super) fn type_name(&mut self, kind: &Type) -> String {
        let forms = match kind {
            _ if self.language == Python => return String::new(),
            Type::Bool => ["bool", "boolean", "", "bool"],
            Type::Char => ["char", "char", "", "u8"],
            Type::Text => {
                self.import(["string", "", "", ""]);
                ["std::string", "String", "", "Vec<u8>"]
            }
            Type::List(member) => {
                self.import(["vector", "java.util.ArrayList", "", ""]);
                return format!("{}<{}>", self.pick(["std::vector", "ArrayList", "", "Vec"]), self.boxed_name(member));
            }
            Type::Tuple(members) => {
                self.import(["tuple", "java.util.ArrayList", "", ""]);
                let members = Vec::from_iter(members.iter().map(|member| self.type_name(member))).join(", ");
                return self.pick(["std::tuple<@>", "ArrayList<Object>", "", "(@)"]).replace('@', &members);
            }
            Type::Array(cell) => {
                self.import(["vector", "", "", ""]);
                return self.pick(["std::vector<@>", "@[]", "", "Vec<@>"]).replace('@', self.cell_name(*cell));
            }
            Type::Map(key) => {
                self.import(["unordered_map", "java.util.HashMap", "", "std::collections::HashMap"]);
                self.support("Hash");
                let forms = ["std::unordered_map<@, long long, Hash>", "HashMap<@, Long>", "", "HashMap<@, i64>"];
                return self.pick(forms).replace('@', &self.boxed_name(key));
            }
            Type::Table { flags, sizes } => {
                let entry = if *flags { "bool" } else { "i64" };
                return format!("[{}{entry}{}]", "Vec<".repeat(sizes.len() - 1), ">".repeat(sizes.len() - 1));
            }
            Type::Memo { flags, width } => return self.memo_type(*flags, *width),
            Type::Int | Type::Data(_) | Type::Letters(_) => ["long long", "long", "", "i64"],
        };
        self.pick(forms).to_owned()
    }

    /// As the member of a collection.
    pub(super) fn boxed_name(&mut self, kind: &Type) -> String {
        match (kind, self.language) {
            (Type::Int, Java) => "Long".to_owned(),
            (Type::Bool, Java) => "Boolean".to_owned(),
            (Type::Char, Java) => "Character".to_owned(),
            _ => self.type_name(kind),
        }
    }

    pub(super) fn cell_name(&self, cell: Cell) -> &'static str {
        self.pick(match cell {
            Cell::Byte => ["signed char", "byte", "", "i8"],
            Cell::Half => ["int", "int", "", "i32"],
            Cell::Word => ["long long", "long", "", "i64"],
        })
    }

    /// What Rust takes a reference to, where a function only reads it.
    pub(super) fn lent_name(&mut self, kind: &Type) -> String {
        match kind {
            Type::Text => "[u8]".to_owned(),
            Type::List(member) => format!("[{}]", self.type_name(member)),
            Type::Array(cell) => format!("[{}]", self.cell_name(*cell)),
            other => self.type_name(other),
        }
    }

    fn memo_type(&mut self, flags: bool, width: usize) -> String {
        let value = self.boxed_name(if flags { &Type::Bool } else { &Type::Int });
        let key = match self.language {
            _ if width == 1 => self.boxed_name(&Type::Int),
            Cpp => self.needing("array", format!("std::array<long long, {width}>")),
            Java => self.needing("java.util.List", "List<Long>".to_owned()),
            // A long tuple has no hash.
            Python | Rust => format!("[i64; {width}]"),
        };
        let text = format!("{}<{key}, {value}>", self.pick(["std::map", "HashMap", "", "HashMap"]));
        self.needing(self.pick(["map", "java.util.HashMap", "", "std::collections::HashMap"]), text)
    }
}
