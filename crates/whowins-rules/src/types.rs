//! The types of values. They are checked before play, so a value need not say which it has.

use std::fmt;

use whowins_words::{Words, words};

/// What a variable or an expression holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer.
    Number,
    /// A condition.
    Truth,
    /// A player: the number 0 or 1.
    Player,
    /// An outcome: the number `Outcome as usize`.
    Outcome,
    /// The plies in `options`: a number, which is negative where they are undefined.
    Plies,
    /// A finite set of numbers.
    Set,
    /// A set of characters: a sorted list of distinct texts of length 1.
    Letters,
    /// A text. A character is one of length 1.
    Text,
    /// Two or more members, each of its own type.
    Tuple(Vec<Type>),
    /// Any number of members of one type.
    List(Box<Type>),
    /// A list that is sorted on entry. Only a declaration has this type: in an expression it is a list.
    Bag(Box<Type>),
    /// The member of `[]`, which fits any type.
    Any,
}

impl Type {
    /// A list of `member`s.
    pub fn list(member: Type) -> Type {
        Type::List(Box::new(member))
    }

    /// One type by itself, or the tuple of several.
    pub fn together(mut types: Vec<Type>) -> Type {
        if types.len() == 1 { types.remove(0) } else { Type::Tuple(types) }
    }

    /// The types that it is directly made of.
    pub fn parts(&self) -> &[Type] {
        match self {
            Type::Tuple(members) => members,
            Type::List(member) | Type::Bag(member) => std::slice::from_ref(member),
            _ => &[],
        }
    }

    /// Whether it, or a type that it is made of, passes `test`.
    pub fn holds(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.holds(test))
    }

    /// How many types it is made of, itself included.
    pub(crate) fn size(&self) -> usize {
        1 + self.parts().iter().map(Type::size).sum::<usize>()
    }

    /// The same with lists for bags, and numbers where any type would do.
    #[must_use]
    pub fn settled(&self) -> Type {
        match self {
            Type::Tuple(members) => Type::Tuple(members.iter().map(Type::settled).collect()),
            Type::List(member) | Type::Bag(member) => Type::list(member.settled()),
            Type::Any => Type::Number,
            other => other.clone(),
        }
    }

    /// The type of what a `for` clause walks in it. A tuple has one only where its members agree.
    pub fn member(&self) -> Option<Type> {
        match self {
            Type::Set => Some(Type::Number),
            Type::Any => Some(Type::Any),
            Type::Letters | Type::Text => Some(Type::Text),
            Type::List(member) | Type::Bag(member) => Some((**member).clone()),
            Type::Tuple(members) => members.iter().try_fold(Type::Any, |all, member| all.joined(member)),
            _ => None,
        }
    }

    /// The type that holds the values of both, if there is one.
    pub fn joined(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::Any, known) | (known, Type::Any) => Some(known.clone()),
            (Type::List(a) | Type::Bag(a), Type::List(b) | Type::Bag(b)) => a.joined(b).map(Type::list),
            (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| a.joined(b)).collect::<Option<_>>().map(Type::Tuple)
            }
            (Type::Plies, Type::Number) | (Type::Number, Type::Plies) => Some(Type::Plies),
            (a, b) => (a == b).then(|| a.clone()),
        }
    }

    /// For a message: `a number`, `a list of texts`.
    pub fn in_words(&self) -> Words {
        let article = if *self == Type::Outcome { "an" } else { "a" };
        let noun = self.noun("");
        words!("{article} {noun}", "{noun}")
    }

    /// `ending` makes it a plural.
    fn noun(&self, ending: &str) -> Words {
        match self {
            Type::Number | Type::Plies | Type::Any => words!("number{ending}", "数"),
            Type::Truth => words!("condition{ending}", "条件"),
            Type::Player => words!("player{ending}", "玩家"),
            Type::Outcome => words!("outcome{ending}", "胜负"),
            Type::Set => words!("set{ending}", "集合"),
            Type::Letters => words!("set{ending} of characters", "字符集合"),
            Type::Text => words!("text{ending}", "字符串"),
            Type::Tuple(_) => words!("tuple{ending} {self}", "元组 {self}"),
            Type::List(member) | Type::Bag(member) if **member == Type::Any => words!("list{ending}", "列表"),
            Type::List(member) | Type::Bag(member) => words!("list{ending} of {}", "{}的列表", member.noun("s")),
        }
    }
}

impl fmt::Display for Type {
    /// As a declaration writes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Number | Type::Plies | Type::Any => f.write_str("number"),
            Type::Truth => f.write_str("condition"),
            Type::Player => f.write_str("player"),
            Type::Outcome => f.write_str("outcome"),
            Type::Set | Type::Letters => f.write_str("set"),
            Type::Text => f.write_str("text"),
            Type::Tuple(members) => {
                write!(f, "({})", members.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
            Type::List(member) | Type::Bag(member) => {
                f.write_str(if let Type::Bag(_) = self { "bag" } else { "list" })?;
                if let Type::Number | Type::Any = **member { Ok(()) } else { write!(f, " of {member}") }
            }
        }
    }
}
