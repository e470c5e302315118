//! The flat form: a value of a declared type as a run of integers, which is how a [`Position`](crate::Position) holds it.
//!
//! | value | flat form |
//! | --- | --- |
//! | a number | itself |
//! | a text | each character's code plus 1, then 0 |
//! | a list or a bag | 1 before each member, then 0 |
//! | a tuple | its members, one after another |
//!
//! So equal values have equal forms, and values sort as their forms do.

use super::Datum;
use crate::{Int, Type};

impl Datum {
    /// Appends its flat form. Conditions and sets have none, as no state variable holds one.
    pub(crate) fn flatten(&self, flat: &mut Vec<Int>) {
        match self {
            Datum::Number(value) => flat.push(value.clone()),
            Datum::Text(text) => {
                flat.extend(text.iter().map(|&character| Int::from(u32::from(character) + 1)));
                flat.push(Int::ZERO);
            }
            Datum::Tuple(members) => members.iter().for_each(|member| member.flatten(flat)),
            Datum::List(members) => {
                for member in members.iter() {
                    flat.push(Int::ONE);
                    member.flatten(flat);
                }
                flat.push(Int::ZERO);
            }
            Datum::Truth(_) | Datum::Set(_) => {}
        }
    }
}

/// Takes one number off the front.
fn take<'a>(flat: &mut &'a [Int]) -> &'a Int {
    static END: Int = Int::ZERO;
    flat.split_off_first().unwrap_or(&END)
}

fn take_character(flat: &mut &[Int]) -> Option<char> {
    let code = take(flat).to_u64()?.checked_sub(1)?;
    char::from_u32(u32::try_from(code).ok()?)
}

impl Type {
    /// Takes the flat form of one value off the front of `flat`.
    pub(crate) fn unflatten(&self, flat: &mut &[Int]) -> Datum {
        match self {
            Type::Text => Datum::Text(std::iter::from_fn(|| take_character(flat)).collect()),
            Type::Tuple(members) => Datum::tuple(members.iter().map(|member| member.unflatten(flat))),
            Type::List(member) | Type::Bag(member) => {
                Datum::list(std::iter::from_fn(|| (!take(flat).is_zero()).then(|| member.unflatten(flat))))
            }
            _ => Datum::Number(take(flat).clone()),
        }
    }

    /// The first number in the value at the front of `flat` that passes `test`. Without one, the value is taken off.
    pub(crate) fn find_number<'a>(&self, flat: &mut &'a [Int], test: &impl Fn(&Int) -> bool) -> Option<&'a Int> {
        match self {
            Type::Text => {
                while !take(flat).is_zero() {}
                None
            }
            Type::Tuple(members) => members.iter().find_map(|member| member.find_number(flat, test)),
            Type::List(member) | Type::Bag(member) => {
                std::iter::from_fn(|| (!take(flat).is_zero()).then(|| member.find_number(flat, test))).flatten().next()
            }
            _ => Some(take(flat)).filter(|number| test(number)),
        }
    }

    /// Whether it is a bag, or has one in it.
    pub fn has_bags(&self) -> bool {
        self.holds(&|part| matches!(part, Type::Bag(_)))
    }

    /// `value` as a variable of this type holds it: with every bag in it sorted.
    pub fn arranged(&self, value: Datum) -> Datum {
        match (self, &value) {
            _ if !self.has_bags() => value,
            (Type::Tuple(types), Datum::Tuple(members)) => {
                Datum::tuple(types.iter().zip(members.values()).map(|(own, member)| own.arranged(member)))
            }
            (Type::List(each) | Type::Bag(each), Datum::List(members)) => {
                let mut members: Vec<Datum> = members.values().map(|member| each.arranged(member)).collect();
                if let Type::Bag(_) = self {
                    members.sort();
                }
                Datum::list(members)
            }
            _ => value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(of: &Type, rng: &mut fastrand::Rng) -> Datum {
        let len = rng.usize(..3);
        match of {
            Type::Text => Datum::Text((0..len).map(|_| ['\0', 'a', '石'][rng.usize(..3)]).collect()),
            Type::Tuple(members) => Datum::tuple(members.iter().map(|member| random(member, rng))),
            Type::List(member) => Datum::list((0..len).map(|_| random(member, rng))),
            _ => Datum::Number(rng.i64(-1..2).into()),
        }
    }

    #[test]
    fn the_flat_form_keeps_values_and_their_order() {
        let of = Type::list(Type::Tuple(vec![Type::Text, Type::list(Type::Number), Type::Number]));
        let flat = |value: &Datum| {
            let mut flat = Vec::new();
            value.flatten(&mut flat);
            flat
        };
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let a = random(&of, &mut rng);
            let b = random(&of, &mut rng);
            assert_eq!(flat(&a).cmp(&flat(&b)), a.cmp(&b), "{a} {b}");
            assert_eq!(of.unflatten(&mut &flat(&a)[..]), a);
            let negative = of.find_number(&mut &flat(&a)[..], &Int::is_negative).is_some();
            assert_eq!(negative, a.to_string().contains('-'), "{a}");
        }
    }
}
