//! Takes values apart and puts them together. A character is handled as its code, so that one edit serves all types.

use whowins_rules::{Data, Datum, Game, Int, Member, Node, Type};

pub(crate) fn code(letter: char) -> Datum {
    Datum::Number(u32::from(letter).into())
}

pub(crate) fn letter(code: &Datum) -> char {
    let code = code.as_number().and_then(Int::to_u64).and_then(|code| u32::try_from(code).ok());
    code.and_then(char::from_u32).unwrap_or_default()
}

/// The length of a list, a tuple or a text.
pub(crate) fn length(value: &Datum) -> Option<usize> {
    value.as_text().map(|text| text.len()).or(value.as_list().map(|list| list.len()))
}

/// The members of a list, a tuple or a text; a number has none.
pub(crate) fn members(value: &Datum) -> Vec<Datum> {
    match value {
        Datum::Text(text) => text.iter().copied().map(code).collect(),
        other => other.as_list().map(|list| list.to_vec()).unwrap_or_default(),
    }
}

/// A value of the same type as `like`, with these members.
pub(crate) fn rejoined(like: &Datum, members: Vec<Datum>) -> Datum {
    match like {
        Datum::Text(_) => Datum::Text(members.iter().map(letter).collect()),
        Datum::Tuple(_) => Datum::tuple(members),
        _ => Datum::list(members),
    }
}

/// About how many numbers and characters it has.
pub(crate) fn bulk(value: &Datum) -> usize {
    value.size() as usize
}

/// Its numbers and characters, in order.
pub(crate) fn leaves(value: &Datum) -> Vec<Int> {
    fn add(value: &Datum, all: &mut Vec<Int>) {
        match value {
            Datum::Number(number) => all.push(number.clone()),
            Datum::Text(text) => all.extend(text.iter().map(|&letter| Int::from(u32::from(letter)))),
            other => other.as_list().into_iter().flat_map(|list| list.iter()).for_each(|member| add(member, all)),
        }
    }
    let mut all = Vec::new();
    add(value, &mut all);
    all
}

/// `value` with each of its leaves changed. `change` also gets the leaf's place among them.
pub(crate) fn mapped(value: &Datum, mut change: impl FnMut(usize, &Int) -> Int) -> Datum {
    fn walk(value: &Datum, place: &mut usize, change: &mut dyn FnMut(usize, &Int) -> Int) -> Datum {
        let Datum::Number(number) = value else {
            return rejoined(value, members(value).iter().map(|member| walk(member, place, change)).collect());
        };
        *place += 1;
        change(*place - 1, number).into()
    }
    walk(value, &mut 0, &mut change)
}

/// What the judge makes of a written value of that type: a set is no longer a list, and a bag is sorted.
pub(crate) fn as_read(kind: &Type, value: &Datum) -> Datum {
    fn with_sets(kind: &Type, value: &Datum) -> Datum {
        match (kind, value) {
            _ if !kind.holds(&|part| matches!(part, Type::Set | Type::Letters)) => value.clone(),
            (Type::Set, _) => Datum::Set(leaves(value).into_iter().collect()),
            (Type::Letters, Datum::Text(text)) => Datum::list(text.values()),
            _ => {
                let typed = kind.parts().iter().cycle().zip(members(value));
                rejoined(value, typed.map(|(own, member)| with_sets(own, &member)).collect())
            }
        }
    }
    kind.arranged(with_sets(kind, value))
}

/// The characters in a value, sorted, that can stand in a word.
pub(crate) fn letters_in(value: &Datum) -> Vec<char> {
    let mut letters: Vec<char> = match value {
        Datum::Text(text) => text.iter().copied().filter(|letter| !letter.is_whitespace()).collect(),
        other => members(other).iter().flat_map(letters_in).collect(),
    };
    letters.sort_unstable();
    letters.dedup();
    letters
}

/// The characters that the rules of play and the promises name.
pub(super) fn letters_named(game: &Game) -> Vec<char> {
    let start = game.rules.start.iter().flat_map(|part| part.nodes());
    let promised = game.format.assumptions.iter().map(|promise| Node::Cond(&promise.condition));
    let constants =
        game.rules.nodes().chain(start).chain(promised).flat_map(Node::walk).filter_map(|node| match node {
            Node::Data(Data::Const(value)) => Some(value.clone()),
            _ => None,
        });
    letters_in(&Datum::list(constants))
}
