//! Lists that are made from the inputs: their members in each row, and their text.

use std::sync::Arc;

use super::column::{Column, Cost, Kind, Lineage};
use super::map::{Map, Spot};
use super::names::{INDEX, LETTER, MEMBER};
use super::op::{Op, UNDEFINED};
use super::phrase::{Level, Phrase};

/// One list for each row, end to end.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Lists {
    pub members: Vec<i64>,
    pub ends: Vec<usize>,
}

impl Lists {
    /// `fill` appends the members for each of `rows`.
    #[inline]
    pub fn of<T>(rows: impl IntoIterator<Item = T>, mut fill: impl FnMut(T, &mut Vec<i64>)) -> Lists {
        let mut lists = Lists::default();
        for row in rows {
            fill(row, &mut lists.members);
            lists.ends.push(lists.members.len());
        }
        lists
    }

    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.members[std::mem::replace(start, end)..end]))
    }

    #[inline]
    pub fn each(&self, fold: impl FnMut(&[i64]) -> i64) -> Vec<i64> {
        self.rows().map(fold).collect()
    }
}

/// What stands between the brackets of a comprehension.
#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub item: Phrase,
    pub clauses: Arc<str>,
}

impl Walk {
    pub fn new(item: Phrase, clauses: impl AsRef<str>) -> Walk {
        Walk { item, clauses: clauses.as_ref().into() }
    }

    pub fn giving(&self, item: Phrase) -> Walk {
        Walk { item, clauses: self.clauses.clone() }
    }
}

impl std::fmt::Display for Walk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.item, self.clauses)
    }
}

/// The layers of the grammar. A view goes through them in this order, and may skip any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stage {
    Input,
    Ordered,
    Reshaped,
    Cut,
    /// Letters have become numbers.
    Read,
    Mapped,
    MappedTwice,
    Tested,
    Selected,
    Last,
}

/// A list that is made from the inputs.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub lists: Lists,
    pub kind: Kind,
    pub cost: Cost,
    pub stage: Stage,
    pub lineage: Lineage,
    /// Whether its members rise, whatever the inputs.
    pub is_sorted: bool,
    /// Its text, where it needs no comprehension.
    pub plain: Option<Phrase>,
    /// A shorter text for a list of its length, if there is one.
    pub as_long: Option<Phrase>,
    pub walk: Walk,
    /// A walk in which `INDEX` is the member's place, where that is short.
    pub by_index: Option<Walk>,
    /// Where it is the test of being equal to something: the plain list, and that thing.
    pub sought: Option<(Phrase, Phrase)>,
}

impl View {
    pub fn plain(list: Phrase, kind: Kind, lists: Lists) -> View {
        let name = if kind == Kind::Letter { LETTER } else { MEMBER };
        let walk = Walk::new(Phrase::tight(name), format!("for {name} in {list}"));
        View { by_index: Some(indexed(&list, &list)), plain: Some(list), ..View::walked(walk, kind, lists) }
    }

    pub fn walked(walk: Walk, kind: Kind, lists: Lists) -> View {
        let (stage, lineage) = (Stage::Input, Lineage::default());
        View {
            lists,
            kind,
            cost: 0,
            stage,
            lineage,
            is_sorted: false,
            plain: None,
            as_long: None,
            walk,
            by_index: None,
            sought: None,
        }
    }

    /// One whose walk goes through the places from 0.
    pub fn placed(walk: Walk, kind: Kind, lists: Lists) -> View {
        View { by_index: Some(walk.clone()), ..View::walked(walk, kind, lists) }
    }

    pub fn list(&self) -> Phrase {
        self.plain.clone().unwrap_or_else(|| Phrase::tight(format!("[{}]", self.walk)))
    }

    /// The shortest text for a list of its length.
    pub fn measured(&self) -> Phrase {
        self.as_long.clone().unwrap_or_else(|| self.list())
    }

    pub fn length(&self) -> Phrase {
        Phrase::tight(format!("len({})", self.measured()))
    }

    /// The call of a fold on it.
    pub fn folded(&self, fold: &str) -> Phrase {
        Phrase::tight(match &self.plain {
            Some(list) => format!("{fold}({list})"),
            None => format!("{fold}({})", self.walk),
        })
    }

    /// The call of a function that takes a list.
    pub fn passed_to(&self, function: &str) -> Phrase {
        Phrase::tight(format!("{function}({})", self.list()))
    }

    pub fn subscript(&self, subscript: impl std::fmt::Display) -> Phrase {
        Phrase::tight(format!("{}[{subscript}]", self.list().at(Level::Tight)))
    }

    pub fn walk_by_index(&self) -> Walk {
        self.by_index.clone().unwrap_or_else(|| indexed(&self.list(), &self.measured()))
    }

    /// The plain list `list`, whose members `fill` makes from its own.
    #[inline]
    pub fn rearranged(&self, list: Phrase, fill: impl FnMut(&[i64], &mut Vec<i64>)) -> View {
        View::plain(list, self.kind, Lists::of(self.lists.rows(), fill))
    }

    /// The plain list `list`, which has its members in another order.
    #[inline]
    pub fn permuted(&self, list: Phrase, fill: impl FnMut(&[i64], &mut Vec<i64>)) -> View {
        let by_index = Some(indexed(&list, &self.measured()));
        View { by_index, as_long: Some(self.measured()), ..self.rearranged(list, fill) }
    }

    pub fn mapped(&self, map: &Map, numbers: &[Column]) -> View {
        let mut members = Vec::with_capacity(self.lists.members.len());
        for (row, list) in self.lists.rows().enumerate() {
            members.extend((0..).zip(list).map(|(index, &member)| map.at(&Spot { member, index, row, numbers })));
        }
        let through = |walk: &Walk| walk.giving(map.phrase(&walk.item, numbers));
        let walk = if map.uses_index() { through(&self.walk_by_index()) } else { through(&self.walk) };
        let kind = if map.is_condition() { Kind::Truth } else { Kind::Number };
        // As an argument a term is worked out even where the list is empty.
        let is_safe = |other: &Map| !other.uses_index() && !matches!(other, Map::Term(term) if term.guard.is_some());
        let sought = match (map, &self.plain) {
            (Map::Binary(Op::Eq, member, other), Some(list)) if matches!(**member, Map::Member) && is_safe(other) => {
                Some((list.clone(), other.phrase(&self.walk.item, numbers)))
            }
            _ => None,
        };
        let lists = Lists { members, ends: self.lists.ends.clone() };
        View {
            by_index: self.by_index.as_ref().map(through),
            as_long: Some(self.measured()),
            sought,
            ..View::walked(walk, kind, lists)
        }
    }

    /// The opposite of a test.
    pub fn denied(&self) -> View {
        let opposite = |walk: &Walk| walk.giving(walk.item.not());
        let members = self.lists.members.iter().map(|holds| 1 - holds).collect();
        View {
            lists: Lists { members, ends: self.lists.ends.clone() },
            lineage: self.lineage.then("not"),
            plain: None,
            as_long: self.as_long.clone(),
            walk: opposite(&self.walk),
            by_index: self.by_index.as_ref().map(opposite),
            sought: None,
            ..*self
        }
    }

    pub fn is_defined(&self) -> bool {
        !self.lists.members.contains(&UNDEFINED)
    }
}

fn indexed(list: &Phrase, as_long: &Phrase) -> Walk {
    Walk::new(
        Phrase::tight(format!("{}[{INDEX}]", list.at(Level::Tight))),
        format!("for {INDEX} in indices({as_long})"),
    )
}
